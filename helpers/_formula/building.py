"""Building a design from a formula and a table, or saying all that stands in the way."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import patsy

from .._numerics.least_squares import Array
from ..errors import RegressionError, note, suggestion
from .columns import Unusable, as_table, complete_rows, prepare, tidy
from .design import Design
from .functions import ENVIRONMENT
from .matrix import Factors, Matrix, plain_errors, term_at
from .parsing import quoted, resolve, source_of

MOST_COLUMNS = 5000
MOST_CELLS = 500_000_000  # 4 GB


def build_design(
    formula: str,
    data: Any,
    check: Callable[[Design], None] = lambda design: None,
    *,
    weight: str | None = None,
    cluster: str | None = None,
    quiet: bool = False,
    in_blocks: bool = False,
) -> Design:
    """The design, once it has passed `check`.

    When a term is at fault, the rest is tried without it, so that one refusal can name every fault
    and give a formula that is known to work. With `in_blocks`, X is worked out a few rows at a
    time, which suits a design that is read once or twice and not kept.
    """
    table, names = _table(formula, data)
    apart = [_column_name(name, table) for name in (weight, cluster) if name is not None]
    faults: list[str] = []
    attempt = formula
    while True:
        description = resolve(attempt, names, table.index.names, apart)
        notes: list[str] = []
        try:
            design = _build(description, table, weight, cluster, notes, in_blocks)
            check(design)
            break
        except RegressionError as fault:
            faults.append(str(fault))
            terms = [term for term in description.rhs_termlist if term.factors]
            blamed = [source_of(t) for t in terms if isinstance(fault, Unusable) and fault.hits(t)]
            if len(blamed) in (0, len(terms)):
                raise RegressionError("\n".join(faults)) from None
            attempt = " - ".join([attempt, *blamed])
    if faults:
        mended = min(design.formula_for(design.terms), attempt, key=len)
        raise RegressionError("\n".join([*faults, f"This formula works: {mended!r}"]))
    for message in [] if quiet else notes:
        note(message)
    return design


def one_at_a_time(formula: str, data: Any) -> dict[str, str]:
    """For each column on the right, the formula that has it alone, on the same scale."""
    table, names = _table(formula, data)
    description = resolve(formula, names, table.index.names)
    own: dict[str, dict[str, None]] = {}
    for factor in (factor for term in description.rhs_termlist for factor in term.factors):
        for name in factor.columns:
            source = factor.source if factor.columns == [name] else quoted(name)
            own.setdefault(name, {})[source] = None
    response = source_of(description.lhs_termlist[0])
    return {name: f"{response} ~ {' + '.join(sources)}" for name, sources in own.items()}


def _table(formula: str, data: Any) -> tuple[pd.DataFrame, list[str]]:
    if isinstance(formula, pd.DataFrame):
        raise RegressionError('The formula comes first and the data second: ("y ~ x", data).')
    table = as_table(data)
    return table, list(dict.fromkeys(table.columns))


def _build(
    description: patsy.ModelDesc,
    table: pd.DataFrame,
    weight: str | None,
    cluster: str | None,
    notes: list[str],
    in_blocks: bool,
) -> Design:
    sides = [description.lhs_termlist, description.rhs_termlist]
    factors = [factor for side in sides for term in side for factor in term.factors]
    used = list(dict.fromkeys(name for factor in factors for name in factor.columns))
    rows = prepare(table, used, {name for factor in factors for name in factor.labels}, notes)
    for name in (weight, cluster):
        if name is not None and name not in used:
            rows[name] = tidy(table[name]).array
    rows, gaps = complete_rows(rows, notes)

    with plain_errors():
        left, right = patsy.design_matrix_builders(sides, lambda: [rows], ENVIRONMENT, Factors())
    width = len(right.column_names)
    if width > MOST_COLUMNS or width * len(rows) > MOST_CELLS:
        raise RegressionError(
            f"The model has {width:,} coefficients and {len(rows):,} rows. The limits are "
            f"{MOST_COLUMNS:,} coefficients, and {MOST_CELLS:,} for coefficients times rows. "
            "Use fewer terms or levels, or a sample of the rows."
        )
    if len(left.column_names) != 1 or width == 0:
        raise RegressionError("The formula needs one response and at least one coefficient.")
    if any(re.search(r"\.\w+\(", factor.source) for factor in factors):
        for info in (left, right):
            _refuse_broken_order(info, rows.head(200), rows_are_missing=len(gaps) > 0)
    y, X = Matrix(left, rows)[:][:, 0], Matrix(right, rows)
    if y.min() == y.max():
        raise RegressionError(
            f"'{factors[0].name()}' is {y[0]:g} in all {len(y):,} rows, so there is nothing to "
            "explain. Choose a response that varies, or use more rows."
        )
    weights = as_weights(rows[weight]) if weight else None
    return Design(
        y, X if in_blocks else X[:], rows, description, right, weights, weight, cluster, gaps
    )


def _column_name(name: object, table: pd.DataFrame) -> str:
    if not isinstance(name, str) or (name not in table and re.search(r"[/*(]", name)):
        raise RegressionError(
            "Weights, clusters and groups are given by the name of a column, in quotes. "
            'Add the column first, as in data["w"] = 1 / data["x"].'
        )
    if list(table.columns).count(name) != 1:
        hint = suggestion(name, table)
        raise RegressionError(f"The data need one column called '{name}'. {hint}")
    return name


def as_weights(column: pd.Series) -> Array:
    """A column of weights, which must be finite numbers above 0."""
    weights = pd.to_numeric(column, errors="coerce").to_numpy(float, copy=True)
    if not (valid := (weights > 0) & np.isfinite(weights) & (column.dtype.kind != "M")).all():
        raise RegressionError(
            f"Weights must be numbers above 0, and '{column.name}' is {column[~valid].iloc[0]} in "
            f"row {column.index[~valid][0]}. Correct or remove the {(~valid).sum():,} such row(s)."
        )
    return weights


def _refuse_broken_order(
    info: patsy.DesignInfo, rows: pd.DataFrame, rows_are_missing: bool
) -> None:
    """A term such as x.diff() looks at neighbouring rows, so it is wrong once rows are left out."""
    forward = Matrix(info, rows).unchecked()
    backward = Matrix(info, rows[::-1]).unchecked()[::-1]
    with np.errstate(invalid="ignore"):
        blur = 1e-9 * np.nan_to_num(abs(forward), posinf=0).max(axis=0)
        by_order = ~np.isclose(forward, backward, atol=blur, equal_nan=True).all(axis=0)
    if (broken := by_order & (rows_are_missing | np.isnan(forward).any(axis=0))).any():
        raise RegressionError(
            f"{term_at(info, int(broken.argmax())).name()} looks at neighbouring rows, and some "
            "rows have to be left out. Compute it on the whole table first, as in "
            "data['change'] = data['x'].diff(), and put that column in the formula."
        )
