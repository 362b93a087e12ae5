"""A seeded simulator of a ratings experiment, from a theory or from the means of its conditions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.optimize import elementwise

from causalcog.causal.scenario import scenarios
from causalcog.causal.theories import with_own_models
from causalcog.errors import UserError, suggestion
from causalcog.ratings.simulation.raters import rate, theory_latents
from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.study.columns import AXES, RATINGS
from causalcog.study.simulations import RatingsSimulation
from causalcog.study.structures import BUILT_IN, Stability, StructureKeys, stability_of


def _crossing(levels: Mapping[str, object]) -> pd.DataFrame:
    """Return a row for every combination of the levels, with a column for each name."""
    return pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)


def simulate(
    settings: RatingsSimulation,
    structures: Mapping[str, StructureKeys],
    models: Mapping[str, str],
    stability: Stability,
) -> pd.DataFrame:
    """Return raw data with a row for each trial, and an attention question, duration, age and sex.

    `structures`, `models` and `stability` are the study file's keys of those names.
    """
    rng, people = np.random.default_rng(settings.seed), settings.participants
    responses = RATINGS if settings.confidence else RATINGS[:1]
    if settings.factors:
        conditions = _crossing(settings.factors)
        latents = _latents_of_means(settings)
        shown = _assign_factors(settings, conditions, rng)
    else:
        theories = with_own_models(models)
        for name, known in [
            (settings.theory, list(theories)),
            *((s, [*BUILT_IN, *structures]) for s in settings.structures),
        ]:
            if name not in known:
                raise UserError(
                    f"`simulate` names {name!r}, which is unknown.{suggestion(name, known)}"
                )
        axes = {axis: np.unique(getattr(settings, axis)) for axis in AXES}
        conditions = _crossing({"structure": sorted(set(settings.structures)), **axes})
        latents = theory_latents(
            scenarios(conditions, structures),
            theories[settings.theory],
            stability_of(stability, settings.theory) or 0,
            settings,
        )
        if settings.between_subjects:
            shown = np.repeat(rng.permutation(people) % len(conditions), settings.ratings_each)
        else:
            shown = rng.integers(len(conditions), size=people * settings.ratings_each)

    person, turn = np.divmod(np.arange(len(shown)), len(shown) // people)
    ratings = rate(conditions, latents[: len(responses)], shown, person, settings, rng)
    careless = (rng.random(people) < settings.inattentive)[person]
    ratings[:, careless] = rng.random((careless.sum(), len(responses))).T
    ratings = (
        (ratings * (settings.points - 1)).round() + (settings.points < 101)
        if settings.points
        else ratings.round(4)
    )
    ids = {
        "participant": np.char.add("sim", (person + 1).astype(str)),
        "vignette": np.char.add("story", (turn % settings.ratings_each + 1).astype(str)),
    }
    trials = pd.concat([pd.DataFrame(ids), conditions.iloc[shown].reset_index(drop=True)], axis=1)
    return trials.assign(
        **dict(zip(responses, ratings)),
        attention=np.where(careless, "No, I was distracted.", "Yes."),
        seconds=rng.lognormal(6, 0.4, people).round()[person],
        age=rng.integers(18, 75, people)[person],
        sex=rng.choice(["Female", "Male", "Other"], people, p=[0.49, 0.49, 0.02])[person],
    )


def _latents_of_means(settings: RatingsSimulation) -> np.ndarray:
    """Return the latent values, (responses, conditions), at which judgments have the stated means.
    Confidence is the same in every condition."""

    def gap(f: np.ndarray, mean: np.ndarray) -> np.ndarray:
        return OrderedBeta(f, settings.phi, *settings.cutpoints).mean - mean

    judgment = elementwise.find_root(gap, (-40, 40), args=(np.array(settings.means),)).x
    return np.stack([judgment, np.full(len(judgment), settings.level)])


def _assign_factors(
    settings: RatingsSimulation, conditions: pd.DataFrame, rng: np.random.Generator
) -> np.ndarray:
    """Return each trial's condition, person by person. Each person gets one level of each factor,
    or all its levels if it is within participants, in every vignette."""
    between = [name for name in settings.factors if name not in settings.within]
    groups = conditions.groupby(between or np.zeros(len(conditions))).indices
    assigned = rng.permutation(settings.participants) % len(groups)
    return np.array(list(groups.values()))[assigned].repeat(settings.ratings_each)


def simulate_file(
    settings: RatingsSimulation,
    structures: Mapping[str, StructureKeys],
    models: Mapping[str, str],
    stability: Stability,
) -> pd.DataFrame:
    """Return the result of `simulate`, in the layout that the settings ask for."""
    trials = simulate(settings, structures, models, stability)
    return as_qualtrics_export(trials) if settings.layout == "qualtrics" else trials


def as_qualtrics_export(trials: pd.DataFrame) -> pd.DataFrame:
    """Lay trials out as O'Neill et al.'s survey was, with a row a person and three header rows."""
    people = trials.drop_duplicates("participant").set_index("participant")
    export = {
        "StartDate": "2021-03-25 12:00:00",
        "Status": "IP Address",
        "Duration (in seconds)": people["seconds"].astype(int),
        "Finished": "TRUE",
        "ResponseId": people.index.to_series(),
        "Age": people["age"],
        "Sex": people["sex"],
        "AttnCheck": people["attention"],
    }
    for story, shown in trials.set_index("participant").groupby("vignette"):
        export[f"{story}_probC"] = (10 * shown["p_focal"]).round(6)
        export[f"{story}_probA"] = (10 * shown["p_alternate"]).round(6)
        for structure, rated in shown.groupby("structure"):
            for ours, theirs in (("judgment", "cause"), ("confidence", "conf")):
                if ours in rated:
                    export[f"{story}_{structure[:3]}_{theirs}_1"] = rated[ours]
    body = pd.DataFrame(export, people.index)
    labels = {"StartDate": "Start Date", "Status": "Response Type", "ResponseId": "Response ID"}
    headers = [
        {name: labels.get(name, f"Simulated question:\n{name}") for name in body},
        {name: f'{{"ImportId":"{name}"}}' for name in body},
    ]
    return pd.concat([pd.DataFrame(headers), body], ignore_index=True)
