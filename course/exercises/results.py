"""The numbers that a student can take from a model or a table, each with its code."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from course.answers.forms import FEW_LABELS

Result = tuple[str, Any]

_SCORES = ("rsquared", "rsquared_adj", "ssr", "ess", "centered_tss", "scale", "fvalue", "f_pvalue")
_SUMMARIES = ("mean", "median", "var", "std", "sum", "min", "max")


def model_results(model: Any) -> Iterator[Result]:
    for name in _SCORES:
        yield f".{name}", getattr(model, name)
    for name in ("params", "bse", "tvalues", "pvalues"):
        for term, value in pd.Series(getattr(model, name)).head(FEW_LABELS).items():
            yield f'.{name}["{term}"]', value
    for term, ends in pd.DataFrame(model.conf_int()).head(FEW_LABELS).iterrows():
        yield f'.conf_int().loc["{term}"]', ends


def table_results(table: pd.DataFrame) -> Iterator[Result]:
    """Each summary of each column, in words."""
    numbers = table.select_dtypes("number").iloc[:, : 2 * FEW_LABELS]
    for summary in _SUMMARIES:
        for column, value in numbers.agg(summary).items():
            yield f"the `.{summary}()` of the column `{column}`", value
