"""`maxent`: a pairwise model of binary data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..result import Result
from ..section import Section
from ..sources import Array
from ..style import BLUE, GREY, INK, count, number
from ._controls import CONTROLS, EXPLANATION
from ._landscape import LARGEST_ENTROPY, describe_landscape
from ._matrices import name_axes
from ._model_use import describe_use, tabulate_use


def describe(result: Result, section: Section) -> None:
    kind = "K-pairwise" if "/maxent/V" in result else "pairwise"
    section.title = f"A {kind} maximum-entropy model"
    if "/maxent/solver" in result:
        _verdict(result, section)
    describe_use(result, section)
    if "/heat_capacity/verdict" in result:
        is_own = result.number("/heat_capacity/drive_share_high") < 0.5
        section.verdict("found" if is_own else "absent", result.text("/heat_capacity/verdict"),
                        "The heat capacity is highest at T = "
                        f"{result.number('/heat_capacity/peak_temperature'):.3g}.")
    _parameters(result, section)
    tabulate_use(result, section)
    if "/checks" in result:
        _checks(result, section)
        _heat_capacity(result, section)
        describe_landscape(result, section)


def _verdict(result: Result, section: Section) -> None:
    solver, penalty = result.text("/maxent/solver"), result.number("/maxent/penalty")
    basis = (f"{count(result.shape('/maxent/h')[0], 'spin')}, "
             f"{count(result.integer('/spins/samples'), 'sample')}, "
             f"{count(result.integer('/maxent/iterations'), 'iteration')}, "
             + (f"a ridge of {number(penalty, 3)}." if penalty else "no penalty."))
    if "/held_out/penalty" in result:
        basis += (" Held-out blocks of time chose a further ridge of "
                  f"{number(result.number('/maxent/coupling_penalty'), 2)} on the couplings.")
    if not result.integer("/maxent/converged"):
        section.verdict("caution", f"The {solver} fit did not converge "
                        f"({result.text('/maxent/verdict')}), so its parameters are unreliable.",
                        basis)
        return
    ratio = result.number("/maxent/multi_information_ratio")
    share = "" if np.isnan(ratio) else f", and captures {ratio:.1%} of the multi-information"
    section.verdict("found", f"The {solver} fit converged{share}.", basis)


def _parameters(result: Result, section: Section) -> None:
    names = result.texts("/series/channel")
    h, j = result.array("/maxent/h"), result.array("/maxent/J")
    has_errors = "/maxent/h_error" in result
    h_error = result.array("/maxent/h_error") if has_errors else np.full_like(h, np.nan)
    j_error = result.array("/maxent/J_error") if has_errors else np.full_like(j, np.nan)

    @section.figure("parameters", "Fields and couplings, for spins of +1 and −1."
                    + " Bars are 95% bootstrap intervals." * has_errors, height=4.6)
    def draw(figure: Figure) -> None:
        fields, couplings = figure.subplots(1, 2, sharey=True, width_ratios=(1, 2.2))
        places = np.arange(h.size)
        fields.axvline(0, color=GREY, linewidth=0.8)
        fields.hlines(places, h - 1.96 * h_error, h + 1.96 * h_error, color=BLUE, linewidth=1)
        fields.plot(h, places, "o", color=BLUE, markersize=4 if h.size < 50 else 2)
        fields.set(xlabel="field h")
        fields.locator_params(axis="x", nbins=4)
        reach = max(np.abs(j).max(), 1e-9)
        image = couplings.imshow(j, cmap="RdBu_r", vmin=-reach, vmax=reach, interpolation="nearest")
        name_axes(couplings, names)
        figure.colorbar(image, label="coupling J")

    means = {"mean": result.array("/spins/mean")} if "/spins/mean" in result else {}
    section.table("fields", "Fields.", {"spin": names, **means, "h": h, "standard error": h_error},
                  rows_shown=10)
    first, second = np.triu_indices(h.size, 1)
    order = np.argsort(-np.abs(j[first, second]), kind="stable")
    first, second = first[order], second[order]
    section.table("couplings", "Couplings, the strongest first.", {
        "spin": [names[i] for i in first], "other spin": [names[i] for i in second],
        "J": j[first, second], "standard error": j_error[first, second]}, rows_shown=10)


def _controls_in(result: Result) -> dict[str, dict[str, Any]]:
    return CONTROLS if "/heat_capacity/drive_share" in result else {}


def _checks(result: Result, section: Section) -> None:
    section.heading("What was not fitted")

    def both(name: str) -> tuple[Array, Array]:
        return result.array(f"/checks/data/{name}"), result.array(f"/checks/model/{name}")

    slopes = both("zipf_slope")
    has_zipf = bool(np.isfinite(slopes).all())
    ranking = (f"Last are the states by rank, with a slope of {slopes[0]:.2f} in the data and "
               f"{slopes[1]:.2f} in the model; Zipf's law is −1." if has_zipf
               else "Too few states repeat for a Zipf plot.")

    @section.figure("checks", "The number of up spins, and the connected correlations of three "
                    f"spins. {ranking}", height=2.9, width=8 if has_zipf else 5.6)
    def draw(figure: Figure) -> None:
        counts, triplets, *others = figure.subplots(1, 2 + has_zipf)
        data, model = both("up_count")
        counts.plot(np.where(data > 0, data, np.nan), "o", color=INK, markersize=3)
        counts.plot(model, color=BLUE)
        counts.set(xlabel="up spins", ylabel="probability", yscale="log",
                   ylim=(data[data > 0].min() / 5, data.max() * 5))
        counts.legend(["data", "model"], loc="upper center", ncols=2)
        counts.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        triplets.plot(*both("triplets"), ".", color=BLUE, markersize=3, rasterized=True)
        triplets.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
        low, high = np.min(both("triplets"), initial=-1e-6), np.max(both("triplets"), initial=1e-6)
        reach = 1.05 * low - 0.05 * high, 1.05 * high - 0.05 * low
        triplets.set(xlabel="triplets in the data", ylabel="in the model", xlim=reach, ylim=reach)
        triplets.locator_params(nbins=4)
        ranks, shares = both("zipf_rank"), both("zipf_probability")
        for zipf in others:
            zipf.loglog(ranks[0], shares[0], "o", color=INK, markersize=2.5, label="data")
            zipf.loglog(ranks[1], shares[1], color=BLUE, label="model")
            for name, look in _controls_in(result).items():
                zipf.loglog(result.array(f"/checks/{name}/zipf_rank"),
                            result.array(f"/checks/{name}/zipf_probability"), label=name, **look)
            zipf.legend(loc="lower left")
            zipf.set(xlabel="rank", ylabel="probability")


def _spread(axes: Axes, sizes: Array, values: Array) -> None:
    known = np.isfinite(values).any(axis=1)
    axes.errorbar(sizes[known], np.nanmean(values[known], axis=1), np.nanstd(values[known], axis=1),
                  fmt="o-", color=BLUE, linewidth=1)
    axes.set(xlabel="spins")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _heat_capacity(result: Result, section: Section) -> None:
    section.heading("Heat capacity")
    section.paragraph(EXPLANATION if _controls_in(result) else
                      "A peak near T = 1 is no evidence of criticality by itself: models of "
                      "unrelated or commonly driven spins show one too.")
    spins, has_subsets = result.shape("/maxent/h")[0], "/subsets" in result
    subsets = (" Beside it are the peak and the multi-information ratio of models refitted to "
               "random subsets, as mean and standard deviation. Squares are of all spins.")

    @section.figure("heat-capacity", "Var(E)/T² for each spin; the fit is at T = 1."
                    + subsets * has_subsets, height=2.8, width=8 if has_subsets else 4.5)
    def draw(figure: Figure) -> None:
        curve, *others = figure.subplots(1, 3 if has_subsets else 1, squeeze=False)[0]
        temperature = result.array("/heat_capacity/temperature")
        capacity = result.array("/heat_capacity/capacity") / spins
        error = 1.96 * result.array("/heat_capacity/capacity_error") / spins
        curve.fill_between(temperature, capacity - error, capacity + error, alpha=0.3, linewidth=0)
        curve.plot(temperature, capacity, ".-" if temperature.size < 20 else "-", color=BLUE,
                   label="data")
        for name, look in _controls_in(result).items():
            curve.plot(temperature, result.array(f"/heat_capacity/{name}_capacity") / spins,
                       label=name, **look)
        curve.legend(loc="upper right", handlelength=1.6)
        curve.axvline(1, color=GREY, linestyle=":")
        curve.set(xlabel="temperature", ylabel="heat capacity / spins", ylim=(0, None))
        if not has_subsets:
            return
        peak, ratio = others
        sizes = result.array("/subsets/size")
        _spread(peak, sizes, result.array("/subsets/peak_height") / sizes[:, None])
        peak.plot(spins, result.number("/heat_capacity/peak_height") / spins, "s", color=BLUE)
        for name, look in _controls_in(result).items():
            peak.plot(spins, result.number(f"/heat_capacity/{name}_peak_height") / spins, "s",
                      color=look["color"], fillstyle="none", markersize=6)
        peak.set(ylabel="peak / spins")
        small = sizes <= LARGEST_ENTROPY
        _spread(ratio, sizes[small], result.array("/subsets/multi_information_ratio")[small])
        ratio.set(ylabel="multi-information ratio")
