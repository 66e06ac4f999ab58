"""Fitting a model, and finding the design behind a fitted one."""

from typing import Any

import numpy as np
import pandas as pd

from .checks import check_design, note_weaknesses
from .columns import as_table
from .design import Design, build_design
from .errors import RegressionError
from .formula import describe

Model = Any  # a statsmodels results object


def fit(formula: str, data: Any) -> Model:
    """Fit a linear model by least squares, as in `fit("height ~ father", sons)`.

    The result is a statsmodels results object. Rows with a missing value are left out, with a
    note, and a model that cannot be estimated is refused with a `RegressionError`.
    """
    from .ols import OLS  # statsmodels takes a second to import

    design = build_design(formula, data)
    check_design(design)
    note_weaknesses(design)
    return OLS.from_design(formula, design).fit()


def design_of(model: Model) -> Design:
    """The design of a model from `fit`, or from `statsmodels.formula.api.ols(...).fit()`."""
    ols: Any = getattr(model, "model", None)
    if hasattr(model, "params") and not (type(ols).__name__ == "OLS" and hasattr(model, "ssr")):
        raise RegressionError(
            "The helpers are for ordinary least squares, and this model was fitted another way. "
            "Use its own methods, such as .summary()."
        )
    if type(ols).__name__ != "OLS" or not hasattr(ols.data, "model_spec"):
        raise RegressionError(
            'This needs a fitted model, from fit("y ~ x", data) or smf.ols("y ~ x", data).fit().'
        )
    if not hasattr(ols, "design"):
        table = _fitted_rows(ols.data)
        info = ols.data.model_spec
        description = describe(ols.formula, info, list(table.columns))
        X, y = np.asarray(ols.exog, np.float64), np.asarray(ols.endog, np.float64)
        if (X.shape[1], len(info.terms)) != (len(info.column_names), len(description.rhs_termlist)):
            raise RegressionError("drop_cols hides part of this formula. Fit it again without.")
        if not np.isfinite(y).all():
            raise RegressionError(
                f"{ols.endog_names} is infinite in some rows. Fit with helpers.fit to see which."
            )
        design = Design(y, X, table, ols.endog_names, description, info)
        check_design(design)
        if ols.rank < X.shape[1]:
            raise RegressionError(
                "statsmodels lost a term of this model to rounding, since its columns differ so "
                "much in size. Fit it with helpers.fit."
            )
        ols.design = design
    return ols.design


def _fitted_rows(data: Any) -> pd.DataFrame:
    """The rows behind a plain fit. statsmodels keeps the user's own table, which can change."""
    table, labels = as_table(data.frame), data.row_labels
    if table.index.is_unique and labels.isin(table.index).all():
        return table.loc[labels]
    table = table[~np.isin(np.arange(len(table)), getattr(data, "missing_row_idx", []))]
    if not table.index.equals(labels):
        raise RegressionError("The table has changed since this model was fitted. Fit it again.")
    return table
