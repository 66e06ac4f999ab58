"""Every row below the names. pandas parses the plain numbers, and other columns stay as text."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from ..errors import RegressionError
from .block import SAMPLE, Head
from .cells import CODE, FIGURE, NO_NUMBER, WORD, YEAR, cleaned, decimal_mark, kinds_of, number
from .files import Source
from .options import Options

MOST_CELLS = 200_000_000


class Numbers:
    """A column that pandas has parsed."""

    def __init__(self, cells: pd.Series) -> None:
        self.cells, self.values = cells, cells.to_numpy()
        self.kinds = ~np.isnan(self.values) * np.int8(FIGURE)

    def text(self, row: int) -> str:
        return f"{self.values[row]:.15g}" if self.kinds[row] else ""

    def numbers(self, decimal: str) -> np.ndarray:
        return self.values


class Texts:
    """A column of text, in which a cell that is often repeated is looked at only once."""

    def __init__(self, cells: pd.Series, options: Options) -> None:
        are_names = len(cells) > 10_000 and cells[:10_000].is_unique
        codes, raw = (np.arange(len(cells)), cells) if are_names else pd.factorize(cells)
        self.codes, self.raw = codes.astype(np.min_scalar_type(len(raw))), raw.tolist()
        self.texts = np.fromiter(cleaned(self.raw), object, len(raw))
        for flag in sorted(options.flags, key=len, reverse=True):
            bare = np.array([text.removesuffix(flag).strip() for text in self.texts], object)
            if 2 * (is_figure := kinds_of(bare) >= YEAR).sum() >= len(self.raw):
                self.texts[is_figure] = bare[is_figure]
        self.text_kinds = kinds_of(self.texts, options.missing)
        self.kinds = self.text_kinds.take(self.codes)

    def text(self, row: int) -> str:
        return str(self.texts[self.codes[row]])

    def numbers(self, decimal: str) -> np.ndarray:
        if np.isnan([number(text, decimal) for text in self.texts[:SAMPLE]]).all():  # dates, say
            return np.full(len(self.codes), np.nan)
        return np.array([number(text, decimal) for text in self.texts])[self.codes]

    def holding(self, labels: list[str]) -> np.ndarray:
        """Which rows have one of these labels."""
        return pd.Index(self.texts, object).isin(labels)[self.codes]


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
        self.columns = [
            Texts(cells, options) if cells.dtype.kind == "O" else Numbers(cells)
            for _, cells in self._parse().items()
        ]
        self.text_columns = [column for column in self.columns if isinstance(column, Texts)]
        self.kinds = np.array([column.kinds for column in self.columns]).T
        places = np.arange(len(self.kinds) + len(self.skipped))
        self.numbers = places[~np.isin(places, self.skipped)][: len(self.kinds)] + 1
        self.kinds[np.flatnonzero(self.holding(options.skip))] = 0
        self.kept = self.holding([item for item in options.keep if item not in NO_NUMBER])

    def row(self, row: int) -> list[str]:
        return [column.text(row) for column in self.columns]

    def holding(self, wanted: list[Any]) -> np.ndarray:
        """Which rows have one of these numbers, or one of these labels."""
        found = np.isin(self.numbers, [item for item in wanted if isinstance(item, int)])
        labels = [item for item in wanted if isinstance(item, str)]
        return np.any([found, *(c.holding(labels) for c in self.text_columns if labels)], axis=0)

    def repeats_names(self, row: int) -> bool:
        return all(a.lower() == b.lower() for a, b in zip(self.head.names, self.row(row)))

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
        again = {n for n in set(table) - text if _lost_something(table[n], samples.get(n, ()))}
        return self._read(table.shape[1], text | again, mark) if again else table

    def _read(self, width: int, text: set[int], mark: str) -> pd.DataFrame:
        blanks = ["", *NO_NUMBER, *map(str, self.options.missing)]
        survey, top = self.source.survey, self.head.row
        # In a long file, pandas can number a few labels as it parses, faster than we can after.
        few = {n for n, cells in enumerate(self.head.cells.T) if len(set(cells)) < len(cells) / 10}
        types = {n: "category" if n in few and survey.lines > 50_000 else object for n in text}
        # pandas warns of a column of mixed types, which is then read again as text.
        with self.source.open() as file, warnings.catch_warnings(action="ignore"):
            table = pd.read_csv(
                survey.path or file,
                compression=None,
                sep=self.source.sep,
                names=range(width),
                skiprows=self.skipped if len(self.skipped) > top else top,
                skip_blank_lines=False,
                skipinitialspace=survey.is_padded,
                decimal=mark,
                dtype=types,
                keep_default_na=False,
                na_values=dict.fromkeys(set(range(width)) - text, blanks),
                nrows=MOST_CELLS // width + 1 if survey.lines * width > MOST_CELLS else None,
            )
        if table.size > MOST_CELLS:
            raise RegressionError(f"The file is over the limit of {MOST_CELLS:,} cells.")
        return table


def _lost_something(values: pd.Series, sample: Any) -> bool:
    """Whether later rows hold text, or may hold codes: long ones, or 007 below ones like 123."""
    if values.dtype.kind not in "if":
        return True
    lengths = set(map(len, sample)) if all(map(str.isdigit, sample)) else set()
    least = 10 ** (max(lengths) - 1) if len(lengths) == 1 and lengths != {1} else -np.inf
    return bool(lengths and (values.min() < least or values.max() >= 1e15))
