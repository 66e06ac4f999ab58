"""`select` beside mlxtend, R's `step` and R's `leaps`, in elapsed seconds, formula included.

Each pair must choose the same terms. Ours is the best of three runs, or one for every size. A peer
runs once, and R's time leaves out starting up and reading the data.
"""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import helpers as h

from .timing import Row, fastest

Timed = tuple[float, set[str]]


def simulate(n: int, p: int, kind: str = "independent") -> pd.DataFrame:
    """Predictors x1 to xp, of which every fourth matters, and a response y."""
    rng = np.random.default_rng(1)
    X, slopes = rng.normal(size=(n, p)), (np.arange(p) % 4 == 0) * 1.0
    if kind == "correlated":
        X = X @ np.linalg.cholesky(0.8 ** abs(np.subtract.outer(range(p), range(p)))).T
        slopes /= 10
    elif kind == "one common factor":
        X += 2 * rng.normal(size=(n, 1))
        slopes /= 10
    elif kind == "pure noise":
        slopes *= 0
    elif kind == "fading effects":
        slopes = 0.8 ** np.arange(p)
    data = pd.DataFrame(X, columns=[f"x{j + 1}" for j in range(p)])
    return data.assign(y=X @ slopes + rng.normal(size=n))


def ours(data: pd.DataFrame, method: str, criterion: str) -> Timed:
    return fastest(lambda: set(h.select("y ~ .", data, method, criterion).terms))


def in_r(data: pd.DataFrame, job: str) -> Timed:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "data.bin"
        data.to_numpy().T.tofile(file)
        command = ["Rscript", Path(__file__).with_suffix(".R"), job, file, str(len(data))]
        seconds, *terms = subprocess.check_output(command, text=True).split()
    return float(seconds), set(terms)


def in_mlxtend(data: pd.DataFrame, size: int) -> Timed:
    """mlxtend has no rule for stopping, so it is told how many terms to take."""
    from mlxtend.feature_selection import SequentialFeatureSelector
    from sklearn.linear_model import LinearRegression

    start = time.perf_counter()
    selector = SequentialFeatureSelector(LinearRegression(), size, scoring="r2", cv=0)
    selector.fit(data.drop(columns="y"), data["y"])
    return time.perf_counter() - start, set(selector.k_feature_names_)


def _row(job: str, peer: str, our: Timed, their: Timed, target: float) -> Row:
    assert our[1] == their[1], f"{job}: {peer} differs on {our[1] ^ their[1]}"
    return job, peer, our[0], their[0], target


def rows() -> Iterator[Row]:
    """The job, the peer, our seconds, the peer's seconds, and the ratio to reach."""
    job, data = "Forward selection by AIC, 3,000 × 40", simulate(3000, 40)
    our = ours(data, "forward", "aic")
    yield _row(job, "mlxtend", our, in_mlxtend(data, len(our[1])), 20)
    yield _row(job, "R's step", our, in_r(data, "step"), 15)

    job, data = "Forward selection by BIC, 100,000 × 100", simulate(100_000, 100)
    yield _row(job, "R's leaps", ours(data, "forward", "bic"), in_r(data, "forward"), 2)

    for kind in ["independent", "correlated", "one common factor", "pure noise", "fading effects"]:
        job, data = f"Best model of every size, 3,000 × 40, {kind}", simulate(3000, 40, kind)
        yield _row(job, "R's leaps", _every_size(data), in_r(data, "exhaustive"), 2)


def _every_size(data: pd.DataFrame) -> Timed:
    seconds, best = fastest(lambda: h.select("y ~ .", data, "exhaustive").by_size, 1)
    return seconds, {"+".join(terms) for terms in best["terms"] if terms}
