"""Which rows are data. Footers are left out, and a row inside that does not belong is refused."""

import re
from collections import Counter

import numpy as np

from ..errors import RegressionError, listing
from .block import NO_ROWS, SAMPLE, is_row, new_headings, note_left_out, numeric_columns
from .cells import BLANK, FIGURE, WORD, YEAR, is_familiar, kinds_of, shape
from .grid import Grid
from .summaries import FOOT, summary_rows

_CAPTION = re.compile(r"\w:(\s|$)|^[*†©]+\s*\w|^(?i:sources?|notes?|copyright)\b")
_UNIT = re.compile(
    r"(?i)\W.*|°?\w{1,4}[/²³]\w{0,4}|[kcmµ][gml]|ha|lbs?|ft|sec|min|years|days|usd|eur|ppm"
).fullmatch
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
        raise RegressionError(_why_odd(grid, intruders, is_top=intruders[0] == rows[0]))
    _refuse_padded(grid, rows)
    note_left_out(kinds[rows[-1] + 1 :], grid.numbers[rows[-1] + 1 :], grid.numbers[end:][:1] - 1)
    return rows


def _why_odd(grid: Grid, rows: list[int], is_top: bool) -> str:
    """What to do about rows that do not belong, with the likeliest remedy first."""
    numbers, cells = grid.numbers[rows].tolist(), grid.row(rows[0])[: len(grid.head.names)]
    advice = [
        f"To leave out every such row, give {grid.options.advice('skip', numbers)}.",
        f"If they are data, give {grid.options.advice('keep', numbers)}.",
    ]
    if is_top:
        is_whole = len(set(cells) - {""}) == len(cells) and numbers[0] + 1 not in numbers
        are_names = is_whole and FIGURE not in kinds_of(cells) and not any(map(_UNIT, cells))
        advice.insert(0 if are_names else 2, f"If it has the names, give header={numbers[0] - 1}.")
    start = f"Row {numbers[0]}, with {listing(filter(None, cells), 4)}, looks like units, names"
    return f"{start} or a summary. {' '.join(advice)}"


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
                has_ditto |= (column.codes == code) & (is_short | (raw != sep)) & ~grid.kept
    faults = {
        "a ditto mark or a stray quotation mark. Write the cell out in full": has_ditto,
        "more cells than names. Quote any cell that holds the separator, or give sep=": is_long,
        "too few cells, and spaces do not show which. Write NA there": is_short & (sep == " "),
    }
    for fault, found in faults.items():
        if found[rows].any():
            raise RegressionError(f"Row {grid.numbers[rows[found[rows].argmax()]]} has {fault}.")


def _refuse_padded(grid: Grid, rows: np.ndarray) -> None:
    """Refuse rows with fewer cells than most, since pandas takes the last to be those missing."""
    numbers, width = grid.numbers[rows], len(grid.head.names)
    if not grid.kinds[rows, width - 1].all():
        widths = np.array(grid.source.widths())[numbers - 1].clip(max=width)
        if short := numbers[(widths < np.median(widths)) & ~grid.kept[rows]].tolist():
            raise RegressionError(
                f"Row {short[0]} has too few cells, and nothing shows which are missing. Mend it. "
                f"If only last cells are missing, give {grid.options.advice('keep', short)}."
            )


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
        forms = {n: {cells[n], shape(cells[n])} for n in labels if cells[n]}
        like = [n for n in forms if is_placed or forms[n] & labels[n]]
        # At the top, a word shaped like a name may be a heading. One shaped like p12 is not.
        like = [n for n in like if is_below or cells[n] in labels[n] or "9" in shape(cells[n])]
        is_code = is_below and len(numeric) > 1 and len({cells[n] for n in numeric}) == 1
        has_figures = (kinds >= YEAR).sum() >= (kinds == WORD).sum()
        return has_figures or is_code or counts[tuple(cells)] > 2 or 2 * len(like) > len(labels)

    suspects = suspects if len(numeric) else rows[grid.holding(grid.head.names[-1:])[rows]]
    found = [row for row in suspects if _repeats_names(grid, row) or not is_record(row)]
    top = [kinds_of([grid.columns[n].text(row) for n in numeric]) == YEAR for row in rows[:20]]
    are_years = len(numeric) > 1 and len(top) > 3 and top[0].all() and np.mean(top[1:]) < 0.1
    return found + [rows[0]] * bool(are_years)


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
