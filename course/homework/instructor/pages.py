"""The notebook that formgrader and the feedback page show.

It is built afresh, and holds nothing of the student's but escaped text and PNG pictures. So no
cell that was moved, doubled or stripped of its metadata can upset nbgrader, and none can be script.
"""

import base64
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
import nbformat
from markupsafe import Markup
from nbconvert.exporters import HTMLExporter
from nbconvert.filters import markdown2html
from nbgrader.server_extensions.formgrader.handlers import template_path

from course.questions.problems import Question
from course.questions.scoring import Mark

from ..records import PREFIX, Answer, read_cells, read_png, read_text
from .assessment import Assessment, shown
from .sheets import points

TEMPLATES = Path(__file__).parent / "templates"
MOST_CELLS, MOST_CHARACTERS = 300, 20_000

templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
templates.filters["points"] = points
templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
templates.filters["shorten"] = lambda text: (
    text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + " [cut short]"
)


def exporter(name: str) -> HTMLExporter:
    """nbgrader's own page of this name, "formgrade" or "feedback", with our additions."""
    return HTMLExporter(
        template_name=name,
        template_file=f"{name}.html.j2",
        extra_template_basedirs=[template_path],
        extra_template_paths=[str(TEMPLATES), template_path],
        filters={"points": points},
        default_preprocessors=[],
    )


def marked_notebook(questions: list[Question], work: Assessment) -> dict[str, Any]:
    """A cell for each question, those that need a person first."""
    cells = [
        _cell(place, question, work.answers.get(question.id, Answer("unrecorded")), mark)
        for place, (question, mark) in enumerate(zip(questions, work.marks))
    ]
    turns = [
        (question.kind == "auto") * (1 + (mark.points is not None))
        for question, mark in zip(questions, work.marks)
    ]
    cells.sort(key=lambda cell: turns[cell["metadata"]["place"]])
    metadata = {"handed_in": _html("handed_in.html", cells=_as_text(work.notebook))}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


def read_marked(content: bytes) -> nbformat.NotebookNode:
    return nbformat.reader.reads(content.decode())


def _cell(place: int, question: Question, answer: Answer, mark: Mark) -> dict[str, Any]:
    key = question.key and Answer("given", _as_list(question.key.value))
    guide = _html(
        "guide.html",
        guide=_markdown(question.guide),
        reason=_markdown(mark.message) if mark.outcome == "review" else "",
        key=key and shown(key),
    )
    nbgrader = {"grade": True, "solution": True, "grade_id": question.id, "points": question.points}
    return {
        "cell_type": "markdown",
        "id": f"question-{question.id}",
        # The guide holds the key. In the metadata only formgrader's template reads it.
        "metadata": {"nbgrader": nbgrader, "place": place, "guide": guide},
        "source": _html(
            "question.html",
            question=question,
            prompt=_markdown(question.prompt),
            answer=answer,
            value=shown(answer),
        ),
    }


def _as_list(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) or not hasattr(value, "__iter__") else list(value)


def _as_text(notebook: Any) -> Iterator[dict[str, Any]]:
    for cell in read_cells(notebook)[:MOST_CELLS]:
        outputs = cell.outputs[:20]
        yield {
            "code": cell.kind == "code",
            "source": cell.source,
            "text": "\n".join(filter(None, map(_output_text, outputs))),
            "pictures": list(filter(None, map(read_png, outputs))),
        }


def _output_text(output: dict[str, Any]) -> str:
    data = output.get("data")
    plain = data.get("text/plain") if isinstance(data, dict) else None
    parts = [plain, output.get("text"), output.get("ename"), output.get("evalue")]
    text = ": ".join(filter(None, map(read_text, parts)))
    return "" if text.startswith(PREFIX) else text


@lru_cache(maxsize=256)
def _markdown(text: str) -> Markup:
    """Our own Markdown, or the instructor's. A student's never comes here."""
    return Markup(markdown2html(text))


def _html(template: str, **values: Any) -> str:
    # On one line the whole is a single block of HTML, in which Markdown reads nothing.
    return re.sub(r"\r\n|\r|\n", "&#10;", templates.get_template(template).render(values).strip())
