"""NetworkX graphs and adjacency matrices, as the lists of ties that the library takes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .errors import InputError
from .frames import is_a
from .sources import Array

LARGEST_EDGE_ROW = 3  # A square array that is no wider may be a list of edges.


class Graph(NamedTuple):
    nodes: int
    names: list[str]
    ends: Array
    weights: Array
    directed: bool
    is_matrix: bool


def _from_networkx(graph: Any, weight_column: str | None) -> Graph:
    place = {node: number for number, node in enumerate(graph)}
    names = [str(node) for node in place]
    if len(set(names)) < len(names):
        raise InputError("two of its nodes are written alike, such as 1 and '1'. Rename one")
    ends: list[int] = []
    weights = []
    for first, second, weight in graph.edges(data=weight_column or "weight"):
        ends += place[first], place[second]
        weights.append(weight)
    if weight_column == "none" or weights.count(None) == len(weights):
        if weight_column not in (None, "none"):
            raise InputError(f"no edge has the attribute {weight_column!r} of `weight_column`")
        weights = []
    return Graph(len(names), names, np.array(ends, dtype=np.uint32),
                 np.array([1 if weight is None else weight for weight in weights], dtype=float),
                 graph.is_directed(), False)


def _from_entries(shape: tuple[int, ...], rows: Array, columns: Array, weights: Array) -> Graph:
    if len(shape) != 2 or shape[0] != shape[1] or weights.dtype.kind not in "biuf":
        raise InputError(f"an adjacency matrix is square and real, and this one is {shape} of "
                         f"{weights.dtype}")
    kept = weights != 0
    weights = weights[kept].astype(float)
    return Graph(shape[0], [], np.c_[rows[kept], columns[kept]],
                 weights[:0] if (weights == 1).all() else weights, False, True)


def to_graph(value: Any, weight_column: str | None, network_format: str | None) -> Graph | None:
    """None for what must be read as a table."""
    if is_a(value, "networkx", "Graph"):
        return _from_networkx(value, weight_column)
    if isinstance(value, Mapping):
        raise InputError("a dict may hold neighbours or columns. Give networkx.Graph(...) or "
                         "pandas.DataFrame(...) of it")
    if is_a(value, "scipy.sparse", "spmatrix") or is_a(value, "scipy.sparse", "sparray"):
        entries = value.tocoo(copy=True)
        entries.sum_duplicates()
        return _from_entries(entries.shape, entries.row, entries.col, entries.data)
    if (isinstance(value, np.ndarray) and value.ndim == 2 and network_format is None
            and value.shape[0] == value.shape[1] > LARGEST_EDGE_ROW):
        rows, columns = np.nonzero(value)
        return _from_entries(value.shape, rows, columns, np.asarray(value)[rows, columns])
    return None
