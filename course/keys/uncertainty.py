"""Keys for the uncertainty in a line (lesson 2)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from course.answers import Number, mistakes
from course.answers.numbers import Vector

from .line import least_squares


def line_residuals(x: ArrayLike, y: ArrayLike) -> Vector:
    """e = y − ŷ, for the least-squares line."""
    intercept, slope = least_squares(x, y)
    return np.asarray(y, float) - intercept - slope * np.asarray(x, float)


def squared_deviations(values: ArrayLike) -> float:
    """Σ(v − v̄)²: Sxx for x, SS_tot for y, and SS_res for the residuals."""
    values = np.ravel(np.asarray(values, float))
    deviations = values - values.sum() / values.size
    return float(deviations @ deviations)


def error_variance(x: ArrayLike, y: ArrayLike) -> float:
    """s² = SS_res / (n − 2)."""
    return squared_deviations(line_residuals(x, y)) / (np.size(x) - 2)


def slope_error(x: ArrayLike, y: ArrayLike) -> float:
    """SE(β̂) = s / √Sxx."""
    return float(np.sqrt(error_variance(x, y) / squared_deviations(x)))


def variance_key(x: ArrayLike, y: ArrayLike) -> Number:
    """s², the estimate of σ²."""
    n, ss_res = np.size(x), squared_deviations(line_residuals(x, y))
    return Number(
        error_variance(x, y),
        {
            mistakes.DIVIDED_BY_N: ss_res / n,
            mistakes.DIVIDED_BY_N_MINUS_1: ss_res / (n - 1),
            mistakes.MISSING_BRACKETS: ss_res / n - 2,
            mistakes.S_FOR_S_SQUARED: np.sqrt(error_variance(x, y)),
            "That is SS_res itself, a total. A variance is an average.": ss_res,
        },
    )


def sigma_key(x: ArrayLike, y: ArrayLike) -> Number:
    """s, the estimate of σ."""
    variance = variance_key(x, y)
    divisors = [mistakes.DIVIDED_BY_N, mistakes.DIVIDED_BY_N_MINUS_1]
    return Number(
        np.sqrt(variance.value),
        {
            **{mistake: np.sqrt(variance.mistakes[mistake]) for mistake in divisors},
            mistakes.S_SQUARED_FOR_S: variance.value,
            "That is the spread of y around its mean. Measure it around the line.": (
                np.std(np.asarray(y, float), ddof=1)
            ),
        },
    )


def slope_error_key(x: ArrayLike, y: ArrayLike) -> Number:
    """The standard error of the slope."""
    sigma, s_xx = sigma_key(x, y), squared_deviations(x)
    return Number(
        slope_error(x, y),
        {
            **{mistake: s / np.sqrt(s_xx) for mistake, s in sigma.mistakes.items()},
            "That divides s by Sxx. It is the root of Sxx that is wanted.": sigma.value / s_xx,
            "That is s/√n, the standard error of a mean. A slope's depends on the spread of x.": (
                sigma.value / np.sqrt(np.size(x))
            ),
        },
    )


def t_key(estimate: float, error: float, hypothesised: float = 0) -> Number:
    """t = (estimate − hypothesised value) / SE."""
    gap = estimate - hypothesised
    from_zero = "That tests against 0, as the printed table does. What value is claimed here?"
    return Number(
        gap / error,
        {
            **({from_zero: estimate / error} if hypothesised else {}),
            "That is the hypothesised value minus the estimate. Turn it round.": -gap / error,
            "That divides by the square of the standard error.": gap / error**2,
            "That is the gap in its own units. How many standard errors is it?": gap,
        },
    )


def p_value_key(t: float, n: int) -> Number:
    """The two-sided p-value of a t statistic from a line through n rows."""
    tail = special.stdtr(n - 2, -abs(t))
    return Number(
        2 * tail,
        {
            mistakes.ONE_SIDED_P: tail,
            mistakes.NORMAL_FOR_T: 2 * special.ndtr(-abs(t)),
            "That has n − 1 degrees of freedom. A line estimates two coefficients.": (
                2 * special.stdtr(n - 1, -abs(t))
            ),
            "That has n degrees of freedom. Each estimated coefficient uses one up.": (
                2 * special.stdtr(n, -abs(t))
            ),
            "That is the area between the two tails. The p-value is in the tails.": 1 - 2 * tail,
        },
    )


def slope_interval_key(x: ArrayLike, y: ArrayLike, level: float = 0.95) -> Number:
    """β̂ ± t · SE, as (lower, upper)."""
    df, quantile = np.size(x) - 2, (1 + level) / 2

    slope, error = least_squares(x, y)[1], slope_error(x, y)

    def interval(multiplier: float) -> Vector:
        return slope + np.array([-1, 1]) * multiplier * error

    return Number(
        interval(special.stdtrit(df, quantile)),
        {
            mistakes.NORMAL_FOR_T: interval(special.ndtri(quantile)),
            mistakes.ONE_TAIL_QUANTILE: interval(special.stdtrit(df, level)),
            "That reaches one standard error each way. It needs a multiplier.": interval(1),
        },
    )
