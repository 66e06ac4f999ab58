"""Where each student stands: the automatic marks, the hand marks and the decisions together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from .classroom import Classroom, File
from .hand_marks import QuestionMark, question_marks
from .roster import Student

Status = Literal["marked", "needs_marking", "needs_review", "missing"]
Way = Literal["grade", "feedback"]


@dataclass
class Result:
    """What automatic marking found for one student, apart from the questions' marks."""

    file: int | None = None
    doubts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    late: bool = False
    waiting: tuple[int, str] | None = None  # a later file that needs a decision, and why
    like_worked: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Grade:
    """A student's marks. Whatever is not known is None, never 0."""

    room: Classroom
    student: Student
    file: File | None
    result: Result
    marks: dict[str, QuestionMark]  # empty unless the file was marked question by question
    adjustments: dict[str, float]  # by reason

    @property
    def status(self) -> Status:
        if self.file is None:
            return "missing"
        if self.score is not None:
            return "marked"
        return "needs_marking" if self.marks else "needs_review"

    @property
    def late(self) -> str:
        """The LMS's word that the work was late, with by how much if it says."""
        return (self.student.late or "late" * self.result.late) if self.file else ""

    def points(self, question: str) -> float | None:
        return self.marks[question].points if question in self.marks else None

    @cached_property
    def waiting(self) -> list[str]:
        return [question for question, mark in self.marks.items() if mark.points is None]

    @property
    def so_far(self) -> float:
        return float(sum(mark.points or 0 for mark in self.marks.values()))

    @property
    def earned(self) -> float | None:
        """The total before any adjustment."""
        if self.file and self.file.score is not None:
            # A total keeps its share of the whole if a question is voided afterwards.
            out_of = self.room.out_of
            return round(self.file.score * out_of / (self.file.score_out_of or out_of), 4)
        return self.so_far if self.marks and not self.waiting else None

    @property
    def adjustment(self) -> float | None:
        return float(sum(self.adjustments.values())) if self.adjustments else None

    @cached_property
    def score(self) -> float | None:
        if self.earned is None:
            return None
        return round(max(self.earned + (self.adjustment or 0), 0.0), 4)

    @property
    def auto_marks(self) -> list[float | None]:
        return [self.points(task.id) for task in self.room.tasks if task.kind == "auto"]

    @property
    def auto_score(self) -> float | None:
        """The points earned so far on the automatic questions."""
        earned = float(sum(filter(None, self.auto_marks)))
        return earned if self.marks and (earned or None not in self.auto_marks) else None

    @property
    def mistakes(self) -> dict[str, tuple[str, int]]:
        """The name and lesson of the known slip made on each question."""
        return {
            question: (mark.auto.mistake or f"“{mark.auto.message}”", mark.auto.lesson)
            for question, mark in self.marks.items()
            if mark.made_mistake
        }


def grades(room: Classroom) -> Iterator[Grade]:
    """Every student on the roster, in its order."""
    store, out_of = room.store, {task.id: task.points for task in room.tasks}
    for student in room.roster.students:
        result = Result(**store.value("SELECT record FROM results WHERE student = ?", student.id))
        file = room.files[result.file - 1] if result.file else None
        marks = question_marks(store, out_of, student=student.id)
        by_question = {mark.auto.question: mark for mark in marks}
        query = "SELECT reason, points FROM adjustments WHERE student = ? ORDER BY rowid"
        yield Grade(room, student, file, result, by_question, dict(store.rows(query, student.id)))


def note_sent(room: Classroom, way: Way, sent: Iterable[tuple[Grade, str]]) -> None:
    """Record that these have gone out, each with a digest of its feedback if it was that."""
    with room.store.transaction():
        for grade, digest in sent:
            assert grade.file
            grade.file.returned = True
            room.store.put("sent", [(grade.student.id, way, grade.score, digest)])
        room.save()


def feedback_sent(room: Classroom) -> dict[str, str]:
    """A digest of the feedback that each student was last sent."""
    return dict(room.store.rows("SELECT student, digest FROM sent WHERE way = 'feedback'"))


def out_of_date(grade: Grade) -> list[tuple[Way, float]]:
    """Each way in which the student was last sent another score, and that score."""
    query = "SELECT way, score FROM sent WHERE student = ? AND score NOT NULL ORDER BY way DESC"
    sent = grade.room.store.rows(query, grade.student.id)
    return [(way, score) for way, score in sent if score != grade.score]
