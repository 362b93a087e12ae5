"""The page that links every report in a folder, from this run or an earlier one."""

from pathlib import Path

from markupsafe import Markup

from causalcog.report.templating import TEMPLATES


def index_page(results: Path) -> str:
    titles = {}
    for report in sorted(results.glob("*/report.html")):
        with report.open(encoding="utf-8", errors="replace") as page:
            heading = next((line for line in page if line.startswith("<title>")), "")
        titles[report.parent.name] = Markup(heading).striptags() or report.parent.name
    return TEMPLATES.get_template("index.html").render(title="Studies", studies=titles)
