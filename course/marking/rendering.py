"""Pages from templates, and our own Markdown as HTML that needs no network."""

import contextlib
import re
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any

import jinja2
import mistune
from latex2mathml.converter import convert
from markupsafe import Markup

from .csv_files import points, signed

# Pandoc's rule for a formula in a line, which leaves "$5 or $6" alone.
MATHS = r"\$\$(?P<display>[^$]+)\$\$|\$(?P<inline>[^\s$](?:[^$]*[^\s$])?)\$(?!\d)"


def _maths(parser: Any, found: re.Match[str], state: Any) -> int:
    state.append_token({"type": "maths", "raw": found[0]})
    return found.end()


def _mathml(renderer: Any, formula: str) -> str:
    display = "block" if formula.startswith("$$") else "inline"
    # The converter raises errors of many kinds, and copies any tag inside \text as it is.
    with contextlib.suppress(Exception):
        return convert(formula.strip("$").replace("<", r"\lt "), display=display)
    return escape(formula)


def _parser(escape_html: bool) -> mistune.Markdown:
    renderer = mistune.HTMLRenderer(escape=escape_html)
    renderer.register("maths", _mathml)
    parser = mistune.create_markdown(renderer=renderer, plugins=["table"])
    parser.inline.register("maths", MATHS, _maths, before="link")
    return parser


_markdown, _with_html = _parser(escape_html=True), _parser(escape_html=False)


def lesson_markdown(text: str) -> Markup:
    """A lesson's own text, which may hold HTML."""
    return Markup(_with_html(text))


@lru_cache(maxsize=1024)
def markdown(text: str) -> Markup:
    """A prompt, guide or message. What a student or a marker typed never comes here."""
    return Markup(_markdown(text))


templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters.update(points=points, signed=signed, markdown=markdown, lesson=lesson_markdown)
templates.filters["whole"] = "".join  # a notebook may keep a text as a list of lines


def render(template: str, **values: object) -> bytes:
    return templates.get_template(template).render(values).encode()
