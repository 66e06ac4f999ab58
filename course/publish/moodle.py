"""Moodle XML: a category for each kind, with feedback and half marks for each slip."""

import base64
from collections.abc import Sequence

from course.questions.kind import Item, tolerance

from .groups import Group
from .rendering import render

PICTURES = "@@PLUGINFILE@@/"
margin = tolerance


def can_mark(item: Item) -> bool:
    """Moodle keeps every digit of a number."""
    return True


def package(groups: Sequence[Group], title: str) -> bytes:
    return render(
        "moodle.xml",
        groups=groups,
        category=lambda group: _path(title, f"Lesson {group.lesson:02}", group.title),
        base64=lambda png: base64.b64encode(png).decode(),
    )


def _path(*names: str) -> str:
    # A single slash divides one category from the next, and a doubled one stands for itself.
    return "/".join(name.strip("/").replace("/", "//") for name in names)
