"""`groups`: does the share of defectors tell bursts from fizzles?"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..result import Result
from ..section import Section
from ..sources import Array
from ..style import BLUE, GREY, INK, RED, count, number
from ._groups import group_columns

_LEVEL = 0.05
_TESTS = {"welch": "Share of defectors", "welch_collective": "The same, collective violence only",
          "welch_synchrony": "Synchrony"}


def _verdict(result: Result, section: Section, test: str, found: str, absent: str) -> None:
    path = f"/groups/{test}"
    if f"{path}/reason" in result:
        section.verdict("caution", f"{_TESTS[test]}: no test.", result.text(f"{path}/reason"))
        return
    means, groups = result.array(f"{path}/mean"), result.array(f"{path}/groups")
    t, freedom, p, permuted, g = (result.number(f"{path}/{name}") for name in (
        "t", "df", "p_one_sided", "permutation_one_sided_p_value", "hedges_g"))
    evidence = (f"Mean {number(means[0], 3)} in {count(groups[0], 'group')} with a burst, against "
                f"{number(means[1], 3)} in {groups[1]:,} without. Welch's t = {t:.2f}, "
                f"df = {freedom:.1f}, one-sided P = {p:.2g}; by permutation {permuted:.2g}. "
                f"Hedges' g = {g:.2f}.")
    if (p <= _LEVEL) != (permuted <= _LEVEL):
        section.verdict("caution", f"{_TESTS[test]}: the two tests disagree at 5%.", evidence)
    elif p <= _LEVEL:
        section.verdict("found", found, evidence)
    else:
        section.verdict("absent", absent, evidence)


def _boxes(axes: Axes, values: Array, burst: Array) -> None:
    """A box for each outcome, with a dot for each value whose area counts its groups."""
    for row, (chosen, colour) in enumerate([(~burst, BLUE), (burst, RED)]):
        coded = values[chosen & ~np.isnan(values)]
        if not coded.size:
            continue
        axes.boxplot(coded, positions=[row], vert=False, widths=0.55, showfliers=False,
                     medianprops={"color": INK, "linewidth": 2}, boxprops={"color": GREY},
                     whiskerprops={"color": GREY}, capprops={"color": GREY})
        levels, groups = np.unique(coded, return_counts=True)
        axes.scatter(levels, np.full(levels.size, row), s=groups * min(22, 400 / groups.max()),
                     color=colour, alpha=0.55, linewidths=0, zorder=3, rasterized=levels.size > 999)
    axes.set_yticks([0, 1], ["no burst", "burst"])
    axes.set_ylim(-0.6, 1.6)


def _predictions(result: Result, section: Section, share: Array, burst: Array) -> None:
    section.heading("Predicting bursts")
    models = {"mean field": "mean_field", "exact clique": "exact_clique"}
    predicted = {name: result.array(f"/groups/{path}/predicted").astype(bool)
                 for name, path in models.items() if f"/groups/{path}/predicted" in result}
    section.table("predictions", "Hits and misses of the model.", {
        "model": predicted,
        "right": [(each == burst).sum() for each in predicted.values()],
        "predicted but absent": [(each & ~burst).sum() for each in predicted.values()],
        "present but not predicted": [(~each & burst).sum() for each in predicted.values()]})
    wrong = np.any([each != burst for each in predicted.values()], axis=0)
    if wrong.any():
        section.table("misses", "The groups that a model gets wrong.", {
            "group": result.array("/groups/table/group")[wrong], "p": share[wrong],
            "lag (s)": result.array("/groups/table/lag")[wrong], "burst": burst[wrong],
            **{f"{name} predicts one": each[wrong] for name, each in predicted.items()}})
    if "/groups/threshold/reason" in result:
        section.paragraph(f"No threshold is fitted: {result.text('/groups/threshold/reason')}.")
        return
    shares, errors, (low, high) = (result.array(f"/groups/threshold/{name}")
                                   for name in ("share", "errors_at_share", "interval"))
    best = result.number("/groups/threshold/best")
    critical = result.number("/groups/critical_share")

    @section.figure("threshold", f"Groups that the rule “a burst if p ≤ threshold” gets wrong. The "
                    f"best threshold, {best:.3f}, is the middle of the widest stretch with the "
                    f"fewest errors. Its 95% interval is {low:.3f} to {high:.3f}, "
                    "from resampling clips. Its errors are counted on the groups that it was "
                    "fitted to, which flatters it.", height=2.7)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axvspan(low, high, color=BLUE, alpha=0.1, linewidth=0, label="95% interval")
        axes.step([0, *shares, 1], [burst.sum(), *errors, errors[-1]], where="post", color=INK)
        axes.axvline(best, color=BLUE, label="best threshold")
        axes.axvline(critical, color=RED, linestyle="--", label="mean field")
        axes.set(xlabel="threshold", ylabel="wrong groups", xlim=(0, 1), ylim=(0, None))
        axes.legend(loc="lower right")


def _sizes(result: Result, section: Section, burst: Array) -> None:
    section.heading("Group size")
    size, groups, bursts, low, high = (result.array(f"/groups/by_size/{name}")
                                       for name in ("size", "groups", "bursts", "low", "high"))
    if "/groups/size_turmoil/reason" in result:
        finding = f"no correlation: {result.text('/groups/size_turmoil/reason')}"
    else:
        finding = (f"r = {result.number('/groups/size_turmoil/r'):.2f}, two-sided "
                   f"P = {result.number('/groups/size_turmoil/p_two_sided'):.2g}")

    @section.figure("size", "Left: the share of groups that burst, with Wilson's 95% intervals. "
                    f"Right: turmoil before each burst ({finding}).", height=2.9)
    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.vlines(size, low, high, color=GREY)
        left.plot(size, bursts / groups, "o", color=RED)
        left.set(xlabel="members", ylabel="share with a burst", ylim=(-0.03, 1.03))
        right.plot(result.array("/groups/table/size")[burst],
                   result.array("/groups/table/turmoil")[burst], "o", color=RED, alpha=0.7,
                   rasterized=burst.sum() > 999)
        right.set(xlabel="members", ylabel="turmoil (opponent-seconds)")
        for axes in (left, right):
            axes.locator_params(axis="x", integer=True)

    section.table("size", "Bursts by size.", {"members": size, "groups": groups, "bursts": bursts,
                                              "share": bursts / groups, "from": low, "to": high})


def _synchrony(result: Result, section: Section, burst: Array) -> None:
    if "/groups/welch_synchrony/reason" in result:
        return
    section.heading("Synchrony, the rival explanation")
    odds = [result.number(f"/groups/{test}/superiority") for test in ("welch_synchrony", "welch")
            if f"/groups/{test}/superiority" in result]
    rival = f", and has fewer defectors in {odds[1]:.0%}" if len(odds) > 1 else ""

    @section.figure("synchrony", "Synchrony before the violence. Paired with a group without a "
                    f"burst, a group with one has more synchrony in {odds[0]:.0%} of pairs{rival} "
                    "(ties count half, and chance is 50%).", height=2.2)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        _boxes(axes, result.array("/groups/table/synchrony"), burst)
        axes.set_xscale("symlog", linthresh=1, linscale=0.4)
        axes.set(xlabel="synchrony (s; linear below 1)", xlim=(-0.2, None))


def _coding_errors(result: Result, section: Section) -> None:
    if "/groups/coding_errors/t" not in result:
        return
    section.heading("Would coding errors change it?")
    names, t = result.texts("/groups/coding_errors/errors"), result.array("/groups/coding_errors/t")

    @section.figure("coding-errors", f"Welch's t in {count(t.shape[1], 'simulated coding')}. Each "
                    f"fighter is missed with chance {result.option('missed-acts')}, each defector "
                    f"is taken for a fighter with chance {result.option('false-acts')}, and each "
                    f"member is put in the wrong group with chance {result.option('wrong-group')}.",
                    height=2.6)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        bins = np.histogram_bin_edges(t[np.isfinite(t)], 40)
        for name, values in zip(names, t):
            axes.hist(values[np.isfinite(values)], bins, histtype="stepfilled", alpha=0.5,
                      label=name)
        axes.axvline(result.number("/groups/welch/t"), color=INK, label="as coded")
        axes.set(xlabel="Welch's t", ylabel="codings")
        axes.legend(loc="upper left")

    section.table("coding-errors", "Over the codings that could be tested.", {"errors": names, **{
        header: result.array(f"/groups/coding_errors/{name}") for header, name in [
            ("codings", "tested"), ("mean t", "mean_t"), ("mean one-sided P", "mean_p"),
            ("share with P ≤ 0.05", "significant_share")]}})


def _tables(result: Result, section: Section) -> None:
    section.heading("The groups")
    yes_or_no, groups, mean, deviation, minimum, maximum = (
        result.array(f"/groups/indicators/{name}")
        for name in ("yes_or_no", "groups", "mean", "deviation", "minimum", "maximum"))
    section.table("indicators", "Descriptive statistics, as in the paper's Table 2.", {
        "indicator": result.texts("/groups/indicators/name"), "groups": groups,
        "yes": [round(yes) if flag else None for flag, yes in zip(yes_or_no, groups * mean)],
        "mean": mean, "s.d.": np.where(yes_or_no, np.nan, deviation),
        "min": minimum, "max": maximum})
    tests = [test for test in _TESTS if f"/groups/{test}/t" in result]
    if tests:
        section.table("tests", "Bursts against the other groups.", {
            "measure": [_TESTS[test] for test in tests],
            **{header: [result.number(f"/groups/{test}/{name}") for test in tests]
               for header, name in [
                   ("t", "t"), ("df", "df"), ("P one-sided", "p_one_sided"),
                   ("P two-sided", "p_two_sided"),
                   ("permutation one-sided", "permutation_one_sided_p_value"),
                   ("permutation two-sided", "permutation_two_sided_p_value"), ("g", "hedges_g")]}})
    if names := result.texts("/groups/contradictions/group"):
        section.table("contradictions", "Rows that contradict themselves, used as coded.", {
            "group": names, "contradiction": result.texts("/groups/contradictions/reason")})
    if "/groups/published" in result:
        section.table("published", "The paper's values beside ours.", {
            "quantity": result.texts("/groups/published/quantity"),
            "paper": result.array("/groups/published/paper"),
            "ours": result.array("/groups/published/ours"),
            "reproduces": result.array("/groups/published/reproduces").astype(bool)})
    section.table("groups", "All groups.", group_columns(result, "/groups/table"), rows_shown=10)


def describe(result: Result, section: Section) -> None:
    section.title = "Bursts and defectors in the field"
    share = result.array("/groups/table/defectors") / result.array("/groups/table/size")
    burst = result.array("/groups/table/burst").astype(bool)
    _verdict(result, section, "welch", "Groups that burst have a smaller share of defectors.",
             "Groups that burst are not shown to have a smaller share of defectors.")
    _verdict(result, section, "welch_collective",
             "Among groups with collective violence, bursts go with fewer defectors.",
             "Among groups with collective violence, no such difference is shown.")
    _verdict(result, section, "welch_synchrony", "Bursts follow more synchrony.",
             "Bursts are not shown to follow more synchrony.")
    section.paragraph("Read the first two together: where one member fights alone, the share of "
                      "defectors is high almost by definition.")
    if "/groups/published" in result:
        quantities = result.array("/groups/published/quantity")
        failing = quantities[result.array("/groups/published/reproduces") == 0]
        section.paragraph("These are the groups of Bruggeman, Weenink and Mak. What does not "
                          f"reproduce: {'; '.join(failing)}. The values stand side by side below. "
                          "8_queensday_focal is a burst because two of its 14 members had left.")
    critical = result.number("/groups/critical_share")

    @section.figure("defectors", "The share of unconditional defectors, as in the paper's Fig. 5. "
                    "A dot's area counts its groups. The mean field predicts a burst up to the "
                    f"dashed line, at {critical:.3g}.", height=2.6)
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        _boxes(axes, share, burst)
        axes.axvline(critical, color=INK, linestyle="--", linewidth=1)
        axes.set(xlabel="share of unconditional defectors, p", xlim=(-0.04, 1.04))

    _predictions(result, section, share, burst)
    _sizes(result, section, burst)
    _synchrony(result, section, burst)
    _coding_errors(result, section)
    _tables(result, section)
