"""Explorers for lesson 11, interactions."""

import numpy as np
from matplotlib.figure import Figure

import helpers as h

from .registry import explorer
from .scene import Scene, slider


@explorer
def interaction(figure: Figure) -> Scene:
    rng = np.random.default_rng(11)
    x2 = np.linspace(-1.5, 1.5, 120)
    # Made uncorrelated with x2 and given its spread, so that the slider sets r exactly.
    free = rng.uniform(-1, 1, len(x2))
    free -= np.polyval(np.polyfit(x2, free, 1), x2)
    free *= x2.std() / free.std()
    errors = rng.normal(0, 0.4, len(x2))
    thirds, typical = np.split(np.arange(len(x2)), 3), np.array([-1.0, 0.0, 1.0])
    ends = np.array([-2.4, 2.4])

    left, right = figure.subplots(1, 2, width_ratios=[2, 3])
    left.set(title="The predictors", xlabel="x₁", ylabel="x₂", xlim=ends, ylim=(-1.8, 1.8))
    left.set_yticks(typical)
    right.set(title="How they act on y", xlabel="x₁", ylabel="y", xlim=ends, ylim=(-9, 9))
    right.set_yticks([-5, 0, 5])
    looks = [{"color": c, "marker": m} for c, m in zip(h.GROUPS, "vo^")]
    dots = [
        [ax.plot([], [], linestyle="", alpha=0.6, mew=0, **look)[0] for ax in (left, right)]
        for look in looks
    ]
    lines = [
        right.plot([], [], color=look["color"], label=f"x₂ = {at:.0f}".replace("-", "−"))[0]
        for look, at in zip(looks, typical)
    ]
    right.legend(handles=lines[::-1], loc="upper left")

    def update(strength: float, correlation: float) -> str:
        def truth(x1: np.ndarray, x2: np.ndarray) -> np.ndarray:
            return x1 + 2 * x2 + strength * x1 * x2

        x1 = correlation * x2 + np.sqrt(1 - correlation**2) * free
        y = truth(x1, x2) + errors
        for rows, (predictors, responses), line, at in zip(thirds, dots, lines, typical):
            predictors.set_data(x1[rows], x2[rows])
            responses.set_data(x1[rows], y[rows])
            line.set_data(ends, truth(ends, at))
        low, middle, high = 1 + strength * typical
        return (
            f"The predictors have r = {correlation:z.1f}. The slope of x₁ is {low:z.1f} where x₂ "
            f"is −1, {middle:z.1f} where it is 0, and {high:z.1f} where it is 1."
        ).replace("-", "−")

    return Scene(
        "Two simulated predictors plotted against each other, beside the response against the "
        "first, with a line for each of three values of the second.",
        {
            "strength": slider("Interaction β₃", -1.5, 1.5, 0.8, 0.1),
            "correlation": slider("Correlation", -0.9, 0.9, 0.0, 0.1),
        },
        [*(dot for pair in dots for dot in pair), *lines],
        update,
    )
