"""Keys for the covariance matrix of the estimates, and for many comparisons (lesson 21)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from course.answers import Mistake, Number

NO_ONES = Mistake(
    "Left out the column of ones",
    21,
    "That leaves out the column of ones, which the intercept multiplies.",
)
NO_COVARIANCE = Mistake(
    "Added variances without the covariance",
    21,
    "That adds the variances and leaves out the covariances.",
)
VARIANCE_FOR_ERROR = Mistake(
    "Took a variance for a standard error",
    21,
    "That is a variance. A standard error is its square root.",
)


def contrast_error_key(weights: ArrayLike, covariance: ArrayLike) -> Number:
    """The standard error of a weighted sum of coefficients, √(cᵀVc)."""
    c, V = np.asarray(weights, float), np.asarray(covariance, float)
    variance, diagonal = c @ V @ c, c**2 @ np.diag(V)
    return Number(
        np.sqrt(variance),
        {
            NO_COVARIANCE: np.sqrt(diagonal),
            VARIANCE_FOR_ERROR: variance,
            "That takes each covariance once. It stands twice in the matrix.": (
                np.sqrt((variance + diagonal) / 2)
            ),
            "That adds standard errors. Work with variances and their covariance.": (
                np.abs(c) @ np.sqrt(np.diag(V))
            ),
        },
    )


def bonferroni_key(p: float, groups: int) -> Number:
    """A small p-value, corrected for comparing every pair of so many groups."""
    pairs = math.comb(groups, 2)
    return Number(
        p * pairs,
        {
            "That multiplies by the number of groups. Count the pairs.": p * groups,
            "That counts only the comparisons with one base level.": p * (groups - 1),
            "That counts each pair twice.": 2 * p * pairs,
            "That divides, which makes a star easier to earn. It is the 5% that is divided.": (
                p / pairs
            ),
            "That is the level that a p-value must reach. Correct the p-value itself.": (
                0.05 / pairs
            ),
        },
    )
