"""Which rows are data. Footers and other tables are left out, and broken rows are refused."""

import re

import numpy as np

from ..errors import RegressionError
from .block import NO_ROWS, SAMPLE, is_row, new_headings, note_left_out
from .cells import BLANK, WORD, YEAR, is_familiar
from .grid import Grid, Texts
from .intruders import refuse_intruders

_CAPTION = re.compile(r"\w:(\s|$)|^[*†©]+\s*\w|^(?i:sources?|notes?|copyright)\b")
_DITTO = {'"', "''", "〃", "”", "“", "„", "″"}


def data_rows(grid: Grid) -> np.ndarray:
    """The positions of the table's rows in the grid."""
    rows = np.flatnonzero(is_row(grid.kinds) | grid.kept & grid.kinds.any(axis=1))
    if not len(rows):
        raise RegressionError(NO_ROWS)
    end = _next_table(grid, rows[0])
    rows = _without_footer(grid, rows[rows < end])
    _refuse_broken(grid, rows)
    refuse_intruders(grid, rows)
    _refuse_padded(grid, rows)
    below = rows[-1] + 1
    note_left_out(grid.kinds[below:], grid.numbers[below:], grid.numbers[end:][:1] - 1)
    return rows


def _next_table(grid: Grid, first: int) -> int:
    """The row where another table starts, or else the end of the grid."""
    for row in new_headings(grid.kinds, grid.head.kinds):
        is_ours = row <= first or grid.kept[row] or grid.repeats_names(row)
        if not is_ours and not is_familiar(grid.columns[0].text(row), grid.head.cells[:, 0]):
            return int(row)
    return len(grid.kinds)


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
    for column in grid.text_columns:
        has_ditto |= _dittos(column, sep, width, is_short) & ~grid.kept
    faults = {
        "a ditto mark or a stray quotation mark. Write the cell out in full": has_ditto,
        "more cells than names. Quote any cell that holds the separator, or give sep=": is_long,
        "too few cells, and spaces do not show which. Write NA there": is_short & (sep == " "),
    }
    for fault, found in faults.items():
        if found[rows].any():
            raise RegressionError(f"Row {grid.numbers[rows[found[rows].argmax()]]} has {fault}.")


def _dittos(column: Texts, sep: str, width: int, is_short: np.ndarray) -> np.ndarray:
    """Which rows have a ditto mark. A bare quotation mark swallows all up to the next one."""
    joined = "".join(column.raw)
    if not any(mark in joined for mark in [*_DITTO, "\n", sep]):
        return np.zeros_like(is_short)
    is_mark = np.array([raw in _DITTO or _is_whole_rows(raw, sep, width) for raw in column.raw])
    is_sep = np.array([raw == sep for raw in column.raw])
    return is_mark[column.codes] | is_sep[column.codes] & is_short


def _refuse_padded(grid: Grid, rows: np.ndarray) -> None:
    """Refuse rows with fewer cells than most, since pandas takes the last to be those missing."""
    numbers, width = grid.numbers[rows], len(grid.head.names)
    if grid.kinds[rows, width - 1].all() or _is_even(grid):
        return
    widths = np.fromiter(grid.source.widths(), int)[numbers - 1].clip(max=width)
    if short := numbers[(widths < np.median(widths)) & ~grid.kept[rows]].tolist():
        raise RegressionError(
            f"Row {short[0]} has too few cells, and nothing shows which are missing. Mend it. "
            f"If only last cells are missing, give {grid.options.advice('keep', short)}."
        )


def _is_even(grid: Grid) -> bool:
    """Whether no row is wider than the first, and the separators are enough to fill them all."""
    width = len(grid.source.rows(1)[0])
    return grid.skipped == [0] and len(grid.columns) == width and grid.source.averages(width)


def _is_whole_rows(raw: str, sep: str, width: int) -> bool:
    is_prose = f"{sep} " in raw and raw[0] not in (sep, "\r", "\n")
    return raw.count(sep) == raw.count("\n") * (width - 1) > 0 and not is_prose
