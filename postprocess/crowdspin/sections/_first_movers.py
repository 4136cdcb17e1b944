"""`trace`: who starts a burst."""

import numpy as np
from matplotlib.figure import Figure

from ..result import Result
from ..section import Section
from ..style import GREY, INK, RED, label
from ._cooperation import INTERVAL, list_names, part_columns

_MOST_NAMED = 40


def _verdict(result: Result, section: Section, part: str) -> None:
    rank, first = (result.array(f"/{part}/{name}") for name in ("join_rank", "first_mover"))
    names = result.texts(f"/{part}/name")
    named = [names[k] for k in rank.argsort(kind="stable") if first[k]]
    kind = "member" if part == "node" else "community"
    if not named:
        section.verdict("absent", f"No {kind} stands out as a first mover.",
                        "None joins surely earlier than the average, so the order in the table "
                        "may be chance.")
        return
    others = " These runs do not tell them apart." if len(named) > 1 else ""
    section.verdict("found", f"First {kind} to join a burst: {list_names(named)}.",
                    "That is surely earlier than the average, and nobody is surely earlier."
                    f"{others}")


def _ranks(result: Result, section: Section, part: str) -> None:
    rank, error, first = (result.array(f"/{part}/{name}")
                          for name in ("join_rank", "join_rank_error", "first_mover"))
    order, names = rank.argsort(kind="stable"), result.texts(f"/{part}/name")
    shown = order[np.isfinite(rank[order])]
    is_named = shown.size <= _MOST_NAMED

    @section.figure(f"join-by-{part}", f"The mean place of each {part} in the order of joining, "
                    "with its 95% interval. First movers are red.",
                    1 + 0.15 * shown.size if is_named else 3.4)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        rows, margin = np.arange(1, shown.size + 1), INTERVAL * np.nan_to_num(error[shown])
        axes.hlines(rows, rank[shown] - margin, rank[shown] + margin, color=GREY, linewidth=1)
        axes.scatter(rank[shown], rows, s=12, color=np.where(first[shown], RED, INK), zorder=3)
        if is_named:
            axes.set_yticks(rows, [label(names[k]) for k in shown])
        axes.set(xlabel="mean place (1 is the first to join)", ylim=(shown.size + 0.7, 0.3),
                 ylabel=part if is_named else f"{part}, counted from the earliest")

    section.table(f"join-by-{part}", "The same places.", part_columns(result, part, order) | {
        "mean place": rank[order], "error": error[order],
        "first mover": (first[order] == 1).tolist()}, rows_shown=10)


def describe_first_movers(result: Result, section: Section) -> None:
    if "/node" not in result or np.isnan(result.array("/node/join_rank")).all():
        return
    section.heading("Who starts")
    section.paragraph("In each run that bursts, members are ranked by their last switch to "
                      "cooperation before the burst. A member counts only in the runs in which "
                      "it could cooperate.")
    for part in ("node", "community"):
        if f"/{part}" in result:
            _verdict(result, section, part)
            _ranks(result, section, part)
