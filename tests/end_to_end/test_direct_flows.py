"""Direct flows of `transfer`. The rates are cases of tests/calibration/flows.py, on fewer seeds."""
import sys
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import crowdspin as package
from harness import ROOT, assert_reproducible, assert_same_bits, contents, crowdspin, report

sys.path.insert(0, str(ROOT / "tests" / "calibration"))
import flows  # noqa: E402
import networks  # noqa: E402
import study  # noqa: E402

ESTIMATORS = ["auto", "classes", "gaussian", "gaussian-ranks", "knn"]


def transfer(series, **options):
    return package.transfer(series.T if isinstance(series, np.ndarray) else series, quiet=True,
                            threads=1, **options)


def found(result):
    lag = result.array("direct/lag")
    return {(s, t): lag[s, t] for s, t in np.argwhere(result.array("direct/p_value") <= 0.05)}


@pytest.fixture(scope="module")
def count():
    with study.workers() as pool:
        yield lambda case, seeds: study.count_findings(
            flows.CASES.get(case, case), range(1, seeds + 1), pool.map)


def test_independent_channels_seldom_have_a_flow(count):
    cases = ["slow", "walks", "oscillators", "heavy", "bursts", "short", "shared-trend",
             "shared-steps", "shared-variance", "shared-cycle", "counts", "sparse-counts",
             "binary-days", "waves", "noisy-readings", "three-days"]
    totals = [count(case, 10) for case in cases]
    # Of 160 runs, a rate of 5% gives more than 16 once in 400, and one of 15% 19 times in 20.
    for finding in "exactly right", "pairwise right":
        assert sum(total[finding] for total in totals) >= 160 - 16, finding
        assert min(total[finding] for total in totals) >= 6, finding


@pytest.mark.parametrize("case", [
    "squares", "one-way", "weak", "lag-71", "heavy-flow", "sine", "spread", "gated", "chain",
    "spikes", "echoed-counts", "gaps", "trials", "covariate"])
def test_flows_are_found_at_their_lags(count, case):
    total = count(case, 6)
    assert total["missed"] == total["wrong lag"] == 0
    assert total["exactly right"] >= 4  # At a rate of 5%, three false runs of six are 1 in 450.


@pytest.mark.parametrize("case", ["one-way", "lag-71", "heavy-flow"])
def test_the_pairwise_test_is_right_too(case):
    series, truth = flows.KINDS[case](np.random.default_rng(1))
    result = transfer(series, until="pairs")
    assert "direct" not in result and "pairwise" in result.summary
    assert result.array("transfer/best_lag")[0, 1] == truth[0, 1]
    assert result.array("transfer/p_value")[0, 1].min() == 1 / 201
    assert result.array("transfer/p_value")[1, 0].min() > 0.01
    assert set(range(1, 33)) <= set(result.array("transfer/lag"))


@pytest.mark.parametrize("make", [networks.autoregressive, networks.logistic])
def test_random_networks(count, make):
    total = count(partial(flows.judge, make, lags=range(1, 6)), 2)
    assert total["missed"] + total["false"] <= 0.05 * total["flows"]


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_each_estimator_sees_through_a_chain_with_gaps_and_trials(estimator):
    a, b, c = np.random.default_rng(1).normal(size=(3, 900))
    b += networks.later(a, 1)
    c += networks.later(b, 2)
    a[::23] = c[100:140] = np.nan
    series = np.array([a, b, c, np.arange(900) // 100])
    result = transfer(series, estimator=estimator, lags=range(1, 4), segment_column=4,
                      surrogates=99)
    assert found(result) == {(0, 1): 1, (1, 2): 2}
    assert result.array("transfer/p_value")[0, 2, 2] <= 0.05
    local, (source, target) = result.array("local/entropy"), (
        np.array(result.texts(f"local/{end}_name"), int) - 1 for end in ("source", "target"))
    assert np.nanmean(local, 1) == pytest.approx(result.array("direct/entropy")[source, target],
                                                 abs=1e-5)
    assert np.isnan(local[:, ::100]).all()  # No trial's first sample has a past.


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_covariates_are_conditioned_on(estimator):
    w, a, b = np.random.default_rng(1).normal(size=(3, 800))
    series = np.array([a + networks.later(w, 1), b + networks.later(w, 3), w])
    options = {"estimator": estimator, "lags": range(1, 4), "surrogates": 99}
    assert found(transfer(series[:2], **options)) == {(0, 1): 2}
    given = transfer(series, covariates=3, **options)
    assert min(given.array(f"{group}/p_value").min() for group in ("direct", "transfer")) > 0.01


def test_local_values_show_when_a_flow_happened():
    x, y = np.random.default_rng(1).normal(size=(2, 3000))
    y[1000:2000] = 0.8 * x[999:1999] + 0.6 * y[1000:2000]
    before, during, after = np.nanmean(
        transfer(np.array([x, y])).array("local/entropy")[0].reshape(3, -1), 1)
    assert during > 0.1 and max(before, after) < 0


def test_dependence_without_delay_has_no_direction():
    result = transfer(networks.noisy_readings(np.random.default_rng(1))[0][:2])
    assert result.array("undelayed/p_value")[0, 1] == 1 / 201
    assert "without delay" in result.summary and "without delay" in result.verdicts[1].text
    assert result.array("direct/p_value").min() > 0.01 and result.array("direct/lag").any()


def test_too_few_samples_give_no_network():
    series = np.random.default_rng(1).normal(size=(3, 60))
    series[1] += 3 * networks.later(series[0], 1)
    result = transfer(series, history=8)
    assert (result.array("direct/p_value") == 1).all() and "Too few samples" in result.summary
    assert "too few samples" in result.verdicts[0].text
    for estimator in "gaussian", "knn":
        with pytest.raises(package.InputError, match="too few samples"):
            transfer(series, history=8, estimator=estimator)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ["auto", "classes"])
@pytest.mark.parametrize("samples", [2, 3, 7, 20, 50])
def test_tiny_and_degenerate_records(estimator, samples):
    noise = np.random.default_rng(1).normal(size=samples)
    series = np.array([noise, noise, np.ones(samples), np.arange(samples) % 2, noise * np.nan])
    result = transfer(series, estimator=estimator, time_column="none", transpose=False)
    assert not found(result) and np.isfinite(result.array("transfer/entropy")).all()


def write_chain(names="a,b,c", samples=500):
    series = networks.chain(np.random.default_rng(1), samples)[0][:3]
    np.savetxt("chain.csv", series.T, "%.8g", ",", header=names, comments="")
    return "chain.csv"


@pytest.mark.parametrize("estimator", ["classes", "gaussian", "knn"])
def test_same_bits_and_extension(estimator):
    arguments = "transfer", "--input", write_chain(), "--lags", "1:3:1", "--estimator", estimator
    assert_reproducible(*arguments, "--surrogates", 400, layouts=[(2, 1), (1, 2)], stops=2)
    crowdspin(*arguments, "--surrogates", 200)
    crowdspin(*arguments, "--surrogates", 400, "--extend")
    assert_same_bits("reference.h5", "transfer.h5")


def test_the_edges_come_as_a_table_and_as_graphml_that_sweep_reads():
    crowdspin("transfer", "--input", write_chain("=a,<b> & c,d"))
    assert "2 direct links" in report("transfer.h5")
    (graphml,), (table,) = (Path().glob(f"*-files/*-direct{end}")
                            for end in (".graphml", "-table.csv"))
    assert {(s, t): edge["lag"] for s, t, edge in nx.read_graphml(graphml).edges(data=True)} == {
        ("=a", "<b> & c"): 2, ("<b> & c", "d"): 3}
    assert sorted(pd.read_csv(table)["source"]) == ["'=a", "<b> & c"]
    crowdspin("sweep", "--network", graphml, "--temperatures", "0.1,0.2", "--replicas", 2)
    assert list(contents("sweep.h5")["/node/degree"]) == [0, 1, 1]  # A target senses its source.


@pytest.mark.parametrize("name, options, nats", [
    ("2coupled*", {}, {(0, 1): 0.3058006, (1, 0): -0.0029744}),
    ("2coupled*", {"theiler": 10}, {(0, 1): 0.2930714, (1, 0): -0.0387031}),
    ("4Cols*", {"history": 2, "source_history": 2},
     {(0, 2): 0.1400645, (1, 3): 0.1639186, (2, 0): -0.0181459})])
def test_neighbours_match_trentool(data, name, options, nats):
    result = transfer(next((data / "knn-transfer").glob(name)), estimator="knn", prepare="none",
                      lags=1, surrogates=0, **{"history": 1, **options})
    for pair, value in nats.items():
        assert result.array("transfer/entropy")[pair][0] * np.log(2) == pytest.approx(value,
                                                                                      abs=1e-5)


def test_hospital_admissions_drive_deaths(data):
    first, second = (transfer(data / "epidemic" / "outcomes.csv", seed=seed) for seed in (1, 2))
    assert (1, 2) in found(first) and found(first) == found(second)
    assert first.array("direct/p_value")[2].min() > 0.05  # Deaths drive nothing.
    assert first.array("direct/is_diffuse")[1, 2] and first.number("prepared/cycle") == 7


def test_a_flow_planted_in_pedestrians_is_found_alone(data):
    series, truth = flows.planted_pedestrians(np.random.default_rng(1))
    assert found(transfer(series, lags=range(1, 33))) == truth
