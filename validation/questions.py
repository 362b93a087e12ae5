"""How often the printed sentences on effects and questions are wrong, and how often right."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
from scipy import special, stats

from causalcog.data.attrition import exclusions_by_condition
from causalcog.data.raw import Raw
from causalcog.errors import UserError
from validation import designs
from validation.designs import ASKED, LETTERS, Rng
from validation.reading import answer, asserts, first_screen
from validation.real import raters, trials_of
from validation.work import Row, Table

EFFECT = 0.1  # that is added, of the scale


def _runs[Value](one: Callable[[Rng], Value], runs: int) -> list[Value]:
    """Return the outcome of each seeded run whose design could answer its question."""
    found = []
    for seed in range(runs):
        with suppress(UserError):
            found.append(one(np.random.default_rng(seed)))
    return found


def asked(name: str, people: int, runs: int) -> Row:
    """Return one design's false positives and, with an effect added, its power and its bias."""
    design = ASKED[name]
    response = design.question.get("response", "judgment")

    def run(rng: Rng, effect: float = 0) -> tuple[bool, float]:
        trials = design.make(rng, people)
        if design.pattern:
            trials = trials.assign(**{response: trials[response] + effect * design.pattern(trials)})
        text, estimate = answer(trials, **design.question)
        return asserts(text), estimate

    null = np.array(_runs(run, runs))
    row: Row = {
        "design": name,
        "people": people,
        "answered": len(null),
        "false positives": null[:, 0].mean(),
    }
    if design.pattern:
        real = np.array(_runs(partial(run, effect=EFFECT), runs // 2))
        row |= {
            "power": real[:, 0].mean(),
            "estimate": real[:, 1].mean(),
            "its SE": stats.sem(real[:, 1]),
        }
    return row


def _nam(rng: Rng, is_within: bool, people: int = 0, levels: int = 3) -> pd.DataFrame:
    """Give placebo conditions to Nam et al.'s people, or to their sets. 0 `people` is everyone."""
    trials = trials_of("nam2023")
    if people:
        trials = trials[
            trials["participant"].isin(
                rng.choice(trials["participant"].unique(), people, replace=False)
            )
        ]
    unit = trials.groupby(["participant", "set"] if is_within else "participant").ngroup()
    return trials.assign(a=LETTERS[rng.permutation(unit.max() + 1)[unit] % levels])


BOTH, ACCURACIES = ("judgment", "confidence"), ("accuracy", "final_accuracy")
SCREENS: dict[str, tuple[Callable[[Rng], pd.DataFrame], tuple[str, ...]]] = {
    "2 x 2, 200 people": (lambda r: designs.factorial(r, 200, "ab"), ("judgment",)),
    "The same, with confidence": (lambda r: designs.factorial(r, 200, "ab"), BOTH),
    "2 x 2 with confidence, 12 people": (lambda r: designs.factorial(r, 12, "ab"), BOTH),
    "2 x 2 x 2 with confidence, 200 people": (lambda r: designs.factorial(r, 200, "abc"), BOTH),
    "A choice of four in a 2 x 2, 200 people": (
        lambda r: designs.choices(designs.factorial(r, 200, "ab")),
        ("choice",),
    ),
    "Mixed 3 x 2 with skipped trials and confidence, 24 people": (
        lambda r: designs.mixed(r, 24, 3),
        BOTH,
    ),
    "Three conditions between Nam et al.'s people": (partial(_nam, is_within=False), ACCURACIES),
    "Three conditions within them": (partial(_nam, is_within=True), ACCURACIES),
}


def learners(is_within: bool, people: int, runs: int) -> Row:
    """Return how often accuracy is said to differ between two placebo conditions."""
    make = partial(_nam, is_within=is_within, people=people, levels=2)
    found = _runs(lambda rng: asserts(answer(make(rng), "accuracy", effect="a")[0]), runs)
    design = "within people" if is_within else "between people"
    return {"two conditions": design, "people": people, "false positives": np.mean(found)}


def exclusions(rates: tuple[float, float], runs: int) -> Row:
    """Return how often a report warns of exclusions, at these rates in two groups of 200."""

    def warns(rng: Rng) -> bool:
        trials = designs.between(rng, 400)
        chance = np.where(trials["a"] == "p", *rates) * np.where(trials["low"], 1.5, 0.5)
        kept = trials[rng.random(400) >= chance]
        cells = (Raw(one[["participant", "a"]].astype("category")) for one in (trials, kept))
        table = exclusions_by_condition(next(cells), next(cells), ["a"])
        return "Exclusions differ" in first_screen(kept, "judgment", exclusions_by_condition=table)

    return {"excluded": "{:.0%} and {:.0%}".format(*rates), "warned": np.mean(_runs(warns, runs))}


def screen(name: str, runs: int) -> Row:
    """Return how often a first screen asserts any effect of placebo labels."""
    make, responses = SCREENS[name]
    found = _runs(lambda rng: asserts(first_screen(make(rng), *responses)), runs)
    return {"design": name, "asserts an effect": np.mean(found)}


def _power(kind: str, people: int, rng: Rng) -> tuple[bool, bool]:
    """Return whether our sentence, and whether the plain test, finds an effect that is there."""
    shift = {"between": 1.4, "within": 0.55, "slope": 0.7, "drawn": 0}[kind] / np.sqrt(people)
    if kind == "slope":
        trials = designs.with_age(rng, raters(rng, people, 1))
        trials["judgment"] += shift * trials["x"]
        return asserts(answer(trials, effect="x")[0]), stats.linregress(
            trials["x"], trials["judgment"]
        ).pvalue < 0.05
    if kind == "drawn":
        trials = raters(rng, people).assign(a=rng.choice(LETTERS[:2], 6 * people))
        trials["judgment"] = trials["confidence"] + 0.04 * (trials["a"] == "p")
    else:
        trials = designs.between(rng, people) if kind == "between" else designs.within(rng, people)
        trials["judgment"] += shift * (trials["a"] == "p")
    p, q = trials.pivot_table("judgment", "person", "a").T.to_numpy()
    test = partial(stats.ttest_ind, equal_var=False) if kind == "between" else stats.ttest_rel
    return asserts(answer(trials, effect="a")[0]), test(p, q, nan_policy="omit").pvalue < 0.05


POWERS = {
    "between": ("Two conditions between people", "Welch's", (12, 100)),
    "within": ("Two conditions within people", "paired", (12, 100)),
    "slope": ("A person's covariate", "regression", (12, 60, 200)),
    "drawn": ("A condition drawn on each trial, and .04 in confidence", "paired", (60,)),
}


def power(kind: str, people: int, runs: int) -> Row:
    """Return our power beside that of the plain test."""
    ours, plain = np.mean(_runs(partial(_power, kind, people), runs), axis=0)
    return {
        "design": POWERS[kind][0],
        "people": people,
        "power": ours,
        "plain test": POWERS[kind][1],
        "its power": plain,
    }


def _additive_in_logits(rng: Rng) -> bool:
    trials = designs.factorial(rng, 800, "ab")
    chance = special.expit(-3 + 2 * (trials["a"] == "p") + 2 * (trials["b"] == "p"))
    text = first_screen(trials.assign(yes=(rng.random(800) < chance) * 1.0), "yes")
    return any(
        " interact " in one and "depends on the scale" not in one for one in text.splitlines()
    )


def _one_reverses(rng: Rng) -> bool:
    trials = raters(rng, 200, 4)
    story, a = (trials["trial"] + 4 * (trials["person"] % 2)), rng.choice(LETTERS[:2], len(trials))
    judgment = trials["judgment"] + np.where(story == 0, -0.3, 0.25) * (a == "p")
    text = first_screen(
        trials.assign(a=a, vignette=story.astype(str), judgment=judgment), "judgment"
    )
    return "holds" in text and "reverses in" not in text


def _vignettes_with_slopes(count: int, rng: Rng) -> bool:
    trials = designs.between(rng, 200, each=4)
    story = (trials["trial"] + 4 * (trials["person"] // 2)) % count
    judgment = trials["judgment"] + rng.normal(0, 0.15, count)[story] * (trials["a"] == "p")
    return (
        "holds on average"
        in answer(trials.assign(vignette=story.astype(str), judgment=judgment), effect="a")[0]
    )


CAVEATS: dict[str, Callable[[Rng], bool]] = {
    'Additive in logits: "interact", with no word of the scale': _additive_in_logits,
    'One vignette of eight reverses: "holds", with no word of that': _one_reverses,
    'Four vignettes drawn with no effect on average: "holds"': partial(_vignettes_with_slopes, 4),
    "The same, with eight": partial(_vignettes_with_slopes, 8),
}


def caveat(name: str, runs: int) -> Row:
    """Return how often a sentence lacks the caveat that would make it true."""
    return {"the truth, and the wrong sentence": name, "rate": np.mean(_runs(CAVEATS[name], runs))}


def tables(runs: int) -> Iterator[Table]:
    """Yield each table's title, and the work behind each of its rows."""
    yield (
        "Questions",
        [partial(asked, name, n, runs) for name, one in ASKED.items() for n in one.sizes],
    )
    yield "First screens", [partial(screen, name, runs) for name in SCREENS]
    yield "Power", [partial(power, kind, n, runs) for kind, one in POWERS.items() for n in one[2]]
    sizes = [(True, 12), (True, 40), (False, 12), (False, 60)]
    yield "Learners", [partial(learners, *one, runs) for one in sizes]
    yield "Exclusions", [partial(exclusions, one, runs) for one in [(0.1, 0.35), (0.2, 0.2)]]
    yield "Caveats", [partial(caveat, name, runs) for name in CAVEATS]
