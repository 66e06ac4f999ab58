"""Kinds of question for lesson 18: partial residuals, lack of fit, and flexible curves."""

import numpy as np

from course.keys.curves import (
    DEGREE_BY_R_SQUARED,
    EXTRAPOLATED_CURVE,
    ONE_COEFFICIENT,
    lack_of_fit_key,
    later_slope_key,
    partial_residual_key,
)

from ..draw import Draw
from ..kind import Formula, Item, calculation, choice, kind, require
from ..printing import digits, fixed, frac, table, trimmed
from .settings import SETTINGS, printed_line, sample

PARTIAL_RESIDUAL = Formula("A partial residual", r"e + \hat\beta_j (x_j - \bar{x}_j)")
LACK_OF_FIT = Formula(
    "Lack of fit of a line, with L different values of x",
    r"F = \frac{(SS_\text{res} - SS_\text{pure}) / (L - 2)}{SS_\text{pure} / (n - L)}",
)


@kind("A partial residual", lesson=18, minutes=2, formulas=[PARTIAL_RESIDUAL])
def partial_residual_of_a_row(dice: Draw) -> Item:
    rows = sample(dice, 20, 30)
    s, at = rows.setting, dice.below(rows.n)
    x, y, slope, mean = rows.xs[at], rows.ys[at], rows.line.slope, digits(rows.x.mean(), 3)
    fitted = fixed(y - 0.8 * rows.residuals[at], s.y.places + 1)
    key = partial_residual_key(y - fitted, slope, x, mean)
    require(abs(key.value) > 0.3 * rows.sigma)
    return calculation(
        setting=f"""
            A model predicts the {s.y.name} of {s.rows} from their {s.x.name} and two other
            variables. The slope of {s.x.name} is {slope}, and the mean {s.x.name} is {mean}.

            {table(["", s.x.label, s.y.label, "Fitted value"], [f"One {s.row}", x, y, fitted])}
        """,
        question=f"What is that row's partial residual for {s.x.name}?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            Start from the residual, and put back this one predictor's part.

            $$({y} - {fitted}) {slope:+} \times ({x} - {mean}) = {digits(key.value)}$$
        """,
    )


@kind("A test for lack of fit", lesson=18, minutes=3, formulas=[LACK_OF_FIT])
def f_for_lack_of_fit(dice: Draw) -> Item:
    setting, levels, repeats = dice.one(SETTINGS), dice.whole(4, 8), dice.whole(3, 6)
    n, variance = levels * repeats, dice.between(*setting.sigmas) ** 2
    pure = digits(variance * (n - levels))
    line = digits(pure + variance * (levels - 2) * dice.between(0.5, 7))
    key = lack_of_fit_key(line, pure, n, levels)
    models = ["A straight line", line], ["A separate level for each value of $x$", pure]
    header = ["Model", r"$SS_\text{res}$"]
    top, bottom = f"({line} - {pure}) / ({levels} - 2)", f"{pure} / ({n} - {levels})"
    return calculation(
        setting=f"""
            {setting.story(n)} They were chosen to have only {levels} different values of $x$, with
            {repeats} rows at each.

            {table(header, *models)}
        """,
        question="What is the F statistic for lack of fit of the straight line?",
        answer=key.value,
        slips=key.mistakes,
        working=f"""
            The separate levels have {levels} coefficients, and the line has 2. What the levels
            leave is pure error, and that is the yardstick.

            $$F = {frac(top, bottom)} = {digits(key.value)}$$

            If the line were the right shape, F would be near 1.
        """,
    )


@kind("A line with a bend", lesson=18, minutes=2)
def change_along_a_bent_line(dice: Draw) -> Item:
    s = dice.one(SETTINGS)
    start, knot, end = (
        s.x.recorded(np.interp(dice.between(*part), [0, 1], [s.x.lowest, s.x.highest]))
        for part in [(0.05, 0.3), (0.4, 0.6), (0.7, 0.95)]
    )
    slope = dice.between(*s.slopes)
    line = printed_line(s.middle - slope * knot, slope)
    change = digits(slope * dice.one([-1, -1, 0.7]) * dice.between(0.3, 0.85), 3)
    later = later_slope_key(line.slope, change)

    def rise(later_slope: float) -> float:
        return line.slope * (knot - start) + later_slope * (end - knot)

    return calculation(
        setting=rf"""
            {s.story(dice.whole(40, 90))} A line with a bend at $x = {knot}$ is fitted. The column
            $b$ is 0 up to that knot, and $x - {knot}$ beyond it.

            $$\hat y = {line} {change:+}\,b$$
        """,
        question=f"By how much does the fitted {s.y.name} change as $x$ goes from {start} to "
        f"{end}? A fall is negative.",
        answer=rise(later.value),
        slips={
            ONE_COEFFICIENT: rise(change),
            "That carries the first slope past the knot.": rise(line.slope),
            "That uses the later slope all the way. It begins only at the knot.": (
                later.value * (end - start)
            ),
        },
        working=rf"""
            The coefficient of $b$ is the *change* of slope, so beyond the knot the slope is
            ${line.slope} {change:+} = {trimmed(later.value)}$. Take each piece in turn.

            $${line.slope} \times ({knot} - {start}) {trimmed(later.value):+} \times
            ({end} - {knot}) = {digits(rise(later.value))}$$
        """,
    )


@kind("Choosing a degree", lesson=18, minutes=1)
def degree_from_a_table(dice: Draw) -> Item:
    setting, degrees = dice.one(SETTINGS), [1, 2, 3, 4, 5, dice.whole(7, 9)]
    best, sigma, n = dice.whole(1, 4), dice.between(*setting.sigmas), dice.whole(30, 45)
    total = dice.between(4, 6)  # the variance of y, in units of the errors' variance
    r_squared, errors = [], []
    for degree in degrees:
        unexplained = 1 + 0.6 * max(best - degree, 0)
        wobble = 1 + 0.07 * max(degree - best, 0) ** 1.3
        r_squared.append(fixed(1 - unexplained * (n - degree - 1) / (n - 1) / total, 3))
        errors.append(digits(sigma * wobble * np.sqrt(unexplained * n / (n - degree - 1)), 3))
    wrong: dict[str, object] = {f"Degree {degrees[-1]}.": DEGREE_BY_R_SQUARED}
    for degree in dice.some([other for other in degrees[:-1] if other != best], 2):
        fault = "misses a bend that the data show" if degree < best else "follows some of the noise"
        wrong[f"Degree {degree}."] = f"Degree {degree} {fault}: see its error on held-out rows."
    return choice(
        dice,
        setting=f"""
            {setting.story(n)} Six polynomials are fitted to the same rows.

            {table(["Degree", *degrees], ["$R^2$", *r_squared], ["Cross-validated RMSE", *errors])}
        """,
        question="Which should be used to predict new rows within the range of the data?",
        right=f"Degree {best}.",
        wrong=wrong,
        working="$R^2$ rises with every power that is added, so it cannot choose. The "
        f"cross-validated RMSE is lowest for degree {best}, at {errors[best - 1]}.",
    )


@kind("What a spline can tell you", lesson=18, minutes=2)
def reading_a_spline(dice: Draw) -> Item:
    s, df = dice.one(SETTINGS), dice.whole(3, 5)
    low, high = (s.x.recorded(end) for end in (s.x.lowest, s.x.highest))
    first, second = sorted(s.x.any(dice) for _ in range(2))
    require(second - first > 0.2 * (high - low))
    far, column = fixed(high * dice.between(1.4, 1.8), s.x.places), dice.whole(2, df)
    sound = {
        f"Give the change from $x = {first}$ to $x = {second}$, as a difference of predictions.": (
            "Both values lie within the data, and predictions do not depend on how the columns "
            "were made."
        ),
        "Test for a bend, by one F test of the spline against a straight line.": (
            "A spline is one term, so its columns are tested together."
        ),
        f"Draw the fitted curve from $x = {low}$ to $x = {high}$, over the points.": (
            "A spline is described by its curve, within the range of the data."
        ),
    }
    right = dice.one(list(sound))
    return choice(
        dice,
        setting=f"{s.story(dice.whole(80, 200))} The values of $x$ run from {low} to {high}. A "
        f"natural spline with {df} columns is fitted, and column {column} has a p-value of "
        f"{fixed(dice.between(0.2, 0.7), 2)}.",
        question="Which of these is a sound next step?",
        right=right,
        wrong={
            f"Give the coefficient of column {column} as the slope of piece number {column}.": (
                ONE_COEFFICIENT
            ),
            f"Predict at $x = {far}$, since a natural spline is straight beyond its ends.": (
                EXTRAPOLATED_CURVE
            ),
            f"Drop column {column}, which has no star, and keep the other columns.": (
                "The columns are one term. For a simpler curve, ask for fewer and make them afresh."
            ),
        },
        working=f"{sound[right]} No single coefficient of a spline, or its star, answers a "
        f"question about the {s.rows}, and no curve can be trusted beyond $x = {high}$.",
    )
