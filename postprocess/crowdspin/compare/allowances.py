"""How far rounding on another CPU, or in other libraries, can move a result of the same seed.

Each dataset declares its kind of drift. include/crowdspin/tasks/catalogue.hpp lists them.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..result import Result
from ..sources import Array

_INPUT_ROUNDING = 1e-9
_ROUNDING = 1e-4  # Single precision, 1e-7, in a sum of a million terms.
_FLIPS = 0.01  # The least that flipped links are allowed, however long the record.
_STANDARD_ERRORS = 5.0
_ERROR_FACTOR = 4.0  # Error bars from a few replicas are themselves this uncertain.
_CROSSINGS = 2  # Surrogates that lay so near the data's value that they changed sides.
_FLIPPED_PAIRS = 3
_RERANKED = 0.03  # Ten samples of a thousand in another class move a chance entropy by less.
# A flip also moves a class's break or sends a sampler another way, which adds to a statistic a part
# of the chance that its surrogates show.
_NULL_DEVIATIONS = 0.5


class Allowance(NamedTuple):
    each: Array | float
    mean: float = math.inf  # Of the differences, each as a share of what it is allowed.
    gaps_may_move: bool = False


def _finite(values: Array) -> Array:
    return np.where(np.isfinite(values), values, 0.0)


def _as_drawn_anew(deviation: Array, least: float) -> Allowance:
    """Rounding can turn a surrogate into another one, √2 deviations away, but does so rarely.

    Were all drawn anew, their mean distance would be 2/√π deviations; a tenth of that passes.
    """
    reach = _STANDARD_ERRORS * math.sqrt(2)
    return Allowance(reach * deviation + least, 0.1 * 2 / math.sqrt(math.pi) / reach, True)


def _deviation_of_rows(values: Array) -> Array:
    """Of each column, or of the typical one if that is more: a few rows may agree by chance."""
    known = np.maximum(np.isfinite(values).sum(0), 1)
    variance = (_finite(values - _finite(values).sum(0) / known) ** 2).sum(0) / known
    return np.asarray(np.sqrt(np.maximum(variance, variance.mean())))


class Allowances:
    def __init__(self, first: Result, second: Result, tolerance: float | None) -> None:
        self._results = first, second
        self._tolerance = tolerance
        count = first.option("surrogates")
        self._p_step = 1 / (1 + float(count)) if count else 0.0
        self._has_links = "/sync/period" in first
        self._flips = _ROUNDING
        if self._has_links:  # A flip changes one cycle of a link.
            cycle = first.array("/sync/period").max() / first.shape("/series/values")[-1]
            self._flips = max(_FLIPS, float(cycle))
        shares, solver = "/bands/linked_share", "/models/solver"
        same_spins = self._has_like(shares, shares) and np.array_equal(*self._read(shares, ()))
        # Beyond the exact solver, rounding alone moves a fit and sends its sampler another way.
        self._is_exact = solver not in first or first.text(solver).startswith("newton")
        self._models_move = self._has_links and not (same_spins and self._is_exact)

    def _read(self, name: str, block: Any) -> tuple[Array, Array]:
        a, b = (np.atleast_1d(result.array(name, block)) for result in self._results)
        return a, b

    def _has_like(self, sibling: str, name: str) -> bool:
        return all(sibling in result and result.shape(sibling) == self._results[0].shape(name)
                   for result in self._results)

    def _declaration(self, name: str) -> dict[str, Any]:
        return self._results[1].declaration(name) or self._results[0].declaration(name)

    def can_compare(self, name: str) -> bool:
        match self._declaration(name).get("drift"):
            case "quotation":
                return False
            case "spin-fit":  # Very unlike parameters can fit within a sampler's noise.
                return self._is_exact
            case "spin-jumps" | "redrawn-ranks":
                return not self._models_move
        return True

    def _share(self, drift: str) -> float:
        if self._tolerance is not None:
            return self._tolerance
        if drift in ("spins", "spin-fit", "spin-jumps"):
            return self._flips if self._models_move else _ROUNDING
        if drift == "reranked" or drift == "counted-p" and "/transfer/entropy" in self._results[0]:
            return _RERANKED
        return _ROUNDING if drift == "rounding" else self._flips

    def of(self, name: str, block: Any, a: Array, b: Array) -> Allowance:
        """For the values `a` and `b`, which are the part `block` of a dataset."""
        declaration = self._declaration(name)
        drift, null = declaration.get("drift", "rounding"), declaration.get("surrogates", "")
        larger, share = _finite(np.maximum(abs(a), abs(b))), self._share(drift)
        scale = float(min(abs(_finite(a)).max(), abs(_finite(b)).max()))
        match drift:
            case "input":
                return Allowance(_INPUT_ROUNDING * larger)
            case "absolute":
                return Allowance(share)
            case "relative":
                return Allowance(share * larger)
            case "estimate" if self._has_like(f"{name}_error", name):
                errors = _finite(np.hypot(*self._read(f"{name}_error", block)))
                return Allowance(_STANDARD_ERRORS * errors + _ROUNDING * scale)
            case "error":
                estimate = name.removesuffix("_error").removesuffix("_standard")
                values = _finite(self._read(estimate, block)[0])
                return Allowance(larger * (1 - 1 / _ERROR_FACTOR) + share * abs(values).max())
            case "counted-p":
                spread = np.sqrt(abs((a + b) * (2 - a - b))) / 2
                return Allowance(_CROSSINGS * self._p_step + _STANDARD_ERRORS * share * spread)
            case "redrawn-series":
                return _as_drawn_anew(a.std(-1, keepdims=True), _ROUNDING * scale)
            case "redrawn" | "redrawn-ranks" | "redrawn-share" if len(a) > 1:
                deviation = np.minimum(_deviation_of_rows(a), _deviation_of_rows(b))
                # A share may be nothing but rounding.
                return _as_drawn_anew(deviation, _ROUNDING * max(scale, drift == "redrawn-share"))
            case "link-counts":
                return Allowance(_FLIPPED_PAIRS, share * _finite(a).mean() / _FLIPPED_PAIRS)
            case "link-effect" | "spin-effect":
                jump = _NULL_DEVIATIONS * (self._models_move and drift == "spin-effect")
                return Allowance((share + _CROSSINGS * self._p_step) * (1 + larger) + jump)
            case "spins" if self._models_move and null and null in self._results[0]:
                deviation = _deviation_of_rows(self._results[0].array(null))[block]
                return Allowance(share * scale + _NULL_DEVIATIONS * deviation)
        return Allowance(share * scale)
