"""The stages that only some studies have, and the inputs of rules that depend on them.

A study can name them under `requires`. Otherwise its design decides, and so they wait behind the
checkpoint `design` until the data have been cleaned.
"""

from collections.abc import Iterable
from typing import Any

from causalcog.study.design import STAGES, Design, read_design
from causalcog.workflow.ending import plain_errors
from causalcog.workflow.paths import DESIGN
from causalcog.workflow.plan import ForJob
from causalcog.workflow.stamps import Stamps

PART, MAX_PARTS = 700_000, 200  # trials times devices, which is a few seconds of fitting learners


class Stages:
    """Input functions for what depends on a study's design. `checkpoints` is Snakemake's."""

    def __init__(self, stamps: Stamps, checkpoints: Any) -> None:
        self.stamps, self.checkpoints, self.studies = stamps, checkpoints, stamps.plan.studies
        self.designs: dict[str, Design] = {}

    def _design(self, name: str) -> Design:
        """Return a study's design. Until it is known this raises, and Snakemake asks again."""
        if name not in self.designs:
            study, workflow = self.studies[name], self.stamps.workflow
            if not self.stamps.is_current(name, f"clean_{study.kind}"):
                # These options act on the graph as it first stands, so nothing can be left to wait.
                if workflow.dag_settings.until or workflow.dag_settings.omit_from or workflow.touch:
                    from causalcog.cleaning import clean_study

                    with plain_errors():
                        return self.designs.setdefault(name, clean_study(study).design)
                self.checkpoints.design.get(study=name)
            self.designs[name] = read_design(DESIGN.format(study=name))
        return self.designs[name]

    def has(self, name: str, stage: str) -> bool:
        """Say whether a study has a stage. Its kind, and what it asks for, count as stages."""
        study = self.studies[name]
        if stage in STAGES[study.kind]:
            return stage in study.requires or not self._design(name).lacks([stage])
        audited = self.stamps.plan.audited[name]
        asked_for = {
            study.kind: True,
            "questions": study.questions,
            "parameters": any(question.parameters for question in study.questions),
            "audit": study.published,
            "as_published": any(one.startswith(("as_published_", "contrasts")) for one in audited),
        }
        return bool(asked_for.get(stage))

    def when(self, stages: str, *outputs: Iterable[str]) -> ForJob[list[str]]:
        """Return an input function that gives `outputs` only for a study with all of `stages`."""

        def files(wildcards: Any) -> list[str]:
            wanted = all(self.has(wildcards.study, stage) for stage in stages.split())
            return [one.format(study=wildcards.study) for own in outputs for one in own if wanted]

        return files

    def parts(self, pattern: str, times: int = 1) -> ForJob[list[str]]:
        """Return an input function for the files of the jobs that share a study's learners.

        Their number follows the size of the data, and the work is `times` that of one fit.
        """

        def files(wildcards: Any) -> list[str]:
            name, count = wildcards.study, 1
            if "replay" not in self.studies[name].requires:
                work = self._design(name).size * times * self.has(name, "replay")
                count = min(MAX_PARTS, -(-work // PART))
            return [pattern.format(study=name, part=n, parts=count) for n in range(count)]

        return files
