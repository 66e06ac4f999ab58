"""Opening a CSV, TSV or Excel file as rows of text cells."""

import csv
import io
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from ..errors import RegressionError, listing, suggestion
from .cells import clean

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MOST_TEXT_MB, MOST_WORKBOOK_MB = 1000, 50


@dataclass(frozen=True)
class Source:
    """Delimited text that can be read more than once."""

    open: Callable[[], IO[str]]
    sep: str

    def rows(self, most: int | None = None) -> list[list[str]]:
        """The cells of each row, without padding. Empty rows are kept, so that numbers hold."""
        with self.open() as file:
            reader = csv.reader(file, delimiter=self.sep, skipinitialspace=True)
            return [[clean(cell) for cell in row] for row in islice(reader, most)]


def open_table(
    path: str | os.PathLike[str],
    sheet: str | int | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Source:
    """The file as delimited text. A workbook's numbers are written with the `decimal` mark."""
    path = Path(path).expanduser()
    if not path.is_file():
        nearby = [file.name for file in path.parent.glob("[!.]*.*")]
        offer = suggestion(path.name, nearby) if nearby else ""
        raise RegressionError(f"There is no file '{path.name}' in {path.parent.resolve()}. {offer}")
    is_workbook = path.suffix.lower() in WORKBOOKS
    if path.stat().st_size > (limit := MOST_WORKBOOK_MB if is_workbook else MOST_TEXT_MB) * 1e6:
        raise RegressionError(f"'{path.name}' is over the limit of {limit:,} MB. Save fewer rows.")
    if is_workbook:
        text = io.StringIO()
        rows = _sheet_rows(path, sheet)
        csv.writer(text).writerows([_as_text(cell, decimal or ".") for cell in row] for row in rows)
        return Source(lambda: io.StringIO(text.getvalue()), ",")
    if not encoding:
        usual = ["utf-8", "cp1252"]  # unless a byte-order mark says otherwise
        encoding = UnicodeDammit(path.read_bytes() or b" ", user_encodings=usual).original_encoding
    try:
        with path.open(encoding=encoding, errors="replace") as file:
            start = file.read(4096)
    except LookupError:
        raise RegressionError(f"There is no encoding called '{encoding}'.") from None
    if start.count("\0") > len(start) / 50 or start.startswith(("PK\3", "%PDF")):
        raise RegressionError(
            f"'{path.name}' is not plain text. Save it as CSV or .xlsx, with the ending to match. "
            "To read_table, you can also name its encoding with encoding=."
        )

    def open_text() -> IO[str]:
        file = path.open(encoding=encoding)
        file.read(int(start.startswith("\ufeff")))
        return file

    return max((Source(open_text, mark) for mark in sep or "\t;,|"), key=_regularity)


def _regularity(source: Source) -> tuple[int, bool]:
    """How many rows the separator cuts into the usual number of cells, if that is several."""
    widths = Counter(len(row) for row in source.rows(100) if any(row))
    width, rows = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    return (rows, False) if width > 1 else (0, source.sep == ",")


def _sheet_rows(path: Path, sheet: str | int | None) -> list[list[Any]]:
    try:
        with CalamineWorkbook.from_path(path) as book:
            names, load = book.sheet_names, partial(book.get_sheet_by_name, load_merged_cells=False)
            if sheet is None:
                filled = [name for name in names if load(name).height] or names
                if len(filled) > 1:
                    raise RegressionError(
                        f"'{path.name}' has the sheets {listing(filled)}. "
                        f'Choose one, as in sheet="{filled[0]}".'
                    )
                sheet = filled[0]
            name = names[sheet] if isinstance(sheet, int) and 0 <= sheet < len(names) else sheet
            if name not in names:
                raise RegressionError(f"There is no sheet '{sheet}'. {suggestion(sheet, names)}")
            return load(str(name)).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise RegressionError(
            f"'{path.name}' does not open as a workbook ({error}). Save it again as .xlsx or CSV."
        ) from None


def _as_text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)
