"""How the helpers speak up: a refusal stops the work, and a note comes with a result."""

import difflib
import warnings
from collections.abc import Iterable


class RegressionError(ValueError):
    """A refusal. The message names the column or cell at fault and says what to do."""

    def _render_traceback_(self) -> list[str]:
        # Jupyter shows this in place of the traceback.
        return [f"RegressionError: {self}"]


class RegressionNote(UserWarning):
    """Something to know about a result, such as rows that were left out."""


def note(message: str) -> None:
    """Issue a `RegressionNote`: one plain line, shown again each time that a cell is run."""
    usual = warnings.formatwarning
    warnings.formatwarning = lambda *_, **__: f"Note: {message}\n"
    try:
        warnings.warn_explicit(message, RegressionNote, "helpers", 0)
    finally:
        warnings.formatwarning = usual


def listed(words: Iterable[object]) -> str:
    """The words as in a sentence: a, b and c."""
    texts = list(map(str, words))
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def in_code(names: Iterable[object]) -> str:
    """Names for a sentence of Markdown: `a`, `b` and `c`."""
    return listed(f"`{name}`" for name in names)


def listing(items: Iterable[object], most: int = 6) -> str:
    """Items in quotes, for a message: 'a', 'b' and 3 more."""
    quoted = [f"'{item}'" for item in items]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    return listed(quoted)


def suggestion(name: object, choices: Iterable[object]) -> str:
    """A sentence that offers the choice nearest to a misspelt name, or else lists them."""
    choices = list(choices)
    by_lower_case = {str(choice).lower(): choice for choice in choices}
    for nearest in difflib.get_close_matches(str(name).lower(), by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[nearest]}'?"
    return f"The choices are {listing(choices, most=12)}." if choices else "There are none."


def choose_from(choices: Iterable[object], given: object, what: str) -> None:
    """Refuse an option that is not one of its choices."""
    if given not in list(choices):
        raise RegressionError(f"There is no {what} '{given}'. {suggestion(given, choices)}")
