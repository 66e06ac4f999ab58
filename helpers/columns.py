"""Preparing the table: each column becomes numbers, dates, yes-or-no, or a category."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from .errors import RegressionError, listing, note

MOST_LEVELS = 1000
_LIKE_A_NUMBER = r"\W{0,3}\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\s?[%$€£)]?"
_WITH_A_UNIT = r"-?\d[\d.,]*\s?[^\d\s]{1,8}|(?:USD|EUR|GBP)\s?\d[\d.,]*|\d+:\d\d.*"
_LIKE_A_DATE = r"\d{1,4}[-/. ](?:\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{2,4}.*|[A-Za-z]+ \d\d?, \d{4}"


def as_table(data: Any) -> pd.DataFrame:
    """A DataFrame or a dict of columns, as a DataFrame whose column names are text."""
    if isinstance(data, pd.Series):
        data = data.to_dict()
    if isinstance(data, dict) and all(np.ndim(value) == 0 for value in data.values()):
        data = [data]
    try:
        table = pd.DataFrame(data)
    except (ValueError, TypeError) as error:
        raise RegressionError(
            f"The data must be a DataFrame, or a dict of equally long columns ({error}). "
            "For a file, use read_table."
        ) from None
    names = [str(name).replace("\xa0", " ").strip() for name in table.columns]
    return table.set_axis(names, axis="columns")


def prepare(table: pd.DataFrame, used: Sequence[str], labels: Collection[str]) -> pd.DataFrame:
    """The complete rows of the `used` columns. Those in `labels` were marked with C()."""
    if repeated := set(table.columns[table.columns.duplicated()]) & set(used):
        raise RegressionError(f"Two columns are called {listing(repeated)}. Rename one.")
    if len(table) == 0:
        raise RegressionError("The data have 0 rows. Did a filter leave nothing?")
    columns = {name: _typed(tidy(table[name]), name in labels) for name in used}
    table = _complete_rows(pd.DataFrame(columns, copy=False))
    for name, dtype in table.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype):
            table[name] = table[name].cat.remove_unused_categories()
        elif isinstance(dtype, pd.BooleanDtype):
            table[name] = table[name].astype(bool)
        if name in labels or isinstance(dtype, pd.CategoricalDtype):
            _check_levels(table[name], name in labels)
    return table


def tidy(column: pd.Series) -> pd.Series:
    """The column in the plainest type that holds its values. Text loses its padding."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return _unpadded(column) if infer_dtype(column.cat.categories) == "string" else column
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biufmM":
        return column
    kind = infer_dtype(column)
    if kind == "boolean":
        return column.astype("boolean")
    if kind in ("integer", "floating", "mixed-integer-float", "decimal"):
        return column.astype("Float64").astype(float)
    if kind in ("date", "datetime", "datetime64"):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    if kind == "period":
        return column.dt.to_timestamp()
    text = _unpadded(column.astype("str").astype("category"))
    text.attrs["was_text"] = True
    return text


def _unpadded(column: pd.Series) -> pd.Series:
    """A category of text in which 'a ' is 'a', and a blank is missing."""
    old = column.cat
    labels = old.categories.str.strip()
    levels = labels[labels != ""].unique()
    if old.categories.is_monotonic_increasing and not old.ordered:
        levels = levels.sort_values()
    codes = np.append(levels.get_indexer(labels), -1)[old.codes]
    values = pd.Categorical.from_codes(codes, levels, old.ordered)
    return pd.Series(values, column.index, name=column.name)


def _typed(column: pd.Series, is_label: bool) -> pd.Series:
    """Text that spells numbers or dates is converted, or refused. It never becomes dummies."""
    name, was_text = column.name, column.attrs.pop("was_text", False)
    if was_text and not is_label and len(column.cat.categories):
        column = _from_text(column)
    if column.dtype.kind in "mM" and not is_label:
        since = " since 1 January 1970" if column.dtype.kind == "M" else ""
        note(f"'{name}' is counted in days{since}, so a slope on it is per day.")
    return column


def _from_text(column: pd.Series) -> pd.Series:
    name, text = column.name, column.cat.categories
    as_category = f"If it is a category, write C({name})."

    def recoded(values: pd.Index) -> pd.Series:
        return pd.Series(values.take(column.cat.codes), column.index).where(column.notna())

    if text.str.fullmatch(_LIKE_A_DATE).mean() >= 0.5:
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        if dates.notna().all() and text.str.match(r"\d{4}").all():
            return recoded(dates.tz_localize(None))
        raise RegressionError(
            f"'{name}' holds dates as text, such as '{text[dates.isna().argmax()]}'. Convert it "
            f"with pd.to_datetime, saying whether the day comes first. {as_category}"
        )
    values = pd.to_numeric(text, errors="coerce").astype(float)
    if values.notna().all():
        if (values % 1 == 0).all() and len(text) <= min(20, column.count() / 2):
            raise RegressionError(
                f"'{name}' holds a few whole numbers as text, which could be amounts or codes. "
                f"If they are amounts, convert it with pd.to_numeric. {as_category}"
            )
        note(f"'{name}' holds numbers as text, and was read as numbers. {as_category}")
        return recoded(values)
    like_numbers = f"{_LIKE_A_NUMBER}|{_WITH_A_UNIT}" if len(text) > 8 else _LIKE_A_NUMBER
    is_like = text.str.fullmatch(like_numbers)
    if is_like.mean() >= 0.5 or column.isin(text[is_like]).sum() > column.count() / 2:
        raise RegressionError(
            f"'{name}' looks like numbers but holds {listing(text[values.isna()], most=3)}. "
            f"Correct or blank those cells, or read the file with read_table. {as_category}"
        )
    if len(twins := text[text.str.lower().duplicated(keep=False)]):
        note(f"In '{name}', {listing(twins)} differ only in case and count as different levels.")
    return column


def _complete_rows(table: pd.DataFrame) -> pd.DataFrame:
    missing = table.isna()
    counts, incomplete = missing.sum(), missing.any(axis="columns").to_numpy()
    if not incomplete.any():
        return table
    where = ", ".join(f"{count:,} in '{name}'" for name, count in counts[counts > 0].items())
    if (left := (~incomplete).sum()) < 3:
        raise RegressionError(
            f"Missing values leave only {left} of {len(table):,} rows: {where}. "
            "Leave the emptiest columns out of the formula."
        )
    note(f"Left out {incomplete.sum():,} of {len(table):,} rows for missing values: {where}.")
    return table[~incomplete]


def _check_levels(column: pd.Series, is_marked: bool) -> None:
    counts = column.value_counts()
    mostly_alone = (counts == 1).sum() > len(column) / 2 and len(counts) > 5 and not is_marked
    if mostly_alone or len(counts) > MOST_LEVELS or len(counts) == len(column) > 2:
        raise RegressionError(
            f"'{column.name}' has {len(counts):,} different labels in {len(column):,} rows, so it "
            f"looks like an ID. A category needs several rows a level, and at most {MOST_LEVELS:,} "
            f"levels. Leave it out, as in y ~ . - {column.name}, or merge its levels."
        )
