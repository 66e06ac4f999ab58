"""One student's worked notebook."""

import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from course.homework.notebooks import worked

from .classroom import Classroom
from .disk import write


def write_solution(room: Classroom, student_id: str, path: Path) -> None:
    """Run and save the worked notebook. A file already there may be a student's, so it stays."""
    student = room.roster.require(student_id)
    if path.exists():
        raise ValueError(f"{path} exists already. Delete it, or give another name.")
    notebook = worked(room.plan, room.class_code, student.id)
    with tempfile.TemporaryDirectory() as scratch:
        NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute(cwd=scratch)
    write(path, nbformat.writes(notebook).encode())
