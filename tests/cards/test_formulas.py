"""Every piece of mathematics on a card is evaluated, against statsmodels, scipy and R."""

import contextlib
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from latex import RELATION, Matrix, Reader, holds, squeeze, statements
from scipy import stats
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

import helpers as h
from course.cards.deck import load_deck
from course.cards.markup import MATHS, displayed

CARDS = {card.id: card for card in load_deck()}
rng = np.random.default_rng(1)
SIX = pd.DataFrame({"x": [1.0, 2, 3, 4, 5, 6], "y": [2.0, 4, 5, 4, 7, 8]})
NINE = pd.DataFrame(rng.normal(5, 2, (9, 4)), columns=["a", "b", "c", "y"])
ALPHA, BETA, SIGMA = 0.7, 1.3, 1.6


def fitted(model):
    """The symbols that mean the same in any model."""
    return {
        "n": model.nobs,
        "k": model.df_model,
        "y": model.model.endog,
        r"\bar y": model.model.endog.mean(),
        r"\hat y": model.fittedvalues.to_numpy(),
        "e": model.resid.to_numpy(),
        r"SS_\text{res}": model.ssr,
        r"SS_\text{reg}": model.ess,
        r"SS_\text{tot}": model.centered_tss,
        "s": np.sqrt(model.scale),
        "R^2": model.rsquared,
        r"R^2_\text{adj}": model.rsquared_adj,
        "t(": stats.t.ppf,
        r"\alpha": ALPHA,
        r"\sigma": SIGMA,
    }


def one_predictor():
    model, x, y = smf.ols("y ~ x", SIX).fit(), SIX.x.to_numpy(), SIX.y.to_numpy()
    new, influence = model.get_prediction(pd.DataFrame({"x": [7]})), model.get_influence()
    errors = rng.normal(0, SIGMA, 6)

    def ss_res(a, b):
        return np.linalg.norm(y - np.polyval([b, a], x)) ** 2

    return fitted(model) | {
        "x": x,
        r"\bar x": x.mean(),
        r"\beta": BETA,
        r"\varepsilon": errors,
        "Y": np.polyval([BETA, ALPHA], x) + errors,
        r"\hat\alpha": model.params["Intercept"],
        r"\hat\beta": model.params["x"],
        "S_{xx}": 6 * x.var(),
        "S_{xy}": 5 * np.cov(x, y)[0, 1],
        # A central difference is exact for a quadratic.
        r"\frac{\partial SS_\text{res}}{\partial \alpha}": ss_res(ALPHA + 0.5, BETA)
        - ss_res(ALPHA - 0.5, BETA),
        r"\frac{\partial SS_\text{res}}{\partial \beta}": ss_res(ALPHA, BETA + 0.5)
        - ss_res(ALPHA, BETA - 0.5),
        "r": stats.pearsonr(x, y).statistic,
        r"\text{sd}(x)": SIX.x.std(),
        r"\text{sd}(y)": SIX.y.std(),
        r"SE(\hat\alpha)": model.bse["Intercept"],
        r"SE(\hat\beta)": model.bse["x"],
        "t": model.tvalues["x"],
        "F": model.fvalue,
        r"\text{limits}": model.conf_int().loc["x"].to_numpy(),
        "h": influence.hat_matrix_diag,
        "z": influence.resid_studentized_internal,
        "D": influence.cooks_distance[0],
        "x^*": 7,
        r"\varepsilon^*": errors[0],
        "Y^*": np.polyval([BETA, ALPHA], 7) + errors[0],
        r"\hat y^*": new.predicted_mean[0],
        r"\text{limits for } Y^*": new.conf_int(obs=True)[0],
        r"\text{limits for the mean}": new.conf_int()[0],
        r"\text{variance of the prediction error}": new.se_obs[0] ** 2 / model.scale * SIGMA**2,
    }


def logs():
    def predictions(formula, start, end):
        """A model's left side at two values of x, scaled so that its slope is BETA."""
        model = smf.ols(formula, SIX).fit()
        return (
            model.predict(pd.DataFrame({"x": [start, end]})).to_numpy()
            / model.params.iloc[1]
            * BETA
        )

    log_x = predictions("y ~ np.log(x)", 2, 2 * 3.5)
    log_y = np.exp(predictions("np.log(y) ~ x", 2, 3))
    both = np.exp(predictions("np.log(y) ~ np.log(x)", 2, 2 * 3.5))
    return {
        "e": np.e,
        "c": 3.5,
        "x": SIX.x.to_numpy(),
        "y": SIX.y.to_numpy(),
        r"\beta": BETA,
        r"\text{change in } y": log_x[1] - log_x[0],
        r"\text{per cent change in } y": 100 * pd.Series(log_y).pct_change()[1],
        r"\text{factor on } y": both[1] / both[0],
    }


def several_predictors():
    model, smaller = smf.ols("y ~ a + b + c", NINE).fit(), smf.ols("y ~ a", NINE).fit()
    design, slopes, errors = model.model.exog, np.array([0.4, -2.1, 1.7]), rng.normal(size=9)
    x1, x2 = NINE.a.to_numpy(), NINE.b.to_numpy()
    return fitted(model) | {
        r"\varepsilon": errors,
        "Y": design @ [ALPHA, *slopes] + errors,
        "X": design.view(Matrix),
        r"\hat\beta": model.params.to_numpy(),
        r"\beta_j": slopes[:, None],
        "x_j": design[:, 1:].T,
        r"\hat\beta_j": model.params["a"],
        r"\text{sd}(x_j)": NINE.a.std(),
        r"\text{effect}": smf.ols("y ~ standardize(a, ddof=1) + b + c", NINE).fit().params.iloc[1],
        r"SE(\hat\beta_j)": model.bse["a"],
        "S_{xx}": 9 * x1.var(),
        r"\text{VIF}_j": variance_inflation_factor(design, 1),
        "R_j^2": smf.ols("a ~ b + c", NINE).fit().rsquared,
        "r": stats.pearsonr(x1, NINE.y).statistic,
        "t": smaller.tvalues["a"],
        "q": 2,
        r"SS_\text{res, smaller}": smaller.ssr,
        r"SS_\text{res, larger}": model.ssr,
        "F": model.compare_f_test(smaller)[0],
        "m": 5,
        r"\text{dummies}": smf.ols("y ~ g", NINE.assign(g=[*"abcdeabcd"])).fit().df_model,
        r"\text{models}": len(list(np.ndindex(2, 2, 2))),
        r"\text{AIC}": model.aic,
        r"\text{BIC}": model.bic,
        "x_1": x1,
        "x_2": x2,
    }


def interaction(symbols):
    model = smf.ols("y ~ a * b", NINE).fit()
    names = [r"\alpha", r"\beta_1", r"\beta_2", r"\beta_3"]
    slope = model.predict(NINE.assign(a=NINE.a + 1)) - model.fittedvalues
    return (
        symbols
        | dict(zip(names, model.params))
        | {"Y": NINE.y, r"\varepsilon": model.resid, r"\text{slope of } x_1": slope}
    )


def dependent_rows():
    residuals = smf.ols("y ~ a", NINE).fit().resid.to_numpy()
    correlations = np.where(np.eye(5), 1, 0.3)
    return {
        "m": 5,
        r"\rho": 0.3,
        # The variance of the total of a cluster, over that of five independent rows.
        r"\text{design effect}": correlations.sum() / 5,
        # Repeating the first residual gives it a step of zero.
        "e_t": residuals,
        "e_{t-1}": np.r_[residuals[0], residuals[:-1]],
        "DW": durbin_watson(residuals),
    }


def matrices():
    model, weights = smf.ols("y ~ a + b + c", NINE).fit(), np.array([0, 1, -1, 2.0])
    basis = np.linalg.qr(model.model.exog).Q
    return {
        "H": (basis @ basis.T).view(Matrix),
        "V": model.cov_params().to_numpy().view(Matrix),
        "c": weights.view(Matrix),
        r"SE(c^\top \hat\beta)": model.t_test(weights).sd.item(),
    }


def partial_residual():
    model = smf.ols("y ~ a + b + c", NINE).fit()
    # What is left of y, once the other predictors' parts and a's average part are taken out.
    left = NINE.y - model.predict(NINE.assign(a=NINE.a.mean()))
    return {"x_j": NINE.a.to_numpy(), r"\bar x_j": NINE.a.mean(), r"\text{partial residual}": left}


def omitted_variable():
    long = smf.ols("y ~ a + b", NINE).fit().params
    return {
        r"\text{short slope}": smf.ols("y ~ a", NINE).fit().params["a"],
        r"\text{long slope}": long["a"],
        r"\hat\beta_z": long["b"],
        r"\hat\delta": smf.ols("b ~ a", NINE).fit().params["a"],
    }


def shrinkage():
    errors = NINE.a.to_numpy() - BETA
    # A penalty of 9 acts as one more centred row, with x = 3 and y = 0.
    x, y = np.r_[SIX.x - SIX.x.mean(), 3], np.r_[SIX.y - SIX.y.mean(), 0]
    return {
        r"\text{mean squared error}": np.mean(errors**2),
        r"\text{bias}": errors.mean(),
        r"\text{variance}": errors.var(),
        r"\lambda": 9,
        r"\text{ridge slope}": np.linalg.lstsq(x[:, None], y)[0].item(),
    }


def null_draws(table, columns):
    """t for the last slope and F for the last few, in samples where those slopes are 0."""
    errors = rng.normal(0, SIGMA, (len(table), 300_000))
    basis = np.linalg.qr(np.column_stack([np.ones(len(table)), table]), "complete").Q
    parts, used = basis.T @ errors, table.shape[1] + 1
    noise = (parts[used:] ** 2).mean(axis=0)
    return {
        r"\varepsilon": errors[0],
        "t": parts[used - 1] / np.sqrt(noise),
        "F": (parts[used - columns : used] ** 2).mean(axis=0) / noise,
    }


ONE, SEVERAL = one_predictor(), several_predictors()
BY_LESSON = {5: logs(), 11: interaction(SEVERAL)}
ROBUST = {r"SE_\text{HC3}": smf.ols("y ~ x", SIX).fit().HC3_se["x"]}
BY_LESSON |= {15: ONE | ROBUST, 16: SEVERAL | dependent_rows(), 21: SEVERAL | matrices()}
BY_LESSON |= {18: SEVERAL | partial_residual(), 19: omitted_variable(), 20: ONE | shrinkage()}
DRAWS = null_draws(SIX[["x"]], 1), null_draws(NINE[["a", "b", "c"]], 2)
# What does not depend on the model is whatever it comes to when there are no slopes.
FLAT = smf.ols("y ~ 1", NINE).fit()
BY_CARD = {
    "t-statistic": {r"\beta_0": 0.4, "t": smf.ols("y ~ x", SIX).fit().t_test("x = 0.4").tvalue},
    "aic": {r"\text{constant}": FLAT.aic - 9 * np.log(NINE.y.var(ddof=0))},
    "bic": {r"\text{constant}": FLAT.bic - 9 * np.log(NINE.y.var(ddof=0))},
}


def symbols_of(card):
    usual = BY_LESSON.get(card.lesson, ONE if card.lesson <= 6 else SEVERAL)
    return usual | BY_CARD.get(card.id, {})


def is_true(statement, card):
    with np.errstate(all="ignore"):
        return holds(statement, symbols_of(card), DRAWS[card.lesson > 6])


def claims(text):
    return [statement for _, latex in MATHS.findall(text) for statement in statements(latex)]


def each(cards):
    return pytest.mark.parametrize("card", list(cards), ids=lambda card: card.id)


def test_the_reference_values_are_those_of_r():
    known = {r"\hat\alpha": 1.2, r"\hat\beta": 1.085714, r"SS_\text{res}": 3.371429}
    known |= {"R^2": 0.859524, r"R^2_\text{adj}": 0.824405, r"SE(\hat\beta)": 0.219461}
    known |= {"F": 24.474576, r"\text{limits for } Y^*": [5.317433, 12.282567]}
    for name, value in known.items():
        np.testing.assert_allclose(ONE[name], value, atol=1e-6)


@each(card for card in CARDS.values() if claims(card.answer))
def test_each_formula_in_an_answer_is_true(card):
    for statement in claims(card.answer):
        assert is_true(statement, card), statement


@each(card for card in CARDS.values() if claims(card.question))
def test_each_formula_in_a_question_is_a_mistake_and_is_false(card):
    assert card.mistake
    for statement in claims(card.question):
        assert not is_true(statement, card), statement


def test_no_formula_escapes_by_asserting_nothing():
    for card in CARDS.values():
        names = set(map(squeeze, ONE | symbols_of(card))) | {r"\sigma^2", "s^2", "t(0.975,n-2)"}
        for _, latex in MATHS.findall(f"{card.question} {card.answer}"):
            for part in latex.split(r"\qquad"):
                assert RELATION.search(part) or squeeze(part) in names, f"{card.id}: {part}"


SLIPS = [
    (" - ", " + "),
    (" + ", " - "),
    (r" \pm ", " + "),
    (")^2", ")"),
    ("n - 2", "n - 1"),
    ("k - 1", "k"),
    ("0.975", "0.95"),
    (r"\sqrt", ""),
    (r"\bar ", ""),
    (r"SS_\text{res}", r"SS_\text{tot}"),
]
# In S_xy, it is enough that one of the two factors adds up to zero.
STILL_TRUE = r"\(x \+ \\bar x\)\(y|\)\(y \+ \\bar y\)"


@each(card for card in CARDS.values() if card.formula)
def test_a_slip_anywhere_in_a_formula_is_caught(card):
    for statement in claims(" ".join(f"${latex}$" for latex in displayed(card.answer))):
        for right, wrong in SLIPS:
            for found in re.finditer(re.escape(right), statement):
                damaged = statement[: found.start()] + wrong + statement[found.end() :]
                # A formula that no longer makes sense fails the tests too.
                with contextlib.suppress(SyntaxError, ValueError):
                    assert re.search(STILL_TRUE, damaged) or not is_true(damaged, card), damaged


def test_the_reader_follows_the_order_of_operations():
    assert Reader(r"1 - 6 / 2 \times 3^2 + \frac{\sqrt{16}}{2} (1 + 1)", {}).whole() == -22


TABLES = {
    "read-coefficient-table": ("cars", "acceleration ~ year", h.coefficients),
    "read-anova-table": ("cars", "mpg ~ weight", h.anova),
    "read-partial-slope": ("concrete", "strength ~ cement + water + log(age)", h.coefficients),
    "read-vif-table": ("cars", "mpg ~ weight + displacement + year", h.vif),
    "read-dummy-table": ("penguins", "body_mass_g ~ species", h.coefficients),
    "read-interaction-table": (
        "penguins",
        "body_mass_g ~ flipper_length_mm * species",
        h.coefficients,
    ),
    "read-which-to-drop": ("cars", "mpg ~ weight + year + horsepower", h.coefficients),
}


@pytest.mark.filterwarnings("ignore::helpers.errors.RegressionNote")
@each(card for card in CARDS.values() if "|--" in card.question)
def test_each_table_is_real_output(card):
    name, formula, tabulate = TABLES[card.id]
    assert f"`{formula}`" in card.question
    output = tabulate(h.fit(formula, h.load(name)))
    lines = [line.split("|")[1:-1] for line in card.question.splitlines() if line.startswith("|")]
    columns, _, *rows = [[cell.strip() for cell in line] for line in lines]
    for term, *cells in rows:
        for column, cell in zip(columns[1:], cells):
            assert f"{output.loc[term, column]:.{len(cell.partition('.')[2])}f}" == cell
