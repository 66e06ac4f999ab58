"""The numbers of a design matrix. patsy says what each column is, and they are filled in here."""

import contextlib
from collections.abc import Callable, Iterator
from itertools import product
from operator import itemgetter, methodcaller
from typing import Any

import numpy as np
import pandas as pd
import patsy

from .._numerics.least_squares import Array
from ..errors import RegressionError
from .parsing import columns_in


class Factors(patsy.NAAction):
    """Catches the factors' values from patsy, and leaves it no rows to copy or multiply."""

    def __init__(self) -> None:
        super().__init__(NA_types=[])  # incomplete rows have gone already

    def handle_NA(self, values: list[Any], *_: Any) -> list[Any]:
        self.values = values
        return [value[:0] for value in values]


class Matrix:
    """A design matrix that works out only the rows asked for, so it need never be held whole."""

    def __init__(self, info: patsy.DesignInfo, table: pd.DataFrame) -> None:
        self._info, self._table = info, table
        self.shape = (len(table), len(info.column_names))
        with plain_errors():
            patsy.build_design_matrices([info], table, NA_action=(factors := Factors()))
        self._values = dict(zip(info.factor_infos, factors.values))
        self._parts = list(_parts_of_columns(info))

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice | np.ndarray) -> Array:
        """The rows at these positions, all of them finite."""
        X = self.unchecked(rows)
        if not np.isfinite(X).all():
            self.refuse_undefined()
        return X

    @np.errstate(all="ignore")
    def unchecked(self, rows: slice | np.ndarray = slice(None)) -> Array:
        chosen: Callable[[np.ndarray], np.ndarray]
        if isinstance(rows, slice):
            count, chosen = len(range(len(self))[rows]), itemgetter(rows)
        else:
            count, chosen = len(rows), methodcaller("take", rows, axis=0)
        values = {factor: chosen(whole) for factor, whole in self._values.items()}
        X = np.empty((count, self.shape[1]), order="F")
        for column, parts in zip(X.T, self._parts):
            first, *others = [pick(values[factor]) for factor, pick in parts] or [1]
            column[:] = first
            for other in others:
                column *= other
        return X

    def refuse_undefined(self) -> None:
        """Name the first term and row that are not finite."""
        table = self._table
        rows, columns = np.nonzero(~np.isfinite(self.unchecked()))
        term = term_at(self._info, columns[0])
        own = [name for factor in term.factors for name in columns_in(factor, list(table))]
        values = "".join(f", where {name} is {table[name].iloc[rows[0]]}" for name in own)
        cause = "A log needs values above 0. " if "log" in term.name() else ""
        raise RegressionError(
            f"{term.name()} is infinite or undefined in {(columns == columns[0]).sum():,} row(s), "
            f"first in row {table.index[rows[0]]}{values}. {cause}"
            "Correct or remove those rows, or change the term."
        )


def _parts_of_columns(info: patsy.DesignInfo) -> Iterator[tuple[Any, ...]]:
    """Each column is a product: of a numeric factor's column, or a category's dummy, and so on."""
    for subterm in (each for term in info.term_codings.values() for each in term):
        choices = []
        for factor in subterm.factors:
            if coding := subterm.contrast_matrices.get(factor):
                # A row of no level has the code −1, which takes the NaN.
                picks: list[Any] = [np.append(dummy, np.nan).take for dummy in coding.matrix.T]
            else:
                width = info.factor_infos[factor].num_columns
                picks = [itemgetter(np.s_[:, j]) for j in range(width)]
            choices.append([(factor, pick) for pick in picks])
        # The first factor varies fastest.
        yield from (parts[::-1] for parts in product(*choices[::-1]))


def term_at(info: patsy.DesignInfo, column: int) -> patsy.Term:
    return next(term for term, at in info.term_slices.items() if at.start <= column < at.stop)


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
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
        cause = str(error.__cause__ or getattr(error, "message", error)).rstrip(".")
        if "outermost knots" in cause:
            cause = (
                "a B-spline has no values beyond its data. Fit it with room to spare, as in "
                "bs(x, df=4, lower_bound=0, upper_bound=100), or use cr(x, df=4, "
                "constraints='center'), which carries on as a straight line"
            )
        raise RegressionError(f"{term} cannot be used: {cause}.") from None
