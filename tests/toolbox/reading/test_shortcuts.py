"""What is done to read a large file quickly changes no result."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from saved_tables import CLEAN, attempt, follow_advice

from helpers._reading import cells, files

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("unit", ["US$", "A$", "C$", "R$", "USD", "EUR", "GBP", "CHF", "kr.", "zł"])
def test_a_figure_may_start_with_a_letter(unit):
    kinds = cells.kinds_of(np.array([f"{unit} 5", f"{unit} five", "lost"], object), ["lost"])
    assert kinds.tolist() == [cells.FIGURE, cells.WORD, cells.MISSING]


@given(text=st.text('a,," \n', max_size=30))
def test_cells_are_counted_as_the_csv_module_counts_them(text):
    rows = csv.reader(io.StringIO(text), skipinitialspace=True)
    widths = files.Source(lambda: io.StringIO(text), ",").widths()
    assert list(widths) == [max(1, len(row)) for row in rows]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pad", ["", " "])
def test_line_ends_and_padding(read, end, pad):
    content = f'g,y,z\n,1,{pad}"c,d"\n"a\nb",2,e\nf,4,e\n'.replace("\n", end)
    assert read(content).fillna("").to_numpy().tolist() == [
        ["", 1, "c,d"],
        ["a\nb", 2, "e"],
        ["f", 4, "e"],
    ]


def test_the_table_can_be_changed(read):
    table = read(CLEAN)
    table.loc[0, "y"], table.loc[1, "z"], table.loc[2, "name"] = 1.5, 2, "Di"
    assert (table["y"][0], table["z"][1], table["name"][2]) == (1.5, 2, "Di")


@pytest.mark.slow
def test_surprises_far_down_a_file_that_pandas_reads_in_pieces(read):
    n, rng = 120_000, np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(n, 6)).round(4)).add_prefix("x")
    table.insert(0, "id", [f"p{i}" for i in range(n)])
    lines = table.to_csv(index=False).splitlines()
    lines[70_000] = lines[70_000].replace(",", " ,", 1)
    lines[90_000:90_000] = ["", "Subtotal,1,2,3,4,5,6", "Subtotal,1,2,3,4,5,6"]
    content = "\r\n".join(["Survey", *lines, ""])
    assert len(content) > 5 * 2**20
    assert "skip=[90003, 90004]" in attempt(read, content)[1]
    pd.testing.assert_frame_equal(follow_advice(read, content), table)
    assert f"Row {n + 6} has a ditto" in attempt(read, content + "〃,1,2,3,4,5,6")[1]
    assert f"Row {n + 6} has more cells" in attempt(read, content + "q,1,2,3,4,5,6,7")[1]
