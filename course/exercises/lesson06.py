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
        "The centre is 67.81, and the last term under the root is 0.0041.",
    ],
    solution="""
        # The centre is the line's height at 66 inches.
        his_guess = intercept + slope * 66  # = 67.81
        # The term for the tilt depends on how far this father is from the mean.
        his_tilt = (66 - x.mean()) ** 2 / s_xx  # = 0.00409
        # t, s and n belong to the fit, so they are as before.
        his_margin = t * s * np.sqrt(1 + 1 / n + his_tilt)  # = 4.779
        # Go that far each way from the centre.
        his_lower = his_guess - his_margin  # = 63.03
        his_upper = his_guess + his_margin  # = 72.59
        son_interval = (his_lower, his_upper)  # = (63.03, 72.59)
    """,
    right="The centre has moved down with the father. The width has hardly changed, since 66 is "
    "about as far below the fathers' mean as 72 is above it.",
)
def a_sons_interval() -> Key:
    sons = children("M")
    key = prediction_interval_key(sons["father"], sons["height"], 66)
    at_72 = prediction_interval_key(sons["father"], sons["height"], 72).value
    unchanged = {
        "That is still for the father of 72 inches. Work out the centre again.": at_72,
        "That keeps the margin for the father of 72 inches. It happens to be close here, but the "
        "last term under the root depends on x*.": at_72 - at_72.mean() + key.value.mean(),
    }
    return Number(key.value, {**key.mistakes, **unchanged})


@exercise(
    "6.3",
    hints=[
        "First find x̄ from the sum of x.",
        "Square x̄, multiply by n, and take that from Σx².",
        "The mean is 5.5, and n·x̄² is 242.",
    ],
    solution="""
        # The mean is the total over the number of rows.
        exam_mean = 44 / 8  # = 5.5
        # Subtract n times its square from the sum of the squares.
        exam_s_xx = 284 - 8 * exam_mean**2  # = 42
    """,
    right="Sxx is a sum of squares, so a negative result always means a mistake.",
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
            # n and Sxx come from this x, and not from the sons.
            n = len(x)
            s_xx = (x**2).sum() - n * x.mean() ** 2
            # The critical value leaves 0.025 in each tail.
            t = stats.t.ppf(0.975, n - 2)
            # Under the root: the new case's own error, the shift and the tilt.
            terms = 1 + 1 / n + (x_star - x.mean()) ** 2 / s_xx
            return t * s * np.sqrt(terms)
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
        "The centre is 71.39, and the critical value for 90% is 1.648.",
    ],
    solution="""
        # A mean calls for the confidence interval, here at the 90% level.
        tall = {"father": [74]}
        for_mean = h.predict(model, tall, interval="confidence", level=0.9)
        # The table has one row, labelled 0. Pick out its two ends.
        mean_lower = for_mean["lower"][0]  # = 70.96
        mean_upper = for_mean["upper"][0]  # = 71.82
        tailors_interval = (mean_lower, mean_upper)  # = (70.96, 71.82)
    """,
    right="That locates the average well, but it would be no guide to one customer.",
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
        # The band allows for doubt about which straight line is true.
        # It does not allow for the relation being curved.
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
        "In logs, the centre is 6.805.",
    ],
    solution="""
        # Give the income in francs. The formula takes its log.
        richer = h.predict(logged, {"income": [1500]})
        # The two ends are logs of spending, so undo the log of each.
        food_lower = np.exp(richer["lower"][0])  # = 687.9
        food_upper = np.exp(richer["upper"][0])  # = 1182.5
        food_interval = (food_lower, food_upper)  # = (687.9, 1182.5)
    """,
    right="In francs it is over twice as wide as the poorer household's, though the ratio of its "
    "ends is about the same.",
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
        # The interval rests on the model's assumptions,
        # and neither R squared nor F examines those.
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
        "The centre is 63.08, and s is 2.25.",
    ],
    solution="""
        # Step 1: fit the line to the daughters.
        daughters = galton[galton["sex"] == "F"]
        daughters_model = h.fit("height ~ mother", daughters)
        # Step 2: the goodness of fit.
        print(h.goodness_of_fit(daughters_model))
        # Step 3: the residuals. There is no bend and no fan, so we go on.
        h.plot_residuals(daughters_model)
        plt.show()
        # Step 4: the interval.
        hers = h.predict(daughters_model, {"mother": [61]})
        her_lower = hers["lower"][0]  # = 58.63
        her_upper = hers["upper"][0]  # = 67.52
        daughter_interval = (her_lower, her_upper)  # = (58.63, 67.52)
    """,
    right="R² is low and the interval is wide, but the residuals give no reason to doubt it.",
)
def the_whole_recipe() -> Key:
    daughters, sons, galton = children("F"), children("M"), h.load("galton")
    key = prediction_interval_key(daughters["mother"], daughters["height"], 61)
    other_data = {
        "That is fitted to the sons. Choose the daughters again from `galton`.": (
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
    right="As written it is negative, which no sum of squares can be. What is subtracted is n·x̄².",
)
def find_the_error() -> Key:
    return Choice(
        "d",
        a="That line is sound: the centre is the fitted line at x*.",
        b="That line is sound: each tail gets half of the 5%, and the fit costs two degrees "
        "of freedom.",
        c="That line is sound: one term for the new error, one for a shift of the line and one for "
        "a tilt.",
    )


@exercise(
    "6.12",
    hints=[
        "Take the three factors in turn: the critical value, the scatter and the root.",
        "How many tails share the 5%? And is the margin in the units of y, or of y squared?",
        "The root is right as it stands, at 1.218. The critical value should be 2.228.",
    ],
    solution="""
        # First error: each tail gets half of the 5%, so t is taken at 0.975.
        right_t = stats.t.ppf(0.975, 12 - 2)  # = 2.228
        # Second error: the formula takes s, and 6.25 is s squared.
        right_s = np.sqrt(6.25)  # = 2.5
        # The root was right.
        root = np.sqrt(1 + 1 / 12 + (9 - 5) ** 2 / 40)  # = 1.218
        mended_margin = right_t * right_s * root  # = 6.784
    """,
    right="One error made the margin too small and the other too large, and they did not cancel.",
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


@exercise(
    "6.13",
    hints=[
        "Follow all four steps of the recipe. Is s believable, for people reporting their own "
        "height?",
        "The residual plots single out one person. Look at every column of that row.",
        "Once that row is corrected or left out, s is about 2.0 centimetres.",
    ],
    solution="""
        # The residual plots single out row 11, so look it up.
        people = h.load("self_reports")
        h.plot_residuals(h.fit("height ~ reported_height", people))
        plt.show()
        print(people.loc[11])
        # She reported 163 cm and 56 kg, and is recorded as 57 cm and 166 kg.
        # The two measurements have been swapped, so put her height back.
        people.loc[11, "height"] = 166
        # Fit again, and check again.
        height_model = h.fit("height ~ reported_height", people)
        h.plot_residuals(height_model)
        plt.show()
        # Now the interval.
        at_175 = h.predict(height_model, {"reported_height": [175]})
        height_lower = at_175["lower"][0]  # = 172.7
        height_upper = at_175["upper"][0]  # = 180.6
        height_interval = (height_lower, height_upper)  # = (172.7, 180.6)
    """,
    right="In row 11 the measured height and weight have been swapped, as her own reports show. "
    "That one row hardly moves the prediction, but it raises s from 2.0 to 8.3 centimetres, "
    "and makes everyone's interval four times too wide. Correcting it and leaving it out "
    "give almost the same answer, and either should be reported.",
)
def a_swapped_record() -> Key:
    people = h.load("self_reports")
    reported, recorded = people["reported_height"], people["height"]
    is_swapped = recorded < people["weight"]
    corrected = recorded.mask(is_swapped, people["weight"])
    key = prediction_interval_key(reported, corrected, 175)
    as_recorded = {
        "That is the interval for the data as they stand. Would you defend one so wide? Look at "
        "the residual plots.": prediction_interval_key(reported, recorded, 175).value,
        "That is for the mean of all who report this height, from the data as they stand. The "
        "question is about one person.": mean_interval_key(reported, recorded, 175).value,
        mistakes.X_AND_Y_SWAPPED: prediction_interval_key(corrected, reported, 175).value,
    }
    # Leaving the row out is as sound as correcting it.
    return Number(key.value, {**key.mistakes, **as_recorded}, within=0.15)
