"""The bands' models: heat capacity, Zipf plots, fit and parameters."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...section import Section
from ...sources import Array
from ...style import GREY, INK, NULL_RANGE
from .._controls import CONTROLS, EXPLANATION
from .._landscape import LARGEST_ENTROPY
from .run import Run, draw_bars, quietly, range_columns, shade


_CONTROL_KEY = " The controls are shifted spins (dash-dotted) and traded spins (dashed green)."


def _has_controls(run: Run) -> bool:
    return "/models/drive_share" in run.result


def _draw_controls(run: Run, axes: Axes, x: Array, path: str, band: int) -> None:
    """`path` has a place for each control's name."""
    for name, look in CONTROLS.items() if _has_controls(run) else ():
        axes.plot(x, run.array(path.format(name))[band], **look)


def _heat_capacity(run: Run, section: Section) -> None:
    temperature, capacity = run.array("/models/temperature"), run.array("/models/heat_capacity")
    null_height = run.array("/models/surrogate_peak_height")
    null_place = run.array("/models/surrogate_peak_temperature")
    height, place = run.array("/models/peak_height"), run.array("/models/peak_temperature")

    shares = {}
    if _has_controls(run):
        section.paragraph(EXPLANATION)
        shares = {header: run.array(f"/models/drive_share{end}") for header, end in (
            ("drive's share", ""), ("share, low", "_low"), ("share, high", "_high"))}

    @section.figure("heat-capacity", "Heat capacity (Fig. 2b). Grey: the surrogates' range and "
                    "their peaks. Noise also peaks near T = 1, so only the height is tested."
                    + _CONTROL_KEY * _has_controls(run), height=run.panel_height())
    def draw(figure: Figure) -> None:
        for band, axes in enumerate(run.panels(figure, "T", "C per channel", sharey=True)):
            if "/range" in run.result:
                shade(axes, temperature, run.array("/range/heat_capacity")[:, band])
            axes.plot(null_place[:500, band], null_height[:500, band], ".", color=GREY,
                      markersize=1.5)
            axes.axvline(1, color=GREY, linewidth=0.6, linestyle=":")
            _draw_controls(run, axes, temperature, "/models/{}_heat_capacity", band)
            axes.plot(temperature, capacity[band], color=run.colours[band])

    section.table("heat-capacity", "The peaks. p is never below the band's own.", {
        "band": run.names, "height": height,
        **range_columns(null_height),
        "effect (s.d.)": run.array("/models/heat_capacity_effect"),
        "p": run.array("/models/heat_capacity_p_value"), **shares, "T": place,
        **range_columns(null_place, "T"),
        "fit converged": run.array("/models/converged").astype(bool)})


def _growth(run: Run, section: Section) -> None:
    sizes = np.r_[run.array("/subsets/size").astype(int), len(run.channels)]
    peaks = np.c_[run.array("/subsets/peak_height").mean(axis=2), run.array("/models/peak_height")]
    null = run.array("/range/subset_peak_height")
    null = np.dstack([null, np.nanmax(run.array("/range/heat_capacity"), axis=2)])

    @section.figure("heat-capacity-by-size", "Heat capacity of models refitted to random subsets "
                    f"of {', '.join(map(str, np.unique(sizes)))} channels, from light to dark "
                    "(Fig. 2c and Fig. S5A).", height=run.panel_height())
    def draw_curves(figure: Figure) -> None:
        curves = np.hstack([run.array("/subsets/heat_capacity"),
                            run.array("/models/heat_capacity")[:, None]])
        for band, axes in enumerate(run.panels(figure, "T", "C per channel", sharey=True)):
            axes.set_prop_cycle(color=colormaps["Blues"](np.linspace(0.35, 1, len(sizes))))
            axes.plot(run.array("/models/temperature"), curves[band].T, linewidth=1.1)

    @section.figure("peak-by-size", "The peak against the number of channels (Fig. S5B), with the "
                    "surrogates' range.", height=run.panel_height())
    def draw_peaks(figure: Figure) -> None:
        for band, axes in enumerate(run.panels(figure, "channels", "peak per channel",
                                               sharey=True)):
            shade(axes, sizes, null[:, band])
            axes.plot(sizes, peaks[band], "o-", color=run.colours[band])
            axes.locator_params("x", integer=True)

    def slopes(heights: Array) -> Array:
        centred = sizes - sizes.mean()
        return np.asarray(heights @ centred / (centred @ centred))

    section.table("peak-growth", "The peak's linear growth with each further channel.", {
        "band": run.names, "slope": slopes(peaks),
        **range_columns(slopes(null))})


def _zipf(run: Run, section: Section) -> None:
    @section.figure("zipf", "The probability of states against their rank (Fig. 2a): the model as "
                    "a line, the data as dots, and the surrogates' models in grey. The straight "
                    "line is Zipf's law." + _CONTROL_KEY * _has_controls(run),
                    height=run.panel_height())
    def draw(figure: Figure) -> None:
        rank, null = run.array("/zipf/rank"), run.array("/range/zipf_probability")
        for band, axes in enumerate(run.panels(figure, "rank", "probability", sharey=True)):
            shade(axes, rank, null[:, band])
            axes.plot(rank, 0.1 / rank, "--", color=GREY, linewidth=0.8)
            _draw_controls(run, axes, rank, "/zipf/{}_probability", band)
            axes.plot(rank, run.array("/zipf/data_probability")[band], ".", color=INK, markersize=2)
            axes.plot(rank, run.array("/zipf/model_probability")[band], color=run.colours[band])
            axes.set(xscale="log", yscale="log", ylim=(0.01 / run.samples, 1.5))
            axes.minorticks_off()

    section.table("states", "Transitions between states (Table S2), and Zipf slopes.", {
        "band": run.names, "transitions": run.array("/models/transitions").astype(int),
        **range_columns(run.array("/range/transitions")),
        **{f"slope, {name}": run.array(f"/zipf/{name}_slope") for name in ("data", "model")},
        **range_columns(run.array("/range/zipf_slope"), "slope")})


def _multi_information(run: Run, section: Section) -> None:
    small = run.array("/subsets/size") <= LARGEST_ENTROPY
    sizes = run.array("/subsets/size")[small]
    ratios = run.array("/subsets/multi_information_ratio")[:, small]

    @section.figure("multi-information", "The share of the multi-information that pairwise models "
                    "capture, on random subsets (Fig. S3). Grey: the range of the surrogates' "
                    "medians.", height=run.panel_height())
    def draw(figure: Figure) -> None:
        null = run.array("/range/multi_information_ratio")[:, :, small]
        for band, axes in enumerate(run.panels(figure, "channels", "ratio", sharey=True)):
            draw_bars(axes, sizes, null[:, band], color=NULL_RANGE, linewidth=22, zorder=0)
            axes.boxplot([each[np.isfinite(each)] for each in ratios[band]], positions=sizes,
                         widths=0.35, showfliers=False, medianprops={"color": run.colours[band]})
        low, high = axes.get_ylim()  # Channels that share nearly nothing give ratios of any size.
        if low < 1 and high > 0:
            axes.set_ylim(max(low, -0.05), min(high, 1.5))

    section.table("multi-information", "The same ratios (Table S3).", {
        "band": run.names,
        **{f"{name}, {size} channels": quietly(statistic, ratios[:, index], axis=1)
           for index, size in enumerate(sizes)
           for name, statistic in (("mean", np.nanmean), ("s.d.", np.nanstd))}})


def _parameters(run: Run, section: Section) -> None:
    fields, couplings = run.array("/models/h"), run.array("/models/J")

    @section.figure("parameters", "The models (Fig. S6): couplings J, and fields h on the "
                    "diagonal.", height=run.panel_height(2))
    def draw(figure: Figure) -> None:
        panels, limit = run.panels(figure), max(abs(fields).max(), abs(couplings).max(), 0.1)
        for axes, h, pairs in zip(panels, fields, couplings):
            image = axes.imshow(pairs + np.diag(h), cmap="RdBu_r", vmin=-limit, vmax=limit,
                                aspect="equal")
            run.name_channels(axes, rows=axes.get_subplotspec().is_first_col())
        figure.colorbar(image, ax=panels, shrink=0.8)

    section.table("parameters", "The same values.", {
        "band": np.repeat(run.names, len(run.channels)), "channel": run.channels * run.bands,
        "h": fields.ravel(),
        **{f"J with {name}": couplings[:, :, c].ravel() for c, name in enumerate(run.channels)},
    }, rows_shown=2)


def describe(run: Run, section: Section) -> None:
    section.heading("Models")
    _heat_capacity(run, section)
    if "/subsets" in run.result:
        if run.array("/subsets/size").size:
            _growth(run, section)
            _multi_information(run, section)
        _zipf(run, section)
    _parameters(run, section)
