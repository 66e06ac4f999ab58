"""Rows inside a table that do not belong, such as units, names and summaries."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from ..errors import RegressionError, listing
from .block import SAMPLE, numeric_columns
from .cells import BLANK, FIGURE, WORD, YEAR, is_familiar, kinds_of, shape
from .grid import Grid
from .summaries import FOOT, summary_rows

_UNIT = re.compile(
    r"(?i)\W.*|°?\w{1,4}[/²³]\w{0,4}|[kcmµ][gml]|ha|lbs?|ft|sec|min|years|days|usd|eur|ppm"
)


def refuse_intruders(grid: Grid, rows: np.ndarray) -> None:
    """Refuse all such rows at once, with the likeliest remedy first."""
    numeric = numeric_columns(grid.kinds[rows[:SAMPLE]])
    if len(numeric):
        headings = _years_on_top(grid, rows[:20], numeric)
        headings += _wordy_rows(grid, rows[len(headings) :], numeric)
    else:
        suspects = rows[grid.holding(grid.head.names[-1:])[rows]]
        headings = [*filter(grid.repeats_names, suspects), *_unique_on_top(grid, rows[:SAMPLE])]
    others = np.delete(rows, rows.searchsorted(headings))
    odd = {*headings, *summary_rows(grid, others, numeric), *_strangers(grid, others)}
    if intruders := sorted(row for row in odd if not grid.kept[row]):
        raise RegressionError(_why_odd(grid, intruders, is_top=intruders[0] == rows[0]))


def _why_odd(grid: Grid, rows: list[int], is_top: bool) -> str:
    first, *rest = numbers = grid.numbers[rows].tolist()
    cells = grid.row(rows[0])[: len(grid.head.names)]
    advice = [
        f"To leave out every such row, give {grid.options.advice('skip', numbers)}.",
        f"If they are data, give {grid.options.advice('keep', numbers)}.",
    ]
    if is_top:
        also = f", {grid.options.advice('skip', rest)}" if rest else ""
        place = 0 if _are_names(cells, grid.head.names, is_last=first + 1 not in rest) else 2
        advice.insert(place, f"If it has the names, give header={first - 1}{also}.")
    start = f"Row {first}, with {listing(filter(None, cells), 4)}, looks like units, names"
    return f"{start} or a summary. {' '.join(advice)}"


def _are_names(cells: list[str], above: list[str], is_last: bool) -> bool:
    """Whether a heading is likelier to be names under a title, than to describe the row above."""
    is_whole = len(set(cells) - {""}) == len(cells)
    has_units = FIGURE in kinds_of(np.array(cells, object)) or any(map(_UNIT.fullmatch, cells))
    wordier = sum(cell.count(" ") > name.count(" ") for cell, name in zip(cells, above))
    return is_whole and not has_units and (is_last or 2 * wordier <= len(cells))


def _wordy_rows(grid: Grid, rows: np.ndarray, numeric: np.ndarray) -> list[int]:
    """Rows with words in place of figures, such as units or names, but not records with gaps."""
    is_wordy = (grid.kinds[:, numeric] == WORD).any(axis=1) & (grid.kinds[:, 0] < YEAR)
    suspects, records = rows[is_wordy[rows]], rows[~is_wordy[rows]][:SAMPLE]
    records = records[: (2 * len(records) + 2) // 3]  # the last may be another table's
    worded = [n for n, c in enumerate(grid.columns) if n not in numeric and c.kinds[records].any()]
    labels = {n: list(map(grid.columns[n].text, records)) for n in worded}
    counts = Counter(tuple(grid.row(row)) for row in suspects[:SAMPLE])

    def is_record(row: int) -> bool:
        cells, kinds = grid.row(row), grid.kinds[row, numeric]
        if (kinds >= YEAR).sum() >= (kinds == WORD).sum() or counts[tuple(cells)] > 2:
            return True
        like = [n for n in labels if cells[n]]
        if not (records < row).any():  # at the top, p12 is a label, but Name may be a heading
            like = [n for n in like if is_familiar(cells[n], labels[n])]
        elif len(numeric) > 1 and len({cells[n] for n in numeric}) == 1:  # a code for no value
            return True
        elif BLANK not in kinds:
            return 2 * len(like) > len(labels)
        return 2 * sum(_is_like(cells[n], labels[n]) for n in like) > len(labels)

    return [row for row in suspects if grid.repeats_names(row) or not is_record(row)]


def _years_on_top(grid: Grid, rows: np.ndarray, numeric: np.ndarray) -> list[int]:
    """The first row, if it has years over columns of other numbers."""
    cells = np.array([grid.columns[n].text(row) for row in rows for n in numeric], object)
    is_year = kinds_of(cells).reshape(len(rows), -1) == YEAR
    is_heading = len(numeric) > 1 and len(rows) > 3 and is_year[0].all()
    return [rows[0]] if is_heading and is_year[1:].mean() < 0.1 else []


def _unique_on_top(grid: Grid, rows: np.ndarray) -> list[int]:
    """The first rows, if no other row shares a label with them, and that is unlikely by chance."""
    labels = [[re.sub(r"\d+", "9", cell) for cell in grid.row(row)] for row in rows]
    filled = np.array(labels, object).T[grid.kinds[rows[0]] != BLANK]
    is_unique = np.array([~pd.Index(column).duplicated(keep=False) for column in filled])
    top = is_unique.all(axis=0).argmin()
    chances = (is_unique[:, top:].sum(axis=1) + 1) / (len(rows) - top + 1)
    return rows[:top].tolist() if chances[chances < 1 / 3].prod() < 0.05 else []


def _strangers(grid: Grid, rows: np.ndarray) -> list[int]:
    """The few rows after the last gap, if each has a label of its own that is like none above."""
    tail, column = rows[-FOOT:], grid.columns[0]
    gaps = np.flatnonzero(np.diff(tail) > 1)
    tail = tail[gaps[0] + 1 :] if len(gaps) == 1 else tail[:0]
    labels = set(map(column.text, tail))
    if not 0 < len(labels) == len(tail) < len(rows) / 3 or (column.kinds[tail] != WORD).any():
        return []
    above = list(map(column.text, rows[: -len(tail)][-SAMPLE:]))
    return [] if any(_is_like(label, above) for label in labels) else tail.tolist()


def _is_like(label: str, others: list[str]) -> bool:
    """Whether it is among the others or, if they are names that are seldom repeated, shaped so."""
    form = shape if 2 * len(set(others)) > len(others) else str
    return form(label) in map(form, others)
