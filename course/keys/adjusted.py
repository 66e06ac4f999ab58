"""Keys for adjusted R² and the F test for nested models (lesson 8)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course.answers import Number, mistakes
from course.answers.key import Diagnosis


def regress(predictors: ArrayLike, y: ArrayLike) -> Any:
    """The statsmodels fit of y on an intercept and the columns of `predictors`."""
    # Imported here, since it takes a second, and many questions never need it.
    from statsmodels.regression.linear_model import OLS

    y = np.asarray(y, float)
    return OLS(y, np.column_stack([np.ones(len(y)), np.asarray(predictors, float)])).fit()


def adjust(r_squared: Any, n: int, k: Any) -> Any:
    """Adjusted R² = 1 − (1 − R²)(n − 1)/(n − k − 1)."""
    return 1 - (1 - r_squared) * (n - 1) / (n - k - 1)


def adjustment_key(r_squared: float, n: int, k: int) -> Number:
    """Adjusted R², from R², the number of rows and the number of slopes."""
    return Number(
        adjust(r_squared, n, k),
        {
            mistakes.ADJUSTED_WITHOUT_ONE_MINUS: 1 - adjust(r_squared, n, k),
            mistakes.ADJUSTED_MISBRACKETED: (1 - (n - 1) * (1 - r_squared)) / (n - k - 1),
            mistakes.INTERCEPT_IN_K: adjust(r_squared, n, k + 1),
            "That is plain R², which pays no penalty for its slopes.": r_squared,
        },
    )


def divisor_slips(r_squared: float, n: int, k: int) -> dict[Diagnosis, float]:
    """Adjusted R² with each wrong count of the degrees of freedom, for k above 2."""
    return {
        mistakes.N_MINUS_2_WITH_SEVERAL: adjust(r_squared, n, 1),
        "That divides by n − k. The intercept costs a degree of freedom too.": (
            adjust(r_squared, n, k - 1)
        ),
    }


def adjusted_r_squared_key(predictors: ArrayLike, y: ArrayLike) -> Number:
    """Adjusted R² of y on the columns of `predictors`."""
    model = regress(predictors, y)
    return adjustment_key(model.rsquared, int(model.nobs), int(model.df_model))


def nested_f_key(smaller: ArrayLike, larger: ArrayLike, y: ArrayLike) -> Number:
    """F = (fall in SS_res / slopes added) / s² of the larger model, from two sets of columns."""
    small, large = regress(smaller, y), regress(larger, y)
    fall, added = small.ssr - large.ssr, small.df_resid - large.df_resid
    slips: dict[Diagnosis, float] = {
        "That divides by the smaller model's s². The yardstick is the larger model's.": (
            fall / added / small.scale
        ),
        "That is the F which tests all of the larger model's slopes against the mean line. "
        "Test only the slopes that were added.": large.fvalue,
        "That divides by the larger model's SS_res. Turn it into s² first.": (
            fall / added / large.ssr
        ),
    }
    if added > 1:
        slips["That uses the whole fall in SS_res. Share it among the slopes that were added."] = (
            fall / large.scale
        )
    return Number(fall / added / large.scale, slips)
