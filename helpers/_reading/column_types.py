"""What a column of text means: numbers, dates, yes-or-no, or labels."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..errors import RegressionError, note
from .cells import CODE, MISSING, NO_LABEL, UNIT, number
from .grid import Grid, Numbers, Texts

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?i)(?:(\d\d?)[-/.](\d\d?)[-/.](\d{4}|(?<=/)\d\d)|\d{4}[-/.](?:0?\d|1[012])[-/.]\d\d?"
    rf"|\d\d?[- ]{_MONTH}[- ](?:\d\d){{1,2}}|{_MONTH} \d\d?,? \d{{4}})(?:[T, ]+\d\d?:\d\d.*)?"
)
_FLAGGED = re.compile(r"[-+−]?[\d.,]*\d\s*([^\d\s.,%]\D{0,5})")


class Interpreter:
    """Gives columns their types, and gathers the doubts so that one piece of advice settles all."""

    def __init__(self, grid: Grid, rows: np.ndarray) -> None:
        self.grid, self.rows, self.options = grid, rows, grid.options
        self.strays: dict[str, str] = {}  # each cell that keeps a column as text, and where one is
        self.blanked: dict[str, str] = {}  # likewise, each label that is read as missing

    def typed(self, name: str, column: Numbers | Texts) -> Any:
        """The column's cells, as an array of the type that they share."""
        if isinstance(column, Numbers):
            is_all = len(self.rows) == len(column.cells)
            return column.cells if is_all else _whole(column.values[self.rows])
        self.name, self.column, codes = name, column, column.codes[self.rows]
        used = np.zeros(len(column.texts), bool)
        used[codes] = True
        filled = used & (column.text_kinds > MISSING)
        texts = column.texts[filled]
        if 0 < len(texts) < 10 and {text.lower() for text in texts} <= {"true", "false"}:
            values = pd.array([text.lower() == "true" for text in texts], "boolean")
        elif (values := self._dates(texts)) is None and (values := self._numbers(texts)) is None:
            for code in np.flatnonzero(used & (column.text_kinds == MISSING)):
                filled[code] = self._is_label(column.texts[code], texts)
            values = column.texts[filled]
        places = np.where(filled, filled.cumsum() - 1, -1).take(codes)
        cells = pd.api.extensions.take(pd.Series(values).values, places, allow_fill=True)
        if cells.dtype == "boolean" and not cells.isna().any():
            return cells.to_numpy(bool)
        return _whole(cells) if cells.dtype == float else cells

    def give_notes(self) -> None:
        advice = self.options.advice
        if self.strays:
            flags = {text: match[1] for text in self.strays if (match := _FLAGGED.fullmatch(text))}
            words = [text for text in self.strays if text not in flags]
            where, remedy = next(iter(self.strays.values())), "Correct it"
            if 0 < len(words) < 100:
                remedy += f", or give {advice('missing', words)} to read such cells as missing"
            if flags:
                remedy += f", or give {advice('flags', flags.values())} to keep only the numbers"
            note(f"{where} is unlike the others, so the column stays text. {remedy}.")
        if self.blanked:
            where = next(iter(self.blanked.values()))
            note(f"{where} is read as missing. To keep it, give {advice('keep', self.blanked)}.")

    def _where(self, text: str) -> str:
        row = self.rows[self.column.holding([text])[self.rows].argmax()]
        return f"'{text}' in row {self.grid.numbers[row]} of column '{self.name}'"

    def _has_strays(self, texts: np.ndarray) -> bool:
        for where in map(self._where, texts[:1]):
            self.strays |= {text: where for text in texts if text not in self.strays}
        return len(texts) > 0

    def _numbers(self, texts: np.ndarray) -> np.ndarray | None:
        first = texts[:200]
        words = [text for text in first if np.isnan([number(text, mark) for mark in ".,"]).all()]
        words = [text for text in words if len(words) == len(first) or not _FLAGGED.fullmatch(text)]
        if 2 * len(words) > len(first) or any(map(CODE.fullmatch, texts)):
            return None
        if re.fullmatch(r"(\(\d\))+", joined := "".join(texts)):  # notes, and not debts
            return None
        marks = self.grid.decimal or (".," if "," in joined else self.grid.marks)
        readings = [np.array([number(text, mark) for text in texts]) for mark in marks]
        values = min(readings, key=lambda reading: np.isnan(reading).sum())
        is_stray = np.isnan(values)
        if units := UNIT.findall(joined):
            usual = max(sorted(set(units)), key=units.count)
            own = np.array(["".join(UNIT.findall(text)) for text in texts])
            is_stray |= (own != usual) & ((own != "") | (usual == "%"))
        if self._has_strays(texts[is_stray]):
            return None
        if not np.isnan(readings[-1]).any() and (differ := values != readings[-1]).any():
            raise RegressionError(
                f"{self._where(texts[differ][0])} could have a decimal mark or a thousands "
                'separator. Name the decimal mark of the file, with decimal="." or decimal=",".'
            )
        codes = [number(str(cell), ".") for cell in self.options.missing]
        return np.where(np.isin(values, codes), np.nan, values)

    def _dates(self, texts: np.ndarray) -> Any:
        if 2 * sum(map(bool, map(_DATE.fullmatch, texts[:20]))) <= len(texts[:20]):
            return None
        matches = list(map(_DATE.fullmatch, texts))
        if self._has_strays(texts[[not match for match in matches]]):
            return None
        parts = np.array([match.groups() for match in matches if match and match[1]], int)
        dayfirst = self.options.dayfirst if len(parts) else False
        if len(parts):
            possible = [order for order in (True, False) if parts[:, int(order)].max() <= 12]
            # With a two-digit year, the year might be the part that comes first.
            if dayfirst is None and len(possible) == 1 and parts[:, 2].min() > 99:
                dayfirst = possible[0]
            if dayfirst not in possible or dayfirst and len(parts) < len(texts):
                note(
                    f"The order of day and month is unclear in {self._where(texts[0])}, so the "
                    "dates stay text. If all have one order, give dayfirst=True or dayfirst=False."
                )
                return None
        dates = pd.to_datetime(texts, format="mixed", dayfirst=dayfirst, utc=True, errors="coerce")
        return None if dates.hasnans else dates.tz_localize(None).array

    def _is_label(self, text: str, labels: np.ndarray) -> bool:
        """Whether a spelling of no number is a label here. Most are, but not NA and its like."""
        if text in map(str, self.options.missing):
            return False
        if text not in NO_LABEL or text in self.options.keep:
            return True
        # Among two-letter codes, NA is North America or Namibia.
        if all(re.fullmatch("[A-Z]{2}", label) for label in (text, *labels[:500])):
            advice = self.options.advice("missing", [text])
            note(f"{self._where(text)} is kept as a label. To blank it, give {advice}.")
            return True
        self.blanked.setdefault(text, self._where(text))
        return False


def _whole(values: np.ndarray) -> np.ndarray:
    """The numbers as integers, if that is what they all are."""
    is_whole = (np.abs(values) < 2**53).all() and (values == np.trunc(values)).all()
    return values.astype(np.int64) if is_whole else values
