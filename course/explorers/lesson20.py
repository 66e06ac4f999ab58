"""The explorer for lesson 20, ridge and lasso."""

import functools

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

import helpers as h
from course.answers.numbers import Vector
from course.keys.penalties import (
    lasso_path,
    path_rmse,
    predictor_names,
    ridge_path,
    standardised,
    town,
)

from .registry import explorer
from .scene import Scene, choice, slider

STEPS = np.arange(31)
METHODS = {
    "Lasso": (lasso_path, np.geomspace(0.0004, 0.4, len(STEPS))),
    "Ridge": (ridge_path, np.geomspace(0.1, 10_000, len(STEPS))),
}


@functools.cache
def _path(method: str, sample: int) -> tuple[Vector, Vector, Vector]:
    """The slopes at each step, and their RMSE on the training and the test houses."""
    X, y, X_test, y_test = town(100, sample - 1)
    solve, penalties = METHODS[method]
    Z, Z_test = standardised(X, X), standardised(X_test, X)
    slopes = solve(Z, y, penalties)
    return slopes, path_rmse(slopes, y.mean(), Z, y), path_rmse(slopes, y.mean(), Z_test, y_test)


@explorer
def penalty_path(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2)
    for ax in (left, right):
        ax.set(xlim=(-0.5, STEPS[-1] + 0.5), xlabel="Penalty, in steps from light to heavy")
    left.set(ylim=(-0.15, 0.25), ylabel="Slope per standard deviation")
    right.set(ylim=(0, 0.45), ylabel="RMSE of log price")
    # A predictor keeps its colour from sample to sample.
    paths = LineCollection([], colors=h.GROUPS, linewidths=1, alpha=0.7)
    left.add_collection(paths, autolim=False)
    (kept,) = left.plot([], [], "o", color=h.TRUTH, markersize=3)
    (own,) = right.plot([], [], color=h.DATA, label="Training houses")
    (fresh,) = right.plot([], [], "--", color=h.FIT, label="Test houses")
    markers = [ax.axvline(0, color=h.GUIDE, linewidth=1) for ax in (left, right)]
    figure.legend(loc="outside upper right", ncols=2)

    def update(step: int, method: str, sample: int) -> str:
        slopes, training, test = _path(method, sample)
        paths.set_segments([np.c_[STEPS, row] for row in slopes])
        now = slopes[:, step][slopes[:, step] != 0]
        kept.set_data(np.full(len(now), step), now)
        own.set_data(STEPS, training)
        fresh.set_data(STEPS, test)
        for marker in markers:
            marker.set_xdata([step, step])
        largest = np.argsort(-abs(slopes[:, step]))[: min(len(now), 4)]
        named = ", ".join(predictor_names()[column] for column in largest) or "none"
        penalty = float(f"{METHODS[method][1][step]:.2g}")
        return (
            f"At λ = {penalty:g}, the number of slopes that are not zero is {len(now)}, out of "
            f"{len(slopes)}. The RMSE is {training[step]:.3f} on the training houses, and "
            f"{test[step]:.3f} on the test houses. Largest slopes: {named}."
        )

    return Scene(
        "The slopes of all the predictors as the penalty grows, beside the error on the training "
        "houses and on the test houses. A vertical line marks the chosen penalty.",
        {
            "step": slider("Penalty (step)", 0, int(STEPS[-1]), 5),
            "method": choice("Method", list(METHODS)),
            "sample": slider("Sample", 1, 10, 1),
        },
        [paths, kept, own, fresh, *markers],
        update,
    )
