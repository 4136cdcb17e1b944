"""tests/stored holds results in each released format. They are never made again: every later
version must read them as they are.

tests/stored/reference holds the numbers that today's code must give. Only a change that is meant
to alter numbers makes one of them again, with the command line in its provenance."""
import re
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import ROOT, contents, crowdspin, refusal, report

STORED = ROOT / "tests" / "stored"
RESULTS = sorted(STORED.glob("format-*/*.h5"))
REFERENCES = sorted(STORED.glob("reference/*.h5"))

each_reference = pytest.mark.parametrize("path", REFERENCES, ids=lambda path: path.stem)


def test_each_command_has_a_stored_result():
    listed = crowdspin("--help").stdout.split("Commands:\n")[1].split("\n\n")[0].splitlines()
    commands = {line.split()[0] for line in listed} - {"synth"}
    assert commands == {path.stem for path in RESULTS} == {path.stem for path in REFERENCES}


def test_all_are_reported():
    page = report(*RESULTS, "--output", "stored.html")
    for path in RESULTS:
        assert f"/{path.stem}-" in page, f"{path.name} has no figure or table"


def run_again(path, output, *more):
    """Runs the configuration that a stored result holds."""
    with h5py.File(path) as stored:
        Path("again.ini").write_bytes(stored["provenance/configuration"][()])
    for name in ("input", "tests"):
        if not Path(name).exists():
            Path(name).symlink_to(ROOT / name)
    crowdspin(path.stem, "--config", "again.ini", "--output", output, *more)


def compared(first, second, status=0):
    return crowdspin(first, second, "--within-errors", program="crowdspin-compare",
                     status=status).stdout


@pytest.mark.parametrize("path", RESULTS, ids=lambda path: path.stem)
def test_a_stored_configuration_still_gives_its_datasets(path):
    run_again(path, "again.h5")
    before, now = contents(path), contents("again.h5")
    assert {name: value.ndim for name, value in before.items()}.items() <= {
        name: value.ndim for name, value in now.items()}.items()


@each_reference
def test_a_fresh_run_agrees_with_the_stored_one(path):
    run_again(path, "again.h5")
    assert "The results agree" in compared(path, "again.h5")


@pytest.mark.parametrize("command", ["agreement", "rhythms", "surrogates", "trace", "transfer"])
def test_other_random_numbers_do_not_pass_for_rounding(command):
    path = STORED / "reference" / f"{command}.h5"
    run_again(path, "again.h5", "--seed", 2)
    assert "disagree, compared within errors" in compared(path, "again.h5", status=1)


@each_reference
def test_all_vector_targets_agree(path):
    message = refusal("meanfield", "--vector-target", "none")
    best, *others = re.split(", | and ", message.split("They have ")[1].rstrip("."))
    if not others:
        pytest.skip("this CPU has one vector target")
    run_again(path, "best.h5", "--vector-target", best)
    for target in others:
        run_again(path, f"{target}.h5", "--vector-target", target)
        assert "agree within errors" in compared("best.h5", f"{target}.h5")


def test_stored_results_feed_other_commands():
    rhythms = STORED / "format-1" / "rhythms.h5"
    crowdspin("transfer", "--input", f"{rhythms}:/series/values", "--surrogates", 0)
    for name in ("/series/values", "/series/channel", "/series/start", "/series/step"):
        assert np.array_equal(contents("transfer.h5")[name], contents(rhythms)[name])
    crowdspin("groups", "--input", STORED / "format-1" / "timeline.h5")
    assert np.isfinite(contents("groups.h5")["/groups/welch/t"])
