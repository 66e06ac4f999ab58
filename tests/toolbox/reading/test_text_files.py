"""Ways of saving a text file give one table, and a bad file is refused with the cause."""

import doctest

import numpy as np
import pandas as pd
import pytest
from saved_tables import CLEAN, TABLE, attempt, same

import helpers as h
from helpers import data
from helpers._reading import files, grid

pytestmark = pytest.mark.filterwarnings("error")
NAN = np.nan

SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.replace("name", '"name"').encode("utf-8-sig"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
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
    "group names": ",Measures,\n" + CLEAN,
    "empty rows": "\n,,\n" + CLEAN.replace("Bo", ",,\n\n  \nBo") + ",,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving_give_one_table(read, way):
    same(read(SAVED[way]), TABLE)


def test_columns_separated_by_spaces(read):
    with pytest.warns(h.RegressionNote, match='sep=" "'):
        read("y z\n1 2\n3  4\n")
    assert read("y z\n1 2\n3  4\n", sep=" ")["z"].tolist() == [2, 4]


@pytest.mark.parametrize(
    "content, options, words",
    [
        ("", {}, "no rows"),
        ("y,z\n", {}, "no rows"),
        (CLEAN, {"header": 9}, "no rows"),
        ("y,z\n1,2\n3,4,5\n6,7", {}, "Row 3 has more cells"),
        ("y,z\n" + "1,2\n" * 600 + "3,4,5", {}, "Row 602 has more cells"),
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


def test_rows_of_text_keep_their_places(tmp_path):
    (tmp_path / "a.csv").write_text("id;mark\n\n 007 ;1,5\n")
    assert files.open_table(tmp_path / "a.csv").rows() == [["id", "mark"], [], ["007", "1,5"]]


@pytest.mark.parametrize(
    "encoding, word",
    [("cp1252", "Köln"), ("cp1250", "Łódź"), ("cp1251", "Жук"), ("mac_roman", "Köln")],
)
def test_a_file_that_is_not_unicode_shows_how_it_was_read(read, encoding, word):
    content = f"g,y\nOslo,1\n{word},2\n".encode(encoding)
    table, said = attempt(read, content)
    assert "encoding=" in said and table["g"][1] in said
    assert read(content, encoding=encoding)["g"][1] == word


def test_a_gap_between_spaces_is_refused_unless_it_is_spelt(read):
    with pytest.raises(h.RegressionError, match="Row 3 has too few cells"):
        read("x  y  z\n1  2  3\n4     9\n5  6  7\n", sep=" ")
    assert read("x y z\n1 2 3\n4 9 NA\n5 6 7\n", sep=" ")["z"].count() == 2


@pytest.mark.parametrize("mark", ['"', '""""', "〃"])
@pytest.mark.parametrize("form", ["{g},{y},{z}", "{y},{g},{z}", "{y},{z},{g}", "{g},{g},{y}"])
def test_ditto_marks_are_refused(read, mark, form):
    rows = [
        form.format(g=g, y=n * n, z=7 - n) for n, g in enumerate(["a", mark, mark, "b", mark, mark])
    ]
    with pytest.raises(h.RegressionError, match="ditto mark"):
        read("p,q,r\n" + "\n".join(rows) + "\n")


def test_a_cell_may_hold_several_lines(read):
    table = read('g,y\n"wet, cold\nand dark",1\nb,2\nc,4\n', skip=[3])
    assert table.to_numpy().tolist() == [["wet, cold\nand dark", 1], ["c", 4]]


def test_a_wrong_name_is_answered_with_data_files_only(tmp_path):
    for name in ("01_lesson.ipynb", "plots.xlsx", "~$plots.xlsx", "trial.CSV"):
        (tmp_path / name).touch()
    with pytest.raises(h.RegressionError, match=r"are 'plots.xlsx' and 'trial.CSV'\.$"):
        h.read_table(tmp_path / "mine")


def test_the_limit_on_cells(read, monkeypatch):
    monkeypatch.setattr(grid, "MOST_CELLS", 5000)
    with pytest.raises(h.RegressionError, match="limit of 5,000 cells"):
        read("y,z\n" + "1,2\n" * 600 + "," * 100)


def test_the_examples_in_the_docstrings():
    result = doctest.testmod(data)
    assert result.attempted >= 3 and result.failed == 0


@pytest.mark.slow
def test_a_long_file_is_read_and_checked_as_a_short_one_is(tmp_path):
    """Past 50,000 lines pandas numbers the labels, and short rows are sought by counting."""
    rows = ["7,b ,1.5", "8,,2.5", "9,a,", "11,b,4.5"]
    short, long = tmp_path / "short.csv", tmp_path / "long.csv"
    short.write_text("\n".join(["n,group,x", *rows * 30]))
    long.write_text("\n".join(["n,group,x", *rows * 15_000]))
    expected = pd.concat([h.read_table(short)] * 500, ignore_index=True)
    pd.testing.assert_frame_equal(h.read_table(long), expected)
    for balance in ([], ["5,a,2.5,"]):  # a row too long must not hide one too short
        long.write_text("\n".join(["n,group,x", *rows * 7500, "5,a", *balance, *rows * 7500]))
        with pytest.raises(h.RegressionError, match="Row 30002 has too few cells"):
            h.read_table(long)
