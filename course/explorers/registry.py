"""Finds an explorer by name."""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from matplotlib.figure import Figure

from helpers.errors import RegressionError, suggestion

from .engine import Explorer
from .scene import Scene

Builder = Callable[[Figure], Scene]
_BUILDERS: dict[str, Builder] = {}


def explorer(build: Builder) -> Builder:
    """Register a function that draws a scene, under the function's own name."""
    _BUILDERS[build.__name__] = build
    return build


def explorer_names() -> list[str]:
    """The name of every explorer."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.startswith("lesson"):
            import_module(f"{__package__}.{module.name}")
    return list(_BUILDERS)


def explore(name: str) -> Explorer:
    """The explorer of that name, such as `explore("coverage")`."""
    if name not in (names := explorer_names()):
        raise RegressionError(f"No explorer is called '{name}'. {suggestion(name, names)}")
    return Explorer(_BUILDERS[name])
