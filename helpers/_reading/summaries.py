"""Rows that summarise other rows: known by their label, by their arithmetic, or by both."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from .cells import BLANK, WORD
from .grid import Grid

FOOT = 12  # the most rows that a block of summaries has
_TOTAL = r"(grand |sub[- ]?)?(totals?|totale|totaal|summe|gesamt)"
_LABEL = re.compile(
    r"(?i)\n(?=[acgmnost]|\S++ [agmst])"  # a quick way out for most labels
    rf"(?:(?P<total>{_TOTAL})|(?P<sum>sum|(\S++ )?{_TOTAL}( .+)?|all|overall)"
    r"|(?P<mean>(\S++ )?(mean|average|avg\.?)( .+)?)|(?P<median>median)|(?P<size>n|count)"
    r"|(?P<std>s\.?d\.?|std\.?|st(d|andard)?\.? ?dev\S*)|(?P<min>min(imum)?)|(?P<max>max(imum)?))"
    r":?(?=\n)"
)


def summary_rows(grid: Grid, rows: np.ndarray, numeric: np.ndarray) -> list[int]:
    """The rows that are totals, means and the like, and whatever follows them at the foot."""
    if not len(numeric) or len(rows) < 2:
        return []
    # The last few columns are evidence enough. The first often hold identifiers.
    values = [grid.columns[n].numbers(grid.mark)[rows] for n in numeric[-4:]]
    suspects, found = list(_suspects(grid, rows)), np.zeros(len(rows), bool)
    labelled = {at[-1] for _, at, mark in suspects if mark == "label"} | {len(rows)}
    foot = max(len(rows) - FOOT, len(rows) / 3)
    for statistic, at, mark in suspects:
        is_summary = _holds(values, at, statistic.replace("total", "sum"), mark)
        is_lone_at_foot = len(at) == 1 and at[0] >= foot
        # The label is evidence enough if it ends the table, or if another such label follows.
        is_plain = mark == "label" and statistic in ("sum", "mean") and at[0] + 1 in labelled
        # Total can be a name, but only once, and in the middle of the table.
        is_total = statistic == "total" and (len(at) > 1 or not 0 < at[0] < foot)
        if is_lone_at_foot and (is_summary or is_plain):
            found[at[0] :] = True  # what follows, such as a standard error, is more of the summary
        elif is_summary or is_total:
            found[at] = True
    return rows[found].tolist()


def _suspects(grid: Grid, rows: np.ndarray) -> Iterator[tuple[str, np.ndarray, str]]:
    """A statistic, the rows that might hold it, and what marks them out, if anything does."""
    first = next(column.kinds[rows] for column in grid.columns if column.kinds[rows].any())
    ends = [0, *range(4, len(rows))[-FOOT // 2 :]] if len(rows) > 4 else []
    for column in grid.text_columns:
        labels = defaultdict(list)
        for match in _LABEL.finditer("\n".join(["", *column.texts.tolist(), ""])):
            labels[str(match.lastgroup)].append(match[0][1:])
        for statistic, texts in labels.items():
            if len(at := np.flatnonzero(column.holding(texts)[rows])):
                yield statistic, at, "label"
    for statistic in ("sum", "mean"):
        for at in np.flatnonzero(first == BLANK), np.flatnonzero(first == WORD):
            if 0 < len(at) <= len(rows) / 3:
                yield statistic, at, "first cell"
        for row in ends:
            yield statistic, np.array([row]), ""


def _holds(values: list[np.ndarray], at: np.ndarray, statistic: str, mark: str) -> bool:
    """Whether enough columns show that these rows hold the statistic."""
    verdicts = _verdicts(values, at, statistic, mark)
    if not mark:
        agreeing, is_last = sum(verdicts), at[0] == len(values[0]) - 1
        if statistic == "mean":
            return agreeing == len(verdicts) > 1
        return agreeing >= max(2, len(verdicts) - 1) or is_last and verdicts == [True]
    if len(at) > 1 and at[0]:  # once could be chance, so the next group must agree too
        rest = [column[at[0] + 1 :] for column in values]
        if not _is_most(_verdicts(rest, at[1:] - at[0] - 1, statistic, mark), len(at) - 1):
            return False
    return _is_most(verdicts, len(at))


def _is_most(verdicts: list[bool], suspects: int) -> bool:
    """Whether half of the columns agree, or more than half if there are several such rows."""
    return any(verdicts) and 2 * sum(verdicts) >= len(verdicts) + (suspects > 1)


def _verdicts(values: list[np.ndarray], at: np.ndarray, statistic: str, mark: str) -> list[bool]:
    """By column, whether the first row has the statistic of those above, or at the top, below."""
    others = slice(at[0]) if at[0] else slice(1, at[1] if len(at) > 1 else None)
    verdicts: list[bool] = []
    for column in values:
        if not mark and verdicts.count(False) > (statistic == "sum"):  # past saving
            break
        value, group = column[at[0]], column[others]
        group = group if (is_finite := np.isfinite(group)).all() else group[is_finite]
        if np.count_nonzero(group[:999]) > (1 if mark else 3) and np.isfinite(value):
            exact = group.std(ddof=1) if statistic == "std" else getattr(np, statistic)(group)
            places = next((n for n in range(9) if round(value, n) == value), 9)
            room = min(0.501 * 10.0**-places, abs(exact) * (0.05 if mark else 0.005))
            # Unless a lone label vouches for it, a value that other rows have may agree by chance.
            is_vouched = mark == "label" and len(at) == 1
            verdicts.append(abs(value - exact) <= room and (is_vouched or value not in group))
    return verdicts
