"""Kinds of question for lesson 4: residual plots, leverage and influence."""

from typing import TYPE_CHECKING

import numpy as np

from course.answers import mistakes
from course.keys.residuals import cooks_distances, leverage_key, leverages, standardized_residuals
from helpers.style import GUIDE, RESIDUAL

from ..draw import Draw
from ..kind import Formula, Item, Picture, calculation, choice, kind, require
from ..printing import digits, fixed, frac, sqrt, table, trimmed
from .lesson01 import S_XX
from .patterns import LOOKS, normal_quantiles, pattern
from .settings import SETTINGS, sample

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEVERAGE = Formula("Leverage, for a line", r"h = \frac{1}{n} + \frac{(x - \bar x)^2}{S_{xx}}")
STANDARDIZED = Formula("A standardized residual", r"z = \frac{e}{s \sqrt{1 - h}}")
COOKS_DISTANCE = Formula("Cook's distance, for a line", r"D = \frac{z^2}{2} \times \frac{h}{1 - h}")


@kind("Reading a residual plot", lesson=4, facts=[17], minutes=1)
def fault_in_a_residual_plot(dice: Draw) -> Item:
    setting, n, fault = dice.one(SETTINGS), dice.whole(60, 90), dice.one(list(LOOKS))
    verdicts = {
        "none": "There is no sign of a fault in the model.",
        "curve": "A straight line is the wrong shape here.",
        "fan": "The errors do not all have one spread.",
        "outlier": "One row disagrees with all the others.",
    }
    return choice(
        dice,
        setting=f"{setting.story(n)} These are the residuals of the least-squares line.",
        picture=pattern(dice, setting, n, fault).picture(),
        question="What does the plot show?",
        right=verdicts[fault],
        wrong={verdicts[f]: f"That would show as {LOOKS[f]}." for f in LOOKS if f != fault},
        working="Look for a bend, then for a change in spread, then for a point that stands "
        f"alone. These residuals make {LOOKS[fault]}. {verdicts[fault]}",
    )


@kind("Reading a Q-Q plot", lesson=4, facts=[17], minutes=1)
def shape_in_a_qq_plot(dice: Draw) -> Item:
    setting, n = dice.one(SETTINGS), dice.whole(70, 110)
    quantiles = normal_quantiles(n)
    normal = (quantiles + np.sort([dice.normal() for _ in range(n)])) / 2
    require(abs(normal - quantiles).max() < 0.25)
    shapes = {
        "They are close to a normal distribution.": (normal, "a straight line"),
        "They have a long tail of positive values.": (
            np.exp(0.6 * normal),
            "a bow, with both ends above the diagonal",
        ),
        "They have a long tail of negative values.": (
            -np.exp(-0.6 * normal),
            "a bow, with both ends below the diagonal",
        ),
        "They have heavy tails, both left and right.": (
            np.sinh(1.3 * normal),
            "a curve that ends below the diagonal on the left, and above it on the right",
        ),
    }
    bell, *_, heavy = shapes
    right = dice.one([bell, *shapes])
    values, look = shapes.pop(right)
    values = (values - values.mean()) / values.std()
    wrong: dict[str, object] = {o: f"That would show as {seen}." for o, (_, seen) in shapes.items()}
    label, note = "Standardized residual", ""
    if right == bell and dice.below(2):
        s = dice.between(*setting.sigmas)
        require(1.5 < s < 5)
        values, label = s * values, f"Residual ({setting.y.units})"
        look += " that is steeper than the diagonal"
        note = "These are raw residuals, so their line has the slope $s$, and that is no fault."
        wrong[heavy] = mistakes.RAW_RESIDUALS_ON_QQ

    def paint(figure: "Figure") -> None:
        ax = figure.subplots()
        ax.axline((0, 0), slope=1, color=GUIDE, linewidth=1)
        ax.scatter(quantiles, values, color=RESIDUAL)
        ax.set(xlabel="Normal quantile", ylabel=label)

    return choice(
        dice,
        setting=f"{setting.story(n)} The residuals of the least-squares line show no bend and no "
        "fan. This is their Q-Q plot, with the diagonal on which the two axes are equal.",
        picture=Picture(f"{label} against normal quantile. The points make {look}.", paint),
        question="What does the plot say about the residuals?",
        right=right,
        wrong=wrong,
        working=f"It is straightness that shows normality. The points make {look}. {right} {note}",
    )


@kind("A real fault among false alarms", lesson=4, facts=[17, 18], minutes=2)
def reason_to_doubt_a_model(dice: Draw) -> Item:
    setting = dice.one(SETTINGS)
    x, y = setting.x.name, setting.y.name
    faults = {
        "The residuals are mostly positive at both low and high fitted values.": (
            "That is a U, so the line is the wrong shape."
        ),
        "The residuals spread out more and more as the fitted values rise.": (
            "That is a fan, so no single $\\sigma$ fits every row."
        ),
        "The standardized residuals make a strong bow on a Q-Q plot.": (
            "That is a sign of skewed errors."
        ),
        "The points of the scale-location plot climb from left to right.": (
            "That is a spread which grows with the fitted values."
        ),
    }
    alarms = {
        f"The residuals climb when plotted against the observed {y}.": mistakes.RESIDUALS_AGAINST_Y,
        "The raw residuals make a straight Q-Q plot, but not at 45°.": mistakes.RAW_RESIDUALS_ON_QQ,
        f"A histogram of the {y} has two humps, and is not a bell.": (
            "It is the errors that should be normal. The shape of y depends on which x were chosen."
        ),
        f"A histogram of the {x} has a long tail on the right.": (
            "The model assumes nothing about the distribution of x."
        ),
        "The residuals make a wide, level band against the fitted values.": (
            "A wide band is just a large s. It is a pattern that points to a fault."
        ),
    }
    right = dice.one(list(faults))
    return choice(
        dice,
        setting=f"{setting.story(dice.whole(50, 120))} A line is fitted, and then checked.",
        question="Which of these findings would be a reason to doubt the model's assumptions?",
        right=right,
        wrong={option: alarms[option] for option in dice.some(list(alarms), 3)},
        working=f"{right} {faults[right]} Each of the other findings can occur when the model "
        "is exactly right.",
    )


@kind("Patternless, or only wide", lesson=4, facts=[17, 18], minutes=1)
def wide_or_patternless(dice: Draw) -> Item:
    setting, n, names = dice.one(SETTINGS), dice.whole(60, 80), ["first", "second"]
    narrow, wide = dice.some(names, 2)
    suspect, fault = dice.one([narrow, narrow, wide]), dice.one(["none", "curve", "fan"])
    panels = {
        name: pattern(dice, setting, n, fault if name == suspect else "none", noise)
        for name, noise in [(narrow, 0.55), (wide, 1.2)]
    }
    # Both models explain the same y, so the one with larger residuals has narrower fitted values.
    total = panels[narrow].fitted.var() + panels[narrow].residuals.var()
    require(total > 1.4 * panels[wide].residuals.var())
    panels[wide] = panels[wide].out_of(total)

    def paint(figure: "Figure") -> None:
        for ax, name in zip(figure.subplots(1, 2, sharex=True, sharey=True), names):
            panels[name].paint(ax)
            ax.set(xlabel="Fitted value", title=f"The {name} model")
            ax.label_outer()

    sound = "Neither shows a fault, and the {} model predicts more closely.".format
    faulty = "Only the {} model shows a pattern that points to a fault.".format
    verdicts = {
        sound(narrow): f"The {narrow} band is the narrower, but look at the shape of each.",
        sound(wide): '"The more scattered, the better" means patternless, not wide. Wide '
        "residuals are large misses.",
        faulty(narrow): "A narrow band is no fault. Look for a bend, or a change in thickness.",
        faulty(wide): "A wide band is just a large s. Width alone breaks no assumption.",
    }
    right = sound(narrow) if fault == "none" else faulty(suspect)
    del verdicts[right]
    seen = " ".join(f"The {name} model's residuals make {panels[name].look}." for name in names)
    seen += f" Those of the {narrow} are the smaller."
    return choice(
        dice,
        setting=f"{setting.who} has two models for the {setting.y.name} of the same {n} "
        f"{setting.rows}. Their residuals are drawn on one scale.",
        picture=Picture(f"Two plots of residuals against fitted values. {seen}", paint, (6.2, 3)),
        question="Which statement is right?",
        right=right,
        wrong=verdicts,
        working=f"Judge assumptions by the pattern, and misses by the width. {seen} {right}",
    )


@kind("The leverage of a row", lesson=4, facts=[17], minutes=3, formulas=[LEVERAGE, S_XX])
def leverage_of_a_row(dice: Draw) -> Item:
    rows = sample(dice, 5, 5)
    row = dice.one([0, 1, 3, 4])
    x, mean, s_xx = rows.xs[row], trimmed(rows.x.mean()), trimmed(rows.s_xx)
    key = leverage_key(rows.x, row)
    squares = " + ".join(f"({value} - {mean})^2" for value in rows.xs)
    return calculation(
        setting=f"""
            {rows.story} A line is fitted to them.

            {table(["$x$", *rows.xs], ["$y$", *rows.ys])}
        """,
        question=f"What is the leverage of the {rows.setting.row} with $x = {x}$?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            Leverage depends on $x$ alone, and $\bar x = {frac(" + ".join(map(str, rows.xs)), 5)}
            = {mean}$.

            $$S_{{xx}} = {squares} = {s_xx}$$

            $$h = {frac(1, 5)} + {frac(f"({x} - {mean})^2", s_xx)} = {digits(key.value)}$$
        """,
    )


@kind("A standardized residual", lesson=4, facts=[17], minutes=2, formulas=[STANDARDIZED])
def standardized_residual(dice: Draw) -> Item:
    rows = sample(dice, 8, 14)
    row = dice.one([0, -1])
    y, s, h = rows.ys[row], digits(rows.s, 3), fixed(leverages(rows.x)[row], 2)
    fitted = fixed(y - rows.residuals[row], rows.setting.y.places + 1)
    e = y - fitted
    z = e / (s * np.sqrt(1 - h))
    require(abs(z) > 0.6)
    its_sd = rf"{s} \times {sqrt(f'1 - {h}')}"
    return calculation(
        setting=f"{rows.story} The least-squares line has $s = {s}$. One {rows.setting.row} has "
        rf"$y = {y}$, the fitted value $\hat y = {fitted}$ and the leverage $h = {h}$.",
        question="What is that row's standardized residual, allowing for the leverage?",
        answer=z,
        slips={
            mistakes.FITTED_MINUS_OBSERVED: -z,
            mistakes.S_SQUARED_FOR_S: z / s,
            "That is e/s, which does not allow for the row's leverage.": e / s,
            "That divides by 1 − h where its root belongs.": e / (s * (1 - h)),
        },
        working=rf"""
            The residual is $e = {y} - {fitted} = {trimmed(e)}$.

            $$z = {frac(trimmed(e), its_sd)} = {digits(z)}$$
        """,
    )


@kind("The most influential row", lesson=4, facts=[17], minutes=3, formulas=[COOKS_DISTANCE])
def largest_cooks_distance(dice: Draw) -> Item:
    rows = sample(dice, 9, 14)
    all_z, all_h = standardized_residuals(rows.x, rows.y), leverages(rows.x)
    shown = sorted(np.argsort(-cooks_distances(rows.x, rows.y).round(9), kind="stable")[:3])
    zs, hs = [fixed(all_z[row], 2) for row in shown], [fixed(all_h[row], 2) for row in shown]
    distances = [z**2 / 2 * h / (1 - h) for z, h in zip(zs, hs)]
    top, second, _ = sorted(range(3), key=lambda at: -distances[at])
    z, h, answer = zs[top], hs[top], distances[top]
    lines = [[row + 1, *figures] for row, *figures in zip(shown, zs, hs)]
    steps = [
        rf"$$D = {frac(f'{z:b}^2', 2)} \times {frac(h, f'1 - {h}')} = {digits(distance)}$$"
        for z, h, distance in zip(zs, hs, distances)
    ]
    return calculation(
        setting=f"""
            {rows.story} A line is fitted, and three rows are picked out for a closer look.

            {table(["Row", "Standardized residual", "Leverage"], *lines)}
        """,
        question="What is the largest of their three Cook's distances?",
        answer=answer,
        slips={
            "That has not been divided by the number of coefficients.": 2 * answer,
            "That multiplies by h, where h/(1 − h) belongs.": z**2 / 2 * h,
            "That is the distance of another row. Influence takes both a residual and leverage.": (
                distances[second]
            ),
        },
        working="\n\n".join(
            ["Take the rows in order.", *steps, f"Row {shown[top] + 1} has the largest."]
        ),
    )


@kind("What to do with a far-off row", lesson=4, facts=[17], minutes=1)
def far_off_row(dice: Draw) -> Item:
    setting, z = dice.one(SETTINGS), fixed(dice.one([-1, 1]) * dice.between(3.1, 4.2), 1)
    look_up = "Look up its record, before deciding whether it should stay in."
    keep = "Keep it, and report the fit both with the row and without it."
    mend = "Correct the value, fit again, and say so in the report."
    known, right, reason = dice.one(
        [
            (
                "Nobody has yet asked how it came about.",
                look_up,
                "A large residual is a reason to look into a row, and nothing more.",
            ),
            (
                f"Its {setting.y.name} has been checked against the original notes, and is right.",
                keep,
                "The row is real and influential, so readers should see how much rests on it.",
            ),
            (
                f"The original notes show that its {setting.y.name} was copied wrongly, and they "
                "give the true figure.",
                mend,
                "There is evidence of an error that does not come from the fit.",
            ),
        ]
    )
    actions = {
        look_up: "The record has been looked up already. Act on what it showed.",
        keep: "That is for a row whose record has been checked, and found to be right.",
        mend: "That needs evidence that the value is wrong, and a residual is not evidence.",
        dice.one(
            [
                "Delete it, since a standardized residual beyond ±3 is an error.",
                "Delete it, since the line fits the other rows better without it.",
            ]
        ): mistakes.DELETED_FOR_DISTANCE,
    }
    del actions[right]
    return choice(
        dice,
        setting=f"{setting.story(dice.whole(25, 45))} In the fit of a line, one {setting.row} has "
        f"a standardized residual of {z} and a Cook's distance of "
        f"{fixed(dice.between(0.9, 1.4), 1)}. {known}",
        question="What should be done with that row next?",
        right=right,
        wrong=actions,
        working=f"{reason} {right}",
    )
