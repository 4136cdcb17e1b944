"""First movers, best sets, rare bursts, observed turmoil and repeats, against the exact chain."""
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, assert_reproducible, contents, crowdspin, refusal, report

sys.path.insert(0, str(ROOT / "tests" / "calibration"))
import chain  # noqa: E402

ERRORS = 5  # Student's t with 31 degrees of freedom passes this twice in 100,000 times.
KINDS = pytest.mark.parametrize("kind", [{}, {"weighted": True},
                                         {"weighted": True, "directed": True}], ids=str)
SPLITTING = ("trace", "--method", "splitting")


def run(*arguments, output="result.h5"):
    said = crowdspin(*arguments, "--output", output, "--overwrite").stdout
    return contents(output), said


def assert_near(found, path, exact):
    assert np.all(abs(found[path] - exact) <= ERRORS * found[f"{path}_error"] + 1e-12)


def names(found, path):
    return [name.decode() for name in found[path]]


@KINDS
def test_join_ranks_are_those_of_the_exact_chain(kind):
    kite = np.zeros((6, 6))
    kite[[0, 0, 0, 1, 3, 4], [1, 2, 3, 2, 4, 5]] = 1
    ties = (kite + kite.T) * chain.random_ties(1, 6, density=1, **kind)
    found, _ = run("trace", *chain.as_options(ties), "--temperatures", 0.2, "--replicas", 16384)
    exact = chain.join_ranks(ties, 0.2)
    assert_near(found, "/node/join_rank", exact)
    assert np.ptp(exact) > 4 * ERRORS * found["/node/join_rank_error"].max()
    assert found["/node/first_mover"][exact.argmin()]


def test_two_seeds_agree_on_who_starts_in_the_karate_club():
    club = ("trace", "--network", "karate", "--defectors", 4, "--temperatures", 0.15)
    (first, said), (second, _) = run(*club), run(*club, "--seed", 2)
    assert np.corrcoef(first["/node/join_rank"], second["/node/join_rank"])[0, 1] > 0.9
    assert "First to join a burst: 1" in said
    assert "First member to join a burst: 1" in report("result.h5")


def test_nobody_starts_in_a_clique():
    said = [run("trace", "--network", "clique:12", "--defectors", 2, "--temperatures", 0.2,
                "--steps", 4000, "--seed", seed)[1] for seed in range(1, 21)]
    assert sum("No member stands out" in each for each in said) >= 18


def test_a_member_counts_only_in_the_runs_in_which_it_could_cooperate():
    five = ("--network", "clique:5", "--temperatures", 0.3)
    exact, _ = run("sweep", *five, "--defectors", 1, "--method", "exact")
    drawn, _ = run("sweep", *five, "--defectors", 1)
    assert_near(drawn, "/node/conditional_cooperation", exact["/sweep/conditional_cooperation"])
    assert_near(drawn, "/node/cooperation", exact["/sweep/cooperation"])
    named, _ = run("trace", *five, "--defector-nodes", 2)
    assert np.isnan(named["/node/join_rank"]).tolist() == [False, True, False, False, False]
    assert np.nansum(named["/node/join_rank"]) == pytest.approx(1 + 2 + 3 + 4)


@KINDS
def test_the_best_set_is_the_smallest(kind):
    ties = chain.random_ties(4, 8, **kind)
    found, _ = run("threshold", *chain.as_options(ties), "--placement", "best")
    chosen = list(map(int, names(found, "/threshold/defector_names")))
    assert chain.is_smallest(8, chosen, lambda held: not chain.bursts(ties, held))
    assert found["/threshold/min_blocking_defectors"] == found["/placements/members"].min()


def test_the_committed_set_is_the_smallest_and_sets_off_a_sweep():
    ties = chain.random_ties(3, 9, density=0.7)
    network = chain.as_options(ties)
    found, _ = run("threshold", *network, "--commit-at", 0.02)
    chosen = names(found, "/committed/names")
    assert chain.is_smallest(9, list(map(int, chosen)),
                             lambda won: chain.cooperation(ties, 0.02, committed=won) >= 0.5)
    assert "to set off a burst at T = 0.02" in report("result.h5")
    swept, _ = run("sweep", *network, "--committed-nodes", ",".join(chosen), "--temperatures", 0.3)
    assert_near(swept, "/sweep/conditional_cooperation",
                chain.cooperation(ties, 0.3, committed=tuple(map(int, chosen))))


def test_the_search_beats_the_rules_and_has_the_same_bits_everywhere():
    # In a ring defectors do best if they are evenly spaced, and no rule knows that.
    ring = ("--network", "ws:24:2:0", "--steps", 5000)
    assert_reproducible("threshold", *ring, "--placement", "best", layouts=[(3, 2)], stops=3)
    found = contents("reference.h5")
    assert names(found, "/placements/name")[0] == "best"
    assert found["/placements/members"][0] < found["/placements/members"][1:].min()
    held = ",".join(names(found, "/threshold/defector_names"))
    assert "Verdict: fizzle" in run("sweep", *ring, "--defector-nodes", held)[1]
    assert "The best set found to prevent a burst" in report("reference.h5")


def test_attention_counts_weights():
    Path("ties.csv").write_text("from,to,weight\n" + "".join(
        f"{name},hub,1\n" for name in ("a", "b", "c", "star")) + "a,star,50\nb,star,50\n")
    for placement, silent in (("degree", "hub"), ("attention", "star")):
        found, _ = run("sweep", "--network", "ties.csv", "--defectors", 1, "--temperatures", 0.5,
                       "--placement", placement)
        assert names(found, "/node/name")[found["/node/cooperation"].argmin()] == silent


@KINDS
def test_splitting_gives_the_exact_wait_and_chance(kind):
    ties, levels = chain.random_ties(2, 8, **kind), [0.025, 0.05, 0.11]
    found, _ = run(*SPLITTING, *chain.as_options(ties), "--steps", 100_000,
                   "--temperatures", ",".join(map(str, levels)))
    exact = np.array([chain.mean_wait(ties, level) for level in levels])
    assert exact[0] > 1e11 and exact[-1] < 1e5
    assert found["/wait/exact/mean_burst_step"] == pytest.approx(exact, rel=1e-4)
    assert found["/wait/mean_burst_step"] == pytest.approx(exact, rel=0.1)
    assert_near(found, "/wait/mean_burst_step", exact)
    chance = [chain.burst_chance(ties, level, 100_000) for level in levels]
    for group, tolerance in (("wait", 0.1), ("wait/exact", 0.01)):
        in_time = found[f"/{group}/burst_chance"][:, found["/wait/horizon"] == 100_000]
        assert in_time.ravel() == pytest.approx(chance, rel=tolerance)
    critical = found["/wait/critical_temperature"][found["/wait/horizon"] == 1e9].item()
    assert chain.mean_wait(ties, critical) * np.log(2) == pytest.approx(1e9, rel=0.3)


def test_splitting_has_the_same_bits_everywhere_and_no_bias_in_a_large_clique():
    assert_reproducible(*SPLITTING, "--network", "karate", "--temperatures", "0.05,0.08",
                        "--replicas", 5, layouts=[(3, 2)], stops=4)
    assert "T_c, the turmoil at which half" in report("reference.h5")
    found, _ = run(*SPLITTING, "--network", "clique:80", "--temperatures", 0.14)
    assert_near(found, "/trace/mean_burst_step", found["/trace/exact/mean_burst_step"])
    assert found["/trace/mean_burst_step_error"] < 0.04 * found["/trace/mean_burst_step"]


@pytest.mark.parametrize("arguments, words", [
    (("clique:3", "--defectors", 3, "--temperatures", 0.1), "can never burst"),
    (("clique:9", "--defectors", 7, "--temperatures", 0.1), "can never sustain a burst"),
    (("karate", "--temperatures", 0.001), "too long to measure")])
def test_a_group_that_cannot_burst_is_said_to_be_one(arguments, words):
    assert words in run(*SPLITTING, "--network", *arguments)[1]
    assert words in report("result.h5")


def test_observed_turmoil_drives_the_chain():
    ties = 1 - np.eye(4)
    Path("turmoil.csv").write_text("step,T\n0,0\n100,0.4\n300,0.15\n")
    found, _ = run("trace", "--network", "clique:4", "--turmoil", "turmoil.csv", "--steps", 500)
    chances, exact = np.eye(16)[0], [0]
    for level in [1e-9] * 100 + [0.4] * 200 + [0.15] * 200:
        moves, cooperators = chain.transitions(ties, level)
        chances = chances @ chain.one_step(moves)
        exact.append(chances @ cooperators / 4)
    assert found["/trace/exact/cooperation"] == pytest.approx(exact, abs=1e-9)
    assert_near(found, "/trace/cooperation", np.array(exact))
    assert "The observed turmoil" in report("result.h5")


def test_a_clips_turmoil_is_the_same_from_the_result_and_from_its_table():
    timeline = ROOT / "tests/stored/reference/timeline.h5"
    groups = contents(timeline)
    chosen = groups["/timeline/turmoil"].argmax()
    report(timeline, "--output", "clips.html")
    trace = ("trace", "--network", "clique:5", "--temperatures", "0.05,0.4", "--points", 10_000,
             "--clip", names(groups, "/timeline/clip")[chosen],
             "--group", names(groups, "/timeline/group")[chosen], "--turmoil")
    direct, _ = run(*trace, timeline)
    tabled, _ = run(*trace, next(Path().rglob("*turmoil-table.csv")))
    assert tabled["/trace/temperature"] == pytest.approx(direct["/trace/temperature"])
    # Up to the moment of judging, the share of opponents adds up to the indicator.
    side, time = groups["/timeline/side"][chosen], direct["/trace/time"]
    in_clip = groups["/sides/clip"] == groups["/sides/clip"][side]
    opponents = groups["/sides/size"][in_clip].sum() - groups["/sides/size"][side]
    counted = time <= groups["/timeline/judged_at"][chosen]
    share = (direct["/trace/temperature"][counted] - 0.05) / 0.35
    assert share.sum() * (time[1] - time[0]) * opponents == pytest.approx(
        groups["/timeline/turmoil"][chosen], rel=0.01)


def test_repeats_count_as_weights():
    Path("contacts.txt").write_text("a b\nb a\n" * 3 + "a b\nb c\nc d\nc d\na d\n")
    Path("weights.txt").write_text("a b 7\nb c 1\nc d 2\na d 1\n")
    sweep = ("sweep", "--temperatures", 0.3, "--network")
    weighted, said = run(*sweep, "weights.txt")
    assert "Most rows" not in said
    counted, said = run(*sweep, "contacts.txt", "--repeats", "count")
    assert "--repeats merge" in said
    assert np.array_equal(counted["/node/cooperation"], weighted["/node/cooperation"])
    merged, said = run(*sweep, "contacts.txt")
    assert "--repeats count" in said and not merged["/network/weighted"]


@pytest.mark.parametrize("arguments, words", [
    (("trace", "--turmoil", "back.csv"), "line 3"),
    (("trace", "--turmoil", "negative.csv"), "line 3"),
    (("trace", "--turmoil", "wide.csv"), "--turmoil-column"),
    (("trace", "--turmoil", "clips.csv"), "--clip"),
    (("trace", "--turmoil", "calm.csv"), "0 throughout"),
    (("trace", "--turmoil", "calm.csv", "--temperatures", 0.1), "LOW,HIGH"),
    (("trace", "--temperatures", 0.1, "--clip", "a"), "--clip"),
    ((*SPLITTING, "--turmoil", "calm.csv"), "--turmoil"),
    (("sweep", "--repeats", "count"), "--repeats"),
    (("sweep", "--defectors", 1, "--placement", "best"), "--placement"),
    (("sweep", "--defector-nodes", 1, "--committed-nodes", 1), "one role"),
    (("threshold", "--commit-at", 0.6), "noise"),
    (("threshold", "--commit-at", 0.1, "--placement", "degree"), "--placement")])
def test_refusals_name_their_cause(arguments, words):
    for name, text in {"back": "time,T\n2,0.1\n1,0.2\n", "negative": "time,T\n1,0.1\n2,-1\n",
                       "wide": "time,a,b\n1,1,1\n2,1,1\n", "calm": "time,T\n1,0\n2,0\n",
                       "clips": "clip,time,T\na,1,1\nb,1,1\n"}.items():
        Path(f"{name}.csv").write_text(text)
    assert words in refusal(*arguments, "--network", "karate")
