"""What each predictor contributes, with the others held fixed."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .._formula.design import Design, as_named
from .._formula.estimable import rare_bases
from .._formula.functions import numbers
from .._formula.new_rows import new_matrix, typical
from .._numerics.fitted import Model, unpack
from .._numerics.threads import one_thread
from ..errors import RegressionError, listing, note
from ..inference import coefficients
from ..style import BAND, FIT, GUIDE, RESIDUAL, TRUTH
from ._drawing import along, axes, dots, panels, short, some_rows, trend

MOST_COEFFICIENTS = 50


@one_thread()
def plot_added_variable(model: Model, term: str, *, ax: Axes | None = None) -> Axes:
    """Draw y against one predictor, each with the other predictors taken out.

    The slope of the line is that predictor's coefficient.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`. Heavier rows get larger dots.
    term : str
        The name of one slope, as in `coefficients`.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> model = h.fit("mpg ~ weight + year", h.load("cars"))
    >>> h.plot_added_variable(model, "year").get_title(loc="center")
    'Slope = 0.757'
    """
    design = unpack(model).design
    term = as_named(term, design.columns[design.intercept :], "slope")
    position = design.columns.index(term)
    slope = design.solution.coefficients[position]
    own = design.solution.root[position]  # at right angles to every other column
    x = design.solution.basis(design.X) @ own / (own @ own)
    ends = np.array([x.min(), x.max()])

    ax = axes(ax)
    dots(ax, x, slope * x + design.residuals, weights=design.weights)
    ax.plot(ends, slope * ends, color=FIT)
    ax.set_title(f"Slope = {slope:.3g}")
    ax.set_xlabel(f"{short(term)}, given the others")
    ax.set_ylabel(f"{short(design.response)}, given the others")
    return ax


@one_thread()
def plot_partial_residuals(model: Model) -> np.ndarray:
    """Draw, for each numeric predictor, its part of the fit with the residuals added back.

    The dashed curve is what the model says as that predictor alone changes, less its average. The
    orange one follows the points, so where the two part, the model has the wrong shape. In an
    interaction, the other predictors are held at their mean or commonest level.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`. Heavier rows get larger dots.
        Above 6,000 rows a sample is drawn.

    Returns
    -------
    array of Axes
        One for each of the first 36 numeric predictors.

    Examples
    --------
    >>> model = h.fit("strength ~ cement + water + log(age)", h.load("concrete"))
    >>> [ax.get_xlabel() for ax in h.plot_partial_residuals(model)]
    ['cement', 'water', 'log(age)']
    """
    design = unpack(model).design
    names = [name for name, is_category in design.predictors.items() if not is_category]
    if not names:
        raise RegressionError("Partial residuals need a numeric predictor. Try plot_fit.")
    rows = some_rows(len(design.y), sample=6000 if len(names) <= 9 else 2000)  # smaller panels
    held, residuals, weights = typical(design, rows), design.residuals[rows], design.weights[rows]
    drawn = panels(names, "Partial residual")
    for name, ax in drawn.items():
        varied = pd.DataFrame(held | {name: design.data[name].array[rows]})
        part = design.solution.fitted(new_matrix(design, varied))
        part -= part.mean()
        label, x = design.as_used(name)
        x = x.iloc[rows]
        order = np.argsort(x.to_numpy())
        dots(ax, along(x), part + residuals, RESIDUAL, weights=weights)
        ax.plot(along(x).iloc[order], part[order], "--", color=TRUTH, linewidth=1.2)
        trend(ax, numbers(x), part + residuals)
        ax.set_xlabel(short(label, 26))
    ax.figure.suptitle("Hope for: a trend (orange) that follows the model (dashed)", size=10.5)
    return np.array(list(drawn.values()))


def plot_coefficients(model: Model, *, level: float = 0.95, ax: Axes | None = None) -> Axes:
    """Draw each slope and its interval, in y's units, for a comparable change in its predictor.

    That change is one standard deviation of a numeric predictor, or 0 to 1 for a dummy. For an
    interaction it is that change in each of its parts.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`. Of more than 50 slopes, those
        farthest from 0 in standard errors are drawn.
    level : float
        The intervals' level of confidence.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = h.plot_coefficients(h.fit("mpg ~ year + weight", h.load("cars")))
    >>> ax.lines[1].get_xdata().round(1).tolist()
    [2.8, -5.6]
    """
    design = unpack(model).design
    if not design.terms:
        raise RegressionError("The model has no slope to draw.")
    steps = _steps(design)
    table = coefficients(model, level).iloc[int(design.intercept) :]
    if len(table) > MOST_COEFFICIENTS:
        note(
            f"Of {len(table)} coefficients, only the clearest {MOST_COEFFICIENTS} are drawn, and "
            "none that is measured from a rare base level."
        )
        rare = [design.columns[j] for term in rare_bases(design) for j in design.terms[term]]
        table = table.drop(rare if len(rare) < len(table) else [])
        table = table.sort_values("t", key=abs).tail(MOST_COEFFICIENTS)
    table = table.mul(steps[table.index], axis="index")
    table = table.sort_values("estimate", key=abs, kind="stable")
    _note_far_zeros(design)

    at = np.arange(len(table))
    ax = axes(ax, figsize=(7, 1.3 + 0.24 * max(len(table), 3)))
    ax.axvline(0, color=GUIDE, linewidth=1)
    ax.hlines(at, table["lower"], table["upper"], color=BAND, linewidth=3)
    ax.plot(table["estimate"], at, "o", color=FIT, markersize=6)
    ax.set_yticks(at, [short(name) for name in table.index])
    ax.set_ylim(-0.7, len(table) - 0.3)
    ax.locator_params(axis="x", nbins=6)
    per = "standard deviation" + (" or level" if (steps[table.index] == 1).any() else "")
    ax.set_xlabel(f"Change in {short(design.response, 20)} per {per}")
    ax.set_title(f"Estimates and {100 * level:g}% intervals")
    return ax


def _steps(design: Design) -> pd.Series:
    """The comparable change for each coefficient."""
    step_of = {}
    for factor in design.factors:
        values = design.amounts(factor)
        if values is not None and ((values != 0) & (values != 1)).any():
            step_of[factor] = float(np.std(values, ddof=1))
    steps = pd.Series(1.0, design.columns)
    for term, factors in design.made_of.items():
        steps.iloc[design.terms[term]] = np.prod([step_of.get(factor, 1) for factor in factors])
    return steps


def _note_far_zeros(design: Design) -> None:
    """In an interaction, a main effect is for 0 of the other part, which may be far away."""
    shared = {f for factors in design.made_of.values() if len(factors) > 1 for f in factors}
    amounts = {f.name(): design.amounts(f) for f in design.factors if f in shared}
    far = [name for name, x in amounts.items() if x is not None and not x.min() <= 0 <= x.max()]
    if far:
        note(
            f"What interacts with {listing(far)} is drawn for a value of 0, beyond the data. "
            f"For its effect at the mean, fit with center({far[0]})."
        )
