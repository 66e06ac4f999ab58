"""Lessons 15, 16, 17 and 21 agree with R, and their conclusions survive other analyses."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from running import exercises_in_context

import helpers as h
from course import check
from course.exercises import lesson_exercises

R = json.loads((Path(__file__).parents[1] / "r/findings_15_16_17_21.json").read_text("utf-8"))
ANSWERS = {label: value for part in R.values() for label, value in part["exercises"].items()}
FROM_RESAMPLES = {"17.4", "17.5"}

pytestmark = pytest.mark.slow


def names(lesson):
    """What the lesson's own cells have computed by its last exercise."""
    *_, (_, namespace) = exercises_in_context(lesson).values()
    return namespace


@pytest.mark.parametrize("label", ANSWERS)
def test_the_answer_from_r_is_right(label):
    assert check(label, ANSWERS[label]).status == "right"
    if label not in FROM_RESAMPLES:
        key = lesson_exercises(int(label.partition(".")[0]))[label].key()
        assert_allclose(key.value, ANSWERS[label], rtol=1e-8)


def test_lesson15_robust_errors_and_weights_by_hand():
    lesson, r = names(15), R["15"]
    assert_allclose(lesson["by_hand"], r["hc3"])
    assert_allclose(lesson["weighted"].params, r["weighted"])
    assert_allclose(h.fit("log(size) ~ log(income)", lesson["sizes"]).params.iloc[1], r["power"])


def test_lesson15_engels_bend_does_not_rest_on_the_richest_household():
    bends = [column["t for a bend"] for column in names(15)["checks"].values()]
    assert_allclose(bends, R["15"]["bend"])
    assert min(bends) > 2


def test_lesson15_weights_repair_the_old_houses_beyond_the_capstones_split():
    results, r = names(15)["results"], R["15"]
    assert results["Capstone", "inside"]["Old"] == pytest.approx(
        r["held_out_plain"]["old"], abs=0.02
    )
    assert r["held_out_plain"]["old"] < 0.91
    assert_allclose(list(r["held_out_weighted"].values()), 0.95, atol=0.01)
    assert_allclose(results["Weighted", "inside"], 0.95, atol=0.02)


def test_lesson15_smearing_removes_the_shortfall_but_not_the_luck_of_the_split():
    sales, rng = names(15)["sales"], np.random.default_rng(0)
    x, y = np.log(sales[["living_area", "price"]].to_numpy(float)).T
    totals = []
    for _ in range(500):
        test, training = np.split(rng.permutation(len(sales)), [600])
        fitted = np.polyval(np.polyfit(x[training], y[training], 1), x)
        plain = np.exp(fitted[test]).sum() / np.exp(y[test]).sum()
        totals.append([plain, plain * np.exp(y - fitted)[training].mean()])
    plain, smeared = np.transpose(totals)
    assert plain.mean() < 0.975
    assert smeared.mean() == pytest.approx(1, abs=0.005)
    assert 0.02 < np.quantile(abs(smeared - 1), 0.95) < 0.03


def test_lesson15_the_pendulum_series_differ_by_one_test_and_not_by_another():
    assert R["15"]["gravity_series_p"] < 0.05 < R["15"]["gravity_series_rank_p"]


def test_lesson16_no_clustered_model_gives_family_size_a_star():
    lesson, r = names(16), R["16"]
    assert_allclose(lesson["by_hand"], r["nkids"]["se"])
    fits = [lesson["clustered"]["One copy"], *lesson["refits"].values()]
    expected = [r[name]["p"] for name in ["nkids", "with_daughters", "with_parents"]]
    assert_allclose([fit.pvalues["nkids"] for fit in fits], expected)
    assert min(expected) > 0.05


@given(st.integers(0, 10**6), st.integers(12, 60), st.integers(2, 8))
def test_lesson16_standard_errors_by_hand_hold_on_any_data(seed, rows, count):
    x, y = np.random.default_rng(seed).normal(size=(2, rows)).cumsum(axis=1)
    model, groups = sm.OLS(y, sm.add_constant(x)), np.arange(rows) % count
    residuals = model.fit().resid

    hac = model.fit(cov_type="HAC", cov_kwds={"maxlags": count})
    assert_allclose(names(16)["newey_west"](x, residuals, count), hac.bse[1])

    clustered = model.fit(cov_type="cluster", cov_kwds={"groups": groups})
    by_hand = lesson_exercises(16)["16.2"].key().value
    assert_allclose(by_hand(*map(pd.Series, [x - x.mean(), residuals, groups])), clustered.bse[1])


def test_lesson16_the_mixed_model_is_lme4s():
    lesson, r = names(16), R["16"]["mixed"]
    shared = lesson["between"] / (lesson["between"] + lesson["within"])
    assert_allclose([lesson["mixed"].params["nkids"], shared], [r["slope"], r["shared"]], atol=1e-3)


def test_lesson16_other_folds_rank_the_concrete_models_alike():
    lesson, r = names(16), R["16"]
    assert lesson["concrete"]["recipe"].nunique() == r["recipes"]
    for column, key, best_first in [
        ("Random folds", "rmse_by_row", [2, 1, 0]),
        ("By recipe", "rmse_by_recipe", [1, 0, 2]),
    ]:
        assert np.argsort(lesson["scores"][column]).tolist() == best_first
        assert np.argsort(r[key]).tolist() == best_first


def test_lesson16_the_largest_concrete_model_is_not_the_worst_by_its_median_miss():
    plain, pairs, threes = R["16"]["median_miss"]
    assert threes == pytest.approx(pairs, rel=0.05)
    assert threes < plain


def test_lesson16_okuns_line_falls_short_in_most_of_the_worst_quarters_but_not_all():
    residuals = np.array(R["16"]["okun_in_the_ten_worst"])
    assert residuals.mean() > 0
    assert 0.5 < (residuals > 0).mean() < 1


def test_lesson16_okuns_law_survives_and_the_rise_with_prices_does_not():
    lesson, r = names(16), R["16"]
    assert_allclose(lesson["durbin_watson"](lesson["levels"].resid), r["levels_dw"])
    assert_allclose([lesson["ours"], lesson["hac"].bse["growth"]], r["okun_newey_west"])
    assert max(r["okun_t_by_lags"]) < -7
    assert_allclose(r["okun_by_half"], lesson["okun"].params["growth"], atol=0.06)
    assert lesson["nothing"].params["inflation"] < 0 and r["yearly_inflation_slope"] < 0


def test_lesson16_growth_goes_with_inflation_only_through_the_last_crisis():
    first_half, second_half, before_crisis = R["16"]["inflation_by_period"]
    assert_allclose(names(16)["period"].params["inflation"], before_crisis)
    assert first_half < 0 < second_half
    assert abs(before_crisis) < second_half / 5


def test_lesson16_the_nile_has_no_trend_beside_its_step():
    assert R["16"]["nile_trend_beside_step_p"] > 0.3


def test_lesson17_intervals_are_those_of_boot_but_for_the_luck_of_the_draw():
    lesson, r = names(17), R["17"]
    assert_allclose(lesson["turns"].quantile([0.025, 0.975]), r["turn"], atol=1)
    assert_allclose(lesson["ratios"].quantile([0.025, 0.975]), r["ratio_by_family"], atol=0.04)
    assert r["ratio_by_family"][0] < 1
    assert lesson["as_extreme"] / len(lesson["shuffled"]) == pytest.approx(
        r["couples_p"], abs=0.015
    )


def test_lesson17_drawing_whole_years_widens_the_interval_for_the_turn():
    lesson, r = names(17), R["17"]
    turns = lesson["turning_point"](h.bootstrap(lesson["by_year"]))
    assert_allclose(turns.quantile([0.025, 0.975]), r["turn_by_year"], atol=2)
    assert np.ptp(r["turn_by_year"]) > 1.3 * np.ptp(r["turn"])


def test_lesson17_the_cars_beyond_the_turn_show_no_rise():
    assert R["17"]["rise_beyond_turn_p"] > 0.5


@pytest.mark.parametrize("seed", range(10))
def test_lesson17_bootstrap_exercises_accept_any_seed(seed):
    food = h.bootstrap(h.fit("foodexp ~ income", h.load("engel")), seed=seed)
    assert check("17.4", food["income"].std()).status == "right"
    cars = h.bootstrap(h.fit("mpg ~ weight + year", h.load("cars")), seed=seed)
    pounds = -cars["year"] / cars["weight"]
    assert check("17.5", np.quantile(pounds, [0.025, 0.975])).status == "right"


def test_lesson21_matrices_by_hand():
    lesson, r = names(21), R["21"]
    assert_allclose(lesson["estimates"], r["estimates"])
    assert_allclose(np.diag(lesson["H"]), r["leverages"])
    assert_allclose(lesson["V"], r["covariance"])
    assert_allclose([lesson["gap"], lesson["gap_error"]], r["gap"])
    assert_allclose(-lesson["classic"].statistic, r["two_sample_t"])


def test_lesson21_the_gap_survives_robust_errors_sessions_and_a_bend():
    for gap, error in R["21"]["other_gaps"]:
        assert gap == pytest.approx(names(21)["gap"], abs=0.1)
        assert gap / error < -8


def test_lesson21_the_month_shows_only_among_similar_houses_in_ordinary_sales():
    lesson, r = names(21), R["21"]
    assert_allclose(np.sort(lesson["pairs"]["P>|t|"]), r["pairs"])
    assert_allclose(lesson["by_month"].f_pvalue, r["months_p"][0])
    assert min(r["months_p"]) > 0.1
    every_sale, ordinary = (test["p_value"] for test in lesson["month_tests"].values())
    assert_allclose([every_sale, ordinary], r["similar_houses_p"], rtol=1e-6)
    assert ordinary < 0.05 < every_sale


def test_lesson21_one_plan_lies_beyond_every_day():
    beyond = np.greater(R["21"]["plan_leverages"], R["21"]["largest_leverage"])
    [plan] = np.array(list("abcd"))[beyond]
    assert check("21.9", str(plan)).status == "right"
