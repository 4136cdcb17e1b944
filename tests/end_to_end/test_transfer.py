import csv
import re
from pathlib import Path

import numpy as np
import pytest
from harness import assert_reproducible, assert_same_bits, contents, crowdspin, refusal, report


def write(name="series.csv", **columns):
    np.savetxt(name, np.column_stack(list(columns.values())), fmt="%.8g", delimiter=",",
               header=",".join(columns), comments="")
    return name


def transfer(name, *options):
    crowdspin("transfer", "--input", name, "--overwrite", *options)
    return {path.removeprefix("/transfer/"): v for path, v in contents("transfer.h5").items()}


def slow(drive, memory):
    """A first-order autoregression along the first axis."""
    series = drive.copy()
    for t in range(1, len(series)):
        series[t] += memory * series[t - 1]
    return series


def coupled(lag, samples=3000, memory=0.0, seed=1):
    x, noise, z = np.random.default_rng(seed).normal(size=(3, samples))
    x = slow(x, memory)
    return write(x=x, y=slow(np.roll(x, lag) + 0.5 * noise, memory), z=z)


@pytest.mark.parametrize("binning", ["natural-breaks", "quantile", "equal-width"])
def test_a_planted_lag_is_found(binning):
    result = transfer(coupled(7), "--binning", binning)
    assert result["best_lag"][0, 1] == 7
    assert result["p_value"][0, 1, result["lag"] == 7] == 1 / 201
    assert ((result["p_value"] <= 0.05) == (result["entropy"] > result["critical_entropy"])).all()
    assert (result["corrected_entropy"][0, 1] < result["entropy"][0, 1]).all()


def test_the_recent_past_finds_the_delay_between_slow_series():
    result = transfer(coupled(7, 20000, 0.6), "--lags", "1:15:1", "--recent-past", "--classes", 6)
    assert result["best_lag"][0, 1] == 7


@pytest.mark.parametrize("method", ["shift", "aaft", "iaaft", "truncated", "fourier", "shuffle"])
def test_19_surrogates_give_p_of_a_twentieth(method):
    result = transfer(coupled(1), "--lags", 1, "--surrogates", 19, "--surrogate-method", method)
    assert result["p_value"][0, 1, 0] == 0.05 == result["p_value"].min()


def test_a_constant_source_gives_nothing():
    result = transfer(write(x=np.ones(200), y=np.random.default_rng(1).normal(size=200)))
    assert (result["entropy"] == 0).all() and (result["p_value"] == 1).all()
    assert "No flow exceeds" in report("transfer.h5")


def test_independent_slow_series_are_significant_at_the_level_unless_shuffled():
    series = slow(np.random.default_rng(1).normal(size=(2000, 30)), 0.95)
    name = write(**{f"c{i}": column for i, column in enumerate(series.T)})
    pairs = ~np.eye(30, dtype=bool)
    options = "--lags", 5, "--surrogates", 99, "--prepare", "none", "--until", "pairs"
    rates = [np.mean(transfer(name, *options, "--surrogate-method", method)
                     ["uncorrected_p_value"][pairs] <= 0.05) for method in ("shift", "shuffle")]
    assert rates[0] == pytest.approx(0.05, abs=3 * (0.05 * 0.95 / 435) ** 0.5)  # 435 pairs
    assert rates[1] > 0.3


def test_symbols_are_relabelled_and_gaps_left_out():
    x, y = np.random.default_rng(1).integers(0, 2, (2, 400)).astype(float)
    options = "--lags", 1, "--surrogates", 0
    plain = transfer(write(x=x[:300], y=y[:300]), *options)["entropy"]
    x[300:] = y[300:] = np.nan
    assert (transfer(write(x=1e6 * x, y=y - 5), *options)["entropy"] == plain).all()
    assert plain[0, 1, 0] > 0 and "Nothing was tested" in report("transfer.h5")


@pytest.mark.parametrize("options, words", [
    (["--lags", 0], "whole numbers of samples"),
    (["--lags", 1.5], "whole numbers of samples"),
    (["--lags", 3000], "whole numbers of samples"),
    (["--classes", 20, "--history", 6], "shorter --history"),
    (["--columns", "x"], "two channels"),
    (["--iterations", 5], "--iterations does not apply"),
])
def test_refusals(options, words):
    assert words in refusal("transfer", "--input", coupled(1), *options)


def test_same_bits_extension_and_a_report():
    arguments = "transfer", "--input", coupled(3), "--lags", "1:5:1"
    assert_reproducible(*arguments, "--surrogates", 60)
    crowdspin(*arguments, "--surrogates", 25)
    crowdspin(*arguments, "--surrogates", 60, "--extend", ranks=2)
    assert_same_bits("reference.h5", "transfer.h5")
    assert "Information flows in" in report("transfer.h5")


def test_a_dry_run_refuses_what_the_run_would():
    assert "shorter --history" in refusal("transfer", "--input", coupled(1), "--history", 14,
                                          "--dry-run")


def test_iaaft_surrogates_agree_across_vector_targets():
    listed = refusal("meanfield", "--vector-target", "none").split("They have ")[1].rstrip(".")
    targets = re.split(", | and ", listed)
    for name, target in ("best.h5", targets[0]), ("plain.h5", targets[-1]):
        crowdspin("transfer", "--input", coupled(3), "--surrogate-method", "iaaft", "--lags",
                  "1:5:1", "--vector-target", target, "--output", name)
    crowdspin("best.h5", "plain.h5", "--within-errors", program="crowdspin-compare")


def test_published_vectors(data):
    with open(data / "transfer-vectors" / "vectors.tsv") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    assert len(cases) == 28
    for case in cases:
        trials = enumerate(zip(case["source"].split(";"), case["target"].split(";")))
        Path("case.csv").write_text("trial,x,y\n" + "".join(
            f"{trial},{x},{y}\n" for trial, pair in trials for x, y in zip(*pair)))
        result = transfer("case.csv", "--segment-column", "trial", "--history", case["k"],
                          "--lags", 1, "--surrogates", 0)
        assert result["entropy"][0, 1, 0] == pytest.approx(float(case["te_bits"]), abs=1e-6)
