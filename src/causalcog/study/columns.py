"""The names that causalcog gives to columns, for each kind of study."""

import re
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

type Evidence = Literal["observations", "explanations", "both"]

RATINGS = ("judgment", "confidence")
UNCERTAINTIES = ("variance", "sd", "cv", "entropy")  # of kappa, which confidence may follow
MAIN_MEASURE = {"judgment": "mean", "confidence": "sd"}  # of kappa, to predict each with
SIGN = {"judgment": 1, "confidence": -1}  # confidence should fall as uncertainty rises
THEORIES = ("delta_p", "power_pc", "crediting", "necessity_sufficiency", "effect_size")
REFERENCES = ("flat", "free")  # that theories are compared with
AXES = ("p_focal", "p_alternate")

ACCURACIES = ("accuracy", "final_accuracy", "graph_accuracy")  # the responses of a learning study
ONE_CONDITION = "all"  # the condition of a study that names none
NODES = "ABCDE"
EXPLANATION = ("explanation_x", "explanation_y", "explanation_active", "explanation_positive")
PARAMETERS = ("p_root", "p_nonroot", "p_edge")
GRAPHS = ("true", "response")  # each is a column for every pair of nodes, or one for the graph
# Looked for so that a sixth node is refused, and not overlooked.
SIXTH_NODE = ("true_AF", "response_AF", "active_F")
BRACE = re.compile(r"\{(\w+)\}")


def pair_names(nodes: int) -> list[str]:
    """Return the name of each pair of nodes, in a device with this many.

    >>> pair_names(3)
    ['AB', 'AC', 'BC']
    """
    return ["".join(pair) for pair in combinations(NODES[:nodes], 2)]


def per_pair(prefix: str, nodes: int = len(NODES)) -> list[str]:
    """Return a column's name for each pair of nodes, such as `true_AB`."""
    return [f"{prefix}_{pair}" for pair in pair_names(nodes)]


def per_node(prefix: str, nodes: int = len(NODES)) -> list[str]:
    """Return a column's name for each node, such as `active_A`."""
    return [f"{prefix}_{node}" for node in NODES[:nodes]]


@dataclass(frozen=True)
class Layout:
    """A layout lists the columns that one kind of study reads, by the part that they play."""

    required: tuple[str, ...]
    optional: tuple[str, ...]
    on_request: tuple[str, ...]  # common words, which a file may well use for something else
    answers: tuple[str, ...]  # what the participant gave
    marks_a_trial: tuple[str, ...]  # in a wide file, a trial with none of these was not shown

    @property
    def names(self) -> tuple[str, ...]:
        """Return every column that this kind of study can read."""
        return self.required + self.optional + self.on_request


LAYOUTS = {
    "ratings": Layout(
        required=("participant",),
        optional=("structure", *AXES, *RATINGS, "vignette", "cause", "choice"),
        on_request=(),
        answers=(*RATINGS, "choice"),
        marks_a_trial=(*RATINGS, "choice"),
    ),
    "learning": Layout(
        required=("participant", "set", "trial"),
        optional=(
            *("condition", *PARAMETERS, *per_pair("true"), *per_pair("response")),
            *(*per_node("active"), *per_node("forced"), "forced_on", "forced_off"),
            *(*EXPLANATION, *SIXTH_NODE),
        ),
        on_request=(*GRAPHS, "nodes", "tests", "confidence"),
        answers=("response", *per_pair("response")),
        marks_a_trial=("response", *per_pair("response"), *per_node("active"), "explanation_x"),
    ),
}
