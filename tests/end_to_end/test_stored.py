"""tests/stored holds results in each released format. They are never made again: every later
version must read them as they are."""
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import ROOT, contents, crowdspin, report

STORED = ROOT / "tests" / "stored"
RESULTS = sorted(STORED.glob("format-*/*.h5"))


def test_each_command_has_a_stored_result():
    listed = crowdspin("--help").stdout.split("Commands:\n")[1].split("\n\n")[0].splitlines()
    assert {line.split()[0] for line in listed} - {"synth"} == {path.stem for path in RESULTS}


def test_all_are_reported():
    page = report(*RESULTS, "--output", "stored.html")
    for path in RESULTS:
        assert f"/{path.stem}-" in page, f"{path.name} has no figure or table"


@pytest.mark.parametrize("path", RESULTS, ids=lambda path: path.stem)
def test_a_stored_configuration_still_gives_its_datasets(path):
    with h5py.File(path) as stored, open("again.ini", "wb") as again:
        again.write(stored["provenance/configuration"][()])
    for name in ("input", "tests"):
        Path(name).symlink_to(ROOT / name)
    crowdspin(path.stem, "--config", "again.ini", "--output", "again.h5")
    before, now = contents(path), contents("again.h5")
    assert {name: value.ndim for name, value in before.items()}.items() <= {
        name: value.ndim for name, value in now.items()}.items()
    assert "agree" in crowdspin(path, path, program="crowdspin-compare").stdout


def test_stored_results_feed_other_commands():
    rhythms = STORED / "format-1" / "rhythms.h5"
    crowdspin("transfer", "--input", f"{rhythms}:/series/values", "--surrogates", 0)
    for name in ("/series/values", "/series/channel", "/series/start", "/series/step"):
        assert np.array_equal(contents("transfer.h5")[name], contents(rhythms)[name])
    crowdspin("groups", "--input", STORED / "format-1" / "timeline.h5")
    assert np.isfinite(contents("groups.h5")["/groups/welch/t"])
