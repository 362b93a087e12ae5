"""The studies of one run, and the functions that give each rule its part of them."""

import json
import os
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from causalcog.analyses.listing import modules_for
from causalcog.audit.published import audited_tables
from causalcog.errors import UserError, suggestion
from causalcog.files import RESULTS
from causalcog.study.collection import Collection, load_collection
from causalcog.study.load import (
    BUNDLED,
    data_keys,
    data_paths,
    find_study,
    is_collection,
    load_study,
)
from causalcog.study.schema import Study
from causalcog.study.sources import DataFile
from causalcog.validation import validate
from causalcog.workflow.config import Config
from causalcog.workflow.digests import named_files
from causalcog.workflow.paths import REPORT

type ForJob[Value] = Callable[[Any], Value]  # Snakemake calls it with a job's wildcards


def scaled(amount: int) -> Callable[[Any, int], int]:
    """Return a resource that starts at `amount` and doubles with each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def _usable(path: Path) -> bool:
    """Snakemake stops at an input that is dated in the future, and skips a job that lacks one.

    Such a file is left to the job's stamp, and the job itself says if it is missing.
    """
    return path.is_file() and path.stat().st_mtime <= time.time()


class Plan:
    """The configuration of a run, and its studies by name."""

    def __init__(self, config: dict, workflow: Any) -> None:
        # A user's own rules may have keys too, unless one looks like a slip for one of ours.
        ours = {key: value for key, value in config.items() if suggestion(key, Config.model_fields)}
        self.config, self.workflow = validate(Config, ours, "The configuration"), workflow
        self.studies: dict[str, Study] = {}  # with those that a collection lists
        self.collections: dict[str, Collection] = {}
        self.sources: dict[str, str] = {}  # each one's file, or its name if it is bundled
        self.asked: list[str] = []  # the studies and collections that get a report
        for path in dict.fromkeys(find_study(given).resolve() for given in self.config.studies):
            if is_collection(path):
                collection, studies = load_collection(path)
                self.collections[self._claim(collection.name, path)] = collection
                self.asked.append(collection.name)
            else:
                studies = {path: load_study(path)}
                self.asked.append(studies[path].name)
            self.studies |= {self._claim(one.name, file): one for file, one in studies.items()}
        self.every: dict[str, Study | Collection] = {**self.studies, **self.collections}
        self.audited = {name: audited_tables(study) for name, study in self.studies.items()}
        for name, one in self.every.items():
            self._refuse_among_results(
                name, Path(self.sources[name]), *named_files(one.model_dump())
            )

    def _claim(self, name: str, path: Path) -> str:
        """Record the file that has a name, and return that name, unless another file has it."""
        source = path.stem if path in BUNDLED.values() else os.path.relpath(path)
        for other, its_source in self.sources.items():
            if other.casefold() == name.casefold() and its_source != source:
                raise UserError(f"Two studies are named {name!r}, and would share one folder.")
        self.sources[name] = source
        return name

    def _refuse_among_results(self, study: str, *inputs: Path) -> None:
        for path in map(Path.resolve, inputs):
            for folder in (RESULTS / name for name in self.every):
                if path.is_relative_to(folder.resolve()):
                    raise UserError(
                        f"{path} is an input of {study}, but is in {folder}, where this run "
                        "writes. Move it, or give the study another `name`."
                    )

    def check_audits(self, rules: Iterable[Any]) -> None:
        """Stop, before any sampling, if published numbers name a table that no rule makes."""
        known = {Path(file).stem for rule in rules for file in rule.output if file.endswith(".csv")}
        for name, tables in self.audited.items():
            for table in sorted(tables - known):
                source = self.studies[name].published
                raise UserError(f"{source}: there is no table {table!r}.{suggestion(table, known)}")

    def named(self, kind: str | None = None) -> str:
        """Return a wildcard constraint that matches the studies of one kind.

        With no kind it matches all but collections.
        """
        names = (
            [name for name, one in self.every.items() if one.kind == kind] if kind else self.studies
        )
        return "|".join(names) or "(?!)"

    def each(self, pattern: str, with_collections: bool = True) -> list[str]:
        """Return the file that `pattern` names for each study that was asked for."""
        names = (name for name in self.asked if with_collections or name in self.studies)
        return [pattern.format(study=name) for name in names]

    def collection(self, wildcards: Any) -> Collection:
        """Return the collection of a job."""
        return self.collections[wildcards.study]

    def members(self, wildcards: Any) -> list[dict]:
        """Return the keys of a collection's studies, each with the collection's theories."""
        collection = self.collection(wildcards)
        studies = [collection.with_models(self.studies[name]) for name in collection.studies]
        return [study.model_dump(mode="json") for study in studies]

    def member(self, wildcards: Any) -> dict:
        """Return the one of those that a job scores."""
        return {study["name"]: study for study in self.members(wildcards)}[wildcards.member]

    def reports_of_members(self, wildcards: Any) -> list[str]:
        """Return the reports that this run makes of a collection's studies."""
        names = self.collection(wildcards).studies
        return [REPORT.format(study=name) for name in names if name in self.asked]

    def key(self, name: str) -> ForJob[Any]:
        """Return a params function for one key of the study file, or None if it has no such key."""
        return lambda wildcards: getattr(self.every[wildcards.study], name, None)

    def files_under(self, key: str) -> ForJob[list[Path]]:
        """Return an input function for the user's files that one key of the study file names."""

        def files(wildcards: Any) -> list[Path]:
            named = named_files(self.every[wildcards.study].model_dump(include={key}))
            return [path for path in dict.fromkeys(named) if _usable(path) or self._is_made(path)]

        return files

    def _is_made(self, path: Path) -> bool:
        return not path.exists() and any(
            rule.is_producer(str(path)) for rule in self.workflow.rules
        )

    def modules(self, part: str) -> ForJob[list[str]]:
        """Return a params function that names the `words` or `figures` modules of a study."""
        return lambda wildcards: modules_for(self.every[wildcards.study].kind, part)

    def data_keys(self, wildcards: Any) -> dict:
        """Return the keys of the study file that cleaning reads."""
        return data_keys(self.studies[wildcards.study]).model_dump(mode="json")

    def data_to_make(self, wildcards: Any) -> list[Path]:
        """Return the data files that a rule downloads or simulates."""
        study = self.studies[wildcards.study]
        files: list[DataFile] = study.files
        return [
            path
            for file, path in zip(files, data_paths(study))
            if file.simulate or (file.url and (_usable(path) or not path.exists()))
        ]

    def all_data_to_make(self, _: Any) -> list[Path]:
        """Return the same for every study of the run."""
        studies = (SimpleNamespace(study=name) for name in self.studies)
        return [path for study in studies for path in self.data_to_make(study)]

    def download(self, wildcards: Any) -> dict:
        """Return the address and the checksum of the file to download."""
        files = (one for one in self.studies[wildcards.study].files if one.url)
        file = next(one for one in files if one.download_name == wildcards.file)
        return file.model_dump(include={"url", "sha256"})

    def downloads(self) -> str:
        """Return a wildcard constraint that matches the names of files to download."""
        files = (file for study in self.studies.values() for file in study.files)
        return "|".join(re.escape(file.download_name) for file in files if file.url) or "(?!)"

    def simulation(self, wildcards: Any) -> Any:
        """Return the settings of the simulated file with that number."""
        files: list[DataFile] = self.studies[wildcards.study].files
        return files[int(wildcards.number) - 1].simulate

    def sampling_threads(self, _: Any) -> int:
        """Return a thread for each chain, but at most half of the cores that other studies share.

        A job that takes every core leaves them idle until the longest job before it has ended.
        """
        chains, workflow = self.config.sampler.chains, self.workflow
        is_shared = workflow.local_exec and not workflow.remote_exec and len(self.asked) > 1
        return min(chains, max(1, workflow.cores // 2)) if is_shared else chains

    def memory_to_clean(self, wildcards: Any, attempt: int) -> int:
        """Return the MB to ask for, as measured on wide files. Packed formats take more a byte."""
        files = (path for path in data_paths(self.studies[wildcards.study]) if path.is_file())
        weighed = sum(p.stat().st_size * (1 if p.suffix in (".csv", ".tsv") else 4) for p in files)
        return (400 + 70 * weighed // 2**20) * 2 ** (attempt - 1)

    @staticmethod
    def captions(wildcards: Any, output: Any) -> dict[str, str]:
        """Return each figure's caption for `snakemake --report`, which runs after the figures.

        Snakemake does not rerun a rule for a change in a param that is derived from `output`.
        """
        path = Path(output.captions)
        figures = json.loads(path.read_bytes()) if path.exists() else []
        return {figure["name"]: figure["caption"] for figure in figures}
