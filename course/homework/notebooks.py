"""The notebook that is handed out, and a student's worked solution."""

import json
from collections.abc import Iterator, Mapping
from inspect import cleandoc

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course.questions.forms import FORMS
from course.questions.plan import Entry, Plan
from course.questions.plans import homeworks, stock_plan
from course.questions.problems import problem
from course.questions.tasks import Task
from helpers.errors import listed

OPENING = """\
# Homework {number}: {title}

This homework practises {lessons}, and is worth {points}.{due} Your student ID decides your data \
and your questions, so your answers will differ from your neighbour's.

1. Type your ID after `STUDENT_ID` below, and choose **Run > Run All Cells** to see your questions.
2. In each answer cell, replace the `...` with your work and run the cell. Add any cells you need.
3. The cell says whether your answer was recorded and has the right form. It does not say whether \
it is right.

Pass numbers as Python computed them, or type at least four significant digits. A slip that the \
marking recognises earns half marks on a calculation, and an error that you carry into a later \
question is charged only once."""

FIRST_CELL = """\
STUDENT_ID = {student_id}

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

import helpers as h
from course import setup
from course.homework import start

setup()
hw = {start}"""

DATA_CELL = """\
# Your instructor's data, packed. This cell must run, and must stay as it is.
DATA = {packed}"""

OTHER_DATA = "## Other data\n\nThe next questions are about this sample, which replaces `data`."

CLOSING = """\
## Hand in

Your answers are read from the outputs that are saved in this file. Choose **Kernel > Restart \
Kernel and Run All Cells**, read the list below, and then **save**. Do not clear the outputs.

If no list appears, scroll up to the cell that stopped with an error. Nothing below it has run."""

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def handout(plan: Plan, class_code: str) -> NotebookNode:
    """The one notebook that the whole class receives. It holds no answers."""
    return filled_in(plan, class_code, "", {})


def worked(plan: Plan, class_code: str, student_id: str) -> NotebookNode:
    """The hand-out with this student's ID and the code for every answer, not yet run."""
    questions = problem(plan, class_code, student_id).questions
    return filled_in(plan, class_code, student_id, {q.id: q.solution for q in questions})


def filled_in(
    plan: Plan, class_code: str, student_id: str, work: Mapping[str, str]
) -> NotebookNode:
    """The notebook, with the code in `work` in place of those questions' blanks."""
    cells = list(_cells(plan, class_code, student_id, work))
    for place, cell in enumerate(cells):
        cell.id = f"cell-{place}"
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _cells(
    plan: Plan, class_code: str, student_id: str, work: Mapping[str, str]
) -> Iterator[NotebookNode]:
    yield new_markdown_cell(_opening(plan))
    if plan.data:
        folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
        yield new_code_cell(DATA_CELL.format(packed=_literal(plan.data.packed)), metadata=folded)
    start = _start_call(plan, class_code)
    yield new_code_cell(FIRST_CELL.format(student_id=_literal(student_id), start=start))
    in_use = next(iter(plan.samples), "")
    if in_use:
        yield new_code_cell("data = hw.data\ndata.head()")
    for entry in plan.tasks:
        if entry.sample not in ("", in_use):
            in_use = entry.sample
            yield new_markdown_cell(OTHER_DATA)
            yield new_code_cell(f"data = hw.sample({_literal(in_use)})\ndata.head()")
        heading = f"## {entry.id}. {entry.title}"
        yield new_markdown_cell(f"{heading}\n\n*{_points(entry.points)}, lesson {entry.lesson}*")
        yield new_code_cell(_ask_call(entry))
        yield new_code_cell(_answer_cell(entry, work.get(entry.id)))
    yield new_markdown_cell(CLOSING)
    yield new_code_cell("hw.summary()")


def _opening(plan: Plan) -> str:
    lessons = sorted({entry.lesson for entry in plan.tasks})
    due = ""
    if plan.due:
        when = f"{plan.due:%A} {plan.due.day} {plan.due:%B %Y, at %H:%M %Z}".strip()
        due = f" It is due on **{when}**."
    return OPENING.format(
        number=plan.number,
        title=plan.title,
        lessons=f"lesson{'s' * (len(lessons) > 1)} {listed(lessons)}",
        points=_points(plan.out_of),
        due=due,
    )


def _start_call(plan: Plan, class_code: str) -> str:
    arguments = [f"homework={plan.number}", f"class_code={_literal(class_code)}"]
    arguments.append("student_id=STUDENT_ID")
    if extra := {entry.id: entry.form for entry in plan.tasks if not entry.name}:
        arguments.append(f"extra={_literal(extra)}")
    questions = _from_bank(plan)
    if plan.number not in homeworks() or questions != _from_bank(stock_plan(plan.number)):
        arguments.append(f"questions={_literal(questions)}")
    if plan.data:
        arguments.append("data=DATA")
    return f"start({', '.join(arguments)})"


def _from_bank(plan: Plan) -> dict[str, str]:
    return {entry.id: entry.name for entry in plan.tasks if entry.name}


def _ask_call(entry: Entry) -> str:
    arguments: list[object] = [entry.id]
    if not entry.name and isinstance(task := entry.source, Task):
        arguments.append(cleandoc(task.prompt))
        if task.options:
            arguments.append(list(task.options))
    return f"hw.ask({', '.join(map(_literal, arguments))})"


def _points(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def _answer_cell(entry: Entry, work: str | None) -> str:
    blank = 'r"""\n...\n"""' if entry.form == "text" else "..."
    work = work or f"# Give {FORMS[entry.form][0]}.\n{entry.variable} = {blank}"
    return f'{work}\n\nhw.answer("{entry.id}", {entry.variable})'


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
