"""Kinds of question for lesson 17: the bootstrap, permutation tests and conformal intervals."""

from typing import TYPE_CHECKING

import numpy as np

from course.keys.resampling import (
    DIVIDED_BY_ROOT_B,
    RESAMPLED_APART,
    WITHOUT_REPLACEMENT,
    conformal_key,
    conformal_position,
    permutation_key,
)
from helpers.style import FIT

from ..draw import Draw
from ..kind import Formula, Item, Picture, calculation, choice, kind, require
from ..printing import digits, fixed, frac, table, trimmed
from .settings import SETTINGS, sample

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CONFORMAL = Formula(
    "The position of a conformal margin among m sizes, rounded up", r"\text{level} \times (m + 1)"
)


@kind("A bootstrap standard error", lesson=17, minutes=1)
def t_from_the_bootstrap(dice: Draw) -> Item:
    rows, times = sample(dice, 40, 60, strength=0.5), dice.one([1000, 2000, 4000, 5000])
    slope, error = digits(rows.slope, 3), digits(rows.slope_error * dice.between(0.9, 1.25), 3)
    mean = digits(slope + error * dice.between(-0.02, 0.02), 3)
    t = slope / error
    require(abs(t) > 1)
    return calculation(
        setting=f"{rows.story} The slope is {slope}. The slopes of {times} resamples have a mean "
        f"of {mean} and a standard deviation of {error}.",
        question="What is the sample's slope divided by its bootstrap standard error?",
        answer=t,
        slips={
            DIVIDED_BY_ROOT_B: t * np.sqrt(times),
            "That divides the spread by the root of the number of rows. Each resample's slope "
            "already rests on that many rows.": t * np.sqrt(rows.n),
            "That divides by the variance of the slopes. A standard error is a standard "
            "deviation.": t / error,
        },
        working=f"""
            Each resample stands for a whole study, so the standard deviation of their slopes is
            the standard error. It is not divided by anything.

            $${frac(slope, error)} = {digits(t)}$$
        """,
    )


@kind("A percentile interval", lesson=17, minutes=2)
def width_of_a_percentile_interval(dice: Draw) -> Item:
    rows, times = sample(dice, 40, 60), dice.one([1000, 2000, 4000])
    level, skew = dice.one([80, 90, 95]), dice.between(-0.06, 0.06)
    normal_scores = {1: -2.33, 2.5: -1.96, 5: -1.64, 10: -1.28, 20: -0.84}
    normal_scores |= {100 - percent: -z for percent, z in normal_scores.items()}
    places = len(digits(rows.slope_error, 3).text.partition(".")[2])
    slopes = {
        percent: fixed(rows.slope + rows.slope_error * (z + skew * z**2), places)
        for percent, z in sorted(normal_scores.items())
    }

    def width(tail: float) -> float:
        return slopes[100 - tail] - slopes[tail]

    tail = (100 - level) / 2
    lines = ([f"{percent}%", slope] for percent, slope in slopes.items())
    return calculation(
        setting=f"""
            {rows.story} A line is fitted to each of {times} resamples. The table gives some
            percentiles of their slopes.

            {table(["Share of slopes below", "Slope"], *lines)}
        """,
        question=f"How wide is the {level}% percentile interval, from one end to the other?",
        answer=width(tail),
        slips={
            f"That cuts {100 - level}% from each tail. Share it between the two.": width(2 * tail),
            "That is half of the width.": width(tail) / 2,
            DIVIDED_BY_ROOT_B: width(tail) / np.sqrt(times),
        },
        working=f"""
            The interval is the middle {level}% of the slopes, so it leaves {trimmed(tail)}% in
            each tail. It runs from {slopes[tail]} to {slopes[100 - tail]}.

            $${slopes[100 - tail]} - {slopes[tail]:b} = {trimmed(width(tail))}$$
        """,
    )


@kind("A pile of resampled slopes", lesson=17, minutes=2)
def how_the_resamples_were_drawn(dice: Draw) -> Item:
    rows = sample(dice, 45, 60)
    n, slope, error = rows.n, digits(rows.slope, 3), digits(rows.slope_error, 2)
    require(abs(slope) > 5 * error)
    # For each way to draw: the centre and the spread of the slopes, and what to say of it.
    ways = {
        f"{n} whole rows at a time, with replacement.": (
            slope, error,
            "A proper bootstrap centres on the sample's slope, with a spread near its standard "
            "error.",
        ),
        f"{n} whole rows at a time, without replacement.": (slope, 0, WITHOUT_REPLACEMENT),
        f"{n} values of $x$, and separately {n} values of $y$.": (
            0, np.sqrt(rows.ss_tot / rows.s_xx / n), RESAMPLED_APART,
        ),
        f"{n // 5} whole rows at a time, with replacement.": (
            slope, error * np.sqrt(n / (n // 5)),
            "A fifth of the rows gives the same centre, and over twice the spread.",
        ),
    }  # fmt: skip
    way = dice.one(list(ways))
    centre, spread, why = ways[way]
    seed = dice.below(2**32)

    def paint(figure: "Figure") -> None:
        slopes = np.random.default_rng(seed).normal(centre, spread, 1000)
        room = 3.5 * max(width for _, width, _ in ways.values())
        ax = figure.subplots()
        ax.hist(slopes, 90, range=(min(slope, 0) - room, max(slope, 0) + room), color=FIT)
        ax.set(xlabel="Slope of a resample", ylabel="Resamples")

    lower, upper = (digits(centre + side * 1.96 * spread, 3) for side in (-1, 1))
    look = f"The middle 95% of them run from {lower} to {upper}."
    return choice(
        dice,
        setting=f"{rows.story} The slope is {slope}, with an ordinary standard error of {error}, "
        "and the residual plots look good. A student draws 1000 resamples and plots their "
        f"slopes. {look}",
        picture=Picture(f"A histogram of the slopes of the resamples. {look}", paint),
        question="How were the resamples most likely drawn?",
        right=way,
        wrong={other: reason for other, (*_, reason) in ways.items() if other != way},
        working=f"""
            A proper bootstrap would put the middle 95% within about two standard errors of the
            slope, from {digits(slope - 2 * error, 3)} to {digits(slope + 2 * error, 3)}. Here
            they run from {lower} to {upper}. {why}
        """,
    )


@kind("A permutation test", lesson=17, minutes=2)
def p_from_shuffles(dice: Draw) -> Item:
    setting, shuffles = dice.one(SETTINGS), dice.one([199, 499, 999])
    slope = digits(dice.between(*setting.slopes), 2)
    size, same_side = digits(abs(slope), 2), dice.whole(2, 14)
    other_side = same_side + dice.whole(-3, 3)
    require(other_side > 0)
    above, below = (same_side, other_side) if slope > 0 else (other_side, same_side)
    key = permutation_key(same_side, other_side, shuffles)
    return calculation(
        setting=f"{setting.story(dice.whole(8, 14))} The slope is {slope}. The values of $y$ are "
        f"shuffled {shuffles} times. The number of shuffles with a slope of {size} or more is "
        f"{above}, and the number with -{size} or less is {below}.",
        question="What is the two-sided p-value of the permutation test?",
        answer=key.value,
        slips=key.mistakes,
        working=f"""
            Count the shuffles that are at least as far from 0, on either side. The real
            arrangement counts as one more, on the top and on the bottom.

            $$p = {frac(f"{above} + {below} + 1", f"{shuffles} + 1")} = {trimmed(key.value)}$$
        """,
    )


@kind("A conformal interval", lesson=17, minutes=3, formulas=[CONFORMAL])
def width_of_a_conformal_interval(dice: Draw) -> Item:
    setting, count, level = dice.one(SETTINGS), dice.whole(10, 16), dice.one([60, 70, 75, 80])
    sigma = dice.between(*setting.sigmas)
    errors = [fixed(dice.normal(0, sigma), setting.y.places + 1) for _ in range(count)]
    key, position = conformal_key(errors, level), conformal_position(count, level)
    sizes = sorted(fixed(abs(error), setting.y.places + 1) for error in errors)
    margin = sizes[position - 1]
    return calculation(
        setting=f"""
            {setting.story("many")} A line is fitted to some of them. These are its errors on
            {count} others, the calibration rows:

            {", ".join(map(str, errors))}
        """,
        question=f"How wide is the {level}% split conformal interval for a new {setting.row}, "
        "from one end to the other?",
        answer=2 * key.value,
        slips={
            **{why: 2 * value for why, value in key.mistakes.items()},
            "That is the margin. The interval reaches that far to each side.": key.value,
        },
        working=rf"""
            In order, the sizes of the errors are {", ".join(map(str, sizes))}.

            $${frac(level, 100)} \times ({count} + 1) = {trimmed(level * (count + 1) / 100)}$$

            Rounded up, that is position {position}, so the margin is {margin} to each side.

            $$2 \times {margin} = {trimmed(2 * margin)}$$
        """,
    )
