"""The curves of a result of `timeline`, as step functions."""

import numpy as np

from .result import Result
from .sources import Array

Curve = tuple[Array, Array]  # Times, and the level from each on.


def curve(result: Result, kind: str, index: int) -> Curve:
    first, last = result.array(f"/curves/{kind}/offset", np.s_[index:index + 2])
    return (result.array(f"/curves/{kind}/time", np.s_[first:last]),
            result.array(f"/curves/{kind}/level", np.s_[first:last]))


def share(curves: list[Curve], whole: float) -> Curve:
    """The sum of step functions, as a share of `whole`."""
    times = np.concatenate([[], *(time for time, _ in curves)])
    changes = np.concatenate([[], *(np.diff(level, prepend=0) for _, level in curves)])
    moments, places = np.unique(times, return_inverse=True)
    return moments, np.cumsum(np.bincount(places, changes)) / max(whole, 1)


def turmoil(result: Result, group: int) -> Curve:
    """The share of a group's opponents who provoke it, over its whole clip."""
    own, clips = int(result.array("/timeline/side", group)), result.array("/sides/clip")
    others = [side for side in np.flatnonzero(clips == clips[own]) if side != own]
    ends = np.array([result.array(f"/clips/{end}", int(clips[own])) for end in ("start", "end")])
    return share([(ends, np.zeros(2)), *(curve(result, "provocation", side) for side in others)],
                 result.array("/sides/size")[others].sum())


def turmoil_table(result: Result, groups: Array) -> dict[str, Array]:
    """The columns that `trace --turmoil` reads."""
    times, levels = zip(*(turmoil(result, int(group)) for group in groups))
    rows = np.repeat(groups, [each.size for each in times])
    return {**{name: result.array(f"/timeline/{name}")[rows] for name in ("clip", "group")},
            "time": np.concatenate(times), "turmoil": np.concatenate(levels)}
