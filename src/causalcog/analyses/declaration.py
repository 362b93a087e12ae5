"""What an analysis declares, and leaves for the report. docs/architecture.md has an example."""

from dataclasses import dataclass

from causalcog.validation import Strict

NOT_TABLES = ("posterior", "learner_fits")  # what else an analysis may need


@dataclass(frozen=True)
class Analysis:
    """A module's `ANALYSIS`. Its values are literals, so Snakemake need not import the science.

    Beside it the module has `analyse(given)`, and any of `why_not`, `findings`, `methods` and
    `figures`.
    """

    title: str
    job: str  # the rule that runs it
    tables: dict[str, str]  # with each one's title in the report, or "" to leave it to its file
    needs: tuple[str, ...] = ()  # tables, or "*" for all of them, and any of NOT_TABLES
    settings: tuple[str, ...] = ()  # keys of the study file or of the configuration
    requires: tuple[str, ...] = ()  # it is left out if the design leaves one of these out
    on_request: bool = False  # it runs only for an audit that names one of its tables


class Headline(Strict):
    """A finding that may go on the first screen. Those of lowest rank do."""

    rank: float
    text: str


class Caution(Strict):
    """A few words on why a result might not be trusted, for the first screen."""

    words: str


class Section(Strict):
    name: str
    title: str
    left_out: str = ""  # the reason
    findings: list[str] = []
    leads: list[Headline] = []
    cautions: list[str] = []
    methods: str = ""
    tables: dict[str, str] = {}


class Sections(Strict):
    sections: list[Section]
