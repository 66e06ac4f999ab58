"""The site's sources: each notebook as it should read with no kernel, a home page, a reference."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from markdown_it import MarkdownIt
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

import helpers
from course.exercises.registry import Exercise
from course.lessons import NOTEBOOKS, lesson_paths

from ..rendering import render
from ..stored import caption, description, exercise_named, is_figure

_QUESTION = re.compile(r"^\*\*(Exercise .*)", re.MULTILINE)
_RULE = re.compile(r"(?<=\n\n)---$", re.MULTILINE)


def write_sources(folder: Path) -> None:
    notebooks = sorted(NOTEBOOKS.glob("*.ipynb"))
    for path in notebooks:
        notebook = nbformat.read(path, as_version=4)
        _keep_one_title(notebook.cells)
        notebook.cells = list(_for_reading(notebook.cells))
        nbformat.write(notebook, folder / path.name)
    lessons = list(lesson_paths().values())
    others = [path for path in notebooks if path not in lessons]
    (folder / "index.md").write_bytes(render("home.md", lessons=lessons, others=others))
    (folder / "helpers.rst").write_bytes(render("helpers.rst", subjects=_functions_by_subject()))


def _functions_by_subject() -> dict[str, list[str]]:
    subjects: dict[str, list[str]] = {}
    for name in vars(helpers)["__all__"]:  # The stub does not declare it.
        if callable(member := getattr(helpers, name)) and not isinstance(member, type):
            subjects.setdefault(member.__module__.split(".")[1], []).append(name)
    return subjects


def _keep_one_title(cells: list[NotebookNode]) -> None:
    """Sphinx takes each top heading for a page's title, so move a lesson's later ones down."""
    headings = [
        (cell, token)
        for cell in cells
        if cell.cell_type == "markdown"
        for token in MarkdownIt().parse(cell.source)
        if token.type == "heading_open"
    ]
    is_under_second_title = False
    for cell, heading in headings[1:]:
        is_under_second_title |= heading.tag == "h1"
        if is_under_second_title and heading.map:
            lines = cell.source.split("\n")
            lines[heading.map[0]] = "#" + lines[heading.map[0]]
            cell.source = "\n".join(lines)


def _for_reading(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    exercise = None
    for index, cell in enumerate(cells):
        yield cell
        if cell.cell_type == "markdown":
            question = _QUESTION.search(cell.source)
            exercise = exercise_named(question[1]) if question else exercise
            continue
        stored, cell.outputs = cell.outputs, []
        for output in stored:
            text = output.get("data", {}).get("text/markdown")
            if text is None:
                yield _shown(output, cells[index + 1 :])
            elif exercise and "**Not attempted.**" in text:
                yield new_markdown_cell(_folded_help(exercise))
            else:
                # As a cell, its links and mathematics are treated like the lesson's own.
                yield new_markdown_cell(_RULE.sub("", text))


def _shown(output: NotebookNode, later_cells: list[NotebookNode]) -> NotebookNode:
    """An output in a cell of its own, since myst-nb takes alternative text from the cell."""
    # The code is never shown, but a cell with none would be skipped.
    cell = new_code_cell("pass", outputs=[output], metadata={"tags": ["remove-input"]})
    if is_figure(output):
        cell.metadata["mystnb"] = {"image": {"alt": description(output, later_cells)}}
        if line := caption(output):
            note = render("still.html", caption=line).decode()
            cell.outputs.append(new_output("display_data", {"text/html": note}))
    return cell


def _folded_help(exercise: Exercise) -> str:
    hints = "\n".join(f"1. {hint}" for hint in exercise.hints)
    solution = f"```python\n{exercise.solution}\n```\n\n{exercise.right}"
    return "\n\n".join(
        f"<details><summary>{name} {exercise.label}</summary>\n\n{text}\n\n</details>"
        for name, text in [("Hints for", hints), ("Solution to", solution)]
    )
