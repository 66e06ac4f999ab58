"""The price of a diamond, in logs, with an interval."""

import math

import numpy as np
from scipy import stats

from course.answers import Key, Number
from course.answers.numbers import Vector
from course.keys.intervals import (
    mean_interval_key,
    mean_variance_factor,
    prediction_interval_key,
    s_xx_key,
    unlogged_interval_key,
)
from course.keys.line import least_squares
from course.keys.logs import elasticity_key, percent_change_key, power_change_key
from course.keys.uncertainty import error_variance

from ..draw import Draw, population
from ..tasks import Follows, Study, Task, Variant
from .common import LEVELS, either

CUTS = ["Good", "Very Good", "Premium", "Ideal"]
WEIGHTS = [0.35, 0.4, 0.45, 1.2, 1.25, 1.3, 1.4, 1.5]  # far enough from the middle for Sxx to count


def draw(dice: Draw) -> Variant | None:
    cut = dice.one(CUTS)
    data = dice.rows(population("diamonds", f"cut == '{cut}'"), 14 + dice.below(9))
    v = Variant(
        data[["carat", "price"]],
        x="carat",
        y="price",
        cut=cut,
        heavier=dice.one([25, 30, 40, 50, 60, 75]),
        step=dice.one([0.1, 0.15, 0.2, 0.25]),
        at=dice.one(WEIGHTS),
        level=dice.one(LEVELS),
    )
    lower, upper = _margin_ends(v, 1 + mean_variance_factor(np.log(v.x), math.log(v["at"])))
    # The asking price is always outside the interval for the mean, so that the two disagree.
    reach = dice.one([-1.3, -0.8, 0.8, 1.3])
    asking = math.exp((lower + upper) / 2 + reach * (upper - lower) / 2)
    v.choices["asking"] = 10 * round(asking / 10)
    fair = (
        v.x.min() < v["at"] < v.x.max()
        and mean_variance_factor(np.log(v.x), math.log(v["at"])) < 0.5
        and error_variance(np.log(v.x), np.log(v.y)) > 0.15**2
    )
    return v if fair else None


def _margin_ends(v: Variant, factor: Vector) -> Vector:
    """The fitted log price, less and plus t·s·√factor."""
    log_x, log_y = np.log(v.x), np.log(v.y)
    intercept, slope = least_squares(log_x, log_y)
    t = stats.t.ppf((1 + v["level"] / 100) / 2, v["n"] - 2)
    margin = t * np.sqrt(error_variance(log_x, log_y) * factor)
    return intercept + slope * np.log(v["at"]) + np.array([-margin, margin])


def _factor(v: Variant, s_xx: float) -> Vector:
    return 1 / v["n"] + (np.log(v["at"]) - np.log(v.x).mean()) ** 2 / s_xx


def _widened(v: Variant, for_the_mean: Vector) -> Vector:
    """The prediction interval that has the same centre, t and s as an interval for the mean."""
    centre, factor = for_the_mean.mean(), mean_variance_factor(np.log(v.x), np.log(v["at"]))
    return centre + (for_the_mean - centre) * np.sqrt((1 + factor) / factor)


def _in_logs(v: Variant) -> tuple[Vector, Vector, float, float]:
    return np.log(v.x), np.log(v.y), math.log(v["at"]), v["level"] / 100


def _in_dollars(v: Variant) -> Number:
    return unlogged_interval_key(np.log(v.x), v.y, math.log(v["at"]), v["level"] / 100)


def _elasticity(v: Variant) -> float:
    return least_squares(np.log(v.x), np.log(v.y))[1]


def _judgement(v: Variant) -> Key:
    lower, upper = _in_dollars(v).value
    return either(
        lower < v["asking"] < upper,
        "Set the asking price beside the prediction interval, with both in dollars.",
        c="The interval for the mean is about the average of all such stones. One stone also "
        "varies around that average.",
        d="A high R² does not make the scatter vanish. The prediction interval measures it.",
    )


def _advice(v: Variant) -> str:
    lower, upper = _in_dollars(v).value
    place = "below" if v["asking"] < lower else "above" if v["asking"] > upper else "inside"
    return (
        f"A typical stone of this cut and weight costs about {math.sqrt(lower * upper):,.0f} "
        "dollars, which estimates the median price and not the mean. "
        f"The {v['level']}% prediction interval for one such stone is {lower:,.0f} to "
        f"{upper:,.0f} dollars, and the asking price is {place} that range. "
        "The range assumes that prices scatter by the same percentage at every weight, which so "
        "few stones can hardly check, and it will be too narrow where they scatter more. "
        "It knows nothing of colour or clarity, which may well account for this stone's price."
    )


TASKS = [
    Task(
        id="q1",
        name="percent_change",
        title="The log of the price",
        lesson=5,
        prompt="Fit `log(price) ~ carat`. By what percentage does that model's price rise when "
        "the weight rises by {{step}} carat? Give 12 for 12%. (Log price bends against weight, "
        "so this is only a rough average.)",
        variable="percent_for_step",
        key=lambda v: percent_change_key(least_squares(v.x, np.log(v.y))[1], v["step"]),
        solution="""
            log_price = h.fit("log(price) ~ carat", data)
            percent_for_step = 100 * (np.exp(log_price.params["carat"] * {{step}}) - 1)
        """,
    ),
    Task(
        id="q2",
        name="elasticity",
        title="The logs of both",
        lesson=5,
        prompt="From here on, use the model with the natural logs of both price and weight. "
        "What is its slope, the elasticity?",
        variable="elasticity",
        key=lambda v: elasticity_key(v.x, v.y),
        solution="""
            model = h.fit("log(price) ~ log(carat)", data)
            intercept, elasticity = model.params
        """,
    ),
    Task(
        id="q3",
        name="heavier_stone",
        after="q2",
        title="A heavier stone",
        lesson=5,
        prompt="By what percentage is the model's price higher for a stone that is {{heavier}}% "
        "heavier? Give 12 for 12%.",
        variable="percent_dearer",
        key=lambda v: power_change_key(_elasticity(v), 1 + v["heavier"] / 100),
        follows=[Follows(["q2"], lambda v, slope: 100 * ((1 + v["heavier"] / 100) ** slope - 1))],
        solution="percent_dearer = 100 * ((1 + {{heavier}} / 100) ** elasticity - 1)",
    ),
    Task(
        id="q4",
        name="s_xx",
        after="q2",
        title="The spread of x",
        lesson=6,
        prompt="In this model x is the log of the weight. What is Sxx?",
        variable="s_xx",
        key=lambda v: s_xx_key(np.log(v.x)),
        solution="""
            x, n = np.log(data["carat"]), len(data)
            s_xx = (x**2).sum() - n * x.mean() ** 2
        """,
    ),
    Task(
        id="q5",
        name="mean_interval",
        after="q2",
        title="An interval for the mean",
        lesson=6,
        prompt="Give the {{level}}% confidence interval for the mean log price of all stones of "
        "{{at}} carats, as `[lower, upper]`.",
        form="interval",
        variable="for_the_mean",
        key=lambda v: mean_interval_key(*_in_logs(v)),
        follows=[Follows(["q4"], lambda v, s_xx: _margin_ends(v, _factor(v, s_xx)))],
        solution="""
            x_star = np.log({{at}})
            fitted = intercept + elasticity * x_star
            t, s = stats.t.ppf((1 + {{level}} / 100) / 2, n - 2), np.sqrt(model.scale)
            margin = t * s * np.sqrt(1 / n + (x_star - x.mean()) ** 2 / s_xx)
            for_the_mean = [fitted - margin, fitted + margin]
        """,
    ),
    Task(
        id="q6",
        name="prediction_interval",
        after="q2",
        title="An interval for one stone",
        lesson=6,
        prompt="Give the {{level}}% prediction interval for the log price of one new stone of "
        "{{at}} carats, as `[lower, upper]`.",
        form="interval",
        variable="for_one_stone",
        key=lambda v: prediction_interval_key(*_in_logs(v)),
        follows=[
            Follows(["q4"], lambda v, s_xx: _margin_ends(v, 1 + _factor(v, s_xx))),
            Follows(["q5"], _widened),
        ],
        solution="""
            margin = t * s * np.sqrt(1 + 1 / n + (x_star - x.mean()) ** 2 / s_xx)
            for_one_stone = [fitted - margin, fitted + margin]
        """,
    ),
    Task(
        id="q7",
        name="in_dollars",
        after="q6",
        title="Back to dollars",
        lesson=6,
        prompt="Give that prediction interval in dollars, as `[lower, upper]`.",
        form="interval",
        variable="in_dollars",
        key=_in_dollars,
        follows=[Follows(["q6"], lambda v, ends: np.exp(ends))],
        solution="in_dollars = np.exp(for_one_stone)",
    ),
    Task(
        id="q8",
        name="asking_price",
        after="q2",
        title="The asking price",
        lesson=6,
        prompt="A dealer asks {{asking}} dollars for a stone of {{at}} carats. Judged by your "
        "{{level}}% intervals, is that an ordinary price for one such stone?",
        form="letter",
        variable="judgement",
        options=[
            "Yes: it lies inside the prediction interval.",
            "No: it lies outside the prediction interval.",
            "No: it lies outside the interval for the mean, which is the one that applies.",
            "No: R² is so high that only the fitted price is ordinary.",
        ],
        key=_judgement,
        follows=[Follows(["q7"], lambda v, ends: "a" if ends[0] < v["asking"] < ends[1] else "b")],
        solution='judgement = "{{a}}" if in_dollars[0] < {{asking}} < in_dollars[1] else "{{b}}"',
    ),
    Task(
        id="q9",
        name="plot",
        after="q8",
        title="The picture",
        lesson=6,
        prompt="Plot price in dollars against weight in carats, with the model's curve and its "
        "{{level}}% prediction band. Mark the dealer's stone, and label both axes.",
        form="plot",
        points=3,
        variable="ax",
        guide="""
            - 1: the stones and the fitted curve, in dollars and carats, on labelled axes.
            - 1: a prediction band that widens with the weight and holds most of the stones.
            - 1: the dealer's stone marked, at {{at}} carats and {{asking}} dollars.
        """,
        solution="""
            level = {{level}} / 100
            ax = h.plot_fit(model, interval="prediction", level=level, original_scale=True)
            ax.plot({{at}}, {{asking}}, "D", color=h.TRUTH, label="The dealer's stone")
            ax.set(xlabel="Weight (carats)", ylabel="Price (dollars)")
            ax.legend()
        """,
    ),
    Task(
        id="q10",
        name="explanation",
        after="q8",
        title="In your own words",
        lesson=6,
        prompt="A friend is thinking of buying the dealer's stone. Advise them in four or five "
        "sentences: what such a stone typically costs, what range is ordinary, and one thing "
        "that your model cannot tell them.",
        form="text",
        points=3,
        variable="advice",
        guide="""
            - 1: a typical price in dollars, from undoing the log.
            - 1: the prediction interval read as a range for single stones, and the asking price
              placed against it.
            - 1: a real limit, such as colour and clarity, the small sample, or uneven spread.
        """,
        example=_advice,
    ),
]

STUDY = Study(
    seed=3,
    story="""
        You have the weights and prices of {{n}} diamonds whose cut is graded {{cut}}. `carat` is
        the weight and `price` is in US dollars. What should one more such stone cost?
    """,
    draw=draw,
    tasks=TASKS,
)
