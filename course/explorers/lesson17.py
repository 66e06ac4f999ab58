"""The explorer for lesson 17, the bootstrap."""

import functools

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import helpers as h
from course.answers.numbers import Vector
from course.samples import children

from .registry import explorer
from .scene import Scene, choice, slider

WAYS = ["Whole rows, put back", "Whole rows, not put back", "Fathers and sons separately"]
MOST_RESAMPLES, MOST_ROWS = 1000, 170
EDGES = np.linspace(-1, 1.5, 76)


@functools.cache
def _sons() -> Vector:
    """The fathers' heights and the sons', for one son from each family, in a random order."""
    sons = children("M").groupby("family").sample(1, random_state=0)
    return np.random.default_rng(6).permutation(sons[["father", "height"]].to_numpy()).T


@functools.lru_cache(maxsize=4)
def _resamples(rows: int, way: str) -> tuple[NDArray[np.int64], NDArray[np.int64], Vector]:
    """For each resample: the rows that give its fathers, those that give its sons, its slope."""
    rng, shape = np.random.default_rng(17), (MOST_RESAMPLES, rows)
    if way == WAYS[1]:
        drawn = rng.permuted(np.broadcast_to(np.arange(rows), shape), axis=1)
    else:
        drawn = rng.integers(rows, size=shape)
    for_sons = rng.integers(rows, size=shape) if way == WAYS[2] else drawn
    fathers, heights = _sons()
    x, y = fathers[drawn], heights[for_sons]
    centred = x - x.mean(axis=1, keepdims=True)
    return drawn, for_sons, (centred * y).sum(axis=1) / (centred**2).sum(axis=1)


@explorer
def resamples(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2)
    left.set(xlim=(61, 80), ylim=(59, 80), yticks=range(60, 81, 5), title="The latest resample")
    left.set(xlabel="Father's height (inches)", ylabel="Son's height (inches)")
    (sample,) = left.plot([], [], "o", color=h.GUIDE, alpha=0.35, markersize=3, markeredgewidth=0)
    drawn = left.scatter([], [], color=h.DATA, alpha=0.7, zorder=2)
    (line,) = left.plot([], [], color=h.FIT)

    right.set(xlim=EDGES[[0, -1]], ylim=(0, 1.15), yticks=[], xlabel="Slope")
    right.set(title="The pile (black: the sample's slope)")
    pile = right.stairs(np.zeros(len(EDGES) - 1), EDGES, fill=True, color=h.FIT, alpha=0.6)
    own_slope = right.axvline(0, color=h.TRUTH, linewidth=1)

    def update(count: int, rows: int, way: str) -> str:
        for_fathers, for_sons, all_slopes = _resamples(rows, way)
        latest, slopes = np.c_[for_fathers[count - 1], for_sons[count - 1]], all_slopes[:count]
        fathers, heights = _sons()[:, :rows]
        sample.set_data(fathers, heights)
        own_slope.set_xdata([np.polyfit(fathers, heights, 1)[0]] * 2)

        pairs, times = np.unique(latest, axis=0, return_counts=True)
        drawn.set_offsets(np.c_[fathers[pairs[:, 0]], heights[pairs[:, 1]]])
        drawn.set_sizes(16 * times)
        ends = np.array([fathers.min(), fathers.max()])
        coefficients = np.polyfit(fathers[latest[:, 0]], heights[latest[:, 1]], 1)
        line.set_data(ends, np.polyval(coefficients, ends))

        counts = np.histogram(slopes, EDGES)[0]
        pile.set_data(counts / max(counts.max(), 5))
        lower, upper = np.percentile(slopes, [2.5, 97.5])
        return (
            f"In {count} resamples of {rows} rows, the slopes have a standard deviation of "
            f"{slopes.std():.3f}. Their middle 95% runs from {lower:.2f} to {upper:.2f}."
        )

    return Scene(
        "One resample of Galton's sons with its line, beside a histogram of the slopes of all "
        "the resamples so far.",
        {
            "count": slider("Resamples", 5, MOST_RESAMPLES, 30, 5),
            "rows": slider("Rows in the sample", 20, MOST_ROWS, 60, 10),
            "way": choice("Draw", WAYS),
        },
        [sample, drawn, line, pile, own_slope],
        update,
    )
