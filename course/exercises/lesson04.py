"""Exercises for lesson 4, residual plots."""

import numpy as np
from scipy import stats

import helpers as h
from course.answers import Choice, Function, Key, Names, Number, mistakes
from course.keys.residuals import (
    cooks_distance_key,
    cooks_distances,
    leverage_key,
    robust_error_key,
    standardized_key,
)
from course.keys.uncertainty import line_residuals

from .registry import exercise

N_OF_THE_HOUSEHOLDS = "That uses the lesson's `n`, which counts the households."


@exercise(
    "4.1",
    hints=[
        "Ask two things of each panel: is it level, and is it equally thick all the way along?",
        "The model allows σ to be of any size, so long as there is only one.",
    ],
    solution="""
        # A is curved, and C's spread changes. B and D differ only in the size of s.
        healthy = ["B", "D"]
    """,
    right="Wide or narrow, a level band of even thickness is what the model promises.",
)
def healthy_panels() -> Key:
    return Names(
        ["B", "D"],
        {
            "That one is healthy. Does a wide band break any assumption?": ["D"],
            "That one is healthy. Does a narrow band break any assumption?": ["B"],
            "Small residuals can still have a pattern. Follow A from left to right.": ["A", "D"],
            "C is level, but compare its thickness at the two ends.": ["B", "C", "D"],
            "A is evenly thick, but does it stay level?": ["A", "B", "D"],
            "Those are the ones with a fault. Which have none?": ["A", "C"],
        },
    )


@exercise(
    "4.2",
    hints=[
        'In that saying, "scattered" is the opposite of "patterned".',
        "What does the thickness of the band tell you about a typical miss?",
    ],
    solution="""
        # Both pass the check. The narrower band has the smaller s.
        answer = "c"
    """,
    right="First ask for no pattern. After that, the narrower the better.",
)
def scattered_is_not_wide() -> Key:
    return Choice(
        "c",
        a="Width is the size of the misses. Random means that they have no pattern.",
        b="Both meet the assumptions, but which would you rather use for a prediction?",
        d="Uneven means that the spread *changes* along the plot. B is wide all the way.",
    )


@exercise(
    "4.3",
    hints=[
        "Leverage needs no y. Begin with the mean of the five values, and their Sxx.",
        "Divide the last row's squared distance from the mean by Sxx, and add 1/n.",
    ],
    solution="""
        five = np.array([1, 2, 3, 4, 10])
        five_squares = (five - five.mean()) ** 2
        last_leverage = 1 / 5 + five_squares[-1] / five_squares.sum()
    """,
    right="That is nearly 1. Whatever its y, the line will pass close to that point.",
)
def one_leverage() -> Key:
    key = leverage_key([1, 2, 3, 4, 10], row=4)
    other_n = key.value - 1 / 5 + 1 / len(h.load("engel"))
    return Number(key.value, {**key.mistakes, N_OF_THE_HOUSEHOLDS: other_n})


@exercise(
    "4.4",
    hints=[
        "Follow either of the cells above: work from the formula, or ask statsmodels.",
        '`lines["I"].get_influence()` holds them all, as `resid_studentized_internal`.',
    ],
    solution="""
        first_x = quartet["I"]["x"]
        first_squares = (first_x - first_x.mean()) ** 2
        first_leverage = 1 / len(first_x) + first_squares / first_squares.sum()
        first_z = lines["I"].resid / np.sqrt(lines["I"].scale * (1 - first_leverage))
        its_z = first_z[2]
    """,
    right="It is the largest miss in that set, and still within ±2: nothing to remark on.",
)
def one_standardized_residual() -> Key:
    anscombe = h.load("anscombe")
    first = anscombe[anscombe["dataset"] == "I"]
    return standardized_key(first["x"], first["y"], row=list(first["x"]).index(13))


@exercise(
    "4.5",
    hints=[
        "Below the diagonal means lower than a normal sample would be at that place.",
        "Take the ends one at a time. Is the lowest value too extreme? Is the highest?",
    ],
    solution="""
        # The lowest values are far lower than normal ones, and the highest fall short.
        answer = "b"
    """,
    right="They are skewed to the left: the model sometimes guesses far too high.",
)
def read_a_qq_plot() -> Key:
    return Choice(
        "b",
        a="Then the highest points would rise *above* the diagonal. How high do these get?",
        c="Heavy tails fall below the line on the left, but rise above it on the right.",
        d="A change of scale would tilt the points, but leave them straight.",
    )


@exercise(
    "4.6",
    hints=[
        "Three of these can happen when the model is exactly right.",
        "Sketch the residuals of Student 4 against the fitted values.",
    ],
    solution="""
        # Negative at both ends, and so positive between, is an arch: the truth is curved.
        answer = "d"
    """,
    right="That is an arch, so the line is the wrong shape. The other three are false alarms.",
)
def real_alarm() -> Key:
    return Choice(
        "d",
        a=mistakes.RESIDUALS_AGAINST_Y,
        b=mistakes.RAW_RESIDUALS_ON_QQ,
        c="It is the errors that should be normal. The shape of y also follows the shape of x.",
    )


@exercise(
    "4.7",
    hints=[
        "Multiply a part that comes from the residual by a part that comes from the leverage.",
        "The first is z² over the number of coefficients. The second needs brackets: h/(1 − h).",
    ],
    solution="""
        def cooks_distance(z_values, leverages):
            return z_values**2 / 2 * leverages / (1 - leverages)
    """,
    right="If either part is near zero, so is the product. Influence takes both.",
)
def cooks_distance() -> Key:
    return Function(
        lambda z, pull: z**2 / 2 * pull / (1 - pull),
        cases=[(np.array([0.5, -1.5, 2.4]), np.array([0.1, 0.6, 0.25]))],
        mistakes={
            "The residual has not been squared. A distance cannot be negative.": (
                lambda z, pull: z / 2 * pull / (1 - pull)
            ),
            "That has not been divided by the number of coefficients.": (
                lambda z, pull: z**2 * pull / (1 - pull)
            ),
            "That divides by 1, and then subtracts the leverage. 1 − h needs brackets.": (
                lambda z, pull: z**2 / 2 * pull - pull
            ),
            "That leaves out the division by 1 − h.": lambda z, pull: z**2 / 2 * pull,
        },
    )


@exercise(
    "4.8",
    hints=[
        "`h.influence` takes a model, and gives a table with a row for each household.",
        "Take the `.max()` of its `cooks_d` column.",
    ],
    solution="""
        largest_distance = h.influence(food_model)["cooks_d"].max()
    """,
    right="That is the richest household, and it is far beyond the rule of thumb.",
)
def most_influential_household() -> Key:
    engel, abalone = h.load("engel"), h.load("abalone")
    key = cooks_distance_key(engel["income"], engel["foodexp"])
    of_abalone = cooks_distances(abalone["height"], abalone["rings"]).max()
    return Number(
        key.value, {**key.mistakes, "That is the abalone's. Use `food_model`.": of_abalone}
    )


@exercise(
    "4.9",
    hints=[
        "Why were we willing to leave out the abalone? Was it the size of its residual?",
        "What usually happens to R² when the worst-fitting row goes, even if the row is sound?",
    ],
    solution="""
        # A large residual is a reason to look. Only what you find is a reason to delete.
        answer = "a"
    """,
    right="The sale may be a typing slip, or it may be the most informative row that you have.",
)
def deleting_an_outlier() -> Key:
    return Choice(
        "a",
        b=mistakes.DELETED_FOR_DISTANCE,
        c="Dropping the worst-fitting row nearly always raises R², even when the row is sound.",
        d="A row that is shown to be wrong, like the abalone's, should be corrected or left out.",
    )


@exercise(
    "4.10",
    hints=[
        "Follow the cell above, by hand or with statsmodels. The rows are now the cars.",
        "`het_breuschpagan(car_model.resid, car_model.model.exog)` gives the statistic first.",
    ],
    solution="""
        with_squares = cars.assign(squared=car_model.resid**2)
        cars_statistic = len(cars) * h.fit("squared ~ horsepower", with_squares).rsquared
    """,
    right="Its p-value is about 0.003. A bend can set this test off too, so look at the plot.",
)
def breusch_pagan_of_cars() -> Key:
    cars = h.load("cars")
    x, y, n = cars["horsepower"], cars["mpg"], len(cars)
    share = np.corrcoef(x, line_residuals(x, y) ** 2)[0, 1] ** 2
    return Number(
        n * share,
        {
            N_OF_THE_HOUSEHOLDS: len(h.load("engel")) * share,
            "That is the second line's R². It has still to be multiplied by n.": share,
            "That has the R² of `car_model`. Fit a second line, to the squared residuals.": (
                n * x.corr(y) ** 2
            ),
            "That line was fitted to the residuals themselves. Square them first.": 0.0,
            "That is the p-value. The statistic comes before it.": stats.chi2.sf(n * share, 1),
        },
    )


@exercise(
    "4.11",
    hints=[
        'Fit `"mpg ~ horsepower"` to `cars` with `smf.ols`, as in the cell above.',
        'Pass `cov_type="HC3"` to `.fit`, and read the slope\'s entry in `.bse`.',
    ],
    solution="""
        robust_cars = smf.ols("mpg ~ horsepower", data=cars).fit(cov_type="HC3")
        robust_se = robust_cars.bse["horsepower"]
    """,
    right="It is a little larger than the ordinary one. The line is still the wrong shape.",
)
def robust_error_of_cars() -> Key:
    cars = h.load("cars")
    return robust_error_key(cars["horsepower"], cars["mpg"])


@exercise(
    "4.12",
    hints=[
        "Name the plot that each line draws.",
        "What is a fitted value plus its residual?",
    ],
    solution="""
        # Fitted plus residual is the observed y, so that line plots residuals against y.
        answer = "c"
    """,
    right="That is y in disguise, and residuals rise with y even in a perfect model.",
)
def find_the_error() -> Key:
    return Choice(
        "c",
        a="That line is sound: standardized residuals show the same patterns as raw ones.",
        b="That line is sound: it is the scale-location plot.",
        d="That line is sound: standardized residuals belong on the diagonal.",
    )
