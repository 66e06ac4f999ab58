"""Exercises for lesson 21, regression in matrices."""

import numpy as np

import helpers as h
from course.answers import Choice, Function, Key, Number
from course.answers.numbers import Vector
from course.keys.matrices import (
    NO_COVARIANCE,
    VARIANCE_FOR_ERROR,
    bonferroni_key,
    contrast_error_key,
)

from .registry import exercise


def _cricket_covariance() -> Vector:
    """The lesson's V, in the order intercept, temp, niveus, interaction."""
    crickets = h.load("crickets")
    crickets["niveus"] = (crickets["species"] == "O. niveus").astype(int)
    return np.asarray(h.fit("rate ~ temp * niveus", crickets).cov_params())


@exercise(
    "21.1",
    hints=[
        "Build the design matrix inside the function. How many columns does a line need?",
        "`np.column_stack([np.ones(len(x)), x])` is the design matrix.",
        "For x = 1, 2, 3 the top row of XᵀX should be 3 and 6.",
    ],
    solution="""
        def design_coefficients(x, y):
            # One column for the intercept, and one for the slope.
            X = np.column_stack([np.ones(len(x)), x])
            # The matrix formula.
            return np.linalg.inv(X.T @ X) @ X.T @ y
    """,
    right="Add columns to X, and the last line fits any model in this course.",
)
def line_by_matrices() -> Key:
    def solve(columns: list[Vector], y: Vector) -> Vector:
        return np.asarray(np.linalg.lstsq(np.column_stack(columns), y)[0], dtype=float)

    return Function(
        lambda x, y: solve([np.ones(len(x)), x], y),
        cases=[
            (np.arange(1.0, 7), np.array([2.0, 4, 5, 4, 7, 8])),
            (np.array([2.0, 3, 7, 12]), np.array([9.0, 5, 6, 1])),
        ],
        mistakes={
            "That design matrix has no column of ones, so the line is forced through zero.": (
                lambda x, y: solve([x], y)
            ),
            "The slope comes first there. Put the column of ones first.": (
                lambda x, y: solve([x, np.ones(len(x))], y)
            ),
            "That is Xᵀy. It still has to be multiplied by the inverse of XᵀX.": (
                lambda x, y: [y.sum(), x @ y]
            ),
            "That takes 1 over each entry of XᵀX. The inverse of a matrix is `np.linalg.inv`.": (
                lambda x, y: 1 / np.array([[len(x), x.sum()], [x.sum(), x @ x]]) @ [y.sum(), x @ y]
            ),
        },
    )


@exercise(
    "21.2",
    hints=[
        "The residuals are orthogonal to each column that X has, and to no other.",
        "The fitted values are a combination of the columns. What does a sum of residuals have "
        "to do with the column of ones?",
    ],
    solution="""
        # The fitted values lie in the plane of whatever columns there are, and the
        # residual meets that plane at a right angle. The other three need the ones.
        answer = "c"
    """,
    right="The other three all follow from being orthogonal to the column of ones.",
)
def without_the_ones() -> Key:
    return Choice(
        "c",
        a="A sum of zero means being orthogonal to a column of ones, and this X has none.",
        b="The two means agree only if the residuals add up to zero. Which column ensures that?",
        d="They are orthogonal to each predictor. A correlation subtracts the means first, so it "
        "is sure to be zero only if the residuals have a mean of zero.",
    )


@exercise(
    "21.3",
    hints=[
        "The leverages add up to the number of columns in X.",
        "Count the ones, the numeric predictors and the dummies. The category needs 3 columns.",
    ],
    solution="""
        # The ones, two numeric predictors, and three dummies for the four levels.
        columns_of_x = 1 + 2 + 3  # = 6
        # The leverages add up to that, and there are 40 of them.
        mean_leverage = columns_of_x / 40  # = 0.15
    """,
    right="A row with two or three times the mean leverage is usually thought worth a look.",
)
def average_leverage() -> Key:
    return Number(
        6 / 40,
        {
            "That leaves out the column of ones.": 5 / 40,
            "That counts the category as one column. How many dummies does it need?": 4 / 40,
            "That gives the category a dummy for every level. One level is the base.": 7 / 40,
            "That is the sum of the leverages. The question asks for their mean.": 6.0,
            "That counts the three predictors. Count the columns of X.": 3 / 40,
        },
    )


@exercise(
    "21.4",
    hints=[
        "The covariance matrix is s² times the matrix shown. Which entry belongs to the slope?",
        "The slope's variance is at the bottom right, and s² should come to 9.",
    ],
    solution="""
        # Two coefficients were estimated from 12 rows.
        exam_s_squared = 90 / (12 - 2)  # = 9.0
        # The slope's variance is the second entry of the diagonal, times s².
        slope_variance = exam_s_squared * 0.06  # = 0.54
        # A standard error is the root of a variance.
        slope_se = np.sqrt(slope_variance)  # = 0.7348
    """,
    right="The entry that you used is 1/Sxx, so this is lesson 2's formula.",
)
def error_from_the_inverse() -> Key:
    s_squared = 90 / (12 - 2)
    return Number(
        np.sqrt(s_squared * 0.06),
        {
            VARIANCE_FOR_ERROR: s_squared * 0.06,
            "That is the entry itself. Multiply it by s², and then take the root.": 0.06,
            "That leaves out s². The matrix alone knows nothing of y.": np.sqrt(0.06),
            "That is for the intercept, which comes first.": np.sqrt(s_squared * 0.75),
            "That divides SS_res by n. The line has two coefficients.": np.sqrt(90 / 12 * 0.06),
            "That multiplies by SS_res. Turn it into s² first.": np.sqrt(90 * 0.06),
            "That takes the root of s², but not of the entry.": np.sqrt(s_squared) * 0.06,
        },
    )


@exercise(
    "21.5",
    hints=[
        "Which two coefficients add up to the slope for *niveus*?",
        "Give each of them a weight of 1, and the others 0. The slope itself comes to 3.517.",
    ],
    solution="""
        # The slope for niveus is the coefficient of temp plus the interaction.
        slope_weights = np.array([0, 1, 0, 1])
        # The matrix product takes in both variances and their covariance.
        niveus_slope_se = np.sqrt(slope_weights @ V @ slope_weights)  # = 0.1213
    """,
    right="That is smaller than the standard error of either part, since their errors cancel.",
)
def error_of_a_groups_slope() -> Key:
    covariance = _cricket_covariance()
    key, errors = contrast_error_key([0, 1, 0, 1], covariance), np.sqrt(np.diag(covariance))
    return Number(
        key.value,
        {
            "That is for the difference between the two slopes.": errors[3],
            **key.mistakes,
            "That is for the slope of the base level, *exclamationis*.": errors[1],
            "That is for the gap at 24 °C. A slope needs other weights.": (
                contrast_error_key([0, 0, 1, 24], covariance).value
            ),
        },
    )


@exercise(
    "21.6",
    hints=[
        "A difference has the weights a = 1 and b = −1.",
        "The two variances add up to 25. What is the sign of 2ab?",
    ],
    solution="""
        # With weights 1 and -1, the covariance is subtracted twice.
        difference_variance = 3**2 + 4**2 - 2 * 5  # = 15
        # A standard error is the root of a variance.
        difference_se = np.sqrt(difference_variance)  # = 3.873
    """,
    right="Both coefficients share the error in the base level's mean, and it cancels.",
)
def error_of_a_difference() -> Key:
    covariance = [[9, 5], [5, 16]]
    key, of_sum = contrast_error_key([1, -1], covariance), contrast_error_key([1, 1], covariance)
    return Number(
        key.value,
        {
            **key.mistakes,
            "That is for their sum. In a difference one weight is −1.": of_sum.value,
            "That subtracts the standard errors. Work with variances.": 4.0 - 3,
        },
    )


@exercise(
    "21.7",
    hints=[
        "Go through the proof. Which facts about the errors did it use?",
        "Which rivals did the proof consider, and did it mention intervals?",
    ],
    solution="""
        # The theorem needs no normality, and compares only linear unbiased rules.
        answer = "b"
    """,
    right="The theorem asks for little, and it compares least squares only with its own kind.",
)
def what_gauss_markov_promises() -> Key:
    return Choice(
        "b",
        a="The proof used the errors' means, variances and covariances, and never their shape.",
        c="The rivals in the proof are all of the form (A + D)y. With skewed errors, a rule of "
        "another kind can do better.",
        d="The theorem is about variances. An exact t interval needs normal errors.",
    )


@exercise(
    "21.8",
    hints=[
        "The correction multiplies by the number of tests.",
        "The first group can be paired with 4 others, the second with 3 more, and so on.",
    ],
    solution="""
        # Each of 5 groups meets 4 others, which counts every pair twice.
        number_of_pairs = 5 * 4 / 2  # = 10.0
        # Bonferroni multiplies the p-value by the number of tests.
        corrected_p = 0.012 * number_of_pairs  # = 0.12
    """,
    right="Had that one pair been named before the trial, it would have needed no correction.",
)
def bonferroni() -> Key:
    return bonferroni_key(0.012, groups=5)


@exercise(
    "21.9",
    hints=[
        "Plot the settings against each other, and mark the plans.",
        "A prediction is a linear combination of the coefficients, so it has a standard error. "
        "Divide its variance by s², and you can compare it with the leverages of the 21 days.",
    ],
    solution="""
        # The design matrix of the 21 days.
        plant = h.fit("loss ~ air_flow + water_temp + acid", h.load("stackloss"))
        days = plant.model.exog
        # A row for each plan, with a 1 for the intercept.
        plans = np.array([[1, 55, 26, 86], [1, 51, 18, 74], [1, 60, 21, 92], [1, 78, 26, 89]])
        # The formula of the hat matrix gives the leverage that each plan would have.
        print(np.diag(plans @ np.linalg.inv(days.T @ days) @ plans.T))
        # The first plan is beyond even the most unusual day.
        most_unusual_day = plant.get_influence().hat_matrix_diag.max()  # = 0.4121
        answer = "a"
    """,
    right="Warm water has only ever come with a faster air flow. This plan's xᵀ(XᵀX)⁻¹x is 0.59, "
    "where no day's leverage is above 0.41. That is called hidden extrapolation: each setting is "
    "in range, and the combination is not.",
)
def hidden_extrapolation() -> Key:
    return Choice(
        "a",
        b="Each of its settings is low, but the plant has run on days very like it. Look at the "
        "settings together.",
        c="Its acid is near the top of the range, but it has the smallest standard error of the "
        "four.",
        d="Each of its settings is high, but the plant has run on days very like it. Look at the "
        "settings together.",
    )


@exercise(
    "21.10",
    hints=[
        "Think of the units of each quantity. A t statistic has none.",
        "What does the diagonal of a covariance matrix hold?",
    ],
    solution="""
        # The diagonal holds variances. The line should be t = b / np.sqrt(np.diag(V)).
        answer = "d"
    """,
    right="The diagonal holds variances, so it needs a square root.",
)
def find_the_error() -> Key:
    return Choice(
        "d",
        a="That line is sound: it solves the normal equations.",
        b="That line is sound: `len(b)` counts the intercept too, so this is n − k − 1.",
        c="That line is sound: it is the covariance matrix, with s² for σ².",
    )


@exercise(
    "21.11",
    hints=[
        "The weights of a fitted mean are the row that such a song would have in X.",
        "With the right weights, `weights @ model.params` is 54.96. Then use the whole of `V`.",
    ],
    solution="""
        # A fitted mean includes the intercept, so the first weight is 1.
        song = np.array([1, 20, 1, 20])
        # The whole matrix, and not only its diagonal.
        mean_se = np.sqrt(song @ V @ song)  # = 0.5017
    """,
    right="This is the standard error behind lesson 6's interval for the mean, for any model.",
)
def error_of_a_fitted_mean() -> Key:
    covariance = _cricket_covariance()
    key = contrast_error_key([1, 20, 1, 20], covariance)
    no_intercept = contrast_error_key([0, 20, 1, 20], covariance)
    return Number(
        key.value,
        {
            **key.mistakes,
            "That is the student's result, with both errors in it.": (
                no_intercept.mistakes[NO_COVARIANCE]
            ),
            "The formula is now right. But a fitted mean includes the intercept.": (
                no_intercept.value
            ),
        },
    )
