"""A model's metastable states, and the barriers between them."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ..datasets import parent
from ..result import Result
from ..section import Section
from ..sources import Array
from ..style import BLUE, INK, NULL_RANGE, count, label

LARGEST_ENTROPY = 7  # spins; larger subsets have more states than a record can show
_MOST_DRAWN = 24

Segment = list[tuple[float, float]]


def describe_landscape(result: Result, section: Section) -> None:
    section.heading("Metastable states")
    minima, energy = result.array("/landscape/minima"), result.array("/landscape/energy")
    if not energy.size:
        section.paragraph("No state is strictly lower than all its neighbours.")
        return
    exact = result.integer("/landscape/exact_basins")
    section.paragraph(
        ("The model has " if result.integer("/landscape/all_minima") else "Descents found ")
        + f"{count(energy.size, 'state')} that every single flip would raise in energy."
        + ("" if exact else " At this size, basins are sampled and barriers are upper bounds."))
    if energy.size > 1:
        _disconnectivity(result, minima[:_MOST_DRAWN], energy[:_MOST_DRAWN], section)
        _basins_over_time(result, min(energy.size, _MOST_DRAWN), section)
    tabulate_minima(result, section, "minima", "Metastable states, deepest first.",
                    {"number": np.arange(1, energy.size + 1)}, "/landscape/minima")


def tabulate_minima(result: Result, section: Section, name: str, caption: str,
                    labels: dict[str, Any], states: str) -> None:
    """`states` is the dataset of their spins, beside which their other properties lie."""
    up, group = result.array(states) > 0, parent(states)
    columns = {"energy": "energy", "probability": "probability",
               "basin, steepest": "steepest_basin", "basin, random": "random_basin",
               "occupancy": "occupancy"}
    section.table(name, f"{caption} ● is an up spin. A basin is the share of all states whose "
                  "descent ends there, and the occupancy is the share of the samples in it.", {
                      **labels, "up spins": up.sum(axis=1),
                      **{header: result.array(group + path) for header, path in columns.items()},
                      "state": ["".join(row) for row in np.where(up, "●", "○")]}, rows_shown=12)


def tree(energy: Array, saddles: list[tuple[int, int, float]]) -> tuple[list[int], list[Segment]]:
    """The minima from left to right, and the lines of their disconnectivity graph."""
    members = {minimum: [minimum] for minimum in range(energy.size)}
    for deeper, shallower, _ in saddles:
        members[deeper] += members.pop(shallower)
    order = [minimum for valley in members.values() for minimum in valley]
    tips = {minimum: (float(x), float(energy[minimum])) for x, minimum in enumerate(order)}
    lines = []
    for deeper, shallower, height in saddles:
        left, right = tips[deeper], tips[shallower]
        lines.append([left, (left[0], height), (right[0], height), right])
        tips[deeper] = ((left[0] + right[0]) / 2, height)
    return order, lines


def _disconnectivity(result: Result, minima: Array, energy: Array, section: Section) -> None:
    # A valley is named by its deepest minimum, so dropping the shallow ones leaves a whole tree.
    saddles = [saddle for saddle in zip(*(result.array(f"/landscape/saddle_{part}").tolist()
                                          for part in ("deeper", "shallower", "energy")))
               if saddle[1] < energy.size]
    order, lines = tree(energy, saddles)
    names = result.texts("/series/channel")

    @section.figure("disconnectivity", f"The {energy.size} deepest states. Branches join at the "
                    "lowest energy at which single flips connect them. Below are each state's "
                    "spins, dark where up.", height=5.0, width=min(8, 3.6 + 0.35 * energy.size))
    def draw(figure: Figure) -> None:
        top, bottom = figure.subplots(2, sharex=True, height_ratios=(3, 2))
        top.add_collection(LineCollection(lines, colors=INK, linewidths=1.2))
        top.plot(energy[order], "o", color=BLUE)
        top.set(ylabel="energy")
        bottom.imshow(minima[order].T, cmap=ListedColormap([NULL_RANGE, BLUE]), vmin=-1, vmax=1,
                      interpolation="nearest")
        bottom.vlines(np.arange(energy.size - 1) + 0.5, -0.5, len(names) - 0.5, color="white")
        bottom.set_xticks(range(energy.size), [str(minimum + 1) for minimum in order])
        places = range(0, len(names), -(-len(names) // 15))
        bottom.set_yticks(places, [label(names[i], 16) for i in places])
        bottom.set(xlabel="metastable state")


def _basins_over_time(result: Result, shown: int, section: Section) -> None:
    @section.figure("basins", "The basins that the samples lie in, over the record.",
                    height=1.5 + 0.09 * shown)
    def draw(figure: Figure) -> None:
        basin = result.array("/landscape/sample_basin")
        bins = min(basin.size, 300)
        column = np.arange(basin.size) * bins // basin.size
        drawn = (basin >= 0) & (basin < shown)
        counts = np.bincount(basin[drawn] * bins + column[drawn], minlength=shown * bins)
        axes = figure.subplots()
        image = axes.imshow(counts.reshape(shown, bins) / np.bincount(column), cmap="Blues", vmin=0,
                            extent=(0, basin.size, shown + 0.5, 0.5), interpolation="nearest")
        axes.set(xlabel="sample", ylabel="state", yticks=range(1, shown + 1, 1 + shown // 13))
        figure.colorbar(image, label="share of samples")
