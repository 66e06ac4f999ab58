"""The keys for logs agree with R's `lm`, and with exact arithmetic."""

import numpy as np
import pytest

import helpers as h
from course.keys import logs


def test_slopes_on_engels_households():
    income, food = h.load("engel").to_numpy().T
    assert logs.log_slope_key(income, food).value == pytest.approx(571.020589174)
    assert logs.elasticity_key(income, food).value == pytest.approx(0.855896986041)


def test_readings_of_a_slope():
    assert logs.multiplied_x_key(3, np.e**2).value == pytest.approx(6)
    assert logs.percent_change_key(np.log(2), 3).value == pytest.approx(700)
    assert logs.power_change_key(-0.5, 4).value == pytest.approx(-50)
