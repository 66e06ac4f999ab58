"""statsmodels' OLS model, with the solution taken from `algebra`."""

from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression import linear_model

from .algebra import Array
from .design import Design, build_design


class OLS(linear_model.OLS):
    """statsmodels' own solver drops terms from a badly scaled design. Only that step differs."""

    design: Design
    _pinv: Array | None

    @classmethod
    def from_design(cls, formula: str, design: Design) -> "OLS":
        y = pd.Series(design.y, design.data.index, name=design.response, copy=False)
        X = pd.DataFrame(design.X, design.data.index, design.columns, copy=False)
        model = cls(y, X, hasconst=design.intercept, formula=formula, model_spec=design.info)
        model.design, model.formula, model.data.frame = design, formula, design.data
        return model

    def fit(self, method: str = "qr", **options: Any) -> linear_model.RegressionResultsWrapper:
        if not hasattr(self, "design"):  # statsmodels refits on bare arrays for some diagnostics
            return super().fit(method, **options)
        solution = self.design.solution
        self.rank = self.exog.shape[1]
        self.normalized_cov_params = solution.root @ solution.root.T
        results = linear_model.OLSResults(
            self, solution.coefficients, self.normalized_cov_params, **options
        )
        fitted = solution.fitted(self.exog)
        residuals = self.endog - fitted
        results._cache.update(fittedvalues=fitted, resid=residuals, wresid=residuals)
        return linear_model.RegressionResultsWrapper(results)

    @property
    def pinv_wexog(self) -> Array | None:
        # As large as X, and only robust standard errors and `get_influence` need it.
        if self._pinv is None and hasattr(self, "design"):
            root = self.design.solution.root
            self._pinv = root @ np.transpose(self.exog @ root)
        return self._pinv

    @pinv_wexog.setter
    def pinv_wexog(self, value: Array | None) -> None:
        self._pinv = value

    def __reduce__(self) -> tuple[Any, ...]:
        # patsy's objects cannot be pickled, so a saved model is rebuilt from its rows.
        return _rebuild, (self.formula, self.design.data)


def _rebuild(formula: str, data: pd.DataFrame) -> OLS:
    return OLS.from_design(formula, build_design(formula, data))
