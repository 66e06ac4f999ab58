"""Homeworks 7 to 9: their keys against libraries, and their model answers against rival models."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import Ridge
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.stattools import durbin_watson

from course.questions.plans import stock_plan
from course.questions.problems import problem

pytestmark = pytest.mark.slow

INCOME = "life_expectancy ~ np.log(gdp_per_person)"


def students(homework, count):
    return [problem(stock_plan(homework), "referee", str(student)) for student in range(count)]


def assert_keys(posed, **expected):
    keys = {question.id: question.key for question in posed.questions}
    for question, value in expected.items():
        assert keys[question].value == pytest.approx(value, rel=1e-7), question


def clustered(formula, data):
    groups = pd.factorize(data["country"])[0]
    return smf.ols(formula, data).fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)


def test_homework_7_agrees_with_statsmodels():
    for posed in students(7, 5):
        v, data = posed.variant, posed.data
        year = data[data["year"] == v["when"]]
        robust = smf.ols(INCOME, year).fit(cov_type="HC3")
        variances = (robust.resid**2).groupby(year["band"]).mean()
        weighted = smf.wls(INCOME, year, weights=1 / year["band"].map(variances)).fit()
        weight = 1 / variances["poorer" if v["at"] < 4000 else "richer"]
        new = weighted.get_prediction(pd.DataFrame({"gdp_per_person": [v["at"]]}), weights=weight)
        pooled = clustered(INCOME, data)
        assert_keys(
            posed,
            q1=robust.bse.iloc[1],
            q3=weighted.params.iloc[1],
            q4=new.conf_int(obs=True)[0],
            q5=pooled.bse.iloc[1],
            q6=pooled.conf_int().to_numpy()[1],
            q8=durbin_watson(smf.ols(INCOME, data[data["country"] == v["place"]]).fit().resid),
        )


def test_homework_7s_model_answer_survives_other_models():
    for posed in students(7, 25):
        data = posed.data
        pooled = clustered(INCOME, data)
        assert pooled.bse.iloc[1] > 1.25 * smf.ols(INCOME, data).fit().bse.iloc[1]
        curved = clustered(f"{INCOME} + I(np.log(gdp_per_person) ** 2) + year", data)
        assert curved.tvalues["year"] > 3
        assert clustered(f"{INCOME} + year", data).tvalues.iloc[1] > 4


def with_bend(posed):
    v = posed.variant
    return pd.DataFrame({"y": v.y, "x": v.x, "beyond": np.maximum(v.x - v["knot"], 0)})


def test_homework_8_agrees_with_statsmodels():
    for posed in students(8, 5):
        v, data = posed.variant, with_bend(posed)
        line, bent, separate, spline = (
            smf.ols(f"y ~ {shape}", data).fit()
            for shape in ["x", "x + beyond", "C(x)", "cr(x, df=4, constraints='center')"]
        )
        young, old = spline.predict(pd.DataFrame({"x": [v["young"], v["old"]]}))
        errors = (data["y"] - smf.ols("y ~ x + beyond", data[:80]).fit().predict(data))[80:]
        margin = np.quantile([*abs(errors), np.inf], v["level"] / 100, method="inverted_cdf")
        f = anova_lm(line, separate)["F"][1]
        assert_keys(posed, q2=f, q3=bent.params[1:].sum(), q7=margin, q8=old - young)
        fails = anova_lm(bent, separate)["Pr(>F)"][1] < 0.05
        diagnosis = posed.questions[3]
        assert diagnosis.key.value == diagnosis.letters["a" if fails else "b"]


def test_another_bootstrap_earns_homework_8s_marks():
    def statistics(y, x, beyond):
        _, first, change = np.linalg.lstsq(np.c_[np.ones(len(y)), x, beyond], y)[0]
        return (x - x.mean()) @ y / (len(x) * x.var()), (first + change) / first

    for seed, posed in enumerate(students(8, 6), 1):
        result = stats.bootstrap(
            tuple(with_bend(posed).to_numpy().T),
            statistics,
            paired=True,
            n_resamples=2000,
            method="percentile",
            random_state=seed,
        )
        error, interval = posed.questions[0].key, posed.questions[4].key
        assert error.judge(result.standard_error[0]).outcome == "right"
        assert interval.judge(np.array(result.confidence_interval)[:, 1]).outcome == "right"


def test_homework_8s_model_answer_survives_uneven_spread_and_the_loss_of_the_oldest():
    for posed in students(8, 25):
        data = with_bend(posed)
        reading = posed.questions[5]
        rises = posed.questions[4].key.value[0] > 0
        assert reading.key.value == reading.letters["a" if rises else "b"]
        for rows in (data, data[data["x"] < data["x"].max()]):
            bent = smf.ols("y ~ x + beyond", rows).fit(cov_type="HC3")
            assert bent.tvalues["beyond"] < -3
            assert bent.params[1:].sum() < 0.5 * bent.params["x"]


def test_homework_9_agrees_with_statsmodels_and_scikit_learn():
    for posed in students(9, 5):
        v, data = posed.variant, posed.data
        short, long, crossed = (
            smf.ols(f"log_price ~ fireplace{more}", data).fit()
            for more in ["", " + log_area", " * log_area"]
        )
        X, y = data.drop(columns="log_price"), data["log_price"]
        Z = (X - X[:25].mean()) / X[:25].std(ddof=0)
        ridge = Ridge(alpha=v["penalty"]).fit(Z[:25], y[:25])
        assert_keys(
            posed,
            q1=data.groupby("fireplace")["log_area"].mean().diff()[1],
            q2=short.params["fireplace"] - long.params["fireplace"],
            q4=ridge.coef_[X.columns.get_loc("log_area")],
            q5=np.sqrt(((y[25:] - ridge.predict(Z[25:])) ** 2).mean()),
            q7=long.get_influence().hat_matrix_diag.max(),
            q8=crossed.t_test(f"fireplace + {np.log(v['at'])} * fireplace:log_area = 0").sd.item(),
        )


def test_homework_9s_model_answer_survives_other_models():
    for posed in students(9, 25):
        data = posed.data
        short = smf.ols("log_price ~ fireplace", data).fit().params["fireplace"]
        assert smf.ols("log_area ~ fireplace", data).fit().tvalues["fireplace"] > 2
        everything = " + ".join(data.columns.drop("log_price"))
        for terms in [everything, f"{everything} + I(log_area**2) + I((year_built - 1970)**2)"]:
            adjusted = smf.ols(f"log_price ~ {terms}", data).fit(cov_type="HC3")
            assert adjusted.conf_int().loc["fireplace", 1] < short
