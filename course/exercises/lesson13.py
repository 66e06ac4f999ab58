"""Exercises for lesson 13, the capstone. No key depends on the student's decisions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Choice, Function, Key, Number, mistakes
from course.keys.collinearity import vif_key
from course.keys.logs import percent_change_key, power_change_key
from course.keys.multiple import partial_slopes

from .registry import exercise


def _training() -> pd.DataFrame:
    ames = h.load("ames")
    return ames.drop(ames.sample(frac=0.25, random_state=13).index)


def _with_wrong_rows(key_of: Callable[[pd.DataFrame], Number]) -> Number:
    """The key for `training`, which also knows the answers from the lesson's other tables."""
    training = _training()
    key, ordinary = key_of(training), training[training["sale_condition"] == "Normal"]
    wrong_rows = {
        "That is from the ordinary sales alone. Use `training`.": key_of(ordinary).value,
        "That is from all of `ames`, envelope included. Use `training`.": (
            key_of(h.load("ames")).value
        ),
    }
    return Number(key.value, {**key.mistakes, **wrong_rows})


def _logged() -> Any:
    return h.fit("log(price) ~ log(living_area)", _training())


@exercise(
    "13.1",
    hints=[
        "A model is more than its coefficients. What else is learned from the data?",
        "A term that fits the held-out houses by luck would be more likely to be chosen.",
    ],
    solution="""
        # Choosing terms is part of fitting, so the test rows must be kept out
        # of that too.
        answer = "b"
    """,
    right="A test is fair only if the test rows had no say in anything that came before it.",
)
def split_first() -> Key:
    return Choice(
        "b",
        a=mistakes.SELECTED_BEFORE_SPLIT,
        c="Either way the fit has the same number of rows. Which rows chose the terms?",
    )


@exercise(
    "13.2",
    hints=[
        "With logs on both sides, multiplying x by a factor multiplies y by a power of it.",
        "Raise 1.5 to the power of the slope, which is 0.9057, and turn that ratio into a "
        "percentage rise.",
    ],
    solution="""
        # The slope of log price on log area.
        area_slope = logged.params["log(living_area)"]  # = 0.9057
        # Multiplying the area by 1.5 multiplies the price by 1.5 to that power.
        ratio = 1.5**area_slope  # = 1.444
        # Turn the ratio into a percentage rise.
        percent_higher = 100 * (ratio - 1)  # = 44.37
    """,
    right="On this line, price rises a little more slowly than area. A slope of 1 would mean that "
    "they rise in step, and across the town we cannot rule that out: with standard errors "
    "clustered by neighbourhood, the slope's interval includes 1.",
)
def half_as_large_again() -> Key:
    key = power_change_key(_logged().params["log(living_area)"], 1.5)
    ratio = {"That is the ratio of the prices. Turn it into a percentage.": 1 + key.value / 100}
    return Number(key.value, {**key.mistakes, **ratio})


@exercise(
    "13.3",
    hints=[
        'Give `h.predict` the new house as `{"living_area": [1500]}`. The formula takes the log.',
        "`original_scale=True` turns the interval back into dollars. Its `fit` should be about "
        "174,500.",
    ],
    solution="""
        # Predict for one house, and undo the log.
        by_area = h.predict(logged, {"living_area": [1500]}, original_scale=True)
        # Take the two ends from the table's only row.
        lowest = by_area.loc[0, "lower"]  # = 100417.4
        highest = by_area.loc[0, "upper"]  # = 303139.9
        # Give them as a pair.
        first_interval = lowest, highest
    """,
    right="The top is three times the bottom, which is too wide to be of much use. We need more "
    "predictors.",
)
def interval_from_area_alone() -> Key:
    def ends(model: Any, **options: Any) -> np.ndarray:
        return h.predict(model, {"living_area": [1500]}, **options).iloc[0, 1:].to_numpy()

    logged = _logged()
    return Number(
        np.exp(ends(logged)),
        {
            mistakes.LEFT_ON_LOG_SCALE: ends(logged),
            mistakes.INTERVAL_FOR_MEAN: np.exp(ends(logged, interval="confidence")),
            mistakes.ONE_TAIL_QUANTILE: np.exp(ends(logged, level=0.9)),
            "That is from the model without logs, whose residuals fan out.": (
                ends(h.fit("price ~ living_area", _training()))
            ),
        },
    )


@exercise(
    "13.4",
    hints=[
        "What happens to s when the largest residuals are removed?",
        "Will the houses that you predict next have been cleaned in the same way?",
    ],
    solution="""
        # Removing the largest residuals shrinks s, but new houses vary as much
        # as ever.
        answer = "c"
    """,
    right="You cannot know beforehand which new house will be the surprising one.",
)
def trimming_residuals() -> Key:
    return Choice(
        "c",
        a=mistakes.DELETED_FOR_DISTANCE,
        b="With so many rows, n hardly affects the width. What happens to s?",
        d="Those few rows have the largest squared residuals, so they weigh heavily in s.",
    )


@exercise(
    "13.5",
    hints=[
        "A VIF asks how well the other predictors explain this one.",
        "Fit the model to `training`, and read one row of `h.vif`. In the same table, "
        "`living_area` should have 1.308.",
    ],
    solution="""
        # Fit the model to the training sales.
        garages = h.fit("price ~ living_area + garage_area + garage_cars", training)
        # Pick one row and one column out of the table of VIFs.
        garage_vif = h.vif(garages).loc["garage_area", "vif"]  # = 4.824
    """,
    right="The two say much the same, so we will keep just the number of cars.",
)
def garage_vif() -> Key:
    predictors = ["living_area", "garage_area", "garage_cars"]
    key = _with_wrong_rows(lambda rows: vif_key(rows[predictors], "garage_area", rows["price"]))
    training = _training()
    of_the_cars = vif_key(training[predictors], "garage_cars", training["price"]).value
    slip = "That is the VIF of `garage_cars`. The two are close, but read the other row."
    return Number(key.value, {**key.mistakes, slip: of_the_cars})


@exercise(
    "13.6",
    hints=[
        "The dummy's coefficient is a difference in log price.",
        "That coefficient should be 0.4333. Undo the log to get a ratio of prices, and turn that "
        "into a percentage rise.",
    ],
    solution="""
        # The dummy's coefficient is the gap in log price at equal area.
        air = h.fit("log(price) ~ log(living_area) + central_air", training)
        log_gap = air.params["central_air[T.Y]"]  # = 0.4333
        # Undo the log to get a ratio of prices.
        air_ratio = np.exp(log_gap)  # = 1.542
        # Turn the ratio into a percentage rise.
        air_percent = 100 * (air_ratio - 1)  # = 54.23
    """,
    right="Most of that is confounding, since houses without air conditioning tend to be older, "
    "in worse repair, and short of basement and garage space. In the bedroom question's "
    "model 3, with `central_air` added, the gap is 6%.",
)
def air_conditioning() -> Key:
    def percent(formula: str, rows: pd.DataFrame) -> Number:
        return percent_change_key(h.fit(formula, rows).params["central_air[T.Y]"], 1)

    key = _with_wrong_rows(partial(percent, "log(price) ~ log(living_area) + central_air"))
    alone = percent("log(price) ~ central_air", _training())
    return Number(key.value, {**key.mistakes, mistakes.SIMPLE_FOR_PARTIAL: alone.value})


@exercise(
    "13.7",
    hints=[
        "A column's `.between(low, high)` is True in each row where it lies between the two.",
        "The mean of a column of True and False is the share that are True. If 3 prices of 4 are "
        "inside, your function should return 0.75.",
    ],
    solution="""
        def share_covered(actual, lower, upper):
            # True for each price that lies inside its own interval.
            inside = actual.between(lower, upper)
            # True counts as 1 and False as 0, so the mean is the share inside.
            return inside.mean()
    """,
    right="This number is counted, and not assumed, so it can show the model to be wrong.",
)
def share_covered() -> Key:
    def inside(actual: pd.Series, lower: pd.Series, upper: pd.Series) -> pd.Series:
        return actual.between(lower, upper)

    lower = pd.Series(np.arange(10.0, 80, 10))
    return Function(
        lambda *arrays: inside(*arrays).mean(),
        cases=[
            (lower + [5, -1, 3, 12, 8, 15, 1], lower, lower + 10),
            (lower[:5] + [-2, -3, 2, 9, 1], lower[:5], lower[:5] + 4),
        ],
        mistakes={
            "That is the number caught. Divide by the number of houses.": (
                lambda y, lower, upper: inside(y, lower, upper).sum()
            ),
            "That is the share missed.": lambda y, lower, upper: (~inside(y, lower, upper)).mean(),
            "That is a percentage. Return a proportion.": (
                lambda y, lower, upper: 100 * inside(y, lower, upper).mean()
            ),
            "That checks only the upper end.": lambda y, lower, upper: (y <= upper).mean(),
            "That checks only the lower end.": lambda y, lower, upper: (lower <= y).mean(),
            "That counts every house. A price must pass both comparisons, not either one.": (
                lambda y, lower, upper: ((lower <= y) | (y <= upper)).mean()
            ),
        },
    )


@exercise(
    "13.8",
    hints=[
        "Which houses decided among the new models?",
        "The best of several scores is partly luck, as it is in any search.",
    ],
    solution="""
        # The envelope chose the new model, so it can no longer test it.
        # That takes new sales.
        answer = "d"
    """,
    right="You may improve the model, but report the first test too, and say that the new model "
    "is untested.",
)
def a_second_try() -> Key:
    return Choice(
        "d",
        a=mistakes.SELECTED_BEFORE_SPLIT,
        b="The model was fitted to those rows, so they make it look better than it is.",
        c="The level is a promise that holds if the assumptions do. It is not a measurement.",
    )


@exercise(
    "13.9",
    hints=[
        "Three of the sentences repeat mistakes from lessons 6, 7 and 12.",
        "Which part of a prediction interval shrinks as n grows, and which does not?",
    ],
    solution="""
        # Nearly all of the width is the house's own error, which more rows do
        # not reduce.
        answer = "b"
    """,
    right="To narrow it you need better predictors, and not more rows.",
)
def the_sound_sentence() -> Key:
    return Choice(
        "b",
        a=mistakes.P_AFTER_SELECTION,
        c=mistakes.SIMPLE_FOR_PARTIAL,
        d=mistakes.INTERVAL_FOR_MEAN,
    )


@exercise(
    "13.10",
    hints=[
        "What does each model hold fixed, and which houses does it compare?",
        "A confidence interval is for one coefficient in one model.",
    ],
    solution="""
        # Model 2 averages over every step in bedrooms and every type of building,
        # and lets the basement, lot and garage vary. Model 5 does none of those.
        answer = "a"
    """,
    right="An interval measures the luck of the sample. It cannot tell you whether the model "
    "asks your question.",
)
def intervals_that_disagree() -> Key:
    return Choice(
        "a",
        b="Fewer sales make an interval wider, and it has already allowed for that.",
        c="That would explain two samples for one model. Here the question itself has changed.",
        d="Collinearity widens an interval, and does not bias the estimate.",
    )


@exercise(
    "13.11",
    hints=[
        "Make a table of models. What did we hold fixed in Ames that the website has not?",
        "Homes with many small rooms may stand in cheaper places. The table has two columns for "
        "place.",
        "With `zip` added to the website's model, R² rises from 0.60 to 0.73.",
    ],
    solution="""
        # The website compares homes in different places. Hold the place fixed.
        homes = h.load("sacramento")
        by_place = h.fit("log(price) ~ log(living_area) + bedrooms + zip", homes)
        # The change in log price for one more bedroom.
        bedroom_slope = by_place.params["bedrooms"]  # = -0.01788
        # As a percentage. Models that add type or baths are accepted too.
        sacramento_percent = 100 * (np.exp(bedroom_slope) - 1)  # = -1.772
    """,
    right="Most of the website's figure was location: at a given size, homes with more bedrooms "
    "stand in cheaper districts. Within a postal district the price is 2% to 4% lower, "
    "depending on whether type and baths are held fixed, and the intervals come close to "
    "zero or include it. Here, unlike in Ames, keeping only three and four bedrooms gives "
    "a larger drop, of about 6%.",
)
def bedrooms_in_sacramento() -> Key:
    homes = h.load("sacramento")
    homes["log_area"] = np.log(homes["living_area"])

    def percent(*held_fixed: str) -> float:
        predictors = pd.get_dummies(homes[["bedrooms", "log_area", *held_fixed]], drop_first=True)
        return 100 * np.expm1(partial_slopes(predictors, np.log(homes["price"]))["bedrooms"])

    # The models that hold the postal district fixed run from one of these to the other.
    ends = percent("zip"), percent("zip", "type", "baths")
    return Number(
        np.mean(ends),
        {
            "That is about the website's own figure. What does most for a home's price, apart "
            "from its size?": percent(),
            "Either that holds only the city fixed, or it leaves out some of the sales. Nearly "
            "half of these homes are in one city. Is there a finer measure of place?": (
                percent("city")
            ),
        },
        within=1.25,
    )
