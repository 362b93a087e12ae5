"""Designs laid over real ratings. Their labels are placebos, so no effect is there."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from validation.real import raters

type Rng = np.random.Generator
LETTERS = np.array(list("pqrstuvw"))


def between(rng: Rng, people: int, levels: int = 2, each: int = 1) -> pd.DataFrame:
    """Give each person one level of `a`."""
    trials = raters(rng, people, each)
    return trials.assign(a=LETTERS[trials["person"] % levels])


def within(rng: Rng, people: int, levels: int = 2) -> pd.DataFrame:
    """Give each person every level of `a`, equally often."""
    trials = raters(rng, people, 6 // levels * levels)
    return trials.assign(a=LETTERS[trials["trial"] % levels])


def skipping(rng: Rng, trials: pd.DataFrame) -> pd.DataFrame:
    """Let those who judge below the median skip 30% of their trials at the first level of `a`."""
    return trials[~(trials["low"] & (trials["a"] == "p") & (rng.random(len(trials)) < 0.3))]


def mixed(rng: Rng, people: int, levels: int = 2) -> pd.DataFrame:
    """Cross `a`, within people and with skipped trials, with `b` between them."""
    trials = within(rng, people, levels)
    return skipping(rng, trials.assign(b=LETTERS[trials["person"] % 2]))


def nested(rng: Rng, people: int, is_within: bool) -> pd.DataFrame:
    """Give each level of `a` three vignettes of its own, whose effects average to zero."""
    trials = within(rng, people) if is_within else between(rng, people, each=3)
    number = trials["trial"] // 2 if is_within else trials["trial"]
    shift = 0.1 * (number - 1) * np.where(trials["a"] == "p", 1, -1)
    trials = trials.assign(
        vignette=trials["a"] + number.astype(str), judgment=trials["judgment"] + shift
    )
    return trials[~((trials["vignette"] == "p0") & (rng.random(len(trials)) < 0.3))]


def uneven_stories(rng: Rng, people: int) -> pd.DataFrame:
    """Put `a` at 70/30 on a story that is rated higher, and at 30/70 on the two others."""
    trials = raters(rng, people, 1)
    story = trials["person"] % 3
    first = rng.random(people) < np.where(story == 0, 0.7, 0.3)
    judgment = trials["judgment"] + 0.2 * (story == 0)
    return trials.assign(a=np.where(first, "p", "q"), vignette=story.astype(str), judgment=judgment)


def with_age(rng: Rng, trials: pd.DataFrame) -> pd.DataFrame:
    """Give each person an `x` that is skewed as ages are, with an SD of 1."""
    return trials.assign(x=rng.gamma(4, 0.5, trials["person"].max() + 1)[trials["person"]])


def with_trial_covariate(rng: Rng, people: int) -> pd.DataFrame:
    """Give each trial an `x` that follows the person's level, but not that trial's answer."""
    trials = raters(rng, people)
    return trials.assign(x=rng.normal(size=len(trials)) + 2 * trials["low"])


def choices(trials: pd.DataFrame) -> pd.DataFrame:
    """Cut the judgment into four options, of which one is rare."""
    return trials.assign(choice=LETTERS[np.searchsorted([0.15, 0.55, 0.9], trials["judgment"])])


def factorial(rng: Rng, people: int, factors: str) -> pd.DataFrame:
    """Cross some factors of two levels between people."""
    trials = raters(rng, people, 1)
    return trials.assign(
        **{name: LETTERS[trials["person"] // 2**n % 2] for n, name in enumerate(factors)}
    )


@dataclass(frozen=True)
class Asked:
    """A question about a design. `pattern` gives, for each trial, an effect whose size is 1."""

    make: Callable[[Rng, int], pd.DataFrame]
    question: dict
    sizes: tuple[int, ...]
    pattern: Callable[[pd.DataFrame], pd.Series] | None = None


def _of_a(trials: pd.DataFrame) -> pd.Series:
    return trials["a"] == "p"


SMALL = (12, 60)
ASKED = {
    "Two conditions within people, with skipped trials": Asked(
        lambda r, n: skipping(r, within(r, n)), {"effect": "a"}, (12, 200), _of_a
    ),
    "The same, on confidence": Asked(
        lambda r, n: skipping(r, within(r, n)),
        {"effect": "a", "response": "confidence"},
        (12, 200),
        _of_a,
    ),
    "Three stories, spread unevenly": Asked(uneven_stories, {"effect": "a"}, (24, 600), _of_a),
    "Mixed 2 x 2 with skipped trials: within": Asked(mixed, {"effect": "a"}, SMALL, _of_a),
    "Mixed 2 x 2: between": Asked(mixed, {"effect": "b"}, SMALL, lambda t: t["b"] == "p"),
    "Mixed 2 x 2: interaction": Asked(
        mixed, {"effect": "a:b"}, SMALL, lambda t: _of_a(t) & (t["b"] == "p")
    ),
    "Mixed 6 x 2 with skipped trials: within": Asked(
        lambda r, n: mixed(r, n, 6), {"effect": "a"}, SMALL
    ),
    "Mixed 6 x 2: between": Asked(
        lambda r, n: mixed(r, n, 6), {"effect": "b"}, SMALL, lambda t: t["b"] == "p"
    ),
    "Mixed 3 x 2: interaction": Asked(lambda r, n: mixed(r, n, 3), {"effect": "a:b"}, SMALL),
    "Three levels between people": Asked(lambda r, n: between(r, n, 3), {"effect": "a"}, SMALL),
    "Six levels between people": Asked(
        lambda r, n: between(r, n, 6), {"effect": "a"}, (12, 60, 120)
    ),
    "Three levels within people: a planned contrast": Asked(
        lambda r, n: skipping(r, within(r, n, 3)),
        {"effect": "a", "weights": {"p": 1, "q": -0.5, "r": -0.5}},
        SMALL,
        _of_a,
    ),
    "Nested vignettes, between people": Asked(
        lambda r, n: nested(r, n, False), {"effect": "a"}, SMALL, _of_a
    ),
    "Nested vignettes, within people": Asked(
        lambda r, n: nested(r, n, True), {"effect": "a"}, SMALL, _of_a
    ),
    "The slope of a person's covariate": Asked(
        lambda r, n: with_age(r, raters(r, n, 1)), {"effect": "x"}, SMALL, lambda t: t["x"]
    ),
    "Its square": Asked(
        lambda r, n: with_age(r, raters(r, n, 1)), {"effect": "x^2"}, SMALL, lambda t: t["x"] ** 2
    ),
    "Its interaction with a factor within people": Asked(
        lambda r, n: with_age(r, skipping(r, within(r, n))),
        {"effect": "a:x"},
        SMALL,
        lambda t: t["x"] * _of_a(t),
    ),
    "The slope of a trial's covariate": Asked(
        with_trial_covariate, {"effect": "x"}, SMALL, lambda t: t["x"]
    ),
    "All four options, between people": Asked(
        lambda r, n: choices(between(r, n)), {"effect": "a", "response": "choice"}, SMALL
    ),
    "All four options, within people": Asked(
        lambda r, n: choices(within(r, n, 3)), {"effect": "a", "response": "choice"}, SMALL
    ),
    "The spread of judgment": Asked(between, {"effect": "a", "of": "spread"}, (100, 400)),
    "The spread of confidence": Asked(
        between, {"effect": "a", "of": "spread", "response": "confidence"}, (100, 400)
    ),
}
