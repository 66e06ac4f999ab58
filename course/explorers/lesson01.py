"""Explorers for lesson 1, fitting a line."""

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

import helpers as h
from course.keys.line import least_squares as best_line
from course.samples import children

from .registry import explorer
from .scene import Scene, slider
from .shapes import segments


@explorer
def least_squares(figure: Figure) -> Scene:
    sons = children("M").sort_values("father", kind="stable")
    sons = sons.iloc[[3, 27, 59, 139, 229, 329, 414, 439, 456]]
    x, y = sons["father"].to_numpy(), sons["height"].to_numpy()
    left, right = figure.subplots(1, 2)
    ends = np.array([60.0, 78.0])

    left.set(xlim=ends, ylim=(61, 77), aspect="equal", title=f"{len(x)} of the sons")
    left.set(xlabel="Father's height (inches)", ylabel="Son's height (inches)")
    left.set_xticks([60, 63, 66, 69, 72, 75, 78])
    squares = PolyCollection([], facecolor=h.RESIDUAL, edgecolor=h.RESIDUAL, alpha=0.25)
    left.add_collection(squares)
    (line,) = left.plot([], [], color=h.FIT)
    (points,) = left.plot(x, y, "o", color=h.DATA)

    def residuals(height: np.ndarray | float, slope: np.ndarray | float) -> np.ndarray:
        return y - np.expand_dims(height, -1) - np.expand_dims(slope, -1) * (x - 69)

    slopes, heights = np.meshgrid(np.linspace(-0.6, 1.6, 60), np.linspace(64.7, 73.3, 60))
    surface = (residuals(heights, slopes) ** 2).sum(axis=-1)
    intercept, best_slope = best_line(x, y)
    lowest = (residuals(intercept + 69 * best_slope, best_slope) ** 2).sum()
    levels = np.ceil(lowest / 10) * 10 + np.array([10, 40, 90, 160, 250])
    right.contour(slopes, heights, surface, levels, colors=h.GUIDE, linewidths=1)
    right.plot(best_slope, intercept + 69 * best_slope, "+", color=h.TRUTH, markersize=10)
    (marker,) = right.plot([], [], "o", color=h.FIT, markersize=9)
    right.set(xlabel="Slope", ylabel="Height of the line at 69 inches")
    right.set_title("SS_res of every line (+ is the lowest)")

    def update(height: float, slope: float) -> str:
        e = residuals(height, slope)
        corners = [(x, y), (x, y - e), (x - e, y - e), (x - e, y)]
        squares.set_verts(list(np.transpose(corners, (2, 0, 1))))
        line.set_data(ends, height + slope * (ends - 69))
        marker.set_data([slope], [height])
        return f"The squares add up to SS_res = {e @ e:.1f}. The best line has {lowest:.1f}."

    return Scene(
        "A line through a few sons with a square on each residual, beside a contour map of "
        "the total area of the squares.",
        {
            "height": slider("Height at 69 inches", 65, 73, 71, 0.1),
            "slope": slider("Slope", -0.5, 1.5, 0, 0.02),
        },
        [squares, line, points, marker],
        update,
    )


@explorer
def errors_and_residuals(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2, sharey=True)
    ends = np.array([62.0, 77.0])
    left.set(title="Errors: gaps from the true line", ylabel="Son's height (inches)")
    right.set(title="Residuals: gaps from the fitted line")
    errors = LineCollection([], color=h.GUIDE, linewidth=1.2)
    residuals = LineCollection([], color=h.RESIDUAL, linewidth=1.2)
    for ax, gaps, style in [(left, errors, "-"), (right, residuals, ":")]:
        ax.set(xlim=ends, ylim=(59, 80), xlabel="Father's height (inches)")
        ax.plot(ends, 38 + 0.45 * ends, style, color=h.TRUTH, linewidth=1.5)
        ax.add_collection(gaps)
    (line,) = right.plot([], [], color=h.FIT)
    points = [ax.plot([], [], "o", color=h.DATA)[0] for ax in (left, right)]

    def update(n: int, sample: int) -> str:
        x = np.linspace(63, 76, n)
        truth = 38 + 0.45 * x
        y = truth + np.random.default_rng(sample).normal(0, 2.4, n)
        intercept, slope = best_line(x, y)
        fitted = intercept + slope * x
        errors.set_segments(segments(x, y, x, truth))
        residuals.set_segments(segments(x, y, x, fitted))
        line.set_data(ends, intercept + slope * ends)
        for dots in points:
            dots.set_data(x, y)
        return (
            f"The errors sum to {(y - truth).sum():z.1f} and their squares to "
            f"{((y - truth) ** 2).sum():.1f}. The residuals sum to {(y - fitted).sum():z.1f} "
            f"and their squares to {((y - fitted) ** 2).sum():.1f}."
        )

    return Scene(
        "The same simulated sons twice: joined to the true line, and joined to the fitted line.",
        {"n": slider("Number of sons", 4, 100, 8), "sample": slider("Sample", 1, 30, 3)},
        [errors, residuals, line, *points],
        update,
    )
