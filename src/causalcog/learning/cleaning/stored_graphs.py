"""Turns graphs and tests, as labs store them, into a column for each pair and each node."""

import re
from itertools import combinations
from math import isqrt

import numpy as np
import pandas as pd

from causalcog.data.raw import Raw, origin
from causalcog.data.spelling import value_key
from causalcog.learning.devices.graphs import STATES, to_states
from causalcog.study.columns import GRAPHS, NODES, per_node, per_pair

NODE = r"\b([A-Ea-e1-5])\b"
ARROW = re.compile(rf"{NODE}\s*(?:-*>|\N{{RIGHTWARDS ARROW}})\s*(?={NODE})")
PAIR = re.compile(r"""[\[(]\s*["']?([A-Ea-e])["']?\s*,\s*["']?([A-Ea-e])["']?\s*[\])]""")
NO_EDGES = ("none", "[]", "{}", "empty", "unconnected")

type Graph = tuple[int, frozenset[tuple[int, int]]]  # its nodes, or 0 if it does not say; its edges


def _node(name: str) -> int:
    return int(name) - 1 if name.isdigit() else NODES.index(name.upper())


def parse_graph(cell: str) -> Graph | str:
    """Read a matrix whose rows are causes, or a list of edges, and return the graph.

    If the cell is neither, return a string that says what is wrong.

    >>> parse_graph("[0 1; 0 0]"), parse_graph("b -> a")
    ((2, frozenset({(0, 1)})), (0, frozenset({(1, 0)})))
    """
    digits = re.sub(r"[\s,;|\[\]()]", "", re.sub(r"(?<=\d)\.0*", "", cell.casefold()))
    digits = digits.replace("true", "1").replace("false", "0")
    nodes, pairs = 0, ARROW.findall(cell) or PAIR.findall(cell)
    edges = {(_node(a), _node(b)) for a, b in pairs}
    if re.fullmatch("[01]{4,}", digits) and isqrt(len(digits)) ** 2 == len(digits):
        nodes = isqrt(len(digits))
        edges = {divmod(at, nodes) for at, digit in enumerate(digits) if digit == "1"}
    elif cell.casefold() not in NO_EDGES:
        named = re.findall(r"\w+", cell)
        if not edges or "<" in cell or set(named) != {name for pair in pairs for name in pair}:
            return "is not a graph. Write a square matrix of 0s and 1s, or edges as in A>B, B>C"
    if nodes > len(NODES):
        return f"has {nodes} nodes; the limit is {len(NODES)}"
    if any((b, a) in edges for a, b in edges):
        return "has an edge from a node to itself, or one each way between two nodes"
    return nodes, frozenset(edges)


def _nodes_reached(graph: Graph) -> int:
    """Return the fewest nodes that a device needs to have all of this graph's edges."""
    return max((max(edge) + 1 for edge in graph[1]), default=0)


def _state(a: int, b: int, edges: frozenset[tuple[int, int]]) -> str:
    return STATES[to_states((a, b) in edges, (b, a) in edges)]


def unpack_graphs(raw: Raw, candidates: list[str]) -> None:
    """Add a column for each pair of nodes, for every column that holds whole graphs.

    A device has as many nodes as `nodes` says, or else as its matrix has. A list of edges does not
    say, so it takes the nodes whose activity is given, or else all that any list names.
    """
    graphs = {}
    for name in filter(raw.__contains__, (*GRAPHS, *candidates)):
        parsed = raw.convert(name, parse_graph, object).mask(raw.blank(name), None)
        for why in {one for one in parsed.unique() if isinstance(one, str)}:
            raw.flag(name, parsed == why, why)
        graphs[name] = pd.factorize(parsed.map(lambda one: one if isinstance(one, tuple) else None))
        if parsed.map(lambda one: isinstance(one, str)).any():
            raw.stop_if_problems()  # a graph that went unread would make others seem wrong
    if not graphs:
        return
    nodes = nodes_given(raw)
    if "true" in graphs:
        codes, distinct = graphs["true"]
        own = np.array([*(graph[0] for graph in distinct), 0])[codes]
        active = np.sum([~raw.blank(name) for name in per_node("active")], axis=0)
        named = max((_nodes_reached(one) for _, all_ in graphs.values() for one in all_), default=0)
        nodes = np.select([own > 0, active > 0], [own, active], max(2, named))
    if "nodes" in raw:
        stated = raw.choices("nodes", {str(n): n for n in range(2, len(NODES) + 1)})
        nodes = stated.fillna(pd.Series(nodes)).to_numpy(int)
    for name, (codes, distinct) in graphs.items():
        # A blank cell has the code -1, so it takes the last entry, which passes both checks.
        sizes = np.array(
            [*((one[0] or len(NODES), _nodes_reached(one)) for one in distinct), (9, 0)]
        )
        raw.flag(name, sizes[codes, 1] > nodes, "has an edge at a node that this device lacks")
        raw.flag(name, sizes[codes, 0] < nodes, "has fewer nodes than this device")
        for column, (a, b) in zip(per_pair(name), combinations(range(len(NODES)), 2)):
            if (b < nodes).any():
                states = np.array([*(_state(a, b, edges) for _, edges in distinct), ""])
                _add_column(raw, column, np.where(b < nodes, states[codes], ""), name)


def unpack_forced(raw: Raw) -> None:
    """Add a column for each node that `forced_on` or `forced_off` names.

    They name nodes by letter, or by number from 1.
    """
    states = np.full((len(NODES), len(raw.cells)), "", dtype=object)
    given = [name for name in ("forced_on", "forced_off") if name in raw]
    for name in given:
        named = raw.convert(name, _named_nodes, object).mask(raw.blank(name), "")
        why = "does not name nodes, as A or 1 does. Recode it under `labels`"
        raw.flag(name, named.isna(), why)
        for number, node in enumerate(NODES):
            forced = named.fillna("").str.contains(node).to_numpy()
            raw.flag(name, forced & (states[number] != ""), "is forced both on and off")
            states[number, forced] = name.removeprefix("forced_")
    for column, cells in zip(per_node("forced"), states):
        if any(cells):
            _add_column(raw, column, cells, given[0])


def _named_nodes(cell: str) -> str | None:
    """Return the letters of the nodes that a cell names, or None if it cannot be read."""
    names = re.sub(r"""[\s,;+&\[\]"']|^none$""", "", value_key(cell) if "," not in cell else cell)
    return (
        "".join(NODES[_node(one)] for one in names) if re.fullmatch("[A-Ea-e1-5]*", names) else None
    )


def _add_column(raw: Raw, column: str, cells: np.ndarray, source: str) -> None:
    """Add a column whose problems are reported at the cells of the column `source`."""
    raw.cells[column], raw.cells[origin(column)] = pd.Categorical(cells), raw.cells[origin(source)]


def nodes_given(raw: Raw) -> np.ndarray:
    """Return each row's number of nodes, judged by which cells of its true graph are filled."""
    filled = [(n + 2) * ~raw.blank(f"true_A{node}") for n, node in enumerate(NODES[1:])]
    return np.maximum(2, np.max(filled, axis=0))


def drop_padding(raw: Raw) -> None:
    """Erase the zeros with which files of several sizes of device fill the nodes that one lacks."""
    stated = raw.numbers("nodes").fillna(len(NODES)).to_numpy() if "nodes" in raw else len(NODES)
    nodes = np.minimum(nodes_given(raw), stated)
    columns = per_pair("true") + per_pair("response") + per_node("active") + per_node("forced")
    for name in filter(raw.__contains__, columns):
        empty = raw.convert(name, lambda x: value_key(x) in ("0", "false", "none", "free"), bool)
        raw.erase(name, empty & (nodes <= NODES.index(name[-1])))
