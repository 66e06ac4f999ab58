"""What keeps lesson 14 honest: no cell can show a result from an earlier file or formula."""

import contextlib
from collections.abc import Iterator
from typing import Any

from IPython import get_ipython
from IPython.display import Javascript, display

from helpers.errors import RegressionError

# Each result, in the order in which they are made, and the settings that it comes from.
_SOURCES = {"data": ["file"], "model": ["file", "formula"]}
_MADE_WITH = {"data": ["data"], "model": ["model", "rows", "used"]}
# Run All leaves the page at its end, far below the cell that stopped.
_BRING_INTO_VIEW = "setTimeout(() => element.scrollIntoView({block: 'center'}), 300)"


class Sections:
    """Makes the `with section():` of lesson 14, given the notebook's `globals()`."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names
        self._made_from: dict[str, list[str]] = {}

    @contextlib.contextmanager
    def __call__(self, makes: str | None = None) -> Iterator[None]:
        """Run a cell. One that `makes` the data or the model stops the notebook if it fails.

        Any other says that it does not apply, and lets the rest run.
        """
        stale = False
        for result in _SOURCES:
            stale = (
                stale or result == makes or self._made_from.get(result) != self._settings(result)
            )
            if stale:
                self._forget(result)
        try:
            yield
        except Exception as problem:
            if makes:
                self._forget(makes)
            if isinstance(problem, NameError) and problem.name in sum(_MADE_WITH.values(), []):
                print("Nothing to show yet. Mend any error above, then run all the cells.")
            elif isinstance(problem, RegressionError) and not makes:
                print(f"This section does not apply. {problem}")
            else:
                if get_ipython():
                    display(Javascript(_BRING_INTO_VIEW))
                raise
        else:
            if makes:
                self._made_from[makes] = self._settings(makes)

    def _settings(self, result: str) -> list[str]:
        return [str(self._names.get(name)) for name in _SOURCES[result]]

    def _forget(self, result: str) -> None:
        for name in _MADE_WITH[result]:
            self._names.pop(name, None)
        self._made_from.pop(result, None)
