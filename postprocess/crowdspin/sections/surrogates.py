"""How well the surrogates keep what they are meant to keep."""

from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from ..result import Result
from ..section import Section
from ..sources import Array
from ..style import BLUE, INK, NULL_RANGE, count, label, number

MOST_CHANNELS_DRAWN = 30
MOST_SPECTRA = 20

KEEPS = {
    "aaft": "its values and, roughly, its spectrum",
    "iaaft": "its values and, closely, its spectrum",
    "truncated": "its values, its slow changes and, roughly, its spectrum",
    "fourier": "its spectrum, but not its values",
    "shift": "its whole waveform, moved in time",
    "shuffle": "its values, but not their order",
}


@dataclass
class Example:
    """One channel with its first surrogates."""

    name: str
    data: Array
    surrogates: Array


def describe(result: Result, section: Section) -> None:
    names = result.texts("/series/channel")
    method = result.option("surrogate-method")
    error = result.array("/surrogates/spectral_error")
    observed = result.array("/surrogates/data_autocorrelation")
    null = result.array("/surrogates/autocorrelation")
    mean_error, mean_null = error.mean(axis=0), null.mean(axis=0)
    worst = int(mean_error.argmax())

    section.title = "Surrogates"
    relations = "kept" if result.attributes("/surrogates")["joint"] else "removed"
    section.paragraph(
        f"{count(len(error), 'surrogate')} of {count(len(names), 'channel')} by the method "
        f"{method}. Each channel keeps {KEEPS[method]}. Relations among channels are {relations}.")
    if warning := result.attributes("/surrogates").get("warning"):
        section.verdict("caution", "The surrogates have lost autocorrelation.", warning)

    example = Example(label(names[worst]), result.array("/series/values", worst),
                      result.array("/surrogates/values", np.s_[:MOST_SPECTRA, worst]))
    add_series(section, example)
    if np.ptp(example.data) > 0 and len(example.data) >= 16:
        add_spectrum(section, example)
    add_channels(section, names, error, observed, null)
    section.table("channels", "Means over the surrogates. Autocorrelations are at lag 1.", {
        "channel": names, "spectral error": mean_error, "largest spectral error": error.max(axis=0),
        "autocorrelation of the data": observed, "of the surrogates": mean_null})


def add_series(section: Section, example: Example) -> None:
    @section.figure("series", f"{example.name}, the channel with the largest spectral error, and "
                    "its first surrogates.", height=4)
    def draw(figure: Figure) -> None:
        shown = [example.data, *example.surrogates[:2]]
        panels = figure.subplots(len(shown), sharex=True, sharey=True)
        for index, (axes, values) in enumerate(zip(panels, shown)):
            axes.plot(*outline(values), color=BLUE if index else INK, linewidth=0.6)
            axes.set_title(f"Surrogate {index}" if index else "Data")
        panels[-1].set(xlabel="sample", xlim=(0, len(example.data) - 1))


def outline(values: Array, columns: int = 1500) -> tuple[Array, Array]:
    """A line through the extremes of each column, which looks the same and draws sooner."""
    starts = np.arange(0, len(values), max(len(values) // columns, 1))
    extremes = [np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)]
    return starts.repeat(2), np.column_stack(extremes).ravel()


def smoothed_power(values: Array) -> tuple[Array, Array]:
    """Periods, and the mean power in bands that are even in the logarithm."""
    samples = values.shape[-1]
    power = np.abs(np.fft.rfft(values)) ** 2 / samples
    edges = np.unique(np.geomspace(1, power.shape[-1], 80).round().astype(int))
    periods = samples / ((edges[:-1] + edges[1:] - 1) / 2)
    return periods, np.add.reduceat(power, edges[:-1], axis=-1) / np.diff(edges)


def add_spectrum(section: Section, example: Example) -> None:
    @section.figure("spectrum", f"The power spectrum of {example.name}, with the mean and range of "
                    f"{count(len(example.surrogates), 'surrogate')}.")
    def draw(figure: Figure) -> None:
        periods, data = smoothed_power(example.data)
        null = smoothed_power(example.surrogates)[1]
        axes = figure.subplots()
        axes.fill_between(periods, null.min(axis=0), null.max(axis=0), color=NULL_RANGE)
        axes.plot(periods, null.mean(axis=0), color=BLUE, linewidth=2.5, label="surrogates")
        axes.plot(periods, data, color=INK, linewidth=1, label="data")
        axes.set(xscale="log", yscale="log", xlabel="period (samples)", ylabel="power")
        axes.legend()


def add_channels(section: Section, names: list[str], error: Array, observed: Array,
                 null: Array) -> None:
    shown = np.sort(np.argsort(-error.mean(axis=0), kind="stable")[:MOST_CHANNELS_DRAWN])
    which = ("each channel" if len(shown) == len(names)
             else f"the {number(len(shown))} channels with the largest errors")

    @section.figure("fidelity", f"The mean and range over the surrogates, for {which}.",
                    height=1.3 + 0.18 * len(shown))
    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        rows = np.arange(len(shown))
        for axes, values in (left, error[:, shown]), (right, null[:, shown]):
            axes.hlines(rows, values.min(axis=0), values.max(axis=0), color=NULL_RANGE, linewidth=6)
            axes.plot(values.mean(axis=0), rows, "o", color=BLUE, label="surrogates")
        right.plot(observed[shown], rows, "|", color=INK, markersize=10, markeredgewidth=1.5,
                   label="data")
        left.set(xlabel="spectral error", xlim=(0, max(1.05 * error.max(), 0.01)),
                 ylim=(len(shown) - 0.5, -0.5))
        left.set_yticks(rows, [label(names[channel]) for channel in shown])
        right.set_xlabel("autocorrelation at lag 1")
        right.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2)
