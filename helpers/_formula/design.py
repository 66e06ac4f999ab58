"""The design: the response y and the matrix X, and which term each column of X belongs to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import patsy

from .._numerics.least_squares import Array, LeastSquares
from .._numerics.problem import Problem
from ..errors import RegressionError, suggestion
from .parsing import source_of


@dataclass
class Design:
    y: Array
    X: Any  # an array, or a Matrix
    data: pd.DataFrame  # the complete rows of the columns that the model uses
    description: patsy.ModelDesc
    info: patsy.DesignInfo
    given_weights: Array | None = None
    weight: str | None = None  # the column of weights
    cluster: str | None = None  # the column of clusters
    gaps: pd.DataFrame = field(default_factory=pd.DataFrame)  # what each row left out lacked

    @property
    def response(self) -> str:
        return self.description.lhs_termlist[0].name()

    @property
    def columns(self) -> list[str]:
        return self.info.column_names

    @property
    def intercept(self) -> bool:
        return patsy.INTERCEPT in self.info.terms

    @property
    def weights(self) -> Array:
        return np.ones(len(self.y)) if self.given_weights is None else self.given_weights

    @cached_property
    def units(self) -> np.ndarray:
        """The number of each row's cluster. Without clusters, each row is its own."""
        if self.cluster is None:
            return np.arange(len(self.y))
        return pd.factorize(self.data[self.cluster], sort=True)[0]

    @cached_property
    def made_of(self) -> dict[str, Any]:
        """Each term's factors, with the terms in R's order: as written, but interactions last."""
        ordered = sorted(self.description.rhs_termlist, key=lambda term: len(term.factors))
        return {term.name(): term.factors for term in ordered if term.factors}

    @cached_property
    def terms(self) -> dict[str, list[int]]:
        """Each term's columns of X."""
        positions, slices = range(self.X.shape[1]), self.info.term_slices
        return {name: list(positions[slices[patsy.Term(f)]]) for name, f in self.made_of.items()}

    @cached_property
    def needs(self) -> np.ndarray:
        """needs[i, j]: term i is an interaction that contains term j."""
        sets = [frozenset(factor.code for factor in each) for each in self.made_of.values()]
        needs = np.zeros((len(sets), len(sets)), bool)
        for i, whole in enumerate(sets):
            if len(whole) > 1:
                needs[i] = [part < whole for part in sets]
        return needs

    @cached_property
    def factors(self) -> list[Any]:
        """The ingredients of the terms, each once: x and g, for x * g."""
        terms = self.description.rhs_termlist
        return list(dict.fromkeys(factor for term in terms for factor in term.factors))

    @cached_property
    def predictors(self) -> dict[str, bool]:
        """Each column that the right-hand side uses, and whether it is used as a category."""
        found: dict[str, bool] = {}
        for factor in self.factors:
            is_category = self.info.factor_infos[factor].type == "categorical"
            for name in factor.columns:
                is_label = is_category and (name in factor.labels or name == factor.name())
                is_amount = self.data[name].dtype.kind in "iufmM"
                found[name] = found.get(name, False) or is_label or not is_amount
        return found

    @cached_property
    def solution(self) -> LeastSquares:
        return LeastSquares(self.X, self.y, self.intercept, self.given_weights)

    @cached_property
    def residuals(self) -> Array:
        return self.y - self.solution.fitted(self.X)

    @property
    def df(self) -> int:
        """The residual degrees of freedom, n − k − 1."""
        return self.X.shape[0] - self.X.shape[1]

    @property
    def s_squared(self) -> float:
        return self.solution.ss_res / self.df

    def problem(self, criterion: str = "adj_r2") -> Problem:
        """The design as a choice among its terms."""
        terms = [np.subtract(columns, int(self.intercept)) for columns in self.terms.values()]
        return Problem.of(self.solution.summary, terms, self.needs, criterion)

    def term_of(self, column: int) -> str:
        """The term to which a column of X belongs."""
        return next(name for name, columns in self.terms.items() if column in columns)

    def amounts(self, factor: Any) -> Array | None:
        """The values of a numeric factor, such as log(x). None for a category."""
        about = self.info.factor_infos[factor]
        if about.type == "categorical":
            return None
        with np.errstate(all="ignore"):
            values = about.factor.eval(about.state, self.data)
        return np.asarray(values, float).reshape(len(self.y), -1)

    def rows_complete_in(self, terms: Iterable[str]) -> int:
        """How many rows of the original table have all that the response and these terms use."""
        factors = [f for term in terms for f in self.made_of[term]]
        factors += self.description.lhs_termlist[0].factors
        lacking = self.gaps[[name for factor in factors for name in factor.columns]]
        return len(self.y) + int((~lacking.to_numpy().any(axis=1)).sum())

    def as_used(self, name: str) -> tuple[str, pd.Series]:
        """A predictor on the model's own scale, if it has just one: log(x), and not x."""
        factor, *others = [factor for factor in self.factors if name in factor.columns]
        if not others and factor.columns == [name] and self.data[name].dtype.kind in "iuf":
            values = self.amounts(factor)
            if values is not None and values.shape[1] == 1:
                return factor.name(), pd.Series(values[:, 0], copy=False)
        return name, self.data[name]

    def formula_for(self, terms: Iterable[str]) -> str:
        """The formula with just these of its terms."""
        right = " + ".join(source_of(patsy.Term(self.made_of[name])) for name in terms) or "1"
        left = source_of(self.description.lhs_termlist[0])
        return f"{left} ~ {right}" + ("" if self.intercept else " - 1")


def as_named(given: object, names: list[str], what: str) -> str:
    """The name that the user means, whatever its spaces, backticks and order round a colon."""

    def bare(name: object) -> list[str]:
        return sorted(str(name).replace(" ", "").replace("`", "").split(":"))

    for name in sorted(names, key=lambda name: name != given):
        if bare(name) == bare(given):
            return name
    raise RegressionError(f"The model has no {what} called '{given}'. {suggestion(given, names)}")
