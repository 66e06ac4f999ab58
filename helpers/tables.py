"""What a fitted model says, as plain pandas tables."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from .algebra import LeastSquares
from .checks import check_design
from .design import build_design
from .errors import RegressionError
from .fitting import Model, design_of


def t_multiplier(level: float, df: float) -> float:
    """The t value that leaves (1 − level)/2 in each tail."""
    if not (isinstance(level, Real) and 0 < level < 1):
        raise RegressionError(f"The level is a proportion, such as 0.95, and {level} is not.")
    return special.stdtrit(df, (1 + level) / 2)


def coefficients(model: Model, level: float = 0.95) -> pd.DataFrame:
    """A row for each coefficient: t = estimate / std_error, and estimate ± t* · std_error."""
    names = design_of(model).columns
    estimate, std_error = (pd.Series(np.asarray(v), names) for v in (model.params, model.bse))
    margin = t_multiplier(level, model.df_resid) * std_error
    t = estimate / std_error
    p_value = 2 * special.stdtr(model.df_resid, -t.abs())
    table = {"estimate": estimate, "std_error": std_error, "t": t, "p_value": p_value}
    return pd.DataFrame(table | {"lower": estimate - margin, "upper": estimate + margin})


def goodness_of_fit(model: Model) -> pd.Series:
    """One model in eight numbers.

    AIC and BIC count σ as a parameter, as R does, so they exceed statsmodels' by 2 and log n.
    """
    parameters, n = len(design_of(model).columns) + 1, model.nobs
    with np.errstate(divide="ignore", invalid="ignore"):
        return pd.Series(
            {
                "n": n,
                "r_squared": model.rsquared,
                "adj_r_squared": model.rsquared_adj,
                "sigma": np.sqrt(model.scale),
                "f": model.fvalue if model.df_model else np.nan,
                "p_value": model.f_pvalue if model.df_model else np.nan,
                "aic": -2 * model.llf + 2 * parameters,
                "bic": -2 * model.llf + np.log(n) * parameters,
            }
        )


def anova(model: Model, *others: Model) -> pd.DataFrame:
    """How much SS_res falls as each term is added to those above it, with its F test."""
    if others:
        raise RegressionError("anova takes one model. For two, use compare(smaller, larger).")
    design = design_of(model)
    columns = [np.r_[term] - design.intercept for term in design.terms.values()]
    # In the triangular factor, y's column holds the root of each column's sum of squares.
    R = design.solution.R[:, np.concatenate([*columns, [-1]])]
    squares = np.linalg.qr(R).R[:, -1] ** 2
    df = np.array([*map(len, columns), int(model.df_resid)])
    sum_sq = np.add.reduceat(squares, np.cumsum(df) - df)
    table = pd.DataFrame({"df": df, "sum_sq": sum_sq}, index=[*design.terms, "Residuals"])
    table["mean_sq"] = table["sum_sq"] / table["df"]
    table["f"] = np.append(table["mean_sq"][:-1] / table["mean_sq"].iloc[-1], np.nan)
    table["p_value"] = special.fdtrc(table["df"], model.df_resid, table["f"])
    return table


def compare(smaller: Model, larger: Model) -> pd.Series:
    """The F test of nested models: (fall in SS_res / extra coefficients) / s² of the larger."""
    small, large = design_of(smaller), design_of(larger)
    rows, other_rows = small.data.index, large.data.index
    order: Any = slice(None)
    same_y = len(rows) == len(other_rows) and np.array_equal(small.y, large.y)
    if not same_y and len(rows) == len(set(rows) & set(other_rows)) == len(other_rows):
        order = rows.get_indexer(other_rows)  # one table may have been sorted
    if not (same_y or rows[order].equals(other_rows)):
        raise RegressionError(
            f"The models were fitted to different rows ({len(small.y):,} and {len(large.y):,}). "
            "Drop the rows with a missing value first, and fit both to what is left."
        )
    if not np.allclose(small.y[order], large.y, rtol=1e-12, atol=0):
        raise RegressionError(
            f"The responses, '{small.response}' and '{large.response}', differ in these rows. "
            "Both models must explain the same values."
        )
    df = len(large.columns) - len(small.columns)
    if df <= 0:
        raise RegressionError(
            f"The models are not nested: the first has {len(small.columns)} coefficients and the "
            f"second {len(large.columns)}. Give the smaller model first."
        )
    for name, column in zip(small.columns, small.X[order].T):
        if name in large.columns and np.array_equal(column, large.X[:, large.columns.index(name)]):
            continue
        R = LeastSquares(large.X, column, large.intercept).R
        if abs(R[-1, -1]) > 1e-8 * np.linalg.norm(R[:, -1]) + 1e-13 * np.linalg.norm(column):
            raise RegressionError(
                f"The models are not nested: the larger one lacks '{name}'. "
                "Add it, or compare them by adjusted R² or AIC."
            )
    f = max(smaller.ssr - larger.ssr, 0) / df / larger.scale
    return pd.Series({"df": df, "f": f, "p_value": special.fdtrc(df, larger.df_resid, f)})


def influence(model: Model) -> pd.DataFrame:
    """A row for each observation, from closed forms: nothing is refitted.

    standardized = e / (s √(1 − h)), where h is the leverage
    studentized = the same, with s estimated without that row
    cooks_d = standardized² · h / ((k + 1)(1 − h))
    """
    design, df = design_of(model), model.df_resid
    residual, leverage = np.asarray(model.resid), design.solution.leverage(design.X)
    # A row of leverage 1 is fitted exactly whatever its value, so it has no residual to judge.
    room = np.where(leverage < 1 - 1e-10, 1 - leverage, np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        standardized = residual / np.sqrt(model.scale * room)
        df_without = df - 1 or np.nan  # with none left, s cannot be estimated
        studentized = standardized * np.sqrt(df_without / np.maximum(df - standardized**2, 0))
    table = {
        "fitted": np.asarray(model.fittedvalues),
        "residual": residual,
        "standardized": standardized,
        "studentized": studentized,
        "leverage": leverage,
        "cooks_d": standardized**2 * leverage / (len(design.columns) * room),
    }
    return pd.DataFrame(table, index=design.data.index)


def vif(model: Model) -> pd.DataFrame:
    """A row for each term: 1 / (1 − R²), with the R² of that term on the other predictors.

    A term of several columns gets the generalised VIF of Fox and Monette.
    """
    design = design_of(model)
    if not design.intercept:
        raise RegressionError("A VIF needs a model with an intercept. Remove the - 1 or + 0.")
    R, R_inverse, rows = design.solution.R, design.solution.R_inverse, {}
    for term, columns in design.terms.items():
        own = np.r_[columns] - 1
        spread, variance = R[:, own].T @ R[:, own], R_inverse[own] @ R_inverse[own].T
        rows[term] = (np.linalg.det(spread @ variance), len(own))
    return pd.DataFrame.from_dict(rows, orient="index", columns=["vif", "df"])


def correlation_test(x: Any, y: Any) -> pd.Series:
    """t = r √((n − 2)/(1 − r²)), with the critical value t(0.975, n − 2) and the p-value."""
    if np.ndim(x) != 1 or np.shape(x) != np.shape(y):
        raise RegressionError("x and y must be two columns of the same length.")
    if isinstance(x, pd.Series) and isinstance(y, pd.Series) and not x.index.equals(y.index):
        raise RegressionError("x and y have different row labels. Take both from one table.")
    pairs = {name: pd.Series(v).reset_index(drop=True) for name, v in [("x", x), ("y", y)]}
    design = build_design("y ~ x", pairs)
    check_design(design)
    if design.predictors["x"] and design.data["x"].dtype != bool:
        raise RegressionError("A correlation needs numbers, and x holds labels.")
    R, df = design.solution.R, len(design.y) - 2
    along, across = R[0, 1] * np.sign(R[0, 0]), abs(R[1, 1])
    with np.errstate(divide="ignore"):
        r, t = along / np.hypot(along, across), along / across * np.sqrt(df)
    critical, p_value = t_multiplier(0.95, df), 2 * special.stdtr(df, -abs(t))
    return pd.Series({"r": r, "t": t, "df": df, "critical": critical, "p_value": p_value})
