"""How uncertain the effects are when the errors are uneven or dependent: the sandwich."""

import numpy as np
from scipy import sparse

from .._formula.design import Design
from ..errors import RegressionError, listing
from .least_squares import Array


def scores(design: Design) -> tuple[Array, Array]:
    """Q, and the weighted residuals. Row i pulls on the effects by their product."""
    root = np.sqrt(design.weights)
    Q = design.solution.basis(design.X)
    Q *= root[:, None]
    return Q, root * design.residuals


def robust_covariance(design: Design) -> Array:
    """HC3: each row's variance is estimated by its own (e / (1 − h))²."""
    Q, residuals = scores(design)
    room = 1 - np.einsum("ij,ij->i", Q, Q)
    if len(alone := design.data.index[room < 1e-10]):
        raise RegressionError(
            f"Robust errors need a residual in every row, and row(s) {listing(alone)} are fitted "
            "exactly, as a row alone in its level is. Merge those levels, or leave the rows out."
        )
    Q *= (residuals / room)[:, None]
    return Q.T @ Q


def clustered_covariance(design: Design) -> tuple[Array, int]:
    """Each cluster's rows pull as one. Also gives the number of clusters."""
    Q, residuals = scores(design)
    pulls = sparse.coo_array((residuals, (design.units, np.arange(len(Q))))) @ Q
    n, clusters = len(Q), len(pulls)
    if clusters < 2:
        raise RegressionError(f"'{design.cluster}' is the same in every row: it has no clusters.")
    correction = clusters / (clusters - 1) * (n - 1) / design.df
    return correction * pulls.T @ pulls, clusters


def refit(Q: Array, residuals: Array, counts: Array, root: Array) -> Array:
    """How the coefficients move when row i is used counts[r, i] times, for each resample r.

    A resample can lack a whole level. A small ridge lets it be solved all the same, and a probe,
    which blows up along whatever is undetermined, finds the coefficients that must be NaN.
    """
    width = Q.shape[1]
    both = np.column_stack([Q, residuals])
    if counts.size * width > len(Q) * both.shape[1] ** 2:  # the products are worth making once
        products = (Q[:, :, None] * both[:, None, :]).reshape(len(Q), -1)
        sums = (counts @ products).reshape(len(counts), width, -1)
    else:
        sums = (Q.T * counts[:, None, :]) @ both
    probe = np.broadcast_to(np.sqrt(np.arange(2, width + 2)), (len(counts), width))
    targets = np.stack([sums[:, :, -1], probe], axis=2)
    moves, blur = (root @ np.linalg.solve(sums[:, :, :-1] + 1e-12 * np.eye(width), targets)).T
    return np.where(abs(blur.T) > 1e7 * np.linalg.norm(root, axis=1), np.nan, moves.T)
