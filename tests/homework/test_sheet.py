"""What the student sees: the hand-out, and what its cells say."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from browser import course_start

from course.homework import sheet, start
from course.homework.notebooks import handout
from course.homework.problems import HOMEWORKS, load_tasks, problem
from course.homework.records import read_records
from course.homework.scoring import score
from helpers import RegressionError


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(sheet, "_recorded", {})
    monkeypatch.setattr(sheet, "display", lambda bundle, **_: bundles.append(bundle))
    return bundles


@pytest.fixture
def hw(shown):
    return start(1, "stats", "007")


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_the_handout_is_valid_and_blank(homework):
    notebook = handout(homework, 'it\'s "spring"')
    nbformat.validate(notebook)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        compile(cell.source, "cell", "exec")
        assert not cell.outputs
    records = read_records(notebook)
    assert [answer.state for answer in records.answers.values()] == ["blank"] * 10
    assert records.class_codes == ('it\'s "spring"',)


@pytest.mark.parametrize("student", ["", " ", 7, ...])
def test_an_id_must_be_typed_in_quotes(student):
    with pytest.raises(RegressionError, match="between the quotes"):
        start(1, "stats", student)


def test_right_and_wrong_answers_get_the_same_words(hw, shown):
    key = problem(1, "stats", "007").questions[0].key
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


def test_changing_the_data_does_not_change_the_problem(hw):
    data = hw.data
    data.iloc[:, 0] = 0
    assert hw.data.equals(problem(1, "stats", "007").data)


def test_the_documented_questions_work_with_only_the_handout(tmp_path, shown):
    guide = (Path(__file__).parents[2] / "docs" / "homework-questions.md").read_text("utf-8")
    (tmp_path / "questions.py").write_text(
        re.findall(r"```python\n(.*?)```", guide, re.S)[0], "utf-8"
    )
    extra = load_tasks(tmp_path / "questions.py")
    posed, notebook = problem(1, "stats", "007", extra), handout(1, "stats", extra)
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

    path, notebook = tmp_path / "work" / "homework.ipynb", handout(1, "stats")
    path.parent.mkdir()
    notebook.cells[1].source = notebook.cells[1].source.replace('""', '"007"')
    nbformat.write(notebook, path)
    posed = problem(1, "stats", "007")
    with course_start(page, path.parent, tmp_path / "jupyter") as lab:
        lab.open(path.name)
        lab.run_all()
        expect(lab.cell('hw.ask("q1")')).to_contain_text(posed.variant["x"])
        work = f'{posed.questions[0].solution}\nhw.answer("q1", slope);'
        expect(lab.type_and_run('hw.answer("q1"', work)).to_contain_text("Recorded:")
        lab.command("docmanager:save")
    answers = read_records(nbformat.read(path, as_version=4)).answers
    assert not answers["q1"].edited
    assert [mark.points for mark in score(posed, answers)] == [2] + [0] * 9
