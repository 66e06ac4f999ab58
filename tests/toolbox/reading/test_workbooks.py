"""Workbooks keep their types, and no small one can take all the memory."""

import datetime as dt
import time
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from saved_tables import CLEAN, same

import helpers as h
from helpers._reading import workbooks

pytestmark = pytest.mark.filterwarnings("error")
NAN = np.nan


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_keeps_its_types(tmp_path):
    days = [dt.datetime(2024, 2, 1), dt.datetime(2024, 2, 3, 9, 30)]
    expected = {"id": ["007", "010"], "y": [1.125, NAN], "day": days, "ok": [True, False]}
    rows = [["Trial"], [], [None, *expected]]
    rows += [[None, "007", 1.125, days[0], True], [None, "010", "#DIV/0!", days[1], False]]
    same(h.read_table(workbook(tmp_path / "a.XLSX", Data=rows)), pd.DataFrame(expected))


def test_numbers_in_a_workbook_are_never_rescaled_by_its_text(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Data=[["y", "z"], [1.125, "2,5"], [3.375, "4,5"]])
    with pytest.raises(h.RegressionError, match="decimal="):
        h.read_table(path)
    assert h.read_table(path, decimal=",").to_numpy().tolist() == [[1.125, 2.5], [3.375, 4.5]]


def test_several_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Spring=[["y"], [1]], Autumn=[["y"], [2]])
    with pytest.raises(h.RegressionError, match="sheet=.Spring. or sheet=.Autumn"):
        h.read_table(path)
    with pytest.raises(h.RegressionError, match="no sheet 'autum'.*Autumn"):
        h.read_table(path, sheet="autum")
    assert h.read_table(path, sheet="Autumn")["y"][0] == h.read_table(path, sheet=2)["y"][0] == 2
    path.write_text(CLEAN)
    with pytest.raises(h.RegressionError, match="does not open as a workbook"):
        h.read_table(path)


def edited(path, edit):
    book = openpyxl.load_workbook(workbook(path, Data=[["g", "y"], ["a", 1], [None, 4], ["b", 2]]))
    edit(book["Data"])
    book.save(path)
    return path


def test_a_label_merged_down_its_rows_is_on_each(tmp_path):
    path = edited(tmp_path / "a.xlsx", lambda sheet: sheet.merge_cells("A2:A3"))
    assert h.read_table(path)["g"].tolist() == ["a", "a", "b"]


def test_formulas_with_no_stored_value_are_named(tmp_path):
    path = edited(tmp_path / "a.xlsx", lambda sheet: sheet.cell(4, 2, "=B2*2"))
    with pytest.warns(h.RegressionNote, match="no stored value, as in B4.*save it again"):
        h.read_table(path)


def test_a_space_in_the_last_column_is_harmless(tmp_path):
    path = edited(tmp_path / "a.xlsx", lambda sheet: sheet.cell(1, 16384, " "))
    start = time.process_time()
    assert h.read_table(path)["y"].tolist() == [1, 4, 2]
    assert time.process_time() - start < 1


@pytest.mark.slow
@pytest.mark.parametrize("column", [12, 95, 16384])
def test_a_space_in_the_last_row_is_refused(tmp_path, column, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_UNPACKED_MB", 500)
    path = edited(tmp_path / "a.xlsx", lambda sheet: sheet.cell(1048576, column, " "))
    with pytest.raises(h.RegressionError, match="unpacks to more.*Ctrl.End"):
        h.read_table(path)


@pytest.mark.slow
def test_a_long_text_in_every_row_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_UNPACKED_MB", 200)
    rows = b'<row><c t="s"><v>0</v></c></row>' * 100_000
    text = b"<sst><si><t>" + b"a" * 32_000 + b"</t></si></sst>"
    with (
        zipfile.ZipFile(workbook(tmp_path / "a.xlsx")) as small,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w", zipfile.ZIP_DEFLATED) as large,
    ):
        parts = {name: small.read(name) for name in small.namelist()}
        parts["xl/worksheets/sheet1.xml"] = (
            b"<worksheet><sheetData>%b</sheetData></worksheet>" % rows
        )
        for name, part in (parts | {"xl/sharedStrings.xml": text}).items():
            large.writestr(name, part)
    with pytest.raises(h.RegressionError, match="unpacks to more than the limit of 200 MB"):
        h.read_table(tmp_path / "b.xlsx")
