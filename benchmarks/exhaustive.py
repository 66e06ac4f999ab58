"""Exhaustive searches among 50 terms, and the first estimate that each gives of the time left."""

import contextlib
import io
from functools import partial

import numpy as np
import pandas as pd

import helpers as h

from .selection import simulate
from .timing import fastest


def mixed(n: int, categories: int, interactions: int, seed: int) -> tuple[str, pd.DataFrame]:
    """A formula of 50 terms, with categories of 3 to 8 levels, and data in which all are weak."""
    rng = np.random.default_rng(seed)
    data = simulate(n, 50 - categories - interactions, "one common factor")
    for j in range(1, categories + 1):
        data[f"g{j}"] = rng.choice(list("abcdefgh")[: rng.integers(3, 9)], n)
    return "y ~ ." + "".join(f" + x{j}:g{j}" for j in range(1, interactions + 1)), data


def main() -> None:
    jobs = {"100 × 50 noise": ("y ~ .", simulate(100, 50, "pure noise"))}
    for seed, shape in enumerate([(3000, 15, 0), (500, 15, 5), (300, 10, 10), (1000, 15, 15)]):
        name = "{:,} rows, {} categories, {} interactions".format(*shape)
        jobs[name] = mixed(*shape, seed)
    for name, (formula, data) in jobs.items():
        with contextlib.redirect_stderr(io.StringIO()) as shown:
            seconds, _ = fastest(partial(h.select, formula, data, "exhaustive"), 1)
        print(f"{name}: {seconds:.1f} s.", *shown.getvalue().split("\r")[1:2])
