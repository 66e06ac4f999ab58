"""Keys and tests of fairness that several homeworks share."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from course.answers import Choice, Number
from course.answers.key import Diagnosis
from course.keys.adjusted import regress

from ..tasks import Variant

LEVELS = [90, 95, 99]


def two_sided_p(t: float, df: int) -> float:
    """The chance of a t at least this far from 0."""
    return float(2 * special.stdtr(df, -abs(t)))


def clear_of(value: float, threshold: float, share: float = 0.1) -> bool:
    """Whether no rounding could put the value on the other side of the threshold."""
    return bool(np.abs(value - threshold) > share * abs(threshold))


def slips_stand_apart(key: Number) -> bool:
    """Whether no slip comes near enough to the answer to pass for a rounding of it."""
    return all(clear_of(slip, key.value, share=0.015) for slip in key.mistakes.values())


def either(is_a: bool, why_not: Diagnosis, **never: Diagnosis) -> Choice:
    """A key whose answer is a or b, as the data decide. The other options are always wrong."""
    return Choice("a", b=why_not, **never) if is_a else Choice("b", a=why_not, **never)


def ss_residual(v: Variant, *predictors: ArrayLike) -> float:
    """SS_res of the variant's y on an intercept and these columns, or blocks of columns."""
    return float(regress(np.column_stack(predictors), v.y).ssr)


def f_for_adding(v: Variant, kept: ArrayLike, added: ArrayLike) -> float:
    """The F statistic for adding columns to a model. For one column it is t²."""
    count, slopes = np.size(added) // v["n"], np.size(kept) // v["n"]
    smaller, larger = ss_residual(v, kept), ss_residual(v, kept, added)
    return (smaller - larger) / count / (larger / (v["n"] - slopes - count - 1))
