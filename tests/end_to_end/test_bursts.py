"""`trace`, `threshold` and `meanfield`."""
import numpy as np
import pytest
from harness import assert_reproducible, contents, crowdspin, refusal, report

FIVE = ("--network", "clique:5", "--defectors", 1)


def run(command, *arguments, output="result.h5"):
    crowdspin(command, *arguments, "--output", output, "--overwrite")
    return contents(output)


def test_trace_gives_the_known_time_to_a_burst():
    found = run("trace", *FIVE, "--temperatures", 0.11, "--steps", 100_000)
    assert found["/trace/exact/mean_burst_step"] == pytest.approx(4454.016, abs=5e-4)
    error = found["/trace/mean_burst_step_error"]
    assert abs(found["/trace/mean_burst_step"] - 4454.016) < 4 * error
    assert found["/trace/burst_step"].mean() == pytest.approx(found["/trace/mean_burst_step"])
    total = run("trace", *FIVE, "--temperatures", 0.11, "--energy", "total", "--method", "exact")
    assert total["/trace/mean_burst_step"] == pytest.approx(1.771588e7, abs=5)


def test_trace_gives_no_mean_time_if_some_runs_never_burst():
    found = run("trace", *FIVE, "--temperatures", 0.1, "--steps", 5000)
    in_time = np.isfinite(found["/trace/burst_step"]).mean()
    assert 0 < found["/trace/burst_chance"][-1] == in_time < 1
    assert np.isnan(found["/trace/mean_burst_step"])


def test_trace_on_a_ramp_has_the_same_bits_everywhere():
    assert_reproducible("trace", *FIVE, "--temperatures", "0.05,0.2", "--steps", 1_500_000,
                        "--replicas", 7, "--batches", 3, layouts=[(3, 2)], stops=3)
    assert contents("reference.h5")["/trace/temperature"][[0, -1]] == pytest.approx([0.05, 0.2])
    assert "100.0% of runs burst" in report("reference.h5")


def test_threshold_of_cliques_and_table_3():
    found = run("threshold", "--sizes", "2:100:1")
    assert np.array_equal(found["/threshold/min_blocking_defectors"],
                          (found["/threshold/size"] - 1) // 3 + 1)
    assert found["/threshold/critical_share"][-1] == 0.34
    assert "Table 3" in report("result.h5")


def test_sampled_thresholds_hold_the_exact_ones():
    assert_reproducible("threshold", "--sizes", "3,5,7,12", "--method", "metropolis",
                        layouts=[(3, 2)], stops=3)
    found = contents("reference.h5")
    low, high = (found[f"/threshold/min_blocking_defectors_{end}"] for end in ("low", "high"))
    exact = np.array([1, 2, 3, 4])
    assert np.all((low <= exact) & (exact <= high) & (high - low <= 1))
    assert (low[2], high[2]) == (2, 3)  # Two defectors among seven are an exact tie.


def test_hubs_block_a_burst_sooner_than_random_members():
    drawn = run("threshold", "--network", "karate", output="drawn.h5")
    hubs = run("threshold", "--network", "karate", "--placement", "degree", output="hubs.h5")
    assert hubs["/threshold/critical_share_high"] < drawn["/threshold/critical_share_low"]
    assert "across networks" in report("drawn.h5", "hubs.h5")


def test_meanfield_gives_the_known_critical_temperatures():
    found = run("meanfield", "--defector-share", f"0,0.1,0.2,0.3,{1 / 3},0.4", "--offsets", 1)
    assert found["/meanfield/critical_temperature"] == pytest.approx(
        [0.240927, 0.257265, 0.281416, 0.327557, 0.375, np.nan], abs=5e-7, nan_ok=True)
    assert found["/meanfield/by_offset/defector_share"][0, -1] == 0.25
    assert found["/meanfield/by_offset/critical_temperature"][0, -1] == 0.75
    assert "p_c = 0.3333" in report("result.h5")


@pytest.mark.parametrize("arguments, words", [
    (("trace", *FIVE), "--temperatures"),
    (("trace", *FIVE, "--temperatures", "0.1,0.2,0.5"), "a ramp is straight"),
    (("threshold",), "--sizes"),
    (("threshold", "--sizes", 5, "--network", "karate"), "--network"),
    (("threshold", "--sizes", 5, "--steps", 100), "--steps"),
    (("threshold", "--network", "karate", "--replicas", 1), "--replicas"),
    (("threshold", "--network", "karate", "--method", "exact"), "needs a clique"),
    (("meanfield", "--offsets", 0.2), "--offsets"),
    (("meanfield", "--defector-share", 1.5), "--defector-share"),
])
def test_refusals_name_their_cause(arguments, words):
    assert words in refusal(*arguments)
