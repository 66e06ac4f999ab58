"""The explorer for lesson 9, multicollinearity."""

import numpy as np
from matplotlib.figure import Figure

import helpers as h

from .registry import explorer
from .scene import Scene, slider

SAMPLES = 300
MOST_ROWS = 200


@explorer
def collinearity(figure: Figure) -> Scene:
    # x1, the part of x2 that is its own, and the errors, for every sample.
    draws = np.random.default_rng(9).normal(size=(SAMPLES, 3, MOST_ROWS))

    left, right = figure.subplots(1, 2)
    left.set(xlim=(-3.5, 3.5), ylim=(-3.5, 3.5), aspect="equal", xlabel="x1", ylabel="x2")
    left.set_title("The predictors in one sample")
    right.set(xlim=(-2, 4), ylim=(-2, 4), aspect="equal")
    right.set(title=f"The slopes in {SAMPLES} samples", xlabel="Slope of x1", ylabel="Slope of x2")
    right.axhline(0, color=h.GUIDE, linewidth=0.8)
    right.axvline(0, color=h.GUIDE, linewidth=0.8)
    (points,) = left.plot([], [], "o", color=h.DATA, alpha=0.6, markeredgewidth=0)
    (estimates,) = right.plot([], [], "o", color=h.FIT, alpha=0.4, markersize=4, markeredgewidth=0)
    (truth,) = right.plot(1, 1, "+", color=h.TRUTH, markersize=12, markeredgewidth=1.5)

    def update(r: float, n: int) -> str:
        mixing = np.array([[1, 0], [r, np.sqrt(1 - r**2)]])
        x = mixing @ draws[:, :2, :n]
        y = x.sum(axis=1) + draws[:, 2, :n]
        centred = x - x.mean(axis=2, keepdims=True)
        slopes = np.linalg.solve(centred @ centred.mT, centred @ y[:, :, None])[:, :, 0]
        points.set_data(*x[0])
        estimates.set_data(*slopes.T)
        return (
            f"The slope of x1 has a mean of {slopes[:, 0].mean():.2f} and a standard deviation "
            f"of {slopes[:, 0].std():.2f}. The sum of the two slopes has a standard deviation of "
            f"{slopes.sum(axis=1).std():.2f}. A slope has the wrong sign in "
            f"{(slopes < 0).any(axis=1).sum()} of the {SAMPLES} samples."
        )

    return Scene(
        "Two correlated predictors, beside the cloud of their estimated slopes in many samples.",
        {
            "r": slider("Correlation", -0.98, 0.98, 0.98, 0.01),
            "n": slider("Rows in a sample", 30, MOST_ROWS, 50, 10),
        },
        [points, estimates, truth],
        update,
    )
