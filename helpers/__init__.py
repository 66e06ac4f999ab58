"""A small toolbox for linear regression, on top of pandas and statsmodels."""

from importlib import import_module
from typing import Any

# Each name and the file that defines it. A file is imported when one of its names is first used.
_HOMES = {
    "data": ["load", "data_file", "read_table"],
    "fitting": ["fit"],
    "tables": [
        "coefficients",
        "goodness_of_fit",
        "anova",
        "compare",
        "influence",
        "vif",
        "correlation_test",
    ],
    "prediction": ["predict"],
    "simulation": ["simulate"],
    "selection": ["select"],
    "validation": ["cross_validate"],
    "plots": ["plot_data", "plot_fit", "plot_added_variable", "plot_coefficients"],
    "residual_plots": ["plot_residuals"],
    "selection_plot": ["plot_selection"],
    "errors": ["RegressionError", "RegressionNote"],
    "style": ["DATA", "FIT", "RESIDUAL", "BAND", "TRUTH", "GUIDE", "GROUPS"],
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for file, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{file}", __name__), name)
    raise AttributeError(f"module 'helpers' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
