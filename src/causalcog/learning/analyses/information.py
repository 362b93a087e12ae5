"""How much people's tests were expected to teach, beside the best and a random test."""

from collections.abc import Iterator

from causalcog.analyses.declaration import Analysis, Headline
from causalcog.analyses.given import Findings, Given, Results
from causalcog.grammar import listed
from causalcog.learning.figures.charts import line
from causalcog.learning.measures.interventions import chose_tests, information_gain
from causalcog.learning.measures.shares import Bootstrap
from causalcog.learning.trials import node_counts
from causalcog.presentation.labels import label
from causalcog.presentation.plotting import Captioned, colours, legend_below, new_figure, panels
from causalcog.study.columns import PARAMETERS
from causalcog.tables import select

ANALYSIS = Analysis(
    title="What people's tests could teach",
    job="analyses",
    requires=("replay",),
    needs=("clean",),
    settings=("resamples", "seed"),
    tables={
        "information_by_trial": "Expected information gain, by trial",
        "test_kinds": "The kinds of test that people chose",
        "information": "",
    },
)
TESTS = ["chosen", "best", "random"]


def why_not(given: Given) -> str | None:
    tested = given["clean"][chose_tests(given["clean"])]
    if tested.empty:
        return "No one intervened and saw the outcome."
    if (
        tested.loc[node_counts(tested) > 4, list(PARAMETERS)]
        .astype(str)
        .eq("unknown")
        .any(axis=None)
    ):
        return "With five nodes, it is affordable only for known parameters."
    return None


def analyse(given: Given) -> Results:
    gains = information_gain(given["clean"])
    rows = gains.melt(["participant", "condition", "nodes", "trial"], TESTS, "test", "hit")
    by_trial = Bootstrap.of(given).shares(rows, ["nodes", "trial", "test"]).table()
    kinds = gains.groupby("nodes")["kind"].value_counts().rename("n").reset_index()
    kinds["share"] = kinds["n"] / kinds.groupby("nodes")["n"].transform("sum")
    return {
        "information": gains,
        "test_kinds": kinds,
        "information_by_trial": by_trial.rename(columns={"share": "bits"}),
    }


def findings(given: Given) -> Findings:
    chosen, best, random = given["information"][TESTS].mean()
    yield Headline(
        rank=40,
        text=f"People's tests were expected to teach {chosen:.2f} bits each, "
        f"against {best:.2f} for "
        f"the best test that they could have chosen and {random:.2f} for a random one.",
    )
    kinds = given["information"]["kind"].value_counts(normalize=True).head(3)
    shares = (f"{share:.0%} were “{kind}”" for kind, share in kinds.items())
    yield f"Of their tests, {listed(shares)}."


def figures(given: Given) -> Iterator[Captioned]:
    sizes = given["information_by_trial"].groupby("nodes")
    figure = new_figure(2.9, 7 if len(sizes) > 1 else 4.6)
    axes = panels(figure, len(sizes), 4, sharey=True)
    for panel, (nodes, rows) in zip(axes, sizes):
        for number, (test, colour) in enumerate(colours(TESTS).items()):
            line(panel, select(rows, test=test), "bits", colour, number, f"{label(test)} test")
        panel.set_title(f"{nodes} nodes")
    axes[0].set(ylabel="Expected information gain (bits)", ylim=(0, None))
    legend_below(figure, axes[0])
    caption = (
        "What the ideal learner would expect to learn from the test that a person chose, from the "
        "best test and from a random one, with 95% intervals."
    )
    yield Captioned("information", figure, caption)
