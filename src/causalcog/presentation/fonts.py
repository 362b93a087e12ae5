"""Finds fonts for labels in scripts that the figures' own font lacks."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from fontTools.subset import Subsetter
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

REGULAR = 400  # a font's weight


@cache
def _characters(path: str) -> frozenset[str]:
    return frozenset(map(chr, FT2Font(path).get_charmap()))


def _candidates() -> Iterator[str]:
    """Yield the environment's fonts, which are the same everywhere, and then the system's."""
    yield from map(str, sorted(Path(sys.prefix, "fonts").glob("Noto*.ttf"), key=_plainness))
    yield from sorted({one.fname for one in font_manager.fontManager.ttflist})


def _plainness(path: Path) -> tuple[bool, int, str]:
    """Return a sort key that puts sans-serif fonts first, and then those with short names."""
    return "Sans" not in path.name, len(path.name), path.name


def cover_labels(figure: Figure) -> None:
    """Give the labels fonts to fall back on, for the characters that their own does not have."""
    own = _characters(font_manager.findfont(font_manager.FontProperties())) | {"\n"}
    texts = [text for text in figure.findobj(Text) if not own.issuperset(text.get_text())]
    missing, families = {letter for text in texts for letter in text.get_text()} - own, []
    for path in _candidates() if missing else ():
        if found := missing & _characters(path):
            families.append(_family(path, frozenset(found)))
            if not (missing := missing - found):
                break
    for text in texts:
        text.set_fontfamily([*text.get_fontfamily(), *families])


@cache
def _scratch() -> TemporaryDirectory:
    return TemporaryDirectory()


@cache
def _family(path: str, characters: frozenset[str]) -> str:
    """Register a font with matplotlib, at regular weight, and return a name for its family.

    matplotlib draws a variable font at its default weight, which for Noto's CJK is the thinnest.
    """
    name = f"{Path(path).stem} {len(font_manager.fontManager.ttflist)}"
    font = TTFont(path, fontNumber=0, recalcTimestamp=False)
    axes = {one.axisTag: one for one in font["fvar"].axes} if "fvar" in font else {}
    if "wght" in axes and axes["wght"].defaultValue != REGULAR:
        subsetter = Subsetter()  # first, since making every glyph regular would take minutes
        subsetter.populate(text="".join(characters))
        subsetter.subset(font)
        path = str(Path(_scratch().name, f"{name}.ttf"))
        instantiateVariableFont(font, dict.fromkeys(axes) | {"wght": REGULAR}).save(path)
    font_manager.fontManager.ttflist.append(font_manager.FontEntry(path, name=name, weight=REGULAR))
    return name
