"""Fitting a model by least squares."""

from typing import Any

from ._formula.building import build_design
from ._formula.estimable import check_design, note_weaknesses
from ._numerics.fitted import Model
from ._numerics.models import results_of
from ._numerics.threads import one_thread
from .errors import RegressionError


@one_thread()
def fit(
    formula: str,
    data: Any,
    weights: str | None = None,
    robust: bool = False,
    cluster: str | None = None,
) -> Model:
    """Fit a linear model: find the coefficients that minimise SS_res = Σ(y − ŷ)².

    Rows with a missing value are left out, with a note. A model that cannot be estimated is
    refused with a `RegressionError` that names each term at fault.

    Parameters
    ----------
    formula : str
        The response, then ~, then the terms, as in "log(y) ~ x * group + I(z**2)". A dot stands
        for all the other columns, C(x) makes x a category, and `odd names` go in backticks.
    data : DataFrame or dict of columns
        A row for each observation.
    weights : str, optional
        The column of weights, w. Each is above 0, and in inverse proportion to its row's variance.
        The fit then minimises Σw(y − ŷ)². These are not counts of repeated rows or survey weights.
    robust : bool
        Whether to use HC3 standard errors, which allow for uneven spread. Each row's variance is
        estimated by (e / (1 − h))², and tests use t on n − k − 1 degrees of freedom.
    cluster : str, optional
        The column that says which rows belong together, such as a family. Standard errors then
        allow for dependence within each of the G clusters, and for uneven spread. Variances are
        multiplied by G/(G − 1) · (n − 1)/(n − k − 1), and tests have G − 1 degrees of freedom.

    Returns
    -------
    statsmodels results
        It has `.params`, `.bse`, `.resid`, `.summary()` and the rest, and every helper takes it.

    Examples
    --------
    >>> sons = h.load("galton").query("sex == 'M'")
    >>> model = h.fit("height ~ father", sons)
    >>> print(f"{model.params['father']:.3f} ± {model.bse['father']:.3f}")
    0.448 ± 0.049

    Brothers are alike, so 465 sons say less than 465 strangers would:

    >>> print(f"{h.fit('height ~ father', sons, cluster='family').bse['father']:.3f}")
    0.056
    """
    if robust not in (True, False):
        raise RegressionError(f"robust is True, for HC3 errors, or False. It cannot be {robust!r}.")
    design = build_design(formula, data, check_design, weight=weights, cluster=cluster)
    note_weaknesses(design)
    return results_of(formula, design, robust)
