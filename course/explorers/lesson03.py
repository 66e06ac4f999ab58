"""Explorers for lesson 3, goodness of fit."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

import helpers as h
from course.keys import goodness
from course.keys.line import least_squares

from .registry import explorer
from .scene import Scene, choice, slider
from .shapes import segments


@explorer
def sums_of_squares(figure: Figure) -> Scene:
    x, y = np.arange(1.0, 7), np.array([2.0, 4, 5, 4, 7, 8])
    mean, best_slope, ends = y.mean(), least_squares(x, y)[1], np.array([0.5, 6.5])
    ss_tot = goodness.sums_of_squares(x, y)[0]
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])

    left.set(xlim=ends, ylim=(0, 10), xlabel="x", ylabel="y", title="The gaps")
    left.axhline(mean, color=h.GUIDE, linestyle="--", linewidth=1)
    left.text(1.25, mean + 0.15, "mean", color=h.GUIDE)
    colours = {"Total": h.GUIDE, "Explained": h.BAND, "Residual": h.RESIDUAL}
    strokes = {name: LineCollection([], color=c, linewidth=3) for name, c in colours.items()}
    for collection in strokes.values():
        left.add_collection(collection)
    (line,) = left.plot([], [], color=h.FIT)
    (points,) = left.plot(x, y, "o", color=h.DATA, markersize=7, zorder=3)

    right.set(ylim=(0, 60), ylabel="Sum of squares", title="Their squares, added up")
    right.bar("SS_tot", ss_tot, color=h.GUIDE)
    explained, residual = right.bar(["SS_reg + SS_res"] * 2, 0, color=[h.BAND, h.RESIDUAL])
    level = right.axhline(ss_tot, color=h.TRUTH, linewidth=1, linestyle=":")
    right.legend([residual, explained], ["SS_res", "SS_reg"], loc="upper left")

    def update(percent: int, shown: str) -> str:
        slope = best_slope * percent / 100
        fitted = mean + slope * (x - x.mean())
        line.set_data(ends, mean + slope * (ends - x.mean()))
        gaps = {"Total": (mean, y), "Explained": (mean, fitted), "Residual": (fitted, y)}
        # Side by side, since the three gaps of a point overlap.
        for (name, (start, end)), shift in zip(gaps.items(), [-0.09, 0.09, 0]):
            at = x if shown == name else x + shift
            strokes[name].set_segments(
                segments(at, start, at, end) if shown in (name, "All three") else []
            )
        ss_reg, ss_res = ((fitted - mean) ** 2).sum(), ((y - fitted) ** 2).sum()
        explained.set_height(ss_reg)
        residual.set(y=ss_reg, height=ss_res)
        return (
            f"SS_reg + SS_res = {ss_reg:.2f} + {ss_res:.2f} = {ss_reg + ss_res:.2f}, "
            f"and SS_tot = {ss_tot:.2f}."
        )

    return Scene(
        "Six points with their total, explained and residual gaps, beside bars that compare "
        "SS_tot with SS_reg and SS_res stacked.",
        {
            "percent": slider("Slope (% of the best)", -40, 140, 100, 5),
            "shown": choice("Gaps shown", ["All three", *colours]),
        },
        [*strokes.values(), line, points, explained, residual, level],
        update,
    )


@explorer
def r_squared(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2, width_ratios=[4, 1])
    places, noise = np.linspace(-1, 1, 80), np.random.default_rng(3).normal(size=80)
    noise /= noise.std()

    left.set(xlim=(-5.3, 5.3), ylim=(-22, 22), xlabel="x", ylabel="y")
    left.set_title("The truth in black, the fitted line in orange")
    (points,) = left.plot([], [], "o", color=h.DATA, alpha=0.6, markeredgewidth=0)
    (true_line,) = left.plot([], [], color=h.TRUTH, linewidth=1.2)
    (line,) = left.plot([], [], color=h.FIT)

    right.set(ylim=(0, 100), ylabel="Share of SS_tot (%)")
    right.bar("R²", 100, color=h.RESIDUAL, alpha=0.25)
    (explained,) = right.bar("R²", 0, color=h.BAND)

    def update(slope: float, sigma: float, reach: float, bend: float) -> str:
        x = reach * places
        truth = slope * x + bend * (x**2 - 10)
        y = truth + sigma * noise
        intercept, fitted_slope = least_squares(x, y)
        ss_tot, ss_reg, ss_res = goodness.sums_of_squares(x, y)
        points.set_data(x, y)
        true_line.set_data(x, truth)
        line.set_data(x, intercept + fitted_slope * x)
        explained.set_height(100 * ss_reg / ss_tot)
        return (
            f"R² = {ss_reg / ss_tot:z.1%} and s = {np.sqrt(ss_res / (x.size - 2)):.2f}. "
            f"A straight line is the {'wrong' if bend else 'right'} model here."
        )

    return Scene(
        "Simulated points with the true and the fitted line, beside a bar filled up to R².",
        {
            "slope": slider("True slope", 0, 2, 1.5, 0.1),
            "sigma": slider("Noise, σ", 0.1, 4, 2, 0.1),
            "reach": slider("Range of x (±)", 0.5, 5, 5, 0.5),
            "bend": slider("Bend", 0, 0.4, 0, 0.05),
        },
        [points, true_line, line, explained],
        update,
    )
