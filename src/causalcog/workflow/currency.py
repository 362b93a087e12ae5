"""Telling Snakemake which jobs are out of date, by content, and guarding what is not ours."""

import os
import re
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from causalcog.errors import UserError
from causalcog.files import RESULTS, write_text
from causalcog.study.load import BUNDLED, data_paths
from causalcog.study.schema import RatingsStudy, Study
from causalcog.user_code import with_imports
from causalcog.validation import read_yaml
from causalcog.workflow.digests import content, job_digest
from causalcog.workflow.ending import plain_errors
from causalcog.workflow.folders import Folder, Owner
from causalcog.workflow.paths import CALIBRATION, INDEX
from causalcog.workflow.plan import Plan
from causalcog.workflow.receipts import Receipt, receipt_name

# Newer than every result. A job that is out of date has it as an input.
CHANGED = Path(".snakemake", "settings-data-or-code")
IN_A_STUDY = re.compile(r"results/\{study[^}]*\}/([^.{][^{]*)")  # Snakemake adds the constraint


class Currency:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.folders: dict[str, Folder] = {}
        self.rules: dict[str, Any] = {}

    def changed(self, rule: str) -> Callable[[Any], list[str]]:
        """An input function for the rule of that name."""

        def inputs(wildcards: Any) -> list[str]:
            if not self.rules:  # on a cluster's node, where the job is simply run
                return []
            with plain_errors():
                folder = self.folders.get(wildcards.get("study")) or self._calibration()
            current = (receipt_name(one.rule, one.wildcards) for one in folder.current)
            return [] if receipt_name(rule, dict(wildcards.items())) in current else [str(CHANGED)]

        return inputs

    def any_changed(self, _: Any) -> list[str]:
        """So that a run starts, and tidies up, even if no report needs making."""
        return [] if all(folder.is_tidy for folder in self.folders.values()) else [str(CHANGED)]

    def survey(self, defined: Iterable[Any]) -> None:
        """Once the rules are defined. It changes no result, so a dry run may do it."""
        self.rules = {rule.name: rule for rule in defined}
        for name, study in self.plan.studies.items():
            source, place = self.plan.sources[name], RESULTS / name
            self._refuse_inputs_among_results(source, study)
            data = [
                content(Path(one.path)) if one.path else one.sha256 or "" for one in study.files
            ]
            simulated = [path.name for path in data_paths(study) if path.parent == place]
            owner = Owner(study_file=source, data=data)
            self._survey(name, owner, [*_reserved(self.rules), *simulated])
        write_text(uuid.uuid4().hex, CHANGED)

    def _survey(self, name: str, owner: Owner, reserved: list[str]) -> None:
        folder = self.folders[name] = Folder(RESULTS / name, owner)
        folder.check_ownership(reserved, partial(_is_named, name))
        folder.survey(partial(_wanted, self.rules, name))

    def _calibration(self) -> Folder:
        """Surveyed only if asked for: a study's seed is no reason to set hours of work aside."""
        if CALIBRATION not in self.folders:
            self._survey(CALIBRATION, Owner(study_file="", data=[]), ["calibration.csv"])
        return self.folders[CALIBRATION]

    def tidy(self) -> None:
        untidy = [folder for folder in self.folders.values() if not folder.is_tidy]
        for folder in untidy:
            folder.tidy()
        if untidy and os.path.lexists(INDEX) and self.index_is_ours():
            from causalcog.report.index import index_page  # most runs need not load it

            write_text(index_page(RESULTS), INDEX)  # or a failed run would leave dead links

    def _refuse_inputs_among_results(self, source: str, study: Study) -> None:
        code = [
            *(file.prepare for file in study.files if file.prepare),
            *(study.models if isinstance(study, RatingsStudy) else study.learners).values(),
        ]
        named = [source, study.published, *(file.path for file in study.files)]
        named += [str(path) for one in code for path in with_imports(Path(one))]
        for path in (Path(one).resolve() for one in named if one):
            for name in self.plan.studies:
                if path.is_relative_to((RESULTS / name).resolve()):
                    raise UserError(
                        f"{path} is an input of {study.name}, but is in {RESULTS / name}, where "
                        "this run writes. Move it, or give the study another `name`."
                    )

    @staticmethod
    def index_is_ours() -> bool:
        if not os.path.lexists(INDEX):
            return True
        with suppress(OSError):
            return b'href="data:,">\n<title>Studies</title>' in Path(INDEX).read_bytes()
        return False


def _reserved(rules: Any) -> list[str]:
    """Every file under results/<name>/ that some rule declares."""
    patterns = (str(path) for rule in rules.values() for path in (*rule.output, *rule.log))
    found = (IN_A_STUDY.fullmatch(pattern) for pattern in patterns)
    return [match[1] for match in found if match]


def _wanted(rules: Any, study: str, receipt: Receipt) -> str | None:
    wildcards = SimpleNamespace(**receipt.wildcards | {"study": study})
    with suppress(KeyError, AttributeError):  # no such rule any more, or for this kind of study
        params = rules[receipt.rule].params.items()
        return job_digest(receipt.rule, {k: v(wildcards) if callable(v) else v for k, v in params})
    return None


def _is_named(name: str, study_file: str) -> bool:
    with suppress(UserError, AttributeError):
        return str(read_yaml(BUNDLED.get(study_file, Path(study_file))).get("name")) == name
    return False
