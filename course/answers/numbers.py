"""Answers that are a number, or several."""

from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral
from typing import Any

import numpy as np

from .forms import as_vector, from_text, read_numbers
from .key import Diagnosis, FormError, Judgement, Key, Mistakes
from .rounding import NEAR, Rounding, Vector, could_be, is_exact

__all__ = ["NEAR", "Number", "Vector", "as_vector"]

CLEARLY = 3  # an answer is clearly nearer to one value when another is this many times as far


@dataclass
class Number(Key):
    """A number or a sequence of them. A `value` of an integer type must be met exactly.

    An answer is right if `rounding` explains its distance from the value, and no mistake
    explains it as well. With `within`, any answer that near is right instead: that suits a
    simulation, or a question with several sound models. Two rising numbers are the ends of an
    interval, unless `interval` is False.
    """

    value: Any
    mistakes: Mistakes = field(default_factory=dict)
    _: KW_ONLY
    within: float | None = None
    interval: bool = True

    @property
    def is_count(self) -> bool:
        return isinstance(np.ravel(self.value)[0], Integral)

    @property
    def is_interval(self) -> bool:
        ends = np.ravel(self.value)
        return self.interval and ends.size == 2 and ends[0] < ends[1] and not self.is_count

    @property
    def rounding(self) -> Rounding:
        return Rounding(interval=self.is_interval)

    def read(self, answer: Any) -> Vector:
        return read_numbers(answer, np.size(self.value))

    def interpret(self, answer: Any) -> Vector:
        return self.read(from_text(answer, as_vector(self.value)))

    def compare(self, answer: Vector) -> Judgement:
        right = as_vector(self.value)
        if is_exact(answer, right):
            return Judgement("right")
        slips = self._slips_that_fit(answer)
        if answer.size == 2 and self._is_swapped(answer, right) and not slips:
            raise FormError("The order is the problem: see which number is asked for first.")
        if self._fits(answer, right):
            slips = self._rivals(answer, right, slips)
            if not slips:
                return Judgement("right")
        if slips:
            return self._diagnosis(answer, slips)
        return Judgement("wrong", "" if self.is_count else self._clue(answer, right))

    def _fits(self, answer: Vector, target: Vector) -> bool:
        if self.within is not None:
            return _gap(answer, target) <= self.within
        if self.is_count and (target % 1 == 0).all():
            return is_exact(answer, target)
        return self.rounding.is_close(answer, target)

    def _is_swapped(self, answer: Vector, right: Vector) -> bool:
        """Two numbers may be so alike that either order fits. Then the nearer order counts."""
        if self.within is not None and self._fits(answer, right):
            return False
        return self._fits(answer[::-1], right) and _gap(answer[::-1], right) < _gap(answer, right)

    def _slips_that_fit(self, answer: Vector) -> dict[Diagnosis, Vector]:
        """The mistakes that lead to about this answer, the nearest first."""
        values = {slip: as_vector(value) for slip, value in self.mistakes.items()}
        fitting = [
            slip
            for slip, value in values.items()
            if value.shape == answer.shape and self._fits_slip(answer, value)
        ]
        return {s: values[s] for s in sorted(fitting, key=lambda s: _gap(answer, values[s]))}

    def _fits_slip(self, answer: Vector, slip: Vector) -> bool:
        # A slip can make an interval far narrower than the rounding of its centre.
        has_its_width = self.is_interval and self.rounding.same_width(answer, slip)
        return self._fits(answer, slip) or has_its_width and Rounding().is_close(answer, slip)

    def _rivals(
        self, answer: Vector, right: Vector, slips: dict[Diagnosis, Vector]
    ) -> dict[Diagnosis, Vector]:
        """Of the slips that fit an answer which also fits the value, those that fit it better."""
        gap, rounds = _gap(answer, right), self.rounding.is_rounding
        better = {
            slip: value
            for slip, value in slips.items()
            if is_exact(answer, value)
            or not rounds(answer, right)
            and (rounds(answer, value) or CLEARLY * _gap(answer, value) < gap)
        }
        # A slip that moves the value less than rounding does is no reason to doubt an answer.
        doubts = [
            value
            for value in slips.values()
            if not self._fits(value, right)
            and (rounds(answer, value) or _gap(answer, value) < CLEARLY * gap)
            and (rounds(answer, value) or not rounds(answer, right))
        ]
        if doubts and not better and self.within is None:
            raise FormError(
                "The rounding is the problem: with so few digits, the right answer and a "
                "common slip look alike. Give more digits, or pass the unrounded value."
            )
        return better

    def _diagnosis(self, answer: Vector, slips: dict[Diagnosis, Vector]) -> Judgement:
        """The nearest slips, and then any other that rounds to the answer."""
        nearest = next(iter(slips.values()))
        alike = [slip for slip in self.mistakes if slip in slips and is_exact(slips[slip], nearest)]
        rounded = [slip for slip in slips if self.rounding.is_rounding(answer, slips[slip])]
        return Judgement.diagnosed(*dict.fromkeys(alike + rounded))

    def _clue(self, answer: Vector, right: Vector) -> str:
        if self.within is None and answer.any() and could_be(answer, right):
            raise FormError(
                "The rounding is the problem: give at least three significant digits, "
                "or pass the unrounded value."
            )
        if Rounding().is_close(answer / 100, right):
            raise FormError("That looks like a percentage. Give it as a proportion.")
        if Rounding().is_close(answer * 100, right):
            return "That is a hundred times too small. Check the units, or a percentage."
        if any(Rounding().is_close(answer * factor, right) for factor in (1000, 1 / 1000)):
            return "That is out by a factor of a thousand. Check the units."
        if self._fits(-answer, right):
            return "The size is right, but check the sign."
        if self.rounding.is_near(answer, right):
            return "That is close. If you rounded along the way, keep all the digits to the end."
        if self.is_interval:
            return self._interval_clue(answer, right)
        is_right = [Rounding().is_close(*pair) for pair in zip(answer[:, None], right[:, None])]
        if answer.size == 2 and any(is_right):
            good, bad = ("first", "second") if is_right[0] else ("second", "first")
            return f"The {good} number is right, and the {bad} is not."
        return ""

    def _interval_clue(self, answer: Vector, right: Vector) -> str:
        if self.rounding.same_centre(answer, right):
            fault = "wide" if np.ptp(answer) > np.ptp(right) else "narrow"
            return (
                f"The centre is right, but the interval is too {fault}. Check the level, the "
                "degrees of freedom and the standard error."
            )
        if self.rounding.same_width(answer, right):
            return "The width is right, but the centre is not. Which estimate is it built around?"
        return ""


def _gap(answer: Vector, target: Vector) -> float:
    return float(np.abs(answer - target).max())
