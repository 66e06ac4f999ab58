"""Keys and tests of fairness that several homeworks share."""

import numpy as np
from scipy import stats

from course.answers import Choice
from course.answers.key import Diagnosis

LEVELS = [90, 95, 99]


def two_sided_p(t: float, df: int) -> float:
    """The chance of a t at least this far from 0."""
    return float(2 * stats.t.sf(abs(t), df))


def clear_of(value: float, threshold: float, share: float = 0.1) -> bool:
    """Whether no rounding could put the value on the other side of the threshold."""
    return bool(np.abs(value - threshold) > share * abs(threshold))


def either(is_a: bool, why_not: Diagnosis, **never: Diagnosis) -> Choice:
    """A key whose answer is a or b, as the data decide. The other options are always wrong."""
    return Choice("a", b=why_not, **never) if is_a else Choice("b", a=why_not, **never)
