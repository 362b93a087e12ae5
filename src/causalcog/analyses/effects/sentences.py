"""Means and effects in words, on the study's own scale."""

from collections.abc import Iterator

import pandas as pd

from causalcog.analyses.answers import response_of, subject_of, tested_together
from causalcog.analyses.inputs import Inputs
from causalcog.grammar import counted, listed
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import capitalised, level, term
from causalcog.presentation.prose import Scale, number, p_value
from causalcog.tables import select

ALPHA = 0.05
MAX_LISTED = 4  # simple effects in a sentence


def findings(inputs: Inputs) -> Findings:
    design = inputs.design
    # Beside a surface, a difference between structures is seldom what the study was run for.
    aside = bool(design.axes) and set(design.factors) <= {"structure"}
    yield from _confounding(inputs)
    for position, family in enumerate(tested_together(inputs["clean"], design)):
        first, later = (
            (Place.SECOND_RESPONSE, Place.FURTHER_EFFECTS) if position else [Place.EFFECTS] * 2
        )
        first, later = [Place.EFFECTS_BESIDE_A_SURFACE] * 2 if aside else (first, later)
        writers = {response: _Writer(inputs, response) for response in family}
        if not design.factors:
            if design.kind == "ratings":
                for writer in writers.values():
                    yield Headline(first, writer.overall())
            continue
        effects = inputs["effects"][inputs["effects"]["response"].isin(family)]
        tested = effects.dropna(subset="p")
        for place, (_, row) in enumerate(_clearest_first(tested).iterrows()):
            most = 3 + (len(family) > 1)
            leads = place < most and (row["doubt"] == 0 or place == 0 or len(tested) <= 3)
            text = writers[row["response"]].effect(row, len(tested))
            yield Headline(later if place else first, text) if leads else text
        for (response, note), rows in effects[effects["p"].isna()].groupby(["response", "note"]):
            names = listed((" by ".join(map(term, one.split(":"))) for one in rows["effect"]), "or")
            text = f"For {writers[response].subject}, there is no test of {names}: {note}."
            yield text if len(tested) else Headline(later, text)
        if tested.empty:
            for writer in writers.values():
                yield Headline(first, writer.extremes())
                yield from writer.simple_effects_alone()


def _clearest_first(tested: pd.DataFrame) -> pd.DataFrame:
    """Of clear effects, a two-way interaction comes first, since it qualifies its main effects."""
    order = tested["effect"].str.count(":")
    doubt = (tested["p_holm"] >= ALPHA) * 1 + (tested["p"] >= ALPHA)
    kind = ((order != 1) * 1 + (order > 1)).where(doubt < 2, order)
    return tested.assign(doubt=doubt, kind=kind).sort_values(["doubt", "kind", "p"])


def _confounding(inputs: Inputs) -> Iterator[Headline]:
    trials, columns = (
        inputs["clean"],
        [one for one in inputs.design.conditions if one != "vignette"],
    )
    if "vignette" not in trials or "vignette" in inputs.design.factors or not columns:
        return
    conditions = trials.groupby(columns, dropna=False)["vignette"].agg(["nunique", "size", "first"])
    telling = conditions[conditions["size"] >= 5] if inputs.design.axes else conditions
    alone = telling[telling["nunique"] == 1]
    if len(alone) == len(telling) and alone["first"].nunique() > 1:
        text = (
            "Vignettes are confounded with conditions: each condition has a single vignette, so a "
            "difference between conditions cannot be told apart from one between their vignettes."
        )
        yield Headline(Place.CONFOUNDED, text)
    elif 0 < len(alone) < len(telling):
        text = (
            f"Vignettes are partly confounded with conditions: {len(alone)} of the {len(telling)} "
            "conditions had a single vignette, whose effect cannot be told apart from theirs."
        )
        yield Headline(Place.PARTLY_CONFOUNDED, text)


class _Writer:
    def __init__(self, inputs: Inputs, response: str) -> None:
        self.factors, self.subject = inputs.design.factors, subject_of(inputs.design, response)
        self.scale = Scale.of(response_of(inputs.design, response))
        self.means, simple = select(inputs["means"], response=response), inputs["simple_effects"]
        self.simple = select(simple, response=response) if len(simple) else simple

    def overall(self) -> str:
        mean = self.scale.value(self.means.iloc[0], "mean")
        return f"Over all trials, {self.subject} averages {mean}."

    def extremes(self) -> str:
        ranked = self.means.dropna(subset="mean").sort_values("mean", kind="stable")
        ends = ranked.iloc[0], ranked.iloc[-1]
        low, high = (
            f"{self.scale.value(row, 'mean')} where "
            + listed(f"{term(name)} is {level(row[name])}" for name in self.factors)
            for row in ends
        )
        return f"{capitalised(self.subject)} runs from {low} to {high}."

    def simple_effects_alone(self) -> Iterator[Headline]:
        """Where empty conditions leave nothing else to say."""
        rows = self.simple.dropna(subset="p").sort_values("p") if len(self.simple) else self.simple
        for _, row in rows.head(2).iterrows():
            size = f": {self._size(row)}" if pd.notna(row["estimate"]) else ""
            verb = "differs" if row["p"] < ALPHA else "shows no clear difference"
            text = f"Where {row['where']}, {self.subject} {verb} with {term(row['effect'])}{size}"
            among = f", the least of {len(rows)} simple effects" * (len(rows) > 2)
            yield Headline(Place.EFFECTS, f"{text} ({_statistic(row)}{among}).")

    def effect(self, row: pd.Series, tests: int) -> str:
        names, clear = row["effect"].split(":"), row["p"] < ALPHA
        statistic = _statistic(row)
        if clear and row["p_holm"] >= ALPHA:
            statistic += f"; {p_value(row['p_holm'])} after Holm's correction for {tests} tests"
        write = self._main if len(names) == 1 else self._interaction
        text = write(names, row, clear, statistic)
        if clear and pd.notna(across := row.get("p_across_vignettes")):
            if across < ALPHA:
                text += f", and this holds across vignettes ({p_value(across)})"
            else:
                text += ", but this is clear only for the vignettes used "
                text += f"(across vignettes, {p_value(across)})"
        return f"{capitalised(text)}."

    def _size(self, row: pd.Series) -> str:
        return f"{row['contrast']} is {self.scale.difference(row, 'estimate')}"

    def _main(self, names: list[str], row: pd.Series, clear: bool, statistic: str) -> str:
        name, margins = term(names[0]), self.means.groupby(names[0])["mean"].mean()
        ends = margins.dropna().sort_values(kind="stable").index[[-1, 0]]
        (high, low), (top, bottom) = (
            map(level, ends),
            (self.scale.value(margins, end, False) for end in ends),
        )
        at = "where it is" if isinstance(ends[0], float) else "for"  # "0.7 for 0.1" is a riddle
        if len(margins) > 2:
            verb = "differs" if clear else "shows no clear difference"
            return (
                f"{self.subject} {verb} with {name} ({statistic}), running from {bottom} {at} "
                f"{low} to {top} {at} {high}"
            )
        sign = 1 if ends[0] == self.factors[names[0]][0] else -1
        bounds = sorted([sign * row["low95"], sign * row["high95"]])
        size = self.scale.difference(
            {"difference": sign * row["estimate"], "low95": bounds[0], "high95": bounds[1]}
        )
        if clear:
            return (
                f"{self.subject} is higher where {name} is {high} than where it is {low}: {top} "
                f"against {bottom}, a difference of {size} ({statistic})"
            )
        return (
            f"{self.subject} shows no clear difference with {name}: {top} {at} {high} and {bottom} "
            f"{at} {low}, a difference of {size} ({statistic})"
        )

    def _interaction(self, names: list[str], row: pd.Series, clear: bool, statistic: str) -> str:
        if not clear:
            size = ""
            if pd.notna(row["estimate"]):
                size = (
                    f": the difference of differences is {self.scale.difference(row, 'estimate')}"
                )
            return (
                f"{listed(map(term, names))} show no clear interaction in "
                f"{self.subject}{size} ({statistic})"
            )
        focus = min(
            reversed(names), key=lambda name: (len(self.factors[name]), name == "structure")
        )
        others = [term(name) for name in names if name != focus]
        text = f"{listed(map(term, names))} interact ({statistic})"
        simple = select(self.simple, under=row["effect"], effect=focus).dropna(subset="estimate")
        if simple.empty:
            return (
                f"{text}: how {self.subject} differs with {term(focus)} depends on "
                f"{listed(others)}{' together' * (len(others) > 1)}"
            )
        lead = f"{text}: in {self.subject}, {simple['contrast'].iloc[0]}"
        if len(simple) > MAX_LISTED:
            low, high = (
                self._at(simple.loc[one])
                for one in (simple["estimate"].idxmin(), simple["estimate"].idxmax())
            )
            return f"{lead} runs from {low} to {high}, over {counted(len(simple), 'setting')}"
        return f"{lead} is {listed(self._at(own) for _, own in simple.iterrows())}"

    def _at(self, row: pd.Series) -> str:
        return f"{self.scale.difference(row, 'estimate')} where {row['where']}"


def _statistic(row: pd.Series) -> str:
    df, df_error = (
        number(one, 0 if one >= 30 or abs(one - round(one)) < 0.05 else 1).replace(",", "")
        for one in (row["df"], row["df_error"])
    )
    return (
        f"F({df}, {df_error}) = {number(row['F'], 1 if row['F'] >= 10 else 2)}, {p_value(row['p'])}"
    )
