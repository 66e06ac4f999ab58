"""Explorers for lesson 10, dummy variables."""

import itertools
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

import helpers as h

from .registry import explorer
from .scene import Scene, checkbox, choice
from .shapes import segments

Ticks = tuple[bool, ...]  # one for each pair of neighbouring levels


def _stars(p_value: float) -> str:
    return "*" * sum(p_value < limit for limit in (0.05, 0.01, 0.001)) or "no star"


@explorer
def base_level(figure: Figure) -> Scene:
    penguins = h.load("penguins").dropna()
    means = penguins.groupby("species")["body_mass_g"].mean()
    species, places = list(means.index), np.arange(len(means))
    models = {
        base: h.fit(f"body_mass_g ~ C(species, Treatment('{base}'))", penguins) for base in species
    }
    rows = {
        base: list(
            zip(["Intercept", *(s for s in species if s != base)], model.params, model.pvalues)
        )
        for base, model in models.items()
    }
    heights = means.to_numpy()
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])

    nudge = np.random.default_rng(0).uniform(-0.15, 0.15, len(penguins))
    across = penguins["species"].map(species.index) + nudge
    left.plot(across, penguins["body_mass_g"], "o", color=h.DATA, alpha=0.2, markeredgewidth=0)
    left.hlines(heights, places - 0.3, places + 0.3, color=h.FIT, linewidth=2.5)
    left.set(xticks=places, xticklabels=species, xlim=(-0.5, 2.5), ylabel="Mass (g)")
    left.set_title("Predictions (orange) and coefficients (purple)")
    (base_line,) = left.plot([], [], "--", color=h.TRUTH, linewidth=1)
    gaps = LineCollection([], color=h.RESIDUAL, linewidth=4)
    left.add_collection(gaps, autolim=False)

    right.set(title="Coefficients (g)", xlim=(0, 1), ylim=(0, 1))
    right.set_axis_off()
    look = {"va": "top", "linespacing": 2.2, "size": 11}
    names, estimates = right.text(0, 0.9, "", **look), right.text(0.6, 0.9, "", ha="right", **look)
    stars = right.text(0.68, 0.9, "", **look)

    def update(base: str) -> str:
        level = heights[species.index(base)]
        base_line.set_data([-0.5, 2.5], [level, level])
        gaps.set_segments(segments(places + 0.27, level, places + 0.27, heights))
        names.set_text("\n".join(name for name, _, _ in rows[base]))
        estimates.set_text("\n".join(f"{b:,.0f}".replace("-", "−") for _, b, _ in rows[base]))
        stars.set_text("\n".join(_stars(p) for _, _, p in rows[base]))
        predictions = ", ".join(f"{s} {mean:,.0f} g" for s, mean in zip(species, heights))
        return (
            f"With {base} as the base, the predictions are {predictions}, "
            f"and R² is {models[base].rsquared:.3f}."
        )

    return Scene(
        "The masses of three species of penguin, with each mean joined to the mean of the base "
        "level, beside a table of coefficients and stars.",
        {"base": choice("Base level", species, "Gentoo")},
        [base_line, gaps, names, estimates, stars],
        update,
    )


def _groups(ticks: Ticks) -> np.ndarray:
    """The group of each level, numbered from 0. A tick joins a level to the one before it."""
    return np.cumsum([0, *np.logical_not(ticks)])


def _every_merge(cars: pd.DataFrame, others: pd.DataFrame) -> dict[Ticks, Any]:
    """A fit for each way to merge neighbouring numbers of cylinders.

    With a column for every group and no intercept, the first estimates are the groups' mpg
    where the `others` are 0.
    """
    levels, level_of_car = np.unique(cars["cylinders"], return_inverse=True)
    fits = {}
    for ticks in itertools.product([False, True], repeat=len(levels) - 1):
        group = _groups(ticks)
        dummies = group[level_of_car, None] == np.unique(group)
        fits[ticks] = sm.OLS(cars["mpg"].to_numpy(), np.column_stack([dummies, others])).fit()
    return fits


@explorer
def merging_levels(figure: Figure) -> Scene:
    cars = h.load("cars")
    levels, counts = np.unique(cars["cylinders"], return_counts=True)
    places = np.arange(len(levels))
    centred = cars[["weight", "year"]] - cars[["weight", "year"]].mean()
    shapes = {
        "a curve": _every_merge(cars, centred.assign(square=(centred["weight"] / 1000) ** 2)),
        "a straight line": _every_merge(cars, centred),
    }

    left, right = figure.subplots(1, 2)
    left.set_xticks(places, [f"{level}\n({count})" for level, count in zip(levels, counts)])
    left.set(xlabel="Cylinders (number of cars)", ylabel="Miles per gallon")
    left.set(xlim=(-0.5, 4.5), ylim=(12, 31), title="A car of average weight and year")
    (separate,) = left.plot([], [], "o", color=h.DATA, zorder=3)
    intervals = LineCollection([], color=h.DATA, linewidth=1.2)
    bars = LineCollection([], color=h.FIT, linewidth=3)
    left.add_collection(intervals, autolim=False)
    left.add_collection(bars, autolim=False)

    right.axhline(0, color=h.GUIDE, linestyle="--", linewidth=1)
    right.set_yscale("symlog", linthresh=0.001)
    right.set_yticks([-0.01, -0.001, 0, 0.001], ["−0.01", "−0.001", "0", "0.001"])
    right.text(0.8, 0.0001, "nothing merged", color=h.GUIDE)
    (gains,) = right.plot([], [], "o", color=h.GUIDE)
    (ring,) = right.plot([], [], "o", color=h.FIT, fillstyle="none", markersize=12, mew=2)
    right.set(xlabel="Levels left", ylabel="Change in adjusted R²", xticks=places + 1)
    right.set(xlim=(0.7, 5.3), ylim=(-0.04, 0.001), title="Every way to merge neighbours")

    def update(shape: str, **boxes: bool) -> str:
        fits, ticks = shapes[shape], tuple(boxes.values())
        apart, fit = fits[(False,) * len(ticks)], fits[ticks]
        lower, upper = apart.conf_int()[places].T
        separate.set_data(places, apart.params[places])
        intervals.set_segments(segments(places, lower, places, upper))
        gains.set_data(
            [len(levels) - sum(merges) for merges in fits],
            [other.rsquared_adj - apart.rsquared_adj for other in fits.values()],
        )
        group = _groups(ticks)
        members = [places[group == g] for g in np.unique(group)]
        starts, ends = np.array([(m[0] - 0.3, m[-1] + 0.3) for m in members]).T
        heights = fit.params[: len(members)]
        bars.set_segments(segments(starts, heights, ends, heights))
        ring.set_data([len(members)], [fit.rsquared_adj - apart.rsquared_adj])
        if not any(ticks):
            return f"With nothing merged, adjusted R² is {apart.rsquared_adj:.4f}."
        f, p, _ = apart.compare_f_test(fit)
        return (
            f"Adjusted R² {'rises' if fit.rsquared_adj > apart.rsquared_adj else 'falls'} from "
            f"{apart.rsquared_adj:.4f} to {fit.rsquared_adj:.4f}. The test of the merge has "
            f"F = {f:.2f} and {'p < 0.001' if p < 0.001 else f'p = {p:.3f}'}."
        )

    merges = {
        f"merge_{low}_{high}": checkbox(f"Merge {low} with {high}", bool(low == 6))
        for low, high in itertools.pairwise(levels)
    }
    return Scene(
        "Fuel economy by number of cylinders, with one bar across each merged group, beside "
        "the change in adjusted R² for every grouping.",
        {**merges, "shape": choice("Weight enters as", list(shapes))},
        [intervals, bars, separate, gains, ring],
        update,
    )
