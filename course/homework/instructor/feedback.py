"""A page for each student: nbgrader's feedback page, with no key, no script and no false zero."""

import hashlib
from functools import cache

from .classroom import Classroom, write
from .pages import exporter, read_marked
from .results import Standing

EMPTY = b'{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": []}'

_exporter = cache(exporter)


def write_feedback(room: Classroom, standing: Standing) -> None:
    """Bring the student's page up to date."""
    path = room.feedback(standing.student)
    if standing.status == "missing":
        path.unlink(missing_ok=True)
        return
    marked = room.marked(standing.student).read_bytes() if standing.entries else EMPTY
    facts = repr((standing.entries, standing.score, room.out_of)).encode()
    stamp = f"<!-- {hashlib.sha256(marked + facts).hexdigest()} -->".encode()
    if path.exists() and path.read_bytes().endswith(stamp):
        return

    notebook = read_marked(marked)
    notebook.cells.sort(key=lambda cell: cell.metadata.place)
    for cell in notebook.cells:
        entry = standing.entries[cell.metadata.nbgrader.grade_id]
        waiting = entry.points is None
        # nbgrader shows a graded cell that has no mark as 0.
        cell.metadata.nbgrader.update(
            grade=not waiting,
            score=entry.points,
            comment=f"{entry.comment} Not marked yet." if waiting else entry.comment,
        )
    resources = {
        "title": f"Homework {room.homework}: feedback for {standing.student.id}",
        "score": standing.score,
        "so_far": standing.so_far,
        "waiting": standing.waiting,
        "out_of": room.out_of,
    }
    page, _ = _exporter("feedback").from_notebook_node(notebook, resources)
    write(path, page.encode() + stamp)
