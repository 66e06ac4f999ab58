"""Exercises for lesson 5, log transforms."""

from collections.abc import Callable

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Choice, Function, Key, Names, Number, mistakes
from course.answers.key import Diagnosis
from course.answers.numbers import Vector
from course.keys.adjusted import regress
from course.keys.line import least_squares
from course.keys.logs import (
    elasticity_key,
    log_slope_key,
    multiplied_x_key,
    percent_change_key,
    power_change_key,
)
from course.keys.uncertainty import line_residuals

from .registry import exercise

NOT_COMPOUNDED = (
    "That adds up the percentage for each unit, but percentages compound. Put the step inside the "
    "exponential."
)


def _life_on_log_income(year: int) -> Number:
    gapminder = h.load("gapminder")
    countries = gapminder[gapminder["year"] == year]
    return log_slope_key(countries["gdp_per_person"], countries["life_expectancy"])


@exercise(
    "5.1",
    hints=[
        "On a log scale, equal distances are equal *ratios*.",
        "Divide the larger income of each pair by the smaller.",
    ],
    solution="""
        # The gap between two logs is the log of their ratio.
        # The four ratios are 1.25, 2.5, 4 and 3.
        answer = "c"
    """,
    right="The smallest gap in dollars is the largest in logs, because it is the largest ratio.",
)
def distance_in_logs() -> Key:
    return Choice(
        "c",
        a="Those are the largest incomes, but one is only a quarter more than the other.",
        b="That is the widest gap in dollars. A log measures how many *times* larger one is.",
        d="That is a tripling, which is a long step in logs. Another pair has a larger ratio.",
    )


@exercise(
    "5.2",
    hints=[
        'Keep the rows with `gapminder["year"] == 1972`.',
        'Fit `"life_expectancy ~ log(gdp_per_person)"`, and take the second of its `.params`.',
        "There are 142 countries, and the intercept is −4.28.",
    ],
    solution="""
        # Keep the rows for 1972.
        earlier = gapminder[gapminder["year"] == 1972]
        # Fit the same formula to them, and look at its residuals.
        earlier_model = h.fit("life_expectancy ~ log(gdp_per_person)", earlier)
        h.plot_residuals(earlier_model, "fitted")
        plt.show()
        # Pick out the slope.
        slope_1972 = earlier_model.params["log(gdp_per_person)"]  # = 7.597
    """,
    right="The residuals are roughly level, but for a few rich oil states far below the line. "
    "A doubling of income went with much the same gain then as it did 35 years later.",
)
def slope_on_a_log() -> Key:
    key, gapminder = _life_on_log_income(1972), h.load("gapminder")
    other_rows = {
        "That is the slope for 2007. Choose the rows again from `gapminder`.": (
            _life_on_log_income(2007).value
        ),
        "That is fitted to all the years together. Keep one year's rows.": (
            log_slope_key(gapminder["gdp_per_person"], gapminder["life_expectancy"]).value
        ),
    }
    return Number(key.value, {**key.mistakes, **other_rows})


@exercise(
    "5.3",
    hints=[
        "Multiplying income by five adds a fixed amount to its log. How much?",
        "Multiply that amount by `slope`.",
        "The natural log of 5 is 1.609.",
    ],
    solution="""
        # Multiplying income by 5 adds log(5) to its log.
        log_step = np.log(5)  # = 1.609
        # Each unit of the log goes with `slope` more years.
        years_gained = slope * log_step  # = 11.59
    """,
    right="The model gives the same for any two countries whose incomes are in that ratio. Within "
    "one continent the gap is smaller.",
)
def five_times_the_income() -> Key:
    slope = _life_on_log_income(2007).value
    key = multiplied_x_key(slope, 5)
    slips = {
        "That stretches the rule for 1% over a change that is far from small. How far does log x "
        "move?": 400 * slope / 100,
        "That uses the slope for 1972. The question is about 2007.": (
            multiplied_x_key(_life_on_log_income(1972).value, 5).value
        ),
        "That counts five times as two and a half doublings. Two doublings already make four "
        "times.": 2.5 * multiplied_x_key(slope, 2).value,
    }
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "5.4",
    hints=[
        "First find the change in log y, and then the factor by which y is multiplied.",
        "The factor is `np.exp(slope * step)`. A factor of 1 is a change of 0%.",
    ],
    solution="""
        def percent_change(slope, step):
            # The change in log y.
            log_change = slope * step
            # Undo the log, to get the factor by which y is multiplied.
            factor = np.exp(log_change)
            # A factor of 1 is no change, and 0.75 is a fall of 25%.
            return 100 * (factor - 1)
    """,
    right="However large the step, this can never give a fall of more than 100%.",
)
def percent_change_function() -> Key:
    def slipped(slip: Diagnosis) -> Callable[[float, float], float]:
        return lambda slope, step: percent_change_key(slope, step).mistakes[slip]

    return Function(
        lambda slope, step: percent_change_key(slope, step).value,
        cases=[(0.2, 3.0), (-0.35, 2.0), (0.04, 1.0)],
        mistakes={
            **{slip: slipped(slip) for slip in percent_change_key(1, 1).mistakes},
            NOT_COMPOUNDED: lambda slope, step: 100 * np.expm1(slope) * step,
            "Check the parentheses: the 1 comes off the factor before you multiply by 100.": (
                lambda slope, step: 100 * np.exp(slope * step) - 1
            ),
            "That rounds the number e. `np.exp` keeps all of its digits.": (
                lambda slope, step: 100 * (2.718 ** (slope * step) - 1)
            ),
            "That is a proportion. Give it as a percentage.": (
                lambda slope, step: np.expm1(slope * step)
            ),
        },
    )


@exercise(
    "5.5",
    hints=[
        'The formula is `"log(mpg) ~ horsepower"`.',
        "Multiply the slope by the step, undo the log, and turn the factor into a percentage.",
        "Over 60 horsepower, the log of `mpg` changes by −0.4400.",
    ],
    solution="""
        # Fit the model, and look at its residuals.
        power_model = h.fit("log(mpg) ~ horsepower", cars)
        h.plot_residuals(power_model, "fitted")
        plt.show()
        # The change in log mpg over 60 horsepower.
        log_change = 60 * power_model.params["horsepower"]  # = -0.44
        # Undo the log, and turn the factor into a percentage.
        power_factor = np.exp(log_change)  # = 0.644
        economy_change = 100 * (power_factor - 1)  # = -35.6
    """,
    right="Treat it as a rough average, since these residuals still bend: the fall is steeper "
    "among small engines than among large ones. The next section has a better model for "
    "them. Nor is the fall all due to the engine: between cars of the same weight and year, it "
    "is only about 5% to 10%, depending on the model.",
)
def sixty_horsepower() -> Key:
    cars = h.load("cars")
    slope = least_squares(cars["horsepower"], np.log(cars["mpg"]))[1]
    key = percent_change_key(slope, 60)
    slips = {
        "That is for one horsepower. The step is sixty.": 100 * np.expm1(slope),
        NOT_COMPOUNDED: 60 * 100 * np.expm1(slope),
        "The method is right, but three decimals leave only one digit of so small a slope. Use it "
        "unrounded.": percent_change_key(round(slope, 3), 60).value,
    }
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "5.6",
    hints=[
        "An elasticity links a percentage to a percentage. Which variables must be logged?",
        'It is the slope of `"log(mpg) ~ log(horsepower)"`.',
        "With both variables in logs, the intercept is 6.96.",
    ],
    solution="""
        # An elasticity is the slope when both variables are logged.
        power_model = h.fit("log(mpg) ~ log(horsepower)", cars)
        # The residuals have lost their U, so we can read the slope.
        h.plot_residuals(power_model, "fitted")
        plt.show()
        power_elasticity = power_model.params["log(horsepower)"]  # = -0.8418
    """,
    right="A car with 1% more power goes a little under 1% less far on a gallon. But powerful "
    "cars are also heavy: among cars of the same weight and year, the elasticity is only "
    "about −0.16. Lesson 7 shows how to make such a comparison.",
)
def elasticity_of_economy() -> Key:
    cars = h.load("cars")
    return elasticity_key(cars["horsepower"], cars["mpg"])


@exercise(
    "5.7",
    hints=[
        "A rise of 40% multiplies the price by what number, c?",
        "Sales are multiplied by c to the power β. Turn that factor into a percentage change.",
        "Sales are multiplied by 0.6037.",
    ],
    solution="""
        # A rise of 40% multiplies the price by 1.4.
        # That multiplies the sales by 1.4 to the power of the slope.
        sales_factor = 1.4**-1.5  # = 0.6037
        # Turn the factor into a percentage change.
        sales_change = 100 * (sales_factor - 1)  # = -39.63
    """,
    right="The rule of β% for each 1% overstates the fall here, because 40% is no small change.",
)
def a_rise_in_price() -> Key:
    key = power_change_key(-1.5, 1.4)
    slips = {
        "That is the factor by which sales are multiplied. Give the change as a percentage.": (
            1.4**-1.5
        ),
        "That adds 0.4 to the log of the price. What does multiplying by 1.4 add to it?": (
            percent_change_key(-1.5, 0.4).value
        ),
        "That multiplies the price by 0.4. A rise of 40% keeps the old price and adds to it.": (
            power_change_key(-1.5, 0.4).value
        ),
    }
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "5.8",
    hints=[
        "R² is 1 − SS_res/SS_tot. What are the units of SS_tot in each model?",
        "What did we have to do before we could compare the two models for the cars?",
    ],
    solution="""
        # One total is in francs squared, and the other in logs squared. To compare
        # the models, undo the log of the fitted values and score both in francs.
        answer = "b"
    """,
    right="Scored in francs, the model in logs has 0.84 against the line's 0.83, which is almost "
    "a tie. Its residuals are the better reason to prefer it.",
)
def r_squared_across_scales() -> Key:
    return Choice(
        "b",
        a=mistakes.R_SQUARED_ACROSS_SCALES,
        c="A significant slope shows that x matters. It does not put two models on one scale.",
        d="Logs can lower R² too, as when they bend a relation that was straight.",
    )


@exercise(
    "5.9",
    hints=[
        'The formula is `"mpg ~ horsepower + I(horsepower**2)"`.',
        "Unpack the three `.params`, as for Kenya. They multiply 1, the horsepower and its square.",
        "The three coefficients are about 56.9, −0.466 and 0.00123. Use them unrounded.",
    ],
    solution="""
        # The square goes inside I(), with two stars.
        curve = h.fit("mpg ~ horsepower + I(horsepower**2)", cars)
        # There are three coefficients.
        curve_constant = curve.params["Intercept"]  # = 56.9
        curve_linear = curve.params["horsepower"]  # = -0.4662
        curve_square = curve.params.iloc[2]  # = 0.001231
        # They multiply 1, the horsepower and its square.
        from_power = curve_linear * 130 + curve_square * 130**2  # = -39.81
        fitted_economy = curve_constant + from_power  # = 17.09
    """,
    right="That is lower than the straight line says, since the curve sags in the middle.",
)
def a_squared_term() -> Key:
    cars = h.load("cars")
    power, mpg = cars["horsepower"].to_numpy(), cars["mpg"].to_numpy()
    square, linear, constant = np.polyfit(power, mpg, 2)
    with_caret = regress(np.c_[power, power ^ 2], mpg).params
    return Number(
        constant + linear * 130 + square * 130**2,
        {
            mistakes.CARET_FOR_POWER: with_caret @ [1, 130, 130 ^ 2],
            "The horsepower in the last term is not squared. Write `130**2`, with two stars.": (
                constant + linear * 130 + square * (130 ^ 2)
            ),
            "The method is right, but the square magnifies any rounding of its coefficient. Use "
            "the coefficients unrounded.": np.round([constant, linear, square], 4)
            @ [1, 130, 130**2],
            "That is the straight line. Plain statsmodels drops a square that is not in `I()`.": (
                np.polyval(np.polyfit(power, mpg, 1), 130)
            ),
            "That fits the square alone. Keep `horsepower` in the model too.": (
                np.polyval(np.polyfit(power**2, mpg, 1), 130**2)
            ),
        },
    )


@exercise(
    "5.10",
    hints=[
        "In `log(y) ~ x`, each step in x multiplies y by the same factor.",
        "Which transform changes the vertical scatter, and which panel needs that?",
    ],
    solution="""
        # Multiplying y by the same factor at each step makes it rise ever faster,
        # and errors that work in percentages make a fan. Panel c has both.
        answer = "c"
    """,
    right="Panel a calls for the log of x, and panel b for a squared term.",
)
def choose_from_a_plot() -> Key:
    return Choice(
        "c",
        a="That spread is already even, and squeezing y would bend it further. It needs log x.",
        b="A log keeps the values in order, so that curve would still turn. It needs a square.",
    )


@exercise(
    "5.11",
    hints=[
        "Check two of the lines against the table of the four models.",
        "Read the formula as Python would.",
    ],
    solution="""
        # In Python ^ is not a power. The formula is y ~ x + I(x**2).
        answer = "a"
    """,
    right="The formula is `y ~ x + I(x**2)`. With `^`, plain statsmodels can fit nonsense.",
)
def find_the_error() -> Key:
    return Choice(
        "a",
        b="That line is sound: a doubling adds log 2 to log x, and the slope multiplies that.",
        c="That line is sound: adding β to log y multiplies y by the exponential of β.",
        d="That line is sound: only positive numbers have logs.",
    )


@exercise(
    "5.12",
    hints=[
        "What is usual for a given body mass? You need a model, and one whose residuals look "
        "sound.",
        "The masses run from grams to tonnes, and the biologist's standard is a ratio. Which "
        "scale suits both facts?",
        "With both masses in logs, a residual is the log of the ratio of a brain to the usual "
        "one. The largest, for humans, is 1.90.",
    ],
    solution="""
        # Label the rows by name, so that the residuals carry the names too.
        mammals = h.load("mammals").set_index("name")
        # With both masses in logs, the points follow a line with an even spread.
        brains = h.fit("log(brain_kg) ~ log(body_kg)", mammals)
        plot_with_residuals(brains, "Body (kg)", "Log of brain mass").set(xscale="log")
        plt.show()
        # Undoing the log of a residual gives the brain as a multiple of the usual.
        print(np.exp(brains.resid).nlargest(3))
        runner_up = "Macaque"
    """,
    right="In this table the macaque's brain is about 5 times what is usual for its size, and "
    "ours is nearly 7 times. Only the model with both masses in logs fits shrews and "
    "elephants alike. Its elasticity is 0.77, which is below 1, so a simple ratio of brain "
    "to body would favour the smallest animals.",
)
def large_brains() -> Key:
    mammals = h.load("mammals").set_index("name")
    body, brain = mammals["body_kg"], mammals["brain_kg"]

    def leader(scores: Vector | pd.Series) -> str:
        return str(pd.Series(scores, index=mammals.index).drop("Human").idxmax())

    by_ratio = (brain / body).nlargest(2).index
    return Names(
        leader(line_residuals(np.log(body), np.log(brain))),
        {
            "Humans come first. The question asks for the next.": "Human",
            "That is the furthest above a line fitted to the raw masses, which the two elephants "
            "decide between them. Look at that model's residuals.": (
                leader(line_residuals(body, brain))
            ),
            "That is the largest brain of all, in the largest body.": leader(brain),
            "That has the highest ratio of brain to body. Do brains grow in proportion to "
            "bodies?": by_ratio[0],
            "That comes second by the ratio of brain to body, which does not put humans first. "
            "Do brains grow in proportion to bodies?": by_ratio[1],
            "That comes from logging the brain alone. Look at that model's residuals.": (
                leader(line_residuals(body, np.log(brain)))
            ),
        },
    )
