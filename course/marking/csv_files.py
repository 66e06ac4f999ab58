"""Spreadsheets as cells of text, so that `007` stays `007`."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from helpers._reading.files import WORKBOOKS, open_table

MAX_SHEET_MB = 20


@dataclass
class Sheet:
    """A CSV file in which one cell can change while every other byte stays as it was."""

    raw: list[list[str]]  # each cell as written, quotes and all
    endings: list[str]
    delimiter: str
    encoding: str
    byte_order_mark: str

    @classmethod
    def read(cls, path: Path) -> "Sheet":
        if path.suffix.lower() in WORKBOOKS:
            raise ValueError(f"{path} is a workbook. Give the CSV file that you downloaded.")
        with _readable(path):
            source = open_table(path)
        with source.open() as file:
            encoding = cast(io.TextIOWrapper, file).encoding
        text = path.read_bytes().decode(encoding)
        body = text.removeprefix("\ufeff")
        return cls(*_split(body, source.sep), source.sep, encoding, "\ufeff" * (text != body))

    def rows(self) -> list[list[str]]:
        return [[_unquote(cell) for cell in row] for row in self.raw]

    def put(self, row: int, column: int, text: str) -> None:
        cells = self.raw[row]
        cells += [""] * (column + 1 - len(cells))
        quoted = any(mark in text for mark in (self.delimiter, '"', "\n"))
        cells[column] = '"' + text.replace('"', '""') + '"' if quoted else text

    def keep(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        """Drop every other row and column."""
        padded = [self.raw[row] + [""] * max(columns) for row in rows]
        self.raw = [[cells[column] for column in columns] for cells in padded]
        self.endings = [self.endings[rows[0]]] * len(rows)

    def to_bytes(self) -> bytes:
        lines = (self.delimiter.join(row) + end for row, end in zip(self.raw, self.endings))
        return (self.byte_order_mark + "".join(lines)).encode(self.encoding)


def read_rows(path: Path) -> list[list[str]]:
    """The cells of a CSV file, or of a workbook's first sheet."""
    with _readable(path):
        return open_table(path, sheet=0).rows()


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file in which no text can act as a formula. `None` is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_cell(value) for value in row] for row in rows)
    # Excel needs the byte-order mark only beyond ASCII, and it trips up other readers.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def points(value: float) -> str:
    """A mark without trailing zeros."""
    return f"{round(value, 4):g}"


def signed(value: float) -> str:
    """A penalty or a bonus, with its sign."""
    return f"{'+' if value > 0 else ''}{points(value)}"


def _as_cell(value: object) -> object:
    if isinstance(value, float):
        return points(value)
    if isinstance(value, str):
        # Where Excel splits at semicolons, a cell can start in the middle of this text.
        return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", value)
    return value


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    if path.stat().st_size > MAX_SHEET_MB * 1e6:
        raise ValueError(f"{path} is larger than {MAX_SHEET_MB} MB, the limit for a sheet.")
    try:
        yield
    except (csv.Error, UnicodeError) as fault:
        raise ValueError(f"{path} cannot be read as a CSV file: {fault}.") from None


def _split(text: str, delimiter: str) -> tuple[list[list[str]], list[str]]:
    # The csv module forgets how a cell was quoted, so it could not write the file back unchanged.
    cell = rf'((?: *"(?:[^"]|"")*+")?[^{delimiter}\r\n]*)([{delimiter}]|\r\n|\r|\n|\Z)'
    rows: list[list[str]] = [[]]
    endings = []
    for match in re.finditer(cell, text):
        rows[-1].append(match[1])
        if match[2] != delimiter:
            endings.append(match[2])
            if not match[2]:
                break
            rows.append([])
    return rows, endings


def _unquote(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"').strip()
    return cell
