"""How well the channels keep in step at each period, and the cycles that they share."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from ...section import Section
from ...style import BLUE, GREEN, INK, NULL_RANGE, RED, number
from .bands import tabulate_bands
from .run import Run, draw_bars, interval_columns, shade

ALIGNMENT = ("Alignment is the mean cosine of the pairs' phase differences: 1 in step, and 0 by "
             "chance.")
_LAGGED = ("Lagged locking by period: how steadily pairs of channels keep a phase difference, "
           "discounting those without delay. It is the pairs' mean of −log(1 − locking²).")


def _mark(run: Run, axes: Axes) -> None:
    kinds = ((run.band_periods[run.significant], RED, "-", "significant band"),
             (run.band_periods[~run.significant], INK, ":", "other band"),
             (run.cycle_periods, GREEN, "--", "steady cycle"))
    for periods, colour, line, name in kinds:
        for index, period in enumerate(periods):
            axes.axvline(period * run.per_sample, color=colour, linestyle=line, linewidth=1,
                         label=None if index else name, zorder=1.5)


def _name_frequencies(run: Run, axes: Axes) -> None:
    top, seconds = axes.twiny(), run.step / run.per_sample
    hertz = np.outer(10.0 ** np.arange(-4, 7), [1, 2, 5]).ravel()
    top.set_xscale("log")
    top.set_xticks(1 / (hertz * seconds), [number(each) for each in hertz])
    top.set(xlim=axes.get_xlim(), xlabel="frequency (Hz)")
    top.minorticks_off()


def _by_period(run: Run, section: Section) -> None:
    measure = "lagged_locking" if run.lagged else "alignment"
    periods, order = np.unique(run.array("/agreement/period"), return_index=True)

    @section.figure("alignment", (_LAGGED if run.lagged else f"Alignment by period. {ALIGNMENT}")
                    + " Grey: the range of surrogates, whose channels are shifted against each "
                    "other. They keep any steady cycle, so the range rises there too.", height=3.3)
    def draw(figure: Figure) -> None:
        axes, x = figure.subplots(), periods * run.per_sample
        null = run.array(f"/agreement/surrogate_{measure}")[:, order]
        searched = len(periods) > run.bands  # Else nothing is known between the bands.
        if searched:
            shade(axes, x, null, label="shifted channels")
        else:
            draw_bars(axes, x, null, color=NULL_RANGE, linewidth=9, zorder=1,
                      label="shifted channels")
        axes.plot(x, run.array(f"/agreement/{measure}")[order], "-" if searched else "o",
                  color=BLUE, label="data")
        _mark(run, axes)
        run.period_axis(axes)
        axes.set_ylabel("steady lagged locking" if run.lagged else "alignment")
        if run.lagged and (null > 0).any():  # Chance grows a thousandfold with the period.
            axes.set_yscale("log")
            axes.yaxis.set(major_formatter=FuncFormatter(lambda value, _: number(value)),
                           minor_formatter=NullFormatter())
        if run.has_hertz:
            _name_frequencies(run, axes)
        figure.legend(*axes.get_legend_handles_labels(), ncol=5, loc="lower center")
        figure.supxlabel(" ")  # Room for the legend.


def _cycles(run: Run, section: Section) -> None:
    section.table("cycles", "The steady cycles that the channels share, which keep time like a "
                  "clock. The share of a channel's variance is a mean, beyond that of faster "
                  f"cycles. {ALIGNMENT} Low and high bound its 95% interval. p is for fewer than "
                  "two channels having the cycle.", {
                      "cycle": [run.length(period) for period in run.cycle_periods],
                      f"period ({run.unit})": run.cycle_periods * run.per_sample,
                      **run.hertz_column(run.cycle_periods),
                      "share of variance": run.array("/cycles/strength"),
                      "alignment": run.array("/cycles/alignment"),
                      **interval_columns(run.array("/cycles/alignment_interval"), "alignment"),
                      "p": run.array("/cycles/p_value")})


def describe(run: Run, section: Section) -> None:
    has_periods = "/agreement/period" in run.result and run.result.shape("/agreement/period")[0]
    if has_periods or run.bands or len(run.cycle_periods):
        section.heading("Cycles and bands")
    if has_periods:
        _by_period(run, section)
    if len(run.cycle_periods):
        _cycles(run, section)
    if run.bands:
        tabulate_bands(run, section)
