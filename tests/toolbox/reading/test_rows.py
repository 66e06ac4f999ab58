"""A table is one block of like rows: what is outside goes, and what intrudes is refused."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from saved_tables import CLEAN, TABLE, attempt, follow_advice, same

import helpers as h
from helpers._reading import block

pytestmark = pytest.mark.filterwarnings("error")
NAN = np.nan

CASES = json.loads(Path(__file__).with_name("files.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_files_as_people_save_them(read, case):
    content, options = case["text"].encode(case.get("encoding", "utf-8")), case.get("options", {})
    table, said = attempt(read, content, **options)
    if case["outcome"] == "read_or_named":
        assert all(word in said for word in case["names"])
        return
    if case["outcome"] == "read_or_advised":
        table = follow_advice(read, content, **options)
    right = case["right"]
    assert list(table) == right.get("columns", list(table)) and len(table) == right["rows"]
    assert {name: table[name].sum() for name in right["sums"]} == pytest.approx(right["sums"])
    for name, levels in right.get("levels", {}).items():
        assert sorted(table[name].dropna().unique()) == levels


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    n = draw(st.sampled_from([8, 13, 40, block.SAMPLE + 20]))
    first = {
        "plot": [f"p{i}" for i in range(n)],
        "soil": rng.choice(["clay", "loam", "dry sand"], n),
        "year": np.arange(2024 - n, 2024),
    }
    name = draw(st.sampled_from(list(first)))
    measures = draw(st.sampled_from([["rain", "crop"], ["rain", "crop", "sun", "wind"]]))
    return pd.DataFrame({name: first[name]} | {m: rng.uniform(5, 90, n).round(2) for m in measures})


ABOVE = [[], ["Farm survey"], ["Farm survey, 2023", ""], ["# Sites: a, b, c, d, e, f", "#"]]
ABOVE += [["Exported,2024-01-01", "Rows,3", ""], ["Trial", "North, south, east", ""]]
BELOW = [[], ["", "Source: Farm survey, 2023"], ["Source: Farm survey, 2023"], ["#", "# See, 2, 3"]]
BELOW += [["Records: 12", "Page 1 of 1"], ["", "Notes", "1,Measured late"], ["* provisional"]]
BELOW += [["", "Downloaded on 3 May, 2023"], ["", "term,coef", "rain,0.5"], ["", "END"], ["---"]]
BELOW += [["", "Results", "term,coef,se,t,p,low,high", "rain,0.5,0.1,5,0.01,0.3,0.7"]]
SUMMARIES = [{"Total": "sum"}, {"": "mean"}, {"": "sum"}, {"Mean": "mean", "SD": "std"}]
SUMMARIES += [{"Total": "sum", "Average": "mean", "SE": "sem"}, {"Min": "min", "Max": "max"}]
SUMMARIES += [{"Mittelwert": "mean", "Streuung": "std"}, {"N": "count", "Median": "median"}]


def saved(lines, sep, padded):
    """The lines as a file. A spreadsheet pads every row to the width of the widest."""
    width = max(line.count(",") for line in lines) if padded else 0
    return "".join(line + "," * (width - line.count(",")) + "\n" for line in lines).replace(
        ",", sep
    )


AROUND = {
    "table": tables(),
    "above": st.sampled_from(ABOVE),
    "below": st.sampled_from(BELOW),
    "sep": st.sampled_from(",;\t"),
    "padded": st.booleans(),
}


@given(gap=st.integers(1, 9), **AROUND)
def test_what_lies_outside_is_left_out(read, table, above, below, sep, padded, gap):
    lines = table.to_csv(index=False).splitlines()
    lines.insert(gap, "")
    result, said = attempt(read, saved(above + lines + below, sep, padded))
    assert result is not None, said
    pd.testing.assert_frame_equal(result, table)


@given(
    summary=st.sampled_from([{}, *SUMMARIES]),
    units=st.booleans(),
    again=st.booleans(),
    gap=st.booleans(),
    **AROUND,
)
def test_one_piece_of_advice_removes_every_intruder(
    read, table, above, below, sep, padded, summary, units, again, gap
):
    lines, measures = table.to_csv(index=False).splitlines(), table.iloc[:, 1:]
    lines[5:5] = lines[:1] * again
    lines[1:1] = [",".join(["", "mm", "t/ha", "h", "m/s"][: table.shape[1]])] * units
    lines += [""] * gap
    for label, statistic in summary.items():
        lines.append(",".join([label, *(f"{value:.2f}" for value in measures.agg(statistic))]))
    result = follow_advice(read, saved(above + lines + below, sep, padded))
    pd.testing.assert_frame_equal(result, table)


@pytest.mark.parametrize(
    "label, statistic",
    [
        ("Subtotal", "sum"),
        ("{} total", "sum"),
        ("", "sum"),
        ("Mean", "mean"),
        ("{} average", "mean"),
    ],
)
def test_a_summary_after_each_group(read, label, statistic):
    values = np.random.default_rng(0).uniform(5, 90, (12, 2)).round(1)
    table = pd.DataFrame(
        {"site": np.repeat(["North", "East", "South"], 4), "y": values[:, 0], "z": values[:, 1]}
    )
    content = "site,y,z\n"
    for site, group in table.groupby("site", sort=False):
        y, z = group[["y", "z"]].agg(statistic)
        content += (
            group.to_csv(index=False, header=False) + f"{label.format(site)},{y:.2f},{z:.2f}\n"
        )
    same(follow_advice(read, content), table)


@pytest.mark.parametrize("last", ["Max,3,4", "SD,3,4", "p9,,", "\ne,3,", "New York,3,", ",3,4"])
def test_data_that_only_resemble_a_summary_or_a_footer(read, last):
    assert len(read(f"g,y,z\nAverage,1,9\nb,7,2\nAverage,5,5\nd,2,8\n{last}\n")) == 5


PLOTS = CASES[0]["text"].split(",,\n")[0]


@pytest.mark.parametrize(
    "foot",
    ["Mean,53,29\nSD,24,13", "Mean,50,30\nSD,20,10\nCV,40,33", "\nCorrelation,0.98,\nSlope,0.5,"]
    + ["term,coef\nrain,0.5\nsun,3", ",,29.3033", "M,52.63,29.30\nS,23.71,12.89"],
)
def test_other_things_under_a_table(read, foot):
    same(follow_advice(read, PLOTS + foot), read(PLOTS))


def test_a_record_of_words_after_a_gap_is_not_a_new_table(read):
    table = follow_advice(read, PLOTS.replace("p6,43.9,23.78", "\np6,absent,unknown"))
    assert table.count().tolist() == [12, 11, 11]


def test_total_may_be_a_name(read):
    rows = [f"{'Total' if n == 9 else f'firm {n}'},{n * n % 17},{n % 5}\n" for n in range(30)]
    assert len(read("firm,y,z\n" + "".join(rows))) == 30


def test_no_option_switches_off_another_check(read):
    content = "g,y,z\n,mm,kg\na,1,5\nb,2,7\nTotal,3,12\n"
    for options in ({"skip": [2]}, {"skip": [2], "header": 0}, {"skip": 2, "keep": [3]}):
        with pytest.raises(h.RegressionError, match=r"'Total'.*skip=\[2, 5\]"):
            read(content, **options)
    assert read(content, skip=[2], keep=[5])["y"].tolist() == [1, 2, 3]
    assert read(content, skip=[2], keep=["Total"])["y"].tolist() == [1, 2, 3]
    assert read(content, skip=[2, "Total"])["y"].tolist() == [1, 2]


@pytest.mark.parametrize("first", [True, False])
def test_the_larger_of_two_tables_is_read_and_the_other_is_offered(read, first):
    small = "term,coef\nrain,0.5\nsun,2\n"
    content = f"{small}\n{CLEAN}" if first else f"{CLEAN}\n{small}"
    table, said = attempt(read, content)
    same(table, TABLE)
    assert f"header={0 if first else 5}." in said
    assert attempt(read, content, header=0 if first else 5)[0]["coef"].tolist() == [0.5, 2]
