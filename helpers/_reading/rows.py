"""Which rows are data. Footers are left out, and a row inside that does not belong is refused."""

import re
from collections import Counter

import numpy as np

from ..errors import RegressionError, listing
from .block import NO_ROWS, SAMPLE, is_row, new_headings, note_left_out, numeric_columns
from .cells import BLANK, WORD, YEAR, is_familiar, shape
from .grid import Grid
from .summaries import FOOT, summary_rows

_CAPTION = re.compile(r"\w:(\s|$)|^[*†©]+\s*\w|^(?i:sources?|notes?|copyright)\b")
_DITTO = {'"', "''", "〃", "”", "“", "„", "″"}


def data_rows(grid: Grid) -> np.ndarray:
    """The positions of the table's rows in the grid."""
    kinds = grid.kinds
    rows = np.flatnonzero(is_row(kinds) | grid.kept & kinds.any(axis=1))
    if not len(rows):
        raise RegressionError(NO_ROWS)
    headings = (n for n in new_headings(kinds, grid.head.kinds) if n > rows[0] and not grid.kept[n])
    headings = (n for n in headings if not is_familiar(grid.row(n)[0], grid.head.cells[:, 0]))
    end = next((n for n in headings if not _repeats_names(grid, n)), len(kinds))
    rows = _without_footer(grid, rows[rows < end])
    _refuse_broken(grid, rows)
    numeric = numeric_columns(kinds[rows[:SAMPLE]])
    wordy = _wordy_rows(grid, rows, numeric)
    others = rows[~np.isin(rows, wordy)]
    odd = {*wordy, *summary_rows(grid, others, numeric), *_strangers(grid, others)}
    if intruders := sorted(row for row in odd if not grid.kept[row]):
        numbers, cells = grid.numbers[intruders].tolist(), filter(None, grid.row(intruders[0]))
        header = f" If it has the names, give header={numbers[0] - 1}."
        raise RegressionError(
            f"Row {numbers[0]}, with {listing(cells, 4)}, looks like units, names or a summary. "
            f"To leave out every such row, give {grid.options.advice('skip', numbers)}. "
            f"If they are data, give {grid.options.advice('keep', numbers)}."
            + (header if intruders[0] == rows[0] else "")
        )
    note_left_out(kinds[rows[-1] + 1 :], grid.numbers[rows[-1] + 1 :], grid.numbers[end:][:1] - 1)
    return rows


def _repeats_names(grid: Grid, row: int) -> bool:
    return all(name.lower() == cell.lower() for name, cell in zip(grid.head.names, grid.row(row)))


def _without_footer(grid: Grid, rows: np.ndarray) -> np.ndarray:
    """The rows above the first remark that no row with its share of figures follows."""
    end, usual = len(rows), np.median((grid.head.kinds >= YEAR).sum(axis=1))
    for n in range(len(rows) - 1, 0, -1)[:SAMPLE]:
        if not grid.kept[rows[n]] and _is_remark(grid, rows[n], apart=rows[n] > rows[n - 1] + 1):
            end = n
        elif grid.kept[rows[n]] or 2 * (grid.kinds[rows[n]] >= YEAR).sum() > usual or not usual:
            break
    return rows[:end]


def _is_remark(grid: Grid, row: int, apart: bool) -> bool:
    """Whether the row starts with a caption, or is short and starts with words out of place."""
    kinds, sample = grid.kinds[row], slice((2 * len(grid.head.kinds) + 2) // 3)
    column = slice(first := (kinds != BLANK).argmax(), first + 1)
    text, above = grid.columns[first].text(row), grid.head.cells[sample, column].ravel()
    is_caption = _CAPTION.search(text) and not any(map(_CAPTION.search, above))
    usual = np.median(np.count_nonzero(grid.head.kinds, axis=1))
    is_short = np.count_nonzero(kinds) < (usual if apart else min(usual, 3))
    is_rule = not any(map(str.isalnum, text))
    is_prose = is_rule or all(text.count(" ") > cell.count(" ") for cell in above)
    signs = sum([apart, is_prose, WORD not in grid.head.kinds[sample, column]])
    # A row that may be data with gaps needs more evidence than one with no figures to lose.
    is_unlike = is_prose and signs > 1 if kinds.max() >= YEAR else signs > 0
    return bool(kinds[first] == WORD and (is_caption or is_short and is_unlike))


def _refuse_broken(grid: Grid, rows: np.ndarray) -> None:
    """Refuse a row whose cells cannot be matched with the names."""
    width, sep = len(grid.head.names), grid.source.sep
    is_long, is_short = grid.kinds[:, width:].any(axis=1), grid.kinds[:, width - 1] == BLANK
    has_ditto = np.zeros_like(is_short)
    for column in grid.columns:
        for code, raw in enumerate(column.raw):
            # A bare quotation mark opens a cell, which swallows all the cells up to the next one.
            if raw in _DITTO or "\n" in raw and _is_whole_rows(raw, sep, width) or raw == sep:
                has_ditto |= (column.codes == code) & (is_short | (raw != sep))
    faults = {
        "a ditto mark or a stray quotation mark. Write the cell out in full": has_ditto
        & ~grid.kept,
        "more cells than names. Quote any cell that holds the separator, or give sep=": is_long,
        "too few cells, and spaces do not show which. Write NA there": is_short & (sep == " "),
    }
    for fault, found in faults.items():
        if found[rows].any():
            raise RegressionError(f"Row {grid.numbers[rows[found[rows].argmax()]]} has {fault}.")


def _is_whole_rows(raw: str, sep: str, width: int) -> bool:
    is_prose = f"{sep} " in raw and raw[0] not in (sep, "\n")
    return raw.count(sep) == raw.count("\n") * (width - 1) > 0 and not is_prose


def _wordy_rows(grid: Grid, rows: np.ndarray, numeric: np.ndarray) -> list[int]:
    """Rows with words in place of figures, such as units or names, but not records with gaps."""
    is_wordy = (grid.kinds[:, numeric] == WORD).any(axis=1) & (grid.kinds[:, 0] < YEAR)
    suspects, records = rows[is_wordy[rows]], rows[~is_wordy[rows]][:SAMPLE]
    records = records[: (2 * len(records) + 2) // 3]  # the last may be another table's
    labels = {}
    for n, column in enumerate(grid.columns if len(suspects) else []):
        if n not in numeric and (seen := set(map(column.text, records)) - {""}):
            # Names and identifiers are each used once, so they are known by their shape.
            labels[n] = seen | set(map(shape, seen)) if 2 * len(seen) > len(records) else seen

    counts = Counter(tuple(grid.row(row)) for row in suspects[:SAMPLE])

    def is_record(row: int) -> bool:
        cells, kinds, is_below = grid.row(row), grid.kinds[row, numeric], (records < row).any()
        is_placed = is_below and BLANK not in kinds  # units and names stand at the top
        familiar = [
            n for n in labels if cells[n] and (is_placed or {cells[n], shape(cells[n])} & labels[n])
        ]
        is_code = is_below and len(numeric) > 1 and len({cells[n] for n in numeric}) == 1
        has_figures = (kinds >= YEAR).sum() >= (kinds == WORD).sum()
        return has_figures or is_code or counts[tuple(cells)] > 2 or 2 * len(familiar) > len(labels)

    suspects = suspects if len(numeric) else rows[grid.holding(grid.head.names[-1:])[rows]]
    return [row for row in suspects if _repeats_names(grid, row) or not is_record(row)]


def _strangers(grid: Grid, rows: np.ndarray) -> list[int]:
    """The few rows after the last gap, if each has a label of its own that is like none above."""
    tail, column = rows[-FOOT:], grid.columns[0]
    gaps = np.flatnonzero(np.diff(tail) > 1)
    tail = tail[gaps[0] + 1 :] if len(gaps) == 1 else tail[:0]
    labels = set(map(column.text, tail))
    if not 0 < len(labels) == len(tail) < len(rows) / 3 or (column.kinds[tail] != WORD).any():
        return []
    above = list(map(column.text, rows[: -len(tail)][-SAMPLE:]))
    known = shape if 2 * len(set(above)) > len(above) else str
    return tail.tolist() if set(map(known, labels)).isdisjoint(map(known, above)) else []
