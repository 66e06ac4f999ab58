"""The linear algebra of least squares, done on centred columns so that it keeps its digits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack, solve_triangular

Array = NDArray[np.float64]

# A column is redundant if the others reproduce it to this share of their own size.
REDUNDANT = 1e-13


def _blocks(X: Array) -> Iterator[slice]:
    """Row blocks that fit the processor's cache, so that a long table is never copied whole."""
    size = max(256, 2**17 // (X.shape[1] + 1))
    return (slice(start, start + size) for start in range(0, len(X) or 1, size))


def triangular_factor(X: Array, y: Array, centre: bool) -> Array:
    """R in [X y] = QR. It holds all that least squares needs to know about the rows."""
    width = X.shape[1] + 1
    means = np.append(X.mean(axis=0), y.mean()) if centre else np.zeros(width)
    R = np.zeros((width, width), order="F")
    for rows in _blocks(X):
        block = np.empty((len(y[rows]), width), order="F")
        block[:, :-1], block[:, -1] = X[rows], y[rows]
        block -= means
        R = lapack.dtpqrt(0, min(width, 8), R, block, overwrite_a=True, overwrite_b=True)[0]
    return R


def redundancy(R: Array, means: Array, n: int) -> tuple[int, NDArray[np.intp]] | None:
    """The first column that earlier ones reproduce, and which of them it takes.

    R is the triangular factor of n rows of the columns, with these means taken out.
    """
    sizes = np.sqrt((R**2).sum(axis=0) + n * means**2)
    for j in range(len(R)):
        parts = np.abs(solve_triangular(R[:j, :j], R[:j, j], check_finite=False)) * sizes[:j]
        if abs(R[j, j]) <= REDUNDANT * (sizes[j] + parts.sum()):
            return j, np.flatnonzero(parts > 1e-7 * (sizes[j] + parts.sum()))
    return None


@dataclass
class LeastSquares:
    """The solution for a design matrix X, whose first column is the intercept if it has one."""

    X: Array
    y: Array
    intercept: bool

    def __post_init__(self) -> None:
        slopes = self.X[:, int(self.intercept) :]
        self.means = slopes.mean(axis=0) * self.intercept
        self.y_mean = self.y.mean() * self.intercept
        self.R = triangular_factor(slopes, self.y, centre=self.intercept)

    @cached_property
    def slopes(self) -> Array:
        return solve_triangular(self.R[:-1, :-1], self.R[:-1, -1])

    @cached_property
    def coefficients(self) -> Array:
        intercept = [self.y_mean - self.means @ self.slopes] if self.intercept else []
        return np.append(intercept, self.slopes)

    @cached_property
    def R_inverse(self) -> Array:
        return solve_triangular(self.R[:-1, :-1], np.eye(len(self.means)))

    @cached_property
    def root(self) -> Array:
        """A matrix that gives (XᵀX)⁻¹ when multiplied by its own transpose."""
        if not self.intercept:
            return self.R_inverse
        top = np.append(len(self.y) ** -0.5, -self.means @ self.R_inverse)
        return np.vstack([top, np.column_stack([np.zeros(len(self.means)), self.R_inverse])])

    def fitted(self, X: Array) -> Array:
        """ŷ for each row of a design matrix."""
        return self.y_mean + np.concatenate([x @ self.slopes for x in self._centred(X)])

    def leverage(self, X: Array) -> Array:
        """xᵀ(XᵀX)⁻¹x for each row. With one predictor, that is 1/n + (x − x̄)²/Sxx."""
        distances = [((x @ self.R_inverse) ** 2).sum(axis=1) for x in self._centred(X)]
        return self.intercept / len(self.y) + np.concatenate(distances)

    def _centred(self, X: Array) -> Iterator[Array]:
        return (X[rows, int(self.intercept) :] - self.means for rows in _blocks(X))
