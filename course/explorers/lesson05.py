"""The explorer for lesson 5, log transforms."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import boxcox

import helpers as h
from course.answers.numbers import Vector
from course.keys.line import least_squares

from .registry import explorer
from .scene import Scene, choice, slider

RUNGS = {2: "{}²", 1.5: "{}^1.5", 1: "{}", 0.5: "√{}", 0: "log {}", -0.5: "1/√{}", -1: "1/{}"}
SLIGHT_BEND = 0.05  # share of SS_res that a curve may remove from a line that looks straight


def _on_rung(values: Vector, power: float) -> Vector:
    """The values to that power (their log at 0), kept in order and rescaled from 0 to 1."""
    moved = boxcox(values, power)
    return (moved - moved.min()) / np.ptp(moved)


def _examples() -> dict[str, Vector]:
    gapminder = h.load("gapminder")
    kenya = gapminder[gapminder["country"] == "Kenya"]
    tables = {
        "Countries: life on income": gapminder.loc[
            gapminder["year"] == 2007, ["gdp_per_person", "life_expectancy"]
        ],
        "Cars: mpg on weight": h.load("cars")[["weight", "mpg"]],
        "Engel: food on income": h.load("engel")[["income", "foodexp"]],
        "Kenya: life on years": kenya[["year", "life_expectancy"]] - [1950, 0],
    }
    return {name: table.to_numpy(float).T for name, table in tables.items()}


@explorer
def power_ladder(figure: Figure) -> Scene:
    examples = _examples()
    left, right = figure.subplots(1, 2)
    left.set(title="The line", ylabel="y, transformed", ylim=(-0.08, 1.08), yticks=[])
    right.set(title="Its residuals", ylabel="Residual", ylim=(-0.75, 0.75), yticks=[0])
    right.axhline(0, color=h.GUIDE, linewidth=1)
    for ax in (left, right):
        ax.set(xlabel="x, transformed", xlim=(-0.04, 1.04), xticks=[])
    (points,) = left.plot([], [], "o", color=h.DATA, alpha=0.6, markeredgewidth=0)
    (line,) = left.plot([], [], color=h.FIT)
    (gaps,) = right.plot([], [], "o", color=h.RESIDUAL, alpha=0.6, markeredgewidth=0)
    (curve,) = right.plot([], [], color=h.TRUTH, linewidth=1.5)
    grid = np.linspace(0, 1, 40)

    def update(data: str, x_power: float, y_power: float) -> str:
        x, y = map(_on_rung, examples[data], [x_power, y_power])
        intercept, slope = least_squares(x, y)
        residuals = y - intercept - slope * x
        parabola, cubic = (np.polyfit(x, residuals, degree) for degree in (2, 3))
        points.set_data(x, y)
        line.set_data(grid, intercept + slope * grid)
        gaps.set_data(x, residuals)
        curve.set_data(grid, np.polyval(cubic, grid))

        single, bend = (np.polyval(c, x).var() / residuals.var() for c in (parabola, cubic))
        if bend < SLIGHT_BEND:
            shape = "hardly bend"
        elif single < bend / 2:
            shape = "form a wave"
        else:
            shape = "form an arch" if parabola[0] < 0 else "form a U"
        upper = x > np.median(x)
        return (
            f"With {RUNGS[y_power].format('y')} against {RUNGS[x_power].format('x')}, the "
            f"residuals {shape}: the black curve "
            f"accounts for {bend:.0%} of SS_res. Their spread for the larger half of x is "
            f"{residuals[upper].std() / residuals[~upper].std():.1f} times that for the smaller."
        )

    return Scene(
        "A line through data whose x and y are raised to chosen powers, beside its residuals "
        "with a curve through them.",
        {
            "data": choice("Data", list(examples)),
            "x_power": slider("Power of x (0: log)", -1, 2, 1, 0.5),
            "y_power": slider("Power of y (0: log)", -1, 2, 1, 0.5),
        },
        [points, line, gaps, curve],
        update,
    )
