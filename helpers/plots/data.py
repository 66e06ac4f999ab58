"""A first look at the data, before any model is fitted."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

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
    refusals = {}
    axes: dict[str, Axes] = {}
    for name in list(formulas)[:MOST_PANELS]:
        try:
            design = build_design(formulas[name], data, quiet=True, in_blocks=True)
            label, x = design.as_used(name)
            if x.dtype.kind == "f" and not np.isfinite(x).all():
                design.X.refuse_undefined()
        except RegressionError as refusal:
            refusals[name] = refusal
            continue
        axes = axes or panels(list(formulas), design.response)
        ax = axes[name]
        if design.predictors[name]:
            strips(ax, x, design.y)
        else:
            dots(ax, along(x), design.y)
            trend(ax, numbers(x), design.y)
        ax.set_xlabel(short(label, 26))
    if not axes:
        raise next(
            iter(refusals.values()), RegressionError("The formula has no predictor to draw.")
        )
    if refusals:
        note(f"There is no panel for {listing(refusals)}. {next(iter(refusals.values()))}")
    for name in refusals:
        axes[name].set(xticks=[], xlabel=f"{short(name, 14)} (not drawn)")
    return np.array([ax for name, ax in axes.items() if name not in refusals])
