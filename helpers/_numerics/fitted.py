"""What the helpers need of a fitted model, whether `fit` or plain statsmodels made it."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import special

from .._formula.design import Design
from .._formula.plain import design_of_plain
from ..errors import RegressionError, note
from .least_squares import Array, LeastSquares

Model = Any  # a statsmodels results object

_plain_designs: WeakKeyDictionary[Any, Design] = WeakKeyDictionary()


@dataclass
class Fitted:
    """A design, and how uncertain its effects are. Every test and interval goes through here."""

    design: Design
    covariance: Array | None  # of the effects; None in the ordinary model, where it is s²I
    kind: str  # what statsmodels calls the covariance
    df: float  # the denominator's, in F tests
    df_t: float  # for t: infinite where statsmodels was left to use the normal curve
    groups: Any  # the clusters that statsmodels was given, if any

    def independent_units(self) -> np.ndarray:
        """For each row, the number of the cluster, or else of the row, to be resampled whole."""
        if self.kind == "cluster" and np.ndim(self.groups) == 1:
            return pd.factorize(np.asarray(self.groups), sort=True)[0]
        if self.kind.lower().startswith(("nonrobust", "hc", "fixed")):
            return np.arange(len(self.design.y))
        raise RegressionError(
            f"This model's errors ({self.kind}) allow for a dependence that resampling rows would "
            'break. Only one set of clusters can be resampled, as in fit(..., cluster="name").'
        )

    def variance_of_fit(self, X: Array) -> Array:
        """The variance of ŷ at each row of a design matrix: s²h in the ordinary model."""
        if self.covariance is None:
            return self.design.s_squared * self.design.solution.leverage(X)
        rows = self.design.solution.basis(X)
        return np.maximum((rows @ self.covariance * rows).sum(axis=1), 0)

    def test(self, directions: Array) -> Array:
        """The df, sum of squares and Wald statistic of these perpendicular mixes of effects."""
        along, s_squared = directions.T @ self.design.solution.effects, self.design.s_squared
        if self.covariance is None:
            with np.errstate(divide="ignore", invalid="ignore"):
                wald = along @ along / s_squared
        else:
            variances, axes = np.linalg.eigh(directions.T @ self.covariance @ directions)
            variances[variances < 1e-10 * s_squared] = np.nan
            wald = ((along @ axes) ** 2 / variances).sum()
        return np.array([len(along), along @ along, wald])

    def test_dropping(self, columns: list[int]) -> Array:
        """The test that these coefficients are all 0."""
        # Each row of R⁻¹ is at right angles to every column but its own.
        return self.test(np.linalg.qr(self.design.solution.root[columns].T).Q)

    def tests_in_order(self) -> list[Array]:
        """The test of each term, given those before it."""
        terms = [[0] * self.design.intercept, *self.design.terms.values()]
        Q = np.linalg.qr(self.design.solution.R[:, sum(terms, [])]).Q
        blocks = np.split(Q, np.cumsum([len(term) for term in terms]), axis=1)
        return [self.test(block) for block in blocks[1:-1]]

    def tests_given_others(self) -> list[Array]:
        """The test of each term, given all the others but the interactions that contain it."""
        terms, tests = list(self.design.terms.values()), []
        for own, contains in zip(terms, self.design.needs.T):
            higher = [column for other in np.flatnonzero(contains) for column in terms[other]]
            tests.append(self.test_dropping(own + higher) - self.test_dropping(higher))
        return tests

    def test_against(self, X: Array, names: list[str]) -> Array:
        """The test of all that this model has beyond these columns, which it must contain."""
        own, inside = self.design, []
        for name, column in zip(names, X.T):
            if name in own.columns and np.array_equal(column, own.X[:, own.columns.index(name)]):
                inside.append(own.solution.R[:, own.columns.index(name)])
                continue
            copy = LeastSquares(own.X, column, own.intercept, own.given_weights)
            if copy.ss_res > 1e-16 * copy.ss_total + 1e-26 * copy.summary.sizes[-1] ** 2:
                raise RegressionError(
                    f"The models are not nested: the larger one lacks '{name}'. "
                    "Add it, or compare them by adjusted R² or AIC."
                )
            inside.append(copy.effects)
        return self.test(np.linalg.qr(np.transpose(inside), "complete").Q[:, len(names) :])

    def f_test(self, df: Any, wald: Any) -> tuple[Any, Any]:
        """F and its p-value. In the ordinary model the Wald statistic is sum_sq / s²."""
        if self.covariance is not None and np.isnan(wald).any():
            note(
                "An F test is left blank, since the clusters say too little: it tests as many "
                "coefficients as there are clusters, or one that rests on a single cluster."
            )
        f = np.maximum(wald, 0) / df
        return f, special.fdtrc(df, self.df, f)


def unpack(model: Model) -> Fitted:
    """Look inside a model from `fit`, `smf.ols` or `smf.wls`, without changing it."""
    inner = getattr(model, "model", None)
    if hasattr(model, "params") and not (
        type(inner).__name__ in ("OLS", "WLS") and hasattr(model, "cov_type")
    ):
        raise RegressionError(
            "The helpers are for ordinary and weighted least squares, and this model was fitted "
            "another way. Use its own methods, such as .summary()."
        )
    if inner is None or not (hasattr(model, "params") and hasattr(inner, "formula")):
        raise RegressionError(
            'This needs a fitted model, from fit("y ~ x", data) or smf.ols("y ~ x", data).fit().'
        )
    if inner.exog is None:
        raise RegressionError("remove_data() has taken away this model's rows. Fit it again.")
    design = getattr(inner, "design", None) or _plain_designs.get(inner)
    if design is None:
        design = _plain_designs[inner] = design_of_plain(inner)

    covariance = getattr(model, "covariance_of_effects", None)
    if covariance is None and model.cov_type != "nonrobust":
        covariance = design.solution.R @ np.asarray(model.cov_params()) @ design.solution.R.T
    df = getattr(model, "df_resid_inference", design.df)
    df_t = df if model.use_t else np.inf
    return Fitted(design, covariance, model.cov_type, df, df_t, model.cov_kwds.get("groups"))


def same_rows(smaller: Fitted, larger: Fitted) -> Any:
    """Where the larger model's rows are in the smaller's, if the two can be compared."""
    small, large = smaller.design, larger.design
    rows, other_rows = small.data.index, large.data.index
    order: Any = slice(None)
    same_y = np.array_equal(small.y, large.y)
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
    if not np.allclose(small.weights[order], large.weights, rtol=1e-12, atol=0):
        raise RegressionError("The models have different weights. Fit both with the same ones.")
    if smaller.kind not in ("nonrobust", larger.kind):
        raise RegressionError(
            f"The smaller model has robust or clustered errors ({smaller.kind}) that the larger "
            "lacks, and the test is made with the larger's. Fit both in the same way."
        )
    return order
