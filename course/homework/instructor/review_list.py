"""What could not be marked, why, and the ways to settle it."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .assessment import assess
from .classroom import Classroom, File
from .copying import ClassKeys
from .gradebook import Book
from .marking import catch_up, mark_students, note_up_to_date
from .owners import claim, claims_by_student
from .results import Standing
from .roster import Student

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


def cases_of(standing: Standing) -> Iterator[Case]:
    file, result, student_id = standing.file, standing.result, standing.student.id
    if file is None:
        return
    if standing.status == "needs_review":
        remedies = (REMEDIES[kind] for kind in REMEDIES if kind in result.doubts)
        remedy = next(remedies, "--accept, or --score POINTS")
        yield Case(
            "file", file, student_id, " ".join(result.doubts.values()), _settle(file, remedy)
        )
    for question in standing.waiting:
        if question in result.unsure:
            reason = f"{question}: {result.unsure[question]}"
            yield Case("question", file, student_id, reason, "course homework review DIR")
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


def settle(
    room: Classroom,
    book: Book,
    number: int,
    *,
    student: str | None = None,
    accept: bool = False,
    accept_rerun: bool = False,
    score: float | None = None,
    ignore: bool = False,
    reopen: bool = False,
) -> str:
    """Record a decision about a file, mark again those whom it touches, and say what was done."""
    if not 1 <= number <= len(room.files):
        raise ValueError(f"There is no file {number}. review.csv gives each file's number.")
    if score is not None and not 0 <= score <= room.out_of:
        raise ValueError(f"The score must lie between 0 and {room.out_of:g}.")
    file = room.files[number - 1]
    if accept_rerun and not room.rerun(file).exists():
        raise ValueError(f"File {number} has not been rerun.")
    catch_up(room, book)
    before = claim(file, room.roster).student
    file.ignored = ignore
    if reopen:
        file.given_to, file.waived, file.prefer_rerun, file.score = None, [], False, None
    if student:
        file.given_to = room.roster.require(student).id
        file.waived = sorted({*file.waived, "mistyped", "other's ID"})
    owner = claim(file, room.roster).student
    displaced = []
    if accept or accept_rerun or score is not None:
        if owner is None:
            raise ValueError(f"Say whose file {number} is as well, with --student ID.")
        file.score, file.prefer_rerun = score, accept_rerun
        displaced = _make_count(room, owner, file)
    touched = list({one.id: one for one in (before, owner) if one}.values())
    room.save()
    mark_students(room, book, touched)
    note_up_to_date(room)
    fate = "is set aside" if ignore else f"is {owner.id}'s" if owner else "has no owner"
    return f"File {number} {fate}." + "".join(f" Set aside: {one.label}." for one in displaced)


def _make_count(room: Classroom, owner: Student, file: File) -> list[File]:
    """Waive the file's present doubts, and set the owner's other files aside."""
    doubts = assess(room, owner, [claim(file, room.roster)], ClassKeys(room)).doubts
    if file.score is None and "unreadable" in doubts:
        raise ValueError(
            f"File {file.number} cannot be marked. {doubts['unreadable']} "
            f"Use {REMEDIES['unreadable']}."
        )
    if file.score is None:
        file.waived = sorted({*file.waived, *doubts})
    others = [one.file for one in claims_by_student(room)[owner.id] if one.file is not file]
    for other in others:
        other.ignored = True
    return others


def _settle(file: File, remedy: str) -> str:
    return f"course homework settle DIR {file.number} {remedy}"
