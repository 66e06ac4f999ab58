"""A class folder: one homework, set to one roster, and all that has come back."""

import json
import re
import secrets
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from course.questions.plan import Entry, Plan
from course.questions.plans import open_plan, plan_files
from course.questions.problems import Problem, problem

from .disk import write
from .roster import Roster, Student
from .store import FORMAT, Store, check_format, new_store, open_store

STORE = "marks.db"
PROBLEMS_KEPT = 500  # each is needed to mark its student, and to look for borrowed numbers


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
    again: int = 0  # the last run that brought it again

    given_to: str | None = None
    waived: list[str] = field(default_factory=list)
    prefer_rerun: bool = False
    score: float | None = None
    score_out_of: float | None = None
    ignored: bool = False
    returned: bool = False  # its student has been sent feedback or a grade

    @property
    def last_batch(self) -> int:
        return max(self.batch, self.again)

    @property
    def label(self) -> str:
        return f"file {self.number} ({self.name})"


class Classroom:
    """An open class folder."""

    def __init__(self, folder: Path, class_code: str, store: Store) -> None:
        self.folder, self.class_code, self.store = folder, class_code, store
        students = store.rows("SELECT record FROM students ORDER BY place")
        self.roster = Roster([Student(**record) for (record,) in students])
        files = store.rows("SELECT record FROM files ORDER BY number")
        self.files = [File(**record) for (record,) in files]
        self.voided: dict[str, str] = store.setting("voided") or {}  # the reason, by question

    def save(self) -> None:
        students = enumerate(self.roster.students)
        with self.store.transaction():
            self.store.put("students", ((at, one.id, vars(one)) for at, one in students))
            self.store.put("files", ((file.number, vars(file)) for file in self.files))
            self.store.set(voided=self.voided)

    @cached_property
    def plan(self) -> Plan:
        return open_plan(self.folder / "plan")

    @property
    def title(self) -> str:
        return f"Homework {self.plan.number}: {self.plan.title}"

    @property
    def tasks(self) -> list[Entry]:
        """The questions that count."""
        return [task for task in self.plan.tasks if task.id not in self.voided]

    @property
    def out_of(self) -> float:
        return float(sum(task.points for task in self.tasks))

    @property
    def auto_out_of(self) -> float:
        return float(sum(task.points for task in self.tasks if task.kind == "auto"))

    def problem(self, student_id: str, class_code: str | None = None) -> Problem:
        return self._problems(class_code or self.class_code, student_id)

    @cached_property
    def _problems(self) -> Callable[[str, str], Problem]:
        return lru_cache(PROBLEMS_KEPT)(partial(problem, self.plan))

    def received(self, file: File) -> Path:
        return self.folder / "received" / f"{file.number}.ipynb"

    def rerun(self, file: File) -> Path:
        return self.folder / "rerun" / f"{file.number}.json"


def create(folder: Path, plan: Plan, students: list[Student], class_code: str | None) -> Path:
    """Make a class folder, once all that it needs has been checked, and return its hand-out."""
    import nbformat

    from course.homework.notebooks import handout

    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty. Give each homework a new folder.")
    class_code = class_code or secrets.token_hex(3)
    if not re.fullmatch(r"[\w.-]{1,40}", class_code):
        raise ValueError("A class code is up to 40 letters, digits, dots and hyphens.")
    notebook = nbformat.writes(handout(plan, class_code)).encode()
    with furnish(folder, plan, class_code) as room:
        # A worksheet that is used before any work has come can only tell of another homework.
        room.roster = Roster([replace(student, late=None) for student in students])
        path = folder / "release" / f"homework{plan.number}.ipynb"
        write(path, notebook)
    return path


@contextmanager
def furnish(folder: Path, plan: Plan, class_code: str) -> Iterator[Classroom]:
    """A class with this plan and an empty store, to fill. class.json is written last."""
    copies = plan_files(plan)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, content in copies.items():
        write(folder / "plan" / name, content)
    with new_store(folder / STORE) as store:
        store.set(identity=secrets.token_hex(12))
        room = Classroom(folder, class_code, store)
        yield room
        room.save()
    label = {"format": FORMAT, "homework": plan.number, "class_code": class_code}
    write(folder / "class.json", json.dumps(label, indent=1).encode())


@contextmanager
def opened(folder: Path) -> Iterator[Classroom]:
    """The class, which no other command can change until the block ends. The page still can."""
    _label(folder)
    with _locked(folder):
        label = _label(folder)
        if label["format"] == 1:
            from .format1 import upgrade

            upgrade(folder, label)
        with open_store(folder / STORE) as store:
            yield Classroom(folder, label["class_code"], store)


def _label(folder: Path) -> dict[str, Any]:
    path = folder / "class.json"
    if not path.is_file():
        raise ValueError(f"{folder} is not a class folder. `course homework new` makes one.")
    try:
        label = json.loads(path.read_bytes())
        found = label["format"]
        if found in (1, FORMAT) and isinstance(label["class_code"], str):
            return label
    except (ValueError, KeyError, TypeError) as fault:
        raise ValueError(f"{path} is damaged ({fault!r}). Restore it from a copy.") from None
    check_format(folder, found)
    raise ValueError(f"{path} is damaged: it has no class code. Restore it from a copy.")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as fault:
        raise ValueError(
            f"{folder} cannot be written to ({fault.strerror}). Every command keeps it up to date, "
            "so make it writable, or work on a copy."
        ) from None
    try:
        # SQLite's lock works on every system, and goes when its process does.
        lock = sqlite3.connect(folder / ".lock", timeout=0)
    except sqlite3.OperationalError as fault:
        raise ValueError(f"{folder / '.lock'} cannot be used: {fault}.") from None
    with closing(lock):
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as fault:
            if fault.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise ValueError(
                    f"Another command is working on {folder}. Let it finish."
                ) from None
            raise ValueError(f"{folder} cannot be written to: {fault}.") from None
        yield
