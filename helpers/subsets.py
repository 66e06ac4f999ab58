"""The best of all subsets, by branch and bound.

A branch is every model that has all of the `kept` terms and any of the `free` ones. If even a
hopeful bound on its loss is worse than a model already found, none of its models need be fitted.
Otherwise it is split in two, by keeping or dropping one free term.
"""

import numpy as np

from .search import TIE, Problem, cost_of_dropping, first_redundant, largest_model, stepwise

MOST_TERMS = 50


def least_costs(costs: np.ndarray, widths: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """The least R² that can be lost by dropping terms with 1, 2, 3, ... columns in all.

    Terms dropped together cost at least as much as the dearest does alone. They also cost at
    least the sum of their separate costs divided by λ, the largest eigenvalue of their directions'
    cross-products, which is 1 for unrelated terms and grows as they overlap.
    """
    dearest = np.sort(costs.repeat(widths))
    summed = np.sort((costs / widths).repeat(widths)).cumsum()
    return np.maximum(dearest, summed / np.linalg.eigvalsh(basis.T @ basis)[-1])


def best_subset(problem: Problem) -> np.ndarray:
    """The model with the lowest loss. A tie goes to the model with the earlier terms."""
    from tqdm import tqdm

    widths = problem.widths
    nothing = np.zeros(len(widths), bool)
    # A good model to beat, found cheaply, rules out most branches at once.
    *_, start = stepwise(problem, largest_model(problem), add=True, drop=True)
    best, lowest = start.model, problem.loss(start.unexplained, widths[start.model].sum())

    branches = [(nothing, widths > 0)]
    with tqdm(desc="Searching subsets", unit=" branches", delay=2, leave=False) as progress:
        while branches:
            progress.update()
            kept, model = branches.pop()
            free = model & ~kept
            k_kept = widths[kept].sum()
            columns = np.append(problem.columns(kept), problem.columns(free))
            triangle = problem.triangle(columns)
            unexplained = triangle[-1, -1] ** 2
            if problem.loss(unexplained, k_kept) > lowest + TIE:
                continue

            if (repeat := first_redundant(triangle)) is not None:
                term = problem.owner[columns[repeat]]
                if kept[term]:
                    continue
            else:
                loss = problem.loss(unexplained, len(columns))
                if loss < lowest - TIE or (loss < lowest + TIE and list(model) > list(best)):
                    best, lowest = model, loss
                if not free.any():
                    continue
                costs, basis = cost_of_dropping(triangle[k_kept:, k_kept:], widths[free])
                hopes = unexplained + least_costs(costs, widths[free], basis)
                sizes = np.arange(k_kept, len(columns))[::-1]
                if problem.loss(hopes, sizes).min() > lowest + TIE:
                    continue
                term = free.nonzero()[0][costs.argmax()]

            branches.append((kept, problem.without(model, term)))
            branches.append((problem.including(kept, term), model))
    return best
