"""The explorer for lesson 15, uneven spread."""

import functools

import numpy as np
from matplotlib.figure import Figure
from scipy.special import ndtr, stdtrit

import helpers as h
from course.answers.numbers import Vector

from .registry import explorer
from .scene import Scene, choice, slider

ROWS, STUDIES = 100, 2000
X = np.linspace(0, 1, ROWS) ** 2  # like incomes: many are small and a few are large
DESIGN = np.column_stack([np.ones(ROWS), X])
T = stdtrit(ROWS - 2, 0.975)
# The power of the standard deviation that each choice uses as a weight.
WEIGHTS = {"1 / variance": -2, "1 / standard deviation": -1, "The variance": 2}
METHODS = {"Ordinary": h.GUIDE, "Robust": h.DATA, "Weighted": h.FIT}


@functools.cache
def _noise() -> Vector:
    return np.random.default_rng(15).normal(size=(ROWS, STUDIES))


def _fit(errors: Vector, weights: Vector, robust: bool) -> tuple[Vector, Vector, Vector]:
    """For each study: whether the slope's interval holds, and the prediction band at each x.

    The band is its centre's distance from the true line, and its margin.
    """
    inverse = np.linalg.inv(DESIGN.T * weights @ DESIGN)
    solver = inverse @ DESIGN.T * weights
    gaps = solver @ errors
    fitted = DESIGN @ gaps
    squares = (errors - fitted) ** 2
    s_squared = weights @ squares / (ROWS - 2)
    if robust:
        hat = DESIGN @ solver
        stand_ins = squares / (1 - np.diag(hat))[:, None] ** 2
        of_slope, of_line = solver[1] ** 2 @ stand_ins, hat**2 @ stand_ins
    else:
        of_slope = inverse[1, 1] * s_squared
        of_line = np.outer((DESIGN @ inverse * DESIGN).sum(axis=1), s_squared)
    margins = T * np.sqrt(of_line + np.outer(1 / weights, s_squared))
    return np.abs(gaps[1]) < T * np.sqrt(of_slope), fitted, margins


def _coverage(holds: Vector, fitted: Vector, margins: Vector, sd: Vector) -> list[float]:
    """The share of hits for the slope, and for a new case at the first x and at the last."""
    shares = [holds.mean()]
    for end in (0, -1):
        upper, lower = fitted[end] + margins[end], fitted[end] - margins[end]
        shares.append((ndtr(upper / sd[end]) - ndtr(lower / sd[end])).mean())
    return shares


@explorer
def opening_fan(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2)
    left.set(xlim=(0, 1), ylim=(-5, 9), xlabel="x", ylabel="y")
    left.set(title="One study, with two prediction bands")
    (band,) = left.fill([0], [0], color=h.FIT, alpha=0.2, lw=0)
    edges = left.plot(X, np.zeros((ROWS, 2)), color=h.GUIDE, linewidth=1.5)
    (points,) = left.plot([], [], "o", color=h.TRUTH, alpha=0.6, markersize=3, markeredgewidth=0)

    places = np.arange(3)
    bars = [
        right.bar(places + shift, 0, 0.26, color=colour, label=name)
        for shift, (name, colour) in zip([-0.28, 0, 0.28], METHODS.items())
    ]
    promise = right.axhline(95, color=h.TRUTH, linestyle="--", linewidth=1)
    right.set(ylim=(0, 102), yticks=[0, 25, 50, 75, 95], ylabel="Intervals that hold (%)")
    right.set(title=f"Hits in {STUDIES:,} studies")
    right.set_xticks(places, ["The slope", "New case,\nnarrow end", "New case,\nwide end"])
    figure.legend(loc="outside upper right", ncols=3)

    def update(fan: int, weights: str) -> str:
        spread = 1 + (fan - 1) * X
        sd = spread / np.sqrt(np.mean(spread**2))
        errors, even = sd[:, None] * _noise(), np.ones(ROWS)
        fits = [
            _fit(errors, even, robust=False),
            _fit(errors, even, robust=True),
            _fit(errors, sd ** WEIGHTS[weights], robust=False),
        ]
        shares = np.array([_coverage(*fit, sd) for fit in fits])
        for group, heights in zip(bars, 100 * shares):
            for bar, height in zip(group, heights):
                bar.set_height(height)

        truth = 3 * X
        points.set_data(X, truth + errors[:, 0])
        plain, _, weighted = (
            (truth + fitted[:, 0])[:, None] + np.outer(margins[:, 0], [-1, 1])
            for _, fitted, margins in fits
        )
        for edge, heights in zip(edges, plain.T):
            edge.set_ydata(heights)
        band.set_xy(np.c_[np.r_[X, X[::-1]], np.r_[weighted[:, 0], weighted[::-1, 1]]])

        slope, _, wide = (", ".join(f"{share:.0%}" for share in column) for column in shares.T)
        return (
            f"Ordinary, robust and weighted intervals, in that order, hold the slope in {slope} "
            f"of studies, and a new case at the wide end in {wide}."
        )

    return Scene(
        "Points that fan out, with an ordinary and a weighted prediction band, beside bars of how "
        "often ordinary, robust and weighted intervals hold the slope and new cases.",
        {
            "fan": slider("Widest sd ÷ narrowest", 1, 10, 2),
            "weights": choice("Weights", list(WEIGHTS)),
        },
        [band, *edges, points, *(bar for group in bars for bar in group), promise],
        update,
    )
