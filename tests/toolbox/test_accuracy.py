"""`fit` against exact rational arithmetic, on designs that defeat ordinary solvers."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import helpers as h

pytestmark = pytest.mark.filterwarnings("ignore::helpers.RegressionNote")


def exact_fit(columns, y):
    """Coefficients and standard errors, by Gauss-Jordan elimination on fractions."""
    X = np.array([[Fraction(1)] * len(y), *columns], dtype=object).T
    y, p = np.array([Fraction(value) for value in y]), X.shape[1]
    table = np.column_stack([X.T @ X, X.T @ y, np.eye(p, dtype=int).astype(object)])
    for i in range(p):
        table[i] = table[i] / table[i, i]
        for j in set(range(p)) - {i}:
            table[j] = table[j] - table[j, i] * table[i]
    residuals = y - X @ table[:, p]
    variances = np.diag(table[:, p + 1 :]) * (residuals @ residuals) / (len(y) - p)
    return table[:, p].astype(float), np.sqrt(variances.astype(float))


@pytest.mark.parametrize(
    ("low", "high", "degree"),
    [(-9, -3, 9), (0, 20, 7), (1990, 2025, 3), (1.7e12, 1.71e12, 2), (1e-9, 2e-9, 4)],
)
def test_polynomials_keep_every_term_and_six_digits(low, high, degree):
    rng = np.random.default_rng(degree)
    x = rng.uniform(low, high, 60)
    y = np.sin(9 * (x - low) / (high - low)) + rng.normal(0, 0.01, 60)
    powers = range(1, degree + 1)
    model = h.fit("y ~ " + " + ".join(f"I(x**{p})" for p in powers), {"x": x, "y": y})
    params, errors = exact_fit([[Fraction(v) ** p for v in x] for p in powers], y)
    assert model.df_resid == 59 - degree
    np.testing.assert_allclose(model.params, params, rtol=1e-6)
    np.testing.assert_allclose(model.bse, errors, rtol=1e-6)


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(-12, 12), st.integers(0, 7))
def test_any_units_and_offsets(seed, k, scale, offset):
    rng = np.random.default_rng(seed)
    base = rng.normal(size=(15, k))
    data = pd.DataFrame((base + 10.0**offset) * 10.0 ** (scale * rng.uniform(size=k)))
    data = data.add_prefix("x").assign(y=base.sum(axis=1) + rng.normal(size=15))
    model = h.fit("y ~ .", data)
    params, errors = exact_fit([[Fraction(v) for v in data[f"x{j}"]] for j in range(k)], data["y"])
    np.testing.assert_allclose(model.params / errors, params / errors, atol=1e-7)
    np.testing.assert_allclose(model.bse, errors, rtol=1e-7)
    assert h.influence(model)["leverage"].sum() == pytest.approx(k + 1)


@given(st.integers(0, 10**6), st.integers(0, 9), st.sampled_from([8, 200, 20_000]))
def test_a_redundant_column_is_refused_at_any_offset(seed, offset, n):
    start, length, y = np.random.default_rng(seed).normal(size=(3, n))
    start += 10.0**offset
    with pytest.raises(h.RegressionError, match="'length' is redundant.*'start' and 'end'"):
        h.fit("y ~ .", {"y": y, "start": start, "end": start + length, "length": length})


def test_simulated_refits_are_those_of_a_statsmodels_loop():
    model = h.fit("mpg ~ weight + C(origin)", h.load("cars"))
    errors = np.random.default_rng(3).normal(0, np.sqrt(model.scale), (700, 392))
    refits = h.simulate(model, 700, seed=3)
    for row in (0, 699):
        refit = sm.OLS(model.fittedvalues + errors[row], model.model.exog).fit()
        np.testing.assert_allclose(refits.loc[row], [*refit.params, refit.scale], rtol=1e-8)
