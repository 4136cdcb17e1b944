"""The two controls of a model's heat capacity, drawn alike wherever they appear."""

from typing import Any

from ..style import GREEN, GREY

CONTROLS: dict[str, dict[str, Any]] = {
    "shifted": {"color": GREY, "linestyle": "-.", "linewidth": 1.1, "zorder": 1.5},
    "traded": {"color": GREEN, "linestyle": "--", "linewidth": 1.3, "zorder": 1.5},
}

EXPLANATION = (
    "A peak near T = 1 is no evidence of criticality by itself, so the fit is repeated on two "
    "controls. Shifted spins are each moved in time by their own offset, which leaves them "
    "unrelated. Traded spins swap their up times so that each keeps its rate and each sample its "
    "number of up spins, which keeps only a common drive. The drive's share is (traded − shifted) "
    "/ (data − shifted), of the heights near the data's peak. A share near 1 cannot tell a drive "
    "from equal couplings among all spins.")
