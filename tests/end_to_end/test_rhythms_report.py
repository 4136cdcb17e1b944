import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

from harness import ROOT, contents, crowdspin, report


def figures():
    return {path.stem.removeprefix("rhythms-") for path in Path("rhythms-files").glob("*.png")}


def table(name):
    with open(f"rhythms-files/rhythms-{name}-table.csv", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def column(name, header):
    return pytest.approx([float(row[header]) for row in table(name)], rel=1e-6)


def test_the_figures_appear_and_the_tables_hold_the_results_numbers():
    random, time = np.random.default_rng(1), np.arange(4000)
    phase = 2 * np.pi * time / 20 + random.normal(0, 0.15, len(time)).cumsum()
    weather = random.normal(size=len(time))
    channels = [np.sin(phase - 0.3 * c) + np.sin(2 * np.pi * time / 100) + 0.3 * c * weather
                + random.normal(0, 0.5, len(time)) for c in range(4)]
    np.savetxt("data.csv", np.transpose([*channels, weather]), "%g", ",", comments="",
               header="_a,$b^$,<b>c,d,weather")
    crowdspin("rhythms", "--input", "data.csv", "--rate", "100Hz", "--covariates", "weather",
              "--split", 20, "--until", "sync", "--surrogates", 39, "--threshold-surrogates", 5,
              "--periods-per-decade", 20)
    page, found = report("rhythms.h5"), contents("rhythms.h5")
    assert {"alignment", "leads", "order", "pair-locking", "covariates", "contrast"} <= figures()
    assert "<b>c" not in page and "Thomson" in page and "Welch" in page and "ciPLV" not in page

    assert column("cycles", "frequency (Hz)") == 100 / found["/cycles/period"]
    assert column("bands", "alignment, low") == found["/bands/alignment_interval"][:, 0]
    significant = found["/bands/p_value"] <= 0.05
    leads = np.r_[found["/cycles/lead"], found["/bands/lead"][significant]]
    assert column("leads", "lead (ms)") == 10 * leads.ravel()
    assert column("covariates", "share explained") == found["/covariates/explained"]
    assert column("contrast", "link rate difference") == found["/contrast/link_rate_difference"]
    lags = [float(row["phase lag (rad)"]) for row in table("pair-locking")
            if (row["channel"], row["partner"]) == ("_a", "d")]
    assert sorted(lags) == pytest.approx(sorted(found["/pairs/phase_lag"][:, 0, 3]))


def test_a_result_of_release_1_0_claims_none_of_the_later_methods():
    shutil.copy(ROOT / "tests" / "stored" / "format-1" / "rhythms.h5", ".")
    page = report("rhythms.h5")
    assert "link-rate" in figures() and "alignment" not in figures()
    assert "alignment" not in table("bands")[0]
    assert "Thomson" not in page and "jackknife" not in page
