"""Marks for recorded answers. Where a mark would not be fair, there is none, and a reason."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

import numpy as np

from course.answers import Judgement, Mistake, Number
from course.answers.numbers import NEAR, Vector, as_vector

from .problems import Problem, Question
from .records import Answer

Outcome = Literal["right", "carried", "mistake", "partly", "wrong", "blank", "by_hand", "review"]
SHARES = {"right": 1, "carried": 1, "mistake": 0.5, "partly": 0.5, "wrong": 0, "blank": 0}


@dataclass(frozen=True)
class Mark:
    """One question's mark. `points` is None until a person has decided."""

    question: str
    points: float | None
    out_of: float
    outcome: Outcome
    message: str
    mistake: Mistake | None = None


@dataclass(frozen=True)
class _Ruling:
    outcome: Outcome
    message: str = ""
    mistake: Mistake | None = None


def score(problem: Problem, answers: Mapping[str, Answer]) -> list[Mark]:
    """A mark for each question, in order."""
    marks: dict[str, Mark] = {}
    for question in problem.questions:
        ruling = _rule(problem, question, answers, marks)
        share = SHARES.get(ruling.outcome)
        if ruling.outcome == "mistake" and not isinstance(question.key, Number):
            share = 0  # a wrong option shows no working to give credit for
        points = None if share is None else float(share * question.points)
        marks[question.id] = Mark(
            question.id, points, question.points, ruling.outcome, ruling.message, ruling.mistake
        )
    return list(marks.values())


def _rule(
    problem: Problem, question: Question, answers: Mapping[str, Answer], marks: dict[str, Mark]
) -> _Ruling:
    answer = answers.get(question.id)
    if answer is None:
        return _Ruling("review", "The notebook has no cell and no record for this question.")
    if answer.state == "blank":
        return _Ruling("blank", "Not answered.")
    if answer.state == "unrecorded":
        return _Ruling("review", "There is work in this cell, but no answer was recorded.")
    if answer.state == "malformed":
        return _Ruling("review", "The answer is not in the form that was asked for.")

    if question.key is None:
        ruling = _Ruling("by_hand")
    elif isinstance(question.key, Number):
        ruling = _rule_on_number(problem, question, question.key, answers, marks)
    else:
        ruling = _from_judgement(question.key.judge(answer.value))
        if ruling.outcome != "right" and any(
            used and [question.letters.get(result, result)] == answer.value
            for used, results in _consequences(problem, question, answers, marks)
            for result in results
        ):
            ruling = _carried(question, marks)
    if ruling.outcome == "right":
        return ruling
    if answer.digest != problem.digest:
        return _Ruling(
            "review",
            "This was answered on other data: under another ID or class code, or with another "
            "version of the course.",
        )
    if answer.edited and ruling.outcome != "carried":
        return _Ruling("review", "This cell was changed after its answer was recorded.")
    return ruling


def _from_judgement(judgement: Judgement) -> _Ruling:
    if judgement.outcome == "form":
        return _Ruling("review", judgement.message)
    if judgement.outcome == "right":
        return _Ruling("right", "Right.")
    classic = judgement.mistake if isinstance(judgement.mistake, Mistake) else None
    return _Ruling(judgement.outcome, judgement.message or "That is not the answer.", classic)


def _rule_on_number(
    problem: Problem,
    question: Question,
    key: Number,
    answers: Mapping[str, Answer],
    marks: dict[str, Mark],
) -> _Ruling:
    ruling = _from_judgement(key.judge(answers[question.id].value))
    given, right = _numbers(answers[question.id]), as_vector(key.value)
    if ruling.outcome == "right" or given.shape != right.shape:
        return ruling
    is_count = isinstance(np.ravel(key.value)[0], Integral)
    rounded = not is_count and _is_rounding(given, right)
    slips = [as_vector(value) for value in key.mistakes.values()]
    if rounded and (_digits(given) >= 3 or not any(_is_rounding(given, slip) for slip in slips)):
        return _Ruling("right", "Right.")

    earlier = question.follows.earlier if question.follows else ()
    if ruling.mistake and any(marks[q].mistake == ruling.mistake for q in earlier):
        return _carried(question, marks)
    margin = _last_place(given, at_least=3) / 2
    for used, results in _consequences(problem, question, answers, marks):
        low, high = np.min(results, axis=0), np.max(results, axis=0)
        if ((low - margin <= given) & (given <= high + margin)).all():
            if used:
                return _carried(question, marks)
            if ruling.outcome != "mistake":
                return _Ruling("right", "Right, from rounded figures.")

    if not is_count and (np.abs(given - right) <= _last_place(given) / 2).all():
        return _Ruling("review", "This has too few digits to tell whether it is right.")
    if ruling.outcome == "wrong" and not is_count:
        near = np.abs(given - right) <= NEAR * np.abs(right)
        if near.all():
            return _Ruling("review", "This is within 1%, which rounding on the way may explain.")
        if any(Number(part).judge(got).outcome == "right" for got, part in zip(given, right)):
            return _Ruling("partly", "One of the two numbers is right.")
    return ruling


def _consequences(
    problem: Problem, question: Question, answers: Mapping[str, Answer], marks: dict[str, Mark]
) -> Iterator[tuple[bool, list[Any]]]:
    """What follows from the earlier answers, at the extremes of how they may have been rounded.

    The first list comes from the right values. The rest use the student's errors, and say so.
    """
    if question.follows is None:
        return
    keys = {each.id: each.key for each in problem.questions}
    starts = []
    for earlier in question.follows.earlier:
        right = as_vector(getattr(keys[earlier], "value", None))
        own = _numbers(answers.get(earlier))
        wrong = marks[earlier].outcome != "right"
        starts.append([(False, right), *([(wrong, own)] if own.shape == right.shape else [])])
    for start in itertools.product(*starts):
        ends = [(value - _slack(value), value + _slack(value)) for _, value in start]
        with np.errstate(all="ignore"):
            results = [
                question.follows.value(problem.variant, *(v.squeeze()[()] for v in corner))
                for corner in itertools.product(*ends)
            ]
        yield any(used for used, _ in start), results


def _carried(question: Question, marks: dict[str, Mark]) -> _Ruling:
    earlier = question.follows.earlier if question.follows else ()
    sources = " and ".join(q for q in earlier if marks[q].outcome not in ("right", "blank"))
    return _Ruling("carried", f"This follows from your answer to {sources}, so it costs no more.")


def _numbers(answer: Answer | None) -> Vector:
    value = answer.value if answer else None
    return np.array(value if isinstance(value, list) and isinstance(value[0], float) else [])


def _third_digit(values: Vector) -> Vector:
    return 10.0 ** (np.floor(np.log10(np.maximum(np.abs(values), 1e-290))) - 2)


def _slack(values: Vector) -> Vector:
    """How far rounding to three significant digits can move each value."""
    return _third_digit(values) / 2


def _digits(values: Vector) -> int:
    """The most significant digits that any of the numbers is written with."""
    return max(
        len(f"{abs(value):.11e}".split("e")[0].replace(".", "").rstrip("0")) for value in values
    )


def _last_place(values: Vector, at_least: int = 1) -> Vector:
    """The size of the last digit that each number is written with; 0 stands for 0.00."""
    place = _third_digit(values) * 10.0 ** (3 - max(_digits(values), at_least))
    return np.where(values == 0, 0.01, place)


def _is_rounding(given: Vector, target: Vector) -> bool:
    """Whether the answer is the target to two or more digits, or to three decimals."""
    if given.shape != target.shape:
        return False
    place = np.maximum(_last_place(given, at_least=2), np.minimum(_last_place(given), 1e-3))
    return bool(((given != 0) & (np.abs(given - target) <= place * 0.500001)).all())
