"""Pictures of the data, and of what a model says about them."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .algebra import LeastSquares
from .design import Design, build_design
from .drawing import axes, dots, short, some_rows, strips, trend
from .errors import RegressionError, note, suggestion
from .fitting import Model, design_of
from .prediction import bounds, inverse, new_matrix
from .style import BAND, DATA, FIT, GROUPS, GUIDE
from .tables import coefficients
from .transforms import numbers

MOST_PANELS = 36
MOST_COEFFICIENTS = 50


def plot_data(formula: str, data: Any) -> np.ndarray:
    """The response against each predictor, a panel for each. Returns the array of Axes."""
    design = build_design(formula, data)
    names = list(design.predictors)[:MOST_PANELS]
    if len(design.predictors) > MOST_PANELS:
        note(f"Only the first {MOST_PANELS} of {len(design.predictors)} predictors are drawn.")
    across = max(1, min(len(names), 3 if len(names) <= 9 else 4))
    down = max(1, -(-len(names) // across))
    size = (6.4, 3.8) if across == 1 else (9, 0.5 + 2.3 * down)
    figure = plt.figure(figsize=size, layout="constrained")
    for i, name in enumerate(names):
        ax = figure.add_subplot(down, across, i + 1)
        if design.predictors[name]:
            strips(ax, design.data[name], design.y)
        else:
            dots(ax, _along(design.data[name]), design.y)
            trend(ax, numbers(design.data[name]), design.y)
        ax.set(xlabel=short(name, 26), ylabel="" if i % across else short(design.response, 24))
        ax.tick_params(labelleft=i % across == 0)
    return np.array(figure.axes)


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
    """The data and the fitted curve against the column `x`, with a line for each level of `by`.

    The defaults are the first numeric predictor and the first category of up to 8 levels. Other
    predictors are held at their mean or commonest level. `interval` is as in `predict`.
    """
    design = design_of(model)
    x, by = _roles(design, x, by)
    response, undo = inverse(design) if original_scale else (design.response, lambda y: y)
    data, y, ax = design.data, undo(design.y), axes(ax)
    held = {name: _typical(design, name) for name in design.predictors if name not in (x, by)}
    groups = pd.Categorical(data[by] if by else np.zeros(len(y))).remove_unused_categories()
    levels = strips(ax, data[x], y, "#BBBBBB" if by else DATA) if design.predictors[x] else None
    drawn = some_rows(len(y))

    for code, group in enumerate(groups.categories):
        color, label = (GROUPS[code], short(group).removesuffix(".0")) if by else (FIT, None)
        grid = _grid(data[x][groups.codes == code]) if levels is None else levels
        rows = pd.DataFrame({x: grid, **held, **({by: group} if by else {})})
        X = new_matrix(design, rows)
        fit, lower, upper = undo(bounds(model, X, interval or "confidence", level)).T
        if levels is not None:
            at = np.arange(len(levels)) + 0.08 * (code - (len(groups.categories) - 1) / 2)
            margins = [fit - lower, upper - fit] if interval else None
            ax.errorbar(
                at, fit, margins, fmt="D", color=color, markeredgecolor="w", ms=8, label=label
            )
            continue
        grid = _along(rows[x])
        if by:
            own = drawn[groups.codes[drawn] == code]
            dots(ax, _along(data[x].iloc[own]), y[own], color, crowd=len(drawn))
        else:
            dots(ax, _along(data[x]), y)
        if interval:
            ax.fill_between(
                grid, lower, upper, color=color if by else BAND, alpha=0.25, linewidth=0, zorder=-1
            )
        ax.plot(grid, fit, color=color, label=label)

    if by:
        ax.legend(title=short(by))
    captions = [f"{100 * level:g}% {interval} interval"] if interval else []
    captions += ["other predictors held at typical values"] if held else []
    ax.set(xlabel=short(x), ylabel=short(response), title=", ".join(captions).capitalize())
    return ax


def plot_added_variable(model: Model, term: str, *, ax: Axes | None = None) -> Axes:
    """y against one predictor, each with the other predictors taken out.

    The slope of the line is that predictor's coefficient.
    """
    design = design_of(model)
    names, term = [name.replace(" ", "") for name in design.columns], str(term).replace("`", "")
    if term.replace(" ", "") not in names[design.intercept :]:
        hint = suggestion(term, design.columns[design.intercept :])
        raise RegressionError(f"The model has no slope called '{term}'. {hint}")
    j = names.index(term.replace(" ", ""))
    others, slope = np.delete(design.X, j, axis=1), np.asarray(model.params)[j]
    x = design.X[:, j] - LeastSquares(others, design.X[:, j], design.intercept).fitted(others)
    ax, ends = axes(ax), np.array([x.min(), x.max()])
    dots(ax, x, slope * x + np.asarray(model.resid))
    ax.plot(ends, slope * ends, color=FIT)
    ax.set_title(f"Slope = {slope:.3g}")
    ax.set(xlabel=f"{short(term)}, given the others")
    ax.set(ylabel=f"{short(design.response)}, given the others")
    return ax


def plot_coefficients(model: Model, *, level: float = 0.95, ax: Axes | None = None) -> Axes:
    """Each slope and its interval, in y's units, for a comparable change in its predictor.

    That change is one standard deviation of a numeric column, or 0 to 1 for a dummy.
    """
    design = design_of(model)
    steps = [1 if np.isin(column, [0, 1]).all() else column.std(ddof=1) for column in design.X.T]
    table = coefficients(model, level).mul(steps, axis="index").iloc[int(design.intercept) :]
    if len(table) > MOST_COEFFICIENTS:
        note(f"Only the largest {MOST_COEFFICIENTS} of {len(table)} coefficients are drawn.")
    table = table.sort_values("estimate", key=abs, kind="stable").tail(MOST_COEFFICIENTS)
    ax, at = axes(ax, figsize=(7, 1.3 + 0.24 * max(len(table), 3))), np.arange(len(table))
    ax.axvline(0, color=GUIDE, linewidth=1)
    ax.hlines(at, table["lower"], table["upper"], color=BAND, linewidth=3)
    ax.plot(table["estimate"], at, "o", color=FIT, markersize=6)
    ax.set_yticks(at, [short(name) for name in table.index])
    ax.set_ylim(-0.7, len(table) - 0.3)
    per = "standard deviation" + (" or level" if 1 in steps[design.intercept :] else "")
    ax.set_xlabel(f"Change in {short(design.response, 20)} per {per}")
    ax.set_title(f"Estimates and {100 * level:g}% intervals")
    return ax


def _along(x: pd.Series) -> pd.Series:
    """A column as an axis takes it. Dates stay dates, which matplotlib also counts from 1970."""
    return x if x.dtype.kind == "M" else numbers(x)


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


def _typical(design: Design, name: str) -> Any:
    column = design.data[name]
    return column.mode().iloc[0] if design.predictors[name] else column.mean()


def _grid(x: pd.Series) -> np.ndarray:
    """Values across the range of x, close together where the data are, as a log axis needs."""
    steps = np.linspace(0, 1, 80)
    even = pd.Series([x.min(), x.max()]).quantile(steps)
    return pd.concat([even, x.iloc[some_rows(len(x))].quantile(steps)]).sort_values().to_numpy()
