"""Spreadsheets as cells of text, so that `007` stays `007`."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

MAX_SHEET_MB = 20
WORKBOOKS = (".xlsx", ".xls", ".ods")


@dataclass
class Sheet:
    """A CSV file in which one cell can change while every other byte stays as it was."""

    raw: list[list[str]]  # each cell as written, quotes and all
    endings: list[str]
    delimiter: str
    encoding: str
    opening: str  # a byte-order mark, or Excel's `sep=` line

    @classmethod
    def read(cls, path: Path) -> "Sheet":
        data = _within_limit(path).read_bytes()
        match = charset_normalizer.from_bytes(
            data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
        ).best()
        if path.suffix.lower() in WORKBOOKS or match is None:
            raise ValueError(f"{path} is not a CSV file. Save it as CSV UTF-8.")
        _, opening, text = re.split(
            r"\A(\ufeff?(?:sep=.\r?\n)?)", data.decode(match.encoding), maxsplit=1
        )
        return max(
            (cls(*_split(text, mark), mark, match.encoding, opening) for mark in ",;\t|"),
            key=lambda sheet: sheet._regularity(),
        )

    def rows(self) -> list[list[str]]:
        return [[_unquote(cell) for cell in row] for row in self.raw]

    def put(self, row: int, column: int, text: str) -> None:
        cells = self.raw[row]
        cells += [""] * (column + 1 - len(cells))
        quoted = any(mark in text for mark in (self.delimiter, '"', "\n"))
        cells[column] = '"' + text.replace('"', '""') + '"' if quoted else text

    def to_bytes(self) -> bytes:
        lines = (self.delimiter.join(row) + end for row, end in zip(self.raw, self.endings))
        return (self.opening + "".join(lines)).encode(self.encoding)

    def _regularity(self) -> tuple[int, int]:
        """The right delimiter cuts the most rows, header included, into as many cells."""
        widths = [len(row) for row in self.raw[:50] if len(row) > 1]
        return max(((widths.count(width), width) for width in widths), default=(0, 0))


def read_rows(path: Path) -> list[list[str]]:
    """The cells of a CSV file, or of a workbook's first sheet."""
    if path.suffix.lower() not in WORKBOOKS:
        return Sheet.read(path).rows()
    try:
        rows = CalamineWorkbook.from_path(_within_limit(path)).get_sheet_by_index(0).to_python()
    except CalamineError as problem:
        raise ValueError(f"{path} cannot be read as a workbook: {problem}") from None
    return [
        [f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip() for cell in row]
        for row in rows
    ]


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file in which no text can act as a formula. `None` is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_cell(value) for value in row] for row in rows)
    # Excel needs the byte-order mark only beyond ASCII, and it trips up other readers.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def points(value: float) -> str:
    """A mark without trailing zeros."""
    return f"{round(value, 4):g}"


def _as_cell(value: object) -> object:
    if isinstance(value, float):
        return points(value)
    if isinstance(value, str):
        # Where Excel splits at semicolons, a cell can start in the middle of this text.
        return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", value)
    return value


def _within_limit(path: Path) -> Path:
    if path.stat().st_size > MAX_SHEET_MB * 1e6:
        raise ValueError(f"{path} is larger than {MAX_SHEET_MB} MB, the limit for a sheet.")
    return path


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
