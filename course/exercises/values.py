"""The kinds of value in a working, and when two values are the same."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import RegressionResults, RegressionResultsWrapper

from course.answers.rounding import EXACT, ON_THE_WAY, could_be, significant_digits


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def is_text(value: Any) -> bool:
    return isinstance(value, str)


def is_model(value: Any) -> bool:
    return isinstance(value, RegressionResults | RegressionResultsWrapper)


def is_table(value: Any) -> bool:
    return isinstance(value, pd.DataFrame)


def is_column(value: Any) -> bool:
    return isinstance(value, pd.Series | np.ndarray) and value.ndim == 1


def kind_of(value: Any) -> Callable[[Any], bool] | None:
    kinds = (is_number, is_text, is_model, is_table, is_column)
    return next((kind for kind in kinds if kind(value)), None)


def is_data(value: Any) -> bool:
    """Whether a value is of a known kind, or a collection of such."""
    if isinstance(value, dict | list | tuple):
        return all(map(is_data, value.values() if isinstance(value, dict) else value))
    return isinstance(value, np.ndarray) or kind_of(value) is not None


def same(theirs: Any, ours: Any) -> bool:
    """Whether one value is the other, but for rounding and a number's sign."""
    if not (is_number(theirs) and is_number(ours)):
        return identical(theirs, ours)
    given, target = abs(float(theirs)), abs(float(ours))
    if target % 1 == 0 or not math.isfinite(given):
        return identical(given, target)
    if math.isclose(given, target, rel_tol=ON_THE_WAY):
        return True
    return significant_digits(given) > 1 and could_be(np.array([given]), np.array([target]))


def identical(theirs: Any, ours: Any) -> bool:
    """Whether two values of a known kind differ by no more than arithmetic does."""
    if kind_of(theirs) is None or kind_of(theirs) is not kind_of(ours):
        return False
    if is_number(ours):
        return math.isclose(theirs, ours, rel_tol=EXACT)
    if is_model(ours):
        return identical(np.sort(theirs.bse), np.sort(ours.bse))
    if is_table(ours):
        return bool(ours.equals(theirs))
    if is_column(ours) and theirs.dtype.kind == ours.dtype.kind == "f":
        return len(theirs) == len(ours) and np.allclose(theirs, ours, atol=0, equal_nan=True)
    return np.array_equal(theirs, ours)
