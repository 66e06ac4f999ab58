"""What could not be marked, why, and the ways to settle it."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .classroom import Classroom, File
from .csv_files import points
from .grades import Grade
from .hand_marks import QuestionMark
from .owners import claims_by_student

REMEDIES = {
    "unreadable": "--ignore, or --score POINTS, or mark a new copy",
    "copied": "--accept, or --score POINTS",
    "other's ID": "--accept, or --score POINTS, or --student ID (if it is that student's file)",
    "rerun": "--accept (the saved answers), or --accept-rerun",
    "rival": "--accept (on the file that counts), or --student ID",
    "order": "--accept (on the file that counts)",
    "never run": "--accept (to mark it by hand), or --ignore (if an earlier file should count)",
}


@dataclass(frozen=True)
class Case:
    """A line of the review list. A `file` or `question` has no mark until it is settled."""

    kind: Literal["file", "question", "note"]
    file: File
    student_id: str
    reason: str
    remedy: str = ""


def cases_of(grade: Grade) -> Iterator[Case]:
    file, result, student_id = grade.file, grade.result, grade.student.id
    if file is None:
        return
    if grade.status == "needs_review":
        remedies = (REMEDIES[kind] for kind in REMEDIES if kind in result.doubts)
        remedy = _settle(file, next(remedies, "--accept, or --score POINTS"))
        yield Case("file", file, student_id, " ".join(result.doubts.values()), remedy)
    if result.waiting:
        number, reason = result.waiting
        later = grade.room.files[number - 1]
        remedy = _settle(later, "--accept (to mark it instead), or --ignore")
        yield Case("file", later, student_id, reason, remedy)
    for question in grade.waiting:
        if reason := _why_unmarked(grade.marks[question]):
            remedy = "course homework review DIR"
            yield Case("question", file, student_id, f"{question}: {reason}", remedy)
    for note in result.notes:
        yield Case("note", file, student_id, note)


def ownerless(room: Classroom) -> Iterator[Case]:
    claims = claims_by_student(room)
    absent = [student.id for student in room.roster.students if student.id not in claims]
    for one in claims.get(None, []):
        file, typed = one.file, "".join(one.file.typed_ids[:1])
        reason = f"{file.fault} Whose it is cannot be told from its name".strip()
        if typed and not room.roster.find(typed):
            reason += f", and the ID typed in it, {typed[:60]!r}, is not on the roster"
        like = [id for id in absent if id.lstrip("0") == typed.lstrip("0")]
        for guess in like[:1] or difflib.get_close_matches(typed, absent, 1):
            reason += f". Nothing has come from {guess}"
        yield Case("file", file, "", f"{reason}.", _settle(file, "--student ID, or --ignore"))


def _why_unmarked(mark: QuestionMark) -> str:
    if mark.clash:
        given = (one for one in mark.in_force if one.points is not None)
        both = " and ".join(f"{one.marker} gave {points(one.points or 0)}" for one in given)
        return f"The marks clash: {both}."
    return mark.auto.message if mark.auto.outcome == "review" else ""


def _settle(file: File, remedy: str) -> str:
    return f"course homework settle DIR {file.number} {remedy}"
