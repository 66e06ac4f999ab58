"""Exercises for lesson 3, goodness of fit."""

from collections.abc import Callable

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Choice, Function, Key, Names, Number, mistakes
from course.keys.goodness import (
    f_key,
    f_p_value_key,
    r_squared_key,
    ss_regression_key,
    ss_total_key,
)
from course.keys.uncertainty import line_residuals, squared_deviations
from course.samples import children

from .lesson02 import N_OF_THE_SONS
from .registry import exercise


def _ten_cars() -> pd.DataFrame:
    return h.load("cars").iloc[::40]


def _key_for_ten(key_of: Callable[[pd.Series, pd.Series], Number]) -> Number:
    """The key for mpg on horsepower in the ten cars, which also knows the lines beside it."""
    cars, ten = h.load("cars"), _ten_cars()
    key = key_of(ten["horsepower"], ten["mpg"])
    other_lines = {
        "That is for `weight`. The predictor here is `horsepower`.": (
            key_of(ten["weight"], ten["mpg"]).value
        ),
        "That is for all the cars. Fit the line to `ten`.": (
            key_of(cars["horsepower"], cars["mpg"]).value
        ),
    }
    return Number(key.value, {**key.mistakes, **other_lines})


@exercise(
    "3.1",
    hints=[
        "No line is needed. The baseline gives every car the mean `mpg` of these ten.",
        "Subtract that mean from each value, square each gap, and add them up.",
        "The mean `mpg` of the ten cars is 21.81.",
    ],
    solution="""
        # The baseline gives every car the mean.
        ten_mean = ten["mpg"].mean()  # = 21.81
        # Square each car's deviation from it, and add them up.
        ten_total = ((ten["mpg"] - ten_mean) ** 2).sum()  # = 842.6
    """,
    right="That is the score to beat, whichever predictor you try on these cars.",
)
def total_of_ten() -> Key:
    mpg, all_mpg = _ten_cars()["mpg"], h.load("cars")["mpg"]
    key = ss_total_key(mpg)
    other_rows = {
        "That is for all the cars. Use only those in `ten`.": squared_deviations(all_mpg),
        "That subtracts `y.mean()`, and `y` holds the sons' heights.": (
            ((mpg - children("M")["height"].mean()) ** 2).sum()
        ),
    }
    return Number(key.value, {**key.mistakes, **other_rows})


@exercise(
    "3.2",
    hints=[
        "SS_reg compares the *fitted* values with the mean.",
        'Take `.fittedvalues`, subtract `ten["mpg"].mean()`, square, and add up.',
        "The first car's fitted value is 16.18, and the mean is 21.81.",
    ],
    solution="""
        # Fit the line to the ten cars.
        ten_model = smf.ols("mpg ~ horsepower", data=ten).fit()
        # The explained gaps run from the mean to the fitted values.
        ten_mean = ten["mpg"].mean()  # = 21.81
        explained_gaps = ten_model.fittedvalues - ten_mean
        # Square them, and add them up.
        ten_explained = (explained_gaps**2).sum()  # = 456.1
    """,
    right="statsmodels keeps this one as `.ess`.",
)
def explained_of_ten() -> Key:
    return _key_for_ten(ss_regression_key)


@exercise(
    "3.3",
    hints=[
        "Two rules apply: one about how the sums add up, and one about their signs.",
        "Is there anything to stop the best line from being flat?",
    ],
    solution="""
        # The parts must add up to the total, and neither can be negative.
        # SS_reg is 0 when the best line is the flat one.
        answer = "d"
    """,
    right="That is the worst that a fitted line can do: be flat, and tie with the baseline.",
)
def possible_sums() -> Key:
    return Choice(
        "d",
        a="Those add up, but squares cannot be negative, so SS_res never exceeds SS_tot.",
        b="The explained and unexplained parts leave nothing over. Add them up.",
        c="That subtracts SS_res. The line cannot explain more variation than there is.",
    )


@exercise(
    "3.4",
    hints=[
        "The share of the variation that is explained is R².",
        'Fit `"mpg ~ horsepower"` to `ten`, and divide SS_reg by SS_tot.',
        "SS_tot is 842.6, and SS_res is 386.5.",
    ],
    solution="""
        # Fit the line to the ten cars.
        ten_model = smf.ols("mpg ~ horsepower", data=ten).fit()
        # The variation around the mean, and what is left around the line.
        ten_ss_tot = ((ten["mpg"] - ten["mpg"].mean()) ** 2).sum()  # = 842.6
        ten_ss_res = (ten_model.resid**2).sum()  # = 386.5
        # Their ratio is the share left unexplained, and R squared is the rest.
        ten_r_squared = 1 - ten_ss_res / ten_ss_tot  # = 0.5413
    """,
    right="Knowing the horsepower cuts the sum of squared residuals by a little over half.",
)
def r_squared_of_ten() -> Key:
    return _key_for_ten(r_squared_key)


@exercise(
    "3.5",
    hints=[
        "Work out two sums of squares: one around the fitted values, and one around the mean.",
        "Their ratio is the share left unexplained. R² is the rest.",
    ],
    solution="""
        def r_squared(observed, predicted):
            # SS_res is the variation around the fitted values.
            unexplained = ((observed - predicted) ** 2).sum()
            # SS_tot is the variation around the mean.
            total = ((observed - observed.mean()) ** 2).sum()
            # R squared is the share that is not left unexplained.
            return 1 - unexplained / total
    """,
    right="It never sees x, so it will serve unchanged when there are several predictors.",
)
def r_squared() -> Key:
    def unexplained(y: pd.Series, fitted: pd.Series) -> float:
        return ((y - fitted) ** 2).sum() / squared_deviations(y)

    x, heights = np.arange(1.0, 7), np.array([[2.0, 4, 5, 4, 7, 8], [9, 3, 8, 2, 5, 1]])
    return Function(
        lambda y, fitted: 1 - unexplained(y, fitted),
        cases=[(y, y - line_residuals(x, y)) for y in map(pd.Series, heights)],
        mistakes={
            mistakes.UNEXPLAINED_SHARE: unexplained,
            mistakes.R_FOR_R_SQUARED: lambda y, fitted: np.corrcoef(y, fitted)[0, 1],
            "That compares the sizes of the gaps. R² compares their squares.": (
                lambda y, fitted: 1 - np.abs(y - fitted).sum() / np.abs(y - y.mean()).sum()
            ),
            "That has Σy² for SS_tot. The baseline is the mean, not zero.": (
                lambda y, fitted: 1 - ((y - fitted) ** 2).sum() / (y @ y)
            ),
            "That is a percentage. Return a proportion.": (
                lambda y, fitted: 100 * (1 - unexplained(y, fitted))
            ),
        },
    )


@exercise(
    "3.6",
    hints=[
        "For each panel, ask how much closer the points are to the orange line than they would "
        "be to a flat one.",
        "R² does not depend on which way the line slopes, or on whether it is the right shape.",
    ],
    solution="""
        # B's line is flat, so it explains nothing.
        # C's residuals are the smallest, compared with the spread of its y.
        lowest_first = ["B", "A", "C"]
    """,
    right="Only A was made by a straight line, and it comes in the middle.",
)
def rank_by_eye() -> Key:
    tight = "B follows its curve tightly, but R² scores the *line*. Does that beat a flat one?"
    return Names(
        ["B", "A", "C"],
        {
            "A line is the right shape for A, but R² measures only the size of the residuals.": (
                ["B", "C", "A"]
            ),
            tight: ["A", "B", "C"],
            "B has the strongest pattern, but its line is flat. What does that explain?": (
                ["A", "C", "B"]
            ),
            "That is the order of the slopes. A falling line can explain as much as any.": (
                ["C", "B", "A"]
            ),
            "That runs from the highest to the lowest. Reverse it.": ["C", "A", "B"],
        },
        ordered=True,
    )


@exercise(
    "3.7",
    hints=[
        "In the explorer, could you make R² small with the bend left at zero?",
        "The errors are part of the model. Does the right model make them vanish?",
    ],
    solution="""
        # R squared is the share explained, so 92% is left. It does not look at the
        # shape: a true line with a lot of noise around it scores low too.
        answer = "a"
    """,
    right="That is all that it says. A true line with a lot of noise around it scores low too, so "
    "the shape is a question for the residuals, in lesson 4.",
)
def low_r_squared() -> Key:
    return Choice(
        "a",
        b="Even the true line leaves the errors unexplained, and σ may be large.",
        c=mistakes.UNEXPLAINED_SHARE,
        d="More rows locate the line better, but each new row brings an error of its own.",
    )


@exercise(
    "3.8",
    hints=[
        "You need SS_reg and SS_res, and the degrees of freedom of each.",
        "One slope gives SS_reg one degree of freedom. SS_res has n − 2.",
        "The residual mean square is 48.32.",
    ],
    solution="""
        # Fit the line to the ten cars.
        ten_model = smf.ols("mpg ~ horsepower", data=ten).fit()
        # Divide each sum of squares by its degrees of freedom: 1, and n - 2.
        explained_mean_square = ten_model.ess / 1  # = 456.1
        residual_mean_square = ten_model.ssr / (len(ten) - 2)  # = 48.32
        # F is the ratio of the two.
        ten_f = explained_mean_square / residual_mean_square  # = 9.439
    """,
    right="statsmodels keeps it as `.fvalue`. Square the slope's t, and you will get it again.",
)
def f_of_ten() -> Key:
    key = _key_for_ten(f_key)
    scaled = key.value * (len(children("M")) - 2) / (len(_ten_cars()) - 2)
    divided_twice = "That is `ss_reg / ss_res / (n - 2)`. The whole denominator needs parentheses."
    slips = {N_OF_THE_SONS: scaled, divided_twice: key.mistakes[mistakes.DF_SWAPPED]}
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "3.9",
    hints=[
        "You want the area to the right of F, which `stats.f.sf` gives.",
        "After F it takes the degrees of freedom of the top, and then those of the bottom.",
        "The degrees of freedom are 1 and 10. On those, an F of 4.96 would have p = 0.05.",
    ],
    solution="""
        # One slope, and 12 - 2 degrees of freedom for the residuals.
        twelve_df = 12 - 2  # = 10
        # The p-value is the area to the right of F.
        twelve_p = stats.f.sf(6.4, 1, twelve_df)  # = 0.02988
    """,
    right="Both tails of t, beyond the root of F, hold exactly the same area.",
)
def p_from_f() -> Key:
    key, with_the_sons = f_p_value_key(6.4, 12), f_p_value_key(6.4, len(children("M")))
    return Number(key.value, {**key.mistakes, N_OF_THE_SONS: with_the_sons.value})


@exercise(
    "3.10",
    hints=[
        "The residuals have n − 2 degrees of freedom.",
        "A mean square is a sum of squares over its df, so multiply to get SS_res back.",
        "SS_tot is the two sums added together.",
        "SS_res is 138.",
    ],
    solution="""
        # The residuals have n - 2 degrees of freedom.
        rows = 23 + 2  # = 25
        # A mean square times its degrees of freedom gives back the sum of squares.
        lost_ss_res = 6 * 23  # = 138
        # R squared is the explained sum over the total of the two.
        lost_ss_tot = 90 + lost_ss_res  # = 228
        share = 90 / lost_ss_tot  # = 0.3947
        recovered = (rows, share)  # = (25, 0.3947)
    """,
    right="The same table gives s², which is 6, and F, which is 15.",
)
def complete_the_table() -> Key:
    ss_reg, df, mean_square = 90, 23, 6
    ss_res = df * mean_square
    share = ss_reg / (ss_reg + ss_res)
    return Number(
        (float(df + 2), share),
        {
            mistakes.UNEXPLAINED_SHARE: (df + 2, 1 - share),
            "R² is right, but the degrees of freedom add up to n − 1, not n.": (df + 1, share),
            "R² is right, but that is n − 2, the residuals' degrees of freedom.": (df, share),
            "That takes the residual mean square for SS_res. Multiply it by its df.": (
                (df + 2, ss_reg / (ss_reg + mean_square))
            ),
            "That divides SS_reg by SS_res. A share is out of the total.": (
                (df + 2, ss_reg / ss_res)
            ),
        },
    )


@exercise(
    "3.11",
    hints=[
        "Three of the lines are rearrangements of formulas in the lesson.",
        "In F(·, ·), whose degrees of freedom come first?",
    ],
    solution="""
        # The top's degrees of freedom come first, so it is F(1, n - 2).
        answer = "c"
    """,
    right="The ratio is right, but it follows F(1, n − 2): first the slope, then the residuals.",
)
def find_the_error() -> Key:
    return Choice(
        "c",
        a="That line is sound: what is explained is the total, less what is left.",
        b="That line is sound: 1 − R² is the unexplained share of the total.",
        d="That line is sound: with one predictor F = t², whatever the sign of t.",
    )


@exercise(
    "3.12",
    hints=[
        "How is the explained share related to the correlation?",
        "Square the correlation to get R². What is left of the whole?",
        "The line explains a share of 0.36.",
    ],
    solution="""
        # The share explained is the square of the correlation.
        explained_share = 0.6**2  # = 0.36
        # The rest is left unexplained.
        left_over = 1 - explained_share  # = 0.64
    """,
    right="The report has it the wrong way round: most of the variation is left unexplained.",
)
def correlation_is_not_a_share() -> Key:
    r = 0.6
    return Number(
        1 - r**2,
        {
            "That is 1 − r, the report's own figure. The share explained is not r.": 1 - r,
            "That is R², the share explained. How much is left?": r**2,
            "That is (1 − r)². Square first, and then subtract.": (1 - r) ** 2,
        },
    )
