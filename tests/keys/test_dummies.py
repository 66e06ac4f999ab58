"""The keys for dummy variables agree with R's `lm`."""

import pytest

import helpers as h
from course.answers import mistakes
from course.keys.dummies import dummy_count_key, group_mean_key, level_gap_key


def test_three_species_need_two_dummies():
    key = dummy_count_key(h.load("penguins")["species"])
    assert key.value == 2
    assert key.mistakes == {mistakes.M_DUMMIES: 3, mistakes.ROWS_MINUS_1_DUMMIES: 343}


def test_group_mean_is_intercept_plus_dummy():
    birds = h.load("penguins").dropna()
    key = group_mean_key(birds["body_mass_g"], birds["species"], "Gentoo", "Adelie")
    # lm(body_mass_g ~ species)
    assert key.value == pytest.approx(3706.1643835616 + 1386.2725912283)
    assert key.mistakes[mistakes.DUMMY_AS_MEAN] == pytest.approx(1386.2725912283)


def test_gap_between_levels_with_others_held_fixed():
    cars = h.load("cars")
    key = level_gap_key(cars["mpg"], cars["origin"], 3, 1, [cars["weight"], cars["year"]])
    # lm(mpg ~ weight + year + factor(origin)), and the same without factor()
    assert key.value == pytest.approx(2.21453408161293)
    assert key.mistakes[mistakes.CODES_AS_SLOPE] == pytest.approx(2 * 1.150390789101)
