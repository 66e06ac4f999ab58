"""Kinds of question for lesson 21: the matrix formulas, contrasts and many comparisons."""

import math

import numpy as np

from course.answers import mistakes
from course.keys.matrices import NO_ONES, VARIANCE_FOR_ERROR, bonferroni_key, contrast_error_key

from ..draw import Draw
from ..kind import Formula, Item, calculation, kind, require
from ..printing import digits, fixed, frac, sqrt, table, trimmed
from .settings import SETTINGS, sample

ESTIMATES = Formula("The estimates, in matrices", r"\hat\beta = (X^\top X)^{-1} X^\top y")
COVARIANCE = Formula("The covariance matrix of the estimates", r"V = s^2 (X^\top X)^{-1}")
CONTRAST = Formula("The standard error of a contrast", r"SE = \sqrt{c^\top V c}")

TERMS = ["Intercept", "Slope"]
INVERSE = r"$(X^\top X)^{-1}$"


@kind("A coefficient from the matrices", lesson=21, minutes=4, formulas=[ESTIMATES])
def coefficient_from_matrices(dice: Draw) -> Item:
    x = sorted(dice.some(range(7), 4))
    y = [dice.whole(1, 12) for _ in x]
    X = np.column_stack([np.ones(4), x])
    cross, (sum_y, sum_xy) = X.T @ X, map(trimmed, X.T @ y)
    exact = np.linalg.inv(cross)
    inverse = [[trimmed(entry) for entry in row] for row in exact]
    require(np.allclose(exact, exact.round(4), rtol=0, atol=1e-9))  # so that nothing is rounded
    at = dice.below(2)
    (first, second), estimates = inverse[at], exact @ [sum_y, sum_xy]
    require(abs(estimates[at]) > 0.1)
    products = " + ".join(rf"{a} \times {b}" for a, b in zip(x, y))
    return calculation(
        setting=f"""
            A straight line, with an intercept, is fitted to four points.

            {table(["$x$", *x], ["$y$", *y])}

            {table([INVERSE, *TERMS], *([term, *row] for term, row in zip(TERMS, inverse)))}
        """,
        question=rf"Work out $X^\top y$, and use it to find the {TERMS[at].lower()}.",
        answer=estimates[at],
        slips={
            NO_ONES: second * sum_xy,
            "That is the other coefficient. The intercept comes first.": estimates[1 - at],
            "That has the two entries of Xᵀy the wrong way round. The column of ones comes "
            "first.": first * sum_xy + second * sum_y,
        },
        working=rf"""
            The first column of $X$ is all ones and the second is $x$, so $X^\top y$ holds
            $\sum y$ and then $\sum xy$.

            $${" + ".join(map(str, y))} = {sum_y}$$

            $${products} = {sum_xy}$$

            Multiply these by the {TERMS[at].lower()}'s row of the inverse, and add.

            $${first} \times {sum_y} {second:+} \times {sum_xy} = {trimmed(estimates[at])}$$
        """,
    )


@kind("A leverage beside the mean", lesson=21, minutes=2)
def leverage_against_the_mean(dice: Draw) -> Item:
    s, n = dice.one(SETTINGS), dice.whole(40, 120)
    numeric, levels = dice.whole(2, 5), dice.whole(4, 6)
    columns = 1 + numeric + levels - 1
    leverage = fixed(dice.between(1.6, 3.8) * columns / n, 2)
    answer = leverage * n / columns
    return calculation(
        setting=f"A model for the {s.y.name} of {n} {s.rows} has an intercept, {numeric} numeric "
        f"predictors and one category with {levels} levels. The largest entry on the diagonal of "
        f"its hat matrix is {leverage}.",
        question="How many times the mean leverage is that?",
        answer=answer,
        slips={
            NO_ONES: leverage * n / (columns - 1),
            mistakes.M_DUMMIES: leverage * n / (columns + 1),
            "That counts the category as one column. How many dummies does it need?": (
                leverage * n / (numeric + 2)
            ),
            "That makes the leverages add up to 1. They add up to the number of coefficients.": (
                leverage * n
            ),
        },
        working=f"""
            The leverages add up to the number of columns of $X$. Counting the ones, the numeric
            predictors and the dummies, that is $1 + {numeric} + ({levels} - 1) = {columns}$.

            $${frac(leverage, f"{columns} / {n}")} = {digits(answer)}$$
        """,
    )


@kind("A standard error from the inverse", lesson=21, minutes=2, formulas=[COVARIANCE])
def error_from_the_inverse(dice: Draw) -> Item:
    rows, at = sample(dice, 8, 20), dice.below(2)
    n, ss_res, X = rows.n, digits(rows.ss_res), np.column_stack([np.ones(rows.n), rows.x])
    inverse = [[digits(entry, 3) for entry in row] for row in np.linalg.inv(X.T @ X)]
    entry, s_squared = inverse[at][at], ss_res / (n - 2)
    error = np.sqrt(s_squared * entry)
    product = rf"{digits(s_squared)} \times {entry}"
    return calculation(
        setting=rf"""
            {rows.story} The least-squares line leaves $SS_\text{{res}} = {ss_res}$.

            {table([INVERSE, *TERMS], *([term, *row] for term, row in zip(TERMS, inverse)))}
        """,
        question=f"What is the standard error of the {TERMS[at].lower()}?",
        answer=error,
        slips={
            VARIANCE_FOR_ERROR: error**2,
            "That leaves out s². The matrix alone knows nothing of y.": np.sqrt(entry),
            "That is for the other coefficient.": np.sqrt(s_squared * inverse[1 - at][1 - at]),
            mistakes.DIVIDED_BY_N: np.sqrt(ss_res / n * entry),
        },
        working=f"""
            $$s^2 = {frac(ss_res, f"{n} - 2")} = {digits(s_squared)}$$

            The diagonal of {INVERSE}, times $s^2$, holds the variances.

            $$SE = {sqrt(product)} = {digits(error)}$$
        """,
    )


@kind("The standard error of a contrast", lesson=21, minutes=3, formulas=[CONTRAST])
def error_of_a_contrast(dice: Draw) -> Item:
    s = dice.one(SETTINGS)
    variance = dice.between(*s.sigmas) ** 2
    if dice.below(2):
        base, b, c = (variance / dice.whole(5, 20) for _ in range(3))
        entries, terms, sign = (base + b, base + c, base), ["Group Q", "Group R"], -1
        model = f"The {s.rows} fall into groups P, Q and R, with P as the base."
        wanted, how = "the difference between groups Q and R", "Q's coefficient minus R's"
    else:
        spread = (s.x.highest - s.x.lowest) ** 2 / 12
        a, b = (variance / spread / dice.whole(8, 30) for _ in range(2))
        entries, terms, sign = (a, a + b, -a), [s.x.name.capitalize(), "Interaction"], 1
        model = f"Groups P and Q each have their own slope in {s.x.name}, with P as the base."
        wanted, how = "the slope for group Q", "the sum of the two coefficients"
    first, second, both = (digits(entry, 3) for entry in entries)
    key = contrast_error_key([1, sign], [[first, both], [both, second]])
    inside = rf"{first} + {second} {'+' if sign > 0 else '-'} 2 \times {both:b}"
    return calculation(
        setting=f"""
            A model predicts the {s.y.name} of some {s.rows}. {model} This is part of the covariance
            matrix of its estimates.

            {table(["$V$", *terms], [terms[0], first, both], [terms[1], both, second])}
        """,
        question=f"What is the standard error of {wanted}?",
        answer=key.value,
        slips={
            **key.mistakes,
            "That gives the covariance's term the wrong sign. Is this a sum or a difference?": (
                np.sqrt(first + second - 2 * sign * both)
            ),
        },
        working=f"""
            That is {how}, so the weights are 1 and {sign}. Add the two variances, and twice the
            covariance times the product of the weights.

            $$SE = {sqrt(inside)} = {digits(key.value)}$$
        """,
    )


@kind("Comparing many pairs", lesson=21, minutes=1)
def p_after_bonferroni(dice: Draw) -> Item:
    s, groups = dice.one(SETTINGS), dice.whole(4, 9)
    pairs = math.comb(groups, 2)
    p = digits(dice.between(0.01, 0.3) / pairs, 2)
    key = bonferroni_key(p, groups)
    count = frac(rf"{groups} \times ({groups} - 1)", 2)
    return calculation(
        setting=f"{s.who} compares the mean {s.y.name} of {groups} groups of {s.rows}, and tests "
        f"every pair of groups. The smallest p-value is {p}.",
        question="What is that p-value after the Bonferroni correction?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            There are ${count} = {pairs}$ pairs, and so as many tests.

            $${p} \times {pairs} = {trimmed(key.value)}$$

            That is {"below" if key.value < 0.05 else "not below"} 0.05.
        """,
    )
