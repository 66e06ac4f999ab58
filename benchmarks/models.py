"""`fit`, `influence` and `simulate` beside statsmodels."""

from collections.abc import Iterator

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf

import helpers as h

from .timing import Row, fastest, random_table


def rows() -> Iterator[Row]:
    yield _fit(100_000, 100, repeats=3, target=2)
    yield _fit(400, 10, repeats=30, target=1 / 1.5)
    yield _influence()
    yield _refits()


def _formula(k: int) -> str:
    return "y ~ " + " + ".join(f"x{j}" for j in range(k))


def _fit(n: int, k: int, repeats: int, target: float) -> Row:
    data, formula = random_table(n, k), _formula(k)
    ours, errors = fastest(lambda: h.fit(formula, data).tvalues, repeats)
    theirs, expected = fastest(lambda: smf.ols(formula, data).fit().tvalues, repeats)
    np.testing.assert_allclose(errors, expected, rtol=1e-7)
    return f"`fit`, {n:,} × {k}", "statsmodels `ols`", ours, theirs, target


def _influence() -> Row:
    data, formula = random_table(3000, 10), _formula(10)
    model, plain = h.fit(formula, data), smf.ols(formula, data).fit()
    ours, table = fastest(lambda: h.influence(model), 10)
    theirs, expected = fastest(lambda: plain.get_influence().summary_frame(), 1)
    np.testing.assert_allclose(
        table[["studentized", "leverage", "cooks_d"]],
        expected[["student_resid", "hat_diag", "cooks_d"]],
        rtol=1e-7,
    )
    return "`influence`, 3,000 × 10", "statsmodels `summary_frame`", ours, theirs, 500


def _refits(n: int = 100, times: int = 10_000) -> Row:
    data = random_table(n, 1)

    def loop() -> list[list[float]]:
        model, rng = smf.ols("y ~ x0", data).fit(), np.random.default_rng(0)
        X, line, s = model.model.exog, model.fittedvalues.to_numpy(), np.sqrt(model.scale)
        refits = (sm.OLS(line + rng.normal(0, s, n), X).fit() for _ in range(times))
        return [[*refit.params, refit.scale] for refit in refits]

    ours, table = fastest(lambda: h.simulate(h.fit("y ~ x0", data), times))
    theirs, expected = fastest(loop, 1)
    np.testing.assert_allclose(table, expected, atol=1e-9)
    return f"`simulate`, {times:,} refits of {n} rows", "a loop over `sm.OLS`", ours, theirs, 50
