"""`agreement`: Krippendorff's alpha."""

import numpy as np
from matplotlib.figure import Figure

from ..result import Result
from ..section import Section
from ..style import BLUE, GREY, INK, count

# Krippendorff's conventions: rely on codes from 0.8, and draw tentative conclusions from 0.667.
_RELIABLE, _TENTATIVE = 0.8, 0.667


def describe(result: Result, section: Section) -> None:
    section.title = "Agreement between coders"
    alpha, coders = result.number("/agreement/alpha"), result.texts("/agreement/coder")
    units, scale = result.integer("/agreement/units"), result.option("scale")
    basis = f"{count(units, 'unit')}, {count(len(coders), 'coder')}, {scale} scale."
    if "/agreement/interval" not in result:
        section.verdict("caution", f"Krippendorff's alpha is {alpha:.3f}, without an interval.",
                        f"{basis} {result.text('/agreement/reason')}")
        return
    low, high = result.array("/agreement/interval")
    finding = f"Krippendorff's alpha is {alpha:.3f} (95% interval {low:.3f} to {high:.3f})."
    if low >= _RELIABLE:
        section.verdict("found", finding, f"{basis} The interval lies above the usual {_RELIABLE}.")
    else:
        section.verdict("caution", finding, f"{basis} The interval reaches below the usual "
                        f"{_RELIABLE if low >= _TENTATIVE else f'minimum of {_TENTATIVE}'}.")
    resampled = result.array("/agreement/resampled_alpha")

    @section.figure("alpha", f"Alpha in {count(resampled.size, 'resample')} of the units. The "
                    f"dotted lines mark {_TENTATIVE} and {_RELIABLE}.", height=2.6)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axvspan(low, high, color=BLUE, alpha=0.1, linewidth=0, label="95% interval")
        axes.hist(resampled[np.isfinite(resampled)], 40, histtype="stepfilled", alpha=0.7)
        axes.axvline(alpha, color=INK, label="alpha")
        for mark in (_TENTATIVE, _RELIABLE):
            axes.axvline(mark, color=GREY, linestyle=":")
        axes.set(xlabel="alpha", ylabel="resamples")
        axes.legend(loc="upper left")

    section.table("alpha", "Alpha is 1 minus the observed over the expected disagreement.", {
        "scale": [scale], "units": [units], "alpha": [alpha], "from": [low], "to": [high],
        "observed": [result.number("/agreement/observed_disagreement")],
        "expected": [result.number("/agreement/expected_disagreement")]})
