"""The design: a formula and a table, turned into the response y and the matrix X."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import patsy

from .algebra import Array, LeastSquares
from .columns import as_table, prepare
from .errors import RegressionError
from .formula import resolve
from .transforms import ENVIRONMENT

MOST_COLUMNS = 5000
MOST_CELLS = 500_000_000  # 4 GB


class _KeepAllRows(patsy.NAAction):
    """Incomplete rows have gone already, and patsy would copy every column to drop none."""

    def handle_NA(self, values: list[Any], *_: Any) -> list[Any]:
        return values


_NONE_MISSING = _KeepAllRows(NA_types=[])


@dataclass
class Design:
    y: Array
    X: Array
    data: pd.DataFrame  # the complete rows of the columns that the formula uses
    response: str
    description: patsy.ModelDesc
    info: patsy.DesignInfo

    @property
    def columns(self) -> list[str]:
        return self.info.column_names

    @property
    def intercept(self) -> bool:
        return patsy.INTERCEPT in self.info.terms

    @cached_property
    def terms(self) -> dict[str, slice]:
        """Each term's columns of X, in R's order: as written, with interactions last."""
        ordered = sorted(self.description.rhs_termlist, key=lambda term: len(term.factors))
        return {term.name(): self.info.term_slices[term] for term in ordered if term.factors}

    @cached_property
    def factors(self) -> dict[str, frozenset[str]]:
        """What each term is made of: x:g is made of x and g."""
        terms = {term.name(): term for term in self.info.terms}
        return {name: frozenset(f.name() for f in terms[name].factors) for name in self.terms}

    @cached_property
    def predictors(self) -> dict[str, bool]:
        """Each column that the right-hand side uses, and whether it is used as a category."""
        found: dict[str, bool] = {}
        for factor in (f for term in self.description.rhs_termlist for f in term.factors):
            is_category = self.info.factor_infos[factor].type == "categorical"
            for name in factor.columns:
                is_label = is_category and (name in factor.labels or name == factor.name())
                is_amount = self.data[name].dtype.kind in "iufmM"
                found[name] = found.get(name, False) or is_label or not is_amount
        return found

    @cached_property
    def solution(self) -> LeastSquares:
        return LeastSquares(self.X, self.y, self.intercept)

    def formula_for(self, terms: Iterable[str]) -> str:
        """The formula with just these of its terms."""
        sources = {
            term.name(): ":".join(factor.source for factor in term.factors)
            for term in self.description.rhs_termlist
        }
        right = " + ".join(sources[name] for name in terms) or "1"
        left = self.description.lhs_termlist[0].factors[0].source
        return f"{left} ~ {right}" + ("" if self.intercept else " - 1")


def build_design(formula: str, data: Any) -> Design:
    """Resolve the formula, prepare the table, and compute y and X."""
    if isinstance(formula, pd.DataFrame):
        raise RegressionError('The formula comes first and the data second: ("y ~ x", data).')
    table = as_table(data)
    description = resolve(formula, list(dict.fromkeys(table.columns)), table.index.names)
    sides = [description.lhs_termlist, description.rhs_termlist]
    factors = [factor for side in sides for term in side for factor in term.factors]
    used = dict.fromkeys(name for factor in factors for name in factor.columns)
    table = prepare(table, list(used), {name for factor in factors for name in factor.labels})

    with _plain_errors():
        left, right = patsy.design_matrix_builders(
            sides, lambda: [table], ENVIRONMENT, _NONE_MISSING
        )
    width = len(right.column_names)
    if width > MOST_COLUMNS or width * len(table) > MOST_CELLS:
        raise RegressionError(
            f"The model has {width:,} coefficients and {len(table):,} rows. The limits are "
            f"{MOST_COLUMNS:,} coefficients, and {MOST_CELLS:,} for coefficients times rows. "
            "Use fewer terms or levels, or a sample of the rows."
        )
    if len(left.column_names) != 1 or width == 0:
        raise RegressionError(f"'{formula}' needs one response and at least one coefficient.")
    y, X = matrix(left, table)[:, 0], matrix(right, table)
    if y.min() == y.max():
        raise RegressionError(
            f"'{factors[0].name()}' is {y[0]:g} in all {len(y):,} rows, so there is nothing to "
            "explain. Choose a response that varies, or use more rows."
        )
    return Design(y, X, table, factors[0].name(), description, right)


def matrix(info: patsy.DesignInfo, table: pd.DataFrame) -> Array:
    """The columns of a design for these rows, all of them finite."""
    with _plain_errors():
        X = np.asarray(patsy.build_design_matrices([info], table, NA_action=_NONE_MISSING)[0])
    if len(X) != len(table):
        X = np.ones((len(table), 1))  # an intercept alone
    if not np.isfinite(X.sum()):
        rows, columns = np.nonzero(~np.isfinite(X))
        term = next(t for t, s in info.term_slices.items() if s.start <= columns[0] < s.stop)
        names = [name for factor in term.factors for name in getattr(factor, "columns", [])]
        values = "".join(f", where {name} is {table[name].iloc[rows[0]]}" for name in names)
        cause = "A log needs values above 0. " if "log" in term.name() else ""
        raise RegressionError(
            f"{term.name()} is infinite or undefined in {(columns == columns[0]).sum():,} row(s), "
            f"first in row {table.index[rows[0]]}{values}. {cause}"
            "Correct or remove those rows, or change the term."
        )
    return X


@contextlib.contextmanager
def _plain_errors() -> Iterator[None]:
    """Turn whatever goes wrong inside patsy into a sentence."""
    try:
        with np.errstate(all="ignore"):
            yield
    except Exception as error:
        # patsy's own frames know which factor was being computed.
        term, frame = "The formula", error.__traceback__
        while frame:
            if isinstance(factor := frame.tb_frame.f_locals.get("factor"), patsy.EvalFactor):
                term = f"'{factor.name()}'"
            frame = frame.tb_next
        cause = error.__cause__ or getattr(error, "message", error)
        raise RegressionError(f"{term} cannot be used: {str(cause).rstrip('.')}.") from None
