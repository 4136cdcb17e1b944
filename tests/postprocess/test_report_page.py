import csv
import types

import numpy as np
import pytest

from crowdspin import describing, report, style, table

NAMES = ["<script>alert(1)</script>", r"$\broken{$", "=1+1", "_hidden", "Αθήνα", "../up"]


def describe(result, section):
    names = result.texts("/names")
    section.verdict("found", names[0], names[1])
    section.table(names[5], names[0], {"name": names, "=value": result.array("/values")}, 3)
    for name in names[4:]:
        @section.figure(name, names[0], height=2)
        def draw(figure):
            axes = figure.subplots()
            for each in names:
                axes.loglog([1, 1e6], [2, 3], label=style.label(each))
            assert len(axes.legend().get_texts()) == len(names)


def combine(results, section):
    section.paragraph(f"{len(results)} results together")


@pytest.fixture
def result(make_result, monkeypatch):
    module = types.SimpleNamespace(describe=describe, combine=combine)
    monkeypatch.setattr(describing, "_module_of", lambda command: module)
    values = [-1.5, np.nan, 1 / 3, 4, 5, 6]
    return make_result("run #1.h5", {"/names": NAMES, "/values": values}, synthetic=1)


def test_names_stay_text_in_page_figures_files_and_tables(result, call):
    status, printed = call(report, result)
    assert (status, printed) == (0, f"{result.with_suffix('.html')}\n")
    html = result.with_suffix(".html").read_text()
    assert "<script>" not in html and "&lt;script&gt;" in html
    assert html.count("data:image/png;base64,") == 2
    assert "synthetic data" in html and "The first 3 of 6 rows" in html
    assert "./run%20%231-files/run-1-up.pdf" in html
    folder = result.with_name("run #1-files")
    assert (folder / "run-1-Αθήνα.png").read_bytes().startswith(b"\x89PNG")
    assert (folder / "run-1-up.pdf").read_bytes().startswith(b"%PDF")
    rows = list(csv.reader((folder / "run-1-up-table.csv").read_text("utf-8-sig").splitlines()))
    assert rows[:4] == [["name", "'=value"], [NAMES[0], "-1.5"], [NAMES[1], ""],
                        ["'=1+1", repr(1 / 3)]]


def test_a_second_report_replaces_only_the_files_of_the_first(result, make_result, call):
    other = make_result("other.h5", {"/names": NAMES, "/values": range(6)})
    output, folder = result.with_name("report.html"), result.with_name("report-files")
    assert call(report, result, other)[0] == 0
    assert "2 results together" in output.read_text()
    (folder / "mine.txt").write_text("mine")
    edited = folder / "other-up-table.csv"
    edited.write_text("edited")

    status, printed = call(report, other, "--output", output)
    assert status == 2 and str(edited) in printed and "--overwrite" in printed
    assert call(report, result, "--output", output)[0] == 0
    assert (folder / "mine.txt").read_text() == "mine" and edited.read_text() == "edited"
    assert not (folder / "other-up.png").exists()


def test_a_csv_keeps_every_digit_and_kind_of_value(monkeypatch):
    monkeypatch.setattr(table, "_ROWS_AT_ONCE", 2)
    columns = [np.array([0.1, np.nan, 1e-20]), np.float32([0.1, np.nan, 0.1]), np.arange(3),
               np.array([True, False, True]), [1, True, None], np.array(["a,b", "=x", "a,b"])]
    content = table.Table("", "", list("uvwxyz"), columns, 1).as_csv().decode()
    assert content.splitlines() == ["\ufeffu,v,w,x,y,z", '0.1,0.1,0,yes,1,"a,b"', ",,1,no,yes,'=x",
                                    '1e-20,0.1,2,yes,,"a,b"']


def test_somebody_elses_page_is_kept(result, call):
    result.with_suffix(".html").write_text("my page")
    assert call(report, result)[0] == 2
    assert result.with_suffix(".html").read_text() == "my page"
    assert call(report, result, "--output", result, "--overwrite")[0] == 2


def test_a_command_without_a_section_shows_its_summary(make_result, call):
    result = make_result("a.h5", {"/provenance/summary": "All is well"})
    assert call(report, result)[0] == 0
    assert "All is well" in result.with_suffix(".html").read_text()


def test_files_that_are_no_results_are_named(tmp_path, make_result, call):
    (tmp_path / "table.csv").write_text("a,b\n")
    for path, cause in [(tmp_path / "absent.h5", "no such file"), (tmp_path / "table.csv", "HDF5"),
                        (make_result("later.h5", {}, format_version=2), "newer")]:
        status, printed = call(report, path)
        assert status == 2 and str(path) in printed and cause in printed
    assert not list(tmp_path.glob("*.html"))
