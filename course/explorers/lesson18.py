"""The explorer for lesson 18, curves."""

import functools

import numpy as np
import patsy
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial

import helpers as h
from course.answers.numbers import Vector

from .registry import explorer
from .scene import Scene, choice, slider

KINDS = ["Polynomial", "Natural spline"]
SLOPES = list(range(1, 11))
HIGHEST_RMSE = 10


def fitted_curve(kind: str, slopes: int, x: Vector, y: Vector, at: Vector) -> Vector:
    """The height at `at` of the least-squares curve that spends this many slopes."""
    if kind == "Polynomial" or slopes == 1:
        return Polynomial.fit(x, y, slopes)(at)
    # Uncentred, the spline's columns include the intercept.
    knots = np.quantile(np.unique(x), np.linspace(0, 1, slopes + 1))
    columns = patsy.cr(np.r_[x, at], knots=knots[1:-1], lower_bound=knots[0], upper_bound=knots[-1])
    return columns[len(x) :] @ np.linalg.lstsq(columns[: len(x)], y)[0]


@explorer
def flexibility(figure: Figure) -> Scene:
    cars = h.load("cars")[["horsepower", "mpg"]].to_numpy(dtype=float)
    grid = np.linspace(40, 235, 150)
    left, right = figure.subplots(1, 2, width_ratios=[5, 4])
    left.set(xlim=(40, 235), ylim=(0, 50), xlabel="Horsepower", ylabel="Miles per gallon")
    (others,) = left.plot([], [], "x", color=h.GUIDE, alpha=0.35, markersize=3)
    (points,) = left.plot([], [], "o", color=h.DATA, markeredgewidth=0)
    (curve,) = left.plot([], [], color=h.FIT)
    right.set(xlim=(0.5, 10.5), ylim=(0, HIGHEST_RMSE), xticks=SLOPES)
    right.set(xlabel="Slopes (degree, or df)", ylabel="RMSE (miles per gallon)")
    (own,) = right.plot([], [], "o-", color=h.DATA, label="Fitted cars")
    (fresh,) = right.plot([], [], "x--", color=h.GUIDE, label="Other cars")
    (marker,) = right.plot([], [], color=h.FIT, linewidth=1)
    figure.legend(loc="outside upper right", ncols=2)

    @functools.cache
    def fits(kind: str, n: int, sample: int) -> tuple[Vector, Vector, Vector, Vector, Vector]:
        x, y = np.random.default_rng(sample).permutation(cars).T
        heights = np.array([fitted_curve(kind, k, x[:n], y[:n], np.r_[x, grid]) for k in SLOPES])
        squares = (y - heights[:, : len(x)]) ** 2
        training, test = np.sqrt(squares[:, :n].mean(axis=1)), np.sqrt(squares[:, n:].mean(axis=1))
        return x, y, heights[:, len(x) :], training, test

    def update(slopes: int, kind: str, n: int, sample: int) -> str:
        x, y, curves, training, test = fits(kind, n, sample)
        points.set_data(x[:n], y[:n])
        others.set_data(x[n:], y[n:])
        curve.set_data(grid, curves[slopes - 1].clip(-100, 150))
        own.set_data(SLOPES, training)
        fresh.set_data(SLOPES, test.clip(max=10 * HIGHEST_RMSE))
        marker.set_data([slopes, slopes], [0, HIGHEST_RMSE])
        return (
            f"The RMSE is {training[slopes - 1]:.2f} on the {n} fitted cars, and "
            f"{test[slopes - 1]:,.2f} on the others. For the others, the best number of slopes "
            f"is {SLOPES[test.argmin()]}."
        )

    return Scene(
        "A curve through a sample of the cars, beside its error on that sample and on the other "
        "cars, for each number of slopes.",
        {
            "slopes": slider("Slopes", 1, len(SLOPES), 2),
            "kind": choice("Curve", KINDS),
            "n": slider("Cars fitted", 30, 200, 40, 10),
            "sample": slider("Sample", 1, 20, 3),
        },
        [others, points, curve, own, fresh, marker],
        update,
    )
