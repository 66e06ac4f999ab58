"""The tables and predictions agree with R's, stored by r/models.R, to 1e-8."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import helpers as h

R = json.loads((Path(__file__).parents[1] / "r" / "models.json").read_text())
pytestmark = pytest.mark.filterwarnings("ignore::helpers.RegressionNote")


def agree(ours, theirs):
    np.testing.assert_allclose(ours, np.array(theirs, dtype=float), rtol=1e-8, atol=1e-200)


def by_estimate(table):
    table = np.array(table)
    return table[table[:, 0].argsort()]


@pytest.mark.parametrize("library", ["helpers", "statsmodels"])
@pytest.mark.parametrize("case", R["models"], ids=lambda case: case["formula"])
def test_model(case, library):
    data = h.load(case["data"])
    # R read the file as it is, so its levels are in alphabetical order.
    data = data.astype(dict.fromkeys(data.select_dtypes("category"), "str"))
    formula = case["formula"].replace("^", "**").replace("factor(", "C(")
    if library == "helpers":
        model = h.fit(formula, data)
    else:
        formula = formula.replace(".", " + ".join(data.columns[:-1])).replace("log", "np.log")
        model = smf.ols(formula, data).fit()

    agree(by_estimate(h.coefficients(model, level=0.9)), by_estimate(case["coefficients"]))
    agree(h.goodness_of_fit(model), case["goodness"])
    agree(h.anova(model), case["anova"])
    influence = h.influence(model).iloc[case["rows"]]
    agree(influence, case["influence"])
    new = data.loc[influence.index]
    agree(h.predict(model, new), case["prediction"])
    agree(h.predict(model, new, "confidence", level=0.99), case["confidence"])
    if case["vif"]:
        agree(h.vif(model)["vif"], case["vif"])


def test_correlation():
    cars = h.load("cars")
    agree(h.correlation_test(cars["acceleration"], cars["weight"]), R["correlation"])


def test_nested_models():
    cars = h.load("cars")
    larger = h.fit("mpg ~ weight + C(origin) + acceleration", cars)
    agree(h.compare(h.fit("mpg ~ weight", cars), larger), R["nested"])


def test_six_points_worked_by_hand():
    model = h.fit("y ~ x", pd.DataFrame({"x": range(1, 7), "y": [2, 4, 5, 4, 7, 8]}))
    agree(model.params, [6 / 5, 38 / 35])
    agree([model.ssr, model.centered_tss, model.scale], [118 / 35, 24, 59 / 70])
    assert h.predict(model, {"x": 7}).round(6).values.tolist() == [[8.8, 5.317433, 12.282567]]
