"""The strokes that all of the plots share. Each stays legible and quick on a million rows."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm, to_rgba

from .._formula.columns import used_levels
from .._formula.functions import numbers
from ..errors import RegressionError, note
from ..style import DATA, FIT

MOST_POINTS = 6000
MOST_PANELS = 36


def axes(ax: Axes | None, **options: Any) -> Axes:
    """The Axes given, or a new one."""
    if ax is not None and not isinstance(ax, Axes):
        raise RegressionError("ax must be one Axes, such as axes[0, 0], and not a grid or figure.")
    return ax or plt.subplots(layout="constrained", **options)[1]


def panels(names: list[str], ylabel: str) -> dict[str, Axes]:
    """A grid with a panel for each of these predictors, on a common scale of y."""
    if len(names) > MOST_PANELS:
        note(f"Only the first {MOST_PANELS} of {len(names)} predictors are drawn.")
    count = min(len(names), MOST_PANELS)
    across = max(1, min(count, 3 if count <= 9 else 4))
    down = max(1, math.ceil(count / across))
    size = (6.4, 3.8) if across == 1 else (9, 0.5 + 2.3 * down)
    figure = plt.figure(figsize=size, layout="constrained")
    for i in range(count):
        ax = figure.add_subplot(down, across, i + 1, sharey=figure.axes[0] if i else None)
        ax.set_ylabel("" if i % across else short(ylabel, 24))
        ax.yaxis.set_visible(i % across == 0)
        ax.locator_params(axis="both" if across > 3 else "x", nbins=3 if across > 3 else 4)
    return dict(zip(names, figure.axes))


def along(x: pd.Series) -> pd.Series:
    """A column as an axis takes it. Dates stay dates, which matplotlib also counts from 1970."""
    return x if x.dtype.kind == "M" else numbers(x)


def some_rows(n: int, sample: int = MOST_POINTS) -> np.ndarray:
    """The positions of all n rows, or of an even-handed sample if they are too many to draw."""
    if n <= MOST_POINTS:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, sample, replace=False))


def dots(
    ax: Axes, x: Any, y: Any, color: str = DATA, crowd: int | None = None, weights: Any = None
) -> None:
    """A scatter plot that fades as it gets crowded, and becomes a map of counts when full.

    Rows of greater weight get larger dots.
    """
    x, y, crowd = np.asarray(x), np.asarray(y), crowd or len(x)
    if x.dtype.kind == "M":
        ax.xaxis_date()
        ax.xaxis.set_major_locator(ticks := dates.AutoDateLocator(minticks=2, maxticks=4))
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(ticks))
        x = dates.date2num(x)
    if len(x) <= MOST_POINTS:
        size, alpha = np.interp(crowd, [30, 3000], [26, 8]), np.interp(crowd, [30, 500], [0.9, 0.4])
        if weights is not None and np.ptp(weights):
            size *= np.sqrt(weights / np.median(weights)).clip(0.25, 4)
        ax.scatter(x, y, s=size, color=color, alpha=alpha, linewidths=0)
        return
    (across, left, right), (up, bottom, top) = _bins(x, 90), _bins(y, 60)
    counts = np.bincount(up * 90 + across, minlength=60 * 90).reshape(60, 90)
    ramp = [to_rgba(color, 0.35), to_rgba(color), to_rgba("#222255")]
    shades = LinearSegmentedColormap.from_list("", ramp)
    extent = (left, right, bottom, top)
    ax.use_sticky_edges = False
    ax.imshow(counts, shades, LogNorm(1), aspect="auto", origin="lower", extent=extent)
    ax.autoscale()


def _bins(values: np.ndarray, count: int) -> tuple[np.ndarray, float, float]:
    """Which of these many equal bins each value is in, and where the bins start and end."""
    low = float(values.min())
    span = float(values.max()) - low or 1
    places = np.subtract(values, low, dtype=float)
    places *= (count - 1e-6) / span
    return places.astype(np.int16), low, low + span


def trend(ax: Axes, x: Any, y: Any) -> None:
    """A smooth curve through the points, to help the eye."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    rows = some_rows(len(x))
    x, y = np.asarray(x)[rows], np.asarray(y)[rows]
    repeats = np.unique((x - x.min()).astype(np.float32), return_counts=True)[1]
    if len(x) >= 20 and len(repeats) >= 10 and repeats.max() < len(x) / 2:
        with np.errstate(all="ignore"):
            curve = lowess(y, x, frac=0.6, it=0, delta=np.ptp(x) / 100)
        ax.plot(*curve.T, color=FIT, linewidth=1.5)


def strips(ax: Axes, groups: pd.Series, y: np.ndarray, color: str = DATA) -> pd.Index:
    """A strip of points for each level of a category. Returns the levels, left to right."""
    category = used_levels(groups)
    levels = category.categories
    places = np.random.default_rng(0).uniform(-0.2, 0.2, len(y))
    places += category.codes
    dots(ax, places, y, color)
    inches = ax.bbox.width / ax.figure.dpi
    named = np.arange(0, len(levels), int(np.ceil(len(levels) / (7 * inches))))
    labels = [short(str(level).removesuffix(".0"), 14) for level in levels[named]]
    crowded = max(map(len, labels)) * len(labels) > 10 * inches
    angle = 90 if len(labels) > 5 * inches else 35
    slanted: Any = {"rotation": angle, "ha": "right", "rotation_mode": "anchor", "size": 7}
    ax.set_xticks(named, labels, **(slanted if crowded else {}))
    ax.set_xlim(-0.6, len(levels) - 0.4)
    return levels


def short(name: object, most: int = 40) -> str:
    """A name cut to fit a plot, with no `$` left to start mathematics."""
    text = str(name)
    if len(text) > most:
        text = f"{text[: most // 2]}…{text[-(most // 2) + 1 :]}"
    return text.replace("$", r"\$")
