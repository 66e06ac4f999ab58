"""The small plots that some cards ask about. Each one's docstring describes it in words."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from inspect import getdoc

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.random import Generator
from scipy import stats

from course.fingerprint import fingerprint
from course.keys.residuals import leverages
from helpers.style import BAND, DATA, FIT, GROUPS, GUIDE, RESIDUAL, STYLE, TRUTH

Drawing = Callable[[Axes, Generator], None]
DRAWINGS: dict[str, Drawing] = {}
WIDTH = 380  # pixels on a page; the file has twice as many, to print sharply
SEED = 3
X = np.linspace(1, 10, 60)
LEADER = {"arrowstyle": "-", "shrinkB": 0}


@dataclass(frozen=True)
class Picture:
    png: bytes
    description: str
    fingerprint: str

    @property
    def url(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png).decode()}"


@cache
def picture(name: str) -> Picture:
    file = io.BytesIO()
    with mpl.rc_context(STYLE | {"lines.markersize": 3.5, "font.size": 9}):
        figure = Figure(figsize=(WIDTH / 100, 2.2))
        DRAWINGS[name](figure.add_subplot(xlabel="x", ylabel="y"), np.random.default_rng(SEED))
        figure.savefig(file, format="png", dpi=200)
    return Picture(
        file.getvalue(), " ".join(str(getdoc(DRAWINGS[name])).split()), fingerprint(figure)
    )


def _drawing(draw: Drawing) -> Drawing:
    DRAWINGS[draw.__name__] = draw
    return draw


def _fitted(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.polyval(np.polyfit(x, y, 1), x)


def _label(ax: Axes, text: str, x: float, y: float, colour: str = TRUTH) -> None:
    ax.annotate(
        text, (x, y), (5, 0), textcoords="offset points", va="center", weight="bold", color=colour
    )


def _points_and_line(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    ax.plot(x, y, "o", color=DATA)
    ax.plot(x, _fitted(x, y), color=FIT)


def _residual_plot(ax: Axes, y: np.ndarray, against_y: bool = False) -> None:
    fitted = _fitted(X, y)
    ax.axhline(0, color=GUIDE, linewidth=1)
    ax.plot(y if against_y else fitted, y - fitted, "o", color=RESIDUAL)
    ax.set(xlabel="y" if against_y else "Fitted value", ylabel="Residual")


def _qq_plot(ax: Axes, residuals: np.ndarray, label: str) -> None:
    quantiles = stats.norm.ppf((np.arange(residuals.size) + 0.5) / residuals.size)
    ax.axline((0, 0), slope=1, color=GUIDE, linewidth=1)
    ax.plot(quantiles, np.sort(residuals), "o", color=RESIDUAL)
    ax.set(xlabel="Normal quantile", ylabel=label)


@_drawing
def three_gaps(ax: Axes, rng: Generator) -> None:
    """A point above a fitted line and a flat mean line. A runs from the point to the mean,
    B from the point to the fitted line, and C from the fitted line to the mean."""
    ax.plot([0, 8.5], [2, 7.1], color=FIT)
    ax.axhline(5, color=GUIDE, linestyle="--", linewidth=1)
    ax.hlines([10, 7.1], [7.4, 8.5], [9.6, 9.6], color=GUIDE, linestyle=":", linewidth=1)
    ax.plot(8.5, 10, "o", color=DATA, markersize=7)
    for text, x, low, high in [("A", 7.4, 5, 10), ("B", 9.6, 7.1, 10), ("C", 9.6, 5, 7.1)]:
        ax.annotate(
            "", (x, low), (x, high), arrowprops={"arrowstyle": "<->", "shrinkA": 0, "shrinkB": 0}
        )
        _label(ax, text, x, (low + high) / 2 + 0.3)
    ax.text(0.2, 5.2, "mean", color=GUIDE)
    ax.text(2.4, 2.5, "fitted line", color=FIT)
    ax.set(xlim=(0, 10.5), xticks=[], yticks=[])


@_drawing
def curve_with_line(ax: Axes, rng: Generator) -> None:
    """Points rise ever more steeply. They lie above a fitted line at both ends, and below it
    in the middle."""
    _points_and_line(ax, X, X**2 + rng.normal(0, 1.5, X.size))


@_drawing
def bend(ax: Axes, rng: Generator) -> None:
    """Residuals against fitted values: positive at both ends, and negative in the middle."""
    _residual_plot(ax, 0.3 * X**2 + rng.normal(0, 0.6, X.size))


@_drawing
def fan(ax: Axes, rng: Generator) -> None:
    """Residuals against fitted values: close to zero on the left, and far from it on the right."""
    _residual_plot(ax, 5 * X + X * rng.uniform(-1, 1, X.size))


@_drawing
def skewed_qq(ax: Axes, rng: Generator) -> None:
    """A Q-Q plot whose points curve upward, lying above the line at both ends."""
    errors = rng.exponential(size=80)
    _qq_plot(ax, (errors - errors.mean()) / errors.std(), "Standardized residual")


@_drawing
def narrow_and_wide(ax: Axes, rng: Generator) -> None:
    """Two shapeless bands of residuals on one scale. A is narrow and B is wide."""
    figure = ax.figure
    figure.clear()
    for panel, title, spread in zip(figure.subplots(1, 2, sharey=True), "AB", [1, 4]):
        _residual_plot(panel, 3 * X + rng.normal(0, spread, X.size))
        panel.set_title(title, weight="bold")
        panel.label_outer()


@_drawing
def two_outliers(ax: Axes, rng: Generator) -> None:
    """Two points lie about equally far from a fitted line. A is above the middle of the data,
    and B is alone, far to the right."""
    x = np.append(X[::3], [5.5, 20])
    y = np.append(X[::3] + rng.normal(0, 0.6, 20), [10.5, 9])
    _points_and_line(ax, x, y)
    _label(ax, "A", x[-2], y[-2])
    _label(ax, "B", x[-1], y[-1])
    ax.set(xlim=(0, 22))


@_drawing
def residuals_against_y(ax: Axes, rng: Generator) -> None:
    """Residuals on the vertical axis and y on the horizontal. The points climb to the right."""
    _residual_plot(ax, 20 + X + rng.normal(0, 3, X.size), against_y=True)


@_drawing
def raw_qq(ax: Axes, rng: Generator) -> None:
    """A Q-Q plot of residuals in grams. The points lie along a straight line that is much
    steeper than the 45° line."""
    _qq_plot(ax, rng.normal(0, 4, 120), "Residual (grams)")
    ax.text(2.7, -1, "45° line: equal values", color=GUIDE, ha="right", va="top")


@_drawing
def flattening(ax: Axes, rng: Generator) -> None:
    """Points crowd at small x, where y climbs steeply, and thin out as y flattens."""
    x = np.geomspace(1, 200, 70)
    ax.plot(x, 10 + 8 * np.log(x) + rng.normal(0, 1.5, x.size), "o", color=DATA)


@_drawing
def arch(ax: Axes, rng: Generator) -> None:
    """Points rise to a peak in the middle, and then fall."""
    ax.plot(X, 30 - (X - 5.5) ** 2 + rng.normal(0, 1.2, X.size), "o", color=DATA)


@_drawing
def two_bands(ax: Axes, rng: Generator) -> None:
    """Two bands around a fitted line. A is narrow, and B holds nearly all of the points."""
    x = np.linspace(1, 10, 30)
    y = 5 + x + rng.normal(0, 2, x.size)
    fitted = _fitted(x, y)
    margin = stats.t.ppf(0.975, x.size - 2) * (y - fitted).std(ddof=2)
    leverage = leverages(x)
    for text, half in [("A", margin * np.sqrt(leverage)), ("B", margin * np.sqrt(1 + leverage))]:
        ax.fill_between(x, fitted - half, fitted + half, color=BAND, alpha=0.3, linewidth=0)
        edge = x[-1], fitted[-1] - 0.7 * half[-1]
        ax.annotate(text, edge, (10.8, edge[1]), va="center", weight="bold", arrowprops=LEADER)
    _points_and_line(ax, x, y)
    ax.set(xlim=(0.5, 11.3))


@_drawing
def noise_columns(ax: Axes, rng: Generator) -> None:
    """Two lines against the number of noise columns. A only ever climbs. B, below it, goes
    both up and down."""
    n, slopes = 50, np.arange(1, 22)
    columns = np.column_stack([np.ones(n), rng.normal(size=(n, slopes.size))])
    y = columns[:, 1] + rng.normal(size=n)
    explained = (np.linalg.qr(columns).Q.T @ y)[1:] ** 2
    r_squared = explained.cumsum() / (n * y.var())
    adjusted = 1 - (1 - r_squared) * (n - 1) / (n - slopes - 1)
    for text, values, colour in zip("AB", [r_squared, adjusted], [DATA, FIT]):
        ax.plot(slopes - 1, values, "o-", color=colour, linewidth=1.2)
        _label(ax, text, slopes[-2], values[-1], colour)
    ax.set(xlabel="Noise columns", ylabel="Score", xticks=range(0, 21, 5))


@_drawing
def twin_slopes(ax: Axes, rng: Generator) -> None:
    """Estimates of two slopes form a long, thin cloud that runs downhill through the truth."""
    twins = rng.normal(size=(40, 1)) + rng.normal(0, 0.15, size=(40, 2))
    samples = twins.sum(axis=1, keepdims=True) + rng.normal(size=(40, 120))
    ax.plot(*np.linalg.lstsq(twins, samples)[0], "o", color=FIT, alpha=0.6)
    ax.plot(1, 1, "+", color=TRUTH, markersize=14, markeredgewidth=2)
    ax.set(xlabel="First slope", ylabel="Second slope")


@_drawing
def unequal_slopes(ax: Axes, rng: Generator) -> None:
    """Two groups of points. Group A climbs gently with x, and group B steeply."""
    x = X[::2]
    for text, slope, marker, colour in zip("AB", [0.4, 2], "o^", GROUPS):
        ax.plot(x, 5 + slope * x + rng.normal(0, 0.9, x.size), marker, color=colour)
        _label(ax, text, 10.1, 5 + slope * 10)
