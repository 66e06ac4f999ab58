"""Exercises for lesson 11, interactions."""

import pandas as pd

import helpers as h
from course.answers import Choice, Function, Key, Number, mistakes
from course.keys.interactions import group_slope_key, slope_at_key

from .registry import exercise


def _penguins() -> pd.DataFrame:
    short = {"body_mass_g": "mass", "flipper_length_mm": "flipper"}
    return h.load("penguins").dropna().rename(columns=short)


@exercise(
    "11.1",
    hints=[
        "The coefficient of `flipper` is the slope for the base level.",
        "Add the coefficient of `flipper:species[T.Gentoo]` to it.",
    ],
    solution="""
        bills = h.fit("bill_length_mm ~ flipper * species", penguins).params
        gentoo_slope = bills["flipper"] + bills["flipper:species[T.Gentoo]"]
    """,
    right="That is more than twice the slope among Adelies.",
)
def slope_of_a_group() -> Key:
    birds = _penguins()
    return group_slope_key(
        birds["flipper"], birds["bill_length_mm"], birds["species"], "Gentoo", "Adelie"
    )


@exercise(
    "11.2",
    hints=[
        "Find the slope of each line, as its rise divided by its run.",
        "The interaction is the new seed's slope minus the slope of the base.",
    ],
    solution="""
        old_slope = (7 - 2) / 10
        new_slope = (19 - 4) / 10
        interaction_by_eye = new_slope - old_slope
    """,
    right="Each unit of fertiliser does that much more for the new seed than for the old.",
)
def interaction_from_a_plot() -> Key:
    old, new = (7 - 2) / 10, (19 - 4) / 10
    return Number(
        new - old,
        {
            "That is the new seed's whole slope. The interaction is a difference.": new,
            "That is the old seed's slope, which is the main effect of fertiliser.": old,
            "That is the gap where fertiliser is 0, which is the main effect of seed.": 4 - 2,
            "That is the gap at the right-hand edge. Compare the slopes.": 19 - 7,
            "That is the difference between the rises. Divide by the run.": (19 - 4) - (7 - 2),
            "That is the ratio of the slopes. The model adds, so take their difference.": new / old,
        },
    )


@exercise(
    "11.3",
    hints=[
        "Fit `mass ~ flipper * sex`. Which row is the interaction?",
        "Read the row with the colon, or give the additive model and this one to `h.compare`.",
    ],
    solution="""
        one_slope = h.fit("mass ~ flipper + sex", penguins)
        two_slopes = h.fit("mass ~ flipper * sex", penguins)
        sex_p_value = h.compare(one_slope, two_slopes)["p_value"]
    """,
    right="There is no sign that the slopes differ, so parallel lines will do for the sexes.",
)
def p_for_an_interaction() -> Key:
    model = h.fit("mass ~ flipper * sex", _penguins())
    term = "flipper:sex[T.male]"
    return Number(
        model.pvalues[term],
        {
            "That tests the main effect of sex: the gap at a flipper length of 0.": (
                model.pvalues["sex[T.male]"]
            ),
            "That is the t statistic. The question asks for its p-value.": model.tvalues[term],
            "That is F. The question asks for its p-value.": model.tvalues[term] ** 2,
            mistakes.ONE_SIDED_P: model.pvalues[term] / 2,
        },
    )


@exercise(
    "11.4",
    hints=[
        "The gap starts at the dummy's coefficient, and changes with each millimetre of flipper.",
        "Add the dummy's coefficient to the interaction coefficient times the flipper length.",
    ],
    solution="""
        estimates = own_slopes.params
        gap_at_210 = estimates["species[T.Gentoo]"] + estimates["flipper:species[T.Gentoo]"] * 210
    """,
    right="With an interaction, a gap between groups always needs an 'at' after it.",
)
def gap_at_a_length() -> Key:
    birds = _penguins()
    own = h.fit("mass ~ flipper * species", birds).params
    at_zero, extra_slope = own["species[T.Gentoo]"], own["flipper:species[T.Gentoo]"]
    return Number(
        at_zero + extra_slope * 210,
        {
            mistakes.MAIN_EFFECT_AS_AVERAGE: at_zero,
            "That is the gap at 205 millimetres. It goes on growing.": at_zero + extra_slope * 205,
            "That is how much the gap grows from a length of 0. Where did it start?": (
                extra_slope * 210
            ),
            "That uses the Gentoos' whole slope. The Adelie line rises too.": (
                at_zero + (extra_slope + own["flipper"]) * 210
            ),
            "That is from the parallel model, whose gap is the same at every length.": (
                h.fit("mass ~ flipper + species", birds).params["species[T.Gentoo]"]
            ),
        },
    )


@exercise(
    "11.5",
    hints=[
        "Write down the slope of price. What does it depend on?",
        "At what amount of advertising is that slope equal to the main effect alone?",
    ],
    solution="""
        # The main effect is the slope of price where advertising is 0. The interaction shows
        # that the slope is different elsewhere, so price matters, and its term stays.
        answer = "b"
    """,
    right="Centre the advertising, and that p-value may change completely while the fit does not.",
)
def main_effect_without_a_star() -> Key:
    return Choice(
        "b",
        a=mistakes.MAIN_EFFECT_AS_AVERAGE,
        c="Whether it rises depends on where the zero of advertising happens to be.",
        d="The interaction has a test of its own, which it passed.",
    )


@exercise(
    "11.6",
    hints=[
        "Which terms of the model hold x₁?",
        "Take x₁ out of those two terms as a common factor. The slope is what multiplies it.",
    ],
    solution="""
        def slope_of_x1(b1, b2, b3, x2):
            return b1 + b3 * x2
    """,
    right="`b2` is not needed. It raises or lowers the line, and does not tilt it.",
)
def slope_function() -> Key:
    return Function(
        lambda b1, b2, b3, x2: b1 + b3 * x2,
        cases=[(2.0, 5.0, 0.5, 3.0), (-1.5, 0.25, 4.0, -2.0)],
        mistakes={
            mistakes.MAIN_EFFECT_AS_AVERAGE: lambda b1, b2, b3, x2: b1,
            mistakes.INTERACTION_AS_SLOPE: lambda b1, b2, b3, x2: b3,
            "That is the slope where x₂ is 1. It should work for any x₂.": (
                lambda b1, b2, b3, x2: b1 + b3
            ),
            "That starts from the main effect of x₂. Start from that of x₁.": (
                lambda b1, b2, b3, x2: b2 + b3 * x2
            ),
            "The term `b2 * x2` holds no x₁, so it is no part of this slope.": (
                lambda b1, b2, b3, x2: b1 + (b2 + b3) * x2
            ),
        },
    )


@exercise(
    "11.7",
    hints=[
        "The slope of year is its main effect, plus the interaction times the weight.",
        "The model has weight in thousands of pounds.",
    ],
    solution="""
        yearly_gain = by_year.params["year"] + by_year.params["weight:year"] * 2
    """,
    right="For a car twice as heavy, the same sum gives only about a fifth of a mile a year.",
)
def slope_of_year() -> Key:
    cars = h.load("cars")
    key, in_pounds = (
        slope_at_key(cars["year"], cars["weight"] / 1000, cars["mpg"], at) for at in (2, 2000)
    )
    units = {"That puts in pounds. The model has weight in thousands of pounds.": in_pounds.value}
    return Number(key.value, {**key.mistakes, **units})


@exercise(
    "11.8",
    hints=[
        "An interaction is a statement about a slope.",
        "Look for the finding in which the effect of one predictor changes with the other.",
    ],
    solution="""
        # Only here does the slope of dose depend on age.
        answer = "c"
    """,
    right="The slope of dose depends on age, and that is all that an interaction means.",
)
def when_to_interact() -> Key:
    return Choice(
        "c",
        a=mistakes.INTERACTION_AS_CORRELATION,
        b="That is an effect of age, which parallel lines can show.",
        d="Both can matter a great deal, and still simply add.",
    )


@exercise(
    "11.9",
    hints=[
        "How many dummies does each category have?",
        "There is one product for each pairing of a cut dummy with a colour dummy.",
    ],
    solution="""
        extra_coefficients = (5 - 1) * (7 - 1)
    """,
    right="One asterisk in the formula more than triples the size of the model.",
)
def count_the_products() -> Key:
    cuts, colours = 5, 7
    return Number(
        (cuts - 1) * (colours - 1),
        {
            "That is every combination, or all the coefficients of the larger model. "
            "How many of them are new?": cuts * colours,
            "That is all the slopes of the larger model. How many of them are new?": (
                cuts * colours - 1
            ),
            "That adds the two numbers of dummies, which counts the main effects.": (
                cuts + colours - 2
            ),
            "It is one term in the formula, but it makes a column for each pair of dummies.": 1,
        },
    )


@exercise(
    "11.10",
    hints=[
        "Write out the line for d = 0, and then the line for d = 1.",
        "In the graduates' line, two terms hold x.",
    ],
    solution="""
        # Graduates gain 1.5 + 0.5 = 2 a year. The 0.5 is how much more that is than the base.
        answer = "d"
    """,
    right="Graduates gain 2 a year. The interaction is only the difference between the slopes.",
)
def find_the_error() -> Key:
    return Choice(
        "d",
        a="That line is sound: with d = 0, only the main effect of x is left.",
        b="That line is sound: the dummy's coefficient is the gap where x is 0.",
        c="That line is sound: the gap is 4 + 0.5x.",
    )


@exercise(
    "11.11",
    hints=[
        "The model needs a product, and two other terms.",
        "A colon makes only the product. What does `*` make?",
    ],
    solution="""
        # The * stands for horsepower + weight + horsepower:weight.
        answer = "a"
    """,
    right="The asterisk brings both main effects with it.",
)
def choose_the_formula() -> Key:
    return Choice(
        "a",
        b="A colon makes the product alone. Both main effects are missing.",
        c="With no main effect of weight, all the lines must meet where horsepower is 0.",
        d=mistakes.INTERACTION_AS_CORRELATION,
    )
