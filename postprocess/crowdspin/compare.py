"""crowdspin-compare: do two results agree? docs/report.md states the rules."""

import argparse
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .errors import exit_status
from .result import Array, Result

DEFAULT_TOLERANCE = 0.01
_STANDARD_ERRORS = 5.0
_ERROR_FACTOR = 4.0  # Error bars from a few replicas are themselves this uncertain.
_ROUNDING = 1e-9
# On another CPU, rounding flips a few of millions of links, and so moves some surrogates' values.
_LARGE_DATASET = 100_000
_OUTLIER_SHARE = 1e-3
_PER_SURROGATE = re.compile(r"/range/.*|.*/surrogate_[^/]*")
_BLOCK_VALUES = 1 << 22
_BUILD = ("version", "commit", "libraries", "cpu_target", "cpu_model")
_INPUT_GROUPS = ("/series/", "/network/")


@dataclass(frozen=True)
class Comparison:
    exact: bool
    datasets: int
    differences: list[str]

    @property
    def agree(self) -> bool:
        return not self.differences


def same_build(first: Result, second: Result) -> bool:
    """Whether one build made both on one type of CPU, which promises equal bits."""
    def build(result: Result) -> list[str]:
        paths = (f"/provenance/{name}" for name in _BUILD)
        return [result.text(path) for path in paths if path in result]
    return build(first) == build(second)


def _blocks(shape: tuple[int, ...]) -> Iterator[Any]:
    """Slices of the first axis, so that a dataset larger than memory can be compared."""
    if not shape:
        yield ()
    elif 0 not in shape:
        rows = max(1, _BLOCK_VALUES // math.prod(shape[1:]))
        yield from (slice(start, start + rows) for start in range(0, shape[0], rows))


@dataclass(frozen=True)
class _Pair:
    first: Result
    second: Result
    tolerance: float | None  # None asks for equal bits.

    def _read(self, name: str, block: Any) -> tuple[Array, Array]:
        return (np.atleast_1d(self.first.array(name, block)),
                np.atleast_1d(self.second.array(name, block)))

    def _has_like(self, sibling: str, name: str) -> bool:
        return all(sibling in result and result.shape(sibling) == result.shape(name)
                   for result in (self.first, self.second))

    def _allowance(self, name: str, block: Any, a: Array, b: Array, tolerance: float) -> Array:
        """How far apart each pair of values may lie."""
        larger = np.maximum(abs(a), abs(b))
        scale = np.max(larger, where=np.isfinite(larger), initial=0.0)
        surrogates = [result.option("surrogates") for result in (self.first, self.second)]
        allowed: Array
        if name.startswith(_INPUT_GROUPS):
            allowed = _ROUNDING * larger
        elif self._has_like(f"{name}_error", name):
            errors = np.nan_to_num(np.hypot(*self._read(f"{name}_error", block)))
            allowed = _STANDARD_ERRORS * errors + _ROUNDING * scale
        elif name.endswith("_error") and self._has_like(name.removesuffix("_error"), name):
            values = np.nan_to_num(self._read(name.removesuffix("_error"), block)[0], posinf=0)
            allowed = larger * (1 - 1 / _ERROR_FACTOR) + tolerance * np.max(abs(values))
        elif _PER_SURROGATE.fullmatch(name) and len(a) > 1:
            a, b = (np.where(np.isfinite(each), each, 0) for each in (a, b))
            error = np.sqrt((a.var(0, ddof=1) + b.var(0, ddof=1)) / len(a))
            agree = abs(a.mean(0) - b.mean(0)) <= _STANDARD_ERRORS * error
            allowed = np.where(agree, np.inf, tolerance * scale)
        elif name.endswith("p_value") and all(count.isdigit() for count in surrogates):
            step = sum(1 / (1 + int(count)) for count in surrogates)
            mean = (a + b) / 2
            allowed = _STANDARD_ERRORS * np.sqrt(mean * (1 - mean) * step) + _ROUNDING
        elif name.endswith(("p_value", "p_one_sided", "p_two_sided")):
            allowed = tolerance * larger
        else:
            allowed = np.full_like(larger, tolerance * scale)
        return allowed

    def _differing(self, name: str, block: Any, a: Array, b: Array) -> Array:
        differing: Array
        if a.dtype.kind not in "fiu" or b.dtype.kind not in "fiu":
            differing = a.astype(str) != b.astype(str)
            return differing
        differing = (a != b) & ~(np.isnan(a) & np.isnan(b))
        if self.tolerance is None:
            differing |= (a == 0) & (np.signbit(a) != np.signbit(b))
        elif differing.any():
            a, b = a.astype(float), b.astype(float)
            with np.errstate(invalid="ignore"):
                allowed = self._allowance(name, block, a, b, self.tolerance)
                differing &= ~(np.isfinite(a - b) & (abs(a - b) <= allowed))
        return differing

    def dataset_differences(self, name: str) -> Iterator[str]:
        shape = self.first.shape(name)
        if shape != self.second.shape(name):
            yield f"{name}: shape {list(shape)} against {list(self.second.shape(name))}"
            return
        total, example = 0, ""
        for block in _blocks(shape):
            a, b = self._read(name, block)
            if self.tolerance is None and a.dtype != b.dtype and a.dtype.kind != "U":
                yield f"{name}: type {a.dtype} against {b.dtype}"
                return
            differing = self._differing(name, block, a, b)
            total += int(differing.sum())
            if total and not example:
                at = [int(index) for index in np.unravel_index(differing.argmax(), a.shape)]
                example = f"{a[tuple(at)].item()!r} against {b[tuple(at)].item()!r}"
                if shape:
                    example = f"first at {[at[0] + block.start, *at[1:]]}: {example}"
        may_have_outliers = (self.tolerance is not None and math.prod(shape) >= _LARGE_DATASET
                             and not name.startswith(_INPUT_GROUPS))
        if total > (_OUTLIER_SHARE * math.prod(shape) if may_have_outliers else 0):
            share = f"{total} of {math.prod(shape)} values differ, " if shape else ""
            yield f"{name}: {share}{example}"

    def attribute_differences(self, name: str) -> Iterator[str]:
        a, b = self.first.attributes(name), self.second.attributes(name)
        for key in sorted(a.keys() | b.keys()):
            if repr(a.get(key)) != repr(b.get(key)):
                yield f"{name}: attribute {key} is {a.get(key)!r} against {b.get(key)!r}"


def compare(first: Path | str, second: Path | str, exact: bool | None = None,
            tolerance: float = DEFAULT_TOLERANCE) -> Comparison:
    """Compare all but /provenance. Unless `exact` says, the builds and CPUs decide how strictly."""
    results = Result(first), Result(second)
    exact = same_build(*results) if exact is None else exact
    pair = _Pair(*results, None if exact else tolerance)
    a, b = ({name: is_dataset for name, is_dataset in result.contents().items()
             if name.split("/")[1] != "provenance"} for result in results)
    differences: list[str] = []
    for name in sorted(a.keys() | b.keys()):
        if name not in a or name not in b:
            differences.append(f"{name}: only in {first if name in a else second}")
        elif a[name] != b[name]:
            differences.append(f"{name}: a dataset in one file and a group in the other")
        else:
            differences += pair.attribute_differences(name)
            differences += pair.dataset_differences(name) if a[name] else ()
    return Comparison(exact, sum(a.values()), differences)


def _changed_settings(first: Result, second: Result) -> Iterator[str]:
    """What may explain a disagreement."""
    for name in first.children("/provenance/options"):
        if name != "output" and first.option(name) != second.option(name):
            yield f"--{name} was {first.option(name)!r} against {second.option(name)!r}"
    checksums = "/provenance/checksums"
    if checksums in first and checksums in second:
        if first.text(checksums) != second.text(checksums):
            yield "the input files differ"


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="crowdspin-compare", allow_abbrev=False,
        description="Compare two results outside /provenance: bit for bit if one build made both "
                    "on one type of CPU, and otherwise within their errors.",
        epilog="Exit status: 0 they agree, 1 they disagree, 2 bad usage or input.")
    parser.add_argument("first", type=Path, metavar="A.h5")
    parser.add_argument("second", type=Path, metavar="B.h5")
    rule = parser.add_mutually_exclusive_group()
    rule.add_argument("--exact", action="store_const", const=True, help="always bit for bit")
    rule.add_argument("--within-errors", action="store_const", const=False, dest="exact",
                      help="always within errors")
    parser.add_argument("--tolerance", type=float, default=DEFAULT_TOLERANCE, metavar="SHARE",
                        help="within errors, for a dataset that has none: the allowed difference "
                             "as a share of its largest value (default: %(default)s)")
    arguments = parser.parse_args()
    if not 0 <= arguments.tolerance < 1:
        parser.error("--tolerance must be at least 0 and below 1")

    def work() -> int:
        outcome = compare(arguments.first, arguments.second, arguments.exact, arguments.tolerance)
        how = "bit for bit" if outcome.exact else "within errors"
        if outcome.agree:
            print(f"The results agree {how} ({outcome.datasets} datasets).")
            return 0
        print(f"The results disagree, compared {how}:", *outcome.differences, sep="\n  ")
        for change in _changed_settings(Result(arguments.first), Result(arguments.second)):
            print(f"Note: {change}.")
        return 1
    return exit_status(parser.prog, work)
