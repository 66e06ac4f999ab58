"""The keys of lesson 2, held to R's `lm` and `confint` on six points."""

from pytest import approx

from course.keys import uncertainty

X, Y = [1, 2, 3, 4, 5, 6], [2, 4, 5, 4, 7, 8]


def test_variance_and_standard_error():
    assert uncertainty.variance_key(X, Y).value == approx(59 / 70)
    assert uncertainty.sigma_key(X, Y).value ** 2 == approx(59 / 70)
    assert uncertainty.slope_error_key(X, Y).value == approx(0.2194613071)


def test_t_and_its_two_sided_p_value():
    assert uncertainty.t_key(1.085714286, 0.2194613071).value == approx(4.947178617)
    assert uncertainty.t_key(5.0, 2.0, hypothesised=8).value == -1.5
    assert uncertainty.p_value_key(-4.947178617, 6).value == approx(0.007776836546)


def test_intervals():
    assert uncertainty.slope_interval_key(X, Y).value == approx([0.4763920139, 1.695036558])
    assert uncertainty.slope_interval_key(X, Y, 0.9).value == approx([0.6178564035, 1.553572168])
