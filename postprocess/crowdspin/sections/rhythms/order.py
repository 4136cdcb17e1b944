"""The order parameter over time."""

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...section import Section
from ...sources import Array
from ...style import GREY, INK
from .run import Run, quietly

_MOST_POINTS = 500
_MOST_SEGMENT_LINES = 30


def _places(run: Run, samples: Array) -> Array:
    """On the time axis."""
    if run.has_dates and not run.segmented:
        return run.times(samples).astype("datetime64[ms]")
    return samples * run.time_unit_for(run.samples)[1]


def _name_times(run: Run, axes: Axes) -> None:
    if run.has_dates and not run.segmented:
        locator = dates.AutoDateLocator()
        axes.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))
        axes.set_xlabel("date (UTC)")
    else:
        axes.set_xlabel(f"time from the start ({run.time_unit_for(run.samples)[0]})")


def _split(run: Run) -> float | None:
    """The sample of --split. It is stored only as text, so this knows dates and sample numbers."""
    split = run.result.option("split")
    if not split or run.segmented or "/contrast/condition" not in run.result:
        return None
    try:
        if run.has_dates:
            date = np.datetime64(run.result.texts("/contrast/condition")[1].removeprefix("from "))
            seconds = (date - np.datetime64(0, "s")) / np.timedelta64(1, "s")
            return float(seconds - run.start) / run.step
        return None if run.has_clock else float(split) - 1
    except ValueError:
        return None


def describe(run: Run, section: Section) -> None:
    section.heading("Synchrony over time")
    bands, split = np.flatnonzero(run.significant), _split(run)
    step, points = run.result.integer("/sync/links_step"), run.result.shape("/bands/order")[1]
    joined = -(-points // _MOST_POINTS)
    starts = run.array("/series/segment_start") if run.segmented else np.empty(0)
    starts = starts if len(starts) <= _MOST_SEGMENT_LINES else starts[:0]
    caption = ("Kuramoto's order parameter in each significant band: the length of the mean of the "
               "channels' phases as unit vectors. It is 1 while all are in step. The dotted line "
               "is about what independent channels give."
               + f" Each point is a mean over {run.length(joined * step)}." * (joined > 1)
               + " The dashed line parts the two conditions." * (split is not None)
               + " Grey lines part the segments." * bool(len(starts)))

    @section.figure("order", caption, height=0.7 + 1.4 * len(bands))
    def draw(figure: Figure) -> None:
        order = np.pad(run.array("/bands/order")[bands], ((0, 0), (0, -points % joined)),
                       constant_values=np.nan)
        means = quietly(np.nanmean, order.reshape(len(bands), -1, joined), axis=2)
        x = _places(run, (np.arange(means.shape[1]) + 0.5) * joined * step - 0.5)
        panels = figure.subplots(len(bands), sharex=True, squeeze=False)[:, 0]
        for axes, band, mean in zip(panels, bands, means):
            axes.plot(x, mean, color=run.colours[band], linewidth=1)
            axes.axhline(np.sqrt(np.pi / (4 * len(run.channels))), color=GREY, linestyle=":",
                         linewidth=0.8)
            for start in _places(run, starts):
                axes.axvline(start, color=GREY, linewidth=0.6)
            if split is not None:
                axes.axvline(_places(run, np.array([split]))[0], color=INK, linestyle="--",
                             linewidth=0.9)
            axes.set(title=f"band of {run.names[band]}", ylabel="order parameter", ylim=(0, 1.03),
                     xlim=_places(run, np.array([0, run.samples - 1])))
        _name_times(run, panels[-1])
