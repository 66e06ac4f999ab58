"""How every benchmark takes a time, and the data that several share."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

# The job, the peer, our seconds, the peer's seconds, and the ratio that is the target.
Row = tuple[str, str, float, float, float]


def fastest(job: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """The least wall time of several runs, and the job's result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def random_table(n: int, k: int, seed: int = 0) -> pd.DataFrame:
    """Related predictors x0, x1, ..., and a response y that depends on half of them."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, k)) + 0.5 * rng.normal(size=(n, 1))
    y = X[:, ::2].sum(axis=1) + rng.normal(0, 3, n)
    return pd.DataFrame(X).add_prefix("x").assign(y=y)
