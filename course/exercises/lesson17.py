"""Exercises for lesson 17, the bootstrap."""

import itertools

import numpy as np

import helpers as h
from course.answers import Choice, Function, Key, Number
from course.keys.resampling import conformal_key, permutation_key

from .registry import exercise


@exercise(
    "17.1",
    hints=[
        "The resample is 20 independent draws, and every one of them must pass over the row.",
        "One draw passes over it with probability 0.95.",
    ],
    solution="""
        # One draw picks some other row 19 times in 20.
        one_draw = 19 / 20  # = 0.95
        # All 20 draws must do so.
        chance_left_out = one_draw**20  # = 0.3585
    """,
    right="It is much the same for any large table: a resample lacks over a third of the rows.",
)
def left_out() -> Key:
    return Number(
        0.95**20,
        {
            "That is the probability that it does appear.": 1 - 0.95**20,
            "That is for a single draw. A resample has as many draws as the table has rows.": 0.95,
            "That is the chance that one draw picks it.": 0.05,
            "That is for 19 draws. A resample has as many as the table has rows.": 0.95**19,
            "That is 1/e, the limit for a very large table. Work it out for 20 rows.": np.exp(-1),
        },
    )


@exercise(
    "17.2",
    hints=[
        "What is left outside the interval is shared equally between two tails.",
        "`np.quantile` takes proportions. For a level of 0.9 they are 0.05 and 0.95.",
    ],
    solution="""
        def percentile_interval(estimates, level):
            # Half of what is left out goes in each tail.
            tail = (1 - level) / 2
            return np.quantile(estimates, [tail, 1 - tail])
    """,
    right="It needs no t distribution, and it can be lopsided when the estimates are.",
)
def percentile_function() -> Key:
    rng = np.random.default_rng(17)
    return Function(
        lambda values, level: np.quantile(values, [(1 - level) / 2, (1 + level) / 2]),
        cases=[(rng.gamma(2, size=201), 0.9), (rng.normal(size=401), 0.8)],
        mistakes={
            "That cuts the whole of 1 − level from each tail. Share it between the two.": (
                lambda values, level: np.quantile(values, [1 - level, level])
            ),
            "That is always the 95% interval. Use the argument `level`.": (
                lambda values, level: np.quantile(values, [0.025, 0.975])
            ),
            "`np.percentile` counts from 0 to 100. For proportions, use `np.quantile`.": (
                lambda values, level: np.percentile(values, [(1 - level) / 2, (1 + level) / 2])
            ),
        },
    )


@exercise(
    "17.3",
    hints=[
        "Do more resamples tell you anything new about the population?",
        "In the explorer, move only the first slider, and watch the standard deviation.",
    ],
    solution="""
        # The standard error belongs to the sample. More resamples only measure it more exactly.
        answer = "a"
    """,
    right="More resamples make the figure steadier from one seed to the next, and no smaller.",
)
def more_resamples() -> Key:
    return Choice(
        "a",
        b="It would take ten times as many *rows* to get there. Resamples add no data.",
        c="That divides by the root of 100, as if the resamples were new rows of data.",
        d="If that were so, a fast computer could make any study as precise as we liked.",
    )


@exercise(
    "17.4",
    hints=[
        "Fit the line, and give the model to `h.bootstrap`.",
        "The `income` column of its table should have a mean near 0.5. You want its spread.",
    ],
    solution="""
        # A row of coefficients for each resample.
        food = h.fit("foodexp ~ income", h.load("engel"))
        food_estimates = h.bootstrap(food)
        # The standard deviation of the slopes is the standard error.
        engel_se = food_estimates["income"].std()  # = 0.05
    """,
    right="That is over three times the ordinary standard error. Draw the histogram too. It is "
    "lumpy, because much depends on how many times the richest household was drawn.",
)
def engel_bootstrap() -> Key:
    engel = h.load("engel")
    model = h.fit("foodexp ~ income", engel)
    slopes = h.bootstrap(model, times=4000)["income"]
    apart = engel["foodexp"].std() / engel["income"].std() / np.sqrt(len(engel))
    return Number(
        slopes.std(),
        {
            "That is about the ordinary standard error, from the formula.": model.bse["income"],
            "That is almost nothing. Did you divide by the root of the number of resamples, give "
            "a variance, or draw without replacement?": slopes.std() / np.sqrt(2000),
            "That is about what comes of drawing income and spending separately. Keep each row "
            "together.": apart,
            "That is the mean of the slopes. The standard error is their spread.": slopes.mean(),
        },
        within=0.004,
    )


@exercise(
    "17.5",
    hints=[
        "Work out the ratio in each resample first, and take the percentiles last.",
        "In the model itself the ratio is 114 pounds, which should lie near the middle.",
    ],
    solution="""
        progress = h.bootstrap(h.fit("mpg ~ weight + year", cars))
        # The ratio in each resample.
        pounds = -progress["year"] / progress["weight"]
        # The middle 95% of those ratios.
        pounds_interval = (pounds.quantile(0.025), pounds.quantile(0.975))
    """,
    right="It takes the cars to be independent. Those of one model year are not, and the next "
    "section shows how to allow for that. Drawing whole years gives about 80 to 165 pounds.",
)
def interval_for_a_ratio() -> Key:
    estimates = h.bootstrap(h.fit("mpg ~ weight + year", h.load("cars")), times=4000)
    ends = estimates.quantile([0.025, 0.975])
    year, weight = ends["year"].to_numpy(), ends["weight"].to_numpy()
    interval = np.quantile(-estimates["year"] / estimates["weight"], [0.025, 0.975])
    return Number(
        interval,
        {
            "That divides the ends of one interval by the ends of another. Take the ratio within "
            "each resample.": -year / weight,
            "That has lost the minus sign in front of the ratio.": -interval[::-1],
            "Those numbers are far too small to be pounds. The slope of `year` goes on top.": (
                1 / interval[::-1]
            ),
        },
        within=2.2,
    )


@exercise(
    "17.6",
    hints=[
        "If the study were done again, what would be different: the races, or the runners?",
        "A resample should be the same size as the sample, counted in independent units.",
    ],
    solution="""
        # The runners are the independent units, so draw as many runners as the study had.
        answer = "c"
    """,
    right="Another study would have found other runners, so the resamples must vary in that way.",
)
def what_to_resample() -> Key:
    return Choice(
        "c",
        a="That takes one runner's five races for five strangers, so the interval is too narrow.",
        b="Every resample then has the same runners, and the luck of who was chosen is left out.",
        d="That is the original table every time, so the interval has no width.",
    )


@exercise(
    "17.7",
    hints=[
        "Count both tails, and remember the real arrangement.",
        "With the real one, there are 200 arrangements in all.",
    ],
    solution="""
        # Both tails count, and so does the real arrangement.
        extreme_ones = 4 + 2 + 1  # = 7
        shuffle_p = extreme_ones / (199 + 1)  # = 0.035
    """,
    right="With 199 shuffles no p-value can be below 1/200. Use thousands if it matters.",
)
def permutation_p_value() -> Key:
    return permutation_key(same_side=4, other_side=2, shuffles=199)


@exercise(
    "17.8",
    hints=[
        "Drop the signs, and then sort.",
        "Before it is rounded up, the position is 10.4.",
    ],
    solution="""
        errors_seen = np.array([1.2, -0.4, 3.1, -5.6, 0.9, -2.2, 0.1, 4.4, -1.7, -7.3, 2.6, -0.8])
        # The position is 0.8 times one more than the number of rows, rounded up.
        place = int(np.ceil(0.8 * (12 + 1)))  # = 11
        # Python counts from 0, so the eleventh size has the index 10.
        small_margin = np.sort(abs(errors_seen))[place - 1]  # = 5.6
    """,
    right="For 95% the position would be 13, and twelve rows are too few to give an interval.",
)
def conformal_by_hand() -> Key:
    errors = np.array([1.2, -0.4, 3.1, -5.6, 0.9, -2.2, 0.1, 4.4, -1.7, -7.3, 2.6, -0.8])
    key = conformal_key(errors, percent=80)
    ordinary = "That is the ordinary 80th percentile, which is too small for a new row."
    return Number(key.value, {**key.mistakes, ordinary: np.quantile(np.abs(errors), 0.8)})


@exercise(
    "17.9",
    hints=[
        "Resampling rows imitates drawing independent rows from the population of interest.",
        "Which assumptions of lesson 2 did the bootstrap do without, and which did it keep?",
    ],
    solution="""
        # Many independent rows, and an estimate that uses them all.
        # The shape and the spread of the errors do not matter.
        answer = "a"
    """,
    right="The bootstrap gives up normality and even spread. It still needs a random sample.",
)
def when_it_works() -> Key:
    return Choice(
        "a",
        b="One day is like the next, and drawing single days loses that, normal errors or not.",
        c="No resample can go above the sample's highest price, and the town's is surely higher.",
        d="Every resample comes from the same gym, so the interval cannot see how it differs from "
        "the country.",
    )


@exercise(
    "17.10",
    hints=[
        "Look at every column. If the seed made no difference, which plants could have swapped "
        "labels?",
        "Swapping the labels of two plants changes the sign of the difference between them.",
        "The mean difference is 2.62 inches. Give each of the 15 differences a random sign.",
    ],
    solution="""
        # The plants were grown in pairs, so take the difference within each pair.
        plants = h.load("maize").pivot(index="pair", columns="seed", values="height")
        gains = (plants["crossed"] - plants["selfed"]).to_numpy()
        mean_gain = gains.mean()  # = 2.617
        # Shuffling within a pair either keeps its difference or changes its sign.
        signs = np.random.default_rng(0).choice([-1, 1], size=(9999, 15))
        chance_gains = (signs * gains).mean(axis=1)
        # Count both tails, and the real arrangement.
        darwins_p = ((abs(chance_gains) >= mean_gain).sum() + 1) / (9999 + 1)  # = 0.05
    """,
    right="The plants were grown in pairs, so labels may be swapped only within a pair. All 32,768 "
    "ways of doing that give 0.053, where a free shuffle gives about 0.02. The crossed plant won "
    "in 13 pairs of 15, but the two that lost were very short, and weigh heavily on a mean.",
)
def darwins_maize() -> Key:
    plants = h.load("maize").pivot(index="pair", columns="seed", values="height")
    gains = (plants["crossed"] - plants["selfed"]).to_numpy()
    signs = np.array(list(itertools.product([-1, 1], repeat=len(gains))))
    exact = np.mean(np.abs(signs @ gains) >= gains.sum())
    return Number(
        exact,
        {
            "That is about what you get by shuffling plants that were not grown side by side, or "
            "by counting only one tail. How was the experiment laid out?": exact / 2,
            "That is the difference between the means. How often does a shuffle match it?": (
                gains.mean()
            ),
            "That is the share of shuffles that are *less* extreme.": 1 - exact,
        },
        within=0.011,
    )


@exercise(
    "17.11",
    hints=[
        "Which line would give a different answer if the student drew far more resamples?",
        "Each of the slopes stands for one whole study.",
    ],
    solution="""
        # The spread of the slopes is already the standard error: slopes.std().
        answer = "c"
    """,
    right="That line measures how well we know the mean of the pile, which nobody asked.",
)
def find_the_error() -> Key:
    return Choice(
        "c",
        a="That line is sound: each resample has n rows, drawn with replacement.",
        b="That line is sound: the same row numbers serve for x and for y.",
        d="That line is sound: it leaves 2.5% in each tail.",
    )


@exercise(
    "17.12",
    hints=[
        "Where should a pile of bootstrap slopes be centred, and where is this one?",
        "Try each way of drawing in the explorer.",
    ],
    solution="""
        # A pile centred on zero means that the link between x and y was broken.
        answer = "d"
    """,
    right="The student has imitated a world with no relation, as a permutation test does.",
)
def centred_on_zero() -> Key:
    return Choice(
        "d",
        a="Then every slope would be exactly 3.0, and the interval would have no width.",
        b="Few resamples make the ends unsteady, but they would still lie around 3.0.",
        c="Smaller resamples give a wider interval, but it would still lie around 3.0.",
    )
