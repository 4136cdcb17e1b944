"""Input through the program: its surroundings, its limits, and one result feeding another."""
import gzip
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from harness import (assert_same_bits, command_line, contents, crowdspin, environment,
                     not_sanitized, refusal)

READ = ("surrogates", "--surrogates", 2, "--overwrite", "--input")
NAMES = ["<b>Málaga</b>", "=1+1", "../a/b", "東京"]
VALUES = np.random.default_rng(1).poisson(5, (len(NAMES), 48))

# A child's peak includes its parent's memory at the fork, so a small process starts it.
PRINT_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def write_table(path, separator=",", encoding="utf-8"):
    """Hours across the night in which New York's clocks went back."""
    times = np.datetime64("2011-11-05T12:00") + np.arange(48).astype("m8[h]")
    rows = [["time", *NAMES], *zip(times, *VALUES)]
    text = "".join(separator.join(map(str, row)) + "\n" for row in rows)
    Path(path).write_text(text, encoding)


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def test_the_series_is_stored_and_described():
    write_table("a.csv")
    summary = crowdspin(*READ, "a.csv", ranks=2).stdout
    assert summary.count("48 samples with a step of 1 h, from 2011-11-05 12:00:00") == 1
    stored = contents("surrogates.h5")
    assert [name.decode() for name in stored["/series/channel"]] == NAMES
    assert np.array_equal(stored["/series/values"], VALUES)
    assert (stored["/series/start"], stored["/series/step"]) == (1320494400, 3600)


def test_encoding_packing_locale_and_zone_change_nothing():
    write_table("a.csv")
    write_table("b.txt", "\t", "utf-16")
    Path("b.txt.gz").write_bytes(gzip.compress(Path("b.txt").read_bytes()))
    crowdspin(*READ, "a.csv", "--output", "a.h5")
    assert "--encoding" in refusal(*READ, "b.txt.gz", ranks=2)
    crowdspin(*READ, "b.txt.gz", "--encoding", "utf-16", "--output", "b.h5",
              env={"TZ": "EST5EDT", "LC_ALL": "de_DE.UTF-8"})
    assert_same_bits("a.h5", "b.h5")


def test_one_result_feeds_another():
    crowdspin("synth", "--kind", "flat", "--channels", 3, "--samples", 100, "--output", "a.csv")
    crowdspin(*READ, "a.csv", "--output", "a.h5")
    assert "synthetic" in crowdspin(*READ, "a.h5:/series/values", "--output", "b.h5").stdout
    crowdspin(*READ, "a.h5:/surrogates/values@2", "--output", "c.h5")
    a, b, c = contents("a.h5"), contents("b.h5"), contents("c.h5")
    for name in ("channel", "start", "step"):
        assert np.array_equal(a[f"/series/{name}"], b[f"/series/{name}"])
        assert np.array_equal(a[f"/series/{name}"], c[f"/series/{name}"])
    assert np.array_equal(b["/series/values"], a["/series/values"])
    assert np.array_equal(c["/series/values"], a["/surrogates/values"][1])


@not_sanitized
@pytest.mark.parametrize("text, options, words", [
    ("t,c\n2011-05-18,a\n1970-01-01,a\n", ["--channel-column", 2, "--bin-width", "1s"], "line 3"),
    ("t,a\n0,1\n1,1\n2,1\n4000000000,1\n", [], "line 5"),
    ("t,c\n" + "".join(f"{60 * i},c{i}\n" for i in range(50_000)), ["--channel-column", 2],
     "--top"),
    ('a,b\n1,"' + "x" * 70_000_000, [], "limit"),
    ("1," * 3_000_000, [], "limit"),
], ids=["stray event", "stray row", "channels", "cell", "columns"])
def test_input_past_a_limit_is_refused_in_little_memory(text, options, words):
    Path("a.csv.gz").write_bytes(gzip.compress(text.encode(), 1))
    assert words in refusal(*READ, "a.csv.gz", *options, preexec_fn=limit_memory)


@not_sanitized
def test_a_large_number_is_only_a_name_and_a_large_grid_is_refused():
    Path("ties.txt").write_text("4000000000 7\n7 8\n")
    sweep = ("sweep", "--network", "ties.txt", "--temperatures")
    assert "--temperatures" in refusal(*sweep, "0:1e12:1e-6", preexec_fn=limit_memory)
    crowdspin(*sweep, 0.5, "--defector-nodes", 4000000000, preexec_fn=limit_memory)
    assert contents("sweep.h5")["/network/nodes"] == 3


@not_sanitized
def test_an_event_log_needs_no_memory_for_its_rows():
    def peak_bytes(copies):
        hour = "".join(f"{1305709200 + second},c{second % 7}\n" for second in range(3600))
        Path("log.csv").write_text("time,city\n" + copies * hour)
        line = command_line(*READ, "log.csv", "--channel-column", "city")
        done = subprocess.run([sys.executable, "-c", PRINT_PEAK, *line], env=environment(),
                              check=True, capture_output=True)
        assert contents("surrogates.h5")["/series/values"].sum() == 3600 * copies
        return 1024 * int(done.stdout.split()[-1])

    assert peak_bytes(1100) - peak_bytes(100) < 1000 * 3600  # under a byte for each row


@pytest.mark.parametrize("options, message", [
    (("--rate", "128Hz"), "--rate is for input without times"),
    (("--rate", "0Hz"), "--rate: '0Hz' has no period"),
    (("--split", 2012), "the record runs from 2011-11-05 12:00:00 to 2011-11-07 11:00:00"),
    (("--covariates", "rain"), "--covariates: a.csv has no column 'rain'"),
    (("--condition-column", 2), "must have two values"),
])
def test_a_rate_covariates_or_conditions_that_do_not_fit_are_refused(options, message):
    write_table("a.csv")
    assert message in refusal("rhythms", "--input", "a.csv", *options)
