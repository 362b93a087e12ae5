"""The five counterfactual models. Each gives kappa, the causal strength in a sampled world.

A model returns kappa for each world, or a pair: values of kappa and their weights.
"""

import runpy
from collections.abc import Callable, Mapping

import numpy as np

from causalcog.causal.worlds import Worlds
from causalcog.errors import UserError

type Kappa = np.ndarray | tuple[np.ndarray, np.ndarray]
type Model = Callable[[Worlds], Kappa]


def delta_p(worlds: Worlds) -> Kappa:
    """Cheng and Novick (1990)."""
    return worlds.on - worlds.off


def power_pc(worlds: Worlds) -> Kappa:
    """Cheng (1997): only worlds that would lack the effect without the cause count."""
    return worlds.on, worlds.weights * (1 - worlds.off)


def crediting(worlds: Worlds) -> Kappa:
    """Spellman (1997)."""
    return worlds.on - worlds.effect


def necessity_sufficiency(worlds: Worlds) -> Kappa:
    """Icard, Kominsky and Knobe (2017). Necessity is judged in the actual world."""
    neither = (1 - worlds.cause) * (1 - worlds.effect)
    sufficiency = worlds.chance(worlds.cause) * worlds.weights * neither / worlds.chance(neither)
    necessity = worlds.chance(1 - worlds.cause)
    return np.append(worlds.on, worlds.necessary), np.hstack([sufficiency, necessity])


def effect_size(worlds: Worlds) -> Kappa:
    """Quillien (2020)."""
    return (worlds.on - worlds.off) * worlds.sd(worlds.cause) / worlds.sd(worlds.effect)


MODELS: dict[str, Model] = {
    model.__name__: model
    for model in (delta_p, power_pc, crediting, necessity_sufficiency, effect_size)
}


def with_own_models(files: Mapping[str, str]) -> dict[str, Model]:
    """The five models, then the user's: each is the function of that name in a Python file."""
    models = dict(MODELS)
    for name, path in files.items():
        try:
            defined = runpy.run_path(path)
        except Exception as error:
            raise UserError(f"Cannot load the model {name!r} from {path}: {error!r}") from None
        if not callable(defined.get(name)):
            raise UserError(f"{path} has no function named {name!r}.")
        models[name] = defined[name]
    return models
