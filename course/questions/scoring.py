"""Marks for recorded answers. Where a mark would not be fair, there is none, and a reason."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from course.answers import Judgement, Key, Mistake, Number
from course.answers.forms import as_vector
from course.answers.rounding import Vector, could_be

from .forms import Answer
from .problems import Problem, Question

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


RIGHT = _Ruling("right", "Right.")


def score(problem: Problem, answers: Mapping[str, Answer]) -> list[Mark]:
    """A mark for each question, in order."""
    marks: dict[str, Mark] = {}
    for question in problem.questions:
        with np.errstate(all="ignore"):  # an answer can be any number at all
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
        return _Ruling("review", "There is work for this question, but no answer was recorded.")
    is_shown = question.kind == "plot" and answer.png  # but the cell passed on something else
    if answer.state == "malformed" and not is_shown:
        return _Ruling("review", "The answer is not in the form that was asked for.")

    if question.key is None:
        ruling = _Ruling("by_hand")
    elif isinstance(question.key, Number):
        ruling = _rule_on_number(problem, question, question.key, answers, marks)
    else:
        ruling = _from_judgement(question.key.judge(answer.value))
        if ruling.outcome != "right":
            for errors, result in _consequences(problem, question, answers, marks):
                if errors and [question.letters.get(str(result), result)] == answer.value:
                    ruling = _carried(errors)
    if ruling.outcome == "right":
        return ruling
    if answer.digest != problem.digest:
        return _Ruling(
            "review",
            "This was answered on other data: under another ID or class code, or with another "
            "version of the course.",
        )
    if question.key and any(question.key.judge(v).outcome == "right" for v in answer.rivals):
        return _Ruling("review", "Two cells give different answers to this question.")
    if answer.edited and ruling.outcome != "carried":
        return _Ruling("review", "This cell was changed after its answer was recorded.")
    return ruling


def _from_judgement(judgement: Judgement) -> _Ruling:
    if judgement.outcome == "form":
        return _Ruling("review", judgement.message)
    if judgement.outcome == "right":
        return RIGHT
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
    if ruling.outcome == "right" or given.shape != right.shape or key.is_count:
        return ruling
    # The student is never asked for more digits, so fair rounding gets the benefit of the doubt.
    fine, coarse = (replace(key.rounding, digits=digits, decimals=2) for digits in (3, 2))
    ambiguous = any(coarse.is_rounding(given, as_vector(slip)) for slip in key.mistakes.values())
    if (fine if ambiguous else coarse).is_rounding(given, right):
        return RIGHT

    is_known_slip = ruling.outcome == "mistake"
    if not is_known_slip and fine.is_close(given, right):
        return RIGHT
    for errors, result in _consequences(problem, question, answers, marks):
        counts = errors or not (is_known_slip or ambiguous)
        if counts and coarse.is_close(given, np.sort(np.ravel(result)).astype(float)):
            return _carried(errors) if errors else RIGHT
    earlier = dict.fromkeys(q for route in question.follows for q in route.earlier)
    if ruling.mistake and (same := [q for q in earlier if marks[q].mistake == ruling.mistake]):
        return _carried(same)

    if could_be(given, right):
        return _Ruling("review", "This has too few digits to tell whether it is right.")
    if not is_known_slip and fine.is_near(given, right):
        return _Ruling("review", "This is within 1%, which rounding on the way may explain.")
    if ruling.outcome == "wrong":
        if coarse.is_close(np.sort(-given), right) or coarse.is_close(given, right / 100):
            return _Ruling("partly", "The digits are right. Check the sign and the units.")
        if any(Number(part).judge(got).outcome == "right" for got, part in zip(given, right)):
            return _Ruling("partly", "One of the two numbers is right.")
    return ruling


def _consequences(
    problem: Problem, question: Question, answers: Mapping[str, Answer], marks: dict[str, Mark]
) -> Iterator[tuple[list[str], Any]]:
    """Each result that the earlier answers can lead to, with the wrong ones that it rests on."""
    keys = {each.id: each.key for each in problem.questions}
    for route in question.follows:
        starts = [_starts(keys[q], answers.get(q), marks[q]) for q in route.earlier]
        for start in itertools.product(*starts):
            errors = [q for q, (is_error, _) in zip(route.earlier, start) if is_error]
            yield errors, route.value(question.variant, *(value for _, value in start))


def _starts(key: Key | None, answer: Answer | None, mark: Mark) -> list[tuple[bool, Any]]:
    """What a student may have gone on from: the right answer or their own, perhaps rounded."""
    is_error, own = mark.outcome != "right", _numbers(answer)
    if isinstance(key, Number):
        right = as_vector(key.value)
        starts = [(False, right), *[(is_error, own)] * (own.shape == right.shape)]
        found = {(flag, rounded): None for flag, value in starts for rounded in _roundings(value)}
        return [(flag, np.squeeze(rounded)[()]) for flag, rounded in found]
    if answer and isinstance(answer.value, list) and not own.size:
        return [(is_error, answer.value)]
    return []


def _roundings(values: Vector) -> Iterator[tuple[float, ...]]:
    yield tuple(values)
    for style in (".4g", ".3g", ".3f", ".2f"):
        rounded = tuple(float(format(value, style)) for value in values)
        if all(abs(short - value) <= 0.05 * abs(value) for short, value in zip(rounded, values)):
            yield rounded


def _carried(errors: list[str]) -> _Ruling:
    sources = " and ".join(errors)
    return _Ruling("carried", f"This follows from your answer to {sources}, so it costs no more.")


def _numbers(answer: Answer | None) -> Vector:
    value = answer.value if answer else None
    return np.array(value if isinstance(value, list) and isinstance(value[0], float) else [])
