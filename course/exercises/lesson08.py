"""Exercises for lesson 8, adjusted R²."""

import numpy as np
import pandas as pd

import helpers as h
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
    right="Least squares can always give the old fit back, and by chance it nearly always finds "
    "a slightly better one.",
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
        '`" + ".join(noise.columns[:10])` writes the right side. The fit should have an SS_res '
        "of 7,408.",
    ],
    solution="""
        # Join the names of the first ten noise columns with plus signs.
        ten_columns = " + ".join(noise.columns[:10])
        # Fit them, without the ingredients, to the laboratory's rows.
        noise_model = smf.ols("strength ~ " + ten_columns, data=mixes).fit()
        # Read off the share of the variation that they seem to explain.
        noise_r_squared = noise_model.rsquared  # = 0.229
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
    right="Random numbers would have raised R² too. A t test would say whether it rose by more "
    "than chance allows.",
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
        "Multiply the unexplained share by (n − 1)/(n − k − 1), and take the result from 1. That "
        "penalty factor should be 1.417.",
    ],
    solution="""
        # The share of the variation that the model leaves unexplained.
        unexplained = 1 - 0.62  # = 0.38
        # The penalty factor, (n - 1) / (n - k - 1), for 18 rows and 5 slopes.
        paper_penalty = (18 - 1) / (18 - 5 - 1)  # = 1.417
        # Enlarge the unexplained share, and take the result from 1.
        paper_adjusted = 1 - unexplained * paper_penalty  # = 0.4617
    """,
    right="With so few rows for five slopes, about a quarter of the reported R² is taken back.",
)
def adjust_a_paper() -> Key:
    return _adjustment(0.62, 18, 5)


@exercise(
    "8.5",
    hints=[
        "Divide each sum of squares by its own degrees of freedom.",
        "SS_res has n − k − 1 of them and SS_tot has n − 1. Take the ratio from 1. As a test, "
        "`adjusted_r_squared(10, 100, 11, 5)` should give 0.8.",
    ],
    solution="""
        def adjusted_r_squared(ss_res, ss_tot, n, k):
            # The variance around the model, which is s squared.
            around_model = ss_res / (n - k - 1)
            # The variance around the mean.
            around_mean = ss_tot / (n - 1)
            # Their ratio is the share left unexplained, so take it from 1.
            return 1 - around_model / around_mean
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
        "Adjusted R² rises for a smaller t than significance needs.",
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
        "SS_res should fall by 294.0. Divide that by the number of slopes added, and then by the "
        "larger model's `.scale`.",
    ],
    solution="""
        # Fit the larger model to the same rows.
        stone = " + coarse_aggregate + fine_aggregate"
        stony = smf.ols(formula + stone, data=mixes).fit()
        # How far the two new columns lower SS_res.
        fall = base.ssr - stony.ssr  # = 294
        # The larger model's s squared.
        stony_s_squared = stony.scale  # = 61.05
        # Compare the fall for each of the q = 2 columns with s squared.
        stone_f = (fall / 2) / stony_s_squared  # = 2.408
    """,
    right="On 2 and 34 degrees of freedom, that gives p = 0.11. But do not lean on that "
    "figure. Leave out the one unusually strong mix, and p falls to 0.006. Keep all 40 mixes "
    "and add fly ash to both models, and it rises to 0.42.",
)
def f_for_the_stone() -> Key:
    mixes, _ = laboratory()
    larger = [*INGREDIENTS, "coarse_aggregate", "fine_aggregate"]
    return nested_f_key(mixes[INGREDIENTS], mixes[larger], mixes["strength"])


@exercise(
    "8.8",
    hints=[
        "Which of the two models was fitted to rows that the other never saw?",
        "Fit both to `patchy.dropna()`, and subtract their values of `.rsquared_adj`. The "
        "smaller model's should be 0.419.",
    ],
    solution="""
        # Keep the rows that both models can use.
        complete = patchy.dropna()
        # Fit both models to those rows.
        smaller = smf.ols(formula, data=complete).fit()
        larger = smf.ols(formula + " + fly_ash", data=complete).fit()
        # Read off each one's adjusted R squared.
        before = smaller.rsquared_adj  # = 0.419
        after = larger.rsquared_adj  # = 0.654
        # The change is the larger model's value minus the smaller's.
        fair_change = after - before  # = 0.2351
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
        "The model is fitted to one table, and predicts the other.",
        "Fit to `mixes`, and pass the model and `fresh` to the lesson's `rmse`. On its own rows, "
        "the right model has an RMSE of 6.82.",
    ],
    solution="""
        # Fit the model to the laboratory's 40 rows.
        ash_model = smf.ols(formula + " + fly_ash", data=mixes).fit()
        # Measure its prediction errors on the rows that it has not seen.
        fresh_rmse = rmse(ash_model, fresh)  # = 7.615
    """,
    right="That is a little better than `fuller`, so adding a slope for the superplasticizer "
    "did not improve the predictions for these fresh rows.",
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


@exercise(
    "8.12",
    hints=[
        "Fit her two models yourself, and read everything that they tell you.",
        "How many rows does each model use? Which restaurants do they come from?",
        "Fit both models to the rows that record `calcium`. There, `calories` alone has an "
        "adjusted R² of 0.6467.",
    ],
    solution="""
        # Calcium is missing for many items, so her two models used different rows.
        menu = h.load("fastfood")
        recorded = menu.dropna(subset="calcium")
        # Fit both models to the rows that have it.
        smaller = h.fit("cholesterol ~ calories", recorded)
        larger = h.fit("cholesterol ~ calories + calcium", recorded)
        # Read off each one's adjusted R squared.
        before = smaller.rsquared_adj  # = 0.6467
        after = larger.rsquared_adj  # = 0.6622
        # Only this part of her rise is due to calcium.
        calcium_credit = after - before  # = 0.01544
    """,
    right="About four-fifths of her rise came from changing the rows. Calcium is missing for 210 "
    "of the 515 items, including all of Burger King's, and calories alone fit the "
    "remaining items better. Do not make much of the small gain that is left: the "
    "residuals bend and fan out, and the items come from only seven chains.",
)
def calcium_and_cholesterol() -> Key:
    menu = h.load("fastfood")
    recorded = menu.dropna(subset="calcium")
    on_all = regress(menu[["calories"]], menu["cholesterol"])
    smaller = regress(recorded[["calories"]], recorded["cholesterol"])
    larger = regress(recorded[["calories", "calcium"]], recorded["cholesterol"])
    return Number(
        larger.rsquared_adj - smaller.rsquared_adj,
        {
            mistakes.DIFFERENT_ROWS: larger.rsquared_adj - on_all.rsquared_adj,
            "That is the rise that she reported. Fit her two models, and see what else differs "
            "between them.": 0.08,
            "You may well doubt that calcium matters. But on a fair comparison adjusted R² does "
            "rise a little. By how much?": 0,
            "The rows are right, but that is the rise in plain R².": (
                larger.rsquared - smaller.rsquared
            ),
            "That is the part of the rise that calcium does *not* deserve.": (
                smaller.rsquared_adj - on_all.rsquared_adj
            ),
        },
    )
