"""Says what a recovery found, for the terminal and in a page of its own."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from causalcog.grammar import listed
from causalcog.presentation.labels import label
from causalcog.presentation.plotting import Captioned
from causalcog.report.gallery import saved
from causalcog.report.page import for_the_terminal, with_images
from causalcog.report.recovery_figures import recovery_figures
from causalcog.report.templating import TEMPLATES

CAPTIONS = {
    "confusion": "What was picked, for data that were simulated from each row's model.",
    "curve": "How often the true theory is named best, with 95% intervals.",
}


def findings(table: pd.DataFrame) -> Iterator[str]:
    """Yield a sentence for each sample size of a ratings study, or each task of a learning one."""
    of_learners = "task" in table
    for key, rows in table.groupby("task" if of_learners else "participants", sort=False):
        right = rows[rows["truth"] == rows["picked"]]
        each = listed(f"{one.share:.0%} for {label(one.truth)}" for one in right.itertuples())
        if of_learners:
            yield f"For people's {key}s, the true learner is best for this share of them: {each}."
            continue
        wrong = rows[rows["picked"].isin(rows["truth"]) & (rows["truth"] != rows["picked"])]
        yield (
            f"With {key:,} participants, the true theory is named best in this share of "
            f"{rows['datasets'].iloc[0]} studies: {each}. A false one is named in "
            f"{wrong['share'].sum() / len(right):.0%}."
        )


def recovery_report(study: str, table: pd.DataFrame, folder: Path) -> tuple[str, str]:
    """Save the figures in `folder`. Return the page, and the words for the terminal."""
    title, found = f"Recovery for {study} (simulated data)", list(findings(table))
    drawn = (Captioned(name, one, CAPTIONS[name]) for name, one in recovery_figures(table).items())
    figures = with_images([saved(one, folder, simulated=True) for one in drawn], folder)
    template = TEMPLATES.get_template("recovery.html")
    page = template.render(title=title, findings=found, figures=figures, picks=table)
    return page, for_the_terminal([title, *(f"- {one}" for one in found)])
