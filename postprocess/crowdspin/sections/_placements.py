"""`threshold --placement best` and `--commit-at`: whom to hold back, or to win over."""

import numpy as np
from matplotlib.figure import Figure

from ..result import Result
from ..section import Section
from ..style import BLUE, GREEN, GREY, ORANGE, RED, count, number
from ._cooperation import PLACED, list_names, network_name


def _verdict(result: Result, section: Section, names: list[str], aim: str) -> None:
    nodes = count(result.integer("/network/nodes"), "member")
    others = "; ".join(f"{members:,} {PLACED[name]}" for name, members in zip(
        result.texts("/placements/name")[1:], result.array("/placements/members")[1:]))
    if not names:
        section.verdict("absent", f"It takes nobody to {aim}.",
                        f"{network_name(result)} does as much without any placed member.")
    elif len(names) not in result.array("/placements/trial/members"):
        section.verdict("absent", f"No set was found to {aim}, short of everybody.")
    else:
        section.verdict(
            "found", f"The best set found to {aim} has {len(names):,} of {nodes}: "
            f"{list_names(names, 20)}.",
            f"A sweep on fresh random numbers confirmed it, and other sets may do as well. In "
            f"{network_name(result)} it otherwise takes {others}.")


def describe_placements(result: Result, section: Section) -> None:
    commits = "/committed" in result
    names = result.texts("/committed/names" if commits else "/threshold/defector_names")
    role = "committed cooperators" if commits else "unconditional defectors"
    section.title = "Who sets off a burst" if commits else "Whom to hold back"
    _verdict(result, section, names, "prevent a burst" if not commits else
             f"set off a burst at T = {number(result.number('/committed/temperature'))}")
    placement, members, verdict, cooperation = (
        result.array(f"/placements/trial/{name}")
        for name in ("placement", "members", "verdict", "cooperation"))

    @section.figure("placements", "The sets that were judged. A burst needs half of the "
                    "conditional cooperators; an open circle is too close to tell.")
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axhline(0.5, color=GREY, linewidth=1)
        for name, colour in zip(result.texts("/placements/name"), (RED, BLUE, GREEN, ORANGE)):
            own, layer = placement == name, 4 if name == "best" else 2
            axes.plot(members[own], cooperation[own], color=colour, linewidth=1, label=name,
                      zorder=layer)
            axes.scatter(members[own], cooperation[own], s=20, edgecolors=colour, zorder=layer + 1,
                         facecolors=np.where(verdict[own] == "undecided", "white", colour))
        axes.set(xlabel=role, ylim=(-0.02, 1.02),
                 ylabel="cooperation of the others" + ("" if commits else ", at its highest"))
        axes.locator_params("x", integer=True)
        axes.legend(title="placement")

    if names:
        section.table("best-set", "The best set.", {"member": names}, rows_shown=10)
    section.table("placements", f"The fewest {role} in each placement.", {
        "placement": result.texts("/placements/name"),
        "surely enough": result.array("/placements/members"),
        "perhaps enough": result.array("/placements/members_low")})
    section.table("trials", "Each set that was judged.", {
        "placement": placement, "members": members, "verdict": verdict,
        "cooperation": cooperation}, rows_shown=8)
