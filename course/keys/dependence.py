"""Keys for dependent rows (lesson 16)."""

import numpy as np
from numpy.typing import ArrayLike

from course.answers import Mistake, Number

ROWS_FOR_CLUSTERS = Mistake(
    "Used n for the number of clusters",
    16,
    "That counts the rows. A clustered standard error rests on the number of clusters.",
)
COPIES_AS_DATA = Mistake(
    "Counted copies as new rows",
    16,
    "That takes the copies for new information. Nobody new was measured.",
)
RANDOM_FOLDS = Mistake(
    "Used random folds on grouped rows",
    16,
    "Random folds leave a row's relatives among the training rows, and a new group has none there.",
)
CLUSTERS_FOR_SIZE = "That takes m for the number of clusters. It is the number of rows in each."


def design_effect(size: float, rho: float) -> float:
    """1 + (m − 1)ρ, for clusters of m rows."""
    return 1 + (size - 1) * rho


def effective_size_key(clusters: int, size: int, rho: float) -> Number:
    """The number of independent rows that would give as precise a mean."""
    n, effect = clusters * size, design_effect(size, rho)
    return Number(
        n / effect,
        {
            "That is the design effect. Go on to the effective sample size.": effect,
            CLUSTERS_FOR_SIZE: n / design_effect(clusters, rho),
            "That has m where the formula has m − 1.": n / design_effect(size + 1, rho),
            "That multiplies by the design effect. Rows that are alike tell us less than "
            "strangers.": n * effect,
            "That divides by the root of the design effect, which is for standard errors.": (
                n / np.sqrt(effect)
            ),
        },
    )


def inflated_error_key(error: float, clusters: int, size: int, rho: float) -> Number:
    """An ordinary standard error, corrected for a predictor that each cluster shares."""
    effect = design_effect(size, rho)
    return Number(
        error * np.sqrt(effect),
        {
            CLUSTERS_FOR_SIZE: error * np.sqrt(design_effect(clusters, rho)),
            "The design effect multiplies a variance. A standard error takes its root.": (
                error * effect
            ),
            "That makes the standard error smaller. Rows that are alike tell us less than "
            "strangers.": error / np.sqrt(effect),
        },
    )


def correction(clusters: int, n: int) -> float:
    """The factor c for small samples, in the clustered variance of a line's slope."""
    return clusters / (clusters - 1) * (n - 1) / (n - 2)


def clustered_error_key(totals: ArrayLike, s_xx: float, n: int) -> Number:
    """The clustered standard error of a slope, from each cluster's total of (x − x̄)e."""
    totals = np.asarray(totals, float)
    uncorrected = np.linalg.norm(totals) / s_xx
    error = uncorrected * np.sqrt(correction(len(totals), n))
    return Number(
        error,
        {
            ROWS_FOR_CLUSTERS: uncorrected * np.sqrt(correction(n, n)),
            "That leaves out the correction c.": uncorrected,
            "That has Sxx under the root, where the formula has its square.": error * np.sqrt(s_xx),
            "That is the variance. Take its square root.": error**2,
        },
    )


def durbin_watson_key(residuals: ArrayLike) -> Number:
    """The Durbin-Watson statistic of residuals in time order."""
    e = np.asarray(residuals, float)
    squared_steps, ss_res = (np.diff(e) ** 2).sum(), e @ e
    return Number(
        squared_steps / ss_res,
        {
            "That is upside down. The steps go on top.": ss_res / squared_steps,
            "That is the top of the fraction. Divide it by SS_res.": squared_steps,
            "That counts a step from 0 to the first residual. There is one step fewer than "
            "there are rows.": (squared_steps + e[0] ** 2) / ss_res,
        },
    )
