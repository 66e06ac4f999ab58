"""The best of all subsets, by branch and bound.

A branch is every model that has all of the `kept` terms and any of the `free` ones. If even a
hopeful bound on its loss is worse than a model already found, none of its models need be fitted.
Otherwise it is split in two, by keeping or dropping one free term.
"""

import time
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from .least_squares import Array
from .problem import Problem
from .stepwise import TIE, Step, cost_of_dropping, stepwise

MOST_TERMS = 50
PATIENCE = 1.0  # seconds, after which the rest of the search is estimated


class Branch(NamedTuple):
    kept: np.ndarray
    model: np.ndarray  # the kept terms and the free ones
    shares: Array  # a guess, from 0 to 1, at how far each term belongs


class Progress(tqdm):
    """Gives the time left as a range, since the estimate rests on a sample of the branches."""

    def __init__(self, size: int | None) -> None:
        what = "subsets" if size is None else f"subsets of {size} terms"
        text = f"Searching {what}: {{elapsed}} so far, and probably {{least}} to {{most}} more"
        super().__init__(bar_format=text, delay=1.5 * PATIENCE, leave=False)

    @property
    def format_dict(self) -> dict[str, Any]:
        state = super().format_dict
        left = state["elapsed"] * ((self.total or 1) / max(self.n, 1) - 1)
        return state | {
            "least": self.format_interval(left / 5),
            "most": self.format_interval(left * 3 + 1),
        }


class BestSubset:
    """Finds the model with the lowest loss, of any size or of `size` terms."""

    def __init__(self, problem: Problem, to_beat: Step | None, size: int | None = None) -> None:
        self.problem, self.size = problem, size
        self.is_sound = problem.first_redundant(problem.positions) is None  # so every subset is
        # A good model, found cheaply, rules out most branches at once.
        self.best = to_beat.model if to_beat else None
        self.lowest = problem.loss(to_beat.ss_res, to_beat.slopes) if to_beat else np.inf
        self.best_guess = np.inf

    def find(self) -> np.ndarray | None:
        """The best model. Earlier terms win a tie."""
        kept = self.problem.kept
        root = Branch(kept, (self.problem.widths > 0) | kept, np.full(len(kept), 0.5))
        branches, done = [root], 0
        start, wait = time.monotonic(), PATIENCE
        with Progress(self.size) as progress:
            while branches:
                branches += self._split(branches.pop())
                done += 1
                # A better model shortens the search, so the estimate is made again now and then.
                if time.monotonic() > start + wait or done == progress.total:
                    progress.total = done + self._estimate(branches)
                    wait = 3 * (time.monotonic() - start)
                progress.update()
        return self.best

    def _estimate(self, branches: list[Branch]) -> int:
        """How many branches are left, from a random few at each depth that stand for the rest."""
        rng, stands_for, total = np.random.default_rng(0), 1.0, 0.0
        while branches:
            total += stands_for * len(branches)
            few = rng.permutation(len(branches))[:48]
            stands_for *= len(branches) / len(few)
            branches = [half for i in few for half in self._split(branches[i])]
        return max(round(total), 1000)  # estimating again sooner would cost more than searching

    def _split(self, branch: Branch) -> list[Branch]:
        """Score a branch's largest model, and give its two halves unless it is hopeless."""
        problem, size, widths = self.problem, self.size, self.problem.widths
        kept, model, shares = branch
        if size is not None and not kept.sum() <= size <= model.sum():
            return []
        model = kept if kept.sum() == size else model
        free, k_kept = model & ~kept, widths[kept].sum()
        columns = np.append(problem.columns(kept), problem.columns(free))
        triangle = problem.triangle(columns)
        ss_res = triangle[-1, -1] ** 2
        if problem.loss(ss_res, k_kept) > self.lowest + TIE:
            return []

        repeat = None if self.is_sound else problem.first_redundant(columns, triangle)
        if repeat is not None:
            term = problem.owner[columns[repeat]]
            if kept[term]:
                return []
        else:
            if size in (None, model.sum()):
                self._offer(model, problem.loss(ss_res, len(columns)))
            if not free.any() or size == model.sum():
                return []
            # The fewest slopes that can be left, after dropping 0, 1, 2... columns or terms.
            units = widths[free] if size is None else np.ones(free.sum(), int)
            left = k_kept + np.append(0, np.sort(widths[free] // units).repeat(units).cumsum())
            budgets = np.exp(self.lowest + TIE - problem.loss(1, left[::-1])) - ss_res
            if size is not None:
                budgets[np.arange(len(budgets)) != model.sum() - size] = -np.inf
            rest = triangle[k_kept:, k_kept:]
            promise = _promise(rest, widths[free], units, budgets, shares[free])
            if promise is None:
                return []
            shares = shares.copy()
            shares[free], costs = promise
            if size is None and self.is_sound:
                self._guess(kept | free & (shares > 0.7))
            term = free.nonzero()[0][np.argmax(shares[free] * costs)]
        dropped = Branch(kept, problem.without(model, term), shares)
        return [dropped, Branch(problem.including(kept, term), model, shares)]

    def _guess(self, terms: np.ndarray) -> None:
        """Try these terms. If no guess has done better, improve them a step at a time."""
        problem = self.problem
        model = terms | problem.needs[terms].any(axis=0)
        columns = problem.columns(model)
        loss = problem.loss(problem.triangle(columns)[-1, -1] ** 2, len(columns))
        if loss < self.best_guess:
            self.best_guess = loss
            *_, last = stepwise(problem, model, add=True, drop=True)
            self._offer(last.model, problem.loss(last.ss_res, last.slopes))

    def _offer(self, model: np.ndarray, loss: float) -> None:
        wins_a_tie = self.best is None or list(model) > list(self.best)
        if loss < self.lowest + (TIE if wins_a_tie else -TIE):
            self.best, self.lowest = model, loss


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
        shares = shares * np.sqrt(per_unit)
        if np.isfinite(budgets).all():
            level = np.sqrt(np.diff(budgets).mean())  # what the criterion pays for a column
        else:  # one size is wanted, so the shares, each at most 1, must add up to it
            wanted = len(shares) - 1 - affordable.argmax()
            level = (np.sort(shares).cumsum()[-wanted:] / np.arange(1, wanted + 1)).min()
        shares = np.clip(shares / (level or 1), 0.02, 1)
    return shares, costs
