from pathlib import Path

import numpy as np
import pytest

from harness import crowdspin, refusal

NULL_KINDS = ["flat", "nights", "trend", "sparse", "bursty", "spiky", "commute"]


def read(path="synth.csv"):
    comment, header, *rows = Path(path).read_text().splitlines()
    cells = np.array([row.split(",") for row in rows])
    return comment, header.split(","), cells[:, 0].astype("datetime64[s]"), cells[:, 1:].astype(int)


def test_the_default_is_a_labelled_protest_of_the_papers_size():
    assert "synthetic" in crowdspin("synth").stdout
    comment, header, times, counts = read()
    assert comment.startswith("# synthetic") and "planted periods 18, 45, 110 min" in comment
    assert header[:2] == ["time", "city_01"] and counts.shape == (24480, 15)
    assert set(np.diff(times).astype(int)) == {60}
    assert counts[:, 0].mean() / counts[:, -1].mean() == pytest.approx(40, rel=0.05)


@pytest.mark.parametrize("kind", NULL_KINDS)
def test_null_kinds_say_that_nothing_is_planted(kind):
    crowdspin("synth", "--kind", kind, "--channels", 3, "--samples", 500)
    comment, _, times, counts = read()
    assert "no planted rhythm" in comment and counts.shape == (500, 3)
    assert set(np.diff(times).astype(int)) == {900 if kind == "commute" else 60}


def test_a_rhythm_is_planted_at_its_period_in_time_units():
    crowdspin("synth", "--kind", "commute", "--rhythms", "5h", "--samples", 6720, "--strength", 1)
    frequencies = np.fft.rfftfreq(6720)
    power = abs(np.fft.rfft(read()[3][:, 0])) ** 2
    power[::10] = 0  # The harmonics of the week
    peak = frequencies[np.convolve(power, np.ones(21), "same").argmax()]
    assert 1 / peak == pytest.approx(20, rel=0.05)


def test_only_the_seed_changes_the_file():
    arguments = ["synth", "--samples", 300, "--output"]
    crowdspin(*arguments, "one.csv")
    crowdspin(*arguments, "ranks.csv", ranks=2, threads=2)
    crowdspin(*arguments, "other.csv", "--seed", 2)
    assert Path("one.csv").read_bytes() == Path("ranks.csv").read_bytes()
    assert not np.array_equal(read("one.csv")[3], read("other.csv")[3])


@pytest.mark.parametrize("arguments, words", [
    ("--kind flat --strength 0.2", "--strength does not apply without --rhythms"),
    ("--rhythms 20 --coupling-lag 5", "--coupling-lag does not apply"),
    ("--coupling-lag 30d", "shorter than the record"),
    ("--kind commute --rhythms 20min", "longer than two bins"),
    ("--kind nigths", "nights"),
    ("--channels 10000 --samples 1e8", "memory"),
])
def test_refusals(arguments, words):
    assert words in refusal("synth", *arguments.split())
