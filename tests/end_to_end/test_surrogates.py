from pathlib import Path

import numpy as np
import pytest

from harness import assert_reproducible, contents, crowdspin, refusal, report

METHODS = ["aaft", "iaaft", "truncated", "fourier", "shift", "shuffle"]


@pytest.fixture
def counts():
    crowdspin("synth", "--kind", "spiky", "--channels", 3, "--samples", 3001, "--output", "in.csv")
    return "--input", "in.csv"


def make(*arguments):
    crowdspin("surrogates", *arguments, "--overwrite")
    return contents("surrogates.h5")


def amplitudes(values):
    return abs(np.fft.rfft(values))[..., 1:]


def lag_one(values):
    centred = values - values.mean(-1, keepdims=True)
    return (centred[..., 1:] * centred[..., :-1]).sum(-1) / (centred ** 2).sum(-1)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_keeps_what_it_promises_and_states_its_error(counts, method):
    result = make(*counts, "--surrogate-method", method, "--surrogates", 4)
    data, null = result["/series/values"], result["/surrogates/values"]
    assert null.shape == (4, 3, 3001) and len(np.unique(null.reshape(12, -1), axis=0)) == 12
    if method != "fourier":
        assert (np.sort(null) == np.sort(data)).all()
    if method in ("fourier", "shift"):
        assert np.allclose(amplitudes(null), amplitudes(data), rtol=1e-9, atol=0)
    error = (np.linalg.norm(amplitudes(null) - amplitudes(data), axis=-1)
             / np.linalg.norm(amplitudes(data), axis=-1))
    assert result["/surrogates/spectral_error"] == pytest.approx(error, abs=1e-6)
    assert result["/surrogates/autocorrelation"] == pytest.approx(lag_one(null))
    assert result["/surrogates/data_autocorrelation"] == pytest.approx(lag_one(data))


def test_joint_fourier_keeps_the_cross_spectrum(counts):
    result = make(*counts, "--surrogate-method", "fourier", "--joint", "--surrogates", 1)
    data, null = np.fft.rfft(result["/series/values"]), np.fft.rfft(result["/surrogates/values"][0])
    assert np.allclose(null[0] * null[2].conj(), data[0] * data[2].conj(), rtol=1e-9)


def test_shifts_by_a_cycle_in_time_units(counts):
    result = make(*counts, "--surrogate-method", "shift", "--cycle", "10h", "--surrogates", 5)
    data = result["/series/values"][0, :3000]
    for null in result["/surrogates/values"][:, 0, :3000]:
        assert any((np.roll(data, 600 * cycles) == null).all() for cycles in range(5))


@pytest.mark.parametrize("length", [3, 4, 5])
def test_the_shortest_series(length):
    Path("in.csv").write_text("\n".join("31425"[:length]))
    result = make("--input", "in.csv", "--surrogate-method", "iaaft")
    assert (np.sort(result["/surrogates/values"]) == np.sort(result["/series/values"])).all()


def test_the_same_bits_everywhere(counts):
    assert_reproducible("surrogates", *counts, "--surrogates", 5)
    more = make(*counts, "--surrogates", 8)["/surrogates/values"]
    assert (more[:5] == contents("reference.h5")["/surrogates/values"]).all()


def test_joint_iaaft_resumes_within_a_task(counts):
    assert_reproducible("surrogates", *counts, "--surrogate-method", "iaaft", "--joint",
                        "--surrogates", 2, layouts=[(3, 1)])


def test_a_gap_is_refused_by_channel_and_row():
    Path("gap.csv").write_text("a,b\n1,1\n2,NaN\n3,3\n5,2\n")
    assert "channel 'b' has no value in row 2" in refusal("surrogates", "--input", "gap.csv")


@pytest.mark.parametrize("arguments, words", [
    ("--iterations 5", "--iterations does not apply without --surrogate-method iaaft"),
    ("--cycle 1d", "--cycle does not apply"),
    ("--surrogate-method shift --cycle 2d", "at least twice"),
    ("--surrogate-method shift --cycle 90s", "whole number"),
    ("--surrogate-method truncated --kept-period 1min", "must lie between"),
])
def test_refusals(counts, arguments, words):
    assert words in refusal("surrogates", *counts, *arguments.split())


def test_lost_autocorrelation_is_reported(counts):
    assert "less autocorrelated" in crowdspin("surrogates", *counts, "--surrogates", 9).stdout
    page = report("surrogates.h5")
    assert "have lost autocorrelation" in page and "synthetic" in page.lower()
    kept = crowdspin("surrogates", *counts, "--surrogate-method", "fourier", "--overwrite")
    assert "less autocorrelated" not in kept.stdout


def test_iaaft_mends_the_autocorrelation_of_tweets(data):
    def lost(method):
        result = make("--input", *sorted(data.glob("tweets/*.csv")), "--surrogate-method", method,
                      "--surrogates", 2)
        return np.mean(result["/surrogates/data_autocorrelation"]
                       - result["/surrogates/autocorrelation"])

    assert 0 < lost("iaaft") < lost("aaft") / 2
