"""The keys for interactions agree with R's `lm`."""

import pytest

import helpers as h
from course.answers import mistakes
from course.keys.interactions import group_slope_key, slope_at_key


def test_slope_of_a_group():
    birds = h.load("penguins").dropna()
    key = group_slope_key(
        birds["flipper_length_mm"], birds["body_mass_g"], birds["species"], "Gentoo", "Adelie"
    )
    # lm(body_mass_g ~ flipper_length_mm * species)
    assert key.value == pytest.approx(32.68891408619 + 21.47650731249)
    assert key.mistakes[mistakes.INTERACTION_AS_SLOPE] == pytest.approx(21.47650731249)


def test_slope_at_a_value_of_the_other_predictor():
    cars = h.load("cars")
    key = slope_at_key(cars["weight"], cars["year"], cars["mpg"], 80)
    # lm(mpg ~ weight * year)
    assert key.value == pytest.approx(2.75465227356e-02 - 80 * 4.57932341626e-04)
    assert key.mistakes[mistakes.MAIN_EFFECT_AS_AVERAGE] == pytest.approx(2.75465227356e-02)
