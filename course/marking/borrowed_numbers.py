"""Finds answers that are wrong for a student's own problem and right for somebody else's."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from course.answers import Number
from course.homework.records import Answer
from course.questions.problems import Problem
from course.questions.scoring import Mark, score

from .classroom import Classroom
from .progress import progress
from .roster import Student

EXACT, ROUNDED = 1e-7, 6e-3
# In a large class one or two rounded numbers fit somebody's problem by chance.
ENOUGH_EXACT, ENOUGH_ROUNDED = 2, 3


class ClassKeys:
    """Every student's numeric answers, worked out when first they are needed."""

    def __init__(self, room: Classroom) -> None:
        self._room = room

    def fitted_by(
        self, problem: Problem, answers: Mapping[str, Answer], marks: list[Mark]
    ) -> tuple[Student, list[str]] | None:
        """The student whose problem the unexplained answers fit, and on which questions."""
        given = np.array(
            [
                _first_number(getattr(answers.get(mark.question), "value", None))
                if mark.outcome in ("wrong", "partly", "review")
                else np.nan
                for mark in marks
            ]
        )
        if np.isfinite(given).sum() < ENOUGH_EXACT:
            return None
        exact, near = (np.isclose(given, self._keys, rtol, atol=0) for rtol in (EXACT, ROUNDED))
        for row in np.argsort(-(near.sum(axis=1) + exact.sum(axis=1)))[:3]:
            other = self._room.roster.students[row]
            if near[row].sum() < ENOUGH_EXACT:
                break
            theirs = self._room.problem(other.id)
            fits = near[row] & [mark.outcome == "right" for mark in score(theirs, answers)]
            enough = fits.sum() >= ENOUGH_ROUNDED or (fits & exact[row]).sum() >= ENOUGH_EXACT
            # Among many wrong answers a few fit by chance. Borrowed ones nearly all do.
            most = fits.sum() >= (np.isfinite(given) & np.isfinite(self._keys[row])).sum() / 2
            if enough and most and theirs.digest != problem.digest:
                return other, [mark.question for mark, fit in zip(marks, fits) if fit]
        return None

    @cached_property
    def _keys(self) -> NDArray[np.float64]:
        """A row a student and a column a question. Words and round numbers recur, so are NaN."""
        students = progress(self._room.roster.students, "Working out the keys", "student")
        return np.array(
            [
                [
                    _telling(_first_number(question.key.value))
                    if isinstance(question.key, Number)
                    else np.nan
                    for question in self._room.problem(student.id).questions
                ]
                for student in students
            ]
        )


def _telling(key: float) -> float:
    return np.nan if np.isclose(key, float(f"{key:.3g}"), rtol=EXACT, atol=0) else key


def _first_number(value: object) -> float:
    first = np.ravel(np.asarray(value))[0]
    return float(first) if isinstance(first, np.floating) else np.nan
