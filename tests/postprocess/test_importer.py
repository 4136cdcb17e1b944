import csv
import datetime
import os
from pathlib import Path

import openpyxl
import pytest

from crowdspin import importer


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def cells(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_cells_keep_their_values(tmp_path, call):
    book = workbook(tmp_path / "book.xlsx", data=[
        ["time", "東京, \"east\"", "@SUM(A1)", "-1.5"],
        [datetime.datetime(2011, 5, 18, 9, 5), 3, 0.125, True],
        [datetime.time(0, 1, 20, 956000), None, datetime.timedelta(hours=25, seconds=1.5)],
        ["#tag", 1], [], [None]])
    assert call(importer, book)[0] == 0
    assert cells(tmp_path / "book.csv") == [
        ["time", "東京, \"east\"", "'@SUM(A1)", "-1.5"], ["2011-05-18T09:05:00", "3", "0.125", "1"],
        ["00:01:20.956", "", "25:00:01.500", ""], ["#tag", "1", "", ""]]
    assert '"#tag"' in (tmp_path / "book.csv").read_text()


def test_each_sheet_gets_a_file_and_none_is_replaced(tmp_path, call):
    book = workbook(tmp_path / "book.xlsx", **{"a b": [[1]], "a.b": [[2]]})
    assert call(importer, book)[0] == 0
    assert cells(tmp_path / "book-a-b.csv") == [["1"]]
    assert cells(tmp_path / "book-a-b-2.csv") == [["2"]]
    status, printed = call(importer, book)
    assert status == 2 and "--overwrite" in printed
    assert call(importer, book, "--sheet", "A.B", "--output", tmp_path / "one.csv")[0] == 0
    assert cells(tmp_path / "one.csv") == [["2"]]
    assert call(importer, book, "--sheet", "2", "--output", book, "--overwrite")[0] == 2
    assert "a b, a.b" in call(importer, book, "--sheet", "c")[1]


def test_a_formula_without_a_value_is_not_taken_for_a_gap(tmp_path, call):
    status, printed = call(importer, workbook(tmp_path / "book.xlsx", data=[[1, "=A1+1"]]))
    assert status == 2 and "B1" in printed
    assert not (tmp_path / "book.csv").exists()


def test_other_files_are_refused(tmp_path, call):
    (tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    status, printed = call(importer, tmp_path / "old.xls")
    assert status == 2 and ".xlsx" in printed


@pytest.mark.skipif("CROWDSPIN_DATA" not in os.environ, reason="CROWDSPIN_DATA is not set")
def test_an_observer_workbook_gives_its_cells(tmp_path, call):
    folder = Path(os.environ["CROWDSPIN_DATA"]) / "observer"
    assert call(importer, next(folder.glob("*.xlsx")), "--output", tmp_path / "log.csv")[0] == 0
    ours, expected = cells(tmp_path / "log.csv"), cells(folder / "88888HE.converted.csv")
    for name, kind in [("Time_Relative_sf", float), ("Behavior", str), ("Event_Type", str)]:
        column = expected[0].index(name)
        assert ([kind(row[column]) for row in ours[1:]]
                == [kind(row[column]) for row in expected[1:]])
