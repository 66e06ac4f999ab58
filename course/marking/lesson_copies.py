"""Copies of the lessons that a browser can show, for the instructor's pages to link to."""

import re
from functools import cache
from pathlib import Path

from course.lessons import lesson_paths, lesson_title

from .disk import write


def lesson_name(number: int) -> str:
    return f"lesson {number}" + (f", {lesson_title(number)}" if number in lesson_paths() else "")


def linked_lesson(folder: Path, number: int) -> dict[str, str]:
    """A lesson's name, and the link to a copy of it from a page in `folder`."""
    source, link = lesson_paths().get(number), ""
    if source:
        link = f"lessons/{source.stem}.html"
        if not (folder / link).exists():
            write(folder / link, _as_page(source))
    return {"name": lesson_name(number).replace("lesson", "Lesson", 1), "link": link}


@cache
def _as_page(lesson: Path) -> bytes:
    from nbconvert.exporters import HTMLExporter

    unused = dict.fromkeys(["require_js_url", "jquery_url", "mermaid_js_url"], "")
    exporter = HTMLExporter(template_name="classic", **unused)
    exporter.log.setLevel("ERROR")
    page = exporter.from_filename(str(lesson))[0].replace(f'href="{lesson.name}#', 'href="#')
    # The other notebooks are not beside this copy, so links to them become plain words.
    return re.sub(r'<a href="[^#":][^":]*">(.*?)</a>', r"\1", page, flags=re.DOTALL).encode()
