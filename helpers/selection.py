"""Choosing which terms of a formula to keep."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .algebra import redundancy
from .design import Design, build_design
from .errors import RegressionError, listing, note, suggestion
from .fitting import Model, fit
from .search import Problem, Step, largest_model, stepwise
from .subsets import MOST_TERMS, best_subset

# Rows of [X y] without the intercept: their triangular factor, their means and their number.
Reduced = tuple[np.ndarray, np.ndarray, int]

METHODS = ["forward", "backward", "both", "exhaustive"]
CRITERIA = {"adj_r2": "adjusted R²", "aic": "AIC", "bic": "BIC"}


@dataclass
class Selection:
    """What `select` chose, and how."""

    formula: str
    terms: list[str]  # in the order of the formula, with interactions last
    method: str
    criterion: str
    score: float
    steps: pd.DataFrame = field(repr=False)
    data: pd.DataFrame = field(repr=False)  # the rows on which every candidate was judged

    @property
    def path(self) -> pd.DataFrame:
        """The rows of `steps` for the starting model and for each move that was made."""
        made = self.steps[self.steps["chosen"] & (self.steps["action"] != "stop")]
        return made.drop(columns="chosen").set_index("step")

    @cached_property
    def model(self) -> Model:
        """The chosen model. Its p-values and intervals make no allowance for the search."""
        return fit(self.formula, self.data)

    def __repr__(self) -> str:
        score = f"{self.score:z.4f}" if self.criterion == "adj_r2" else f"{self.score:z.1f}"
        how = f"{self.method} search on {len(self.data):,} rows"
        return f"{self.formula}\n({how}, {CRITERIA[self.criterion]} {score})"


def select(
    formula: str, data: Any, method: str = "forward", criterion: str = "adj_r2"
) -> Selection:
    """Choose among the terms of a formula, by "adj_r2" (adjusted R²), "aic" or "bic".

    "forward" starts from the intercept and adds terms, "both" may also drop them again, and
    "backward" starts from all of them and drops. "exhaustive" finds the best of all subsets of
    up to 50 terms. A category moves whole, and an interaction needs its main effects.

    `.steps` has a row for each candidate at each step, best first: `step`, `action` ("start",
    "add", "drop" or "stop"), `term`, `k` (slopes), `score` and `chosen`. After an exhaustive
    search it starts from the best model, and shows what each single change would cost.
    """
    design = build_design(formula, data)
    check_search(design, method, criterion)
    names = np.array(list(design.terms), dtype=object)
    problem, _, scales = problem_of(design, criterion)

    steps = search(problem, method)
    # Values with a huge offset can hide a redundancy from the search that `fit` would find.
    while (term := _refused(design, names[steps[-1].model])) is not None:
        problem = problem.less(problem.columns((names == term) | problem.needs @ (names == term)))
        steps = search(problem, method)
    _note_skipped(problem, steps, names, method)

    table = _table(problem, steps, names, ss_total=scales[-1] ** 2)
    terms, score = list(names[steps[-1].model]), float(table["score"][table["chosen"]].iloc[-1])
    return Selection(design.formula_for(terms), terms, method, criterion, score, table, design.data)


def check_search(design: Design, method: str, criterion: str) -> None:
    """Refuse a search that cannot be done, before any work is spent on it."""
    for kind, name, choices in [("method", method, METHODS), ("criterion", criterion, CRITERIA)]:
        if name not in list(choices):
            raise RegressionError(f"There is no {kind} '{name}'. {suggestion(name, choices)}")
    if not design.intercept:
        raise RegressionError("Selection needs an intercept. Remove the - 1 or 0 + in the formula.")
    if not design.terms:
        raise RegressionError("The formula has no terms to choose from. For all, write y ~ .")
    present = set(design.factors.values())
    for name, factors in design.factors.items():
        for factor in sorted(factors):
            if len(factors) > 1 and factors - {factor} not in present:
                raise RegressionError(
                    f"The interaction {name} can be chosen only together with "
                    f"'{':'.join(sorted(factors - {factor}))}', which the formula lacks. "
                    "Add it, or write * in place of the colon."
                )
    if method == "exhaustive" and len(design.terms) > MOST_TERMS:
        raise RegressionError(
            f"An exhaustive search takes at most {MOST_TERMS} terms, and this formula has "
            f'{len(design.terms):,}. Use method="both" or "forward", or offer fewer terms.'
        )


def positions(design: Design, terms: Any) -> np.ndarray:
    """Where these terms' columns are in X."""
    return np.array(
        [j for term in terms for j in range(design.X.shape[1])[design.terms[term]]], int
    )


def problem_of(
    design: Design, criterion: str, rows: Reduced | None = None
) -> tuple[Problem, np.ndarray, np.ndarray]:
    """A design, or some rows of it, ready to search, and the means and scales taken out."""
    whole = design.solution
    R, means, n = rows or (whole.R, np.append(whole.means, whole.y_mean), len(design.y))
    order = np.append(positions(design, design.terms) - design.intercept, -1)
    factor, means = R[:, order], means[order]
    scales = np.linalg.norm(factor, axis=0)
    constant = scales <= 1e-13 * np.sqrt(n) * abs(means)
    factor[:, constant], scales[constant] = 0, 1

    widths = [columns.stop - columns.start for columns in design.terms.values()]
    made_of = design.factors.values()
    needs = np.array([[part < whole for part in made_of] for whole in made_of], bool)
    owner = np.arange(len(widths)).repeat(widths)
    return Problem(factor / scales, owner, needs, n, criterion), means, scales


def search(problem: Problem, method: str) -> list[Step]:
    """The steps of a search. The last one holds the chosen model."""
    if method in ("forward", "both"):
        nothing = np.zeros(len(problem.needs), bool)
        return list(stepwise(problem, nothing, add=True, drop=method == "both"))
    if problem.n < len(problem.owner) + 2:
        raise RegressionError(
            f"The {method} search starts from all {len(problem.owner) + 1:,} coefficients, and "
            f'{problem.n:,} rows are too few for that. Use method="forward", or offer fewer terms.'
        )
    start = largest_model(problem) if method == "backward" else best_subset(problem)
    return list(stepwise(problem, start, add=method == "exhaustive", drop=True))


def _refused(design: Design, terms: np.ndarray) -> str | None:
    """The term, if there is one, on account of which `fit` would refuse this model."""
    columns, whole = np.sort(positions(design, terms)), design.solution
    R = np.linalg.qr(whole.R[:, columns - 1]).R
    if found := redundancy(R, whole.means[columns - 1], len(design.y)):
        return next(term for term in terms if columns[found[0]] in positions(design, [term]))
    return None


def _note_skipped(problem: Problem, steps: list[Step], names: np.ndarray, method: str) -> None:
    last = steps[-1]
    no_room = last.skipped & (last.k >= problem.n - 1)
    skipped = ~steps[0].model if method == "backward" else last.skipped | (problem.widths == 0)
    if (redundant := skipped & ~no_room).any():
        note(
            f"Skipped {listing(names[redundant])}: constant, or with a column that can be "
            "computed from other terms."
        )
    if no_room.any():
        note(
            f"{problem.n:,} rows were too few to try adding {listing(names[no_room])}. With so "
            "many candidates a close fit proves little: check it with cross_validate."
        )


def _table(problem: Problem, steps: list[Step], names: np.ndarray, ss_total: float) -> pd.DataFrame:
    first, n = steps[0], problem.n
    rows = [(0, "start", "", problem.widths[first.model].sum(), first.unexplained, True)]
    for number, step in enumerate(steps, start=1):
        slopes = problem.widths[step.model].sum()
        rows.append((number, "stop", "", slopes, step.unexplained, step.taken is None))
        for i in np.isfinite(step.moves).nonzero()[0]:
            action = "drop" if step.model[i] else "add"
            rows.append((number, action, names[i], step.k[i], step.moves[i], i == step.taken))
    table = pd.DataFrame(rows, columns=["step", "action", "term", "k", "score", "chosen"])

    unexplained, k = table["score"].to_numpy(), table["k"].to_numpy()
    losses = problem.loss(unexplained, k)
    if problem.criterion == "adj_r2":
        table["score"] = 1 - unexplained * (n - 1) / (n - k - 1)
    else:
        # As in R, the intercept and σ are charged for too.
        table["score"] = n * (
            problem.loss(unexplained, k + 2) + np.log(2 * np.pi * ss_total / n) + 1
        )
    order = np.lexsort([losses.round(10), ~table["chosen"], table["step"]])
    return table.iloc[order].reset_index(drop=True)
