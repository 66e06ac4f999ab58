"""Lesson 9's conclusions hold on other scales, with clustered rows and in rival models."""

import pytest
from slopes import sign, slopes, width

import helpers as h

pytestmark = pytest.mark.filterwarnings("ignore:With only 13 clusters")


@pytest.mark.parametrize("name", ["engine", "engine_clustered", "engine_given_year"])
def test_engine_size_loses_its_sign_and_its_precision_among_the_others(name):
    assert sign("engine_alone", "log(displacement)") == -1
    assert sign(name, "log(displacement)") == sign(name, "log(cylinders)") == 0
    assert sign(name, "log(weight)") == sign(name, "log(horsepower)") == -1
    assert width(name)["log(displacement)"] > 2 * width("engine_alone")["log(displacement)"]


def test_cars_got_lighter_when_the_years_are_clustered():
    assert sign("lighter", "year") == sign("lighter_log", "year") == -1


@pytest.mark.parametrize("name", ["catch", "catch_unlogged"])
def test_neither_measure_of_the_shell_is_significant_beside_the_other(name):
    assert [sign(name, term) for term in slopes(name).index] == [0, 0]


def test_the_slope_of_horsepower_halves_when_the_year_is_fixed():
    given_year = slopes("engine_given_year").loc["log(horsepower)", "estimate"]
    assert 0 < given_year / slopes("engine").loc["log(horsepower)", "estimate"] < 0.5


@pytest.mark.parametrize("name", ["abalone", "abalone_possible"])
def test_dropping_length_changes_the_question(name):
    without_length = slopes("abalone_diameter").loc["log(diameter)"]
    given_length = slopes(name).loc["log(diameter)"]
    assert without_length["upper"] < given_length["lower"]


def test_one_placeholder_row_separates_the_interest_rates():
    economy = h.load("interest")
    gaps = (economy["bill_rate"] - economy["inflation"] - economy["real_rate"]).abs()
    assert economy.loc[gaps > 0.011, ["year", "quarter"]].to_numpy().tolist() == [[1959, 1]]
    model = h.fit("unemployment ~ bill_rate + inflation + real_rate", economy.drop(0))
    assert h.vif(model)["vif"].min() > 200_000
