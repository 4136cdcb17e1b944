"""Channels on a circle, with an arrow for each flow."""

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from ...sources import Array
from ...style import INK, label

_BEND = 0.14  # So that two opposite flows do not overlap.


def draw_network(figure: Figure, names: list[str], flows: list[tuple[int, int]], bits: Array,
                 lags: list[str]) -> None:
    axes = figure.subplots()
    is_small = len(names) <= 12
    angles = np.pi - 2 * np.pi * np.arange(len(names)) / len(names)
    places = np.exp(1j * angles)
    axes.plot(places.real, places.imag, "o", color=INK, markersize=8 if is_small else 3, zorder=3)
    for name, place, angle in zip(names, places, np.degrees(angles)):
        is_left = place.real < -1e-9
        axes.text(1.09 * place.real, 1.09 * place.imag, label(name, 20), va="center",
                  ha="center" if is_small and abs(place.real) < 0.2 else "right" if is_left
                  else "left", rotation=0 if is_small else angle + 180 * is_left,
                  rotation_mode="anchor", fontsize=min(9, 700 / len(names)))

    scale = ScalarMappable(Normalize(0, max(bits.max(), 1e-12)),
                           ListedColormap(colormaps["Blues"](np.linspace(0.4, 1, 64))))
    for flow in reversed(range(len(flows))):
        start, end = places[list(flows[flow])]
        strength = max(0.0, float(scale.norm(bits[flow])))
        axes.add_patch(FancyArrowPatch(
            (start.real, start.imag), (end.real, end.imag), connectionstyle=f"arc3,rad={_BEND}",
            arrowstyle="-|>", mutation_scale=13 if is_small else 7, shrinkA=5, shrinkB=5,
            color=scale.to_rgba(bits[flow]), linewidth=(0.8 + 2.7 * strength) / (2 - is_small)))
        if lags:  # Two fifths along the curve, where opposite and crossing flows seldom meet.
            at = start + (end - start) * (0.4 - 0.48j * _BEND)
            axes.text(at.real, at.imag, lags[flow], ha="center", va="center", fontsize=8,
                      bbox={"facecolor": "white", "edgecolor": "none", "pad": 1})
    height = 1.2 if is_small else 1.45
    axes.set(xlim=(-1.45, 1.45), ylim=(-height, height), aspect="equal")
    axes.set_axis_off()
    figure.colorbar(scale, ax=axes, label="bits", shrink=0.5)
