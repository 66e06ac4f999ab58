"""Keys for multiple regression (lesson 7). `predictors` is a table with a column for each."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from course.answers import Names, Number, mistakes

from .adjusted import regress
from .line import least_squares


def partial_slopes(predictors: pd.DataFrame, y: ArrayLike) -> pd.Series:
    """The least-squares slope of each predictor, in a model with an intercept."""
    return pd.Series(regress(predictors, y).params[1:], predictors.columns)


def partial_slope_key(predictors: pd.DataFrame, y: ArrayLike, name: str) -> Number:
    """The slope of one predictor, with the others held fixed."""
    slopes = partial_slopes(predictors, y)
    others = predictors.drop(columns=name)
    return Number(
        slopes[name],
        {
            mistakes.SIMPLE_FOR_PARTIAL: least_squares(predictors[name], y)[1],
            "That takes the other predictors out of y only. They must come out of this "
            "predictor too.": least_squares(predictors[name], regress(others, y).resid)[1],
            **{f"That is the coefficient of `{other}`.": slopes[other] for other in others},
        },
    )


def multiple_variance_key(predictors: pd.DataFrame, y: ArrayLike) -> Number:
    """s² = SS_res/(n − k − 1). Its slips can be told apart only in a small sample."""
    n, k = predictors.shape
    ss_res = regress(predictors, y).ssr
    return Number(
        ss_res / (n - k - 1),
        {
            # With two predictors n − k is n − 2, and the classic mistake comes first.
            mistakes.N_MINUS_2_WITH_SEVERAL: ss_res / (n - 2),
            **({"That uses n − k. The intercept counts too.": ss_res / (n - k)} if k > 2 else {}),
            mistakes.DIVIDED_BY_N: ss_res / n,
            mistakes.S_FOR_S_SQUARED: np.sqrt(ss_res / (n - k - 1)),
        },
    )


def effect_per_sd_key(predictors: pd.DataFrame, y: ArrayLike, name: str) -> Number:
    """The change in y for one standard deviation of a predictor, with the others held fixed."""
    slope, sd = partial_slopes(predictors, y)[name], predictors[name].std()
    return Number(
        slope * sd,
        {
            "That is for one unit of the predictor. How many units is a standard deviation?": slope,
            mistakes.SIMPLE_FOR_PARTIAL: least_squares(predictors[name], y)[1] * sd,
            "That divides by the standard deviation. A change is slope times step.": slope / sd,
            "That is in standard deviations of y. Give it in the units of y.": (
                slope * sd / np.asarray(y, float).std(ddof=1)
            ),
        },
    )


def largest_effect_key(predictors: pd.DataFrame, y: ArrayLike) -> Names:
    """The predictor that moves y furthest, up or down, for one standard deviation."""
    slopes = partial_slopes(predictors, y)
    largest = (slopes * predictors.std()).abs().idxmax()
    largest_raw = slopes.abs().idxmax()
    return Names(
        largest,
        {
            (
                mistakes.RANKED_RAW_COEFFICIENTS
                if name == largest_raw
                else f"Another predictor moves y further than `{name}` does. Multiply each "
                "slope by its predictor's standard deviation, and ignore the signs."
            ): name
            for name in predictors.columns.drop(largest)
        },
    )
