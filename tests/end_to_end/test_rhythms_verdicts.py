"""What `rhythms` says of real series, and of series with a rhythm that lasts."""
from pathlib import Path

import numpy as np
import pytest

import crowdspin as package
from harness import assert_reproducible, contents

QUICK = {"threshold_surrogates": 10, "periods_per_decade": 40, "until": "sync", "tests_only": True,
         "quiet": True}


def found(result, group):
    return result.array(f"{group}/period")[result.array(f"{group}/p_value") <= 0.05]


def test_measles_has_its_two_year_rhythm_wherever_the_record_ends(data):
    for year in range(1962, 1968):
        result = package.rhythms(Path(data, "measles", "weekly.csv"), to=year, **QUICK)
        assert found(result, "cycles") == pytest.approx([365.25 / 7])
        assert found(result, "bands") == pytest.approx([104], rel=0.06)
        assert 0.76 <= result.array("bands/alignment")[-1] <= 0.81
        assert result.array("bands/link_rate")[-1] > 0.5
    leads = result["bands/lead"][-1].sel(channel=["Liverpool", "Manchester", "Bristol"])
    assert leads.values == pytest.approx([14, 6, -6], abs=2)


def test_vaccination_parts_the_epidemics(data):
    result = package.rhythms(Path(data, "measles", "weekly.csv"), split=1968, **QUICK)
    assert result.array("contrast/p_value")[-1] <= 0.05
    assert result.array("contrast/alignment_difference_interval")[-1, 1] < 0
    assert "Synchrony changes from 'before 1968-01-01'" in result.summary


@pytest.mark.parametrize("file, cycles", [
    ("pedestrians/hourly.csv", [24, 168]), ("epidemic/boroughs.csv", [7]),
    ("pandemic-tweets/minutes.csv", [1440])])
def test_the_calendar_is_a_finding(data, file, cycles):
    result = package.rhythms(Path(data, file), surrogates=19, **QUICK)
    assert list(found(result, "cycles")) == cycles
    assert "beyond their shared cycle" in result.summary
    assert "tweets" not in file or not any(10 <= band <= 180 for band in found(result, "bands"))


def test_sensors_that_share_sources_are_one_broad_finding(data):
    result = package.rhythms(Path(data, "eeg", "eye-state.csv.gz"), rate="128Hz",
                             condition_column="class", surrogates=19, **QUICK)
    assert result.array("broad/p_value") <= 0.05
    assert all(8 <= 128 / band <= 13 for band in found(result, "bands"))  # The alpha rhythm.


def test_a_day_under_a_swell_is_found_without_a_clock():
    counts = package.synth(kind="trend", channels=8, samples=16_000, quiet=True).series.to_numpy()
    result = package.rhythms(counts, surrogates=39, **QUICK)
    assert [*found(result, "cycles"), *found(result, "bands")] == pytest.approx([1440], rel=0.06)


def test_a_steady_sine_is_a_cycle_with_each_channels_lead():
    delays = np.array([[0], [2], [7], [-4]])
    noise = np.random.default_rng(1).normal(size=(4, 3000))
    series = np.sin(2 * np.pi * (np.arange(3000) - delays) / 31.7) + noise
    result = package.rhythms(series.T, surrogates=39, **QUICK)
    assert found(result, "cycles") == pytest.approx([31.7], rel=1e-3)
    assert result.array("cycles/strength") == pytest.approx([1 / 3], abs=0.03)
    # A phase has an error of sqrt(2 / 3000) radians, or 0.13 samples.
    assert result.array("cycles/lead")[0] == pytest.approx(delays.mean() - delays[:, 0], abs=0.5)


def test_covariates_conditions_and_trials_give_the_same_bits_on_any_layout():
    random = np.random.default_rng(1)
    time, trial = np.arange(4000), np.arange(4000) // 400
    rhythm, driver = np.sin(time / 2 + np.cumsum(0.2 * random.normal(size=4000))), np.sin(time / 5)
    channels = rhythm + driver + random.normal(size=(4, 4000))
    np.savetxt("data.csv", np.vstack([channels, driver, trial, trial % 2]).T, "%g", ",",
               header="a,b,c,d,driver,trial,odd", comments="")
    assert_reproducible("rhythms", "--input", "data.csv", "--covariates", "driver",
                        "--segment-column", "trial", "--condition-column", "odd", "--surrogates",
                        19, "--threshold-surrogates", 3, "--periods-per-decade", 20, "--subsets", 2,
                        stops=8)
    result = contents("reference.h5")
    assert result["/covariates/explained"] == pytest.approx([0.25] * 4, abs=0.05)
    assert result["/series/values"] == pytest.approx(channels, abs=1e-4)
    assert result["/bands/period"][result["/bands/p_value"] <= 0.05] == pytest.approx(
        [4 * np.pi], rel=0.1)
    assert all(begin // 400 == (end - 1) // 400 for begin, end in result["/episodes/span"])
