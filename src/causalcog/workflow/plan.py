"""The studies of one run, and what each rule is given of them."""

import json
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from causalcog.analyses.declaration import NOT_TABLES
from causalcog.analyses.listing import ANALYSES, declared
from causalcog.audit.published import load_published
from causalcog.errors import UserError, suggestion
from causalcog.files import DATA
from causalcog.study.design import Design, read_design
from causalcog.study.load import BUNDLED, data_keys, data_paths, find_study, load_study
from causalcog.study.schema import RatingsStudy, Study
from causalcog.study.sources import DataFile
from causalcog.validation import validate
from causalcog.workflow import paths
from causalcog.workflow.config import Config

type ForJob[Value] = Callable[[Any], Value]  # Snakemake calls it with a job's wildcards

PART, MAX_PARTS = 700_000, 200  # trials times devices, a few seconds of fitting learners
EVERY_ANALYSIS = list(dict.fromkeys(name for names in ANALYSES.values() for name in names))


def scaled(amount: int) -> Callable[[Any, int], int]:
    """A resource that doubles with each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def outputs(job: str) -> list[str]:
    """The tables that the analyses of a rule declare, and their sections of the report."""
    own = (declared(name) for name in EVERY_ANALYSIS if declared(name).job == job)
    return [*paths.tables(*(table for one in own for table in one.tables)), paths.sections(job)]


def _tables_of(analyses: Iterable[str]) -> list[str]:
    return [
        "clean",
        *paths.FROM_CLEANING,
        *(table for name in analyses for table in declared(name).tables),
    ]


def audited_tables(study: Study) -> set[str]:
    """Those that its published numbers name. Reading them early shows a slip before sampling."""
    named, known = (
        load_published(study.published).tables if study.published else set(),
        _tables_of(ANALYSES[study.kind]),
    )
    for table in sorted(named - set(known)):
        raise UserError(
            f"{study.published}: there is no table {table!r}.{suggestion(table, known)}"
        )
    return named


class Plan:
    def __init__(self, config: dict, checkpoints: Any) -> None:
        self.config, self.checkpoints = validate(Config, config, "The configuration"), checkpoints
        self.studies: dict[str, Study] = {}
        self.sources: dict[str, str] = {}  # each one's file
        self.audited: dict[str, set[str]] = {}  # the tables that each one's audit names
        for path in dict.fromkeys(find_study(given).resolve() for given in self.config.studies):
            study = load_study(path)
            if study.name.casefold() in map(str.casefold, self.studies):
                raise UserError(
                    f"Two studies are named {study.name!r}, and would share one folder."
                )
            self.studies[study.name] = study
            self.sources[study.name] = (
                path.stem if path in BUNDLED.values() else os.path.relpath(path)
            )
            self.audited[study.name] = audited_tables(study)

    def named(self, kind: str | None = None) -> str:
        """A wildcard constraint that matches the studies of one kind, or all."""
        names = [name for name, study in self.studies.items() if kind in (None, study.kind)]
        return "|".join(names) or "(?!)"

    def each(self, pattern: str) -> list[str]:
        return [pattern.format(study=name) for name in self.studies]

    def stopping_points(self, workflow: Any) -> ForJob[list[str]]:
        """The outputs of the rules under `--until`, as targets. Otherwise Snakemake does nothing,
        since it looks for those rules before cleaning has shown which will run."""

        def files(_: Any) -> list[str]:
            named = (rule for rule in workflow.rules if rule.name in workflow.dag_settings.until)
            made = (
                (rule, str(rule.output[0].apply_wildcards({"study": name})))
                for rule in named
                if rule.wildcard_names == {"study"}
                for name in self.studies
            )
            wanted = [path for rule, path in made if rule.is_producer(path)]
            workflow.dag.targetfiles.update(wanted)
            return wanted

        return files

    def key(self, name: str) -> ForJob[Any]:
        """One key of the study file."""
        return lambda wildcards: getattr(self.studies[wildcards.study], name)

    def data_keys(self, wildcards: Any) -> dict:
        return data_keys(self.studies[wildcards.study]).model_dump(mode="json")

    def data_to_make(self, wildcards: Any) -> list[str]:
        """A download that is there already is no rule's business, and so is never replaced."""
        study = self.studies[wildcards.study]
        files: Iterable[tuple[DataFile, Path]] = zip(study.files, data_paths(study))
        return [
            str(path) for file, path in files if file.simulate or (file.url and not path.exists())
        ]

    def all_data_to_make(self, _: Any) -> list[str]:
        return [
            path for name in self.studies for path in self.data_to_make(SimpleNamespace(study=name))
        ]

    def download(self, wildcards: Any) -> dict:
        files = (one for one in self.studies[wildcards.study].files if one.url)
        return next(one for one in files if one.download_name == wildcards.file).model_dump(
            include={"url", "sha256"}
        )

    def downloads(self) -> str:
        """A wildcard constraint that matches the names of files to download."""
        stored = (path for study in self.studies.values() for path in data_paths(study))
        return "|".join(re.escape(p.name) for p in stored if p.is_relative_to(DATA)) or "(?!)"

    def simulation(self, wildcards: Any) -> Any:
        files: list[DataFile] = self.studies[wildcards.study].files
        return next(
            (f.simulate for n, f in enumerate(files, 1) if str(n) == wildcards.number), None
        )

    def memory_to_clean(self, wildcards: Any, attempt: int) -> int:
        """Measured on wide files, whose cells are the shortest. Packed formats take more a byte."""
        files = (path for path in data_paths(self.studies[wildcards.study]) if path.is_file())
        weighed = sum(p.stat().st_size * (1 if p.suffix in (".csv", ".tsv") else 4) for p in files)
        return (400 + 70 * weighed // 2**20) * 2 ** (attempt - 1)

    def design(self, wildcards: Any) -> Design:
        """Until the study is cleaned this raises, and Snakemake asks again afterwards."""
        cleaning = getattr(self.checkpoints, f"clean_{self.studies[wildcards.study].kind}")
        return read_design(cleaning.get(study=wildcards.study).output.design)

    def program(self, wildcards: Any) -> list[str]:
        """The compiled program, unless the design has no use for it."""
        design = self.design(wildcards)
        return [f"results/_stan/{design.kind}"] if design.needs_stan else []

    def parts(self, pattern: str, times: int = 1) -> ForJob[list[str]]:
        """The files of the jobs that share a study's learners. The data alone set their number."""

        def files(wildcards: Any) -> list[str]:
            design = self.design(wildcards)
            count = (
                0 if design.lacks(["replay"]) else min(MAX_PARTS, -(-design.size * times // PART))
            )
            return [
                pattern.format(study=wildcards.study, part=n, parts=count) for n in range(count)
            ]

        return files

    def recovery_parts(self, wildcards: Any) -> list[str]:
        study = self.studies[wildcards.study]
        if isinstance(study, RatingsStudy):
            sizes = sorted(set(study.recovery.participants))
            return [
                paths.THEORY_PICKS.format(study=study.name, participants=size) for size in sizes
            ]
        return self.parts(paths.LEARNER_PICKS, times=3)(wildcards)

    def analyses(self, job: str | None = None) -> ForJob[list[str]]:
        """Those of one rule, or of the whole report."""

        def names(wildcards: Any) -> list[str]:
            study = self.studies[wildcards.study]
            every = [n for n in ANALYSES[study.kind] if job in (None, declared(n).job)]
            return every if job else [name for name in every if self._wanted(study, name)]

        return names

    def _wanted(self, study: Study, name: str) -> bool:
        analysis = declared(name)
        if analysis.on_request:
            return bool(self.audited.get(study.name, set()) & analysis.tables.keys())
        return bool(study.published) or "published" not in analysis.settings

    def settings(self, job: str) -> ForJob[dict[str, Any]]:
        """Exactly the keys that a rule's analyses declare."""

        def values(wildcards: Any) -> dict[str, Any]:
            study, names = self.studies[wildcards.study], self.analyses(job)(wildcards)
            keys = sorted({key for name in names for key in declared(name).settings})
            return {k: getattr(self.config if k in Config.model_fields else study, k) for k in keys}

        return values

    def needs(self, job: str) -> ForJob[list[str]]:
        """The files that a rule's analyses declare."""

        def files(wildcards: Any) -> list[str]:
            names = self.analyses(job)(wildcards)
            needed = {need for name in names for need in declared(name).needs}
            if "*" in needed:
                return self.results(wildcards, before=job)
            found = [paths.DESIGN]
            if "posterior" in needed and self.design(wildcards).needs_stan:
                found.append(paths.POSTERIOR)
            if "learner_fits" in needed:
                found += self.parts(paths.LEARNER_FITS)(wildcards)
            tables = needed - set(NOT_TABLES) - {t for name in names for t in declared(name).tables}
            if unknown := tables - set(_tables_of(EVERY_ANALYSIS)):
                raise KeyError(f"no analysis makes the tables {sorted(unknown)}")
            return [
                one.format(study=wildcards.study)
                for one in (*found, *paths.tables(*sorted(tables)))
            ]

        return files

    def results(self, wildcards: Any, before: str = "") -> list[str]:
        """The design, and the tables and sections of every rule that has anything to do."""
        design = self.design(wildcards)
        analyses = map(declared, self.analyses()(wildcards))
        jobs = dict.fromkeys(one.job for one in analyses if not design.lacks(one.requires))
        found = [paths.DESIGN, *paths.tables("clean", *paths.FROM_CLEANING)]
        found += [path for job in jobs if job != before for path in outputs(job)]
        return [path.format(study=wildcards.study) for path in found]

    @staticmethod
    def captions(wildcards: Any) -> dict[str, str]:
        """For Snakemake's own report, which is made after the figures."""
        path = Path(paths.FIGURES.format(study=wildcards.study), "captions.json")
        figures = json.loads(path.read_bytes()) if path.exists() else []
        return {figure["name"]: figure["caption"] for figure in figures}
