"""Predictions for new rows, with their intervals."""

from typing import Any

import numpy as np
import pandas as pd

from ._formula.building import as_weights
from ._formula.new_rows import like_the_data, new_matrix, note_extrapolation, untransformed
from ._numerics.fitted import Fitted, Model, unpack
from ._numerics.least_squares import Array
from ._numerics.threads import one_thread
from .errors import RegressionError, choose_from, listing, note
from .inference import t_multiplier


@one_thread()
def predict(
    model: Model,
    new: Any,
    interval: str = "prediction",
    level: float = 0.95,
    original_scale: bool = False,
) -> pd.DataFrame:
    """Predict the response for new rows, each with an interval.

    For a new observation the interval is fit ± t* · s · √(1 + h), and for the mean it is
    fit ± t* · s · √h. With one predictor, h = 1/n + (x − x̄)²/Sxx. A row of weight w has 1/w in
    place of the 1. Robust and clustered errors change only the part that is due to h.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`.
    new : DataFrame or dict
        The predictors, in their ordinary units. A prediction interval from a weighted fit also
        needs the column of weights. There is a note for rows that lie beyond the data.
    interval : "prediction" or "confidence"
        For one new observation, or for the mean of all observations like it.
    level : float
        The share of cases that such intervals should hold.
    original_scale : bool
        Whether to undo a log or a square root of the response. `fit` is then a median, and a
        confidence interval is for the median, which lies below the mean.

    Returns
    -------
    DataFrame
        `fit`, `lower` and `upper` for each new row. They are NaN for a row with a missing value.

    Examples
    --------
    >>> line = h.fit("y ~ x", {"x": [1, 2, 3, 4, 5, 6], "y": [2, 4, 5, 4, 7, 8]})
    >>> h.predict(line, {"x": [3.5]}).round(2)
       fit  lower  upper
    0  5.0   2.25   7.75
    """
    fitted = unpack(model)
    design = fitted.design
    check_interval(fitted, interval, original_scale)
    weighted = interval == "prediction" and design.given_weights is not None
    if weighted and not design.weight:
        raise RegressionError(
            "A prediction interval needs each new row's weight, and this model does not say which "
            'column holds the weights. Fit it with helpers.fit(..., weights="name").'
        )
    rows = like_the_data(new, design, weighted)
    complete = rows.notna().all(axis="columns").to_numpy()
    X = new_matrix(design, rows[complete])
    weights = as_weights(rows.loc[complete, design.weight]) if weighted else 1

    table = np.full((len(rows), 3), np.nan)
    table[complete] = bounds(fitted, X, interval, level, weights)
    if original_scale:
        _, undo = untransformed(design)
        table = undo(table)
    if not complete.all():
        missing = listing(rows.columns[rows.isna().any()])
        note(f"{(~complete).sum():,} new row(s) have no prediction, for lack of {missing}.")
    note_extrapolation(design, rows[complete], X)
    return pd.DataFrame(table, rows.index, ["fit", "lower", "upper"])


def bounds(fitted: Fitted, X: Array, interval: str, level: float, weights: Any) -> Array:
    """The fit and the two ends of its interval, for each row of a design matrix."""
    fit = fitted.design.solution.fitted(X)
    variance = fitted.variance_of_fit(X)
    if interval == "prediction":
        variance += fitted.design.s_squared / weights
    margin = t_multiplier(level, fitted.df_t) * np.sqrt(variance)
    return np.column_stack([fit, fit - margin, fit + margin])


def check_interval(fitted: Fitted, interval: str, original_scale: bool) -> None:
    """Say so when an interval is not what it seems."""
    choose_from(["prediction", "confidence"], interval, "interval")
    if interval == "prediction" and fitted.covariance is not None:
        note(
            "Robust and clustered errors do not mend a prediction interval. It still assumes "
            "normal errors, of one spread or of the spread that the weights give."
        )
    if interval == "confidence" and original_scale:
        column, undo = untransformed(fitted.design)
        if undo(2) != 2:
            note(f"This interval is for the median of '{column}', not its mean, which is higher.")
