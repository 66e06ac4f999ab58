"""Saving models, odd columns of clusters and weights, and options given in other forms."""

import copy
import pickle
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import helpers as h

CARS = h.load("cars").assign(w=lambda cars: 1 / cars["weight"])


@pytest.mark.parametrize(
    "formula",
    [
        "mpg ~ . - name",
        "mpg ~ year:weight + horsepower + name - name",
        "mpg ~ (year + weight + origin)**2 - origin - origin:year - origin:weight - 1",
    ],
)
@pytest.mark.parametrize("again", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
@pytest.mark.filterwarnings("ignore::helpers.errors.RegressionNote")
def test_a_model_whose_formula_takes_out_a_column_can_be_saved(formula, again):
    model = h.fit(formula, CARS, weights="w", robust=True)
    saved = again(model)
    assert saved.model.formula == formula
    pd.testing.assert_frame_equal(h.coefficients(saved), h.coefficients(model))
    np.testing.assert_allclose(saved.predict(CARS), model.fittedvalues)


@pytest.mark.parametrize("dtype", ["int64", "Int64", object])
def test_long_identifiers_stay_apart(dtype):
    short = CARS.assign(id=np.arange(len(CARS)) // 8)
    long = short.assign(id=(short["id"] + 10**17).astype(dtype))
    expected = smf.ols("mpg ~ weight", short).fit(
        cov_type="cluster", cov_kwds={"groups": short["id"]}
    )
    np.testing.assert_allclose(h.fit("mpg ~ weight", long, cluster="id").bse, expected.bse)
    assert h.fit("mpg ~ C(id)", long).df_model == 48


def test_a_formula_for_weights_is_not_answered_with_its_inverse():
    with pytest.raises(h.RegressionError, match="Add the column first"):
        h.fit("mpg ~ year", CARS, weights="1/weight")


def test_dates_are_not_weights():
    with pytest.raises(h.RegressionError, match="Weights must be numbers"):
        h.fit("mpg ~ year", CARS.assign(w=pd.Timestamp("2020")), weights="w")


@pytest.mark.parametrize("kind", ["hc3", "fixed scale"])
def test_independent_rows_can_be_resampled_whatever_their_errors_are_called(kind):
    plain = smf.ols("mpg ~ weight", CARS)
    expected = h.bootstrap(plain.fit(), 5)
    pd.testing.assert_frame_equal(h.bootstrap(plain.fit(cov_type=kind), 5), expected)


@pytest.mark.parametrize("kind", [pd.Index, pd.Series, np.array, set])
def test_terms_to_keep_come_in_any_collection(kind):
    keep = kind(["acceleration", "cylinders"])
    found = h.select("mpg ~ weight + acceleration + cylinders", CARS, criterion="bic", keep=keep)
    assert len(found.terms) == 3


@pytest.mark.parametrize("seed", [-1, 1.5, "a"])
def test_a_bad_seed(seed):
    model = h.fit("mpg ~ weight", CARS)
    for resample in (h.simulate, h.bootstrap):
        with pytest.raises(h.RegressionError, match="A seed"):
            resample(model, seed=seed)
    with pytest.raises(h.RegressionError, match="A seed"):
        h.cross_validate("mpg ~ weight", CARS, seed=seed)


@pytest.mark.parametrize("term", ["bs(weight, df=100000)", "cr(log(weight), 100000)"])
def test_a_spline_past_the_limit_is_refused_before_it_is_built(term):
    with pytest.raises(h.RegressionError, match="limit is 5,000"):
        h.fit(f"mpg ~ {term}", CARS)


def test_an_intercept_alone_has_no_slope_to_draw():
    model = h.fit("mpg ~ 1", CARS)
    with pytest.raises(h.RegressionError, match="no slope"):
        h.plot_coefficients(model)
    with pytest.raises(h.RegressionError, match="There are none"):
        h.plot_added_variable(model, "weight")


@pytest.mark.filterwarnings("ignore::helpers.errors.RegressionNote")
def test_the_advice_for_numbers_with_stray_text_keeps_every_number():
    data = pd.DataFrame({"x": [7, "$1,234.5", "-$20", "18.2 b", 3.5, ".5", "n.a."], "y": range(7)})
    with pytest.raises(h.RegressionError) as refusal:
        h.fit("y ~ x", data)
    exec(re.search(r"data\['x'\] = .*'\)(?=\. )", str(refusal.value))[0], {"data": data})
    assert h.fit("y ~ x", data).model.exog[:, 1].tolist() == [7, 1234.5, -20, 18.2, 3.5, 0.5]


def test_each_groups_line_passes_through_its_own_means():
    """Least squares does, whatever the other categories. Their commonest levels would not."""
    penguins = h.load("penguins").dropna()
    model = h.fit("body_mass_g ~ flipper_length_mm + species + sex + island", penguins)
    lines = h.plot_fit(model).lines
    means = penguins.groupby("species", observed=True)[["flipper_length_mm", "body_mass_g"]].mean()
    for line, (x, y) in zip(lines, means.to_numpy(), strict=True):
        assert np.interp(x, *line.get_data()) == pytest.approx(y)
