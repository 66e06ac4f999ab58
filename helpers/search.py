"""Stepwise search without refitting.

If [X y] = QR, a regression among the columns of the small triangular factor R has the same
coefficients and the same SS_res as it has among the columns of the data. So the rows are read
once, and each candidate model then costs the same however many rows there are.

A model is an array of True and False, with one entry for each term.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

# A column is redundant if less than this share of its length is new. It is the limit of R's `lm`.
REDUNDANT = 1e-7
# Losses closer than this differ only by rounding, and count as a tie.
TIE = 1e-10


@dataclass(frozen=True)
class Problem:
    """All that a search needs to know of the data."""

    factor: np.ndarray  # R of the centred [X y], with every column scaled to length 1
    owner: np.ndarray  # for each column of X, the number of its term
    needs: np.ndarray  # needs[i, j]: term i is an interaction that contains term j
    n: int
    criterion: str

    @property
    def widths(self) -> np.ndarray:
        """The number of columns in each term."""
        return np.bincount(self.owner, minlength=len(self.needs))

    def columns(self, model: np.ndarray) -> np.ndarray:
        """The positions of a model's columns."""
        return model[self.owner].nonzero()[0]

    def triangle(self, columns: np.ndarray) -> np.ndarray:
        """The triangular factor of these columns and y. Its last entry, squared, is 1 − R²."""
        return np.asarray(np.linalg.qr(self.factor[:, np.append(columns, -1)], mode="r"))

    def loss(self, unexplained: np.ndarray | float, k: np.ndarray | int) -> np.ndarray:
        """log(1 − R²) plus a charge for k slopes: lowest where the criterion is best."""
        if self.criterion == "adj_r2":
            charge = -np.log(self.n - k - 1)
        else:
            charge = k * (2 if self.criterion == "aic" else np.log(self.n)) / self.n
        # What is left after a perfect fit is rounding error, which no term should get credit for.
        return np.log(np.maximum(unexplained, 1e-20)) + charge

    def without(self, model: np.ndarray, term: int) -> np.ndarray:
        """The model less one term, and less every interaction that contains it."""
        smaller = model & ~self.needs[:, term]
        smaller[term] = False
        return smaller

    def including(self, model: np.ndarray, term: int) -> np.ndarray:
        """The model with one more term, and with every term that this one contains."""
        larger = model | self.needs[term]
        larger[term] = True
        return larger

    def less(self, columns: np.ndarray) -> "Problem":
        """The problem with these columns taken out of the running."""
        factor, owner = np.delete(self.factor, columns, axis=1), np.delete(self.owner, columns)
        return replace(self, factor=factor, owner=owner)

    def independent(self, columns: np.ndarray) -> np.ndarray:
        """The columns that add something to those before them."""
        while (repeat := first_redundant(self.triangle(columns))) is not None:
            columns = np.delete(columns, repeat)
        return columns


class Step(NamedTuple):
    """The moves that were open to a model, and the one made."""

    model: np.ndarray
    unexplained: float  # 1 − R² of the model
    moves: np.ndarray  # 1 − R² after each term is added or dropped; NaN where it cannot be
    k: np.ndarray  # the number of slopes after each move
    skipped: np.ndarray  # the terms that were due a turn, but that the data cannot support
    taken: int | None  # None if no move is an improvement


def first_redundant(triangle: np.ndarray) -> int | None:
    """The position of the first predictor that adds nothing to those before it."""
    redundant = (abs(triangle.diagonal()[:-1]) < REDUNDANT).nonzero()[0]
    return int(redundant[0]) if len(redundant) else None


def directions(vectors: np.ndarray, widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Columns made orthonormal within each term, and the length of each one's new part."""
    lengths = np.sqrt((vectors**2).sum(axis=0))
    basis = vectors / np.where(lengths > 0, lengths, 1)
    for end, width in zip(widths.cumsum()[widths > 1], widths[widths > 1]):
        block = slice(end - width, end)
        basis[:, block], triangle = np.linalg.qr(vectors[:, block])
        lengths[block] = abs(triangle.diagonal())
    return basis, lengths


def leftover(factor: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The residuals of every column, when regressed on the given ones."""
    basis = np.linalg.qr(factor[:, columns]).Q
    return factor - basis @ (basis.T @ factor)


def after_adding(residuals: np.ndarray, columns: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """1 − R² after adding each term alone, or NaN for one that has a redundant column."""
    basis, lengths = directions(residuals[:, columns], widths)
    y, starts = residuals[:, -1], widths.cumsum() - widths
    fitted = np.add.reduceat(basis * (y @ basis), starts, axis=1)
    unexplained = ((y[:, None] - fitted) ** 2).sum(axis=0)
    return np.where(np.minimum.reduceat(lengths, starts) < REDUNDANT, np.nan, unexplained)


def cost_of_dropping(triangle: np.ndarray, widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The R² lost by dropping each term alone, and the directions that only it supplies."""
    from scipy.linalg.lapack import dtrtri

    # Each row of the inverse is at right angles to every column but its own.
    basis, _ = directions(dtrtri(triangle[:-1, :-1])[0].T, widths)
    return np.add.reduceat((triangle[:-1, -1] @ basis) ** 2, widths.cumsum() - widths), basis


def largest_model(problem: Problem) -> np.ndarray:
    """Every term, except those that repeat the terms before them."""
    model = problem.widths > 0
    while (repeat := first_redundant(problem.triangle(problem.columns(model)))) is not None:
        model = problem.without(model, problem.owner[problem.columns(model)[repeat]])
    return model


def stepwise(problem: Problem, model: np.ndarray, *, add: bool, drop: bool) -> Iterator[Step]:
    """Make the best single move until none helps. A tie goes to the earlier term."""
    widths, needs = problem.widths, problem.needs
    residuals = leftover(problem.factor, problem.columns(model))
    while True:
        slopes = widths[model].sum()
        k = slopes + np.where(model, -widths, widths)
        unexplained = residuals[:, -1] @ residuals[:, -1]
        moves = np.full(len(model), np.nan)

        due = add & ~model & (widths > 0) & ~needs[:, ~model].any(axis=1)
        if (room := due & (k < problem.n - 1)).any():
            moves[room] = after_adding(residuals, problem.columns(room), widths[room])
        if drop and model.any():
            costs, _ = cost_of_dropping(problem.triangle(problem.columns(model)), widths[model])
            moves[model] = unexplained + costs
            moves[needs[model].any(axis=0)] = np.nan

        # Standing still is listed first, so that it wins a tie.
        allowed = np.isfinite(moves).nonzero()[0]
        losses = problem.loss(np.append(unexplained, moves[allowed]), np.append(slopes, k[allowed]))
        best = np.argmax(losses <= losses.min() + TIE)
        taken = int(allowed[best - 1]) if best else None
        yield Step(model, unexplained, moves, k, due & np.isnan(moves), taken)
        if taken is None:
            return

        moved = np.arange(len(model)) == taken
        model = model ^ moved
        if model[taken]:
            residuals = leftover(residuals, problem.columns(moved))
        else:
            residuals = leftover(problem.factor, problem.columns(model))
