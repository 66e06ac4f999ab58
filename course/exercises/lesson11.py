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
        "That slope should be 0.1357. Add the coefficient of `flipper:species[T.Gentoo]` to it.",
    ],
    solution="""
        # Fit a slope for each species. Adelie is the base.
        bills = h.fit("bill_length_mm ~ flipper * species", penguins).params
        # The main effect of flipper is the Adelies' slope.
        adelie_slope = bills["flipper"]  # = 0.13565
        # The interaction is how much steeper the Gentoos' line is.
        extra_slope = bills["flipper:species[T.Gentoo]"]  # = 0.17763
        # Add the two.
        gentoo_slope = adelie_slope + extra_slope  # = 0.31328
    """,
    right="A group's slope is the base's slope plus its own interaction term. These lines mix "
    "males with females, though. With sex in the model the slopes are all smaller, and "
    "closer together.",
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
        "The interaction is the new seed's slope minus the slope of the base, which is 0.5.",
    ],
    solution="""
        # Each slope is the line's rise over its run of 10.
        old_slope = (7 - 2) / 10  # = 0.5
        new_slope = (19 - 4) / 10  # = 1.5
        # The interaction is the new seed's slope minus that of the base.
        interaction_by_eye = new_slope - old_slope  # = 1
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
        "The interaction's coefficient should be −0.294, with a standard error of 2.92.",
    ],
    solution="""
        # Fit the model without the interaction, and with it.
        one_slope = h.fit("mass ~ flipper + sex", penguins)
        two_slopes = h.fit("mass ~ flipper * sex", penguins)
        # The males' slope differs from the females' by this many grams a millimetre.
        slope_gap = two_slopes.params["flipper:sex[T.male]"]  # = -0.29422
        # The F test asks whether chance could make such a gap.
        sex_p_value = h.compare(one_slope, two_slopes)["p_value"]  # = 0.91992
    """,
    right="This model shows no sign that the slopes differ. That does not prove them equal, and "
    "it depends on leaving species aside: with species in the model, the p-value is 0.06.",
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
        "Between 0 and 210 millimetres, the gap should grow by 4,510 grams.",
    ],
    solution="""
        # The dummy's coefficient is the gap at a flipper length of 0.
        gap_at_0 = own_slopes.params["species[T.Gentoo]"]  # = -4166.1
        # The interaction is how much the gap grows with each millimetre.
        growth = own_slopes.params["flipper:species[T.Gentoo]"]  # = 21.477
        # Go from 0 to 210 millimetres.
        gap_at_210 = gap_at_0 + growth * 210  # = 343.95
    """,
    right="With an interaction, always say where a gap between groups was measured. At this "
    "length the Adelies are males and the Gentoos mostly females; with sex held fixed too, "
    "the gap is about 800 grams.",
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
        "As a trial, `slope_of_x1(1, 100, 2, 3)` should give 7.",
    ],
    solution="""
        def slope_of_x1(b1, b2, b3, x2):
            # The terms that hold x1 are b1 * x1 and b3 * x1 * x2.
            # Together they are (b1 + b3 * x2) * x1, so the bracket is the slope.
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
        "The model has weight in thousands of pounds, so the interaction's share should be −0.916.",
    ],
    solution="""
        # The main effect of year is its slope for a car that weighs nothing.
        gain_at_0 = by_year.params["year"]  # = 2.0405
        # The interaction is the change in that slope for each thousand pounds.
        per_thousand = by_year.params["weight:year"]  # = -0.45793
        # The model has weight in thousands, so 2,000 pounds is 2.
        yearly_gain = gain_at_0 + per_thousand * 2  # = 1.1246
    """,
    right="For a car twice as heavy, this model gives only about a fifth of a mile a year. The "
    "next section asks how much of that contrast to believe.",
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
    right="The slope of dose depends on age, which is what an interaction means.",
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
        "There is one product for each pairing of a colour dummy with one of the 4 cut dummies.",
    ],
    solution="""
        # Each category has one dummy fewer than it has levels.
        cut_dummies = 5 - 1  # = 4
        colour_dummies = 7 - 1  # = 6
        # There is a product for every pairing of one with the other.
        extra_coefficients = cut_dummies * colour_dummies  # = 24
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


@exercise(
    "11.12",
    hints=[
        "Plot `gas` against `temperature`, with the two winters told apart. Is the saving the "
        "same in every kind of week?",
        "Fit a model that lets the saving change with the temperature, look at its residuals, and "
        "predict a week at 0 degrees in each winter.",
        "Before the insulation, a week at 0 degrees should take about 6.9 thousand cubic feet.",
    ],
    solution="""
        # The two winters lie on two lines, which are not parallel.
        house = h.load("insulation")
        heating = h.fit("gas ~ temperature * period", house)
        h.plot_fit(heating)
        # The residuals bend a little, but a squared term hardly moves the answer.
        h.plot_residuals(heating)
        # Predict a freezing week in each winter.
        freezing = {"temperature": [0, 0], "period": ["Before", "After"]}
        gas_used = h.predict(heating, freezing)["fit"]
        gas_before = gas_used[0]  # = 6.8538
        gas_after = gas_used[1]  # = 4.7238
        # The saving is the gap between the two lines at that temperature.
        gas_saved = gas_before - gas_after  # = 2.13
    """,
    right="The saving is about 2.1 in a freezing week, and only about 1.2 at 8 degrees. The "
    "leaflet's figure averages over all weathers, and ignores that the second winter was "
    "colder. In logs the interaction disappears: the house burns about a third less in any "
    "week, and a third of a larger amount is a larger saving. The scale that matters to the "
    "gas company is cubic feet. This is one house over two winters, so it says little "
    "about other houses.",
)
def saving_in_a_freezing_week() -> Key:
    house = h.load("insulation")

    def gap_at_zero(formula: str) -> float:
        return h.fit(formula, house).params["period[T.Before]"]

    own_lines = h.fit("gas ~ temperature * period", house).params
    saving = own_lines["period[T.Before]"]
    return Number(
        saving,
        {
            "That is the gap between the two winters' means, whatever the weather.": (
                gap_at_zero("gas ~ period")
            ),
            "That comes from parallel lines, which give the same saving in every week. Plot the "
            "two winters, and see whether they are parallel.": (
                gap_at_zero("gas ~ temperature + period")
            ),
            "That is the gas that is still burned. How much less is it than before?": (
                own_lines["Intercept"]
            ),
        },
        within=0.28,
    )
