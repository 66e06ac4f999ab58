"""Where each student stands: the last run of marking, read together with the gradebook."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Literal

from course.questions.plan import Entry as Task

from .classroom import Classroom, File, write_json
from .gradebook import Book, Entry
from .roster import Student

Status = Literal["marked", "needs_marking", "needs_review", "missing"]


@dataclass
class Result:
    """What marking found for one student. The marks themselves are in the gradebook."""

    file: int | None = None
    doubts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unsure: dict[str, str] = field(default_factory=dict)  # why a question has no automatic mark
    mistakes: dict[str, tuple[str, int]] = field(default_factory=dict)  # name and lesson
    seen: dict[str, str] = field(default_factory=dict)  # a digest of each answer last marked

    @classmethod
    def load(cls, room: Classroom, student: Student) -> "Result":
        path = room.result(student)
        return cls(**json.loads(path.read_bytes())) if path.exists() else cls()

    def save(self, room: Classroom, student: Student) -> None:
        write_json(room.result(student), asdict(self))


@dataclass(frozen=True)
class Standing:
    """A student's marks. Whatever is not known is None, never 0."""

    student: Student
    file: File | None
    result: Result
    entries: dict[str, Entry]  # empty unless the file was marked question by question
    tasks: list[Task]

    @property
    def status(self) -> Status:
        if self.file is None:
            return "missing"
        if self.score is not None:
            return "marked"
        return "needs_marking" if self.entries else "needs_review"

    def points(self, question: str) -> float | None:
        return self.entries[question].points if self.entries else None

    @property
    def waiting(self) -> list[str]:
        return [question for question, entry in self.entries.items() if entry.points is None]

    @property
    def score(self) -> float | None:
        if self.file and self.file.score is not None:
            return self.file.score
        return self.so_far if self.entries and not self.waiting else None

    @property
    def so_far(self) -> float:
        return float(sum(entry.points or 0 for entry in self.entries.values()))

    @property
    def auto_score(self) -> float | None:
        """The points earned so far on the automatic questions."""
        marks = [self.points(task.id) for task in self.tasks if task.kind == "auto"]
        earned = float(sum(filter(None, marks)))
        return earned if earned or None not in marks else None


def standings(room: Classroom, book: Book) -> Iterator[Standing]:
    """Every student on the roster, in its order."""
    for student in room.roster.students:
        result = Result.load(room, student)
        file = room.files[result.file - 1] if result.file else None
        by_question = file and file.score is None and not result.doubts
        entries = book.entries(student) if by_question else {}
        ordered = {task.id: entries[task.id] for task in room.tasks if entries}
        yield Standing(student, file, result, ordered, room.tasks)
