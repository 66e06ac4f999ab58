"""Keys for dummy variables (lesson 10)."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from course.answers import Number, mistakes


def dummy_count_key(groups: ArrayLike) -> Number:
    """m levels need m − 1 dummies."""
    labels = pd.Series(np.asarray(groups))
    m = labels.nunique()
    return Number(m - 1, {mistakes.M_DUMMIES: m, mistakes.ROWS_MINUS_1_DUMMIES: len(labels) - 1})


def group_mean_key(y: ArrayLike, groups: ArrayLike, level: Hashable, base: Hashable) -> Number:
    """The fitted value of a level, when the category is the only predictor: α̂ + β̂."""
    means = pd.Series(np.asarray(y, float)).groupby(np.asarray(groups)).mean()
    return Number(
        means[level],
        {
            mistakes.DUMMY_AS_MEAN: means[level] - means[base],
            "That is the intercept, which is the mean of the base level.": means[base],
            "That subtracts the dummy's coefficient. Add it, with the sign that it has.": (
                2 * means[base] - means[level]
            ),
        },
    )


def level_gap_key(
    y: ArrayLike, codes: ArrayLike, level: int, base: int, others: Sequence[ArrayLike]
) -> Number:
    """How far one level lies above another, with the numeric columns in `others` held fixed.

    The category is stored as numbers, which invites fitting it as a slope.
    """
    y, codes = np.asarray(y, float), np.asarray(codes, float)
    levels = list(np.unique(codes))

    def estimates(*columns: ArrayLike) -> np.ndarray:
        return np.linalg.lstsq(np.column_stack(columns), y, rcond=None)[0]

    intercepts = estimates(codes[:, None] == levels, *others)
    slope = estimates(codes, np.ones_like(y), *others)[0]
    return Number(
        intercepts[levels.index(level)] - intercepts[levels.index(base)],
        {
            mistakes.CODES_AS_SLOPE: slope * (level - base),
            "That is the plain gap between the two means, with nothing held fixed.": (
                y[codes == level].mean() - y[codes == base].mean()
            ),
        },
    )
