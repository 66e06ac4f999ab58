"""Upgrades a class folder of format 1, whose marks are in nbgrader's gradebook."""

import json
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from course.questions.plans import stock_plan

from .auto_marks import catch_up
from .classroom import STORE, Classroom, File, furnish
from .csv_files import points
from .grades import grades
from .hand_marks import HandMark, new_mark, save_marks
from .roster import Roster, Student

ORIGINAL = "format1"
RETIRED = ["gradebook.db", "questions.py", "results", "autograded"]
MARKER = "formgrader"  # it recorded neither who gave a mark nor when
GRADES = """
SELECT submission.student_id AS student, cell.name AS question, grade.*, comment.manual_comment
FROM grade
JOIN base_cell AS cell ON cell.id = grade.cell_id
JOIN submitted_notebook AS notebook ON notebook.id = grade.notebook_id
JOIN submitted_assignment AS submission ON submission.id = notebook.assignment_id
LEFT JOIN base_cell AS twin ON twin.name = cell.name AND twin.type = 'SolutionCell'
LEFT JOIN comment ON comment.cell_id = twin.id AND comment.notebook_id = grade.notebook_id
"""


def upgrade(folder: Path, label: dict[str, Any]) -> None:
    """Until its last step the folder is still of format 1, so an interruption loses nothing."""
    try:
        roster = Roster([Student(**student) for student in label["students"]])
        files = [File(**file) for file in label["files"]]
        number = label["homework"]
    except (KeyError, TypeError) as fault:
        path = folder / "class.json"
        raise ValueError(f"{path} is damaged ({fault!r}). Restore it from a copy.") from None
    questions = folder / "questions.py"
    plan = stock_plan(number, questions if questions.exists() else None)
    old_marks = _read_gradebook(folder)

    _keep_original(folder)
    with furnish(folder, plan, label["class_code"]) as room:
        room.roster = roster
        room.files = [replace(file, score_out_of=plan.out_of) for file in files]
        for student in roster.students:
            save_marks(room.store, _hand_marks(folder, student, old_marks.get(student.key, [])))
        catch_up(room)
        changes = list(_changes(room, old_marks))
    for path in (folder / name for name in RETIRED):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)

    kept = f"Brought {folder} to the present format. The original is in {folder / ORIGINAL}."
    print(kept, *changes, sep="\n", file=sys.stderr)


def _read_gradebook(folder: Path) -> dict[str, list[sqlite3.Row]]:
    """Each student's rows, by the form of their ID that was used there."""
    path = folder / "gradebook.db"
    if not path.exists():
        if any((folder / "results").glob("*.json")):
            raise ValueError(
                f"{path} is missing, with any marks given by hand. Restore it, or delete "
                f"{folder / 'results'} to go on without them."
            )
        return {}
    rows: dict[str, list[sqlite3.Row]] = {}
    try:
        with closing(sqlite3.connect(path)) as database:
            database.row_factory = sqlite3.Row
            for row in database.execute(GRADES):
                rows.setdefault(row["student"], []).append(row)
    except sqlite3.DatabaseError as fault:
        raise ValueError(f"{path} cannot be used: {fault}.") from None
    return rows


def _keep_original(folder: Path) -> None:
    copy = folder / ORIGINAL
    # An interrupted upgrade may have left some of these.
    ours = {ORIGINAL, STORE, "plan", ".lock", ".lock-journal"}
    shutil.copytree(
        folder, copy, ignore=lambda at, _: ours if Path(at) == folder else (), dirs_exist_ok=True
    )


def _result(folder: Path, student: Student) -> dict[str, Any]:
    path = folder / "results" / f"{student.key}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def _hand_marks(folder: Path, student: Student, rows: list[sqlite3.Row]) -> Iterator[HandMark]:
    seen = _result(folder, student).get("seen", {})
    for row in rows:
        by_hand = row["manual_score"] is not None
        given = _score(row) if by_hand or row["extra_credit"] else None
        comment = "\n".join((row["manual_comment"] or "").strip().splitlines())
        if given is None and not comment:
            continue
        # A mark that was waiting to be confirmed belongs to an answer that has been replaced.
        is_stale = by_hand and row["needs_manual_grade"]
        answer = "earlier" if is_stale else seen.get(row["question"], "earlier")
        about = student.id, row["question"], answer
        yield replace(new_mark(about, given, comment, MARKER), given_at="")


def _score(row: sqlite3.Row) -> float | None:
    base = row["auto_score"] if row["manual_score"] is None else row["manual_score"]
    return None if base is None else base + (row["extra_credit"] or 0)


def _changes(room: Classroom, old_marks: dict[str, list[sqlite3.Row]]) -> Iterator[str]:
    """A line for each student whom the present rules mark differently."""
    for grade in grades(room):
        result = _result(room.folder, grade.student)
        if not result.get("file") or result["doubts"]:
            continue
        if room.files[result["file"] - 1].score is not None:
            continue
        if not grade.marks:
            yield f"  {grade.student.id} had marks, and is now on the review list."
            continue
        for row in old_marks.get(grade.student.key, []):
            before = None if row["needs_manual_grade"] else _score(row)
            now = grade.points(row["question"])
            if before is not None and before != now:
                outcome = "needs your mark" if now is None else f"has {points(now)}"
                where = f"{grade.student.id}, {row['question']}"
                yield f"  {where} had {points(before)}, and now {outcome}."
