"""Opening a CSV, TSV or Excel file as delimited text."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from ..errors import RegressionError, listing, suggestion
from .cells import clean
from .workbooks import sheet_as_csv

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DATA_FILES = (".csv", ".tsv", ".txt", ".dat", *WORKBOOKS)
MOST_TEXT_MB, MOST_WORKBOOK_MB = 1000, 50


@dataclass(frozen=True)
class Source:
    """Delimited text that can be read more than once."""

    open: Callable[[], IO[str]]
    sep: str
    doubt: str = ""  # a note to give if the letters may have been misread

    def rows(self, most: int | None = None) -> list[list[str]]:
        """The cells of each row, without padding. Empty rows are kept, so that numbers hold."""
        with self.open() as file:
            reader = csv.reader(file, delimiter=self.sep, skipinitialspace=True)
            return [list(map(clean, row)) for row in islice(reader, most)]

    def widths(self) -> list[int]:
        """How many cells each row has, empty or not."""
        with self.open() as file:
            return list(map(len, csv.reader(file, delimiter=self.sep, skipinitialspace=True)))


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
        nearby = [f.name for f in path.parent.glob("[!.~]*") if f.suffix.lower() in DATA_FILES]
        offer = suggestion(path.name, sorted(nearby)) if nearby else "It holds no data files."
        raise RegressionError(f"There is no file '{path.name}' in {path.parent.resolve()}. {offer}")
    is_workbook = path.suffix.lower() in WORKBOOKS
    if path.stat().st_size > (limit := MOST_WORKBOOK_MB if is_workbook else MOST_TEXT_MB) * 1e6:
        raise RegressionError(f"'{path.name}' is over the limit of {limit:,} MB. Save fewer rows.")
    if is_workbook:
        text = sheet_as_csv(path, sheet, decimal or ".")
        return Source(lambda: io.StringIO(text, newline=None), ",")
    encoding, doubt = (encoding, "") if encoding else _encoding(path)
    with path.open(encoding=encoding, errors="replace") as file:
        start = file.read(2**16)
    if start.count("\0") > len(start) / 50 or start.startswith(("PK\3", "%PDF")):
        raise RegressionError(
            f"'{path.name}' is not plain text. Save it as CSV or .xlsx, with the ending to match. "
            "To read_table, you can also name its encoding with encoding=."
        )

    def open_text() -> IO[str]:
        file = path.open(encoding=encoding)
        file.read(int(start.startswith("\ufeff")))
        return file

    lines = [line for line in start.split("\n") if line and not line.startswith("# ")][:100]
    return Source(open_text, sep or max("\t;,|", key=lambda mark: _regularity(lines, mark)), doubt)


def _encoding(path: Path) -> tuple[str, str]:
    """The encoding to use, and a note unless it is a form of Unicode, which leaves no doubt."""
    with path.open("rb") as file:
        if all(map(bytes.isascii, iter(lambda: file.read(2**18), b""))):  # nothing to decode
            return "utf-8", ""
    from bs4.dammit import UnicodeDammit  # slow to import, and seldom needed

    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"])
    encoding = decoded.original_encoding or "utf-8"
    if encoding.startswith("utf"):
        return encoding, ""
    text = decoded.unicode_markup or ""
    unusual = (
        match[0] for match in re.finditer(r"[A-Za-z]{0,20}[^\0-\x7f][\w\x80-\uffff]{0,20}", text)
    )
    words = listing(list(dict.fromkeys(islice(unusual, 50)))[:3])
    return encoding, (
        f"'{path.name}' is not UTF-8. Read as {encoding}, it has {words}. "
        'If that is misspelt, name its encoding, such as encoding="cp1250" or encoding="cp1251".'
    )


def _regularity(lines: list[str], sep: str) -> tuple[int, bool]:
    """How many rows the separator cuts into the usual number of cells, if that is several."""
    widths = Counter(map(len, csv.reader(lines, delimiter=sep, skipinitialspace=True)))
    width, rows = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    return (rows, False) if width > 1 else (0, sep == ",")
