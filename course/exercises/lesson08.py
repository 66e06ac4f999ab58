"""Exercises for lesson 8, adjusted R²."""

import numpy as np
import pandas as pd

from course.answers import Choice, Function, Key, Names, Number, mistakes
from course.keys.adjusted import adjust, adjustment_key, divisor_slips, nested_f_key, regress
from course.samples import INGREDIENTS, laboratory

from .registry import exercise


def _with_ash_recorded(mixes: pd.DataFrame) -> pd.DataFrame:
    """The complete rows of the lesson's `patchy`."""
    return mixes.drop(mixes["strength"].nlargest(8).index)


def _adjustment(r_squared: float, n: int, k: int) -> Number:
    key = adjustment_key(r_squared, n, k)
    slips = {
        **divisor_slips(r_squared, n, k),
        "That enlarges the explained share. The penalty applies to the unexplained one.": (
            adjust(1 - r_squared, n, k)
        ),
        "The penalty factor is upside down, so that it rewards extra slopes.": (
            1 - (1 - r_squared) * (n - k - 1) / (n - 1)
        ),
    }
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "8.1",
    hints=[
        "What would SS_res be if the new coefficient were set to 0?",
        "Least squares may choose 0, but takes any other value that fits this sample better.",
    ],
    solution="""
        # A coefficient of 0 gives the old fit back, so the new fit cannot be worse.
        # By chance some other value nearly always fits a little better.
        answer = "d"
    """,
    right="The old model is always on offer, and chance nearly always offers something better.",
)
def a_useless_variable() -> Key:
    return Choice(
        "d",
        a="If the variable made the fit worse, least squares would give it a coefficient of 0.",
        b="The true coefficient is 0, but the estimate comes from a sample, and follows its luck.",
        c="Negate the column and its coefficient changes sign. Would the fitted values change?",
    )


@exercise(
    "8.2",
    hints=[
        "The formula has `strength` on the left, and only noise columns on the right.",
        '`" + ".join(noise.columns[:10])` writes the right side. Then take `.rsquared`.',
    ],
    solution="""
        only_noise = "strength ~ " + " + ".join(noise.columns[:10])
        noise_r_squared = smf.ols(only_noise, data=mixes).fit().rsquared
    """,
    right="On average, k columns of noise explain k/(n − 1) of anything: here, about a quarter.",
)
def noise_alone() -> Key:
    mixes, fresh = laboratory()
    ten = [f"noise{number}" for number in range(10)]

    def r_squared(columns: list[str], rows: pd.DataFrame = mixes) -> float:
        return regress(rows[columns], rows["strength"]).rsquared

    return Number(
        r_squared(ten),
        {
            "That model still has the three ingredients. Use noise alone.": (
                r_squared(INGREDIENTS + ten)
            ),
            "That has nine columns. Counting from 0, `noise9` is the tenth.": r_squared(ten[:9]),
            "That uses every tested mix. Fit the 40 rows of `mixes`.": (
                r_squared(ten, pd.concat([mixes, fresh]))
            ),
            mistakes.UNEXPLAINED_SHARE: 1 - r_squared(ten),
        },
    )


@exercise(
    "8.3",
    hints=[
        "Suppose that the day had no effect at all. What would have happened to R²?",
        "Something that happens whether or not a claim is true is no evidence for the claim.",
    ],
    solution="""
        # R² rises for useless variables too. To learn anything, we must ask whether it rose
        # by more than noise would raise it, which is what a t test or an F test does.
        answer = "b"
    """,
    right="The useful question is whether it rose by more than chance would give.",
)
def a_rise_is_no_evidence() -> Key:
    return Choice(
        "b",
        a="Each of the simulated columns raised R² a little, and none of them had any effect.",
        c="A real effect can be small. With enough rows, a gain of this size is far beyond chance.",
        d="An estimated coefficient is almost never exactly 0, even for a column of noise.",
    )


@exercise(
    "8.4",
    hints=[
        "What are n and k? The intercept is not one of the slopes.",
        "Multiply the unexplained share by (n − 1)/(n − k − 1), and take the result from 1.",
    ],
    solution="""
        paper_adjusted = 1 - (1 - 0.62) * (18 - 1) / (18 - 5 - 1)
    """,
    right="With so few rows for five slopes, about a quarter of the reported R² is taken back.",
)
def adjust_a_paper() -> Key:
    return _adjustment(0.62, 18, 5)


@exercise(
    "8.5",
    hints=[
        "Divide each sum of squares by its own degrees of freedom.",
        "SS_res has n − k − 1 of them and SS_tot has n − 1. Take the ratio from 1.",
    ],
    solution="""
        def adjusted_r_squared(ss_res, ss_tot, n, k):
            return 1 - (ss_res / (n - k - 1)) / (ss_tot / (n - 1))
    """,
    right="It compares two variances: that around the model, and that around the mean.",
)
def adjusted_function() -> Key:
    def key(ss_res: float, ss_tot: float, n: int, k: int) -> Number:
        return _adjustment(1 - ss_res / ss_tot, n, k)

    cases = [(30.0, 120.0, 20, 4), (85.0, 100.0, 12, 3)]
    slips = {
        slip: lambda *case, slip=slip: key(*case).mistakes[slip] for slip in key(*cases[0]).mistakes
    }
    return Function(
        lambda *case: key(*case).value,
        cases,
        {
            **slips,
            "Check the brackets: the whole of `ss_tot / (n - 1)` goes underneath.": (
                lambda res, tot, n, k: 1 - res / (n - k - 1) / tot / (n - 1)
            ),
        },
    )


@exercise(
    "8.6",
    hints=[
        "The bar for adjusted R² is lower than the bar for significance.",
        "Look for |t| > 1. The sign does not matter.",
    ],
    solution="""
        # These three bars reach beyond 1 or beyond -1.
        raisers = ["area", "age", "garden"]
    """,
    right="Three raise adjusted R², though only one of them would be significant.",
)
def read_the_t_statistics() -> Key:
    return Names(
        ["area", "age", "garden"],
        {
            "That is the only significant one. Adjusted R² asks for less than that.": ["area"],
            "Those do. But a negative coefficient can explain as much as a positive one.": (
                ["area", "garden"]
            ),
            "Those are the ones with a positive t. It is the size of t that counts.": (
                ["area", "rooms", "garden"]
            ),
            "All five raise plain R². Not all gain enough to pay the penalty.": (
                ["area", "age", "rooms", "floor", "garden"]
            ),
            "Those are the ones that lower it.": ["rooms", "floor"],
        },
    )


@exercise(
    "8.7",
    hints=[
        'Fit `formula + " + coarse_aggregate + fine_aggregate"` to `mixes`.',
        "Divide the fall in SS_res by the number of slopes added, and then by the larger "
        "model's `.scale`.",
    ],
    solution="""
        stony = smf.ols(formula + " + coarse_aggregate + fine_aggregate", data=mixes).fit()
        stone_f = (base.ssr - stony.ssr) / 2 / stony.scale
    """,
    right="For a p-value, hold it against the F distribution on 2 and 34 degrees of freedom.",
)
def f_for_the_stone() -> Key:
    mixes, _ = laboratory()
    larger = [*INGREDIENTS, "coarse_aggregate", "fine_aggregate"]
    return nested_f_key(mixes[INGREDIENTS], mixes[larger], mixes["strength"])


@exercise(
    "8.8",
    hints=[
        "Which of the two models was fitted to rows that the other never saw?",
        "Fit both to `patchy.dropna()`, and subtract their values of `.rsquared_adj`.",
    ],
    solution="""
        complete = patchy.dropna()
        smaller = smf.ols(formula, data=complete).fit()
        larger = smf.ols(formula + " + fly_ash", data=complete).fit()
        fair_change = larger.rsquared_adj - smaller.rsquared_adj
    """,
    right="On the same rows, fly ash helps. The apparent fall came from losing the strong mixes.",
)
def same_rows() -> Key:
    mixes, _ = laboratory()
    complete = _with_ash_recorded(mixes)
    smaller, larger, smaller_on_all, larger_on_all = (
        regress(rows[columns], rows["strength"])
        for rows in (complete, mixes)
        for columns in (INGREDIENTS, [*INGREDIENTS, "fly_ash"])
    )
    return Number(
        larger.rsquared_adj - smaller.rsquared_adj,
        {
            mistakes.DIFFERENT_ROWS: larger.rsquared_adj - smaller_on_all.rsquared_adj,
            "The rows are right, but that is the change in plain R².": (
                larger.rsquared - smaller.rsquared
            ),
            "That uses `mixes`, which has values that `patchy` has lost.": (
                larger_on_all.rsquared_adj - smaller_on_all.rsquared_adj
            ),
        },
    )


@exercise(
    "8.9",
    hints=[
        "Two tables play two parts. The model is fitted to one, and predicts the other.",
        "Fit to `mixes`, and pass the model and `fresh` to the lesson's `rmse`.",
    ],
    solution="""
        ash_model = smf.ols(formula + " + fly_ash", data=mixes).fit()
        fresh_rmse = rmse(ash_model, fresh)
    """,
    right="One real ingredient does more for new mixes than any amount of noise.",
)
def error_on_fresh_rows() -> Key:
    mixes, fresh = laboratory()
    columns = [*INGREDIENTS, "fly_ash"]

    def rmse(fitted_to: pd.DataFrame, rows: pd.DataFrame) -> float:
        intercept, *slopes = regress(fitted_to[columns], fitted_to["strength"]).params
        return np.sqrt(((rows["strength"] - intercept - rows[columns] @ slopes) ** 2).mean())

    return Number(
        rmse(mixes, fresh),
        {
            "That is the error on the rows that the model was fitted to.": rmse(mixes, mixes),
            "That model was fitted to `fresh`, so those rows were not new to it.": (
                rmse(fresh, fresh)
            ),
            "That is `with_ash`, which was fitted to `patchy`. Fit all the rows of `mixes`.": (
                rmse(_with_ash_recorded(mixes), fresh)
            ),
            "That is the mean of the squares. Its root is in MPa.": rmse(mixes, fresh) ** 2,
        },
    )


@exercise(
    "8.10",
    hints=[
        "Try each on a case that you know. A perfect fit, with `r2 = 1`, should score 1.",
        "With no slopes at all there is no penalty, so `k = 0` should give `r2` back.",
    ],
    solution="""
        # Only c gives 1 when r2 is 1, and also gives r2 when k is 0.
        answer = "c"
    """,
    right="Trying a formula on an easy case is the quickest way to catch a slip in it.",
)
def find_the_formula() -> Key:
    return Choice(
        "c",
        a=mistakes.ADJUSTED_WITHOUT_ONE_MINUS,
        b=mistakes.ADJUSTED_MISBRACKETED,
        d=mistakes.INTERCEPT_IN_K,
    )


@exercise(
    "8.11",
    hints=[
        "Put numbers in. Take 20 rows, first with 2 slopes and then with 10.",
        "Work out the denominator and the whole penalty factor each time. Which way does each go?",
    ],
    solution="""
        # As k grows, n - k - 1 falls. Dividing by less is what makes the penalty grow.
        answer = "a"
    """,
    right="The denominator falls, and dividing by less makes the penalty grow.",
)
def find_the_sentence() -> Key:
    return Choice(
        "a",
        b="That one is sound: the penalty factor is at least 1, so it can only take away.",
        c="That one is sound: |t| needs only to pass 1, and significance takes about 2.",
        d="That one is sound: it happens when R² is small and the slopes are many.",
    )
