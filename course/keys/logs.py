"""Keys for models with logs (lesson 5)."""

import numpy as np
from numpy.typing import ArrayLike

from course.answers import Number, mistakes

from .line import least_squares

_CHANGE_AS_FACTOR = "That is the new y as a percentage of the old. Give the change."


def log_slope_key(x: ArrayLike, y: ArrayLike) -> Number:
    """The slope of y on log x."""
    return Number(
        least_squares(np.log(x), y)[1],
        {
            mistakes.LOG10_FOR_LN: least_squares(np.log10(x), y)[1],
            "That is the slope on x itself. Take the log of x first.": least_squares(x, y)[1],
            "That takes the log of y as well. Only x is logged here.": (
                least_squares(np.log(x), np.log(y))[1]
            ),
        },
    )


def multiplied_x_key(slope: float, factor: float) -> Number:
    """The change in y when x is multiplied by `factor`, for y on log x: β log(factor)."""
    return Number(
        slope * np.log(factor),
        {
            mistakes.LOG10_FOR_LN: slope * np.log10(factor),
            "That multiplies the slope by the factor. How far does log x move?": slope * factor,
            "That is the slope, which is for a step of 1 in log x. How big is this step?": slope,
        },
    )


def percent_change_key(slope: float, step: float) -> Number:
    """The percentage change in y when x rises by `step`, for log y on x: 100(e^(β step) − 1)."""
    change = slope * step
    return Number(
        100 * np.expm1(change),
        {
            mistakes.HUNDRED_BETA: 100 * change,
            mistakes.LOG10_FOR_LN: 100 * (10**change - 1),
            _CHANGE_AS_FACTOR: 100 * np.exp(change),
            "That is the factor by which y is multiplied. Give the change as a percentage.": (
                np.exp(change)
            ),
        },
    )


def elasticity_key(x: ArrayLike, y: ArrayLike) -> Number:
    """The slope of log y on log x."""
    log_x, log_y = np.log(x), np.log(y)
    return Number(
        least_squares(log_x, log_y)[1],
        {
            "That takes the log of x alone. An elasticity needs the logs of both.": (
                least_squares(log_x, y)[1]
            ),
            "That takes the log of y alone. An elasticity needs the logs of both.": (
                least_squares(x, log_y)[1]
            ),
            "That is the slope with no logs at all.": least_squares(x, y)[1],
            mistakes.X_AND_Y_SWAPPED: least_squares(log_y, log_x)[1],
        },
    )


def power_change_key(elasticity: float, factor: float) -> Number:
    """The percentage change in y when x is multiplied by `factor`: 100(factor^β − 1)."""
    return Number(
        100 * (factor**elasticity - 1),
        {
            "That is β times the percentage change in x, a short cut for small changes only.": (
                100 * elasticity * (factor - 1)
            ),
            mistakes.HUNDRED_BETA: 100 * elasticity * np.log(factor),
            _CHANGE_AS_FACTOR: 100 * factor**elasticity,
        },
    )
