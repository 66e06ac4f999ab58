"""Explorers for lesson 6, prediction intervals."""

import functools
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from scipy.special import stdtrit

import helpers as h
from course.answers.numbers import Vector
from course.keys.intervals import mean_variance_factor, residual_sd
from course.keys.line import least_squares
from course.samples import children

from .registry import explorer
from .scene import Scene, choice, slider

WORLDS = ["Model is right", "Spread fans out", "Errors are skewed", "New sons are taller"]
FITTED_SONS, MOST_NEW_SONS = 200, 1000
THIRDS = [63, 67, 71, 75]  # edges of the short, medium and tall fathers


def _intervals(x: Vector, y: Vector, at: Vector, level: float) -> tuple[Vector, Vector, Vector]:
    """The fitted values, and the margins for the mean and for a new observation."""
    intercept, slope = least_squares(x, y)
    reach = stdtrit(len(x) - 2, (1 + level) / 2) * residual_sd(x, y)
    factor = mean_variance_factor(x, at)
    return intercept + slope * at, reach * np.sqrt(factor), reach * np.sqrt(1 + factor)


@dataclass
class _Bands:
    """A fitted line inside its two bands."""

    grid: Vector
    outer: Polygon
    inner: Polygon
    line: Line2D

    @classmethod
    def on(cls, ax: Axes, low: float, high: float) -> "_Bands":
        ax.set(xlim=(low, high), xlabel="Father's height (inches)", ylabel="Son's height (inches)")
        (outer,) = ax.fill([0], [0], color=h.BAND, alpha=0.2, lw=0, label="Prediction band")
        (inner,) = ax.fill([0], [0], color=h.FIT, alpha=0.35, lw=0, label="Band for the mean")
        (line,) = ax.plot([], [], color=h.FIT, linewidth=1.2, zorder=3)
        return cls(np.linspace(low, high, 40), outer, inner, line)

    def fit(self, x: Vector, y: Vector, level: float) -> None:
        fitted, *margins = _intervals(x, y, self.grid, level)
        self.line.set_data(self.grid, fitted)
        around = np.r_[self.grid, self.grid[::-1]]
        for band, margin in zip([self.inner, self.outer], margins):
            band.set_xy(np.c_[around, np.r_[fitted - margin, (fitted + margin)[::-1]]])


@explorer
def two_bands(figure: Figure) -> Scene:
    sons = children("M")[["father", "height"]].to_numpy()
    fathers, heights = np.random.default_rng(15).permutation(sons).T
    figure.set_size_inches(7.2, 4)
    ax = figure.subplots()
    bands = _Bands.on(ax, 57, 81)
    ax.set(ylim=(52, 88))
    figure.legend(loc="outside upper left", ncols=2)
    (points,) = ax.plot([], [], "o", color=h.DATA, alpha=0.5, markeredgewidth=0)
    (whisker,) = ax.plot([], [], "_-", color=h.TRUTH, linewidth=1.2, markersize=10, zorder=4)
    (core,) = ax.plot([], [], color=h.TRUTH, linewidth=5, solid_capstyle="butt", zorder=4)

    def update(n: int, father: int, level: int) -> str:
        x, y = fathers[:n], heights[:n]
        bands.fit(x, y, level / 100)
        points.set_data(x, y)
        fitted, for_mean, for_son = _intervals(x, y, np.array(father), level / 100)
        whisker.set_data([father, father], [fitted - for_son, fitted + for_son])
        core.set_data([father, father], [fitted - for_mean, fitted + for_mean])
        outside = "" if x.min() <= father <= x.max() else " He lies outside these fathers' range."
        return (
            f"With {n} sons and a father of {father} inches, the {level}% interval for the mean "
            f"(thick) has a margin of {for_mean:.2f} inches, and the prediction interval (thin) "
            f"{for_son:.2f}.{outside}"
        )

    return Scene(
        "A line through some of Galton's sons, inside a narrow band for the mean and a wide "
        "prediction band. A black bar marks both intervals for one father.",
        {
            "n": slider("Number of sons", 5, len(sons), 15, 5),
            "father": slider("Father's height", 58, 80, 72),
            "level": slider("Level (%)", 50, 99, 95),
        },
        [bands.outer, bands.inner, points, bands.line, whisker, core],
        update,
    )


@functools.cache
def _families(world: str, sample: int) -> tuple[Vector, Vector]:
    """Imaginary fathers and sons: first those that are fitted, and then the new ones."""
    rng, size = np.random.default_rng(sample), FITTED_SONS + MOST_NEW_SONS
    x = rng.uniform(THIRDS[0], THIRDS[-1], size)
    noise = rng.normal(size=size)
    errors = [
        2.4 * noise,
        (0.4 + 0.3 * (x - THIRDS[0])) * noise,
        2.4 * (rng.gamma(2, size=size) - 2) / np.sqrt(2),
        2.4 * noise + 3 * (np.arange(size) >= FITTED_SONS),
    ]
    return x, 38 + 0.45 * x + errors[WORLDS.index(world)]


@explorer
def coverage(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2, width_ratios=[5, 3])
    bands = _Bands.on(left, THIRDS[0], THIRDS[-1])
    left.set(ylim=(57, 89), title="New sons (a cross is a miss)")
    (hits,) = left.plot([], [], "o", color=h.DATA, alpha=0.5, markersize=3, markeredgewidth=0)
    (misses,) = left.plot([], [], "x", color=h.TRUTH)

    places = np.arange(3)
    wide = right.bar(places - 0.2, 0, 0.38, color=h.BAND, alpha=0.45, label="Prediction band")
    narrow = right.bar(places + 0.2, 0, 0.38, color=h.FIT, alpha=0.7, label="Band for the mean")
    promise = right.axhline(95, color=h.TRUTH, linestyle="--", linewidth=1)
    right.set(ylim=(0, 102), yticks=[0, 25, 50, 75, 95], xlabel="Fathers")
    right.set(ylabel="New sons inside (%)", title="Hits for each band")
    right.set_xticks(places, ["Short", "Medium", "Tall"])
    figure.legend(handles=[wide, narrow], loc="outside upper right", ncols=2)

    def update(new_sons: int, world: str, sample: int) -> str:
        fathers, heights = _families(world, sample)
        known = fathers[:FITTED_SONS], heights[:FITTED_SONS]
        x, y = fathers[FITTED_SONS:][:new_sons], heights[FITTED_SONS:][:new_sons]
        bands.fit(*known, 0.95)
        fitted, for_mean, for_son = _intervals(*known, x, 0.95)
        in_narrow, inside = np.abs(y - fitted) <= for_mean, np.abs(y - fitted) <= for_son
        hits.set_data(x[inside], y[inside])
        misses.set_data(x[~inside], y[~inside])
        totals = np.maximum(np.histogram(x, THIRDS)[0], 1)
        for bars, caught in [(wide, inside), (narrow, in_narrow)]:
            for bar, share in zip(bars, np.histogram(x[caught], THIRDS)[0] / totals):
                bar.set_height(100 * share)
        return (
            f"The prediction band holds {inside.sum()} of {new_sons} new sons "
            f"({inside.mean():.1%}), missing {(y > fitted + for_son).sum()} above and "
            f"{(y < fitted - for_son).sum()} below. The band for the mean holds "
            f"{in_narrow.sum()} ({in_narrow.mean():.1%})."
        )

    return Scene(
        "New simulated sons scattered over two bands, beside bars of the share that each band "
        "holds among short, medium and tall fathers.",
        {
            "new_sons": slider("New sons", 20, MOST_NEW_SONS, 400, 20),
            "world": choice("World", WORLDS),
            "sample": slider("Sample", 1, 20, 1),
        },
        [bands.outer, bands.inner, hits, misses, bands.line, *wide, *narrow, promise],
        update,
    )
