"""From a learning study's files to one checked row a trial, holding only what was shown."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from causalcog.data.raw import Raw
from causalcog.data.scales import on_unit_scale
from causalcog.data.screening import screen
from causalcog.learning import consistency as checks
from causalcog.learning.devices.graphs import STATES
from causalcog.learning.trials import evidence_held, intervened, node_counts, positions
from causalcog.study.columns import (
    EXPLANATION,
    NODES,
    ONE_CONDITION,
    PARAMETERS,
    SIXTH_NODE,
    per_node,
    per_pair,
)
from causalcog.study.schema import LearningStudy
from causalcog.tables import map_distinct

FORCED = {"on": "on", "off": "off", "free": "", "none": ""}


def clean(study: LearningStudy, paths: list[Path]) -> dict[str, pd.DataFrame]:
    screened = screen(study, paths)
    raw = screened.raw
    for name in filter(raw.__contains__, SIXTH_NODE):
        raw.flag(name, raw.cells.index == 0, f"is for a sixth node; the limit is {len(NODES)}")

    trials = pd.DataFrame({"participant": raw.text("participant")})
    trials["condition"] = _conditions(raw, study)
    trials["set"], trials["trial"] = raw.words("set"), raw.numbers("trial")
    for name in ("condition", "set", "trial", "true_AB"):
        raw.require(name)
    _mask_unseen(raw, study, trials["condition"])
    trials = trials.assign(**_parameters(raw, study, trials["condition"]), **_evidence(raw))

    checks.check_columns(raw, trials, study)
    if not raw.problems:
        set_number = trials.groupby(["participant", "set"], sort=False).ngroup()
        order = np.lexsort((trials["trial"], set_number))
        trials, raw.cells = (one.iloc[order].reset_index(drop=True) for one in (trials, raw.cells))
        trials["trial"] += trials["trial"].min() == 0  # a file may count from 0
        checks.check_sets(raw, trials)
        checks.check_evidence(raw, trials)
    raw.stop_if_problems()

    trials = trials.astype({"trial": int})
    trials = trials.loc[:, (trials.notna() & trials.ne("")).any()]
    design = _design(trials)
    return screened.tables(trials, design, _left_out(trials, design), {})


def _conditions(raw: Raw, study: LearningStudy) -> pd.Series | str:
    if "condition" not in raw:
        if len(study.conditions) > 1:
            raw.problems.append("The study lists `conditions`, but no file has a condition column")
        return next(iter(study.conditions), ONE_CONDITION)
    if not study.conditions:
        return raw.words("condition")
    names = {name: name for name in study.conditions}
    return raw.choices("condition", names, ", or add it under `conditions`").fillna("")


def _mask_unseen(raw: Raw, study: LearningStudy, condition: pd.Series) -> None:
    stated = {name: one.evidence for name, one in study.conditions.items() if one.evidence}
    # Unless the study says otherwise, a condition named for one kind of evidence saw that.
    saw = map_distinct(condition, lambda name: stated.get(name, name.casefold()))
    checks.check_silence(raw, saw == "explanations")
    unseen = {"observations": list(EXPLANATION), "explanations": per_node("active")}
    for evidence, columns in unseen.items():
        raw.cells.loc[saw == evidence, raw.cells.columns.intersection(columns)] = ""


def _parameters(raw: Raw, study: LearningStudy, condition: pd.Series) -> dict[str, pd.Series]:
    """From the study's conditions where they give one, and otherwise from the file."""
    parameters = {}
    for name in PARAMETERS:
        given = {label: getattr(settings, name) for label, settings in study.conditions.items()}
        stated = condition.map(given).astype(float)
        if name not in raw and (stated.isna() & condition.ne("")).any():
            raw.problems.append(
                f"{raw.places[0][0]}: there is no column {name!r}. Give its name under `columns`, "
                "or a value under `constants` or `conditions`"
            )
        raw.require(name, stated.isna())
        parameters[name] = stated.fillna(on_unit_scale(raw, name, study.scales.get(name)))
    return parameters


def _evidence(raw: Raw) -> dict[str, pd.Series]:
    def labelled(names: Iterable[str], allowed: dict[str, str]) -> dict[str, pd.Series]:
        return {name: raw.choices(name, allowed).fillna("") for name in names if name in raw}

    def true_or_false(names: Iterable[str]) -> dict[str, pd.Series]:
        return {name: raw.truth(name) for name in names if name in raw}

    return {
        **labelled([*per_pair("true"), *per_pair("response")], dict(zip(STATES, STATES))),
        **true_or_false(per_node("active")),
        **labelled(per_node("forced"), FORCED),
        **labelled(EXPLANATION[:2], dict(zip(NODES, NODES))),
        **true_or_false(EXPLANATION[2:]),
    }


def _design(trials: pd.DataFrame) -> pd.DataFrame:
    counted = trials.assign(
        nodes=node_counts(trials), forced=intervened(trials), first=trials["trial"] == 1
    )
    design = counted.groupby("condition", sort=False).agg(
        participants=("participant", "nunique"),
        sets=("first", "sum"),
        trials=("trial", "size"),
        interventions=("forced", "sum"),
        nodes=("nodes", lambda counts: " and ".join(map(str, np.unique(counts)))),
    )
    design.insert(0, "evidence", evidence_held(trials))
    less_evidence_first = design["evidence"].map({"observations": 0, "explanations": 1, "both": 2})
    order = np.lexsort((design.index, less_evidence_first))
    return design.iloc[order].reset_index()


def _left_out(trials: pd.DataFrame, design: pd.DataFrame) -> dict[str, str]:
    negative = positions(trials, ["explanation_positive"], (0, 1))[:, 0] == 0
    answered = (positions(trials, per_pair("response"), STATES) >= 0).any(axis=1)
    negative &= answered
    in_a_row = answered & ((trials["trial"] == 1) | np.roll(answered, 1))
    observed = design["evidence"] != "explanations"
    needs = {
        "contrasts": (len(design) > 1, "There is one condition."),
        "curves": (
            trials.loc[answered, "trial"].nunique() > 1,
            "People responded at only one trial number.",
        ),
        "switches": (in_a_row.any(), "No response follows a known earlier one."),
        "evidence": (
            design["evidence"].eq("both").any(),
            "No condition saw both observations and explanations.",
        ),
        "named_edge": (negative.any(), "No negative explanation was shown."),
        "third_node": (
            (negative & (node_counts(trials) > 2)).any(),
            "No negative explanation was shown for a device with a third node.",
        ),
        "information": (
            design.loc[observed, "interventions"].any(),
            "No one intervened and saw the outcome.",
        ),
    }
    return {analysis: reason for analysis, (met, reason) in needs.items() if not met}
