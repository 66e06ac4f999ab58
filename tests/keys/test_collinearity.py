"""The keys for lesson 9 agree with R's cor.test, qt and car::vif."""

import pytest

import helpers as h
from course.keys.collinearity import correlation_critical_key, correlation_t_key, vif_key


def test_correlation_test():
    cars = h.load("cars")
    assert correlation_t_key(cars["weight"], cars["year"]).value == pytest.approx(-6.41901194565)
    assert correlation_critical_key(12).value == pytest.approx(2.22813885199)


def test_vif():
    cars = h.load("cars")
    in_r = {"weight": 7.95738343112, "horsepower": 5.28729517997, "displacement": 10.31053946038}
    ours = {name: vif_key(cars[list(in_r)], name, cars["mpg"]).value for name in in_r}
    assert ours == pytest.approx(in_r)
