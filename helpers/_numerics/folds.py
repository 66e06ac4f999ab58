"""Predicting each fold of rows from the others, with two passes over the table."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from .._formula.design import Design
from ..errors import listing, note
from .least_squares import Array, Summary, combine, summarize
from .problem import Problem
from .rank import TOLERANCE, inverse
from .searches import search


def held_out_errors(
    design: Design, whole: Problem, fold_of: np.ndarray, method: str | None
) -> Array:
    """Each row's error, when predicted from the other folds by all the terms or by a search."""
    n, first = len(design.y), int(design.intercept)
    errors, refit = np.empty(n), np.ones(n, bool)
    if not method and fold_of.max() == n - 1:
        # Left out alone, a row is missed by e / (1 − h), unless it is all that there is to go on.
        room = 1 - design.solution.leverage(design.X)
        refit = room < 0.1
        errors[~refit] = design.residuals[~refit] / room[~refit]

    def summary(rows: np.ndarray) -> Summary:
        parts = [summarize(design.X[at], design.y[at], design.intercept) for at in _pieces(rows)]
        return combine(parts) if len(parts) > 1 else parts[0]

    by_fold = np.split(np.argsort(fold_of, kind="stable"), np.bincount(fold_of).cumsum()[:-1])
    folds = [at for at in by_fold if refit[at[0]]]
    done = [] if refit.all() else [summary(np.flatnonzero(~refit))]
    others = _without_each([*map(summary, folds)], done)
    lacking, rows_lacking = np.zeros(len(design.terms), bool), 0
    for held, rest in zip(tqdm(folds, "Predicting folds", leave=False, delay=5), others):
        problem, model = replace(whole, rows=rest), np.ones(len(design.terms), bool)
        if method:
            model = search(problem.less(_unseen_columns(problem, whole)), method)[-1].model
        for at in _pieces(held):
            rows = np.vstack([design.X[at].T[first:], design.y[at]]).T  # column by column
            rows -= rest.means
            errors[at], unknown = _errors(problem, model, rows)
            lacking |= unknown.any(axis=0)
            rows_lacking += unknown.any(axis=1).sum()

    if rows_lacking:
        terms = listing(np.array(list(design.terms))[lacking])
        note(
            f"{rows_lacking:,} held-out row(s) had a level or value of {terms} that "
            "the other folds said too little about, and were predicted without that term."
        )
    return errors


def _pieces(rows: np.ndarray) -> list[np.ndarray]:
    """A fold's rows, a few thousand at a time, so that they are never all copied at once."""
    return np.array_split(rows, 1 + len(rows) // 10_000)


def _without_each(parts: list[Summary], outside: list[Summary]) -> Iterator[Summary]:
    """All but one of the parts, for each in turn. Halving shares the work among them."""
    if len(parts) == 1:
        yield outside[0]
    elif parts:
        left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        yield from _without_each(left, [combine(outside + right)])
        yield from _without_each(right, [combine(outside + left)])


def _unseen_columns(part: Problem, whole: Problem) -> list[int]:
    """Columns that a fold cannot estimate, as for a level that it lacks, though all rows could.

    Left in, one such column would cost a whole category its place in the search.
    """
    unseen: list[int] = []
    for term in range(len(whole.needs)):
        columns = whole.columns(whole.including(whole.kept, term))
        lost = np.setdiff1d(columns, part.independent(columns))
        if len(lost) and whole.first_redundant(columns) is None:
            unseen.extend(lost[whole.owner[lost] == term])
    return unseen


def _errors(problem: Problem, model: np.ndarray, rows: Array) -> tuple[Array, np.ndarray]:
    """The errors in predicting new rows of [X y], and the terms that each row had to do without."""
    columns = problem.columns(model)
    known = problem.independent(columns)
    targets = np.append(np.setdiff1d(columns, known), -1)
    triangle = problem.triangle(np.append(known, targets[:-1]))[: len(known)]
    slopes = inverse(triangle[:, : len(known)]) @ triangle[:, len(known) :]
    recipes = np.zeros((rows.shape[1], len(targets)))
    recipes[known], recipes[targets, range(len(targets))] = -slopes, 1
    misses = rows @ recipes

    # In the fitted rows, each lost column follows from the known ones. Where a new row breaks
    # that rule, its prediction would depend on an accident, such as which level is the base.
    blur = TOLERANCE * (problem.sizes[targets] + problem.sizes[known] @ abs(slopes))
    errors, unknown = misses[:, -1], np.zeros((len(rows), len(model)), bool)
    for column, breaks_rule in zip(targets[:-1], (abs(misses) > blur).T):
        if (these := breaks_rule & ~unknown.any(axis=1)).any():
            term = problem.owner[column]
            smaller = problem.without(model, term)
            errors[these], unknown[these] = _errors(problem, smaller, rows[these])
            unknown[these, term] = True
    return errors, unknown
