"""The keys of lesson 4, held to R on six points and to refitting without each row."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from course.keys import residuals
from course.keys.uncertainty import error_variance

X, Y = [1, 2, 3, 4, 5, 6], [2, 4, 5, 4, 7, 8]


def test_keys_agree_with_r():
    assert residuals.leverage_key(X, 0).value == approx(0.5238095238)  # hatvalues
    assert residuals.standardized_key(X, Y, 3).value == approx(-1.8569241036)  # rstandard
    assert residuals.cooks_distance_key(X, Y).value == approx(0.38090218258)  # cooks.distance
    assert residuals.robust_error_key(X, Y).value == approx(0.1607298501)  # car::hccm


@settings(max_examples=20, derandomize=True, deadline=None)
@given(seed=st.integers(0, 10_000), n=st.integers(5, 12))
def test_cooks_distance_is_how_far_the_fit_moves_without_the_row(seed, n):
    x, y = np.random.default_rng(seed).normal(size=(2, n))
    whole = np.polyfit(x, y, 1)
    shifts = [
        np.polyval(whole - np.polyfit(np.delete(x, row), np.delete(y, row), 1), x)
        for row in range(n)
    ]
    expected = np.square(shifts).sum(axis=1) / (2 * error_variance(x, y))
    assert residuals.cooks_distances(x, y) == approx(expected)
