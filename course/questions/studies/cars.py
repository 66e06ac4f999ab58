"""The fuel economy of cars, from related predictors and from a category."""

import numpy as np
import pandas as pd
from scipy import stats

from course.answers import Key
from course.answers.numbers import Vector
from course.keys.collinearity import correlation_critical_key, correlation_t_key, vif_key
from course.keys.dummies import dummy_count_key, group_mean_key, level_gap_key
from helpers.errors import in_code

from ..draw import Draw, population
from ..tasks import Follows, Study, Task, Variant
from .common import clear_of, either, f_for_adding

MEASURES = ["weight", "horsepower", "displacement", "acceleration", "year"]
ORIGINS = {1: "the USA", 2: "Europe", 3: "Japan"}
HIGH_VIF = 5


def draw(dice: Draw) -> Variant | None:
    used, level = dice.some(MEASURES, 3), dice.one([2, 3])
    data = dice.rows(population("cars"), 36 + dice.below(13))
    v = Variant(
        data[["mpg", *MEASURES, "cylinders", "origin"]],
        y="mpg",
        x=used[0],
        partner=used[1],
        used=used,
        predictors=in_code(used),
        others=" + ".join(used[1:]),
        formula="mpg ~ " + " + ".join(used),
        category=dice.one(["cylinders", "year"]),
        level=level,
        place=ORIGINS[level],
        held=dice.one(["weight", "horsepower"]),
    )
    if min((v.column("origin") == code).sum() for code in ORIGINS) < 6:
        return None
    gap, closest = _gap(v), max(abs(_correlation(v, other)) for other in used[1:])
    fair = (
        abs(_correlation(v, "partner")) > 0.15
        and _vif(v) > 1.15
        and clear_of(_vif(v), 1 / (1 - closest**2), share=0.02)
        and clear_of(_vif(v), HIGH_VIF)
        and abs(gap.value) > 0.5
        and all(clear_of(slip, gap.value) for slip in gap.mistakes.values())
        and clear_of(_merging_f(v), 1, share=0.3)
    )
    return v if fair else None


def _correlation(v: Variant, other: str) -> float:
    return np.corrcoef(v.x, v.column(other))[0, 1]


def _vif(v: Variant) -> float:
    return np.linalg.inv(np.corrcoef(v.columns(v["used"]).T))[0, 0]


def _gap(v: Variant) -> Key:
    return level_gap_key(v.y, v.column("origin"), v["level"], 1, [v.column("held")])


def _merged_columns(v: Variant) -> Vector:
    return np.column_stack([v.column("held"), v.column("origin") > 1])


def _merging_f(v: Variant) -> float:
    return f_for_adding(v, _merged_columns(v), v.column("origin") == 3)


def _harm(v: Variant) -> Key:
    return either(
        _vif(v) > HIGH_VIF,
        f"Set the VIF beside {HIGH_VIF}.",
        c="Related predictors make an estimate less precise. They do not bias it.",
        d="That test asks whether a correlation is 0. It does not measure the harm, and it looks "
        "at only one pair.",
    )


def _merging(v: Variant) -> Key:
    return either(
        _merging_f(v) < 1,
        "Fit both models and compare their adjusted R². Merging raises it exactly when the gap "
        "between the two levels has |t| below 1.",
        c="The merged model is nested in the other, so on the same rows its R² cannot be higher.",
        d="Changing the base level leaves the fit as it was. Merging takes a coefficient away.",
    )


def _reply(v: Variant) -> str:
    origin, gap = v.column("origin"), _gap(v).value
    plain = v.y[origin == v["level"]].mean() - v.y[origin == 1].mean()
    p_value = stats.f.sf(_merging_f(v), 1, v["n"] - 4)
    tons = v.column("weight") / 2000
    fuller = level_gap_key(v.y, origin, v["level"], 1, [tons, tons**2, v.column("year")]).value
    return (
        f"On average my cars from {v['place']} differ from the American ones by {plain:+.1f} mpg. "
        f"Between cars of the same {v['held']} the gap is {gap:+.1f} mpg. "
        f"The two differ because {v['held']} goes with both origin and economy, and only the "
        "second comparison holds it fixed. "
        "Neither is the effect of origin itself: a straight line misses the bend in mpg, and "
        f"with a curve in weight and the year held fixed the gap is {fuller:+.1f} mpg. "
        f"In the straight model the gap between Europe and Japan has p = {p_value:.2g}, so "
        + (
            "I would keep them apart there, and test again in a better model."
            if p_value < 0.05
            else "I could merge them as imports, though so few cars cannot show them to be equal."
        )
    )


TASKS = [
    Task(
        id="q1",
        name="correlation_t",
        title="Testing a correlation",
        lesson=9,
        prompt="What is the t statistic for the correlation between `{{x}}` and `{{partner}}`?",
        variable="t",
        key=lambda v: correlation_t_key(v.x, v.column("partner")),
        solution="""
            n, r = len(data), data["{{x}}"].corr(data["{{partner}}"])
            t = r * np.sqrt((n - 2) / (1 - r**2))
        """,
    ),
    Task(
        id="q2",
        name="critical_t",
        title="The critical value",
        lesson=9,
        prompt="What value must |t| pass for that correlation to be significant at the 5% level?",
        variable="critical",
        key=lambda v: correlation_critical_key(v["n"]),
        solution="critical = stats.t.ppf(0.975, n - 2)",
    ),
    Task(
        id="q3",
        name="vif",
        title="Variance inflation",
        lesson=9,
        prompt="What is the VIF of `{{x}}` in `{{formula}}`?",
        variable="vif",
        key=lambda v: vif_key(pd.DataFrame(v.columns(v["used"]), columns=v["used"]), v["x"], v.y),
        solution='vif = 1 / (1 - h.fit("{{x}} ~ {{others}}", data).rsquared)',
    ),
    Task(
        id="q4",
        name="harm",
        after="q3",
        title="The harm",
        lesson=9,
        prompt="Call a VIF above 5 high. What do the other two predictors do to the estimated "
        "slope of `{{x}}`?",
        form="letter",
        variable="harm",
        options=[
            "Its VIF is high: they make it much less precise, but they do not bias it.",
            "Its VIF is not high: they cost it some precision, and they do not bias it.",
            "They bias it towards 0, and the VIF is the factor by which it has shrunk.",
            "The VIF cannot say: it is the test of the correlation that measures the harm.",
        ],
        key=_harm,
        follows=[Follows(["q3"], lambda v, vif: "a" if vif > HIGH_VIF else "b")],
        solution='harm = "{{a}}" if vif > 5 else "{{b}}"',
    ),
    Task(
        id="q5",
        name="dummy_count",
        title="Counting dummies",
        lesson=10,
        prompt="Suppose that `{{category}}` entered a model as a category, beside an intercept. "
        "How many dummy variables would it need in your sample?",
        variable="dummies",
        key=lambda v: dummy_count_key(v.column("category")),
        solution='dummies = data["{{category}}"].nunique() - 1',
    ),
    Task(
        id="q6",
        name="group_mean",
        title="One group",
        lesson=10,
        prompt="Fit `mpg` on `origin` alone, as a category. What is the fitted mpg of a car from "
        "{{place}}?",
        variable="fitted_mpg",
        key=lambda v: group_mean_key(v.y, v.column("origin"), v["level"], 1),
        solution="""
            by_origin = h.fit("mpg ~ C(origin)", data).params
            fitted_mpg = by_origin["Intercept"] + by_origin["C(origin)[T.{{level}}]"]
        """,
    ),
    Task(
        id="q7",
        name="gap",
        title="Holding one measure fixed",
        lesson=10,
        prompt="Now fit `mpg` on `{{held}}` and the three origins. By how many mpg does a car from "
        "{{place}} exceed an American car of the same {{held}}? A shortfall is negative.",
        variable="gap",
        key=_gap,
        solution="""
            apart = h.fit("mpg ~ {{held}} + C(origin)", data)
            gap = apart.params["C(origin)[T.{{level}}]"]
        """,
    ),
    Task(
        id="q8",
        name="merging",
        after="q7",
        title="Merging two levels",
        lesson=10,
        prompt="In that model, merge Europe and Japan into one level. What happens in your sample?",
        form="letter",
        variable="outcome",
        options=[
            "R² falls, but adjusted R² rises.",
            "R² falls, and adjusted R² falls too.",
            "R² rises, and adjusted R² rises too.",
            "Neither changes, since only the labels have changed.",
        ],
        key=_merging,
        solution="""
            merged = h.fit("mpg ~ {{held}} + imported", data.assign(imported=data["origin"] > 1))
            outcome = "{{a}}" if merged.rsquared_adj > apart.rsquared_adj else "{{b}}"
        """,
    ),
    Task(
        id="q9",
        name="plot",
        after="q7",
        title="The picture",
        lesson=10,
        prompt="Plot `mpg` against `{{held}}`, with the three origins told apart, and the line "
        "that the model of {{q7}} gives each. Label the axes and the groups.",
        form="plot",
        points=3,
        variable="ax",
        guide="""
            - 1: `mpg` against `{{held}}`, with the origins told apart.
            - 1: three parallel lines, two of which may nearly coincide.
            - 1: the axes labelled, and the groups named.
        """,
        solution="""
            named = data.assign(origin=data["origin"].map({1: "USA", 2: "Europe", 3: "Japan"}))
            ax = h.plot_fit(h.fit("mpg ~ {{held}} + origin", named))
        """,
    ),
    Task(
        id="q10",
        name="explanation",
        after="q7",
        title="In your own words",
        lesson=10,
        prompt="In four or five sentences, explain why the plain gap in mpg between cars from "
        "{{place}} and the USA differs from your answer to {{q7}}. Then say whether you would "
        "merge Europe and Japan, and why.",
        form="text",
        points=3,
        variable="explanation",
        guide="""
            - 1: both gaps given in mpg, as differences from the American cars, and not as effects
              of where a car was made.
            - 1: the difference put down to `{{held}}`, which only {{q7}} holds fixed.
            - 1: a decision on merging with evidence, and no claim that the two are proved equal.
        """,
        example=_reply,
    ),
]

STUDY = Study(
    seed=5,
    story="""
        You have {{n}} cars from the model years 1970 to 1982, and want to explain `mpg`, their
        miles per US gallon. `weight` is in pounds, `displacement` in cubic inches, and
        `acceleration` in seconds from 0 to 60 mph. `origin` is a code: 1 for the USA, 2 for Europe
        and 3 for Japan.
    """,
    draw=draw,
    tasks=TASKS,
)
