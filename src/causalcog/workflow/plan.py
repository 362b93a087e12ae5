"""The studies of one run, and the slice of each that a rule is given."""

import hashlib
from collections.abc import Callable
from typing import Any

from causalcog.audit.published import load_published
from causalcog.causal.theories import MODELS
from causalcog.errors import UserError
from causalcog.files import ROOT
from causalcog.stats.stan.compile import program_text
from causalcog.study.load import data_path, load_study
from causalcog.study.schema import DataFile, RatingsStudy, Study
from causalcog.validation import validate
from causalcog.workflow import outputs
from causalcog.workflow.config import Config
from causalcog.workflow.digests import file_digest

type ForJob[Value] = Callable[[Any], Value]  # Snakemake calls it with a job's wildcards

CORE = {"name", "kind", "files"}
# Keys that cleaning never reads. Any other key reruns it, so a new one is safe by default.
AFTER_CLEANING = {
    "title",
    "credit",
    "published",
    "priors",
    "repeated_measures",
    "models",
    "stability",
    "recovery",
}


def scaled(amount: int) -> Callable[[Any, int], int]:
    """A resource that doubles with each retry. docs/speed.md has the measured needs."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def program_digest(wildcards: Any) -> str:
    text = program_text(ROOT / "stan" / f"{wildcards.program}.stan")
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Plan:
    def __init__(self, config: dict) -> None:
        self.config = validate(Config, config, "The configuration")
        self.studies: dict[str, Study] = {}
        for given in dict.fromkeys(self.config.studies):
            study = load_study(given)
            if study.name.casefold() in map(str.casefold, self.studies):
                raise UserError(
                    f"Two studies are named {study.name!r}, and would share one folder."
                )
            if study.published:
                load_published(study.published)  # so that a slip in it shows before any sampling
            self.studies[study.name] = study

    def named(self, kind: str | None = None) -> str:
        """A wildcard constraint that matches the studies of one kind, or all."""
        names = [name for name, study in self.studies.items() if kind in (None, study.kind)]
        return "|".join(names) or "(?!)"

    @property
    def reports(self) -> list[str]:
        return [f"results/{name}/report.html" for name in self.studies]

    def study(self, *only: str, without: set[str] | None = None) -> ForJob[str]:
        """The study as JSON, cut down so that a change to another key reruns nothing."""
        include = {*CORE, *only} if only else None
        return lambda wildcards: self._dump(self.studies[wildcards.study], include, without)

    @staticmethod
    def _dump(study: Study, include: set[str] | None, exclude: set[str] | None) -> str:
        if include is not None:  # a study must name a file, though such a rule reads none
            study = study.model_copy(update={"files": [type(study.files[0])(path="unused")]})
        return study.model_dump_json(include=include, exclude=exclude)

    def data_file(self, wildcards: Any) -> DataFile:
        files = self.studies[wildcards.study].numbered_files
        return next(f for at, f in files if not f.path and f.stored_name(at) == wildcards.file)

    def source(self, wildcards: Any) -> str:
        """Where a file under data/ comes from, as JSON."""
        return self.data_file(wildcards).model_dump_json(include={"url", "sha256", "simulate"})

    def stored_data(self, wildcards: Any) -> list[str]:
        return self._stored(self.studies[wildcards.study])

    @property
    def all_stored_data(self) -> list[str]:
        return [path for study in self.studies.values() for path in self._stored(study)]

    @staticmethod
    def _stored(study: Study) -> list[str]:
        return [str(data_path(study, f, at)) for at, f in study.numbered_files if not f.path]

    def simulated(self, wildcards: Any) -> bool:
        return self.studies[wildcards.study].simulated

    def own_data(self, wildcards: Any) -> str:
        return file_digest(file.path for file in self.studies[wildcards.study].files if file.path)

    def own_models(self, wildcards: Any) -> str:
        return file_digest(getattr(self.studies[wildcards.study], "models", {}).values())

    def published(self, wildcards: Any) -> str:
        return file_digest(filter(None, [self.studies[wildcards.study].published]))

    def result_tables(self, *audit: str) -> ForJob[list[str]]:
        """All of a study's tables, with those of the named parts of its audit if it has one."""

        def paths(wildcards: Any) -> list[str]:
            study = self.studies[wildcards.study]
            names = list(outputs.RESULTS[study.kind])
            if isinstance(study, RatingsStudy) and study.fit_stability:
                names += outputs.STABILITY
            if study.published and "as_published" in audit and study.kind == "learning":
                names += outputs.AS_PUBLISHED
            if study.published and "verdicts" in audit:
                names += outputs.AUDIT
            return [path.format(study=study.name) for path in outputs.tables(*names)]

        return paths

    @property
    def recoveries(self) -> list[str]:
        studies = [name for name, study in self.studies.items() if study.kind == "ratings"]
        return [f"results/{name}/recovery/recovery.csv" for name in studies]

    def recovery_parts(self, wildcards: Any) -> list[str]:
        study = self.studies[wildcards.study]
        assert isinstance(study, RatingsStudy)
        return [
            f"results/{study.name}/recovery/parts/{model}-{size}.csv"
            for size in sorted(set(study.recovery.participants))
            for model in [*MODELS, *study.models]
        ]
