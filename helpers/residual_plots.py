"""The four residual plots. Each title says what a good model looks like."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import special

from .drawing import MOST_POINTS, axes, dots, short, trend
from .errors import RegressionError, note, suggestion
from .fitting import Model
from .style import FIT, GUIDE, RESIDUAL
from .tables import influence


def plot_residuals(
    model: Model, kind: str | None = None, *, ax: Axes | None = None
) -> Axes | np.ndarray:
    """All four residual plots, or one `kind`: "fitted", "qq", "scale" or "leverage"."""
    panels = {"fitted": _fitted, "qq": _qq, "scale": _scale, "leverage": _leverage}
    table = influence(model).dropna(subset="standardized")
    if table.empty:
        raise RegressionError("The fit is perfect, so there are no residuals to plot.")
    if exact := int(model.nobs) - len(table):
        note(
            f"{exact:,} row(s) have leverage 1, as one alone in its level does, and are not drawn."
        )
    drawn: Axes | np.ndarray
    if kind is None and ax is None:
        drawn = plt.subplots(2, 2, figsize=(8.4, 6.2), layout="constrained")[1]
        kinds = list(panels)
    elif (kind := kind or "fitted") in panels:
        drawn, kinds = axes(ax), [kind]
    else:
        raise RegressionError(f"There is no '{kind}' plot. {suggestion(kind, panels)}")
    for panel, name in zip(np.asarray(drawn).flat, kinds):
        panels[name](panel, table)
        if panel.get_xscale() == "linear":  # a log axis has no such setting
            panel.locator_params(axis="x", nbins=5)
    return drawn


def _fitted(ax: Axes, table: pd.DataFrame) -> None:
    dots(ax, table["fitted"], table["residual"], RESIDUAL)
    ax.axhline(0, color=GUIDE, linewidth=1)
    trend(ax, table["fitted"], table["residual"])
    ax.set(xlabel="Fitted value", ylabel="Residual")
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
    worst = table.iloc[table["cooks_d"].round(12).argmax()]
    ax.plot(worst["leverage"], worst["standardized"], "o", color=FIT, fillstyle="none", ms=10)
    ax.set(xlabel="Leverage", ylabel="Standardized residual")
    ax.set_title(
        f"Leverage (row {short(worst.name, 10)} has D = {worst['cooks_d']:.2f})\n"
        "Hope for: no Cook's distance, D, near 1"
    )
