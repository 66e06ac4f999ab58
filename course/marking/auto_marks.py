"""A run of automatic marking. It stores only what could be worked out again."""

import hashlib
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from course.homework.records import Answer
from course.questions.problems import RUBRIC_LINE, Question
from course.questions.scoring import Mark

from .attempts import Attempt, answer_digest
from .borrowed_numbers import ClassKeys
from .classroom import Classroom
from .disk import write
from .exhibits import Exhibit, encode, shorten, shown
from .grades import Result
from .hand_marks import AutoMark
from .likeness import phrases_of
from .owners import Claim, claims_by_student
from .progress import progress
from .roster import Student
from .which_counts import choose

AT_A_TIME = 25  # students stored in one step; the marking page can save between steps
TABLES = ["results", "auto_marks", "exhibits", "phrases"]

Rows = dict[str, list[tuple[Any, ...]]]  # by table


def catch_up(room: Classroom) -> None:
    """Mark each student whose files, decisions or questions have changed since it was done."""
    claims, keys, store = claims_by_student(room), ClassKeys(room), room.store
    questions = [
        {name: getattr(task, name) for name in ("id", "title", "kind", "points")}
        for task in room.tasks
    ]
    if store.setting("questions") != questions or store.setting("title") != room.title:
        store.set(title=room.title, questions=questions)

    done, shared = dict(store.rows("SELECT student, basis FROM results")), _class_basis(room)
    bases = {one.id: _basis(room, shared, claims.get(one.id, [])) for one in room.roster.students}
    stale = [one for one in room.roster.students if done.get(one.id) != bases[one.id]]
    marked = (
        (one.id, _mark(room, one, claims.get(one.id, []), keys, bases[one.id]))
        for one in progress(stale, "Marking", "student")
    )
    while step := list(islice(marked, AT_A_TIME)):
        with store.transaction():
            for student_id, rows in step:
                for table in TABLES:
                    store.rows(f"DELETE FROM {table} WHERE student = ?", student_id)
                    store.put(table, rows.get(table, []))


def mark_afresh(room: Classroom) -> None:
    """Have the next `catch_up` mark everyone."""
    room.store.rows("UPDATE results SET basis = ''")


def rerun_files(room: Classroom, **limits: Any) -> None:
    """Run each notebook that has not yet been run to its end, and keep what it gave."""
    from course.homework.rerun import rerun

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
        kept = {"stopped": run.stopped, "notebook": run.notebook}
        write(todo[run.path], json.dumps(kept).encode())


def _class_basis(room: Classroom) -> str:
    """A digest of what everyone's marks rest on: the plan, and who goes by which ID."""
    digest = hashlib.sha256(ascii([(s.id, s.other_ids) for s in room.roster.students]).encode())
    for path in sorted((room.folder / "plan").rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _basis(room: Classroom, shared: str, claims: list[Claim]) -> str:
    files = [(one.file, one.label, one.sure, room.rerun(one.file).exists()) for one in claims]
    return hashlib.sha256(ascii((shared, files)).encode()).hexdigest()[:16]


def _mark(
    room: Classroom, student: Student, claims: list[Claim], keys: ClassKeys, basis: str
) -> Rows:
    if not claims:
        return {"results": [(student.id, basis, vars(Result()))]}
    choice = choose(room, student, claims, keys)
    work = choice.attempt
    result = Result(work.file.number, work.doubts, work.notes, choice.late, choice.waiting)
    rows: Rows = {}
    if work.problem:
        phrases, result.like_worked = phrases_of(work.problem, work.answers)
        rows["phrases"] = [(student.id, part, hashes) for part, hashes in phrases.items()]
    if not work.doubts and work.file.score is None:
        rows["auto_marks"] = [_auto_mark(student, *each) for each in _questions(work)]
        rows["exhibits"] = [
            (student.id, question.id, vars(_exhibit(question, answer, mark)))
            for question, answer, mark in _questions(work)
        ]
    return rows | {"results": [(student.id, basis, vars(result))]}


def _questions(work: Attempt) -> Iterator[tuple[Question, Answer | None, Mark]]:
    assert work.problem
    for question, mark in zip(work.problem.questions, work.marks):
        yield question, work.answers.get(question.id), mark


def _auto_mark(student: Student, question: Question, answer: Answer | None, mark: Mark) -> AutoMark:
    return AutoMark(
        student=student.id,
        question=question.id,
        answer=answer_digest(answer),
        points=mark.points,
        outcome=mark.outcome,
        message=mark.message,
        mistake=mark.mistake.name if mark.mistake else "",
        lesson=mark.mistake.lesson if mark.mistake else question.lesson,
    )


def _exhibit(question: Question, answer: Answer | None, mark: Mark) -> Exhibit:
    answer = answer or Answer("unrecorded")
    is_essay = question.kind == "written" and answer.state == "given"
    # Drawing is slow, and nobody needs the question's picture beside a right answer.
    picture = question.picture if mark.outcome != "right" else None
    return Exhibit(
        prompt=question.prompt,
        picture=encode(picture.png()) if picture else "",
        picture_alt=picture.alt if picture else "",
        code="" if is_essay else shorten(answer.source),
        value=shorten(shown(answer)),
        plot=encode(answer.png),
        note=answer.note,
        rubric=list(question.rubric),
        guide=RUBRIC_LINE.sub("", question.guide).strip(),
        key=shown(Answer("given", np.ravel(question.key.value).tolist())) if question.key else "",
    )
