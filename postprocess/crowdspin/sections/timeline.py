"""`timeline`: indicators from coded video, and each clip as in the paper's Figs. 10, 13 and 14."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..clips import Curve, curve, share, turmoil, turmoil_table
from ..result import Result
from ..section import Section
from ..sources import Array
from ..style import BLUE, GREEN, INK, ORANGE, RED, count, label
from ._groups import group_columns

_MOST_CLIPS = 100
_MOST_PANELS = 4
_MOST_STEPS = 4000
_LANES = (("de-escalation", GREEN), ("synchrony", BLUE), ("turmoil", ORANGE), ("violence", RED))


def _fill(axes: Axes, lane: int, steps: Curve) -> None:
    time, level = steps
    if time.size > _MOST_STEPS:  # More steps than pixels: keep the highest in each stretch.
        starts = np.unique(np.searchsorted(time, np.linspace(time[0], time[-1], _MOST_STEPS)))
        time, level = time[starts], np.maximum.reduceat(level, starts)
    axes.fill_between(time, lane, lane + 0.85 * level, step="post", color=_LANES[lane][1],
                      linewidth=0)


def _panel(axes: Axes, result: Result, group: int, clip: int) -> None:
    def of_group(name: str) -> Array:
        return result.array(f"/timeline/{name}", group)

    own, sizes = int(of_group("side")), result.array("/sides/size")
    size, calming = int(sizes[own]), curve(result, "deescalation", clip)
    for lane, steps in enumerate([
            share([calming], calming[1].max(initial=1)),
            share([curve(result, "synchrony", own)], size * (size - 1) / 2),
            turmoil(result, group),
            share([curve(result, "violence", own)], size)]):
        _fill(axes, lane, steps)
    axes.axvline(of_group("judged_at"), color=INK, linestyle="--", linewidth=1)
    outcome = "no collective violence" if of_group("max_fighters") else "no violence"
    if of_group("collective"):
        axes.plot([of_group("first_violence"), of_group("judged_at")], [4, 4], "|-", color=INK,
                  linewidth=1)
        outcome = (f"{'burst' if of_group('burst') else 'no burst'}, "
                   f"{of_group('max_fighters'):.0f} fighting after {of_group('lag'):.2f} s")
    axes.set_title(f"{label(str(of_group('group')), 30)}: {size} members, "
                   f"{count(int(of_group('defectors')), 'defector')}; {outcome}")
    axes.set_yticks(range(4), [name for name, _ in _LANES], va="bottom")
    axes.set_ylim(0, 4.2)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y")


def _clip_figure(result: Result, section: Section, clip: int, name: str, groups: Array) -> None:
    shown = groups[:_MOST_PANELS]
    cut = f" The first {shown.size} of {groups.size} groups." if groups.size > shown.size else ""

    @section.figure(f"clip-{name}", f"Clip “{name}”.{cut}", height=0.5 + 1.5 * shown.size)
    def draw(figure: Figure) -> None:
        panels = figure.subplots(shown.size, sharex=True, squeeze=False)[:, 0]
        for axes, group in zip(panels, shown):
            _panel(axes, result, int(group), clip)
        start, end = (float(result.array(f"/clips/{edge}", clip)) for edge in ("start", "end"))
        panels[-1].set(xlabel="seconds", xlim=(start, start + 1.01 * max(end - start, 1)))


def _clips(result: Result, section: Section) -> None:
    section.heading("The clips")
    clip_of = result.array("/sides/clip")[result.array("/timeline/side")]
    clips, names = np.unique(clip_of), result.texts("/clips/name")
    cut = (f" Only the first {_MOST_CLIPS} of {clips.size:,} clips are drawn; run timeline on "
           "fewer to see the others." if clips.size > _MOST_CLIPS else "")
    section.paragraph(
        "Each panel has one side as the focal group. A full lane means all its members (violence), "
        "all their opponents (turmoil) or all its pairs (synchrony). De-escalation is by anybody, "
        "scaled to its peak. The dashed line is the moment up to which turmoil, synchrony and "
        f"defectors are counted, and the bar above it is the lag.{cut}")
    for clip in clips[:_MOST_CLIPS]:
        _clip_figure(result, section, int(clip), names[clip], np.flatnonzero(clip_of == clip))
    drawn = [np.flatnonzero(clip_of == clip)[:_MOST_PANELS] for clip in clips[:_MOST_CLIPS]]
    section.table("turmoil", "The turmoil of these groups over time: the share of opponents who "
                  "provoke, from each second on. crowdspin trace --turmoil reads this table.",
                  turmoil_table(result, np.concatenate(drawn)), rows_shown=5)


def _budgets(result: Result, section: Section) -> None:
    section.heading("Time budgets")
    measures = ("events", "episodes", "seconds")
    totals = {name: result.array(f"/budget/{name}") for name in ("behavior", *measures)}
    if not totals["seconds"].size:
        return
    longest = np.argsort(-totals["seconds"], kind="stable")[:25]

    @section.figure("budget", "Time spent on the commonest behaviours, summed over subjects and "
                    f"clips. A point event lasts {result.option('point-duration')}, and one "
                    "subject's overlaps count once.", height=0.9 + 0.2 * longest.size)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.barh(range(longest.size), totals["seconds"][longest],
                  tick_label=[label(name) for name in totals["behavior"][longest]])
        axes.set(xlabel="seconds", ylim=(longest.size - 0.4, -0.6))

    section.table("budget", "By behaviour.", totals)
    section.table("budget-by-subject", "By clip, subject and behaviour.", {
        name: result.array(f"/budget/by_subject/{name}")
        for name in ("clip", "subject", "behavior", *measures)}, rows_shown=10)


def describe(result: Result, section: Section) -> None:
    section.title = "From coded video to groups"
    groups = group_columns(result, "/timeline")
    if unmapped := result.texts("/timeline/unmapped"):
        section.verdict("caution", f"{count(len(unmapped), 'behaviour')} without a category, and "
                        "so in no indicator.", ", ".join(unmapped[:100]))
    if "/timeline/reason" in result:
        section.verdict("absent", "There are time budgets only.", result.text("/timeline/reason"))
    else:
        bursts, collective = groups["burst"].sum(), int(result.array("/timeline/collective").sum())
        section.verdict("found" if bursts else "absent",
                        f"{count(bursts, 'burst')} among {count(groups['size'].size, 'group')}.",
                        f"Collective violence without a burst: {collective - bursts:,}. "
                        "crowdspin groups tests these groups against the model.")
        section.table("groups", "The groups. Lag and synchrony are in seconds, and turmoil in "
                      "opponent-seconds.", groups, rows_shown=60)
        section.table("defectors", "Why each defector is one.", {
            name: result.array(f"/defectors/{name}")
            for name in ("clip", "group", "subject", "reason")})
        _clips(result, section)
    _budgets(result, section)
