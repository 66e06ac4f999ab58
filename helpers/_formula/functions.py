"""All that a formula can see besides the table's columns. Notebook variables are not here."""

from typing import Any

import numpy as np
import pandas as pd
import patsy
import patsy.builtins

from ..errors import RegressionError, listing


def numbers(column: Any) -> Any:
    """A column ready for arithmetic: floats, which do not overflow, and dates as days."""
    column = column if isinstance(column, pd.Series) else pd.Series(column)
    if column.dtype.kind == "M":
        column = column - pd.Timestamp(0, tz=column.dt.tz and "UTC")
    if column.dtype.kind == "m":
        return column / pd.Timedelta(days=1)
    is_other_number = column.dtype.kind in "iuf" and column.dtype != np.float64
    return column.astype(float) if is_other_number else column


def _response(values: Any) -> Any:
    if getattr(values, "dtype", np.dtype(object)).kind not in "biuf":
        raise RegressionError("the response must be a number, and this holds labels")
    return values.astype(float)


class _Category:
    """patsy's `C`, which remembers its levels and codes a long column in one step."""

    def memorize_chunk(self, values: Any, *_: Any, levels: Any = None, **__: Any) -> None:
        found = pd.Categorical(values).remove_unused_categories().categories
        if found.dtype.kind == "f" and (found % 1 == 0).all():
            found = found.astype(int)
        self.levels = found if levels is None else pd.Index(levels)

    def memorize_finish(self) -> None:
        """Nothing is left to learn."""

    def transform(self, values: Any, contrast: Any = None, levels: Any = None) -> Any:
        codes = self.levels.get_indexer(values)
        if (codes < 0).any():
            unseen = pd.unique(np.asarray(values)[codes < 0])
            raise RegressionError(f"{listing(unseen)} is not one of {listing(self.levels)}")
        return patsy.builtins.C(pd.Categorical.from_codes(codes, self.levels), contrast)


class _Scale(patsy.state.Standardize):
    """R's `scale`, which divides by the sample standard deviation."""

    def transform(self, x: Any, center: bool = True, rescale: bool = True, ddof: int = 1) -> Any:
        return super().transform(x, center, rescale, ddof)


def _log(values: Any, base: Any = None) -> Any:
    return np.log(values) if base is None else np.log(values) / np.log(base)


_FROM_NUMPY = ["log2", "log10", "log1p", "sqrt", "exp", "abs", "sin", "cos"]
FUNCTIONS: dict[str, Any] = {
    "log": _log,
    **{name: getattr(np, name) for name in _FROM_NUMPY},
    **{name: getattr(patsy.builtins, name) for name in patsy.builtins.__all__},
    **dict.fromkeys(["C", "factor"], patsy.stateful_transform(_Category)),
    "scale": patsy.stateful_transform(_Scale),
    "np": np,
    "numpy": np,
}

# The prefix keeps a column called `C` or `log` from hiding the function.
ENVIRONMENT = patsy.EvalEnvironment(
    [
        {f"_fn_{name}": f for name, f in FUNCTIONS.items()}
        | {"_numbers_": numbers, "_response_": _response}
    ]
)
