import html
import resource
from pathlib import Path

import numpy as np
import pytest

from harness import (assert_reproducible, assert_same_bits, contents, crowdspin, not_sanitized,
                     refusal, report)

QUICK = ("--threshold-surrogates", 5, "--surrogates", 19, "--periods-per-decade", 40)
SMALL = ("rhythms", "--input", "data.csv", *QUICK)


def synthesize(kind="flat", *options, channels=6, samples=4000):
    crowdspin("synth", "--kind", kind, "--channels", channels, "--samples", samples, *options,
              "--output", "data.csv")


def save(values, names=None):
    names = names or [f"c{c}" for c in range(len(values))]
    np.savetxt("data.csv", np.transpose(values), "%g", ",", header=",".join(names), comments="")


def analyse(*options):
    done = crowdspin(*SMALL, *options, "--overwrite")
    return contents("rhythms.h5"), done.stdout + done.stderr


def test_the_same_bits_on_any_layout_and_after_stops():
    synthesize("trend", "--rhythms", "15,40", samples=6000)
    assert_reproducible(*SMALL, "--subsets", 5, stops=16)
    assert "/sync/background/period" in contents("reference.h5")


def test_an_extended_run_is_a_fresh_run_of_that_size():
    synthesize("trend", "--rhythms", "15,40", samples=6000)
    run = ("rhythms", "--input", "data.csv", "--threshold-surrogates", 5, "--subsets", 5)
    crowdspin(*run, "--surrogates", 4, "--output", "grown.h5")
    few = contents("grown.h5")
    crowdspin(*run, "--surrogates", 21, "--output", "grown.h5", "--extend", ranks=2)
    crowdspin(*run, "--surrogates", 21, "--output", "fresh.h5")
    assert_same_bits("grown.h5", "fresh.h5")
    many = contents("fresh.h5")
    assert np.array_equal(few["/bands/period"], many["/bands/period"])
    assert np.array_equal(few["/flows/surrogate_entropy"], many["/flows/surrogate_entropy"][:4])


def test_each_rhythm_of_the_protest_comes_back_as_one_band():
    crowdspin("synth", "--output", "data.csv")
    crowdspin("rhythms", "--input", "data.csv", "--threshold-surrogates", 5, "--surrogates", 19,
              "--until", "sync", "--tests-only")
    found = contents("rhythms.h5")
    assert found["/sync/period"][[0, -1]] == pytest.approx([4, 24_480 / 8], rel=0.024)
    assert found["/bands/period"][found["/bands/p_value"] <= 0.05] == pytest.approx(
        [18, 45, 110], rel=0.08)
    assert not any(name.startswith(("/models", "/flows")) for name in found)


@pytest.mark.parametrize("kind", ["flat", "nights", "trend", "sparse", "bursty"])
def test_the_link_rate_of_noise_is_near_one_percent_in_each_octave(kind):
    synthesize(kind, channels=15, samples=24_480)
    crowdspin("rhythms", "--input", "data.csv", "--threshold-surrogates", 10, "--surrogates", 1,
              "--min-period", 10, "--max-period", 180, "--bands", 20, "--until", "sync",
              "--tests-only")
    found = contents("rhythms.h5")
    octave = np.minimum(np.log2(found["/sync/period"] / 10).astype(int), 3)
    for index in range(4):
        assert 0.005 <= found["/sync/link_rate"][octave == index].mean() <= 0.025


def test_models_and_flows_follow_from_the_stored_episodes():
    """From links to flows again, in plain NumPy."""
    synthesize("flat", "--rhythms", "15,40", channels=5)
    found, _ = analyse("--bands", "15,40", "--lags", "1:35:1", "--classes", 2)
    spins = -np.ones((2, 5, 4000))
    for band, pair, (begin, end) in zip(*(found[f"/episodes/{name}"]
                                          for name in ("band", "channels", "span"))):
        spins[band, pair, begin:end] = 1

    states = 2.0 * (np.arange(32)[:, None] >> np.arange(5) & 1) - 1
    classes = np.full((2, 4000), -1)
    for band, period in enumerate([15, 40]):
        h, couplings = found["/models/h"][band], found["/models/J"][band]

        def energy(s):
            return -s @ h - 0.5 * np.sum(s @ couplings * s, axis=1)

        valid = slice(4 * period, -4 * period)
        seen = spins[band, :, valid].T
        weight = np.exp(-energy(states)) / np.exp(-energy(states)).sum()
        ridge = 1 / len(seen)
        assert weight @ states + ridge * h == pytest.approx(seen.mean(axis=0), abs=1e-6)
        assert states.T * weight @ states + ridge * couplings == pytest.approx(
            seen.T @ seen / len(seen), abs=1e-6)
        at_one = np.isclose(found["/models/temperature"], 1)
        assert found["/models/heat_capacity"][band, at_one] == pytest.approx(
            np.cov(energy(states), aweights=weight, ddof=0) / 5, rel=1e-5)
        e = energy(seen)
        cut = min(np.unique(e)[:-1], key=lambda c: sum(len(part) * part.var()
                                                       for part in (e[e <= c], e[e > c])))
        classes[band, valid] = e > cut

    def entropy(*columns):
        shares = np.unique(columns, axis=1, return_counts=True)[1] / len(columns[0])
        return -shares @ np.log2(shares)

    for source, target in (0, 1), (1, 0):
        by_lag = []
        for lag in range(1, 36):
            terms = np.vstack([classes[target, lag:], classes[[target, source], :-lag]])
            later, now, other = terms[:, (terms >= 0).all(axis=0)]
            by_lag.append(entropy(later, now) + entropy(now, other) - entropy(now)
                          - entropy(later, now, other))
        assert found["/flows/entropy"][source, target] == pytest.approx(np.mean(by_lag), abs=1e-7)
        assert found["/flows/entropy_by_lag"][source, target] == pytest.approx(by_lag, abs=1e-7)


def test_the_report_has_every_figure_of_the_paper_and_keeps_names_as_text():
    synthesize("flat", "--rhythms", "15,40")
    counts = np.loadtxt("data.csv", delimiter=",", comments=("#", "time"), usecols=range(1, 7))
    save(counts.T, ["<b>$a$", "=1+1", "東京", "d", "e", "f"])
    analyse("--subsets", 5)
    page = report("rhythms.h5")
    assert "<b>$a$" not in page
    text = html.unescape(page)
    for name in ("Fig. 1", "Fig. 2a", "Fig. 2b", "Fig. 2c", "Fig. 3", "Fig. 4", "Fig. 5",
                 *(f"Fig. S{n}" for n in range(1, 8)), *(f"Table S{n}" for n in range(1, 5))):
        assert name in text
    assert text.index("lock more than") < text.index("Fig. 1") < text.index("We analysed 6 series")


def test_no_link_at_all_is_a_result():
    noise = np.random.default_rng(1).poisson(5, (2, 2000)).astype(float)
    noise[0, 1000:], noise[1, :1000] = np.nan, np.nan
    save(noise)
    found, said = analyse()
    assert "No band" in said and found["/flows/p_value"].shape == (0, 0)
    assert "No band" in report("rhythms.h5")
    found, said = analyse("--bands", "12,30")
    assert "ever active together" in said
    assert (found["/bands/p_value"] == 1).all() and (found["/flows/p_value"] == 1).all()


def test_still_channels_are_left_out_by_name():
    noise = np.random.default_rng(1).poisson(5, (2, 1000))
    save([noise[0], np.full(1000, 3), noise[1], np.full(1000, np.nan)], ["a", "flat", "b", "void"])
    found, said = analyse("--until", "sync")
    assert "Empty or constant: flat and void" in said
    assert list(found["/series/channel"]) == [b"a", b"b"]
    save([np.ones(1000), np.ones(1000)], ["one", "two"])
    assert "one and two" in refusal(*SMALL, "--overwrite")


def test_it_says_when_no_p_value_can_reach_the_level():
    synthesize("nights", channels=2, samples=3 * 1440)
    said = crowdspin("rhythms", "--input", "data.csv", "--threshold-surrogates", 2, "--surrogates",
                     9, "--until", "sync").stdout
    assert "Too few surrogates" in said and "--surrogates 19" in said
    assert "Too few cycles" in said


def test_64_channels_get_sampled_models():
    synthesize("flat", "--rhythms", 15, channels=64, samples=1500)
    crowdspin("rhythms", "--input", "data.csv", "--threshold-surrogates", 2, "--surrogates", 3,
              "--bands", 15, "--tests-only")
    found = contents("rhythms.h5")
    assert found["/models/J"].shape == (1, 64, 64) and found["/models/peak_height"][0] > 0


@pytest.mark.parametrize("method", ["iaaft", "truncated", "fourier", "shift", "shuffle"])
def test_any_method_gives_the_threshold_of_white_noise(method):
    synthesize()
    found, _ = analyse("--surrogate-method", method, "--until", "sync", "--tests-only")
    assert np.median(found["/sync/threshold"]) == pytest.approx(0.9, abs=0.01)


@pytest.mark.parametrize("options, words", [
    (("--max-period", 600), "longest usable period is 8.32 h"),
    (("--bands", "20,fast"), "--bands"),
    (("--cycle", "2d"), "--cycle"),
    (("--lags", "90s"), "--lags"),
    (("--temperatures", "0,1,2"), "--temperatures"),
    (("--until", "sync", "--classes", 4), "--classes does not apply"),
    (("--iterations", 5), "--iterations does not apply"),
])
def test_refusals(options, words):
    synthesize()
    assert words in refusal(*SMALL, *options)


@not_sanitized
def test_a_job_too_large_for_memory_is_refused_before_it_starts():
    synthesize()

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    assert "fewer --surrogates" in refusal("rhythms", "--input", "data.csv", "--surrogates", "1e6",
                                           "--periods-per-decade", 1000, preexec_fn=limit)


@pytest.mark.parametrize("name, shape, shifts", [
    ("tweets", (10, 15_831), "whole weeks"), ("bike-counts", (10, 2880), "whole weeks"),
    ("workplace-contacts", (12, 16_560), "whole days")])
def test_real_data(data, name, shape, shifts):
    folder = Path(data, name)
    inputs = sorted(folder.glob("*.csv")) or [
        *folder.glob("*.gz"), "--channel-column", "2,3", "--channel-map", *folder.glob("*.txt")]
    said = crowdspin("rhythms", "--input", *inputs, *QUICK, "--tests-only", ranks=2).stdout
    assert contents("rhythms.h5")["/series/values"].shape == shape
    assert f"shifted by {shifts}" in said


def test_a_refusal_first_says_how_the_input_was_read():
    Path("one.csv").write_text("a,b\n" + "".join(f"{t % 7},1\n" for t in range(500)))
    lines = crowdspin("rhythms", "--input", "one.csv", status=2).stderr.splitlines()
    assert "a wide table" in lines[0]
    assert "Links need two channels" in lines[-1]
