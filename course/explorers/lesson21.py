"""The explorer for lesson 21, regression in matrices."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

import helpers as h
from course.answers.numbers import Vector

from .registry import explorer
from .scene import Scene, slider
from .shapes import segments

X = np.array([-1.0, 0, 1])
Y = np.array([0, 4.5, 1.5])
DESIGN = np.column_stack([np.ones(3), X])
# Three directions at right angles: the ones, x, and the one that is left over, which points up.
DIRECTIONS = np.array([np.ones(3) / np.sqrt(3), X / np.sqrt(2), np.array([-1, 2, -1]) / np.sqrt(6)])
INTERCEPTS, SLOPES = (0.0, 3.0), (-1.0, 2.0)
ELEVATION = np.radians(25)


def _on_screen(points: ArrayLike, turn: float) -> Vector:
    """Where points of three-dimensional space appear, seen from a little above the plane."""
    along, across, up = DIRECTIONS @ (np.atleast_2d(points) - DESIGN @ [1.5, 0.5]).T
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    depth = along * sin + across * cos
    return np.array(
        [along * cos - across * sin, depth * np.sin(ELEVATION) + up * np.cos(ELEVATION)]
    )


@explorer
def projection(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2, width_ratios=[2, 3])
    left.set(xlim=(-1.3, 1.3), ylim=(-2.5, 5.5), xticks=X, xlabel="x", ylabel="y")
    left.set(title="Three rows, three points")
    (rows,) = left.plot(X, Y, "o", color=h.DATA, markersize=7, zorder=4)
    (line,) = left.plot([], [], "o-", color=h.FIT, zorder=3)
    gaps = LineCollection([], colors=h.RESIDUAL)
    left.add_collection(gaps)

    right.set(xlim=(-3.7, 3.7), ylim=(-1.5, 3.5), aspect="equal", title="Three rows, one point")
    right.set_axis_off()
    (plane,) = right.fill([0], [0], color=h.BAND, alpha=0.25, lw=0)
    (columns,) = right.plot([], [], "o-", color=h.TRUTH, linewidth=1.2, markersize=3)
    (drop,) = right.plot([], [], ":", color=h.GUIDE, linewidth=1.2)
    (residual,) = right.plot([], [], color=h.RESIDUAL, zorder=3)
    (observed,) = right.plot([], [], "o", color=h.DATA, markersize=8, zorder=4)
    (fitted,) = right.plot([], [], "o", color=h.FIT, markersize=8, zorder=4)
    labels = [
        right.annotate(name, (0, 0), (5, 3), textcoords="offset points", zorder=5)
        for name in ["ones", "0", "x", "y", "fitted"]
    ]

    corners = np.array([INTERCEPTS, SLOPES])[[0, 1], [[0, 0], [1, 0], [1, 1], [0, 1]]]
    nearest = DESIGN @ np.linalg.lstsq(DESIGN, Y)[0]

    def update(intercept: float, slope: float, turn: int) -> str:
        tried = DESIGN @ [intercept, slope]
        line.set_data(X, tried)
        gaps.set_segments(segments(X, tried, X, Y))

        spokes = [np.ones(3), np.zeros(3), X]
        plane.set_xy(_on_screen(corners @ DESIGN.T, turn).T)
        columns.set_data(_on_screen(spokes, turn))
        drop.set_data(_on_screen([Y, nearest], turn))
        residual.set_data(_on_screen([Y, tried], turn))
        observed.set_data(_on_screen(Y, turn))
        fitted.set_data(_on_screen(tried, turn))
        for label, place in zip(labels, _on_screen([*spokes, Y, tried], turn).T):
            label.xy = place

        angle = np.degrees(np.arctan2(np.linalg.norm(Y - nearest), np.linalg.norm(tried - nearest)))
        return (
            f"The squared length of the residual, which is SS_res, is "
            f"{((Y - tried) ** 2).sum():.2f}. It meets the plane at {angle:.0f}°."
        )

    return Scene(
        "Three points and a line, beside the same numbers drawn as one point y above a plane. "
        "The fitted values are a point on the plane, joined to y by the residual.",
        {
            "intercept": slider("Intercept", *INTERCEPTS, 0.5, 0.25),
            "slope": slider("Slope", *SLOPES, 1.5, 0.25),
            "turn": slider("Turn the plane (°)", -60, 60, -20, 5),
        },
        [gaps, line, rows, plane, columns, drop, residual, observed, fitted, *labels],
        update,
    )
