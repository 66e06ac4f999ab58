"""Explorers for lesson 7, multiple regression."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

import helpers as h
from course.keys.line import least_squares
from course.keys.multiple import partial_slopes

from .registry import explorer
from .scene import Scene, choice, slider

ASH_SLOPE, CEMENT_SLOPE = 0.08, 0.12  # MPa per kilogram, in the invented world
# How many of the model's own units (kilograms, or units of log age) each step holds.
MASSES = {"kilogram": 1, "gram": 0.001, "pound": 0.45359237, "25 kg bag": 25}
AGEINGS = {"log unit": 1, "1% increase": np.log(1.01), "doubling": np.log(2)}


@explorer
def holding_fixed(figure: Figure) -> Scene:
    rng = np.random.default_rng(7)
    richness, other, noise = rng.normal(size=(3, 800))
    cement = 300 + 70 * richness
    left, right = figure.subplots(1, 2)
    left.set(title="The mixes, and a slice of them", ylabel="Cement (kg)", ylim=(50, 550))
    right.set(title="Strength, in all mixes and in the slice", ylabel="Strength (MPa)")
    right.set(ylim=(10, 82))
    window = Rectangle((0, 0), 240, 0, color=h.BAND, alpha=0.2, linewidth=0)
    left.add_patch(window)
    rest, chosen = [], []
    for ax in (left, right):
        ax.set(xlabel="Fly ash (kg)", xlim=(0, 240))
        rest += ax.plot([], [], "o", color=h.GUIDE, alpha=0.25, ms=3, markeredgewidth=0)
        chosen += ax.plot([], [], "o", color=h.DATA, alpha=0.7, ms=4, markeredgewidth=0)
    (overall,) = right.plot([], [], "--", color=h.TRUTH, linewidth=1.5, label="All mixes")
    (within,) = right.plot([], [], color=h.FIT, label="The slice")
    right.legend(loc="upper right", ncols=2)

    def update(centre: int, width: int, correlation: float) -> str:
        ash = 120 + 32 * (correlation * richness + np.sqrt(1 - correlation**2) * other)
        strength = CEMENT_SLOPE * cement + ASH_SLOPE * ash + 1.5 * noise
        inside = np.abs(cement - centre) <= width / 2
        window.set_bounds(0, centre - width / 2, 240, width)
        for grey, blue, y in zip(rest, chosen, [cement, strength]):
            grey.set_data(ash[~inside], y[~inside])
            blue.set_data(ash[inside], y[inside])
        slopes = []
        for line, rows in [(overall, np.ones_like(inside)), (within, inside)]:
            intercept, slope = least_squares(ash[rows], strength[rows])
            ends = np.array([ash[rows].min(), ash[rows].max()])
            line.set_data(ends, intercept + slope * ends)
            slopes.append(slope)
        return (
            f"Over all the mixes, the slope of strength on fly ash is {slopes[0]:+.3f}. Among the "
            f"{inside.sum()} in the slice it is {slopes[1]:+.3f}. The true effect is "
            f"{ASH_SLOPE:+.3f} MPa per kilogram."
        )

    return Scene(
        "Simulated concrete mixes, with a slice of similar cement content picked out, beside "
        "the line of strength on fly ash for all the mixes and for the slice.",
        {
            "centre": slider("Cement in slice (kg)", 200, 400, 300, 10),
            "width": slider("Width of slice (kg)", 20, 500, 20, 20),
            "correlation": slider("Ash-cement r", -0.8, 0.8, -0.7, 0.1),
        },
        [window, *rest, *chosen, overall, within],
        update,
    )


@explorer
def units(figure: Figure) -> Scene:
    mixes = h.load("concrete")
    strength = mixes.pop("strength")
    mixes["age"] = np.log(mixes["age"])
    names = ["cement", "superplasticizer", "age"]
    slopes = partial_slopes(mixes, strength)[names].to_numpy()
    spreads = mixes[names].std().to_numpy()

    figure.set_size_inches(8, 2.8)
    left, right = figure.subplots(1, 2, sharey=True)
    raw = left.barh(names, 0, 0.6, color=h.GUIDE)
    comparable = right.barh(names, 0, 0.6, color=h.FIT)
    left.set(title="Coefficient", xlabel="Size, as a share of the largest (%)", xlim=(0, 104))
    right.set(title="Change for one standard deviation", xlabel="Strength (MPa)", xlim=(0, 15))
    left.invert_yaxis()

    def update(cement: str, superplasticizer: str, age: str) -> str:
        sizes = np.array([MASSES[cement], MASSES[superplasticizer], AGEINGS[age]])
        coefficients, deviations = slopes * sizes, spreads / sizes
        for bars, lengths in [
            (raw, 100 * coefficients / coefficients.max()),
            (comparable, coefficients * deviations),
        ]:
            for bar, length in zip(bars, lengths):
                bar.set_width(length)
        listed = ", ".join(
            f"{value:.3g} per {unit} of {name}"
            for value, unit, name in zip(coefficients, [cement, superplasticizer, age], names)
        )
        return (
            f"The coefficients, in MPa, are {listed}. "
            f"The largest belongs to {names[coefficients.argmax()]}."
        )

    return Scene(
        "Bars for three coefficients of the concrete model in the chosen units, beside bars for "
        "the change in strength for one standard deviation of each predictor.",
        {
            "cement": choice("Cement", list(MASSES)),
            "superplasticizer": choice("Superplasticizer", list(MASSES)),
            "age": choice("Age", list(AGEINGS)),
        },
        [*raw, *comparable],
        update,
    )
