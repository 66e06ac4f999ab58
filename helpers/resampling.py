"""Asking how a model would do on other data: simulated, held out, or drawn again from its own."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from ._formula.building import build_design
from ._formula.estimable import check_design
from ._numerics.covariance import refit, scores
from ._numerics.fitted import Model, unpack
from ._numerics.folds import held_out_errors
from ._numerics.searches import search_problem
from ._numerics.threads import one_thread
from .errors import RegressionError, listing, note

MOST_REFITS = 1_000_000


@one_thread()
def simulate(model: Model, times: int = 1000, seed: int = 0) -> pd.DataFrame:
    """Refit a model to many samples that it has made itself.

    Each sample keeps the predictors, and takes y = ŷ + new normal errors of variance s², or s²/w
    for a row of weight w.

    Parameters
    ----------
    model : fitted model
        One with ordinary standard errors, since the errors made are independent and even.
    times : int
        The number of samples, up to a million.
    seed : int
        The same seed gives the same samples.

    Returns
    -------
    DataFrame
        A row for each sample, with its estimates, and its s² as `s_squared`.

    Examples
    --------
    >>> model = h.fit("height ~ father", h.load("galton").query("sex == 'M'"))
    >>> slopes = h.simulate(model, 10_000)["father"]
    >>> print(f"{slopes.mean():.2f} ± {slopes.std():.2f}")
    0.45 ± 0.05
    """
    fitted = unpack(model)
    if fitted.covariance is not None:
        raise RegressionError(
            "simulate makes independent errors of even spread, which robust and clustered errors "
            "do not assume. Use bootstrap, or fit the model with ordinary errors."
        )
    design = fitted.design
    Q, _ = scores(design)  # X, with its columns made perpendicular and of length 1
    rng = _generator(seed)
    rows = []
    for size in _batches(times, len(Q)):
        errors = rng.normal(0, np.sqrt(design.s_squared), (size, len(Q)))
        absorbed = errors @ Q  # the part of the errors that the refit takes for signal
        ss_res = np.einsum("ij,ij->i", errors, errors) - (absorbed**2).sum(axis=1)
        estimates = design.solution.coefficients + absorbed @ design.solution.root.T
        rows.append(np.column_stack([estimates, ss_res / design.df]))
    return pd.DataFrame(np.vstack(rows), columns=[*design.columns, "s_squared"])


@one_thread()
def cross_validate(
    formula: str,
    data: Any,
    folds: int = 10,
    select: str | None = None,
    criterion: str = "adj_r2",
    seed: int = 0,
    groups: str | None = None,
) -> pd.Series:
    """Split the rows into folds, and predict each fold from a fit to the others.

    The n complete rows go to folds `np.random.default_rng(seed).permutation(n) % folds`. Groups,
    in sorted order, are dealt out in the same way. A row whose level the other folds lack is
    predicted without that term, with a note. A spline's knots are placed once, from all the rows.

    Parameters
    ----------
    formula : str
        The model, written as for `fit`, or the candidates if there is a search.
    data : DataFrame or dict of columns
        A row for each observation.
    folds : int
        From 2 up to the number of rows or groups.
    select : "forward", "backward", "both" or "exhaustive", optional
        A search to run afresh for each fold, without sight of it.
    criterion : "adj_r2", "aic" or "bic"
        The score for that search.
    seed : int
        The same seed gives the same folds.
    groups : str, optional
        A column, such as a family. Rows that share a value of it stay in one fold.

    Returns
    -------
    Series
        `n`, `folds`, and the held-out errors' root mean square `rmse` and mean size `mae`, on the
        scale of the formula's left side. `r_squared` = 1 − Σerror²/SS_tot is negative for a model
        that does worse than the mean.

    Examples
    --------
    >>> cars = h.load("cars")
    >>> print(f"{h.cross_validate('mpg ~ . - name', cars, select='forward')['rmse']:.1f}")
    3.4
    """
    if select is None:
        if criterion != "adj_r2":
            raise RegressionError('A criterion is for a search. Name one, as in select="forward".')
        design = build_design(formula, data, check_design, cluster=groups, in_blocks=True)
        problem = design.problem()
    else:
        design = build_design(formula, data, cluster=groups, in_blocks=True)
        problem = search_problem(design, select, criterion, keep=[])

    unit_of = design.units
    units = unit_of.max() + 1
    if not isinstance(folds, Integral) or not 2 <= folds <= units:
        what = f"value(s) of '{groups}'" if groups else "rows"
        raise RegressionError(f"With {units:,} {what}, folds= is a whole number from 2 to {units}.")
    dealt = _generator(seed).permutation(units) % folds
    fold_of = dealt.astype(np.min_scalar_type(folds))[unit_of]
    fewest = len(fold_of) - np.bincount(fold_of).max()
    needed = 2 if select else len(design.columns)
    if fewest < needed:
        raise RegressionError(
            f"With {folds} folds, {fewest} rows are left to fit on, and {needed} are needed. "
            "Use more folds, more rows or fewer terms."
        )

    errors = held_out_errors(design, problem, fold_of, select)
    mean_square = np.mean(errors**2)
    return pd.Series(
        {
            "n": len(errors),
            "folds": folds,
            "rmse": np.sqrt(mean_square),
            "mae": np.mean(abs(errors)),
            "r_squared": 1 - mean_square / design.y.var(),
        }
    )


@one_thread()
def bootstrap(model: Model, times: int = 2000, seed: int = 0) -> pd.DataFrame:
    """Refit a model to many resamples of its own rows, each drawn with replacement.

    If the model has clusters, whole clusters are drawn. Each row keeps its weight, and its values
    of terms such as center(x). The standard deviation of a column estimates that coefficient's
    standard error, and its 2.5% and 97.5% quantiles give an interval.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`.
    times : int
        The number of resamples, up to a million.
    seed : int
        Of n rows, or n clusters in sorted order, the resamples are the rows of
        `np.random.default_rng(seed).integers(n, size=(times, n))`.

    Returns
    -------
    DataFrame
        A row of estimates for each resample. One that a resample cannot give, as when it lacks a
        level, is NaN, with a note.

    Examples
    --------
    >>> model = h.fit("foodexp ~ income", h.load("engel"))
    >>> h.bootstrap(model)["income"].quantile([0.025, 0.975]).round(2).tolist()
    [0.4, 0.59]
    """
    fitted = unpack(model)
    design = fitted.design
    unit_of = fitted.independent_units()
    units = unit_of.max() + 1
    Q, residuals = scores(design)
    rng = _generator(seed)
    moves = []
    for size in _batches(times, len(Q)):
        drawn = rng.integers(units, size=(size, units))
        drawn += units * np.arange(size)[:, None]  # so that one count serves every resample
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(size, units)
        moves.append(refit(Q, residuals, counts.astype(float)[:, unit_of], design.solution.root))
    table = pd.DataFrame(design.solution.coefficients + np.vstack(moves), columns=design.columns)
    lacking = table.isna()
    if lacking.any(axis=None):
        note(
            f"{lacking.any(axis='columns').sum():,} resample(s) lacked the rows to estimate "
            f"{listing(table.columns[lacking.any()])}, and hold NaN there. Merge the rare levels."
        )
    return table


def _generator(seed: int) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise RegressionError(f"A seed is a whole number from 0 up, and {seed!r} is not.") from None


def _batches(times: int, n: int) -> Iterator[int]:
    """How many refits to do at once: enough to be quick, and few enough to fit in memory."""
    if not (isinstance(times, Real) and 1 <= times <= MOST_REFITS):
        raise RegressionError(f"times must be from 1 to {MOST_REFITS:,}, and {times} is not.")
    size = max(1, 2**17 // n)
    for start in tqdm(range(0, int(times), size), "Refitting", leave=False, delay=5):
        yield min(size, int(times) - start)
