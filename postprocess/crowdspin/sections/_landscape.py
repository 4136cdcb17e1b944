"""A model's metastable states, and the barriers between them."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ..result import Array, Result
from ..section import Section
from ..style import BLUE, INK, NULL_RANGE, count, label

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
    digits = (minima > 0).astype(np.uint8) + ord("0")
    section.table("minima", "Metastable states, deepest first. A basin is a share of all states, "
                  "and the occupancy is a share of the samples.", {
                      "number": np.arange(1, energy.size + 1),
                      "up spins": (minima > 0).sum(axis=1), "energy": energy,
                      "probability": result.array("/landscape/probability"),
                      "basin, steepest": result.array("/landscape/steepest_basin"),
                      "basin, random": result.array("/landscape/random_basin"),
                      "occupancy": result.array("/landscape/occupancy"),
                      "state": [f"[{row.tobytes().decode()}]" for row in digits]}, rows_shown=12)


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
