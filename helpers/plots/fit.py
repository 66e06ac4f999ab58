"""The data, with the fitted curve and its interval drawn through them."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .._formula.columns import used_levels
from .._formula.design import Design
from .._formula.functions import numbers
from .._formula.new_rows import new_matrix, typical, untransformed
from .._numerics.fitted import Model, unpack
from .._numerics.threads import one_thread
from ..errors import RegressionError, suggestion
from ..prediction import bounds, check_interval
from ..style import BAND, DATA, FIT, GROUPS
from ._drawing import along, axes, dots, short, some_rows, strips

MOST_ROWS = 30_000  # to average over, for one curve


@one_thread()
def plot_fit(
    model: Model,
    x: str | None = None,
    *,
    by: str | None = None,
    interval: str | None = None,
    level: float = 0.95,
    original_scale: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw the data and the fitted curve against one predictor, with a line for each group.

    Within each group, other numeric predictors are held at their mean, and the curve is averaged
    over the other categories. The points vary in those predictors too, so they can stray from a
    band more often than its level says.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`. Heavier rows get larger dots.
    x : str, optional
        The column along the bottom. By default, the first numeric predictor.
    by : str, optional
        The column that makes the groups, of up to 8 values. By default, the first such category.
    interval : "prediction" or "confidence", optional
        A band to draw, as in `predict`. With weights, it is for a row of the weight usual there.
    level : float
        The band's level.
    original_scale : bool
        Whether to undo a log or a square root of the response, which makes the curve a median.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> model = h.fit("height ~ father + sex", h.load("galton"))
    >>> ax = h.plot_fit(model, interval="prediction")
    >>> [line.get_label() for line in ax.lines]
    ['F', 'M']
    """
    fitted = unpack(model)
    design, data = fitted.design, fitted.design.data
    x, by = _roles(design, x, by)
    if interval:
        check_interval(fitted, interval, original_scale)
    response, undo = untransformed(design) if original_scale else (design.response, lambda y: y)
    y = undo(design.y)
    ax = axes(ax)
    groups = used_levels(data[by] if by else np.zeros(len(y)))
    levels = strips(ax, data[x], y, "#BBBBBB" if by else DATA) if design.predictors[x] else None
    sample = some_rows(len(y))

    for code, group in enumerate(groups.categories):
        color = GROUPS[code] if by else FIT
        label = short(group).removesuffix(".0") if by else None
        members = np.flatnonzero(groups.codes == code)
        grid = _grid(data[x].iloc[members]) if levels is None else levels
        rows = pd.DataFrame({x: grid})
        weights = _usual_weights(design, members, rows[x])
        X = _average_matrix(design, members, rows)
        fit, lower, upper = undo(bounds(fitted, X, interval or "confidence", level, weights)).T
        if levels is not None:
            at = np.arange(len(levels)) + 0.08 * (code - (len(groups.categories) - 1) / 2)
            margins = [fit - lower, upper - fit] if interval else None
            ax.errorbar(
                at, fit, margins, fmt="D", color=color, markeredgecolor="w", ms=8, label=label
            )
            continue
        own = sample[groups.codes[sample] == code] if by else members
        crowd, tint = (len(sample), color) if by else (None, DATA)
        dots(ax, along(data[x].iloc[own]), y[own], tint, crowd, design.weights[own])
        if interval:
            shade = color if by else BAND
            ax.fill_between(along(rows[x]), lower, upper, color=shade, alpha=0.25, lw=0, zorder=-1)
        ax.plot(along(rows[x]), fit, color=color, label=label)

    if by:
        ax.legend(title=short(by))
    captions = []
    if interval:
        of_median = interval == "confidence" and response != design.response and undo(2) != 2
        captions.append(f"{100 * level:g}% {interval} interval" + " for the median" * of_median)
    if set(design.predictors) - {x, by}:
        captions.append("other predictors " + ("typical of each group" if by else "typical"))
    ax.set(xlabel=short(x), ylabel=short(response), title=", ".join(captions).capitalize())
    return ax


def _roles(design: Design, x: str | None, by: str | None) -> tuple[str, str | None]:
    """The column along the bottom of the plot, and the one that splits it into groups."""
    names = design.predictors
    if not names:
        raise RegressionError("The model has no predictor to plot against.")
    for name in (x, by):
        if not isinstance(name, str | None):
            raise RegressionError('x and by are names of columns, in quotes, as in x="age".')
        if name is not None and name not in names:
            raise RegressionError(f"'{name}' is not a predictor. {suggestion(name, names)}")
    x = x or min(names, key=lambda name: (name == by, names[name]))
    few = (n for n in names if names[n] and n != x and design.data[n].nunique() <= len(GROUPS))
    by = by or next(few, None)
    if by and (by == x or design.data[by].nunique() > len(GROUPS)):
        raise RegressionError(f"by='{by}' must be another column, of up to {len(GROUPS)} values.")
    return x, by


def _grid(x: pd.Series) -> np.ndarray:
    """Values across the range of x, close together where the data are, as a log axis needs."""
    steps = np.linspace(0, 1, 80)
    even = pd.Series([x.min(), x.max()]).quantile(steps)
    return pd.concat([even, x.iloc[some_rows(len(x))].quantile(steps)]).sort_values().to_numpy()


def _average_matrix(design: Design, members: np.ndarray, grid: pd.DataFrame) -> np.ndarray:
    """X along the grid, with other numbers at their mean and other categories in their usual mix.

    The commonest level would not do: it could be male for one group and female for the next.
    """
    members = members[some_rows(len(members))]
    held = typical(design, members)
    mixed = [name for name in held if design.predictors[name] and name not in grid]
    if not mixed:
        return new_matrix(design, pd.DataFrame(held | dict(grid)))
    sample = design.data[mixed].iloc[members]
    if len(sample.drop_duplicates()) * len(grid) > MOST_ROWS:
        sample = sample.sample(MOST_ROWS // len(grid), random_state=0)
    counts = sample.groupby(mixed, observed=True).size()
    rows = counts.index.to_frame(index=False).merge(grid, how="cross")
    X = new_matrix(design, pd.DataFrame(held | dict(rows)))
    return np.average(X.reshape(len(counts), len(grid), -1), axis=0, weights=counts)


def _usual_weights(design: Design, members: np.ndarray, grid: pd.Series) -> Any:
    """The median weight of the rows near each value of x."""
    if design.given_weights is None:
        return 1
    x = design.data[grid.name].iloc[members]
    weights = pd.Series(design.weights[members])
    if design.predictors[str(grid.name)]:
        usual = weights.groupby(x.to_numpy()).median()
        return usual.reindex(grid).fillna(weights.median()).to_numpy()
    weights = weights.groupby(numbers(x).to_numpy()).median()
    if not (weights.is_monotonic_increasing or weights.is_monotonic_decreasing):
        weights = weights.rolling(1 + len(weights) // 3, min_periods=1, center=True).median()
    return 1 / np.interp(numbers(grid), weights.index, 1 / weights)
