"""What a fitted model says, and how surely: its coefficients, its fit, and F tests.

In the ordinary model every F is a fall in SS_res, per coefficient, divided by s². With robust or
clustered errors it is the Wald test of the same hypothesis, made with those errors.
"""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ._formula.building import build_design
from ._formula.estimable import check_design
from ._numerics.fitted import Model, same_rows, unpack
from ._numerics.threads import one_thread
from .errors import RegressionError, choose_from


def t_multiplier(level: float, df: float) -> float:
    """The t value that leaves (1 − level)/2 in each tail."""
    if not (isinstance(level, Real) and 0 < level < 1):
        raise RegressionError(f"The level is a proportion, such as 0.95, and {level} is not.")
    return special.stdtrit(df, (1 + level) / 2)


def coefficients(model: Model, level: float = 0.95) -> pd.DataFrame:
    """Test each coefficient against 0, and give its confidence interval.

    t = estimate / std_error, and the interval is estimate ± t* · std_error. Robust and clustered
    models keep their own standard errors and degrees of freedom.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`.
    level : float
        The intervals' level of confidence.

    Returns
    -------
    DataFrame
        A row for each coefficient: `estimate`, `std_error`, `t`, `p_value`, `lower` and `upper`.

    Examples
    --------
    >>> model = h.fit("mpg ~ weight + year", h.load("cars"))
    >>> h.coefficients(model).loc[["year"], ["estimate", "lower", "upper"]].round(3)
          estimate  lower  upper
    year     0.757   0.66  0.855
    """
    fitted = unpack(model)
    estimate = pd.Series(np.asarray(model.params), fitted.design.columns)
    std_error = pd.Series(np.asarray(model.bse), fitted.design.columns)
    t = estimate / std_error
    margin = t_multiplier(level, fitted.df_t) * std_error
    return pd.DataFrame(
        {
            "estimate": estimate,
            "std_error": std_error,
            "t": t,
            "p_value": 2 * special.stdtr(fitted.df_t, -t.abs()),
            "lower": estimate - margin,
            "upper": estimate + margin,
        }
    )


@one_thread()
def goodness_of_fit(model: Model) -> pd.Series:
    """Sum up a model in eight numbers.

    R² = 1 − SS_res/SS_tot, adjusted R² = 1 − (1 − R²)(n − 1)/(n − k − 1), and
    s = √(SS_res/(n − k − 1)). With weights the sums are weighted, and s is for a row of weight 1.
    AIC and BIC count σ as a parameter, as R does, so they exceed statsmodels' by 2 and log n.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`.

    Returns
    -------
    Series
        `n`, `r_squared`, `adj_r_squared`, `sigma` (which is s), `f` and its `p_value` (the test
        that every slope is 0), `aic` and `bic`.

    Examples
    --------
    >>> model = h.fit("y ~ x", {"x": [1, 2, 3, 4, 5, 6], "y": [2, 4, 5, 4, 7, 8]})
    >>> h.goodness_of_fit(model)[["r_squared", "adj_r_squared", "f"]].round(3).to_dict()
    {'r_squared': 0.86, 'adj_r_squared': 0.824, 'f': 24.475}
    """
    fitted = unpack(model)
    design = fitted.design
    n, width = design.X.shape
    ss_res = design.solution.ss_res
    r_squared = 1 - ss_res / design.solution.ss_total
    k, _, wald = fitted.test(np.eye(width)[:, int(design.intercept) :])
    f, p_value = fitted.f_test(k or np.nan, wald)
    with np.errstate(divide="ignore"):
        deviance = n * (np.log(2 * np.pi * ss_res / n) + 1) - np.log(design.weights).sum()
    return pd.Series(
        {
            "n": n,
            "r_squared": r_squared,
            "adj_r_squared": 1 - (1 - r_squared) * (n - design.intercept) / design.df,
            "sigma": np.sqrt(design.s_squared),
            "f": f,
            "p_value": p_value,
            "aic": deviance + 2 * (width + 1),
            "bic": deviance + np.log(n) * (width + 1),
        }
    )


@one_thread()
def anova(model: Model, type: int = 1) -> pd.DataFrame:
    """Test each term, a whole category at a time, by how much it lowers SS_res.

    F = (sum_sq / df) / s². With robust or clustered errors `f` is the Wald test made with those
    errors, and is no longer the ratio of the mean squares.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`.
    type : 1 or 2
        Type 1 tests each term given only those above it, so the order matters, and the sums of
        squares add up to SS_tot. Type 2 tests each given all the others, apart from any
        interactions that contain it. They are R's `anova` and car's `Anova`.

    Returns
    -------
    DataFrame
        A row for each term and one for the residuals: `df`, `sum_sq`, `mean_sq`, `f`, `p_value`.

    Examples
    --------
    >>> model = h.fit("mpg ~ horsepower + weight", h.load("cars"))
    >>> print(h.anova(model).loc["horsepower", "f"].round(1))
    802.8
    >>> print(h.anova(model, type=2).loc["horsepower", "f"].round(1))
    18.2
    """
    if hasattr(type, "params"):
        raise RegressionError("anova takes one model. For two, use compare(smaller, larger).")
    choose_from([1, 2], type, "type")
    fitted = unpack(model)
    design = fitted.design
    tests = fitted.tests_in_order() if type == 1 else fitted.tests_given_others()
    df, sum_sq, wald = np.reshape(tests, (-1, 3)).T
    f, p_value = fitted.f_test(df, wald)
    table = pd.DataFrame(index=[*design.terms, "Residuals"])
    table["df"] = np.append(df, design.df).astype(int)
    table["sum_sq"] = np.append(sum_sq, design.solution.ss_res).clip(min=0)
    table["mean_sq"] = table["sum_sq"] / table["df"]
    table["f"] = np.append(f, np.nan)
    table["p_value"] = np.append(p_value, np.nan)
    return table


@one_thread()
def compare(smaller: Model, larger: Model) -> pd.Series:
    """Test whether a larger model improves on a smaller one that it contains.

    F = (fall in SS_res / extra coefficients) / s² of the larger. If the larger has robust or
    clustered errors, it is the Wald test made with them.

    Parameters
    ----------
    smaller : fitted model
        The larger model with terms dropped or levels merged, on the same rows and weights.
    larger : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`.

    Returns
    -------
    Series
        `df` (the number of extra coefficients), `f` and `p_value`.

    Examples
    --------
    >>> cars = h.load("cars")
    >>> smaller = h.fit("mpg ~ weight + year", cars)
    >>> larger = h.fit("mpg ~ weight + year + C(origin)", cars)
    >>> h.compare(smaller, larger)[["df", "f"]].round(2).to_dict()
    {'df': 2.0, 'f': 11.61}
    """
    small, large = unpack(smaller), unpack(larger)
    order = same_rows(small, large)
    if small.design.df <= large.design.df:
        raise RegressionError(
            f"The models are not nested: the first has {len(small.design.columns)} coefficients "
            f"and the second {len(large.design.columns)}. Give the smaller model first."
        )
    df, _, wald = large.test_against(small.design.X[order], small.design.columns)
    f, p_value = large.f_test(df, wald)
    return pd.Series({"df": df, "f": f, "p_value": p_value})


def correlation_test(x: Any, y: Any) -> pd.Series:
    """Test a correlation against 0, with t = r √((n − 2)/(1 − r²)).

    Parameters
    ----------
    x, y : columns of numbers
        Equally long. A pair with a missing value is left out, with a note.

    Returns
    -------
    Series
        `r`, `t`, `df`, the `critical` value t(0.975, n − 2), and the two-sided `p_value`.

    Examples
    --------
    >>> cars = h.load("cars")
    >>> h.correlation_test(cars["mpg"], cars["weight"])[["r", "t"]].round(2).to_dict()
    {'r': -0.83, 't': -29.65}
    """
    if np.ndim(x) != 1 or np.shape(x) != np.shape(y):
        raise RegressionError("x and y must be two columns of the same length.")
    if isinstance(x, pd.Series) and isinstance(y, pd.Series) and not x.index.equals(y.index):
        raise RegressionError("x and y have different row labels. Take both from one table.")
    pairs = {"x": pd.Series(x).array, "y": pd.Series(y).array}
    design = build_design("y ~ x", pairs, check_design)
    if design.predictors["x"] and design.data["x"].dtype != bool:
        raise RegressionError("A correlation needs numbers, and x holds labels.")
    line = design.solution
    r = line.coefficients[1] * abs(line.R[1, 1]) / np.sqrt(line.ss_total)  # slope · √(Sxx/Syy)
    unexplained = line.ss_res / line.ss_total  # 1 − r², without the loss of digits
    with np.errstate(divide="ignore"):
        t = r * np.sqrt(design.df / unexplained)
    critical = t_multiplier(0.95, design.df)
    p_value = 2 * special.stdtr(design.df, -abs(t))
    return pd.Series({"r": r, "t": t, "df": design.df, "critical": critical, "p_value": p_value})
