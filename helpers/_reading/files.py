"""Opening a CSV, TSV or Excel file as delimited text."""

import csv
import ctypes
import io
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from ..errors import RegressionError, listing, suggestion
from .cells import cleaned
from .workbooks import sheet_as_csv

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DATA_FILES = (".csv", ".tsv", ".txt", ".dat", *WORKBOOKS)
MOST_TEXT_MB, MOST_WORKBOOK_MB = 1000, 50


class Survey(NamedTuple):
    """What one pass over a file shows, so that pandas can be spared work. By default, nothing."""

    path: Path | None = None  # if pandas can open it unaided, which lets it use several cores
    lines: float = np.inf
    is_padded: bool = True  # whether any cell may start with a space


@dataclass(frozen=True)
class Source:
    """Delimited text that can be read more than once."""

    open: Callable[[], IO[str]]
    sep: str
    doubt: str = ""  # a note to give if the letters may have been misread
    survey: Survey = Survey()

    def rows(self, most: int | None = None) -> list[list[str]]:
        """The cells of each row, without padding. Empty rows are kept, so that numbers hold."""
        with self.open() as file:
            return list(map(cleaned, islice(_split(file, self.sep), most)))

    def averages(self, width: int) -> bool:
        """Whether a quick count of separators shows that the rows have this width on average."""
        if not self.survey.path or self.sep == " " or not self.sep.isascii():
            return False
        lacking = 0
        for chunk in _chunks(self.survey.path):
            if b'"' in chunk:
                return False
            lines = _count(chunk, "\n") + (not chunk.endswith(b"\n"))
            lacking += lines * (width - 1) - _count(chunk, self.sep)
        return lacking == 0

    def widths(self) -> Iterator[int]:
        """How many cells each row has, empty or not."""
        with self.open() as file:
            for line in file:
                if '"' in line or self.sep == " ":
                    yield len(next(_split(chain([line], file), self.sep)))
                else:
                    yield line.count(self.sep) + 1


def _chunks(path: Path) -> Iterator[bytes]:
    """The file, a few thousand whole lines at a time."""
    with path.open("rb") as file:
        while chunk := file.read(2**18) + file.readline():
            yield chunk


def _count(chunk: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord(character)))


def _split(lines: Iterable[str], sep: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=sep, skipinitialspace=True)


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
    survey = Survey() if encoding else _survey(path)
    encoding, doubt = (encoding or "utf-8", "") if encoding or survey.path else _encoding(path)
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
    sep = sep or max("\t;,|", key=lambda mark: _regularity(lines, mark))
    return Source(open_text, sep, doubt, survey)


def _survey(path: Path) -> Survey:
    """The survey of a file in UTF-8, unless a line ends in a bare CR, which pandas misreads."""
    lines, is_padded = 1, False
    with suppress(UnicodeError):
        for chunk in _chunks(path):
            if "\r" in chunk.decode() and re.search(rb"\r(?!\n)", chunk):
                return Survey()
            codes = np.frombuffer(chunk, np.uint8)
            lines += _count(chunk, "\n")
            if b" " in chunk and not codes[np.flatnonzero(codes == 32) - 1].tobytes().isalnum():
                is_padded = True
        return Survey(path, lines, is_padded)
    return Survey()


def _encoding(path: Path) -> tuple[str, str]:
    """The encoding to use, and a note unless it is a form of Unicode, which leaves no doubt."""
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
    widths = Counter(map(len, _split(lines, sep)))
    width, rows = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    return (rows, False) if width > 1 else (0, sep == ",")


def give_back_memory(cells: int) -> None:
    """pandas' threads free as much again as a large table, and glibc would keep it from others."""
    if cells > 1_000_000 and sys.platform == "linux":
        getattr(ctypes.CDLL(None), "malloc_trim", lambda _: None)(0)
