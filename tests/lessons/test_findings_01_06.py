"""What lessons 1 to 6 conclude from real data holds under the rival analyses, as R finds them."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import helpers as h
from course import check
from course.samples import children

R = json.loads((Path(__file__).parents[1] / "r/findings_01_06.json").read_text(encoding="utf-8"))


def term(name, model, position=1):
    """A coefficient's row of the table, once it has been found to agree with R's."""
    row = h.coefficients(model).iloc[position]
    assert list(row.drop("t")) == pytest.approx(R[name], rel=1e-5, abs=0)
    return row


def without_the_richest(engel):
    return engel.drop(index=engel["income"].idxmax())


def test_regression_to_the_mean_survives_families_mothers_and_a_curve():
    sons = children("M")
    slope = term("father", h.fit("height ~ father", sons, cluster="family"))
    assert 0 < slope["lower"] < 0.5 < slope["upper"] < 1
    slope = term("father_given_mother", h.fit("height ~ father + mother", sons, cluster="family"))
    assert 0 < slope["lower"] < slope["upper"] < 1
    curved = h.fit("height ~ father + I(father**2)", sons, cluster="family")
    assert term("father_squared", curved, 2)["p_value"] > 0.5


def test_the_star_for_family_size_does_not_survive_families():
    sons = children("M")
    families = sons.groupby("family")[["height", "nkids"]].mean()
    assert h.fit("height ~ nkids", sons).pvalues["nkids"] < 0.05
    assert term("nkids", h.fit("height ~ nkids", sons, cluster="family"))["p_value"] > 0.1
    assert term("nkids_by_family", h.fit("height ~ nkids", families))["p_value"] > 0.1


def test_only_the_robust_interval_for_food_holds_the_slope_without_the_richest():
    engel = h.load("engel")
    robust = term("engel", h.fit("foodexp ~ income", engel, robust=True))
    rest = h.fit("foodexp ~ income", without_the_richest(engel), robust=True)
    ordinary_upper = h.fit("foodexp ~ income", engel).conf_int().loc["income", 1]
    assert ordinary_upper < term("engel_poorer", rest)["estimate"] < robust["upper"]


def test_one_abalone_masks_another():
    abalone = h.load("abalone")
    distances = h.influence(h.fit("rings ~ height", abalone.drop(index=2051)))["cooks_d"]
    assert distances.idxmax() == 1417
    assert distances.max() == pytest.approx(R["abalone_next_distance"])
    rest = abalone.drop(index=[2051, 1417])
    assert h.fit("rings ~ height", rest).params["height"] == pytest.approx(R["abalone_slope"])
    assert abalone.loc[1417, "height"] > 2 * rest["height"].max()


def test_forbes_has_a_curve_as_well_as_an_outlier():
    forbes = h.load("forbes")
    formula = "pressure ~ boiling_point + I(boiling_point**2)"
    assert h.influence(h.fit(formula, forbes)).loc[11, "studentized"] > 10
    assert term("forbes_square", h.fit(formula, forbes.drop(index=11)), 2)["p_value"] < 0.001


def test_the_giant_stars_reverse_the_slope_with_no_large_cooks_distance():
    everything = h.fit("light ~ temperature", h.load("stars"))
    assert everything.params["temperature"] < 0
    assert h.influence(everything)["cooks_d"].max() == pytest.approx(R["stars_distance"])
    assert check("4.14", R["stars_slope"]).status == "right"
    assert check("4.14", everything.params["temperature"]).status == "wrong"


def test_income_goes_with_longer_life_in_every_continent_but_less_steeply():
    countries = h.load("gapminder").query("year == 2007")
    formula = "life_expectancy ~ log(gdp_per_person)"
    overall = h.fit(formula, countries).params.iloc[1]
    for continent in ["Africa", "Americas", "Asia", "Europe"]:
        model = h.fit(formula, countries[countries["continent"] == continent], robust=True)
        slope = h.coefficients(model).iloc[1]
        assert slope["estimate"] * np.log(2) == pytest.approx(R["doubling"][continent])
        assert slope["lower"] > 0 and slope["estimate"] < 0.75 * overall


def test_the_cost_of_weight_survives_the_year_and_most_of_the_cost_of_power_does_not():
    cars = h.load("cars")
    weight = term("weight_given_year", h.fit("log(mpg) ~ I(weight / 1000) + year", cars))
    assert np.expm1(weight["upper"]) < -0.25
    model = h.fit("log(mpg) ~ log(horsepower) + log(weight) + year", cars)
    assert term("power_given_weight", model)["estimate"] == pytest.approx(-0.16, abs=0.005)
    sixty = term("sixty_given_weight", h.fit("log(mpg) ~ I(horsepower / 60) + weight + year", cars))
    assert np.expm1(sixty["estimate"]) == pytest.approx(-0.05, abs=0.005)


def test_in_logs_sixty_horsepower_cost_a_modest_engine_twice_as_much():
    formula = "log(mpg) ~ log(horsepower) + log(weight) + C(year)"
    power = term("sixty_given_weight_in_logs", h.fit(formula, h.load("cars")), position=-2)
    assert (130 / 70) ** power["estimate"] - 1 == pytest.approx(-0.10, abs=0.005)


def test_engels_law_survives_robust_errors_and_the_loss_of_the_richest():
    engel = h.load("engel")
    for name, rows in {
        "elasticity": engel,
        "elasticity_poorer": without_the_richest(engel),
    }.items():
        assert term(name, h.fit("log(foodexp) ~ log(income)", rows, robust=True))["upper"] < 1


def test_the_parabola_turns_where_the_cars_show_no_rise():
    cars = h.load("cars")
    _, linear, square = h.fit("mpg ~ horsepower + I(horsepower**2)", cars).params
    assert -linear / (2 * square) == pytest.approx(R["turning_point"])
    beyond = h.fit("mpg ~ horsepower", cars[cars["horsepower"] > R["turning_point"]])
    assert beyond.nobs == 17
    assert beyond.conf_int().loc["horsepower", 0] < 0


def test_the_second_largest_brain_is_the_one_that_r_finds():
    first, second = R["large_brains"]
    assert first == "Human"
    assert check("5.12", second).status == "right"


def test_families_widen_the_interval_for_the_mean_by_a_fifth():
    def width(**options):
        model = h.fit("height ~ father", children("M"), **options)
        return np.ptp(h.predict(model, {"father": [72]}, interval="confidence").to_numpy())

    widening = width(cluster="family") / width()
    assert widening == pytest.approx(R["mean_error_clustered"] / R["mean_error"], rel=0.01)
    assert widening == pytest.approx(1.2, abs=0.02)


def test_the_band_for_the_mean_holds_the_whole_line_85_times_in_100():
    x = children("M")["father"].to_numpy()
    noise = np.random.default_rng(6).normal(size=(len(x), 4000))
    (slopes, intercepts), ss_res, *_ = np.polyfit(x, noise, 1, full=True)
    grid = np.linspace(x.min(), x.max())[:, None]
    factor = 1 / len(x) + (grid - x.mean()) ** 2 / (len(x) * x.var())
    margins = stats.t.ppf(0.975, len(x) - 2) * np.sqrt(ss_res / (len(x) - 2) * factor)
    holds = np.abs(intercepts + slopes * grid) <= margins
    assert holds.mean() == pytest.approx(0.95, abs=0.01)
    assert holds.all(axis=0).mean() == pytest.approx(R["whole_line_coverage"], abs=0.02)


def test_the_swapped_record_may_be_left_out_but_not_left_in():
    assert check("6.13", R["reported_175"]).status == "right"
    assert check("6.13", R["reported_175_as_recorded"]).status == "wrong"


def test_the_margin_of_another_father_is_not_accepted():
    model = h.fit("height ~ father", children("M"))
    at_66, at_72 = h.predict(model, {"father": [66, 72]}).to_numpy()
    assert check("6.2", at_66[1:].round(1)).status == "right"
    assert "keeps the margin" in check("6.2", at_72[1:] - at_72[0] + at_66[0]).message


def test_the_poorer_half_spends_about_two_thirds_of_an_extra_franc_on_food():
    engel = h.load("engel")
    poorer = engel[engel["income"] <= engel["income"].median()]
    # R: lm(foodexp ~ income, engel, subset = income <= median(income))
    assert h.fit("foodexp ~ income", poorer).params["income"] == pytest.approx(0.65843267)
