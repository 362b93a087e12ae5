"""A seeded simulator of a ratings experiment, from any strength model."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtr

from causalcog.causal.predict import NEGLIGIBLE, predict_grid
from causalcog.causal.structure import Structure
from causalcog.causal.theories import Model, with_own_models
from causalcog.errors import UserError, suggestion
from causalcog.ratings.surface.grid import Grid
from causalcog.stats.families.ordered_beta import OrderedBeta
from causalcog.study.columns import MAIN_MEASURE, SIGN
from causalcog.study.schema import RatingsStudy
from causalcog.study.simulations import Raters, RatingsSimulation
from causalcog.tables import select


def true_ratings(
    grid: Grid, structures: Mapping[str, Structure], theory: Model, raters: Raters
) -> OrderedBeta:
    """The ratings' distribution by (response, cell): judgment follows kappa's mean, and
    confidence falls with its SD. Predictions are standardised, so every theory is as strong."""
    used = {name: structures[name] for name in grid.structures}
    predictions = predict_grid(used, grid.p_focal, grid.p_alternate, {"theory": theory})
    surfaces = []
    for response in grid.responses:
        values = SIGN[response] * select(predictions, measure=MAIN_MEASURE[response])["value"]
        varies = values.std(ddof=0) > NEGLIGIBLE
        scores = (values - values.mean()) / values.std(ddof=0) if varies else values * 0
        surfaces.append(raters.level + raters.effect * scores.fillna(0).to_numpy())
    return OrderedBeta(np.stack(surfaces), raters.phi, *raters.cutpoints)


def rate(
    trials: pd.DataFrame, grid: Grid, truth: OrderedBeta, icc: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Add ratings. People differ through a normal copula, which leaves cell means as they were."""
    person, people = pd.factorize(trials["participant"])
    leaning = rng.standard_normal((len(grid.responses), len(people)))[:, person]
    u = ndtr(np.sqrt(icc) * leaning + np.sqrt(1 - icc) * rng.standard_normal(leaning.shape))
    on_trial = OrderedBeta(truth.f[:, grid.cell_of(trials)], truth.phi, truth.low, truth.high)
    return trials.assign(**dict(zip(grid.responses, on_trial.quantile(u))))


def simulate(
    settings: RatingsSimulation, structures: Mapping[str, Structure], models: Mapping[str, Model]
) -> pd.DataFrame:
    """Raw data, one row a trial, with an attention question, duration, age and sex."""
    for name, known in [(settings.theory, models), *((s, structures) for s in settings.structures)]:
        if name not in known:
            raise UserError(
                f"`simulate` names {name!r}, which is unknown.{suggestion(name, known)}"
            )

    rng = np.random.default_rng(settings.seed)
    people, each = settings.participants, settings.ratings_each
    responses = ["judgment", "confidence"] if settings.confidence else ["judgment"]
    grid = Grid(
        sorted(set(settings.structures)),
        responses,
        np.unique(settings.p_focal),
        np.unique(settings.p_alternate),
    )
    if settings.between_subjects:
        cell = np.repeat(rng.permutation(people) % grid.size, each)
    else:
        cell = rng.integers(grid.size, size=people * each)
    structure, focal, alternate = np.unravel_index(cell, grid.shape)
    person = np.repeat(np.arange(people), each)
    trials = pd.DataFrame(
        {
            "participant": np.char.add("sim", (person + 1).astype(str)),
            "vignette": np.tile([f"story{number + 1}" for number in range(each)], people),
            "structure": np.array(grid.structures)[structure],
            "p_focal": grid.p_focal[focal],
            "p_alternate": grid.p_alternate[alternate],
        }
    )
    truth = true_ratings(grid, structures, models[settings.theory], settings)
    trials = rate(trials, grid, truth, settings.icc, rng)

    careless = (rng.random(people) < settings.inattentive)[person]
    trials.loc[careless, responses] = rng.random((careless.sum(), len(responses)))
    return trials.round(dict.fromkeys(responses, 4)).assign(
        attention=np.where(careless, "No, I was distracted.", "Yes."),
        seconds=rng.lognormal(6, 0.4, people).round()[person],
        age=rng.integers(18, 75, people)[person],
        sex=rng.choice(["Female", "Male", "Other"], people, p=[0.49, 0.49, 0.02])[person],
    )


def simulate_file(settings: RatingsSimulation, study: RatingsStudy) -> pd.DataFrame:
    trials = simulate(settings, study.all_structures, with_own_models(study.models))
    return as_qualtrics_export(trials) if settings.layout == "qualtrics" else trials


def as_qualtrics_export(trials: pd.DataFrame) -> pd.DataFrame:
    """The same data laid out as O'Neill et al.'s survey was: a row a person, three header rows."""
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
