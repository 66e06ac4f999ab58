"""What an instructor can decide: about a file, about a student's total, and about a question."""

import math

from .borrowed_numbers import ClassKeys
from .classroom import Classroom, File
from .csv_files import points, signed
from .owners import claim, claims_by_student
from .review_list import REMEDIES
from .roster import Student
from .which_counts import choose


def settle(
    room: Classroom,
    number: int,
    *,
    student: str | None = None,
    accept: bool = False,
    accept_rerun: bool = False,
    score: float | None = None,
    ignore: bool = False,
    reopen: bool = False,
) -> str:
    """Record a decision about a file, and say what was done."""
    if not 1 <= number <= len(room.files):
        raise ValueError(f"There is no file {number}. review.csv gives each file's number.")
    if score is not None and not 0 <= score <= room.out_of:
        raise ValueError(f"The score must lie between 0 and {room.out_of:g}.")
    file = room.files[number - 1]
    if accept_rerun and not room.rerun(file).exists():
        raise ValueError(f"File {number} has not been rerun.")
    before = claim(file, room.roster).student
    file.ignored = ignore
    if reopen:
        file.given_to, file.waived, file.prefer_rerun, file.score = None, [], False, None
    if student:
        file.given_to = room.roster.require(student).id
        file.waived = sorted({*file.waived, "mistyped", "other's ID"})
    owner = claim(file, room.roster).student
    file.returned &= owner is before
    displaced = []
    if accept or accept_rerun or score is not None:
        if owner is None:
            raise ValueError(f"Say whose file {number} is as well, with --student ID.")
        file.score, file.score_out_of, file.prefer_rerun = score, room.out_of, accept_rerun
        displaced = _make_count(room, owner, file)
    room.save()
    fate = "is set aside" if ignore else f"is {owner.id}'s" if owner else "has no owner"
    return f"File {number} {fate}." + "".join(f" Set aside: {one.label}." for one in displaced)


def adjust(room: Classroom, student_id: str, change: float, reason: str) -> str:
    """Keep a penalty or bonus, in place of any with the same reason, and say what was done."""
    student, reason = room.roster.require(student_id), " ".join(reason.split())
    if not reason:
        raise ValueError("Give a reason. The student will read it in their feedback.")
    if not (math.isfinite(change) and abs(change) <= room.out_of):
        raise ValueError(f"The points must lie between -{room.out_of:g} and {room.out_of:g}.")
    query = "SELECT reason, points FROM adjustments WHERE student = ? ORDER BY rowid"
    if change:
        room.store.put("adjustments", [(student.id, reason, change)])
    elif reason in dict(room.store.rows(query, student.id)):
        room.store.rows(
            "DELETE FROM adjustments WHERE student = ? AND reason = ?", student.id, reason
        )
    else:
        raise ValueError(f"0 takes an adjustment away, but {student.id} has none for {reason!r}.")
    kept = [f"{signed(size)} ({why})" for why, size in room.store.rows(query, student.id)]
    return f"Adjustments for {student.id}: {', '.join(kept) or 'none'}."


def void(room: Classroom, question: str, reason: str, undo: bool) -> str:
    """Take a question out of everyone's total, or put it back, and say what was done."""
    ids = [task.id for task in room.plan.tasks]
    if question not in ids:
        raise ValueError(f"There is no question {question!r}. They are {', '.join(ids)}.")
    if undo:
        room.voided.pop(question, None)
    else:
        room.voided[question] = " ".join(reason.split())
    if not room.tasks:
        raise ValueError("That would leave no question.")
    room.save()
    fate = "counts again" if undo else "is void"
    return f"{question} {fate}. The homework is out of {points(room.out_of)}."


def _make_count(room: Classroom, owner: Student, file: File) -> list[File]:
    """Waive the file's present doubts, and set the owner's other files aside."""
    doubts = choose(room, owner, [claim(file, room.roster)], ClassKeys(room)).attempt.doubts
    if file.score is None and "unreadable" in doubts:
        raise ValueError(
            f"File {file.number} cannot be marked. {doubts['unreadable']} "
            f"Use {REMEDIES['unreadable']}."
        )
    if file.score is None:
        file.waived = sorted({*file.waived, *doubts})
    others = [one.file for one in claims_by_student(room)[owner.id] if one.file is not file]
    for other in others:
        file.returned |= other.returned  # so that yet another resubmission waits too
        other.ignored = True
    return others
