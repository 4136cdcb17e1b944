"""Turns the sections' figures into PNG and PDF, on all cores."""

import functools
import gc
import io
import math
import multiprocessing
import os
import re
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import matplotlib
from fontTools import subset
from matplotlib import font_manager, ticker
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import FigureCanvasPdf
from matplotlib.figure import Figure

from . import style
from .section import Plot

DOTS_PER_INCH = 160
_MOST_PROCESSES = 8
_FALLBACK_FONT = re.compile(r".*/(DroidSansFallback\w*|NotoSans(CJK|Thai|Ethiopic)-Regular)\.tt.")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

_plots: list[Plot] = []  # Forked workers inherit these, since closures cannot be sent to them.


class Drawing(NamedTuple):
    png: bytes
    pdf: bytes
    lacks_glyphs: bool


class _PlainLogFormatter(ticker.LogFormatter):  # type: ignore[misc]
    """Labels the ticks that Matplotlib would, without its formula typesetter."""

    def __call__(self, value: float, position: int | None = None) -> str:
        if value == 0 or not super().__call__(value, position):
            return "0" if value == 0 else ""
        if 1e-3 <= abs(value) < 1e5:
            return f"{value:g}"
        exponent = math.floor(math.log10(abs(value)) + 1e-9)
        factor = f"{value / 10 ** exponent:g}×".removeprefix("1×")
        return f"{factor}10{str(exponent).translate(_SUPERSCRIPTS)}"


class _ShownFigure(Figure):  # type: ignore[misc]
    def _repr_png_(self) -> bytes:
        """A notebook shows it even if pyplot has never been used."""
        png = io.BytesIO()
        self.savefig(png, format="png", dpi=100)
        return png.getvalue()


def _use_plain_log_labels(axis: Axis) -> None:
    if isinstance(axis.get_major_formatter(), ticker.LogFormatter):
        axis.set_major_formatter(_PlainLogFormatter(getattr(axis.get_transform(), "base", 10)))
    if isinstance(axis.get_minor_formatter(), ticker.LogFormatter):
        axis.set_minor_formatter(_PlainLogFormatter())


def _laid_out(plot: Plot) -> Figure:
    figure = _ShownFigure(figsize=plot.size, dpi=DOTS_PER_INCH, layout="constrained")
    FigureCanvasAgg(figure)
    plot.draw(figure)
    for axes in figure.axes:
        _use_plain_log_labels(axes.xaxis)
        _use_plain_log_labels(axes.yaxis)
    if plot.synthetic:
        strip = 0.16 / plot.size[1]
        figure.get_layout_engine().set(rect=(0, strip, 1, 1 - strip))
        figure.text(0.995, strip / 2, "synthetic data", ha="right", va="center", size=8,
                    color=style.RED)
    figure.get_layout_engine().execute(figure)
    figure.set_layout_engine(None)  # Both formats use this one layout.
    return figure


def _draw(index: int) -> Drawing:
    png, pdf = io.BytesIO(), io.BytesIO()
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        figure = _laid_out(_plots[index])
        figure.canvas.print_png(png, pil_kwargs={"compress_level": 3})
        FigureCanvasPdf(figure).print_figure(pdf, format="pdf", metadata={"CreationDate": None})
    others = [each for each in caught if not re.search("Glyph|natively", str(each.message))]
    for warning in others:
        warnings.warn(f"figure {_plots[index].name}: {warning.message}")
    return Drawing(png.getvalue(), pdf.getvalue(), len(others) < len(caught))


@functools.cache
def _font_families() -> list[str]:
    """Matplotlib's own list of fonts misses those that were installed after its first use."""
    families = ["DejaVu Sans"]
    for path in sorted(filter(_FALLBACK_FONT.fullmatch, font_manager.findSystemFonts())):
        font_manager.fontManager.addfont(path)
        families.append(font_manager.fontManager.ttflist[-1].name)
    return families


@contextmanager
def _styled() -> Iterator[None]:
    """The caller's own settings come back afterwards."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(style.SETTINGS)
        matplotlib.rcParams["axes.prop_cycle"] = matplotlib.cycler(color=style.COLOURS)
        matplotlib.rcParams["font.family"] = _font_families()
        yield


def figure_of(plot: Plot) -> Figure:
    with _styled():
        return _laid_out(plot)


def _prepare_worker() -> None:
    gc.freeze()  # Spares the collector the libraries' objects.
    # A PDF places each glyph itself, and cutting these tables down takes a third of all the time.
    subset.Options._drop_tables_default += ["GDEF", "GPOS", "GSUB", "MATH", "kern"]


def draw_all(plots: list[Plot]) -> list[Drawing]:
    _plots[:] = plots
    processes = min(len(plots), len(os.sched_getaffinity(0)), _MOST_PROCESSES)
    # A fork is not safe beside other threads, such as a notebook's, nor inside a pool's worker.
    may_fork = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    try:
        with _styled():
            if not (plots and may_fork):
                return [_draw(index) for index in range(len(plots))]
            with ProcessPoolExecutor(processes, multiprocessing.get_context("fork"),
                                     _prepare_worker) as pool:
                return list(pool.map(_draw, range(len(plots))))
    finally:
        _plots.clear()
