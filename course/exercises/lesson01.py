"""Exercises for lesson 1, fitting a line."""

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Choice, Function, Key, Number, mistakes
from course.keys.line import intercept_key, least_squares, residual_key, slope_key
from course.samples import children

from .registry import exercise


@exercise(
    "1.1",
    hints=[
        "Set the agent's equation beside Y = α + βx + ε, and match them part by part.",
        "Which number stands alone, and which multiplies the area?",
    ],
    solution="""
        # The price is predicted from the area, so the area is the explanatory variable.
        # The 900 multiplies the area, so it is the coefficient.
        answer = "c"
    """,
    right="The coefficient is in units of y per unit of x: here, dollars per square metre.",
)
def parts_of_the_model() -> Key:
    return Choice(
        "c",
        a="The area is what the price is predicted *from*, so it is the explanatory variable.",
        b="The intercept stands alone. It does not multiply anything.",
        d="The error is not a mistake. It is all that makes houses of one size differ in price.",
    )


@exercise(
    "1.2",
    hints=[
        "Take the three parts in turn: independent, identically distributed, normal.",
        "Identically distributed means one σ for every x.",
    ],
    solution="""
        # The errors all come from one distribution, so they have one spread,
        # whatever the father's height.
        answer = "b"
    """,
    right="The model has a single σ. Lesson 4 shows how to see when that is wrong.",
)
def assumptions() -> Key:
    return Choice(
        "b",
        a="That is the line itself at work. The assumptions are about what is left around it.",
        c="Errors have mean 0, so about half of all sons are expected to fall below the line.",
        d="The model takes the fathers' heights as given. It assumes nothing about their shape.",
    )


@exercise(
    "1.3",
    hints=[
        "First find the height that the guessed line gives for this father.",
        "A residual is observed minus fitted.",
        "The fitted height is 71.5 inches.",
    ],
    solution="""
        # The line's height for a father of 73 inches.
        his_fitted_height = 35 + 0.5 * 73  # = 71.5
        # A residual is observed minus fitted.
        his_residual = 68 - his_fitted_height  # = -3.5
    """,
    right="It is negative because this son is shorter than the line says.",
)
def one_residual() -> Key:
    key = residual_key(68.0, 35 + 0.5 * 73)
    slips = {
        "That compares the son with his father. Compare him with the line.": 68 - 73,
        "The whole fitted value needs parentheses around it.": 68 - 35 + 0.5 * 73,
        "The heights have changed places. The father's is x.": 73 - (35 + 0.5 * 68),
    }
    return Number(key.value, {**key.mistakes, **slips})


@exercise(
    "1.4",
    hints=[
        "Three steps: the fitted values, the residuals, and then one number.",
        "The residuals are `y - (a + b * x)`. Square each of them, and only then add.",
    ],
    solution="""
        def sum_of_squares(x, y, a, b):
            # The height of the line at each x.
            fitted = a + b * x
            # Observed minus fitted, for every row.
            residuals = y - fitted
            # Square each residual, and then add them up.
            return (residuals**2).sum()
    """,
    right="Any line can now be scored on any data, and the lower score wins.",
)
def sum_of_squares() -> Key:
    x, y = np.arange(1.0, 7), np.array([2.0, 4, 5, 4, 7, 8])
    return Function(
        lambda x, y, a, b: ((y - a - b * x) ** 2).sum(),
        cases=[(x, y, 0.5, 1.5), (x[:4] * 3, y[2:], 2.0, -0.25)],
        mistakes={
            mistakes.UNSQUARED_RESIDUALS: lambda x, y, a, b: (y - a - b * x).sum(),
            "That squares the total. Square each residual, and then add.": (
                lambda x, y, a, b: (y - a - b * x).sum() ** 2
            ),
            "That is the mean of the squares. SS_res is their sum.": (
                lambda x, y, a, b: ((y - a - b * x) ** 2).mean()
            ),
            "That is `y - a + b * x`. The whole fitted value needs parentheses around it.": (
                lambda x, y, a, b: ((y - a + b * x) ** 2).sum()
            ),
        },
    )


@exercise(
    "1.5",
    hints=[
        "Follow the cells above, with `daughters` in place of `sons`.",
        "The mother's height is x. Take each variable's deviations from its own mean.",
        "Sxy is the sum of the products of the deviations, and Sxx of the squares of x's.",
        "For the mothers, Sxx is 2239.8.",
    ],
    solution="""
        # Each height's deviation from the mean of its own column.
        mother_gaps = daughters["mother"] - daughters["mother"].mean()
        daughter_gaps = daughters["height"] - daughters["height"].mean()
        # Sxy adds up their products, and Sxx the squares of the mothers'.
        mothers_s_xy = (mother_gaps * daughter_gaps).sum()  # = 731.4
        mothers_s_xx = (mother_gaps**2).sum()  # = 2239.8
        # The slope is Sxy over Sxx.
        daughters_slope = mothers_s_xy / mothers_s_xx  # = 0.3266
    """,
    right="Where two mothers differ by an inch, their daughters differ by about a third of an "
    "inch.",
)
def daughters_slope() -> Key:
    galton, daughters, sons = h.load("galton"), children("F"), children("M")
    key = slope_key(daughters["mother"], daughters["height"])
    other_columns = {
        "That is the sons' slope. `x` and `y` still hold the fathers and the sons.": (
            least_squares(sons["father"], sons["height"])[1]
        ),
        "That predicts a daughter from her father. Use the `mother` column.": (
            least_squares(daughters["father"], daughters["height"])[1]
        ),
        "That is the slope for all the children. Use the rows in `daughters`.": (
            least_squares(galton["mother"], galton["height"])[1]
        ),
    }
    return Number(key.value, {**key.mistakes, **other_columns})


@exercise(
    "1.6",
    hints=[
        "The line passes through the point of means.",
        "Put the two means and the slope into ȳ = α̂ + β̂x̄, and solve for α̂.",
        "Between 0 hours and the mean of 12, the line rises by 30 points.",
    ],
    solution="""
        # The line passes through the point of means: 12 hours, and a score of 64.
        # From 0 hours to 12, it rises by 12 times the slope.
        rise = 2.5 * 12  # = 30
        # So at 0 hours it is that much lower than 64.
        marks_intercept = 64 - rise  # = 34
    """,
    right="Two means and a slope are enough to fix the whole line.",
)
def intercept_from_means() -> Key:
    hours = np.array([10.0, 14.0])
    key = intercept_key(hours, 64 + 2.5 * (hours - 12))
    return Number(float(key.value), key.mistakes)


@exercise(
    "1.7",
    hints=[
        'The formula is `"height ~ father"`, and the data are `daughters`.',
        "Take the intercept and the slope from `.params`, and work out the line at 72.",
        "The daughters' slope is 0.4116.",
    ],
    solution="""
        # Fit the line to the daughters.
        daughters_model = smf.ols("height ~ father", data=daughters).fit()
        # Pick out its two coefficients.
        her_intercept = daughters_model.params["Intercept"]  # = 35.59
        her_slope = daughters_model.params["father"]  # = 0.4116
        # Find the height of the line at 72 inches.
        daughter_height = her_intercept + her_slope * 72  # = 65.22
    """,
    right="He is nearly three inches above the fathers' mean, and she is one above the daughters'.",
)
def predict_a_daughter() -> Key:
    daughters, sons, galton = children("F"), children("M"), h.load("galton")

    def at_72(x: pd.Series, y: pd.Series) -> float:
        intercept, slope = least_squares(x, y)
        return intercept + slope * 72

    father, height = daughters["father"], daughters["height"]
    return Number(
        at_72(father, height),
        {
            mistakes.X_AND_Y_SWAPPED: at_72(height, father),
            "That is the slope times x alone. The line has an intercept too.": (
                least_squares(father, height)[1] * 72
            ),
            "That is the line for sons and fathers. Fit one for the daughters.": (
                at_72(sons["father"], sons["height"])
            ),
            "That line is for sons and daughters together. Fit it to `daughters`.": (
                at_72(galton["father"], galton["height"])
            ),
            "That is the line on the mother's height. This one is on the father's.": (
                at_72(daughters["mother"], height)
            ),
        },
    )


@exercise(
    "1.8",
    hints=[
        "Find the line's height at each of two round values of x, as far apart as you can.",
        "The slope is the rise divided by the run. Does the line rise or fall?",
        "At x = 0 the line is at 9. Read its height at x = 10 in the same way.",
    ],
    solution="""
        # The line goes from y = 9 at x = 0 to y = 4 at x = 10.
        rise = 4 - 9  # = -5
        run = 10 - 0  # = 10
        # The slope is the change in y for each unit of x.
        slope_by_eye = rise / run  # = -0.5
    """,
    right="Each extra unit of x goes with half a unit less of y.",
)
def slope_from_a_plot() -> Key:
    rise, run = 4 - 9, 10 - 0
    return Number(
        rise / run,
        {
            "That is the run divided by the rise. A slope is y per unit of x.": run / rise,
            "That is the change over the whole plot. What is it for one unit of x?": rise,
            "That is where the line meets x = 0, which is the intercept.": 9,
            "The steepness is right, but does this line rise or fall?": -rise / run,
        },
    )


@exercise(
    "1.9",
    hints=[
        "The U above came from the wrong model. What does `line.resid.sum()` give?",
        "One of the two equations in the derivation was Σe = 0. Did it depend on the data?",
    ],
    solution="""
        # Least squares makes the residuals sum to zero on any data at all,
        # so their sum is no evidence about the model or about the errors.
        answer = "d"
    """,
    right="The sum is zero whether the model is right or wrong. Lesson 4 has checks that can tell "
    "the two apart.",
)
def residuals_sum_to_zero() -> Key:
    return Choice(
        "d",
        a="Would the sum be any different if the points lay on a curve?",
        b="Residuals are measured from the fitted line and errors from the true one. "
        "The errors of a sample rarely sum to zero.",
        c="The sum is zero with three rows as surely as with three thousand.",
    )


@exercise(
    "1.10",
    hints=[
        "Compare each line with the formulas in the derivation.",
        "Check the units. A slope is y per x, so what must the denominator be made of?",
    ],
    solution="""
        # The denominator is Sxx. Dividing by Syy gives the slope of x on y.
        answer = "b"
    """,
    right="Dividing by Syy fits the other line, the one that predicts x from y.",
)
def find_the_error() -> Key:
    return Choice(
        "b",
        a="That line is sound: Sxy adds up the products of the two deviations.",
        c="That line is sound: it makes the line pass through the point of means.",
        d="That line is sound: a residual is observed minus fitted.",
    )


@exercise(
    "1.11",
    hints=[
        "The line for sons minimises the residuals in the *son's* height. Whose matter now?",
        'Fit `"father ~ height"`, and take the coefficient of `height`.',
        "The new line's intercept is 45.49.",
    ],
    solution="""
        # What is predicted goes on the left, and now that is the father.
        fathers_model = smf.ols("father ~ height", data=sons).fit()
        # The slope is the coefficient of the son's height.
        reverse_slope = fathers_model.params["height"]  # = 0.342
    """,
    right="That is nowhere near 1/0.448. Tall sons have less extreme fathers too, so regression "
    "to the mean works in both directions, and each direction has its own line.",
)
def the_other_line() -> Key:
    sons = children("M")
    key = slope_key(sons["height"], sons["father"])
    slips = dict(key.mistakes)
    # The usual message speaks of x and y, which here have changed places on purpose.
    forward = slips.pop(mistakes.X_AND_Y_SWAPPED)
    turned = {
        "That still predicts the son. What is predicted goes on the left of the `~`.": forward,
        "That is the student's claim. The sons' line minimises the residuals in the son's "
        "height, and now it is those in the father's that matter.": 1 / forward,
    }
    return Number(key.value, {**slips, **turned})
