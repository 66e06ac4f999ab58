"""The kinds of question in the lessons that somebody names, as 6, "1-6" or [2, 5]."""

import re
from collections.abc import Iterable
from numbers import Integral

from course.lessons import lesson_paths
from helpers.errors import listed

from . import bank
from .kind import Kind

Lessons = int | str | Iterable[int] | None

_SPAN = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?")


def chosen_kinds(lessons: Lessons) -> list[Kind]:
    """The kinds of these lessons, or of all. There is at least one."""
    if lessons is None:
        return bank.kinds()
    numbers = lesson_numbers(lessons)
    if kinds := bank.kinds(numbers):
        return kinds
    raise ValueError(
        f"There are no questions on {in_words(numbers)}. "
        f"The bank covers {in_words(bank.lessons())}."
    )


def lesson_numbers(lessons: int | str | Iterable[int]) -> list[int]:
    """The lessons that are named, in order and once each."""
    if isinstance(lessons, str):
        pieces = re.sub(r"\s*([-–])\s*", r"\1", lessons).replace(",", " ").split()
        named: Iterable[object] = (number for piece in pieces for number in _span(piece))
    else:
        named = lessons if isinstance(lessons, Iterable) else [lessons]
    numbers = sorted({_lesson(number) for number in named})
    if not numbers:
        raise ValueError("No lesson is named. Give numbers, as in 3, or '1-6', or '1,4,7-9'.")
    return numbers


def in_words(lessons: Iterable[int]) -> str:
    """Such as "lesson 3", or "lessons 1 to 6 and 9"."""
    numbers = sorted(set(lessons))
    runs: list[list[int]] = []
    for number in numbers:
        if number - 1 not in numbers:
            runs.append([])
        runs[-1].append(number)
    parts: list[str] = []
    for run in runs:
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run)
    return f"lesson{'s' * (len(numbers) > 1)} {listed(parts)}"


def _span(text: str) -> range:
    if not (found := _SPAN.fullmatch(text)):
        raise ValueError(
            f"Cannot read {text!r} as lessons. Give numbers, as in 3, or '1-6', or '1,4,7-9'."
        )
    first, last = _lesson(int(found[1])), _lesson(int(found[2] or found[1]))
    if first > last:
        raise ValueError(f"The lessons {text!r} run backwards. Write '{last}-{first}'.")
    return range(first, last + 1)


def _lesson(number: object) -> int:
    last = max(lesson_paths())
    if isinstance(number, Integral) and not isinstance(number, bool) and 0 <= int(number) <= last:
        return int(number)
    # Python works out 1-6 before `practice` sees it.
    is_negative = isinstance(number, int) and number < 0
    advice = ' Put a range in quotes, as in "1-6".' * is_negative
    raise ValueError(f"There is no lesson {number!r}. The last is lesson {last}.{advice}")
