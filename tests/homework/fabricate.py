"""Submissions as JupyterLab would save them, made by the real recording code with no kernel."""

import contextlib
import itertools
from functools import cache
from unittest import mock

import numpy as np
from matplotlib.figure import Figure
from nbformat import from_dict

from course.answers import Number
from course.homework import sheet, start
from course.homework.notebooks import filled_in
from course.questions.draw import Draw
from course.questions.forms import FORMS
from course.questions.plans import stock_plan
from course.questions.problems import problem

MISTAKE = object()  # stands for the first mistake that the question's key knows
_clock = itertools.count(1_800_000_000)


def as_plan(homework):
    """A plan, or the number of a stock one."""
    return stock_plan(homework) if isinstance(homework, int) else homework


def submission(homework, class_code, student_id, answers=None, *, typed_id=None):
    """A run and saved notebook, right wherever `answers` says nothing. `...` is a blank.

    With `typed_id` it is the work of a student who typed that, and so solved that ID's problem.
    """
    typed = typed_id or student_id
    plan = as_plan(homework)
    posed, written = problem(plan, class_code, typed), plan.tasks
    values, work = {}, {}
    for task, question in zip(written, posed.questions):
        value = values[task.id] = _value(question, answers or {})
        if task.id not in (answers or {}):
            work[task.id] = question.solution
        elif value is not ...:
            work[task.id] = f"{task.variable} = {value!r}"
    _keep_working_code(written, posed.questions, work, answers or {})
    notebook = filled_in(plan, class_code, typed, work)
    shown = []
    with captured(shown) as running:
        names = {"start": start, "STUDENT_ID": typed}
        for count, cell in enumerate((c for c in notebook.cells if c.cell_type == "code"), 1):
            running.return_value, last = cell.source, cell.source.splitlines()[-1]
            if last.startswith("hw.answer"):
                names["hw"].answer(last.split('"')[1], values[last.split('"')[1]])
            elif last.startswith(("hw = ", "hw.", "DATA = ")):
                exec(last, names)
            elif cell.source.startswith("data = hw.sample"):
                exec(cell.source, names)
            cell.update(execution_count=count, outputs=shown.copy())
            shown.clear()
    return notebook


def varied(homework, class_code, student_id):
    """A submission with a seeded mix of right, mistaken, wrong and blank answers."""
    plan = as_plan(homework)
    dice, answers = Draw("varied", plan.number, student_id), {}
    for question in problem(plan, class_code, student_id).questions:
        luck = dice.below(20)
        if luck == 0:
            answers[question.id] = ...
        elif luck == 1 and isinstance(question.key, Number):
            answers[question.id] = (np.asarray(question.key.value) * -0.37).tolist()
        elif luck < 6 and question.key and question.key.mistakes:
            answers[question.id] = _plain(dice.one(list(question.key.mistakes.values())))
    return submission(plan, class_code, student_id, answers)


def _value(question, answers):
    if question.id in answers:
        value = answers[question.id]
        return _plain(next(iter(question.key.mistakes.values())) if value is MISTAKE else value)
    if question.kind == "auto":
        return question.key.value
    if question.kind == "plot":
        return _figure()
    return question.solution.split('"""')[1] if question.example else "In my own words."


def _keep_working_code(written, questions, work, answers):
    """Later cells use names from earlier ones, so they get the working of any that was replaced."""
    owed = []
    for task, question in zip(written, questions):
        if task.id in answers:
            owed += [question.solution] * (question.kind == "auto")
        else:
            work[task.id] = "\n".join(
                [*owed, question.solution or f"{task.variable} = 'My own work.'"]
            )
            owed = []


def _plain(value):
    return value.tolist() if hasattr(value, "tolist") else value


@cache
def _figure():
    figure = Figure(figsize=(6.4, 3.8))
    x = np.arange(20.0)
    figure.subplots().plot(x, x + 3 * np.sin(x**2), "o", x, x)
    return figure


@cache
def _png(figure, read=FORMS["plot"][1]):
    return read(figure)


@contextlib.contextmanager
def captured(shown):
    def show(_, data, metadata):
        metadata = {name: float(next(_clock)) for name in metadata}
        shown.append(from_dict({"output_type": "display_data", "data": data, "metadata": metadata}))

    with (
        mock.patch.object(sheet.Sheet, "_show", show),
        mock.patch.dict(sheet._recorded, clear=True),
        mock.patch.dict(FORMS, plot=(FORMS["plot"][0], _png)),
        mock.patch.object(sheet, "_running_cell") as running,
    ):
        yield running
