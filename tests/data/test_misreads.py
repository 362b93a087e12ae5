"""Files that could be read in several ways give the right values, or say why they cannot."""

import numpy as np
import pandas as pd
import pytest
from helpers import changed, cleaned, cleaning, refusal, simulated_ratings

from causalcog.errors import UserError
from causalcog.study.load import load_study


def ratings(values, **columns):
    return pd.DataFrame(
        {"participant": [f"p{n}" for n in range(len(values))], "judgment": values, **columns}
    )


@pytest.mark.parametrize(
    ("scale", "plain", "wanted"),
    [([50, 100], 75, 0.5), ([0.5, 1], 0.75, 0.5), ([-100, 100], 75, 0.875), ([1, 5], 4, 0.75)],
)
def test_a_percentage_on_each_kind_of_scale(tmp_path, scale, plain, wanted):
    found = cleaned(tmp_path, ratings(["75%", plain, scale[1]]), scales={"judgment": scale})
    assert list(found["clean"]["judgment"]) == [wanted, wanted, 1]


WIDE = (
    "id,cause_cards,cause_dice,cause_cards_Page Submit,cause_cards_Click "
    "Count{}\na,.8,.9,12,2{}\nb,.7,.6,8,1{}\n"
)
BY_STORY = {"participant": "id", "judgment": "cause_{vignette}"}


def test_braces_skip_timers_and_doubt_summaries(tmp_path):
    found = cleaning(tmp_path, WIDE.format("", "", ""), columns=BY_STORY)
    assert (len(found.tables["clean"]), found.braces) == (4, {"vignette": ["cards", "dice"]})
    for extra in ("mean", "cards_rt"):
        data = WIDE.format(f",cause_{extra}", ",.85", ",.65")
        assert f"also matches '{extra}'" in refusal(tmp_path, data, columns=BY_STORY)
        assert (
            len(
                cleaned(tmp_path, data, columns=BY_STORY, braces={"vignette": ["cards", "dice"]})[
                    "clean"
                ]
            )
            == 4
        )


def test_a_brace_is_a_factor_unless_it_is_said_to_be_pooled(tmp_path):
    data, columns = (
        "participant,person_cause,tool_cause\na,.9,.1\nb,.8,.2\n",
        {"judgment": "{target}_cause"},
    )
    assert cleaning(tmp_path, data, columns=columns).design.factors == {
        "target": ["person", "tool"]
    }
    assert cleaning(tmp_path, data, columns=columns, pooled=["target"]).design.factors == {}


def test_many_braces_on_many_columns(tmp_path):
    """With backtracking, this would not end."""
    names = ["_".join(f"{n:08b}") + "_Rating" for n in range(256)]
    data = pd.DataFrame(np.random.default_rng(1).random((2, 256)).round(2), columns=names).assign(
        participant=["a", "b"]
    )
    found = cleaned(
        tmp_path,
        data,
        columns={"judgment": "{a}_{b}_{c}_{d}_{e}_{f}_{g}_{h}_Rating"},
        pooled=list("abcdefgh"),
    )
    assert len(found["clean"]) == 512


def test_patterns_reach_into_folders_and_skip_empty_files(tmp_path):
    for number, name in enumerate(["a.csv", "x/b.csv", "x/y/c.csv"]):
        (path := tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"participant,judgment\np{number},0.{number}\n")
    (tmp_path / "data" / "aborted.csv").write_text("\ufeff\n")
    found = cleaned(tmp_path, files=["data/**/*.csv"])
    assert len(found["clean"]) == 3
    assert "1 file had no rows" in found["notes"]["note"][0]


def test_merged_spellings_are_reported_and_must_agree(tmp_path):
    data = ratings([0.1, 0.5, 0.9], attention="yes").assign(participant=["aB", "Ab", "c"])
    keep = [{"column": "attention", "is": "yes"}]
    assert (
        "1 participant had an id spelled in several ways"
        in cleaned(tmp_path, data, keep=keep)["notes"]["note"][0]
    )
    assert "their attention differs" in refusal(
        tmp_path, changed(data, 1, attention="no"), keep=keep
    )


@pytest.mark.parametrize("copied", [slice(None), slice(6)])
def test_rows_pasted_twice(tmp_path, copied):
    data = simulated_ratings(participants=5)
    assert "row 32, column 'participant': 'sim1' starts a copy" in refusal(
        tmp_path, pd.concat([data, data[copied]])
    )


def test_honest_repeats_pass(tmp_path):
    data = ratings([1, 1, 0, 1, 0, 0]).assign(participant=list("aabbcc"))
    assert len(cleaned(tmp_path, data)["clean"]) == 6
    assert len(cleaned(tmp_path, pd.concat([data, data]).assign(screen=range(12)))["clean"]) == 12


def test_levels_that_are_nearly_equal(tmp_path):
    def levels(*given):
        return sorted(
            cleaned(tmp_path, ratings([0.1, 0.9], p_focal=given))["clean"]["p_focal"].unique()
        )

    assert levels(0.3, float(np.float32(0.3))) == [0.3]
    assert levels(0.99, 0.999) == [0.99, 0.999]
    with pytest.raises(UserError, match=r"'0.333' is all but 0.33"):
        levels(0.33, 0.333)


@pytest.mark.parametrize(
    ("status", "channel"),
    [
        (s, "anonymous")
        for s in (1, 2, 8, 9, 17, "Spam", "Survey Preview Spam", "Offline Survey Preview")
    ]
    + [("Aperçu", "preview"), ("?", "test")],
)
def test_previews_and_spam(tmp_path, status, channel):
    qualtrics = {"StartDate": "2024-01-01", "ResponseId": ["R_1", "R_2", "R_3"]}
    data = ratings(
        [0.1, 0.5, 0.9],
        **qualtrics,
        Status=[0, 16, status],
        DistributionChannel=["email", "qr", channel],
    )
    assert cleaned(tmp_path, data)["exclusions"].to_numpy().tolist() == [
        ["Qualtrics preview, test or spam", 1, 1]
    ]


def test_unknown_kinds_of_response_are_not_guessed_at(tmp_path):
    data = ratings(
        [0.1, 0.5],
        StartDate="2024-01-01",
        ResponseId=["R_1", "R_2"],
        Status=["Adresse IP", "Aperçu"],
    )
    assert "which are previews cannot be told" in refusal(tmp_path, data)


def test_codes_wild_values_and_free_text_in_descriptions(tmp_path):
    about = {
        "age": [24, 31, 45, 28, 1988, "me@example.org"],
        "gender": [1, 2, 3, 1, 2, 2],
        "job": ["cook", "cook", "nurse", "nurse", "nurse", "I live at 12 Elm Street"],
    }
    found = cleaned(
        tmp_path, ratings(np.linspace(0, 1, 6), **about), describe={name: name for name in about}
    )
    rows = found["demographics"].set_index(["variable", "level"])
    assert rows.loc["age", "n"].to_dict() == {"known": 4, "missing": 2}
    assert rows.at[("age", "known"), "mean"] == 32
    assert rows.loc["gender", "n"].to_dict() == {"code 1": 2, "code 2": 3, "code 3": 1}
    assert "cannot be an age" in found["notes"].to_csv()
    assert not [
        word
        for word in ("example.org", "Elm", "1988")
        for table in found.values()
        if word in table.to_csv()
    ]


def test_either_of_two_columns_of_one_name(tmp_path):
    data = "participant,judgment,quiz,quiz\na,.1,red,blue\nb,.5,red,red\nc,.9,blue,red\n"
    assert "'quiz#1' or 'quiz#2'" in refusal(tmp_path, data, keep=[{"column": "quiz", "is": "red"}])
    for name, people in (("quiz#1", ["a", "b"]), ("quiz#2", ["b", "c"])):
        assert (
            list(
                cleaned(tmp_path, data, keep=[{"column": name, "is": "red"}])["clean"][
                    "participant"
                ]
            )
            == people
        )


def test_one_column_feeds_two(tmp_path):
    keys = {
        "columns": {"structure": "who", "p_focal": "who"},
        "labels": {"p_focal": {"conjunctive": 0.2, "disjunctive": 0.8}},
    }
    found = cleaned(tmp_path, ratings([0.1, 0.9], who=["conjunctive", "disjunctive"]), **keys)[
        "clean"
    ]
    assert found[["structure", "p_focal"]].to_numpy().tolist() == [
        ["conjunctive", 0.2],
        ["disjunctive", 0.8],
    ]


def test_a_misspelt_optional_column_is_not_overlooked(tmp_path):
    assert "'pfocal' is nearly 'p_focal'" in refusal(
        tmp_path, ratings([0.1, 0.9], pfocal=[0.2, 0.8])
    )


def test_columns_that_only_share_a_name_with_ours(tmp_path):
    found = cleaned(
        tmp_path, ratings([0.1, 0.9], cause=["Joe", "the coin"], choice=["red", "blue"])
    )
    assert list(found["clean"]) == ["participant", "judgment"]


def test_a_rule_on_the_number_of_trials(tmp_path):
    data = changed(simulated_ratings(participants=4)[2:], 6, judgment=None, confidence=None)
    found = cleaned(tmp_path, data, keep=[{"count": "trials", "at_least": 6}])
    assert found["exclusions"].to_numpy().tolist() == [
        ["the number of trials completed is under 6", 2, 10]
    ]


@pytest.mark.parametrize(
    "line",
    [
        "files: [*.csv]",
        "columns: {judgment: {story}_cause}",
        "title: a: b",
        "title: {story}",
        "title: 0x_",
    ],
)
def test_yaml_says_where_quotes_are_needed(tmp_path, line):
    (path := tmp_path / "s.yaml").write_text(
        f"name: s\nkind: ratings\n{line}\n" + "files: a.csv" * ("files" not in line)
    )
    with pytest.raises(UserError, match="Put quotes around"):
        load_study(path)


def test_what_looks_like_a_date_is_text(tmp_path):
    (path := tmp_path / "s.yaml").write_text(
        "name: s\nkind: ratings\nfiles: a.csv\ntitle: 2024-13-45"
    )
    assert load_study(path).title == "2024-13-45"


def test_a_forgotten_scale_is_one_message(tmp_path):
    message = refusal(tmp_path, pd.DataFrame({"participant": range(101), "judgment": range(101)}))
    assert message.endswith("99 cells are, and judgment runs from 0 to 100")
    assert message.count("off the scale") == 1


def test_a_column_with_a_number_for_its_header_stays_as_typed(tmp_path):
    columns = {"participant": "1", "judgment": "2"}
    found = cleaned(tmp_path, "1,2,true\n007,0.5,TRUE\n1.10,1,FALSE\n1.1,0,TRUE", columns=columns)
    assert list(found["clean"]["participant"]) == ["007", "1.10", "1.1"]
