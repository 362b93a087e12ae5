"""Telling Snakemake which jobs are out of date, by content, and guarding what is not ours."""

import os
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from causalcog.errors import UserError
from causalcog.files import RESULTS, write_text
from causalcog.study.load import BUNDLED
from causalcog.study.schema import Study
from causalcog.user_code import with_imports
from causalcog.validation import read_yaml
from causalcog.workflow.digests import content, job_digest
from causalcog.workflow.folders import Folder, Owner
from causalcog.workflow.paths import INDEX
from causalcog.workflow.plan import CALIBRATION, Plan
from causalcog.workflow.receipts import Receipt, receipt_name

# Newer than every result. A job that is out of date has it as an input.
CHANGED = Path(".snakemake", "settings-data-or-code")


class Currency:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.folders: dict[str, Folder] = {}

    def changed(self, rule: str) -> Callable[[Any], list[str]]:
        """An input function for the rule of that name."""

        def inputs(wildcards: Any) -> list[str]:
            folder = self.folders.get(wildcards.get("study", CALIBRATION))
            if folder is None:  # on a cluster's node, where the job is simply run
                return []
            current = (receipt_name(one.rule, one.wildcards) for one in folder.current)
            return [] if receipt_name(rule, dict(wildcards.items())) in current else [str(CHANGED)]

        return inputs

    def any_changed(self, _: Any) -> list[str]:
        """So that a run starts, and tidies up, even if no report needs making."""
        studies = (folder for name, folder in self.folders.items() if name != CALIBRATION)
        return [] if all(folder.is_tidy for folder in studies) else [str(CHANGED)]

    def survey(self, defined: Iterable[Any]) -> None:
        """Once the rules are defined. It changes no result, so a dry run may do it."""
        rules = {rule.name: rule for rule in defined}
        for name, study in self.plan.studies.items():
            self._refuse_inputs_among_results(self.plan.sources[name], study)
            data = [
                content(Path(file.path)) if file.path else file.sha256 or "" for file in study.files
            ]
            self.folders[name] = Folder(
                RESULTS / name, Owner(study_file=self.plan.sources[name], data=data)
            )
        if (RESULTS / CALIBRATION).exists():
            self.folders[CALIBRATION] = Folder(RESULTS / CALIBRATION, Owner(study_file="", data=[]))
        for name, folder in self.folders.items():
            folder.check_ownership(_reserved(rules), lambda file, name=name: _is_named(file, name))  # type: ignore[misc]
            folder.survey(lambda receipt, name=name: _wanted(rules, receipt, name))  # type: ignore[misc]
        write_text(uuid.uuid4().hex, CHANGED)

    def tidy(self) -> None:
        for folder in self.folders.values():
            folder.tidy()

    def _refuse_inputs_among_results(self, source: str, study: Study) -> None:
        named = [
            source,
            study.published,
            *(one for f in study.files for one in (f.path, f.prepare)),
        ]
        named += [
            str(p) for one in getattr(study, "models", {}).values() for p in with_imports(Path(one))
        ]
        for path in (Path(one).resolve() for one in named if one):
            for name in self.plan.studies:
                if path.is_relative_to((RESULTS / name).resolve()):
                    raise UserError(
                        f"{path} is an input of {study.name}, but is in {RESULTS / name}, where this "
                        "run writes. Move it, or give the study another `name`."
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
    inside = (
        one.removeprefix("results/{study}/")
        for one in patterns
        if one.startswith("results/{study}/")
    )
    return [name for name in inside if "{" not in name and not name.startswith(".")]


def _wanted(rules: Any, receipt: Receipt, study: str) -> str | None:
    wildcards = SimpleNamespace(**receipt.wildcards | {"study": study})
    with suppress(KeyError, AttributeError):  # no such rule any more, or for this kind of study
        params = rules[receipt.rule].params.items()
        return job_digest(receipt.rule, {k: v(wildcards) if callable(v) else v for k, v in params})
    return None


def _is_named(study_file: str, name: str) -> bool:
    with suppress(UserError, AttributeError):
        return str(read_yaml(BUNDLED.get(study_file, Path(study_file))).get("name")) == name
    return False
