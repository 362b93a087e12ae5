"""Words the effects that nobody asked about. Their verbs follow Holm's correction over them all."""

from collections.abc import Iterator

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.model.measures import measure_named, response_of, tested
from causalcog.analyses.model.queries import focus_of
from causalcog.analyses.model.sentences import ACCURACIES, Sentence, subject_of
from causalcog.analyses.model.showing import higher_first, on_own_scales
from causalcog.grammar import listed
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import capitalised, level, term
from causalcog.presentation.prose import Scale, p_value
from causalcog.stats.intervals import ALPHA
from causalcog.study.design import Design
from causalcog.study.questions import terms_of
from causalcog.tables import select

TITLE = "Means and effects"
TABLES = {
    "means": "Means",
    "effects": "Main effects, interactions and trends",
    "simple_effects": "Simple effects under each interaction",
    "pairs": "Each pair of levels",
    "vignette_means": "Means in each vignette",
}
EXPLORATORY = "Exploratory: "
MAX_HEADLINES, MAX_UNCLEAR = 4, 12  # sentences on the first screen, and of the rest in the section
FEW_TESTS = 3  # up to which the first screen also gives those that are not clear
IMBALANCE = 0.01  # so that it adds little to the chance of a false alarm on the first screen


def topic(design: Design, row: pd.Series) -> tuple:
    """Return what a row is about. A choice's options, or a factor and its trend, are one topic."""
    names = frozenset((name, max(power, 1)) for name, power in terms_of(row["effect"]))
    return measure_named(design, row["response"]).column, names


def shown(inputs: Inputs, name: str) -> pd.DataFrame:
    """Return one of `TABLES` as the report shows it."""
    table = higher_first(inputs[name]) if name == "effects" else inputs[name]
    return on_own_scales(table, inputs.design)


def findings(inputs: Inputs) -> Findings:
    """Yield what might mislead, then the clear effects, and then the rest."""
    design, effects = inputs.design, inputs["effects"]
    yield from _confounding(inputs)
    yield from _uneven_exclusions(inputs["exclusions_by_condition"])
    # Beside a surface, a difference between structures is seldom what the study was run for.
    aside = design.axes and set(design.factors) <= {"structure"}
    place = Place.EFFECTS_BESIDE_A_SURFACE if aside else Place.EFFECTS
    if effects.empty or effects["p"].isna().all():
        yield from (Headline(place, text) for text in _ranges(inputs))
    if effects.empty:
        return

    done = effects.dropna(subset="p")
    order = done["effect"].str.count(":") * (done["p_holm"] < ALPHA)
    done = done.assign(order=-order).sort_values(["order", "p"], kind="stable")
    clear = (done["p_holm"] < ALPHA).sum()
    if not clear and len(done) > FEW_TESTS:
        none = f"None of the {len(done)} tests of effects is clear after Holm's correction."
        yield Headline(place, f"{EXPLORATORY}{none}")
    for number, (_, row) in enumerate(done.head(clear + MAX_UNCLEAR).iterrows()):
        text = EXPLORATORY + str(Sentence(design, row, _parts(inputs, row), len(done)))
        if number < max(clear, 1):
            yield Headline(place, text, topic(design, row)) if number < MAX_HEADLINES else text
        else:
            late = Headline(Place.UNCLEAR_EFFECTS, text, topic(design, row))
            yield late if len(done) <= FEW_TESTS else text
    for _, row in effects[effects["p"].isna()].head(MAX_UNCLEAR).iterrows():
        text = str(Sentence(design, row, effects[:0]))
        yield text if len(done) else Headline(place, text)


def _parts(inputs: Inputs, row: pd.Series) -> pd.DataFrame:
    """Return the simple effects of an interaction, or the pairs of a main effect."""
    names = row["effect"].split(":")
    if names[1:]:
        table, keys = (
            "simple_effects",
            {"under": row["effect"], "effect": focus_of(inputs.design, names)},
        )
    else:
        table, keys = "pairs", {"effect": row["effect"]}
    return (
        select(inputs[table], response=row["response"], **keys)
        if len(inputs[table])
        else inputs["effects"][:0]
    )


def _ranges(inputs: Inputs) -> Iterator[str]:
    """Yield each response's mean, or its range over the conditions, where nothing can be tested."""
    design = inputs.design
    for measure in (one for one in tested(design) if one.name not in ACCURACIES):
        scale, subject = Scale.of(response_of(design, measure)), subject_of(design, measure)
        means = select(inputs["means"], response=measure.name).sort_values("mean", kind="stable")
        if len(means) == 1:
            yield f"Over all trials, {subject} averages {scale.value(means.iloc[0], 'mean')}."
            continue
        low, high = (
            f"{scale.value(row, 'mean', False)} where "
            + listed(f"{term(name)} is {level(row[name])}" for name in design.factors)
            for row in (means.iloc[0], means.iloc[-1])
        )
        yield f"{capitalised(subject)} runs from {low} to {high}."


def _uneven_exclusions(table: pd.DataFrame) -> Iterator[Headline]:
    if len(table) and table["p"].iloc[0] < IMBALANCE:
        ranked = table.sort_values("share", kind="stable")
        low, high = (
            f"{row['share']:.0%} where {row['condition']}"
            for row in (ranked.iloc[0], ranked.iloc[-1])
        )
        yield Headline(
            Place.CONFOUNDED,
            f"Exclusions differ between conditions ({p_value(table['p'].iloc[0])}), from {low} to "
            f"{high}. A difference between those who remain may come from that.",
        )


def _confounding(inputs: Inputs) -> Iterator[Headline]:
    """Say where a condition has one vignette of its own, since the two cannot be told apart."""
    trials, design = inputs["clean"], inputs.design
    columns = [one for one in design.conditions if one != "vignette"]
    if not design.vignettes or not columns:
        return
    conditions = trials.groupby(columns, dropna=False)["vignette"].agg(["nunique", "size", "first"])
    telling = conditions[conditions["size"] >= 5] if design.axes else conditions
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


def methods(inputs: Inputs) -> str:
    """Return the sentences of Methods on the means, and on the model behind every test."""
    design, effects = inputs.design, inputs["effects"]
    shares = any(one.step == 1 for one in design.responses.values())
    text = (
        "Means are of the raw answers, with errors clustered by participant (CR2, with "
        "Satterthwaite's degrees of freedom)"
        f"{', and shares have continuity-corrected Wilson intervals' * shares}."
    )
    if len(effects) or inputs.settings.get("questions"):
        text += (
            " Effects are contrasts in one regression, with a term for each condition"
            f"{' and vignette' * design.vignettes}, in which a participant counts once in each "
            "condition. It has the same errors."
        )
    if len(effects):
        text += (
            f" {within_and_between(design)} Exploratory tests were corrected together by Holm's "
            "method. The errors assume neither equal variances nor equal numbers, so p can differ "
            "from that of a classical ANOVA."
        )
        if (effects["df"] > 1).any():
            text += (
                " Tests with several degrees of freedom are Pustejovsky and Tipton's HTZ or, where "
                "participants were too few for it, of Brunner, Dette and Munk's ANOVA type."
            )
        if effects["p_across_vignettes"].notna().any():
            text += " A second test also clusters by vignette, in the manner of Clark's min F'."
    return text


def within_and_between(design: Design) -> str:
    """Say which factors were taken as within people, and which as between."""
    kinds = {
        "within": design.within,
        "between": [one for one in design.factors if one not in design.within],
    }
    parts = (
        f"{listed(map(term, names))} as {kind} people" for kind, names in kinds.items() if names
    )
    return f"We took {', and '.join(parts)}."
