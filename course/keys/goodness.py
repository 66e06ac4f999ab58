"""Keys for goodness of fit (lesson 3)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from course.answers import Number, mistakes

from .uncertainty import line_residuals, squared_deviations


def sums_of_squares(x: ArrayLike, y: ArrayLike) -> tuple[float, float, float]:
    """SS_tot, SS_reg and SS_res of the least-squares line."""
    ss_tot, ss_res = squared_deviations(y), squared_deviations(line_residuals(x, y))
    return ss_tot, ss_tot - ss_res, ss_res


def ss_total_key(y: ArrayLike) -> Number:
    """SS_tot = Σ(y − ȳ)²."""
    y = np.asarray(y, float)
    return Number(
        squared_deviations(y),
        {
            mistakes.UNSQUARED_DEVIATIONS: 0.0,
            "That adds the sizes of the deviations. Square them.": np.abs(y - y.mean()).sum(),
            "That is Σy². Subtract the mean before you square.": y @ y,
            "That is the variance of y, an average. SS_tot is a sum.": y.var(ddof=1),
            "That is the mean of the squares. SS_tot is their sum.": y.var(),
        },
    )


def ss_regression_key(x: ArrayLike, y: ArrayLike) -> Number:
    """SS_reg = Σ(ŷ − ȳ)²."""
    ss_tot, ss_reg, ss_res = sums_of_squares(x, y)
    return Number(
        ss_reg,
        {
            mistakes.UNSQUARED_DEVIATIONS: 0.0,
            "That is SS_res, which statsmodels calls `.ssr`. It is the part left unexplained.": (
                ss_res
            ),
            "That is SS_tot, from the data to the mean. Start from the fitted values.": ss_tot,
        },
    )


def r_squared_key(x: ArrayLike, y: ArrayLike) -> Number:
    """R² = 1 − SS_res / SS_tot, as a proportion."""
    ss_tot, ss_reg, ss_res = sums_of_squares(x, y)
    return Number(
        ss_reg / ss_tot,
        {
            mistakes.UNEXPLAINED_SHARE: ss_res / ss_tot,
            mistakes.R_FOR_R_SQUARED: np.corrcoef(np.asarray(x), np.asarray(y))[0, 1],
            "That is SS_reg/SS_res, one part over the other. A share is out of the whole.": (
                ss_reg / ss_res
            ),
        },
    )


def f_key(x: ArrayLike, y: ArrayLike) -> Number:
    """F = (SS_reg / 1) / (SS_res / (n − 2))."""
    ss_tot, ss_reg, ss_res = sums_of_squares(x, y)
    df = np.size(x) - 2
    f = ss_reg / (ss_res / df)
    return Number(
        f,
        {
            mistakes.DF_SWAPPED: (ss_reg / df) / ss_res,
            mistakes.DIVIDED_BY_N_MINUS_1: ss_reg / (ss_res / (df + 1)),
            mistakes.DIVIDED_BY_N: ss_reg / (ss_res / (df + 2)),
            "That is SS_reg/SS_res. Divide each by its degrees of freedom first.": ss_reg / ss_res,
            "That has SS_tot underneath. The yardstick is the noise alone.": ss_reg / (ss_tot / df),
            "That is the size of the slope's t. How are F and t related?": np.sqrt(f),
        },
    )


def f_p_value_key(f: float, n: int) -> Number:
    """The p-value of the F statistic of a line through n rows."""
    tail = stats.f.sf(f, 1, n - 2)
    return Number(
        tail,
        {
            mistakes.DF_SWAPPED: stats.f.sf(f, n - 2, 1),
            "That is the area to the left of F. It is a large F that is surprising.": 1 - tail,
            "That doubles the tail. Slopes of both signs are already in F's upper tail.": 2 * tail,
            "That has n − 1 degrees of freedom for the residuals. A line uses up two.": (
                stats.f.sf(f, 1, n - 1)
            ),
        },
    )
