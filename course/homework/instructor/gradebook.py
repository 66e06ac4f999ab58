"""Marks in nbgrader's own gradebook, which its formgrader page reads and writes."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR

from course.lessons import lesson_paths, lesson_title
from course.questions.scoring import Mark

from .classroom import Classroom
from .roster import Student


@dataclass(frozen=True)
class Entry:
    """A question's mark as it stands. `points` is None while it waits for a person."""

    points: float | None
    comment: str


class Book:
    """The gradebook of one class."""

    def __init__(self, room: Classroom, gradebook: api.Gradebook) -> None:
        self._name, self._gradebook, self._db = room.name, gradebook, gradebook.db
        where = room.name, room.name
        gradebook.update_or_create_assignment(room.name)
        notebook = gradebook.update_or_create_notebook(*where)
        known = {cell.name: cell.max_score for cell in notebook.grade_cells}
        if known.keys() - {task.id for task in room.tasks}:
            raise ValueError(
                "A question that has been marked is gone from questions.py. Restore it."
            )
        for task in room.tasks:
            if known.get(task.id) != task.points:
                kind = "code" if task.kind == "auto" else "markdown"
                gradebook.update_or_create_solution_cell(task.id, *where)
                gradebook.update_or_create_grade_cell(
                    task.id, *where, max_score=task.points, cell_type=kind
                )
        self._notebook = notebook.id
        self._grade_cells = {cell.id: cell.name for cell in notebook.grade_cells}
        self._comment_cells = {cell.id: cell.name for cell in notebook.solution_cells}
        self._assignment = notebook.assignment_id

    def record(self, student: Student, marks: list[Mark], changed: Collection[str]) -> None:
        """Store automatic marks. A hand mark stays, but must be confirmed if its answer changed."""
        # formgrader writes names into its page as they are.
        name = student.name.translate(str.maketrans("<>&", "‹›+")) or None
        self._db.merge(api.Student(id=student.key, last_name=name, first_name=student.key))
        notebook = self._submitted(student)
        if notebook is None:
            submission = api.SubmittedAssignment(
                assignment_id=self._assignment, student_id=student.key
            )
            notebook = api.new_uuid()
            self._db.add(
                api.SubmittedNotebook(
                    id=notebook, notebook_id=self._notebook, assignment=submission
                )
            )
        grades = self._rows(api.Grade, self._grade_cells, notebook)
        comments = self._rows(api.Comment, self._comment_cells, notebook)
        for mark in marks:
            grade = grades[mark.question]
            grade.auto_score = mark.points
            if grade.manual_score is None:
                grade.needs_manual_grade = mark.points is None
            elif mark.question in changed:
                grade.needs_manual_grade = True
            comments[mark.question].auto_comment = _comment(mark) or None
        self._db.add_all([*grades.values(), *comments.values()])
        self._db.commit()

    def entries(self, student: Student) -> dict[str, Entry]:
        """The student's marks, by question. A mark or comment given by hand comes first."""
        notebook = self._submitted(student) or ""
        comments = self._rows(api.Comment, self._comment_cells, notebook)
        return {
            question: Entry(
                None if grade.needs_manual_grade else grade.score,
                comments[question].manual_comment or comments[question].auto_comment or "",
            )
            for question, grade in self._rows(api.Grade, self._grade_cells, notebook).items()
        }

    def _submitted(self, student: Student) -> str | None:
        return self._db.scalar(
            sqlalchemy.select(api.SubmittedNotebook.id)
            .join(api.SubmittedAssignment)
            .where(
                api.SubmittedNotebook.notebook_id == self._notebook,
                api.SubmittedAssignment.assignment_id == self._assignment,
                api.SubmittedAssignment.student_id == student.key,
            )
        )

    def _rows(
        self, table: type[api.Base], cells: dict[str, str], notebook: str
    ) -> dict[str, api.Base]:
        """A submission's row for each question. One that it lacks is made, but not yet stored."""
        query = sqlalchemy.select(table).where(
            table.cell_id.in_(cells), table.notebook_id == notebook
        )
        rows = {row.cell_id: row for row in self._db.scalars(query)}
        return {
            question: rows.get(cell) or table(cell_id=cell, notebook_id=notebook)
            for cell, question in cells.items()
        }


@contextmanager
def open_book(room: Classroom) -> Iterator[Book]:
    path = room.folder / "gradebook.db"
    try:
        if not path.exists():
            if any((room.folder / "results").glob("*.json")):
                raise ValueError(
                    f"{path} is missing, with any marks given by hand. Restore it, or delete "
                    f"{room.folder / 'results'} and mark again."
                )
            _create(path)
        with closing(api.Gradebook(database_url(path))) as gradebook:
            yield Book(room, gradebook)
    except sqlalchemy.exc.DatabaseError as fault:
        raise ValueError(f"{path} cannot be used: {fault.orig}.") from None


def database_url(path: Path) -> str:
    return sqlalchemy.URL.create("sqlite", database=str(path.resolve())).render_as_string()


def lesson_name(number: int) -> str:
    return f"lesson {number}" + (f", {lesson_title(number)}" if number in lesson_paths() else "")


def _create(path: Path) -> None:
    # Left to itself nbgrader runs the `alembic` program, which need not be on the PATH.
    partial = path.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    engine = sqlalchemy.create_engine(database_url(partial))
    with engine.begin() as connection:
        api.Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    engine.dispose()
    partial.rename(path)


def _comment(mark: Mark) -> str:
    if mark.mistake is None:
        return mark.message
    return f"**{mark.mistake.name}.** {mark.message} See {lesson_name(mark.mistake.lesson)}."
