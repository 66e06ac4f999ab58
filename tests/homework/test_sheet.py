"""What the student sees: the hand-out, and what its cells say."""

import base64
import gc
import json
import re
from pathlib import Path
from types import FunctionType

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from browser import course_start
from homework.fabricate import captured, submission
from homework.running import run_here

from course.answers import Key
from course.homework import sheet, start
from course.homework.notebooks import handout
from course.homework.records import read_records
from course.questions.kind import Item, Kind
from course.questions.plan import Plan
from course.questions.plans import homeworks, read_plan, stock_plan
from course.questions.problems import problem
from course.questions.scoring import score
from course.questions.tasks import Task
from helpers import RegressionError

PNG = b"\x89PNG\r\n\x1a\n"


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(sheet, "_recorded", {})
    monkeypatch.setattr(sheet, "display", lambda bundle, **_: bundles.append(bundle))
    return bundles


@pytest.fixture
def hw(shown):
    return start(1, "stats", "007")


@pytest.mark.parametrize("homework", homeworks())
def test_the_handout_is_valid_and_blank(homework):
    plan = stock_plan(homework)
    notebook = handout(plan, 'it\'s "spring"')
    nbformat.validate(notebook)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        compile(cell.source, "cell", "exec")
        assert not cell.outputs
    records = read_records(notebook)
    assert [answer.state for answer in records.answers.values()] == ["blank"] * len(plan.tasks)
    assert records.class_codes == ('it\'s "spring"',)


@pytest.mark.parametrize("student", ["", " ", 7, ...])
def test_an_id_must_be_typed_in_quotes(student):
    with pytest.raises(RegressionError, match="between the quotes"):
        start(1, "stats", student)


def test_right_and_wrong_answers_get_the_same_words(hw, shown):
    key = problem(stock_plan(1), "stats", "007").questions[0].key
    for value in (key.value, *key.mistakes.values(), 99.0):
        hw.answer("q1", value)
        assert shown[-1]["text/html"] == f"<p><b>q1.</b> Recorded: <code>{value:.6g}</code></p>"


@pytest.mark.parametrize(
    ("question", "answer", "words"),
    [
        ("q1", ..., "Not answered yet"),
        ("q1", pd.Series([np.float32(0.5)]), "<code>0.5</code>"),
        ("q1", [1, 2], "asks for one number"),
        ("q1", np.nan, "nan or inf"),
        ("q1", np.mean, "Call it"),
        ("q7", pd.DataFrame({"upper": [2], "lower": [1]}), "<code>1, 2</code>"),
        ("q8", "e", "from a to d"),
        ("q9", None, "Pass the figure"),
        ("q10", "<script>", "&lt;script&gt;"),
        ("q10", "word " * 3000, "shorten"),
    ],
)
def test_the_form_of_an_answer(hw, shown, question, answer, words):
    hw.answer(question, answer)
    assert words in shown[-1]["text/html"]


def test_a_misspelt_column_is_caught_while_it_can_be_mended(shown):
    start(6, "stats", "007").answer("q5", "Age + living area")
    assert "Did you mean &#x27;living_area&#x27;" in shown[-1]["text/html"]


def test_a_proportion_above_one_is_recorded_with_a_caution(shown):
    start(2, "stats", "007").answer("q3", 86)
    assert "<code>86</code>. That is above 1" in shown[-1]["text/html"]


def test_a_plot_is_taken_in_any_of_its_usual_forms(hw, shown):
    figure, axes = plt.subplots(1, 2, figsize=(2, 1))
    hw.answer("q9", figure)
    assert "empty" in shown[-1]["text/html"]
    lines = axes[0].plot([1, 2])
    for answer in (figure, axes, axes[0], lines):
        hw.answer("q9", answer)
        assert "image/png" in shown[-1]


def test_the_closing_list_survives_running_the_first_cell_again(hw, shown):
    hw.answer("q1", 0.5)
    hw.answer("q2", "half")
    start(1, "stats", "007").summary()
    listed = shown[-1]["text/html"]
    assert "1 of 10 answers recorded" in listed
    assert (listed.count("Not in the right form"), listed.count("Not run")) == (1, 8)


def test_no_key_can_be_reached_from_the_handouts_object(hw):
    seen, waiting = set(), [hw]
    while waiting:
        thing = waiting.pop()
        assert not isinstance(thing, Key | Task | Item | Kind | Plan | FunctionType)
        if id(thing) not in seen and not isinstance(thing, type | pd.DataFrame):
            seen.add(id(thing))
            waiting += gc.get_referents(thing)
    assert len(seen) > 50


def test_a_plot_whose_output_was_cleared_is_handed_in_by_the_closing_list():
    notebook = submission(1, "stats", "007")
    drawn = read_records(notebook).answers["q9"].png
    next(cell for cell in notebook.cells if 'answer("q9"' in cell.source).outputs = []
    answer = read_records(notebook).answers["q9"]
    assert drawn and (answer.state, answer.png) == ("given", drawn)
    assert "ax.scatter" in answer.source


@pytest.mark.parametrize("cells_above", [0, 1])
def test_a_plot_that_was_shown_before_an_empty_one_was_passed_reaches_the_marker(cells_above):
    notebook = handout(stock_plan(1), "stats")
    notebook.cells[1].source = notebook.cells[1].source.replace('""', '"007"')
    at = next(at for at, cell in enumerate(notebook.cells) if 'answer("q9"' in cell.source)
    notebook.cells[at].source = 'hw.answer("q9", plt.gca())'
    notebook.cells.insert(at, nbformat.v4.new_code_cell("data.size"))
    run_here(notebook)
    assert "plt.show()" in notebook.cells[at + 1].outputs[0].data["text/html"]
    assert not plt.get_fignums()

    def picture(rest):
        return {"data": {"image/png": base64.b64encode(PNG + rest).decode()}}

    notebook.cells[at + 1 - cells_above].outputs.insert(0, picture(b"the plot"))
    notebook.cells[at + 1].outputs.append(picture(b"a blank frame"))
    answers = read_records(notebook).answers
    assert answers["q9"].png == PNG + b"the plot"
    assert score(problem(stock_plan(1), "stats", "007"), answers)[8].outcome == "by_hand"


@pytest.mark.parametrize(
    ("saved", "edited"),
    [
        ('%time\nslope = (\n    2.5 * len(\n        "a b",\n    )\n)  # mine\n', False),
        ("%time\nslope = 2.6 * len('a b')\n", True),
        ("%time\nslope = 2.5 + len('a b')\n", True),
        ("slope = 2.5 * len('a b'\n", True),
    ],
)
def test_a_cell_that_is_only_reformatted_on_saving_raises_no_doubt(saved, edited):
    outputs, call = [], 'hw.answer("q1", slope)'
    with captured(outputs) as running:
        running.return_value = f"%time\nslope=2.50*len('a b');{call};"
        start(1, "stats", "007").answer("q1", 7.5)
    notebook = {"cells": [{"cell_type": "code", "source": saved + call, "outputs": outputs[2:]}]}
    assert read_records(notebook).answers["q1"].edited == edited


def test_a_reformatted_handout_is_still_blank():
    released = Path(__file__).parents[1] / "questions" / "released" / "homework1.json"
    notebook = json.loads(released.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            source = re.sub(
                r"(ask|answer|start)\((.*)\)$", r"\1(\n    \2,\n)", "".join(cell["source"])
            )
            cell["source"] = source.replace('"', "'")
    records = read_records(notebook)
    assert [answer.state for answer in records.answers.values()] == ["blank"] * 12
    assert (records.homeworks, records.class_codes) == ((1,), ("stats",))


def test_changing_the_data_does_not_change_the_problem(hw):
    data = hw.data
    data.iloc[:, 0] = 0
    assert hw.data.equals(problem(stock_plan(1), "stats", "007").data)


def test_the_documented_questions_work_with_only_the_handout(tmp_path, shown):
    guide = (Path(__file__).parents[2] / "docs" / "homework-questions.md").read_text("utf-8")
    (tmp_path / "questions.py").write_text(
        re.findall(r"```python\n(.*?)```", guide, re.S)[0], "utf-8"
    )
    plan = stock_plan(1, tmp_path / "questions.py")
    posed, notebook = problem(plan, "stats", "007"), handout(plan, "stats")
    assert "corrcoef" not in nbformat.writes(notebook)

    names = {}
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        source = cell.source.replace('ID = ""', 'ID = "007"').replace("\nsetup()", "")
        for question in posed.questions[10:]:
            if f'hw.answer("{question.id}"' in source:
                source = source.replace("...", f"{np.ravel(question.key.value).tolist()}")
        shown.clear()
        exec(source, names)
        cell.update(source=source, outputs=[{"data": bundle} for bundle in shown])
    asked = [o["data"].get("text/markdown") for c in notebook.cells for o in c.get("outputs", [])]
    assert all(question.prompt in asked for question in posed.questions)
    assert [mark.points for mark in score(posed, read_records(notebook).answers)][10:] == [2, 1]


@pytest.mark.browser
def test_a_student_answers_in_jupyterlab_and_the_saved_file_is_marked(page, tmp_path):
    from playwright.sync_api import expect

    path, notebook = tmp_path / "work" / "homework.ipynb", handout(stock_plan(1), "stats")
    path.parent.mkdir()
    notebook.cells[1].source = notebook.cells[1].source.replace('""', '"007"')
    nbformat.write(notebook, path)
    posed = problem(stock_plan(1), "stats", "007")
    with course_start(page, path.parent, tmp_path / "jupyter") as lab:
        lab.open(path.name)
        lab.run_all()
        expect(lab.cell('hw.ask("q1")')).to_contain_text(posed.variant["x"])
        work = f'{posed.questions[0].solution}\nhw.answer("q1", slope);'
        expect(lab.type_and_run('hw.answer("q1"', work)).to_contain_text("Recorded:")
        lab.save()
    answers = read_records(nbformat.read(path, as_version=4)).answers
    assert not answers["q1"].edited
    assert [mark.points for mark in score(posed, answers)] == [2] + [0] * 9


PLAN = """
number = 11
title = "Timber"
due = 2030-02-15 17:00:00
[data]
file = "trees.csv"
rows = 12
x = "girth"
y = "volume"
[[question]]
use = "residual_from_a_plot"
[[question]]
use = "end_of_a_slope_interval"
[[question]]
use = "data/plot"
[[question]]
use = "penguins/slope"
"""


@pytest.mark.browser
def test_a_handout_from_a_plan_in_jupyterlab(page, tmp_path):
    from playwright.sync_api import expect

    rows = "".join(f"{x},{x + 5 * np.sin(x**2):.1f}\n" for x in range(20, 50))
    (tmp_path / "trees.csv").write_text(f"girth,volume\n{rows}")
    (tmp_path / "plan.toml").write_text(PLAN)
    plan, path = read_plan(tmp_path / "plan.toml"), tmp_path / "work" / "homework.ipynb"
    path.parent.mkdir()
    notebook = handout(plan, "stats")
    notebook.cells[2].source = notebook.cells[2].source.replace('""', '"007"')
    nbformat.write(notebook, path)
    posed = problem(plan, "stats", "007")
    with course_start(page, path.parent, tmp_path / "jupyter") as lab:
        lab.open(path.name)
        lab.run_all()
        expect(
            lab.cell('hw.ask("q1")').get_by_alt_text("A scatter plot of the points")
        ).to_be_visible()
        expect(lab.cell('hw.ask("q2")').locator("table")).to_have_count(2)
        wrong = lab.type_and_run('hw.answer("q1"', 'hw.answer("q1", "two")')
        expect(wrong).to_contain_text("Not in the right form")
        again = f'hw.answer("q1", {posed.questions[0].key.value})'
        expect(lab.type_and_run('hw.answer("q1"', again)).to_contain_text("Recorded:")
        shown = 'plt.plot([1, 3, 2])\nplt.show()\nhw.answer("q3", plt.gca())'
        expect(lab.type_and_run('hw.answer("q3"', shown)).to_contain_text("That figure is empty")
        lab.save()
    marks = score(posed, read_records(nbformat.read(path, as_version=4)).answers)
    assert [mark.outcome for mark in marks] == ["right", "blank", "by_hand", "blank"]
