"""Predictions for new rows, with their intervals."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .algebra import Array
from .columns import as_table, tidy
from .design import Design, matrix
from .errors import RegressionError, listing, note, suggestion
from .fitting import Model, design_of
from .tables import t_multiplier

_UNDO: dict[str, Callable[[Any], Any]] = {
    "log": np.exp,
    "log2": np.exp2,
    "log10": lambda values: 10**values,
    "log1p": np.expm1,
    "sqrt": lambda values: np.maximum(values, 0) ** 2,
}


def predict(
    model: Model,
    new: Any,
    interval: str = "prediction",
    level: float = 0.95,
    original_scale: bool = False,
) -> pd.DataFrame:
    """`fit`, `lower` and `upper` for each row of `new`, a DataFrame or a dict.

    For a new observation the interval is fit ± t · s · √(1 + h), where h is the row's leverage.
    `interval="confidence"` gives the interval for the mean, fit ± t · s · √h.
    `original_scale=True` undoes a log of the response, which makes `fit` a median.
    """
    design = design_of(model)
    if isinstance(new, pd.Series) and new.name in design.predictors:
        new = new.to_frame()
    rows = _like_the_data(as_table([new] if np.isscalar(new) else new), design)
    complete = rows.notna().all(axis="columns").to_numpy()
    X = new_matrix(design, rows[complete])
    table = np.full((len(rows), 3), np.nan)
    table[complete] = bounds(model, X, interval, level)
    if original_scale:
        table = inverse(design)[1](table)
    if not complete.all():
        missing = listing(rows.columns[rows.isna().any()])
        note(f"{(~complete).sum():,} new row(s) have no prediction, for lack of {missing}.")
    _note_extrapolation(design, rows[complete], X)
    return pd.DataFrame(table, rows.index, ["fit", "lower", "upper"])


def bounds(model: Model, X: Array, interval: str, level: float) -> Array:
    """The fit and the two ends of its interval, for each row of a design matrix."""
    if interval not in (kinds := ["prediction", "confidence"]):
        raise RegressionError(f"There is no '{interval}' interval. {suggestion(interval, kinds)}")
    solution = design_of(model).solution
    variance = model.scale * solution.leverage(X)
    if model.cov_type != "nonrobust":
        variance = (X @ np.asarray(model.cov_params()) * X).sum(axis=1)
    variance += model.scale * (interval == "prediction")
    margin = t_multiplier(level, model.df_resid) * np.sqrt(variance)
    return solution.fitted(X)[:, None] + np.outer(margin, [0, -1, 1])


def new_matrix(design: Design, rows: pd.DataFrame) -> Array:
    """The design matrix for new rows."""
    for factor in design.info.factor_infos:
        if not factor.columns:
            raise RegressionError(
                f"{factor.name()} is not taken from a column, so new rows cannot supply it. "
                'Fit with helpers.fit and the bare names of columns, as in "y ~ x".'
            )
    # Some of the fitted rows go along. If they come out changed, some term depends on
    # which other rows are present, as x - x.mean() does.
    known = np.linspace(0, len(design.y) - 1, min(len(design.y), 2000)).astype(int)
    both = pd.concat([rows.astype(_dtypes(design, rows)), design.data.iloc[known][rows.columns]])
    X, before = matrix(design.info, both), design.X[known]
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


def _dtypes(design: Design, rows: pd.DataFrame) -> dict[str, Any]:
    return {name: design.data[name].dtype for name in rows if design.predictors[name]}


def inverse(design: Design) -> tuple[str, Callable[[Any], Any]]:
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


def _like_the_data(new: pd.DataFrame, design: Design) -> pd.DataFrame:
    """The predictors of the new rows, each in the type that it had in the fit."""
    rows = pd.DataFrame(index=new.index)
    for name, is_category in design.predictors.items():
        if list(new.columns).count(name) != 1:
            raise RegressionError(
                f"The new rows need one column called '{name}'. They have {listing(new, 12)}. "
                f'Give them as a DataFrame, or as in {{"{name}": [...]}}.'
            )
        given, old = tidy(new[name]), design.data[name]
        if given.dtype.kind not in "iuf" and not (is_category and given.dtype == "category"):
            given = given.astype(object)
        if is_category:
            levels = {_label(level): level for level in old.unique()}
            ways = levels | {level: level for level in old.unique()}  # 1 finds True
            spelt = {v: ways.get(v, ways.get(_label(v))) for v in given.dropna().unique()}
            values, problem = (
                given.map(spelt.get),
                f"the fit saw only {listing(sorted(levels), 12)}",
            )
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


def _note_extrapolation(design: Design, rows: pd.DataFrame, X: Array) -> None:
    amounts = [name for name in rows if not design.predictors[name]]
    ranges = {name: (design.data[name].min(), design.data[name].max()) for name in amounts}
    outside = [
        f"'{name}' ({_rounded(low)} to {_rounded(high)})"
        for name, (low, high) in ranges.items()
        if not rows[name].between(low, high).all()
    ]
    if outside:
        outside[4:] = [f"and {len(outside) - 4} more"] * (len(outside) > 4)
        note(
            f"Some new rows lie outside the fitted range of {', '.join(outside)}. "
            "That is extrapolation, and the interval does not allow for it."
        )
    elif len(amounts) > 1 and len(X):
        leverage = design.solution.leverage
        if leverage(X).max() > leverage(design.X).max() * (1 + 1e-9):
            note(
                f"Some new rows combine {listing(amounts)} in a way that no fitted row does. "
                "That is extrapolation, and the interval does not allow for it."
            )
