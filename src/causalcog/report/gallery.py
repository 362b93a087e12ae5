"""Drawing the figures of a report's sections."""

import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from causalcog.analyses.declaration import Section, Sections
from causalcog.analyses.given import Given, load
from causalcog.files import atomic
from causalcog.presentation.plotting import save_figure
from causalcog.progress import Progress


def read_sections(files: Iterable[str], analyses: Sequence[str] = ()) -> list[Section]:
    """From a rule's inputs, in the order of `analyses`."""
    paths = (path for path in map(Path, files) if path.parent.name == "sections")
    found = {
        one.name: one
        for path in paths
        for one in Sections.model_validate_json(path.read_bytes()).sections
    }
    order = [name.rpartition(".")[2] for name in analyses] or found
    return [found[name] for name in order if name in found]


def draw_figures(
    analyses: Sequence[str],
    sections: Sequence[Section],
    given: Given,
    gallery: Path,
    public: Path,
    claim: Callable[[list[Path]], None],
) -> None:
    """Users' copies go to `public`. The `gallery` gets those for pages, and the captions."""
    done = {section.name for section in sections if not section.left_out}
    applied = {short: name for name in analyses if (short := name.rpartition(".")[2]) in done}
    progress, captions = Progress("drawing", len(applied)), []
    with atomic(gallery) as scratch:
        scratch.mkdir()
        for section, module in applied.items():
            for name, figure, caption in getattr(load(module), "figures", lambda _: [])(given):
                save_figure(figure, public / name, given.design.simulated, claim)
                shutil.copy(public / f"{name}.png", scratch)
                words = "Simulated data. " * given.design.simulated + caption
                about = {"name": name, "section": section, "inches": figure.get_figwidth()}
                captions.append(about | {"caption": words})
            progress.advance()
        (scratch / "captions.json").write_text(json.dumps(captions))
