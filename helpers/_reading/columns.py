"""Which columns belong to the table, and what each is called."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..errors import listing, note
from .column_types import Interpreter
from .grid import Grid


def as_table(grid: Grid, rows: np.ndarray) -> pd.DataFrame:
    """The rows as a DataFrame, with a distinct name and a type for each column."""
    names = [" ".join(re.sub(r"^Unnamed: \d+$", "", name).split()) for name in grid.head.names]
    places = [n for n, name in enumerate(names) if name or grid.kinds[rows, n].any()]
    beside = [n for count, n in enumerate(places) if n > places[0] + count]  # past an empty column
    if beside and 2 * grid.kinds[:, beside][rows].any(axis=1).sum() <= len(rows):
        places = places[: -len(beside)]
        note(f"The cells beside the table, from column {beside[0] + 1} on, are left out.")
    interpreter, columns = Interpreter(grid, rows), {}
    for n in places:
        stem = name = names[n] or f"column_{n + 1}"
        copy = 1
        while name in columns or (name != names[n] and name in names):
            name = f"{stem}_{(copy := copy + 1)}"
        cells = interpreter.typed(name, grid.columns[n])
        if names[n] or n != places[0] or len(places) == 1 or not _are_row_numbers(cells):
            columns[name] = cells
    interpreter.give_notes()
    if renamed := [name for name in columns if name not in names]:
        note(f"Columns with a blank or repeated name are now called {listing(renamed)}.")
    return pd.DataFrame(columns, copy=False)


def _are_row_numbers(cells: Any) -> bool:
    """Whether they count the rows, as R and pandas do even after some are dropped or sorted."""
    if cells.dtype.kind != "i" or cells.min() < 0 or 1500 < cells.min() <= cells.max() < 2200:
        return False
    steps = np.diff(cells) == 1
    if cells[0] < 2 and steps.all():
        return True
    if is_index := pd.Index(cells).is_unique or steps.mean() > 0.75:
        note("The first column has no name, and is left out as row numbers. To keep it, name it.")
    return bool(is_index)
