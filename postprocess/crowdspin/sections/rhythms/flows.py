"""Transfer entropy between the bands' energies."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ... import _native
from ...section import Section
from ...sources import Array
from ...style import BLUE, GREY, RED
from .run import Run, extent, quietly, shade

_NULLS = {"shifted channels": "surrogate", "rotated source": "rotated",
          "exchanged cycles": "exchanged"}


def _by_lag(run: Run, section: Section) -> None:
    @section.figure("transfer-by-lag", "Transfer entropy from each band to the others, by lag "
                    "(Fig. S7). Shades: the surrogates' ranges. Windows look ahead by half their "
                    "length, so short lags say little about direction.",
                    height=run.panel_height() + 0.3)
    def draw(figure: Figure) -> None:
        unit, per_sample = run.time_unit_for(run.periods[0])
        lag, entropy = run.array("/flows/lag") * per_sample, run.array("/flows/entropy_by_lag")
        null = run.array("/range/entropy_by_lag") if "/range" in run.result else None
        for source, axes in enumerate(run.panels(figure, f"lag ({unit})", "bits", sharey=True)):
            for target in np.flatnonzero(np.arange(run.bands) != source):
                if null is not None:
                    shade(axes, lag, null[:, source, target], color=run.colours[target], alpha=0.15)
                axes.plot(lag, entropy[source, target], color=run.colours[target], linewidth=1.2)
            axes.set(xscale="log", title=f"from {run.marked_names[source]}")
            axes.minorticks_off()
        figure.legend([Line2D([], [], color=colour) for colour in run.colours],
                      [f"to {name}" for name in run.names], ncol=6, loc="lower center")
        figure.supxlabel("\n" * ((run.bands - 1) // 6) + " ")  # Room for the legend.


def _matrix(run: Run, axes: Axes, entropy: Array, found: Array) -> None:
    image = axes.imshow(np.where(np.eye(run.bands), np.nan, entropy), vmin=0)
    axes.scatter(*np.nonzero(found.T), marker="*", color="white", edgecolors=RED, s=90)
    run.name_bands(axes, "bits, mean over the lags")
    axes.set_yticks(range(run.bands), run.marked_names)
    axes.set(xlabel="target", ylabel="source")
    axes.figure.colorbar(image, ax=axes)


def _relative(flows: Array, direction: int) -> Array:
    """The surrogates' counterpart of the mean of /flows/upward (0) or /flows/downward (1)."""
    each = [_native.flows_by_distance(surrogate)[direction] for surrogate in flows]
    return quietly(np.nanmean, each, axis=1)


def _flows(run: Run, section: Section, entropy: Array, found: Array) -> None:
    @section.figure("flows", "Flows between bands (Fig. 4); a star is a significant one. Upward "
                    "flows go to slower bands. Each source's flows (dots) are divided by its "
                    "largest; the line is their mean, before the surrogates' range.", height=3)
    def draw(figure: Figure) -> None:
        matrix, *panels = figure.subplots(1, 3, width_ratios=(1.3, 1, 1))
        _matrix(run, matrix, entropy, found)
        distance = np.arange(1, run.bands)
        for direction, (axes, name) in enumerate(zip(panels, ("upward", "downward"))):
            relative = run.array(f"/flows/{name}")
            shade(axes, distance, _relative(run.array("/flows/surrogate_entropy"), direction))
            for band, flows in enumerate(relative):
                axes.plot(distance, flows, ".", color=run.colours[band])
            axes.plot(distance, quietly(np.nanmean, relative, axis=0), color=BLUE)
            axes.set(title=name, xlabel="distance in bands", xticks=distance, ylim=(0, 1.05))


def _strongest(run: Run, section: Section, entropy: Array, found: Array) -> None:
    @section.figure("strongest-flows", "Each band's strongest upward flow, above, and downward "
                    "flow, below (Fig. 5). Only a red arrow is significant.", height=2.8)
    def draw(figure: Figure) -> None:
        axes, bands = figure.subplots(), np.arange(run.bands)
        for source in bands:
            axes.text(source, 0, run.marked_names[source], ha="center", va="center", size=8,
                      color="white", bbox={"boxstyle": "round", "color": run.colours[source]})
            for side, targets in ((1, bands[source + 1:]), (-1, bands[:source])):
                if entropy[source, targets].any():
                    target = targets[entropy[source, targets].argmax()]
                    axes.annotate("", (target, 0.12 * side), (source, 0.12 * side), arrowprops={
                        "arrowstyle": "-|>", "connectionstyle": "arc3,rad=-0.3",
                        "color": RED if found[source, target] else GREY,
                        "linewidth": 0.5 + 2.5 * entropy[source, target] / entropy.max()})
        axes.set(xlim=(-0.5, run.bands - 0.5), ylim=(-1, 1))
        axes.set_axis_off()


def _classes(run: Run, section: Section, pairs: tuple[Array, Array]) -> None:
    classes = run.array("/flows/classes")
    entropy = run.array("/flows/entropy_by_classes")[:, pairs[0], pairs[1]]

    @section.figure("flows-by-classes", "Each flow with 2 to 6 classes of energy, in the colour of "
                    "its source; downward flows are dashed. Lines that keep their order do not "
                    "hang on that number.", height=2.8, width=5)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for flow, source, target in zip(entropy.T, *pairs):
            axes.plot(classes, flow, "-" if source < target else "--", color=run.colours[source],
                      linewidth=1)
        axes.set(xlabel="classes", xticks=classes, ylabel="bits", ylim=(0, None))


def describe(run: Run, section: Section) -> None:
    section.heading("Flows")
    entropy, p_value = run.array("/flows/entropy"), run.array("/flows/p_value")
    source, target = np.nonzero(~np.eye(run.bands, dtype=bool))
    order = np.argsort(p_value[source, target], kind="stable")
    pairs = source[order], target[order]
    _flows(run, section, entropy, p_value <= run.level)
    section.table("flows", "Each flow, and the top of each null's range. p is the largest of the "
                  "three nulls' and the two bands'.", {
                      "source": np.array(run.names)[pairs[0]],
                      "target": np.array(run.names)[pairs[1]], "bits": entropy[pairs],
                      **{name: extent(run.array(f"/flows/{path}_entropy"))[1][pairs]
                         for name, path in _NULLS.items()},
                      "effect (s.d.)": run.array("/flows/effect")[pairs], "p": p_value[pairs],
                  }, rows_shown=12)
    _strongest(run, section, entropy, p_value <= run.level)
    _by_lag(run, section)
    if "/flows/classes" in run.result:
        _classes(run, section, pairs)
