"""Dependence at the same sample, which has no direction."""

import numpy as np

from ...result import Result
from ...section import Section
from ...sources import Array
from ...style import count


def _pairs(result: Result) -> tuple[Array, Array]:
    """The significant ones, the most correlated first."""
    if "/undelayed/p_value" not in result:
        return np.zeros(0, int), np.zeros(0, int)
    significant = result.array("/undelayed/p_value") <= float(result.option("significance"))
    first, second = np.nonzero(np.triu(significant, 1))
    order = np.argsort(-abs(result.array("/undelayed/correlation")[first, second]), kind="stable")
    return first[order], second[order]


def verdict(result: Result, section: Section) -> None:
    first, second = _pairs(result)
    if first.size:
        names = result.texts("/series/channel")
        section.verdict(
            "found", f"There is dependence without delay in {count(first.size, 'pair')}"
            f"{', most of all' if first.size > 1 else ':'} {names[first[0]]} and "
            f"{names[second[0]]}.",
            "What their pasts do not predict moves together within a sample. That has no "
            "direction: a shared source does it, and so does a flow that is faster than the "
            "samples.")


def show(result: Result, section: Section) -> None:
    pairs = _pairs(result)
    if pairs[0].size:
        names = np.array(result.texts("/series/channel"))
        section.table("undelayed", "Pairs that depend on each other without delay. The correlation "
                      "is that of the ranks of what their pasts leave, and the p-value is "
                      "corrected across all pairs.",
                      {"channel": names[pairs[0]].tolist(), "partner": names[pairs[1]].tolist(),
                       "correlation": result.array("/undelayed/correlation")[pairs],
                       "p": result.array("/undelayed/p_value")[pairs]}, rows_shown=10)
