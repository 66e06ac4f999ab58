"""Exercises for lesson 9, multicollinearity."""

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Choice, Function, Key, Number, mistakes
from course.keys.adjusted import regress
from course.keys.collinearity import correlation_critical_key, t_from_r_key, vif_key

from .registry import exercise


@exercise(
    "9.1",
    hints=[
        "An estimate is biased if its average over many samples misses the truth.",
        "Look at the two histograms again. Do they differ in their centres, or in their widths?",
    ],
    solution="""
        # Over many samples the estimates centre on the truth, however strong
        # the correlation. It is their spread that grows.
        answer = "c"
    """,
    right="The standard errors grow to match, so the confidence intervals are wider and still "
    "cover the truth 95% of the time.",
)
def imprecise_not_biased() -> Key:
    return Choice(
        "c",
        a="It is the t statistics that shrink. The estimates are as often too large as too small.",
        b="That is the wrong way round. Compare the centres of the histograms, then the widths.",
        d="The centre is right. Now compare the widths of the two histograms.",
    )


@exercise(
    "9.2",
    hints=[
        "The p-value of `left_foot` asks whether it adds anything once `right_foot` is known.",
        "What would happen to the p-value of either, if the other were not in the model?",
    ],
    solution="""
        # Either foot can stand in for the other, so each looks needless while
        # both are in. With one gone, the other will be highly significant.
        answer = "a"
    """,
    right="Every p-value depends on what else is in the model, so refit after each change.",
)
def two_feet() -> Key:
    return Choice(
        "a",
        b=mistakes.DROPPED_BOTH_TWINS,
        c="The F test says that the two together are strongly related to shoe size.",
        d="They ask different questions. F tests both slopes at once, and each t tests one "
        "with the other kept in.",
    )


@exercise(
    "9.3",
    hints=[
        "The formula needs only r and n.",
        "Divide n − 2 by 1 − r², which should give 14.34. Take the square root, and multiply by r.",
    ],
    solution="""
        # The part under the root is (n - 2) / (1 - r squared).
        under_root = (12 - 2) / (1 - 0.55**2)  # = 14.34
        # Take its root, and multiply by r.
        small_t = 0.55 * np.sqrt(under_root)  # = 2.083
    """,
    right="Whether that is significant depends on the critical value, which comes next.",
)
def t_for_a_correlation() -> Key:
    return t_from_r_key(0.55, 12)


@exercise(
    "9.4",
    hints=[
        "The test is two-sided, so each tail holds half of the 5%.",
        "Use `stats.t.ppf`, with the degrees of freedom of a line fitted to 12 rows. For 22 rows "
        "you would get 2.086.",
    ],
    solution="""
        # The test has n - 2 degrees of freedom.
        small_df = 12 - 2  # = 10
        # Each tail holds 2.5%, so 97.5% lies below the critical value.
        small_critical = stats.t.ppf(0.975, small_df)  # = 2.228
    """,
    right="In so few rows, even a correlation of 0.55 falls short of it.",
)
def critical_value() -> Key:
    key = correlation_critical_key(12)
    for_the_cars = {
        "That is the lesson's value, for all the cars. It depends on the number of rows.": (
            correlation_critical_key(len(h.load("cars"))).value
        )
    }
    return Number(key.value, {**key.mistakes, **for_the_cars})


@exercise(
    "9.5",
    hints=[
        "A VIF is about the predictors alone, so `rings` plays no part.",
        'Fit `"height ~ length + shell_weight"`. Its R² should be 0.7134. Put that into 1/(1 − '
        "R²).",
    ],
    solution="""
        # Fit height on the other two predictors, leaving rings out.
        height_model = h.fit("height ~ length + shell_weight", abalone)
        # The share of height's variation that they explain.
        shared = height_model.rsquared  # = 0.7134
        # The VIF is 1 over the share that is left.
        height_vif = 1 / (1 - shared)  # = 3.489
    """,
    right="The other two predictors nearly double the standard error of height. Like any R², a "
    "VIF can be moved by an outlier: without the impossibly tall shell of lesson 4, it is "
    "5.9.",
)
def vif_by_hand() -> Key:
    abalone = h.load("abalone")
    names, catch = ["length", "height", "shell_weight"], abalone.sample(100, random_state=1)
    key = vif_key(abalone[names], "height", abalone["rings"])
    with_rings = regress(abalone[["length", "shell_weight", "rings"]], abalone["height"])
    slips = {
        "That is for the animals in `catch`. Use all of `abalone`.": (
            vif_key(catch[names], "height", catch["rings"]).value
        ),
        "That counts `rings` among the other predictors. The dependent variable has no part.": (
            1 / (1 - with_rings.rsquared)
        ),
    }
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "9.6",
    hints=[
        "The V in VIF is for variance. How is a standard error related to a variance?",
        "The standard error has been multiplied by the square root of the VIF, which is 2.5. "
        "Undo that.",
    ],
    solution="""
        # The VIF multiplies the variance, so its root multiplies the standard error.
        inflation = np.sqrt(6.25)  # = 2.5
        # Divide by that factor to undo it.
        plain_error = 1.5 / inflation  # = 0.6
    """,
    right="The confidence interval is two and a half times as wide as it might have been.",
)
def deflate_a_standard_error() -> Key:
    error, vif = 1.5, 6.25
    return Number(
        error / np.sqrt(vif),
        {
            "That divides by the whole VIF, which is the factor for the variance.": error / vif,
            "That inflates it again. The given standard error is the inflated one.": (
                error * np.sqrt(vif)
            ),
            "That is the variance. A standard error is its square root.": error**2 / vif,
        },
    )


@exercise(
    "9.7",
    hints=[
        "With two predictors, the VIF depends on r² and on nothing else.",
        "Ignore n, t and the direction. Which points lie closest to a straight line?",
    ],
    solution="""
        # The VIF is 1 / (1 - r**2), and the points in b lie closest to a line.
        answer = "b"
    """,
    right="The VIF depends on how close the points are to a line, whatever its direction or its t.",
)
def read_the_pairs() -> Key:
    return Choice(
        "b",
        a="That pair owes its large t to its many rows. The cloud itself is nearly round.",
        c="That is the strongest *positive* correlation. Does the sign matter to r²?",
    )


@exercise(
    "9.8",
    hints=[
        "Think of the cement. How strong was its strongest correlation, and what was its VIF?",
        "Suppose that nine predictors are unrelated, and that the tenth is their total.",
    ],
    solution="""
        # The total of nine unrelated predictors of equal spread has a
        # correlation of only 1/3 with each, yet together they predict it exactly.
        answer = "d"
    """,
    right="The VIFs could all be 1, or they could be enormous. Only a check that uses all the "
    "other predictors at once can tell.",
)
def pairs_can_hide() -> Key:
    return Choice(
        "d",
        a="That limit holds for two predictors. With more, several can together predict another "
        "far better than any one of them does.",
        b="Significance depends on the number of rows, and those tests still look only at pairs.",
        c="A VIF is computed from the predictors alone. The dependent variable has no part in it.",
    )


@exercise(
    "9.9",
    hints=[
        "The model has three predictors left.",
        'Fit it, pass it to `h.vif`, and pick out `.loc["shell_weight", "vif"]`. In the same '
        "table, `shucked_weight` should have 8.08.",
    ],
    solution="""
        # Fit the model without whole_weight.
        parts = "shucked_weight + viscera_weight + shell_weight"
        parts_model = h.fit("rings ~ " + parts, abalone)
        # Pick one row and one column out of the table of VIFs.
        shell_vif = h.vif(parts_model).loc["shell_weight", "vif"]  # = 6.028
    """,
    right="Much lower, though the three parts still grow together as the animal does.",
)
def vif_after_dropping() -> Key:
    abalone = h.load("abalone")
    parts = ["shucked_weight", "viscera_weight", "shell_weight"]
    key = vif_key(abalone[parts], "shell_weight", abalone["rings"])
    before = vif_key(abalone[["whole_weight", *parts]], "shell_weight", abalone["rings"]).value
    return Number(key.value, {**key.mistakes, "That model still has `whole_weight`.": before})


@exercise(
    "9.10",
    hints=[
        "Subtract the mean first, and square afterwards.",
        'Fit `"mpg ~ center(horsepower) + I(center(horsepower)**2)"`, and pass it to `h.vif`. '
        "The two terms have a correlation of 0.663.",
    ],
    solution="""
        # Centre the horsepower by subtracting its mean.
        mean_power = cars["horsepower"].mean()  # = 104.5
        powered = cars.assign(power=cars["horsepower"] - mean_power)
        # Fit the centred column and its square.
        power_model = h.fit("mpg ~ power + I(power**2)", powered)
        # With only two terms, both have the same VIF.
        centred_vif = h.vif(power_model).loc["power", "vif"]  # = 1.782
    """,
    right="Some correlation remains, because horsepower has a long tail of powerful cars.",
)
def vif_after_centring() -> Key:
    cars = h.load("cars")
    power, weight = cars["horsepower"], cars["weight"]

    def with_square(x: pd.Series) -> Number:
        return vif_key(pd.DataFrame({"x": x, "square": x**2}), "x", cars["mpg"])

    key = with_square(power - power.mean())
    slips = {
        "That squares the horsepower as it stands. Centre it before you square it.": (
            with_square(power).value
        ),
        "That uses the lesson's column `centred`, which is the weight.": (
            with_square(weight - weight.mean()).value
        ),
    }
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "9.11",
    hints=[
        "Are these two marks like length and diameter, or like a predictor and its square?",
        "Which of the changes leave the correlation between the two marks just as it was?",
    ],
    solution="""
        # The two marks measure the same thing, so we make one predictor of them.
        answer = "d"
    """,
    right="The data can hardly separate the examiners, but can measure what they share.",
)
def two_examiners() -> Key:
    return Choice(
        "d",
        a="Shifting two variables leaves their correlation as it was. Centring is for squares.",
        b="A change of unit scales a slope and its standard error alike, so nothing is gained.",
        c="Each square would rise with both marks, and make the collinearity worse.",
    )


@exercise(
    "9.12",
    hints=[
        "Try the student's formula on r = −0.9. Can a VIF be less than 1?",
        "With two predictors, the R² of one on the other is the square of their correlation. For "
        "r = −0.9, the VIF should be 5.26.",
    ],
    solution="""
        def pair_vif(x1, x2):
            # The correlation of the two predictors.
            r = np.corrcoef(x1, x2)[0, 1]
            # The R squared of one on the other is r squared, and not r.
            return 1 / (1 - r**2)
    """,
    right="With the square, a negative correlation does just as much harm as a positive one.",
)
def correct_the_function() -> Key:
    x1, x2 = np.arange(1.0, 7), np.array([2.0, 4, 5, 4, 7, 8])

    def r(a: np.ndarray, b: np.ndarray) -> float:
        return np.corrcoef(a, b)[0, 1]

    return Function(
        lambda a, b: 1 / (1 - r(a, b) ** 2),
        cases=[(x1, x2), (x1[:5], -x2[1:])],
        mistakes={
            mistakes.R_UNSQUARED: lambda a, b: 1 / (1 - r(a, b)),
            "That squares 1 − r. Only r is squared.": lambda a, b: 1 / (1 - r(a, b)) ** 2,
            "That corrects the sign, but R² is not the size of r.": (
                lambda a, b: 1 / (1 - abs(r(a, b)))
            ),
            "That is the factor for the standard error, and not for the variance.": (
                lambda a, b: 1 / np.sqrt(1 - r(a, b) ** 2)
            ),
        },
    )


@exercise(
    "9.13",
    hints=[
        "Is multicollinearity a fact about the predictors, or about how well they explain Y?",
        "Which variable is on the left of the fit whose R² goes into a VIF?",
    ],
    solution="""
        # A VIF uses the R² of one predictor on the other predictors.
        # Y is not involved.
        answer = "b"
    """,
    right="A model can fit very well with every VIF at 1, or badly with enormous ones.",
)
def find_the_error() -> Key:
    return Choice(
        "b",
        a="That line is sound: it is the test for the slope of a line, in another form.",
        c="That line is sound: the standard error grows by the square root of the VIF.",
        d="That line is sound: it is the same curve, described from a different starting point.",
    )


@exercise(
    "9.14",
    hints=[
        "Correlations look at pairs. What looks at all the predictors at once?",
        "Fit one predictor on the other two, and look at the coefficients and the residuals.",
        "The VIF of `real_rate` is 183. One row has a leverage of almost 1.",
    ],
    solution="""
        # The real rate is defined as the bill rate minus inflation.
        economy = h.load("interest")
        gaps = economy["bill_rate"] - economy["inflation"] - economy["real_rate"]
        # The gap is only rounding error, except in one row.
        row_label = gaps.abs().idxmax()  # = 0
        largest_gap = gaps[row_label]  # = 2.82
        # Look up that row's date.
        odd_quarter = economy.loc[row_label, "year"], economy.loc[row_label, "quarter"]
    """,
    right="The real rate is the bill rate minus inflation, so the three cannot vary separately. "
    "The first quarter has no earlier prices from which to compute inflation, and the "
    "table holds zeros for both rates that need it. Those zeros are not measurements, and "
    "without that row the VIFs go from about 200 to over 200,000. The analyst should drop "
    "the row and one of the predictors, and then allow for the rows being in time order.",
)
def the_odd_quarter() -> Key:
    economy = h.load("interest")
    model = h.fit("unemployment ~ bill_rate + inflation + real_rate", economy)
    influence = h.influence(model)

    def largest(values: pd.Series) -> np.ndarray:
        return economy.loc[[values.idxmax()], ["year", "quarter"]].to_numpy().ravel()

    return Number(
        largest(influence["leverage"]),
        {
            "That row has the largest residual, which is about unemployment. Look for a row that "
            "is unusual in its predictors.": largest(influence["residual"].abs()),
            "That quarter had the most inflation, but its three rates are related in the usual "
            "way. Which row breaks the relation?": largest(economy["inflation"]),
            "That quarter had the least inflation, but its three rates are related in the usual "
            "way. Which row breaks the relation?": largest(-economy["inflation"]),
        },
    )
