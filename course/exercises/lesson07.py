"""Exercises for lesson 7, multiple regression."""

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Choice, Function, Key, Number, mistakes
from course.answers.numbers import Vector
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
        "`np.column_stack` sets columns side by side, and `np.linalg.solve` does the rest.",
    ],
    solution="""
        def two_predictors(x1, x2, y):
            design = np.column_stack([np.ones(len(y)), x1, x2])
            return np.linalg.solve(design.T @ design, design.T @ y)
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
        a="That describes the simple slope, which lets area vary too. Flats with more rooms are "
        "usually larger, and may well cost more.",
        b="A slope is in the units of y, which are euros. Percentages need the log of y.",
        d="This slope does not let the area grow. What area adds is in its own coefficient.",
    )


@exercise(
    "7.3",
    hints=[
        'Fit `"height ~ father + mother + nkids"` to `few`, and add up the squared residuals.',
        "Count every coefficient that was estimated, and take that many from n.",
    ],
    solution="""
        few_model = h.fit("height ~ father + mother + nkids", few)
        few_s_squared = (few_model.resid**2).sum() / (12 - 3 - 1)
    """,
    right="Four coefficients use up a third of these rows, so here the divisor matters.",
)
def variance_with_three_slopes() -> Key:
    few = children("M").iloc[::40]
    key = multiple_variance_key(few[["father", "mother", "nkids"]], few["height"])
    ss_res = key.value * (len(few) - 3 - 1)
    slips = {
        "That is SS_res. Divide it by its degrees of freedom.": ss_res,
        mistakes.INTERCEPT_IN_K: ss_res / (len(few) - 4 - 1),
        "That uses the lesson's `n` and `k`. This model has other rows and other predictors.": (
            ss_res / (len(children("M")) - 2 - 1)
        ),
    }
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "7.4",
    hints=[
        "To hold a variable fixed, put it in the model.",
        'Fit `"strength ~ superplasticizer + water + cement"`.',
    ],
    solution="""
        additive_model = h.fit("strength ~ superplasticizer + water + cement", concrete)
        additive_slope = additive_model.params["superplasticizer"]
    """,
    right="The simple slope is larger, since mixes with the additive also tend to have less water.",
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
    return Number(key.value, {**key.mistakes, **other_models})


@exercise(
    "7.5",
    hints=[
        "A longer time means a slower car. Which plot compares cars of equal power?",
        "For the left plot to fall, what must heavy cars have that makes up for their weight?",
    ],
    solution="""
        # At equal power the heavier car is slower. Horsepower is a confounder: heavy cars
        # have so much more of it that, taken as they come, they are quicker.
        answer = "a"
    """,
    right="Horsepower is the confounder, and it is strong enough to turn the sign.",
)
def read_an_added_variable_plot() -> Key:
    return Choice(
        "a",
        b="That reads the left plot as if power were held fixed. Only the right plot holds it so.",
        c="Then heavy cars would be slower on both counts, and the left plot would rise too.",
        d="Then the line in the added-variable plot, on the right, would be level.",
    )


@exercise(
    "7.6",
    hints=[
        "Five centimetres for each *what* of fertiliser?",
        "Suppose that sunlight was in hours. What would its slope be per day of sunlight?",
    ],
    solution="""
        # Each slope is per unit of its own predictor, and either could be made the larger
        # by a change of unit.
        answer = "d"
    """,
    right="Multiply each slope by a comparable change, and only then compare.",
)
def five_against_two() -> Key:
    return Choice(
        "d",
        a=mistakes.RANKED_RAW_COEFFICIENTS,
        b="Significance says that a slope is not zero. It does not put two slopes on one scale.",
        c="A small slope can hide a large effect, but it need not. Size alone settles nothing.",
    )


@exercise(
    "7.7",
    hints=[
        "Multiply each slope by the standard deviation of its own column.",
        "A large fall counts as much as a large rise.",
    ],
    solution="""
        car_slopes = h.fit("mpg ~ weight + year + acceleration", cars).params.drop("Intercept")
        car_effects = car_slopes * cars[car_slopes.index].std()
        strongest = car_effects.abs().idxmax()
    """,
    right="It has the smallest coefficient of the three, because a pound is so small a step.",
)
def strongest_predictor() -> Key:
    return largest_effect_key(*_car_model())


@exercise(
    "7.8",
    hints=[
        'Take the coefficient of `year` from `"mpg ~ weight + year + acceleration"`.',
        'Multiply it by `cars["year"].std()`.',
    ],
    solution="""
        car_model = h.fit("mpg ~ weight + year + acceleration", cars)
        year_effect = car_model.params["year"] * cars["year"].std()
    """,
    right="Later cars go further on a gallon, even at the same weight and acceleration.",
)
def effect_of_the_year() -> Key:
    return effect_per_sd_key(*_car_model(), "year")


@exercise(
    "7.9",
    hints=[
        "The slope is per pound. How many pounds is the engineer's step?",
        "A kilogram is more than a pound, so the step is more than a hundred pounds.",
    ],
    solution="""
        car_model = h.fit("mpg ~ weight + year + acceleration", cars)
        weight_effect = car_model.params["weight"] * 100 / 0.4536
    """,
    right="A step that people can picture says more than a coefficient with two leading zeros.",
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
        # Only age and weight are held fixed. Anything else that goes with coffee and
        # affects the heart is still mixed into the slope.
        answer = "b"
    """,
    right="The survey shows an association. A cause needs an experiment, or a further argument.",
)
def coffee() -> Key:
    return Choice(
        "b",
        a="It has dealt with those two. A variable outside the model is not held fixed.",
        c="A p-value speaks only of chance. An association made by a confounder is no accident, "
        "so it can have a tiny p-value.",
        d="A larger sample would estimate the same confounded slope more precisely.",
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
