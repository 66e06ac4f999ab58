"""Kinds of question for lesson 16: clusters, folds by group, and rows in time order."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from course.answers import mistakes
from course.answers.numbers import Vector
from course.keys.dependence import (
    COPIES_AS_DATA,
    RANDOM_FOLDS,
    ROWS_FOR_CLUSTERS,
    clustered_error_key,
    correction,
    design_effect,
    durbin_watson_key,
    effective_size_key,
    inflated_error_key,
)
from helpers.style import GUIDE, RESIDUAL

from ..draw import Draw
from ..kind import Formula, Item, Picture, calculation, choice, kind, require
from ..printing import digits, fixed, frac, sqrt, t_value, table, trimmed
from .settings import sample

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DESIGN_EFFECT = Formula("The design effect, for clusters of m rows", r"1 + (m - 1)\rho")
CLUSTERED = Formula(
    "The clustered standard error of a slope",
    r"SE = \frac{\sqrt{c \sum T^2}}{S_{xx}} \qquad c = \frac{G}{G - 1} \times \frac{n - 1}{n - 2}",
)
DURBIN_WATSON = Formula(
    "The Durbin-Watson statistic", r"DW = \frac{\sum (e_t - e_{t-1})^2}{\sum e_t^2}"
)


@dataclass(frozen=True)
class Grouping:
    """Rows that come in clusters. `shared` is a predictor that is the same for a whole cluster."""

    rows: str
    cluster: str
    clusters: str
    y: str
    shared: str

    def story(self, clusters: int, size: int) -> str:
        return (
            f"A study records the {self.y} of {size} {self.rows} in each of {clusters} "
            f"{self.clusters}."
        )


GROUPINGS = [
    Grouping("pupils", "school", "schools", "reading score", "the school's budget"),
    Grouping("cows", "farm", "farms", "milk yield", "the farm's area of pasture"),
    Grouping("patients", "clinic", "clinics", "blood pressure", "the clinic's number of nurses"),
    Grouping("households", "village", "villages", "water use", "the village's rainfall"),
    Grouping("trees", "plot", "plots", "yearly growth", "the plot's altitude"),
]

SERIES = [
    "a shop's monthly sales on its advertising",
    "a town's monthly use of water on the temperature",
    "a ferry's monthly passengers on its fare",
    "a factory's monthly output on its hours of work",
]


@kind("The effective sample size", lesson=16, minutes=2, formulas=[DESIGN_EFFECT])
def effective_sample_size(dice: Draw) -> Item:
    grouping, clusters, size = dice.one(GROUPINGS), dice.whole(15, 60), dice.whole(4, 25)
    rho = fixed(dice.between(0.05, 0.45), 2)
    key, effect = effective_size_key(clusters, size, rho), trimmed(design_effect(size, rho))
    rows = rf"{clusters} \times {size}"
    return calculation(
        setting=f"{grouping.story(clusters, size)} The intraclass correlation is {rho}.",
        question=f"What is the effective sample size for the mean {grouping.y}? Do not round it "
        "to a whole number.",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            Each cluster has $m = {size}$ rows. Divide the number of rows by the design effect.

            $$1 + ({size} - 1) \times {rho} = {effect}$$

            $${frac(rows, effect)} = {digits(key.value)}$$
        """,
    )


@kind("A standard error, from the design effect", lesson=16, minutes=2, formulas=[DESIGN_EFFECT])
def error_from_the_design_effect(dice: Draw) -> Item:
    grouping, clusters, size = dice.one(GROUPINGS), dice.whole(25, 70), dice.whole(4, 20)
    rho, error = fixed(dice.between(0.08, 0.5), 2), fixed(dice.between(0.12, 0.9), 2)
    key, effect = inflated_error_key(error, clusters, size, rho), trimmed(design_effect(size, rho))
    return calculation(
        setting=f"{grouping.story(clusters, size)} The slope of {grouping.y} on {grouping.shared} "
        f"has an ordinary standard error of {error}. The errors have an intraclass correlation of "
        f"{rho}.",
        question="Use the design effect to correct that standard error. What does it become?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            The predictor is the same for a whole {grouping.cluster}, so the design effect
            multiplies the slope's variance.

            $$1 + ({size} - 1) \times {rho} = {effect}$$

            $${error} \times {sqrt(effect)} = {digits(key.value)}$$
        """,
    )


@kind("A clustered standard error", lesson=16, minutes=4, formulas=[CLUSTERED])
def clustered_error_from_totals(dice: Draw) -> Item:
    grouping, clusters, size = dice.one(GROUPINGS), dice.whole(4, 6), dice.whole(3, 8)
    n, s_xx = clusters * size, dice.whole(30, 160)
    totals = [fixed(dice.normal(0, 12), 0) for _ in range(clusters - 1)]
    totals.append(fixed(-sum(totals), 0))  # as least squares ensures
    require(0 not in totals)
    key, c = clustered_error_key(totals, s_xx, n), digits(correction(clusters, n), 5)
    squares, total = " + ".join(f"{t:b}^2" for t in totals), trimmed(sum(t**2 for t in totals))
    header = [grouping.cluster.capitalize(), *"ABCDEF"[:clusters]]
    top = sqrt(rf"{c} \times {total}")
    return calculation(
        setting=rf"""
            {grouping.story(clusters, size)} (A real study would need many more.) A line in one
            predictor, $x$, is fitted to all {n} rows, with $S_{{xx}} = {s_xx}$ and residuals $e$.
            Each $T$ is one {grouping.cluster}'s total of $(x - \bar x)\,e$.

            {table(header, ["$T$", *totals])}
        """,
        question="What is the clustered standard error of the slope, with the correction $c$?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            Square the totals and add them. The correction uses both the number of
            {grouping.clusters}, $G$, and the number of rows, $n$.

            $$\sum T^2 = {squares} = {total}$$

            $$c = {frac(clusters, f"{clusters} - 1")} \times {frac(f"{n} - 1", f"{n} - 2")} = {c}$$

            $$SE = {frac(top, s_xx)} = {digits(key.value)}$$
        """,
    )


@kind("An interval with clusters", lesson=16, minutes=2)
def margin_with_clusters(dice: Draw) -> Item:
    grouping, clusters, size = dice.one(GROUPINGS), dice.whole(12, 30), dice.whole(5, 12)
    n, ordinary = clusters * size, fixed(dice.between(0.15, 0.9), 2)
    clustered = fixed(ordinary * dice.between(1.3, 2.2), 2)
    t = t_value(0.975, clusters - 1)
    return calculation(
        setting=f"{grouping.story(clusters, size)} The slope of {grouping.y} on {grouping.shared} "
        f"has an ordinary standard error of {ordinary}. Clustered by {grouping.cluster}, it is "
        f"{clustered}.",
        t_rows=[size - 1, clusters - 1, n - 2],
        question="How far to each side of the slope should its 95% confidence interval reach?",
        answer=t * clustered,
        slips={
            ROWS_FOR_CLUSTERS: t_value(0.975, n - 2) * clustered,
            f"That counts the {grouping.rows} in one cluster. Count the clusters.": (
                t_value(0.975, size - 1) * clustered
            ),
            "That is the ordinary interval, which takes the rows to be independent.": (
                t_value(0.975, n - 2) * ordinary
            ),
            mistakes.ONE_TAIL_QUANTILE: t_value(0.95, clusters - 1) * clustered,
        },
        working=rf"""
            The {grouping.rows} of one {grouping.cluster} are alike, so use the clustered standard
            error. It rests on one total for each {grouping.cluster}, and has
            ${clusters} - 1 = {clusters - 1}$ degrees of freedom: $t(0.975, {clusters - 1}) = {t}$.

            $${t} \times {clustered} = {digits(t * clustered)}$$
        """,
    )


@kind("A table that was copied", lesson=16, minutes=2)
def t_from_copied_rows(dice: Draw) -> Item:
    rows, copies = sample(dice, 25, 40, strength=0.3), dice.whole(2, 6)
    n, slope = rows.n, digits(rows.slope, 3)
    shrinkage = np.sqrt((n - 2) / (copies * n - 2))
    error = digits(rows.slope_error * shrinkage, 3)
    t = slope / error
    require(abs(t) > 2)
    factor = sqrt(frac(f"{n} - 2", f"{copies * n} - 2"))
    return calculation(
        setting=f"{rows.story} By mistake, the table holds {copies} copies of every row. "
        f"Fitted to those {copies * n} rows, the slope is {slope}, with an ordinary standard "
        f"error of {error}. Copying rows makes that standard error proportional to "
        r"$1/\sqrt{N - 2}$, where $N$ is the number of rows in the table.",
        question="What t statistic should be reported, for testing a slope of 0?",
        answer=t * shrinkage,
        slips={
            COPIES_AS_DATA: t,
            "That makes the evidence stronger still. The honest standard error is the larger.": (
                t / shrinkage
            ),
            "That leaves out the square root.": t * shrinkage**2,
        },
        working=rf"""
            Copies leave the slope where it was and add no information, so report the $t$ of the
            {n} real rows.

            $$t = {frac(slope, error)} \times {factor} = {digits(t * shrinkage)}$$
        """,
    )


@kind("Folds for grouped rows", lesson=16, minutes=2)
def which_folds_to_trust(dice: Draw) -> Item:
    grouping, clusters, size = dice.one(GROUPINGS), dice.whole(30, 80), dice.whole(6, 20)
    floor = dice.between(3, 9)
    best, flattered, other = dice.some("ABC", 3)
    # For each model: its RMSE with random folds, and with whole clusters held out.
    shares = {
        best: (dice.between(1.12, 1.2), dice.between(1.24, 1.3)),
        flattered: (1, dice.between(1.36, 1.6)),
        other: (dice.between(1.3, 1.36), dice.between(1.39, 1.5)),
    }
    scores = {name: [fixed(floor * share, 1) for share in shares[name]] for name in "ABC"}

    def option(name: str, column: int) -> str:
        return f"Model {name}, with an RMSE of about {scores[name][column]}."

    header = ["Model", "RMSE, random folds", f"RMSE, folds by {grouping.cluster}"]
    # For each task: its words, and the model and the column that suit it.
    tasks = [
        (f"more {grouping.rows} of the same {clusters} {grouping.clusters}", flattered, 0),
        (f"{grouping.rows} of {grouping.clusters} that were not in the study", best, 1),
    ]
    (task, model, column), (_, rival, rival_column) = tasks if dice.below(3) == 0 else tasks[::-1]
    rehearses_another = "That rehearses a new cluster, and these clusters are all known."
    return choice(
        dice,
        setting=f"""
            {grouping.story(clusters, size)} Three models for {grouping.y} are cross-validated in
            two ways.

            {table(header, *([name, *scores[name]] for name in scores))}
        """,
        question=f"The model will predict for {task}. Which should be chosen, and what error "
        "should be expected?",
        right=option(model, column),
        wrong={
            option(rival, rival_column): RANDOM_FOLDS if column else rehearses_another,
            option(model, rival_column): "That is the right model, but its score comes from folds "
            "that rehearse another task.",
            option(rival, column): "That takes the error from the right column, but the choice "
            "from the wrong one.",
        },
        working=f"Cross-validation should rehearse the real task, which is to predict for {task}. "
        f"Those {'have no' if column else 'do have'} relatives among the training rows, so read "
        f"the column “{header[1 + column]}”. Its lowest score is {scores[model][column]}, for "
        f"model {model}.",
    )


def _series(dice: Draw, length: int, memory: float) -> Vector:
    """Centred values, each of which is a share of the last plus a fresh step."""
    values = [dice.normal()]
    while len(values) < length:
        values.append(memory * values[-1] + dice.normal())
    return np.array(values) - np.mean(values)


@kind("The Durbin-Watson statistic", lesson=16, minutes=3, formulas=[DURBIN_WATSON])
def durbin_watson_from_residuals(dice: Draw) -> Item:
    drawn = 3 * _series(dice, dice.whole(6, 8), dice.one([0, 0.9, 0.9]))
    residuals = [fixed(e, 0) for e in drawn]
    require(sum(residuals) == 0, residuals[0] != 0, len(set(residuals)) > 3)
    key, steps = durbin_watson_key(residuals), [fixed(step, 0) for step in np.diff(residuals)]
    top, bottom = (" + ".join(f"{e:b}^2" for e in values) for values in (steps, residuals))
    return calculation(
        setting=f"""
            These are the residuals from a regression of {dice.one(SERIES)}.

            {table(["Month", *range(1, len(residuals) + 1)], ["Residual", *residuals])}
        """,
        question="What is the Durbin-Watson statistic?",
        answer=key.value,
        slips=key.mistakes,
        working=f"""
            The steps from each residual to the next are {", ".join(map(str, steps))}.

            $$DW = {frac(top, bottom)} = {digits(key.value)}$$

            Independent errors give a value near 2, and errors that nearly repeat give one near 0.
        """,
    )


# For each memory: the range of DW, how the residuals look, and what to do.
MEMORIES = {
    0: (
        (1.9, 2.1),
        "cross 0 about every other month",
        "Keep the model and its standard errors: the errors look independent.",
    ),
    0.4: (
        (1.1, 1.35),
        "come in short runs, of a few months on one side of 0",
        "Keep the model, but report Newey-West standard errors with it.",
    ),
    1: (
        (0, 0.12),
        "wander, and stay on one side of 0 for years at a time",
        "Fit a new model, to the changes from one month to the next.",
    ),
}


@kind("Residuals in time order", lesson=16, minutes=2, formulas=[DURBIN_WATSON])
def remedy_for_a_series(dice: Draw) -> Item:
    memory, months = dice.one(list(MEMORIES)), dice.whole(110, 160)
    (lowest, highest), look, remedy = MEMORIES[memory]
    residuals = _series(dice, months, memory)
    dw = fixed(durbin_watson_key(residuals).value, 2)
    require(lowest < dw < highest)

    def paint(figure: "Figure") -> None:
        ax = figure.subplots()
        ax.axhline(0, color=GUIDE, linewidth=1)
        ax.vlines(range(1, months + 1), 0, residuals, color=RESIDUAL, linewidth=1.4)
        ax.set(xlabel="Month", ylabel="Residual")

    wrong = {
        other: f"That suits residuals that {its_look}."
        for _, its_look, other in MEMORIES.values()
        if other != remedy
    }
    wrong["Fit the same model to weekly figures, which give many more rows."] = (
        "Weeks are more like their neighbours than months are, so the ordinary standard errors "
        "would claim more than the data hold."
    )
    return choice(
        dice,
        setting=f"A regression of {dice.one(SERIES)} uses {months} months. The plot shows its "
        f"residuals in time order, and their Durbin-Watson statistic is {dw}.",
        picture=Picture(f"Residuals in time order, drawn as bars from 0. They {look}.", paint),
        question="You want an honest test of the slope. What is the best next step?",
        right=remedy,
        wrong=wrong,
        working=f"""
            $DW$ is close to $2(1 - r)$, so the autocorrelation $r$ is about
            $1 - {dw}/2 = {trimmed(1 - dw / 2)}$. The residuals {look}. Dependence that fades
            quickly calls for Newey-West errors, and series that wander must be differenced.
            {remedy}
        """,
    )
