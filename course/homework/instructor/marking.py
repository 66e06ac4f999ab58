"""A run of marking. Each student is stored whole before the next is begun."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..records import Answer
from ..rerun import rerun
from .assessment import Assessment, assess
from .classroom import Classroom, write, write_json
from .copying import ClassKeys
from .gradebook import Book
from .owners import Claim, claims_by_student
from .pages import marked_notebook
from .progress import progress
from .results import Result
from .roster import Student


def mark_students(room: Classroom, book: Book, students: Iterable[Student]) -> None:
    """Mark these students' files. If this is cut short, `catch_up` finishes it."""
    claims, keys = claims_by_student(room), ClassKeys(room)
    for student in progress(students, "Marking", "student"):
        _mark_student(room, book, student, claims.get(student.id, []), keys)


def catch_up(room: Classroom, book: Book) -> None:
    """Mark everyone, if the files, the roster or the questions have changed since it was done."""
    if not _stamp(room).exists() or _stamp(room).read_text() != _state(room):
        mark_students(room, book, room.roster.students)
        note_up_to_date(room)


def note_up_to_date(room: Classroom) -> None:
    write(_stamp(room), _state(room).encode())


def note_out_of_date(room: Classroom) -> None:
    _stamp(room).unlink(missing_ok=True)


def rerun_files(room: Classroom, **limits: Any) -> None:
    """Run each notebook that has not yet been run to its end, and keep what it gave."""

    def finished(path: Path) -> bool:
        return path.exists() and not json.loads(path.read_bytes())["stopped"]

    todo = {
        room.received(file): room.rerun(file)
        for file in room.files
        if not (file.fault or file.ignored or finished(room.rerun(file)))
    }
    private = {room.folder.resolve(), *(Path(file.source) for file in room.files)}
    runs = rerun(todo, hidden=list(filter(Path.exists, private)), **limits)
    for run in progress(runs, "Rerunning", "notebook", len(todo)):
        write_json(todo[run.path], {"stopped": run.stopped, "notebook": run.notebook})


def _stamp(room: Classroom) -> Path:
    return room.folder / "results" / ".up-to-date"


def _state(room: Classroom) -> str:
    paths = [room.folder / "class.json", room.folder / "questions.py"]
    return hashlib.sha256(b"".join(p.read_bytes() for p in paths if p.exists())).hexdigest()


def _mark_student(
    room: Classroom, book: Book, student: Student, claims: list[Claim], keys: ClassKeys
) -> None:
    result = Result(seen=Result.load(room, student).seen)
    work = assess(room, student, claims, keys) if claims else None
    if work:
        result.file, result.doubts, result.notes = work.claim.file.number, work.doubts, work.notes
    if work and not work.doubts and work.claim.file.score is None:
        _record(room, book, student, work, result)
    else:
        room.marked(student).unlink(missing_ok=True)
    if work or room.result(student).exists():
        result.save(room, student)


def _record(
    room: Classroom, book: Book, student: Student, work: Assessment, result: Result
) -> None:
    assert work.problem
    questions = work.problem.questions
    seen = {question.id: _digest(work.answers.get(question.id)) for question in questions}
    book.record(student, work.marks, [q for q in seen if result.seen.get(q, seen[q]) != seen[q]])
    write_json(room.marked(student), marked_notebook(questions, work))
    result.seen = seen
    for question, mark in zip(questions, work.marks):
        if mark.outcome == "review":
            result.unsure[question.id] = mark.message
        elif mark.mistake:
            result.mistakes[question.id] = mark.mistake.name, mark.mistake.lesson
        elif mark.outcome == "mistake":
            result.mistakes[question.id] = f"“{mark.message}”", question.lesson


def _digest(answer: Answer | None) -> str:
    if answer is None:
        return ""
    what = answer.value or answer.png or answer.source
    return hashlib.sha256(ascii((what, answer.digest)).encode()).hexdigest()[:16]
