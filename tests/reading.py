"""Looking at figures and pages as a reader would."""

import re
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

from bs4 import BeautifulSoup
from matplotlib.path import Path as Outline
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.listing import modules_for
from causalcog.presentation.plotting import finish
from causalcog.report.sections import modules_that_ran, read_outcomes


def _outline(text):
    """A slanted text's own box, and not the upright one around it."""
    angle = text.get_rotation() if text.get_rotation() % 90 else 0
    text.set_rotation(text.get_rotation() - angle)
    box = text.get_window_extent().padded(-0.5)
    text.set_rotation(text.get_rotation() + angle)
    anchor = text.get_transform().transform(text.get_position())
    corners = Affine2D().rotate_deg_around(*anchor, angle).transform(box.corners()[[0, 1, 3, 2, 0]])
    return Outline(corners, closed=True)


def text_faults(figure):
    """The texts of a figure that overlap another, or that its edge cuts off."""
    finish(figure, simulated=True)
    texts = {}
    with patch.object(Text, "draw", lambda text, _: texts.setdefault(id(text), text)):
        figure.draw_without_rendering()
    shown = [one for one in texts.values() if one.get_visible() and one.get_text().strip()]
    assert shown
    outlines, page = [(one.get_text(), _outline(one)) for one in shown], figure.bbox.padded(1)
    cut = [name for name, own in outlines if page.count_contains(own.vertices) < 5]
    pairs = combinations(outlines, 2)
    return cut + [(a, b) for (a, one), (b, other) in pairs if one.intersects_path(other)]


def faults_of(figures):
    found = {one.name: text_faults(one.figure) for one in figures}
    assert found
    return {name: faults for name, faults in found.items() if faults}


def figures_of(folder, study):
    """Draw again all the figures of a study that has been run in `folder`."""
    place = Path(folder, "results", study.name)
    files = [*place.glob("**/*.json"), *place.glob("tables/*.csv"), place / "clean.csv"]
    inputs = Inputs.from_files(files, dict(study))
    for _, module in modules_that_ran(modules_for(study.kind, "figures"), read_outcomes(files)):
        yield from module.figures(inputs)


def page_faults(report):
    """Backticks that show, and sentences of the first screen that the page repeats."""
    page = BeautifulSoup(report.read_text(), "html.parser")
    first = [one.text.strip(" ↓") for one in page.select("#findings li")]
    assert first
    return re.findall(r".{0,30}`.{0,30}", page.body.text) + [
        s for s in first if s in page.main.text
    ]
