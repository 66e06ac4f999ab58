"""Every row below the names. pandas parses the plain numbers, and other columns stay as text."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from ..errors import RegressionError
from .block import Head
from .cells import CODE, FIGURE, NO_NUMBER, WORD, YEAR, clean, decimal_mark, kinds_of, number
from .files import Source
from .options import Options

MOST_CELLS = 200_000_000


class Column:
    """A column of numbers, or of text, in which each distinct cell is looked at only once."""

    def __init__(self, cells: np.ndarray, options: Options) -> None:
        self.cells, self.is_text = cells, cells.dtype == object
        self.codes, self.raw = pd.factorize(cells if self.is_text else cells[:0])
        # pandas gives an absent cell the code -1, which picks the last text.
        self.texts = np.array([*map(clean, self.raw), ""], object)
        for flag in sorted(options.flags, key=len, reverse=True):
            bare = np.array([text.removesuffix(flag).strip() for text in self.texts], object)
            if 2 * (is_figure := kinds_of(bare) >= YEAR).sum() >= len(self.raw):
                self.texts[is_figure] = bare[is_figure]
        self.text_kinds = kinds_of(self.texts, options.missing)
        if self.is_text:
            self.kinds = self.text_kinds[self.codes]
        else:
            self.kinds = pd.notna(cells) * np.int8(FIGURE)

    def text(self, row: int) -> str:
        if self.is_text:
            return str(self.texts[self.codes[row]])
        return f"{self.cells[row]:.15g}" if self.kinds[row] else ""

    def numbers(self, decimal: str) -> np.ndarray:
        if self.is_text:
            return np.array([number(text, decimal) for text in self.texts])[self.codes]
        return self.cells


class Grid:
    """The columns, the number that each row has in the file, and the kind of every cell."""

    def __init__(self, source: Source, head: Head, decimal: str | None, options: Options) -> None:
        self.source, self.head, self.options = source, head, options
        figures = [cells[kinds >= YEAR] for cells, kinds in zip(head.cells.T, head.kinds.T)]
        shown = decimal or decimal_mark(figures)
        # 1.250 is taken at face value, unless something hints at decimal commas.
        is_hinted = source.sep == ";" or any("," in "".join(cells) for cells in figures)
        self.decimal = decimal or (None if shown == source.sep else shown)
        self.marks = self.decimal or (".," if is_hinted else ".")  # those that are possible
        self.mark = shown or "."  # the likeliest
        self.skipped = [*range(head.row), *(n - 1 for n in options.skip if isinstance(n, int))]
        table = self._parse()
        places = np.arange(len(table) + len(self.skipped))
        self.numbers = places[~np.isin(places, self.skipped)][: len(table)] + 1
        self.columns = [Column(cells.to_numpy(), options) for _, cells in table.items()]
        self.kinds = np.array([column.kinds for column in self.columns]).T
        self.kinds[self.holding(options.skip)] = 0
        self.kept = self.holding([item for item in options.keep if item not in NO_NUMBER])

    def row(self, row: int) -> list[str]:
        return [column.text(row) for column in self.columns]

    def holding(self, wanted: list[Any]) -> np.ndarray:
        """Which rows have one of these numbers, or one of these labels."""
        found = np.isin(self.numbers, [item for item in wanted if isinstance(item, int)])
        labels = [item for item in wanted if isinstance(item, str)]
        for column in self.columns:
            if labels and column.is_text:
                found |= np.isin(column.texts, labels)[column.codes]
        return found

    def _parse(self) -> pd.DataFrame:
        # While the decimal mark is in doubt, either mark makes a column text.
        mark = self.marks if len(self.marks) == 1 else "\1"
        plain = re.compile(rf"(?!(?:{CODE.pattern})$)[-+]?\d*+(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?")
        head, sep = self.head, self.source.sep
        samples = dict(enumerate(c[kinds >= WORD] for c, kinds in zip(head.cells.T, head.kinds.T)))
        # Between spaces, only text can tell NA from a cell that is not there.
        text = {n for n in samples if sep == " " or not all(map(plain.fullmatch, samples[n]))}
        try:
            table = self._read(max(len(samples), len(head.names)), text, mark)
        except pd.errors.ParserError:  # a later row is wider
            table = self._read(max(*self.source.widths(), len(head.names)), text, mark)
        again = {
            n for n in set(table) - text if _lost_something(table[n].to_numpy(), samples.get(n, ()))
        }
        return self._read(table.shape[1], text | again, mark) if again else table

    def _read(self, width: int, text: set[int], mark: str) -> pd.DataFrame:
        blanks = ["", *NO_NUMBER, *map(str, self.options.missing)]
        # pandas warns of a column of mixed types, which is then read again as text.
        with self.source.open() as file, warnings.catch_warnings(action="ignore"):
            table = pd.read_csv(
                file,
                sep=self.source.sep,
                names=range(width),
                skiprows=self.skipped,
                skip_blank_lines=False,
                skipinitialspace=True,
                decimal=mark,
                dtype=dict.fromkeys(text, object),
                keep_default_na=False,
                na_values=dict.fromkeys(set(range(width)) - text, blanks),
                nrows=MOST_CELLS // width + 1,
            )
        if table.size > MOST_CELLS:
            raise RegressionError(f"The file is over the limit of {MOST_CELLS:,} cells.")
        return table


def _lost_something(values: np.ndarray, sample: Any) -> bool:
    """Whether later rows hold text, or may hold codes: long ones, or 007 below ones like 123."""
    if values.dtype.kind not in "if":
        return True
    lengths = set(map(len, sample)) if all(map(str.isdigit, sample)) else set()
    least = 10 ** (max(lengths) - 1) if len(lengths) == 1 and lengths != {1} else -np.inf
    return bool(lengths and ((values < least) | (values >= 1e15)).any())
