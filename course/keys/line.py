"""Keys for fitting a line (lesson 1)."""

import numpy as np
from numpy.typing import ArrayLike

from course.answers import Number, mistakes


def least_squares(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """The intercept and the slope of the least-squares line."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    x_bar, y_bar = x.sum() / x.size, y.sum() / y.size  # `mean` takes longer than all the rest
    across = x - x_bar
    slope = across @ (y - y_bar) / (across @ across)
    return float(y_bar - slope * x_bar), float(slope)


def slope_key(x: ArrayLike, y: ArrayLike) -> Number:
    """β̂ = Sxy / Sxx."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    intercept, slope = least_squares(x, y)
    return Number(
        slope,
        {
            mistakes.X_AND_Y_SWAPPED: least_squares(y, x)[1],
            mistakes.CORRELATION_AS_SLOPE: np.corrcoef(x, y)[0, 1],
            "That is Σxy/Σx². Subtract each variable's mean before you multiply.": x @ y / (x @ x),
            "That is the intercept. The slope is the coefficient of x.": intercept,
        },
    )


def intercept_key(x: ArrayLike, y: ArrayLike) -> Number:
    """α̂ = ȳ − β̂x̄."""
    intercept, slope = least_squares(x, y)
    x_bar, y_bar = np.asarray(x).mean(), np.asarray(y).mean()
    return Number(
        intercept,
        {
            mistakes.X_AND_Y_SWAPPED: least_squares(y, x)[0],
            "That adds β̂x̄ to ȳ. Going back from x̄ to 0 takes it away.": y_bar + slope * x_bar,
            "That is x̄ − β̂ȳ: the two means have changed places.": x_bar - slope * y_bar,
            "That is ȳ, the height of the line at x̄. The intercept is its height at 0.": y_bar,
        },
    )


def residual_key(observed: float, fitted: float) -> Number:
    """e = y − ŷ."""
    return Number(
        observed - fitted,
        {
            mistakes.FITTED_MINUS_OBSERVED: fitted - observed,
            "That is the fitted value. How far is the observation from it?": fitted,
            "That is the residual squared.": (observed - fitted) ** 2,
        },
    )
