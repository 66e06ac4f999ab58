"""Explains an answer that its key cannot, by finding a slip in the solution that leads to it."""

import contextlib
import io
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from course.answers import Function, Judgement, Number
from course.answers.forms import as_vector
from course.answers.functions import NOT_ON_EVERY_EXAMPLE
from course.answers.rounding import is_exact, significant_digits

from .place import Place
from .ranges import impossible
from .registry import Exercise
from .slips import ROUNDED_EARLY, Slips
from .working import Changes, Working

PATIENCE = 2.0  # seconds of computing for the whole search
CERTAIN = 6  # digits of agreement that overrule what the key has said

# Whether the result of a slip is the student's answer, to at least so many digits.
Match = Callable[[Any, int], bool]


def second_opinion(
    exercise: Exercise, place: Place, answer: Any, first: Judgement, lesson: Mapping[str, Any]
) -> Judgement:
    """The key's judgement, or a more exact one."""
    key = exercise.key()
    if first.outcome in ("blank", "form"):
        return first
    if isinstance(key, Function) and first.outcome == "wrong":
        slips = _search(exercise, place, lesson, _function_match(key, answer), first)
        return Judgement.diagnosed(*slips) if slips else first
    if not isinstance(key, Number):
        return first

    given = key.interpret(answer)
    known = [key.value, *key.mistakes.values()]
    if any(key.rounding.is_rounding(given, as_vector(value)) for value in known):
        return first
    digits = max(map(significant_digits, given))
    if _is_explained(first) and digits < CERTAIN:
        return first
    if first.outcome == "right" and key.within is not None:
        return first
    slips = _search(exercise, place, lesson, _number_match(key, given, digits), first)
    if first.outcome == "right" and (not slips or ROUNDED_EARLY in slips):
        return first
    second = Judgement.diagnosed(*slips) if slips else first
    if warning := impossible(place.answer, given, as_vector(key.value)):
        return replace(second, message=f"{warning} {second.message}".strip())
    return second


def _number_match(key: Number, given: Any, digits: int) -> Match:
    def matches(result: Any, needed: int) -> bool:
        numbers = key.read(result)
        if not numbers.any():
            return False  # every tiny number would pass for it
        if is_exact(given, numbers):
            return digits >= needed - 1
        return digits >= needed and key.rounding.is_rounding(given, numbers)

    return matches


def _function_match(key: Function, answer: Any) -> Match:
    with silence():
        results = key.read(answer)
    return lambda other, _: (
        replace(key, value=other, mistakes={}).compare(results).outcome == "right"
    )


def _search(
    exercise: Exercise, place: Place, lesson: Mapping[str, Any], matches: Match, first: Judgement
) -> list[str]:
    """The messages of the likeliest kind of slip that leads to the answer."""
    deadline = time.thread_time() + PATIENCE
    found: list[str] = []
    # The student may have changed the notebook's variables in any way at all.
    with contextlib.suppress(Exception), silence():
        working = Working(exercise.solution, place.answer, lesson)
        if not working.can_be_changed or exercise.key().judge(working.answer).outcome != "right":
            return []
        for kind in Slips(working, place, lesson).kinds():
            if found or kind.is_last_resort and _is_explained(first):
                break
            for message, changes in kind.slips():
                if time.thread_time() > deadline or len(found) == kind.most_named:
                    return found
                if message not in found and _leads_there(working, changes, matches, kind.digits):
                    found.append(message)
    return found


def _leads_there(working: Working, changes: Changes, matches: Match, digits: int) -> bool:
    try:
        return matches(working.answer_with(changes), digits)
    except Exception:
        return False  # many changes make nonsense of the solution


def _is_explained(judgement: Judgement) -> bool:
    return judgement.outcome != "wrong" or judgement.message not in ("", NOT_ON_EVERY_EXAMPLE)


@contextlib.contextmanager
def silence() -> Iterator[None]:
    """Hide the text and the warnings of code that the student did not ask to run."""
    with (
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield
