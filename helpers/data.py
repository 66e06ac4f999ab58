"""Getting data: the course's data sets, and files of your own."""

import csv
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import pandas as pd

from ._reading.block import find_head
from ._reading.columns import as_table
from ._reading.files import give_back_memory, open_table
from ._reading.grid import Grid
from ._reading.options import Options, as_list
from ._reading.rows import data_rows
from .errors import RegressionError, note, suggestion

# An installed copy carries the data inside the package; a checkout keeps it alongside.
_PACKAGE = Path(__file__).parent
DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent / "data"

# The levels of each ordinal column, lowest first.
ORDINAL = {
    "diamonds": {
        "cut": "Fair, Good, Very Good, Premium, Ideal",
        "color": "J, I, H, G, F, E, D",
        "clarity": "I1, SI2, SI1, VS2, VS1, VVS2, VVS1, IF",
    },
    "ames": {
        "condition": "Very_Poor, Poor, Fair, Below_Average, Average, Above_Average, Good, "
        "Very_Good, Excellent",
        "heating_quality": "Poor, Fair, Typical, Good, Excellent",
        "lot_shape": "Regular, Slightly_Irregular, Moderately_Irregular, Irregular",
        "paved_drive": "Dirt_Gravel, Partial_Pavement, Paved",
    },
}


def load(name: str) -> pd.DataFrame:
    """One of the data sets that come with the course.

    Parameters
    ----------
    name : str
        The data set, such as "galton". A wrong name is answered with the nearest right one.

    Returns
    -------
    DataFrame
        A fresh copy. Ordinal columns, such as a diamond's cut, are ordered categories.

    Examples
    --------
    >>> import helpers as h
    >>> h.load("diamonds")["cut"].cat.categories.tolist()
    ['Fair', 'Good', 'Very Good', 'Premium', 'Ideal']
    """
    ordered = {
        column: pd.CategoricalDtype(levels.split(", "), ordered=True)
        for column, levels in ORDINAL.get(name, {}).items()
    }
    return pd.read_csv(data_file(name), dtype=ordered)


def data_file(name: str) -> Path:
    """Where one of the course's data sets is kept.

    Parameters
    ----------
    name : str
        The data set, as for `load`.

    Returns
    -------
    Path
        Its CSV file, to give to `read_table` or to open in another program.

    Examples
    --------
    >>> import helpers as h
    >>> h.data_file("galton").name
    'galton.csv'
    """
    names = sorted(path.stem for path in DATA.glob("*.csv"))
    if name not in names:
        raise RegressionError(
            f"No data set is called '{name}'. {suggestion(name, names)} "
            "For a file of your own, use read_table."
        )
    return DATA / f"{name}.csv"


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    header: int | Literal["find"] | None = "find",
    skip: Iterable[int | str] | None = None,
    keep: Iterable[int | str] | None = None,
    missing: Iterable[object] | None = None,
    flags: Iterable[str] | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    sep: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The table in a CSV, TSV or Excel file.

    A table is one block of like rows. Titles, comments, footers and other tables are left out, with
    a note if they held numbers. A row inside that does not belong, such as units or a total, is
    refused. Start with no options: where one is needed, the message gives it ready to paste.

    Parameters
    ----------
    path : str or Path
        The file. A name that ends in .xlsx, .xlsm, .xlsb, .xls or .ods is read as a workbook.
    sheet : str or int, optional
        A sheet's name, or its position from 0. Needed when several sheets hold cells.
    header : int or None, optional
        How many rows stand above the column names, or None if there are no names.
    skip : list of int or str, optional
        Rows to leave out: by number, from 1 as in a spreadsheet, or by a label that they hold.
    keep : list of int or str, optional
        Rows that are data although they look otherwise, named as for `skip`. With ``keep=["NA"]``,
        NA among labels is a label too.
    missing : list, optional
        Cells that mean no value, such as ``[-999]``, besides NA and the other usual spellings.
    flags : list of str, optional
        Marks to drop from the end of numbers, such as ``["b"]`` for ``18.2 b``.
    decimal : {".", ","}, optional
        The decimal mark. Needed when the numbers, such as 1,250, do not show it.
    dayfirst : bool, optional
        Whether 01/02/2024 is 1 February. Needed when the dates do not show it.
    sep : str, optional
        The character between cells, if it is not a comma, a semicolon, a tab or a bar.
    encoding : str, optional
        The encoding, such as "cp1250". A file that is not Unicode is otherwise read as
        Windows-1252, with a note.

    Returns
    -------
    DataFrame
        Columns of numbers, dates, booleans or text, with the rows numbered from 0.

    Examples
    --------
    >>> import helpers as h
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "trial.csv")
    ...     _ = file.write_text("Spring trial\\n\\nplot;crop\\nA;2,5\\nB;-999\\nC;4,0\\n")
    ...     h.read_table(file, missing=[-999])
      plot  crop
    0    A   2.5
    1    B   NaN
    2    C   4.0
    """
    if not isinstance(path, str | os.PathLike):
        raise RegressionError('read_table needs the name of a file, such as "data.csv".')
    if decimal not in (None, ".", ",") or len(sep or ",") != 1:
        raise RegressionError('decimal= is "." or ",", and sep= is one character.')
    if header not in (None, "find") and (type(header) is not int or header < 0):
        raise RegressionError("header= is the number of rows above the column names, or None.")
    options = Options(as_list(skip), as_list(keep), as_list(missing), as_list(flags), dayfirst)
    try:
        source = open_table(path, sheet, sep, encoding, decimal)
        grid = Grid(source, find_head(source, header, options), decimal, options)
        rows = data_rows(grid)
    except (pd.errors.ParserError, csv.Error) as error:
        raise RegressionError(
            f"'{path}' has a quotation mark that is never closed, or is used as a ditto mark "
            f"({str(error).split('C error: ')[-1].strip()}). Mend that row."
        ) from None
    except (UnicodeError, LookupError) as error:
        raise RegressionError(f"Cannot decode '{path}' ({error}). Check encoding=.") from None
    table = as_table(grid, rows)
    del grid, rows
    give_back_memory(table.size)
    if source.doubt:
        note(source.doubt)
    if len(table.columns) == 1 and " " in table.columns[0] and not sep:
        note('The file was read as one column. If spaces separate its columns, give sep=" ".')
    return table
