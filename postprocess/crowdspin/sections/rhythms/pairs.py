"""Locking between pairs of channels."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...section import Section
from ...style import INK, label
from .run import Run

_MOST_NAMES = 32


def _name_both_axes(run: Run, axes: Axes) -> None:
    places = range(0, len(run.channels), math.ceil(len(run.channels) / _MOST_NAMES))
    names = [label(run.channels[place], 14) for place in places]
    size = 7.5 if len(names) <= 16 else 5.5
    axes.set_xticks(places, names, size=size, rotation=90)
    axes.set_yticks(places, names, size=size)


def _matrices(run: Run, section: Section, measure: str) -> None:
    bands = np.flatnonzero(run.significant)
    rows, columns = math.ceil(len(bands) / 2), min(len(bands), 2)

    @section.figure("pair-locking", f"Each pair's {measure} over the whole record, in each "
                    "significant band: 1 if the pair keeps one phase difference"
                    f"{' other than 0 or half a cycle' * run.lagged}, and near 0 if it keeps none. "
                    "A dot marks a pair that is significant, allowing for all pairs of these "
                    "bands.", height=0.4 + 3.5 * rows, width=5 if columns == 1 else 8)
    def draw(figure: Figure) -> None:
        locking, found = run.array("/pairs/locking"), run.array("/pairs/p_value") <= run.level
        top = np.max(locking[bands], where=np.isfinite(locking[bands]), initial=0) or 1
        grid, panels = figure.add_gridspec(rows, columns), []
        for place, band in enumerate(bands):
            axes = figure.add_subplot(grid[place], title=f"band of {run.names[band]}")
            image = axes.imshow(locking[band], vmin=0, vmax=top, aspect="equal")
            axes.scatter(*np.nonzero(found[band])[::-1], s=min(20, (110 / len(run.channels)) ** 2),
                         c=np.where(locking[band][found[band]] > top / 2, INK, "white"),
                         linewidths=0)
            _name_both_axes(run, axes)
            panels.append(axes)
        figure.colorbar(image, ax=panels, label=measure, shrink=0.8 / rows)


def _table(run: Run, section: Section, measure: str) -> None:
    locking, p_value = run.array("/pairs/locking"), run.array("/pairs/p_value")
    band, first, second = np.nonzero(np.triu(np.ones(locking.shape, dtype=bool), 1))
    order = np.lexsort((-locking[band, first, second], p_value[band, first, second],
                        ~run.significant[band]))
    pairs = band[order], first[order], second[order]
    channels = np.array(run.channels, dtype=object)
    section.table("pair-locking", "Each pair in each band, the most significant first. Locking "
                  "counts phases alone; squared coherence counts amplitudes too. The phase lag is "
                  "the angle by which the partner is behind the channel. p is of locking over "
                  "quarters of the record, allowing for all pairs of the significant bands.", {
                      "band": np.array(run.names, dtype=object)[pairs[0]],
                      **run.hertz_column(run.band_periods[pairs[0]]),
                      "channel": channels[pairs[1]], "partner": channels[pairs[2]],
                      measure: locking[pairs],
                      "squared coherence": run.array("/pairs/coherence")[pairs],
                      "phase lag (rad)": run.array("/pairs/phase_lag")[pairs],
                      "p": p_value[pairs], "significant": p_value[pairs] <= run.level,
                  }, rows_shown=10)


def describe(run: Run, section: Section) -> None:
    section.heading("Pairs")
    measure = "lagged locking" if run.lagged else "locking"
    if run.significant.any():
        _matrices(run, section, measure)
    _table(run, section, measure)
