"""statsmodels' model classes, with our solution in place of theirs."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression import linear_model

from .._formula.building import build_design
from .._formula.design import Design
from .covariance import clustered_covariance, robust_covariance
from .least_squares import Array


class _Solved(linear_model.WLS):
    """statsmodels' own solver drops terms from a badly scaled design. Only that step differs."""

    design: Design | None = None  # statsmodels makes models of bare arrays for some diagnostics

    def fit(self, method: str = "qr", **options: Any) -> linear_model.RegressionResultsWrapper:
        if self.design is None:
            return super().fit(method, **options)
        solution, residuals = self.design.solution, self.design.residuals
        self.__dict__.pop("pinv_wexog", None)  # statsmodels starts it as None
        self.rank = self.exog.shape[1]
        self.normalized_cov_params = solution.root @ solution.root.T
        kind = linear_model.OLSResults if isinstance(self, OLS) else linear_model.RegressionResults
        results = kind(self, solution.coefficients, self.normalized_cov_params, **options)
        results._cache.update(
            fittedvalues=self.endog - residuals, resid=residuals, wresid=self.whiten(residuals)
        )
        return linear_model.RegressionResultsWrapper(results)

    @cached_property
    def pinv_wexog(self) -> Array | None:
        # As large as X, so it is made only for the methods of statsmodels that ask for it.
        root = self.design.solution.root if self.design else None
        return None if root is None else root @ np.transpose(self.wexog @ root)

    def __reduce__(self) -> tuple[Any, ...]:
        # patsy's objects cannot be pickled, so a saved model is rebuilt from its rows.
        return _rebuild, (self.formula, self.data.frame, *self.recipe)


class OLS(_Solved, linear_model.OLS):
    """Ordinary least squares."""


class WLS(_Solved):
    """Weighted least squares."""


def _model(formula: str, design: Design) -> _Solved:
    y = pd.Series(design.y, design.data.index, name=design.response, copy=False)
    X = pd.DataFrame(design.X, design.data.index, design.columns, copy=False)
    if design.weight:
        model: _Solved = WLS(y, X, design.weights, hasconst=design.intercept)
    else:
        model = OLS(y, X, hasconst=design.intercept)
    # The rows lack any column that the formula took out, so the recipe spells out the terms.
    terms = [term.name() for term in design.description.rhs_termlist if term.factors]
    model.design, model.recipe = design, (design.formula_for(terms), design.weight, design.cluster)
    model._data_attr.insert(0, "design")  # what remove_data() is to wipe
    model.formula = model.data.formula = formula
    model.data.frame = design.data
    model.data.model_spec = model.data.design_info = design.info  # statsmodels 0.15's name; 0.14's
    return model


def _rebuild(formula: str, rows: Any, in_full: str, weight: str, cluster: str) -> _Solved:
    return _model(formula, build_design(in_full, rows, weight=weight, cluster=cluster, quiet=True))


def results_of(formula: str, design: Design, robust: bool) -> Any:
    """A statsmodels results object, whose own summary and tests use the covariance asked for."""
    wrapper = _model(formula, design).fit()
    results, root = wrapper._results, design.solution.root
    if design.cluster:
        covariance, results.n_groups = clustered_covariance(design)
        results.cov_type, results.df_resid_inference = "cluster", results.n_groups - 1
    elif robust:
        covariance, results.cov_type = robust_covariance(design), "HC3"
    else:
        return wrapper
    results.cov_kwds = {"description": f"Standard errors are robust ({results.cov_type})."}
    results.cov_kwds["groups"] = design.units if design.cluster else None
    results.cov_params_default = root @ covariance @ root.T
    results.covariance_of_effects = covariance
    return wrapper
