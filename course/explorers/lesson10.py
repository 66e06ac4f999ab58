"""Explorers for lesson 10, dummy variables."""

import itertools

import numpy as np
import statsmodels.api as sm
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

import helpers as h

from .registry import explorer
from .scene import Scene, checkbox, choice
from .shapes import segments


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


@explorer
def merging_levels(figure: Figure) -> Scene:
    cars = h.load("cars")
    levels, level_of_car, counts = np.unique(
        cars["cylinders"], return_inverse=True, return_counts=True
    )
    places = np.arange(len(levels))
    others = cars[["weight", "year"]] - cars[["weight", "year"]].mean()

    # With a column for every group and no intercept, the first estimates are the groups' mpg
    # at the average weight and year. A grouping is a tick or a blank for each pair of neighbours.
    groups, fits = {}, {}
    for ticks in itertools.product([False, True], repeat=len(levels) - 1):
        groups[ticks] = group = np.cumsum([0, *np.logical_not(ticks)])
        columns = np.column_stack([group[level_of_car, None] == np.unique(group), others])
        fits[ticks] = sm.OLS(cars["mpg"].to_numpy(), columns).fit()
    apart = fits[(False,) * (len(levels) - 1)]
    tests = {ticks: apart.compare_f_test(fit)[:2] for ticks, fit in fits.items() if any(ticks)}

    left, right = figure.subplots(1, 2)
    left.vlines(places, *apart.conf_int()[places].T, color=h.DATA, linewidth=1.2)
    (separate,) = left.plot(places, apart.params[places], "o", color=h.DATA, zorder=3)
    left.set_xticks(places, [f"{level}\n({count})" for level, count in zip(levels, counts)])
    left.set(xlabel="Cylinders (number of cars)", ylabel="Miles per gallon", xlim=(-0.5, 4.5))
    left.set_title("A car of average weight and year")
    bars = LineCollection([], color=h.FIT, linewidth=3)
    left.add_collection(bars, autolim=False)

    sizes = [len(levels) - sum(ticks) for ticks in fits]
    right.axhline(apart.rsquared_adj, color=h.GUIDE, linestyle="--", linewidth=1)
    right.annotate(
        "nothing merged",
        (1, apart.rsquared_adj),
        (0, 3),
        textcoords="offset points",
        color=h.GUIDE,
    )
    right.plot(sizes, [fit.rsquared_adj for fit in fits.values()], "o", color=h.GUIDE)
    (ring,) = right.plot([], [], "o", color=h.FIT, fillstyle="none", markersize=12, mew=2)
    right.set(xlabel="Levels left", ylabel="Adjusted R²", xticks=places + 1, ylim=(0.805, 0.835))
    right.set_title("Every way to merge neighbours")

    def update(**boxes: bool) -> str:
        ticks = tuple(boxes.values())
        group, fit = groups[ticks], fits[ticks]
        members = [places[group == g] for g in np.unique(group)]
        starts, ends = np.array([(m[0] - 0.3, m[-1] + 0.3) for m in members]).T
        heights = fit.params[: len(members)]
        bars.set_segments(segments(starts, heights, ends, heights))
        ring.set_data([len(members)], [fit.rsquared_adj])
        if not any(ticks):
            return f"With nothing merged, adjusted R² is {apart.rsquared_adj:.4f}."
        f, p = tests[ticks]
        return (
            f"Adjusted R² {'rises' if fit.rsquared_adj > apart.rsquared_adj else 'falls'} from "
            f"{apart.rsquared_adj:.4f} to {fit.rsquared_adj:.4f}. The test of the merge has "
            f"F = {f:.2f} and {'p < 0.001' if p < 0.001 else f'p = {p:.3f}'}."
        )

    return Scene(
        "Fuel economy by number of cylinders, with one bar across each merged group, beside "
        "the adjusted R² of every grouping.",
        {
            f"merge_{low}_{high}": checkbox(f"Merge {low} with {high}", bool(low == 4))
            for low, high in itertools.pairwise(levels)
        },
        [bars, separate, ring],
        update,
    )
