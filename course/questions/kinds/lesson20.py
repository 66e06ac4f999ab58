"""Kinds of question for lesson 20: shrinkage, ridge and the lasso."""

import numpy as np

from course.answers import mistakes
from course.keys.penalties import (
    PENALISED_INTERCEPT,
    SCALED_BEFORE_SPLIT,
    UNSCALED,
    shrunken_error_key,
)

from ..draw import Draw
from ..kind import Formula, Item, calculation, choice, kind, require
from ..printing import digits, fixed, frac, table, trimmed
from .settings import SETTINGS, sample

SQUARED_ERROR = Formula("Mean squared error", r"\text{bias}^2 + \text{variance}")
RIDGE = Formula("The ridge slope, for one predictor", r"\frac{S_{xy}}{S_{xx} + \lambda}")


@kind("Bias against variance", lesson=20, minutes=3, formulas=[SQUARED_ERROR])
def error_of_a_shrunken_slope(dice: Draw) -> Item:
    slope = fixed(dice.one([-1, 1]) * dice.between(1.2, 6), 1)
    error = fixed(abs(slope) * dice.between(0.4, 1.3), 1)
    factor = trimmed(dice.whole(8, 17) / 20)
    key, bias = shrunken_error_key(slope, error, factor), trimmed((factor - 1) * slope)
    return calculation(
        setting=f"In a simulation the true slope is {slope}. Its least-squares estimate is "
        f"unbiased, with a standard error of {error}. Each estimate is multiplied by {factor}.",
        question="What is the mean squared error of the shrunken estimate?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            Multiplying an estimate multiplies both its mean and its standard error. The bias is
            ${factor} \times {slope:b} - {slope:b} = {bias}$. Add its square to the variance.

            $${bias:b}^2 + ({factor} \times {error})^2 = {digits(key.value)}$$

            That is {"less" if key.value < error**2 else "no less"} than the
            ${error}^2 = {trimmed(error**2)}$ of least squares.
        """,
    )


@kind("A prediction by ridge", lesson=20, minutes=3, formulas=[RIDGE])
def prediction_by_ridge(dice: Draw) -> Item:
    rows = sample(dice, 10, 25)
    n, s, mean = rows.n, rows.setting, digits(rows.y.mean())
    s_zy = digits(rows.slope * rows.x.std() * n)
    penalty, z = dice.whole(3, 20), fixed(dice.one([-1, 1]) * dice.between(0.9, 1.7), 1)
    slope = s_zy / (n + penalty)
    answer = mean + slope * z
    return calculation(
        setting=rf"""
            {rows.story} The predictor is standardised, and called $z$, so that it has a mean of 0
            and $S_{{zz}} = {n}$. Also $S_{{zy}} = {s_zy}$ and $\bar y = {mean}$. A ridge regression
            of $y$ on $z$ has $\lambda = {penalty}$.
        """,
        question=f"What {s.y.name} does it predict at $z = {z}$?",
        answer=answer,
        slips={
            PENALISED_INTERCEPT: mean * n / (n + penalty) + slope * z,
            "That is the prediction of least squares, with no penalty.": mean + s_zy / n * z,
            "That leaves out the intercept, which is the mean of y.": slope * z,
        },
        working=rf"""
            The slope is ${frac(s_zy, f"{n} + {penalty}")} = {digits(slope)}$. The intercept is not
            penalised, and with a centred predictor it is $\bar y$.

            $${mean} {digits(slope):+} \times {z:b} = {digits(answer)}$$
        """,
    )


@kind("The lasso's slope", lesson=20, minutes=3)
def slope_by_the_lasso(dice: Draw) -> Item:
    rows = sample(dice, 15, 30)
    slope, spread, unit = rows.line.slope, digits(rows.x.std(), 3), rows.setting.x.unit
    whole = slope * spread
    penalty = digits(abs(whole) * dice.between(0.1, 0.7), 2)
    pull = np.sign(whole) * penalty
    unscaled = np.sign(slope) * max(abs(slope) - penalty, 0)
    return calculation(
        setting=rf"{rows.story} The least-squares slope is {slope} for each {unit}, and $x$ has a "
        rf"standard deviation of {spread}. The lasso is fitted to the standardised $x$, in "
        rf"scikit-learn's form, with $\lambda = {penalty}$.",
        question="What is the lasso's slope, for one standard deviation of $x$?",
        answer=whole - pull,
        slips={
            UNSCALED: unscaled,
            "That moves the slope away from 0. The penalty pulls it toward 0.": whole + pull,
            "That keeps the slope whole, as a search does. The lasso also shrinks the slopes "
            "that it keeps.": whole,
        },
        working=rf"""
            For one standard deviation, the least-squares slope is
            ${slope} \times {spread} = {trimmed(whole)}$. The lasso moves that toward 0 by
            $\lambda$, and would stop if it got there.

            $${trimmed(whole)} {"-" if whole > 0 else "+"} {penalty} = {digits(whole - pull)}$$
        """,
    )


@kind("Standardising a test row", lesson=20, minutes=1)
def standardised_test_row(dice: Draw) -> Item:
    rows = sample(dice, 30, 40)
    s, x = rows.setting, np.array(dice.some(rows.xs, rows.n))
    parts = {"Training rows": x[:-10], "Test rows": x[-10:], "All rows": x}
    scales = {name: (digits(part.mean()), digits(part.std(), 3)) for name, part in parts.items()}
    value = s.x.recorded(x[-1])
    training, test, pooled = ((value - mean) / spread for mean, spread in scales.values())
    require(abs(training) > 0.3)
    mean, spread = scales["Training rows"]
    lines = ([name, *scales[name]] for name in dice.some(list(scales), 3))
    return calculation(
        setting=f"""
            {rows.story} Ten are set aside as test rows, to score a ridge regression on the
            standardised $x$. One of the ten has $x = {value}$.

            {table(["", "Mean of $x$", "Standard deviation of $x$"], *lines)}
        """,
        question="What standardised value should the model be given for that row?",
        answer=training,
        slips={
            SCALED_BEFORE_SPLIT: pooled,
            "That uses the test rows' own mean and spread, which is not the scale that the model "
            "learned.": test,
            "That divides by the variance. Use the standard deviation.": training / spread,
        },
        working=f"""
            Standardising is part of fitting, so it uses the training rows alone. A test row is
            then put on their scale.

            $${frac(f"{value} - {mean}", spread)} = {digits(training)}$$
        """,
    )


@kind("A report on a lasso", lesson=20, minutes=2)
def claims_after_the_lasso(dice: Draw) -> Item:
    s, columns, kept = dice.one(SETTINGS), dice.whole(30, 70), dice.whole(5, 12)
    lowest = digits(dice.between(*s.sigmas), 3)
    test, stars = digits(lowest * dice.between(1.08, 1.25), 3), dice.whole(3, kept - 1)
    sound = {
        f"On new {s.rows}, the best guess at this model's RMSE is {test}.": (
            "The test rows had no part in any choice, so their score is a fair one."
        ),
        f"Another sample might well keep a different set from these {kept} columns.": (
            "Small and correlated predictors come and go between samples."
        ),
        f"The lasso's {kept} slopes are biased, and it is meant to be so.": (
            "A penalty accepts some bias in order to remove variance."
        ),
    }
    right = dice.one(list(sound))
    return choice(
        dice,
        setting=rf"""
            A lasso predicts the {s.y.name} of {s.rows} from {columns} standardised columns, with
            {dice.whole(80, 140)} training rows. The chosen $\lambda$ has the lowest cross-validated
            RMSE, {lowest}, and keeps {kept} columns. Refitted by least squares on the same rows,
            {stars} of them have stars. On 2000 test rows, the lasso's RMSE is {test}.
        """,
        question="Which claim is sound?",
        right=right,
        wrong={
            f"The {stars} columns with stars have passed a fair test at the 5% level.": (
                mistakes.P_AFTER_SELECTION
            ),
            f"The {columns - kept} columns that were dropped have no link with {s.y.name}.": (
                "A slope of 0 does not show that. A column may have lost its place to a correlated "
                "one."
            ),
            f"On new {s.rows}, the best guess at this model's RMSE is {lowest}.": (
                "That score was picked for being the lowest, so it tends to be too hopeful."
            ),
        },
        working=f"{sound[right]} The stars and the score of {lowest} both come from the rows that "
        "made the choices, and so they flatter. A dropped column may still matter.",
    )
