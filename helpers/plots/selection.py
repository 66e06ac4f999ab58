"""A picture of a search."""

import numpy as np
from matplotlib.axes import Axes

from .._numerics.searches import CRITERIA
from ..errors import RegressionError
from ..selection import Selection
from ..style import FIT, GUIDE
from ._drawing import axes, short


def plot_selection(selection: Selection, *, ax: Axes | None = None) -> Axes:
    """Draw the score after each move of a search, top to bottom, with those passed over in grey.

    After an exhaustive search it draws the best model's score, and that of each single change.

    Parameters
    ----------
    selection : Selection
        The result of `select`.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = h.plot_selection(h.select("mpg ~ weight + year", h.load("cars")))
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['start', '+ weight', '+ year', 'stop']
    """
    if not isinstance(selection, Selection):
        raise RegressionError('This needs the result of select, as in select("y ~ .", data).')
    steps, exhaustive = selection.steps, selection.method == "exhaustive"
    shown = steps[steps["step"] == 1] if exhaustive else steps[steps["chosen"]]
    ax = axes(ax, figsize=(6.4, 1.3 + max(0.22 * np.clip(len(shown), 4, 40), 0.16 * len(shown))))
    at, moves = np.arange(len(shown)), steps[~steps["chosen"] & (steps["action"] != "stop")]

    if exhaustive:
        ax.axvline(selection.score, color=FIT, linewidth=1)
        ax.plot(shown["score"].iloc[1:], at[1:], "o", color=GUIDE)
        ax.plot(selection.score, 0, "o", color=FIT)
        ax.set_title("The best subset, and each single change to it")
    else:
        ax.plot(moves["score"], moves["step"], "o", color=GUIDE, alpha=0.4, markeredgewidth=0)
        ax.plot(shown["score"], at, "o-", color=FIT, linewidth=1.5)
        ax.set_title("Moves made (orange) and passed over (grey)")

    signs = {"start": "start", "stop": "best" if exhaustive else "stop", "add": "+ ", "drop": "− "}
    labels = [
        signs[action] + short(term, 30) for action, term in zip(shown["action"], shown["term"])
    ]
    ax.set_yticks(at, labels)
    ax.set_ylim(len(shown) - 0.4, -0.6)
    better = "higher" if selection.criterion == "adj_r2" else "lower"
    name = CRITERIA[selection.criterion]
    ax.set_xlabel(f"{name[0].upper()}{name[1:]} ({better} is better)")
    return ax
