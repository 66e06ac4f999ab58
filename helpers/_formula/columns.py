"""Preparing the table: each column becomes numbers, dates, yes-or-no, or a category."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..errors import RegressionError, listing

MOST_LEVELS = 1000
_LIKE_A_NUMBER = r"\W{0,3}\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\s?[%$€£)]?"
_WITH_A_UNIT = r"-?\d[\d.,]*\s?[^\d\s]{1,8}|(?:USD|EUR|GBP)\s?\d[\d.,]*|\d+:\d\d.*"
_LIKE_A_DATE = r"\d{1,4}[-/. ](?:\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{2,4}.*|[A-Za-z]+ \d\d?, \d{4}"


class Unusable(RegressionError):
    """A refusal that leaving out these columns or terms would mend."""

    def __init__(self, message: str, *names: object, are_terms: bool = False) -> None:
        super().__init__(message)
        self.names, self.are_terms = set(names), are_terms

    def hits(self, term: Any) -> bool:
        """Whether this term is among those at fault, or uses a column that is."""
        columns = [name for factor in term.factors for name in factor.columns]
        return not self.names.isdisjoint([term.name()] if self.are_terms else columns)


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


def prepare(
    table: pd.DataFrame, used: Sequence[str], labels: Collection[str], notes: list[str]
) -> pd.DataFrame:
    """The `used` columns, each in its type. Those in `labels` were marked with C()."""
    if repeated := set(table.columns[table.columns.duplicated()]) & set(used):
        raise RegressionError(f"Two columns are called {listing(repeated)}. Rename one.")
    if len(table) == 0:
        raise RegressionError("The data have 0 rows. Did a filter leave nothing?")
    columns = {name: _typed(tidy(table[name]), name in labels, notes) for name in used}
    return pd.DataFrame(columns, copy=False)


def complete_rows(table: pd.DataFrame, notes: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that have every value, and a table of what each of the others lacks."""
    gaps = table.isna()
    incomplete = gaps.to_numpy().any(axis=1)
    gaps = gaps[incomplete]
    if len(gaps):
        notes.append(
            f"Left out {len(gaps):,} of {len(table):,} rows for missing values: {_count(gaps)}."
        )
        table = table[~incomplete].copy(deep=False)  # or pandas 2 warns of a write to a slice
        refuse_gaps(gaps, len(table), needed=3)
    for name, dtype in table.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype):
            table[name] = used_levels(table[name])
        elif isinstance(dtype, pd.BooleanDtype):
            table[name] = table[name].astype(bool)
    return table, gaps


def used_levels(column: Any) -> pd.Categorical:
    """A column as a category, without the levels that no row has."""
    category = pd.Categorical(column)
    counts = category.value_counts()
    return category if counts.all() else category.remove_unused_categories()


def refuse_gaps(gaps: pd.DataFrame, left: int, needed: int) -> None:
    """If missing values are why the rows are too few, name the columns that cost the most."""
    total, counts = left + len(gaps), gaps.sum()
    if left < needed <= total or left == 0:
        worst = gaps.loc[:, (counts > total / 10) | (counts == counts.max())]
        raise Unusable(
            f"Missing values leave only {left:,} of {total:,} rows: {_count(worst)}. "
            "Leave the emptiest columns out of the formula.",
            *worst.columns,
        )


def _count(gaps: pd.DataFrame) -> str:
    return ", ".join(f"{count:,} in '{name}'" for name, count in gaps.sum().items() if count)


def tidy(column: pd.Series) -> pd.Series:
    """The column in the plainest type that holds its values. Text loses its padding."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return _unpadded(column) if infer_dtype(column.cat.categories) == "string" else column
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biufmM":
        return column
    kind = infer_dtype(column)
    if kind == "boolean":
        return column.astype("boolean")
    is_long_code = kind == "integer" and (column.dropna().abs() > 2**53).any()  # floats merge them
    if kind in ("integer", "floating", "mixed-integer-float", "decimal") and not is_long_code:
        return column.astype("Float64").astype(float)
    if kind in ("date", "datetime", "datetime64"):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    if kind == "period":
        return column.dt.to_timestamp()
    if kind != "string":
        column = column.astype("str").where(column.notna())
    codes, labels = pd.factorize(np.asarray(column, object), sort=True)
    categories = pd.Categorical.from_codes(codes, pd.Index(labels, "str"))
    text = _unpadded(pd.Series(categories, column.index, name=column.name))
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


def _typed(column: pd.Series, is_label: bool, notes: list[str]) -> pd.Series:
    """Text that spells numbers or dates is converted, or refused. It never becomes dummies."""
    name, was_text = column.name, column.attrs.pop("was_text", False)
    if was_text and not is_label and len(column.cat.categories):
        column = _from_text(column, notes)
    if column.dtype.kind in "mM" and not is_label:
        since = " since 1 January 1970" if column.dtype.kind == "M" else ""
        notes.append(f"'{name}' is counted in days{since}, so a slope on it is per day.")
    if is_label or isinstance(column.dtype, pd.CategoricalDtype):
        _check_levels(column, is_label)
    return column


def _from_text(column: pd.Series, notes: list[str]) -> pd.Series:
    name, text = column.name, column.cat.categories
    as_category = f"If it is a category, write C({name})."

    def recoded(values: pd.Index) -> pd.Series:
        return pd.Series(values.take(column.cat.codes), column.index).where(column.notna())

    if text.str.fullmatch(_LIKE_A_DATE).mean() >= 0.5:
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        if dates.notna().all() and text.str.match(r"\d{4}").all():
            return recoded(dates.tz_localize(None))
        raise Unusable(
            f"'{name}' holds dates as text, such as '{text[dates.isna().argmax()]}'. Convert it "
            f"with pd.to_datetime, saying whether the day comes first. {as_category}",
            name,
        )
    values = pd.to_numeric(text, errors="coerce").astype(float)
    if values.notna().all():
        if (values % 1 == 0).all() and len(text) <= min(20, column.count() / 2):
            raise Unusable(
                f"'{name}' holds a few whole numbers as text, which could be amounts or codes. "
                f"If they are amounts, convert it with pd.to_numeric. {as_category}",
                name,
            )
        notes.append(f"'{name}' holds numbers as text, and was read as numbers. {as_category}")
        return recoded(values)
    like_numbers = f"{_LIKE_A_NUMBER}|{_WITH_A_UNIT}" if len(text) > 8 else _LIKE_A_NUMBER
    is_like = text.str.fullmatch(like_numbers)
    if is_like.mean() >= 0.5 or column.isin(text[is_like]).sum() > column.count() / 2:
        raise Unusable(
            f"'{name}' looks like numbers but holds {listing(text[values.isna()], most=3)}. "
            "Correct or blank those cells, or keep just the number in each with "
            f"data[{name!r}] = data[{name!r}].astype(str).str.replace('[$€£,]', '', regex=True)"
            ".str.extract(r'(-?\\.?\\d[\\d.]*)'). That is wrong for decimal commas, or debts in "
            f"brackets: read_table converts those as it reads a file. {as_category}",
            name,
        )
    if len(twins := text[text.str.lower().duplicated(keep=False)]):
        notes.append(
            f"In '{name}', {listing(twins)} differ only in case and count as different levels."
        )
    return column


def _check_levels(column: pd.Series, is_marked: bool) -> None:
    counts = column.value_counts()
    counts, n = counts[counts > 0], counts.sum()
    mostly_alone = (counts == 1).sum() > n / 2 and len(counts) > 5 and not is_marked
    if mostly_alone or len(counts) > MOST_LEVELS or len(counts) == n > 2:
        raise Unusable(
            f"'{column.name}' has {len(counts):,} different labels in {n:,} rows, so it "
            f"looks like an ID. A category needs several rows a level, and at most {MOST_LEVELS:,} "
            "levels. Leave it out, or merge its levels.",
            column.name,
        )
