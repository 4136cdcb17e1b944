"""`sweep`: cooperation against turmoil."""

import math

import numpy as np
from matplotlib.figure import Figure

from ..result import Result
from ..section import Section
from ..sources import Array
from ..style import BLUE, COLOURS, GREY, INK, count, label, number
from ._cooperation import (COOPERATION, TURMOIL, describe_group, draw_estimate, network_name,
                           part_columns)

_CURVES = ("cooperation", "conditional_cooperation", "energy", "susceptibility", "acceptance")


def _verdict(result: Result, section: Section) -> None:
    verdict, ceiling = result.text("/sweep/verdict"), result.number("/sweep/ceiling")
    critical = result.number("/sweep/critical_temperature")
    error = result.number("/sweep/critical_temperature_error")
    rule = (f"A burst means that at least half of the conditional cooperators cooperate at some "
            f"T below {number(ceiling)}.")
    if verdict == "fizzle":
        section.verdict("absent", "The group fizzles.", rule)
    elif verdict == "undecided":
        section.verdict("caution", "This run cannot tell a burst from a fizzle.",
                        f"{rule} That takes errors small enough, and temperatures close to it.")
    elif math.isnan(critical):
        section.verdict("found", "The group bursts.",
                        f"{rule} The temperatures do not span its onset, so there is no T_c.")
    else:
        spread = f" ± {number(error, 2)}" if error > 0 else ""
        section.verdict("found", f"The group bursts, at T_c = {number(critical)}{spread}.",
                        f"That is for runs of {count(result.integer('/sweep/steps'), 'step')}; "
                        f"longer runs burst at lower T. {rule}")


def _main_curve(result: Result, section: Section, temperature: Array) -> None:
    method = "exact"
    if "/sweep/replicas" in result:
        replicas = result.integer("/sweep/replicas")
        method = (f"the mean of {replicas:,} replicas, with a 95% interval" if replicas > 1
                  else "one replica, without errors")

    @section.figure("cooperation", f"Cooperation in the second half of a run: {method}.", 3.8)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        defectors = count(result.integer("/network/defectors"), "defector")
        draw_estimate(axes, temperature, result, "/sweep/cooperation", INK,
                      f"{network_name(result)}, {defectors}")
        if "/clique" in result:
            order = temperature.argsort()
            for k, (size, held, curve) in enumerate(zip(*(
                    result.array(f"/clique/{name}")
                    for name in ("size", "defectors", "cooperation")))):
                axes.plot(temperature[order], curve[order], color=COLOURS[k % len(COLOURS)],
                          linestyle="-" if k < len(COLOURS) else "--", linewidth=1.2,
                          label=f"clique:{size}, {count(held, 'defector')}, exact")
        for name, text, dashes in (("critical_temperature", "T_c", ":"),
                                   ("ceiling", "highest T of a burst", "-.")):
            at = result.number(f"/sweep/{name}")
            if temperature.min() <= at <= temperature.max():
                axes.axvline(at, color=GREY, linestyle=dashes, linewidth=1, label=text)
        axes.set(xlabel=TURMOIL, ylabel=COOPERATION, ylim=(-0.02, 1.02))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _compared_cliques(result: Result, section: Section) -> None:
    size, defectors, steps, critical = (result.array(f"/clique/{name}") for name in (
        "size", "defectors", "steps", "critical_temperature"))
    if np.unique(size[np.isfinite(critical)]).size > 2:
        @section.figure("critical-temperature", "The exact T_c of the compared cliques against "
                        "their size, for the run lengths in the table.", 3)
        def draw(figure: Figure) -> None:
            axes = figure.subplots()
            for held in np.unique(defectors):
                chosen = np.flatnonzero(defectors == held)
                chosen = chosen[size[chosen].argsort()]
                axes.plot(size[chosen], critical[chosen], "o-", label=count(held, "defector"))
            axes.set(xlabel="group size n", ylabel="T_c", xscale="log")
            axes.xaxis.set_major_formatter("{x:g}")
            axes.legend()

    section.table("cliques", "The compared cliques. One that does not burst has no T_c.",
                  {"size": size, "defectors": defectors, "steps": steps, "T_c": critical})


def _parts(result: Result, section: Section, temperature: Array, part: str) -> None:
    path = f"/{part}/conditional_cooperation"
    runs = "in the runs in which it could cooperate"
    if path not in result:  # Release 1.0 did not store it.
        path, runs = f"/{part}/cooperation", "in all runs, also as a defector"
    levels, names = result.array(path), result.texts(f"/{part}/name")
    listed = np.arange(len(names))
    if part == "node" and "/community" in result:
        listed = result.array("/node/community").argsort(kind="stable")

    if np.unique(temperature).size > 1:
        @section.figure(f"by-{part}", f"The cooperation of each {part}, {runs}. Who joins first "
                        "is a question of time, which crowdspin trace answers.", 3.6)
        def draw(figure: Figure) -> None:
            axes = figure.subplots()
            order = temperature.argsort()
            rising = temperature[order]
            rows = np.linspace(0, len(names) - 1, min(len(names), 400)).round().astype(int)
            edges = np.r_[rising[0], (rising[1:] + rising[:-1]) / 2, rising[-1]]
            mesh = axes.pcolormesh(edges, np.arange(rows.size + 1) - 0.5,
                                   levels[order].T[listed[rows]], vmin=0, vmax=1, rasterized=True)
            shown = rows if len(names) <= 24 else rows[:0]
            axes.set_yticks(shown, [label(names[listed[k]]) for k in shown])
            axes.invert_yaxis()
            axes.set(xlabel=TURMOIL, ylabel=f"{part} ({len(names):,})")
            figure.colorbar(mesh, label="share of time cooperating")

    peak = result.array("/sweep/cooperation").argmax()
    section.table(f"by-{part}", f"The cooperation of each {part} at T = "
                  f"{number(temperature[peak])}, where the group's is highest, {runs}.",
                  part_columns(result, part, listed) | {
                      "cooperation": levels[peak, listed],
                      "error": result.array(f"{path}_error")[peak, listed]}, rows_shown=10)


def describe(result: Result, section: Section) -> None:
    temperature = result.array("/sweep/temperature")
    section.title = "Cooperation against turmoil"
    _verdict(result, section)
    section.paragraph(describe_group(result))
    _main_curve(result, section, temperature)

    @section.figure("observables", "The energy of Eq. 1, the variance of cooperation over time "
                    "and replicas, and the share of attempted flips that succeed.", 2.5)
    def draw(figure: Figure) -> None:
        titles = ("energy H / n", "susceptibility n Var(N_C / n) / T", "acceptance rate")
        for axes, name, title in zip(figure.subplots(1, 3), _CURVES[2:], titles):
            draw_estimate(axes, temperature, result, f"/sweep/{name}", BLUE)
            axes.set(xlabel=TURMOIL, title=title)

    section.table("sweep", "All curves, with their errors.", {"T": temperature} | {
        (name + suffix).replace("_", " "): result.array(f"/sweep/{name}{suffix}")
        for name in _CURVES for suffix in ("", "_error")}, rows_shown=8)
    if "/clique" in result:
        _compared_cliques(result, section)
    for part in ("community", "node"):
        if f"/{part}" in result:
            _parts(result, section, temperature, part)


def combine(results: list[Result], section: Section) -> None:
    section.title = "The sweeps side by side"

    @section.figure("cooperation", "Cooperation against turmoil, with 95% intervals.", 3.8)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for k, result in enumerate(results):
            draw_estimate(axes, result.array("/sweep/temperature"), result, "/sweep/cooperation",
                          COLOURS[k % len(COLOURS)], label(result.name.removesuffix(".h5")))
        axes.set(xlabel=TURMOIL, ylabel=COOPERATION, ylim=(-0.02, 1.02))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    section.table("sweeps", "Verdicts and critical temperatures.", {
        "result": [result.name for result in results],
        **{header: [result.array(path).item() for result in results] for header, path in (
            ("nodes", "/network/nodes"), ("defectors", "/network/defectors"),
            ("steps", "/sweep/steps"), ("verdict", "/sweep/verdict"),
            ("T_c", "/sweep/critical_temperature"),
            ("error", "/sweep/critical_temperature_error"))}})
