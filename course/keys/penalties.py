"""Lesson 20's houses, and the slopes of ridge and the lasso."""

import functools

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Mistake, Number
from course.answers.numbers import Vector

PENALISED_INTERCEPT = Mistake(
    "Penalised the intercept",
    20,
    "That shrinks the intercept too. It only sets the general level of y, and is not penalised.",
)
UNSCALED = Mistake(
    "Penalised unscaled columns",
    20,
    "That applies the penalty in the predictors' own units. Standardise them first.",
)
SCALED_BEFORE_SPLIT = Mistake(
    "Scaled before the split",
    20,
    "That takes the scale from the training and test rows together. Use the training rows alone.",
)


@functools.cache
def _houses() -> tuple[pd.DataFrame, pd.Series]:
    sales = h.load("ames").query("sale_condition == 'Normal'")
    facts = sales.drop(columns=["price", "sale_condition"])
    facts[["living_area", "lot_area"]] = np.log(facts[["living_area", "lot_area"]])
    columns = pd.get_dummies(facts, drop_first=True, dtype=float)
    return columns.loc[:, (columns != 0).sum() >= 100], np.log(sales["price"])


def predictor_names() -> list[str]:
    """The names of the columns that `town` gives."""
    return list(_houses()[0].columns)


def town(n: int, seed: int) -> tuple[Vector, Vector, Vector, Vector]:
    """The predictors and log prices of n sales, and then those of all the others."""
    houses, log_price = _houses()
    X = houses.sample(n, random_state=seed)
    parts = X, log_price[X.index], houses.drop(X.index), log_price.drop(X.index)
    training, y, test, y_test = (part.to_numpy(dtype=float) for part in parts)
    return training, y, test, y_test


def standardised(X: Vector, training: Vector) -> Vector:
    """X on the training rows' scale. A column that does not vary among them is only centred."""
    spreads = training.std(axis=0)
    return (X - training.mean(axis=0)) / np.where(spreads > 0, spreads, 1)


def ridge_path(Z: Vector, y: Vector, penalties: Vector) -> Vector:
    """A column of slopes for each penalty. Z must be centred."""
    cross, right, identity = Z.T @ Z, Z.T @ (y - y.mean()), np.eye(Z.shape[1])
    return np.column_stack([np.linalg.solve(cross + p * identity, right) for p in penalties])


def lasso_path(Z: Vector, y: Vector, penalties: Vector) -> Vector:
    """A column of slopes for each penalty, which must be in rising order. Z must be centred."""
    from sklearn import linear_model  # slow to import, and no other lesson needs it

    _, slopes, _ = linear_model.lasso_path(Z, y - y.mean(), alphas=penalties, max_iter=100_000)
    return slopes[:, ::-1]


def path_rmse(slopes: Vector, intercept: float, Z: Vector, y: Vector) -> Vector:
    """The RMSE of each column of slopes on these rows."""
    return np.sqrt(((y[:, None] - intercept - Z @ slopes) ** 2).mean(axis=0))


def shrunken_error_key(slope: float, error: float, factor: float) -> Number:
    """The mean squared error of an unbiased estimate of `slope`, once multiplied by `factor`."""
    bias, variance = (factor - 1) * slope, (factor * error) ** 2
    return Number(
        bias**2 + variance,
        {
            "That is the variance alone. Shrinking has also brought a bias.": variance,
            "That is the squared bias alone. Add the variance.": bias**2,
            "That adds the size of the bias without squaring it.": abs(bias) + variance,
            "That multiplies the variance by the factor. It takes the factor's square.": (
                bias**2 + factor * error**2
            ),
            "That leaves the variance as it was. Shrinking reduces it.": bias**2 + error**2,
        },
    )
