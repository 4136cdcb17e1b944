"""Links over time and period, and the bands."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...section import Section
from ...sources import Array
from ...style import BLUE, GREY, NULL_RANGE, ORANGE
from .bands import tabulate_bands
from .run import Run, draw_bars, quietly, range_columns, shade

_MOST_COLUMNS = 1500


def _edges(periods: Array) -> Array:
    logs = np.log(periods)
    half = np.diff(logs) / 2 if len(logs) > 1 else np.array([0.05])
    return np.asarray(np.exp(np.r_[logs[0] - half[0], logs[:-1] + half, logs[-1] + half[-1]]))


def _link_map(run: Run, axes: Axes, links: Array, first_column: int) -> None:
    step = run.result.integer("/sync/links_step")
    joined = -(-links.shape[1] // _MOST_COLUMNS)
    columns = links.shape[1] // joined
    means = quietly(np.nanmean, links[:, :columns * joined].reshape(len(links), -1, joined), axis=2)
    unit, per_sample = run.time_unit_for(run.samples)
    times = (first_column + joined * np.arange(columns + 1)) * step * per_sample
    mesh = axes.pcolorfast(times, np.log10(_edges(run.periods) * run.per_sample), means, vmin=0,
                           cmap=colormaps["viridis"].with_extremes(bad=NULL_RANGE))
    ticks, labels = run.period_ticks()
    axes.set_yticks(np.log10(ticks), labels)
    axes.set(xlabel=f"time from the start ({unit})", ylabel=f"period ({run.unit})")
    axes.figure.colorbar(mesh, ax=axes, label="linked pairs", pad=0.01)


def _over_time(run: Run, section: Section) -> None:
    @section.figure("links", "Links over time and period (Fig. 1): the whole record, and the "
                    "stretch with the most links. Grey: no pair is active, or the window leaves "
                    "the record.", height=4.8)
    def draw(figure: Figure) -> None:
        links = run.array("/sync/links")
        whole, detail = figure.subplots(2)
        _link_map(run, whole, links, 0)
        slowest = max(run.band_periods[run.significant], default=run.periods[-1])
        width = int(8 * slowest / run.result.integer("/sync/links_step"))
        width = min(max(width, links.shape[1] // 20), links.shape[1] // 2)
        totals = np.r_[0, np.nansum(links, axis=0).cumsum(dtype=float)]
        first = int(np.argmax(totals[width:] - totals[:-width]))
        _link_map(run, detail, links[:, first:first + width], first)


def _by_period(run: Run, section: Section) -> None:
    rate, null = run.array("/sync/link_rate"), run.array("/sync/surrogate_link_rate")
    x, searched = run.periods * run.per_sample, "/sync/excess_trend" in run.result

    @section.figure("link-rate", "The link rate by period and its peaks (Fig. S1). A red line is a "
                    "significant band, and a dotted one is not. Ranges hold 95% of the surrogates "
                    "at each period; the p-values allow for all periods.", height=3.1)
    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 1 + searched, squeeze=False)[0]
        shade(panels[0], x, 100 * null, label="shifted channels")
        if "/sync/background" in run.result:
            periods, order = np.unique(run.array("/sync/background/period"), return_index=True)
            second = 100 * run.array("/sync/background/surrogate_link_rate")[:, order]
            draw_bars(panels[0], periods * run.per_sample, second, color=ORANGE,
                      label=f"with the shared {run.result.text('/null/background')}")
        panels[0].plot(x, 100 * rate, color=BLUE, label="data")
        panels[0].set(ylabel="link rate (%)", ylim=(0, None))
        figure.legend(*panels[0].get_legend_handles_labels(), ncol=3, loc="lower center")
        figure.supxlabel(" ")  # Room for the legend.
        if searched:
            baseline = run.array("/sync/expected_link_rate") + run.array("/sync/excess_trend")
            shade(panels[1], x, np.subtract(null, baseline) * 100.0)
            panels[1].plot(x, 100 * (rate - baseline), color=BLUE)
            panels[1].set_ylabel("excess, detrended (%)")
        for axes in panels:
            run.mark_bands(axes)
            run.period_axis(axes)

    section.table("periods", "The threshold of locking and the link rate at each period.", {
        f"period ({run.unit})": x, **run.hertz_column(run.periods),
        "threshold": run.array("/sync/threshold"), "link rate": rate,
        **range_columns(null)}, rows_shown=3)


def _pairs(run: Run, section: Section) -> None:
    @section.figure("pairs", "The share of the record for which each pair is linked.",
                    height=run.panel_height(2))
    def draw(figure: Figure) -> None:
        shares, panels = 100 * run.array("/bands/linked_share"), run.panels(figure)
        for axes, share in zip(panels, shares):
            image = axes.imshow(share, vmin=0, vmax=shares.max() or 1, aspect="equal")
            run.name_channels(axes, rows=axes.get_subplotspec().is_first_col())
        figure.colorbar(image, ax=panels, label="%", shrink=0.8)

    pairs, spans = run.array("/episodes/channels"), run.array("/episodes/span")
    channels = np.array(run.channels, dtype=object)
    samples, places = np.unique(spans, return_inverse=True)
    times = run.times(samples).astype(object)[places.reshape(spans.shape)]
    section.table("episodes", "Which pairs were linked, and when. Each ends just before its end.", {
        "band": np.array(run.names, dtype=object)[run.array("/episodes/band")],
        "channel": channels[pairs[:, 0]], "with": channels[pairs[:, 1]],
        "begin": times[:, 0], "end": times[:, 1]}, rows_shown=5)


def _stability(run: Run, section: Section) -> None:
    @section.figure("stability", "How often links begin or end, against the wavelet's width "
                    "(Fig. S2), with the surrogates' range. The line is this run's width.",
                    height=2.6, width=5)
    def draw(figure: Figure) -> None:
        axes, width = figure.subplots(), run.array("/stability/wavelet_width")
        shade(axes, width, run.array("/stability/surrogate_change_rate"))
        axes.plot(width, run.array("/stability/change_rate"), "o-", color=BLUE)
        axes.axvline(float(run.result.option("wavelet-width")), color=GREY, linewidth=0.8)
        axes.set(xlabel="wavelet width (periods)", ylabel="changes per pair and cycle",
                 ylim=(0, None))


def describe(run: Run, section: Section) -> None:
    section.heading("Links and bands")
    _over_time(run, section)
    _by_period(run, section)
    if run.bands and not run.has_cycle_test:  # Else the table stands with the alignment.
        tabulate_bands(run, section)
    if run.bands and "/episodes" in run.result:
        _pairs(run, section)
    if "/stability" in run.result:
        _stability(run, section)
    section.table("channels", "The share of the record in which each channel is active.",
                  {"channel": run.channels, "active": run.array("/sync/active_share")},
                  rows_shown=5)
