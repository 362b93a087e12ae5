"""What a theory may say of itself: a name for readers, and parameters of its own."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from causalcog.errors import UserError
from causalcog.study.columns import REFERENCES, THEORIES
from causalcog.user_code import load_function

MAX_PARAMETERS = 8
FITTED_FOR_ALL = ("stability", "probability", "slope", "intercept")


@dataclass(frozen=True)
class Declaration:
    """A theory's label, which may be empty, and the (low, high) bounds of each parameter."""

    label: str = ""
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def midpoints(self) -> list[float]:
        """The parameters' values wherever they are not fitted."""
        return [(low + high) / 2 for low, high in self.bounds.values()]


def theory[Function: Callable](
    label: str = "", **bounds: tuple[float, float]
) -> Callable[[Function], Function]:
    """Give a theory a `label` for reports, and the (low, high) bounds of each parameter by name.

    Each parameter is passed after `worlds`, as (cells, 1), and is fitted.
    """
    if callable(label):
        raise ValueError("write @theory() with its brackets, or leave that line out")
    if len(bounds) > MAX_PARAMETERS:
        raise ValueError(f"a theory may have at most {MAX_PARAMETERS} parameters")
    for name, ends in bounds.items():
        if name in FITTED_FOR_ALL:
            raise ValueError(f"every theory has a {name} already, so give yours another name")
        if not (isinstance(ends, tuple | list) and len(ends) == 2):
            raise ValueError(f"give {name} its two bounds, as in {name}=(0, 1)")
        if not -math.inf < ends[0] < ends[1] < math.inf:
            raise ValueError(f"the bounds of {name} must be finite, with the lower first")

    def declare(function: Function) -> Function:
        vars(function)["declaration"] = Declaration(str(label), bounds)
        return function

    return declare


def declared(function: Callable) -> Declaration:
    """Return what a theory declared. A plain function has no label and no parameters."""
    inner = inspect.unwrap(function, stop=lambda one: hasattr(one, "declaration"))
    return getattr(inner, "declaration", Declaration())


def own_labels(files: Mapping[str, str] | None) -> dict[str, str]:
    """Return the label of each of the user's theories that declares one, by the theory's name.

    `files` maps each name to its Python file.
    """
    theories = {name: load_function(path, name) for name, path in (files or {}).items()}
    labels = {name: declared(one).label or name for name, one in theories.items()}
    shown = [one.casefold().replace("_", " ") for one in (*labels.values(), *THEORIES, *REFERENCES)]
    if len(set(shown)) < len(shown):
        raise UserError("Each of your theories needs a name, and a `label`, that no other has.")
    return {name: label for name, label in labels.items() if label != name}
