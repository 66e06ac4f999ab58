"""How the helpers speak up: a refusal stops the work, and a note comes with a result."""

import difflib
import warnings
from collections.abc import Iterable
from typing import Any


class RegressionError(ValueError):
    """A refusal. The message names the column or cell at fault and says what to do."""

    def _render_traceback_(self) -> list[str]:
        # Jupyter shows this in place of the traceback.
        return [f"RegressionError: {self}"]


class RegressionNote(UserWarning):
    """Something to know about a result, such as rows that were left out."""


def note(message: str) -> None:
    """Issue a `RegressionNote`."""
    warnings.warn(message, RegressionNote, stacklevel=2)


def listing(items: Iterable[object], most: int = 6) -> str:
    """Items in quotes, for a message: 'a', 'b' and 3 more."""
    quoted = [f"'{item}'" for item in items]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def suggestion(name: object, choices: Iterable[object]) -> str:
    """A sentence that offers the choice nearest to a misspelt name, or else lists them."""
    choices = list(choices)
    by_lower_case = {str(choice).lower(): choice for choice in choices}
    for nearest in difflib.get_close_matches(str(name).lower(), by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[nearest]}'?"
    return f"The choices are {listing(choices, most=12)}."


def _format_warning(message: Any, category: type[Warning], *where: Any, **more: Any) -> str:
    if issubclass(category, RegressionNote):
        return f"Note: {message}\n"
    return _format_other_warning(message, category, *where, **more)


# A note is about the data, so it needs no file name or line number, and it is
# worth repeating each time that a cell is run.
_format_other_warning = warnings.formatwarning
warnings.formatwarning = _format_warning
warnings.filterwarnings("always", category=RegressionNote, append=True)
