"""`read_table` beside `pd.read_csv`, on clean files that both read alike."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import helpers as h

from .timing import Row, fastest, random_table


def rows() -> Iterator[Row]:
    n, rng = 1_000_000, np.random.default_rng(1)
    labels = {"group": rng.choice(list("abcd"), n), "site": rng.choice(["north", "south"], n)}
    data = random_table(n, 17).round(4).assign(**labels)
    yield _read("1,000,000 × 20", data, repeats=3)
    yield _read("the same with a name for each row", data.assign(id=[f"p{i}" for i in range(n)]), 3)
    job, peer, ours, theirs, _ = _read("400 × 20", data.head(400), repeats=30)
    yield f"{job}, in 20 ms", peer, ours, theirs, theirs / 0.02


def _read(size: str, data: pd.DataFrame, repeats: int) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "data.csv")
        data.to_csv(file, index=False)
        ours, table = fastest(lambda: h.read_table(file), repeats)
        theirs, expected = fastest(lambda: pd.read_csv(file), repeats)
    pd.testing.assert_frame_equal(table, expected)
    return f"`read_table`, {size}", "`pd.read_csv`", ours, theirs, 1 / 1.5
