"""Finds each study's own files among the inputs of a collection's rule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.running import Outcomes
from causalcog.errors import UserError
from causalcog.files import RESULTS
from causalcog.report.sections import read_outcomes
from causalcog.study.load import parse_study
from causalcog.study.schema import Study

MOSTLY = 0.9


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
    for study in map(parse_study, studies):
        folder, scored = RESULTS / study.name, ("studies", study.name)
        own = [str(p) for p in paths if p.is_relative_to(folder) or p.parts[3:5] == scored]
        inputs = Inputs.from_files(own, dict(study), labels)
        members[study.name] = Member(study, inputs, read_outcomes(own))
    return members


def _answers(member: Member) -> set[tuple]:
    """Return each trial as a person, a number among theirs, and the first response."""
    trials, first = member.inputs["clean"], next(iter(member.inputs.design.responses))
    given = trials[first] if first in trials else trials.filter(like="response_").sum(axis=1)
    turn = trials.groupby("participant").cumcount()
    return set(zip(trials["participant"], turn, given.astype(str)))


def refuse_the_same_people(members: Mapping[str, Member]) -> None:
    """Stop if two studies have the same trials, or take mostly the same answers from one file."""
    for (name, one), (twin, other) in combinations(members.items(), 2):
        same = one.inputs["clean"].equals(other.inputs["clean"])
        if not same and {*one.inputs["inputs"]["sha256"]} & {*other.inputs["inputs"]["sha256"]}:
            fewer, more = sorted(map(_answers, (one, other)), key=len)
            same = len(fewer & more) > MOSTLY * len(fewer)
        if same:
            raise UserError(f"{name} and {twin} have the same data. List only one of them.")
