"""Checking a design: can every coefficient be estimated from these rows, and read as it seems?"""

import re

import numpy as np
import pandas as pd

from .._numerics.rank import first_redundant, ingredients
from ..errors import RegressionError, listing, note
from .columns import Unusable, refuse_gaps
from .design import Design
from .parsing import quoted

FEW_CLUSTERS = 20


def check_design(design: Design) -> None:
    """Refuse a design that has no single least-squares solution, naming every term at fault."""
    n, width = design.X.shape
    if n <= width:
        refuse_gaps(design.gaps, n, needed=width + 1)
        raise RegressionError(
            f"{n} rows are too few for {width} coefficients: at least {width + 1} are needed. "
            "Use more rows, or fewer terms or levels."
        )
    faults = {
        term: f"'{term}' has only one level in the {n:,} rows used. Leave it out."
        for term, columns in design.terms.items()
        if not columns
    }
    summary, first = design.solution.summary, int(design.intercept)
    columns, triangle = np.arange(first, width), summary.R[:-1, :-1]
    while (found := first_redundant(triangle, summary.sizes[columns - first])) is not None:
        needed = columns[ingredients(triangle, summary.sizes[columns - first], found)]
        term = design.term_of(columns[found])
        faults[term] = _why_redundant(design, columns[found], list(needed))
        columns = np.setdiff1d(columns, design.terms[term])
        triangle = np.linalg.qr(summary.R[:, columns - first]).R
    if faults:
        raise Unusable("\n".join(faults.values()), *faults, are_terms=True)


def _why_redundant(design: Design, column: int, needed: list[int]) -> str:
    name, term = design.columns[column], design.term_of(column)
    factors = design.made_of[term]
    groups = [c for factor in factors for c in factor.columns if design.predictors[c]]
    if groups and len(factors) > 1:
        cells = [pd.Categorical(design.data[group]) for group in groups]
        counts = pd.Series(design.y).groupby(cells, observed=False).size()
        if counts.min() <= len(factors) - len(groups):
            levels = np.atleast_1d(np.array(counts.idxmin(), dtype=object))
            cell = " and ".join(f"{group} is '{level}'" for group, level in zip(groups, levels))
            return (
                f"The interaction {term} cannot be estimated: there are {counts.min()} rows "
                f"where {cell}. Merge some levels, or leave the interaction out."
            )
    if re.fullmatch(r"(cr|cc|te)\((?!.*constraints).*\)", term):
        return f"'{term}' repeats the intercept. Write {term[:-1]}, constraints='center')."
    if not needed:
        return (
            f"'{name}' is the same in every row of the {len(design.y):,} used, so it can explain "
            "nothing. Leave it out."
        )
    return (
        f"'{name}' is redundant: it can be computed from "
        f"{listing(design.columns[i] for i in needed)}, so their effects cannot be told apart. "
        "Leave one of them out."
    )


def note_weaknesses(design: Design) -> None:
    """Point out what would make a sound fit easy to misread."""
    summary = design.solution.summary
    new = abs(summary.R.diagonal())
    unexplained = new / np.linalg.norm(summary.R, axis=0)
    if not design.intercept:
        note(
            "This model has no intercept, so R² is measured from 0 and not from the mean. "
            "It cannot be compared with the R² of a model that has one."
        )
    if new[-1] <= 1e-13 * summary.sizes[-1] or unexplained[-1] < 1e-11:
        note(
            f"The fit is perfect, so its standard errors and p-values are only rounding noise. "
            f"Was '{design.response}' computed from the predictors?"
        )
    if len(nearly := np.flatnonzero(unexplained[:-1] < 1e-5) + design.intercept):
        note(
            f"{listing(design.columns[i] for i in nearly)} can almost be computed from other "
            "terms, so the estimates are unstable. Leave a term out, or use center() in powers."
        )
    if rare := rare_bases(design):
        column = next(iter(rare.values()))
        commonest = design.data[column].mode().tolist()[0]
        note(
            f"The base level of {listing(rare)} has very few rows, and each dummy is a difference "
            f"from it. Choose a common one, as in C({quoted(column)}, Treatment({commonest!r}))."
        )
    if design.cluster and design.predictors.get(design.cluster):
        note(
            f"'{design.cluster}' is both a predictor and the cluster, so the standard errors of "
            "the intercept and of its own dummies mean nothing. Those of other slopes stand."
        )
    if design.cluster and 1 < (count := design.units.max() + 1) < FEW_CLUSTERS:
        doubt = "the standard errors are rough, and tend to be too small"
        note(f"With only {count} clusters, {doubt}.")


def rare_bases(design: Design) -> dict[str, str]:
    """The terms, with their columns, in which one odd row of the base would shift every dummy."""
    rare = {}
    for term, (factor, *others) in design.made_of.items():
        if not others and design.info.factor_infos[factor].type == "categorical":
            rows = (~design.X[:, design.terms[term]].any(axis=1)).sum()
            if len(factor.columns) == 1 and 0 < rows < min(5, max(2, len(design.y) / 100)):
                rare[term] = factor.columns[0]
    return rare
