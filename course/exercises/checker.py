"""`check`, `hint` and `solution`: what a student calls."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from helpers.errors import RegressionError

from .registry import Exercise, lesson_exercises

_hints_given: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check."""

    status: Literal["not_attempted", "right", "wrong"]
    message: str

    def __repr__(self) -> str:
        return self.message

    def _repr_markdown_(self) -> str:
        opening, _, rest = self.message.partition(". ")
        return f"> **{opening}.** {rest}"


class Markdown(str):
    """Text that a notebook shows formatted."""

    def _repr_markdown_(self) -> str:
        return str(self)


def check(label: str, answer: Any) -> Verdict:
    """Judge an answer to an exercise, such as `check("2.3", s_squared)`."""
    exercise = _find(label)
    key = exercise.key()
    try:
        judgement = key.judge(answer)
    except Exception:
        # An answer can be any object at all, and none of them may stop the notebook.
        return Verdict("wrong", "Not yet. That is not the kind of answer that this asks for.")
    if judgement.outcome == "blank":
        return Verdict("not_attempted", "Not attempted. Replace `...` and run this cell again.")
    if judgement.outcome == "right":
        return Verdict("right", f"Right. {exercise.right}")
    unknown = f'That is not a slip that this check knows. Try `hint("{exercise.label}")`.'
    return Verdict("wrong", f"Not yet. {judgement.message or unknown}")


def hint(label: str) -> Markdown:
    """The next hint for an exercise, below the ones already given."""
    exercise = _find(label)
    _hints_given[exercise.label] += 1
    shown, total = exercise.hints[: _hints_given[exercise.label]], len(exercise.hints)
    lines = [f"**Hint {step} of {total}.** {text}" for step, text in enumerate(shown, 1)]
    if len(shown) < total:
        lines.append("Run this cell again for the next hint.")
    else:
        lines.append(f'For the worked answer, run `solution("{exercise.label}")`.')
    return Markdown("\n>\n".join(f"> {line}" for line in lines))


class Solution(str):
    """Code that a notebook shows highlighted."""

    def _repr_markdown_(self) -> str:
        return f"```python\n{self}\n```"


def solution(label: str) -> Solution:
    """The worked code for an exercise."""
    return Solution(_find(label).solution)


def _find(label: str) -> Exercise:
    if not isinstance(label, str):
        # As numbers, 1.1 and 1.10 are the same exercise.
        raise RegressionError('Put the number of the exercise in quotes, as in "2.3".')
    lesson, _, number = label.strip().partition(".")
    exercises = lesson_exercises(int(lesson)) if lesson.isdecimal() else {}
    if not exercises or f"{int(lesson)}.{number}" not in exercises:
        raise RegressionError(f"There is no exercise '{label}'. Its number is above its cell.")
    return exercises[f"{int(lesson)}.{number}"]
