"""Kinds of question for lesson 7: partial slopes, their units, and how to compare them."""

from typing import TYPE_CHECKING

import numpy as np

from course.answers import mistakes
from course.keys.adjusted import regress
from course.keys.line import least_squares
from helpers.errors import listed
from helpers.style import DATA, FIT

from ..draw import Draw
from ..kind import Formula, Item, Picture, calculation, choice, kind, require
from ..printing import digits, frac, table
from .surveys import SURVEYS, coefficients, records

if TYPE_CHECKING:
    from matplotlib.figure import Figure

VARIANCE = Formula("The errors' variance, with k slopes", r"s^2 = \frac{SS_\text{res}}{n - k - 1}")

# For a unit: another one, and how many of the first it holds.
OTHER_UNITS = {
    "square metre": ("square foot", 0.0929),
    "kilometre": ("mile", 1.609),
    "metre": ("foot", 0.3048),
    "centimetre": ("inch", 2.54),
    "kilogram": ("pound", 0.4536),
    "kilowatt": ("horsepower", 0.7457),
    "month": ("year", 12),
    "day": ("week", 7),
    "year": ("decade", 10),
    "minute": ("hour", 60),
}


@kind("What a slope says, alone and with another", lesson=7, facts=[24], minutes=2)
def meaning_of_a_partial_slope(dice: Draw) -> Item:
    rows = records(dice, 30, 50, [1, 1], link=0.6)
    survey, (asked, other) = rows.survey, dice.some(rows.predictors, 2)
    simple, partial = digits(rows.fit([asked]).params[1], 3), rows.slopes[asked]
    require(rows.has_usual_signs, abs(simple / partial - 1) > 0.15)
    overall, at_equal = f"Over all the {survey.rows}", f"At equal {other}"
    is_partial = dice.below(3) > 0
    slope, among, elsewhere = (
        (partial, at_equal, overall) if is_partial else (simple, overall, at_equal)
    )
    size, way = digits(abs(slope), 3), "higher" if slope > 0 else "lower"
    step, result = f"one more {asked.unit} of {asked}", f"a `{survey.y}` that is {size}"
    reading = f"{step} goes with {result} {survey.units} {way}."
    misreading, why = dice.one(
        [
            (
                f"{step} goes with {result} percent {way}.",
                "A slope is in the units of y. It is a percentage only when y is logged.",
            ),
            (
                f"one more standard deviation of {asked} goes with {result} {survey.units} {way}.",
                "A slope is for one unit of its predictor, as that was recorded.",
            ),
            (
                f"{step} is the cause of {result} {survey.units} {way}.",
                "A slope compares rows. It cannot show what a change would cause.",
            ),
        ]
    )
    holds = f"That model {'holds' if is_partial else 'does not hold'} {other} fixed."
    fits = [[survey.formula([asked]), simple], [survey.formula(rows.predictors), partial]]
    return choice(
        dice,
        setting=f"""
            {rows.story} Two models are fitted.

            {table(["Formula", f"Slope of {asked}"], *fits)}
        """,
        question=f"What does the slope of {slope} say?",
        right=f"{among}, {reading}",
        wrong={
            f"{elsewhere}, {reading}": holds,
            f"{among}, {misreading}": why,
            f"{elsewhere}, {misreading}": f"{holds} {why}",
        },
        working="A slope is the average change in $y$, in the units of $y$, for one unit of its "
        f"predictor, with the model's other predictors held fixed. {holds} {among}, {reading}",
    )


@kind("Comparing two cases", lesson=7, facts=[24], minutes=2)
def gap_between_two_cases(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    slopes = {p: p.any_slope(dice) for p in survey.predictors[:3]}
    intercept, (same, one, other) = survey.intercept(dice, slopes), dice.some(list(slopes), 3)
    first = {p: p.any(dice) for p in slopes}
    second = {same: first[same], one: one.any(dice), other: other.any(dice)}
    parts = [slopes[p] * (first[p] - second[p]) for p in (one, other)]
    gap = sum(parts)
    require(abs(gap) > 0.3 * survey.sigma)
    cases = [["First", *first.values()], ["Second", *(second[p] for p in slopes)]]
    steps = [rf"\times ({first[p]} - {second[p]})" for p in (one, other)]
    return calculation(
        setting=f"""
            {survey.story(dice.whole(40, 120), list(slopes))}

            {coefficients(intercept, {p.name: b for p, b in slopes.items()})}

            Here are two new {survey.rows}.

            {table(["", *slopes], *cases)}
        """,
        question=f"What is the predicted `{survey.y}` of the first, minus that of the second?",
        answer=gap,
        slips={
            "That is the second minus the first.": -gap,
            f"That allows for {one} alone. They differ in {other} too.": parts[0],
            f"That allows for {other} alone. They differ in {one} too.": parts[1],
            "That includes the intercept, which both predictions share.": gap + intercept,
        },
        working=f"""
            The intercept and {same} are the same for both, so they cancel. Each other predictor
            adds its slope times its difference.

            $${slopes[one]} {steps[0]} {slopes[other]:+} {steps[1]} = {digits(gap)}$$
        """,
    )


@kind("The errors' variance, with k slopes", lesson=7, facts=[24], minutes=1, formulas=[VARIANCE])
def variance_with_several_predictors(dice: Draw) -> Item:
    rows = records(dice, 12, 30, [1] * dice.whole(3, 4))
    n, k, ss_res = rows.n, len(rows.predictors), digits(rows.full.ssr)
    variance = ss_res / (n - k - 1)
    return calculation(
        setting=rf"{rows.story} The model has an intercept, and leaves $SS_\text{{res}} = "
        f"{ss_res}$.",
        question=r"What is $s^2$, the unbiased estimate of $\sigma^2$?",
        answer=variance,
        slips={
            mistakes.N_MINUS_2_WITH_SEVERAL: ss_res / (n - 2),
            "That uses n − k. The intercept counts too.": ss_res / (n - k),
            mistakes.DIVIDED_BY_N: ss_res / n,
            mistakes.S_FOR_S_SQUARED: np.sqrt(variance),
        },
        working=f"""
            Each of the {k} slopes costs a degree of freedom, and so does the intercept.

            $$s^2 = {frac(ss_res, f"{n} - {k} - 1")} = {digits(variance)}$$
        """,
    )


@kind("A slope in another unit", lesson=7, facts=[25], minutes=2)
def slope_in_another_unit(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    asked = dice.one([p for p in survey.predictors if p.unit in OTHER_UNITS])
    other = dice.one([p for p in survey.predictors if p != asked])
    slopes = {p: p.any_slope(dice) for p in survey.predictors if p in (asked, other)}
    (unit, size), slope = OTHER_UNITS[asked.unit], slopes[asked]
    plural = asked.units.split()[0] if " " not in asked.unit else asked.units
    return calculation(
        setting=f"""
            {survey.story(dice.whole(40, 120), list(slopes))}

            {coefficients(survey.intercept(dice, slopes), {p.name: b for p, b in slopes.items()})}

            The model is fitted again, with the {unit} as the unit of {asked}. One {unit} is
            {size} {plural}.
        """,
        question=f"What is the new coefficient of {asked}?",
        answer=slope * size,
        slips={
            "That divides by the factor, as the column itself is divided. A slope is per unit, so "
            "a larger unit has a larger slope.": slope / size,
            "That is the old coefficient. The predictions stay the same, but a slope is per unit "
            "of its predictor.": slope,
        },
        working=rf"""
            A step of one {unit} is a step of {size} {plural}, so it goes with {size} times the
            change in `{survey.y}`.

            $${slope} \times {size} = {digits(slope * size)}$$

            No prediction has changed, so the predictor matters just as much as before.
        """,
    )


@kind("Which predictor moves y most", lesson=7, facts=[25, 26], minutes=3)
def largest_effect_per_sd(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    slopes = {p: digits(p.slope * dice.between(0.4, 1.6), 3) for p in survey.predictors}
    sds = {p: digits((p.highest - p.lowest) * dice.between(0.18, 0.3), 3) for p in slopes}
    effects = {p: slopes[p] * sds[p] for p in slopes}
    top, second, *_ = sorted(slopes, key=lambda p: -abs(effects[p]))
    largest_raw = max(slopes, key=lambda p: abs(slopes[p]))
    require(abs(effects[top]) > 1.1 * abs(effects[second]))
    require(top != largest_raw or dice.below(4) == 0)  # mostly where the raw slopes mislead
    lines = ([p, slopes[p], sds[p]] for p in slopes)
    steps = [rf"{p} has ${slopes[p]} \times {sds[p]} = {digits(effects[p], 3)}$" for p in slopes]
    return choice(
        dice,
        setting=f"""
            {survey.story(dice.whole(60, 200), list(slopes))}

            {table(["Predictor", "Slope", "Standard deviation"], *lines)}
        """,
        question=f"For a comparable change, which predictor goes with the largest change in "
        f"`{survey.y}`, up or down?",
        right=str(top),
        wrong={
            str(p): mistakes.RANKED_RAW_COEFFICIENTS
            if p == largest_raw
            else f"Another predictor moves y further than {p} does. Multiply each slope by its "
            "standard deviation, and ignore the signs."
            for p in slopes
            if p != top
        },
        working=f"Take one standard deviation of each as the step, which puts them all in "
        f"{survey.units}: {listed(steps)}. The furthest from 0 is that of {top}.",
    )


@kind("The effect of one standard deviation", lesson=7, facts=[24, 26], minutes=2)
def effect_of_one_sd(dice: Draw) -> Item:
    rows = records(dice, 30, 50, [1, 1], link=0.6)
    survey, asked = rows.survey, dice.one(rows.predictors)
    simple = {p: digits(least_squares(x, rows.y)[1], 3) for p, x in rows.columns.items()}
    sds = {p: digits(x.std(ddof=1), 3) for p, x in rows.columns.items()}
    slope, sd, sd_y = rows.slopes[asked], sds[asked], digits(rows.y.std(ddof=1), 3)
    require(rows.has_usual_signs)
    header = ["Predictor", "Standard deviation", "Slope when alone", "Slope with both in"]
    other = next(p for p in sds if p != asked)
    return calculation(
        setting=f"""
            {rows.story} The standard deviation of `{survey.y}` is {sd_y}.

            {table(header, *([p, sds[p], simple[p], rows.slopes[p]] for p in sds))}
        """,
        question=f"Among {survey.rows} with the same {other}, what change in `{survey.y}`, in "
        f"{survey.units}, goes with one more standard deviation of {asked}?",
        answer=slope * sd,
        slips={
            mistakes.SIMPLE_FOR_PARTIAL: simple[asked] * sd,
            "That is for one unit of the predictor. How many units is a standard deviation?": slope,
            "That is in standard deviations of y. Give it in the units of y.": slope * sd / sd_y,
        },
        working=rf"""
            Holding {other} fixed calls for the slope from the model with both. Multiply it by
            the step.

            $${slope} \times {sd} = {digits(slope * sd)}$$
        """,
    )


@kind("Simple and partial slopes in a plot", lesson=7, facts=[24], minutes=2)
def added_variable_plot(dice: Draw) -> Item:
    n = dice.whole(50, 70)
    simple, partial = dice.one([-1, 1]), dice.one([-1, 1])
    x, own, noise = np.array([[dice.normal() for _ in range(n)] for _ in range(3)])
    other = x + 0.6 * own
    # With the other predictor left out, its slope is added to that of x.
    y = partial * 1.6 * x + (simple * 2.2 - partial * 1.6 + 0.2) * other + 0.6 * noise
    x, y = 20 + 4 * x, 50 + 3 * y
    panels = {
        "$y$ against $x_1$": (x, y, "$x_1$", "$y$"),
        "Added-variable plot": (
            regress(other, x).resid,
            regress(other, y).resid,
            "Residual of $x_1$ on $x_2$",
            "Residual of $y$ on $x_2$",
        ),
    }
    for (across, up, *_), sign in zip(panels.values(), (simple, partial)):
        require(sign * np.corrcoef(across, up)[0, 1] > 0.5)

    def paint(figure: "Figure") -> None:
        for ax, (title, (across, up, xlabel, ylabel)) in zip(figure.subplots(1, 2), panels.items()):
            intercept, slope = least_squares(across, up)
            ax.scatter(across, up, color=DATA)
            ax.plot(across, intercept + slope * across, color=FIT)
            ax.set(title=title, xlabel=xlabel, ylabel=ylabel)

    signs, ways = {1: "positive", -1: "negative"}, {1: "rises", -1: "falls"}

    def claim(alone: int, beside: int) -> str:
        return f"It is {signs[alone]} in `y ~ x1`, and {signs[beside]} in `y ~ x1 + x2`."

    return choice(
        dice,
        setting=f"A table of {n} rows has a response $y$, and two related predictors, $x_1$ and "
        "$x_2$.",
        picture=Picture(
            f"Two scatter plots. The plot of y against x1 {ways[simple]}. The plot of the "
            f"residuals of y on x2 against the residuals of x1 on x2 {ways[partial]}.",
            paint,
            (6.2, 3),
        ),
        question="What is the sign of the slope of $x_1$?",
        right=claim(simple, partial),
        wrong={
            claim(simple, -partial): mistakes.SIMPLE_FOR_PARTIAL
            if simple != partial
            else "The partial slope is the slope of the added-variable plot.",
            claim(-simple, partial): "The simple slope is that of y against x1, with nothing "
            "taken out.",
            claim(-simple, -partial): "Neither sign fits. The left plot shows the simple slope, "
            "and the right plot shows the partial one.",
        },
        working=f"The left plot {ways[simple]}, and its slope is the simple one. On the right, "
        f"$x_2$ has been taken out of both variables, so the slope is the partial one, and that "
        f"plot {ways[partial]}.",
    )
