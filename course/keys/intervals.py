"""Keys for prediction intervals and intervals for the mean (lesson 6). Each is (lower, upper)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from course.answers import Number, mistakes
from course.answers.key import Diagnosis
from course.answers.rounding import Rounding, Vector

from .line import least_squares
from .uncertainty import error_variance, squared_deviations


def mean_variance_factor(x: ArrayLike, at: ArrayLike) -> Vector:
    """1/n + (x* − x̄)²/Sxx: the variance of the fitted value at x*, in units of σ²."""
    x = np.asarray(x, float)
    return 1 / len(x) + (np.asarray(at) - x.mean()) ** 2 / squared_deviations(x)


def residual_sd(x: ArrayLike, y: ArrayLike) -> float:
    """s, for the least-squares line."""
    return float(np.sqrt(error_variance(x, y)))


def s_xx_key(x: ArrayLike) -> Number:
    """Sxx = Σx² − n·x̄²."""
    x = np.asarray(x, float)
    n, squares = len(x), x @ x
    return Number(
        squares - n * x.mean() ** 2,
        {
            mistakes.WRONG_SXX: squares - n * squares,
            "That subtracts x̄² once. It comes off once for every row.": squares - x.mean() ** 2,
            "That subtracts n·x̄. The mean must be squared.": squares - n * x.mean(),
            "That is the variance of x. Sxx is a sum, and is not divided.": x.var(ddof=1),
        },
    )


def prediction_interval_key(x: ArrayLike, y: ArrayLike, at: float, level: float = 0.95) -> Number:
    """ŷ* ± t·s·√(1 + 1/n + (x* − x̄)²/Sxx)."""
    return _without_near_misses(*_interval(x, y, at, level, new_error=True))


def mean_interval_key(x: ArrayLike, y: ArrayLike, at: float, level: float = 0.95) -> Number:
    """ŷ* ± t·s·√(1/n + (x* − x̄)²/Sxx)."""
    return _without_near_misses(*_interval(x, y, at, level, new_error=False))


def unlogged_interval_key(x: ArrayLike, y: ArrayLike, at: float, level: float = 0.95) -> Number:
    """The prediction interval of log y on x, in the units of y.

    For a model with log x too, pass the logs of `x` and `at`.
    """
    logged, slips = _interval(x, np.log(y), at, level, new_error=True)
    return _without_near_misses(
        np.exp(logged),
        {
            mistakes.LEFT_ON_LOG_SCALE: logged,
            mistakes.LOG10_FOR_LN: 10**logged,
            "That comes from a line fitted to y itself. The model is for log y.": (
                prediction_interval_key(x, y, at, level).value
            ),
            **{slip: np.exp(ends) for slip, ends in slips.items()},
        },
    )


def _interval(
    x: ArrayLike, y: ArrayLike, at: float, level: float, *, new_error: bool
) -> tuple[Vector, dict[Diagnosis, Vector]]:
    """The interval, and the one that each slip leads to."""
    x = np.asarray(x, float)
    n, s, factor = len(x), residual_sd(x, y), mean_variance_factor(x, at)
    intercept, slope = least_squares(x, y)
    t = stats.t.ppf((1 + level) / 2, n - 2)
    root = np.sqrt(new_error + factor)
    wrong_factor = 1 / n + (at - x.mean()) ** 2 / s_xx_key(x).mistakes[mistakes.WRONG_SXX]
    other_kind: Diagnosis = (
        mistakes.INTERVAL_FOR_MEAN
        if new_error
        else "That is for one new observation. The mean at this x has no error of its own."
    )
    margins: dict[Diagnosis, Vector] = {
        other_kind: t * s * np.sqrt((not new_error) + factor),
        mistakes.S_SQUARED_FOR_S: t * s**2 * root,
        mistakes.ONE_TAIL_QUANTILE: stats.t.ppf(level, n - 2) * s * root,
        mistakes.NORMAL_FOR_T: stats.norm.ppf((1 + level) / 2) * s * root,
        mistakes.WRONG_SXX: t * s * np.sqrt(new_error + wrong_factor),
        "That reaches one standard error each way. Multiply it by the critical value of t.": s
        * root,
    }
    centre, sides = intercept + slope * at, np.array([-1, 1])
    slips = {slip: centre + sides * margin for slip, margin in margins.items()}
    return centre + sides * t * s * root, slips


def _without_near_misses(value: Vector, slips: dict[Diagnosis, Vector]) -> Number:
    # In a large sample some slips, such as 1.96 for t, move the ends by less than rounding does.
    is_close = Rounding(interval=True).is_close
    return Number(value, {slip: ends for slip, ends in slips.items() if not is_close(ends, value)})
