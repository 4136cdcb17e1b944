from pathlib import Path
from xml.etree import ElementTree

import h5py

from harness import ROOT, crowdspin, report


def nightly(*arguments, status=0):
    return crowdspin(*arguments, program="crowdspin-nightly", status=status).stdout


def failures():
    suite = ElementTree.parse("nightly/latest/junit.xml").getroot()
    return [(case.get("classname"), case.get("name")) for case in suite
            if case.find("failure") is not None]


def small_input(published="0.1"):
    Path("input/published").mkdir(parents=True, exist_ok=True)
    Path("input/five.ini").write_text("[sweep]\nnetwork = clique:5\ntemperatures = 0.1,0.2\n")
    Path("input/published/five.csv").write_text(
        f"dataset,index,value,tolerance,source\n/sweep/temperature,0,{published},1e-9,<b>a test\n")


def test_every_example_runs_and_gives_the_published_values():
    assert "published values" in nightly("--configurations", ROOT / "input")
    assert failures() == []
    results = sorted(Path("nightly/last-good").glob("*.h5"))
    assert report(*results).count("<figure") >= len(results)


def test_an_altered_value_fails_until_it_is_accepted():
    small_input()
    nightly()
    nightly("--launcher", "mpirun --oversubscribe -n 2")
    good = Path("nightly/last-good").resolve()
    with h5py.File(good / "five.h5", "r+") as stored:
        stored["sweep/cooperation"][0] += 1e-12
    assert "/sweep/cooperation" in nightly(status=1)
    assert failures() == [("five", "drift")]
    assert Path("nightly/last-good").resolve() == good
    nightly("--accept")
    nightly()


def test_a_missed_published_value_fails():
    small_input(published="0.11")
    nightly(status=1)
    assert failures() == [("five", "published values")]
    assert "&lt;b&gt;a test has 0.11" in Path("nightly/latest/checks.html").read_text()
    assert not Path("nightly/last-good").exists()


def test_a_slow_down_is_noted_and_does_not_fail():
    small_input()
    nightly()
    with h5py.File("nightly/last-good/five.h5", "r+") as stored:
        stored["provenance/seconds/total"][()] = -10
    assert "slower" in nightly()


def test_a_dry_run_fails_alone():
    small_input()
    Path("input/dry.ini").write_text("[sweep]\nnetwork = clique:5\ndry-run = true\n")
    assert "dry-run" in nightly(status=1)
    assert failures() == [("dry", "run")]
    assert Path("nightly/latest/five.h5").exists()


def test_a_file_with_a_links_name_is_kept():
    small_input()
    Path("nightly").mkdir()
    Path("nightly/latest").write_text("precious")
    nightly(status=2)
    assert Path("nightly/latest").read_text() == "precious"
