"""Keys for uneven spread (lesson 15)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from course.answers import Mistake, Number
from course.answers.numbers import Vector

BY_VARIANCE = Mistake(
    "Weighted by the variance",
    15,
    "That weights by the variance, which favours the noisiest rows. Take its inverse.",
)
BY_INVERSE_SD = Mistake(
    "Weighted by 1 over the standard deviation",
    15,
    "That weights by 1 over the standard deviation. A weight is 1 over the variance.",
)
ROBUST_MOVES_SLOPE = Mistake(
    "Expected robust errors to move the slope",
    15,
    "Robust errors leave the fit as it was. Only the standard errors, and what is built on them, "
    "can change.",
)
UNWEIGHTED = "That gives every row the same weight."


def hc3_key(centred: ArrayLike, residuals: ArrayLike, leverages: ArrayLike, s_xx: float) -> Number:
    """The robust standard error of a slope, worked by hand from each row's x − x̄, e and h."""
    e, kept = np.asarray(residuals, float), 1 - np.asarray(leverages, float)
    products = np.asarray(centred, float) * e
    error = np.linalg.norm(products / kept) / s_xx
    return Number(
        error,
        {
            "That uses the raw residuals, which is HC0. Divide each by 1 − h.": (
                np.linalg.norm(products) / s_xx
            ),
            "That divides the squared residual by 1 − h, which is HC2. Divide, then square.": (
                np.linalg.norm(products / np.sqrt(kept)) / s_xx
            ),
            "That is the ordinary standard error, which assumes one σ for every row.": (
                np.linalg.norm(e) / np.sqrt((len(e) - 2) * s_xx)
            ),
            "That has Sxx under the root, where the formula has its square.": error * np.sqrt(s_xx),
        },
    )


def weighted_key(estimate: Callable[[Vector], float], variances: ArrayLike) -> Number:
    """What `estimate` gives with the right weights, for rows that have these variances."""
    variances = np.asarray(variances, float)
    return Number(
        estimate(1 / variances),
        {
            BY_INVERSE_SD: estimate(1 / np.sqrt(variances)),
            BY_VARIANCE: estimate(variances),
            UNWEIGHTED: estimate(np.ones(len(variances))),
        },
    )


def margin_key(margin: float, weight: float, new_weight: float) -> Number:
    """The margin for a new case with `new_weight`, from that for one with `weight`."""
    ratio = weight / new_weight
    return Number(
        margin * np.sqrt(ratio),
        {
            "That scales the margin by the variance. It goes with the standard deviation.": (
                margin * ratio
            ),
            "That moves the margin the wrong way. A small weight means a large variance.": (
                margin / np.sqrt(ratio)
            ),
            "That makes the margin proportional to the weight. A weight is 1 over a variance.": (
                margin / ratio
            ),
        },
    )


def smearing_key(fitted_log: float, residuals: ArrayLike) -> Number:
    """The mean of y, from a fitted log and the model's residuals."""
    median, factors = np.exp(fitted_log), np.exp(np.asarray(residuals, float))
    return Number(
        median * factors.mean(),
        {
            "That is the median. If you did use a factor, take the exponentials before their "
            "mean.": median,
            "That is the smearing factor. Multiply the median by it.": factors.mean(),
            "That multiplies the log by the factor. Undo the log first.": (
                fitted_log * factors.mean()
            ),
            "That adds up the exponentials. Take their mean.": median * factors.sum(),
        },
    )
