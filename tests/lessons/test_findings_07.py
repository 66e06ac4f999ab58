"""Lesson 7's conclusions hold on other scales, with clustered rows and in rival models."""

import numpy as np
import pytest
from slopes import sign, slopes, tables, width

import helpers as h
from course import check

pytestmark = pytest.mark.filterwarnings("ignore:With only 13 clusters")

CONCRETE_MODELS = [
    "concrete",
    "concrete_near",
    "concrete_log",
    "concrete_root",
    "concrete_no_stone",
]


def ranking(name, table):
    estimates = slopes(name)["estimate"]
    spreads = [np.std(tables()[table].eval(term), ddof=1) for term in estimates.index]
    return list((estimates * spreads).abs().sort_values(ascending=False).index)


def test_both_parents_matter_when_brothers_are_clustered():
    assert sign("parents", "father") == sign("parents", "mother") == 1


@pytest.mark.parametrize("scale", ["", "log_"])
def test_fly_ash_changes_sign_when_the_other_binders_are_fixed(scale):
    assert sign(f"{scale}ash_alone", "fly_ash") == -1
    assert sign(f"{scale}ash_given_binders", "fly_ash") == 1


def test_the_gain_with_fly_ash_is_a_step_that_comes_with_superplasticizer():
    with_ash = h.load("concrete").query("age == 28 and fly_ash > 0")
    model = h.fit("strength ~ fly_ash + cement + slag", with_ash)
    assert model.params["fly_ash"] == pytest.approx(-0.00601, abs=1e-5)  # R's lm
    assert (with_ash["superplasticizer"] > 0).mean() > 0.95


@pytest.mark.parametrize("name", CONCRETE_MODELS)
def test_cement_age_and_slag_lead_and_fly_ash_is_positive(name):
    assert ranking(name, "concrete")[:3] == ["cement", "log(age)", "slag"]
    assert sign(name, "fly_ash") == 1


def test_the_additives_last_place_depends_on_its_shape():
    assert ranking("concrete", "concrete")[-1] == "superplasticizer"
    assert sign("concrete", "superplasticizer") == 0
    assert sign("concrete_root", "sqrt(superplasticizer)") == 1


def test_the_additive_nearly_catches_slag_when_water_is_free_to_change():
    estimates = slopes("concrete_water_free")["estimate"]
    concrete = tables()["concrete"]
    additive = estimates["sqrt(superplasticizer)"] * np.sqrt(concrete["superplasticizer"]).std()
    assert 0.85 < additive / (estimates["slag"] * concrete["slag"].std()) < 1


@pytest.mark.parametrize("name", ["concrete", "concrete_near"])
def test_repeated_recipes_make_the_usual_intervals_far_too_narrow(name):
    assert (width(name) / width("concrete_usual")).between(1.5, 2.3).all()


def test_the_recipes_are_as_many_as_the_data_page_says():
    assert tables()["concrete"][["recipe", "near_recipe"]].nunique().tolist() == [427, 318]


def test_heavy_cars_are_slower_at_equal_power():
    assert sign("time", "weight") == sign("log_time", "log(weight)") == 1


def test_weight_leads_and_later_cars_go_further_in_logs_too():
    assert ranking("economy", "cars")[0] == "log(weight)"
    assert sign("economy", "year") == 1


@pytest.mark.parametrize("name", ["spending", "spending_curved", "spending_log"])
def test_spending_changes_sign_when_the_share_tested_is_fixed(name):
    assert sign("spending_alone", "spending") == -1
    assert sign(name, "spending") == 1
    assert check("7.12", slopes(name).loc["spending", "estimate"]).status == "right"
