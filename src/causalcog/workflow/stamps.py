"""Stamps: ordinary input files through which Snakemake sees changes of content.

Each job has one, under `.snakemake/`. It is dated 1970 while the job's results are current, and is
written afresh when they are not. Snakemake then decides what reruns, as for any other input.
"""

import os
import sys
import time
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from causalcog.files import RESULTS, write_text
from causalcog.study.load import data_paths
from causalcog.workflow.digests import SCRIPTS, checksum, job_digest
from causalcog.workflow.ending import plain_errors
from causalcog.workflow.guard import Guard, Owner
from causalcog.workflow.paths import CALIBRATION, INDEX
from causalcog.workflow.plan import ForJob, Plan
from causalcog.workflow.receipts import Receipt, job_name

STAMPS = Path(".snakemake", "stamps")


class Stamps:
    """The stamps of one run. `workflow` is Snakemake's object of that name, which is only read."""

    def __init__(self, plan: Plan, workflow: Any) -> None:
        self.plan, self.workflow = plan, workflow
        self.stamped: set[str] = set()  # the rules that are causalcog's own
        self.guards: dict[str, Guard] = {}  # of the results folders that this run has to do with
        self.written: set[Path] = set()

    def of(self, rule: str) -> ForJob[Path]:
        """Return the input function that gives the rule of that name its stamp."""
        if not (SCRIPTS / f"{rule}.py").exists():
            sys.exit(
                f"A rule of your own, as {rule} is, takes no stamp. Snakemake alone tracks it."
            )
        self.stamped.add(rule)

        def stamp(wildcards: Any) -> Path:
            folder, job = wildcards.get("study", CALIBRATION), job_name(rule, wildcards)
            return self._write(STAMPS / folder / job, self.is_current(folder, job))

        return stamp

    def of_folders(self, _: Any) -> Path:
        """Return the stamp of the rule `tidy`, which is new if any study's folder needs it."""
        tidy = [self._guard(name).is_tidy for name in self.plan.asked]
        return self._write(STAMPS / "_tidy", all(tidy))

    def is_current(self, folder: str, job: str) -> bool:
        """Say whether a job's results are current. A cluster's node simply runs what it is sent."""
        return not self.workflow.is_main_process or self._guard(folder).is_current(job)

    @plain_errors()
    def _write(self, path: Path, current: bool) -> Path:
        if self.workflow.is_main_process and path not in self.written:
            self.written.add(path)
            write_text(uuid.uuid4().hex, path)  # or its checksum would show that it is the same
            # It must be newer even than results that came from a clock that is ahead.
            date = 0 if current else max([time.time(), *(g.ahead for g in self.guards.values())])
            os.utime(path, (date, date))
        return path

    def _guard(self, name: str) -> Guard:
        if name not in self.guards:
            owner, reserved = Owner(), self._declared_outputs(name)
            if study := self.plan.studies.get(name):
                data = [checksum(Path(f.path)) if f.path else f.sha256 or "" for f in study.files]
                owner = Owner(study_file=self.plan.sources[name], data=data)
                reserved += data_paths(study)
            elif collection := self.plan.collections.get(name):
                owner = Owner(study_file=self.plan.sources[name], data=collection.studies)
            digest_now = partial(self._digest_now, name)
            self.guards[name] = Guard(RESULTS / name, digest_now, owner, reserved)
        return self.guards[name]

    def _declared_outputs(self, study: str) -> list[Path]:
        """Return the files that our rules may write for a study. A user's rules are not guarded."""
        return [
            Path(path)
            for rule in map(self.workflow.get_rule, sorted(self.stamped))
            if rule.wildcard_names <= {"study"}
            for pattern in (*rule.output, *rule.log)
            if rule.is_producer(path := str(pattern.apply_wildcards({"study": study})))
        ]

    def _digest_now(self, study: str, receipt: Receipt) -> str | None:
        wildcards = SimpleNamespace(**receipt.wildcards | {"study": study})
        with suppress(LookupError):  # as when the study now has fewer files
            if receipt.rule in self.stamped:
                params = self.workflow.get_rule(receipt.rule).params.items()
                tracked = ((name, one) for name, one in params if name != "captions")
                values = ((name, one(wildcards) if callable(one) else one) for name, one in tracked)
                return job_digest(receipt.rule, values)[0]
        return None

    def members_with_reports(self, wildcards: Any) -> list[str]:
        """Name a collection's studies that have a current report, or get one in this run."""
        names = self.plan.collection(wildcards).studies
        return [one for one in names if one in self.plan.asked or self.is_current(one, "report")]

    def _is_only_read(self, name: str) -> bool:
        """Say whether a study is in this run only for a collection, and its cleaning is current."""
        study = self.plan.studies.get(name)
        listed_only = study is not None and name not in self.plan.asked
        return listed_only and self.is_current(name, f"clean_{self.plan.studies[name].kind}")

    @plain_errors()
    def on_start(self) -> None:
        """Check every folder of the run, and then set their stale results aside."""
        in_use = (guard for name, guard in self.guards.items() if not self._is_only_read(name))
        guards = [] if self.workflow.touch else list(in_use)
        for guard in guards:
            guard.check(STAMPS / f"{guard.folder.name}.lock")
        if [guard for guard in guards if guard.tidy()] and Path(INDEX).exists():
            from causalcog.report.index import write_index  # most runs need not load it

            write_index(Path(INDEX))  # or a failed run would leave dead links
        for path in (one for one in self.written if one.stat().st_mtime > time.time()):
            path.touch()  # no job could write a file that is newer

    def on_success(self) -> None:
        """After `--touch`, take the user's word that what it touched is current."""
        for guard in self.guards.values() if self.workflow.touch else ():
            guard.accept_touched()
