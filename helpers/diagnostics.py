"""Checking a model: which rows pull on it, and which predictors overlap.

Both describe the fit itself, so weights change them, and robust or clustered errors do not.
"""

import numpy as np
import pandas as pd

from ._numerics.fitted import Model, unpack
from ._numerics.threads import one_thread
from .errors import RegressionError


@one_thread()
def influence(model: Model) -> pd.DataFrame:
    """Measure how unusual each row is, and how hard it pulls on the fit. Nothing is refitted.

    With leverage h and weight w, standardized = e √w / (s √(1 − h)), and
    cooks_d = standardized² · h / ((k + 1)(1 − h)).

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`.

    Returns
    -------
    DataFrame
        A row for each observation: `fitted`, `residual`, `standardized`, `studentized` (the same,
        with s estimated without that row), `leverage` and `cooks_d`. A row of leverage 1 is fitted
        exactly whatever its value, so it has NaN where a residual would be judged.

    Examples
    --------
    >>> model = h.fit("foodexp ~ income", h.load("engel"))
    >>> h.influence(model).nlargest(1, "cooks_d")[["leverage", "cooks_d"]].round(2)
         leverage  cooks_d
    137      0.25     9.28
    """
    design = unpack(model).design
    leverage = design.weights * design.solution.leverage(design.X)
    room = np.where(leverage < 1 - 1e-10, 1 - leverage, np.nan)
    df_without = design.df - 1 or np.nan  # with none left, s cannot be estimated
    with np.errstate(divide="ignore", invalid="ignore"):
        standardized = design.residuals * np.sqrt(design.weights / (design.s_squared * room))
        left_without = np.maximum(design.df - standardized**2, 0)
        studentized = standardized * np.sqrt(df_without / left_without)
    table = {
        "fitted": design.y - design.residuals,
        "residual": design.residuals.copy(),
        "standardized": standardized,
        "studentized": studentized,
        "leverage": leverage,
        "cooks_d": standardized**2 * leverage / (len(design.columns) * room),
    }
    return pd.DataFrame(table, index=design.data.index, copy=False)


@one_thread()
def vif(model: Model) -> pd.DataFrame:
    """Measure how far the other predictors inflate the variance of each term's estimate.

    VIF = 1 / (1 − R²), where R² is that of the term regressed on the other predictors.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`. It needs an intercept.

    Returns
    -------
    DataFrame
        A row for each term: its `vif`, and its number of columns, `df`. For a term of several
        columns `vif` is Fox and Monette's generalised VIF, which multiplies up with each column.
        If the model has such a term there is also `vif_per_df` = vif^(1/df), which is the figure
        to hold against the usual 5 or 10.

    Examples
    --------
    >>> h.vif(h.fit("mpg ~ weight + displacement + C(origin)", h.load("cars"))).round(1)
                  vif  df  vif_per_df
    weight        7.9   1         7.9
    displacement  8.8   1         8.8
    C(origin)     1.8   2         1.3
    """
    design = unpack(model).design
    if not design.intercept:
        raise RegressionError("A VIF needs a model with an intercept. Remove the - 1 or + 0.")
    rows = {}
    for term, columns in design.terms.items():
        centred = design.solution.R[1:, columns]
        root = design.solution.root[columns]
        spread = centred.T @ centred  # Sxx, so that the variance would be σ²/Sxx alone
        variance = root @ root.T  # what it is beside the other terms, per unit of σ²
        rows[term] = (np.linalg.det(spread @ variance), len(columns))
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["vif", "df"])
    if (table["df"] > 1).any():
        table["vif_per_df"] = table["vif"] ** (1 / table["df"])
    return table
