"""Fitting a line to a few penguins, and its uncertainty."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import special

from course.answers import Key, mistakes
from course.keys.line import intercept_key, least_squares, residual_key, slope_key
from course.keys.uncertainty import (
    line_residuals,
    slope_error,
    slope_error_key,
    slope_interval_key,
    squared_deviations,
    t_key,
    variance_key,
)

from ..draw import Draw, population
from ..tasks import Follows, Study, Task, Variant
from .common import LEVELS, clear_of, either, two_sided_p

MEASURES = {
    "bill_length_mm": "bill length",
    "bill_depth_mm": "bill depth",
    "flipper_length_mm": "flipper length",
}


def draw(dice: Draw) -> Variant | None:
    species = dice.one(["Adelie", "Chinstrap", "Gentoo"])
    x, y = dice.some(list(MEASURES), 2)
    n, level = 14 + dice.below(9), dice.one(LEVELS)
    v = Variant(
        dice.rows(_birds(species, x, y), n),
        species=species,
        x=x,
        y=y,
        x_name=MEASURES[x],
        y_name=MEASURES[y],
        row=dice.below(n),
        level=level,
        significance=100 - level,
    )
    residuals = line_residuals(v.x, v.y)
    fair = (
        abs(_t(v)) > 0.5
        and abs(least_squares(v.x, v.y)[0]) > 1
        and abs(residuals[v["row"]]) > 0.5 * residuals.std()
        and clear_of(v.x.std(), v.y.std())
        and clear_of(residuals.std(ddof=2), 1)
        and clear_of(abs(_t(v)), _multiplier(v))
    )
    return v if fair else None


@cache
def _birds(species: str, x: str, y: str) -> pd.DataFrame:
    return population("penguins", f"species == '{species}'")[[x, y]]


def _t(v: Variant) -> float:
    return least_squares(v.x, v.y)[1] / slope_error(v.x, v.y)


def _multiplier(v: Variant) -> float:
    return -special.stdtrit(v["n"] - 2, v["significance"] / 200)


def _residual(v: Variant) -> Key:
    observed = v.y[v["row"]]
    return residual_key(observed, observed - line_residuals(v.x, v.y)[v["row"]])


def _conclusion(v: Variant) -> Key:
    return either(
        abs(_t(v)) > _multiplier(v),
        "Set your two-sided p-value beside the level of the test, or look for 0 in your interval.",
        c=mistakes.P_AS_CHANCE_OF_NULL,
        d="A test can fail to find a slope. It cannot show that there is none.",
    )


def _explanation(v: Variant) -> str:
    slope, (lower, upper) = (
        least_squares(v.x, v.y)[1],
        slope_interval_key(v.x, v.y, v["level"] / 100).value,
    )
    verdict = (
        "That range holds 0, so these few birds do not show that the two are related, "
        "nor that they are not"
        if lower < 0 < upper
        else "That range leaves out 0, so chance alone is a poor explanation of the tilt"
    )
    return (
        f"Among these {v['species']} penguins, a bird with 1 mm more {v['x_name']} has on average "
        f"{abs(slope):.3g} mm {'more' if slope > 0 else 'less'} {v['y_name']}. "
        f"Another sample would give another slope, and the {v['level']}% interval for all such "
        f"birds on these islands runs from {lower:.3g} to {upper:.3g} mm per mm. "
        f"{verdict} (p = {two_sided_p(_t(v), v['n'] - 2):.2g}). "
        "The slope is for both sexes together, and since males are the larger in both "
        "measurements, the true slope within one sex is probably shallower, and may be near 0."
    )


TASKS = [
    Task(
        id="q1",
        name="slope",
        title="The slope",
        lesson=1,
        prompt="What is the slope of the least-squares line that predicts `{{y}}` from `{{x}}`?",
        variable="slope",
        key=lambda v: slope_key(v.x, v.y),
        solution="""
            x, y = data["{{x}}"], data["{{y}}"]
            s_xx = ((x - x.mean()) ** 2).sum()
            slope = ((x - x.mean()) * (y - y.mean())).sum() / s_xx
        """,
    ),
    Task(
        id="q2",
        name="intercept",
        after="q1",
        title="The intercept",
        lesson=1,
        prompt="What is the intercept of that line?",
        variable="intercept",
        key=lambda v: intercept_key(v.x, v.y),
        follows=[Follows(["q1"], lambda v, slope: v.y.mean() - slope * v.x.mean())],
        solution="intercept = y.mean() - slope * x.mean()",
    ),
    Task(
        id="q3",
        name="residual",
        after="q1",
        title="One residual",
        lesson=1,
        prompt="What is the residual of the penguin in the row labelled {{row}}, in millimetres?",
        variable="residual",
        key=_residual,
        follows=[Follows(["q1", "q2"], lambda v, b, a: (v.y - a - b * v.x)[v["row"]])],
        solution="""
            residuals = y - (intercept + slope * x)
            residual = residuals[{{row}}]
        """,
    ),
    Task(
        id="q4",
        name="error_variance",
        after="q1",
        title="The variance of the errors",
        lesson=2,
        prompt="What is s², the unbiased estimate of the errors' variance σ²?",
        variable="s_squared",
        key=lambda v: variance_key(v.x, v.y),
        follows=[
            Follows(["q1", "q2"], lambda v, b, a: ((v.y - a - b * v.x) ** 2).sum() / (v["n"] - 2))
        ],
        solution="""
            n = len(data)
            s_squared = (residuals**2).sum() / (n - 2)
        """,
    ),
    Task(
        id="q5",
        name="slope_error",
        after="q1",
        title="The standard error",
        lesson=2,
        prompt="What is the standard error of the slope?",
        variable="std_error",
        key=lambda v: slope_error_key(v.x, v.y),
        follows=[Follows(["q4"], lambda v, variance: np.sqrt(variance / squared_deviations(v.x)))],
        solution="std_error = np.sqrt(s_squared / s_xx)",
    ),
    Task(
        id="q6",
        name="t",
        after="q1",
        title="The t statistic",
        lesson=2,
        prompt="What is the t statistic for the null hypothesis that the true slope is 0?",
        variable="t",
        key=lambda v: t_key(least_squares(v.x, v.y)[1], slope_error(v.x, v.y)),
        follows=[Follows(["q1", "q5"], lambda v, slope, error: slope / error)],
        solution="t = (slope - 0) / std_error",
    ),
    Task(
        id="q7",
        name="slope_interval",
        after="q1",
        title="An interval for the slope",
        lesson=2,
        prompt="Give the {{level}}% confidence interval for the slope, as `[lower, upper]`.",
        form="interval",
        variable="interval",
        key=lambda v: slope_interval_key(v.x, v.y, v["level"] / 100),
        follows=[
            Follows(
                ["q1", "q5"],
                lambda v, slope, error: slope + np.array([-1, 1]) * _multiplier(v) * error,
            )
        ],
        solution="""
            multiplier = stats.t.ppf((1 + {{level}} / 100) / 2, n - 2)
            interval = [slope - multiplier * std_error, slope + multiplier * std_error]
        """,
    ),
    Task(
        id="q8",
        name="conclusion",
        after="q6",
        title="The conclusion",
        lesson=2,
        prompt="Test that null hypothesis, two-sided, at the {{significance}}% level. "
        "Which statement is right for your sample?",
        form="letter",
        variable="conclusion",
        options=[
            "Reject it: a slope this far from 0 would be rare if the true slope were 0.",
            "Do not reject it: a true slope of 0 could well have given this sample.",
            "Reject it: the chance that the true slope is 0 is below {{significance}}%.",
            "Do not reject it: the sample shows that the true slope is 0.",
        ],
        key=_conclusion,
        follows=[Follows(["q6"], lambda v, t: "a" if abs(t) > _multiplier(v) else "b")],
        solution="""
            p_value = 2 * stats.t.sf(abs(t), n - 2)
            conclusion = "{{a}}" if p_value < {{significance}} / 100 else "{{b}}"
        """,
    ),
    Task(
        id="q9",
        name="plot",
        after="q1",
        title="The picture",
        lesson=1,
        prompt="Plot your penguins with the fitted line through them. Label both axes, with units.",
        form="plot",
        points=3,
        variable="ax",
        guide="""
            - 1: a scatter plot with `{{x}}` across and `{{y}}` up.
            - 1: the student's fitted line, over the range of the data.
            - 1: both axes labelled, with millimetres.
        """,
        solution="""
            fig, ax = plt.subplots()
            ax.scatter(x, y, color=h.DATA)
            ax.plot(x, intercept + slope * x, color=h.FIT)
            ax.set(xlabel="{{x_name}} (mm)", ylabel="{{y_name}} (mm)")
        """,
    ),
    Task(
        id="q10",
        name="explanation",
        after="q1",
        title="In your own words",
        lesson=2,
        prompt="A biologist who knows no statistics asks whether {{x_name}} says anything about "
        "{{y_name}} in {{species}} penguins. Answer in three or four sentences: what your slope "
        "means, in units, and how sure you can be of it.",
        form="text",
        points=3,
        variable="explanation",
        guide="""
            - 1: the slope read in units, as an average difference between birds.
            - 1: the interval given as a range for the true slope, and not for single birds.
            - 1: a conclusion that fits the student's own test, and claims no proof.
        """,
        example=_explanation,
    ),
]

STUDY = Study(
    seed=1,
    story="""
        You have measured {{n}} {{species}} penguins on the islands near Palmer Station, in
        Antarctica. Does a bird's {{x_name}} tell you anything about its {{y_name}}? Your
        explanatory variable is `{{x}}` and your dependent variable is `{{y}}`, both in millimetres.
    """,
    draw=draw,
    tasks=TASKS,
)
