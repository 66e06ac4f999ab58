"""Choosing which terms of a formula to keep."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ._formula.building import build_design
from ._formula.design import Design
from ._numerics import searches
from ._numerics.fitted import Model
from ._numerics.problem import Problem
from ._numerics.threads import one_thread
from ._reading.options import as_list
from .errors import note


class Selection:
    """What `select` chose, and how. `select` describes the attributes."""

    def __init__(self, design: Design, problem: Problem, method: str) -> None:
        self._problem = problem
        self._names = np.array(list(design.terms), dtype=object)
        self._steps = searches.search(problem, method)
        searches.note_skipped(problem, self._steps, self._names, method)
        self.method = method
        self.criterion = problem.criterion
        self.data = design.data
        self.steps = searches.table_of(problem, self._steps, self._names)
        self.terms = list(self._names[self._steps[-1].model])
        self.formula = design.formula_for(self.terms)
        self.score = float(self.path["score"].iloc[-1])
        self._usable_rows = design.rows_complete_in(self.terms)

    @property
    def path(self) -> pd.DataFrame:
        """The rows of `steps` for the starting model and for each move that was made."""
        made = self.steps[self.steps["chosen"] & (self.steps["action"] != "stop")]
        return made.drop(columns="chosen").set_index("step")

    @cached_property
    @one_thread()
    def by_size(self) -> pd.DataFrame:
        """The `terms` and `score` of the best model found with each number of terms."""
        best = searches.best_of_each_size(self._problem, self.method, self._steps)
        table = pd.DataFrame(index=pd.Index(best, name="size"))
        table["terms"] = [list(self._names[step.model]) for step in best.values()]
        table["score"] = [self._problem.score(step.ss_res, step.slopes) for step in best.values()]
        return table

    @cached_property
    def model(self) -> Model:
        """The chosen model. Its p-values and intervals make no allowance for the search."""
        from .fitting import fit  # statsmodels takes a second to import

        if self._usable_rows > len(self.data):
            note(
                f"This model is fitted to the {len(self.data):,} rows that every candidate had. "
                f"Its own formula could use {self._usable_rows:,}: for those, fit it afresh."
            )
        return fit(self.formula, self.data)

    def __repr__(self) -> str:
        score = f"{self.score:z.4f}" if self.criterion == "adj_r2" else f"{self.score:z.1f}"
        how = f"{self.method} search on {len(self.data):,} rows"
        return f"{self.formula}\n({how}, {searches.CRITERIA[self.criterion]} {score})"


@one_thread()
def select(
    formula: str,
    data: Any,
    method: str = "forward",
    criterion: str = "adj_r2",
    keep: Sequence[str] = (),
) -> Selection:
    """Choose among the terms of a formula.

    A category moves whole, and an interaction needs its main effects. Every candidate is judged
    on the same rows. One that adds nothing new is skipped, and a tie goes to the earlier term.

    Parameters
    ----------
    formula : str
        The response and every candidate, written as for `fit`.
    data : DataFrame or dict of columns
        A row for each observation.
    method : "forward", "backward", "both" or "exhaustive"
        Start from nothing and add terms; start from all and drop them; add, but also drop again;
        or find the best of all subsets, for up to 50 terms.
    criterion : "adj_r2", "aic" or "bic"
        The score, as in `goodness_of_fit`. Adjusted R² is better high, and the others low.
    keep : list of str
        Terms that every model must have, such as the one that your question is about.

    Returns
    -------
    Selection
        `.terms`, `.formula` and `.score` say what was chosen, and `.model` is it fitted.
        `.by_size` has the `terms` and `score` of the best model found with each number of terms.
        It carries the search on past its stop, and is exact after an exhaustive one.
        `.steps` has a row for each candidate at each step, best first: `step`, `action` ("start",
        "add", "drop" or "stop"), `term`, `k` (slopes), `score` and `chosen`. After an exhaustive
        search it shows each single change to the best model. `.path` has just the moves made.

    Examples
    --------
    >>> found = h.select("mpg ~ . - name - origin", h.load("cars"), "exhaustive", "bic")
    >>> found.terms
    ['weight', 'year']
    >>> found.by_size.loc[1, "terms"]
    ['weight']
    """
    design = build_design(formula, data, in_blocks=True)
    problem = searches.search_problem(design, method, criterion, as_list(keep))
    return Selection(design, problem, method)
