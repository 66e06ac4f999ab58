"""Rows that summarise other rows: known by their label, by their arithmetic, or by both."""

import re
from collections.abc import Iterator

import numpy as np

from .cells import BLANK, WORD
from .grid import Grid

FOOT = 12  # the most rows that a block of summaries has
_TOTAL = r"(grand |sub[- ]?)?(totals?|totale|totaal|summe|gesamt)"
_LABEL = re.compile(
    r"(?i)(?=[acgmnost]|\S++ )"  # a quick way out for most labels
    rf"(?:(?P<total>{_TOTAL})|(?P<sum>sum|(\S+ )?{_TOTAL}( .+)?|all|overall)"
    r"|(?P<mean>(\S+ )?(mean|average|avg\.?)( .+)?)|(?P<median>median)|(?P<size>n|count)"
    r"|(?P<std>s\.?d\.?|std\.?|st(d|andard)?\.? ?dev\S*)|(?P<min>min(imum)?)|(?P<max>max(imum)?)):?"
)


def summary_rows(grid: Grid, rows: np.ndarray, numeric: np.ndarray) -> list[int]:
    """The rows that are totals, means and the like, and whatever follows them at the foot."""
    if not len(numeric) or len(rows) < 2:
        return []
    # The last few columns are evidence enough. The first often hold identifiers.
    values = [grid.columns[n].numbers(grid.mark)[rows] for n in numeric[-4:]]
    found = np.zeros(len(rows), bool)
    for statistic, at, mark in _suspects(grid, rows):
        holds = _holds(values, at, statistic.replace("total", "sum"), mark)
        is_last = at.tolist() == [len(rows) - 1] and statistic in ("sum", "mean")
        found[at] |= holds or statistic == "total" or (is_last and mark == "label")
        # What follows the one summary of the whole table, such as a standard error, is more of it.
        if holds and len(at) == 1 and at[0] >= max(len(rows) - FOOT, len(rows) / 3):
            found[at[0] :] = True
    return rows[found].tolist()


def _suspects(grid: Grid, rows: np.ndarray) -> Iterator[tuple[str, np.ndarray, str]]:
    """A statistic, the rows that might hold it, and what marks them out, if anything does."""
    first = next(column.kinds[rows] for column in grid.columns if column.kinds[rows].any())
    for column in grid.columns:
        promised = [label and label.lastgroup for label in map(_LABEL.fullmatch, column.texts)]
        for statistic in filter(None, set(promised)):
            if len(at := np.flatnonzero((np.array(promised) == statistic)[column.codes[rows]])):
                yield statistic, at, "label"
    for statistic in ("sum", "mean"):
        for at in np.flatnonzero(first == BLANK), np.flatnonzero(first == WORD):
            if 0 < len(at) <= len(rows) / 3:
                yield statistic, at, "first cell"
        for row in range(4, len(rows))[-FOOT // 2 :]:
            yield statistic, np.array([row]), ""


def _holds(values: list[np.ndarray], at: np.ndarray, statistic: str, mark: str) -> bool:
    """Whether the first of these rows has the statistic of those above it, or at the top, below."""
    others = slice(at[0]) if at[0] else slice(1, at[1] if len(at) > 1 else None)
    verdicts = []
    for column in values:
        if not mark and verdicts.count(False) > 1:
            break
        value, group = column[at[0]], column[others]
        group = group if (is_finite := np.isfinite(group)).all() else group[is_finite]
        if len(group) > 1 and np.isfinite(value):
            exact = group.std(ddof=1) if statistic == "std" else getattr(np, statistic)(group)
            places = next((n for n in range(9) if round(value, n) == value), 9)
            agrees = abs(value - exact) <= min(0.501 * 10.0**-places, 0.005 * abs(exact))
            # Unless a lone label vouches for it, a value that other rows have may agree by chance.
            verdicts.append(agrees and (mark == "label" and len(at) == 1 or value not in group))
    if mark:
        return 2 * sum(verdicts) >= len(verdicts) + (len(at) > 1) and any(verdicts)
    return sum(verdicts) >= max(2, len(verdicts) - 1) or (statistic == "sum" and verdicts == [True])
