"""Kinds of question for lesson 15: robust standard errors, weights and smearing."""

from typing import TYPE_CHECKING

import numpy as np

from course.answers import mistakes
from course.keys.line import least_squares
from course.keys.residuals import robust_error_key
from course.keys.uncertainty import line_residuals, slope_error
from course.keys.weights import ROBUST_MOVES_SLOPE, hc3_key, margin_key, smearing_key, weighted_key
from helpers.style import GUIDE, RESIDUAL

from ..draw import Draw
from ..kind import Formula, Item, Picture, calculation, choice, kind, require
from ..printing import digits, fixed, frac, sqrt, table, trimmed
from .settings import SETTINGS, sample

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HC3 = Formula(
    "The robust (HC3) standard error of a slope",
    r"SE = \frac{1}{S_{xx}} \sqrt{\sum \left(\frac{(x - \bar{x})\,e}{1 - h}\right)^2}",
)
WEIGHTED_MEAN = Formula("A weighted mean", r"\frac{\sum w y}{\sum w}")

# Where the spread is greatest: how it looks, and its size at a place from −1 to 1 along x.
SPREADS = {
    "larger": ("narrow in the middle and wide at both ends", lambda at: 0.15 + at**2),
    "smaller": ("wide in the middle and narrow at both ends", lambda at: 1.12 - abs(at)),
    "much the same": ("about equally wide from one end to the other", lambda at: 0.6),
}


@kind("Robust errors, from a residual plot", lesson=15, minutes=2)
def what_robust_errors_will_do(dice: Draw) -> Item:
    setting, n, outcome = dice.one(SETTINGS), dice.whole(110, 150), dice.one(list(SPREADS))
    look, spread = SPREADS[outcome]
    places = np.array([dice.between(-1, 1) for _ in range(n)])
    x = np.interp(places, [-1, 1], [setting.x.lowest, setting.x.highest])
    errors = [dice.normal(0, setting.sigmas[1] * spread(at)) for at in places]
    y = dice.between(*setting.slopes) * x + errors
    ratio = robust_error_key(x, y).value / slope_error(x, y)
    require({"larger": ratio > 1.3, "smaller": ratio < 0.7}.get(outcome, abs(ratio - 1) < 0.04))

    def paint(figure: "Figure") -> None:
        ax = figure.subplots()
        ax.axhline(0, color=GUIDE, linewidth=1)
        ax.scatter(x, line_residuals(x, y), color=RESIDUAL, alpha=0.7)
        ax.set(xlabel=setting.x.label, ylabel=f"Residual ({setting.y.units})")

    def option(slope: str, error: str) -> str:
        return f"The slope {slope}, and its standard error is {error}."

    same = "stays the same"
    wrong: dict[str, object] = {
        option(same, other): f"That would follow from residuals that are {its_look}."
        for other, (its_look, _) in SPREADS.items()
        if other != outcome
    }
    moved = dice.one(["moves toward 0", "gets steeper"])
    wrong[option(moved, dice.one(list(SPREADS)))] = ROBUST_MOVES_SLOPE
    return choice(
        dice,
        setting=f"{setting.story(n)} The least-squares slope is "
        f"{digits(least_squares(x, y)[1], 3)}, with an ordinary standard error of "
        f"{digits(slope_error(x, y), 2)}. The plot shows the residuals.",
        picture=Picture(f"Residuals against x. They lie in a band around 0 that is {look}.", paint),
        question="The model is fitted again with robust standard errors. What do you expect?",
        right=option(same, outcome),
        wrong=wrong,
        working=f"""
            Robust errors never move the slope. The slope depends most on the rows at the two ends
            of $x$, and the ordinary formula gives those rows the average spread. Here the band of
            residuals is {look}, so the robust standard error is {outcome}. It comes to
            {digits(ratio * slope_error(x, y), 2)}.
        """,
    )


@kind("A robust standard error", lesson=15, minutes=5, formulas=[HC3])
def hc3_from_a_table(dice: Draw) -> Item:
    rows = sample(dice, 5, 5)
    centred = [trimmed(fixed(x - rows.x.mean(), 3)) for x in rows.x]
    residuals = [fixed(e, rows.setting.y.places + 1) for e in rows.residuals]
    leverages = [fixed(1 / rows.n + d**2 / rows.s_xx, 2) for d in centred]
    require(max(leverages) < 0.85, 0 not in centred, 0 not in residuals)
    s_xx = digits(rows.s_xx)
    products, kept = np.multiply(centred, residuals), 1 - np.array(leverages)
    key = hc3_key(centred, residuals, leverages, s_xx)
    parts = [digits(part) for part in products / kept]
    steps = (
        "$$" + frac(rf"{d} \times {e:b}", f"1 - {h}") + f" = {part}$$"
        for d, e, h, part in zip(centred, residuals, leverages, parts)
    )
    lines = [r"$x - \bar x$", *centred], ["Residual $e$", *residuals], ["Leverage $h$", *leverages]
    squares = " + ".join(f"{part:b}^2" for part in parts)
    return calculation(
        setting=f"""
            {rows.story} The sample is tiny, to keep the arithmetic short. It has
            $S_{{xx}} = {s_xx}$.

            {table(["Row", *range(1, rows.n + 1)], *lines)}
        """,
        question="What is the robust (HC3) standard error of the slope?",
        answer=key.value,
        slips=key.mistakes,
        working="\n\n".join(
            [
                r"For each row, work out $(x - \bar x)\,e/(1 - h)$.",
                *steps,
                f"$$SE = {frac(sqrt(squares), s_xx)} = {digits(key.value)}$$",
            ]
        ),
    )


@kind("A weighted mean", lesson=15, minutes=3, formulas=[WEIGHTED_MEAN])
def weighted_mean_of_readings(dice: Draw) -> Item:
    what, units, usual = dice.one(
        [
            ("the lead in one sample of soil", "milligrams a kilogram", 24),
            ("the nitrate in one bottle of river water", "milligrams a litre", 18),
            ("the sugar in one batch of juice", "grams a litre", 32),
        ]
    )
    spreads, truth = dice.some([1, 2, 3, 4, 5], 3), usual * dice.between(0.7, 1.3)
    counts = [dice.one([1, 2, 3, 4, 6, 8]) for _ in spreads]
    variances = np.square(spreads) / counts
    means = [fixed(dice.normal(truth, np.sqrt(variance)), 1) for variance in variances]
    key = weighted_key(lambda w: float(np.average(means, weights=w)), variances)
    weights = [trimmed(1 / variance, 4) for variance in variances]
    steps = (f"{frac(m, f'{sd}^2')} = {w}" for m, sd, w in zip(counts, spreads, weights))
    each_weight = r" \qquad ".join(steps)
    top = " + ".join(rf"{w} \times {mean}" for w, mean in zip(weights, means))
    header = ["Laboratory", "Readings", "Standard deviation of one reading", "Mean"]
    return calculation(
        setting=f"""
            Three laboratories measure {what}, in {units}. All are unbiased, and every reading is
            independent of the others.

            {table(header, *zip("ABC", counts, spreads, means))}
        """,
        question="What is the weighted least-squares estimate of the true value, from the three "
        "means?",
        answer=key.value,
        slips={
            **key.mistakes,
            "That weights each mean as one reading. A mean of more readings varies less.": float(
                np.average(means, weights=1 / np.square(spreads))
            ),
        },
        working=rf"""
            A mean of $m$ readings has the variance $\sigma^2/m$, and its weight is the inverse
            of that.

            $${each_weight}$$

            $${frac(top, " + ".join(map(str, weights)))} = {digits(key.value)}$$
        """,
    )


@kind("A margin from a weighted fit", lesson=15, minutes=2)
def margin_from_weights(dice: Draw) -> Item:
    setting = dice.one(SETTINGS)
    weight, new_weight = map(trimmed, dice.some([0.2, 0.25, 0.4, 0.5, 0.8, 1, 1.5, 2], 2))
    margin = digits(2 * dice.between(*setting.sigmas), 2)
    key = margin_key(margin, weight, new_weight)
    return calculation(
        setting=f"""
            {setting.story(100 * dice.whole(6, 15))} The spread is uneven, so the line is fitted by
            weighted least squares. For a new {setting.row} with a weight of {weight} in that fit,
            the 95% prediction interval reaches {margin} {setting.y.units} to each side. With so
            many rows, the doubt about the line itself is negligible.
        """,
        question=f"How far to each side does it reach for a new {setting.row} with a weight of "
        f"{new_weight}?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            A case with weight $w$ has the variance $\sigma^2/w$. A margin is a multiple of the
            standard deviation, so it is proportional to $1/\sqrt{{w}}$.

            $${margin} \times {sqrt(frac(weight, new_weight))} = {digits(key.value)}$$
        """,
    )


@kind("A mean from a model in logs", lesson=15, minutes=3)
def mean_by_smearing(dice: Draw) -> Item:
    what, case, usual = dice.one(
        [
            ("the cost of a repair, in euros", "job", 5.6),
            ("the size of an insurance claim, in euros", "claim", 7.1),
            ("the length of a telephone call, in seconds", "call", 5.2),
            ("a shop's takings in a day, in euros", "day", 6.6),
        ]
    )
    fitted = fixed(usual + dice.between(-0.6, 0.6), 2)
    residuals = [fixed(dice.normal(0, 0.6), 1) for _ in range(dice.whole(4, 5))]
    residuals.append(fixed(-sum(residuals), 1))
    require(0.5 < max(map(abs, residuals)) < 1.5)
    key, factor = smearing_key(fitted, residuals), digits(np.exp(residuals).mean(), 5)
    exponentials = " + ".join(f"e^{{{e}}}" for e in residuals)
    return calculation(
        setting=f"A model for the natural log of {what}, predicts {fitted} for a new {case}. Its "
        f"{len(residuals)} residuals are {', '.join(map(str, residuals))}.",
        question=f"Estimate the *mean* for such a {case}, on the original scale, by smearing.",
        answer=key.value,
        slips={**key.mistakes, mistakes.LEFT_ON_LOG_SCALE: fitted},
        working=rf"""
            Undoing the log gives the median. For the mean, multiply that by the mean of the
            residuals' exponentials.

            $${frac(exponentials, len(residuals))} = {factor}$$

            $$e^{{{fitted}}} \times {factor} = {digits(key.value)}$$
        """,
    )
