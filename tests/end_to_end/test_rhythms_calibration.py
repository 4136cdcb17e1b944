"""Cases of tests/calibration/study.py, on fewer seeds or shorter records."""
import sys
from functools import partial

import pytest

from harness import ROOT

sys.path.insert(0, str(ROOT / "tests" / "calibration"))
import signals  # noqa: E402
import study  # noqa: E402


@pytest.fixture(scope="module")
def count():
    with study.workers() as pool:
        yield lambda case, seeds: study.count_findings(
            study.CASES.get(case, case), range(1, seeds + 1), pool.map)


def test_false_findings_are_rare(count):
    cases = [*(partial(study.independent_counts, kind, channels=5, samples=4400)
               for kind in ("sparse", "commute")),
             *(partial(study.independent, make, channels=4, samples=1000) for make in (
                 signals.pink, signals.walks, signals.free_oscillators, signals.shared_trend,
                 signals.shared_steps, signals.shared_variance))]
    totals = [count(case, 20) for case in cases]
    # Of 160 runs, a rate of 5% gives more than 16 once in 400, and one of 15% 19 times in 20.
    for finding in "band", "broad", "pair", "heat", "flow", "given band", "given heat":
        assert sum(total[finding] for total in totals) <= 16, finding
    # The counts have a true cycle, which three days of sparse ones need not show. For the other
    # 120 runs the same bound is 13.
    assert sum(total["cycle"] for total in totals[2:]) <= 13
    assert totals[1]["cycle"] >= 18


# At a power of 95%, fewer than 4 of 6 come once in 450; at a rate of 5%, more than 2 do.
@pytest.mark.parametrize("case, true, false", [
    ("rhythms-commute", ["both bands"], ["flow between them"]),
    ("coupled", ["upward and larger"], []),
    ("oscillators", ["any"], []),
    ("slow-counts", ["band"], []),
    ("steady-band", ["band"], ["false pair", "contrast"]),
    ("changed-band", ["contrast"], []),
    ("delays", ["all within 2%", "covered, as a share"], []),
    ("covariate", ["there without", "gone", "second stays"], []),
    ("sensors", ["delayed coupling"], ["false"]),
    ("trials", ["shared rhythm"], ["false"]),
])
def test_what_is_planted_is_found_and_nothing_else(count, case, true, false):
    total = count(case, 6)
    assert all(total[finding] >= 4 for finding in true), total
    assert all(total[finding] <= 2 for finding in false), total
