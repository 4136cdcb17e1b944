"""`groups`, `timeline` and `agreement`, from the coder's export to the report."""
import csv
import re
from pathlib import Path

import numpy as np
from pytest import approx

from harness import (ROOT, assert_reproducible, assert_same_bits, contents, crowdspin, refusal,
                     report)

STREET = ROOT / "input/street"
TABLES = ["--subjects", STREET / "subjects.csv", "--ethogram", STREET / "ethogram.csv"]
PLAIN = "clip,group,subject,behavior,start,stop\n"
FIGHT = PLAIN + """\
c,red,Ann,approaching,1,4
c,red,Bo,approaching,2,6
c,red,Ann,violence,10.01,
c,red,Ann,violence,11.9,
c,red,Bo,violence,12.11,13
c,red,Cy,present,,
c,blue,Di,aggressing,3,7
c,bystander,Ed,aggressing,0,20
"""


def written(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding)
    return name


def words(array):
    return [each.decode() for each in array.ravel()]


def test_the_built_in_table_gives_the_papers_findings():
    summary = crowdspin("groups").stdout
    found = {name.removeprefix("/groups/"): value for name, value in contents("groups.h5").items()}
    assert found["welch/t"] == approx(4.79637, abs=5e-6)
    assert found["welch/df"] == approx(54.7594, abs=5e-5)
    assert found["welch/p_one_sided"] == approx(6.41134e-6, abs=5e-12)
    assert found["welch_collective/p_one_sided"] == approx(0.1002, abs=5e-5)
    assert found["mean_field/predicted_but_absent"].size == 11
    assert found["mean_field/present_but_not_predicted"].size == 4
    size, defectors = found["table/size"], found["table/defectors"]
    assert list(found["exact_clique/predicted"]) == list(3 * defectors <= size - 1)
    assert "dyads and triads: 13 of 35; in larger groups: 10 of 24" in summary
    failing = words(found["published/quantity"][found["published/reproduces"] == 0])
    assert len(failing) == 4 and all("synchrony" in each or "coding" in each for each in failing)

    crowdspin("groups", "--input", ROOT / "input/groups.csv", "--output", "read.h5")
    assert_same_bits("groups.h5", "read.h5")
    page = report("groups.h5")
    assert "does not reproduce" in page and "8_queensday_focal" in page


def test_groups_and_agreement_give_the_same_bits_on_any_ranks():
    assert_reproducible("groups", layouts=[(3, 2)], stops=2)
    assert_reproducible("agreement", "--input", STREET / "fighters.csv", "--overwrite",
                        layouts=[(3, 2)], stops=0)


def test_too_few_groups_give_reasons():
    table = written("few.csv", "group,size,burst,defectors\n<b>a</b>,2,1,0\n")
    summary = crowdspin("groups", "--input", table).stdout
    assert "too few groups" in summary and "nan" not in summary.lower()
    assert "/groups/welch/t" not in contents("groups.h5")
    page = report("groups.h5")
    assert "too few groups" in page and "<b>a</b>" not in page


def test_a_clip_worked_by_hand():
    crowdspin("timeline", "--input", written("fight.csv", FIGHT))
    found = contents("timeline.h5")
    assert words(found["/timeline/group"]) == ["red"]
    expected = {"size": 3, "max_fighters": 2, "lag": 2.1, "burst": 1, "turmoil": 4,
                "synchrony": 2 / 3, "defectors": 1}
    assert {name: found[f"/timeline/{name}"].item() for name in expected} == expected
    assert words(found["/defectors/subject"]) == ["Cy"]


def test_the_time_limits_are_options():
    table = written("a.csv", PLAIN + "c,g,A,violence,9,\nc,g,A,violence,10.5,\nc,g,B,violence,10,\n"
                    "c,g,B,blocked,0,4\n")
    for options, name, value in [("", "burst", 1), ("--burst-lag 900ms", "burst", 0),
                                 ("--join-gap 1", "max_fighters", 1),
                                 ("--join-gap 1 --point-duration 0.6", "lag", 1.5),
                                 ("--blocked-time 4", "defectors", 1)]:
        crowdspin("timeline", "--input", table, "--overwrite", *options.split())
        assert contents("timeline.h5")[f"/timeline/{name}"].item() == value


def test_the_worked_example_goes_from_export_to_verdict():
    assert_reproducible("timeline", "--input", STREET / "events.csv", *TABLES,
                        layouts=[(3, 2)], stops=0)
    assert "synthetic" in crowdspin("groups", "--input", "reference.h5").stdout
    crowdspin("agreement", "--input", STREET / "fighters.csv", "--scale", "interval")
    page = report("reference.h5", "groups.h5", "agreement.h5")
    assert page.count('class="synthetic"') == 3
    assert len(list(Path("report-files").glob("reference-clip-*.png"))) == 8

    crowdspin("groups", "--input", "report-files/reference-groups-table.csv", "--output", "csv.h5")
    assert_same_bits("groups.h5", "csv.h5")


def test_an_export_in_utf16_goes_with_tables_in_utf8():
    log = written("log.txt", "Time_Relative_sf;Subject;Behavior;Event_Type;\r\n"
                  "1,5;Zoë;Slaan;State point;\r\n1,7;Åke;Slaan;State point;\r\n", "utf-16")
    tables = ["--subjects", written("subjects.csv", "subject,side\nZoë,a\nÅke,a\n"),
              "--ethogram", written("ethogram.csv", "behavior,category\nSlaan,violence\n")]
    assert "--encoding" in refusal("timeline", "--input", log, *tables)
    crowdspin("timeline", "--input", log, *tables, "--encoding", "utf-16")
    assert contents("timeline.h5")["/timeline/lag"].item() == 0.2


def test_unmapped_behaviours_alone_give_no_verdict():
    table = written("a.csv", PLAIN + "c,g,A,punch,1,\nc,g,B,punch,1,\n")
    assert "punch" in crowdspin("timeline", "--input", table).stdout
    assert contents("timeline.h5")["/timeline/size"].size == 0
    assert "--ethogram" in refusal("groups", "--input", "timeline.h5")
    assert "time budgets only" in report("timeline.h5")


def test_boris_durations_by_subject(data):
    export = next((data / "boris").glob("*.tsv"))
    crowdspin("timeline", "--input", export)
    found = contents("timeline.h5")
    rows = [row for row in csv.DictReader(export.open(), delimiter="\t") if row["Behavior"] == "s"]
    states = found["/budget/by_subject/behavior"] == b"s"
    ours = dict(zip(words(found["/budget/by_subject/subject"][states]),
                    found["/budget/by_subject/seconds"][states]))
    assert ours == approx({
        subject: sum(float(row["Duration (s)"]) for row in rows if row["Subject"] == subject)
        for subject in {row["Subject"] for row in rows}})


def test_faults_are_refused_once_on_several_ranks():
    table = written("a.csv", FIGHT + "c,blue,Ann,violence,3,\n")
    assert re.search("a.csv, line 10: .*two sides", refusal("timeline", "--input", table, ranks=2))
    assert "--levels" in refusal("agreement", "--input", table, "--levels", "a,b")
    assert "undefined" in refusal("agreement", "--input", written("b.csv", "A,B\n1,1\n1,1\n"))
    assert "no unit" in refusal("agreement", "--input", written("c.csv", "A,B\n1,\n,2\n"))


def test_alpha_of_two_coders_and_its_interval():
    # 100 of 500 units are split between two equally common codes: alpha = 1 - 0.2 / (500 / 999).
    table = written("a.csv", "A,B\n" + "x,x\ny,y\n" * 200 + "x,y\ny,x\n" * 50)
    crowdspin("agreement", "--input", table)
    found = contents("agreement.h5")
    assert found["/agreement/alpha"] == approx(1 - 0.2 * 999 / 500, abs=1e-12)
    error = 2 * np.sqrt(0.2 * 0.8 / 500)  # Twice that of the share of split units.
    # Four standard errors of a 2.5% quantile of 2,000 resamples, and one step of alpha.
    assert list(found["/agreement/interval"]) == approx(
        [0.6 - 1.96 * error, 0.6 + 1.96 * error], abs=4 * 0.06 * error + 0.004)


def test_a_share_of_exactly_p_c_is_a_burst_in_the_mean_field_only():
    table = written("a.csv", "size,burst,defectors\n4,1,1\n4,1,2\n4,0,3\n")
    crowdspin("groups", "--input", table, "--cooperate-value", 0.3, "--defect-value", 0.1)
    found = contents("groups.h5")
    assert list(found["/groups/mean_field/predicted"]) == [1, 1, 0]
    assert list(found["/groups/exact_clique/predicted"]) == [1, 0, 0]


def test_groups_stops_between_the_sizes_of_its_cliques():
    rows = "".join(f"{size},{size // 3},0\n" for size in range(5, 10))
    Path("groups.csv").write_text("size,defectors,burst\n" + rows)
    stopped = crowdspin("groups", "--input", "groups.csv", "--time-limit", "1ms", status=75)
    assert "stopped in the stage 'cliques'" in stopped.stderr
