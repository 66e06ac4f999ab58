"""Homework: a different problem for each student. Students need only `start`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .sheet import Sheet


def start(
    homework: int, class_code: str, student_id: str, extra: Mapping[str, str] | None = None
) -> "Sheet":
    """Begin a homework. `extra` names the form of each question that the instructor added."""
    # Imported here, so that the `course` command starts without loading pandas.
    from .sheet import Sheet

    sheet = Sheet(homework, class_code, student_id, extra or {})
    sheet.introduce()
    return sheet
