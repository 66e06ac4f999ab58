"""An assistant's share of the marking, as one file that goes to their laptop and comes back."""

import re
import zlib
from pathlib import Path

from .classroom import Classroom
from .grades import Grade, grades
from .hand_marks import HandMark, history, question_marks, save_marks
from .roster import Student
from .store import new_store, open_store


def write_share(
    room: Classroom,
    path: Path,
    marker: str,
    questions: list[str] | None,
    sections: list[str] | None,
    part: str | None,
) -> str:
    """Copy the chosen answers, with the marks given so far, and say what the share holds."""
    if path.exists():
        raise ValueError(f"{path} exists already, and may hold marks. Give another name.")
    asked = _chosen_questions(room, questions)
    students = {student.id for student in _part(_in_sections(room, sections), part)}
    chosen = [grade for grade in grades(room) if grade.marks and grade.student.id in students]
    if not chosen:
        raise ValueError("That share would be empty: none of its students has marked work.")
    with new_store(path) as share:
        listed = [one for one in room.store.setting("questions") if one["id"] in asked]
        share.set(identity=room.store.setting("identity"), title=room.title)
        share.set(marker=marker, questions=listed)
        for place, grade in enumerate(chosen):
            student = grade.student
            share.put("students", [(place, student.id, vars(Student(student.id, student.name)))])
            share.put("notebooks", [(student.id, _notebook(grade))])
            for table in ("auto_marks", "exhibits", "hand_marks"):
                query = f"SELECT * FROM {table} WHERE student = ? AND question = ?"
                for question in asked:
                    share.put(table, room.store.rows(query, student.id, question))
    waiting = sum(question in asked for grade in chosen for question in grade.waiting)
    return (
        f"Wrote {path} for {marker}: {', '.join(asked)} of {len(chosen)} students, with {waiting} "
        f"answers to mark.\nThey run `course homework review {path.name}`, and send the file back."
    )


def merge(room: Classroom, path: Path) -> str:
    """Add the marks that the class lacks, and say what came. A second merge adds nothing."""
    if not path.is_file():
        raise ValueError(f"There is no file {path}. Give the share that the assistant sent back.")
    with open_store(path) as share:
        if share.setting("identity") != room.store.setting("identity"):
            raise ValueError(f"{path} is a share of another class folder, not of {room.folder}.")
        theirs = history(share)
    out_of = {task.id: task.points for task in room.plan.tasks}
    with room.store.transaction():
        known = {mark.id for mark in history(room.store)}
        new = [mark for mark in theirs if mark.id not in known]
        if not all(_is_sound(mark, room, out_of) for mark in new):
            raise ValueError(f"{path} holds a mark that the page could not have given.")
        save_marks(room.store, new)

    answers = {(mark.student, mark.question, mark.answer) for mark in new}
    present = [mark for mark in question_marks(room.store, out_of) if mark.auto[:3] in answers]
    said = f"{path}: new marks on {len(answers)} answers."
    if clashes := sum(mark.clash for mark in present):
        said += f" Clashes with another marker: {clashes}."
    if stale := len(answers) - len(present):
        said += f" On answers that no longer count, and so kept but not used: {stale}."
    return said


def _chosen_questions(room: Classroom, questions: list[str] | None) -> list[str]:
    ids = [task.id for task in room.tasks]
    wanted = re.findall(r"[^\s,]+", " ".join(questions or ids))
    for question in wanted:
        if question not in ids:
            raise ValueError(
                f"There is no question {question!r} to mark. They are {', '.join(ids)}."
            )
    return [question for question in ids if question in wanted]


def _in_sections(room: Classroom, sections: list[str] | None) -> list[Student]:
    if not sections:
        return room.roster.students
    known = {one.section.casefold(): one.section for one in room.roster.students if one.section}
    for section in sections:
        if section.casefold() not in known:
            raise ValueError(
                f"The roster has no section {section!r}. Its sections are: "
                f"{', '.join(map(repr, known.values())) or 'none; `roster` can add them'}."
            )
    wanted = {section.casefold() for section in sections}
    return [one for one in room.roster.students if one.section.casefold() in wanted]


def _part(students: list[Student], part: str | None) -> list[Student]:
    """Every nth student, so that one who joins late moves nobody to another part."""
    found = re.fullmatch(r"(\d+)/(\d+)", part or "1/1")
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise ValueError("Give --part as in 2/3, for the second of three equal parts.")
    return students[int(found[1]) - 1 :: int(found[2])]


def _notebook(grade: Grade) -> bytes:
    assert grade.file
    return zlib.compress(grade.room.received(grade.file).read_bytes())


def _is_sound(mark: HandMark, room: Classroom, out_of: dict[str, float]) -> bool:
    texts = (mark.id, mark.student, mark.answer, mark.comment, mark.marker, mark.given_at)
    return (
        all(isinstance(text, str) for text in texts)
        and all(isinstance(each, list) for each in (mark.ticks, mark.replaces))
        and room.roster.find(mark.student) is not None
        and mark.question in out_of
        and isinstance(mark.points, float | None)
        and 0 <= (mark.points or 0) <= out_of[mark.question]
    )
