"""Stepwise search without refitting: every candidate of a step is scored at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from .least_squares import Array
from .problem import Problem
from .rank import inverse, is_redundant

# Losses closer than this differ only by rounding, and count as a tie.
TIE = 1e-10


class Step(NamedTuple):
    """The moves that were open to a model, and the one made."""

    model: np.ndarray
    slopes: int
    ss_res: float
    moves: Array  # SS_res after each term is added or dropped; NaN where it cannot be
    k: np.ndarray  # the number of slopes after each move
    skipped: np.ndarray  # the terms that were due a turn, but that the data cannot support
    taken: int | None  # None if no move is an improvement


class Leftover(NamedTuple):
    """What is new in each column, given a model, and the recipe that makes it (see `rank`)."""

    residuals: Array
    recipes: Array

    def given(self, columns: np.ndarray) -> "Leftover":
        """What is new once these columns are in the model too."""
        basis, triangle = np.linalg.qr(self.residuals[:, columns])
        along = basis.T @ self.residuals
        used = self.recipes[:, columns] @ inverse(triangle) @ along
        return Leftover(self.residuals - basis @ along, self.recipes - used)

    def after_adding(self, columns: np.ndarray, widths: np.ndarray) -> Array:
        """SS_res after adding each term alone, or NaN for one that has a redundant column."""
        y, starts = self.residuals[:, -1], widths.cumsum() - widths
        with np.errstate(all="ignore"):
            basis, recipes = directions(
                self.residuals[:, columns], widths, self.recipes[:, columns]
            )
            fitted = np.add.reduceat(basis * (y @ basis), starts, axis=1)
            redundant = np.logical_or.reduceat(is_redundant(recipes), starts)
        return np.where(redundant, np.nan, ((y[:, None] - fitted) ** 2).sum(axis=0))


def directions(vectors: Array, widths: np.ndarray, recipes: Array) -> tuple[Array, Array]:
    """Columns made perpendicular and of length 1 within each term, and their recipes to match."""
    lengths = np.sqrt(np.einsum("ij,ij->j", vectors, vectors))
    basis, scaled = vectors / lengths, recipes / lengths
    for end, width in zip(widths.cumsum()[widths > 1], widths[widths > 1]):
        block = slice(end - width, end)
        # np.linalg.qr, without the checks that take ten times as long on so small a block
        packed, scales, *_ = lapack.dgeqrf(vectors[:, block])
        basis[:, block] = lapack.dorgqr(packed, scales)[0]
        if len(recipes):
            triangle = np.triu(packed[:width])
            undo = np.where(triangle.diagonal() == 0, np.nan, inverse(triangle))
            scaled[:, block] = recipes[:, block] @ undo
    return basis, scaled


def cost_of_dropping(triangle: Array, widths: np.ndarray) -> tuple[Array, Array]:
    """The rise in SS_res from dropping each term alone, and the directions only it supplies."""
    # Each row of the inverse is at right angles to every column but its own.
    own = inverse(triangle[:-1, :-1]).T
    basis, _ = directions(own, widths, own[:0])
    return np.add.reduceat((triangle[:-1, -1] @ basis) ** 2, widths.cumsum() - widths), basis


def stepwise(
    problem: Problem, model: np.ndarray, *, add: bool, drop: bool, to_the_end: bool = False
) -> Iterator[Step]:
    """Make the best single move until none helps, or none is left. Earlier terms win a tie."""
    widths, needs = problem.widths, problem.needs
    untouched = Leftover(problem.rows.R, np.diag(problem.sizes))
    new = untouched.given(problem.columns(model))
    while True:
        slopes = widths[model].sum()
        k = slopes + np.where(model, -widths, widths)
        ss_res = float(new.residuals[:, -1] @ new.residuals[:, -1])
        moves = np.full(len(model), np.nan)
        if drop and (present := model & (widths > 0)).any():
            triangle = problem.triangle(problem.columns(model))
            ss_res = triangle[-1, -1] ** 2
            moves[present] = ss_res + cost_of_dropping(triangle, widths[present])[0]
            moves[needs[model].any(axis=0) | problem.kept] = np.nan
        due = add & ~model & (widths > 0) & ~needs[:, ~model].any(axis=1)
        if (room := due & (k < problem.rows.n - 1)).any():
            moves[room] = new.after_adding(problem.columns(room), widths[room])

        # Standing still is listed first, so that it wins a tie.
        allowed = np.isfinite(moves).nonzero()[0]
        staying = np.inf if to_the_end else ss_res
        losses = problem.loss(np.append(staying, moves[allowed]), np.append(slopes, k[allowed]))
        best = np.argmax(losses <= losses.min() + TIE)
        taken = int(allowed[best - 1]) if best else None
        yield Step(model, slopes, ss_res, moves, k, due & np.isnan(moves), taken)
        if taken is None:
            return

        moved = np.arange(len(model)) == taken
        model = model ^ moved
        if model[taken]:
            new = new.given(problem.columns(moved))
        elif add or not model.any():
            new = untouched.given(problem.columns(model))
