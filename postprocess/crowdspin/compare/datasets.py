"""The differences between one dataset in two results."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..result import Result
from ..sources import Array
from .allowances import Allowance, Allowances

_CACHED_VALUES = 1 << 17
_BLOCK_VALUES = 1 << 22


def _row_blocks(shape: tuple[int, ...], values: int) -> Iterator[Any]:
    """Slices of the first axis, so that a dataset larger than memory can be compared."""
    if not shape:
        yield ()
    elif 0 not in shape:
        rows = max(1, values // math.prod(shape[1:]))
        yield from (slice(start, start + rows) for start in range(0, shape[0], rows))


def _small_blocks(shape: tuple[int, ...]) -> Iterator[Any]:
    """Parts that fit in the cache, however long a row is."""
    axis = next(axis for axis in range(len(shape) + 1)
                if math.prod(shape[axis + 1:]) <= _CACHED_VALUES)
    for outer in np.ndindex(shape[:axis]):
        for rows in _row_blocks(shape[axis:], _CACHED_VALUES):
            yield (*outer, rows) if shape else ()


def have_same_bytes(first: Result, second: Result, name: str) -> bool:
    shape = first.shape(name)
    parts = ((first.array(name, block), second.array(name, block))
             for block in _small_blocks(shape))
    return shape == second.shape(name) and all(
        a.dtype == b.dtype and a.tobytes() == b.tobytes() for a, b in parts)


def _unequal(a: Array, b: Array) -> Array:
    unequal = (a != b) & ~(np.isnan(a) & np.isnan(b))
    return np.asarray(unequal | (a == 0) & (np.signbit(a) != np.signbit(b)))


def _beyond(a: Array, b: Array, allowance: Allowance) -> Array:
    """The values that lie too far apart; all that differ, if together they do."""
    unequal = _unequal(a, b) & (a != b)
    with np.errstate(invalid="ignore", divide="ignore"):
        used = np.where(unequal, abs(a - b) / allowance.each, 0.0)
    used[np.isnan(used)] = 1 if allowance.gaps_may_move else math.inf
    return np.asarray(unequal if np.minimum(used, 1).mean() > allowance.mean else used > 1)


def dataset_difference(first: Result, second: Result, name: str,
                       allowances: Allowances | None) -> str:
    """In words; empty if there is none. Without allowances, the bits must be equal."""
    shape = first.shape(name)
    if shape != second.shape(name):
        return f"shape {list(shape)} against {list(second.shape(name))}"
    total, example = 0, ""
    for block in _row_blocks(shape, _BLOCK_VALUES):
        a, b = (np.atleast_1d(result.array(name, block)) for result in (first, second))
        if a.dtype.kind not in "fiu" or b.dtype.kind not in "fiu":
            differing = a.astype(str) != b.astype(str)
        elif allowances:
            x, y = a.astype(float), b.astype(float)
            differing = _beyond(x, y, allowances.of(name, block, x, y))
        elif a.dtype != b.dtype:
            return f"type {a.dtype} against {b.dtype}"
        else:
            differing = _unequal(a, b)
        total += int(differing.sum())
        if total and not example:
            at = [int(index) for index in np.unravel_index(differing.argmax(), a.shape)]
            example = f"{a[tuple(at)].item()!r} against {b[tuple(at)].item()!r}"
            if shape:
                example = f"first at {[at[0] + block.start, *at[1:]]}: {example}"
    return f"{total} of {math.prod(shape)} values differ, {example}" if total and shape else example
