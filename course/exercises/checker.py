"""`check`, `hint` and `solution`: what a student calls."""

import sys
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from course.answers import Judgement, Mistake, is_blank
from course.answers.mistakes import CLASSIC
from course.cards.deck import load_deck
from course.lessons import lesson_paths
from helpers.errors import RegressionError

from .diagnosis import second_opinion, silence
from .guard import running_exercise
from .place import place_of
from .registry import Exercise, lesson_exercises

_hints_given: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check, and a Markdown link to the section that mends a slip."""

    status: Literal["not_attempted", "right", "wrong"]
    message: str
    link: str = ""

    def __repr__(self) -> str:
        return self.message

    def _repr_markdown_(self) -> str:
        opening, _, rest = self.message.partition(". ")
        return f"> **{opening}.** {rest}" + (f" See {self.link}." if self.link else "")


NOT_ATTEMPTED = Verdict("not_attempted", "Not attempted. Replace `...` and run this cell again.")


class Markdown(str):
    """Text that a notebook shows formatted."""

    def _repr_markdown_(self) -> str:
        return str(self)


def check(label: str, answer: Any) -> Verdict:
    """Judge an answer to an exercise, such as `check("2.3", s_squared)`."""
    exercise = _find(label)
    if is_blank(answer):
        return NOT_ATTEMPTED
    with silence():  # a note about the key's own model could give the answer away
        key, place = exercise.key(), place_of(exercise.label)
    code, notebook = running_exercise(sys._getframe(1).f_globals)
    try:
        judgement = key.judge(answer)
        if place:
            judgement = second_opinion(exercise, place, answer, judgement, notebook, code)
    except Exception:
        # An answer can be any object at all, and none of them may stop the notebook.
        return Verdict("wrong", "Not yet. That is not the kind of answer that this asks for.")
    if judgement.outcome == "blank":
        return NOT_ATTEMPTED
    if judgement.outcome == "right":
        return Verdict("right", f"Right. {exercise.right}")
    unknown = (
        "That is not a slip that this check knows. It can say most when your working is in this "
        f'cell, as Python. Or try `hint("{exercise.label}")`.'
    )
    return Verdict("wrong", f"Not yet. {judgement.message or unknown}", _link(exercise, judgement))


def _link(exercise: Exercise, judgement: Judgement) -> str:
    """A link to the section on a classic mistake, or else to the one that holds the exercise."""
    if isinstance(judgement.mistake, Mistake):
        for card in load_deck():
            if card.mistake and CLASSIC[card.mistake] == judgement.mistake:
                return f"[{card.source}]({card.link})"
    place = place_of(exercise.label)
    if place is None or judgement.outcome == "form":
        return ""
    # With a bare anchor, JupyterLab does not find a heading that is far off the screen.
    file = lesson_paths()[int(exercise.label.partition(".")[0])].name
    return f"[{place.heading}]({file}#{place.heading.replace(' ', '-')})"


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
