"""Keys for checking a line's residuals (lesson 4). A `row` is a position, counted from 0."""

import numpy as np
from numpy.typing import ArrayLike

from course.answers import Number, mistakes
from course.answers.numbers import Vector

from .intervals import mean_variance_factor, residual_sd
from .uncertainty import error_variance, line_residuals, slope_error, squared_deviations


def leverages(x: ArrayLike) -> Vector:
    """h = 1/n + (x − x̄)² / Sxx."""
    return mean_variance_factor(x, at=x)


def standardized_residuals(x: ArrayLike, y: ArrayLike) -> Vector:
    """z = e / (s √(1 − h))."""
    return line_residuals(x, y) / np.sqrt(error_variance(x, y) * (1 - leverages(x)))


def cooks_distances(x: ArrayLike, y: ArrayLike) -> Vector:
    """D = z²/2 · h / (1 − h)."""
    leverage = leverages(x)
    return standardized_residuals(x, y) ** 2 / 2 * leverage / (1 - leverage)


def leverage_key(x: ArrayLike, row: int) -> Number:
    """The leverage of one row."""
    x = np.asarray(x, float)
    leverage, gap = leverages(x)[row], x[row] - x.mean()
    return Number(
        leverage,
        {
            "That leaves out the 1/n, which every row has.": leverage - 1 / x.size,
            "The distance from x̄ has not been squared.": 1 / x.size + gap / squared_deviations(x),
            "That divides by Σx². Sxx is measured from the mean.": 1 / x.size + gap**2 / (x @ x),
        },
    )


def standardized_key(x: ArrayLike, y: ArrayLike, row: int) -> Number:
    """The standardized residual of one row."""
    z, e = standardized_residuals(x, y)[row], line_residuals(x, y)[row]
    s = residual_sd(x, y)
    return Number(
        z,
        {
            mistakes.FITTED_MINUS_OBSERVED: -z,
            mistakes.S_SQUARED_FOR_S: z / s,
            "That is the raw residual, still in the units of y.": e,
            "That is e/s, which does not allow for the row's leverage.": e / s,
            "That divides by 1 − h where its root belongs.": e / (s * (1 - leverages(x)[row])),
        },
    )


def cooks_distance_key(x: ArrayLike, y: ArrayLike) -> Number:
    """The largest Cook's distance."""
    distances, z = cooks_distances(x, y), standardized_residuals(x, y)
    return Number(
        distances.max(),
        {
            "That is the largest leverage, which looks at x alone.": leverages(x).max(),
            "That is a standardized residual, which is only half of the story.": np.abs(z).max(),
            "That has not been divided by the number of coefficients.": 2 * distances.max(),
        },
    )


def robust_error_key(x: ArrayLike, y: ArrayLike) -> Number:
    """The HC3 standard error of the slope."""
    x, e = np.asarray(x, float), line_residuals(x, y)
    weights = (x - x.mean()) / squared_deviations(x)
    error = np.linalg.norm(weights * e / (1 - leverages(x)))
    return Number(
        error,
        {
            "That is the ordinary standard error, which assumes one σ for every row.": (
                slope_error(x, y)
            ),
            "That is HC0, which makes no allowance for leverage. Ask for HC3.": (
                np.linalg.norm(weights * e)
            ),
            "That is the variance of the slope. A standard error is its root.": error**2,
        },
    )
