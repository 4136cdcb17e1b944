"""`trace`: cooperation over time, and the time to a burst."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..result import Result
from ..section import Section
from ..sources import Array
from ..style import BLUE, INK, ORANGE, RED, number
from ._cooperation import COOPERATION, TURMOIL, burst_rule, describe_group, draw_estimate
from ._first_movers import describe_first_movers
from ._waits import describe_waits


def _verdict(result: Result, section: Section) -> None:
    source = "/trace/exact" if "/trace/exact" in result else "/trace"
    chance, step = result.array(f"{source}/burst_chance"), result.array("/trace/step")
    mean = result.number(f"{source}/mean_burst_step")
    detail = burst_rule(result)
    if math.isfinite(mean):
        detail += f" On average that takes {number(mean)} steps."
    text = f"{chance[-1]:.1%} of runs burst within {step[-1]:,} steps"
    if chance[-1] >= 0.5:
        section.verdict("found", f"{text}, half of all by step {step[chance >= 0.5][0]:,}.", detail)
    else:
        section.verdict("absent", f"{text}.", detail)


def _observed_turmoil(result: Result, section: Section, temperature: Array) -> None:
    time = result.array("/trace/time")

    @section.figure("turmoil", "The observed turmoil, and the group's mean cooperation in it with "
                    "a 95% band.")
    def draw(figure: Figure) -> None:
        above, below = figure.subplots(2, sharex=True)
        above.plot(time, temperature, color=ORANGE, drawstyle="steps-pre")
        above.set(ylabel=TURMOIL, ylim=(0, None))
        draw_estimate(below, time, result, "/trace/cooperation", BLUE)
        below.set(xlabel="time in the table", ylabel="N_C / n", ylim=(-0.02, 1.02))


def _label_time(axes: Axes, step: Array, temperature: Array, is_ramp: bool) -> None:
    axes.set_xlabel("Monte Carlo step")
    axes.locator_params("x", nbins=5)
    if is_ramp:
        start, slope = temperature[0], (temperature[-1] - temperature[0]) / step[-1]
        axes.secondary_xaxis("top", functions=(
            lambda at: start + slope * at, lambda t: (t - start) / slope)).set_xlabel("turmoil T")


def describe(result: Result, section: Section) -> None:
    if "/wait" in result:
        describe_waits(result, section)
        return
    step, temperature = result.array("/trace/step"), result.array("/trace/temperature")
    sampled = "/trace/examples" in result
    section.title = "Cooperation over time"
    _verdict(result, section)
    is_observed = "/trace/time" in result
    is_ramp = not is_observed and temperature[0] != temperature[-1]
    ramp = f" to {number(temperature[-1])}" if is_ramp else ""
    level = "" if is_observed else f" T = {number(temperature[0])}{ramp}."
    section.paragraph(describe_group(result) + level)
    if is_observed:
        _observed_turmoil(result, section, temperature)

    if sampled:
        examples = result.array("/trace/examples")[:3]

        @section.figure("runs", "The first runs, each from all-defect.", 1 + 1.1 * len(examples))
        def draw_runs(figure: Figure) -> None:
            panels = figure.subplots(len(examples), sharex=True, squeeze=False)[:, 0]
            for axes, example in zip(panels, examples):
                axes.plot(step, example, color=INK, linewidth=0.7, drawstyle="steps-post")
                axes.set_ylim(-0.03, 1.03)
            figure.supylabel(COOPERATION, fontsize="medium")
            panels[-1].set_xlabel("Monte Carlo step")

    @section.figure("time-to-burst", "Mean cooperation, and the distribution of the time to a "
                    "burst." + (" Bands are 95% intervals." if sampled else ""))
    def draw_means(figure: Figure) -> None:
        for axes, name, title in zip(figure.subplots(1, 2), ("cooperation", "burst_chance"),
                                     (f"mean {COOPERATION}", "share of runs that have burst")):
            if sampled:
                draw_estimate(axes, step, result, f"/trace/{name}", BLUE, "Metropolis")
            if "/trace/exact" in result:
                axes.plot(step, result.array(f"/trace/exact/{name}"), "--" if sampled else "-",
                          color=RED, label="exact")
            axes.set(ylabel=title, ylim=(-0.02, 1.02))
            _label_time(axes, step, temperature, is_ramp)
        axes.legend(loc="upper left")

    section.table("trace", "The same curves.", {"step": step, "T": temperature} | {
        name.replace("_", " "): result.array(f"/trace/{name}") for name in (
            "cooperation", "cooperation_error", "burst_chance", "burst_chance_error")},
        rows_shown=5)
    describe_first_movers(result, section)
