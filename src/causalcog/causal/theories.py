"""The five counterfactual theories. Each gives kappa, the causal strength in a sampled world.

A theory returns kappa for each world, or a pair: values of kappa and their weights.
"""

from collections.abc import Callable, Mapping

import numpy as np

from causalcog.causal.worlds import Worlds
from causalcog.errors import UserError
from causalcog.study.columns import REFERENCES, THEORIES
from causalcog.user_code import load_function

type Kappa = np.ndarray | tuple[np.ndarray, np.ndarray]
type Theory = Callable[..., Kappa]  # of the worlds, and then of any parameters of its own


def delta_p(worlds: Worlds) -> Kappa:
    """Strength is the difference that the cause makes to the effect (Cheng and Novick 1990)."""
    return worlds.on - worlds.off


def power_pc(worlds: Worlds) -> Kappa:
    """Strength is how often the cause brings the effect about, counting only worlds that would lack
    the effect without it (Cheng 1997)."""
    return worlds.on, worlds.weights * (1 - worlds.off)


def crediting(worlds: Worlds) -> Kappa:
    """Strength is how much the cause raises the effect above its base rate (Spellman 1997)."""
    return worlds.on - worlds.effect


def necessity_sufficiency(worlds: Worlds) -> Kappa:
    """Strength is sufficiency in worlds that have the cause, and necessity in those that lack it
    (Icard, Kominsky and Knobe 2017). Necessity is judged in the actual world."""
    neither = (1 - worlds.cause) * (1 - worlds.effect)
    sufficiency = worlds.chance(worlds.cause) * worlds.weights * neither / worlds.chance(neither)
    necessity = worlds.chance(1 - worlds.cause)
    return np.append(worlds.on, worlds.necessary), np.hstack([sufficiency, necessity])


def effect_size(worlds: Worlds) -> Kappa:
    """Strength is the difference that the cause makes, in standard deviations (Quillien 2020).

    As in his package, the cause is drawn afresh from its marginal probability, which matters only
    if it has an equation of its own.
    """
    present, absent = worlds.chance(worlds.cause), worlds.chance(1 - worlds.cause)
    effect = present * worlds.chance(worlds.on) + absent * worlds.chance(worlds.off)
    no_effect = present * worlds.chance(1 - worlds.on) + absent * worlds.chance(1 - worlds.off)
    return (worlds.on - worlds.off) * np.sqrt(present * absent / (effect * no_effect))


MODELS: dict[str, Theory] = dict(
    zip(THEORIES, (delta_p, power_pc, crediting, necessity_sufficiency, effect_size), strict=True)
)


def with_own_models(files: Mapping[str, str]) -> dict[str, Theory]:
    """Return the five theories and then the user's, by name.

    `files` maps each of the user's names to a Python file that has a function of that name.
    """
    if taken := files.keys() & {*MODELS, *REFERENCES}:
        raise UserError(f"{min(taken)!r} is a built-in model. Give yours another name.")
    return MODELS | {name: load_function(path, name) for name, path in files.items()}
