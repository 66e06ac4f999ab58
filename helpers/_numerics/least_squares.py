"""The linear algebra of least squares, done on centred columns so that it keeps its digits."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, lapack, solve_triangular

Array = NDArray[np.float64]


class Summary(NamedTuple):
    """All that least squares needs to know of some rows of [X y], leaving out the intercept."""

    R: Array  # the centred rows are QR, where Q's columns are perpendicular and of length 1
    means: Array  # what was taken out to centre them: zeros, if there is no intercept
    n: float  # the number of rows, or their total weight

    @property
    def sizes(self) -> Array:
        """The length of each column before it was centred."""
        return np.sqrt((self.R**2).sum(axis=0) + self.n * self.means**2)


def _blocks(X: Array) -> Iterator[slice]:
    """Row blocks that fit the processor's cache, so that a long table is never copied whole."""
    size = max(256, 2**17 // (X.shape[1] + 1))
    return (slice(start, start + size) for start in range(0, len(X) or 1, size))


def summarize(X: Array, y: Array, intercept: bool, weights: Array | None = None) -> Summary:
    """Reduce the rows to a triangle. If there is an intercept, it is the first column of X."""
    width, step = X.shape[1] + 1, 1 + len(y) // 1000
    shift = intercept * np.append(X[::step].mean(axis=0), y[::step].mean())
    shift[0] = 0
    R = np.zeros((width, width), order="F")
    together = min(width, 8 if width < 200 else 32)  # columns that LAPACK reduces in one step
    for rows in _blocks(X):
        block = np.empty((len(y[rows]), width), order="F")
        block[:, :-1], block[:, -1] = X[rows], y[rows]
        block -= shift
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        R = lapack.dtpqrt(0, together, R, block, overwrite_a=True, overwrite_b=True)[0]
    n = len(y) if weights is None else weights.sum()
    if not intercept:
        return Summary(R, shift, n)
    # The shift centred the columns roughly, and the intercept's row has taken out the rest.
    return Summary(R[1:, 1:], shift[1:] + R[0, 1:] / R[0, 0], n)


def combine(parts: list[Summary]) -> Summary:
    """The summary of all these rows: squares within the parts, plus those of the parts' means."""
    counts, means = np.array([part.n for part in parts]), np.array([part.means for part in parts])
    mean = counts @ means / counts.sum()
    between = np.sqrt(counts)[:, None] * (means - mean)
    rows = np.vstack([*(part.R for part in parts), between])
    return Summary(np.asarray(np.linalg.qr(rows, mode="r")), mean, counts.sum())


class LeastSquares:
    """The solution for y on X, with the intercept's column included: X = QR.

    The `effects`, Qᵀy, are the coefficients of the perpendicular columns of Q. Their squares are
    sums of squares, and in the ordinary model they are independent, each of variance σ².
    """

    def __init__(self, X: Array, y: Array, intercept: bool, weights: Array | None = None) -> None:
        self.intercept = int(intercept)
        self.summary = summarize(X, y, intercept, weights)
        centred, means, n = self.summary
        self.ss_res, self.ss_total = centred[-1, -1] ** 2, centred[:, -1] @ centred[:, -1]
        whole = np.pad(centred, (self.intercept, 0))
        if intercept:
            whole[0] = np.sqrt(n) * np.append(1, means)
        self.R, self.effects = whole[:-1, :-1], whole[:-1, -1]

    @cached_property
    def coefficients(self) -> Array:
        return solve_triangular(self.R, self.effects)

    @cached_property
    def root(self) -> Array:
        """R⁻¹, which gives (XᵀX)⁻¹ when multiplied by its own transpose."""
        return solve_triangular(self.R, np.eye(len(self.R)))

    def fitted(self, X: Array) -> Array:
        """ŷ for each row of a design matrix."""
        at_means = self.coefficients.copy()
        at_means[: self.intercept] = self.summary.means[-1]
        return np.concatenate([rows @ at_means for rows in self._centred(X)])

    def basis(self, X: Array) -> Array:
        """XR⁻¹: each row of a design matrix in terms of the columns of Q."""
        return np.vstack(list(self._basis(X)))

    def leverage(self, X: Array) -> Array:
        """xᵀ(XᵀX)⁻¹x for each row. With one predictor, that is 1/n + (x − x̄)²/Sxx."""
        return np.concatenate(list(self._leverage(X)))

    def reaches(self, X: Array, leverage: float) -> bool:
        """Whether any row has this much leverage. The search stops at the first that does."""
        return any(block.max() >= leverage for block in self._leverage(X))

    def _leverage(self, X: Array) -> Iterator[Array]:
        return (np.einsum("ij,ij->i", q, q) for q in self._basis(X))

    def _basis(self, X: Array) -> Iterator[Array]:
        root = self.root.copy(order="F")
        root[: self.intercept, 1:] = 0  # centring has done the intercept's work
        # rows @ root, with half the work, as root is a triangle
        return (blas.dtrmm(1, root, rows, side=1, overwrite_b=True) for rows in self._centred(X))

    def _centred(self, X: Array) -> Iterator[Array]:
        means = np.pad(self.summary.means[:-1], (self.intercept, 0))
        return (X[rows] - means for rows in _blocks(X))
