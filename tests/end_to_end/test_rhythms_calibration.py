"""A few seeds of tests/calibration/study.py, with fewer surrogates and periods."""
import sys

import pytest

from harness import ROOT

sys.path.insert(0, str(ROOT / "tests" / "calibration"))
import study  # noqa: E402

SEEDS = range(1, 5)


@pytest.fixture(autouse=True)
def small_runs(monkeypatch):
    monkeypatch.setattr(study, "OPTIONS",
                        ("--surrogates", 39, "--threshold-surrogates", 5, "--tests-only"))
    monkeypatch.setattr(study, "PERIODS", ("--periods-per-decade", 40))


def test_false_findings_are_rare():
    cases = (*study.NULL_KINDS, "short-commute", "swelling-commute")
    counts = [study.count_findings(case, SEEDS, jobs=2) for case in cases]
    # At a rate of 5%, more than 6 of 36 runs has a chance of 0.002, and all 4 of a case 6e-6.
    for finding in "band", "flow", "given heat":
        assert sum(count[finding] for count in counts) <= 6
        assert max(count[finding] for count in counts) < len(SEEDS)


def test_planted_findings_are_made():
    assert study.count_findings("rhythms-commute", SEEDS, jobs=2)["both bands"] >= 3
    assert study.count_findings("coupled", SEEDS, jobs=2)["upward and larger"] >= 3
    assert study.count_findings("rhythms-nights", SEEDS, jobs=2)["flow between them"] <= 1
