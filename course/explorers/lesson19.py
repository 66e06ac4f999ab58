"""The explorer for lesson 19, cause and effect."""

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from scipy.special import stdtrit

import helpers as h
from course.answers.numbers import Vector

from .registry import explorer
from .scene import Scene, choice, slider

ROLES = ["Confounder", "Mediator", "Collider"]
MOST_ROWS = 1000


def world(role: str, link: float, n: int) -> tuple[Vector, Vector, Vector]:
    """x, y and z, where the total effect of x on y is 1. At a `link` of 1, as in the lesson."""
    a, b, c = np.random.default_rng(2).normal(size=(MOST_ROWS, 3))[:n].T
    if role == "Confounder":
        x = link * a + b
        return x, x + link * a + c, a
    if role == "Mediator":
        z = link * a + b
        return a, (1 - 0.6 * link**2) * a + 0.6 * link * z + c, z
    y = a + b
    return a, y, link * (a + y) + c


def _fit(y: Vector, *predictors: Vector) -> tuple[Vector, float, float]:
    """The estimates, the 95% margin of the first slope, and R²."""
    X = np.column_stack([np.ones(len(y)), *predictors])
    estimates, (ss_res,), *_ = np.linalg.lstsq(X, y)
    df = len(y) - X.shape[1]
    se = np.sqrt(ss_res / df * np.linalg.inv(X.T @ X)[1, 1])
    return estimates, stdtrit(df, 0.975) * se, 1 - ss_res / (len(y) * y.var())


@explorer
def three_worlds(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2, width_ratios=[5, 3])
    left.set(xlim=(-5, 5), ylim=(-7, 7), xlabel="x", ylabel="y")
    shades = colormaps["Greys"]([0.35, 0.6, 0.95])
    thirds = [left.plot([], [], "o", color=c, markersize=3, alpha=0.7)[0] for c in shades]
    (overall,) = left.plot([], [], color=h.GROUPS[0], label="z left out")
    (within,) = left.plot([], [], color=h.GROUPS[1], label="z held fixed")
    right.axhline(1, color=h.TRUTH, linestyle="--", linewidth=1, label="True total effect")
    right.set(xlim=(-0.6, 1.6), ylim=(-1, 2.2), ylabel="Slope of x")
    right.set_xticks([0, 1], ["z left out", "z held fixed"])
    bars = [right.plot([], [], "o-", color=c, markevery=[1], ms=7)[0] for c in h.GROUPS[:2]]
    figure.legend(loc="outside upper left", ncols=3)

    def update(role: str, link: float, n: int) -> str:
        x, y, z = world(role, link, n)
        short, short_margin, short_r_squared = _fit(y, x)
        long, long_margin, long_r_squared = _fit(y, x, z)
        pieces = []
        for dots, rows in zip(thirds, np.array_split(np.argsort(z), 3)):
            dots.set_data(x[rows], y[rows])
            ends = np.r_[x[rows].min(), x[rows].max(), np.nan]
            pieces.append([ends, long[0] + long[1] * ends + long[2] * z[rows].mean()])
        within.set_data(*np.hstack(pieces))
        ends = np.array([x.min(), x.max()])
        overall.set_data(ends, short[0] + short[1] * ends)
        for place, (slope, margin) in enumerate([(short[1], short_margin), (long[1], long_margin)]):
            bars[place].set_data([place] * 3, [slope - margin, slope, slope + margin])
        return (
            f"The true total effect is 1. With the {role.lower()} left out, the slope is "
            f"{short[1]:z.2f} and R² is {short_r_squared:.2f}. With it held fixed, the slope is "
            f"{long[1]:z.2f} and R² is {long_r_squared:.2f}."
        )

    return Scene(
        "Simulated points shaded by a third variable z, with one line through them all and "
        "parallel lines for low, middle and high z. Beside them, both slopes with their intervals.",
        {
            "role": choice("z is a", ROLES),
            "link": slider("Strength of z's links", 0, 1.25, 1, 0.25),
            "n": slider("Rows", 50, MOST_ROWS, 200, 50),
        },
        [*thirds, overall, within, *bars],
        update,
    )
