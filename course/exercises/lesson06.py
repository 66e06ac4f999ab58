"""Exercises for lesson 6, prediction intervals."""

from collections.abc import Callable

import numpy as np
from scipy import stats

import helpers as h
from course.answers import Choice, Function, Key, Number, mistakes
from course.answers.numbers import Vector
from course.keys.intervals import (
    mean_interval_key,
    mean_variance_factor,
    prediction_interval_key,
    s_xx_key,
    unlogged_interval_key,
)
from course.samples import children

from .registry import exercise


@exercise(
    "6.1",
    hints=[
        "A prediction interval is for Y*. What does the star stand for?",
        "Look for a single case whose value is not yet known.",
    ],
    solution="""
        # One car, not yet sold, is a new observation. It has an error of its own.
        answer = "b"
    """,
    right="One new case has an error of its own, and its interval must allow for that.",
)
def which_question() -> Key:
    return Choice(
        "b",
        a="That asks for a point on the true line, so it calls for the interval for the mean.",
        c="That asks for the slope, whose confidence interval we met in lesson 2.",
        d="That car is in the data. Its price is known, so there is nothing to predict.",
    )


@exercise(
    "6.2",
    hints=[
        "`n`, `s`, `t` and `s_xx` are as before. Which pieces depend on the father's height?",
        "The centre changes, and so does the last of the three terms under the root.",
        "The margin is `t * s * np.sqrt(1 + 1 / n + (66 - x.mean()) ** 2 / s_xx)`.",
    ],
    solution="""
        his_guess = intercept + slope * 66
        his_margin = t * s * np.sqrt(1 + 1 / n + (66 - x.mean()) ** 2 / s_xx)
        son_interval = (his_guess - his_margin, his_guess + his_margin)
    """,
    right="The centre has moved down with the father, and the width has hardly changed.",
)
def a_sons_interval() -> Key:
    sons = children("M")
    key = prediction_interval_key(sons["father"], sons["height"], 66)
    unchanged = {
        "That is still for the father of 72 inches. Work out the centre afresh.": (
            prediction_interval_key(sons["father"], sons["height"], 72).value
        )
    }
    return Number(key.value, {**key.mistakes, **unchanged})


@exercise(
    "6.3",
    hints=["First find x̄ from the sum of x.", "Square x̄, multiply by n, and take that from Σx²."],
    solution="""
        exam_mean = 44 / 8
        exam_s_xx = 284 - 8 * exam_mean**2
    """,
    right="Sxx is a sum of squares, so a negative result always means a slip.",
)
def s_xx_from_totals() -> Key:
    x = np.arange(2, 10)  # a sample with the question's totals
    key = s_xx_key(x)
    unscaled = {
        "That subtracts (Σx)². Turn the sum into a mean first.": x @ x - x.sum() ** 2,
        "That takes Σx for x̄. Divide the sum by n first.": x @ x - len(x) * x.sum() ** 2,
    }
    return Number(key.value, {**key.mistakes, **unscaled})


@exercise(
    "6.4",
    hints=[
        "Everything but `s` and `x_star` comes from `x`: n, the mean and Sxx.",
        "Work out `n`, `t` and `s_xx` inside the function, or it will use those of the sons.",
        "The margin is t, times s, times the root of three terms.",
    ],
    solution="""
        def prediction_margin(x, s, x_star):
            n = len(x)
            s_xx = (x**2).sum() - n * x.mean() ** 2
            t = stats.t.ppf(0.975, n - 2)
            return t * s * np.sqrt(1 + 1 / n + (x_star - x.mean()) ** 2 / s_xx)
    """,
    right="The margin needs no y at all, apart from what s says about the scatter.",
)
def margin_function() -> Key:
    def margin(
        quantile: Callable[[int], float] = lambda n: stats.t.ppf(0.975, n - 2),
        under_root: Callable[[Vector, float], Vector] = lambda x, at: (
            1 + mean_variance_factor(x, at)
        ),
        power: int = 1,
    ) -> Callable[[Vector, float, float], Vector]:
        return lambda x, s, x_star: quantile(len(x)) * s**power * np.sqrt(under_root(x, x_star))

    def with_wrong_s_xx(x: Vector, at: float) -> Vector:
        return 1 + 1 / len(x) + (at - x.mean()) ** 2 / s_xx_key(x).mistakes[mistakes.WRONG_SXX]

    return Function(
        margin(),
        cases=[(np.arange(1.0, 7), 0.9, 7.0), (np.array([2.0, 3, 7, 12]), 2.5, 4.0)],
        mistakes={
            mistakes.INTERVAL_FOR_MEAN: margin(under_root=mean_variance_factor),
            mistakes.WRONG_SXX: margin(under_root=with_wrong_s_xx),
            mistakes.S_SQUARED_FOR_S: margin(power=2),
            mistakes.ONE_TAIL_QUANTILE: margin(lambda n: stats.t.ppf(0.95, n - 2)),
            mistakes.NORMAL_FOR_T: margin(lambda n: 1.96),
            "That gives t the wrong degrees of freedom. The line has two coefficients.": margin(
                lambda n: stats.t.ppf(0.975, n - 1)
            ),
            "That uses the sons' `t`. Work it out from the length of the argument `x`.": margin(
                lambda n: stats.t.ppf(0.975, len(children("M")) - 2)
            ),
        },
    )


@exercise(
    "6.5",
    hints=[
        "The tailor asks about an average, and not about one son.",
        "`h.predict` needs both `interval` and `level`. Then take `lower` and `upper`.",
    ],
    solution="""
        for_mean = h.predict(model, {"father": [74]}, interval="confidence", level=0.9)
        tailors_interval = (for_mean["lower"], for_mean["upper"])
    """,
    right="That pins down the average well. It would be no guide to one customer.",
)
def interval_for_a_mean() -> Key:
    sons = children("M")
    father, height = sons["father"], sons["height"]
    key = mean_interval_key(father, height, 74, level=0.9)
    other_levels = {
        # Cutting the whole 10% from each tail leaves 80% between them.
        mistakes.ONE_TAIL_QUANTILE: mean_interval_key(father, height, 74, level=0.8).value,
        "That is a 10% interval. `alpha` is the share of misses, and `level` the share of hits.": (
            mean_interval_key(father, height, 74, level=0.1).value
        ),
        "That is the right kind of interval, but at the 95% level.": (
            mean_interval_key(father, height, 74).value
        ),
        "That is the 95% interval for one son. Both the kind and the level must change.": (
            prediction_interval_key(father, height, 74).value
        ),
    }
    return Number(key.value, {**key.mistakes, **other_levels})


@exercise(
    "6.6",
    hints=[
        "Which of the three terms under the root depend on the size of the sample?",
        "With 465 sons, how large are those terms already, beside the other one?",
    ],
    solution="""
        # More rows shrink only the line's two terms, which are tiny already.
        # The 1, for the son's own error, stays.
        answer = "d"
    """,
    right="To narrow it we need a smaller σ, which takes better predictors and not more rows.",
)
def more_data() -> Key:
    return Choice(
        "d",
        a="That is true of the interval for the mean. A new son also varies around that mean.",
        b="The n sits under a square root, and one of the terms there has no n in it at all.",
        c="The range of a sample grows with n, but the share of sons beyond a given distance "
        "from the line does not.",
    )


@exercise(
    "6.7",
    hints=[
        "Do the missed cars fall on both sides of the band, as bad luck would have them?",
        "Could any straight line follow both the blue dots and the black crosses?",
    ],
    solution="""
        # The band allows for doubt about which line is true, and none about its being a line.
        answer = "a"
    """,
    right="No formula can measure a bend in a place where there are no data.",
)
def why_the_band_missed() -> Key:
    return Choice(
        "a",
        b="It holds nearly all of the blue dots, which a band for the mean would not.",
        c="Chance misses are few, and fall on both sides. These are many, and all above.",
        d="More small cars would make the band narrower around much the same falling line.",
    )


@exercise(
    "6.8",
    hints=[
        "Give `h.predict` the model `logged`, and the income in francs.",
        "Its ends are logs. Undo them with `np.exp`, or add `original_scale=True`.",
    ],
    solution="""
        in_francs = np.exp(h.predict(logged, {"income": [1500]}))
        food_interval = (in_francs["lower"], in_francs["upper"])
    """,
    right="In francs it is over twice as wide as the poorer household's. As a ratio it is alike.",
)
def interval_in_francs() -> Key:
    engel = h.load("engel")
    income, food = engel["income"], engel["foodexp"]
    key = unlogged_interval_key(np.log(income), food, np.log(1500))
    slips = {
        "That takes the log of the income twice. The formula takes it for you, so give francs.": (
            unlogged_interval_key(np.log(income), food, np.log(np.log(1500))).value
        ),
        "That is from the straight line, whose residuals fanned out. Use the model in logs.": (
            prediction_interval_key(income, food, 1500).value
        ),
    }
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "6.9",
    hints=[
        "Go through the four steps of the recipe.",
        "Engel's straight line had a high R² and a huge F. What was wrong with it?",
    ],
    solution="""
        # The interval rests on the assumptions, and only the residual plots examine those.
        answer = "c"
    """,
    right="Goodness of fit says whether x is useful. The residuals say whether the model is right.",
)
def the_skipped_step() -> Key:
    return Choice(
        "c",
        a="Engel's straight line passed both, and its band was wrong for poor and rich alike.",
        b="With one predictor F is t², so that is the same test over again.",
        d="The model assumes nothing about the shape of x. Its assumptions are about the errors.",
    )


@exercise(
    "6.10",
    hints=[
        'Keep the rows with `galton["sex"] == "F"`, and fit `"height ~ mother"` to them.',
        "Then come `h.goodness_of_fit`, `h.plot_residuals` and `h.predict`, in that order.",
    ],
    solution="""
        daughters_model = h.fit("height ~ mother", galton[galton["sex"] == "F"])
        print(h.goodness_of_fit(daughters_model))
        h.plot_residuals(daughters_model)
        plt.show()  # No bend and no fan, so we go on.
        hers = h.predict(daughters_model, {"mother": [61]})
        daughter_interval = (hers["lower"], hers["upper"])
    """,
    right="R² is low and the interval is wide, but the residuals are sound, so it is honest.",
)
def the_whole_recipe() -> Key:
    daughters, sons, galton = children("F"), children("M"), h.load("galton")
    key = prediction_interval_key(daughters["mother"], daughters["height"], 61)
    other_data = {
        "That is fitted to the sons. Choose the daughters afresh from `galton`.": (
            prediction_interval_key(sons["mother"], sons["height"], 61).value
        ),
        "That is fitted to sons and daughters together. Keep the daughters alone.": (
            prediction_interval_key(galton["mother"], galton["height"], 61).value
        ),
        "That predicts from the father. The question gives the mother's height.": (
            prediction_interval_key(daughters["father"], daughters["height"], 61).value
        ),
    }
    return Number(key.value, {**key.mistakes, **other_data})


@exercise(
    "6.11",
    hints=[
        "Try each line on something tiny, such as x = 1, 2, 3.",
        "Can a sum of squares be negative?",
    ],
    solution="""
        # What comes off is n times the square of the mean: Sxx = Σx² − n·x̄².
        answer = "d"
    """,
    right="As written it is negative for any data. What comes off is n·x̄².",
)
def find_the_error() -> Key:
    return Choice(
        "d",
        a="That line is sound: the centre is the fitted line at x*.",
        b="That line is sound: each tail gets half of the misses, and the fit costs two degrees "
        "of freedom.",
        c="That line is sound: one term for the new error, one for a shift of the line and one for "
        "a tilt.",
    )


@exercise(
    "6.12",
    hints=[
        "Take the three factors in turn: the critical value, the scatter and the root.",
        "How many tails share the misses? And is the margin in the units of y, or of y squared?",
    ],
    solution="""
        # The critical value is at 0.975, and the formula takes s, the square root of s².
        root = np.sqrt(1 + 1 / 12 + (9 - 5) ** 2 / 40)
        mended_margin = stats.t.ppf(0.975, 10) * np.sqrt(6.25) * root
    """,
    right="One slip made the margin too small and the other too large. They did not cancel.",
)
def mend_the_margin() -> Key:
    factor, variance = 1 / 12 + (9 - 5) ** 2 / 40, 6.25
    s, root = np.sqrt(variance), np.sqrt(1 + factor)
    t, one_tailed = stats.t.ppf([0.975, 0.95], 12 - 2)
    return Number(
        t * s * root,
        {
            "That is the student's result, with both errors in it.": one_tailed * variance * root,
            mistakes.S_SQUARED_FOR_S: t * variance * root,
            mistakes.ONE_TAIL_QUANTILE: one_tailed * s * root,
            mistakes.INTERVAL_FOR_MEAN: t * s * np.sqrt(factor),
            mistakes.NORMAL_FOR_T: stats.norm.ppf(0.975) * s * root,
        },
    )
