"""The best of all subsets, by branch and bound.

A branch is every model that has all of the `kept` terms and any of the `free` ones. If even a
hopeful bound on its loss is worse than a model already found, none of its models need be fitted.
Otherwise it is split in two, by keeping or dropping one free term.
"""

import numpy as np

from .search import TIE, Problem, cost_of_dropping, first_redundant, largest_model, stepwise

MOST_TERMS = 50


def best_subset(problem: Problem) -> np.ndarray:
    """The model with the lowest loss. A tie goes to the model with the earlier terms."""
    from tqdm import tqdm

    widths = problem.widths
    # A good model to beat, found cheaply, rules out most branches at once.
    *_, start = stepwise(problem, largest_model(problem), add=True, drop=True)
    best, lowest = start.model, problem.loss(start.unexplained, widths[start.model].sum())

    branches = [(np.zeros(len(widths), bool), widths > 0, np.full(len(widths), 0.5))]
    with tqdm(desc="Searching subsets", unit=" branches", delay=2, leave=False) as progress:
        while branches:
            progress.update()
            kept, model, shares = branches.pop()
            free, k_kept = model & ~kept, widths[kept].sum()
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
                sizes = np.arange(len(columns), k_kept - 1, -1)
                budgets = np.exp(lowest + TIE - problem.loss(1, sizes)) - unexplained
                promise = _promise(triangle[k_kept:, k_kept:], widths[free], budgets, shares[free])
                if promise is None:
                    continue
                shares = shares.copy()
                shares[free], costs = promise
                term = free.nonzero()[0][np.argmax(shares[free] * costs)]

            branches.append((kept, problem.without(model, term), shares))
            branches.append((problem.including(kept, term), model, shares))
    return best


def _promise(
    triangle: np.ndarray, widths: np.ndarray, budgets: np.ndarray, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """None if dropping terms with d columns in all must lose more R² than budgets[d], for every d.

    Otherwise, a guess from 0 to 1 at how far each term belongs, and its cost if dropped alone.

    Let B hold the directions that each term alone supplies, z = Bᵀy, λ be no less than any
    eigenvalue of BᵀB, and N = I − BᵀB/λ. For any vector u, dropping the columns D loses at least

        (Σ over D of (z + Nu)² − uᵀNu) / λ,

    which is a sum, so the cheapest D of each size is found by sorting. This is the perspective
    relaxation. The shares serve only to choose a u that makes the bound tight.
    """
    costs, basis = cost_of_dropping(triangle, widths)
    # Terms dropped together also cost at least as much as the dearest does alone.
    affordable = np.sort(costs.repeat(widths)) <= budgets[1:]
    if not affordable.any():
        return None

    z, overlap, identity = triangle[:-1, -1] @ basis, basis.T @ basis, np.eye(len(basis))
    largest = 1.001 * np.linalg.eigvalsh(overlap)[-1]
    N, price = identity - overlap / largest, np.diff(budgets).mean()
    for _ in range(4):
        dropped = 1 - shares.repeat(widths)
        u = dropped * np.linalg.solve(identity - N * dropped, z)
        per_column = np.add.reduceat((z + N @ u) ** 2, widths.cumsum() - widths) / widths / largest
        affordable &= (
            np.sort(per_column.repeat(widths)).cumsum() - u @ N @ u / largest <= budgets[1:]
        )
        if not affordable.any():
            return None
        shares = np.clip(shares * np.sqrt(per_column / price), 0.02, 1)
    return shares, costs
