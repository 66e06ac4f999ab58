"""Kinds of question for lesson 5: models with logs, and curves that turn."""

from typing import TYPE_CHECKING

import numpy as np

from course.answers import mistakes
from course.keys.logs import multiplied_x_key, percent_change_key, power_change_key
from helpers.style import DATA

from ..draw import Draw
from ..kind import Formula, Item, Picture, calculation, choice, kind, require
from ..printing import digits, fixed, frac, table, trimmed
from .scales import LOG_BOTH, LOG_X, LOG_Y, TURNING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LOG_OF_A_PRODUCT = Formula("The log of a product", r"\log(c \times x) = \log c + \log x")
PERCENT_CHANGE = Formula("The percentage change in y, for log y on x", r"100\,(e^{\beta} - 1)")
PARABOLA_SLOPE = Formula("The slope of a parabola at x", r"\beta_1 + 2 \beta_2 x")

AS_A_PERCENTAGE = "Give the exact percentage, and a fall as a negative one."


@kind("Reading the slope of log x", lesson=5, facts=[19], minutes=2, formulas=[LOG_OF_A_PRODUCT])
def change_for_a_multiplied_x(dice: Draw) -> Item:
    setting, line, story = LOG_X.model(dice)
    factor = trimmed(dice.one([1.5, 2, 3, 4, 5]))
    key = multiplied_x_key(line.slope, factor)
    return calculation(
        setting=f"{story} One {setting.row} has {factor} times the {setting.x.name} of another.",
        question=f"What is the predicted {setting.y.name} of the first {setting.row}, minus that "
        "of the second?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            Multiplying $x$ by {factor} adds $\log {factor}$ to its log, wherever it starts.

            $${line.slope} \times \log {factor} = {digits(key.value)}$$
        """,
    )


@kind("Reading the slope for log y", lesson=5, facts=[19], minutes=2, formulas=[PERCENT_CHANGE])
def percent_change_for_log_y(dice: Draw) -> Item:
    setting, line, story = LOG_Y.model(dice)
    step = dice.whole(2, 6)
    key, change = percent_change_key(line.slope, step), trimmed(line.slope * step)
    return calculation(
        setting=story,
        question=f"By what percentage does the typical {setting.y.name} change with {step} more "
        f"{setting.x.units}? {AS_A_PERCENTAGE}",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            The step adds ${line.slope} \times {step} = {change}$ to $\log y$, and so multiplies
            $y$ by the exponential of that. As a percentage, the change is

            $$100 \times (e^{{{change}}} - 1) = {digits(key.value)}$$
        """,
    )


@kind("Reading an elasticity", lesson=5, facts=[19], minutes=2, formulas=[LOG_OF_A_PRODUCT])
def percent_change_from_an_elasticity(dice: Draw) -> Item:
    setting, line, story = LOG_BOTH.model(dice)
    percent = dice.one([-40, -30, -25, 30, 40, 50, 60, 80])
    factor, sign = trimmed(1 + percent / 100), "+" if percent > 0 else "-"
    key = power_change_key(line.slope, factor)
    return calculation(
        setting=story,
        question=f"By what percentage does the model expect $y$ to change when the "
        f"{setting.x.name} is {abs(percent)}% {'higher' if percent > 0 else 'lower'}? "
        f"{AS_A_PERCENTAGE}",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            Here $x$ is multiplied by $c = 1 {sign} {frac(abs(percent), 100)} = {factor}$, so $y$
            is multiplied by $c^\beta$. As a percentage, the change is

            $$100 \times ({factor}^{{{line.slope}}} - 1) = {digits(key.value)}$$
        """,
    )


@kind("A formula for a plot", lesson=5, facts=[19, 20], minutes=1)
def formula_for_a_plot(dice: Draw) -> Item:
    n, way = dice.whole(60, 90), dice.one([-1, 1])
    x = np.array([0.4 + 19.6 * (row + dice.between(0, 1)) / n for row in range(n)])
    noise = np.array([dice.normal() for _ in range(n)])
    require(abs(noise).max() < 2.8)
    turn = dice.between(9, 12)
    shapes = {
        "`y ~ x`": (12 + way * 0.4 * (x - 10) + 0.7 * noise, "a straight band of even thickness"),
        "`y ~ log(x)`": (
            12 + way * 3 * np.log(x / 5) + 0.35 * noise,
            "a band of even thickness that is steep at first, and flattens without turning",
        ),
        "`log(y) ~ x`": (
            np.exp(2 + way * 0.16 * (x - 10) + 0.2 * noise),
            "a curve that is steepest, and most widely scattered, where y is large",
        ),
        "`y ~ x + I(x**2)`": (
            14 + way * 0.09 * (x - turn) ** 2 + 0.7 * noise,
            "a band of even thickness that turns, and goes back the way that it came",
        ),
    }
    line, *_, parabola = shapes
    right = dice.one([*shapes, *list(shapes)[1:]])
    y, look = shapes.pop(right)
    wrong: dict[str, object] = {o: f"That suits {seen}." for o, (_, seen) in shapes.items()}
    wrong["`y ~ x + x^2`"] = mistakes.CARET_FOR_POWER
    del wrong[dice.one([o for o in (line, parabola) if o != right])]

    def paint(figure: "Figure") -> None:
        ax = figure.subplots()
        ax.scatter(x, y, color=DATA)
        ax.set(xlabel="x", ylabel="y")

    return choice(
        dice,
        setting=f"The plot shows {n} rows, in which $x$ and $y$ are both positive.",
        picture=Picture(f"A scatter plot of y against x. The points make {look}.", paint),
        question="Which formula is the best one to try first?",
        right=right,
        wrong=wrong,
        working=f"""
            A log of $x$ eases a bend and leaves the spread alone. A log of $y$ eases a bend and a
            fan together. Neither can follow a curve that turns, which needs a squared term. These
            points make {look}, so try {right}.
        """,
    )


@kind("What can be logged", lesson=5, facts=[20], minutes=1)
def columns_that_can_be_logged(dice: Draw) -> Item:
    def some(lowest: float, highest: float, places: int = 0) -> float:
        return fixed(dice.between(lowest, highest), places)

    # For each column: its unit, a positive minimum, one that has no log, and the maximum.
    columns = {
        "profit": ("thousand euros", some(2, 9), some(-60, -5), some(150, 400)),
        "rainfall": ("centimetres", some(0.2, 0.9, 1), 0, some(12, 30, 1)),
        "savings": ("thousand euros", some(0.3, 4, 1), some(-9, -1, 1), some(45, 90, 1)),
        "debt": ("million euros", some(0.02, 0.4, 2), 0, some(1.5, 4, 2)),
        "woodland": ("hectares", some(0.1, 0.8, 1), 0, some(20, 70, 1)),
    }
    names = dice.some(list(columns), 2)
    can = {name: dice.below(2) == 0 for name in names}
    least = {name: columns[name][1 if can[name] else 2] for name in names}
    lines = [[f"`{name}`", columns[name][0], least[name], columns[name][3]] for name in names]

    def verdict(loggable: list[str]) -> str:
        return {0: "Neither of them.", 2: "Both of them."}.get(
            len(loggable), f"Only `{''.join(loggable)}`."
        )

    def why_not(claimed: list[str]) -> str:
        return " ".join(
            f"`{name}` is always above 0, and even a value below 1 has a log."
            if can[name]
            else f"`{name}` goes down to {least[name]}, which has no log."
            for name in names
            if can[name] != (name in claimed)
        ).replace("-", "−")

    loggable = [name for name in names if can[name]]
    return choice(
        dice,
        setting=f"""
            A table describes {dice.whole(40, 150)} farms in one month. An analyst would like to
            take the logs of two columns, and to keep every row.

            {table(["Column", "Unit", "Minimum", "Maximum"], *lines)}
        """,
        question="Which of them can be logged as it stands?",
        right=verdict(loggable),
        wrong={verdict(c): why_not(c) for c in ([], names[:1], names[1:], names) if c != loggable},
        working=f"Only positive numbers have logs, so look at each minimum: {least[names[0]]} "
        f"and {least[names[1]]}. {verdict(loggable).removesuffix('.')} can be logged.",
    )


@kind("Where a parabola turns", lesson=5, facts=[20], minutes=2, formulas=[PARABOLA_SLOPE])
def turn_of_a_parabola(dice: Draw) -> Item:
    setting = dice.one(TURNING)
    x = setting.x
    near = x.lowest + dice.between(0.42, 0.62) * (x.highest - x.lowest)
    square = digits(dice.between(*setting.slopes), 3)
    slope, intercept = digits(-2 * square * near, 3), digits(setting.middle + square * near**2, 3)
    turn, twice = -slope / (2 * square), rf"2 \times {square:b}"
    return calculation(
        setting=f"{setting.story(dice.whole(30, 70))} No log can straighten the plot, so a squared "
        rf"term is added: $\hat y = {intercept} {slope:+}\,x {square:+}\,x^2$.",
        question=f"At what {x.name} is the fitted curve {'lowest' if square > 0 else 'highest'}?",
        answer=turn,
        slips={
            "That leaves out the 2. The slope of x² is 2x.": 2 * turn,
            "That has lost a minus sign. Set the slope to 0, and solve for x.": -turn,
            "That is the fitted y at the turn. The question asks for x.": (
                intercept + slope * turn + square * turn**2
            ),
        },
        working=rf"""
            The curve turns where its slope, $\beta_1 + 2 \beta_2 x$, is 0.

            $$x = -{frac(slope, twice)} = {digits(turn)}$$
        """,
    )


@kind("A fair comparison of R²", lesson=5, facts=[19], minutes=1)
def r_squared_across_scales(dice: Draw) -> Item:
    setting = dice.one(LOG_BOTH.settings)
    plain, logged = ["y ~ x", "y ~ log(x)"], ["log(y) ~ x", "log(y) ~ log(x)"]
    pair, others = dice.some([plain, logged], 2)
    formulas = [*pair, dice.one(others)]
    percents = dict(zip(formulas, dice.some(range(62, 86, 3), 3)))
    worse, better = sorted(pair, key=percents.__getitem__)
    lines = [[f"`{f}`", fixed(percents[f] / 100, 2)] for f in plain + logged if f in percents]

    def claim(*two: str) -> str:
        low, high = sorted(two, key=percents.__getitem__)
        return f"`{high}` fits more closely than `{low}`."

    return choice(
        dice,
        setting=f"""
            {setting.story(dice.whole(30, 90))} Three models are fitted to them.

            {table(["Formula", "$R^2$"], *lines)}
        """,
        question="Which statement can be justified from these figures alone?",
        right=claim(better, worse),
        wrong={
            claim(better, formulas[2]): mistakes.R_SQUARED_ACROSS_SCALES,
            claim(worse, formulas[2]): "Only one of those two models logs y, so their R² are "
            "shares of different totals.",
            "No two of these models can be compared by $R^2$.": "A log of x leaves SS_tot as it "
            "was. Look for two models with the same left-hand side.",
        },
        working=f"$R^2$ compares models only when they have the same $y$ on the same scale. That "
        f"holds for `{better}` and `{worse}`, and the first has the higher $R^2$.",
    )
