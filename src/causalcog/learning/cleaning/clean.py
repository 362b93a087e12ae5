"""Turns a learning study's files into one checked row a trial, holding only what was shown."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from causalcog.data.factors import choose_factors, read_factors
from causalcog.data.levels import read_levels
from causalcog.data.raw import Raw
from causalcog.data.responses import read_response, response_of
from causalcog.data.scales import on_unit_scale
from causalcog.data.screening import Cleaned, screen
from causalcog.grammar import counted
from causalcog.learning.cleaning import consistency
from causalcog.learning.cleaning.options import check_tests, read_candidates
from causalcog.learning.cleaning.stored_graphs import drop_padding, unpack_forced, unpack_graphs
from causalcog.learning.devices.graphs import DEVICE_COUNTS, STATES
from causalcog.learning.trials import (
    EVIDENCE,
    by_nodes,
    evidence_held,
    intervened,
    node_counts,
    positions,
    true_devices,
)
from causalcog.study.columns import (
    EXPLANATION,
    NODES,
    ONE_CONDITION,
    PARAMETERS,
    SIXTH_NODE,
    per_node,
    per_pair,
)
from causalcog.study.design import Design, Response
from causalcog.study.schema import LearningData
from causalcog.tables import map_distinct

FORCED = {"on": "on", "off": "off", "free": "", "none": ""}


def clean(study: LearningData, paths: list[Path]) -> Cleaned:
    """Read and check a study's files, and return its sorted trials with their design.

    The problems that are found in the data are raised together, as one UserError.
    """
    screened = screen(study, paths)
    raw = screened.raw
    for name in filter(raw.__contains__, SIXTH_NODE):
        raw.flag(name, raw.cells.index == 0, f"is for a sixth node; the limit is {len(NODES)}")

    unpack_graphs(raw, study.candidates)
    unpack_forced(raw)
    drop_padding(raw)

    factors = read_factors(raw, study, set(study.layout.names) - {"nodes", *PARAMETERS})
    _drop_stray_condition(raw, study, factors)
    trials = pd.DataFrame({"participant": raw.text("participant")})
    trials["condition"] = _conditions(raw, study, factors)
    trials = trials.assign(**factors, set=raw.words("set"), trial=raw.numbers("trial"))
    for name in ("condition", "set", "trial", "true_AB"):
        raw.require(name)
    _mask_unseen(raw, study, trials["condition"])
    trials = trials.assign(**_parameters(raw, study, trials["condition"]), **_evidence(raw))
    if "tests" in raw:
        trials["tests"] = raw.text("tests")
    trials = trials.astype(dict.fromkeys(trials.select_dtypes(["category", "str", object]), "str"))

    consistency.check_columns(raw, trials, study)
    if not raw.problems:
        set_number = trials.groupby(["participant", "set"], sort=False).ngroup()
        order = np.lexsort((trials["trial"], set_number))
        trials, raw.cells = (one.iloc[order].reset_index(drop=True) for one in (trials, raw.cells))
        trials["trial"] += trials["trial"].min() == 0  # a file may count from 0
        if study.candidates:
            trials["candidates"] = read_candidates(raw, trials, study.candidates)
        if "tests" in trials:
            check_tests(raw, trials)
        consistency.check_sets(raw, trials)
        consistency.check_evidence(raw, trials)
    chosen = choose_factors(raw, trials, [*study.factors, *factors, "condition"], study)
    raw.stop_if_problems()

    trials = trials.astype({"trial": int})
    trials = trials.loc[:, (trials.notna() & trials.ne("")).any()]
    counts, answers = _counts(trials), positions(trials, per_pair("response"), STATES) >= 0
    asked = (positions(trials, per_pair("true"), STATES) >= 0).sum()
    if blank := asked - answers.sum():
        raw.notes.append(
            f"{blank:,} of {counted(int(asked), 'answer')} about an edge are blank. "
            "Accuracy is over the rest."
        )
    left_out = {}
    if any((true_devices(group, nodes) < 0).any() for nodes, group in by_nodes(trials)):
        left_out["replay"] = (
            "A true graph has a loop, which the ideal learner does not allow. "
            "People are analysed alone."
        )
    elif counts["evidence"].eq("").all():
        left_out["replay"] = (
            "The study names no column of activations or explanations. People are analysed alone."
        )
    elif counts["evidence"].eq("").any():
        raw.notes.append("A condition has no evidence, so the ideal learner is not replayed in it.")
    if trials.loc[answers.any(axis=1), "trial"].nunique() < 2:
        left_out["curves"] = "People responded at only one trial number."
    rated = {name: read_response(raw, study, name) for name in study.responses}
    rated = {name: one for name, one in rated.items() if one.notna().any()}
    trials = trials.assign(**rated)
    raw.stop_if_problems()
    if "condition" in chosen:
        chosen["condition"] = list(counts["condition"])
    answered = np.roll(trials["trial"] == 1, -1)[
        answers.any(axis=1)
    ]  # whether each was a set's last
    accuracies = (
        ["accuracy", "final_accuracy"] if answered.any() and not answered.all() else ["accuracy"]
    )
    design = Design(
        kind="learning",
        simulated=study.simulated,
        responses=dict.fromkeys(accuracies, Response(kind="share"))
        | {name: response_of(trials[name], study) for name in rated},
        factors=chosen,
        candidates="candidates" in trials,
        conditions_in_order=list(counts["condition"]),
        size=int(np.take(DEVICE_COUNTS, node_counts(trials)).sum()),
        left_out=left_out,
    )
    return screened.cleaned(trials, design, counts, {})


def _drop_stray_condition(raw: Raw, study: LearningData, factors: dict[str, pd.Series]) -> None:
    """Ignore a `condition` that the study never names, if it only divides the factors' groups.

    Such a column is usually a number for counterbalancing.
    """
    if not factors or "condition" not in raw or study.conditions or study.names("condition"):
        return
    rows = pd.DataFrame({**factors, "condition": raw.text("condition")}).drop_duplicates()
    if rows["condition"].is_unique and not raw.matches("condition", EVIDENCE).any():
        raw.cells = raw.cells.drop(columns="condition")
        raw.notes.append(
            "The listed factors make the conditions. To use the column 'condition' too, list it "
            "under `factors`."
        )


def _conditions(raw: Raw, study: LearningData, factors: dict[str, pd.Series]) -> pd.Series | str:
    """Return each row's condition: from its column, or else from the factors or the study."""
    if "condition" not in raw:
        if len(study.conditions) > 1:
            raw.problems.append("The study lists `conditions`, but no file has a condition column")
        if factors and not study.conditions:
            first, *others = (f"{name} " + one.astype(str) for name, one in factors.items())
            return first.str.cat(others, sep=", ") if others else first
        return next(iter(study.conditions), ONE_CONDITION)
    if not study.conditions:
        return read_levels(raw, "condition").astype(str).fillna("")
    names = {name: name for name in study.conditions}
    return raw.choices("condition", names, ", or add it under `conditions`").fillna("")


def _mask_unseen(raw: Raw, study: LearningData, condition: pd.Series) -> None:
    """Erase the evidence that a file stores but that the row's condition was not shown."""
    stated = {name: one.evidence for name, one in study.conditions.items() if one.evidence}
    # Unless the study says otherwise, a condition named for one kind of evidence saw that.
    saw = map_distinct(condition, lambda name: stated.get(name, name.casefold()))
    consistency.check_silence(raw, saw == "explanations")
    for name in EXPLANATION:
        raw.erase(name, saw == "observations")
    for name in per_node("active"):
        raw.erase(name, saw == "explanations")


def _parameters(raw: Raw, study: LearningData, condition: pd.Series) -> dict[str, pd.Series]:
    """Return each parameter's column, from the study's conditions or else from the file."""
    parameters, shown = {}, ~raw.blank("active_A") | ~raw.blank("explanation_x")
    needed = shown.groupby(condition).transform("any") & condition.ne("")
    for name in PARAMETERS:
        given = {label: getattr(settings, name) for label, settings in study.conditions.items()}
        stated = map_distinct(condition, given.get)
        if name not in raw and (stated.isna() & needed).any():
            raw.problems.append(
                f"{raw.places[0][0]}: there is no column {name!r}. Give its name under `columns`, "
                "or a value under `constants` or `conditions`: a probability, or `unknown`"
            )
        raw.require(name, stated.isna() & needed)
        untold = raw.convert(name, lambda cell: cell.casefold() == "unknown", bool)
        raw.erase(name, untold)
        values = (
            on_unit_scale(raw, name, study.scales.get(name)).astype(object).mask(untold, "unknown")
        )
        values = values.mask(stated.notna(), stated)
        # As text if any is unknown, since a column has one type.
        parameters[name] = (
            values.astype(str).fillna("") if values.eq("unknown").any() else values.astype(float)
        )
    return parameters


def _evidence(raw: Raw) -> dict[str, pd.Series]:
    """Return the columns of graphs, activations, tests and explanations, in standard labels."""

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


def _counts(trials: pd.DataFrame) -> pd.DataFrame:
    """Return the table `design`, with a row for each condition and the least evidence first."""
    marked = trials.assign(
        nodes=node_counts(trials), forced=intervened(trials), first=trials["trial"] == 1
    )
    design = marked.groupby("condition", sort=False).agg(
        participants=("participant", "nunique"),
        sets=("first", "sum"),
        trials=("trial", "size"),
        interventions=("forced", "sum"),
        nodes=("nodes", lambda counts: " and ".join(map(str, np.unique(counts)))),
    )
    design.insert(0, "evidence", evidence_held(trials))
    amount_of_evidence = design["evidence"].map(["", *EVIDENCE].index)
    return design.iloc[np.lexsort((design.index, amount_of_evidence))].reset_index()
