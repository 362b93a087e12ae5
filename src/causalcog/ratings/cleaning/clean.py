"""Turns a ratings study's files into one checked row for each trial, and finds its design."""

from pathlib import Path

import pandas as pd

from causalcog.causal.scenario import checked_structure
from causalcog.data.factors import (
    choose_factors,
    read_factors,
    sorted_levels,
)
from causalcog.data.levels import read_levels
from causalcog.data.raw import Raw
from causalcog.data.responses import read_response, response_of
from causalcog.data.screening import Cleaned, screen
from causalcog.ratings.cleaning.for_theories import (
    check_supplied,
    read_supplied,
    what_theories_lack,
)
from causalcog.ratings.cleaning.probabilities import MAX_LEVELS
from causalcog.ratings.cleaning.scenario_columns import read_scenario
from causalcog.study.columns import AXES, RATINGS
from causalcog.study.design import COUNTERFACTUAL, Design
from causalcog.study.schema import RatingsData

MAX_CELLS = 5000  # of all surfaces together
SURFACE_LEVELS = 5  # on fewer, the prior would decide a slope


def clean(study: RatingsData, paths: list[Path]) -> Cleaned:
    """Read, screen and check a study's files. Return its trials, its design and their counts."""
    for name, keys in study.structures.items():
        checked_structure(name, keys)
    screened = screen(study, paths)
    raw = screened.raw

    scenario = read_scenario(raw, study)
    answers = _answers(raw, study)
    people = {"participant": raw.text("participant").cat.remove_unused_categories()}
    if "vignette" in raw:
        people["vignette"] = sorted_levels(read_levels(raw, "vignette").astype(object).fillna(""))
    factors = read_factors(raw, study, [*people, *scenario])
    supplied = {name: read_supplied(raw, name) for name in study.predictions}
    trials = pd.DataFrame(people | factors | scenario | supplied | answers, copy=False)
    raw.stop_if_problems()

    facts: dict[str, float] = {}
    for name, given in answers.items():
        if given.dtype == float:
            facts |= {f"{name}_mean": given.mean(), f"{name}_sd": given.std()}
        if absent := given.isna().sum():
            raw.notes.append(f"{absent:,} trials lack a {name}; their other answers are used.")
    design = _design(raw, study, trials, list(factors), list(scenario), list(answers))
    raw.stop_if_problems()
    return screened.cleaned(trials, design, _counts(trials, design), facts)


def _answers(raw: Raw, study: RatingsData) -> dict[str, pd.Series]:
    """Return each response that anyone gave: ratings from 0 to 1, and choices as categories."""
    names = dict.fromkeys(["judgment", *study.responses, *study.layout.answers])
    read = (name for name in names if name in raw and name not in raw.ignored)
    answers = {name: read_response(raw, study, name, study.variables) for name in read}
    if not answers and not raw.problems:
        raw.problems.append(
            f"{raw.places[0][0]}: there is no column 'judgment'. Give its name under `columns`, or "
            "list your own under `responses`"
        )
    return {name: one for name, one in answers.items() if one.notna().any()}


def _design(
    raw: Raw,
    study: RatingsData,
    trials: pd.DataFrame,
    named: list[str],
    scenario: list[str],
    answers: list[str],
) -> Design:
    """Settle the factors, the axes of the surface, and what the data do not allow.

    `named` are the columns that were read as factors, and `scenario` those that theories read.
    """
    probabilities = [name for name in scenario if name.startswith("p_")]
    levels = trials[probabilities].nunique()
    numeric = [
        name for name in probabilities if trials[name].dtype == float and not trials[name].hasnans
    ]
    many = [name for name in probabilities if levels[name] >= SURFACE_LEVELS and name in numeric]
    axes = _axes(levels[numeric]) if many and trials.columns.isin(RATINGS).any() else []
    discrete = [name for name in scenario if name not in set(many) & set(axes)]
    factors = choose_factors(raw, trials, [*study.factors, *named, *discrete], study)
    conditions = list(dict.fromkeys([*scenario, *factors]))
    if axes:
        panels = trials[[name for name in conditions if name not in axes]].drop_duplicates()
        cells = (len(panels) if panels.shape[1] else 1) * levels[axes].prod()
        if cells > MAX_CELLS and levels.max() <= MAX_LEVELS:
            raw.problems.append(
                f"{raw.places[0][0]}: the design has {cells:,} cells, and the limit is "
                f"{MAX_CELLS:,}. Use fewer `bins` or `factors`, or split the study"
            )

    left_out = {}
    if "confidence" not in trials:
        left_out["confidence"] = "The data hold no confidence ratings."
    if not axes:
        left_out["surfaces"] = f"No probability has {SURFACE_LEVELS} or more levels."
    for axis in (axis for axis in axes if levels[axis] == 1):
        left_out[f"slopes along {axis}"] = f"{axis} has one level."
    left_out |= what_theories_lack(raw, study, trials, scenario)
    if study.predictions:
        check_supplied(raw, trials, [*conditions, *study.predictions])
        if why := left_out.pop("theories", ""):
            left_out |= dict.fromkeys([COUNTERFACTUAL, "predictions"], why)
    return Design(
        kind="ratings",
        simulated=study.simulated,
        responses={name: response_of(trials[name], study) for name in answers},
        factors=factors,
        conditions=conditions,
        scenario=scenario,
        axes=axes,
        predictions=study.predictions,
        left_out=left_out,
    )


def _axes(levels: pd.Series) -> list[str]:
    """Return the two probabilities that have most levels, in their own order. Ties go to the focal
    and alternate ones."""
    most = levels.sort_values(ascending=False, kind="stable").index[:2]
    return [name for name in levels.index if name in most]


def _counts(trials: pd.DataFrame, design: Design) -> pd.DataFrame:
    """Count the participants, trials, levels and cells, in a row for each structure."""
    structure = trials.get("structure", pd.Series("", trials.index, "category", "structure"))
    levels = {f"{axis[2:]}_levels": (axis, "nunique") for axis in AXES if axis in trials}
    counts = trials.groupby(structure).agg(
        participants=("participant", "nunique"), trials=("participant", "size"), **levels
    )
    cells = ~trials.duplicated(design.conditions) if design.conditions else trials.index == 0
    counts["cells"] = pd.Series(cells).groupby(structure).sum()
    return counts.reset_index(drop="structure" not in trials)
