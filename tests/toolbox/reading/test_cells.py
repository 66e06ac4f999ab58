"""Numbers, dates and labels as people write them, and advice on cells that fit none of these."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from saved_tables import column, follow_advice

import helpers as h
from helpers._reading import block

pytestmark = pytest.mark.filterwarnings("error")
NAN = np.nan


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
        (["$123,247.31", "5.5", "7", "8"], [123247.31, 5.5, 7, 8]),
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
    assert read(column(["Asia", "NA"]), keep=["NA"])["x"].tolist() == ["Asia", "NA"]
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


def test_one_column_settles_the_decimal_mark_of_another(read):
    assert read("y;z\n1,250;7,5\n2;8")["y"].tolist() == [1.25, 2]
    assert read('y,z\n"1,250",7.5\n2,8')["y"].tolist() == [1250, 2]


@pytest.mark.parametrize(
    "usual, late, value",
    [("123", "007", "007"), ("1.5", '"1,250.5"', 1250.5), ("1", " n.a. ", None), ("", "a", "a")],
)
def test_a_surprise_below_the_sampled_rows(read, usual, late, value):
    table = read("x,z\n" + f"{usual},1\n" * (block.SAMPLE + 5) + f"{late},1\n")
    assert table["x"].isna().iloc[-1] if value is None else table["x"].iloc[-1] == value


@given(
    cents=st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\xa0", ",")]),
    sep=st.sampled_from(",;\t"),
    sign=st.sampled_from(["", "£", "€ "]),
)
def test_amounts_survive_any_convention(read, cents, marks, sep, sign):
    local = str.maketrans(dict(zip(",.", marks)))
    cells = [f"{sign}{amount / 100:,.2f}".translate(local) for amount in cents]
    table = read(column(cells, sep), keep=range(2, 10))
    np.testing.assert_allclose(table["x"], np.array(cents) / 100, rtol=1e-15)


@pytest.mark.parametrize(
    "content, words, decimal, y",
    [
        ('y,g\n"1,250",a\n900,b', "'1,250' in row 2", ".", [1250, 900]),
        ("y\tg\n1,250\ta\n9\tb", "'1,250' in row 2", ",", [1.25, 9]),
        ("y;g\n9;a\n1.250;b", "'1.250' in row 3", ",", [9, 1250]),
    ],
)
def test_an_unclear_decimal_mark_is_refused(read, content, words, decimal, y):
    with pytest.raises(h.RegressionError, match=f"{words}.*decimal="):
        read(content)
    assert read(content, decimal=decimal)["y"].tolist() == y


def test_flags_after_numbers_can_be_dropped(read):
    content = "g,y\nLab b,17.5\nLab 2b,18.2 b\nc,:\nd,19 ep\ne,20*\nf,3\n"
    table = follow_advice(read, content)
    np.testing.assert_array_equal(table["y"], [17.5, 18.2, NAN, 19, 20, 3])
    assert table["g"][:2].tolist() == ["Lab b", "Lab 2b"]


def test_advice_on_missing_covers_every_column_and_repeats_what_was_given(read):
    content = "g,y,z\na,1.5,2\nb,BDL,3\nc,-999.0,lost\nd,4,5\ne,6,7\n"
    table = follow_advice(read, content, missing=[-999])
    np.testing.assert_array_equal(table[["y", "z"]].T, [[1.5, NAN, NAN, 4, 6], [2, 3, NAN, 5, 7]])
