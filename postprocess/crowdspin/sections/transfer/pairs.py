"""The transfer entropy of each pair by itself."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter

from ...result import Result
from ...section import Section
from ...sources import Array
from ...style import BLUE, GREY, NULL_RANGE, RED, count, label
from .._matrices import name_axes

_NULLS = {"shift": "circular shifts of the source", "shuffle": "shuffles of the source"}


class Pairs:
    """The entropies, and the ordered pairs at their best lags, strongest first."""

    def __init__(self, result: Result) -> None:
        self.names = result.texts("/series/channel")
        self.lags = result.array("/transfer/lag")
        self.entropy = result.array("/transfer/entropy")
        self.p_value = result.array("/transfer/p_value")
        self.tested = "/transfer/corrected_entropy" in result
        self.corrected = (result.array("/transfer/corrected_entropy") if self.tested
                          else self.entropy)
        self.level = float(result.option("significance"))
        source, target = np.nonzero(~np.eye(len(self.names), dtype=bool))
        lag = np.searchsorted(self.lags, result.array("/transfer/best_lag")[source, target])
        significant = self.p_value[source, target, lag] <= self.level
        if "/transfer/direction_p_value" in result:
            significant &= result.array("/transfer/direction_p_value")[source, target] <= self.level
        order = np.lexsort((-self.corrected[source, target, lag], ~significant))
        self.best = source[order], target[order], lag[order]
        self.significant: Array = significant[order]


def beside_direct(flows: Pairs) -> str:
    return (f"Taken two channels at a time, {flows.significant.sum():,} of "
            f"{flows.significant.size:,} ordered pairs have a flow. These pairwise values count a "
            "path through other channels too, and a driver that two channels share.")


def show(result: Result, flows: Pairs, section: Section) -> None:
    _matrix(flows, section)
    if flows.lags.size > 1:
        _by_lag(result, flows, section)
    source, target, lag = flows.best
    columns = {"source": [flows.names[i] for i in source],
               "target": [flows.names[i] for i in target],
               "best lag (samples)": flows.lags[lag], "bits": flows.entropy[flows.best]}
    if flows.tested:
        columns |= {"bits without the bias": flows.corrected[flows.best],
                    "corrected p": flows.p_value[flows.best], "significant": flows.significant}
    section.table("pairs", "Each ordered pair by itself, at its best lag: the significant ones "
                  "first, and then by their bits without the bias." if flows.tested else
                  "Each ordered pair by itself, at its best lag, the most bits first.", columns)


def verdict(result: Result, flows: Pairs, section: Section) -> None:
    if not flows.tested:
        section.verdict("caution", "Nothing was tested.",
                        "Raw entropies are biased upwards. Run again with --surrogates.")
        return
    surrogates = result.shape("/transfer/surrogate_largest_score")[0]
    method = result.option("surrogate-method")
    basis = (f"The null is {surrogates:,} {_NULLS.get(method, f'{method} surrogates')}. The level "
             f"is {flows.level:g}, corrected across {flows.significant.size:,} ordered pairs and "
             f"{count(flows.lags.size, 'lag')}.")
    found = int(flows.significant.sum())
    if 1 / (1 + surrogates) > flows.level:
        section.verdict("caution", "There are too few surrogates to reach the level.", basis)
    elif found:
        section.verdict("found", f"Information flows in {count(found, 'ordered pair')}.",
                        f"{basis} These values are pairwise: a path through other channels, or a "
                        "driver that two channels share, also shows as a flow.")
    else:
        section.verdict("absent", "No flow exceeds the surrogates'.", basis)


def _matrix(flows: Pairs, section: Section) -> None:
    what = "without the surrogates' mean. Dots mark significant flows" if flows.tested else "raw"

    @section.figure("matrix", f"Pairwise transfer entropy at each pair's best lag, {what}.",
                    height=4.4, width=5.6)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        source, target, _ = flows.best
        matrix = np.full(flows.entropy.shape[:2], np.nan)
        matrix[source, target] = flows.corrected[flows.best]
        image = axes.imshow(matrix, cmap="Blues", vmin=0, vmax=max(np.nanmax(matrix), 1e-12),
                            interpolation="nearest")
        axes.plot(target[flows.significant], source[flows.significant], "o", color=RED,
                  markersize=min(5, 110 / len(flows.names)), markeredgewidth=0)
        name_axes(axes, flows.names)
        axes.set(xlabel="target", ylabel="source")
        figure.colorbar(image, label="bits")


def _by_lag(result: Result, flows: Pairs, section: Section) -> None:
    pairs = list(zip(*flows.best[:2]))[:6]
    columns = 2 if len(pairs) <= 4 else 3
    rows = len(pairs) // columns
    null = (" The dashed line is the surrogates' mean. A value above the grey area is significant "
            "after the correction." if flows.tested else "")

    @section.figure("by-lag", f"Raw pairwise entropy by lag, in the strongest pairs.{null}",
                    height=2.3 * rows + 0.3)
    def draw(figure: Figure) -> None:
        for axes, pair in zip(figure.subplots(rows, columns, squeeze=False).flat, pairs):
            entropy = flows.entropy[pair]
            if flows.tested:
                axes.fill_between(flows.lags, result.array("/transfer/critical_entropy", pair),
                                  color=NULL_RANGE, linewidth=0)
                axes.plot(flows.lags, entropy - flows.corrected[pair], "--", color=GREY)
            axes.plot(flows.lags, entropy, ".-", color=BLUE)
            if flows.lags[-1] >= 30 * flows.lags[0]:
                axes.set_xscale("log")
                axes.xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
            source, target = (label(flows.names[i]) for i in pair)
            gap = "\n" if len(source + target) > 24 else " "
            axes.set(title=f"{source}{gap}→ {target}", ylim=(min(0, entropy.min()), None))
        figure.supxlabel("lag (samples)", fontsize=9)
        figure.supylabel("bits", fontsize=9)
