"""Lessons 18 to 20 agree with R, and their findings survive rival models and other samples."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from running import exercises_in_context

import helpers as h
from course import check
from course.exercises import lesson_exercises
from course.explorers.lesson18 import fitted_curve
from course.explorers.lesson19 import ROLES, world
from course.keys.penalties import lasso_path, ridge_path, standardised, town

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::helpers.errors.RegressionNote")]
R = json.loads((Path(__file__).parents[1] / "r" / "findings_18_to_20.json").read_text("utf-8"))
POWER = np.array([30.0, 100, 190, 260])


def names(lesson):
    """The lesson's own variables, as they stand at its last exercise."""
    return exercises_in_context(lesson)[f"{lesson}.12"][1]


def answer(label):
    return lesson_exercises(int(label[:2]))[label].key().value


def test_curves_agree_with_r():
    own = names(18)
    ours = {
        "partial": own["partial"][:6],
        "lack_of_fit": own["lack_of_fit"] / own["separate"].scale,
        "year_lack_of_fit": answer("18.2"),
        "ninth_degree": own["polynomial"](POWER),
        "cubic": own["cubic"].params,
        "natural": own["natural"].predict(pd.DataFrame({"horsepower": POWER})),
        "weight_cost": answer("18.8"),
        "gains": [row["gain"] for row in own["scores"].values()],
        "additive_gain": own["additive"]["gain"],
        "log_strength_gain": own["old"] - own["young"],
        "own_promises": list(own["promises"].values()),
        "box_cox_straight": own["misfit"]("weight + year").iloc[::20],
        "box_cox_spline": own["curve"].iloc[::20],
    }
    for name, value in ours.items():
        assert_allclose(value, R["curves"][name], rtol=1e-6, err_msg=name)


def test_the_explorers_curves_agree_with_r():
    x, y = h.load("cars")[["horsepower", "mpg"]].to_numpy().T
    assert_allclose(fitted_curve("Natural spline", 5, x, y, POWER), R["curves"]["natural"])
    assert_allclose(fitted_curve("Polynomial", 9, x, y, POWER), R["curves"]["ninth_degree"])


def test_the_log_of_age_fails_within_recipes_and_under_rival_models():
    recipes = names(18)["concrete"]
    line, levels = (
        h.fit(f"strength ~ C(recipe) + {term}", recipes)
        for term in ["log(age)", "C(age, Treatment(28))"]
    )
    f = h.compare(line, levels)["f"]
    assert f == pytest.approx(R["curves"]["lack_of_fit_within_recipes"]) and f > 8
    assert max(R["curves"]["rival_gains"]) < names(18)["scores"]["log"]["gain"] / 2


def test_the_trial_agrees_with_r_and_works_under_rival_models_and_at_every_clinic():
    table = pd.DataFrame(names(19)["rows"]).T[["lower", "upper"]]
    assert_allclose(table, R["causes"]["table"], rtol=1e-6)
    assert_allclose(answer("19.7"), R["causes"]["birthweight"])
    assert np.max(R["causes"]["rivals"]) < 0


def test_the_formula_joins_the_gentoos_gaps():
    own = names(19)
    *_, short, long = R["causes"]["gentoo_gaps"]
    assert long + own["both"]["male"] * own["males"] == pytest.approx(short)


def test_every_sound_model_of_quitting_is_accepted():
    assert answer("19.10") == pytest.approx(R["causes"]["quitting"][0])
    assert all(check("19.10", each).status == "right" for each in R["causes"]["quitting"])


@pytest.mark.parametrize("role", ROLES)
def test_in_each_world_z_improves_the_fit_and_only_one_model_finds_the_effect(role):
    rows = dict(zip("xyz", world(role, 1, 1000)))
    short, long = h.fit("y ~ x", rows), h.fit("y ~ x + z", rows)
    assert long.bic < short.bic
    holds = [abs(model.params["x"] - 1) < 2 * model.bse["x"] for model in (short, long)]
    assert holds == [role != "Confounder", role == "Confounder"]


def test_ridge_agrees_with_mass_and_the_lasso_with_glmnet():
    own = names(20)
    X = own["houses"][R["penalties"]["columns"]].to_numpy(dtype=float)[:2400:24]
    y, Z = own["log_price"].to_numpy()[:2400:24], standardised(X, X)
    assert_allclose(ridge_path(Z, y, np.array([3, 30, 300])), R["penalties"]["ridge"], atol=1e-9)
    lasso = lasso_path(Z, y, np.array([0.003, 0.03, 0.1]))
    assert_allclose(lasso, R["penalties"]["lasso"], atol=3e-4)
    assert ((lasso == 0) == (np.array(R["penalties"]["lasso"]) == 0)).all()


def test_the_exercises_have_the_lessons_houses_and_slopes():
    own = names(20)
    X, y, X_test, _ = town(100, 0)
    assert_allclose(X_test, own["X_test"])
    assert_allclose(ridge_path(standardised(X, X), y, [30])[:, 0], own["ridge_slopes"](30))


def test_the_penalties_win_in_every_town_of_the_lesson_and_in_others():
    own = names(20)
    penalised, searched = ["Ridge", "Lasso"], ["Forward, BIC", "Forward, adjusted R²"]
    assert (own["towns"][penalised].max(axis=1) < own["towns"][searched].min(axis=1)).all()
    heats = []
    for seed in range(100, 110):
        X, y, X_test, y_test = town(100, seed)
        X, X_test = (pd.DataFrame(rows).add_prefix("x") for rows in (X, X_test))
        heats.append(own["race"](X, y, X_test, y_test))
    means = pd.DataFrame(heats).mean()
    assert means[penalised].max() < means[searched].min() - 0.01


def test_ridge_loses_with_three_effects_in_other_samples():
    own = names(20)
    fresh, outcome = own["fresh"], own["fresh_luck"] + own["fresh_signal"]
    for seed in range(2, 7):
        X, luck = own["make_noise"](100, seed)
        scores = own["race"](X, luck + X[own["three"]].sum(axis=1), fresh, outcome)
        assert scores["Lasso"] < scores["Ridge"]
