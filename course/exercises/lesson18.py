"""Exercises for lesson 18, curves."""

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Choice, Function, Key, Number
from course.answers.numbers import Vector
from course.keys.curves import lack_of_fit_key, later_slope_key, partial_residual_key

from .registry import exercise


def _spline(x: str, df: int) -> str:
    return f"cr({x}, df={df}, constraints='center')"


@exercise(
    "18.1",
    hints=[
        "Start from the ordinary residual, and add back what the model credits to cement.",
        "The residual is −3.5, and this test has 60 more cement than the mean.",
    ],
    solution="""
        # The residual is observed minus fitted.
        row_residual = 41 - 44.5  # = -3.5
        # Cement's part is its slope times the distance from its mean.
        cement_part = 0.12 * (340 - 280)  # = 7.2
        # Put that part back.
        row_partial = row_residual + cement_part  # = 3.7
    """,
    right="The point lies 3.5 below the model's line, just as its residual lies 3.5 below zero.",
)
def a_partial_residual() -> Key:
    return partial_residual_key(41 - 44.5, slope=0.12, x=340, mean=280)


@exercise(
    "18.2",
    hints=[
        "The larger model gives each year a level of its own, with `C(year)`.",
        "Pass the two models to `h.compare`. The larger has 11 more coefficients.",
    ],
    solution="""
        # The shape on trial, and a separate mean for each year.
        year_cars = h.load("cars")
        year_line = h.fit("mpg ~ year", year_cars)
        year_means = h.fit("mpg ~ C(year)", year_cars)
        # What the separate means gain, for each of their 11 extra coefficients.
        gain_each = (year_line.ssr - year_means.ssr) / 11  # = 200.8
        # Compare that with the pure error's variance.
        year_f = gain_each / year_means.scale  # = 5.603
    """,
    right="That is far above 1, so the yearly means do not lie on a line. The test does not say "
    "what shape they have. For that, plot them.",
)
def lack_of_fit_in_year() -> Key:
    cars = h.load("cars")
    line, means = h.fit("mpg ~ year", cars), h.fit("mpg ~ C(year)", cars)
    key = lack_of_fit_key(line.ssr, means.ssr, len(cars), levels=cars["year"].nunique())
    return Number(
        key.value,
        {
            **key.mistakes,
            "That tests the line against no slope at all. Test it against a level for each "
            "year.": line.fvalue,
            "That tests the yearly levels against one overall mean. Test them against the "
            "line.": means.fvalue,
        },
    )


@exercise(
    "18.3",
    hints=[
        "The test needs scatter among rows with the same x. Which plans give that?",
        "It also needs means that could fail to lie on a line.",
    ],
    solution="""
        # Repeats give the pure error, and four means need not lie on a line.
        answer = "c"
    """,
    right="That leaves 8 degrees of freedom for pure error, and 2 for lack of fit.",
)
def a_plan_for_the_test() -> Key:
    return Choice(
        "c",
        a="A level for each temperature would fit every point, and leave no pure error.",
        b="A line passes through any two means, so it could never show a lack of fit.",
        d="That measures the pure error well, but no line can be fitted at one temperature.",
    )


@exercise(
    "18.4",
    hints=[
        "Make a column that is 0 up to 3,000 pounds, and counts the pounds beyond.",
        "That column's coefficient is a change of slope. What does it change?",
        "Below the knot, the slope is −10.8 for each thousand pounds.",
    ],
    solution="""
        # The new column counts the pounds beyond the knot.
        weighed = cars.assign(excess=np.maximum(cars["weight"] - 3000, 0))
        two_pieces = h.fit("mpg ~ weight + excess", weighed)
        # The slope below the knot, and its change there, for a thousand pounds.
        light_slope = 1000 * two_pieces.params["weight"]  # = -10.75
        slope_change = 1000 * two_pieces.params["excess"]  # = 5.368
        # Beyond the knot, both apply.
        heavy_slope = light_slope + slope_change  # = -5.386
    """,
    right="The line is about half as steep among the heavy cars as among the light ones. With "
    "`year` held fixed, it is only about a third as steep.",
)
def slope_beyond_the_knot() -> Key:
    cars = h.load("cars")
    cars = cars.assign(excess=np.maximum(cars["weight"] - 3000, 0))
    _, light, change = 1000 * h.fit("mpg ~ weight + excess", cars).params
    apart = h.fit("mpg ~ weight", cars[cars["weight"] > 3000]).params["weight"]
    key = later_slope_key(light, change)
    unjoined = "That fits the heavy cars by themselves, so the pieces need not meet."
    return Number(key.value, {**key.mistakes, unjoined: 1000 * apart})


@exercise(
    "18.5",
    hints=[
        "Begin with the first line, and add something that is 0 up to the knot.",
        "`np.maximum(x - knot, 0)` is the distance beyond the knot. What multiplies it?",
    ],
    solution="""
        def bent_line(x, intercept, first, second, knot):
            # The distance beyond the knot, which is 0 before it.
            beyond = np.maximum(x - knot, 0)
            # The first slope goes on acting, so add only the change.
            return intercept + first * x + (second - first) * beyond
    """,
    right="Add one such term for each knot, and the line can bend as often as you like.",
)
def a_bent_line() -> Key:
    def bent(x: Vector, intercept: float, first: float, second: float, knot: float) -> Vector:
        return intercept + first * np.minimum(x, knot) + second * np.maximum(x - knot, 0)

    return Function(
        bent,
        cases=[(np.arange(7.0), 1.0, 2.0, -0.5, 3.0), (np.array([1.0, 4, 9]), 5.0, -1.0, 3.0, 2.5)],
        mistakes={
            "Beyond the knot, that has both slopes added together. The new column's coefficient "
            "is the change of slope.": lambda x, a, b, c, k: bent(x, a, b, b + c, k),
            "That jumps at the knot. The second piece must start where the first one ends.": (
                lambda x, a, b, c, k: a + np.where(x > k, c, b) * x
            ),
            "That is one straight line. The distance beyond the knot must be 0 before it.": (
                lambda x, a, b, c, k: a + b * x + (c - b) * (x - k)
            ),
        },
    )


@exercise(
    "18.6",
    hints=[
        "Count the entries of `columns`, before the loop and in it.",
        "With 3 knots, `X` had 7 columns.",
    ],
    solution="""
        # A cubic has four coefficients, and each knot adds one.
        coefficient_count = 4 + 5  # = 9
    """,
    right="Six separate cubics would need 24. Joining them smoothly saves three at each knot.",
)
def counting_coefficients() -> Key:
    return Number(
        4 + 5,
        {
            "That leaves out the intercept.": 3 + 5,
            "That is for six separate cubics. The joins leave each new piece only one freedom.": 4
            * 6,
            "That is for straight pieces. The cubic has a square and a cube too.": 2 + 5,
            "That counts only the knots' columns. Add those of the cubic that we start from.": 5,
        },
    )


@exercise(
    "18.7",
    hints=[
        "We built one curve from two sets of columns. Did their coefficients agree?",
        "Can one column of a spline change while the others stay fixed?",
    ],
    solution="""
        # Other columns would give the same curve, with other signs and other stars.
        answer = "b"
    """,
    right="Draw the curve to see where it falls, and test its columns together.",
)
def one_coefficient() -> Key:
    return Choice(
        "b",
        a="A coefficient is not the slope of one piece. Several columns act at every age.",
        c="The columns are one term. For a simpler curve, lower `df` and make them all afresh.",
        d="That takes an F test of the whole spline against the line.",
    )


@exercise(
    "18.8",
    hints=[
        'The formula is `"mpg ~ year + " + spline("weight", 4)`.',
        "Predict for two cars of the same year, and subtract the lighter from the heavier.",
        "In the year 76, the lighter car is predicted at 31.5.",
    ],
    solution="""
        # Fit the curve.
        by_weight = h.fit("mpg ~ year + " + spline("weight", 4), cars)
        # Predict two cars that differ only in weight. Any year gives the same gap.
        pair = h.predict(by_weight, {"weight": [2000, 2500], "year": [76, 76]})
        lighter = pair["fit"][0]  # = 31.47
        heavier = pair["fit"][1]  # = 25.98
        weight_cost = heavier - lighter  # = -5.49
    """,
    right="A curve has no single slope, so say between which two values you compared.",
)
def reading_a_curve() -> Key:
    cars, pair = h.load("cars"), pd.DataFrame({"weight": [2000, 2500], "year": 76})

    def change(predictors: str) -> float:
        lighter, heavier = h.fit(f"mpg ~ {predictors}", cars).predict(pair)
        return heavier - lighter

    return Number(
        change(f"year + {_spline('weight', 4)}"),
        {
            "That is from a straight line in weight. Use the spline.": change("year + weight"),
            "That leaves `year` out of the model.": change(_spline("weight", 4)),
            "That is from a spline with `df=5`.": change(f"year + {_spline('weight', 5)}"),
        },
    )


@exercise(
    "18.9",
    hints=[
        "Which row of the table was measured on rows that the curves had not seen?",
        "For an error, lower is better. The straight line's is 6.3.",
    ],
    solution="""
        # The cubic has the lowest error on held-out rows.
        chosen_degree = 3
    """,
    right="The higher degrees fit their own rows better, and predict new ones worse.",
)
def choosing_a_degree() -> Key:
    return Number(
        3,
        {
            "That has the highest R², as the highest degree always does. See how it predicts.": 9,
            "That has the highest adjusted R², which is easy to please and knows nothing of how "
            "a polynomial behaves between and beyond the points.": 5,
            "Simplicity settles close scores, but a higher degree predicts clearly better.": 2,
            "The straight line misses a bend that cross-validation confirms.": 1,
        },
    )


@exercise(
    "18.10",
    hints=[
        "The formula divides by the power, so 0 needs an `if` of its own.",
        "What does the transform approach as the power approaches 0?",
    ],
    solution="""
        def box_cox(y, power):
            # At 0 the formula is 0 / 0, and its limit is the log.
            if power == 0:
                return np.log(y)
            return (y**power - 1) / power
    """,
    right="Dividing by the power also keeps the values in their order when it is negative.",
)
def the_transform() -> Key:
    y = np.array([0.5, 2, 9])
    return Function(
        lambda y, p: (y**p - 1) / p if p else np.log(y),
        cases=[(y, 0.5), (y, -1.0), (y, 0.0), (y, 2.0)],
        mistakes={
            "That is the bare power. Subtract 1, and divide by the power.": (
                lambda y, p: y**p if p else np.log(y)
            ),
            "That divides only the 1 by the power. Put brackets around the top.": (
                lambda y, p: y**p - 1 / p if p else np.log(y)
            ),
            "At 0 the limit is the natural log, and not the log to base 10.": (
                lambda y, p: (y**p - 1) / p if p else np.log10(y)
            ),
        },
    )


@exercise(
    "18.11",
    hints=[
        "Plot the readings, and draw each curve that you try on top of them.",
        "Compare several values of `df` by cross-validation. Then predict on a fine grid of times.",
        "A good curve has a cross-validated RMSE of about 23.",
    ],
    solution="""
        # Score splines of growing flexibility.
        helmets = h.load("helmets")
        for slopes in range(3, 13):
            trial = "acceleration ~ " + spline("time", slopes)
            print(slopes, h.cross_validate(trial, helmets)["rmse"])
        # The scores level off from about 8. Draw that curve on the readings.
        crash = h.fit("acceleration ~ " + spline("time", 8), helmets)
        h.plot_fit(crash)
        plt.show()
        # Find its lowest point.
        moments = pd.DataFrame({"time": np.linspace(3, 57, 500)})
        lowest_mean = crash.predict(moments).min()  # = -123.6
    """,
    right="The head is still, plunges to about −120 near 21 milliseconds, and rebounds. The four "
    "slopes that were plenty for concrete find only half of that plunge, and cross-validation "
    "asks for about eight. The scatter is also tiny before the plunge and large after it, so "
    "the usual intervals around this curve should not be trusted.",
)
def the_depth_of_the_plunge() -> Key:
    helmets = h.load("helmets")
    moments = pd.DataFrame({"time": np.linspace(3, 57, 500)})

    def lowest(df: int) -> float:
        return h.fit(f"acceleration ~ {_spline('time', df)}", helmets).predict(moments).min()

    return Number(
        lowest(9),
        {
            "That is about the lowest single reading, which includes its own error. Estimate "
            "the mean, with a curve that does not chase single points.": (
                helmets["acceleration"].min()
            ),
            "That curve is far too stiff. Draw it on top of the readings.": lowest(4),
            "That curve cuts across the bottom of the dip. Does cross-validation prefer a more "
            "flexible one?": lowest(6),
        },
        within=10,
    )


@exercise(
    "18.12",
    hints=[
        "For each step, ask which of the children supply the evidence.",
        "What does a natural spline do beyond its last knot, and why?",
    ],
    solution="""
        # Past 12 the spline is straight by construction. Real children have a spurt, and stop.
        answer = "d"
    """,
    right="Cross-validation tested the curve only among the ages in the data.",
)
def find_the_error() -> Key:
    return Choice(
        "d",
        a="That step is sound: a bend shows more clearly in the residuals than in the data.",
        b="That step is sound: held-out rows show when more flexibility stops helping.",
        c="A spline should be tested whole. Choosing `df` first flatters the p-value a little, "
        "but another step has no support from the data at all.",
    )
