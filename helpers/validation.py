"""Cross-validation: how well a model predicts rows that it was not fitted on."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from .algebra import triangular_factor
from .checks import check_design
from .design import Design, build_design
from .errors import RegressionError, listing, note
from .search import Problem
from .selection import Reduced, check_search, positions, problem_of, search


def cross_validate(
    formula: str,
    data: Any,
    folds: int = 10,
    select: str | None = None,
    criterion: str = "adj_r2",
    seed: int = 0,
) -> pd.Series:
    """Predict each fold of rows from the other folds: `n`, `folds`, `rmse`, `mae`, `r_squared`.

    The errors are on the scale of the formula's left side, and `r_squared` = 1 − Σerror²/SS_tot
    is negative for a model that does worse than the mean. `select` names a method of
    `helpers.select`, to be run afresh for each fold, without sight of it.

    The complete rows go to folds `np.random.default_rng(seed).permutation(n) % folds`.
    """
    design = build_design(formula, data)
    n = len(design.y)
    if not isinstance(folds, Integral) or not 2 <= folds <= n:
        raise RegressionError(f"With {n:,} rows, folds= is a whole number from 2 to {n:,}.")
    if select is None and criterion != "adj_r2":
        raise RegressionError('A criterion is for a search. Name one too, as in select="forward".')
    if select is None:
        check_design(design)
    else:
        check_search(design, select, criterion)
    needed = 2 if select else design.X.shape[1]
    if (fewest := n - np.ceil(n / folds)) < needed:
        raise RegressionError(
            f"With {folds} folds, {fewest:.0f} rows are left to fit on, and {needed} are needed. "
            "Use more folds, more rows or fewer terms."
        )

    fold_of = np.random.default_rng(seed).permutation(n) % folds
    whole = problem_of(design, criterion)[0] if select else None
    errors, unknown = np.empty(n), np.zeros((n, len(design.terms)), bool)
    for fold, others in enumerate(_without_each_fold(design, fold_of)):
        held = fold_of == fold
        problem, means, scales = problem_of(design, criterion, others)
        model = np.ones(len(design.terms), bool)
        if select and whole:
            model = search(problem.less(_unseen_columns(problem, whole)), select)[-1].model
        scaled_errors, unknown[held] = _errors(
            problem, model, (_rows(design, held) - means) / scales
        )
        errors[held] = scaled_errors * scales[-1]

    if unknown.any():
        terms = listing(np.array(list(design.terms))[unknown.any(axis=0)])
        note(
            f"{unknown.any(axis=1).sum():,} held-out row(s) had a level or value of {terms} that "
            "the other folds said too little about, and were predicted without that term."
        )
    mean_square = np.mean(errors**2)
    return pd.Series(
        {
            "n": n,
            "folds": folds,
            "rmse": np.sqrt(mean_square),
            "mae": np.mean(abs(errors)),
            "r_squared": 1 - mean_square / design.y.var(),
        }
    )


def _without_each_fold(design: Design, fold_of: np.ndarray) -> Iterator[Reduced]:
    """The other folds' rows, for each fold in turn. The table is passed over only once."""
    sizes, means, blocks = np.bincount(fold_of), [], []
    for fold in range(len(sizes)):
        held = np.flatnonzero(fold_of == fold)
        rows = np.column_stack([design.X[held, int(design.intercept) :], design.y[held]])
        means.append(rows.mean(axis=0) * design.intercept)
        blocks.append(np.linalg.qr(rows - means[-1]).R)
    within, centres = np.vstack(blocks), np.array(means)
    owner = np.arange(len(sizes)).repeat([len(block) for block in blocks])
    for fold in range(len(sizes)):
        # A sum of squares is that within the folds, plus that of the folds' means.
        weights = np.where(np.arange(len(sizes)) == fold, 0, sizes)
        mean = weights @ centres / weights.sum()
        rows = np.vstack([within[owner != fold], np.sqrt(weights)[:, None] * (centres - mean)])
        yield triangular_factor(rows[:, :-1], rows[:, -1], centre=False), mean, int(weights.sum())


def _rows(design: Design, rows: np.ndarray) -> np.ndarray:
    return np.column_stack([design.X[rows][:, positions(design, design.terms)], design.y[rows]])


def _unseen_columns(part: Problem, whole: Problem) -> np.ndarray:
    """Columns that a fold cannot estimate, as for a level that it lacks, though all rows could.

    Left in, one such column would cost a whole category its place in the search.
    """
    unseen: list[int] = []
    nothing = np.zeros(len(whole.needs), bool)
    for term in range(len(nothing)):
        columns = whole.columns(whole.including(nothing, term))
        lost = np.setdiff1d(columns, part.independent(columns))
        if len(lost) and len(whole.independent(columns)) == len(columns):
            unseen.extend(lost[whole.owner[lost] == term])
    return np.array(unseen, int)


def _errors(problem: Problem, model: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The errors in predicting new rows of [X y], and the terms that each row had to do without."""
    columns = problem.columns(model)
    known = problem.independent(columns)
    lost = np.setdiff1d(columns, known)
    targets = np.append(lost, -1)
    slopes = np.linalg.lstsq(problem.factor[:, known], problem.factor[:, targets])[0]
    misses = rows[:, targets] - rows[:, known] @ slopes

    # In the fitted rows, each lost column follows from the known ones. Where a new row breaks
    # that rule, its prediction would depend on an accident, such as which level is the base.
    errors, unknown = misses[:, -1], np.zeros((len(rows), len(model)), bool)
    for column, breaks_rule in zip(lost, abs(misses.T) > 1e-6):
        if (these := breaks_rule & ~unknown.any(axis=1)).any():
            term = problem.owner[column]
            errors[these], unknown[these] = _errors(
                problem, problem.without(model, term), rows[these]
            )
            unknown[these, term] = True
    return errors, unknown
