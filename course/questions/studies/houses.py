"""House prices, with slopes that differ and a model to be selected."""

from functools import lru_cache

import numpy as np
from scipy import stats

from course.answers import Choice, Key, Names, Number, mistakes
from course.answers.numbers import Vector
from course.keys.adjusted import adjusted_r_squared_key, nested_f_key, regress
from course.keys.interactions import group_slope_key, slope_at_key
from course.keys.line import least_squares
from helpers._numerics.searches import search_columns
from helpers.errors import in_code

from ..draw import Draw, population
from ..tasks import Follows, Study, Task, Variant
from .common import clear_of, either, f_for_adding

STYLES = ["One_Story", "One_and_Half_Fin", "Two_Story"]
EXTRAS = ["basement_area", "garage_area", "lot_area", "deck_area", "bedrooms", "fireplaces"]
HOUSES = "sale_condition == 'Normal' and living_area < 3000 and lot_area < 30000"


def draw(dice: Draw) -> Variant | None:
    base, level = sorted(dice.some(STYLES, 2))
    extras = dice.some(EXTRAS, 4)
    candidates = sorted(["living_area", "age", "month_sold", *extras])
    houses = population("ames", f"{HOUSES} and house_style in {[base, level]}")
    data = dice.rows(houses, 50 + dice.below(21))
    data["age"] = data["year_sold"] - data["year_built"]
    v = Variant(
        data[["price", "house_style", *candidates]],
        y="price",
        x="living_area",
        base=base,
        level=level,
        at=dice.one([20, 30, 40, 50, 60]),
        candidates=candidates,
        listed=in_code(candidates),
        formula="price ~ " + " + ".join(candidates),
    )
    if not 12 <= _is_level(v).sum() <= v["n"] - 12:
        return None
    slopes = [_group_slope(v), _slope_at(v)]
    fair = (
        all(clear_of(slip, key.value, 0.03) for key in slopes for slip in key.mistakes.values())
        and all(key.value > 10 for key in slopes)
        and clear_of(f_for_adding(v, _parallel(v), v.x * _is_level(v)), _critical(v))
    )
    return v if fair else None


@lru_cache(maxsize=4)
def _is_level(v: Variant) -> Vector:
    return (v.data["house_style"].to_numpy() == v["level"]).astype(float)


def _parallel(v: Variant) -> Vector:
    return np.column_stack([v.x, _is_level(v)])


def _critical(v: Variant) -> float:
    return stats.f.isf(0.05, 1, v["n"] - 4)


def _group_slope(v: Variant) -> Number:
    return group_slope_key(v.x, v.y, _is_level(v), 1, 0)


def _slope_at(v: Variant) -> Number:
    return slope_at_key(v.x, v.column("age"), v.y, v["at"])


def _interaction_f(v: Variant) -> Number:
    parallel = _parallel(v)
    return nested_f_key(parallel, np.column_stack([parallel, parallel.prod(axis=1)]), v.y)


def _conclusion(v: Variant) -> Key:
    return either(
        _interaction_f(v).value > _critical(v),
        "Set the p-value of the interaction beside 0.05.",
        c=mistakes.INTERACTION_AS_CORRELATION,
        d="A test can fail to find a difference. It cannot show that there is none.",
    )


@lru_cache(maxsize=4)
def _selected(v: Variant, method: str, criterion: str) -> list[str]:
    """What `helpers.select` keeps, without the cost of a formula for each student."""
    columns = v.columns([*v["candidates"], "y"])
    steps = search_columns(columns[:, :-1], columns[:, -1], method, criterion)
    return [name for name, kept in zip(v["candidates"], steps[-1].model) if kept]


def _terms_key(v: Variant, right: list[str], rival: list[str], why: str) -> Names:
    slips = {why: rival, mistakes.SELECTED_BY_R_SQUARED: v["candidates"]}
    if rival == v["candidates"]:
        del slips[mistakes.SELECTED_BY_R_SQUARED]
    return Names(right, {slip: terms for slip, terms in slips.items() if {*terms} != {*right}})


def _forward(v: Variant) -> list[str]:
    return _selected(v, "forward", "adj_r2")


def _backward(v: Variant) -> list[str]:
    return _selected(v, "backward", "bic")


def _adjusted(v: Variant, terms: list[str]) -> float:
    if not set(terms) <= set(v["candidates"]):
        return np.nan
    return adjusted_r_squared_key(v.columns(terms), v.y).value


def _caution(v: Variant) -> Key:
    return Choice(
        "a",
        b=mistakes.P_AFTER_SELECTION,
        c=mistakes.SELECTED_BEFORE_SPLIT,
        d="Adjusted R² pays for the terms that were kept, and not for those that were tried.",
    )


def _after_a_second_look(first_p: float, second_p: float) -> str:
    if (first_p < 0.05) != (second_p < 0.05):
        return "the answer depends on the model, and I would not claim a difference"
    if first_p < 0.05:
        return "the slopes differ in both models, though other features may explain why"
    return "neither model shows a difference, though so few houses could hide one"


def _report(v: Variant) -> str:
    base, level = (least_squares(v.x[_is_level(v) == g], v.y[_is_level(v) == g])[1] for g in (0, 1))
    p_value = stats.f.sf(_interaction_f(v).value, 1, v["n"] - 4)
    log_area, style = np.log(v.x), _is_level(v)
    in_logs = np.column_stack([log_area, style, v.column("age"), log_area * style])
    second_look = regress(in_logs, np.log(v.y)).pvalues[-1]
    return (
        f"One more square foot goes with {base:.0f} dollars more for a {v['base']} house, and "
        f"{level:.0f} for a {v['level']} one. "
        f"That difference is {'more' if p_value < 0.05 else 'no more'} than chance would "
        f"readily give (p = {p_value:.2g}), by a test that assumes an even spread, "
        "which prices in dollars seldom have. "
        f"With price and area in logs, and age held fixed, the test gives p = {second_look:.2g}, "
        f"so {_after_a_second_look(p_value, second_look)}. "
        f"Forward selection by adjusted R² kept {len(_forward(v))} of the "
        f"{len(v['candidates'])} candidates, and backward selection by BIC kept "
        f"{len(_backward(v))}; BIC has the larger penalty. "
        "Both were chosen for fitting these very houses, so I would judge them on other sales."
    )


TASKS = [
    Task(
        id="q1",
        name="group_slope",
        title="A slope for one group",
        lesson=11,
        prompt="Fit `price ~ living_area * house_style`. How many dollars does one more square "
        "foot add to the fitted price of a `{{level}}` house?",
        variable="group_slope",
        key=_group_slope,
        solution="""
            by_style = h.fit("price ~ living_area * house_style", data)
            b = by_style.params
            group_slope = b["living_area"] + b["living_area:house_style[T.{{level}}]"]
        """,
    ),
    Task(
        id="q2",
        name="interaction_f",
        after="q1",
        title="Testing the interaction",
        lesson=11,
        prompt="What is the F statistic that tests that model against one with two parallel lines?",
        variable="f",
        key=_interaction_f,
        solution="""
            test = h.compare(h.fit("price ~ living_area + house_style", data), by_style)
            f = test["f"]
        """,
    ),
    Task(
        id="q3",
        name="conclusion",
        after="q2",
        title="The conclusion",
        lesson=11,
        prompt="At the 5% level, what does that test say about your houses?",
        form="letter",
        variable="conclusion",
        options=[
            "There is evidence that the two lines, in dollars, have different slopes.",
            "The two slopes differ by no more than chance could readily explain.",
            "There is evidence that houses of one style tend to be larger than those of the other.",
            "It shows that the two lines, in dollars, have exactly the same slope.",
        ],
        key=_conclusion,
        follows=[Follows(["q2"], lambda v, f: "a" if f > _critical(v) else "b")],
        solution='conclusion = "{{a}}" if test["p_value"] < 0.05 else "{{b}}"',
    ),
    Task(
        id="q4",
        name="slope_at_age",
        title="A slope that changes with age",
        lesson=11,
        prompt="Now fit `price ~ living_area * age`. How many dollars does one more square foot "
        "add to the fitted price of a house that is {{at}} years old?",
        variable="slope_at_age",
        key=_slope_at,
        solution="""
            b = h.fit("price ~ living_area * age", data).params
            slope_at_age = b["living_area"] + b["living_area:age"] * {{at}}
        """,
    ),
    Task(
        id="q5",
        name="forward",
        title="Forward selection",
        lesson=12,
        prompt="Your candidates for predicting `price` are {{listed}}, with no interactions. "
        "Which of them does forward selection by adjusted R² keep? List them in any order.",
        form="names",
        variable="forward",
        key=lambda v: _terms_key(
            v, _forward(v), _backward(v), "That is what BIC keeps. It charges more for a term."
        ),
        solution="""
            forward = h.select("{{formula}}", data, method="forward", criterion="adj_r2").terms
        """,
    ),
    Task(
        id="q6",
        name="adjusted_r_squared",
        after="q5",
        title="Its score",
        lesson=12,
        prompt="What is the adjusted R² of the model that you chose in {{q5}}, as a proportion?",
        form="proportion",
        variable="adjusted",
        key=lambda v: adjusted_r_squared_key(v.columns(_forward(v)), v.y),
        follows=[Follows(["q5"], _adjusted)],
        solution='adjusted = h.fit("price ~ " + " + ".join(forward), data).rsquared_adj',
    ),
    Task(
        id="q7",
        name="backward",
        after="q5",
        title="Backward selection",
        lesson=12,
        prompt="Which of the same candidates does backward selection by BIC keep?",
        form="names",
        variable="backward",
        key=lambda v: _terms_key(
            v, _backward(v), _forward(v), "That is what adjusted R² keeps. This asks for BIC."
        ),
        solution="""
            backward = h.select("{{formula}}", data, method="backward", criterion="bic").terms
        """,
    ),
    Task(
        id="q8",
        name="after_selection",
        title="After selection",
        lesson=12,
        prompt="How can you find out honestly how well your way of selecting a model predicts?",
        form="letter",
        variable="method",
        options=[
            "Set some houses aside, select and fit on the rest, and predict those set aside.",
            "Check that every term which was kept has a p-value below 0.05 in the final fit.",
            "Select on all the houses, then refit on some of them and predict the others.",
            "Read the final adjusted R², since it has already paid for the whole search.",
        ],
        key=_caution,
        solution="""
            # Houses that helped to choose the terms cannot also test them.
            method = "{{a}}"
        """,
    ),
    Task(
        id="q9",
        name="plot",
        after="q1",
        title="The picture",
        lesson=11,
        prompt="Plot `price` against `living_area`, with the two styles told apart, and the line "
        "that the model of {{q1}} gives each. Label the axes, with units, and the groups.",
        form="plot",
        points=3,
        variable="ax",
        guide="""
            - 1: `price` against `living_area`, with the styles told apart and named.
            - 1: two lines, each with its own slope.
            - 1: both axes labelled, with dollars and square feet.
        """,
        solution="""
            ax = h.plot_fit(by_style)
            ax.set(xlabel="Living area (square feet)", ylabel="Price (dollars)")
        """,
    ),
    Task(
        id="q10",
        name="explanation",
        after="q5",
        title="In your own words",
        lesson=12,
        prompt="Write four or five sentences for an estate agent. How does price rise with area "
        "in each style, and how good is the evidence of a difference? How far should they trust "
        "your selected models?",
        form="text",
        points=3,
        variable="report",
        guide="""
            - 1: both slopes, in dollars per square foot, and not the interaction alone.
            - 1: a conclusion about their difference that fits the student's own test. A difference
              in dollars often disappears in logs, or with age held fixed, and the test
              assumes an even spread, so accept a doubt on those grounds.
            - 1: the warning that selection overstates the fit, and that fresh sales are the test.
        """,
        example=_report,
    ),
]

STUDY = Study(
    seed=6,
    story="""
        You have the sales of {{n}} houses in Ames, Iowa, in two styles: `{{base}}` and `{{level}}`.
        `price` is in US dollars, areas are in square feet, and `age` is in years at the sale.
    """,
    draw=draw,
    tasks=TASKS,
)
