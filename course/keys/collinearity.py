"""Keys for the test of a correlation and the variance inflation factor (lesson 9)."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from course.answers import Number, mistakes
from course.answers.key import Diagnosis

from .adjusted import regress


def t_from_r_key(r: float, n: int) -> Number:
    """t = r√((n − 2)/(1 − r²)), from the correlation and the number of rows."""
    return Number(
        r * np.sqrt((n - 2) / (1 - r**2)),
        {
            mistakes.R_UNSQUARED: r * np.sqrt((n - 2) / (1 - r)),
            "That has n under the root. The test has the degrees of freedom of a fitted line.": (
                r * np.sqrt(n / (1 - r**2))
            ),
            "That leaves out the square root.": r * (n - 2) / (1 - r**2),
            "That is the correlation itself. Turn it into a t statistic.": r,
        },
    )


def correlation_t_key(x: ArrayLike, y: ArrayLike) -> Number:
    """The t statistic for the correlation between two columns."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    return t_from_r_key(np.corrcoef(x, y)[0, 1], len(x))


def correlation_critical_key(n: int) -> Number:
    """t(0.975, n − 2), which a correlation's |t| must pass at the 5% level."""
    return Number(
        stats.t.ppf(0.975, n - 2),
        {
            mistakes.NORMAL_FOR_T: stats.norm.ppf(0.975),
            "That puts all 5% in one tail. A correlation of either sign counts.": (
                stats.t.ppf(0.95, n - 2)
            ),
            "That is for n − 1 degrees of freedom. The test has those of a fitted line.": (
                stats.t.ppf(0.975, n - 1)
            ),
        },
    )


def vif_key(predictors: pd.DataFrame, name: str, y: ArrayLike) -> Number:
    """VIF = 1/(1 − R²), where R² is that of the column `name` on the other predictors."""
    shared = regress(predictors.drop(columns=name), predictors[name]).rsquared
    slips: dict[Diagnosis, float] = {
        mistakes.VIF_FROM_MODEL: 1 / (1 - regress(predictors, y).rsquared),
        mistakes.R_UNSQUARED: 1 / (1 - np.sqrt(shared)),
        "That is the R² of this predictor on the others. One step remains.": shared,
        "That is the factor for the standard error. A VIF is the factor for the variance.": (
            1 / np.sqrt(1 - shared)
        ),
    }
    if predictors.shape[1] > 2:
        closest = predictors.corr()[name].drop(name).abs().max()
        slips["That uses only the closest other predictor. Use all of the others together."] = 1 / (
            1 - closest**2
        )
    return Number(1 / (1 - shared), slips)
