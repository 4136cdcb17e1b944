"""crowdspin-compare: do two results agree? docs/report.md states the rules."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import exit_status
from ..result import Result
from .allowances import Allowances
from .datasets import dataset_difference, have_same_bytes

_BUILD = ("version", "commit", "libraries", "cpu_target", "cpu_model")
# These attributes only describe a dataset, and a later release may add or reword them.
_DESCRIBING = {"axes", "description", "drift", "surrogates"}


@dataclass(frozen=True)
class Comparison:
    exact: bool
    datasets: int
    differences: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)

    @property
    def agree(self) -> bool:
        return not self.differences


def same_build(first: Result, second: Result) -> bool:
    """Whether one build made both on one type of CPU, which promises equal bits."""
    def build(result: Result) -> list[str]:
        paths = (f"/provenance/{name}" for name in _BUILD)
        return [result.text(path) for path in paths if path in result]
    return build(first) == build(second)


def _attribute_differences(first: Result, second: Result, name: str) -> Iterator[str]:
    a, b = first.attributes(name), second.attributes(name)
    for key in sorted((a.keys() | b.keys()) - _DESCRIBING):
        if repr(a.get(key)) != repr(b.get(key)):
            yield f"{name}: attribute {key} is {a.get(key)!r} against {b.get(key)!r}"


def _findings(result: Result) -> dict[str, bool]:
    """Its contents, without the coordinates that only repeat them."""
    return {name: is_dataset for name, is_dataset in result.contents().items()
            if not is_dataset or result.attributes(name).get("drift") != "label"}


def _compare(first: Result, second: Result, allowances: Allowances | None) -> Comparison:
    a, b = _findings(first), _findings(second)
    outcome = Comparison(allowances is None, sum(a.values()))
    for name in sorted(a.keys() | b.keys()):
        if name not in a or name not in b:
            if all((name.rpartition("/")[0] or "/") in each for each in (a, b)):
                owner = first if name in a else second
                outcome.differences.append(f"{name}: only in {owner.path or owner.name}")
        elif a[name] != b[name]:
            outcome.differences.append(f"{name}: a dataset in one file and a group in the other")
        else:
            outcome.differences.extend(_attribute_differences(first, second, name))
            if not a[name] or have_same_bytes(first, second, name):
                continue
            if allowances and not allowances.can_compare(name):
                outcome.not_compared.append(name)
            elif difference := dataset_difference(first, second, name, allowances):
                outcome.differences.append(f"{name}: {difference}")
    return outcome


def compare(first: Result | Path | str, second: Result | Path | str, exact: bool | None = None,
            tolerance: float | None = None) -> Comparison:
    """Compare all but /provenance. Unless `exact` says, the builds and CPUs decide how strictly."""
    a, b = (each if isinstance(each, Result) else Result(each) for each in (first, second))
    with a.kept_open(), b.kept_open():
        exact = same_build(a, b) if exact is None else exact
        if a.command != b.command:
            return Comparison(exact, 0, [f"they come from {a.command} and {b.command}"])
        return _compare(a, b, None if exact else Allowances(a, b, tolerance))


def _changed_settings(first: Result, second: Result) -> Iterator[str]:
    """What may explain a disagreement."""
    if first.command != second.command:
        return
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
    parser.add_argument("--tolerance", type=float, metavar="SHARE",
                        help="within errors, for a dataset that has none: the allowed difference "
                             "as a share of its largest value (default: what rounding explains)")
    arguments = parser.parse_args()
    if not 0 <= (arguments.tolerance or 0) < 1:
        parser.error("--tolerance must be at least 0 and below 1")

    def work() -> int:
        outcome = compare(arguments.first, arguments.second, arguments.exact, arguments.tolerance)
        how = "bit for bit" if outcome.exact else "within errors"
        if outcome.agree:
            compared = outcome.datasets - len(outcome.not_compared)
            print(f"The results agree {how} ({compared} datasets).")
            if outcome.not_compared:
                print("These differ, and are not compared, since rounding can make them "
                      f"jump: {', '.join(outcome.not_compared)}.")
            return 0
        print(f"The results disagree, compared {how}:", *outcome.differences, sep="\n  ")
        for change in _changed_settings(Result(arguments.first), Result(arguments.second)):
            print(f"Note: {change}.")
        return 1
    return exit_status(parser.prog, work)
