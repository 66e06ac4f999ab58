"""A card's Markdown as HTML, with its mathematics typeset by a function of the caller's."""

import re
from collections.abc import Callable

import mistune

MATHS = re.compile(r"(\$\$?)([^$]+)\1")
_markdown = mistune.create_markdown(plugins=["table"])


def displayed(text: str) -> list[str]:
    """The LaTeX of each formula that stands on a line of its own."""
    return [latex for dollars, latex in MATHS.findall(text) if dollars == "$$"]


def to_html(text: str, typeset: Callable[[str, bool], str]) -> str:
    """`typeset` gets each piece of LaTeX, and whether it stands on a line of its own."""
    pieces = (typeset(latex, dollars == "$$") for dollars, latex in MATHS.findall(text))
    # Markdown would take the stars and underscores of LaTeX for emphasis.
    html = str(_markdown(MATHS.sub("MATHS", text)))
    return re.sub("MATHS", lambda _: next(pieces), html).strip()
