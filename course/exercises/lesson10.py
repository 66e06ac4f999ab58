"""Exercises for lesson 10, dummy variables."""

from typing import Any

import numpy as np

import helpers as h
from course.answers import Choice, Function, Key, Names, Number, mistakes
from course.keys.dummies import dummy_count_key, group_mean_key, level_gap_key

from .registry import exercise


def _price_by_colour(merged: str = "") -> Any:
    """log(price) on log(carat) and colour, with the colours named in `merged` made one level."""
    diamonds = h.load("diamonds")
    if merged:
        diamonds["color"] = diamonds["color"].astype(str).replace(list(merged), merged)
    return h.fit("log(price) ~ log(carat) + color", diamonds)


@exercise(
    "10.1",
    hints=[
        "First set aside any column that is an amount. The rest are categorical.",
        "For each category, ask whether one level is more of something than another.",
    ],
    solution="""
        # Medals and fitness have levels in an order. Shirt and country are nominal,
        # and the time is continuous.
        ordinal_columns = ["medal", "fitness"]
    """,
    right="What a column means decides its kind, whether it is written in words or in digits.",
)
def which_are_ordinal() -> Key:
    ordinal = ["medal", "fitness"]
    return Names(
        ordinal,
        {
            "A shirt number is only a label. A higher one is not more of anything.": (
                [*ordinal, "shirt"]
            ),
            "A time has an order, but it is an amount, with no separate levels.": (
                [*ordinal, "seconds"]
            ),
            "Countries can be sorted by name, but none is more than another.": (
                [*ordinal, "country"]
            ),
            "Those are all the categorical columns. Which of them have an order?": (
                [*ordinal, "country", "shirt"]
            ),
            "Medals do have an order, and so does one other column.": ["medal"],
            "Fitness does have an order, and so does one other column.": ["fitness"],
        },
    )


@exercise(
    "10.2",
    hints=[
        "`pd.get_dummies(labels, dtype=int)` has a column for every level. Which need one?",
        "A list of names in square brackets picks out those columns, in that order.",
        "With `labels` of low, high, mid and `levels` of low, mid, high, the three rows should be "
        "0 0, then 0 1, then 1 0.",
    ],
    solution="""
        def make_dummies(labels, levels):
            # Make a column of 0s and 1s for every level.
            every_level = pd.get_dummies(labels, dtype=int)
            # The base is the first level. Keep the others, in the order given.
            return every_level[levels[1:]]
    """,
    right="A row of the base level is all zeros, and every other row has a single 1.",
)
def make_dummies() -> Key:
    def columns(labels: np.ndarray, levels: list[str]) -> np.ndarray:
        return labels[:, None] == levels

    return Function(
        lambda labels, levels: columns(labels, levels[1:]),
        cases=[
            (np.array(["low", "high", "mid", "high", "low"]), ["low", "mid", "high"]),
            (np.array(list("dabccad")), list("cadb")),
        ],
        mistakes={
            mistakes.M_DUMMIES: columns,
            mistakes.CODES_AS_SLOPE: lambda labels, levels: columns(labels, levels).argmax(1) + 1,
            "That leaves out the last level. The base is the first.": (
                lambda labels, levels: columns(labels, levels[:-1])
            ),
            "That takes the levels in alphabetical order. Follow the order of `levels`.": (
                lambda labels, levels: columns(labels, sorted(levels)[1:])
            ),
            "That has a row for each dummy. Each dummy should be a column.": (
                lambda labels, levels: columns(labels, levels[1:]).T
            ),
        },
    )


@exercise(
    "10.3",
    hints=[
        "What are the values of the two dummies for a Gentoo?",
        "Add the Gentoo dummy's coefficient to the intercept. The intercept should be 18.35.",
    ],
    solution="""
        # Fit the model. Adelie, first in the alphabet, is the base.
        depths = smf.ols("bill_depth_mm ~ species", data=penguins).fit().params
        # The intercept is the Adelies' mean.
        adelie_depth = depths["Intercept"]  # = 18.347
        # The Gentoo dummy's coefficient is the difference from that mean.
        difference = depths["species[T.Gentoo]"]  # = -3.3506
        # A Gentoo's Chinstrap dummy is 0, so that coefficient plays no part.
        gentoo_depth = adelie_depth + difference  # = 14.997
    """,
    right="The heaviest species has the shallowest bill, so its coefficient is negative.",
)
def mean_of_a_level() -> Key:
    penguins = h.load("penguins").dropna()
    key = group_mean_key(penguins["bill_depth_mm"], penguins["species"], "Gentoo", "Adelie")
    every_coefficient = h.fit("bill_depth_mm ~ species", penguins).params.sum()
    both_dummies = "That adds both dummies' coefficients. What is a Gentoo's Chinstrap dummy?"
    return Number(key.value, {**key.mistakes, both_dummies: every_coefficient})


@exercise(
    "10.4",
    hints=[
        '`diamonds["clarity"].nunique()` counts the levels.',
        "You should find 8 levels. One of them is looked after by the intercept.",
    ],
    solution="""
        # Count the different labels in the column.
        clarity_levels = diamonds["clarity"].nunique()  # = 8
        # One level is the base, and needs no dummy.
        clarity_dummies = clarity_levels - 1  # = 7
    """,
    right="One word in a formula can add many slopes to k.",
)
def count_the_dummies() -> Key:
    return dummy_count_key(h.load("diamonds")["clarity"])


@exercise(
    "10.5",
    hints=[
        "Read off two means: that of South, and that of the base.",
        "A dummy's coefficient is its level's mean minus the mean of the base, which is 40.",
    ],
    solution="""
        # Read the two means from the plot. East is the base.
        south_mean = 25
        east_mean = 40
        # A dummy's coefficient is its level's mean minus the mean of the base.
        south_coefficient = south_mean - east_mean  # = -15
    """,
    right="With North as the base, the same shop would have a positive coefficient.",
)
def coefficient_from_a_plot() -> Key:
    north, east, south = 20, 40, 25
    return Number(
        south - east,
        {
            "That is South's mean. Its coefficient is a difference from the base.": south,
            "That measures from North. The base here is East.": south - north,
            "That is the base minus South. Does South lie above the base or below?": east - south,
            "That is the intercept, the mean of the base.": east,
        },
    )


@exercise(
    "10.6",
    hints=[
        "`cylinders` is stored as numbers, so it needs `C(...)` to become dummies.",
        "Make four cylinders the base with `Treatment(4)`, or subtract one dummy's coefficient "
        "from the other's.",
        "With the default base, the dummy for four cylinders should have a coefficient of 6.573.",
    ],
    solution="""
        # C() turns the numbers of cylinders into dummies, with three as the base.
        engines = h.fit("mpg ~ horsepower + C(cylinders)", cars).params
        # Each coefficient is a gap from the three-cylinder cars.
        six_minus_three = engines["C(cylinders)[T.6]"]  # = -0.34406
        four_minus_three = engines["C(cylinders)[T.4]"]  # = 6.5734
        # Subtract, and the base cancels out.
        six_minus_four = six_minus_three - four_minus_three  # = -6.9175
    """,
    right="The gap between any two levels is the difference of their coefficients. Do not blame "
    "it all on the cylinders, though. Six-cylinder cars are heavier, and with weight and "
    "year held fixed too the gap is about 3 miles per gallon. With a curve in weight it is "
    "only one or two.",
)
def gap_between_levels() -> Key:
    cars = h.load("cars")
    key, from_three = (
        level_gap_key(cars["mpg"], cars["cylinders"], 6, base, [cars["horsepower"]])
        for base in (4, 3)
    )
    wrong_base = {"That compares six cylinders with three, the default base.": from_three.value}
    return Number(key.value, {**key.mistakes, **wrong_base})


@exercise(
    "10.7",
    hints=[
        "Each t in a table compares one level with the base. Which base do you need?",
        "Put `C(color, Treatment('E'))` in the formula, and read the row for D.",
        "The estimate in that row should be 0.0337.",
    ],
    solution="""
        # Make E the base, so that the row for D is D minus E.
        e_as_base = "log(price) ~ log(carat) + C(color, Treatment('E'))"
        from_e = h.coefficients(h.fit(e_as_base, diamonds))
        row_for_d = from_e.loc["C(color, Treatment('E'))[T.D]"]
        # Take the gap in log price, and its standard error.
        gap = row_for_d["estimate"]  # = 0.033739
        gap_error = row_for_d["std_error"]  # = 0.011853
        # t is the one divided by the other. The table's t column has it too.
        t_d_against_e = gap / gap_error  # = 2.8464
    """,
    right="The gap is only about 3% of the price, but it is nearly three standard errors. With "
    "clarity and cut held fixed too it is about 5%, so D and E stay apart.",
)
def t_for_a_gap() -> Key:
    model = _price_by_colour()
    d, e = "color[T.D]", "color[T.E]"
    gap = model.params[d] - model.params[e]
    covariance = model.cov_params()
    unrelated = covariance.loc[d, d] + covariance.loc[e, e]
    return Number(
        gap / np.sqrt(unrelated - 2 * covariance.loc[d, e]),
        {
            "That compares D with J, the default base.": model.tvalues[d],
            "That is the gap itself. Divide it by its standard error.": gap,
            "That subtracts one t from another. The gap has a standard error of its own.": (
                model.tvalues[d] - model.tvalues[e]
            ),
            "That combines the two standard errors as if the estimates were independent, but "
            "both are measured from the same base. Change the base instead.": (
                gap / np.sqrt(unrelated)
            ),
        },
    )


@exercise(
    "10.8",
    hints=[
        "Merging two levels is the same as dropping one dummy.",
        "Adjusted R² has its own threshold for |t|, and it is not the one for a star.",
    ],
    solution="""
        # A merge gives up a coefficient, so R² cannot rise. Adjusted R² rises only
        # if the gap has |t| < 1, and here t is 1.5. So both fall.
        answer = "b"
    """,
    right="You might still merge them for simplicity, but adjusted R² will not be the reason.",
)
def merging_without_a_star() -> Key:
    return Choice(
        "b",
        a="A star needs |t| of about 2. Adjusted R² turns at a different value.",
        c="The model with separate levels can do all that the merged one can. Could R² rise?",
        d="That is true of changing the base. A merge takes a coefficient away.",
    )


@exercise(
    "10.9",
    hints=[
        'Make the merged column with `.astype(str).replace(["D", "E", "F"], "colourless")`.',
        "Fit the model with each version of the column, and give both to `h.compare`, the merged "
        "one first.",
        "The comparison should have 2 degrees of freedom, and the merged model's `.ssr` should be "
        "300.81.",
    ],
    solution="""
        # Give the three colours one label, in a copy of the table.
        tint = diamonds["color"].astype(str).replace(["D", "E", "F"], "colourless")
        tinted = diamonds.assign(tint=tint)
        # Fit the model with the colours apart, and with them merged.
        all_colours = h.fit("log(price) ~ log(carat) + color", tinted)
        fewer_colours = h.fit("log(price) ~ log(carat) + tint", tinted)
        # The merge saves two dummies, and raises SS_res by this much.
        extra_ss = fewer_colours.ssr - all_colours.ssr  # = 0.64203
        # F is that rise for each dummy saved, over the larger model's s².
        # h.compare(fewer_colours, all_colours) does the same sum.
        colourless_f = (extra_ss / 2) / all_colours.scale  # = 5.7601
    """,
    right="The p-value is 0.003, so the test rejects the merge: on average, D stones cost more "
    "than E and F stones of the same weight. A good reason makes a merge worth testing, but "
    "the levels may still turn out to differ.",
)
def f_for_a_merge() -> Key:
    apart, merged = _price_by_colour(), _price_by_colour("DEF")
    f, p_value, saved = apart.compare_f_test(merged)
    return Number(
        f,
        {
            "That is not divided by the number of dummies that the merge saves.": f * saved,
            "That divides by three, the number of levels merged. How many dummies are saved?": (
                f * saved / 3
            ),
            "That is the p-value. The question asks for F.": p_value,
            "That tests the whole merged model against a flat line. Compare the two models.": (
                merged.fvalue
            ),
            "That merges only E and F.": apart.compare_f_test(_price_by_colour("EF"))[0],
        },
    )


@exercise(
    "10.10",
    hints=[
        "What decided which half each person went into?",
        "Think of the leg bands. Which checks did that false finding pass?",
    ],
    solution="""
        # The halves were made from the very sales that were then compared, so they
        # would differ even if everyone sold alike. The leg bands passed checks a and
        # b, and c changes nothing. Only new sales had no part in the sorting.
        answer = "d"
    """,
    right="New sales had no part in the sorting. The F test on all thirty levels, before any "
    "merge, would be a fair test too.",
)
def merged_after_looking() -> Key:
    return Choice(
        "d",
        a="Adjusted R² rose for the leg bands too. Its penalty ignores the sorting.",
        b="The leg bands passed that test too. Sorting puts similar means together.",
        c="With two levels, changing the base flips the sign and leaves the p-value as it is.",
    )


@exercise(
    "10.11",
    hints=[
        "Try each line on the penguins.",
        "How many birds were there, and how many dummies did their species need?",
    ],
    solution="""
        # It is the number of levels minus 1, however many rows there are.
        answer = "c"
    """,
    right="It is the number of *levels* minus 1. More rows never call for more dummies.",
)
def find_the_error() -> Key:
    return Choice(
        "c",
        a="That line is sound: 1 for the rows in the level, and 0 for the rest.",
        b="That line is sound: it is the same model, measured from another level.",
        d="That line is sound: together they give parallel lines.",
    )


@exercise(
    "10.12",
    hints=[
        "What null hypothesis does the p-value of a dummy test?",
        "What did we have to do before we could compare Europe with Japan?",
    ],
    solution="""
        # Both differ from the base, and may still be equal to each other.
        # Make one of them the base, and read the t of the other.
        answer = "a"
    """,
    right="To compare the two, make one of them the base and read the other's row.",
)
def stars_and_merging() -> Key:
    return Choice(
        "a",
        b="Two levels can both be far from the base, and still be equal to each other.",
        c="Stars do not give a size. Two levels can both be far from the base and far apart.",
        d=mistakes.CODES_AS_SLOPE,
    )


@exercise(
    "10.13",
    hints=[
        "Plot `lifespan` against each of the other columns. Is there anything, besides his "
        "company, that says how long a fly will live?",
        "A covariate that explains much of the scatter shrinks the standard error of every dummy, "
        "even in a randomised experiment.",
        'With the right covariate and `"none"` as the base, the residual standard error falls '
        "from 14.8 days to 10.5.",
    ],
    solution="""
        # Large flies live longer, whatever their company. Size was settled before
        # the experiment began, so it is safe to hold fixed. Sleep was not.
        flies = h.load("fruitflies")
        with_size = "lifespan ~ thorax + C(company, Treatment('none'))"
        fly_model = h.fit(with_size, flies)
        # The residuals show no bend, and a slight fan. Logs give the same answer.
        h.plot_residuals(fly_model)
        # Read the p-value of each dummy. Two are below 0.05, both for shorter lives.
        print(h.coefficients(fly_model))
        shorter_lives = ["1 virgin", "8 virgin"]
    """,
    right="Eight virgin females cost a male about 20 days, and one costs about 7. Pregnant "
    "females make no clear difference, which points to mating and not to crowding. The "
    "smaller effect is hidden (p = 0.11) until thorax length is held fixed (p = 0.02), "
    "because size explains much of the scatter. That is modest evidence for one comparison "
    "among four, but against one pregnant female, its natural control, p is 0.002.",
)
def fruit_flies() -> Key:
    return Names(
        ["1 virgin", "8 virgin"],
        {
            "That one is plain to see. But flies with the same company vary a great deal, and "
            "that scatter could hide a smaller effect. Can another column explain some of it?": (
                ["8 virgin"]
            ),
            "Not every kind of company shortens life. Make `none` the base, and read the sign "
            "and the p-value of each dummy.": ["1 pregnant", "8 pregnant", "1 virgin", "8 virgin"],
            "A lower mean is not enough. Could chance explain each of those gaps?": (
                ["8 pregnant", "1 virgin", "8 virgin"]
            ),
        },
    )
