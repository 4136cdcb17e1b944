"""What the sections on the cooperation model share."""

from pathlib import PurePath

import numpy as np
from matplotlib.axes import Axes

from ..result import Result
from ..sources import Array
from ..style import count, label

TURMOIL = "turmoil T"
COOPERATION = "cooperation N_C / n"
INTERVAL = 1.96  # errors to each side of a 95% interval
PLACED = {"random": "placed at random", "degree": "placed by degree",
          "attention": "placed by the attention that they get", "best": "in the best set"}


def network_name(result: Result) -> str:
    return label(PurePath(result.option("network")).name, 32)


def describe_group(result: Result) -> str:
    nodes, ties, defectors = (result.integer(f"/network/{name}")
                              for name in ("nodes", "ties", "defectors"))
    return (f"{network_name(result)}: {count(nodes, 'node')}, {count(ties, 'tie')} and "
            f"{count(defectors, 'unconditional defector')}, on the {result.option('energy')} "
            "energy scale.")


def burst_rule(result: Result) -> str:
    return (f"A burst has come when {float(result.option('burst-share')):.0%} of the "
            "conditional cooperators first cooperate at once.")


def list_names(names: list[str], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(label(name, 40) for name in names[:most]) + more


def part_columns(result: Result, part: str, order: Array) -> dict[str, Array | list[str]]:
    """What the nodes or the communities are, in this order."""
    names = result.array(f"/{part}/name")
    columns: dict[str, Array | list[str]] = {part: names[order]}
    if part == "community":
        nodes, of_node = result.array("/node/name"), result.array("/node/community")
        columns["size"] = result.array("/community/size")[order]
        columns["members"] = [list_names(nodes[of_node == k].tolist(), 40) for k in order]
        return columns
    if "/node/degree" in result:
        columns["degree"] = result.array("/node/degree")[order]
    if "/community" in result:
        of_node = result.array("/node/community")[order]
        columns["community"] = result.array("/community/name")[of_node]
    return columns


def draw_estimate(axes: Axes, x: Array, result: Result, path: str, colour: str,
                  name: str = "") -> None:
    """A curve with its 95% band, or points with bars where there are few."""
    order = x.argsort()
    value = result.array(path)[order]
    margin = INTERVAL * np.nan_to_num(result.array(f"{path}_error")[order])
    if x.size < 12:
        axes.errorbar(x[order], value, margin, fmt="o-", color=colour, label=name)
    else:
        axes.plot(x[order], value, color=colour, label=name)
        axes.fill_between(x[order], value - margin, value + margin, color=colour, alpha=0.25,
                          linewidth=0)
    # The band for a burst that no replica showed can dwarf the curve.
    span = np.ptp(value) if np.isfinite(value).all() else 0
    if span > 0 and margin.max() > span:
        axes.set_ylim(value.min() - 0.1 * span, value.max() + 0.5 * span)
