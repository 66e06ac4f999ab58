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
    ],
    solution="""
        def make_dummies(labels, levels):
            return pd.get_dummies(labels, dtype=int)[levels[1:]]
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
        'Add `.params["Intercept"]` and `.params["species[T.Gentoo]"]`.',
    ],
    solution="""
        depths = smf.ols("bill_depth_mm ~ species", data=penguins).fit().params
        gentoo_depth = depths["Intercept"] + depths["species[T.Gentoo]"]
    """,
    right="The heaviest species has the shallowest bill, so its coefficient is negative.",
)
def mean_of_a_level() -> Key:
    penguins = h.load("penguins").dropna()
    return group_mean_key(penguins["bill_depth_mm"], penguins["species"], "Gentoo", "Adelie")


@exercise(
    "10.4",
    hints=[
        '`diamonds["clarity"].nunique()` counts the levels.',
        "One of the levels is looked after by the intercept.",
    ],
    solution="""
        clarity_dummies = diamonds["clarity"].nunique() - 1
    """,
    right="One word in a formula can add many slopes to k.",
)
def count_the_dummies() -> Key:
    return dummy_count_key(h.load("diamonds")["clarity"])


@exercise(
    "10.5",
    hints=[
        "Read off two means: that of South, and that of the base.",
        "A dummy's coefficient is its level's mean minus the mean of the base.",
    ],
    solution="""
        # South averages 25 and East, the base, averages 40.
        south_coefficient = 25 - 40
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
    ],
    solution="""
        engines = h.fit("mpg ~ horsepower + C(cylinders)", cars).params
        six_minus_four = engines["C(cylinders)[T.6]"] - engines["C(cylinders)[T.4]"]
    """,
    right="The gap between any two levels is the difference of their coefficients.",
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
    ],
    solution="""
        from_e = h.fit("log(price) ~ log(carat) + C(color, Treatment('E'))", diamonds)
        t_d_against_e = from_e.tvalues.filter(like="[T.D]").item()
    """,
    right="The gap is only about 3% of the price, but it is well measured. D and E stay apart.",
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
        # R² cannot rise when a coefficient is given up, and adjusted R² rises only if |t| < 1.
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
        "Fit the model with each version of the column, and give both to `h.compare`, the "
        "merged one first.",
    ],
    solution="""
        tint = diamonds["color"].astype(str).replace(["D", "E", "F"], "colourless")
        all_colours = h.fit("log(price) ~ log(carat) + color", diamonds)
        fewer_colours = h.fit("log(price) ~ log(carat) + tint", diamonds.assign(tint=tint))
        colourless_f = h.compare(fewer_colours, all_colours)["f"]
    """,
    right="The data refuse this merge, since D stands apart. A reason earns a test, and no more.",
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
        # The halves were made from the very sales that are then compared. The honest test is
        # the F test on all thirty levels, or the same two halves on next year's sales.
        answer = "d"
    """,
    right="Ask for the F test on all thirty levels, or for the same halves on next year's sales.",
)
def merged_after_looking() -> Key:
    return Choice(
        "d",
        a="Adjusted R² rose for the leg bands too. It does not charge for the sorting.",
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
        "Europe and Japan each had three stars. What did we do next?",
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
        b="Europe and Japan each had three stars, and they merged well.",
        c="Stars do not give a size. Two levels can both be far from the base and far apart.",
        d=mistakes.CODES_AS_SLOPE,
    )
