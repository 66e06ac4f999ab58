"""Which row has the names, and which columns belong to the table."""

import numpy as np
import pytest
from saved_tables import attempt

import helpers as h

pytestmark = pytest.mark.filterwarnings("error")
NAN = np.nan


def test_blank_and_repeated_names(read):
    with pytest.warns(h.RegressionNote, match="'column_1' and 'x_3'"):
        table = read(',x,x,x_2,"mass\n(kg)"\na,2,3,4,5\n')
    assert list(table) == ["column_1", "x", "x_3", "x_2", "mass (kg)"]


@pytest.mark.parametrize(
    "names", ["country,2019,2020", "id,1st,2nd", "#,y,z", "# of rooms,y,z", "g,y,z"]
)
@pytest.mark.parametrize("above", ["", "Trial 3\n", "Exported,2024-01-01\nRows,2\n\n"])
def test_unusual_names(read, above, names):
    table, _ = attempt(read, f"{above}{names}\na,1.5,2\nb,3,4\n")
    assert list(table) == names.split(",") and len(table) == 2


def test_gaps_and_words_in_the_first_rows(read):
    assert read("g,y\na,NA\n\nb,\nc,1\nd,2")["g"].tolist() == list("abcd")
    assert read("g,h\na,b\nc,d").shape == (2, 2)


def test_a_second_row_of_names_may_be_the_one_wanted(read):
    with pytest.raises(h.RegressionError, match="'y'.*header=1"):
        read("a,b\ny,z\n1,2\n3,4")
    assert read("a,b\ny,z\n1,2\n3,4", header=1)["y"].tolist() == [1, 3]


def test_a_file_without_names(read):
    with pytest.raises(h.RegressionError, match="'1.5'.*header=None"):
        read("1.5,2\n3,4\n")
    assert read("1.5,2\n3,4\n", header=None)["column_1"].tolist() == [1.5, 3]


@pytest.mark.parametrize(
    "content",
    [
        '"y"\t"g"\n"1"\t2.5\t"a"\n"2"\t3.5\t"b"\n',
        '"","y","g"\n"1",2.5,"a"\n"2",3.5,"b"\n',
        ",y,g\n0,2.5,a\n1,3.5,b\n",
        "Unnamed: 0,y,g\n0,2.5,a\n1,3.5,b\n",
    ],
)
def test_row_numbers_are_not_a_column(read, content):
    assert read(content).to_dict("list") == {"y": [2.5, 3.5], "g": ["a", "b"]}


def test_row_numbers_of_a_sorted_subset_go_with_a_note(read):
    with pytest.warns(h.RegressionNote, match="left out as row numbers"):
        assert list(read(",y\n7,2.5\n2,3.5\n40,1\n")) == ["y"]


@pytest.mark.parametrize("cells", [["Fiat", "Saab"], [1947, 1948], [0.5, 1.5]])
@pytest.mark.parametrize("names", ["\ty\n", "y\n"])
def test_an_unnamed_first_column_of_anything_else_is_data(read, names, cells):
    with pytest.warns(h.RegressionNote, match="column_1"):
        table = read(f"{names}{cells[0]}\t2.5\n{cells[1]}\t3.5\n")
    assert table.to_dict("list") == {"column_1": cells, "y": [2.5, 3.5]}


def test_a_small_table_beside_the_data_is_left_out(read):
    with pytest.warns(h.RegressionNote, match="beside the table, from column 4"):
        table = read("y,z,,,\n1,5,,Slope,0.4\n2,7,,,\n3,6,,,\n4,9,,,\n")
    assert table.to_dict("list") == {"y": [1, 2, 3, 4], "z": [5, 7, 6, 9]}
