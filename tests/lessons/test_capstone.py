"""The capstone still runs when the student decides otherwise, and the envelope stays sealed."""

import re

import matplotlib.pyplot as plt
import nbformat
import pytest

import course
import helpers as h
from course.lessons import lesson_paths

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::helpers.RegressionNote")]

OTHER_DECISIONS = {
    1: 'kinds_of_sale = ["Normal", "Partial", "Abnorml", "Family", "Alloca", "AdjLand"]',
    2: "fewest_sales = 60",
    3: "run_down = []",
    4: 'candidates = "log(living_area) + age + district + state + garage_cars"',
    5: 'method, criterion = "backward", "adj_r2"',
}


def run(decisions, monkeypatch):
    """The capstone's names, after a run with the first statement of some decisions replaced."""
    monkeypatch.setattr(course, "setup", lambda: None, raising=False)
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    names, unused = {}, dict(decisions)
    for cell in nbformat.read(lesson_paths()[13], as_version=4).cells:
        if cell.cell_type == "code":
            source = cell.source
            marked = re.match(r'# Your decision (\d)\n.*= (?:"""[^"]*"""|.*)', source)
            if marked and int(marked[1]) in unused:
                source = unused.pop(int(marked[1])) + source[marked.end() :]
            exec(source, names)
    assert not unused
    return names


def test_other_decisions_reach_a_conclusion(monkeypatch):
    names = run(OTHER_DECISIONS, monkeypatch)
    assert len(names["test"]) == len(names["envelope"])
    assert names["search"].method == "backward"
    assert names["table"].notna().all(axis=None)
    assert 0.92 < names["coverage"].loc["All", "coverage"] < 0.98


def test_prices_in_the_envelope_have_no_say_in_the_model(monkeypatch):
    honest = run({}, monkeypatch)
    ames = h.load("ames")
    ames.loc[honest["envelope"].index, "price"] *= 10
    monkeypatch.setattr(h, "load", lambda name: ames, raising=False)
    tampered = run({}, monkeypatch)
    assert tampered["model"].params.equals(honest["model"].params)
    assert tampered["table"].equals(honest["table"])
    assert tampered["coverage"].loc["All", "coverage"] == 0
