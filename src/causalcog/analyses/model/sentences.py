"""An answer of the model as a sentence, on the study's own scale."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from causalcog.analyses.model.measures import Measure, measure_named, response_of
from causalcog.grammar import listed
from causalcog.presentation.labels import capitalised, level, term
from causalcog.presentation.prose import Scale, number, p_value
from causalcog.stats.intervals import ALPHA
from causalcog.study.design import Design
from causalcog.study.questions import terms_of

MAX_LISTED = 4  # simple effects or pairs in a sentence
VISIBLE = 0.005  # of the scale: a gap between an effect and the difference of its plain means
ENOUGH_FOR_SPREAD = 50  # people in a condition
ACCURACIES = {
    "accuracy": "accuracy on edges over all trials",
    "final_accuracy": "accuracy on edges at the end of a set",
    "graph_accuracy": "accuracy on whole graphs at the end of a set",
}
AMONG_CANDIDATES = {
    "accuracy": "the share of right choices",
    "final_accuracy": "the share of right choices at the end of a set",
}


def subject_of(design: Design, measure: Measure) -> str:
    """Say what a measure is, within a sentence."""
    accuracies = ACCURACIES | (AMONG_CANDIDATES if design.candidates else {})
    if design.kind == "learning" and measure.name in accuracies:
        return accuracies[measure.name]
    if measure.options[1:]:
        return f"the {term(measure.name)}"
    response, option = response_of(design, measure), "".join(map(level, measure.options))
    return response.traits.subject.format(
        name=term(measure.column), high=response.high, option=option
    )


def _statistic(row: pd.Series) -> str:
    df, df_error = (
        number(one, 0 if one >= 30 or abs(one - round(one)) < 0.05 else 1).replace(",", "")
        for one in (row["df"], row["df_error"])
    )
    return (
        f"F({df}, {df_error}) = {number(row['F'], 1 if row['F'] >= 10 else 2)}, {p_value(row['p'])}"
    )


@dataclass
class Sentence:
    """Words for one row of answers. `parts` holds its simple effects or its pairs.

    `among` is the number of tests whose correction the verb follows, or 1 for a stated question.
    """

    design: Design
    row: pd.Series
    parts: pd.DataFrame
    among: int = 1
    adjust_for: tuple[str, ...] = ()
    of_spread: bool = False

    def __post_init__(self) -> None:
        measure, terms = (
            measure_named(self.design, self.row["response"]),
            terms_of(self.row["effect"]),
        )
        self.response = response_of(self.design, measure)
        self.subject = "the spread of " * self.of_spread + subject_of(self.design, measure)
        self.factors = [name for name, power in terms if name in self.design.factors and not power]
        self.powers = {name: power or 1 for name, power in terms if name not in self.factors}
        self.clear = self.row["p_holm" if self.among > 1 else "p"] < ALPHA
        self.scale = Scale.of(self.response)
        self.scale = replace(self.scale, low=0) if self.of_spread else self.scale

    def named(self, name: str) -> str:
        """Name a factor together with any that changes exactly as it does."""
        tied = self.design.tied.get(name)
        return f"{term(name)} (and with it {listed(map(term, tied))})" if tied else term(name)

    @property
    def effect(self) -> str:
        """The effect's names, joined as a sentence would."""
        curves = {1: "{}", 2: "the square of {}", 3: "the cube of {}"}
        slopes = (curves[power].format(term(name)) for name, power in self.powers.items())
        return listed([*map(self.named, self.factors), *slopes])

    def __str__(self) -> str:
        row = self.row
        if pd.isna(row["p"]):
            return f"For {self.subject}, there is no test of {self.effect}: {row['note']}."
        opening = [
            f"where {row['where']}" if row["where"] else "",
            row["note"],
            "within people" if row["within_people"] else "",
            f"with {listed(map(term, self.adjust_for))} held constant" if self.adjust_for else "",
        ]
        if len(self.factors) + len(self.powers) > 1:
            claim = self._interaction()
        else:
            claim = self._slope() if self.powers else self._difference()
        return capitalised(", ".join([*filter(None, opening), claim])) + f".{self._caveats()}"

    def _test(self, signed: bool = False) -> str:
        """Return the test in brackets. The size has a sign only where the sentence gives one."""
        text, size = _statistic(self.row), self.row["standardised"]
        if self.among > 1 and self.row["p"] < ALPHA and self.row["p_holm"] >= 0.001:
            text += (
                f"; {p_value(self.row['p_holm'])} after Holm's correction for {self.among} tests"
            )
        if pd.notna(size):
            text += f"; {'β' if self.powers else 'd'} = {number(size if signed else abs(size))}"
        return f"({text})"

    def _size(self, row: pd.Series) -> str:
        """Format an estimate with its interval, with the digits that its error calls for."""
        digits = max(self.scale.digits, 1 - math.floor(math.log10(4 * row["se"] * self.scale.span)))
        return replace(self.scale, digits=digits if self.powers else self.scale.digits).difference(
            row, "estimate"
        )

    def per(self) -> str:
        """Say what a slope is for: a unit of a covariate, or the whole scale of a response."""
        name = next(iter(self.powers))
        if len(self.powers) > 1 or self.powers[name] > 1:
            return ""
        is_response = name in self.design.responses or name in ACCURACIES
        return (
            f" over the whole scale of {term(name)}"
            if is_response
            else f" for each unit of {term(name)}"
        )

    def _slope(self) -> str:
        (name, power), rises = next(iter(self.powers.items())), self.row["estimate"] > 0
        if pd.isna(self.row["estimate"]) or power > 2:
            verb = "changes" if self.clear else "shows no clear change"
            return f"{self.subject} {verb} with {self.effect} {self._test()}"
        verbs = [("falls", "rises", "trend"), ("bends down", "bends up", "curve")][power - 1]
        verb = verbs[bool(rises)] if self.clear else f"shows no clear {verbs[2]}"
        size = f"{'the slope' if power == 1 else 'the squared term'} is {self._size(self.row)}"
        return f"{self.subject} {verb} with {term(name)}: {size}{self.per()} {self._test(True)}"

    def _difference(self) -> str:
        row = self.row
        verb = "differs" if self.clear else "shows no clear difference"
        if pd.isna(row["highest"]):  # a whole choice
            return f"{self.subject} {verb} with {self.effect} {self._test()}"
        if row["contrast"].startswith(("+", "-")):
            side = "above" if row["estimate"] > 0 else "below"
            verb = f"is {side} zero" if self.clear else "is not clearly different from zero"
            weights = row["contrast"].replace("-", "\N{MINUS SIGN}")
            contrast = f"the planned contrast of {self.effect} ({weights})"
            return f"in {self.subject}, {contrast} {verb}: {self._size(row)} {self._test(True)}"
        top, bottom = (self.scale.value(row, f"{end}_mean", False) for end in ("highest", "lowest"))
        at = "for" if row["highest"].endswith("”") else "where it is"  # "0.7 for 0.1" is a riddle
        if pd.isna(row["estimate"]):
            ends = f"running from {bottom} {at} {row['lowest']} to {top} {at} {row['highest']}"
            return f"{self.subject} {verb} with {self.effect} {self._test()}, {ends}"
        flipped = {"estimate": -row["estimate"], "low95": -row["high95"], "high95": -row["low95"]}
        size = self.scale.difference(flipped if row["estimate"] < 0 else row, "estimate")
        high, low = row["highest"], row["lowest"]
        means = f"{verb} with {self.effect}: {top} {at} {high} and {bottom} {at} {low}"
        if self.clear:
            means = f"is higher where {self.effect} is {high} than where it is {low}"
            means += f": {top} against {bottom}"
        return f"{self.subject} {means}, a difference of {size} {self._test()}"

    @property
    def _interaction_name(self) -> str:
        is_two_way = len(self.factors) == 2 and not self.powers
        return "the difference of differences" if is_two_way else "the interaction"

    def _interaction(self) -> str:
        is_one_number = pd.notna(self.row["estimate"])
        size = f": {self._interaction_name} is {self._size(self.row)}" if is_one_number else ""
        if not self.clear:
            return f"{self.effect} show no clear interaction in {self.subject}{size} {self._test()}"
        text, parts = f"{self.effect} interact in {self.subject}", self.parts.dropna(subset="p")
        comparable = (
            len(parts) and parts["estimate"].notna().all() and parts["contrast"].nunique() == 1
        )
        # Of many, only the extremes could be quoted, and picking those would spoil their intervals.
        if not comparable or len(parts) > MAX_LISTED:
            return f"{text}{size} {self._test()}"
        what = f"the slope{self.per()}" if self.powers else parts["contrast"].iloc[0]
        each = listed(f"{self._size(one)} where {one['where']}" for _, one in parts.iterrows())
        return f"{text} {self._test()}: {what} is {each}"

    def _in_plain_means(self) -> str:
        """Give the same contrast of the plain means, in the direction that the sentence has."""
        row, what, sign = self.row, "the contrast", 1
        if self.factors[1:]:
            what = self._interaction_name
        elif not row["contrast"].startswith(("+", "-")):
            what, sign = "the difference", -1 if row["estimate"] < 0 else 1
        plain, ours = (
            self.scale.difference({"difference": sign * row[name], "low95": math.nan})
            for name in ("of_means", "estimate")
        )
        allowed = "vignettes and for " * self.design.vignettes + "who gave how many answers"
        return f"This allows for {allowed}; in the plain means, {what} is {plain}, not {ours}."

    def _caveats(self) -> str:
        """Return the further sentences that this answer needs, each computed from its row."""
        row, found = self.row, []
        pairs = self.parts.dropna(subset=["p_holm", "estimate"])  # simple effects have no p_holm
        if self.clear and len(pairs):
            differ = pairs[pairs["p_holm"] < ALPHA]
            each = [f"{one['contrast']} is {self._size(one)}" for _, one in differ.iterrows()]
            named = f": {listed(each)}" if 0 < len(each) <= MAX_LISTED else ""
            count = f"{len(each)} of {len(pairs)} pairs clearly differ{'s' * (len(each) == 1)}"
            found.append(f"After Holm's correction, {count}{named}.")
        if abs(row["estimate"] - row["of_means"]) > VISIBLE and not (
            self.adjust_for or self.of_spread
        ):
            found.append(self._in_plain_means())
        if self.clear and row["p_logit"] >= ALPHA:
            found.append(
                f"This depends on the scale: in logits it is not clear ({p_value(row['p_logit'])})."
            )
        if self.clear and pd.notna(across := row["p_across_vignettes"]):
            holds = (
                "holds on average across vignettes"
                if across < ALPHA
                else "is clear only for the vignettes used"
            )
            found.append(
                f"It {holds} ({'across vignettes, ' * (across >= ALPHA)}{p_value(across)})."
            )
        if self.clear and row["reverses_in"]:
            found.append(f"It clearly reverses in {row['reverses_in']}.")
        if self.of_spread and row["fewest"] < ENOUGH_FOR_SPREAD:
            found.append(f"With under {ENOUGH_FOR_SPREAD} people in a condition, p is approximate.")
        return "".join(f" {one}" for one in found)
