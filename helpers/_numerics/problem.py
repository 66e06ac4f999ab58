"""A choice among terms, reduced to a small triangle.

If [X y] = QR, a regression among the columns of the small triangular factor R has the same
coefficients and the same SS_res as it has among the columns of the data. So the rows are read
once, and each candidate model then costs the same however many rows there are.

A model is an array of True and False, with one entry for each term.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import lapack

from .least_squares import Array, Summary
from .rank import first_redundant


@dataclass(frozen=True)
class Problem:
    """All that a search needs to know of the data."""

    rows: Summary
    positions: np.ndarray  # the columns of the summary that are in the running, term by term
    owner: np.ndarray  # for each of the summary's predictors, the number of its term
    needs: np.ndarray  # needs[i, j]: term i is an interaction that contains term j
    kept: np.ndarray  # the terms that every model must have
    criterion: str

    @classmethod
    def of(cls, rows: Summary, terms: list[Any], needs: np.ndarray, criterion: str) -> "Problem":
        """`terms` gives each term's columns in the summary."""
        positions = np.array([column for term in terms for column in term], int)
        owner = np.arange(len(terms)).repeat([len(term) for term in terms])[positions.argsort()]
        return cls(rows, positions, owner, needs, np.zeros(len(terms), bool), criterion)

    @cached_property
    def widths(self) -> np.ndarray:
        """The number of columns in each term."""
        return np.bincount(self.owner[self.positions], minlength=len(self.needs))

    @cached_property
    def sizes(self) -> Array:
        return self.rows.sizes

    @cached_property
    def ss_total(self) -> float:
        return float(self.rows.R[:, -1] @ self.rows.R[:, -1])

    def columns(self, model: np.ndarray) -> np.ndarray:
        """The positions of a model's columns."""
        return self.positions[model[self.owner[self.positions]]]

    def triangle(self, columns: np.ndarray) -> Array:
        """The triangular factor of these columns and y. Its last entry, squared, is SS_res."""
        room = 64 * len(columns) + 1  # enough for LAPACK to work on many columns at once
        packed = lapack.dgeqrf(self.rows.R[:, np.append(columns, -1)], lwork=room)[0]
        return np.triu(packed[: len(columns) + 1])

    def first_redundant(self, columns: np.ndarray, triangle: Array | None = None) -> int | None:
        """Where among these columns the first is that adds nothing to those before it."""
        triangle = self.triangle(columns) if triangle is None else triangle
        return first_redundant(triangle[:-1, :-1], self.sizes[columns])

    def independent(self, columns: np.ndarray) -> np.ndarray:
        """The columns that add something to those before them."""
        while (repeat := self.first_redundant(columns)) is not None:
            columns = np.delete(columns, repeat)
        return columns

    def loss(self, ss_res: Any, k: Any) -> Any:
        """log(SS_res) plus a charge for k slopes: lowest where the criterion is best."""
        n = self.rows.n
        if self.criterion == "adj_r2":
            charge = -np.log(n - k - 1)
        else:
            charge = k * (2 if self.criterion == "aic" else np.log(n)) / n
        # What is left after a perfect fit is rounding error, which no term should get credit for.
        return np.log(np.maximum(ss_res, 1e-20 * self.ss_total or 1e-300)) + charge

    def score(self, ss_res: Any, k: Any) -> Any:
        """The criterion, as `goodness_of_fit` gives it."""
        n = self.rows.n
        if self.criterion == "adj_r2":
            return 1 - ss_res / self.ss_total * (n - 1) / (n - k - 1)
        # As in R, the intercept and σ are charged for too.
        return n * (self.loss(ss_res, k + 2) + np.log(2 * np.pi / n) + 1)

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

    def less(self, columns: Any) -> "Problem":
        """The problem with these columns taken out of the running."""
        return replace(self, positions=self.positions[~np.isin(self.positions, columns)])

    def largest_model(self) -> np.ndarray:
        """Every term, except those that repeat the kept terms and the terms before them."""
        model = (self.widths > 0) | self.kept
        while True:
            columns = np.append(self.columns(self.kept), self.columns(model & ~self.kept))
            if (repeat := self.first_redundant(columns)) is None:
                return model
            model = self.without(model, self.owner[columns[repeat]])
