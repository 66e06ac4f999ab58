"""Cross-validation agrees with a plain loop that fits and predicts each fold."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import helpers as h

pytestmark = pytest.mark.filterwarnings("ignore::helpers.RegressionNote")


def folds_of(data, folds, seed=0):
    fold_of = np.random.default_rng(seed).permutation(len(data)) % folds
    return [(data[fold_of != fold], data[fold_of == fold]) for fold in range(folds)]


def errors(model, held):
    return held["y"] - h.predict(model, held)["fit"]


def agree(result, misses, data):
    misses = pd.concat(misses)
    r_squared = 1 - (misses**2).mean() / data["y"].var(ddof=0)
    expected = [len(misses), np.sqrt((misses**2).mean()), misses.abs().mean(), r_squared]
    np.testing.assert_allclose(result[["n", "rmse", "mae", "r_squared"]], expected, rtol=1e-8)


@pytest.fixture
def penguins():
    return h.load("penguins").rename(columns={"body_mass_g": "y"})


@pytest.mark.parametrize("right", ["bill_depth_mm * species + sex", "sex + year:sex - 1", "sex"])
def test_a_fixed_model(penguins, right):
    formula, complete = f"y ~ {right}", penguins.dropna()
    misses = [errors(h.fit(formula, rest), held) for rest, held in folds_of(complete, 4, seed=3)]
    agree(h.cross_validate(formula, penguins, folds=4, seed=3), misses, complete)


def test_leaving_one_out_gives_the_closed_form():
    engel = h.load("engel").rename(columns={"foodexp": "y"}).head(40)
    rows = h.influence(h.fit("y ~ income", engel))
    misses = [rows["residual"] / (1 - rows["leverage"])]
    agree(h.cross_validate("y ~ income", engel, folds=40), misses, engel)


@pytest.mark.parametrize("method", ["forward", "backward", "both", "exhaustive"])
def test_selection_is_repeated_in_each_fold(penguins, method):
    data, formula = penguins.dropna().iloc[::4], "y ~ . + sex:species"
    chosen = [(h.select(formula, rest, method, "aic"), held) for rest, held in folds_of(data, 4)]
    assert len({found.formula for found, _ in chosen}) > 1
    misses = [errors(found.model, held) for found, held in chosen]
    agree(h.cross_validate(formula, data, 4, select=method, criterion="aic"), misses, data)


def test_selection_on_noise_looks_good_only_if_it_is_done_before_the_split():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 51))).add_prefix("x")
    assert h.cross_validate(h.select("x0 ~ .", data).formula, data)["r_squared"] > 0
    assert h.cross_validate("x0 ~ .", data, select="forward")["r_squared"] < 0


@pytest.mark.parametrize("select", [None, "forward", "backward"])
@pytest.mark.parametrize("rare", ["a", "m", "z"])
def test_a_level_that_a_fold_lacks_is_predicted_without_its_term(rare, select):
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"x": rng.normal(size=40), "g": [rare, *"kpq" * 13]})
    data["y"] = 3 * data["x"] + 5 * (data["g"] == "p") + rng.normal(size=40)
    misses = []
    for rest, held in folds_of(data, 5):
        for is_rare, rows in held.groupby(held["g"] == rare):
            misses.append(errors(h.fit("y ~ x" if is_rare else "y ~ x + g", rest), rows))
    with pytest.warns(h.RegressionNote, match="1 held-out row.*'g'"):
        agree(h.cross_validate("y ~ x + g", data, folds=5, select=select), misses, data)


def test_the_neighbourhood_with_one_house():
    with pytest.warns(h.RegressionNote, match="'neighbourhood'"):
        result = h.cross_validate("log(price) ~ .", h.load("ames"), select="forward")
    assert result["n"] == 2930 and 0.8 < result["r_squared"] < 0.9


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ x", {"folds": 1}, "from 2 to 6"),
        ("y ~ x", {"folds": 7}, "from 2 to 6"),
        ("y ~ x", {"folds": 2.5}, "whole number"),
        ("y ~ x + I(2 * x)", {"folds": 3}, "redundant"),
        ("y ~ x + I(x**2) + log(x)", {"folds": 2}, "3 rows are left"),
        ("y ~ x", {"folds": 3, "criterion": "bic"}, "criterion is for a search"),
        ("y ~ x", {"folds": 3, "select": True}, "choices are 'forward'"),
    ],
)
def test_refusals(formula, options, message):
    with pytest.raises(h.RegressionError, match=message):
        h.cross_validate(formula, {"x": range(1, 7), "y": [2, 4, 5, 4, 7, 8]}, **options)


@pytest.mark.slow
@given(st.integers(0, 10**6), st.sampled_from([0, 30, 1985]), st.integers(1, 5), st.booleans())
def test_raw_polynomials_agree_with_fit_and_predict(seed, centre, degree, searched):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-35, 35, 71)
    data = pd.DataFrame({"x": centre + x, "y": np.sin(x / 9) + rng.normal(0, 0.1, 71)})
    formula = "y ~ " + " + ".join(f"I(x**{power + 1})" for power in range(degree))

    def fitted(rows):
        return h.select(formula, rows, "backward").model if searched else h.fit(formula, rows)

    misses = pd.concat([errors(fitted(rest), held) for rest, held in folds_of(data, 3, seed)])
    result = h.cross_validate(formula, data, 3, "backward" if searched else None, seed=seed)
    # Years to the fifth power leave only about four digits, however they are solved.
    assert result["rmse"] == pytest.approx(np.sqrt((misses**2).mean()), rel=1e-3)


def test_a_search_keeps_every_power_that_fit_keeps():
    year = np.arange(1950, 2021)
    data = pd.DataFrame({"x": year, "y": ((year - 1985) / 35) ** 5 + np.sin(year) / 100})
    formula = "y ~ x + I(x**2) + I(x**3) + I(x**4) + I(x**5)"
    for method in ["forward", "backward", "exhaustive"]:
        best = h.select(formula, data, method).by_size.loc[5, "score"]
        assert best == pytest.approx(h.fit(formula, data).rsquared_adj, abs=1e-5)


@pytest.mark.parametrize("select", [None, "forward"])
def test_groups_stay_in_one_fold(select):
    data = h.load("galton").rename(columns={"height": "y"})
    families = sorted(data["family"].unique())
    fold_of = data["family"].map(dict(zip(families, np.random.default_rng(2).permutation(197) % 5)))
    formula = "y ~ father + sex"
    misses = [errors(h.fit(formula, data[fold_of != f]), data[fold_of == f]) for f in range(5)]
    agree(h.cross_validate(formula, data, 5, select, seed=2, groups="family"), misses, data)
    with pytest.raises(h.RegressionError, match="2 value.*'sex'.*from 2 to 2"):
        h.cross_validate(formula, data, groups="sex")


def test_leaving_one_out_where_a_row_is_alone_in_its_level():
    data = h.load("engel").rename(columns={"foodexp": "y"}).head(12).assign(g=[*"abbbbbcccccc"])
    misses = [
        errors(h.fit("y ~ income + g" if row else "y ~ income", data.drop(row)), data.loc[[row]])
        for row in data.index
    ]
    agree(h.cross_validate("y ~ income + g", data, folds=12), misses, data)
