import pandas as pd
import pytest
from helpers import changed, cleaned, cleaning, refusal, simulated_learning

from causalcog.errors import UserError
from causalcog.learning.learners.ideal import replay
from causalcog.learning.measures.responses import edge_responses


def test_what_a_condition_saw_by_default(tmp_path):
    data = simulated_learning().replace({"explanations": "told"})
    design = cleaned(tmp_path, data, kind="learning")["design"].set_index("condition")
    assert design["evidence"].to_dict() == {
        "observations": "observations",
        "both": "both",
        "told": "both",
    }


@pytest.mark.parametrize("evidence", ["explanations", "both"])
def test_two_nodes_alike_need_an_explanation(tmp_path, evidence):
    trials = simulated_learning(nodes=2, conditions={"a": evidence})
    trials.loc[trials["trial"] > 1, trials.filter(like="explanation_").columns] = None
    assert "states differed" in refusal(
        tmp_path, trials, kind="learning", conditions={"a": evidence}
    )


def test_learning_rows_in_any_order_with_masking(tmp_path):
    trials = simulated_learning()
    conditions = {name: name for name in ("observations", "explanations", "both")}
    shuffled = trials.assign(trial=trials["trial"] - 1).sample(frac=1, random_state=1)
    found = cleaned(tmp_path, shuffled, kind="learning", conditions=conditions)["clean"]
    assert list(found["trial"]) == list(trials["trial"])
    assert (found["active_A"].isna() == (found["condition"] == "explanations")).all()
    assert (found["explanation_x"].eq("") == (found["condition"] == "observations")).all()


CYCLE = {"AB": "forward", "BC": "forward", "AC": "backward"}
ALL_ON = {"active_A": 1, "active_B": 1, "active_C": 1, "explanation_x": "A", "explanation_y": "B"}


@pytest.mark.parametrize(
    ("rows", "cells", "message"),
    [
        (2, {"trial": 2}, "row 4, column 'trial': '2' is repeated"),
        (3, {"trial": 6}, "row 5, column 'trial': '6' follows a gap"),
        (1, {"explanation_x": "Q"}, "row 3, column 'explanation_x': 'Q' is not one of"),
        (1, {"explanation_x": "D"}, "row 3, column 'explanation_x': 'D' is not a node"),
        (1, {"response_AB": "left"}, "row 3, column 'response_AB': 'left' is not one of"),
        (1, {"active_C": ""}, "row 3, column 'active_C': an empty cell gives no value"),
        (1, {"force_C": "on"}, "'force_C' is nearly 'forced_C'"),
        (1, {"active_F": 1}, "sixth node"),
        (1, {"condition": "both"}, "row 3, column 'condition': 'both' has another condition"),
        (
            1,
            ALL_ON | {"explanation_active": 0},
            "row 3, column 'explanation_x': 'A' is part of an impossible trial: no device can",
        ),
        (
            1,
            {"forced_A": "off", "active_A": 1},
            "impossible trial: no device can produce A forced off",
        ),
    ],
)
def test_bad_learning_trials(tmp_path, rows, cells, message):
    assert message in refusal(
        tmp_path,
        changed(simulated_learning(conditions={"a": "both"}), rows, **cells),
        kind="learning",
    )


def test_swapped_explanation_columns_are_caught(tmp_path):
    swapped = {"explanation_x": "explanation_y", "explanation_y": "explanation_x"}
    assert "the true device cannot" in refusal(
        tmp_path, simulated_learning(), kind="learning", columns=swapped
    )


def test_a_cyclic_response_is_scored_edge_by_edge(tmp_path):
    data = simulated_learning(participants=1, sets=1, conditions={"a": "both"}).assign(
        **{f"response_{k}": v for k, v in CYCLE.items()}
    )
    trials = cleaned(tmp_path, data, kind="learning")["clean"]
    edges = edge_responses(trials, replay(trials)).head(3)
    assert list(edges["people"]) == [
        data.loc[0, f"true_{pair}"] == CYCLE[pair] for pair in edges["pair"]
    ]


def test_parameters_by_condition(tmp_path):
    data = simulated_learning(conditions={"weak": "observations", "strong": "observations"}).drop(
        columns="p_edge"
    )
    assert "no column 'p_edge'" in refusal(tmp_path, data, kind="learning")
    conditions = {"weak": {"p_edge": 0.6}, "strong": {"p_edge": 0.95}}
    found = cleaned(tmp_path, data, kind="learning", conditions=conditions)["clean"]
    assert found.groupby("condition")["p_edge"].first().to_dict() == {"weak": 0.6, "strong": 0.95}


KNOWN = {"p_root": 0.1, "p_nonroot": 0.1, "p_edge": 0.9}
PAIRS = ["AB", "AC", "BC"]


def one_trial(folder, keys=None, **cells):
    data = pd.DataFrame([{"participant": "p", "set": 1, "trial": 1, **KNOWN, **cells}])
    return cleaned(folder, data, kind="learning", **keys or {})["clean"].iloc[0]


@pytest.mark.parametrize(
    "graph",
    [
        "0 1 0 0 0 0 0 1 0",
        "[0 1 0; 0 0 0; 0 1 0]",
        "[[0,1,0],[0,0,0],[0,1,0]]",
        "010000010",
        "A>B, C>B",
        "a->b; c->b",
        "1>2 3>2",
        '[["A","B"],["C","B"]]',
    ],
)
def test_a_graph_in_one_cell(tmp_path, graph):
    cells = {"g": graph, "said": "none", "on": 3, "active_A": 0, "active_B": 1, "active_C": 1}
    row = one_trial(
        tmp_path, {"columns": {"true": "g", "response": "said", "forced_on": "on"}}, **cells
    )
    assert [row[f"true_{pair}"] for pair in PAIRS] == ["forward", "none", "backward"]
    assert {row[f"response_{pair}"] for pair in PAIRS} == {"none"}
    assert list(row.filter(like="forced_").items()) == [("forced_C", "on")]


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ("0 1 0 0 0", "is not a graph"),
        ("A<B", "is not a graph"),
        ("A>B, X", "is not a graph"),
        ("[[0,1],[1,0]]", "one each way"),
        ("A>D", "a node that this device lacks"),
    ],
)
def test_a_graph_that_cannot_be_read(tmp_path, graph, message):
    with pytest.raises(UserError, match=message):
        one_trial(tmp_path, {"columns": {"true": "g", "response": "said"}}, g="0 1 0 0", said=graph)


def test_zeros_for_a_node_that_the_device_lacks(tmp_path):
    small, large = (
        simulated_learning(nodes=n, conditions={"a": "observations"}, sets=1) for n in (3, 4)
    )
    padded = pd.concat(
        [small.assign(active_D=0, response_AD="none"), large.assign(set=2)], ignore_index=True
    )
    found = cleaned(tmp_path, padded, kind="learning")["clean"]
    assert (found["active_D"].isna() == (found["set"] == "1")).all()
    assert "a node that this device lacks" in refusal(
        tmp_path, changed(padded, 0, active_D=1), kind="learning"
    )


def test_blank_answers_are_counted(tmp_path):
    data = changed(simulated_learning(participants=1, sets=1), [0, 1], response_AB="")
    assert "2 of 12 answers" in cleaned(tmp_path, data, kind="learning")["notes"]["note"][0]


def test_interventions_under_another_name_are_not_taken_for_observations(tmp_path):
    data = simulated_learning(interventions=True).rename(
        columns=lambda name: name.replace("forced_", "do_")
    )
    assert "'do_A' seems to hold interventions" in refusal(tmp_path, data, kind="learning")


def test_people_alone_where_the_learner_cannot_follow(tmp_path):
    trials = simulated_learning(conditions={"a": "observations"})
    looped = trials.assign(**{f"true_{pair}": state for pair, state in CYCLE.items()})
    assert "loop" in cleaning(tmp_path, looped, kind="learning").design.left_out["replay"]
    unseen = trials.drop(columns=trials.filter(regex="^(active|p)_").columns)
    assert (
        "no column of activations"
        in cleaning(tmp_path, unseen, kind="learning").design.left_out["replay"]
    )


def test_a_test_that_the_set_did_not_allow(tmp_path):
    files = [{"path": "study.csv", "constants": {"tests": "one on"}}]
    data = simulated_learning(interventions=True)
    assert "does not allow the test" in refusal(tmp_path, data, kind="learning", files=files)


def test_sets_numbered_like_sections_are_not_merged(tmp_path):
    trials = simulated_learning()
    sets = trials["set"].nunique()
    trials["set"] = trials["set"].map(lambda number: "1.10" if number == 2 else f"1.{number}")
    assert "or another level" in refusal(tmp_path, trials, kind="learning")
    labels = {"set": {"1.1": "1.1", "1.10": "1.10"}}
    assert (
        cleaned(tmp_path, trials, kind="learning", labels=labels)["clean"]["set"].nunique() == sets
    )
