"""Writes the page that links every report in a folder, from this run or earlier."""

import hashlib
import os
from pathlib import Path

from markupsafe import Markup

from causalcog.files import free_name, write_text
from causalcog.report.templating import TEMPLATES

# The page records its own checksum, since it belongs to no one study's receipts.
SEAL = "<!-- causalcog replaces this page only while the rest has the SHA-256 {} -->\n"
UNSEALED = 'href="data:,">\n<title>Studies</title>'  # as results of versions 1 and 2 have it


def _sealed(page: str) -> str:
    return SEAL.format(hashlib.sha256(page.encode()).hexdigest()) + page


def _page(results: Path) -> str:
    titles = {}
    for report in sorted(results.glob("*/report.html")):
        with report.open(encoding="utf-8", errors="replace") as page:
            heading = next((line for line in page if line.startswith("<title>")), "")
        titles[report.parent.name] = Markup(heading).striptags() or report.parent.name
    return TEMPLATES.get_template("index.html").render(title="Studies", studies=titles)


def write_index(path: Path) -> None:
    """Link the reports beside `path`, unless the page there is the user's, or was edited."""
    present = path.read_text("utf-8", "replace") if path.is_file() else ""
    if present.startswith("<!doctype") and UNSEALED in present:  # it may have been edited
        path.rename(free_name(path.with_name("earlier-index.html")))
    if not os.path.lexists(path) or present == _sealed(present.partition("\n")[2]):
        write_text(_sealed(_page(path.parent)), path)
