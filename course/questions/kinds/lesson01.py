"""Kinds of question for lesson 1: the model, residuals and least squares."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from course.answers import mistakes
from helpers.style import DATA, FIT

from ..draw import Draw
from ..kind import Formula, Item, Picture, calculation, choice, kind, require
from ..printing import digits, fixed, frac, sqrt, table, trimmed
from .settings import SETTINGS, Line, sample

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RESIDUAL = Formula("A residual", r"e = y - \hat y")
SS_RES = Formula("The residual sum of squares", r"SS_\text{res} = \sum (y - \hat y)^2")
SLOPE = Formula("The slope", r"\hat\beta = \frac{S_{xy}}{S_{xx}}")
INTERCEPT = Formula("The intercept", r"\hat\alpha = \bar y - \hat\beta \bar x")
S_XX = Formula("The spread of x", r"S_{xx} = \sum (x - \bar x)^2 = \sum x^2 - n \bar x^2")
S_XY = Formula(
    "How x and y vary together",
    r"S_{xy} = \sum (x - \bar x)(y - \bar y) = \sum xy - n \bar x \bar y",
)

MODEL = r"$Y = \alpha + \beta x + \varepsilon$"


@kind("The parts of the model", lesson=1, facts=[1], minutes=1)
def parts_of_the_model(dice: Draw) -> Item:
    s = dice.one(SETTINGS)
    x, y = s.x.name, s.y.name
    parts = {
        "dependent variable": f"The {y} that is measured for each {s.row}.",
        "explanatory variable": f"The {x} that is measured for each {s.row}.",
        "intercept": f"The mean {y} where the {x} is 0.",
        "slope": f"The change in mean {y} for one more {s.x.unit}.",
        "error": f"The gap between a {s.row}'s {y} and the true line.",
    }
    symbols = dict(zip(parts, ["Y", "x", r"\alpha", r"\beta", r"\varepsilon"]))
    asked, *others = dice.some(list(parts), 4)
    return choice(
        dice,
        setting=f"{s.who} wants to predict the {y} of {s.rows} from their {x} (in {s.x.units}), "
        f"with the model {MODEL}.",
        question=f"Which of these is the {asked}?",
        right=parts[asked],
        wrong={parts[other]: f"That is the {other}, ${symbols[other]}$." for other in others},
        working=f"The {asked} is ${symbols[asked]}$. Here it is t{parts[asked][1:]}",
    )


@kind("Which assumption fails", lesson=1, facts=[2], minutes=1)
def assumption_that_fails(dice: Draw) -> Item:
    s = dice.one(SETTINGS)
    more, less = dice.some(["high", "low"], 2)
    above, below = dice.some(["above", "below"], 2)
    # Each assumption, how its failure looks in general, and how it looks here.
    assumptions = {
        "They are independent of each other.": (
            "one error would help to predict another",
            f"When one {s.row} lies {above} the line, the next to be recorded usually does too.",
        ),
        "They all have the same variance.": (
            "the scatter would be wider in some places than in others",
            f"The points lie close to the line where $x$ is {less}, and scatter widely on both "
            f"sides of it where $x$ is {more}.",
        ),
        "They follow a normal distribution.": (
            "the errors would be lopsided, or would have far too many extreme values",
            f"All along the line, most points lie a little {below} it and a few lie very far "
            f"{above} it.",
        ),
        "Their mean is 0 at every value of $x$.": (
            "the points would lie to one side of the line over a stretch of $x$",
            f"The points lie mostly {above} the line at both ends, and mostly {below} it in the "
            "middle.",
        ),
    }
    failed = dice.one(list(assumptions))
    sign, seen = assumptions.pop(failed)
    return choice(
        dice,
        setting=f"{s.story(dice.whole(40, 120))} The model is {MODEL}. {seen}",
        question="Which assumption about the errors does this put most directly in doubt?",
        right=failed,
        wrong={o: f"If that failed, {why}." for o, (why, _) in assumptions.items()},
        working=rf"The errors are assumed to be independent draws from $N(0, \sigma^2)$. One part "
        f"of that is: “{failed}” If it failed, {sign}, which is what is described.",
    )


@kind("How far the errors reach", lesson=1, facts=[1, 2], minutes=2)
def reach_of_the_errors(dice: Draw) -> Item:
    rows = sample(dice, 4, 4)
    s, line = rows.setting, rows.truth
    x, variance = s.x.any(dice), digits(rows.sigma**2, 2)
    end, sign, side = dice.one([("upper", "+", 1), ("lower", "-", -1)])
    mean, sigma = line.at(x), np.sqrt(variance)
    answer = mean + side * 2 * sigma
    require(s.y.lowest < answer < s.y.highest)
    return calculation(
        setting=rf"""
            Suppose that the {s.y.name} $Y$ of a {s.row} (in {s.y.units}) depends on its
            {s.x.name} $x$ (in {s.x.units}) as $Y = {line} + \varepsilon$, where
            $\varepsilon \sim N(0, {variance})$. About 95% of a normal distribution lies within 2
            standard deviations of its mean.
        """,
        question=f"What is the {end} end of the range that holds about 95% of the values of $Y$, "
        f"for {s.rows} with $x = {x}$?",
        answer=answer,
        slips={
            r"That takes the variance for the standard deviation. $N(0, \sigma^2)$ gives the "
            "variance.": mean + side * 2 * variance,
            "That goes only one standard deviation from the mean.": mean + side * sigma,
            "That is the other end of the range.": mean - side * 2 * sigma,
        },
        working=rf"""
            At this $x$ the mean of $Y$ is ${line.sum_at(x)} = {trimmed(mean)}$. The errors have
            the variance {variance}, so $\sigma = {sqrt(variance)} = {digits(sigma)}$.

            $${trimmed(mean)} {sign} 2 \times {digits(sigma)} = {digits(answer)}$$
        """,
    )


@kind("What a slope says", lesson=1, facts=[1, 3], minutes=1)
def meaning_of_the_slope(dice: Draw) -> Item:
    rows = sample(dice, 15, 40)
    s, line = rows.setting, rows.line
    size = trimmed(abs(line.slope))
    way, other_way = ("higher", "lower") if line.slope > 0 else ("lower", "higher")
    more = f"one more {s.x.unit} of {s.x.name}"
    the_y = f"the {s.y.name} is"
    wrong = {
        f"On average, the {s.x.name} is {size} {s.x.units} {way} for one more {s.y.unit} of "
        f"{s.y.name}.": mistakes.X_AND_Y_SWAPPED,
        f"For any two {s.rows}, {the_y} exactly {size} {s.y.units} {way} for {more}.": (
            f"The line gives an average. Single {s.rows} scatter around it."
        ),
        f"On average, {the_y} {size}% {way} for {more}.": (
            "A slope is in units of y for each unit of x. It is not a percentage."
        ),
        f"On average, {the_y} {size} {s.y.units} {other_way} for {more}.": (
            "Look again at the sign of the slope."
        ),
    }
    return choice(
        dice,
        setting=rf"{rows.story} The fitted line is $\hat y = {line}$.",
        question="Which statement does the slope support?",
        right=f"On average, {the_y} {size} {s.y.units} {way} for {more}.",
        wrong={option: wrong[option] for option in dice.some(list(wrong), 3)},
        working=f"The slope, {line.slope}, is the change in the fitted {s.y.name}, in "
        f"{s.y.units}, for {more}. It is an average: single {s.rows} scatter around it.",
    )


@kind("A fitted value", lesson=1, facts=[3], minutes=1)
def fitted_value(dice: Draw) -> Item:
    rows = sample(dice, 10, 30)
    line, (x, y) = rows.line, dice.one(list(zip(rows.xs, rows.ys)))
    return calculation(
        setting=rf"{rows.story} The fitted line is $\hat y = {line}$. One {rows.setting.row} has "
        f"$x = {x}$ and $y = {y}$.",
        question="What is its fitted value?",
        answer=line.at(x),
        slips={
            "That leaves out the intercept.": line.slope * x,
            "That is the observed value. The fitted value is on the line.": y,
            "That is the residual, the gap between the observed and fitted values.": y - line.at(x),
        },
        working=rf"""
            The fitted value is the height of the line at this $x$. It does not use $y$.

            $$\hat y = {line.sum_at(x)} = {trimmed(line.at(x))}$$
        """,
    )


@kind("A residual", lesson=1, facts=[3], minutes=2, formulas=[RESIDUAL])
def residual_from_a_line(dice: Draw) -> Item:
    rows = sample(dice, 10, 30)
    line, (x, y) = rows.line, dice.one(list(zip(rows.xs, rows.ys)))
    fitted = line.at(x)
    require(abs(y - fitted) > 0.7 * rows.s)
    return calculation(
        setting=rf"{rows.story} The fitted line is $\hat y = {line}$. One {rows.setting.row} has "
        f"$x = {x}$ and $y = {y}$.",
        question="What is its residual?",
        answer=y - fitted,
        slips={
            mistakes.FITTED_MINUS_OBSERVED: fitted - y,
            "That is the fitted value. How far is the observation from it?": fitted,
            "That leaves the intercept out of the fitted value.": y - line.slope * x,
        },
        working=rf"""
            The fitted value is $\hat y = {line.sum_at(x)} = {trimmed(fitted, 8)}$.

            $$e = y - \hat y = {y} - {trimmed(fitted, 8):b} = {trimmed(y - fitted)}$$

            The point lies {"above" if y > fitted else "below"} the line.
        """,
    )


@kind("A residual from a plot", lesson=1, facts=[3], minutes=2, formulas=[RESIDUAL])
def residual_from_a_plot(dice: Draw) -> Item:
    slope = dice.one([-2, -0.5, 0.5, 2])
    x = np.array([2, 4, 6, 8, 10] if abs(slope) < 1 else [1, 2, 3, 4, 5])
    line = np.rint(dice.whole(6, 8) + slope * (x - x[2])).astype(int)
    # These patterns, and so any mixture of them, leave the least-squares line where it is.
    patterns = np.array([[1, -2, 1, 0, 0], [0, 1, -2, 1, 0], [0, 0, 1, -2, 1]])
    residuals = np.array([dice.whole(-2, 2) for _ in patterns]) @ patterns
    y, at = line + residuals, dice.below(len(x))
    require(y.min() >= 1, y.max() <= 13, np.abs(residuals).max() <= 4, residuals[at] != 0)
    require(np.count_nonzero(residuals) >= 4)
    observed, fitted = int(y[at]), int(line[at])

    def paint(figure: "Figure") -> None:
        ax = figure.subplots()
        ax.axline((x[0], line[0]), slope=slope, color=FIT)
        ax.scatter(x, y, s=45, color=DATA, zorder=3)
        ax.set(xlim=(0, x[-1] + 1), ylim=(0, 14), xlabel="x", ylabel="y")
        ax.set(xticks=range(x[-1] + 2), yticks=range(15))
        ax.grid(color="0.85")
        ax.set_axisbelow(True)

    points = ", ".join(f"({across}, {up})" for across, up in zip(x, y))
    return calculation(
        setting="The plot shows five points and their least-squares line. Every observed value and "
        "every fitted value is a whole number.",
        picture=Picture(
            f"A scatter plot of the points {points}. A straight line passes through "
            f"({x[0]}, {line[0]}) and ({x[-1]}, {line[-1]}).",
            paint,
        ),
        question=f"What is the residual of the point at $x = {x[at]}$?",
        answer=observed - fitted,
        slips={
            mistakes.FITTED_MINUS_OBSERVED: fitted - observed,
            "That is the fitted value. How far is the point from it?": fitted,
            "That is the observed value. How far is it from the line?": observed,
        },
        working=rf"""
            At $x = {x[at]}$ the point has $y = {observed}$, and the line has $\hat y = {fitted}$.
            A residual is measured straight up or down.

            $$e = y - \hat y = {observed} - {fitted} = {observed - fitted}$$
        """,
    )


@kind("An error or a residual", lesson=1, facts=[4], minutes=2, formulas=[RESIDUAL])
def error_or_residual(dice: Draw) -> Item:
    rows = sample(dice, 8, 15)
    s, (x, y) = rows.setting, dice.one(list(zip(rows.xs, rows.ys)))
    lines = {"error": ("true", rows.truth), "residual": ("fitted", rows.line)}
    asked, other = dice.some(list(lines), 2)
    (name, line), (other_name, other_line) = lines[asked], lines[other]
    answer = y - line.at(x)
    require(abs(answer) > 0.5 * rows.sigma, abs(line.at(x) - other_line.at(x)) > 0.15 * rows.sigma)
    return calculation(
        setting=rf"""
            A computer simulates the {s.x.name} $x$ and the {s.y.name} $y$ of {rows.n} {s.rows}
            from the model $Y = {rows.truth} + \varepsilon$. Least squares on those {s.rows} gives
            $\hat y = {rows.line}$. One of them has $x = {x}$ and $y = {y}$.
        """,
        question=f"What is its {asked}?",
        answer=answer,
        slips={
            f"That is the {other}, which is measured from the {other_name} line.": (
                y - other_line.at(x)
            ),
            "That is the line minus the point. A point above the line has a positive gap.": -answer,
        },
        working=rf"""
            An error is measured from the true line, which only a simulation reveals. A residual is
            measured from the fitted line. At this $x$ the {name} line has the height
            ${line.sum_at(x)} = {trimmed(line.at(x), 8)}$, so the {asked} is

            $${y} - {trimmed(line.at(x), 8):b} = {trimmed(answer)}$$
        """,
    )


@kind("The sum that least squares minimises", lesson=1, facts=[5], minutes=4, formulas=[SS_RES])
def ss_res_of_a_line(dice: Draw) -> Item:
    rows = sample(dice, 4, 4)
    slope = digits(rows.truth.slope, 2)
    line = Line(fixed(rows.truth.intercept, rows.setting.y.places), slope)
    fitted = [trimmed(line.at(x)) for x in rows.xs]
    residuals = [trimmed(y - on_line) for y, on_line in zip(rows.ys, fitted)]
    e = np.array(residuals)
    require(e.min() < 0 < e.max(), abs(e.sum()) > 0.01)
    squares = " + ".join(f"{residual:b}^2" for residual in residuals)
    return calculation(
        setting=rf"""
            {rows.story} A line is drawn through them by eye: $\hat y = {line}$.

            {table(["$x$", *rows.xs], ["$y$", *rows.ys])}
        """,
        question=r"What is $SS_\text{res}$ for this line?",
        answer=float(e @ e),
        slips={
            mistakes.UNSQUARED_RESIDUALS: e.sum(),
            "That adds the sizes of the residuals. Least squares adds their squares.": abs(e).sum(),
            "That squares the sum of the residuals. Square each one first.": e.sum() ** 2,
            "That is the mean of the squares. This asks for their sum.": e @ e / 4,
        },
        working=rf"""
            Find each fitted value, and take it from the observed one.

            {_fitted_table(rows.xs, fitted, residuals)}

            $$SS_\text{{res}} = {squares} = {digits(e @ e)}$$
        """,
    )


def _fitted_table(*columns: Sequence[object]) -> str:
    x, fitted, residuals = columns
    return table(["$x$", *x], [r"$\hat y$", *fitted], ["$e$", *residuals])


@kind("Which line is least squares", lesson=1, facts=[5], minutes=2)
def least_squares_among_lines(dice: Draw) -> Item:
    rows = sample(dice, 7, 10)
    centred, reach = rows.x - rows.x.mean(), rows.s / rows.x.std()

    def moved(lift: float, tilt: float) -> np.ndarray:
        return rows.residuals - lift * rows.s - tilt * reach * centred

    nearby = [moved(dice.between(-0.5, 0.5), dice.between(-0.5, 0.5)) for _ in range(30)]
    rivals = {
        "Its residuals add to 0, but so do those of any line through the two means.": moved(
            0, dice.one([-1, 1]) * dice.between(0.4, 0.8)
        ),
        "Its residuals are smallest in total size, but least squares goes by their squares.": min(
            nearby, key=lambda e: digits(np.abs(e).sum(), 8)
        ),
        "Its worst miss is the smallest, but least squares counts every point.": min(
            nearby, key=lambda e: digits(np.abs(e).max(), 8)
        ),
    }
    places = rows.setting.y.places + 1
    figures = {
        why: [fixed(v, places) for v in (e.sum(), np.abs(e).sum(), e @ e, np.abs(e).max())]
        for why, e in {"": rows.residuals, **rivals}.items()
    }
    sizes, squares, worst = (np.array([f[at] for f in figures.values()]) for at in (1, 2, 3))
    require(sizes[2] < np.delete(sizes, 2).min(), worst[3] < worst[:3].min())
    require(squares[0] < squares[1:].min())
    names = dict(zip(dice.some(list(figures), 4), ["Line 1", "Line 2", "Line 3", "Line 4"]))
    header = [
        "",
        r"$\sum e$",
        r"$\sum \lvert e \rvert$",
        r"$\sum e^2$",
        r"Largest $\lvert e \rvert$",
    ]
    return choice(
        dice,
        setting=f"""
            {rows.story} Four lines are tried, and their residuals $e$ are summed up below. One of
            them is the least-squares line.

            {table(header, *([name, *figures[why]] for why, name in names.items()))}
        """,
        question="Which is it?",
        right=names[""],
        wrong={names[why]: why for why in rivals},
        working=rf"No line has a smaller $\sum e^2$ than the least-squares line. The smallest here "
        f"is {figures[''][2]}, which belongs to {names[''].lower()}.",
    )


@kind("A step of the derivation", lesson=1, facts=[6], minutes=2, formulas=[SS_RES])
def derivative_of_the_sum(dice: Draw) -> Item:
    s = dice.one(SETTINGS)
    residual = r"(y - \hat\alpha - \hat\beta x)"
    equations = {r"\alpha": rf"\sum {residual} = 0", r"\beta": rf"\sum x\,{residual} = 0"}
    asked, other = dice.some(list(equations), 2)
    inner = "-1" if asked == r"\alpha" else "-x"
    return choice(
        dice,
        setting=rf"{s.story(dice.whole(10, 60))} To fit a line, "
        rf"$SS_\text{{res}} = \sum (y - \alpha - \beta x)^2$ is differentiated with respect to "
        f"${asked}$, and the derivative is set to 0.",
        question="Which equation does that give?",
        right=f"${equations[asked]}$",
        wrong={
            f"${equations[other]}$": f"That comes from differentiating with respect to ${other}$.",
            rf"$\sum {residual}^2 = 0$": "That sets the sum itself to 0, which needs every point "
            "to lie on the line. It is the derivative that is 0.",
            rf"$\sum y\,{residual} = 0$": "The chain rule brings out the derivative of the "
            "bracket, and that does not hold $y$.",
        },
        working=rf"The derivative of a square is twice the bracket, times the derivative of the "
        rf"bracket, which is ${inner}$ for ${asked}$. Setting the sum to 0 and dividing by $-2$ "
        f"leaves ${equations[asked]}$.",
    )


@kind("The slope from totals", lesson=1, facts=[6], minutes=4, formulas=[SLOPE, S_XX, S_XY])
def slope_from_totals(dice: Draw) -> Item:
    rows = sample(dice, 8, 20)
    n, x, y = rows.n, rows.x, rows.y
    sum_x, sum_y, sum_xx, sum_yy, sum_xy = (
        trimmed(total, 9) for total in (x.sum(), y.sum(), x @ x, y @ y, x @ y)
    )
    s_xx = sum_xx - sum_x**2 / n
    s_yy = sum_yy - sum_y**2 / n
    s_xy = sum_xy - sum_x * sum_y / n
    require(rows.r_squared > 0.4)
    header = [r"$\sum x$", r"$\sum y$", r"$\sum x^2$", r"$\sum y^2$", r"$\sum xy$"]
    return calculation(
        setting=f"""
            {rows.story}

            {table(["$n$", *header], [n, sum_x, sum_y, sum_xx, sum_yy, sum_xy])}
        """,
        question="What is the slope of the least-squares line that predicts $y$ from $x$? Do not "
        "round on the way.",
        answer=s_xy / s_xx,
        slips={
            mistakes.X_AND_Y_SWAPPED: s_xy / s_yy,
            mistakes.CORRELATION_AS_SLOPE: s_xy / np.sqrt(s_xx * s_yy),
            "That is Σxy/Σx², with no allowance for the means.": sum_xy / sum_xx,
            "That is Sxx/Sxy, upside down.": s_xx / s_xy,
        },
        working=rf"""
            The slope is $S_{{xy}}/S_{{xx}}$. Find each from the totals, with each mean written as
            a total over $n$. The total $\sum y^2$ is not needed.

            $$S_{{xx}} = {sum_xx} - {n} \times \left({frac(sum_x, n)}\right)^2 = {digits(s_xx, 5)}$$

            $$S_{{xy}} = {sum_xy} - {n} \times {frac(sum_x, n)} \times {frac(sum_y, n)}
            = {digits(s_xy, 5)}$$

            $$\hat\beta = {frac(digits(s_xy, 5), digits(s_xx, 5))} = {digits(s_xy / s_xx)}$$
        """,
    )


@kind("The intercept from the means", lesson=1, facts=[6], minutes=2, formulas=[SLOPE, INTERCEPT])
def intercept_from_means(dice: Draw) -> Item:
    rows = sample(dice, 10, 40)
    x_bar, y_bar = digits(rows.x.mean(), 3), digits(rows.y.mean(), 3)
    s_xx, s_xy = digits(rows.s_xx), digits(rows.slope * rows.s_xx)
    slope = s_xy / s_xx
    intercept = y_bar - slope * x_bar
    require(abs(intercept) > 0.35 * y_bar)  # or rounding the slope would move it too far
    header = ["$n$", r"$\bar x$", r"$\bar y$", "$S_{xx}$", "$S_{xy}$"]
    return calculation(
        setting=f"""
            {rows.story}

            {table(header, [rows.n, x_bar, y_bar, s_xx, s_xy])}
        """,
        question="What is the intercept of the least-squares line that predicts $y$ from $x$?",
        answer=intercept,
        slips={
            "That adds β̂x̄ to ȳ. Going back from x̄ to 0 takes it away.": y_bar + slope * x_bar,
            "That is x̄ − β̂ȳ: the two means have changed places.": x_bar - slope * y_bar,
            "That is the slope. The intercept is the height of the line at 0.": slope,
        },
        working=rf"""
            The slope is $\hat\beta = {frac(s_xy, s_xx)} = {digits(slope, 5)}$, and the line passes
            through the two means.

            $$\hat\alpha = {y_bar} - {digits(slope, 5):b} \times {x_bar} = {digits(intercept)}$$
        """,
    )
