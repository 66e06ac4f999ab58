"""A picture of a search."""

import numpy as np
from matplotlib.axes import Axes

from .drawing import axes, short
from .errors import RegressionError
from .selection import CRITERIA, Selection
from .style import FIT, GUIDE

MOST_LABELS = 40


def plot_selection(selection: Selection, *, ax: Axes | None = None) -> Axes:
    """The score after each move of a search, top to bottom, with the moves passed over in grey.

    After an exhaustive search: the best model's score, and that of each single change to it.
    """
    if not isinstance(selection, Selection):
        raise RegressionError('This needs the result of select, as in select("y ~ .", data).')
    steps, exhaustive = selection.steps, selection.method == "exhaustive"
    shown = steps[steps["step"] == 1] if exhaustive else steps[steps["chosen"]]
    ax = axes(ax, figsize=(6.4, 1.3 + 0.22 * np.clip(len(shown), 4, MOST_LABELS)))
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
    every = -(-len(shown) // MOST_LABELS)
    ax.set_yticks(at[::every], labels[::every])
    ax.set_ylim(len(shown) - 0.4, -0.6)
    better = "higher" if selection.criterion == "adj_r2" else "lower"
    name = CRITERIA[selection.criterion]
    ax.set_xlabel(f"{name[0].upper()}{name[1:]} ({better} is better)")
    return ax
