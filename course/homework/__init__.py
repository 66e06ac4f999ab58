"""Homework: a different problem for each student. Students need only `start`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .sheet import Sheet


def start(
    homework: int,
    class_code: str,
    student_id: str,
    extra: Mapping[str, str] | None = None,
    *,
    questions: Mapping[str, str] | None = None,
    data: str = "",
) -> "Sheet":
    """Begin a homework. `extra` names the form of each question that the instructor wrote.

    `questions` names those from the bank, if they are not the stock homework's, and `data` is the
    instructor's own table, packed.
    """
    # Imported here, so that the `course` command starts without loading pandas.
    from .sheet import Sheet

    sheet = Sheet(homework, class_code, student_id, extra, questions=questions, data=data)
    sheet.introduce()
    return sheet
