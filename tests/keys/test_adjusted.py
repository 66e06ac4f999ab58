"""The keys for lesson 8 agree with a worked example and with R."""

import pytest

import helpers as h
from course.keys.adjusted import adjusted_r_squared_key, nested_f_key


def test_adjusted_r_squared_of_the_six_point_example():
    key = adjusted_r_squared_key([1, 2, 3, 4, 5, 6], [2, 4, 5, 4, 7, 8])
    assert key.value == pytest.approx(0.824405, abs=1e-6)


def test_adjusted_r_squared_and_nested_f_agree_with_r():
    cars = h.load("cars")
    larger, y = cars[["weight", "horsepower", "displacement"]], cars["mpg"]
    assert adjusted_r_squared_key(larger, y).value == pytest.approx(0.704689661118)
    assert nested_f_key(cars["weight"], larger, y).value == pytest.approx(9.48339496803)
