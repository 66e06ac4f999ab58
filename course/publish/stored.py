"""What the web edition and the slides read from a notebook's stored outputs."""

import re

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from course.exercises.registry import Exercise, lesson_exercises
from course.marking.rendering import lesson_markdown

_FINGERPRINT = re.compile(r"<Figure(?: of (?P<axes>.*))? #\w+>\s*(?P<caption>.*)", re.DOTALL)
_EXERCISE = re.compile(r"\bExercise ((\d+)\.\d+)")
SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")


def is_figure(output: NotebookNode) -> bool:
    return "image/png" in output.get("data", {})


def caption(figure: NotebookNode) -> str:
    """The line that an explorer shows under its picture. Other figures have none."""
    found = _FINGERPRINT.match(figure.data.get("text/plain", ""))
    return found["caption"] if found else ""


def description(figure: NotebookNode, later_cells: list[NotebookNode]) -> str:
    """Alternative text: the figure's axes, and the first thing that the lesson says of it."""
    found = _FINGERPRINT.match(figure.data.get("text/plain", ""))
    axes = f"A plot of {found['axes']}." if found and found["axes"] else "A figure."
    return " ".join(f"{axes} {caption(figure) or _first_sentence(later_cells)}".split())


def _first_sentence(cells: list[NotebookNode]) -> str:
    source = next((cell.source for cell in cells if cell.cell_type == "markdown"), "")
    paragraph = BeautifulSoup(lesson_markdown(source), "html.parser").find(["p", "li"])
    return SENTENCE_END.split(paragraph.get_text())[0] if paragraph else ""


def exercise_named(text: str) -> Exercise | None:
    """The exercise whose question begins with `text`."""
    found = _EXERCISE.match(text)
    return lesson_exercises(int(found[2])).get(found[1]) if found else None
