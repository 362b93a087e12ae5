"""Reads one data frame from an R file, a column at a time, and leaves its other objects alone."""

import bz2
import gzip
import lzma
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdata.conversion import DEFAULT_CLASS_MAP, SimpleConverter
from rdata.parser import parse_data

from causalcog.data.readers.labelled import VALUE_LABELS
from causalcog.data.readers.limits import MAX_BYTES, require_size
from causalcog.data.spelling import UNREADABLE

COMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma}

type Node = Any  # one object in the tree that rdata parses
type Convert = Callable[[Node], Any]


def _integers(stored: np.ndarray, _: Mapping) -> np.ma.MaskedArray:
    """Return bit64's long integers, which R keeps in the bits of floats."""
    return np.ma.masked_equal(np.array(stored, float).view(np.int64), np.iinfo(np.int64).min)


def _pairs(node: Node) -> dict[str, Node]:
    """Return the members of one of R's linked lists, such as a workspace or attributes, by name."""
    members = {}
    while node is not None and node.info.type.name == "LIST":
        name = (node.tag.referenced_object or node.tag).value.value
        members[name.decode(errors="replace")], node = node.value
    return members


def _is_frame(node: Node) -> bool:
    classes = _pairs(node.attributes).get("class")
    return classes is not None and any(one.value == b"data.frame" for one in classes.value)


def _members(node: Node, convert: Convert) -> list[tuple[str, Node]]:
    """Return the members of a list or a data frame, each with its name."""
    names = _pairs(node.attributes).get("names") if node.info.type.name == "VEC" else None
    return list(zip(map(str, convert(names)), node.value)) if names else []


def read_r(path: Path, pick: Callable[[list[str]], str]) -> pd.DataFrame:
    """Read the data frame that `pick` chooses, given the names of all that the file holds."""
    with path.open("rb") as file:
        compressor = COMPRESSORS.get(file.read(2))
    with compressor.open(path) if compressor else path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    require_size(path, len(content))
    with warnings.catch_warnings(action="ignore"):  # of classes that it reads as plain values
        parsed = parse_data(content)
        constructors = {**DEFAULT_CLASS_MAP, "integer64": _integers}
        convert = SimpleConverter(constructors, default_encoding=parsed.extra.encoding).convert
        top = parsed.object
        objects = {"": top} if _is_frame(top) else _pairs(top) or dict(_members(top, convert))
        frame = objects[pick([name for name, one in objects.items() if _is_frame(one)])]
        names = convert(_pairs(frame.attributes)["row.names"])
        rows = abs(int(names[1])) if np.ma.is_masked(names) else len(names)  # as in c(NA, -rows)
        columns = list(_columns(frame, convert, rows))
    table = pd.concat([column for column, _ in columns], axis=1) if columns else pd.DataFrame()
    table.attrs[VALUE_LABELS] = {column.name: labels for column, labels in columns if labels}
    return table


def _columns(
    frame: Node, convert: Convert, rows: int, prefix: str = ""
) -> Iterator[tuple[pd.Series, dict]]:
    """Yield each column with its labels. Those of a data frame within are named after a dot."""
    for name, node in _members(frame, convert):
        if _is_frame(node):
            yield from _columns(node, convert, rows, f"{prefix}{name}.")
            continue
        try:
            column, labels = _column(node, convert, rows)
        except Exception:  # rdata has errors of every type, and the study may not need this column
            column, labels = pd.Series([f"{UNREADABLE}is an R object, not a value"] * rows), {}
        yield column.rename(prefix + name), labels


def _column(node: Node, convert: Convert, rows: int) -> tuple[pd.Series, dict]:
    """Return a column without the values that it declares missing, and its labels."""
    _order_by_rows(node)
    values, about = convert(node), _pairs(node.attributes)
    if "dim" in about and not isinstance(values, list):  # a matrix, such as `scale` returns
        matrix = np.asanyarray(values).reshape(rows, -1)
        values = matrix[:, 0] if matrix.shape[1] == 1 else list(matrix)
    if isinstance(values, dict):  # a list with names
        values = [convert(one) for one in node.value]
    if isinstance(values, np.ndarray) and values.dtype.kind in "ib":
        column = pd.Series(np.ma.array(values).tolist(), range(rows), object).convert_dtypes()
    else:
        column = pd.Series(
            values if isinstance(values, list | pd.Categorical) else np.array(values)
        )
    if len(column) != rows:
        raise ValueError("it is not one value for each row")
    if "na_values" in about:
        column = column.mask(column.isin(np.array(convert(about["na_values"]))))
    if "na_range" in about:
        column = column.mask(column.between(*convert(about["na_range"])).fillna(False))
    if "labels" not in about or "names" not in (codes := _pairs(about["labels"].attributes)):
        return column, {}
    return column, dict(zip(np.array(convert(about["labels"])).tolist(), convert(codes["names"])))


def _order_by_rows(node: Node) -> None:
    """Put the cells of each matrix of lists in order by rows, in place.

    R stores a matrix by columns. For a matrix of lists, rdata drops the shape and so would
    transpose every graph.
    """
    if node.info.type.name != "VEC":
        return
    if (shape := _pairs(node.attributes).get("dim")) and len(shape.value) == 2:
        rows = int(shape.value[0])
        node.value[:] = [cell for row in range(rows) for cell in node.value[row::rows]]
    for child in node.value:
        _order_by_rows(child)
