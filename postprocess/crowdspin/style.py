"""The look that all figures and numbers share."""

import math
from typing import Any

import numpy as np

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, RED, GREEN, ORANGE, PURPLE, SKY = COLOURS = (
    "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9")
INK = "#1f2933"
GREY = "#7b8794"
NULL_RANGE = "#d5dae0"  # the surrogates' range behind a curve

SETTINGS: dict[str, Any] = {
    "text.parse_math": False,  # Users' names stay text. A formula asks for parse_math=True.
    "font.size": 9, "text.color": INK, "pdf.fonttype": 42,
    "axes.titlesize": 9.5, "axes.titlelocation": "left", "axes.titley": 1.0,
    "axes.edgecolor": GREY, "axes.labelcolor": INK, "axes.axisbelow": True,
    "axes.spines.top": False, "axes.spines.right": False,
    "xtick.color": GREY, "ytick.color": GREY, "xtick.labelcolor": INK, "ytick.labelcolor": INK,
    "xtick.labelsize": 8, "ytick.labelsize": 8, "grid.color": "#e8ebee",
    "lines.linewidth": 1.5, "lines.markersize": 4, "legend.frameon": False, "legend.fontsize": 8,
    "image.cmap": "viridis", "image.aspect": "auto", "agg.path.chunksize": 10000,
}


def label(name: str, width: int = 24) -> str:
    """A user's name, on one line and short enough for an axis or a legend."""
    line = " ".join(name.split())
    if len(line) > width:
        line = line[:width - width // 3 - 1] + "…" + line[-(width // 3):]
    return " " + line if line.startswith("_") else line  # Legends hide what starts with "_".


def number(value: Any, digits: int = 4) -> str:
    """A number for reading: whole numbers in full, others to a few significant digits."""
    if isinstance(value, (int, np.integer)):
        return f"{value:,}"
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e12 else f"{value:.{digits}g}"


def count(amount: int, noun: str, plural: str = "") -> str:
    """'1 band', '3 bands'."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"
