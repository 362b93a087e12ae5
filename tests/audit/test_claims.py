import pandas as pd
import pytest

from causalcog.audit.claims.tables import KNOWN, NOT_REPRODUCED, REPRODUCED, audit
from causalcog.audit.published import Published
from causalcog.errors import UserError

ROWS = {"model": ["a", "b"], "r": [0.704, 0.2], "low95": [0.61, -0.1], "high95": [0.8, 0.5]}
TABLES = {"fits": pd.DataFrame(ROWS)}
LOOKUP = {"table": "fits", "column": "r", "where": {"model": "a"}}


def verdicts(**claim):
    published = Published(claims=[LOOKUP | {"claims": [{"claim": "r", **claim}]}])
    return list(audit(published, TABLES)["claims"]["verdict"])


def because(**check):
    return {"known": {"reason": "A slip.", **check}}


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ({"published": ".70"}, REPRODUCED),
        ({"published": ".700"}, NOT_REPRODUCED),
        ({"published": ".71"}, NOT_REPRODUCED),
        ({"published": ".71", "allowance": 0.002}, REPRODUCED),
        ({"published": "70.4", "times": 100}, REPRODUCED),
        ({"published": ".20", **because(equals={"where": {"model": "b"}})}, KNOWN),
        ({"published": ".30", **because(equals={"where": {"model": "b"}})}, NOT_REPRODUCED),
        ({"published": "7.0", **because(equals={"times": 10})}, KNOWN),
        (
            {"published": ".65", **because(between=[{"column": "low95"}, {"column": "high95"}])},
            KNOWN,
        ),
        (
            {"published": ".55", **because(between=[{"column": "low95"}, {"column": "high95"}])},
            NOT_REPRODUCED,
        ),
        ({"published": ".70", "where": {"model": "absent"}}, NOT_REPRODUCED),
    ],
)
def test_verdicts(claim, verdict):
    assert verdicts(**claim) == [verdict]


def test_an_interval_is_two_more_claims():
    assert verdicts(published=".7", interval=[".61", ".90"]) == [
        REPRODUCED,
        REPRODUCED,
        NOT_REPRODUCED,
    ]


def test_a_reason_needs_a_check():
    with pytest.raises(ValueError, match="needs one check"):
        verdicts(published=".1", **because())


def test_a_gap_typed_in_is_no_reason():
    assert verdicts(published=".60", **because(equals={"plus": -0.1})) == [NOT_REPRODUCED]
    assert verdicts(published=".35", **because(equals={"times": 0.5})) == [NOT_REPRODUCED]


def test_another_quantitys_interval_is_never_reproduced():
    swapped = because(equals={"where": {"model": "b"}})
    found = verdicts(published=".20", interval=["-.10", ".65"], interval_allowance=0.2, **swapped)
    assert found == [KNOWN] * 3  # though .65 is within the allowance of its own .8


def test_an_ambiguous_lookup_is_an_error():
    with pytest.raises(UserError, match="2 rows"):
        verdicts(published=".7", where={"model": ["a", "b"]})


@pytest.mark.parametrize(
    ("models", "verdict"),
    [("a", "holds"), ("ab", "holds in part"), ("b", "does not hold"), ("az", "not tested")],
)
def test_conclusions(models, verdict):
    findings = [
        LOOKUP | {"label": m, "where": {"model": m}, "interval": "above_zero"} for m in models
    ]
    published = Published(conclusions=[{"statement": "They predict.", "findings": findings}])
    assert set(audit(published, TABLES)["conclusions"]["verdict"]) == {verdict}


def test_a_finding_has_no_interval_but_its_own():
    tables = {"t": pd.DataFrame([{"n": 5, "estimate": 3, "low95": 1, "high95": 9}])}
    findings = [{"label": name, "table": "t", "column": name} for name in ("n", "estimate")]
    published = Published(conclusions=[{"statement": "It is so.", "findings": findings}])
    assert list(audit(published, tables)["conclusions"]["high95"].fillna(-1)) == [-1, 9]
