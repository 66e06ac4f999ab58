"""Keys for interactions (lesson 11)."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from course.answers import Number, mistakes

from .adjusted import regress
from .line import least_squares


def group_slope_key(
    x: ArrayLike, y: ArrayLike, groups: ArrayLike, level: Hashable, base: Hashable
) -> Number:
    """The slope of x for one level in `y ~ x * groups`: the main effect plus the interaction."""
    x, y, groups = np.asarray(x, float), np.asarray(y, float), np.asarray(groups)
    slope, base_slope = (least_squares(x[groups == g], y[groups == g])[1] for g in (level, base))
    return Number(
        slope,
        {
            mistakes.INTERACTION_AS_SLOPE: slope - base_slope,
            mistakes.MAIN_EFFECT_AS_AVERAGE: base_slope,
            "That is the slope of one line through all the groups.": least_squares(x, y)[1],
        },
    )


def slope_at_key(x1: ArrayLike, x2: ArrayLike, y: ArrayLike, at: float) -> Number:
    """The slope of x1 where x2 equals `at`, in `y ~ x1 * x2`: β̂₁ + β̂₃ · at."""
    x1, x2, y = (np.asarray(column, float) for column in (x1, x2, y))
    _, b1, b2, b3 = regress(np.column_stack([x1, x2, x1 * x2]), y).params
    return Number(
        b1 + b3 * at,
        {
            mistakes.MAIN_EFFECT_AS_AVERAGE: b1,
            "That is how much the slope changes per unit of the other variable.": b3,
            "That is the interaction's share of the slope. Add the main effect.": b3 * at,
            "That starts from the other variable's main effect.": b2 + b3 * at,
        },
    )
