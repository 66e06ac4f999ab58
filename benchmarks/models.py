"""`fit`, `influence`, `simulate` and `bootstrap` beside statsmodels and R's boot."""

import io
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf

import helpers as h

from .timing import Row, fastest, random_table


def rows() -> Iterator[Row]:
    yield _fit(100_000, 100, repeats=3, target=2)
    yield _fit(400, 10, repeats=30, target=2)
    for kind in ("weighted", "robust", "clustered"):
        yield _fit(400, 10, repeats=20, target=2, kind=kind)
        yield _fit(1_000_000, 10, repeats=2, target=2, kind=kind)
    yield _influence()
    yield _refits()
    yield from _bootstrap()


def _formula(k: int) -> str:
    return "y ~ " + " + ".join(f"x{j}" for j in range(k))


def _fit(n: int, k: int, repeats: int, target: float, kind: str = "ordinary") -> Row:
    data, formula = random_table(n, k), _formula(k)
    data["w"], data["family"] = np.exp(data["x0"] / 2), np.arange(n) // 10
    options: dict[str, Any] = {
        "weighted": {"weights": "w"},
        "robust": {"robust": True},
        "clustered": {"cluster": "family"},
    }
    covariance: dict[str, Any] = {
        "robust": {"cov_type": "HC3"},
        "clustered": {"cov_type": "cluster", "cov_kwds": {"groups": data["family"]}},
    }

    def plain() -> Any:
        model = (
            smf.wls(formula, data, weights=data["w"])
            if kind == "weighted"
            else smf.ols(formula, data)
        )
        return model.fit(**covariance.get(kind, {})).tvalues

    ours, errors = fastest(lambda: h.fit(formula, data, **options.get(kind, {})).tvalues, repeats)
    theirs, expected = fastest(plain, repeats)
    np.testing.assert_allclose(errors, expected, rtol=1e-7)
    return f"`fit`, {kind}, {n:,} × {k}", "statsmodels", ours, theirs, target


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


def _bootstrap(n: int = 500, k: int = 4, times: int = 10_000) -> Iterator[Row]:
    data, job = random_table(n, k), f"`bootstrap`, {times:,} resamples of {n} × {k}"

    def loop() -> list[Any]:
        model = smf.ols(_formula(k), data)
        drawn = np.random.default_rng(0).integers(n, size=(times, n))
        return [sm.OLS(model.endog[rows], model.exog[rows]).fit().params for rows in drawn]

    ours, table = fastest(lambda: h.bootstrap(h.fit(_formula(k), data), times))
    theirs, expected = fastest(loop, 1)
    np.testing.assert_allclose(table, expected, atol=1e-9)
    yield job, "a loop over `sm.OLS`", ours, theirs, 20

    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(file := Path(folder, "data.csv"), index=False)
        script = Path(__file__).with_name("bootstrap.R")
        printed = subprocess.check_output(["Rscript", script, file, str(times)], text=True)
    seconds, *errors = np.loadtxt(io.StringIO(printed))
    np.testing.assert_allclose(table.std(), errors, rtol=0.05)  # R draws other resamples
    yield job, "R's boot with `lm`", ours, seconds, 20
