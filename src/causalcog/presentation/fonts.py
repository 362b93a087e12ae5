"""Finds fonts for labels in scripts that the figures' own font lacks."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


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
    """Give each label fonts to fall back on, for the characters that its own does not have."""
    own = _characters(font_manager.findfont(font_manager.FontProperties()))
    for text in figure.findobj(Text):
        missing, families = set(text.get_text()) - own - {"\n"}, list(text.get_fontfamily())
        for path in _candidates() if missing else ():
            if found := missing & _characters(path):
                families.append(_family(path))
                text.set_fontfamily(families)
                if not (missing := missing - found):
                    break


@cache
def _family(path: str) -> str:
    """Register a font with matplotlib, and return the name of its family."""
    font_manager.fontManager.addfont(path)
    return FT2Font(path).family_name
