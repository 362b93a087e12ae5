"""`causalcog check` cleans a study's data without writing anything, and says what it found."""

import pandas as pd

from causalcog.audit.published import audited_tables
from causalcog.causal.predict import prediction_table
from causalcog.causal.scenario import scenarios
from causalcog.causal.theories import with_own_models
from causalcog.cleaning import clean_study
from causalcog.learning.learners.comparison import with_own_learners
from causalcog.presentation.labels import level
from causalcog.report.display import for_readers, left_out_table, sample_sentence
from causalcog.study.load import load_study
from causalcog.study.schema import LearningStudy, RatingsStudy

SECTIONS = {
    "design": "Design",
    "exclusions": "Exclusions, in order",
    "demographics": "Participants",
}
MAX_LISTED = 30


def _some(values: list[str]) -> str:
    """Join the first values with commas, and count the rest."""
    return ", ".join(values[:MAX_LISTED]) + f" and {len(values) - MAX_LISTED} more" * (
        len(values) > MAX_LISTED
    )


def _table(title: str, table: pd.DataFrame) -> list[str]:
    return [f"{title}\n{for_readers(table).to_string(index=False)}"] if len(table) else []


def check(given: str) -> str:
    """Return the text that describes a study, given its path or bundled name.

    The user's own theories, learners and published numbers are loaded too, so that faults show.
    """
    study = load_study(given)
    audited_tables(study)  # which reads the published numbers
    cleaned = clean_study(study)
    design, tables, trials = cleaned.design, cleaned.tables, cleaned.tables["clean"]
    if isinstance(study, RatingsStudy) and not design.lacks(["theories", "predictions"]):
        one = trials.loc[:0, design.scenario]  # enough to show that the user's own models run
        prediction_table(one, scenarios(one, study.structures), with_own_models(study.models), 0)
    if isinstance(study, LearningStudy):
        with_own_learners(study.learners)

    heading = f"{study.name}: a {study.kind} study{', on simulated data' * study.simulated}."
    facts = [
        one.traits.description.format(
            name=name, points=one.points, options=_some([*map(level, one.options)])
        )
        for name, one in design.responses.items()
    ]
    facts += [
        f"Factor {name}: {_some(list(map(level, levels)))}"
        for name, levels in design.factors.items()
    ]
    facts += [
        f"Axis {name}: {_some([f'{p:g}' for p in sorted(trials[name].unique())])}"
        for name in design.axes
    ]
    facts += [f"{{{brace}}} matched {_some(values)}" for brace, values in cleaned.braces.items()]
    parts = [f"{heading} {sample_sentence(tables['sample'], 'It has')}", "\n".join(facts)]
    parts += [text for name, title in SECTIONS.items() for text in _table(title, tables[name])]
    reasons = [f"{name}: {why}" for name, why in left_out_table(design, {}).itertuples(index=False)]
    for title, lines in (("Left out", reasons), ("Notes", list(tables["notes"]["note"]))):
        parts += ["\n".join([title, *lines])] * bool(lines)
    return "\n\n".join(parts)
