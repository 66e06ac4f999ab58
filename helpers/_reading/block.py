"""Where the table lies in a file. It is one block of like rows, and the rest is left out.

Rows are compared by the kinds of their cells, in an array with a row for each of the file's.
"""

from dataclasses import dataclass

import numpy as np

from ..errors import RegressionError, note
from .cells import BLANK, COMMENT, FIGURE, WORD, YEAR, is_familiar, kinds_of
from .files import Source
from .options import Options

SAMPLE = 300  # rows in which the table's start is sought
NO_ROWS = "The file has no rows of data below the column names."


@dataclass(frozen=True)
class Head:
    """The start of a table: its names, and the sampled rows below them."""

    row: int  # the number of the row of names, or 0 if there is none
    names: list[str]
    cells: np.ndarray
    kinds: np.ndarray


def find_head(source: Source, header: int | str | None, options: Options) -> Head:
    """The start of the largest table, or of the one that `header` points to."""
    start = header if isinstance(header, int) else 0
    rows = source.rows(start + SAMPLE)
    cells = np.full((len(rows), max([1, *map(len, rows)])), "", object)
    for n, row in enumerate(rows):
        if n + 1 not in options.skip:
            cells[n, : len(row)] = row
    kinds = kinds_of(cells.ravel(), options.missing).reshape(cells.shape)
    blocks = _blocks(cells, kinds, start)
    block, top = blocks[0], 0 if header is None else start + 1
    if header == "find" and len(block := max(blocks, key=lambda b: np.count_nonzero(kinds[b]))) > 1:
        first = block[0] if block is not blocks[0] else 0
        top = _names_row(cells, kinds, block, first) + 1
        note_left_out(kinds[: top - 1], np.arange(1, top), blocks[0][: bool(first)])
    body = block[block >= top]
    if not len(body) or header == "find" and len(block) < 2:
        raise RegressionError(NO_ROWS)
    names = rows[top - 1] if top else [f"column_{n + 1}" for n in range(reach(kinds[body]).max())]
    # R's write.table gives its first column no name. Decimal commas between commas look the same.
    is_counted = cells[body, 0].tolist() == [str(n + 1) for n in range(len(body))]
    is_index = is_counted or source.sep != "," and len(set(cells[body, 0])) == len(body)
    if is_index and np.median(reach(kinds[body])) == len(names) + 1:
        names = ["", *names]
    return Head(top, names, cells[body], kinds[body])


def is_row(kinds: np.ndarray) -> np.ndarray:
    """Which rows are neither empty nor comments."""
    return kinds.any(axis=1) & (kinds[:, 0] != COMMENT)


def reach(kinds: np.ndarray) -> np.ndarray:
    """How many cells each row has, up to the last that holds something."""
    return ((kinds != BLANK) * np.arange(1, kinds.shape[1] + 1)).max(axis=1)


def numeric_columns(kinds: np.ndarray) -> np.ndarray:
    """The columns that hold mostly figures, once past the rows that may be headings."""
    body = kinds[(len(kinds) + 1) // 3 :]
    return np.flatnonzero((body >= YEAR).sum(axis=0) > (body == WORD).sum(axis=0))


def new_headings(kinds: np.ndarray, above: np.ndarray) -> np.ndarray:
    """The rows that head another table than the one whose rows are `above`.

    Such a row is words, and shows two signs of three: it is set apart from the row before, it is
    wider than the table, and it has words under the table's figures.
    """
    rows = np.flatnonzero(~(kinds[1:] == FIGURE).any(axis=1) & is_row(kinds[1:])) + 1
    rows = rows[(kinds[rows] >= WORD).sum(axis=1) > 1]
    apart = (np.count_nonzero(kinds[rows - 1], axis=1) < 2) | ~is_row(kinds[rows - 1])
    wider = reach(kinds[rows]) > reach(above).max()
    under_figures = kinds[rows][:, numeric_columns(above)].max(axis=1, initial=BLANK)
    return rows[apart.astype(int) + wider + (under_figures == WORD) > 1]


def note_left_out(kinds: np.ndarray, numbers: np.ndarray, headers: np.ndarray) -> None:
    """Say which rows were left out, if they held numbers, and how to read another table there."""
    if (kinds[is_row(kinds)] >= YEAR).any():
        first, last = numbers[is_row(kinds)][[0, -1]]
        rows = f"Row {first} is" if first == last else f"Rows {first} to {last} are"
        advice = "".join(f" To read those instead, give header={n}." for n in headers)
        note(f"{rows} outside the table, and left out, numbers and all.{advice}")


def _blocks(cells: np.ndarray, kinds: np.ndarray, start: int) -> list[np.ndarray]:
    """The sample's rows, cut before each heading that does not repeat an earlier row."""
    rows, cuts = np.flatnonzero(is_row(kinds[start:])) + start, [0]
    for n in np.flatnonzero(~(kinds[rows] == FIGURE).any(axis=1)):
        row, above = rows[n], rows[cuts[-1] : n]
        is_heading = len(above) > 1 and len(new_headings(kinds[row - 1 : row + 1], kinds[above]))
        is_heading = is_heading and not is_familiar(cells[row, 0], cells[above[1:], 0])
        if is_heading and not (cells[above] == cells[row]).all(axis=1).any():
            cuts.append(int(n))
    return np.split(rows, cuts[1:])


def _names_row(cells: np.ndarray, kinds: np.ndarray, block: np.ndarray, first: int) -> int:
    """The row that is most like names, from the `first` down to the first full row of data."""
    body, numeric = block[(len(block) + 1) // 3 :], numeric_columns(kinds[block])
    filled = np.count_nonzero(kinds, axis=1)
    usual, used = np.median(filled[body]), kinds[body].any(axis=0)
    words = (kinds[:, numeric] == WORD).sum(axis=1)
    figures = (kinds[:, numeric] >= YEAR).sum(axis=1)
    is_data = (filled >= usual) & ((figures > words) | (len(numeric) == 0))
    last = next(iter(block[is_data[block]]), block[-1])

    def merit(row: int) -> tuple[int, ...]:
        is_wide = 2 * filled[row] >= usual + (usual > 2)
        named = (kinds[row] >= WORD)[used][1:].sum()  # the first column often has no name
        gaps_above = (filled[:row] == 0).sum()  # titles come before a gap
        is_within = not kinds[row, ~used].any()
        ties = row in block or cells[row, 0] == "#", words[row] > 0, is_within, gaps_above
        return is_wide, FIGURE not in kinds[row], named, *ties

    top = max(map(int, np.flatnonzero(filled[first : last + 1]) + first), key=merit)
    numbers = cells[top, kinds[top] == FIGURE]
    is_labelled = (words[top] or kinds[top, 0] == BLANK) and all(map(str.isdigit, numbers))
    if len(numbers) and figures[top] > words[top] and not is_labelled:
        raise RegressionError(
            f"Row {top + 1} holds numbers, such as '{numbers[0]}', where names should be. "
            f"Give header=None if there are no names, or header={top} if these are the names."
        )
    return top
