"""Explains an answer that its key cannot, from the solution and the student's own working."""

import contextlib
import io
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from course.answers import Function, Judgement, Key, Number
from course.answers.forms import as_vector
from course.answers.rounding import is_exact, significant_digits

from .cell import Cell, read_cell
from .clues import Comparison
from .place import Place
from .ranges import impossible
from .registry import Exercise
from .slips import ROUNDED_EARLY, Kind, Slips
from .values import is_data
from .working import Changes, Working

PATIENCE = 0.4  # seconds of computing for the whole search
CERTAIN = 6  # digits of agreement that overrule what the key has said

# Whether the result of a slip is the student's answer, to at least so many digits.
Match = Callable[[Any, int], bool]


def second_opinion(
    exercise: Exercise,
    place: Place,
    answer: Any,
    first: Judgement,
    lesson: Mapping[str, Any],
    code: str = "",
) -> Judgement:
    """The key's judgement, or a more exact one. `code` is that of the student's cell."""
    key, second = exercise.key(), first
    if _is_settled(key, answer, first):
        return first
    # The student may have changed the notebook's variables in any way at all.
    with contextlib.suppress(Exception), silence():
        ours = Working(exercise.solution, place.answer, lesson)
        if ours.can_be_changed and key.judge(ours.answer).outcome == "right":
            cell = None if callable(answer) else read_cell(code, answer, exercise.solution, lesson)
            comparison = Comparison(cell, ours, key, place, lesson) if cell else None
            slips = Slips(ours, place, _within_reach(cell, place, lesson))
            second = _reconsidered(first, key, answer, slips, comparison)
    if isinstance(key, Number) and second.outcome != "right":
        warning = impossible(place.answer, key.interpret(answer), as_vector(key.value))
        return replace(second, message=f"{warning} {second.message}".strip())
    return second


def _within_reach(cell: Cell | None, place: Place, lesson: Mapping[str, Any]) -> Mapping[str, Any]:
    """The variables that the cell reads, or all of them if some of the working is elsewhere."""
    if cell is None or any(is_data(lesson.get(name)) for name in cell.inputs - place.names):
        return lesson
    return {name: lesson[name] for name in cell.inputs & lesson.keys()}


def _reconsidered(
    first: Judgement, key: Key, answer: Any, slips: Slips, comparison: Comparison | None
) -> Judgement:
    # A wrong count in the student's own code outweighs any slip that merely gives that number.
    is_miscounted = comparison is not None and comparison.is_miscounted
    kinds = [slips.wrong_freedom] if is_miscounted else slips.kinds()
    found = _search(kinds, slips.working, key, answer)
    if found and not (first.outcome == "right" and ROUNDED_EARLY in found):
        return Judgement.diagnosed(*found)
    if comparison and (is_miscounted or first.outcome == "wrong"):
        return Judgement("wrong", comparison.fault() or first.message or comparison.differences())
    return first


def _is_settled(key: Key, answer: Any, first: Judgement) -> bool:
    """Whether the key's judgement needs no second look."""
    if not isinstance(key, Number) or first.outcome in ("blank", "form"):
        return first.outcome != "wrong"
    given = key.interpret(answer)
    known = [key.value, *key.mistakes.values()]
    if any(key.rounding.is_rounding(given, as_vector(value)) for value in known):
        return True
    if first.outcome == "right" and key.within is not None:
        return True
    return first.outcome != "wrong" and max(map(significant_digits, given)) < CERTAIN


def _number_match(key: Number, answer: Any) -> Match:
    given = key.interpret(answer)
    digits = max(map(significant_digits, given))

    def matches(result: Any, needed: int) -> bool:
        numbers = key.read(result)
        if not numbers.any():
            return False  # every tiny number would pass for it
        if is_exact(given, numbers):
            return digits >= needed - 1
        return digits >= needed and key.rounding.is_rounding(given, numbers)

    return matches


def _function_match(key: Function, answer: Any) -> Match:
    results = key.read(answer)
    return lambda other, _: (
        replace(key, value=other, mistakes={}).compare(results).outcome == "right"
    )


def _search(kinds: list[Kind], working: Working, key: Key, answer: Any) -> list[str]:
    """The messages of the likeliest kind of slip that leads to the answer."""
    if isinstance(key, Number):
        matches = _number_match(key, answer)
    elif isinstance(key, Function):
        matches = _function_match(key, answer)
    else:
        return []
    deadline = time.thread_time() + PATIENCE
    found: list[str] = []
    for kind in kinds:
        for message, changes in kind.slips():
            if time.thread_time() > deadline or len(found) == kind.most_named:
                return found
            if message not in found and _leads_there(working, changes, matches, kind.digits):
                found.append(message)
        if found:
            break
    return found


def _leads_there(working: Working, changes: Changes, matches: Match, digits: int) -> bool:
    try:
        return matches(working.answer_with(changes), digits)
    except Exception:
        return False  # many changes make nonsense of the solution


@contextlib.contextmanager
def silence() -> Iterator[None]:
    """Hide the text and the warnings of code that the student did not ask to run."""
    with (
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield
