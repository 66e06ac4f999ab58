"""The capstone's answer about bedrooms holds in rival models."""

import numpy as np
import pytest
from slopes import sign, slopes

from course import check


def bedrooms(name):
    return slopes(name).loc["bedrooms"]


def test_the_first_attempt_overstates_the_loss():
    estimates = [bedrooms(f"bedrooms_{number}")["estimate"] for number in "2345"]
    assert sign("bedrooms_1", "bedrooms") == 1
    assert estimates == sorted(estimates)
    assert bedrooms("bedrooms_2")["upper"] < bedrooms("bedrooms_5")["lower"]


@pytest.mark.parametrize("model", ["5", "5a", "5b", "5c", "5d", "5e", "5f", "5g", "age"])
def test_a_fourth_bedroom_shows_no_clear_gain(model):
    estimate, lower, upper = bedrooms(f"bedrooms_{model}")
    assert -0.05 < estimate < 0.01
    assert -0.075 < lower < 0 and upper < 0.04


def test_the_sign_of_a_fourth_bedroom_depends_on_the_model():
    assert bedrooms("bedrooms_5a")["estimate"] < 0 < bedrooms("bedrooms_5e")["estimate"]


@pytest.mark.parametrize("name", ["website_by_zip", "website_by_all"])
def test_most_of_sacramentos_slope_is_location(name):
    assert 0 < bedrooms(name)["estimate"] / bedrooms("website")["estimate"] < 0.4


@pytest.mark.parametrize(
    ("name", "status"),
    [("website", "wrong"), ("website_by_zip", "right"), ("website_by_all", "right")],
)
def test_the_investigation_accepts_the_models_that_hold_place_fixed(name, status):
    assert check("13.11", 100 * np.expm1(bedrooms(name)["estimate"])).status == status


@pytest.mark.parametrize(("vif", "status"), [(4.824, "right"), (4.82, "right"), (4.826, "wrong")])
def test_the_other_garage_columns_vif_is_not_accepted(vif, status):
    assert check("13.5", vif).status == status
