"""The keys of lesson 3, held to exact fractions and to R's `lm` on six points."""

from pytest import approx

from course.keys import goodness

X, Y = [1, 2, 3, 4, 5, 6], [2, 4, 5, 4, 7, 8]


def test_sums_of_squares_and_their_ratio():
    assert goodness.ss_total_key(Y).value == approx(24)
    assert goodness.ss_regression_key(X, Y).value == approx(722 / 35)
    assert goodness.r_squared_key(X, Y).value == approx(361 / 420)


def test_f_and_its_p_value():
    assert goodness.f_key(X, Y).value == approx(1444 / 59)
    assert goodness.f_p_value_key(1444 / 59, 6).value == approx(0.007776836546)
