"""How well a line fits some abalone, and what its residuals show."""

import numpy as np
from scipy import stats

from course.answers import Key, mistakes
from course.answers.numbers import Vector
from course.keys.adjusted import regress
from course.keys.goodness import (
    f_key,
    r_squared_key,
    ss_regression_key,
    ss_total_key,
    sums_of_squares,
)
from course.keys.residuals import (
    cooks_distance_key,
    cooks_distances,
    leverage_key,
    standardized_key,
    standardized_residuals,
)
from course.keys.uncertainty import error_variance, line_residuals

from ..draw import Draw, population
from ..tasks import Follows, Study, Task, Variant
from .common import clear_of, either

# Among all the abalone each of these fans out or bends, and some do both. A sample may not.
PAIRS = [
    ("length", "whole_weight"),
    ("diameter", "shell_weight"),
    ("length", "height"),
    ("diameter", "height"),
    ("shell_weight", "rings"),
    ("shell_weight", "shucked_weight"),
    ("whole_weight", "length"),
]
UNITS = {"length": "mm", "diameter": "mm", "height": "mm", "rings": "count"}
STORED_SCALE = 200  # the data set holds millimetres and grams divided by this


def draw(dice: Draw) -> Variant | None:
    x, y = dice.one(PAIRS)
    data = dice.rows(population("abalone", "0 < height < 0.3"), 30 + dice.below(11))[[x, y]]
    data = data.assign(**{c: (data[c] * STORED_SCALE).round(1) for c in (x, y) if c != "rings"})
    distances = np.abs(standardized_residuals(data[x], data[y]))
    row = dice.one([int(distances.round(8).argmax()), dice.below(len(data))])
    v = Variant(data, x=x, y=y, x_unit=UNITS.get(x, "g"), y_unit=UNITS.get(y, "g"), row=row)
    ss_tot, ss_reg, _ = sums_of_squares(v.x, v.y)
    fair = (
        distances[row] > 0.5
        and clear_of(distances[row], 2)
        and abs(v.x[row] - v.x.mean()) > 0.5 * v.x.std()
        and 0.2 < ss_reg / ss_tot < 0.96
        and clear_of(ss_reg / ss_tot, 0.5)
        and clear_of(error_variance(v.x, v.y), 1, share=0.2)
    )
    return v if fair else None


def _standardized(v: Variant, ss_res: float, leverage: float) -> float:
    return line_residuals(v.x, v.y)[v["row"]] / np.sqrt(ss_res / (v["n"] - 2) * (1 - leverage))


def _verdict_on_row(v: Variant) -> Key:
    return either(
        abs(standardized_residuals(v.x, v.y)[v["row"]]) > 2,
        "Set the size of the standardized residual beside 2, whatever its sign.",
        c=mistakes.DELETED_FOR_DISTANCE,
        d="Leverage looks at x alone. It says nothing of how far a point is from the line.",
    )


def _bends(x: Vector, y: Vector) -> bool:
    """Whether a squared term is significant at the 5% level."""
    return bool(regress(np.column_stack([x, x**2]), y).pvalues[-1] < 0.05)


def _assessment(v: Variant) -> str:
    bend = _bends(v.x, v.y)
    spread = np.corrcoef(v.x, line_residuals(v.x, v.y) ** 2)[0, 1]
    fan = stats.chi2.sf(v["n"] * spread**2, 1) < 0.05
    cooks = cooks_distances(v.x, v.y)
    others = np.arange(v["n"]) != cooks.argmax()
    rests_on_one_row = bend and not _bends(v.x[others], v.y[others])
    if rests_on_one_row:
        pattern = "The residuals seem to bend, but without one row the bend is no longer clear."
    elif bend:
        pattern = (
            "The residuals bend, so the line is too high in some places and too low in others. "
            "A bend can pass for a change of spread, so the spread is best judged after the shape "
            "is fixed."
        )
    elif fan:
        pattern = (
            "The residuals show no clear bend. "
            f"Their spread {'grows' if spread > 0 else 'shrinks'} from left to right, "
            "which suggests that one σ does not suit every abalone."
        )
    else:
        pattern = (
            "The residuals show no clear bend. "
            "Their spread shows no clear change, though a small sample can hide one."
        )
    if rests_on_one_row:
        verdict = (
            "That is the row in question, so I would check its record, and compare the residuals "
            "with and without it, before choosing between a line and a curve."
        )
    elif bend:
        verdict = "I would look for a better shape before using this line for any estimate."
    elif cooks.max() > 1:
        verdict = (
            "That row steers the line, so I would check its record, and compare the fit with and "
            "without it, before using the line for any estimate."
        )
    elif fan:
        verdict = "The line may do for an average, but I would not rely on its standard errors."
    else:
        verdict = (
            "If that row's record is sound, and so is that of any row far from the line, these "
            "few abalone show no clear need for another shape, though a larger sample might."
        )
    return " ".join(
        [
            f"The line explains {r_squared_key(v.x, v.y).value:.0%} of the variation in {v['y']}, "
            "but R² cannot say whether a line is the right model.",
            pattern,
            f"Row {cooks.argmax()} has the most influence, with a Cook's distance of "
            f"{cooks.max():.2f}.",
            verdict,
        ]
    )


TASKS = [
    Task(
        id="q1",
        name="ss_tot",
        title="The total sum of squares",
        lesson=3,
        prompt="What is SS_tot, the total sum of squares of `{{y}}`?",
        variable="ss_tot",
        key=lambda v: ss_total_key(v.y),
        solution="""
            x, y = data["{{x}}"], data["{{y}}"]
            ss_tot = ((y - y.mean()) ** 2).sum()
        """,
    ),
    Task(
        id="q2",
        name="ss_reg",
        title="The explained part",
        lesson=3,
        prompt="Fit the line that predicts `{{y}}` from `{{x}}`. What is its SS_reg?",
        variable="ss_reg",
        key=lambda v: ss_regression_key(v.x, v.y),
        follows=[Follows(["q1"], lambda v, total: total - sums_of_squares(v.x, v.y)[2])],
        solution="""
            model = h.fit("{{y}} ~ {{x}}", data)
            ss_reg = ((model.fittedvalues - y.mean()) ** 2).sum()
        """,
    ),
    Task(
        id="q3",
        name="r_squared",
        after="q2",
        title="R²",
        lesson=3,
        prompt="What share of the variation does the line explain? Give a proportion.",
        form="proportion",
        variable="r_squared",
        key=lambda v: r_squared_key(v.x, v.y),
        follows=[Follows(["q1", "q2"], lambda v, total, explained: explained / total)],
        solution="r_squared = ss_reg / ss_tot",
    ),
    Task(
        id="q4",
        name="f",
        after="q2",
        title="The F statistic",
        lesson=3,
        prompt="What is the F statistic that tests this line against the flat mean line?",
        variable="f",
        key=lambda v: f_key(v.x, v.y),
        follows=[
            Follows(["q1", "q2"], lambda v, total, reg: reg * (v["n"] - 2) / (total - reg)),
            Follows(["q3"], lambda v, share: share * (v["n"] - 2) / (1 - share)),
        ],
        solution="""
            n = len(data)
            s_squared = (ss_tot - ss_reg) / (n - 2)
            f = (ss_reg / 1) / s_squared
        """,
    ),
    Task(
        id="q5",
        name="leverage",
        after="q2",
        title="Leverage",
        lesson=4,
        prompt="What is the leverage of the abalone in the row labelled {{row}}?",
        variable="leverage",
        key=lambda v: leverage_key(v.x, v["row"]),
        solution="leverage = 1 / n + (x[{{row}}] - x.mean()) ** 2 / ((x - x.mean()) ** 2).sum()",
    ),
    Task(
        id="q6",
        name="standardized_residual",
        after="q2",
        title="A standardized residual",
        lesson=4,
        prompt="What is the standardized residual of row {{row}}, allowing for its leverage?",
        variable="standardized",
        key=lambda v: standardized_key(v.x, v.y, v["row"]),
        follows=[
            Follows(
                ["q5"], lambda v, leverage: _standardized(v, sums_of_squares(v.x, v.y)[2], leverage)
            ),
            Follows(
                ["q1", "q2", "q5"], lambda v, total, reg, lev: _standardized(v, total - reg, lev)
            ),
        ],
        solution="standardized = model.resid[{{row}}] / np.sqrt(s_squared * (1 - leverage))",
    ),
    Task(
        id="q7",
        name="unusual_row",
        after="q2",
        title="What to do about it",
        lesson=4,
        prompt="Call a row unusual if its standardized residual is beyond ±2. "
        "Which statement about row {{row}} is right?",
        form="letter",
        variable="verdict",
        options=[
            "It is unusual, so its record should be checked, and kept unless a fault is found.",
            "It is not unusual: it lies about as far from the line as the model expects.",
            "It is unusual, so it is an error and should be deleted before the line is used.",
            "It is not unusual, because no row can be unless its leverage is above one half.",
        ],
        key=_verdict_on_row,
        follows=[Follows(["q6"], lambda v, z: "a" if abs(z) > 2 else "b")],
        solution='verdict = "{{a}}" if abs(standardized) > 2 else "{{b}}"',
    ),
    Task(
        id="q8",
        name="cooks_distance",
        after="q2",
        title="Influence",
        lesson=4,
        prompt="What is the largest Cook's distance of any row in your sample?",
        variable="largest_distance",
        key=lambda v: cooks_distance_key(v.x, v.y),
        solution='largest_distance = h.influence(model)["cooks_d"].max()',
    ),
    Task(
        id="q9",
        name="plot",
        after="q2",
        title="The residual plot",
        lesson=4,
        prompt="Draw the one residual plot that would show a bend or a fan. Mark the level where "
        "a residual is 0, and label both axes.",
        form="plot",
        points=3,
        variable="ax",
        guide="""
            - 2: residuals against the fitted values, or against `{{x}}`. None for residuals
              against `{{y}}`.
            - 1: a line at 0, and both axes labelled.
        """,
        solution="""
            fig, ax = plt.subplots()
            ax.scatter(model.fittedvalues, model.resid, color=h.DATA)
            ax.axhline(0, color=h.GUIDE)
            ax.set(xlabel="Fitted {{y}} ({{y_unit}})", ylabel="Residual ({{y_unit}})")
        """,
    ),
    Task(
        id="q10",
        name="explanation",
        after="q9",
        title="In your own words",
        lesson=4,
        prompt='A colleague says, "R² is all I need to know about whether this line is right." '
        "Reply in four or five sentences, using your R², your plot and your Cook's distances.",
        form="text",
        points=3,
        variable="reply",
        guide="""
            - 1: R² read as a share of variation, which does not test the model's shape.
            - 1: the student's own plot described: bend, fan or neither. Accept any reading
              that the picture supports; the example below goes by tests at the 5% level, which
              often miss a real bend or fan in so few rows.
            - 1: a verdict on the line that follows from the plot and the Cook's distances.
        """,
        example=_assessment,
    ),
]

STUDY = Study(
    seed=2,
    story="""
        A fishery in Tasmania has measured {{n}} abalone, a kind of sea snail, and wants to
        estimate `{{y}}` ({{y_unit}}) from `{{x}}` ({{x_unit}}). Before it uses a straight line
        for that, you are asked how well the line fits, and whether it is the right model.
    """,
    draw=draw,
    tasks=TASKS,
)
