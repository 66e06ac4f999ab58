"""Every helper, on every kind of model, agrees with R (r/remedies.R) or refuses by name."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import statsmodels
import statsmodels.api as sm
import statsmodels.formula.api as smf
from published import r_data

import helpers as h

R = json.loads((Path(__file__).parents[1] / "r" / "remedies.json").read_text())
CARS = h.load("cars").assign(w=lambda d: 1000 / d.horsepower**1.5, abroad=lambda d: d.origin > 1)
OLD_STATSMODELS = statsmodels.__version__.startswith("0.14")
FORMULA = "mpg ~ weight + C(origin) + acceleration + weight:C(origin)"
NEW = CARS.iloc[[0, 99, 391]]
R_ORDER = [0, 3, 1, 2, 6, 4, 5]
pytestmark = pytest.mark.filterwarnings("ignore::helpers.RegressionNote", "error::RuntimeWarning")


def agree(ours, theirs):
    np.testing.assert_allclose(ours, np.array(theirs, dtype=float), rtol=1e-8)


class Kind:
    def __init__(self, case, library):
        self.case, self.library = case, library
        self.weighted, self.errors = case["weighted"], case["errors"]

    def __repr__(self):
        return f"{self.library}-{'weighted' if self.weighted else 'even'}-{self.errors}"

    def fit(self, formula=FORMULA):
        if self.library == "helpers":
            cluster = "year" if self.errors == "clustered" else None
            return h.fit(
                formula, CARS, "w" if self.weighted else None, self.errors == "robust", cluster
            )
        model = smf.wls(formula, CARS, weights=CARS.w) if self.weighted else smf.ols(formula, CARS)
        options = {
            "robust": {"cov_type": "HC3"},
            "clustered": {"cov_type": "cluster", "cov_kwds": {"groups": CARS.year}},
        }
        return model.fit(use_t=True, **options.get(self.errors, {}))


@pytest.fixture(
    params=[Kind(case, library) for case in R["models"] for library in ("helpers", "statsmodels")],
    ids=repr,
)
def kind(request):
    return request.param


def test_tables_and_tests(kind):
    model, case = kind.fit(), kind.case
    agree(h.coefficients(model).iloc[R_ORDER], case["coefficients"])
    agree(np.c_[model.pvalues, model.conf_int()][R_ORDER], np.array(case["coefficients"])[:, 3:])
    agree(h.goodness_of_fit(model), case["goodness"])
    for type, tests in [(1, "first"), (2, "second")]:
        agree(h.anova(model, type)["sum_sq"], case["sums"][type - 1])
        agree(h.anova(model, type=type)[["df", "f", "p_value"]][:-1], case[tests])
    agree(h.compare(kind.fit("mpg ~ weight + C(origin)"), model), case["nested"])
    agree(h.compare(kind.fit("mpg ~ weight * abroad + acceleration"), model), case["merged"])
    agree(h.influence(model).loc[NEW.index], case["influence"])
    agree(h.vif(model)["vif"], case["vif"])


def test_intervals(kind):
    model = kind.fit()
    agree(h.predict(model, NEW, "confidence"), kind.case["confidence"])
    if kind.weighted and kind.library == "statsmodels":
        with pytest.raises(h.RegressionError, match="new row's weight"):
            h.predict(model, NEW)
    else:
        agree(h.predict(model, NEW), kind.case["prediction"])


def test_simulate(kind):
    model = kind.fit()
    if kind.errors != "ordinary":
        with pytest.raises(h.RegressionError, match="robust and clustered"):
            h.simulate(model)
    else:
        np.testing.assert_allclose(h.simulate(model, 3000).std()[:-1], model.bse, rtol=0.05)


def test_the_bootstrap_is_a_loop_of_refits(kind):
    model = kind.fit()
    units = list(
        CARS.groupby("year" if kind.errors == "clustered" else CARS.index).indices.values()
    )
    drawn = np.random.default_rng(4).integers(len(units), size=(400, len(units)))
    for times in (2, 400):
        rows = np.concatenate([units[unit] for unit in drawn[times - 1]])
        weights = CARS.w.to_numpy()[rows] if kind.weighted else 1
        refit = sm.WLS(model.model.endog[rows], model.model.exog[rows], weights).fit()
        agree(h.bootstrap(model, times, seed=4).iloc[-1], refit.params)


@pytest.mark.slow
def test_plots(kind):
    model, table = kind.fit(), h.coefficients(kind.fit())
    weights = CARS.w if kind.weighted else np.ones(len(CARS))

    band = h.plot_fit(model, "weight", interval="confidence").collections[1].get_paths()[0].vertices
    american = CARS[CARS.origin == 1]
    heaviest = {"weight": 5140, "origin": 1, "acceleration": american.acceleration.mean()}
    ends = band[band[:, 0] == 5140, 1]
    agree([ends.min(), ends.max()], h.predict(model, heaviest, "confidence").iloc[0, 1:])

    ax = h.plot_coefficients(model)
    at = [label.get_text() for label in ax.get_yticklabels()].index("acceleration")
    bar = ax.collections[0].get_segments()[at][:, 0]
    agree(bar, table.loc["acceleration", ["lower", "upper"]] * CARS.acceleration.std())

    x, y = h.plot_added_variable(model, "acceleration").collections[0].get_offsets().T
    agree(sm.WLS(y, x, weights).fit().params, table.loc[["acceleration"], "estimate"])
    drawn = h.plot_residuals(model, "fitted").collections[0].get_offsets()[:, 1]
    agree(drawn, model.resid * np.sqrt(weights))
    dots = h.plot_partial_residuals(model)[1].collections[0]
    part = model.params["acceleration"] * (CARS.acceleration - CARS.acceleration.mean())
    agree(dots.get_offsets()[:, 1], part + model.resid)
    assert (len(set(dots.get_sizes())) > 1) == kind.weighted


def test_partial_residuals_are_those_of_r():
    panels = h.plot_partial_residuals(h.fit("strength ~ cement + log(age)", h.load("concrete")))
    agree(np.transpose([ax.collections[0].get_offsets()[:5, 1] for ax in panels]), R["partial"])


def test_a_weighted_band_widens_as_the_weights_fall():
    engel = h.load("engel").assign(w=lambda d: d.income**-2)
    model = h.fit("foodexp ~ income", engel, weights="w")
    band = h.plot_fit(model, interval="prediction").collections[1].get_paths()[0].vertices
    for row in (engel.income.idxmin(), engel.income.idxmax()):
        ends = band[np.isclose(band[:, 0], engel.income[row]), 1]
        agree([ends.min(), ends.max()], h.predict(model, engel.loc[[row]]).iloc[0, 1:])


def test_saving_and_removing_the_data(kind, request):
    expected, saved = h.coefficients(kind.fit()), io.BytesIO()
    agree(h.coefficients(pickle.loads(pickle.dumps(kind.fit()))), expected)
    model = kind.fit()
    agree(model.bse, expected["std_error"])
    model.save(saved, remove_data=True)
    for slim in (model, pickle.loads(saved.getvalue())):
        agree(slim.predict(NEW), np.array(kind.case["confidence"])[:, 0])
        if not (OLD_STATSMODELS and "weighted" in request.node.name):  # 0.14 wipes WLS's bse
            agree(slim.bse, expected["std_error"])
    assert model.model.exog is None and model.model.pinv_wexog is None
    with pytest.raises(h.RegressionError, match="remove_data"):
        h.influence(model)


def test_a_plain_model_is_not_modified():
    model = smf.ols(FORMULA, CARS).fit()

    def attributes():
        data = model.model.data
        factors = (data.design_info if OLD_STATSMODELS else data.model_spec).factor_infos
        return [sorted(vars(part)) for part in (model._results, model.model, *factors)]

    before = attributes()
    h.predict(model, NEW), h.anova(model), h.plot_coefficients(model)
    assert attributes() == before


def test_the_published_cases():
    npk = r_data("npk")
    model = (
        smf.ols("Q('yield') ~ N + P + K", npk)
        .fit()
        .get_robustcov_results("cluster", groups=npk.block)
    )
    assert h.coefficients(model).loc["K", "p_value"] == pytest.approx(0.060, abs=5e-4)
    prestige = h.fit("prestige ~ education + log2(income) * type", r_data("carData", "Prestige"))
    with pytest.warns(h.RegressionNote, match=r"center\(log2\(income\)\)"):
        ax = h.plot_coefficients(prestige)
    drawn = dict(zip([label.get_text() for label in ax.get_yticklabels()], ax.lines[1].get_xdata()))
    assert drawn["log2(income):type[T.prof]"] == pytest.approx(-4.5, abs=0.05)


def test_a_model_that_was_left_to_use_the_normal_curve_keeps_it():
    model = smf.ols(FORMULA, CARS).fit(cov_type="HAC", cov_kwds={"maxlags": 3})
    agree(
        h.coefficients(model)[["p_value", "lower", "upper"]], np.c_[model.pvalues, model.conf_int()]
    )
    with pytest.raises(h.RegressionError, match="HAC"):
        h.bootstrap(model)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: h.fit(FORMULA, CARS, weights=CARS.w), "name of a column"),
        (lambda: h.fit(FORMULA, CARS, weights="W"), "Did you mean 'w'"),
        (lambda: h.fit(FORMULA, CARS, weights="name"), "'name' is chevrolet"),
        (lambda: h.fit(FORMULA, CARS.assign(w=CARS.index), weights="w"), "above 0.*row 0"),
        (lambda: h.fit(FORMULA, CARS, robust="HC1"), "True, for HC3"),
        (lambda: h.fit(FORMULA, CARS.assign(c="a"), cluster="c"), "no clusters"),
        (lambda: h.fit("mpg ~ C(cylinders)", CARS[:100], robust=True), "fitted exactly"),
        (lambda: h.predict(h.fit("mpg ~ year", CARS, "w"), {"year": 75}), "'w', for their weights"),
        (lambda: h.predict(h.fit("mpg ~ year", CARS, "w"), {"year": 75, "w": -1}), "above 0"),
        (lambda: h.compare(h.fit("mpg ~ 1", CARS), h.fit(FORMULA, CARS, "w")), "different weights"),
        (lambda: h.compare(h.fit("mpg ~ 1", CARS, robust=True), h.fit(FORMULA, CARS)), "HC3"),
        (lambda: h.anova(h.fit(FORMULA, CARS), type=3), "no type '3'"),
        (lambda: h.vif(smf.glm(FORMULA, CARS).fit()), "another way"),
        (lambda: h.vif(smf.ols(FORMULA, CARS).fit_regularized()), "another way"),
        (lambda: h.vif(smf.ols(FORMULA, CARS)), "needs a fitted model"),
        (lambda: h.bootstrap(h.fit(FORMULA, CARS), 0), "from 1"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(h.RegressionError, match=words):
        call()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: h.predict(h.fit(FORMULA, CARS, robust=True), NEW), "do not mend"),
        (lambda: h.plot_fit(h.fit(FORMULA, CARS, robust=True), interval="prediction"), "not mend"),
        (lambda: h.predict(h.fit("log(mpg) ~ year", CARS), NEW, "confidence", 0.9, True), "median"),
        (lambda: h.fit(FORMULA, CARS, cluster="year"), "only 13 clusters"),
        (lambda: h.fit("mpg ~ weight + C(year)", CARS, cluster="year"), "own dummies"),
        (lambda: h.goodness_of_fit(h.fit(FORMULA, CARS, cluster="cylinders")), "left blank"),
        (lambda: h.fit(FORMULA, CARS.assign(w=CARS.w[1:]), "w"), "1 in 'w'"),
    ],
)
def test_notes(call, words):
    with pytest.warns(h.RegressionNote, match=words):
        call()


def test_the_dot_leaves_out_the_weights_and_the_clusters():
    model = h.fit("mpg ~ .", CARS[["mpg", "weight", "w", "name"]], weights="w", cluster="name")
    assert list(model.params.index) == ["Intercept", "weight"]


def test_a_resample_without_a_level_still_gives_the_other_estimates():
    model = h.fit("mpg ~ weight + C(cylinders, Treatment(4))", CARS)
    with pytest.warns(h.RegressionNote, match=r"T\.3.*T\.5.*NaN"):
        table = h.bootstrap(model, 200)
    drawn = np.random.default_rng(0).integers(392, size=(200, 392))
    lacks_fives = ~(CARS.cylinders.to_numpy()[drawn] == 5).any(axis=1)
    assert list(table.filter(like="T.5").iloc[:, 0].isna()) == list(lacks_fives)
    refit = h.fit(model.model.formula, CARS.iloc[drawn[lacks_fives.argmax()]])
    agree(table.loc[lacks_fives.argmax()].dropna(), refit.params)


@pytest.mark.parametrize("case", R["sizes"], ids=lambda case: f"{case['method']}{case['keep']}")
def test_the_best_of_each_size_is_that_of_leaps(case):
    found = h.select("strength ~ .", h.load("concrete"), case["method"], keep=case["keep"])
    ours = found.by_size.iloc[1:]
    assert [set(terms) for terms in ours["terms"]] == [set(t) for t in case["terms"].values()]
    assert found.by_size["terms"].iloc[0] == case["keep"]
    assert list(ours.index) == [len(terms) for terms in ours["terms"]]
    agree(ours["score"], case["score"])
