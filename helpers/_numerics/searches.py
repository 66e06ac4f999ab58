"""The four methods of search, from a design to the table of their steps."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .._formula.design import Design, as_named
from ..errors import RegressionError, choose_from, listing, note
from .least_squares import Array, summarize
from .problem import Problem
from .stepwise import Step, stepwise
from .subsets import MOST_TERMS, BestSubset

METHODS = ["forward", "backward", "both", "exhaustive"]
CRITERIA = {"adj_r2": "adjusted R²", "aic": "AIC", "bic": "BIC"}


def search_problem(design: Design, method: str, criterion: str, keep: list[str]) -> Problem:
    """The design, ready to search. What cannot be done is refused before any work is spent."""
    choose_from(METHODS, method, "method")
    choose_from(CRITERIA, criterion, "criterion")
    if not design.intercept:
        raise RegressionError("Selection needs an intercept. Remove the - 1 or 0 + in the formula.")
    if not design.terms:
        raise RegressionError("The formula has no terms to choose from. For all, write y ~ .")
    made_of = {term: {f.name() for f in factors} for term, factors in design.made_of.items()}
    for name, factors in made_of.items():
        for factor in sorted(factors):
            if len(factors) > 1 and factors - {factor} not in made_of.values():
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
    problem, names = design.problem(criterion), list(design.terms)
    for name in keep:
        kept = problem.including(problem.kept, names.index(as_named(name, names, "term")))
        problem = replace(problem, kept=kept)
    columns = problem.columns(problem.kept)
    if len(columns) + 1 >= len(design.y) or problem.first_redundant(columns) is not None:
        raise RegressionError(f"{listing(keep)} cannot all be kept. Fit them alone to see why.")
    return problem


def search(problem: Problem, method: str) -> list[Step]:
    """The steps of a search. The last one holds the chosen model."""
    if method in ("forward", "both"):
        return list(stepwise(problem, problem.kept, add=True, drop=method == "both"))
    if problem.rows.n < len(problem.positions) + 2:
        raise RegressionError(
            f"The {method} search starts from all {len(problem.positions) + 1:,} coefficients, and "
            f'{problem.rows.n:,.0f} rows are too few for that. Use method="forward", or offer '
            "fewer terms."
        )
    steps = list(stepwise(problem, problem.largest_model(), add=method != "backward", drop=True))
    best = BestSubset(problem, steps[-1]).find() if method == "exhaustive" else None
    return steps if best is None else list(stepwise(problem, best, add=True, drop=True))


def search_columns(X: Array, y: Array, method: str, criterion: str) -> list[Step]:
    """A search among bare columns, for code that runs too many to parse a formula for each."""
    k = X.shape[1]
    rows = summarize(np.insert(X, 0, 1, axis=1), y, intercept=True)
    terms = [[column] for column in range(k)]
    return search(Problem.of(rows, terms, np.zeros((k, k), bool), criterion), method)


def best_of_each_size(problem: Problem, method: str, steps: list[Step]) -> dict[int, Step]:
    """Carry a search on past its stop, in both directions, and keep the best of each size."""
    chosen, found = steps[-1].model, list(steps)
    if method != "backward":
        found += stepwise(problem, chosen, add=True, drop=False, to_the_end=True)
    if method in ("backward", "exhaustive"):
        found += stepwise(problem, chosen, add=False, drop=True, to_the_end=True)
    if method == "exhaustive":
        found += stepwise(problem, problem.kept, add=True, drop=False, to_the_end=True)
        found += stepwise(problem, problem.largest_model(), add=False, drop=True, to_the_end=True)
    found.sort(key=lambda step: -problem.loss(step.ss_res, step.slopes))
    best = {int(step.model.sum()): step for step in found}
    for size in range(min(best), len(chosen) + 1) if method == "exhaustive" else []:
        if (model := BestSubset(problem, best.get(size), size).find()) is not None:
            best[size] = next(stepwise(problem, model, add=False, drop=False))
    return dict(sorted(best.items()))


def note_skipped(problem: Problem, steps: list[Step], names: np.ndarray, method: str) -> None:
    """Name the terms that never had a fair turn."""
    last = steps[-1]
    no_room = last.skipped & (last.k >= problem.rows.n - 1)
    skipped = ~steps[0].model if method == "backward" else last.skipped | (problem.widths == 0)
    if (redundant := skipped & ~no_room).any():
        note(
            f"Skipped {listing(names[redundant])}: constant, or with a column that can be "
            "computed from other terms."
        )
    if no_room.any():
        note(
            f"{problem.rows.n:,.0f} rows were too few to try adding {listing(names[no_room])}. "
            "With so many candidates a close fit proves little: check it with cross_validate."
        )


def table_of(problem: Problem, steps: list[Step], names: np.ndarray) -> pd.DataFrame:
    """A row for each candidate at each step, best first."""
    rows = [(0, "start", "", steps[0].slopes, steps[0].ss_res, True)]
    for number, step in enumerate(steps, start=1):
        rows.append((number, "stop", "", step.slopes, step.ss_res, step.taken is None))
        for i in np.isfinite(step.moves).nonzero()[0]:
            action = "drop" if step.model[i] else "add"
            rows.append((number, action, names[i], step.k[i], step.moves[i], i == step.taken))
    table = pd.DataFrame(rows, columns=["step", "action", "term", "k", "score", "chosen"])
    ss_res, k = table["score"].to_numpy(), table["k"].to_numpy()
    order = np.lexsort([problem.loss(ss_res, k).round(10), ~table["chosen"], table["step"]])
    return table.assign(score=problem.score(ss_res, k)).iloc[order].reset_index(drop=True)
