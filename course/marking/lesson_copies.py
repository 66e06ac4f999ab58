"""Copies of the lessons that a browser can show, for the instructor's pages to link to."""

import json
import re
from functools import cache
from pathlib import Path

from course.lessons import lesson_paths, lesson_title

from .disk import write
from .rendering import render


def lesson_name(number: int) -> str:
    return f"lesson {number}" + (f", {lesson_title(number)}" if number in lesson_paths() else "")


def linked_lesson(folder: Path, number: int) -> dict[str, str]:
    """A lesson's name, and the link to a copy of it from a page in `folder`."""
    source, link = lesson_paths().get(number), ""
    if source:
        link = f"lessons/{source.stem}.html"
        if not (folder / link).exists():
            write(folder / link, _as_page(number))
    return {"name": lesson_name(number).replace("lesson", "Lesson", 1), "link": link}


@cache
def _as_page(number: int) -> bytes:
    """The lesson with its stored outputs. nbconvert would take longer than marking 100 students."""
    cells = json.loads(lesson_paths()[number].read_bytes())["cells"]
    page = render("lesson.html", title=lesson_title(number), cells=cells).decode()
    # The other notebooks are not beside this copy, so links to notebooks become plain words.
    return re.sub(r'<a href="[^":]*">(.*?)</a>', r"\1", page, flags=re.DOTALL).encode()
