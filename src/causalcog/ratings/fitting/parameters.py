"""Lists a fitted theory's parameters, with their intervals, and says which mean nothing."""

import numpy as np
import pandas as pd

from causalcog.ratings.fitting.comparison import FittedTheory
from causalcog.ratings.fitting.identification import is_absorbed
from causalcog.ratings.fitting.links import Choice
from causalcog.ratings.fitting.predictor import Predictor
from causalcog.stats.bootstrap import percentile_intervals

UNIDENTIFIED, AT_A_BOUND = "not identified by this design", "at a bound"
NEAR_A_BOUND = 0.002

type Row = tuple[str, str, np.ndarray, str]  # a parameter, its level, its value in each fit, a note


def _of_the_theory(fit: FittedTheory, predictor: Predictor, x: np.ndarray) -> list[Row]:
    bounded, chances = predictor.values(x)
    (values,), (slopes,) = predictor(x[:1])
    of_bounded, of_levels = np.split(slopes, [len(predictor.bounds)], axis=-1)
    unknown = np.full(len(x), np.nan)
    rows: list[Row] = [("stability", "", unknown, UNIDENTIFIED)] * fit.stability_is_moot
    for number, (name, (low, high)) in enumerate(predictor.bounds.items()):
        own = bounded[:, number]
        if min(own[0] - low, high - own[0]) < NEAR_A_BOUND * min(1, high - low):
            rows.append((name, "", own, AT_A_BOUND))
        elif is_absorbed(fit.model.task, values, of_bounded, number):
            rows.append((name, "", unknown, UNIDENTIFIED))
        else:
            rows.append((name, "", own, ""))
    for number, (ladder, _, level) in enumerate(predictor.levels.table.to_numpy()):
        is_moot = np.abs(of_levels[..., number]).max() < 1e-7
        own, note = (unknown, UNIDENTIFIED) if is_moot else (chances[:, number], "")
        rows.append(("probability", f"{ladder}: {level}", own, note))
    return rows


def _of_the_links(fit: FittedTheory, predictor: Predictor, x: np.ndarray) -> list[Row]:
    model, values = fit.model, predictor(x[:1, : predictor.size])[0][0]
    rows: list[Row] = []
    for predicted, (name, (slope, intercept)) in zip(
        values, model.slopes_and_intercepts(x).items()
    ):
        (_, gain, own), link = model.places[name], model.task.answers[name].link
        if np.ptp(predicted[model.task.causes] if name == "choice" else predicted) < 1e-6:
            rows.append(("slope", name, slope * np.nan, UNIDENTIFIED))
        else:
            rows.append(("slope", name, slope, AT_A_BOUND * bool(x[0, gain] ** 2 < NEAR_A_BOUND)))
        if link.has_intercept:
            rows.append(("intercept", name, intercept, ""))
        if isinstance(link, Choice):
            options = model.task.rows["cause"].to_numpy()[link.no_cause.argmax(axis=0)]
            rows += [("intercept", option, one, "") for option, one in zip(options, x[:, own].T)]
    return rows


def parameter_table(
    fit: FittedTheory, predictor: Predictor, x: np.ndarray, response: str
) -> pd.DataFrame:
    """Return a row for each parameter. The first row of `x` is the fit to the data, and any others
    are fits to resamples, which give the intervals."""
    rows = _of_the_theory(fit, predictor, x[:, : predictor.size]) + _of_the_links(fit, predictor, x)
    parameters, levels, draws, notes = zip(*rows)
    stacked = np.stack(draws, axis=1)
    return pd.DataFrame(
        {
            "response": response,
            "model": fit.name,
            "measure": fit.measure,
            "parameter": parameters,
            "level": levels,
            "estimate": stacked[0],
            **percentile_intervals(stacked[1:] if len(x) > 1 else stacked * np.nan, 95),
            "note": notes,
        }
    )
