"""Exercises for lesson 15, uneven spread."""

import numpy as np

import helpers as h
from course.answers import Choice, Function, Key, Number, mistakes
from course.answers.numbers import Vector
from course.keys.weights import (
    BY_INVERSE_SD,
    BY_VARIANCE,
    hc3_key,
    margin_key,
    smearing_key,
    weighted_key,
)

from .registry import exercise


@exercise(
    "15.1",
    hints=[
        "Which rows decide the slope: those near the mean of x, or those at the ends?",
        "The formula gives those rows the average spread. Is theirs more than that, or less?",
    ],
    solution="""
        # The slope depends most on the ends, which are quieter than s makes them out to be.
        # Uneven spread does not bias the slope.
        answer = "b"
    """,
    right="The usual standard error can be wrong in either direction.",
)
def spread_in_the_middle() -> Key:
    return Choice(
        "b",
        a="That happens when the rows with most leverage are the noisiest. Where are they here?",
        c="The errors still average zero at every x, so the slope is unbiased.",
        d="The two ends do not cancel. Both are quiet, and both have high leverage.",
    )


@exercise(
    "15.2",
    hints=[
        "Start with x − x̄ and Sxx, and then each row's leverage. The lesson's own `leverage` is "
        "for Engel's households.",
        "Multiply each e/(1 − h) by its x − x̄, square, and add. Take the root, and divide by Sxx.",
        "Sxx is 14, and the last row's leverage is 0.893.",
    ],
    solution="""
        # Distances from the mean of x, and the residuals.
        distances = np.array([1, 2, 3, 6]) - 3
        four_residuals = np.array([2, -1, -2, 1])
        four_s_xx = (distances**2).sum()  # = 14
        # Each residual is enlarged according to its leverage.
        four_leverages = 1 / 4 + distances**2 / four_s_xx
        enlarged = four_residuals / (1 - four_leverages)
        hc3_se = np.sqrt((distances**2 * enlarged**2).sum()) / four_s_xx  # = 2.095
    """,
    right="The last row has one of the smallest residuals, and yet supplies most of the answer.",
)
def hc3_by_hand() -> Key:
    centred, residuals = np.array([-2.0, -1, 0, 3]), np.array([2.0, -1, -2, 1])
    s_xx = centred @ centred
    shares = centred**2 / s_xx
    key = hc3_key(centred, residuals, 1 / 4 + shares, s_xx)
    return Number(
        key.value,
        {
            **key.mistakes,
            "That is the variance. Take its square root.": key.value**2,
            "Those leverages lack the 1/n.": hc3_key(centred, residuals, shares, s_xx).value,
        },
    )


@exercise(
    "15.3",
    hints=[
        "Turn each standard deviation into a variance, and then into a weight.",
        "The three weights add up to 1.3125.",
    ],
    solution="""
        # Each weight is 1 over a variance.
        rod_readings = np.array([100, 104, 112])
        rod_weights = 1 / np.array([1, 2, 4]) ** 2
        # The weighted mean.
        best_length = (rod_weights * rod_readings).sum() / rod_weights.sum()  # = 101.33
    """,
    right="One reading from the best instrument is worth sixteen from the worst.",
)
def weighted_mean() -> Key:
    readings, sd = np.array([100.0, 104, 112]), np.array([1.0, 2, 4])
    key = weighted_key(lambda weights: float(np.average(readings, weights=weights)), sd**2)
    return Number(
        key.value,
        {
            **key.mistakes,
            "That weights by the standard deviation, which favours the worst instrument.": (
                np.average(readings, weights=sd)
            ),
            "That divides by the number of readings. Divide by the sum of the weights.": (
                np.mean(readings / sd**2)
            ),
        },
    )


@exercise(
    "15.4",
    hints=[
        "Give `h.predict` the model `weighted`, and a new row with two columns.",
        "The new row's `weight` follows the same rule as the others. The centre is 1,214 francs.",
    ],
    solution="""
        # The new household's weight is 1 over its income squared.
        household = {"income": [2000], "weight": [1 / 2000**2]}
        its_limits = h.predict(weighted, household)
        food_interval = (its_limits["lower"], its_limits["upper"])
    """,
    right="It is about 50% wider than the ordinary one, as a rich household's should be.",
)
def weighted_prediction() -> Key:
    engel = h.load("engel")
    engel["weight"] = 1 / engel["income"] ** 2
    weighted = h.fit("foodexp ~ income", engel, weights="weight")

    def ends(weight: float, interval: str = "prediction") -> Vector:
        table = h.predict(weighted, {"income": [2000], "weight": [weight]}, interval)
        return np.asarray(table[["lower", "upper"]]).ravel()

    plain = h.predict(h.fit("foodexp ~ income", engel), {"income": [2000]})
    return Number(
        ends(1 / 2000**2),
        {
            "That is from the ordinary fit, with one spread for all.": (
                np.asarray(plain[["lower", "upper"]]).ravel()
            ),
            "That leaves the household almost no error of its own. Ask for a prediction interval, "
            "with a weight of 1 over its income squared.": ends(1),
            "That gives the new row a weight of 1 over its income. Follow the rule that the fit "
            "used.": ends(1 / 2000),
            mistakes.INTERVAL_FOR_MEAN: ends(1, "confidence"),
        },
    )


@exercise(
    "15.5",
    hints=[
        "A weight is 1 over the variance. Make a new column, and leave `weight` as it is.",
        "`engel.assign(other=...)` adds a column to a copy. The intercept should be 94.1.",
    ],
    solution="""
        # The variance is proportional to income, so the weight is 1 over income.
        milder = engel.assign(other=1 / engel["income"])
        milder_fit = h.fit("foodexp ~ income", milder, weights="other")
        milder_slope = milder_fit.params["income"]  # = 0.5395
    """,
    right="It lies between the ordinary slope and the lesson's weighted one.",
)
def variance_proportional_to_income() -> Key:
    engel = h.load("engel")

    def slope(weights: Vector) -> float:
        table = engel.assign(weight=weights)
        return float(h.fit("foodexp ~ income", table, weights="weight").params["income"])

    key = weighted_key(slope, engel["income"])
    as_taught = "Those are the lesson's weights, for a standard deviation proportional to income."
    return Number(key.value, {**key.mistakes, as_taught: slope(1 / engel["income"] ** 2)})


@exercise(
    "15.6",
    hints=[
        "Is her question about a slope, or about single new cases?",
        "Which bars stayed at 95% for new cases in the explorer, and with which weights?",
    ],
    solution="""
        # Her windows must widen with distance, which takes weights.
        # Short routes vary least, so they weigh most.
        answer = "d"
    """,
    right="A long route then has a small weight, and so it gets a wide window.",
)
def the_couriers_windows() -> Key:
    return Choice(
        "d",
        a="Robust errors repair the doubt about the line. Each delivery's own error still gets "
        "the one s.",
        b="More rows fix the line better, and leave one s for short and long routes alike.",
        c="A large weight means a small variance. That would give long routes the narrowest "
        "windows.",
    )


@exercise(
    "15.7",
    hints=[
        "A row of weight w has variance σ²/w, and a margin is a multiple of a standard deviation.",
        "An old house has 4 times the variance of a new one.",
    ],
    solution="""
        # The variance is in inverse proportion to the weight.
        variance_ratio = 1 / 0.25  # = 4.0
        # A margin grows with the standard deviation.
        old_margin = 20 * np.sqrt(variance_ratio)  # = 40.0
    """,
    right="A quarter of the weight means twice the margin.",
)
def margin_from_a_weight() -> Key:
    return margin_key(20, weight=1, new_weight=0.25)


@exercise(
    "15.8",
    hints=[
        "Undo the log of the prediction, and multiply by the smearing factor.",
        "Take the exponential of each residual first, and then their mean. It comes to 1.373.",
    ],
    solution="""
        # Undoing the log gives the median.
        median_cost = np.exp(6.0)  # = 403.4
        # The smearing factor is the mean of the residuals' exponentials.
        repair_factor = np.exp([-1.0, -0.5, 0, 0.2, 1.3]).mean()  # = 1.373
        mean_cost = median_cost * repair_factor  # = 553.9
    """,
    right="With errors this large, the mean is over a third above the median.",
)
def smearing() -> Key:
    residuals = np.array([-1.0, -0.5, 0, 0.2, 1.3])
    key = smearing_key(6, residuals)
    normal = (
        "That uses exp(s²/2), which assumes normal errors. Smearing uses the residuals themselves."
    )
    return Number(key.value, {**key.mistakes, normal: np.exp(6 + residuals.var(ddof=1) / 2)})


@exercise(
    "15.9",
    hints=[
        "Plot `g` against the other column.",
        "A mean is the model `g ~ 1`. Should every result have the same say in it?",
        "The first series has a standard deviation of 19.2, and the last of 3.4.",
    ],
    solution="""
        gravity = h.load("gravity")
        # The later series are far more precise than the early ones.
        gravity.plot.scatter(x="series", y="g")
        plt.show()
        # Weight each result by 1 over the variance of its series.
        gravity["weight"] = 1 / gravity.groupby("series")["g"].transform("var")
        pooled = h.fit("g ~ 1", gravity, weights="weight")
        gravity_se = pooled.bse["Intercept"]  # = 0.640
    """,
    right="The spread fell about sixfold from the first series to the last, so weights by series "
    "halve the standard error. Take even that as a lower limit: each weight rests on about ten "
    "results, and there is some evidence that the series differ in their means too. Clustering by "
    "series raises the weighted estimate's standard error to 1.1, and the plain mean's to 2.2.",
)
def pendulums() -> Key:
    gravity = h.load("gravity")
    variance = gravity.groupby("series")["g"].transform("var")

    def error(weights: Vector, cluster: str | None = None) -> float:
        pooled = h.fit("g ~ 1", gravity.assign(w=weights), weights="w", cluster=cluster)
        return float(pooled.bse["Intercept"])

    return Number(
        error(1 / variance),
        {
            "That is about the standard error of the plain mean. Are all the results equally "
            "good?": gravity["g"].sem(),
            "That is about what you get from weights of 1 over the standard deviation, or from "
            "keeping only the best series. Weight each by 1 over its variance.": (
                error(1 / np.sqrt(variance))
            ),
            "That is about what you get by clustering the weighted fit by series. It is a fair "
            "precaution, but here take the results to be independent.": (
                error(1 / variance, cluster="series")
            ),
            BY_VARIANCE: error(variance),
            "That is the estimate itself. Give its standard error.": (
                np.average(gravity["g"], weights=1 / variance)
            ),
        },
        within=0.085,
    )


@exercise(
    "15.10",
    hints=[
        "Which remedy changes the fit, and which only what we say about it?",
        "Compare the first column of the table of ordinary and robust results.",
    ],
    solution="""
        # Robust errors are computed after the ordinary fit, and never move a coefficient.
        answer = "a"
    """,
    right="If the slope moved, something else changed too: the rows, the terms or the weights.",
)
def find_the_error() -> Key:
    return Choice(
        "a",
        b="That can happen, when the rows with most leverage are the quietest.",
        c="That can happen: weights change the sum that is minimised, and so the line.",
        d="That is true: only the ratios of the weights matter.",
    )


@exercise(
    "15.11",
    hints=[
        "Write down the variance of a mean of `count` readings, and turn it upside down.",
        "A mean of 8 readings with a standard deviation of 2 has a variance of 0.5.",
    ],
    solution="""
        def row_weights(sd, count):
            # The variance of a mean is that of one reading, over their number.
            variance = sd**2 / count
            return 1 / variance
    """,
    right="More readings and a better instrument both earn a row more weight.",
)
def weights_for_means() -> Key:
    return Function(
        lambda sd, count: count / sd**2,
        cases=[(np.array([2.0, 0.5, 3]), np.array([8, 3, 20]))],
        mistakes={
            "Those are the student's weights.": lambda sd, count: sd / count,
            BY_VARIANCE: lambda sd, count: sd**2 / count,
            BY_INVERSE_SD: lambda sd, count: np.sqrt(count) / sd,
            "That is the right way up, but `sd` is not yet a variance.": (
                lambda sd, count: count / sd
            ),
            "That is for single readings. A mean varies less.": lambda sd, count: 1 / sd**2,
            "That squares the count too. A mean's variance is sd² over the count itself.": (
                lambda sd, count: (count / sd) ** 2
            ),
        },
    )
