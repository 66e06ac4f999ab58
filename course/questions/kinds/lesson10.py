"""Kinds of question for lesson 10: categories, their dummies, and merging their levels."""

import itertools
from typing import TYPE_CHECKING

import numpy as np

from course.answers import mistakes
from course.keys.dummies import dummy_count_key
from course.keys.line import least_squares
from helpers.errors import listed
from helpers.style import FIT

from ..draw import Draw
from ..kind import Formula, Item, Picture, calculation, choice, kind, require
from ..printing import Printed, digits, fixed, frac, table, trimmed
from .surveys import SURVEYS, Survey, coefficients

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GAP_T = Formula("The t statistic of a gap between levels", r"t = \frac{\text{gap}}{SE}")

# Columns of a table of hotel stays. Each sort has some that are stored as numbers.
COLUMNS = {
    "nominal": [
        "`country`: where the guest lives",
        "`payment`: card, cash, voucher or bank transfer",
        "`purpose`: 1 for work, 2 for a holiday, 3 for a wedding",
        "`postcode`: the five digits in the guest's address",
        "`agent`: the code number of the travel agent",
    ],
    "ordinal": [
        "`rating`: poor, fair, good or excellent",
        "`membership`: bronze, silver or gold",
        "`noise`: 1 for quiet, 2 for noticeable, 3 for loud",
        "`return`: unlikely, possible, likely or certain",
        "`room`: 1 for small, 2 for medium, 3 for large",
    ],
    "continuous": [
        "`bill`: the total paid, in euros",
        "`journey`: how far the guest came, in kilometres",
        "`wait`: the time spent at the desk, in minutes",
        "`water`: the amount that the room used, in litres",
        "`luggage`: its mass in kilograms",
    ],
}


def _levels(dice: Draw, survey: Survey, count: int) -> list[str]:
    """Some nominal levels in the order of the alphabet, so that the first is the usual base."""
    return sorted(dice.some(survey.nominal.levels, count))


def _by_level(dice: Draw) -> tuple[Survey, list[str], Printed, dict[str, Printed], str]:
    """A model with one category: its levels, intercept and gaps, and the text that gives them."""
    survey = dice.one(SURVEYS)
    levels, category = _levels(dice, survey, dice.whole(3, 4)), survey.nominal
    intercept, gaps = survey.intercept(dice, {}), {level: survey.gap(dice) for level in levels[1:]}
    text = f"""
        {survey.story(dice.whole(60, 200), [category])} Its levels are {listed(levels)}.

        {coefficients(intercept, {category.dummy(level): gap for level, gap in gaps.items()})}
    """
    return survey, levels, intercept, gaps, text


@kind("Nominal, ordinal or continuous", lesson=10, facts=[35], minutes=1)
def sort_of_variable(dice: Draw) -> Item:
    meanings = {
        "nominal": "its levels are kinds with no order, even if they are stored as numbers",
        "ordinal": "its levels have an order, but do not say how far apart they are",
        "continuous": "it is an amount, which can take any value in a range",
    }
    asked = dice.one(["nominal", "ordinal", *COLUMNS])
    one, other = dice.some([sort for sort in COLUMNS if sort != asked], 2)
    sorts = dict.fromkeys(dice.some(COLUMNS[one], 2), one) | {dice.one(COLUMNS[other]): other}
    right = dice.one(COLUMNS[asked])
    return choice(
        dice,
        setting=f"A hotel has a table of {dice.whole(200, 900)} stays, with these columns.",
        question=f"Which of them is {asked}?",
        right=right,
        wrong={
            c: f"{c.partition(':')[0]} is {sort}: {meanings[sort]}." for c, sort in sorts.items()
        },
        working=f"{right.partition(':')[0]} is {asked}: {meanings[asked]}.",
    )


@kind("Counting dummies", lesson=10, facts=[36, 37], minutes=1)
def dummies_for_a_category(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    counts = {level: dice.whole(8, 40) for level in _levels(dice, survey, dice.whole(3, 6))}
    key, m = dummy_count_key(np.repeat(list(counts), list(counts.values()))), len(counts)
    return calculation(
        setting=f"""
            {survey.story(sum(counts.values()), [survey.predictors[0], survey.nominal])} The model
            has an intercept.

            {table([survey.nominal, *counts], ["Rows", *counts.values()])}
        """,
        question=f"How many dummy variables does {survey.nominal} need?",
        answer=key.value,
        slips=key.mistakes,
        working=f"There are {m} levels. One is the base, which the intercept stands for, and each "
        f"of the others gets a dummy: ${m} - 1 = {m - 1}$.",
    )


@kind("Degrees of freedom with categories", lesson=10, facts=[36, 37], minutes=2)
def residual_df_with_categories(dice: Draw) -> Item:
    survey, n, numbers = dice.one(SURVEYS), dice.whole(50, 150), dice.whole(1, 3)
    levels, ordinal = _levels(dice, survey, dice.whole(3, 6)), survey.ordinal
    m, grades = len(levels), len(ordinal.levels)
    k = numbers + m - 1 + grades - 1
    return calculation(
        setting=f"{survey.story(n, [*survey.predictors[:numbers], survey.nominal, ordinal])} The "
        f"levels of {survey.nominal} are {listed(levels)}. Those of {ordinal} are "
        f"{listed(ordinal.levels)}. Both enter through dummies, and there is an intercept.",
        question="How many degrees of freedom do the residuals have?",
        answer=n - k - 1,
        slips={
            mistakes.M_DUMMIES: n - (k + 2) - 1,
            "That counts each category as one slope. Each of its dummies is a slope.": (
                n - (numbers + 2) - 1
            ),
            "That is n − k. The intercept costs a degree of freedom too.": n - k,
        },
        working=f"""
            Each category has one dummy fewer than it has levels, and they have {m} and {grades}.

            $$k = {numbers} + ({m} - 1) + ({grades} - 1) = {k}$$

            That leaves ${n} - {k} - 1 = {n - k - 1}$.
        """,
    )


@kind("A group's mean from its dummy", lesson=10, facts=[36, 37], minutes=1)
def mean_of_a_level(dice: Draw) -> Item:
    survey, (base, *_), intercept, gaps, text = _by_level(dice)
    level = dice.one(list(gaps))
    gap = gaps[level]
    return calculation(
        setting=text,
        question=f"What is the mean `{survey.y}` of the {survey.rows} whose {survey.nominal} is "
        f"{level}?",
        answer=intercept + gap,
        slips={
            mistakes.DUMMY_AS_MEAN: gap,
            "That is the intercept, which is the mean of the base level.": intercept,
            "That adds every dummy's coefficient. In any one row, at most one dummy is 1.": (
                intercept + sum(gaps.values())
            ),
        },
        working=f"""
            The base is {base}, which has no dummy, so the intercept is its mean. The coefficient
            of {level} is a difference from that.

            $${intercept} {gap:+} = {trimmed(intercept + gap)}$$
        """,
    )


@kind("A change of base level", lesson=10, facts=[37], minutes=2)
def coefficient_under_a_new_base(dice: Draw) -> Item:
    survey, (base, *_), intercept, gaps, text = _by_level(dice)
    level, new_base = dice.some(list(gaps), 2)
    gap = gaps[level] - gaps[new_base]
    require(abs(gap) > 0.2 * survey.sigma)
    return calculation(
        setting=f"{text}\n\nThe model is fitted again, with {new_base} as the base.",
        question=f"What is the coefficient of the dummy for {level} now?",
        answer=gap,
        slips={
            "That is the gap from the old base. The predictions stay, but the coefficients move.": (
                gaps[level]
            ),
            "That is the new base minus the level. Measure from the base to the level.": -gap,
            "That is the level's mean. A dummy's coefficient is a difference from the base.": (
                intercept + gaps[level]
            ),
        },
        working=f"""
            The table measures both levels from {base}. The new coefficient is how far {level}
            lies above {new_base}, which is the difference between the two.

            $${gaps[level]} - {gaps[new_base]:b} = {trimmed(gap)}$$
        """,
    )


@kind("A dummy's coefficient from a plot", lesson=10, facts=[35, 36], minutes=2)
def dummy_from_a_plot(dice: Draw) -> Item:
    step = dice.one([5, 10, 20])
    codes, means = [1, 2, 3, 4], [step * height for height in dice.some(range(2, 10), 4)]
    who, y, category = dice.one(
        [
            ("A bakery", "daily orders", "shop"),
            ("A library", "daily loans", "branch"),
            ("A factory", "hourly output", "machine"),
            ("A museum", "hourly visitors", "entrance"),
        ]
    )
    code = dice.one(codes[1:])
    mean, base = means[code - 1], means[0]

    def paint(figure: "Figure") -> None:
        ax = figure.subplots()
        ax.plot(codes, means, "D", color=FIT, markersize=8)
        ax.set(xlabel=category.capitalize(), ylabel=f"Mean {y}", xlim=(0.5, 4.5), xticks=codes)
        ax.set(ylim=(0, 10 * step), yticks=range(0, 11 * step, step))
        ax.grid(axis="y")

    return calculation(
        setting=f"{who} has {dice.whole(10, 30)} records of {y} for each {category}, and stores "
        f"the {category} as a code from 1 to 4. The plot marks the four means. The model is "
        f"`y ~ C({category})`, with code 1 as the base.",
        picture=Picture(
            f"A plot of four means. For the codes 1 to 4 they are {listed(means)}.", paint
        ),
        question=f"What is the coefficient of the dummy for {category} {code}?",
        answer=float(mean - base),
        slips={
            "That is the level's mean. A dummy's coefficient is a difference from the base.": mean,
            "That is the base minus the level. Measure from the base to the level.": base - mean,
            mistakes.CODES_AS_SLOPE: round(least_squares(codes, means)[1] * (code - 1), 9),
        },
        working=f"`C()` gives each level but the base its own dummy, so the model passes through "
        f"all four means. The plot shows {mean} for code {code} and {base} for the base, so the "
        f"coefficient is ${mean} - {base} = {mean - base}$.",
    )


@kind("A prediction with a dummy and a slope", lesson=10, facts=[36], minutes=2)
def prediction_with_a_dummy(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    x, category, levels = survey.predictors[0], survey.nominal, _levels(dice, survey, 3)
    slope, at = x.any_slope(dice), x.any(dice)
    intercept, gaps = survey.intercept(dice, {x: slope}), {g: survey.gap(dice) for g in levels[1:]}
    level, on_the_base = dice.one(levels[1:]), intercept + slope * at
    gap = gaps[level]
    estimates = {category.dummy(g): b for g, b in gaps.items()} | {x.name: slope}
    return calculation(
        setting=f"""
            {survey.story(dice.whole(60, 200), [x, category])} The levels are {listed(levels)}.

            {coefficients(intercept, estimates)}
        """,
        question=f"What `{survey.y}` does the model predict when {category} is {level} and {x} is "
        f"{at}?",
        answer=on_the_base + gap,
        slips={
            "That is the prediction for the base level. Add this level's dummy.": on_the_base,
            "That puts the dummy's coefficient in place of the intercept. It is a difference "
            "from the base, so both are needed.": gap + slope * at,
            "That adds every dummy's coefficient. In any one row, at most one dummy is 1.": (
                on_the_base + sum(gaps.values())
            ),
        },
        working=rf"""
            The model is three parallel lines. The dummy for {level} is 1, and the other is 0.

            $${intercept} {gap:+} {slope:+} \times {at} = {digits(on_the_base + gap)}$$
        """,
    )


@kind("Which levels to merge", lesson=10, facts=[38], minutes=3, formulas=[GAP_T])
def merge_that_raises_adjusted(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    pairs = [f"{low} and {high}" for low, high in itertools.pairwise(survey.ordinal.levels)]
    counts = [dice.whole(40, 90) for _ in survey.ordinal.levels]
    counts[dice.below(len(counts))] = dice.whole(3, 5)  # a rare level, whose gaps are imprecise
    spans = [(1.2, 1.8), (2.3, 4), (1.2, 3) if dice.below(10) == 0 else (0.5, 0.85)]
    figures = {}
    for pair, (m, n), span in zip(pairs, itertools.pairwise(counts), dice.some(spans, 3)):
        error = digits(survey.sigma * np.sqrt(1 / m + 1 / n), 3)
        figures[pair] = digits(error * dice.between(*span), 3), error
    ts = {pair: fixed(gap / error, 2) for pair, (gap, error) in figures.items()}
    nothing = "No merge would raise it."
    wrong = {
        f"Merging {pair}.": f"The gap between {pair} has "
        + ("no star, but its t is above 1." if t < 2 else "a t well above 1.")
        for pair, t in ts.items()
    } | {nothing: "A merge lowers R², but it lowers k too. Work out t for each gap."}
    right = next((f"Merging {pair}." for pair, t in ts.items() if t < 1), nothing)
    smallest = min(pairs, key=lambda pair: figures[pair][0])
    require(ts[smallest] > 1 or dice.below(4) == 0)  # mostly where the raw gaps mislead
    del wrong[right]
    steps = [f"${frac(*figures[pair])} = {t}$" for pair, t in ts.items()]
    lines = ([pair.capitalize(), *both] for pair, both in figures.items())
    return choice(
        dice,
        setting=f"""
            {survey.story(sum(counts), [survey.ordinal])} These are the gaps between the estimates
            of neighbouring levels.

            {table(["Levels", "Gap", "Standard error"], *lines)}
        """,
        question="Which one merge would raise adjusted $R^2$?",
        right=right,
        wrong=wrong,
        working=f"Merging two levels raises adjusted $R^2$ exactly when the $t$ of their gap is "
        f"below 1 in size. In order, the gaps have {listed(steps)}. "
        + (right if right == nothing else f"{right[:-1]} would raise it."),
    )


@kind("A p-value after a merge", lesson=10, facts=[38], minutes=2)
def p_value_after_a_merge(dice: Draw) -> Item:
    survey, p = dice.one(SURVEYS), fixed(dice.between(0.008, 0.04), 3)
    category, y = survey.nominal, f"`{survey.y}`"
    valid = "It can be taken at face value, as a fair test of the two groups."
    flattered = "It is too small, and overstates the evidence that the groups differ."
    sorted_them = (
        f"The levels are sorted by their mean {y}, and merged into a top and a bottom half."
    )
    how, right, reason = dice.one(
        [
            (
                f"Before any {y} was recorded, a written plan put the levels into two groups.",
                valid,
                "The groups were fixed beforehand, which is what a p-value assumes.",
            ),
            (
                f"{sorted_them} Those two groups are then compared on new {survey.rows} alone.",
                valid,
                "The groups were chosen by looking, but they were tested on fresh data.",
            ),
            (
                f"{sorted_them} The model is then fitted again to the same {survey.rows}.",
                flattered,
                "Any means will climb once they are sorted, and the test knows nothing of that.",
            ),
            (
                "Levels whose estimates look alike are merged until two groups are left, and "
                "adjusted $R^2$ rises at each merge.",
                flattered,
                "The estimates chose the groups. Adjusted $R^2$ is flattered in the same way.",
            ),
        ]
    )
    wrong = {
        valid: "Ask what decided the groups, and whether the same rows then tested them.",
        flattered: "These groups owe nothing to the response of the rows that tested them.",
        "It is too large, and understates the evidence that the groups differ.": (
            "A merge costs a little R², but it does not make a test too cautious."
        ),
        "It means nothing, as it depends on which group is the base.": (
            "With two groups, a change of base changes only the sign of the gap."
        ),
    }
    del wrong[right]
    return choice(
        dice,
        setting=f"{survey.story(dice.whole(90, 240), [category])} It has six levels. {how} The "
        f"two groups differ with a p-value of {p}.",
        question="What should you make of that p-value?",
        right=right,
        wrong=wrong,
        working=f"{reason} {right}",
    )
