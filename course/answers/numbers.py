"""Answers that are a number, or several."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .key import FormError, Judgement, Key, Mistakes

Vector = NDArray[np.float64]

EXACT = 1e-7  # relative difference that only arithmetic explains
ROUNDED_ON_THE_WAY = 1e-3  # relative difference allowed for working from rounded figures
NEAR = 1e-2  # relative difference at which a wrong answer is called close


@dataclass
class Number(Key):
    """A number or a sequence of them. A `value` of an integer type must be met exactly.

    An answer is right if it is the value rounded to three or more significant digits (two
    will do from 0.01 to 1), or lies within 0.1% of it and clear of every mistake.
    """

    value: Any
    mistakes: Mistakes = field(default_factory=dict)

    @property
    def is_count(self) -> bool:
        return isinstance(np.ravel(self.value)[0], Integral)

    def read(self, answer: Any) -> Vector:
        wanted = np.size(self.value)
        numbers = as_vector(answer, wanted)
        if numbers.size != wanted:
            raise FormError(
                f"The shape is the problem: this asks for {how_many(wanted)}, "
                f"and your answer holds {how_many(numbers.size)}."
            )
        return numbers

    def compare(self, answer: Vector) -> Judgement:
        right = as_vector(self.value)
        wrong = {mistake: as_vector(value) for mistake, value in self.mistakes.items()}
        if _within(answer, right, EXACT).all():
            return Judgement("right")

        by_distance = sorted(wrong, key=lambda mistake: np.abs(answer - wrong[mistake]).max())
        fitting = [m for m in by_distance if _agrees(answer, wrong[m], [right])]
        if not self.is_count and _agrees(answer, right, list(wrong.values())):
            if not fitting:
                return Judgement("right")
            raise FormError(
                "The rounding is the problem: with so few digits, the right answer and a "
                "common slip look alike. Give more digits, or pass the unrounded value."
            )
        if fitting:
            return Judgement.diagnosed(fitting[0])
        return Judgement("wrong", "" if self.is_count else self._clue(answer, right))

    def _clue(self, answer: Vector, right: Vector) -> str:
        if (_rounds_to(answer, right, digits=1) | _within(answer, right, EXACT)).all():
            raise FormError(
                "The rounding is the problem: give at least three significant digits, "
                "or pass the unrounded value."
            )
        if answer.size == 2 and _agrees(answer[::-1], right, []):
            raise FormError("The order is the problem: see which number is asked for first.")
        if _agrees(answer / 100, right, []):
            raise FormError("That looks like a percentage. Give it as a proportion.")
        if _agrees(answer * 100, right, []):
            return "That is a hundred times too small. Check the units, or a percentage."
        if _agrees(-answer, right, []):
            return "The size is right, but check the sign."
        if _within(answer, right, NEAR).all():
            return "That is close. If you rounded along the way, keep all the digits to the end."
        return ""


def as_vector(answer: Any, size: int | None = None) -> Vector:
    """The finite numbers in a scalar, a list, an array, a Series or a one-row table."""
    if isinstance(answer, bool | np.bool_) or answer is None:
        raise FormError(f"This asks for a number, and your answer is {answer}.")
    if callable(answer):
        raise FormError("That is a function or a method. Call it, with (), to get its value.")
    try:
        numbers = np.asarray(answer, dtype=float).ravel()
    except (TypeError, ValueError, OverflowError):
        raise FormError(
            "This asks for numbers alone, with no quotes, words, units or % sign."
        ) from None
    if size in (None, numbers.size) and not np.isfinite(numbers).all():
        raise FormError(
            "Your answer holds nan or inf. Look for a missing value, a division by zero, "
            "or the root or log of a negative number."
        )
    return numbers


def _agrees(answer: Vector, target: Vector, rivals: list[Vector]) -> bool:
    """Whether the answer is the target, sensibly rounded."""
    if answer.shape != target.shape:
        return False
    gap = np.abs(answer - target).max()
    clear = all(3 * gap < np.abs(answer - r).max() for r in rivals if r.shape == answer.shape)
    slack = ROUNDED_ON_THE_WAY if clear else EXACT
    return bool((_within(answer, target, slack) | _rounds_to(answer, target, digits=3)).all())


def _within(answer: Vector, target: Vector, share: float) -> NDArray[np.bool_]:
    # A target of exactly 0 has no size of its own to measure against.
    return np.abs(answer - target) <= np.where(target == 0, 1e-8, share * np.abs(target))


def _rounds_to(answer: Vector, target: Vector, digits: int) -> NDArray[np.bool_]:
    """Whether each answer is its target rounded to `digits` or more significant digits."""
    leading = np.floor(np.log10(np.maximum(np.abs(target), 1e-290)))
    fewest = np.where((leading == -1) | (leading == -2), min(digits, 2), digits)
    found = np.zeros(answer.shape, dtype=bool)
    with np.errstate(over="ignore", invalid="ignore"):
        for more in range(7):
            unit = 10.0 ** (leading + 1 - fewest - more)
            is_round = np.abs(answer / unit - np.round(answer / unit)) < 1e-6
            found |= is_round & (np.abs(answer - target) <= unit * 0.500001)
    return found


def how_many(size: int) -> str:
    return "one number" if size == 1 else f"{size:,} numbers"
