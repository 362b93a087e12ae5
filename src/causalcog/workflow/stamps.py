"""Stamps: ordinary input files through which Snakemake sees changes of content.

Each job has one, under `.snakemake/`. It is dated 1970 while the job's results are current, and is
written afresh when they are not. Snakemake then decides what reruns, as for any other input.
"""

import os
import time
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from snakemake.io import ancient

from causalcog import IMPORTED_AT
from causalcog.files import RESULTS, write_text
from causalcog.study.load import data_paths
from causalcog.workflow.digests import checksum, job_digest
from causalcog.workflow.ending import plain_errors
from causalcog.workflow.freshness import Freshness
from causalcog.workflow.guard import Guard, Owner
from causalcog.workflow.paths import CALIBRATION, INDEX, TIDIED
from causalcog.workflow.plan import ForJob, Plan
from causalcog.workflow.receipts import Receipt, job_name

STAMPS = Path(".snakemake", "stamps")


class Stamps:
    """The stamps of one run. `workflow` is Snakemake's object of that name, which is only read."""

    def __init__(self, plan: Plan, workflow: Any) -> None:
        self.plan, self.workflow = plan, workflow
        self.stamped: set[str] = set()  # the rules that are causalcog's own
        self.guards: dict[str, Guard] = {}
        self.written: set[Path] = set()

    def of(self, rule: str) -> ForJob[list]:
        """Return the input function that gives the rule of that name its stamp."""
        self.stamped.add(rule)

        def inputs(wildcards: Any) -> list:
            folder = wildcards.get("study", CALIBRATION)
            stamp = self._stamp(folder, job_name(rule, wildcards))
            return [stamp, ancient(TIDIED.format(folder=folder))]

        return inputs

    def of_folder(self, wildcards: Any) -> str:
        """Return the stamp of the rule `tidy`, which is new if a folder needs it."""
        return self._stamp(wildcards.folder, "tidy")

    def is_current(self, folder: str, job: str) -> bool:
        """Say whether a job's results are current. A cluster's node simply runs what it is sent."""
        if not self.workflow.is_main_process:
            return True
        guard = self._guard(folder)
        if job == "tidy":
            return guard.is_tidy
        return guard.freshness.is_current(job) and not guard.inherited

    def _stamp(self, folder: str, job: str) -> str:
        path = STAMPS / folder / job
        if self.workflow.is_main_process and path not in self.written:
            self.written.add(path)
            with plain_errors():
                # New content too, or Snakemake would see by its checksum that it is the same.
                write_text(uuid.uuid4().hex, path)
                date = 0 if self.is_current(folder, job) else self._after_all_results(folder)
                os.utime(path, (date, date))
        return str(path)

    def _after_all_results(self, folder: str) -> float:
        """Return the time now or, where results came from a clock that is ahead, a later one."""
        latest = max(self._guard(folder).freshness.dates.values(), default=0)
        return latest + 1 if latest > time.time() else time.time()

    def _guard(self, name: str) -> Guard:
        if name not in self.guards:
            freshness = Freshness(RESULTS / name, partial(self._digest_now, name))
            owner, reserved = Owner(), self._reserved(name)
            if study := self.plan.studies.get(name):
                data = [
                    checksum(Path(one.path)) if one.path else one.sha256 or ""
                    for one in study.files
                ]
                owner = Owner(study_file=self.plan.sources[name], data=data)
                reserved += [
                    one.name for one in data_paths(study) if one.parent == freshness.folder
                ]
            self.guards[name] = Guard(freshness, owner, reserved)
        return self.guards[name]

    def _reserved(self, name: str) -> list[str]:
        """Name the files in a study's folder that our rules declare, and no user's rule."""
        paths = (
            Path(path)
            for rule in map(self.workflow.get_rule, self.stamped)
            if rule.wildcard_names <= {"study"}
            for pattern in (*rule.output, *rule.log)
            if rule.is_producer(path := str(pattern.apply_wildcards({"study": name})))
        )
        folder = RESULTS / name
        return sorted(str(one.relative_to(folder)) for one in paths if one.is_relative_to(folder))

    def _digest_now(self, study: str, receipt: Receipt) -> str | None:
        wildcards = SimpleNamespace(**receipt.wildcards | {"study": study})
        with suppress(LookupError, AttributeError):  # as when the study is now of another kind
            if receipt.rule in self.stamped:
                params = self.workflow.get_rule(receipt.rule).params.items()
                tracked = ((name, one) for name, one in params if name != "captions")
                values = ((name, one(wildcards) if callable(one) else one) for name, one in tracked)
                return job_digest(receipt.rule, values)[0]
        return None

    def on_start(self) -> None:
        """Check and tidy each folder whose `tidy` job is to run. Snakemake has locked those."""
        jobs = (job for job in self.workflow.dag.needrun_jobs() if job.rule.name == "tidy")
        guards = [] if self.workflow.touch else [self._guard(job.wildcards.folder) for job in jobs]
        with plain_errors():
            for guard in guards:
                guard.check()
            for guard in guards:
                guard.tidy()
            if guards and Path(INDEX).exists():
                from causalcog.report.index import write_index  # most runs need not load it

                write_index(Path(INDEX))  # or a failed run would leave dead links
        for guard in self.guards.values():  # no job could write a file that is newer than these
            guard.freshness.dates = dict.fromkeys(guard.freshness.dates, 0)
        for path in (one for one in self.written if one.stat().st_mtime > time.time()):
            path.touch()

    def on_success(self) -> None:
        """After `--touch`, take the user's word that what it touched is current."""
        for guard in self.guards.values() if self.workflow.touch else ():
            if guard.earlier_owner and not guard.inherited:
                guard.freshness.accept_touched(IMPORTED_AT)
                guard.owner.study_file = guard.earlier_owner.study_file
                guard.sign()
