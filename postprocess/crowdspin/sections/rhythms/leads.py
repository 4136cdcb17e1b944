"""Which channels are ahead of the group, and which behind."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...section import Section
from ...sources import Array
from ...style import BLUE, GREY
from .run import Run, grid_height, grid_width, interval_columns, titled_panels


class _Rhythm(NamedTuple):
    name: str
    period: float
    lead: Array
    interval: Array


def _significant_rhythms(run: Run) -> list[_Rhythm]:
    return [_Rhythm(f"{kind} of {run.length(period)}", period, lead, interval)
            for kind in ("cycle", "band") if f"/{kind}s/lead" in run.result
            for period, p_value, lead, interval in zip(*(
                run.array(f"/{kind}s/{name}")
                for name in ("period", "p_value", "lead", "lead_interval")))
            if p_value <= run.level]


def _panel(run: Run, axes: Axes, rhythm: _Rhythm) -> None:
    unit, per_sample = run.unit_for(max(rhythm.period / 10, 2))
    rows, (low, high) = np.arange(len(run.channels)), rhythm.interval.T * per_sample
    colours = np.where((low > 0) | (high < 0), BLUE, GREY)
    axes.axvline(0, color=GREY, linewidth=0.6)
    axes.hlines(rows, low, high, colors=colours, linewidth=1.2)
    axes.scatter(rhythm.lead * per_sample, rows, c=colours, s=14, zorder=3)
    axes.set_xlabel(f"lead ({unit})")
    axes.locator_params("x", nbins=5)
    run.name_rows(axes)


def describe(run: Run, section: Section) -> None:
    rhythms = _significant_rhythms(run)
    if not rhythms:
        return
    section.heading("Leads")

    @section.figure("leads", "How much earlier each channel is than the channels' mean, in each "
                    "significant cycle and band. A positive lead is ahead. Lines are 95% "
                    "intervals, blue where they exclude 0; they are not corrected for the number "
                    "of channels.", height=grid_height(len(rhythms), run.rows_height()),
                    width=grid_width(len(rhythms)))
    def draw(figure: Figure) -> None:
        for axes, rhythm in zip(titled_panels(figure, [each.name for each in rhythms]), rhythms):
            _panel(run, axes, rhythm)

    intervals = np.concatenate([each.interval for each in rhythms]) * run.per_sample
    section.table("leads", "Each channel's lead over the channels' mean; a positive one is ahead. "
                  "Low and high bound its 95% interval.", {
                      "rhythm": [each.name for each in rhythms for _ in run.channels],
                      "channel": list(run.channels) * len(rhythms),
                      f"lead ({run.unit})":
                          np.concatenate([each.lead for each in rhythms]) * run.per_sample,
                      **interval_columns(intervals, "lead")}, rows_shown=10)
