"""Checking a design: can every coefficient be estimated from these rows?"""

import numpy as np
import pandas as pd

from .algebra import redundancy
from .design import Design
from .errors import RegressionError, listing, note


def check_design(design: Design) -> None:
    """Refuse a design that has no single least-squares solution, naming the cause."""
    n, width = design.X.shape
    for term, columns in design.terms.items():
        if columns.start == columns.stop:
            raise RegressionError(f"'{term}' has only one level in these rows. Leave it out.")
    if n <= width:
        raise RegressionError(
            f"{n} rows are too few for {width} coefficients: at least {width + 1} are needed. "
            "Use more rows, or fewer terms or levels."
        )
    if found := redundancy(design.solution.R[:-1, :-1], design.solution.means, n):
        column, needed = found[0] + design.intercept, list(found[1] + design.intercept)
        raise RegressionError(_why_redundant(design, column, needed))


def _why_redundant(design: Design, column: int, needed: list[int]) -> str:
    name = design.columns[column]
    term = next(t for t, s in design.info.term_slices.items() if s.start <= column < s.stop)
    groups = [c for f in term.factors for c in f.columns if design.predictors[c]]
    if groups and len(term.factors) > 1:
        cells = [pd.Categorical(design.data[group]) for group in groups]
        counts = pd.Series(design.y).groupby(cells, observed=False).size()
        if counts.min() <= len(term.factors) - len(groups):
            levels = np.atleast_1d(np.array(counts.idxmin(), dtype=object))
            cell = " and ".join(f"{group} is '{level}'" for group, level in zip(groups, levels))
            return (
                f"The interaction {term.name()} cannot be estimated: there are {counts.min()} rows "
                f"where {cell}. Merge some levels, or leave the interaction out."
            )
    if not needed:
        return f"'{name}' is the same in every row, so it can explain nothing. Leave it out."
    return (
        f"'{name}' is redundant: it can be computed from "
        f"{listing(design.columns[i] for i in needed)}, so their effects cannot be told apart. "
        "Leave one of them out."
    )


def note_weaknesses(design: Design) -> None:
    """Point out what would make a sound fit easy to misread."""
    R = design.solution.R
    unexplained = np.abs(np.diag(R)) / np.linalg.norm(R, axis=0)
    if not design.intercept:
        note(
            "This model has no intercept, so R² is measured from 0 and not from the mean. "
            "It cannot be compared with the R² of a model that has one."
        )
    if abs(R[-1, -1]) <= 1e-13 * np.linalg.norm(design.y) or unexplained[-1] < 1e-11:
        note(
            f"The fit is perfect, so its standard errors and p-values are only rounding noise. "
            f"Was '{design.response}' computed from the predictors?"
        )
    if len(nearly := np.flatnonzero(unexplained[:-1] < 1e-5) + design.intercept):
        note(
            f"{listing(design.columns[i] for i in nearly)} can almost be computed from other "
            "terms, so the estimates are unstable. Leave a term out, or use center() in powers."
        )
