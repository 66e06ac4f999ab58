"""Exercises for lesson 2, uncertainty in the line."""

import numpy as np
import pandas as pd
from scipy import stats

import helpers as h
from course.answers import Choice, Function, Key, Names, Number, mistakes
from course.keys.line import least_squares
from course.keys.uncertainty import (
    error_variance,
    line_residuals,
    p_value_key,
    slope_error,
    slope_error_key,
    slope_interval_key,
    squared_deviations,
    t_key,
    variance_key,
)
from course.samples import children

from .registry import exercise

N_OF_THE_SONS = "That uses the lesson's `n`, which counts the sons. How many rows are there here?"


def _sons() -> tuple[pd.Series, pd.Series]:
    sons = children("M")
    return sons["father"], sons["height"]


def _ten_daughters() -> tuple[pd.Series, pd.Series]:
    ten = children("F").iloc[::44]
    return ten["mother"], ten["height"]


@exercise(
    "2.1",
    hints=[
        'Fit `"height ~ mother"` with `data=ten`, and take the residuals from `.resid`.',
        "Add up the squared residuals, and divide by the rows less the coefficients.",
        "SS_res for the ten daughters is 37.21.",
    ],
    solution="""
        # Fit the line to the ten daughters.
        ten_model = smf.ols("height ~ mother", data=ten).fit()
        # Add up the squared residuals.
        ten_ss_res = (ten_model.resid**2).sum()  # = 37.21
        # Two coefficients were estimated, which leaves n - 2 degrees of freedom.
        ten_df = len(ten) - 2  # = 8
        # Divide the one by the other.
        ten_variance = ten_ss_res / ten_df  # = 4.651
    """,
    right="That is in square inches. Its root, a little over two inches, is the size of a typical "
    "residual.",
)
def variance_of_ten() -> Key:
    key = variance_key(*_ten_daughters())
    ss_res = squared_deviations(line_residuals(*_ten_daughters()))
    from_the_sons = {
        N_OF_THE_SONS: ss_res / (len(children("M")) - 2),
        "That is the sons' s². Fit a new model to `ten`.": error_variance(*_sons()),
    }
    return Number(key.value, {**key.mistakes, **from_the_sons})


@exercise(
    "2.2",
    hints=[
        "Some of the five can be read straight from the table. They need no estimate.",
        "What did we have to choose in lesson 1, before we could make imaginary sons?",
    ],
    solution="""
        # The data give x and n. The line and the spread around it must be estimated.
        estimated = ["alpha", "beta", "sigma"]
    """,
    right="α and β say where the line is, and σ says how far individuals scatter around it.",
)
def what_is_estimated() -> Key:
    return Names(
        ["alpha", "beta", "sigma"],
        {
            "Those two fix the line. What says how closely the points keep to it?": (
                ["alpha", "beta"]
            ),
            "The values of x are measured, not estimated.": ["alpha", "beta", "sigma", "x"],
            "The number of rows is counted, not estimated.": ["alpha", "beta", "sigma", "n"],
            "A slope gives the line its tilt. What gives it its level?": ["beta", "sigma"],
        },
    )


@exercise(
    "2.3",
    hints=[
        "There is one residual for each row, so `len(residuals)` is n.",
        "Square, add up, divide by the degrees of freedom, and take `np.sqrt` last.",
    ],
    solution="""
        def residual_standard_error(residuals):
            # Add up the squared residuals.
            ss_res = (residuals**2).sum()
            # There is one residual for each row, and the line has two coefficients.
            df = len(residuals) - 2
            # s is the root of the estimated variance.
            return np.sqrt(ss_res / df)
    """,
    right="`residuals.std()` would not do, since it does not allow for the two coefficients.",
)
def residual_standard_error() -> Key:
    x, y = np.arange(1.0, 7), np.array([20.0, 40, 50, 40, 70, 80])
    return Function(
        lambda e: np.sqrt(e @ e / (e.size - 2)),
        cases=[(line_residuals(x, y),), (line_residuals(x[:4], y[2:]),)],
        mistakes={
            mistakes.DIVIDED_BY_N: lambda e: np.sqrt(e @ e / e.size),
            mistakes.DIVIDED_BY_N_MINUS_1: lambda e: np.sqrt(e @ e / (e.size - 1)),
            mistakes.MISSING_BRACKETS: lambda e: np.sqrt(e @ e / e.size - 2),
            mistakes.S_SQUARED_FOR_S: lambda e: e @ e / (e.size - 2),
            "That takes the root before dividing. The root comes last.": (
                lambda e: np.sqrt(e @ e) / (e.size - 2)
            ),
            N_OF_THE_SONS: lambda e: np.sqrt(e @ e / (len(children("M")) - 2)),
        },
    )


@exercise(
    "2.4",
    hints=[
        "Dividing by n would be fair for the squared *errors*. Are these the errors?",
        "In the explorer, on which side of the truth did the average land?",
    ],
    solution="""
        # Least squares makes SS_res as small as it can be, and so smaller than the
        # sum of the squared errors. On average it is (n - 2) times the true variance.
        answer = "b"
    """,
    right="Each of the two estimated coefficients takes one σ² off the average SS_res.",
)
def why_not_n() -> Key:
    return Choice(
        "b",
        a="It is no margin. In the simulation, n − 2 hit the true σ² on average, not above it.",
        c=mistakes.DIVIDED_BY_N_MINUS_1,
        d="σ² is an average of squares too, so squaring adds no bias. Which are smaller, "
        "the residuals or the errors?",
    )


@exercise(
    "2.5",
    hints=[
        "You need two things from `ten`: s, and the Sxx of the mothers.",
        "s is the root of the fitted model's `.scale`. Divide it by the root of Sxx.",
        "For the ten, s is 2.157 and Sxx is 49.66.",
    ],
    solution="""
        # Fit the line to the ten daughters.
        ten_model = smf.ols("height ~ mother", data=ten).fit()
        # statsmodels keeps s squared as .scale, so s is its root.
        ten_s = np.sqrt(ten_model.scale)  # = 2.157
        # Sxx measures the spread of the ten mothers.
        ten_s_xx = ((ten["mother"] - ten["mother"].mean()) ** 2).sum()  # = 49.66
        # The standard error is s over the root of Sxx.
        ten_slope_se = ten_s / np.sqrt(ten_s_xx)  # = 0.306
    """,
    right="That is about six times the standard error that we had from all the sons.",
)
def slope_error_of_ten() -> Key:
    (mothers, heights), (fathers, sons) = _ten_daughters(), _sons()
    key = slope_error_key(mothers, heights)
    from_the_sons = {
        "That uses the sons' `s`. The daughters in `ten` have one of their own.": (
            np.sqrt(error_variance(fathers, sons) / squared_deviations(mothers))
        ),
        "That uses the fathers' `s_xx`. Work out Sxx for the mothers in `ten`.": (
            np.sqrt(error_variance(mothers, heights) / squared_deviations(fathers))
        ),
    }
    return Number(key.value, {**key.mistakes, **from_the_sons})


@exercise(
    "2.6",
    hints=[
        "You need the slope, its standard error and a critical value.",
        "The critical value is `stats.t.ppf(0.975, ...)`. How many degrees of freedom are left?",
        "The critical value is 2.306, and the slope is 0.5321.",
    ],
    solution="""
        # Fit the line to the ten daughters.
        ten_model = smf.ols("height ~ mother", data=ten).fit()
        ten_slope = ten_model.params["mother"]  # = 0.5321
        # Its standard error is s over the root of Sxx, as in the last exercise.
        ten_s_xx = ((ten["mother"] - ten["mother"].mean()) ** 2).sum()  # = 49.66
        ten_se = np.sqrt(ten_model.scale) / np.sqrt(ten_s_xx)  # = 0.306
        # The critical value leaves 0.025 in each tail, on n - 2 degrees of freedom.
        ten_t = stats.t.ppf(0.975, len(ten) - 2)  # = 2.306
        # Go that many standard errors each way from the slope.
        ten_margin = ten_t * ten_se  # = 0.7057
        lower = ten_slope - ten_margin  # = -0.1735
        upper = ten_slope + ten_margin  # = 1.238
        ten_interval = (lower, upper)  # = (-0.1735, 1.238)
    """,
    right="Ten daughters are too few to rule out a slope of 0, or a slope of 1.",
)
def interval_of_ten() -> Key:
    x, y = _ten_daughters()
    key = slope_interval_key(x, y)
    other_df = {
        N_OF_THE_SONS: len(children("M")) - 2,
        "That has n − 1 degrees of freedom. A line estimates two coefficients.": len(x) - 1,
    }
    slope, both_ways = least_squares(x, y)[1], np.array([-1, 1]) * slope_error(x, y)
    slips = {why: slope + stats.t.ppf(0.975, df) * both_ways for why, df in other_df.items()}
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "2.7",
    hints=[
        "The starting fare is the fare for no distance, so the claim is about α.",
        "Subtract the claimed value from the estimate, and count that gap in standard errors.",
        "The estimate is 1.1 dollars above the claim.",
    ],
    solution="""
        # The starting fare is the intercept. How far is the estimate from the claim?
        gap = 4.1 - 3  # = 1.1
        # Count that gap in standard errors.
        taxi_t = gap / 0.4  # = 2.75
    """,
    right="Unless the rides were very few, that is good evidence that fares start higher.",
)
def taxi_intercept() -> Key:
    key = t_key(4.1, 0.4, hypothesised=3)
    unbracketed = {"Python divides before it subtracts. The top needs parentheses.": 4.1 - 3 / 0.4}
    return Number(key.value, {**key.mistakes, **unbracketed})


@exercise(
    "2.8",
    hints=[
        "How many degrees of freedom does a line fitted to nine points leave?",
        "`stats.t.sf(abs(t), df)` is the area of one tail.",
        "On 7 degrees of freedom, one tail holds 0.0319.",
    ],
    solution="""
        # A line fitted to 9 points leaves 9 - 2 degrees of freedom.
        nine_df = 9 - 2  # = 7
        # sf gives the area to the right, so use the size of t without its sign.
        one_tail = stats.t.sf(2.2, nine_df)  # = 0.03187
        # The other tail holds as much again.
        nine_p = 2 * one_tail  # = 0.06373
    """,
    right="Not significant at 5%. One tail, or the normal curve, would have said that it was.",
)
def p_from_t() -> Key:
    key = p_value_key(-2.2, 9)
    slips = {
        "A p-value cannot be above 1. `sf` looks to the right, so drop the minus sign first.": (
            2 * stats.t.sf(-2.2, 9 - 2)
        ),
        N_OF_THE_SONS: p_value_key(-2.2, len(children("M"))).value,
    }
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "2.9",
    hints=[
        "A 95% interval holds all the values that a test at the 5% level would not reject.",
        "Follow the grid line up from 0.5. Which bars does it miss?",
    ],
    solution="""
        # The intervals of A and D leave out 0.5: one lies below it, and one above.
        rejecting = ["A", "D"]
    """,
    right="B's estimate is the furthest from 0.5, but it is too uncertain to reject it.",
)
def tests_from_intervals() -> Key:
    return Names(
        ["A", "D"],
        {
            "Those are the studies that reject β = 0. The claim here is 0.5.": ["A", "C", "D"],
            "Those intervals contain 0.5, so their data are consistent with it.": ["B", "C"],
            "One of those has an estimate far from 0.5, but look at the length of its bar.": (
                ["A", "B", "D"]
            ),
            "That estimate is the furthest from 0.5, but look at the length of its bar.": ["B"],
            "That study does. An interval can also lie wholly above the claim.": ["A"],
            "That study does. An interval can also lie wholly below the claim.": ["D"],
        },
    )


@exercise(
    "2.10",
    hints=[
        "What did we assume, in order to draw the curve with the shaded tails?",
        "How many tails were shaded?",
    ],
    solution="""
        # A p-value starts from "if the null were true", and counts both tails.
        answer = "b"
    """,
    right="A p-value is the chance of such data if the null is true. The chance that the null is "
    "true, given the data, is a different thing.",
)
def meaning_of_p() -> Key:
    return Choice(
        "b",
        a=mistakes.P_AS_CHANCE_OF_NULL,
        c=mistakes.ONE_SIDED_P,
        d="A p-value measures evidence, not size. With enough rows a trivial slope passes.",
    )


@exercise(
    "2.11",
    hints=[
        "Stars go by the p-value of the test against zero. Begin with t.",
        "Double the tail beyond t, on n − 2 degrees of freedom, and look it up in the table.",
        "The t statistic is 3.12, on 18 degrees of freedom.",
    ],
    solution="""
        # Test the slope against zero.
        its_t = 0.78 / 0.25  # = 3.12
        # The p-value counts both tails, on n - 2 degrees of freedom.
        its_p = 2 * stats.t.sf(its_t, 20 - 2)  # = 0.005915
        # That is below 0.01 but not below 0.001, which the table marks **.
        stars = 2
    """,
    right="The p-value is about 0.006: below 0.01, but not below 0.001.",
)
def count_the_stars() -> Key:
    def stars(p: float) -> int:
        return sum(int(p < cut) for cut in [0.05, 0.01, 0.001])

    t = 0.78 / 0.25
    return Number(
        stars(p_value_key(t, 20).value),
        {
            "The p-value is not that small. Did you use both tails of the t distribution?": (
                stars(stats.norm.sf(t))
            ),
            "Did you test the slope itself? Divide it by its standard error first.": (
                stars(p_value_key(0.78, 20).value)
            ),
            "The p-value is below 0.05, but it passes another of the thresholds too.": 1,
        },
    )


@exercise(
    "2.12",
    hints=[
        "Three of the lines are the lesson's formulas, rearranged. The t curve is symmetric.",
        "Which does Python do first, division or subtraction?",
    ],
    solution="""
        # Python divides first. The line should be s_squared = ss_res / (n - 2).
        answer = "a"
    """,
    right="Without parentheses it subtracts 2 from the result, which can even make a variance "
    "negative.",
)
def find_the_error() -> Key:
    return Choice(
        "a",
        b="That line is sound: the root of s²/Sxx is s over the root of Sxx.",
        c="That line is sound: the tail to the left of −|t| equals the tail to the right of |t|.",
        d="That line is sound: the value with 0.025 to its left is negative, so adding goes down.",
    )


@exercise(
    "2.13",
    hints=[
        "Which claims about the slope does a 95% interval hold?",
        "Look back at how the sons' interval compared with the claims of 0.5 and 0.",
    ],
    solution="""
        # A 95% interval holds just those values that a test at 5% does not reject.
        # This one leaves out zero, so the test of zero has p below 0.05.
        answer = "a"
    """,
    right="The interval and the test use the same standard error and the same critical value, so "
    "they always agree.",
)
def interval_as_a_test() -> Key:
    return Choice(
        "a",
        b="The width depends on the units. An interval from −0.1 to 0.1 is narrower still, and "
        "would not reject zero.",
        c="The ends of an interval are slopes, and cannot be compared with a p-value. Which "
        "slope is being tested?",
        d="The number of rows has already gone into the interval, through the standard error "
        "and the critical value.",
    )


@exercise(
    "2.14",
    hints=[
        'Fit `"height ~ nkids"`, with `families` as the data.',
        "The p-values are in `.pvalues`, or in the table from `h.coefficients`.",
        "With 173 rows, the slope is −0.0112, and its standard error is 0.0647.",
    ],
    solution="""
        # Each row of families is one family, so the rows are independent.
        families_model = h.fit("height ~ nkids", families)
        # Pick out the p-value of the slope.
        families_p = families_model.pvalues["nkids"]  # = 0.8624
    """,
    right="There is no sign of a slope at all. Here a family with one son counts as much as a "
    "family with many, so the estimate differs from the clustered one, but neither gives "
    "evidence that family size matters.",
)
def one_row_for_each_family() -> Key:
    sons = children("M")
    families = sons.groupby("family")[["nkids", "height"]].mean()

    def test_of_slope(rows: pd.DataFrame) -> Number:
        x, y = rows["nkids"], rows["height"]
        return p_value_key(least_squares(x, y)[1] / slope_error(x, y), len(rows))

    p = test_of_slope(families).value
    clustered = h.fit("height ~ nkids", sons, cluster="family")
    return Number(
        p,
        {
            mistakes.ONE_SIDED_P: p / 2,
            "That has a row for each son. Fit the line to `families`.": test_of_slope(sons).value,
            "That is the clustered p-value, with a row for each son. Fit an ordinary line to "
            "`families`.": clustered.pvalues["nkids"],
            "That is the slope. The question asks for its p-value.": (
                least_squares(families["nkids"], families["height"])[1]
            ),
        },
    )
