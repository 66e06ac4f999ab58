"""Fitting a model, and finding the design behind a fitted one."""

from typing import Any

import numpy as np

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
    if type(ols).__name__ != "OLS" or not hasattr(ols.data, "model_spec"):
        raise RegressionError(
            'This needs a fitted model, from fit("y ~ x", data) or smf.ols("y ~ x", data).fit().'
        )
    if not hasattr(ols, "design"):
        table = as_table(ols.data.frame)
        kept = np.delete(np.arange(len(table)), getattr(ols.data, "missing_row_idx", []))
        info = ols.data.model_spec
        description = describe(ols.formula, info, list(table.columns))
        X, y = np.asarray(ols.exog, np.float64), np.asarray(ols.endog, np.float64)
        design = Design(y, X, table.iloc[kept], ols.endog_names, description, info)
        check_design(design)
        if ols.rank < X.shape[1]:
            raise RegressionError(
                "statsmodels lost a term of this model to rounding, since its columns differ so "
                "much in size. Fit it with helpers.fit."
            )
        ols.design = design
    return ols.design
