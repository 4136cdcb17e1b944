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
    occupancy = result.array("/landscape/occupancy")
    visited = np.argsort(-occupancy, kind="stable")[:np.count_nonzero(occupancy)]
    occupied = np.count_nonzero(occupancy >= 0.001)
    others = count(energy.size - visited.size, "such state")
    section.paragraph(
        "A state is metastable if every single flip would raise its energy. Its basin is the "
        f"states whose steepest descent ends there. The data visit {count(visited.size, 'basin')}"
        + (f", and {occupied:,} with 0.1% of the samples or more." if occupied < visited.size
           else ".")
        + (f" The model also has {'' if result.integer('/landscape/all_minima') else 'at least '}"
           f"{others} that no sample is near: its own extrapolation, and no finding."
           if visited.size < energy.size else "")
        + ("" if exact else " At this size, basins are sampled and barriers are upper bounds."))
    if occupied > 1:
        drawn = visited[:min(occupied, _MOST_DRAWN)]
        _disconnectivity(result, np.sort(drawn), minima, energy, section)
        _basins_over_time(result, drawn, section)
    tabulate_minima(result, section, "minima", "Metastable states, numbered from the deepest.",
                    {"number": np.arange(1, energy.size + 1)}, "/landscape/minima")


def tabulate_minima(result: Result, section: Section, name: str, caption: str,
                    labels: dict[str, Any], states: str, model: Array | int = 0) -> None:
    """`states` is the dataset of their spins, beside which their other properties lie.

    `model` numbers the model of each state, if there are several.
    """
    up, group = result.array(states) > 0, parent(states)
    paths = {"occupancy": "occupancy", "visits": "visits", "dwell time (samples)": "dwell_time",
             "energy": "energy", "probability": "probability",
             "basin, steepest": "steepest_basin", "basin, random": "random_basin"}
    columns = {**labels, "up spins": up.sum(axis=1),
               **{header: result.array(group + path) for header, path in paths.items()
                  if group + path in result},
               "state": ["".join(row) for row in np.where(up, "●", "○")]}
    occupancy = columns["occupancy"]
    order = np.lexsort((-occupancy, model + 0 * occupancy, occupancy == 0))
    section.table(name, f"{caption} Those that the data visit come first. ● is an up spin. The "
                  "occupancy is the share of the samples whose descent ends there, and a basin the "
                  "share of all states. The dwell time is the mean length of a visit.",
                  {header: np.asarray(values)[order] for header, values in columns.items()},
                  rows_shown=int(np.clip(np.count_nonzero(occupancy), 1, 12)))
    if group + "passage_count" in result and result.shape(group + "passage_count")[0]:
        counts = result.array(group + "passage_count")
        often = np.argsort(-counts.astype(int), kind="stable")
        ends = {end: result.array(f"{group}passage_{end}")[often] for end in ("from", "to")}
        section.table(f"{name}-passages", "How often the samples pass from one basin straight "
                      "into another.", {
                          **{header: np.asarray(values)[ends["from"]]
                             for header, values in labels.items() if header != "number"},
                          **{end: labels["number"][places] for end, places in ends.items()},
                          "passages": counts[often]}, rows_shown=8)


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


def _saddles_among(result: Result, shown: Array) -> list[tuple[int, int, float]]:
    """The forks that join these minima, which are named by their places in `shown`."""
    holder = {minimum: place for place, minimum in enumerate(shown.tolist())}  # By valley.
    forks = []
    for deeper, shallower, height in zip(*(result.array(f"/landscape/saddle_{part}").tolist()
                                           for part in ("deeper", "shallower", "energy"))):
        if shallower not in holder:
            continue
        joining = holder.pop(shallower)
        if holder.setdefault(deeper, joining) != joining:
            forks.append((holder[deeper], joining, height))
    return forks


def _disconnectivity(result: Result, shown: Array, minima: Array, energy: Array,
                     section: Section) -> None:
    minima, energy, saddles = minima[shown], energy[shown], _saddles_among(result, shown)
    order, lines = tree(energy, saddles)
    names = result.texts("/series/channel")

    @section.figure("disconnectivity", f"The {energy.size} most occupied states. Branches join at "
                    "the lowest energy at which single flips connect them. Below are each state's "
                    "spins, dark where up.", height=5.0, width=min(8, 3.6 + 0.35 * energy.size))
    def draw(figure: Figure) -> None:
        top, bottom = figure.subplots(2, sharex=True, height_ratios=(3, 2))
        top.add_collection(LineCollection(lines, colors=INK, linewidths=1.2))
        top.plot(energy[order], "o", color=BLUE)
        top.set(ylabel="energy")
        bottom.imshow(minima[order].T, cmap=ListedColormap([NULL_RANGE, BLUE]), vmin=-1, vmax=1,
                      interpolation="nearest")
        bottom.vlines(np.arange(energy.size - 1) + 0.5, -0.5, len(names) - 0.5, color="white")
        bottom.set_xticks(range(energy.size), [str(minimum + 1) for minimum in shown[order]])
        places = range(0, len(names), -(-len(names) // 15))
        bottom.set_yticks(places, [label(names[i], 16) for i in places])
        bottom.set(xlabel="metastable state")


def _basins_over_time(result: Result, drawn_basins: Array, section: Section) -> None:
    shown = drawn_basins.size

    @section.figure("basins", "The basins that the samples lie in, over the record.",
                    height=1.5 + 0.09 * shown)
    def draw(figure: Figure) -> None:
        row_of = np.full(result.shape("/landscape/energy")[0] + 1, -1)  # The last is for no basin.
        row_of[drawn_basins] = np.arange(shown)
        basin = row_of[result.array("/landscape/sample_basin")]
        bins = min(basin.size, 300)
        column = np.arange(basin.size) * bins // basin.size
        drawn = basin >= 0
        counts = np.bincount(basin[drawn] * bins + column[drawn], minlength=shown * bins)
        axes = figure.subplots()
        image = axes.imshow(counts.reshape(shown, bins) / np.bincount(column), cmap="Blues", vmin=0,
                            extent=(0, basin.size, shown + 0.5, 0.5), interpolation="nearest")
        axes.set(xlabel="sample", ylabel="state")
        axes.set_yticks(range(1, shown + 1), [str(minimum + 1) for minimum in drawn_basins],
                        fontsize=8 if shown < 13 else 6)
        figure.colorbar(image, label="share of samples")
