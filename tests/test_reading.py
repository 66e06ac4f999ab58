"""Files as people save them give the table that they meant, or a message with the way out."""

import datetime as dt
import warnings

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import helpers as h
from helpers._reading import files, layout
from helpers.data import DATA

pytestmark = pytest.mark.filterwarnings("error")
NAN = np.nan
CLEAN = "name,y,z\nZoë,12.5,7\nBo,1300.25,-3\nCy,18,8\n"
TABLE = pd.DataFrame({"name": ["Zoë", "Bo", "Cy"], "y": [12.5, 1300.25, 18], "z": [7, -3, 8]})


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "data.csv"

    def read(content, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return h.read_table(path, **options)

    return read


def column(cells, sep=","):
    return f"x{sep}g\n" + "".join(f'"{cell}"{sep}a\n' for cell in cells)


def same(table, expected):
    pd.testing.assert_frame_equal(table, expected, check_dtype=False)
    assert [kind.kind == "O" for kind in table.dtypes] == [k.kind == "O" for k in expected.dtypes]


SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.replace("name", '"name"').encode("utf-8-sig"),
    "Windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "separate accents": CLEAN.replace("ë", "e\u0308"),
    "padding": CLEAN.replace(",", " , ").replace("Bo", "\xa0Bo"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": "name;y;z\nZoë;12,5;7\nBo;1.300,25;-3\nCy;18;8",
    "quoted decimal commas": 'name,y,z\nZoë,"12,5",7\nBo,"1300,25",-3\nCy,18,8',
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Trial 3, spring\n\n" + CLEAN,
    "title on two lines": '"Trial 3\nSpring",,\n' + CLEAN,
    "export details": "Exported,2024-01-01\nRows,3\n\n" + CLEAN,
    "group names": ",Measures,\n" + CLEAN,
    "empty rows": "\n,,\n" + CLEAN.replace("Bo", ",,\n\n  \nBo") + ",,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving_give_one_table(read, way):
    same(read(SAVED[way]), TABLE)


@pytest.mark.parametrize("path", sorted(DATA.glob("*.csv")), ids=lambda path: path.stem)
def test_clean_data_read_as_pandas_reads_them(path):
    with warnings.catch_warnings(action="ignore", category=h.RegressionNote):
        table = h.read_table(path)
    expected = pd.read_csv(path, keep_default_na=False, na_values=["", "NA"])
    pd.testing.assert_frame_equal(table, expected)


@pytest.mark.parametrize(
    "cells, values",
    [
        (["1,250.5", "13,900", "7"], [1250.5, 13900, 7]),
        (["1,250,000", "1,250", "12,34,567"], [1250000, 1250, 1234567]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1.250", "2.375"], [1.25, 2.375]),
        (["1\u202f250,5", "2 000", "3'000"], [1250.5, 2000, 3000]),
        (["$1,250.00", "-$3.50", "($4.00)", "5"], [1250, -3.5, -4, 5]),
        (["12,50 €", "1.300,00 €"], [12.5, 1300]),
        (["12.5%", "-3 %", "100%"], [0.125, -0.03, 1]),
        (["−2.5", "3.5-", "+1E3", ".5"], [-2.5, -3.5, 1000, 0.5]),
        (["1", "NA", "n/a", "?", ".", "-", "#DIV/0!", " null ", "", "2"], [1, *[NAN] * 8, 2]),
    ],
)
def test_numbers_as_spreadsheets_write_them(read, cells, values):
    np.testing.assert_array_equal(read(column(cells))["x"].to_numpy(), values)


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "113"],
        ["12345678901234567", "12345678901234568"],
        ["None", "Basic", "-", "?", "null"],
        ["1-2", "3-4", "5+"],
        ["12 kg", "13 lb"],
        ["12:30", "13:45"],
        ["1.2.10", "1.3.11"],
        ["Poor", "Average", "Good", "Average"],
    ],
)
def test_labels_and_codes_stay_as_written(read, cells):
    assert read(column(cells))["x"].tolist() == cells


@pytest.mark.parametrize(
    "cells",
    [
        ["1.5", "2", "about 3"],
        ["5%", "6%", "7"],
        ["$5", "$6", "€7"],
        ["1.5", "2.5", "3,5"],
        ["25/01/2024", "26/01/2024", "soon"],
    ],
)
def test_a_stray_cell_leaves_its_column_as_text_and_is_named(read, cells):
    with pytest.warns(h.RegressionNote, match=f"'{cells[2]}' in row 4 of column 'x'"):
        assert read(column(cells))["x"].tolist() == cells


def test_na_among_labels_is_never_settled_in_silence(read):
    with pytest.warns(h.RegressionNote, match="'NA' in row 3 .* missing"):
        assert read(column(["male", "NA"]))["x"].isna().tolist() == [False, True]
    with pytest.warns(h.RegressionNote, match="'NA' in row 3 .* kept"):
        assert read(column(["EU", "NA"]))["x"].tolist() == ["EU", "NA"]
    assert read(column(["Asia", "NA"]), missing=[])["x"].tolist() == ["Asia", "NA"]
    assert read(column(["1", "-999", "NA"]), missing=-999)["x"].count() == 1


def test_true_and_false(read):
    assert read(column(["TRUE", "false"]))["x"].to_numpy().tolist() == [True, False]
    assert read(column(["TRUE", "NA"]))["x"].tolist() == [True, pd.NA]


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y"]
    + ["%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p"],
)
def test_dates_that_can_be_read_in_one_way(read, form):
    dates = [dt.datetime(2024, 2, 1), dt.datetime(2024, 3, 25)]
    assert read(column(f"{date:{form}}" for date in dates))["x"].tolist() == dates


@pytest.mark.parametrize("cells", [["01/02/2024", "03/04/2024"], ["01/02/24", "25/04/24"]])
def test_unclear_dates_wait_for_dayfirst(read, cells):
    with pytest.warns(h.RegressionNote, match="row 2 of column 'x'.*dayfirst="):
        assert read(column(cells))["x"].tolist() == cells
    assert read(column(cells), dayfirst=True)["x"][0] == dt.datetime(2024, 2, 1)


def test_dates_in_both_orders_stay_text(read):
    cells = ["25/01/2024", "01/25/2024"]
    with pytest.warns(h.RegressionNote, match="dayfirst="):
        assert read(column(cells), dayfirst=True)["x"].tolist() == cells


@pytest.mark.parametrize(
    "content, words, options, y",
    [
        ('y,g\n"1,250",a\n900,b', "'1,250' in row 2.*decimal=", {"decimal": "."}, [1250, 900]),
        ("y\tg\n1,250\ta\n9\tb", "'1,250' in row 2.*decimal=", {"decimal": ","}, [1.25, 9]),
        ("y;g\n9;a\n1.250;b", "'1.250' in row 3.*decimal=", {"decimal": ","}, [9, 1250]),
        ("y,z\nkg,cm\n1,2\n3,4", r"'kg'.*skip=\[2\]", {"skip": [2]}, [1, 3]),
        ("a,b\ny,z\n1,2\n3,4", "'y'.*header=1", {"header": 1}, [1, 3]),
        ("g,y\na,1\nb,2\nTotal,3", r"'Total' in row 4.*skip=\[4\]", {"skip": [4]}, [1, 2]),
        ("y,z\n1,5\n3,6\nMean,5.5", r"'Mean' in row 4.*skip=\[4\]", {"skip": 4}, [1, 3]),
        ("g,y\na,1\nSubtotal,1\nb,2", r"'Subtotal'.*skip=\[\]", {"skip": []}, [1, 1, 2]),
        ("y,z\n1,5\n2,5\n3,5\n4,6\n\n10,21", r"Row 7 is the sum", {"skip": [7]}, [1, 2, 3, 4]),
    ],
)
def test_ambiguity_is_refused_and_the_way_out_works(read, content, words, options, y):
    with pytest.raises(h.RegressionError, match=words):
        read(content)
    assert read(content, **options)["y"].tolist() == y


def test_one_column_settles_the_decimal_mark_of_another(read):
    assert read("y;z\n1,250;7,5\n2;8")["y"].tolist() == [1.25, 2]
    assert read('y,z\n"1,250",7.5\n2,8')["y"].tolist() == [1250, 2]


def test_names(read):
    with pytest.warns(h.RegressionNote, match="'column_1' and 'x_3'"):
        table = read(',x,x,x_2,"mass\n(kg)"\n1,2,3,4,5\n')
    assert list(table) == ["column_1", "x", "x_3", "x_2", "mass (kg)"]
    assert list(read("country,2019,2020\na,1.5,2\nb,3,4")) == ["country", "2019", "2020"]
    assert list(read("1st,2nd\n1,2\n3,4")) == ["1st", "2nd"]
    assert read("g,y\na,NA\n\nb,\nc,1\nd,2")["g"].tolist() == list("abcd")
    assert read("g,h\na,b\nc,d").shape == (2, 2)


def test_a_file_without_names(read):
    with pytest.raises(h.RegressionError, match="'1.5'.*header=None"):
        read("1.5,2\n3,4\n")
    assert read("1.5,2\n3,4\n", header=None)["column_1"].tolist() == [1.5, 3]


def test_columns_separated_by_spaces(read):
    with pytest.warns(h.RegressionNote, match='sep=" "'):
        read("y z\n1 2\n3  4\n")
    assert read("y z\n1 2\n3  4\n", sep=" ")["z"].tolist() == [2, 4]


def test_row_numbers_from_r(read):
    with pytest.warns(h.RegressionNote, match="column_1"):
        assert read('"y"\t"g"\n"1"\t2.5\t"a"\n"2"\t3.5\t"b"\n')["y"].tolist() == [2.5, 3.5]


@pytest.mark.parametrize(
    "usual, late, value",
    [("123", "007", "007"), ("1.5", '"1,250.5"', 1250.5), ("1", " n.a. ", None), ("", "a", "a")],
)
def test_a_surprise_below_the_sampled_rows(read, usual, late, value):
    table = read("x,z\n" + f"{usual},1\n" * (layout.SAMPLE + 5) + f"{late},1\n")
    assert table["x"].isna().iloc[-1] if value is None else table["x"].iloc[-1] == value


@pytest.mark.parametrize(
    "content, options, words",
    [
        ("", {}, "no rows"),
        ("y,z\n", {}, "no rows"),
        (CLEAN, {"header": 9}, "no rows"),
        ("y,z\n1,2\n3,4,5\n6,7", {}, "Row 3 has more cells"),
        ("y,z\n" + "1,2\n" * 600 + "3,4,5", {}, "too many cells.*602"),
        ('y,z\n1,2\n3,"4\n5,6', {}, "quotation mark"),
        (b"\x89PNG" + bytes(range(256)) + bytes(50), {}, "not plain text"),
        (CLEAN.encode("cp1252"), {"encoding": "utf-8"}, "encoding="),
        (CLEAN, {"encoding": "utf-9"}, "utf-9"),
        (CLEAN, {"decimal": "comma"}, "decimal="),
    ],
    ids=range(10),
)
def test_bad_files_are_refused_with_the_cause(read, content, options, words):
    with pytest.raises(h.RegressionError, match=words):
        read(content, **options)


def test_another_encoding_by_name(read):
    assert read("g,y\nЖук,1\n".encode("cp1251"), encoding="cp1251")["g"][0] == "Жук"


def test_misspelt_and_oversized_files(tmp_path):
    with (tmp_path / "results.csv").open("wb") as file:
        file.truncate(files.MOST_TEXT_MB * 10**6 + 1)
    with pytest.raises(h.RegressionError, match="Did you mean 'results.csv'"):
        h.read_table(tmp_path / "result.csv")
    with pytest.raises(h.RegressionError, match="limit of 1,000 MB"):
        h.read_table(tmp_path / "results.csv")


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
    with pytest.raises(h.RegressionError, match="'Spring' and 'Autumn'.*sheet="):
        h.read_table(path)
    with pytest.raises(h.RegressionError, match="Did you mean 'Autumn'"):
        h.read_table(path, sheet="autum")
    assert h.read_table(path, sheet="Autumn")["y"][0] == h.read_table(path, sheet=2)["y"][0] == 2
    path.write_text(CLEAN)
    with pytest.raises(h.RegressionError, match="does not open as a workbook"):
        h.read_table(path)


def test_rows_of_text_keep_their_places(tmp_path):
    (tmp_path / "a.csv").write_text("id;mark\n\n 007 ;1,5\n")
    assert files.open_table(tmp_path / "a.csv").rows() == [["id", "mark"], [], ["007", "1,5"]]


@given(
    cents=st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\xa0", ",")]),
    sep=st.sampled_from(",;\t"),
    sign=st.sampled_from(["", "£", "€ "]),
)
def test_amounts_survive_any_convention(read, cents, marks, sep, sign):
    local = str.maketrans(dict(zip(",.", marks)))
    cells = [f"{sign}{amount / 100:,.2f}".translate(local) for amount in cents]
    table = read(column(cells, sep), skip=[])
    np.testing.assert_allclose(table["x"], np.array(cents) / 100, rtol=1e-15)
