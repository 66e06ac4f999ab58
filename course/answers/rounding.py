"""What rounding can explain. Exercises and homework both ask here.

A number may be rounded at the end, by as much as its last digit shows, and on the way, by
working from printed figures.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

EXACT = 1e-7  # relative difference that only arithmetic explains
ON_THE_WAY = 0.003  # relative difference that working from printed figures explains
NEAR = 0.01  # relative difference at which an answer that is not accepted is called close
FACTORS_IN_A_MARGIN = 3  # t, s and a root, each of them rounded
LARGEST_COUNT = 10_000  # a larger whole number is taken for a measurement
LARGEST_SHIFT = 0.05  # of an interval's width, however large its centre is


@dataclass(frozen=True)
class Rounding:
    """How coarsely an answer may be rounded.

    It keeps `digits` significant digits, though two will do from 0.01 to 1. With `decimals`,
    that many decimal places will do too. The two ends of an `interval` are judged together.
    """

    digits: int = 3
    decimals: int | None = None
    interval: bool = False

    def is_rounding(self, given: Vector, target: Vector) -> bool:
        """Whether `given` is `target`, rounded only at the end."""
        if not _comparable(given, target):
            return False
        return bool((np.abs(given - target) <= self._room(given, target)).all())

    def is_close(self, given: Vector, target: Vector) -> bool:
        """Whether rounding on the way and at the end explains the difference."""
        if not _comparable(given, target):
            return False
        room = self._room(given, target)
        if self.interval:
            return _same_centre(given, target, room) and _same_width(given, target, room)
        # Rounding does not turn 463 into 464.
        are_counts = (given % 1 == 0) & (target % 1 == 0) & (np.abs(target) < LARGEST_COUNT)
        slack = np.where(are_counts, 0, ON_THE_WAY * np.abs(target))
        return bool((np.abs(given - target) <= room + slack).all())

    def is_near(self, given: Vector, target: Vector) -> bool:
        """Whether the difference is so small that heavy rounding might explain it."""
        scale = np.ptp(target) if self.interval else np.abs(target)
        return _comparable(given, target) and bool((np.abs(given - target) <= NEAR * scale).all())

    def same_centre(self, given: Vector, target: Vector) -> bool:
        """Whether two intervals have one centre, but for rounding."""
        return _same_centre(given, target, self._room(given, target))

    def same_width(self, given: Vector, target: Vector) -> bool:
        """Whether two intervals have one width, but for rounding."""
        return _same_width(given, target, self._room(given, target))

    def _room(self, given: Vector, target: Vector) -> Vector:
        """How far each number may have moved when it was rounded at the end."""
        sizes = np.full(target.shape, np.abs(target).max()) if self.interval else target
        coarsest = np.array([self._coarsest_place(size) for size in sizes])
        rounded = np.minimum(_last_places(given), coarsest) / 2 if given.any() else 0
        return rounded + _arithmetic(target)

    def _coarsest_place(self, size: float) -> float:
        digits = min(self.digits, 2) if 0.01 <= abs(size) < 1 else self.digits
        place = _place(size, digits) if size else 0
        return place if self.decimals is None else max(place, 10.0**-self.decimals)


def is_exact(given: Vector, target: Vector) -> bool:
    """Whether the numbers differ by no more than floating-point arithmetic does."""
    if not _comparable(given, target):
        return False
    return bool((np.abs(given - target) <= _arithmetic(target)).all())


def could_be(given: Vector, target: Vector) -> bool:
    """Whether `target` rounds to `given`, however few digits that leaves."""
    if not _comparable(given, target):
        return False
    return bool((np.abs(given - target) <= _last_places(given) / 2 + _arithmetic(target)).all())


def significant_digits(value: float) -> int:
    """How many digits a number is written with, up to 12."""
    return len(f"{abs(value):.11e}".partition("e")[0].replace(".", "").rstrip("0"))


def _comparable(given: Vector, target: Vector) -> bool:
    return given.shape == target.shape and bool(np.isfinite([given, target]).all())


def _arithmetic(target: Vector) -> Vector:
    # A target of exactly 0 has no size of its own to measure against.
    return np.where(target == 0, 1e-8, EXACT * np.abs(target))


def _same_centre(given: Vector, target: Vector, room: Vector) -> bool:
    centre, width = target.mean(), np.ptp(target)
    slack = np.clip(ON_THE_WAY * abs(centre), ON_THE_WAY * width, LARGEST_SHIFT * width)
    return bool(abs(given.mean() - centre) <= room.mean() + slack)


def _same_width(given: Vector, target: Vector, room: Vector) -> bool:
    slack = FACTORS_IN_A_MARGIN * ON_THE_WAY * np.ptp(target)
    return bool(abs(np.diff(given)[0] - np.diff(target)[0]) <= room.sum() + slack)


def _place(value: float, digit: int) -> float:
    """The size of a number's first, second or later significant digit."""
    return 10.0 ** (int(f"{value:.11e}".partition("e")[2]) + 1 - digit)


def _last_places(given: Vector) -> Vector:
    """The size of the last digit that each number is written with. 0 stands for 0.00."""
    return np.array([_place(v, significant_digits(v)) if v else 0.01 for v in given])
