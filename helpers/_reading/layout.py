"""Which rows of a user's file are names, which are data, and which are neither."""

from collections.abc import Collection
from itertools import zip_longest

import numpy as np
import pandas as pd

from ..errors import RegressionError, listing, note
from .cells import NO_NUMBER, where
from .files import Source

SAMPLE = 500  # rows from which the layout is worked out
_FIGURE = r"\W{0,3}\d.*"  # a cell that starts as numbers and dates do
_NAME_WITH_FIGURES = r"(19|20)\d\d|.*[^\W\d].*|"
_TOTAL = r"(?i)\s*(grand |sub-?)?(totals?|totale|totaal|summe|gesamt):?\s*"
_SUMMARY = r"(?i)\s*(total\b.*|sum|mean|average|avg|median|overall|all):?\s*"


def names_and_sample(
    source: Source, header: int | str | None, skip: Collection[int]
) -> tuple[list[str], pd.DataFrame]:
    """The column names, and the first rows below them, indexed by row number."""
    rows = source.rows(SAMPLE + (header if isinstance(header, int) else 0))
    columns = dict(enumerate(zip_longest(*rows, fillvalue="")))
    grid = pd.DataFrame(columns, range(1, len(rows) + 1), dtype="str")
    grid = grid[(grid != "").any(axis="columns") & ~grid.index.isin(skip)]
    top = 0 if header is None else header + 1 if isinstance(header, int) else _names_row(grid)
    sample = grid[grid.index > top]
    if sample.empty or top < 0:
        raise RegressionError("The file has no rows of data below the column names.")
    names = rows[top - 1] if top else [f"column_{n + 1}" for n in grid]
    extra = sample.iloc[:, len(names) :].ne("").any(axis="columns")
    if extra.all() and sample[0].tolist() == [str(n + 1) for n in range(len(sample))]:
        names = ["", *names]  # R's write.table gives its row numbers no name
    elif extra.any():
        raise RegressionError(
            f"Row {extra.idxmax()} has more cells than row {top} has names. Put quotes round any "
            "cell that holds the separator, or name the right separator with sep=."
        )
    return names, sample


def _names_row(grid: pd.DataFrame) -> int:
    """The fullest row with words above the columns of figures."""
    if len(grid) < 2:
        return SAMPLE
    figures = grid.apply(lambda column: column.str.fullmatch(_FIGURE))
    words = ~figures & ~grid.isin(["", *NO_NUMBER])
    body = slice(len(grid) // 3 or 1, None)
    numeric = figures.iloc[body].sum() > words.iloc[body].sum()
    figures, words = figures.loc[:, numeric], words.loc[:, numeric]
    widths = (grid != "").sum(axis=1)
    wide = widths > widths.iloc[body].median() / 2
    is_data = wide & (figures.sum(axis=1) > words.sum(axis=1))
    after_gap = ~(grid.index - 1).isin(grid.index)
    # Notes above a table may hold figures too. They are narrower, and an empty row ends them.
    starts = after_gap & words.any(axis=1) & ~is_data & (widths > widths.cummax().shift())
    is_data &= grid.index >= starts.head(30).idxmax()
    above = grid.index[(grid.index < is_data.idxmax()) & words.any(axis=1)]
    if not wide[above].any():
        top = wide.idxmax()
        if is_data[top] and not grid.loc[top, numeric].str.fullmatch(_NAME_WITH_FIGURES).all():
            raise RegressionError(
                f"Row {top} holds numbers, such as '{grid.loc[top, figures.loc[top].idxmax()]}', "
                "where the column names should be. Say how many rows stand above the names, as in "
                f"header={top - 1}, or give header=None if there are no names."
            )
        return top
    # Of equally full rows, one that follows an empty row beats the notes above it.
    top = max(above, key=lambda row: (widths[row], row - grid.index.get_loc(row)))
    if row := min(above[above > top], default=0):
        raise RegressionError(
            f"Row {row} has words, such as '{grid.loc[row, words.loc[row].idxmax()]}', above "
            f"columns of numbers. If it gives units, leave it out with skip=[{row}]. If it holds "
            f"the column names, give header={row - 1}. If it is data, correct it."
        )
    return top


def named(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The table with a distinct name for each column, less those with no name and no cells."""
    given = {n: " ".join(name.split()) for n, name in enumerate(names) if name}
    chosen: dict[int, str] = {}
    for n in table:
        if n in given or table[n].dropna().astype(str).str.strip().any():
            stem = name = given.get(n, f"column_{n + 1}")
            copy = 1
            while name in chosen.values() or (name != given.get(n) and name in given.values()):
                name = f"{stem}_{(copy := copy + 1)}"
            chosen[n] = name
    if renamed := [name for n, name in chosen.items() if name != given.get(n)]:
        note(f"Columns with a blank or repeated name are now called {listing(renamed)}.")
    return table[list(chosen)].rename(columns=chosen)


def refuse_labelled_totals(table: pd.DataFrame) -> None:
    for name in table.select_dtypes(exclude="number"):
        cells = table[name].dropna()
        distinct, last = cells.drop_duplicates().astype("str"), cells.tail(3).astype("str")
        labels = distinct[distinct.str.fullmatch(_TOTAL)].tolist()
        # "Average" may be a level, so it counts only at the foot of a table, and only if alone.
        labels += [
            word for word in last[last.str.fullmatch(_SUMMARY)] if (cells == word).sum() == 1
        ]
        if labels:
            found = cells[cells.isin(labels)]
            _refuse_totals(f"{where(found)} looks like the label of a total", found.index)


def refuse_bare_totals(table: pd.DataFrame) -> None:
    numbers = table.select_dtypes("number")
    if len(table) > 4 and len(last := numbers.iloc[-1].dropna()):
        sums = np.array([numbers[name].iloc[:-1].sum() for name in last.index])
        agree = np.isclose(last, sums, rtol=1e-3, atol=0) & (
            last > numbers.iloc[:-1].max()[last.index]
        )
        if agree.all() or agree.sum() > 1:
            _refuse_totals(f"Row {table.index[-1]} is the sum of those above it", table.index[-1:])


def _refuse_totals(reason: str, rows: pd.Index) -> None:
    raise RegressionError(
        f"{reason}. Leave totals out with skip={rows[:20].tolist()}, or keep all rows with skip=[]."
    )
