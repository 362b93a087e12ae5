"""Finds fonts for labels in scripts that the figures' own font lacks."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

FONT = "DejaVu Sans"  # ships with matplotlib, so figures are the same everywhere
REGULAR = 400  # a font's weight
# Latin letters, with the marks that our own labels use.
COMMON = [*map(chr, range(0x20, 0x180)), *map(chr, range(0x2010, 0x2028)), *"Δβ→\N{MINUS SIGN}"]
UNUSED_TABLES = [*Options().drop_tables, "FFTM", "MATH"]


@cache
def _characters(path: str) -> frozenset[str]:
    return frozenset(map(chr, FT2Font(path).get_charmap()))


def _candidates() -> Iterator[str]:
    """Yield our whole font and the environment's, which never vary, and then the system's."""
    yield font_manager.findfont(FONT)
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


def _cut_down(font: TTFont, characters: Iterable[str]) -> TTFont:
    """Remove all of a font's glyphs but those for some characters."""
    subsetter = Subsetter(Options(name_IDs=["*"], notdef_outline=True, drop_tables=UNUSED_TABLES))
    subsetter.populate(text="".join(characters))
    subsetter.subset(font)
    return font


def _register(font: TTFont, family: str) -> None:
    """Make a font matplotlib's first choice for regular text of a `family`."""
    font.save(path := Path(_scratch().name, f"{family}.ttf"))
    entry = font_manager.FontEntry(str(path), name=family, weight=REGULAR, size="scalable")
    font_manager.fontManager.ttflist.insert(0, entry)


def common_font() -> str:
    """Register a copy of our font that has only the common characters, and return its family.

    Each PDF embeds a part of its font, and to cut that from the whole is half the cost of a figure.
    """
    font = TTFont(font_manager.findfont(FONT), recalcTimestamp=False)
    _register(_cut_down(font, COMMON), name := f"{FONT} Common")
    return name


@cache
def _family(path: str, characters: frozenset[str]) -> str:
    """Register some of a font's characters, at regular weight, and return a name for their family.

    matplotlib draws a variable font at its default weight, which for Noto's CJK is the thinnest.
    """
    name = f"{Path(path).stem} {len(font_manager.fontManager.ttflist)}"
    font = _cut_down(TTFont(path, fontNumber=0, recalcTimestamp=False), characters)
    if axes := dict.fromkeys(one.axisTag for one in font["fvar"].axes) if "fvar" in font else {}:
        from fontTools.varLib.instancer import instantiateVariableFont  # slow, and seldom needed

        font = instantiateVariableFont(font, axes | ({"wght": REGULAR} if "wght" in axes else {}))
    _register(font, name)
    return name
