"""These keys say where a study's trials are, and which of them count. Cleaning reads them."""

import codecs
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlparse

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from causalcog.errors import suggestion
from causalcog.study.columns import ACCURACIES, BRACE, LAYOUTS, RATINGS, Layout
from causalcog.study.design import STAGES
from causalcog.validation import Strict, Text, Texts, as_list

NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
# Tables have a column for each factor, beside these.
RESERVED = (
    *("participant", "response", "n", "participants", "mean", "low95", "high95", "model"),
    *("measure", "value", "observed", "predicted", "effect", "estimate", "share", "source"),
)

type StatedKind = Literal["slider", "ordinal", "binary", "choice"]


def increasing[Numbers: (list, tuple)](numbers: Numbers) -> Numbers:
    """Return the numbers, after checking that there are at least two and that they rise."""
    if len(numbers) < 2 or any(low >= high for low, high in pairwise(numbers)):
        raise ValueError(f"{list(numbers)} must go from lowest to highest")
    return numbers


def _plain_name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError(f"{name!r} must be up to 64 letters, digits, - and _")
    return name


Name = Annotated[Text, AfterValidator(_plain_name)]  # of a study, and so of its folder


def _files(given: Any) -> Any:
    """Expand the short forms of `files`: one file without a list, and a path without keys."""
    return [{"path": file} if isinstance(file, str) else file for file in as_list(given)]


def _responses(given: Any) -> Any:
    return given if isinstance(given, dict) else dict.fromkeys(map(str, as_list(given)))


class DataFile[Simulation](Strict):
    """This entry under `files` says where a data file comes from and how to read it."""

    path: str | None = None
    url: str | None = Field(default=None, pattern=r"^https?://")
    sha256: str | None = Field(default=None, pattern=r"^[0-9a-fA-F]{64}$")
    simulate: Simulation | None = None
    name: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-][A-Za-z0-9._-]{0,99}$")
    header: bool = True
    sheet: Text | None = None
    table: Text | None = None
    encoding: str | None = None
    prepare: str | None = None
    columns: dict[Text, Text] = {}
    constants: dict[Text, Text] = {}
    rows: dict[Text, Texts] = {}
    join: Texts = []
    pattern: str | None = None  # set on loading: the path with a * that matched this file

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding, such as cp1251") from None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(origin is not None for origin in (self.path, self.url, self.simulate)) != 1:
            raise ValueError("give exactly one of `path`, `url` and `simulate`")
        if self.url and not self.sha256:
            raise ValueError("a `url` needs its `sha256`")
        if self.join and "participant" not in self.join:
            raise ValueError("`join` must include participant")
        return self

    @property
    def part(self) -> str | None:
        """Return the name of the sheet or table to read."""
        return self.sheet or self.table

    @property
    def download_name(self) -> str:
        """Return a safe name for the downloaded file: its `name`, or the end of its address."""
        name = self.name or PurePosixPath(urlparse(self.url or "").path).name
        return re.sub(r"[^A-Za-z0-9._-]", "_", name).lstrip(".") or "download"


class Keep(Strict):
    """A test that a participant must pass to stay in the analysis."""

    column: Text | None = None
    count: Literal["trials"] | None = None
    one_of: Texts | None = Field(None, alias="is")
    at_least: float | None = None
    at_most: float | None = None
    unique: bool = False
    reason: Text | None = None

    @model_validator(mode="after")
    def _one_test(self) -> Self:
        bounded = self.at_least is not None or self.at_most is not None
        if (self.one_of is not None) + bounded + self.unique != 1:
            raise ValueError("give one test: `is`, `at_least` and/or `at_most`, or `unique: true`")
        if (self.column is None) == (self.count is None) or (self.count and not bounded):
            raise ValueError("give a `column`, or `count: trials` with `at_least` or `at_most`")
        return self


class Sources[Simulation](Strict):
    """These are the keys that cleaning reads in either kind of study.

    `Simulation` is the model of the keys under a file's `simulate`.
    """

    name: Name
    kind: str
    files: Annotated[list[DataFile[Simulation]], BeforeValidator(_files)] = Field(min_length=1)
    requires: Texts = []
    shared_ids: bool | None = None
    factors: Texts = []
    within: Texts | None = None
    covariates: Texts = []
    responses: Annotated[dict[Text, StatedKind | None], BeforeValidator(_responses)] = {}
    pooled: Texts = []
    braces: dict[Text, Texts] = {}
    columns: dict[Text, Text] = {}
    labels: dict[Text, dict[Text, Text]] = {}
    scales: dict[Text, Annotated[tuple[float, float], AfterValidator(increasing)]] = {}
    missing: dict[Text, Texts] | Texts = []
    keep: list[Keep] = []
    describe: dict[Text, Text] = {}

    @property
    def layout(self) -> Layout:
        """Return the columns that this kind of study reads."""
        usual = LAYOUTS[self.kind]
        own = [name for name in (*self.responses, *self.covariates) if name not in usual.names]
        return replace(usual, required=(*usual.required, *own))

    @property
    def numeric(self) -> tuple[str, ...]:
        """Return the columns that can have a scale."""
        probabilities = (name for name in self.layout.names if name.startswith("p_"))
        return (*probabilities, "confidence", *self.responses)

    def names(self, column: str) -> bool:
        """Return whether the study asks for a column by name, and does not just happen on it."""
        supplied = [*self.mappings, *(file.constants for file in self.files)]
        lists = [self.factors, self.labels, self.responses, self.brace_names, *supplied]
        return any(column in one for one in lists)

    def reads_numbers(self, name: str) -> bool:
        """Return whether the column that causalcog calls `name` holds amounts, and not names."""
        is_choice = name == "choice" or self.responses.get(name) == "choice"
        return name in (*self.numeric, *self.covariates, "trial") and not is_choice

    @property
    def implied_factors(self) -> list[str]:
        """Return the columns that are factors without being listed, wherever they vary."""
        return [
            name
            for name in self.layout.names
            if re.match("structure$|cause$|condition$|p_|actual_", name)
        ]

    @property
    def screened(self) -> list[str]:
        """Return the columns that exclusion rules and descriptions read."""
        return [*(rule.column for rule in self.keep if rule.column), *self.describe.values()]

    @property
    def mappings(self) -> list[dict[str, str]]:
        """Return, for each file, a mapping from causalcog's names for columns to the file's."""
        return [self.columns | file.columns for file in self.files]

    @property
    def brace_names(self) -> list[str]:
        """Return the braces that tell a wide file's trials apart."""
        patterns = (one.get(name, "") for one in self.mappings for name in self.layout.answers)
        return list(dict.fromkeys(BRACE.findall(" ".join(patterns))))

    @property
    def unclaimed_braces(self) -> list[str]:
        """Return the braces that give no column its value, and are not listed as pooled.

        They become factors, so that nothing is pooled unless the study says so.
        """
        values = (theirs for one in self.mappings for theirs in one.values() if only_braces(theirs))
        claimed = {
            *self.layout.names,
            *self.factors,
            *self.pooled,
            *BRACE.findall(" ".join(values)),
        }
        return [name for name in self.brace_names if name not in claimed]

    @property
    def simulated(self) -> bool:
        """Return whether any of the files is simulated."""
        return any(file.simulate is not None for file in self.files)

    @model_validator(mode="after")
    def _known_stages(self) -> Self:
        if not set(self.requires) <= set(stages := STAGES[self.kind]):
            raise ValueError(f"`requires` may list only {', '.join(stages)}")
        return self

    @model_validator(mode="after")
    def _known_columns(self) -> Self:
        ours = [*self.layout.names, *self.factors, *self.unclaimed_braces]
        used = [*ours, *self.screened]
        sections: list[tuple[str, Any, Any]] = [
            ("columns", self.columns, used),
            ("labels", self.labels, used),
            ("bins", getattr(self, "bins", []), [n for n in self.numeric if n.startswith("p_")]),
            ("scales", self.scales, self.numeric),
            ("missing", self.missing if isinstance(self.missing, dict) else [], used),
            ("pooled", self.pooled, [*self.brace_names, *self.implied_factors]),
            ("braces", self.braces, self.brace_names),
        ]
        for file in self.files:
            sections += [("columns", file.columns, used), ("constants", file.constants, used)]
            sections += [("join", file.join, ours)]
        for section, names, known in sections:
            for name in (name for name in names if name not in known):
                hint = (
                    " Use causalcog's name for a column if it has one, or list it under `factors`, "
                    "`covariates` or `responses`."
                )
                if section in ("pooled", "braces"):
                    hint = " No column of answers has that brace."
                raise ValueError(
                    f"`{section}` has no use for {name!r}.{suggestion(name, known) or hint}"
                )
        for name in [*self.factors, *self.unclaimed_braces]:
            if (name in (*RESERVED, *self.layout.answers) and name in self.factors) or ":" in name:
                raise ValueError(
                    f"a factor cannot be called {name!r}. List another name, and give the file's "
                    "under `columns`"
                )
        listed = [*self.factors, *self.covariates, *self.responses]
        if len(set(listed)) < len(listed):
            raise ValueError("`factors`, `covariates` and `responses` list a name twice")
        taken = {*LAYOUTS[self.kind].names, *ACCURACIES * (self.kind == "learning")} - {
            *RATINGS,
            "choice",
        }
        numbers = {name for name in taken if name == "trial" or name.startswith("p_")}
        for name in [*self.covariates, *self.responses]:
            if name in (
                taken if name in self.responses else taken - numbers | {*self.layout.answers}
            ) or re.search("[:^]", name):
                raise ValueError(
                    f"a covariate or a response cannot be called {name!r}. List another name, and "
                    "give the file's under `columns`"
                )
        return self

    @model_validator(mode="after")
    def _files_fit_together(self) -> Self:
        if self.shared_ids is False and any(file.join for file in self.files):
            raise ValueError(
                "with `shared_ids: false` an id is not one person, so nothing can `join`"
            )
        for mapping in self.mappings:
            theirs = [mapping[name] for name in self.layout.names if name in mapping]
            for name in (mapping[one] for one in self.layout.answers if one in mapping):
                if theirs.count(name) > 1:
                    raise ValueError(f"`columns` names {name!r} twice, once for an answer")
        if all(file.join for file in self.files):
            raise ValueError("at least one file must hold the trials, and have no `join`")
        downloads = {(file.download_name, file.url) for file in self.files if file.url}
        if len(dict(downloads)) < len(downloads):
            raise ValueError(
                "two addresses end in the same file name. Give each a `name`, such as one.csv"
            )
        return self


def only_braces(name: str) -> bool:
    """Return whether a name stands for what braces matched, and not for a column.

    >>> only_braces("{loop}"), only_braces("{rule}_{n}"), only_braces("{story}_cause")
    (True, True, False)
    """
    return bool(re.fullmatch(rf"{BRACE.pattern}([ _]?{BRACE.pattern})*", name))
