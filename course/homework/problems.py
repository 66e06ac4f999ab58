"""One student's problem: their sample, their questions and the keys."""

import itertools
import re
import runpy
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from inspect import cleandoc
from pathlib import Path

import numpy as np
import pandas as pd

from course.answers import Choice, FormError, Key, Names, Number
from course.lessons import lesson_paths

from .draw import Draw, same_id
from .forms import FORMS, LETTERS
from .records import QUESTION_ID
from .tasks import Follows, HomeworkSet, Kind, Task, Variant, fill

HOMEWORKS = range(1, 7)


@dataclass(frozen=True)
class Question:
    """A task as one student meets it. `guide` and `solution` hold that student's answers."""

    id: str
    title: str
    kind: Kind
    points: float
    lesson: int
    prompt: str
    key: Key | None
    guide: str
    solution: str
    follows: Sequence[Follows]
    letters: dict[str, str]


@dataclass(frozen=True)
class Problem:
    """All that is needed to mark one student's homework."""

    homework: int
    student_id: str
    variant: Variant
    questions: list[Question]

    @property
    def data(self) -> pd.DataFrame:
        return self.variant.data

    @property
    def digest(self) -> str:
        return self.variant.digest


def homework_set(homework: int) -> HomeworkSet:
    """The homework with this number."""
    if homework not in HOMEWORKS:
        raise ValueError(f"There is no homework {homework!r}. They run from 1 to {HOMEWORKS[-1]}.")
    return import_module(f".sets.homework{homework}", __package__).HOMEWORK


def tasks(homework: int, extra: Sequence[Task] = ()) -> list[Task]:
    """The homework's questions, and then the instructor's own."""
    together = [*homework_set(homework).tasks, *extra]
    ids = [task.id for task in together]
    for place, task in enumerate(together):
        if task.id in ids[:place]:
            raise ValueError(f"Homework {homework} already has a question {task.id}.")
        if any(set(route.earlier) - set(ids[:place]) for route in task.follows):
            raise ValueError(f"Question {task.id} can follow only from questions before it.")
    return together


def draw_variant(homework: int, class_code: str, student_id: str) -> Variant:
    """The first well-posed variant in this student's stream of draws."""
    draw = Draw(homework, class_code, same_id(student_id))
    return next(filter(None, map(homework_set(homework).draw, itertools.repeat(draw))))


def problem(homework: int, class_code: str, student_id: str, extra: Sequence[Task] = ()) -> Problem:
    """The problem that this student of this class is set."""
    variant = draw_variant(homework, class_code, student_id)
    questions = [
        (_pose_own if task in extra else _pose)(task, variant) for task in tasks(homework, extra)
    ]
    return Problem(homework, student_id, variant, questions)


def personal_prompt(question: str, prompt: str, options: Sequence[str], variant: Variant) -> str:
    """The words of a question as this student reads them."""
    letters = _letters(question, options, variant).values()
    listed = sorted(f"- **{letter}.** {option}" for letter, option in zip(letters, options))
    return fill("\n".join([cleandoc(prompt), "", *listed]).strip(), variant.choices)


def _letters(question: str, options: Sequence[str], variant: Variant) -> dict[str, str]:
    """The letter that each option is shown with, by the letter that it was written with."""
    written = LETTERS[: len(options)]
    return dict(zip(written, Draw(variant.digest, question).some(written, len(written))))


def _pose(task: Task, variant: Variant) -> Question:
    letters = _letters(task.id, task.options, variant)
    key = task.key(variant) if task.key else None
    if isinstance(key, Choice):
        key = Choice(letters[key.value], **{letters[to]: why for why, to in key.mistakes.items()})
    guide = fill(cleandoc(task.guide), variant.choices)
    solution = fill(cleandoc(task.solution), variant.choices | letters)
    if task.example:
        example = task.example(variant)
        guide += f"\n\nA full answer for this student: {example}"
        solution = f'{task.variable} = """\n' + example.replace(". ", ".\n") + '\n"""'
    elif isinstance(key, Key) and not solution:
        plain = key.value if isinstance(key.value, str) else np.asarray(key.value).tolist()
        solution = f"{task.variable} = {plain!r}"
    return Question(
        id=task.id,
        title=task.title,
        kind=task.kind,
        points=task.points,
        lesson=task.lesson,
        prompt=personal_prompt(task.id, task.prompt, task.options, variant),
        key=key,
        guide=guide,
        solution=solution,
        follows=task.follows,
        letters=letters,
    )


def _pose_own(task: Task, variant: Variant) -> Question:
    """An instructor's question, or a refusal that names it."""
    try:
        question = _pose(task, variant)
    except Exception as error:
        raise ValueError(f"Question {task.id} failed: {type(error).__name__}: {error}") from error
    wanted = {"letter": Choice, "name": Names, "names": Names}.get(task.form, Number)
    if task.key and not isinstance(question.key, wanted):
        raise ValueError(f"The key of question {task.id} must return a {wanted.__name__}.")
    asked, read = FORMS[task.form]
    try:
        if question.key:
            read(question.key.value)
    except FormError as error:
        raise ValueError(f"The key of question {task.id} must hold {asked}. {error}") from error
    return question


def load_tasks(path: Path) -> list[Task]:
    """The instructor's own questions: the list `QUESTIONS` in a Python file, which is run."""
    try:
        found = runpy.run_path(str(path)).get("QUESTIONS")
    except Exception as error:
        raise ValueError(f"{path} could not be run: {type(error).__name__}: {error}") from error
    if not isinstance(found, list | tuple) or not all(isinstance(task, Task) for task in found):
        raise ValueError(f"{path} must define QUESTIONS, a list of Task(...).")
    for task in found:
        if fault := _fault(task):
            raise ValueError(f"{path}: question {task.id!r} {fault}.")
    return list(found)


def _fault(task: Task) -> str | None:
    if not re.fullmatch(QUESTION_ID, str(task.id)):
        return 'needs an id such as "q11"'
    if task.form not in FORMS:
        return f"needs one of the forms {', '.join(FORMS)}"
    if (task.kind == "auto") != callable(task.key):
        return "needs a key function if it is marked automatically, and none otherwise"
    if (task.form == "letter") != (2 <= len(task.options) <= len(LETTERS)):
        return f'needs form="letter" and 2 to {len(LETTERS)} options, or neither'
    if not task.variable.isidentifier():
        return "needs a Python name as its variable"
    if not task.points > 0:
        return "must be worth more than 0 points"
    if task.lesson not in lesson_paths():
        return "needs the number of one of the lessons"
    return None
