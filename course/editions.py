"""Which edition of a lesson a copy was made from, and how to move its work to a newer one.

An edition is a fingerprint of each cell, by the cell's ID. Outputs are no part of it. A copy
carries its edition in its metadata, so authors have no list to keep. The first release's copies
carry none, and first_edition.json stands in for it.
"""

import hashlib
import json
import re
import uuid
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]
Edition = dict[str, str]

_STAMP = "course_edition"
_FIRST_EDITIONS = Path(__file__).with_name("first_edition.json")
# A cell that the student is meant to fill in: an exercise, or the file in "Your own data".
_BLANK = re.compile(r"""^(?:\s*check\(\s*["'](\d+\.\d+)["']|(file) = )""", re.MULTILINE)
_SET_ASIDE = "**Your version of a cell that has changed in this edition:**\n\n"


def edition_of(lesson: Notebook) -> Edition:
    return {cell["id"]: _fingerprint(cell) for cell in _filled(lesson)}


def stamped(lesson: Notebook, file_name: str) -> Notebook:
    """The lesson as a student receives it."""
    # One string, since Jupyter would sort the keys of a dictionary and so lose the order.
    pairs = [f"{name}:{mark}" for name, mark in edition_of(lesson).items()]
    stamp = " ".join([file_name, *pairs])
    return lesson | {"metadata": lesson["metadata"] | {_STAMP: stamp}}


def origin(copy: Notebook, lesson: Notebook, file_name: str) -> Edition:
    """The edition that the copy was made from. It is empty if the file is no copy of the lesson."""
    marks = set(map(_fingerprint, _filled(copy)))
    stamped_name, *pairs = copy["metadata"].get(_STAMP, "").split(" ")
    if stamped_name:
        return dict(pair.split(":") for pair in pairs) if stamped_name == file_name else {}
    first = json.loads(_FIRST_EDITIONS.read_bytes()).get(file_name, {})
    nearest = min(edition_of(lesson), first, key=lambda each: len(marks ^ set(each.values())))
    return nearest if len(marks & set(nearest.values())) > len(nearest) / 4 else {}


def is_edition(notebook: Notebook, edition: Edition) -> bool:
    """Whether the notebook has just that edition's cells, whatever has been run."""
    return [_fingerprint(cell) for cell in _filled(notebook)] == list(edition.values())


def carry_over(copy: Notebook, old: Edition, lesson: Notebook) -> Notebook:
    """The lesson with every cell that the student changed or added in a copy of edition `old`."""
    new = edition_of(lesson)
    # Each of the lesson's cells heads a list, and the student's own cells join the one above them.
    places = {"": list[Cell]()} | {cell["id"]: [cell] for cell in lesson["cells"]}
    blanks = {label: cell["id"] for cell in lesson["cells"] if (label := _blank(cell))}
    by_mark = {mark: name for name, mark in new.items()}
    spoken_for = {cell.get("id") for cell in copy["cells"]}
    above = ""
    for cell in _filled(copy):
        name, mark = cell.get("id", ""), _fingerprint(cell)
        was = old.get(name, mark if mark in old.values() else "")
        blank = blanks.get(_blank(cell))
        # A cell has another ID if it was cut and pasted, or if its author rebuilt the lesson.
        home = name if name in new else by_mark.get(was, blank)
        if home != name and home in spoken_for:
            home = None
        spoken_for.add(home)
        above = home or above
        if mark == was or (home and mark == new[home]):
            continue
        if home and (was == new[home] or home == blank):
            places[home][0] = _not_run(cell) | {"id": home}
        elif was:
            places[above].append(_set_aside(cell))
        else:
            places[above].append(_not_run(cell) | {"id": _new_id()})
    cells = [cell for place in places.values() for cell in place]
    return lesson | {"cells": cells}


def _text(cell: Cell) -> str:
    return "".join(cell["source"])


def _filled(notebook: Notebook) -> list[Cell]:
    """The cells with something in them. Shift-Enter on the last cell adds an empty one."""
    return [cell for cell in notebook["cells"] if _text(cell).strip()]


def _fingerprint(cell: Cell) -> str:
    content = f"{cell['cell_type']}\n{_text(cell).strip()}"
    return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:10]


def _blank(cell: Cell) -> str:
    found = _BLANK.search(_text(cell))
    return found[1] or found[2] if found and cell["cell_type"] == "code" else ""


def _not_run(cell: Cell) -> Cell:
    """The cell without its outputs, which were the old edition's."""
    return cell | {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else cell


def _set_aside(cell: Cell) -> Cell:
    """The cell as text, so that running it cannot undo a correction."""
    text = _text(cell)
    if cell["cell_type"] != "markdown":
        fence = "```" + max(re.findall("`*", text), key=len)
        text = f"{fence}python\n{text}\n{fence}"
    pictures = {"attachments": cell["attachments"]} if "attachments" in cell else {}
    source = _SET_ASIDE + text
    return {"cell_type": "markdown", "id": _new_id(), "metadata": {}, "source": source} | pictures


def _new_id() -> str:
    return uuid.uuid4().hex[:8]
