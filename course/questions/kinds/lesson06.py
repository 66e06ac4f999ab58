"""Kinds of question for lesson 6: prediction intervals, and intervals for the mean."""

import numpy as np

from course.answers import mistakes
from course.keys.intervals import mean_variance_factor, s_xx_key

from ..draw import Draw
from ..kind import Formula, Item, calculation, choice, kind, require
from ..printing import Printed, digits, fixed, frac, sqrt, t_value, table, trimmed
from .lesson01 import S_XX
from .lesson02 import t_rows
from .patterns import pattern
from .scales import LOG_Y
from .settings import SETTINGS, Sample, sample

PREDICTION_INTERVAL = Formula(
    "A 95% prediction interval",
    r"\hat y^* \pm t(0.975,\ n - 2) \times s \times "
    r"\sqrt{1 + \frac{1}{n} + \frac{(x^* - \bar x)^2}{S_{xx}}}",
)
MEAN_INTERVAL = Formula(
    "A 95% confidence interval for the mean",
    r"\hat y^* \pm t(0.975,\ n - 2) \times s \times "
    r"\sqrt{\frac{1}{n} + \frac{(x^* - \bar x)^2}{S_{xx}}}",
)

ENDS = [("upper", "+", 1), ("lower", "-", -1)]


def _totals(rows: Sample) -> tuple[Printed, Printed]:
    """Σx and Σx², exactly."""
    return trimmed(rows.x.sum(), 9), trimmed(rows.x @ rows.x, 9)


def _s_xx_step(rows: Sample) -> str:
    total, squares = _totals(rows)
    correction = rf"{rows.n} \times \left({frac(total, rows.n)}\right)^2"
    return f"$$S_{{xx}} = {squares} - {correction} = {digits(rows.s_xx, 5)}$$"


def _new_x(dice: Draw, rows: Sample) -> Printed:
    """A value inside the data, and far enough from their mean that the tilt counts."""
    at = rows.setting.x.recorded(dice.between(min(rows.xs), max(rows.xs)))
    require(abs(at - rows.x.mean()) > 0.8 * rows.x.std())
    return at


@kind("Which interval answers the question", lesson=6, facts=[21], minutes=1)
def interval_for_a_question(dice: Draw) -> Item:
    setting = dice.one(SETTINGS)
    x, y, at = setting.x, setting.y, setting.x.any(dice)
    where = f"with $x = {at}$"
    new, mean, slope, none = answers = [
        "A prediction interval around the line.",
        "A confidence interval for the mean.",
        "A confidence interval for the slope.",
        "No interval at all, as nothing is unknown.",
    ]
    cases = {
        new: (
            f"What will be the {y.name} of the next {setting.row} {where}?",
            "one new observation, which has an error of its own",
        ),
        mean: (
            f"What is the average {y.name} of all {setting.rows} {where}?",
            "a point on the true line",
        ),
        slope: (
            f"How much does the {y.name} change, on average, with each extra {x.unit}?",
            "the steepness of the true line",
        ),
        none: (
            f"What was the {y.name} of the {setting.row} {where} in the table?",
            "a value that has already been observed",
        ),
    }
    right = dice.one([new, new, mean, *answers])
    asked, about = cases.pop(right)
    wrong: dict[str, object] = {o: f"That is for {what}." for o, (_, what) in cases.items()}
    if right == new:
        wrong[mean] = mistakes.INTERVAL_FOR_MEAN
    return choice(
        dice,
        setting=f"{setting.story(dice.whole(20, 60))} A line is fitted, and its residuals look "
        f'good. Somebody asks: "{asked}"',
        question="What does that question call for?",
        right=right,
        wrong=wrong,
        working=f"The question is about {about}, so it calls for {right.lower()}",
    )


@kind("Sxx from totals", lesson=6, facts=[22], minutes=2, formulas=[S_XX])
def s_xx_from_totals(dice: Draw) -> Item:
    rows = sample(dice, 6, 14)
    require(trimmed(rows.x.mean(), 4) == trimmed(rows.x.mean(), 9))  # no rounding can spoil it
    (total, squares), key = _totals(rows), s_xx_key(rows.x)
    return calculation(
        setting=rf"{rows.story} The totals are $\sum x = {total}$ and $\sum x^2 = {squares}$.",
        question="A prediction interval needs $S_{xx}$. What is it?",
        answer=key.value,
        slips=key.mistakes,
        working=f"""
            From the sum of the squares, take $n$ times the square of the mean.

            {_s_xx_step(rows)}
        """,
    )


@kind(
    "The margin of a prediction interval",
    lesson=6,
    facts=[21, 22],
    minutes=5,
    formulas=[PREDICTION_INTERVAL, S_XX],
)
def prediction_margin_from_totals(dice: Draw) -> Item:
    rows = sample(dice, 6, 12)
    n, at, variance = rows.n, _new_x(dice, rows), digits(rows.s**2, 3)
    (total, squares), t, s = _totals(rows), t_value(0.975, n - 2), np.sqrt(variance)
    factor, mean = float(mean_variance_factor(rows.x, at)), trimmed(rows.x.mean())
    wrong_tilt = (at - mean) ** 2 / s_xx_key(rows.x).mistakes[mistakes.WRONG_SXX]
    root = np.sqrt(1 + factor)
    margin = t * s * root
    under = f"1 + {frac(1, n)} + {frac(f'({at} - {mean})^2', digits(rows.s_xx, 5))}"
    return calculation(
        setting=rf"{rows.story} The totals are $\sum x = {total}$ and $\sum x^2 = {squares}$, and "
        f"the least-squares line has $s^2 = {variance}$. A new {rows.setting.row} has "
        f"$x^* = {at}$.",
        t_rows=t_rows(n),
        question="What is the margin of its 95% prediction interval, from the centre to one end?",
        answer=margin,
        slips={
            mistakes.INTERVAL_FOR_MEAN: t * s * np.sqrt(factor),
            mistakes.WRONG_SXX: t * s * np.sqrt(1 + 1 / n + wrong_tilt),
            mistakes.S_SQUARED_FOR_S: t * variance * root,
            mistakes.ONE_TAIL_QUANTILE: t_value(0.95, n - 2) * s * root,
            "That is the whole width, from one end to the other.": 2 * margin,
        },
        working=rf"""
            The mean is $\bar x = {frac(total, n)} = {mean}$, and on ${n} - 2 = {n - 2}$ degrees
            of freedom $t(0.975, {n - 2}) = {t}$.

            {_s_xx_step(rows)}

            $${t} \times {sqrt(variance)} \times {sqrt(under)} = {digits(margin)}$$
        """,
    )


@kind(
    "One case, or the mean",
    lesson=6,
    facts=[21, 22],
    minutes=5,
    formulas=[PREDICTION_INTERVAL, MEAN_INTERVAL],
)
def end_of_an_interval_at_x(dice: Draw) -> Item:
    rows = sample(dice, 7, 13)
    n, setting, line, at = rows.n, rows.setting, rows.line, _new_x(dice, rows)
    mean, s_xx, s = digits(rows.x.mean()), digits(rows.s_xx), digits(rows.s, 3)
    (end, sign, side), is_new = dice.one(ENDS), dice.below(3) > 0
    t, centre, factor = t_value(0.975, n - 2), line.at(at), 1 / n + (at - mean) ** 2 / s_xx
    spread = side * s * np.sqrt(is_new + factor)
    answer = centre + t * spread
    require(answer > 0.3 * centre)
    if is_new:
        target, one = f"the {setting.y.name} of one new {setting.row}", "1 + "
        reason = "One new case has an error of its own, so the 1 goes under the root."
        other: object = mistakes.INTERVAL_FOR_MEAN
    else:
        target, one = f"the mean {setting.y.name} of all {setting.rows}", ""
        reason = "A mean has no error of its own, so there is no 1 under the root."
        other = "That is for one new observation. The mean at this x has no error of its own."
    under = f"{one}{frac(1, n)} + {frac(f'({at} - {mean})^2', s_xx)}"
    margin = digits(abs(t * spread), 5)
    return calculation(
        setting=rf"{rows.story} The least-squares line is $\hat y = {line}$, with $s = {s}$, "
        rf"$\bar x = {mean}$ and $S_{{xx}} = {s_xx}$.",
        t_rows=t_rows(n),
        question=f"What is the {end} end of the 95% interval for {target} with $x = {at}$?",
        answer=answer,
        slips={
            other: centre + side * t * s * np.sqrt((not is_new) + factor),
            mistakes.ONE_TAIL_QUANTILE: centre + t_value(0.95, n - 2) * spread,
            "That reaches one standard error. Multiply it by the critical value of t.": (
                centre + spread
            ),
            "That is the other end of the interval.": centre - t * spread,
        },
        working=rf"""
            The centre is ${line.sum_at(at)} = {trimmed(centre)}$, and $t(0.975, {n - 2}) = {t}$.
            {reason} The margin is

            $${t} \times {s} \times {sqrt(under)} = {margin}$$

            The {end} end is ${trimmed(centre)} {sign} {margin} = {digits(answer)}$.
        """,
    )


@kind("Undoing the log of an interval", lesson=6, facts=[22, 23], minutes=2)
def end_of_an_unlogged_interval(dice: Draw) -> Item:
    setting, line, story = LOG_Y.model(dice)
    at, (end, sign, side) = setting.x.any(dice), dice.one(ENDS)
    centre, margin = line.at(at), fixed(2.05 * dice.between(*setting.sigmas), 3)
    logged = centre + side * margin
    return calculation(
        setting=f"{story} For a new {setting.row} with $x^* = {at}$, the 95% prediction interval "
        f"for $\\log y$ has a margin of {margin}.",
        question=f"What is the {end} end of the interval for the {setting.y.name}, in "
        f"{setting.y.units}?",
        answer=np.exp(logged),
        slips={
            mistakes.LEFT_ON_LOG_SCALE: logged,
            mistakes.LOG10_FOR_LN: 10**logged,
            "That undoes the log of the centre and of the margin separately. Find the end in logs "
            "first.": np.exp(centre) + side * np.exp(margin),
            "That is the other end of the interval.": np.exp(centre - side * margin),
        },
        working=f"""
            In logs, the {end} end is ${line.sum_at(at)} {sign} {margin} = {trimmed(logged)}$.
            Then undo the log:

            $$e^{{{trimmed(logged)}}} = {digits(np.exp(logged))}$$
        """,
    )


@kind("What more rows do to a margin", lesson=6, facts=[21, 22], minutes=2)
def margins_with_more_rows(dice: Draw) -> Item:
    setting, n, root = dice.one(SETTINGS), dice.whole(60, 120), dice.one([3, 4, 5, 10])
    s, times = dice.between(*setting.sigmas), root**2

    def margins(rows: int) -> tuple[Printed, Printed]:
        reach = t_value(0.975, rows - 2) * s
        return digits(reach / np.sqrt(rows), 2), digits(reach * np.sqrt(1 + 1 / rows), 2)

    (mean, new), (_, new_after) = margins(n), margins(n * times)
    header = ["95% interval", f"Margin ({setting.y.units})"]
    asked, before, right, reason = dice.one(
        [
            (
                "confidence interval for the mean", mean, digits(mean / root, 2),
                f"With {times} times the rows, $1/n$ is {times} times smaller, so its root is "
                f"{root} times smaller.",
            ),
            (
                "prediction interval", new, new_after,
                "Nearly all of this margin comes from the 1 under the root, which is the new "
                "case's own error. More rows do not touch that.",
            ),
        ]
    )  # fmt: skip
    outcomes = {
        digits(before / times, 2): "That shrinks the margin in step with n. No margin does that.",
        digits(before * root, 2): "More rows hold more extremes, but s estimates the same σ.",
    }
    if before == new:
        outcomes[digits(new / root, 2)] = "Only the interval for the mean shrinks like that."
    else:
        outcomes[mean] = "It is the prediction interval that hardly changes."
    return choice(
        dice,
        setting=f"""
            {setting.story(n)} A line is fitted, and two intervals are worked out at the mean of
            $x$.

            {table(header, ["For the mean", mean], ["For a new case", new])}
        """,
        question=f"With {times} times as many {setting.rows} of the same sort, about what would "
        f"the margin of the {asked} be?",
        right=f"About {right}.",
        wrong={f"About {value}.": why for value, why in outcomes.items()},
        working=f"{reason} The margin goes from {before} to about {right}.",
    )


@kind("The next step of the recipe", lesson=6, facts=[23], minutes=2)
def next_step_of_the_recipe(dice: Draw) -> Item:
    setting, n = dice.one(SETTINGS), dice.whole(60, 90)
    x = setting.x
    case = dice.one(["inside", "beyond", "curve", "fan"])
    residuals = pattern(dice, setting, n, case if case in ("curve", "fan") else "none", 0.7)
    place = dice.between(1.4, 1.7) if case == "beyond" else dice.between(0.6, 0.9)
    at = fixed(x.lowest + place * (x.highest - x.lowest), x.places)
    steps = {
        "inside": (
            "Go on to compute the interval, as nothing speaks against it.",
            "That needs residuals with no pattern, and a new x within the data. A high R² shows "
            "neither.",
        ),
        "beyond": (
            "Warn that the line is untested at this value of the predictor.",
            "The new x lies within the range of the data.",
        ),
        "curve": (
            "Change the model first, as a straight line is the wrong shape.",
            "The residuals do not bend.",
        ),
        "fan": (
            "Change the model first, as one $s$ cannot serve for every row.",
            "The band of residuals is about equally thick from end to end.",
        ),
    }
    right, _ = steps.pop(case)
    return choice(
        dice,
        setting=f"{setting.story(n)} The values of $x$ run from {x.lowest} to {x.highest}. The "
        f"least-squares line has $R^2 = {fixed(residuals.r_squared, 2)}$, and these residuals. "
        f"A 95% prediction interval is wanted at $x^* = {at}$.",
        picture=residuals.picture(),
        question="What is the right next step?",
        right=right,
        wrong=dict(steps.values()),
        working=f"The recipe is fit, goodness of fit, residual plots, interval. The residuals make "
        f"{residuals.look}. The new $x$ is {'beyond' if case == 'beyond' else 'within'} the range "
        f"of the data. {right}",
    )
