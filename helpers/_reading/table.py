"""Reading a user's table: pandas parses it, and only the columns that need it are mended."""

import csv
import os
import re
import warnings
from collections.abc import Collection, Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..errors import RegressionError, note
from .cells import CODE, NO_NUMBER, decimal_mark, interpret
from .files import Source, open_table
from .layout import named, names_and_sample, refuse_bare_totals, refuse_labelled_totals


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    header: int | Literal["find"] | None = "find",
    skip: Collection[int] | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    missing: Iterable[object] | None = None,
    sep: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A CSV, TSV or Excel file as a DataFrame. Where it is ambiguous, a message names an option.

    `header` is the number of rows above the column names, or None if there are no names. `skip`
    lists rows to leave out, numbered as in a spreadsheet. `missing` lists cells that mean no value.
    """
    if not isinstance(path, str | os.PathLike):
        raise RegressionError('read_table needs the name of a file, such as "data.csv".')
    if decimal not in (None, ".", ",") or len(sep or ",") != 1:
        raise RegressionError('decimal= is "." or ",", and sep= is one character.')
    skip = [skip] if isinstance(skip, int) else skip
    blanks = None if missing is None else [str(cell) for cell in np.array(missing, object).flat]
    try:
        source = open_table(path, sheet, sep, encoding, decimal)
        names, sample = names_and_sample(source, header, skip or [])
        decimal = decimal or _decimal(sample, source.sep)
        table = _parse(source, sample, decimal, blanks or [], skip or [])
    except (pd.errors.ParserError, csv.Error) as error:
        raise RegressionError(
            f"'{path}' has a row with too many cells, or a quotation mark that is never closed "
            f"({str(error).split('C error: ')[-1].strip()}). Mend that row."
        ) from None
    except UnicodeError as error:
        raise RegressionError(f"Cannot decode '{path}' ({error}). Check encoding=.") from None
    table = named(table, names)
    if len(table.columns) == 1 and " " in table.columns[0] and not sep:
        note('The file was read as one column. If spaces separate its columns, give sep=" ".')
    if skip is None:
        refuse_labelled_totals(table)
    for name in table.select_dtypes(exclude="number"):
        table[name] = interpret(table[name], decimal, dayfirst, blanks)
    filled = table.notna().any(axis="columns")
    table = table if filled.all() else table[filled]
    if skip is None:
        refuse_bare_totals(table)
    complete = [name for name in table.select_dtypes("boolean") if table[name].notna().all()]
    return table.astype(dict.fromkeys(complete, bool)).reset_index(drop=True)


def _decimal(sample: pd.DataFrame, sep: str) -> str | None:
    """The file's decimal mark, or None if each column has to show its own."""
    if mark := decimal_mark(sample[n] for n in sample):
        return None if mark == sep else mark
    # 1.250 is taken at face value, unless something hints at decimal commas.
    hinted = sep == ";" or any(re.search(r"\d,\d", cell) for cell in sample.to_numpy().flat)
    return None if hinted else "."


def _parse(
    source: Source,
    sample: pd.DataFrame,
    decimal: str | None,
    missing: list[str],
    skip: Collection[int],
) -> pd.DataFrame:
    """Every row. Columns of plain numbers are parsed as such, and the others are left as text."""

    def read(text: list[int], **options: Any) -> pd.DataFrame:
        with source.open() as file, warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such columns are read again
            table = pd.read_csv(
                file,
                sep=source.sep,
                names=sample.columns,
                skiprows=sample.index[0] - 1,
                skip_blank_lines=False,
                skipinitialspace=True,
                decimal=decimal or "\1",  # while it is unknown, any mark makes a column text
                dtype=dict.fromkeys(text, object),
                keep_default_na=False,
                na_values={n: ["", *([] if n in text else NO_NUMBER + missing)] for n in sample},
                **options,
            )
        table.index += sample.index[0]
        return table.drop(skip, errors="ignore") if skip else table

    plain = rf"(?!(?:{CODE})$)[-+]?\d*(?:{re.escape(decimal or '!')}\d+)?(?:[eE][-+]?\d+)?"
    cells = {n: sample[n][~sample[n].isin(["", *NO_NUMBER])] for n in sample}
    text = [n for n in sample if not cells[n].str.fullmatch(plain).all()]
    table = read(text)
    again = [n for n in sample if n not in text and _lost_something(table[n], cells[n])]
    if again:
        table[again] = read(again, usecols=again)
    return table


def _lost_something(column: pd.Series, first_cells: pd.Series) -> bool:
    """Whether later rows hold text, or may hold codes like 007 below codes like 123."""
    if column.dtype.kind not in "if":
        return True
    lengths = first_cells.str.len()
    same_length = first_cells.str.isdigit().all() and lengths.nunique() == 1 and lengths.max() > 1
    return bool(same_length and column.min() < 10 ** int(lengths.max() - 1))
