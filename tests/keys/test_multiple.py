"""The keys for multiple regression agree with R's `lm(strength ~ ., concrete)`."""

import pytest

import helpers as h
from course.answers import mistakes
from course.keys import multiple

MIX = h.load("concrete")
STRENGTH = MIX.pop("strength")


def test_slope_variance_and_effect():
    assert multiple.partial_slope_key(MIX, STRENGTH, "water").value == pytest.approx(-0.14991842)
    assert multiple.multiple_variance_key(MIX, STRENGTH).value == pytest.approx(108.142167637)
    assert multiple.effect_per_sd_key(MIX, STRENGTH, "cement").value == pytest.approx(12.52031545)


def test_largest_raw_coefficient_is_not_the_largest_effect():
    key = multiple.largest_effect_key(MIX, STRENGTH)
    assert key.value == "cement"
    assert key.judge("superplasticizer").mistake == mistakes.RANKED_RAW_COEFFICIENTS
