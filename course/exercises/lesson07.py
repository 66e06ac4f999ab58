"""Exercises for lesson 7, multiple regression."""

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Choice, Function, Key, Number, mistakes
from course.answers.numbers import Vector
from course.keys.adjusted import regress
from course.keys.line import least_squares
from course.keys.multiple import (
    effect_per_sd_key,
    largest_effect_key,
    multiple_variance_key,
    partial_slope_key,
    partial_slopes,
)
from course.samples import children

from .registry import exercise


def _car_model() -> tuple[pd.DataFrame, pd.Series]:
    cars = h.load("cars")
    return cars[["weight", "year", "acceleration"]], cars["mpg"]


@exercise(
    "7.1",
    hints=[
        "Build the design matrix first. What goes in its first column?",
        "`np.column_stack` sets columns side by side, and `np.linalg.solve` does the rest. Given "
        "the sons' fathers, mothers and heights, your function should return the lesson's 19.4, "
        "0.412 and 0.334.",
    ],
    solution="""
        def two_predictors(x1, x2, y):
            # The design matrix: a column of ones, then the two predictors.
            design = np.column_stack([np.ones(len(y)), x1, x2])
            # The two sides of the normal equations.
            left_side = design.T @ design
            right_side = design.T @ y
            # Solve them for the intercept and the two slopes.
            return np.linalg.solve(left_side, right_side)
    """,
    right="More predictors would need only more columns. The last line would stay the same.",
)
def normal_equations() -> Key:
    def solve(y: Vector, *columns: Vector) -> Vector:
        return np.linalg.lstsq(np.column_stack(columns), y)[0].astype(float)

    def one_at_a_time(x1: Vector, x2: Vector, y: Vector) -> list[float]:
        b1, b2 = least_squares(x1, y)[1], least_squares(x2, y)[1]
        return [y.mean() - b1 * x1.mean() - b2 * x2.mean(), b1, b2]

    x1, x2, y = np.array([[1.0, 2, 3, 4, 5, 6], [3, 1, 4, 4, 8, 5], [2, 4, 5, 4, 7, 8]])
    return Function(
        lambda x1, x2, y: solve(y, np.ones(len(y)), x1, x2),
        cases=[(x1, x2, y), (y[:5], x1[1:], x2[:5])],
        mistakes={
            mistakes.SIMPLE_FOR_PARTIAL: one_at_a_time,
            "That design matrix has no column of ones, so the model has no intercept.": (
                lambda x1, x2, y: solve(y, x1, x2)
            ),
            "Those are the right coefficients, but the slope of `x1` comes before that of `x2`.": (
                lambda x1, x2, y: solve(y, np.ones(len(y)), x2, x1)
            ),
            "Those are the right coefficients, but the intercept should come first.": (
                lambda x1, x2, y: solve(y, x1, x2, np.ones(len(y)))
            ),
        },
    )


@exercise(
    "7.2",
    hints=[
        "What else is in the model, and what happens to it when we read this slope?",
        "If the area stays the same, what must an extra room do to the size of the rooms?",
    ],
    solution="""
        # The area is held fixed, so an extra room means the same space cut up smaller.
        answer = "c"
    """,
    right="With the area fixed, more rooms means smaller rooms, so the sign is no surprise.",
)
def read_a_partial_slope() -> Key:
    return Choice(
        "c",
        a="That describes the simple slope, which lets area vary too. Apartments with more "
        "rooms are usually larger, and may well cost more.",
        b="A slope is in the units of y, which are euros. Percentages need the log of y.",
        d="This slope does not let the area grow. What area adds is in its own coefficient.",
    )


@exercise(
    "7.3",
    hints=[
        'Fit `"height ~ father + mother + nkids"` to `few`, and add up the squared residuals.',
        "SS_res should be 117.7. For the divisor, count every coefficient that was estimated, "
        "and take that many from the number of rows.",
    ],
    solution="""
        # Fit the model with three slopes to the 12 sons.
        few_model = h.fit("height ~ father + mother + nkids", few)
        # Add up the squared residuals.
        few_ss_res = (few_model.resid**2).sum()  # = 117.7
        # The degrees of freedom are n - k - 1.
        few_df = 12 - 3 - 1  # = 8
        # Divide the one by the other.
        few_s_squared = few_ss_res / few_df  # = 14.72
    """,
    right="Four coefficients use up a third of these rows, so here the divisor matters.",
)
def variance_with_three_slopes() -> Key:
    few = children("M").iloc[::40]
    key = multiple_variance_key(few[["father", "mother", "nkids"]], few["height"])
    ss_res = regress(few[["father", "mother", "nkids"]], few["height"]).ssr
    slips = {
        "That is SS_res. Divide it by its degrees of freedom.": ss_res,
        mistakes.INTERCEPT_IN_K: ss_res / (len(few) - 4 - 1),
        "That uses the lesson's `n` and `k`. This model has other rows and other predictors.": (
            ss_res / (len(children("M")) - 2 - 1)
        ),
        "That takes only three from n. Either `k` is still the lesson's 2, where this model has "
        "three slopes, or the intercept was not counted.": ss_res / (len(few) - 3),
    }
    general = {why: value for why, value in key.mistakes.items() if value not in slips.values()}
    return Number(key.value, {**general, **slips})


@exercise(
    "7.4",
    hints=[
        "To hold a variable fixed, put it in the model.",
        'Fit `"strength ~ superplasticizer + water + cement"` to `concrete`. The slope of '
        "`cement` should be 0.0746.",
    ],
    solution="""
        # To hold water and cement fixed, put them in the model.
        additive_model = h.fit("strength ~ superplasticizer + water + cement", concrete)
        # Pick out the additive's own slope.
        additive_slope = additive_model.params["superplasticizer"]  # = 0.7762
    """,
    right="Do not trust that slope yet. This model leaves out age, slag and fly ash, and the "
    "slope is far smaller when they are held fixed too.",
)
def the_additive() -> Key:
    mixes, name = h.load("concrete"), "superplasticizer"
    strength = mixes.pop("strength")
    key = partial_slope_key(mixes[[name, "water", "cement"]], strength, name)
    other_models = {
        f"That holds {said} fixed. The question names two ingredients.": (
            partial_slopes(mixes[columns], strength)[name]
        )
        for said, columns in [
            ("only water", [name, "water"]),
            ("only cement", [name, "cement"]),
            ("every other column", list(mixes)),
        ]
    }
    standard = mixes["age"] == 28
    at_28_days = partial_slopes(mixes.loc[standard, [name, "water", "cement"]], strength[standard])
    other_rows = {"That is for the tests in `standard`. Use all of `concrete`.": at_28_days[name]}
    return Number(key.value, {**key.mistakes, **other_models, **other_rows})


@exercise(
    "7.5",
    hints=[
        "A longer time means a slower car. Which plot compares cars of equal power?",
        "For the two plots to differ as they do, what must heavy cars have that makes up for "
        "their weight?",
    ],
    solution="""
        # The middle plot rises, so at equal power the heavier car is slower.
        # The left plot falls, so heavy cars must have enough extra power to
        # make them quicker than light cars in general.
        answer = "a"
    """,
    right="Horsepower is the confounder, and it is strong enough to turn the sign.",
)
def read_an_added_variable_plot() -> Key:
    return Choice(
        "a",
        b="Only the middle plot compares cars of equal power. Does the time rise or fall there?",
        c="Then heavy cars would be slower on both counts, and the left plot would rise too.",
        d="Then the added-variable plot, in the middle, would fall. A quicker car takes less time.",
    )


@exercise(
    "7.6",
    hints=[
        "Five centimetres for each *what* of fertiliser?",
        "Suppose that sunlight was in hours. What would its slope be per day of sunlight?",
    ],
    solution="""
        # Each slope is per unit of its own predictor, and either could be
        # made the larger by a change of unit.
        answer = "d"
    """,
    right="Multiply each slope by a comparable change, and only then compare.",
)
def five_against_two() -> Key:
    return Choice(
        "d",
        a="Changing the unit of height multiplies both slopes alike, so it changes no ranking.",
        b="Significance says that a slope is not zero. It does not put two slopes on one scale.",
        c="The intercept shifts every prediction alike. It says nothing of either slope.",
    )


@exercise(
    "7.7",
    hints=[
        "Multiply each slope by the standard deviation of its own column.",
        "A large fall counts as much as a large rise.",
    ],
    solution="""
        # Fit the model, and keep its three slopes.
        car_model = h.fit("mpg ~ weight + year + acceleration", cars)
        car_slopes = car_model.params.drop("Intercept")
        # Multiply each slope by its own predictor's standard deviation.
        car_effects = car_slopes * cars[["weight", "year", "acceleration"]].std()
        # Ignore the signs, and take the name of the largest.
        strongest = car_effects.abs().idxmax()
    """,
    right="It has the smallest coefficient of the three, because a pound is so small a step. It "
    "also comes first if you straighten the bend with logs.",
)
def strongest_predictor() -> Key:
    return largest_effect_key(*_car_model())


@exercise(
    "7.8",
    hints=[
        'Take the coefficient of `year` from `"mpg ~ weight + year + acceleration"`.',
        'It should be 0.7484. Multiply it by `cars["year"].std()`.',
    ],
    solution="""
        # The change in mpg for one model year, with the others held fixed.
        car_model = h.fit("mpg ~ weight + year + acceleration", cars)
        year_slope = car_model.params["year"]  # = 0.7484
        # The number of years in one standard deviation.
        year_sd = cars["year"].std()  # = 3.684
        # The change in mpg is the slope times the step.
        year_effect = year_slope * year_sd  # = 2.757
    """,
    right="Later cars go further on a gallon, even at the same weight and acceleration.",
)
def effect_of_the_year() -> Key:
    return effect_per_sd_key(*_car_model(), "year")


@exercise(
    "7.9",
    hints=[
        "The slope is per pound. How many pounds is the engineer's step?",
        "The step is 220.5 pounds. Multiply the slope by that.",
    ],
    solution="""
        # The change in mpg for one pound, with the others held fixed.
        car_model = h.fit("mpg ~ weight + year + acceleration", cars)
        per_pound = car_model.params["weight"]  # = -0.006554
        # The engineer's step of 100 kilograms, in pounds.
        pounds = 100 / 0.4536  # = 220.5
        # The change in mpg is the slope times the step.
        weight_effect = per_pound * pounds  # = -1.445
    """,
    right="That is an average. Because the relation bends, the loss is larger for a light car "
    "and smaller for a heavy one.",
)
def a_meaningful_step() -> Key:
    predictors, mpg = _car_model()
    slope, pound = partial_slopes(predictors, mpg)["weight"], 0.4536
    simple = least_squares(predictors["weight"], mpg)[1]
    return Number(
        slope * 100 / pound,
        {
            "That is for a hundred pounds. Convert the step first.": slope * 100,
            "That converts the wrong way. A kilogram is more than a pound.": slope * 100 * pound,
            "That is for a single kilogram. The step is a hundred of them.": slope / pound,
            mistakes.SIMPLE_FOR_PARTIAL: simple * 100 / pound,
            "The method is right, but the slope was rounded to a single digit. Take it from "
            "`.params`.": round(slope, 3) * 100 / pound,
        },
    )


@exercise(
    "7.10",
    hints=[
        "Which variables does a regression hold fixed?",
        "Fly ash looked harmful in a large sample. What changed our minds?",
    ],
    solution="""
        # Only age and weight are held fixed. Anything else that goes with
        # coffee and affects the heart is still mixed into the slope.
        answer = "b"
    """,
    right="The survey shows an association. A cause needs an experiment, or a further argument.",
)
def coffee() -> Key:
    return Choice(
        "b",
        a="The model holds those two fixed. What does it not hold fixed?",
        c="A tiny p-value in a large survey makes chance an unlikely explanation. What does a "
        "p-value not rule out?",
        d="A change of unit changes the size of a slope, but not its sign or its p-value.",
    )


@exercise(
    "7.11",
    hints=[
        "How many coefficients does this model estimate?",
        "Each coefficient has a column in the design matrix, and costs a degree of freedom.",
    ],
    solution="""
        # The divisor is n - k - 1 = 30 - 4 - 1 = 25.
        answer = "c"
    """,
    right="The divisor is n − k − 1, which is 25. The student's n − 2 is for one slope.",
)
def find_the_error() -> Key:
    return Choice(
        "c",
        a="That line is sound: a column for each predictor, and one of ones for the intercept.",
        b="That line is sound: it is the first of the normal equations.",
        d="That line is sound: a metre is a hundred times as long a step, so y moves a hundred "
        "times as far.",
    )


@exercise(
    "7.12",
    hints=[
        "Plot `score` against each of the other columns, and then `spending` against them.",
        "The test is optional. In a state where few pupils take it, which pupils do you suppose "
        "they are?",
        "Hold `percent_tested` fixed, and look at the residuals. With its log in the model, R² "
        "is 0.886.",
    ],
    solution="""
        # States that spend more also test a larger share of their pupils, and
        # where few are tested, it is the strongest who take the test.
        schools = h.load("schools")
        # Hold that share fixed. Its relation to the score bends, so take its log.
        school_model = h.fit("score ~ spending + log(percent_tested)", schools)
        # Read off the partial slope. Other shapes for the share are accepted too.
        spending_slope = school_model.params["spending"]  # = 11.13
    """,
    right="Hold `percent_tested` fixed, and the slope turns from −21 to between +8 and +12, "
    "whether you give that column a line, a log or a parabola. Where few pupils take the test "
    "they tend to be the strongest, and those states also spend less, so the share tested is "
    "a confounder. The positive slope is no proof of cause "
    "either: the table says nothing of family income, for example.",
)
def spending_on_schools() -> Key:
    schools = h.load("schools")

    def slope(*held_fixed: str) -> float:
        return partial_slopes(schools[["spending", *held_fixed]], schools["score"])["spending"]

    # The models that hold the share tested fixed run from a parabola in it to a straight line.
    schools["square"] = schools["percent_tested"] ** 2
    ends = slope("percent_tested", "square"), slope("percent_tested")
    return Number(
        np.mean(ends),
        {
            "That is about the columnist's own slope. Plot `score` against each column. Do the "
            "states differ in who takes the test?": slope(),
            "Salaries are most of what the money buys, so holding them fixed hides part of its "
            "effect. Look for a column that is not a result of spending.": slope("salary"),
            "That holds every column fixed. Teachers and their salaries are what the money buys, "
            "so they are mediators. Which column is not?": (
                slope("percent_tested", "salary", "pupils_per_teacher")
            ),
        },
        within=3.3,
    )
