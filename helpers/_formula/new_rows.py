"""New rows, made into rows of a fitted design."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .._numerics.least_squares import Array
from ..errors import RegressionError, listing, note
from .columns import as_table, tidy
from .design import Design
from .matrix import Matrix

_UNDO: dict[str, Callable[[Any], Any]] = {
    "log": np.exp,
    "log2": np.exp2,
    "log10": lambda values: 10**values,
    "log1p": np.expm1,
    "sqrt": lambda values: np.maximum(values, 0) ** 2,
}


def new_matrix(design: Design, rows: pd.DataFrame) -> Array:
    """The design matrix for new rows."""
    for factor in design.factors:
        if not factor.columns:
            raise RegressionError(
                f"{factor.name()} is not taken from a column, so new rows cannot supply it. "
                'Fit with helpers.fit and the bare names of columns, as in "y ~ x".'
            )
    # Some of the fitted rows go along. If they come out changed, some term depends on
    # which other rows are present, as x - x.mean() does.
    known = np.linspace(0, len(design.y) - 1, min(len(design.y), 2000)).astype(int)
    kinds = {name: design.data[name].dtype for name in rows if design.predictors.get(name)}
    both = pd.concat([rows.astype(kinds), design.data.iloc[known][rows.columns]])
    X, before = Matrix(design.info, both)[:], design.X[known]
    changed = (np.abs(X[len(rows) :] - before) > 1e-10 * np.abs(before).max(axis=0)).any(axis=0)
    name = design.columns[changed.argmax()]
    if changed.any() and "(" not in name:
        raise RegressionError(f"'{name}' has changed in the table since the fit. Fit it again.")
    if changed.any():
        raise RegressionError(
            f"{name} would be computed afresh from the new rows. Fit "
            "with center(x) or standardize(x), which remember the data, or make it a column."
        )
    return X[: len(rows)]


def untransformed(design: Design) -> tuple[str, Callable[[Any], Any]]:
    """The column behind the response, and the function that leads back to it."""
    response = re.sub(r"""Q\((['"])(.*?)\1\)""", r"\2", design.response)
    if response in design.data:
        return response, lambda values: values
    call = re.fullmatch(r"(?:np\.|numpy\.)?(\w+)\((.*)\)", response)
    if not (call and call[1] in _UNDO and call[2] in design.data):
        raise RegressionError(
            f"original_scale can undo {listing(_UNDO)} of a column, but not {design.response}. "
            "Predict without it, and convert the three columns yourself."
        )
    return call[2], _UNDO[call[1]]


def like_the_data(new: Any, design: Design, weighted: bool) -> pd.DataFrame:
    """The new rows' predictors, and weights if wanted, each in the type that it had in the fit."""
    if isinstance(new, pd.Series) and new.name in design.predictors:
        new = new.to_frame()
    new = as_table([new] if np.isscalar(new) else new)
    wanted = ({design.weight: False} if weighted and design.weight else {}) | design.predictors
    rows = pd.DataFrame(index=new.index)
    for name, is_category in wanted.items():
        if list(new.columns).count(name) != 1:
            raise RegressionError(
                f"The new rows need one column called '{name}'"
                f"{', for their weights' * (name not in design.predictors)}. "
                f"They have {listing(new, 12)}. "
                f'Give them as a DataFrame, or as in {{"{name}": [...]}}.'
            )
        given, old = tidy(new[name]), design.data[name]
        if given.dtype.kind not in "iuf" and not (is_category and given.dtype == "category"):
            given = given.astype(object)
        if is_category:
            levels = {_label(level): level for level in old.unique()}
            ways = levels | {level: level for level in old.unique()}  # 1 finds True
            spelt = {v: ways.get(v, ways.get(_label(v))) for v in given.dropna().unique()}
            values = given.map(spelt.get)
            problem = f"the fit saw only {listing(sorted(levels), 12)}"
        elif old.dtype.kind == "M":
            values = pd.to_datetime(given, format="ISO8601", errors="coerce", utc=True)
            values, problem = values.dt.tz_localize(None), "it needs dates, as in 2024-03-31"
        else:
            values, problem = pd.to_numeric(given, errors="coerce"), "it needs numbers"
            if old.dtype.kind == "m":  # a bare number is a count of days
                spans = pd.to_timedelta(given.where(values.isna()), errors="coerce")
                values = spans.fillna(pd.to_timedelta(values, unit="D"))
        if len(bad := given[values.isna().to_numpy() & given.notna().to_numpy()].unique()):
            raise RegressionError(
                f"'{name}' is {listing(bad)} in the new rows, but {problem}. "
                "Correct or remove those rows."
            )
        rows[name] = values.array
    return rows


def _label(value: object) -> str:
    """A level as text, such that 2, 2.0 and "2" are the same."""
    return str(value).strip().removesuffix(" 00:00:00").removesuffix(".0")


def _rounded(value: object) -> str:
    return _label(float(f"{value:.6g}") if isinstance(value, float) else value)


def note_extrapolation(design: Design, rows: pd.DataFrame, X: Array) -> None:
    """Point out new rows that lie beyond the fitted ones."""
    amounts = [name for name, is_category in design.predictors.items() if not is_category]
    ranges = {name: (design.data[name].min(), design.data[name].max()) for name in amounts}
    outside = [
        f"'{name}' ({_rounded(low)} to {_rounded(high)})"
        for name, (low, high) in ranges.items()
        if not rows[name].between(low, high).all()
    ]
    warning = "That is extrapolation, and the interval does not allow for it."
    if outside:
        outside[4:] = [f"and {len(outside) - 4} more"] * (len(outside) > 4)
        note(f"Some new rows lie outside the fitted range of {', '.join(outside)}. {warning}")
    elif len(amounts) > 1 and len(X):
        farthest = design.solution.leverage(X).max()
        if not design.solution.reaches(design.X, farthest / (1 + 1e-9)):
            mixed = listing(amounts)
            note(f"Some new rows combine {mixed} in a way that no fitted row does. {warning}")


def typical(design: Design, rows: np.ndarray) -> dict[str, Any]:
    """Each predictor's mean or commonest level, in these rows."""
    columns = {name: design.data[name].iloc[rows] for name in design.predictors}
    return {
        name: column.mode().iloc[0] if design.predictors[name] else column.mean()
        for name, column in columns.items()
    }
