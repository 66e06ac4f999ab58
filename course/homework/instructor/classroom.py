"""A class folder: one homework, set to one roster, and all that has come back."""

import json
import os
import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat

from course.questions.plan import Entry, Plan
from course.questions.plans import stock_plan
from course.questions.problems import Problem, problem

from ..notebooks import handout
from .roster import Roster, Student

FORMAT = 1


@dataclass
class File:
    """A file that was handed in, and what the instructor has decided about it."""

    number: int
    name: str
    source: str  # the folder or zip that it came in
    batch: int  # which run of `mark` brought it
    modified: float
    digest: str
    fault: str = ""  # why it cannot be read
    typed_ids: list[str] = field(default_factory=list)

    given_to: str | None = None
    waived: list[str] = field(default_factory=list)
    prefer_rerun: bool = False
    score: float | None = None
    ignored: bool = False

    @property
    def decided(self) -> bool:
        return bool(self.waived) or self.score is not None

    @property
    def label(self) -> str:
        return f"file {self.number} ({self.name})"


@dataclass
class Classroom:
    folder: Path
    homework: int
    class_code: str
    roster: Roster
    files: list[File]

    @classmethod
    def open(cls, folder: Path) -> "Classroom":
        path = folder / "class.json"
        if not path.is_file():
            raise ValueError(f"{folder} is not a class folder. `course homework new` makes one.")
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] == FORMAT:
                roster = Roster([Student(**student) for student in saved["students"]])
                files = [File(**file) for file in saved["files"]]
                return cls(folder, saved["homework"], saved["class_code"], roster, files)
        except (ValueError, KeyError, TypeError) as fault:
            raise ValueError(f"{path} is damaged ({fault!r}). Restore it from a copy.") from None
        raise ValueError(
            f"{folder} has format {saved['format']}, and this release of the course reads format "
            f"{FORMAT}. Upgrade the course."
        )

    def save(self) -> None:
        write_json(
            self.folder / "class.json",
            {
                "format": FORMAT,
                "homework": self.homework,
                "class_code": self.class_code,
                "students": [asdict(student) for student in self.roster.students],
                "files": [asdict(file) for file in self.files],
            },
        )

    @property
    def name(self) -> str:
        """The name of the assignment in the gradebook, and of its one notebook."""
        return f"homework{self.homework}"

    @property
    def handout(self) -> Path:
        return self.folder / "release" / f"{self.name}.ipynb"

    @cached_property
    def plan(self) -> Plan:
        path = self.folder / "questions.py"
        return stock_plan(self.homework, path if path.exists() else None)

    @cached_property
    def tasks(self) -> list[Entry]:
        return list(self.plan.tasks)

    @property
    def out_of(self) -> float:
        return float(sum(task.points for task in self.tasks))

    @property
    def auto_out_of(self) -> float:
        return float(sum(task.points for task in self.tasks if task.kind == "auto"))

    def problem(self, student_id: str, class_code: str | None = None) -> Problem:
        return problem(self.plan, class_code or self.class_code, student_id)

    def received(self, file: File) -> Path:
        return self.folder / "received" / f"{file.number}.ipynb"

    def rerun(self, file: File) -> Path:
        return self.folder / "rerun" / f"{file.number}.json"

    def result(self, student: Student) -> Path:
        return self.folder / "results" / f"{student.key}.json"

    def marked(self, student: Student) -> Path:
        """The notebook that formgrader shows, in the place where nbgrader looks for it."""
        return self.folder / "autograded" / student.key / self.name / f"{self.name}.ipynb"

    def feedback(self, student: Student) -> Path:
        return self.folder / "feedback" / f"{student.key}.html"

    def enrol(self, students: list[Student]) -> int:
        """Add those who are new, and return how many. Nobody is removed, and no ID changes."""
        new = []
        for student in students:
            if known := self.roster.match(student):
                known.name = student.name or known.name
                known.other_ids = sorted({*known.other_ids, student.id, *student.other_ids})
                known.accounts = sorted({*known.accounts, *student.accounts})
            else:
                new.append(student)
        self.roster = Roster(self.roster.students + new)
        return len(new)


def create(
    folder: Path,
    homework: int,
    students: list[Student],
    class_code: str | None = None,
    questions: Path | None = None,
) -> Classroom:
    """A new class folder. Nothing is written until all that it needs has been checked."""
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty. Give each homework a new folder.")
    class_code = class_code or secrets.token_hex(3)
    if not re.fullmatch(r"[\w.-]{1,40}", class_code):
        raise ValueError("A class code is up to 40 letters, digits, dots and hyphens.")
    notebook = handout(stock_plan(homework, questions), class_code)
    room = Classroom(folder, homework, class_code, Roster(students), [])
    write(room.handout, nbformat.writes(notebook).encode())
    if questions:
        write(folder / "questions.py", questions.read_bytes())
    room.save()
    return room


@contextmanager
def opened(folder: Path) -> Iterator[Classroom]:
    """The class, which no other command can change until the block ends."""
    Classroom.open(folder)
    # SQLite's lock works on every system, and goes when its process does.
    with closing(sqlite3.connect(folder / ".lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise ValueError(f"Another command is working on {folder}. Let it finish.") from None
        yield Classroom.open(folder)


def write(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that an interruption leaves the old one whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    os.replace(partial, path)


def write_json(path: Path, content: Any) -> None:
    write(path, json.dumps(content, indent=1).encode())
