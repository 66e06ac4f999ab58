"""A first look at the data, before any model is fitted."""

from typing import Any

import numpy as np

from .._formula.building import build_design, one_at_a_time
from .._formula.functions import numbers
from ..errors import RegressionError, listing, note
from ._drawing import MOST_PANELS, along, dots, panels, short, strips, trend


def plot_data(formula: str, data: Any) -> np.ndarray:
    """Draw the response against each predictor, on the scales that the formula gives them.

    Each panel has every row that has its own two values, so it may show rows that a fit would
    leave out. A smooth curve helps the eye. Above 6,000 rows, shading replaces the dots.

    Parameters
    ----------
    formula : str
        Written as for `fit`. The first 36 predictors are drawn.
    data : DataFrame or dict of columns
        A row for each observation.

    Returns
    -------
    array of Axes

    Examples
    --------
    >>> panels = h.plot_data("log(price) ~ log(carat) + cut", h.load("diamonds"))
    >>> [ax.get_xlabel() for ax in panels]
    ['log(carat)', 'cut']
    """
    formulas = one_at_a_time(formula, data)
    views: dict[str, tuple[bool, str, Any, Any]] = {}
    refusals = {}
    for name, alone in formulas.items():
        if len(views) == MOST_PANELS:
            break
        try:
            design = build_design(alone, data, quiet=True)
        except RegressionError as refusal:
            refusals[name] = refusal
            continue
        views[name] = (design.predictors[name], *design.as_used(name), design.y)
    if not views:
        raise next(
            iter(refusals.values()), RegressionError("The formula has no predictor to draw.")
        )
    if refusals:
        note(f"There is no panel for {listing(refusals)}. {next(iter(refusals.values()))}")

    axes = panels([name for name in formulas if name not in refusals], design.response)
    for name, (is_category, label, x, y) in views.items():
        if is_category:
            strips(axes[name], x, y)
        else:
            dots(axes[name], along(x), y)
            trend(axes[name], numbers(x), y)
        axes[name].set_xlabel(short(label, 26))
    return np.array(list(axes.values()))
