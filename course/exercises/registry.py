"""What an exercise is made of, and how one is found. Its question is in the notebook."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from textwrap import dedent

from course.answers import Key


@dataclass(frozen=True)
class Exercise:
    label: str
    key: Callable[[], Key]
    hints: list[str]
    solution: str
    right: str


_EXERCISES: dict[str, Exercise] = {}


def exercise(
    label: str, *, hints: list[str], solution: str, right: str
) -> Callable[[Callable[[], Key]], None]:
    """Register the function that computes an exercise's key.

    `solution` is the code that fills the blank, and `right` is said after a right answer.
    """

    def register(key: Callable[[], Key]) -> None:
        code = dedent(solution).strip()
        _EXERCISES[label] = Exercise(label, functools.cache(key), hints, code, right)

    return register


def lesson_exercises(lesson: int) -> dict[str, Exercise]:
    """A lesson's exercises, by label."""
    module = f"{__package__}.lesson{lesson:02d}"
    if find_spec(module):
        import_module(module)
    return {label: e for label, e in _EXERCISES.items() if label.startswith(f"{lesson}.")}
