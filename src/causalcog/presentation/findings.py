"""The kinds of sentence that an analysis can give a report, and their order."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto


class Place(IntEnum):
    """The order in which findings compete for the first screen, from first to last."""

    QUESTIONS = auto()
    NOT_COMPARED = auto()
    CONFOUNDED = auto()
    CONCLUSIONS = auto()
    THEORY_VERDICT = auto()
    THEORY_FIT = auto()
    ACCURACY = auto()
    EFFECTS = auto()
    PARTLY_CONFOUNDED = auto()
    ACCURACY_BESIDE_EFFECTS = auto()
    LEARNERS = auto()
    AUDIT = auto()
    TRENDS = auto()
    UNCLEAR_EFFECTS = auto()
    INFORMATION = auto()
    THEORY_FIT_TO_CONFIDENCE = auto()
    EVIDENCE = auto()
    EDGES_BESIDE_CHOICES = auto()
    FURTHER_TRENDS = auto()
    CURVES = auto()
    EFFECTS_BESIDE_A_SURFACE = auto()
    CORRELATIONS = auto()
    WHOLE_GRAPHS = auto()


@dataclass(frozen=True)
class Headline:
    """A headline is a finding that may go on the first screen, as well as in its own section."""

    place: Place
    text: str
    topic: tuple = ()  # of those with the same one, only the first goes there
    ask: str = ""  # the user's own question, which is shown above it
    figure: str = ""  # the name of the figure to show beside it, if not its section's first


@dataclass(frozen=True)
class Caution:
    """A caution is a few words for the first screen on why a result might not be trusted."""

    words: str


type Findings = Iterator[str | Headline | Caution]
