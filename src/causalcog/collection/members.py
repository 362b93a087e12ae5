"""Finds each study's own files among the inputs of a collection's rule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.running import Outcomes
from causalcog.errors import UserError
from causalcog.files import RESULTS, sha256
from causalcog.report.sections import read_outcomes
from causalcog.study.load import parse_study
from causalcog.study.schema import Study


@dataclass(frozen=True)
class Member:
    """One study of a collection, with its cleaned data and what the collection made of them."""

    study: Study
    inputs: Inputs
    outcomes: Outcomes


def read_members(
    files: Iterable[str], studies: Iterable[dict], labels: Mapping[str, str] | None = None
) -> dict[str, Member]:
    """Return each study by name, given its keys. `labels` has what to call the user's theories."""
    paths, members = list(map(Path, files)), {}
    by_data: dict[str, str] = {}
    for study in map(parse_study, studies):
        folder = RESULTS / study.name
        twin = by_data.setdefault(sha256(folder / "clean.csv"), study.name)
        if twin != study.name:
            raise UserError(f"{twin} and {study.name} have the same data. List only one of them.")
        scored = ("studies", study.name)
        own = [str(p) for p in paths if p.is_relative_to(folder) or p.parts[3:5] == scored]
        inputs = Inputs.from_files(own, dict(study), labels)
        members[study.name] = Member(study, inputs, read_outcomes(own))
    return members
