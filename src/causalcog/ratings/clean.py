"""From a ratings study's files to one checked row a trial."""

from pathlib import Path

import numpy as np
import pandas as pd

from causalcog.data.raw import Raw
from causalcog.data.scales import on_unit_scale
from causalcog.data.screening import screen
from causalcog.study.columns import AXES, RESPONSES
from causalcog.study.schema import RatingsStudy

MAX_LEVELS = 50
MAX_CELLS = 5000  # over all structures
MIN_CELLS_TO_CORRELATE = 3
MIN_PEOPLE_TO_HOLD_OUT = 10


def clean(study: RatingsStudy, paths: list[Path]) -> dict[str, pd.DataFrame]:
    only_structure = list(study.structures) if len(study.structures) == 1 else []
    screened = screen(study, paths, supplied=["structure"] if only_structure else [])
    raw = screened.raw

    trials = pd.DataFrame({"participant": raw.text("participant")})
    if "vignette" in raw:
        trials["vignette"] = raw.words("vignette")
    names = {name: name for name in study.all_structures}
    trials["structure"] = raw.choices("structure", names, ", or define it under `structures`")
    if "structure" not in raw and only_structure:
        trials["structure"] = only_structure[0]
    for name in ("structure", *AXES):
        raw.require(name)
    for axis in AXES:
        trials[axis] = _levels(raw, study, axis)
    for response in RESPONSES:
        trials[response] = on_unit_scale(raw, response, study.scales.get(response))

    cells = trials[["structure", *AXES]].nunique().prod()
    if cells > MAX_CELLS and trials[list(AXES)].nunique().max() <= MAX_LEVELS:
        raw.problems.append(
            f"{paths[0]}: the design has {cells:,} cells, and the limit is {MAX_CELLS:,}. "
            "Use fewer `bins`, or put some structures in a study of their own"
        )
    if trials["confidence"].isna().all():
        trials = trials.drop(columns="confidence")
    if not raw.problems:
        _require_variation(raw, trials)
    raw.stop_if_problems()

    facts: dict[str, float] = {}
    for response in trials.columns.intersection(RESPONSES):
        ratings = trials[response]
        facts |= {f"{response}_mean": ratings.mean(), f"{response}_sd": ratings.std()}
        if absent := ratings.isna().sum():
            raw.notes.append(f"{absent:,} trials lack a {response}; their other rating is used.")
    design = _design(trials)
    return screened.tables(trials, design, _left_out(study, trials, design), facts)


def _levels(raw: Raw, study: RatingsStudy, axis: str) -> pd.Series:
    """Probabilities as the design's levels, or as the midpoints of the study's bins."""
    values = on_unit_scale(raw, axis, study.scales.get(axis))
    if bins := study.bins.get(axis):
        edges = np.linspace(0, 1, bins + 1).round(9) if isinstance(bins, int) else np.array(bins)
        index = pd.cut(values, edges, labels=False, include_lowest=True)
        raw.flag(axis, index.isna() & values.notna(), "is outside the `bins`")
        values = index.map(dict(enumerate((edges[:-1] + edges[1:]) / 2))).round(9)

    counts = values.value_counts()
    # A level that is seen only once or twice is a measurement, not a level of a design.
    if len(counts) > MAX_LEVELS or (not bins and len(counts) > 12 and counts.median() <= 2):
        raw.flag(
            axis,
            raw.cells.index == values.first_valid_index(),
            f"is one of {len(counts):,} different values, too many for the levels of a design "
            f"(the limit is {MAX_LEVELS}, each seen several times). Group continuous "
            f"probabilities with, say, `bins: {{{axis}: 10}}`",
        )
    return values


def _require_variation(raw: Raw, trials: pd.DataFrame) -> None:
    for response in trials.columns.intersection(RESPONSES):
        if trials[response].nunique() < 2:
            first = trials[response].first_valid_index() or 0
            raw.flag(response, raw.cells.index == first, f"is the only {response} that anyone gave")


def _design(trials: pd.DataFrame) -> pd.DataFrame:
    by_structure = trials.groupby("structure")
    design = by_structure.agg(
        participants=("participant", "nunique"),
        trials=("participant", "size"),
        focal_levels=("p_focal", "nunique"),
        alternate_levels=("p_alternate", "nunique"),
    )
    design["cells"] = trials.drop_duplicates(["structure", *AXES]).groupby("structure").size()
    return design.reset_index()


def _left_out(study: RatingsStudy, trials: pd.DataFrame, design: pd.DataFrame) -> dict[str, str]:
    reasons = {}
    if "confidence" not in trials:
        reasons["confidence"] = "The data hold no confidence ratings."
    for axis in AXES:
        if trials[axis].nunique() == 1:
            reasons[f"slopes along {axis}"] = f"{axis} has one level."
    if design["cells"].max() < MIN_CELLS_TO_CORRELATE:
        reasons["correlations"] = f"A correlation needs at least {MIN_CELLS_TO_CORRELATE} cells."
    if study.fit_stability and (
        "correlations" in reasons or trials["participant"].nunique() < MIN_PEOPLE_TO_HOLD_OUT
    ):
        reasons["stability"] = (
            f"It needs correlations, and {MIN_PEOPLE_TO_HOLD_OUT} participants to hold some out."
        )
    return reasons
