"""The one definition of a study file. docs/study-file.md describes each key."""

import codecs
import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlparse

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from causalcog.causal.structure import BUILT_IN, Structure
from causalcog.causal.theories import MODELS
from causalcog.errors import suggestion
from causalcog.study.columns import AXES, LAYOUTS, PARAMETERS, PLACEHOLDER, RESPONSES, Evidence
from causalcog.study.priors import LearningPriors, RatingsPriors
from causalcog.study.simulations import LearningSimulation, RatingsSimulation, Recovery
from causalcog.validation import Probability, Strict, Text, Texts, as_list

NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"


def _increasing[Numbers: (list, tuple)](numbers: Numbers) -> Numbers:
    if len(numbers) < 2 or any(low >= high for low, high in pairwise(numbers)):
        raise ValueError(f"{list(numbers)} must go from lowest to highest")
    return numbers


def _files(given: Any) -> Any:
    return [{"path": file} if isinstance(file, str) else file for file in as_list(given)]


class DataFile[Simulation](Strict):
    path: str | None = None
    url: str | None = Field(default=None, pattern=r"^https?://")
    sha256: str | None = Field(default=None, pattern=r"^[0-9a-fA-F]{64}$")
    simulate: Simulation | None = None
    sheet: Text | None = None
    encoding: str | None = None
    columns: dict[str, Text] = {}
    constants: dict[str, Text] = {}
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

    def stored_name(self, position: int) -> str:
        """The name under data/<study>/ of a file that is downloaded or simulated."""
        if self.url is None:
            return f"simulated-{position + 1}.csv"
        name = PurePosixPath(urlparse(self.url).path).name
        return re.sub(r"[^A-Za-z0-9._-]", "_", name).lstrip(".") or "download"


class Keep(Strict):
    """A test that a participant must pass to stay in the analysis."""

    column: Text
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
        return self


class BaseStudy[Simulation](Strict):
    name: Text
    kind: str
    title: Text | None = None
    credit: Text | None = None
    files: Annotated[list[DataFile[Simulation]], BeforeValidator(_files)] = Field(min_length=1)
    shared_ids: bool | None = None
    columns: dict[str, Text] = {}
    labels: dict[str, dict[Text, Text]] = {}
    scales: dict[str, Annotated[tuple[float, float], AfterValidator(_increasing)]] = {}
    missing: dict[Text, Texts] | Texts = []
    keep: list[Keep] = []
    describe: dict[Text, Text] = {}
    published: str | None = None

    @field_validator("name")
    @classmethod
    def _plain_name(cls, name: str) -> str:
        if not re.fullmatch(NAME, name):
            raise ValueError(f"{name!r} must be up to 64 letters, digits, - and _")
        return name

    @model_validator(mode="after")
    def _known_columns(self) -> Self:
        ours = LAYOUTS[self.kind].names
        used = [*ours, *self.screened]
        scalable = (*RESPONSES, *AXES) if self.kind == "ratings" else PARAMETERS
        sections: list[tuple[str, Any, Any]] = [
            ("columns", self.columns, used),
            ("labels", self.labels, used),
            ("bins", getattr(self, "bins", []), AXES),
            ("scales", self.scales, scalable),
            ("missing", self.missing if isinstance(self.missing, dict) else [], used),
        ]
        for file in self.files:
            sections += [("columns", file.columns, used), ("constants", file.constants, used)]
            sections += [("join", file.join, ours)]
        for section, names, known in sections:
            for name in names:
                if name not in known:
                    hint = (
                        suggestion(name, known)
                        or " Use causalcog's name for a column if it has one, and else the file's."
                    )
                    raise ValueError(f"`{section}` has no use for {name!r}.{hint}")
        return self

    @model_validator(mode="after")
    def _files_fit_together(self) -> Self:
        if self.shared_ids is False and any(file.join for file in self.files):
            raise ValueError(
                "with `shared_ids: false` an id is not one person, so nothing can `join`"
            )
        theirs = [self.columns[name] for name in LAYOUTS[self.kind].names if name in self.columns]
        for name in theirs:
            if theirs.count(name) > 1 and not PLACEHOLDER.fullmatch(name):
                raise ValueError(f"`columns` names {name!r} twice")
        if all(file.join for file in self.files):
            raise ValueError("at least one file must hold the trials, and have no `join`")
        downloads = {(f.stored_name(0), f.url) for f in self.files if f.url}
        if len(dict(downloads)) < len(downloads):
            raise ValueError("two addresses end in the same file name; download one and use `path`")
        return self

    @property
    def numbered_files(self) -> list[tuple[int, DataFile[Any]]]:
        return list(enumerate(self.files))

    @property
    def screened(self) -> list[str]:
        """The columns that exclusion rules and descriptions read."""
        return [*(rule.column for rule in self.keep), *self.describe.values()]

    @property
    def simulated(self) -> bool:
        return any(file.simulate is not None for file in self.files)


Bins = (
    Annotated[int, Field(ge=1, le=50)] | Annotated[list[Probability], AfterValidator(_increasing)]
)


class RatingsStudy(BaseStudy[RatingsSimulation]):
    kind: Literal["ratings"]
    bins: dict[str, Bins] = {}
    structures: dict[Text, Structure] = {}
    stability: Probability = 0
    fit_stability: bool = False
    models: dict[str, str] = {}
    priors: RatingsPriors = RatingsPriors()
    repeated_measures: Literal["weight", "ignore"] = "weight"
    recovery: Recovery = Recovery()

    @field_validator("models")
    @classmethod
    def _new_names(cls, models: dict[str, str]) -> dict[str, str]:
        for name in models:
            if name in MODELS or not name.isidentifier():
                raise ValueError(f"{name!r} must be your function's name, and no built-in model's")
        return models

    @property
    def all_structures(self) -> dict[str, Structure]:
        """Built-in and own structures. One with no stability of its own takes the study's."""
        return {
            name: one.model_copy(update={"stability": self.stability})
            if one.stability is None
            else one
            for name, one in (BUILT_IN | self.structures).items()
        }

    def structures_named(self, names: Iterable[str]) -> dict[str, Structure]:
        every = self.all_structures
        return {name: every[name] for name in names}


class Condition(Strict):
    evidence: Evidence | None = None
    p_root: Probability | None = None
    p_nonroot: Probability | None = None
    p_edge: Probability | None = None


def _condition(given: Any) -> Any:
    return {"evidence": given} if isinstance(given, str) else given or {}


class LearningStudy(BaseStudy[LearningSimulation]):
    kind: Literal["learning"]
    conditions: dict[Text, Annotated[Condition, BeforeValidator(_condition)]] = {}
    priors: LearningPriors = LearningPriors()


type Study = RatingsStudy | LearningStudy
KINDS: dict[str, type[RatingsStudy] | type[LearningStudy]] = {
    "ratings": RatingsStudy,
    "learning": LearningStudy,
}
