"""Keys for the bootstrap, permutation tests and conformal prediction (lesson 17)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from course.answers import Mistake, Number, mistakes
from course.answers.numbers import Vector

RESAMPLES = 2000  # as `h.bootstrap` takes unless it is told otherwise

WITHOUT_REPLACEMENT = Mistake(
    "Resampled without replacement",
    17,
    "Without replacement, every resample is the original table in a new order, and gives the "
    "same estimate.",
)
RESAMPLED_APART = Mistake(
    "Resampled x and y apart",
    17,
    "Drawing x and y separately breaks the link between them, so the slopes pile up around 0.",
)
DIVIDED_BY_ROOT_B = Mistake(
    "Divided the bootstrap's spread by the root of the number of resamples",
    17,
    "That divides by the root of the number of resamples. Each stands for a whole study, so "
    "their spread is already the standard error.",
)


def resampled_estimates(predictors: ArrayLike, y: ArrayLike) -> Vector:
    """The intercept and slopes in each of the resamples that `h.bootstrap` draws by default."""
    y = np.asarray(y, float)
    n, X = len(y), np.column_stack([np.ones(len(y)), np.asarray(predictors, float)])
    drawn = np.random.default_rng(0).integers(n, size=(RESAMPLES, n))
    # A row that is drawn twice counts as one with twice the weight.
    weights = np.array([np.bincount(rows, minlength=n) for rows in drawn], float)
    cross = np.tensordot(weights, X[:, :, None] * X[:, None, :], axes=1)
    return np.linalg.solve(cross, (weights @ (X * y[:, None]))[..., None])[..., 0]


def permutation_key(same_side: int, other_side: int, shuffles: int) -> Number:
    """A two-sided p-value, from the shuffles that were at least as extreme on each side."""
    extreme = same_side + other_side
    return Number(
        (extreme + 1) / (shuffles + 1),
        {
            "That leaves out the real arrangement. Add 1 to the top and to the bottom.": (
                extreme / shuffles
            ),
            mistakes.ONE_SIDED_P: (same_side + 1) / (shuffles + 1),
            "That counts one tail, and leaves out the real arrangement.": same_side / shuffles,
            "That doubles one tail. Here, count the shuffles in both.": (
                2 * (same_side + 1) / (shuffles + 1)
            ),
        },
    )


def conformal_position(count: int, percent: int) -> int:
    """The place of the margin among `count` sorted sizes, counted from 1."""
    return math.ceil(percent * (count + 1) / 100)


def conformal_key(errors: ArrayLike, percent: int) -> Number:
    """The margin of a split conformal interval, from the errors on the calibration rows."""
    errors = np.asarray(errors, float)
    sizes, index = np.sort(np.abs(errors)), conformal_position(len(errors), percent) - 1
    slips = {
        "That is one place too early in the order. Use m + 1, and round the position up.": (
            sizes[index - 1]
        ),
        "That is one place too late in the order. The smallest size is in position 1.": (
            sizes[index + 1]
        ),
    }
    if 0 < (signed := np.sort(errors)[index]) < sizes[index - 1]:
        slips["That sorts the errors with their signs. Sort their sizes."] = signed
    return Number(sizes[index], slips)
