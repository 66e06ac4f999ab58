"""A student's feedback, as a page or a notebook. It holds no key, no script and no false zero."""

import json
import re
from dataclasses import dataclass
from typing import Any

from course.lessons import lesson_paths

from .classroom import Classroom
from .disk import refresh
from .exhibits import Exhibit, load_exhibit
from .grades import Grade
from .hand_marks import QuestionMark
from .lesson_copies import lesson_name
from .rendering import render, templates

# Where a lesson is, unless the instructor says: beside the notebook, or in `course start`'s lab.
BESIDE = "{lesson}.ipynb"
IN_THE_LAB = "http://localhost:8888/lab/tree/{lesson}.ipynb"


@dataclass(frozen=True)
class Item:
    """One question, as its student is told of it."""

    id: str
    title: str
    mark: QuestionMark
    exhibit: Exhibit
    lesson: str  # where to turn, if marks were lost
    link: str


def set_lesson_link(room: Classroom, pattern: str) -> None:
    """Say where students find the lessons. It holds for all later feedback from this folder."""
    if not (re.fullmatch(r"https?://\S+", pattern) and "{lesson}" in pattern):
        raise ValueError(
            "--link is a web address in which {lesson} stands for a name such as "
            "01_fitting_a_line, as in https://example.org/course/{lesson}.html."
        )
    room.store.set(lesson_link=pattern)


def write_feedback(grade: Grade) -> None:
    """Bring the student's page in the class folder up to date."""
    path = grade.room.folder / "feedback" / f"{grade.student.key}.html"
    if grade.status == "missing":
        path.unlink(missing_ok=True)
    else:
        refresh(path, as_page(grade))


def as_page(grade: Grade) -> bytes:
    pattern = grade.room.store.setting("lesson_link") or IN_THE_LAB
    items = _items(grade, pattern)
    return render("feedback.html", grade=grade, items=items, in_the_lab=pattern == IN_THE_LAB)


def as_notebook(grade: Grade) -> bytes:
    """Text cells only. The prompts stay Markdown, so that Jupyter sets their mathematics."""
    parts: Any = templates.get_template("feedback_parts.html").module
    pattern = grade.room.store.setting("lesson_link") or BESIDE
    texts = [f"# Feedback on homework {grade.room.plan.number}\n\n{_block(parts.summary(grade))}"]
    if pattern == BESIDE:
        texts[0] += "\n\nKeep this file in the folder with your lessons, and its links open them."
    for item in _items(grade, pattern):
        texts.append(
            f"## {item.id}. {item.title}\n\n{item.exhibit.prompt}\n\n"
            f"{_block(parts.answer(item.exhibit))}\n\n{_block(parts.verdict(item))}"
        )
    cells = [
        {"cell_type": "markdown", "id": f"feedback-{at}", "metadata": {}, "source": text}
        for at, text in enumerate(texts)
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()


def _items(grade: Grade, pattern: str) -> list[Item]:
    items = []
    for task in grade.room.tasks if grade.marks else []:
        mark = grade.marks[task.id]
        lost_marks = mark.points is not None and mark.points < mark.out_of
        path = lesson_paths().get(mark.auto.lesson) if lost_marks else None
        lesson = lesson_name(mark.auto.lesson) if path else ""
        link = pattern.replace("{lesson}", path.stem) if path else ""
        exhibit = load_exhibit(grade.room.store, grade.student.id, task.id)
        items.append(Item(task.id, task.title, mark, exhibit, lesson, link))
    return items


def _block(html: str) -> str:
    """HTML in which Jupyter reads no Markdown and no mathematics: one line, with no $ or \\."""
    return (
        "<div>" + re.sub(r"[\r\n$\\`]", lambda c: f"&#{ord(c[0])};", str(html).strip()) + "</div>"
    )
