"""The four residual plots. Each title says what a good model looks like."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import special

from .._numerics.fitted import Model, unpack
from ..diagnostics import influence
from ..errors import RegressionError, choose_from, note
from ..style import FIT, GUIDE, RESIDUAL
from ._drawing import MOST_POINTS, axes, dots, short, trend


def plot_residuals(
    model: Model, kind: str | None = None, *, ax: Axes | None = None
) -> Axes | np.ndarray:
    """Draw the four residual plots, or one of them.

    In a weighted fit each residual is multiplied by √w, so that the right weights give an even
    band. Robust and clustered errors change no residual.

    Parameters
    ----------
    model : fitted model
        From `fit`, or from statsmodels' `smf.ols` or `smf.wls`.
    kind : "fitted", "qq", "scale" or "leverage", optional
        Residuals against fitted values, the normal Q-Q plot, scale-location, or standardized
        residuals against leverage. By default, all four.
    ax : Axes, optional
        Where to draw a single plot. By default, a new figure.

    Returns
    -------
    Axes, or a 2 × 2 array of them

    Examples
    --------
    >>> h.plot_residuals(h.fit("mpg ~ weight", h.load("cars"))).shape
    (2, 2)
    """
    panels = {"fitted": _fitted, "qq": _qq, "scale": _scale, "leverage": _leverage}
    design = unpack(model).design
    table = influence(model)
    table["residual"] *= np.sqrt(design.weights)
    table = table.dropna(subset="standardized")
    table.attrs["name"] = "Residual" if design.given_weights is None else "Weighted residual"
    if table.empty:
        raise RegressionError("The fit is perfect, so there are no residuals to plot.")
    if exact := len(design.y) - len(table):
        note(
            f"{exact:,} row(s) have leverage 1, as one alone in its level does, and are not drawn."
        )
    drawn: Axes | np.ndarray
    if kind is None and ax is None:
        drawn = plt.subplots(2, 2, figsize=(8.4, 6.2), layout="constrained")[1]
        kinds = list(panels)
    else:
        kinds = [kind or "fitted"]
        choose_from(panels, kinds[0], "plot")
        drawn = axes(ax)
    for panel, name in zip(np.asarray(drawn).flat, kinds):
        panels[name](panel, table)
        if panel.get_xscale() == "linear":  # a log axis has no such setting
            panel.locator_params(axis="x", nbins=5)
    return drawn


def _fitted(ax: Axes, table: pd.DataFrame) -> None:
    dots(ax, table["fitted"], table["residual"], RESIDUAL)
    ax.axhline(0, color=GUIDE, linewidth=1)
    trend(ax, table["fitted"], table["residual"])
    ax.set(xlabel="Fitted value", ylabel=table.attrs["name"])
    ax.set_title("Residuals against fitted\nHope for: a level band with no pattern")


def _qq(ax: Axes, table: pd.DataFrame) -> None:
    n = len(table)
    expected = special.ndtri((np.arange(n) + 0.5) / n)
    rows = np.arange(n)
    if n > MOST_POINTS:  # evenly along the axis, which keeps every point in the tails
        rows = np.unique(np.searchsorted(expected, np.linspace(expected[0], expected[-1], 1000)))
    dots(ax, expected[rows], np.sort(table["standardized"])[rows], RESIDUAL)
    ax.plot(expected[[0, -1]], expected[[0, -1]], color=GUIDE, linewidth=1)
    ax.set(xlabel="Normal quantile", ylabel="Standardized residual")
    ax.set_title("Normal Q-Q\nHope for: points along the line")


def _scale(ax: Axes, table: pd.DataFrame) -> None:
    size = np.sqrt(table["standardized"].abs())
    dots(ax, table["fitted"], size, RESIDUAL)
    trend(ax, table["fitted"], size)
    ax.set(xlabel="Fitted value", ylabel="√|Standardized residual|")
    ax.set_title("Scale-location\nHope for: a level trend (even spread)")


def _leverage(ax: Axes, table: pd.DataFrame) -> None:
    dots(ax, table["leverage"], table["standardized"], RESIDUAL)
    ax.axhline(0, color=GUIDE, linewidth=1)
    largest = table.iloc[table["cooks_d"].round(12).reset_index(drop=True).nlargest(2).index]
    worst = largest.iloc[0]
    ax.plot(worst["leverage"], worst["standardized"], "o", color=FIT, fillstyle="none", ms=10)
    ax.set(xlabel="Leverage", ylabel="Standardized residual")
    ax.set_title(
        f"Leverage (row {short(worst.name, 8)}: D = {worst['cooks_d']:.2f}, "
        f"next {largest['cooks_d'].iloc[-1]:.2f})\n"
        "Hope for: no Cook's D far above the rest"
    )
