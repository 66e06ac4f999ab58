"""Explorers for lesson 12, model selection."""

from functools import cache

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy import special

import helpers as h
from course.keys.selection import pure_noise
from helpers._numerics.searches import search_columns

from .registry import explorer
from .scene import Scene, choice, slider
from .shapes import segments

TERMS = ["cylinders", "displacement", "horsepower", "weight", "acceleration", "year", "C(origin)"]


@explorer
def stepwise(figure: Figure) -> Scene:
    cars, walks = h.load("cars"), {}
    for method in ["forward", "backward"]:
        steps = h.select("mpg ~ " + " + ".join(TERMS), cars, method).steps
        walks[method] = [dict(zip(s["term"], s["score"])) for _, s in steps.groupby("step")][1:]

    ax = figure.subplots()
    ax.set_xscale("symlog", linthresh=1e-4, linscale=0.7)
    ticks = [-0.1, -0.01, -0.001, -0.0001, 0, 0.0001, 0.001, 0.01, 0.1, 1]
    ax.set_xticks(ticks, [f"{tick:g}".replace("-", "−") for tick in ticks])
    ax.set_yticks(range(len(TERMS)), TERMS)
    ax.set(xlim=(-0.4, 1.2), ylim=(len(TERMS) - 0.4, -0.6))
    ax.set_xlabel("Change in adjusted R² if this term is added or dropped (log scale)")
    ax.set_title("The best move is orange. A black square marks a term that is in the model")
    ax.axvline(0, color=h.GUIDE, linewidth=1)
    bars = LineCollection([], linewidth=13)
    ax.add_collection(bars)
    (inside,) = ax.plot([], [], "s", color=h.TRUTH, markersize=8)

    def update(method: str, step: int) -> str:
        last = len(walks[method])
        scores = dict(walks[method][min(step, last) - 1])
        now = scores.pop("")
        best = max(scores, key=scores.__getitem__)
        helps = scores[best] > now
        rows = [TERMS.index(term) for term in scores]
        bars.set_segments(segments(0, rows, np.array([*scores.values()]) - now, rows))
        bars.set_color([h.FIT if helps and term == best else h.GUIDE for term in scores])
        held = rows if method == "backward" else sorted({*range(len(TERMS))} - {*rows})
        inside.set_data([-0.27] * len(held), held)
        if step > last:
            return (
                f"Step {step}: nothing is left to do. The {method} search stopped at step {last}, "
                f"with adjusted R² at {now:.4f}."
            )
        move = "Adding" if method == "forward" else "Dropping"
        return f"Step {step}: adjusted R² stands at {now:z.4f}. " + (
            f"{move} {best} raises it most, to {scores[best]:.4f}."
            if helps
            else f"{move} any term would lower it, so the search stops here."
        )

    return Scene(
        "A bar for each term, showing how adding or dropping it would change adjusted R².",
        {
            "method": choice("Direction", list(walks)),
            "step": slider("Step", 1, len(walks["forward"]), 2),
        },
        [bars, inside],
        update,
    )


@cache
def _noise_search(sample: int, columns: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """R of [1, chosen columns, y], then s and the RMSE on fresh rows after each forward step."""
    own = pure_noise(np.random.default_rng(sample), 100).to_numpy()
    fresh = pure_noise(np.random.default_rng(0), 1000).to_numpy()
    steps = search_columns(own[:, 1 : columns + 1], own[:, 0], "forward", "adj_r2")
    order = [*(step.taken + 1 for step in steps if step.taken is not None), 0]
    own, fresh = (np.column_stack([np.ones(len(rows)), rows[:, order]]) for rows in (own, fresh))

    R = np.linalg.qr(own).R
    s = np.sqrt((R[:0:-1, -1] ** 2).cumsum()[::-1] / (99 - np.arange(len(order))))
    # Column k of this holds the coefficients after k steps.
    coefficients = (np.linalg.inv(R[:-1, :-1]) * R[:-1, -1]).cumsum(axis=1)
    return R, s, np.sqrt(((fresh[:, -1:] - fresh[:, :-1] @ coefficients) ** 2).mean(axis=0))


@explorer
def selecting_noise(figure: Figure) -> Scene:
    most = 35
    left, right = figure.subplots(1, 2)
    left.set(xlim=(0, most + 1), ylim=(0, 7), title="The evidence (orange has a star)")
    left.set(xlabel="Columns, in order of entry", ylabel="Size of t")
    left.axhline(2, color=h.GUIDE, linewidth=1, linestyle="--")
    bars = LineCollection([], linewidth=5)
    left.add_collection(bars)
    right.set(xlim=(-1, most + 1), ylim=(0.5, 1.9), title="The typical error")
    right.set(xlabel="Steps taken", ylabel="Error, in units of y")
    (real,) = right.plot([], [], ".-", color=h.TRUTH, label="RMSE on fresh rows")
    (claimed,) = right.plot([], [], ".-", color=h.FIT, label="s, as the model reports it")
    right.legend(loc="upper left")

    def update(steps: int, columns: int, sample: int) -> str:
        R, s, rmse = _noise_search(sample, columns)
        k = min(steps, len(s) - 1)
        inverse, effects = np.linalg.inv(R[: k + 1, : k + 1]), R[: k + 1, -1]
        t = abs(inverse @ effects / np.linalg.norm(inverse, axis=1) / s[k])[1:]
        starred, taken = t > special.stdtrit(99 - k, 0.975), np.arange(k + 1)
        bars.set_segments(segments(taken[1:], 0, taken[1:], t))
        bars.set_color([h.FIT if star else h.GUIDE for star in starred])
        claimed.set_data(taken, s[: k + 1])
        real.set_data(taken, rmse[: k + 1])
        if k == 0:
            return f"The model is the mean alone. Its RMSE on fresh rows is {rmse[0]:.2f}."
        p = special.fdtrc(k, 99 - k, (effects[1:] ** 2).mean() / s[k] ** 2)
        return (
            f"Chosen: {k} of {columns}, {starred.sum()} with a star. Adjusted R² is "
            f"{1 - (s[k] / s[0]) ** 2:.2f}, and the F test gives p = "
            f"{np.format_float_positional(p, 1, fractional=False, trim='-')}. On fresh rows the "
            f"model's RMSE is {rmse[k]:.2f}, and that of the mean alone is {rmse[0]:.2f}."
        )

    return Scene(
        "The t statistics of the noise columns that forward selection chose, beside two curves: "
        "the model's reported error, which falls, and its error on fresh rows, which rises.",
        {
            "steps": slider("Steps allowed", 0, most, most),
            "columns": slider("Columns on offer", 1, 50, 50),
            "sample": slider("Sample", 1, 30, 1),
        },
        [bars, claimed, real],
        update,
    )
