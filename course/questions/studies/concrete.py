"""The strength of concrete from several ingredients, and what one more is worth."""

import numpy as np
import pandas as pd

from course.answers import Key, Number, mistakes
from course.keys.adjusted import adjust, adjustment_key, divisor_slips, nested_f_key
from course.keys.line import least_squares
from course.keys.multiple import (
    effect_per_sd_key,
    largest_effect_key,
    multiple_variance_key,
    partial_slope_key,
    partial_slopes,
)
from course.keys.uncertainty import squared_deviations
from helpers.errors import in_code

from ..draw import Draw, population
from ..tasks import Follows, Study, Task, Variant
from .common import clear_of, either, f_for_adding, ss_residual

INGREDIENTS = ["cement", "slag", "fly_ash", "water", "superplasticizer"]
K = 3


def draw(dice: Draw) -> Variant | None:
    shuffled, n = dice.some(INGREDIENTS, len(INGREDIENTS)), 24 + dice.below(9)
    used, spare = shuffled[:K], shuffled[K:]
    data = dice.rows(population("concrete", "age == 28"), n)[[*INGREDIENTS, "strength"]]
    v = Variant(
        data.assign(lottery=[1 + dice.below(99) for _ in range(n)]),
        y="strength",
        x=dice.one(used),
        used=used,
        spare=spare,
        predictors=in_code(used),
        additions=in_code(spare),
        formula="strength ~ " + " + ".join(used),
        more=" + ".join(spare),
    )
    slopes = partial_slopes(_predictors(v), v.y)
    effects = np.sort(np.abs(slopes.to_numpy()) * v.columns(used).std(axis=0))
    fair = (
        (v.columns(INGREDIENTS) > 0).sum(axis=0).min() >= 8
        and effects[-1] > 1.15 * effects[-2]
        and abs(slopes[v["x"]]) * v.x.std() > 1
        and clear_of(least_squares(v.x, v.y)[1], slopes[v["x"]])
        and _r_squared(v) > 0.25
        and clear_of(adjust(_r_squared(v), n, K), 0.5)
        and clear_of(_r_squared(v), 0.5)
        and clear_of(_lottery_f(v), 1, share=0.3)
    )
    return v if fair else None


def _predictors(v: Variant) -> pd.DataFrame:
    return pd.DataFrame(v.columns(v["used"]), columns=v["used"])


def _r_squared(v: Variant) -> float:
    return 1 - ss_residual(v, v.columns(v["used"])) / squared_deviations(v.y)


def _r_squared_key(v: Variant) -> Number:
    r_squared = _r_squared(v)
    return Number(
        r_squared,
        {
            mistakes.UNEXPLAINED_SHARE: 1 - r_squared,
            mistakes.R_FOR_R_SQUARED: np.sqrt(r_squared),
            "That is adjusted R². This asks for the plain one.": adjust(r_squared, v["n"], K),
        },
    )


def _adjusted_key(v: Variant) -> Number:
    r_squared, n = _r_squared(v), v["n"]
    key = adjustment_key(r_squared, n, K)
    return Number(key.value, {**key.mistakes, **divisor_slips(r_squared, n, K)})


def _lottery_f(v: Variant) -> float:
    return f_for_adding(v, v.columns(v["used"]), v.column("lottery"))


def _lottery(v: Variant) -> Key:
    return either(
        _lottery_f(v) > 1,
        "Fit both models and compare their adjusted R². It rises exactly when the new |t| is "
        "above 1, which chance alone sometimes manages.",
        c="On the same rows R² cannot fall, since the new coefficient could have been 0.",
        d="A useless variable gets a coefficient that is not 0 by chance, so R² rises a little.",
    )


def _listed(effects: pd.Series) -> str:
    return ", ".join(f"{name} {effect:+.1f}" for name, effect in effects.items())


def _reply(v: Variant) -> str:
    slopes = partial_slopes(_predictors(v), v.y)
    effects = slopes * _predictors(v).std()
    raw, real = slopes.abs().idxmax(), effects.abs().idxmax()
    all_five = pd.DataFrame(v.columns(INGREDIENTS), columns=INGREDIENTS)
    fuller = (partial_slopes(all_five, v.y) * all_five.std())[v["used"]]
    return (
        f"The largest coefficient is that of {raw}, at {slopes[raw]:.3g} MPa per kg in a cubic "
        "metre, with the other two held fixed. "
        "But a kilogram is a large change in some ingredients and a small one in others. "
        f"For one standard deviation the changes in MPa are {_listed(effects)}. "
        + (
            f"So {real} does come first in this model, though not for the reason given. "
            if raw == real
            else f"So in this model it is {real} that goes with the largest change. "
        )
        + f"With {' and '.join(v['spare'])} held fixed too they become {_listed(fuller)}, so "
        "the figures depend on the model, and do not say what adding an ingredient would do."
    )


TASKS = [
    Task(
        id="q1",
        name="slope",
        title="A slope among others",
        lesson=7,
        prompt="Fit `{{formula}}`. By how many MPa does the fitted strength change for one more "
        "kilogram of `{{x}}`, with the other two held fixed? A fall is negative.",
        variable="slope",
        key=lambda v: partial_slope_key(_predictors(v), v.y, v["x"]),
        solution="""
            model = h.fit("{{formula}}", data)
            slope = model.params["{{x}}"]
        """,
    ),
    Task(
        id="q2",
        name="effect_per_sd",
        after="q1",
        title="A comparable change",
        lesson=7,
        prompt="By how many MPa does it change when `{{x}}` rises by one standard deviation, as "
        "pandas' `.std()` gives it, with the other two held fixed?",
        variable="effect",
        key=lambda v: effect_per_sd_key(_predictors(v), v.y, v["x"]),
        follows=[Follows(["q1"], lambda v, slope: slope * v.x.std(ddof=1))],
        solution='effect = slope * data["{{x}}"].std()',
    ),
    Task(
        id="q3",
        name="largest_effect",
        after="q1",
        title="The largest change",
        lesson=7,
        prompt="Which of {{predictors}} moves the fitted strength furthest, up or down, for a "
        "comparable change of one standard deviation?",
        form="name",
        variable="ingredient",
        key=lambda v: largest_effect_key(_predictors(v), v.y),
        solution="""
            slopes = model.params.drop("Intercept")
            ingredient = (slopes * data[slopes.index].std()).abs().idxmax()
        """,
    ),
    Task(
        id="q4",
        name="error_variance",
        after="q1",
        title="The variance of the errors",
        lesson=7,
        prompt="What is this model's s², the unbiased estimate of σ²?",
        variable="s_squared",
        key=lambda v: multiple_variance_key(_predictors(v), v.y),
        solution="""
            n, k = len(data), 3
            ss_res = (model.resid**2).sum()
            s_squared = ss_res / (n - k - 1)
        """,
    ),
    Task(
        id="q5",
        name="r_squared",
        after="q1",
        title="R²",
        lesson=8,
        prompt="What is this model's R², as a proportion?",
        form="proportion",
        variable="r_squared",
        key=_r_squared_key,
        solution="""
            y = data["strength"]
            r_squared = 1 - ss_res / ((y - y.mean()) ** 2).sum()
        """,
    ),
    Task(
        id="q6",
        name="adjusted_r_squared",
        after="q1",
        title="Adjusted R²",
        lesson=8,
        prompt="What is its adjusted R², as a proportion?",
        form="proportion",
        variable="adjusted",
        key=_adjusted_key,
        follows=[Follows(["q5"], lambda v, r_squared: adjust(r_squared, v["n"], K))],
        solution="adjusted = 1 - (1 - r_squared) * (n - 1) / (n - k - 1)",
    ),
    Task(
        id="q7",
        name="useless_column",
        after="q1",
        title="A useless column",
        lesson=8,
        prompt="Add `lottery` to the model. What happens in your sample?",
        form="letter",
        variable="outcome",
        options=[
            "R² rises, and adjusted R² rises too.",
            "R² rises, but adjusted R² falls.",
            "R² falls, and adjusted R² falls too.",
            "R² stays exactly the same, and adjusted R² falls.",
        ],
        key=_lottery,
        solution="""
            with_lottery = h.fit("{{formula}} + lottery", data)
            outcome = "{{a}}" if with_lottery.rsquared_adj > adjusted else "{{b}}"
        """,
    ),
    Task(
        id="q8",
        name="nested_f",
        after="q7",
        title="Two more ingredients",
        lesson=8,
        prompt="Leave `lottery` out again. What is the F statistic for adding {{additions}} "
        "together to `{{formula}}`?",
        variable="f",
        key=lambda v: nested_f_key(v.columns(v["used"]), v.columns(INGREDIENTS), v.y),
        solution="""
            larger = h.fit("{{formula}} + {{more}}", data)
            f = ((model.ssr - larger.ssr) / 2) / larger.scale
        """,
    ),
    Task(
        id="q9",
        name="plot",
        title="Holding the others fixed",
        lesson=7,
        prompt="Draw the added-variable plot for `{{x}}` in `{{formula}}`, with its line. "
        "Label the axes so that a reader can tell what has been taken out.",
        form="plot",
        points=3,
        variable="ax",
        guide="""
            - 1: residuals on both axes, centred on 0, and not the raw columns.
            - 1: a line through the origin whose slope agrees with the coefficient of `{{x}}`.
            - 1: labels that name `{{x}}` and `strength`, and say that the others are taken out.
        """,
        solution='ax = h.plot_added_variable(model, "{{x}}")',
    ),
    Task(
        id="q10",
        name="explanation",
        title="In your own words",
        lesson=7,
        prompt='An engineer reads `{{formula}}` and says, "The ingredient with the largest '
        'coefficient is the one that matters most." Reply in four or five sentences, with numbers '
        "from your sample.",
        form="text",
        points=3,
        variable="reply",
        guide="""
            - 1: a coefficient read in units, with the others held fixed.
            - 1: why size is not importance: it depends on the unit and on how much x varies.
            - 1: the ingredients compared for a comparable change, with the student's numbers.
              The order holds for this model only, and can change with the other ingredients in.
        """,
        example=_reply,
    ),
]

STUDY = Study(
    seed=4,
    story="""
        A laboratory has crushed {{n}} mixes of concrete, each 28 days old. `strength` is in
        megapascals (MPa), and the ingredients are in kilograms per cubic metre. Your model uses
        {{predictors}}. The column `lottery` holds numbers drawn at random, which have nothing to
        do with concrete.
    """,
    draw=draw,
    tasks=TASKS,
)
