"""`threshold`: the fewest defectors that prevent a burst."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..result import Result
from ..section import Section
from ..style import BLUE, GREY, INK, ORANGE, RED
from ._cooperation import PLACED, network_name
from ._placements import describe_placements

# Table 3 of Bruggeman, Weenink and Mak: (n, N_D) -> (N_C, burst).
_TABLE_3 = {(2, 1): ("0", False), (3, 1): ("1", False), (4, 1): ("2", True), (5, 1): ("3–4", True),
            (6, 1): ("4–5", True), (5, 2): ("1", False), (6, 2): ("2", False), (7, 2): ("4", True),
            (8, 2): ("4–5", True), (9, 2): ("6", True), (9, 3): ("3", False)}
_PAPERS_MODEL = {"cooperate-value": 1, "defect-value": 0.5}
_SHARES = ("critical_share", "critical_share_low", "critical_share_high")


def _mark_mean_field(axes: Axes, result: Result) -> None:
    axes.axhline(result.number("/threshold/mean_field_share"), color=GREY, linestyle="--",
                 linewidth=1, label="mean field")


def _by_size(result: Result, section: Section) -> None:
    size, blocking = (result.array(f"/threshold/{name}")
                      for name in ("size", "min_blocking_defectors"))
    share, low, high = (result.array(f"/threshold/{name}") for name in _SHARES)

    @section.figure("by-size", "The fewest unconditional defectors that prevent a burst in a "
                    "clique, as a number and as a share. A triad is red.")
    def draw(figure: Figure) -> None:
        counts, shares = figure.subplots(1, 2)
        for axes, values, unit in ((counts, blocking, size), (shares, share, 1)):
            axes.vlines(size, low * unit, high * unit, color=GREY, linewidth=1)
            axes.scatter(size, values, s=10, color=np.where(size == 3, RED, INK), zorder=3)
            axes.set_xlabel("group size n")
        counts.set_ylabel("defectors N_D")
        shares.set_ylabel("p_c = N_D / n")
        _mark_mean_field(shares, result)
        shares.legend()


def _trials(result: Result, section: Section) -> None:
    size, defectors, verdict, peak = (result.array(f"/threshold/trial/{name}")
                                      for name in ("size", "defectors", "verdict", "peak"))
    cooperators = peak * (size - defectors)
    rows = {(n, held): row for row, (n, held) in enumerate(zip(size, defectors))}
    if (result.text("/threshold/method") == "exact" and _TABLE_3.keys() <= rows.keys() and all(
            float(result.option(name)) == value for name, value in _PAPERS_MODEL.items())):
        chosen = [rows[group] for group in _TABLE_3]
        section.table("table-3", "The paper's Table 3 beside the exact method. Our N_C is the "
                      "highest mean at any T of a burst, in runs of 2,000 n steps.", {
                          "n": size[chosen], "N_D": defectors[chosen],
                          "N_C, paper": [row[0] for row in _TABLE_3.values()],
                          "N_C, ours": cooperators[chosen].round(2),
                          "burst, paper": [row[1] for row in _TABLE_3.values()],
                          "burst, ours": (verdict[chosen] == "burst").tolist()})

    if np.unique(size).size == 1:
        @section.figure("trials", "The counts of defectors that were tried. A burst needs half of "
                        "the conditional cooperators; the band is the interval for p_c.")
        def draw(figure: Figure) -> None:
            axes = figure.subplots()
            _, low, high = (result.array(f"/threshold/{name}")[0] for name in _SHARES)
            axes.axvspan(low, high, color=GREY, alpha=0.35)
            axes.axhline(0.5, color=GREY, linewidth=1)
            for name, colour in (("burst", RED), ("undecided", ORANGE), ("fizzle", BLUE)):
                axes.plot((defectors / size)[verdict == name], peak[verdict == name], "o",
                          color=colour, label=name)
            axes.set(xlabel="share of defectors p", ylim=(-0.02, 1.02),
                     ylabel="highest cooperation of conditional cooperators")
            axes.legend()

    section.table("trials", "Each group that was judged.", {
        "n": size, "N_D": defectors, "verdict": verdict, "highest N_C": cooperators}, rows_shown=8)


def _placed(result: Result) -> str:
    if result.text("/threshold/method") == "exact":
        return "whoever they are"
    return PLACED[result.option("placement") or "random"]


def describe(result: Result, section: Section) -> None:
    if "/placements" in result:
        describe_placements(result, section)
        return
    size, blocking = (result.array(f"/threshold/{name}")
                      for name in ("size", "min_blocking_defectors"))
    share, low, high = (result.array(f"/threshold/{name}") for name in _SHARES)
    last = size.argmax()
    interval = f" (from {low[last]:.3f} to {high[last]:.3f})" if low[last] < high[last] else ""
    section.title = "How many defectors prevent a burst"
    section.verdict(
        "found", f"It takes {blocking[last]:,} of {size[last]:,} members, {_placed(result)}, to "
        f"prevent a burst: p_c = {share[last]:.3f}{interval}.",
        f"{network_name(result) or 'Cliques'}, by the {result.text('/threshold/method')} method. "
        f"The mean field has p_c = {result.number('/threshold/mean_field_share'):.3f}.")
    if size.size > 1:
        _by_size(result, section)
    if "/threshold/trial" in result:
        _trials(result, section)
    section.table("threshold", "The fewest blocking defectors.", {
        "n": size, "N_D": blocking, "p_c": share, "from": low, "to": high}, rows_shown=8)


def combine(results: list[Result], section: Section) -> None:
    networks = [result for result in results
                if "/network" in result and "/threshold" in result]
    if len(networks) < 2:
        return
    names = [network_name(result) for result in networks]
    families = np.array([f"{name.split(':')[0]}, {_placed(result)}"
                         for name, result in zip(names, networks)])
    degree = np.array([result.number("/network/ties") * (2 - result.integer("/network/directed"))
                       / result.number("/network/nodes") for result in networks])
    share, low, high = (np.array([result.number(f"/threshold/{name}") for result in networks])
                        for name in _SHARES)
    section.title = "The critical share of defectors across networks"

    @section.figure("by-degree", "p_c against mean degree, with its interval.")
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for family, marker in zip(dict.fromkeys(families), "osD^v<>" * len(networks)):
            chosen = np.flatnonzero(families == family)
            chosen = chosen[degree[chosen].argsort()]
            axes.errorbar(degree[chosen], share[chosen],
                          [(share - low)[chosen], (high - share)[chosen]], fmt=f"{marker}-",
                          linewidth=1, capsize=2, label=family)
        _mark_mean_field(axes, networks[0])
        axes.set(xlabel="mean degree", ylabel="p_c", xscale="log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.legend()

    section.table("by-degree", "The same values.", {
        "network": names, "defectors": [_placed(result) for result in networks],
        "mean degree": degree, "p_c": share, "from": low, "to": high})
