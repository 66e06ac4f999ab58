"""Where the notebooks are, and which lesson each one is."""

from functools import cache
from pathlib import Path

# An installed copy carries the notebooks inside the package; a checkout keeps them alongside.
_PACKAGE = Path(__file__).parent
NOTEBOOKS = _PACKAGE / "notebooks"
if not NOTEBOOKS.is_dir():
    NOTEBOOKS = _PACKAGE.parent / "notebooks"


@cache
def lesson_paths() -> dict[int, Path]:
    """Each lesson's notebook, by the lesson's number."""
    return {int(path.name[:2]): path for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))}


def lesson_title(number: int) -> str:
    """The words of a lesson's file name, such as "Fitting a line"."""
    words = lesson_paths()[number].stem[3:].replace("_", " ")
    return words.capitalize().replace("r squared", "R²")
