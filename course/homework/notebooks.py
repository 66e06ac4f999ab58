"""The notebook that is handed out, and a student's worked solution."""

import json
from collections.abc import Mapping, Sequence
from inspect import cleandoc

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from .forms import FORMS
from .problems import homework_set, problem, tasks
from .tasks import Task

OPENING = """\
# Homework {number}: {title}

This homework practises lessons {first} and {last}, and is worth {points:g} points. Your student \
ID decides your data and your questions, so your answers will differ from your neighbour's.

1. Type your ID in the cell below, and choose **Run > Run All Cells** to see your questions.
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
hw = start(homework={number}, class_code={class_code}, student_id=STUDENT_ID{extra})"""

CLOSING = """\
## Hand in

Your answers are read from the outputs that are saved in this file. Choose **Kernel > Restart \
Kernel and Run All Cells**, read the list below, and then **save**. Do not clear the outputs.

If no list appears, scroll up to the cell that stopped with an error. Nothing below it has run."""

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def handout(homework: int, class_code: str, extra: Sequence[Task] = ()) -> NotebookNode:
    """The one notebook that the whole class receives. It holds no answers."""
    if extra:
        problem(homework, class_code, "trial", extra)  # a faulty question fails now, not in class
    return filled_in(homework, class_code, "", {}, extra)


def worked(
    homework: int, class_code: str, student_id: str, extra: Sequence[Task] = ()
) -> NotebookNode:
    """The hand-out with this student's ID and the code for every answer, not yet run."""
    questions = problem(homework, class_code, student_id, extra).questions
    return filled_in(homework, class_code, student_id, {q.id: q.solution for q in questions}, extra)


def filled_in(
    homework: int, class_code: str, student_id: str, work: Mapping[str, str], extra: Sequence[Task]
) -> NotebookNode:
    """The notebook, with the code in `work` in place of those questions' blanks."""
    chosen, questions = homework_set(homework), tasks(homework, extra)
    opening = OPENING.format(
        number=homework,
        title=chosen.title,
        first=2 * homework - 1,
        last=2 * homework,
        points=sum(task.points for task in questions),
    )
    first_cell = FIRST_CELL.format(
        student_id=_literal(student_id),
        number=homework,
        class_code=_literal(class_code),
        extra=f", extra={_literal({task.id: task.form for task in extra})}" if extra else "",
    )
    sources = [("text", opening), ("code", first_cell), ("code", "data = hw.data\ndata.head()")]
    for task in questions:
        points = f"{task.points:g} point{'s' * (task.points != 1)}"
        words = [cleandoc(task.prompt), *([list(task.options)] if task.options else [])]
        arguments = [task.id, *(words if task in extra else [])]
        sources += [
            ("text", f"## {task.id}. {task.title}\n\n*{points}, lesson {task.lesson}*"),
            ("code", f"hw.ask({', '.join(map(_literal, arguments))})"),
            ("code", _answer_cell(task, work.get(task.id))),
        ]
    sources += [("text", CLOSING), ("code", "hw.summary()")]
    make = {"text": new_markdown_cell, "code": new_code_cell}
    cells = [make[kind](source, id=f"cell-{at}") for at, (kind, source) in enumerate(sources)]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _answer_cell(task: Task, work: str | None) -> str:
    blank = 'r"""\n...\n"""' if task.form == "text" else "..."
    work = work or f"# Give {FORMS[task.form][0]}.\n{task.variable} = {blank}"
    return f'{work}\n\nhw.answer("{task.id}", {task.variable})'


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
