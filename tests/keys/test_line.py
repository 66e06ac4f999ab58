"""The least-squares line, against exact arithmetic."""

from fractions import Fraction

import numpy as np
import pytest

from course.keys.line import least_squares


@pytest.mark.parametrize("origin", [0, 1e3, 1.7e9])
@pytest.mark.parametrize("seed", range(5))
def test_the_line_is_exact_however_far_x_is_from_zero(origin, seed):
    rng = np.random.default_rng(seed)
    x, y = origin + rng.normal(size=20), rng.normal(size=20)
    xs, ys, n = [Fraction(v) for v in x], [Fraction(v) for v in y], len(x)
    s_xy = sum(a * b for a, b in zip(xs, ys)) - sum(xs) * sum(ys) / n
    slope = s_xy / (sum(a * a for a in xs) - sum(xs) ** 2 / n)
    intercept = (sum(ys) - slope * sum(xs)) / n
    assert least_squares(x, y) == pytest.approx((float(intercept), float(slope)), rel=1e-10)
