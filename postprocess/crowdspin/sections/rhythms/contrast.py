"""The bands in two conditions."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...section import Section
from ...style import BLUE, GREY, INK, ORANGE, label
from .alignment import ALIGNMENT
from .run import Run, interval_columns

# Each measure's dataset, its name, and its scale and unit in the figure.
_MEASURES = (("alignment", "alignment", 1, ""), ("link_rate", "link rate", 100, " (%)"))


def _levels(run: Run, axes: Axes, path: str, scale: float) -> None:
    places, values = np.arange(run.bands), scale * run.array(f"/contrast/{path}")
    for side, name in enumerate(run.result.texts("/contrast/condition")):
        axes.bar(places + 0.3 * side - 0.15, values[:, side], 0.28, color=(BLUE, ORANGE)[side],
                 label=label(name, 40))


def _difference(run: Run, axes: Axes, path: str, scale: float) -> None:
    places = np.arange(run.bands)
    colours = np.where(run.array("/contrast/p_value") <= run.level, INK, GREY)
    low, high = scale * run.array(f"/contrast/{path}_difference_interval").T
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.vlines(places, low, high, colors=colours)
    axes.scatter(places, scale * run.array(f"/contrast/{path}_difference"), c=colours, zorder=3)


def describe(run: Run, section: Section) -> None:
    section.heading("Conditions")
    conditions = run.result.texts("/contrast/condition")
    difference = f"A difference is ‘{conditions[1]}’ less ‘{conditions[0]}’"

    @section.figure("contrast", f"Each band in the two conditions. {ALIGNMENT} The link rate is "
                    f"the share of pairs and times that are linked. {difference}, with its 95% "
                    "interval; it is black where the band changes significantly in either "
                    "measure. * marks a significant band.", height=5)
    def draw(figure: Figure) -> None:
        panels = figure.subplots(2, 2, sharex=True)
        for (above, below), (path, name, scale, unit) in zip(panels.T, _MEASURES):
            _levels(run, above, path, scale)
            _difference(run, below, path, scale)
            above.set_ylabel(name + unit)
            run.name_bands(below, "")
            below.set(xlabel="band", ylabel="difference" + " (percentage points)" * bool(unit))
        figure.legend(*panels[0, 0].get_legend_handles_labels(), ncol=2, loc="lower center")
        figure.supxlabel(" ")  # Room for the legend.

    columns = {"band": np.array(run.names), **run.hertz_column(run.band_periods)}
    for path, name, _, _ in _MEASURES:
        for condition, values in zip(conditions, run.array(f"/contrast/{path}").T):
            columns[f"{name} in ‘{condition}’"] = values
        columns[f"{name} difference"] = run.array(f"/contrast/{path}_difference")
        columns |= interval_columns(run.array(f"/contrast/{path}_difference_interval"),
                                    f"{name} difference")
    section.table("contrast", f"The bands in the two conditions. {difference}; low and high bound "
                  "its 95% interval. p is of either difference, allowing for both and for the "
                  "significant bands.", {**columns, "p": run.array("/contrast/p_value")})
