"""`read_table` beside `pd.read_csv`, on clean files that both read alike."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import helpers as h

from .timing import Row, random_table


def rows() -> Iterator[Row]:
    n, rng = 1_000_000, np.random.default_rng(1)
    labels = {"group": rng.choice(list("abcd"), n), "site": rng.choice(["north", "south"], n)}
    data = random_table(n, 17).round(4).assign(**labels)
    yield from _read("1,000,000 × 20", data)
    yield from _read("with a name for each row", data.assign(id=[f"p{i}" for i in range(n)]))
    yield from _read("with a tenth of the cells empty", data.mask(rng.random(data.shape) < 0.1))
    yield from _read("with semicolons and decimal commas", data, sep=";", decimal=",")
    job, peer, ours, theirs, _ = next(_read("400 × 20", data.head(400), repeats=30))
    yield f"{job}, in 20 ms", peer, ours, theirs, theirs / 0.02


def _read(shape: str, data: pd.DataFrame, repeats: int = 3, **form: Any) -> Iterator[Row]:
    """Elapsed time and then CPU time, which differ because pandas parses on several cores."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "data.csv")
        data.to_csv(file, index=False, **form)
        readers = [lambda: h.read_table(file), lambda: pd.read_csv(file, **form)]
        pd.testing.assert_frame_equal(*(read() for read in readers))
        ours, theirs = np.min([list(map(_times, readers)) for _ in range(repeats)], axis=0)
    for n, clock in enumerate(["", ", CPU"]):
        yield f"`read_table`, {shape}{clock}", "`pd.read_csv`", ours[n], theirs[n], 1 / 1.5


def _times(job: Callable[[], object]) -> tuple[float, float]:
    elapsed, cpu = time.perf_counter(), time.process_time()
    job()
    return time.perf_counter() - elapsed, time.process_time() - cpu
