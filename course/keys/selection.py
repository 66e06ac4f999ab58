"""Keys for model selection (lesson 12)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Names, Number, mistakes

Score = Callable[[list[Any]], float]


def forward(score: Score, terms: Sequence[Any]) -> list[Any]:
    """The terms that forward selection adds, in the order in which it adds them."""
    chosen: list[Any] = []
    while left := [term for term in terms if term not in chosen]:
        best = max(left, key=lambda term: score([*chosen, term]))
        if score([*chosen, best]) <= score(chosen):
            break
        chosen.append(best)
    return chosen


def backward_key(response: str, terms: Sequence[str], data: pd.DataFrame) -> Names:
    """The terms that backward elimination by adjusted R² keeps."""
    formula = f"{response} ~ {' + '.join(terms)}"
    found = h.select(formula, data, "backward")
    p_values = h.fit(formula, data).pvalues
    starred = [name.partition("[")[0] for name in p_values.index[1:][p_values.iloc[1:] < 0.05]]
    first_out = found.path["term"].iloc[1:2].tolist()
    slips = {
        mistakes.SELECTED_BY_R_SQUARED: list(terms),
        "Those are the terms with a star in the full model. A term can raise adjusted R² "
        "without one.": starred,
        "That is the model after one step. Go on until no removal helps.": [
            term for term in terms if term not in first_out
        ],
        "Those are the terms that were dropped. Which are left?": found.path["term"][1:].tolist(),
    }
    wrong = {why: names for why, names in slips.items() if names and {*names} != {*found.terms}}
    return Names(found.terms, wrong)


def bic_change_key(n: int, before: float, after: float, levels: int) -> Number:
    """n·log(SS_res after / SS_res before) + (m − 1)·log n, on adding a category of m levels."""
    gain, slopes = n * np.log(after / before), levels - 1
    return Number(
        gain + slopes * np.log(n),
        {
            "That charges 2 a slope, as AIC does. What does BIC charge?": gain + 2 * slopes,
            "That charges for one slope. How many dummies does the category bring?": (
                gain + np.log(n)
            ),
            mistakes.M_DUMMIES: gain + levels * np.log(n),
            mistakes.LOG10_FOR_LN: (gain + slopes * np.log(n)) / np.log(10),
            "That is the change in fit alone. Add the charge for the new slopes.": gain,
        },
    )


def cross_validation_key(formula: str, data: pd.DataFrame, criterion: str) -> Number:
    """The RMSE of forward selection, repeated inside each of the default folds."""
    chosen = h.select(formula, data, criterion=criterion)
    return Number(
        h.cross_validate(formula, data, select="forward", criterion=criterion)["rmse"],
        {
            mistakes.SELECTED_BEFORE_SPLIT: h.cross_validate(chosen.formula, data)["rmse"],
            "That is the model with every candidate in it. Ask for a search in each fold.": (
                h.cross_validate(formula, data)["rmse"]
            ),
            "That is s, measured on the rows that chose the model and fitted it.": (
                np.sqrt(chosen.model.scale)
            ),
        },
    )


def pure_noise(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    """A response y and candidates x1 to x50, all independent."""
    names = ["y", *(f"x{j}" for j in range(1, 51))]
    return pd.DataFrame(rng.normal(size=(rows, len(names))), columns=names)
