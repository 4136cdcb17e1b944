"""`trace --method splitting`: how rare a burst is."""

import math

import numpy as np
from matplotlib.figure import Figure

from ..result import Result
from ..section import Section
from ..sources import Array
from ..style import BLUE, COLOURS, RED, number
from ._cooperation import INTERVAL, TURMOIL, burst_rule, describe_group

_MEANS = ("mean_burst_step", "mean_burst_step_low", "mean_burst_step_high")
_HORIZON = "length of the run in steps"


def _verdict(result: Result, section: Section, temperature: Array) -> None:
    mean, low, high = (result.array(f"/wait/{name}") for name in _MEANS)
    if np.isinf(low).all():
        section.verdict("absent", "This group can never burst.", "No member can cooperate.")
        return
    if result.array("/wait/lasting_share").max() < 0.5:
        section.verdict("absent", "At this turmoil the group can never sustain a burst.",
                        "Even if all cooperate, most soon stop. The wait is for a passing moment.")
    t = int(np.isfinite(mean).argmax())
    at = f"At T = {number(temperature[t])}"
    if math.isfinite(mean[t]):
        interval = f"The 95% interval is {low[t]:.3g} to {high[t]:.3g}. " if low[t] > 0 else ""
        section.verdict("found", f"{at} a burst takes {mean[t]:.3g} steps on average.",
                        interval + burst_rule(result))
    else:
        section.verdict("absent", f"{at} the wait for a burst is too long to measure.",
                        f"It is over {low[t]:.0e} steps. {burst_rule(result)}")


def _means(result: Result, section: Section, temperature: Array) -> None:
    mean, low, high = (result.array(f"/wait/{name}") for name in _MEANS)
    exact = {"exact mean": result.array("/wait/exact/mean_burst_step")
             } if "/wait/exact" in result else {}
    if np.isfinite(mean).sum() > 1:
        @section.figure("wait", "The mean wait for a burst, with its 95% interval.")
        def draw(figure: Figure) -> None:
            axes = figure.subplots()
            axes.vlines(temperature, low, high, color=BLUE)
            axes.plot(temperature, mean, "o-", color=BLUE, label="splitting")
            for values in exact.values():
                axes.plot(temperature, values, "--", color=RED, label="exact")
            axes.set(xlabel=TURMOIL, ylabel="steps", yscale="log")
            axes.legend()

    section.table("wait", "The wait in steps. Without a mean, “from” is a rough lower bound.", {
        "T": temperature, "mean": mean, "from": low, "to": high, **exact,
        "median": result.array("/wait/median_burst_step")})


def _chances(result: Result, section: Section, temperature: Array, horizon: Array) -> None:
    chance = result.array("/wait/burst_chance")
    rows = np.flatnonzero(chance[:, -1] > 0)
    if not rows.size:
        return
    shown = rows[np.unique(np.linspace(0, rows.size - 1, len(COLOURS)).round().astype(int))]
    end = min(int((chance[shown].min(axis=0) < 0.999).sum()) + 2, horizon.size)

    @section.figure("chance", "The chance that a run of some length has a burst.")
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for colour, t in zip(COLOURS, shown):
            axes.plot(horizon[:end], chance[t, :end], color=colour,
                      label=f"T = {number(temperature[t])}")
        axes.set(xlabel=_HORIZON, ylabel="chance of a burst", xscale="log", ylim=(-0.02, 1.02))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    section.table("chance", "The same chances.", {"steps": horizon} | {
        f"T = {level:g}": row for level, row in zip(temperature, chance)}, rows_shown=5)


def _critical(result: Result, section: Section, horizon: Array) -> None:
    critical, error = (result.array(f"/wait/critical_temperature{end}") for end in ("", "_error"))
    known = np.isfinite(critical)
    if not known.any():
        return

    @section.figure("critical-temperature", "T_c, the turmoil at which half of the runs burst, "
                    "against their length. Bars are 95% intervals.", 3)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.errorbar(horizon[known], critical[known], INTERVAL * np.nan_to_num(error[known]),
                      fmt=".-", color=BLUE)
        axes.set(xlabel=_HORIZON, ylabel="T_c", xscale="log")

    section.table("critical-temperature", "The same values.", {
        "steps": horizon[known], "T_c": critical[known], "error": error[known]}, rows_shown=5)


def describe_waits(result: Result, section: Section) -> None:
    temperature, horizon = result.array("/wait/temperature"), result.array("/wait/horizon")
    section.title = "How rare a burst is"
    _verdict(result, section, temperature)
    section.paragraph(describe_group(result))
    _means(result, section, temperature)
    _chances(result, section, temperature, horizon)
    _critical(result, section, horizon)
