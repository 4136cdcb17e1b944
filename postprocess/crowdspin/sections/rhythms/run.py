"""What all parts of the section need: units of time, the bands' names, and common shapes."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...result import Result
from ...sources import Array
from ...style import GREY, INK, NULL_RANGE, RED, label, number

# Each unit's name, its seconds, and how many of it a length must have to be given in it.
_UNITS = (("years", 31_557_600.0, 0.995), ("weeks", 604_800.0, 10), ("d", 86_400.0, 2),
          ("h", 3600.0, 2), ("min", 60.0, 2), ("s", 1.0, 2), ("ms", 1e-3, 2))
_PANELS_A_ROW = 4


class Run:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.array = result.array
        series = result.attributes("/series")
        self.has_clock, self.has_dates = bool(series["has_clock"]), bool(series["has_dates"])
        self.start, self.step = result.number("/series/start"), result.number("/series/step")
        self.has_hertz = self.has_clock and self.step < 1
        self.segmented = "/series/segment_start" in result
        self.lagged = result.option("measure") == "lagged"
        self.samples = result.shape("/series/values")[1]
        self.channels = result.texts("/series/channel")
        self.periods = result.array("/sync/period")
        self.unit, self.per_sample = self.unit_for(self.periods[0])
        self.level = result.number("/null/significance")

        self.band_periods = result.array("/bands/period")
        self.bands = len(self.band_periods)
        self.significant = result.array("/bands/p_value") <= self.level
        self.names = [self.length(period) for period in self.band_periods]
        self.marked_names = [name + "*" * bool(found)
                             for name, found in zip(self.names, self.significant)]
        self.colours = colormaps["plasma"](np.linspace(0.05, 0.8, self.bands))
        self.has_cycle_test = "/cycles" in result  # Results of release 1.0 have none.
        self.cycle_periods = result.array("/cycles/period") if self.has_cycle_test else np.empty(0)

    def unit_for(self, samples: float) -> tuple[str, float]:
        """The largest unit that suits this length or the step, and a sample's length in it."""
        if not self.has_clock:
            return "samples", 1.0
        name, seconds, _ = next((unit for unit in _UNITS if self.step >= unit[1]
                                 or samples * self.step >= unit[1] * unit[2]), _UNITS[-1])
        return name, self.step / seconds

    def time_unit_for(self, samples: float) -> tuple[str, float]:
        """The same for times and lags, which count samples in a record of segments."""
        return ("samples", 1.0) if self.segmented else self.unit_for(samples)

    def length(self, samples: float) -> str:
        unit, per_sample = self.unit_for(samples)
        amount = float(f"{samples * per_sample:.3g}")
        return f"{amount:g} {unit[:-1] if amount == 1 and len(unit) > 3 else unit}"

    def hertz_column(self, periods: Array) -> dict[str, Array]:
        """For a table, if the step is below a second."""
        return {"frequency (Hz)": 1 / (periods * self.step)} if self.has_hertz else {}

    def period_ticks(self) -> tuple[Array, list[str]]:
        ends = self.periods[[0, -1]] * self.per_sample
        for digits in [1, 2, 5], [1, 3], [1]:
            round_ones = np.outer(10.0 ** np.arange(-3, 9), digits).ravel()
            ticks = round_ones[(round_ones >= ends[0]) & (round_ones <= ends[1])]
            if len(ticks) <= 7:
                break
        ticks = ticks if len(ticks) > 1 else ends
        return ticks, [number(period, 3) for period in ticks]

    def period_axis(self, axes: Axes) -> None:
        axes.set(xscale="log", xlabel=f"period ({self.unit})")
        axes.set_xticks(*self.period_ticks())
        axes.minorticks_off()

    def times(self, samples: Array) -> Array:
        """For a table: dates, seconds or sample numbers."""
        if self.segmented:
            return samples
        seconds = self.start + self.step * samples
        if not self.has_dates:
            return np.asarray(seconds)
        dates = np.round(1000 * seconds).astype("datetime64[ms]")
        return np.asarray(dates.astype("datetime64[s]") if self.step >= 1 else dates).astype(str)

    def panel_height(self, row_height: float = 2.1) -> float:
        return grid_height(self.bands, row_height)

    def panels(self, figure: Figure, x_label: str = "", y_label: str = "",
               **shared: Any) -> list[Axes]:
        """One for each band, under its name."""
        rows = math.ceil(self.bands / _PANELS_A_ROW)
        grid = figure.add_gridspec(rows, max(2, math.ceil(self.bands / rows)))
        panels: list[Axes] = []
        for band, name in enumerate(self.marked_names):
            links = {axis: panels[0] for axis, on in shared.items() if on and panels}
            panels.append(figure.add_subplot(grid[band], title=name, xlabel=x_label, **links))
            if band % grid.ncols == 0:
                panels[-1].set_ylabel(y_label)
        return panels

    def by_band(self, axes: Axes, values: Array, surrogates: Array, title: str) -> None:
        """A dot for each band, before the surrogates' range."""
        places = np.arange(self.bands)
        draw_bars(axes, places, surrogates, color=NULL_RANGE, linewidth=9)
        axes.plot(places, quietly(np.nanmedian, surrogates, axis=0), "_", color=GREY, markersize=9)
        axes.scatter(places, values, c=self.colours, zorder=3)
        self.name_bands(axes, title)

    def name_bands(self, axes: Axes, title: str) -> None:
        axes.set_xticks(range(self.bands), self.marked_names, rotation=45, ha="right",
                        rotation_mode="anchor")
        axes.set(title=title, xlim=(-0.6, self.bands - 0.4))

    def name_channels(self, axes: Axes, *, rows: bool) -> None:
        names = [label(name, 14) for name in self.channels] if len(self.channels) <= 20 else []
        axes.set_xticks([])
        axes.set_yticks(range(len(names) * rows), names if rows else [], size=6.5)

    def rows_height(self) -> float:
        """Of a panel with a row for each channel."""
        return 0.8 + min(0.16 * max(len(self.channels), 5), 7.5)

    def name_rows(self, axes: Axes) -> None:
        """A row for each channel, from the top. Beyond 64 channels, only some are named."""
        rows = range(0, len(self.channels), math.ceil(len(self.channels) / 64))
        axes.set_yticks(rows, [label(self.channels[row], 18) for row in rows],
                        size=8 if len(rows) <= 40 else 6.5)
        axes.set_ylim(len(self.channels) - 0.5, -0.5)
        axes.tick_params(labelleft=axes.get_subplotspec().is_first_col())

    def mark_bands(self, axes: Axes) -> None:
        for period, found in zip(self.band_periods, self.significant):
            axes.axvline(period * self.per_sample, color=RED if found else INK, linewidth=0.8,
                         linestyle="-" if found else ":", zorder=1.5)


def grid_height(panels: int, row_height: float) -> float:
    return 0.5 + row_height * math.ceil(panels / _PANELS_A_ROW)


def grid_width(panels: int) -> float:
    return 5.0 if panels == 1 else 8.0


def titled_panels(figure: Figure, titles: Sequence[str]) -> list[Axes]:
    rows = math.ceil(len(titles) / _PANELS_A_ROW)
    grid = figure.add_gridspec(rows, math.ceil(len(titles) / rows))
    return [figure.add_subplot(grid[place], title=title) for place, title in enumerate(titles)]


def interval_columns(intervals: Array, quantity: str) -> dict[str, Array]:
    """95% intervals as [row, bound], for a table."""
    return {f"{quantity}, low": intervals[:, 0], f"{quantity}, high": intervals[:, 1]}


def quietly(function: Any, *arguments: Any, **options: Any) -> Array:
    """One of NumPy's nan-functions, without its warning about columns that are all NaN."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        return np.asarray(function(*arguments, **options))


def extent(surrogates: Array) -> tuple[Array, Array]:
    """The middle 95% along the first axis, or the whole range of fewer than 40."""
    tail = 2.5 if len(surrogates) >= 40 else 0
    low, high = quietly(np.nanpercentile, surrogates, [tail, 100 - tail], axis=0)
    return low, high


def range_columns(surrogates: Array, quantity: str = "") -> dict[str, Array]:
    """That range, for a table."""
    return {f"surrogates, {end} {quantity}".strip(): values
            for end, values in zip(("low", "high"), extent(surrogates))}


def draw_bars(axes: Axes, x: Array, surrogates: Array, **style: Any) -> None:
    low, high = extent(surrogates)
    known = np.isfinite(low)
    axes.vlines(x[known], low[known], high[known], **style)


def shade(axes: Axes, x: Array, surrogates: Array, **style: Any) -> None:
    axes.fill_between(x, *extent(surrogates), **{"color": NULL_RANGE, "linewidth": 0, **style})
