"""Refitting a model to data that it has made itself."""

from numbers import Real

import numpy as np
import pandas as pd

from .errors import RegressionError
from .fitting import Model, design_of

MOST_REFITS = 1_000_000


def simulate(model: Model, times: int = 1000, seed: int = 0) -> pd.DataFrame:
    """A row of estimates, and s² as `s_squared`, for each of many simulated samples.

    Each sample keeps the predictors, and takes y = ŷ + new normal errors of variance s².
    """
    if not (isinstance(times, Real) and 1 <= times <= MOST_REFITS):
        raise RegressionError(f"times must be from 1 to {MOST_REFITS:,}, and {times} is not.")
    design, rng = design_of(model), np.random.default_rng(seed)
    root, n = design.solution.root, len(design.y)
    Q = design.X @ root  # X with its columns made perpendicular and of length 1
    times, batches, size = int(times), [], max(1, 2**18 // n)
    for start in range(0, times, size):
        errors = rng.standard_normal((min(size, times - start), n))
        absorbed = errors @ Q  # the part of the errors that the refit takes for signal
        ss_res = np.einsum("ij,ij->i", errors, errors) - (absorbed**2).sum(axis=1)
        estimates = design.solution.coefficients + np.sqrt(model.scale) * absorbed @ root.T
        batches.append(np.column_stack([estimates, model.scale * ss_res / model.df_resid]))
    return pd.DataFrame(np.vstack(batches), columns=[*design.columns, "s_squared"])
