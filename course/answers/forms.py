"""Finds the numbers in an answer, or says how to get at them."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .key import FormError
from .rounding import Vector

# What `predict` and `coefficients` call the parts that a question of each size asks for.
NAMED_PARTS = {1: ["fit"], 2: ["lower", "upper"]}
FEW_LABELS = 12

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_QUANTITY = re.compile(rf"(?:[^=<>]+=)? *\$?({_NUMBER}) *(%|per ?cent|[^\W\d][^\d=]*)?", re.I)
_BETWEEN = re.compile(r", +|;| to | and |±|\+/-")


def as_vector(answer: Any, size: int | None = None) -> Vector:
    """The finite numbers in a scalar, a list, an array, a Series or a one-row table."""
    if isinstance(answer, bool | np.bool_) or answer is None:
        raise FormError(f"This asks for a number, and your answer is {answer}.")
    if callable(answer):
        raise FormError("That is a function or a method. Call it, with (), to get its value.")
    if hasattr(answer, "params") and hasattr(answer, "resid"):
        raise FormError(
            "That is the whole fitted model. Take a number from it, as in "
            f'`model.params["{_label(pd.Series(answer.params).index[-1])}"]` or `model.rsquared`.'
        )
    try:
        numbers = np.asarray(answer, dtype=float).ravel()
    except (TypeError, ValueError, OverflowError):
        raise FormError(
            "This asks for numbers alone, with no quotes, words, commas or % sign."
        ) from None
    if size in (None, numbers.size) and not np.isfinite(numbers).all():
        raise FormError(
            "Your answer holds nan or inf. Look for a missing value, a division by zero, "
            "or the root or log of a negative number."
        )
    return numbers


def read_numbers(answer: Any, size: int) -> Vector:
    """Exactly `size` numbers. A dict, or a row of `predict`'s table, will do too."""
    answer = _named_parts(answer, size)
    if isinstance(answer, pd.DataFrame | pd.Series) and answer.size != size:
        raise FormError(
            f"The shape is the problem: this asks for {how_many(size)}. {_pick(answer)}"
        )
    numbers = as_vector(answer, size)
    if numbers.size == size:
        return numbers
    problem = (
        f"The shape is the problem: this asks for {how_many(size)}, "
        f"and your answer holds {how_many(numbers.size)}."
    )
    if size == 1 and isinstance(answer, tuple) and all(isinstance(part, int) for part in answer):
        problem += " In Python a comma separates two numbers. Write `1234.5` with a point only."
    elif size == 1 and numbers.size > 1:
        problem += " Pick one by its position, as in `values[0]` for the first."
    raise FormError(problem)


def from_text(answer: Any, value: Vector) -> Any:
    """The answer, with text such as "54%", "t = 2.75" or "63 to 72.6 inches" made into numbers.

    A percentage becomes a proportion where the right `value` is no larger than 1.
    """
    if isinstance(answer, str):
        parts = _BETWEEN.split(answer.strip(" ()[]"))
    elif isinstance(answer, list | tuple):
        parts = list(answer)
    else:
        return answer
    if len(parts) != value.size:
        return answer
    numbers = [_quantity(part, abs(right) <= 1) for part, right in zip(parts, value)]
    if isinstance(answer, str) and re.search(r"±|\+/-", answer) and value.size == 2:
        centre, margin = as_vector(numbers)
        return [centre - margin, centre + margin]
    return numbers


def how_many(size: int) -> str:
    return "one number" if size == 1 else f"{size:,} numbers"


def _quantity(part: Any, is_proportion: bool) -> Any:
    if not isinstance(part, str):
        return part
    text = re.sub(r"(?<=\d),(?=\d{3}\b)(?<!\b0,)", "", part.strip().replace("−", "-"))
    if not (found := _QUANTITY.fullmatch(text)):
        return part
    number, unit = float(found[1]), (found[2] or "").lower().replace(" ", "")
    return number / 100 if is_proportion and unit in ("%", "percent") else number


def _named_parts(answer: Any, size: int) -> Any:
    """The parts of a labelled row that are asked for, if its labels say which they are."""
    if isinstance(answer, Mapping):
        answer = pd.Series(answer, dtype=object)
    row = answer.iloc[0] if isinstance(answer, pd.DataFrame) and len(answer) == 1 else answer
    names = NAMED_PARTS.get(size, [])
    if isinstance(row, pd.Series) and names and set(names) <= set(row.index):
        return row[names]
    return answer


def _pick(values: pd.DataFrame | pd.Series) -> str:
    """How to get from a table or a Series to what is asked for. It never says which is right."""
    if values.empty:
        return "Yours is empty. Check the spelling of any label that you picked rows by."
    if isinstance(values, pd.DataFrame):
        rows, columns = values.shape
        row, column = _literal(values.index[0]), _literal(values.columns[0])
        return (
            f"Yours is a whole table, {rows:,} by {columns:,}. `len(table)` counts its rows, "
            f"`table[{column}]` is a column, `table.loc[{row}]` is a row, "
            f"and `table.loc[{row}, {column}]` is one value."
        )
    if values.dtype == bool:
        return "Yours is True or False for every row. `.sum()` counts the rows that are True."
    pick = f"Pick by label, as in `values.loc[{_literal(values.index[0])}]`"
    if len(values) <= FEW_LABELS:
        labels = ", ".join(f"`{_label(label)}`" for label in values.index)
        return f"Yours is a whole Series, with the labels {labels}. {pick}."
    return (
        f"Yours is a whole Series of {len(values):,}. {pick}, or sum it up with a method "
        "such as `.sum()`, `.mean()` or `.max()`."
    )


def _label(label: Any) -> str:
    return " ".join(str(label).replace("`", "").split())


def _literal(label: Any) -> str:
    return f'"{_label(label)}"' if isinstance(label, str) else _label(label)
