"""The design behind a model that plain statsmodels fitted."""

import re
from typing import Any

import numpy as np
import pandas as pd
import patsy

from ..errors import RegressionError
from .building import as_weights
from .columns import as_table
from .design import Design
from .estimable import check_design
from .parsing import columns_in


def design_of_plain(model: Any) -> Design:
    """The design of `smf.ols(...)` or `smf.wls(...)`, if it is sound."""
    table = _fitted_rows(model.data)
    info = getattr(model.data, "model_spec", None) or model.data.design_info  # 0.15's name; 0.14's
    description = patsy.ModelDesc.from_formula(model.formula)
    for term in description.lhs_termlist + description.rhs_termlist:
        for factor in term.factors:
            if "^" in re.sub(r"""(['"]).*?\1""", "", factor.code):
                raise RegressionError(f"In {factor.code}, ^ is not a power. Fit again with **.")
            factor.columns = columns_in(factor, list(table.columns))
            is_label = re.match(r"C\((\w+|Q\(.*?\))[,)]|Q\(.*?\)$", factor.code)
            factor.labels = factor.columns[:1] if is_label else []

    X, y = np.asarray(model.exog, np.float64), np.asarray(model.endog, np.float64)
    if (X.shape[1], len(info.terms)) != (len(info.column_names), len(description.rhs_termlist)):
        raise RegressionError("drop_cols hides part of this formula. Fit it again without.")
    if not np.isfinite(y).all():
        raise RegressionError(
            f"{model.endog_names} is infinite in some rows. Fit with helpers.fit to see which."
        )
    weights = pd.Series(model.weights, table.index, name="weights")
    design = Design(y, X, table, description, info)
    design.given_weights = None if (weights == 1).all() else as_weights(weights)
    check_design(design)
    if model.rank < X.shape[1]:
        raise RegressionError(
            "statsmodels lost a term of this model to rounding, since its columns differ so "
            "much in size. Fit it with helpers.fit."
        )
    return design


def _fitted_rows(data: Any) -> pd.DataFrame:
    """The rows behind a plain fit. statsmodels keeps the user's own table, which can change."""
    table, labels = as_table(data.frame), data.row_labels
    if table.index.is_unique and labels.isin(table.index).all():
        return table.loc[labels]
    table = table[~np.isin(np.arange(len(table)), getattr(data, "missing_row_idx", []))]
    if not table.index.equals(labels):
        raise RegressionError("The table has changed since this model was fitted. Fit it again.")
    return table
