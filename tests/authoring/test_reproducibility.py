"""Each kind of damage to a stored lesson makes a test fail. These tests do the damage."""

import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

from course.authoring.audit import audit
from course.cli import main
from course.fingerprint import fingerprint
from course.lessons import lesson_paths

ROOT = Path(__file__).parents[2]


@pytest.fixture
def lesson():
    return nbformat.read(lesson_paths()[1], as_version=4)


def cell_with(notebook, text):
    return next(cell for cell in notebook.cells if text in cell.source)


def test_a_cleared_notebook_fails(lesson):
    for cell in lesson.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    assert any("cleared" in problem for problem in audit(lesson))


def test_a_notebook_run_out_of_order_fails(lesson):
    a, b = cell_with(lesson, "len(sons)"), cell_with(lesson, "galton.head()")
    a.execution_count, b.execution_count = b.execution_count, a.execution_count
    assert any("from the top" in problem for problem in audit(lesson))


def test_a_cell_hidden_from_nbval_fails(lesson):
    cell_with(lesson, "len(sons)").metadata.tags = ["nbval-ignore-output"]
    assert any("nbval" in problem for problem in audit(lesson))


def test_prose_that_misquotes_an_output_fails(lesson):
    cell = cell_with(lesson, "38.26 + 0.448x")
    cell.source = cell.source.replace("0.448", "0.449")
    assert [problem.split()[0] for problem in audit(lesson)][0] == "0.449"


def test_an_output_that_leaves_the_prose_behind_fails(lesson):
    output = cell_with(lesson, "72-inch father").outputs[0]
    output.text = output.text.replace("70.5", "70.9")
    assert [problem.split()[0] for problem in audit(lesson)] == ["70.5"]


@pytest.mark.slow
def test_nbval_fails_on_one_moved_point_and_on_one_lost_output(lesson, tmp_path):
    plot = cell_with(lesson, "def plot_sons")
    lesson.cells = lesson.cells[: lesson.cells.index(plot) + 1]
    plot.source = plot.source.replace("scatter(x, y,", "scatter(x, y + 0.1 * (y.index == 0),")
    cell_with(lesson, "len(sons)").outputs = []
    nbformat.write(lesson, tmp_path / "damaged.ipynb")
    command = [sys.executable, "-m", "pytest", "-n0", "-c", "pyproject.toml", tmp_path]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert "2 failed, 2 passed" in run.stdout, run.stdout + run.stderr


@pytest.mark.parametrize("kind", ["scatter", "plot", "bar", "fill_between", "stem"])
def test_a_fingerprint_sees_one_point_move_and_ignores_rounding_noise(kind):
    def drawn(y):
        figure, ax = plt.subplots()
        getattr(ax, kind)(np.arange(300), y)
        return fingerprint(figure)

    y = np.random.default_rng(0).normal(size=300).round(2)
    assert drawn(y) == drawn(y * (1 + 1e-14)) != drawn(y + 0.01 * (np.arange(300) == 150))


@pytest.mark.slow
def test_refresh_restores_outputs_and_a_second_run_changes_nothing(lesson, tmp_path):
    path = Path(shutil.copy(lesson_paths()[1], tmp_path))
    lesson.cells = [cell_with(lesson, "setup()")] + [
        nbformat.v4.new_code_cell(source)
        for source in [
            'h.fit("height ~ father", h.load("galton")).summary()',
            'explore("least_squares")',
            "flashcards(1)",
        ]
    ]
    nbformat.write(lesson, path)
    assert main(["refresh", str(path)]) == 0
    first = path.read_text(encoding="utf-8")
    assert "Time:" in first and "image/png" in first and "widget-view" not in first
    assert main(["refresh", str(path)]) == 0
    assert path.read_text(encoding="utf-8") == first
