"""The best of all subsets, by branch and bound.

A branch is every model that has all of the `kept` terms and any of the `free` ones. If even a
hopeful bound on its loss is worse than a model already found, none of its models need be fitted.
Otherwise it is split in two, by keeping or dropping one free term.
"""

import numpy as np
from tqdm import tqdm

from .least_squares import Array
from .problem import Problem
from .stepwise import TIE, Step, cost_of_dropping

MOST_TERMS = 50


def best_subset(
    problem: Problem, to_beat: Step | None, size: int | None = None
) -> np.ndarray | None:
    """The model with the lowest loss, of any size or of `size` terms. Earlier terms win a tie."""
    widths, best, lowest = problem.widths, None, np.inf
    if to_beat:  # a good model, found cheaply, rules out most branches at once
        best, lowest = to_beat.model, problem.loss(to_beat.ss_res, to_beat.slopes)

    branches = [(problem.kept, (widths > 0) | problem.kept, np.full(len(widths), 0.5))]
    with tqdm(desc="Searching subsets", unit=" branches", delay=2, leave=False) as progress:
        while branches:
            progress.update()
            kept, model, shares = branches.pop()
            if size is not None and not kept.sum() <= size <= model.sum():
                continue
            model = kept if kept.sum() == size else model
            free, k_kept = model & ~kept, widths[kept].sum()
            columns = np.append(problem.columns(kept), problem.columns(free))
            triangle = problem.triangle(columns)
            ss_res = triangle[-1, -1] ** 2
            if problem.loss(ss_res, k_kept) > lowest + TIE:
                continue

            if (repeat := problem.first_redundant(columns, triangle)) is not None:
                term = problem.owner[columns[repeat]]
                if kept[term]:
                    continue
            else:
                if size in (None, model.sum()):
                    loss = problem.loss(ss_res, len(columns))
                    if best is None or (
                        loss < lowest + TIE * (1 if list(model) > list(best) else -1)
                    ):
                        best, lowest = model, loss
                if not free.any() or size == model.sum():
                    continue
                # The fewest slopes that can be left, after dropping 0, 1, 2... columns or terms.
                units = widths[free] if size is None else np.ones(free.sum(), int)
                left = k_kept + np.append(0, np.sort(widths[free] // units).repeat(units).cumsum())
                budgets = np.exp(lowest + TIE - problem.loss(1, left[::-1])) - ss_res
                if size is not None:
                    budgets[np.arange(len(budgets)) != model.sum() - size] = -np.inf
                rest = triangle[k_kept:, k_kept:]
                promise = _promise(rest, widths[free], units, budgets, shares[free])
                if promise is None:
                    continue
                shares = shares.copy()
                shares[free], costs = promise
                term = free.nonzero()[0][np.argmax(shares[free] * costs)]

            branches.append((kept, problem.without(model, term), shares))
            branches.append((problem.including(kept, term), model, shares))
    return best


def _promise(
    triangle: Array, widths: np.ndarray, units: np.ndarray, budgets: Array, shares: Array
) -> tuple[Array, Array] | None:
    """None if dropping terms of d units in all must add over budgets[d] to SS_res, for every d.

    Otherwise, a guess from 0 to 1 at how far each term belongs, and its cost if dropped alone.

    Let B hold the directions that each term alone supplies, z = Bᵀy, λ be no less than any
    eigenvalue of BᵀB, and N = I − BᵀB/λ. For any vector u, dropping the columns D adds at least

        (Σ over D of (z + Nu)² − uᵀNu) / λ,

    which is a sum, so the cheapest D of each size is found by sorting. This is the perspective
    relaxation. The shares serve only to choose a u that makes the bound tight.
    """
    costs, basis = cost_of_dropping(triangle, widths)
    # Terms dropped together also cost at least as much as the dearest does alone.
    affordable = np.sort(costs.repeat(units)) <= budgets[1:]
    if not affordable.any():
        return None

    z, overlap, identity = triangle[:-1, -1] @ basis, basis.T @ basis, np.eye(len(basis))
    largest = 1.001 * np.linalg.eigvalsh(overlap)[-1]
    N = identity - overlap / largest
    for _ in range(4):
        dropped = 1 - shares.repeat(widths)
        u = dropped * np.linalg.solve(identity - N * dropped, z)
        per_unit = np.add.reduceat((z + N @ u) ** 2, widths.cumsum() - widths) / units / largest
        cheapest = np.sort(per_unit.repeat(units))
        affordable &= cheapest.cumsum() - u @ N @ u / largest <= budgets[1:]
        if not affordable.any():
            return None
        if np.isfinite(budgets).all():
            price = np.diff(budgets).mean()
        else:  # one size is wanted: the price lies between the last term dropped and the next
            price = cheapest[affordable.argmax() :][:2].mean()
        shares = np.clip(shares * np.sqrt(per_unit / (price or 1)), 0.02, 1)
    return shares, costs
