"""The term so far: a gradebook of several class folders, and a page on who needs help with what."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from statistics import mean

from .auto_marks import catch_up
from .classroom import Classroom, opened
from .csv_files import csv_bytes
from .disk import write
from .grades import Grade, grades
from .lesson_copies import linked_lesson
from .rendering import render
from .roster import Roster, Student

LOW = 0.6  # a share of the points below which a student, or a lesson, needs attention
FALL = 0.2  # a fall from a student's own earlier share that is worth a word
MOST_MISTAKES = 12
SIGNATURE = b'<meta name="generator" content="course homework term">'


@dataclass(frozen=True)
class Homework:
    name: str
    title: str
    out_of: float
    is_over: bool  # work has come in, and any due date has passed


@dataclass(frozen=True)
class Entry:
    """One student's outcome on one homework."""

    homework: Homework
    status: str
    score: float | None
    late: bool

    @property
    def missed(self) -> bool:
        return self.status == "missing" and self.homework.is_over

    @property
    def share(self) -> float | None:
        return None if self.score is None else self.score / self.homework.out_of


@dataclass
class Record:
    """One student's term. What has no mark is left out of every share."""

    student: Student
    entries: dict[str, Entry] = field(default_factory=dict)
    earned: dict[int, float] = field(default_factory=lambda: defaultdict(float))  # by lesson
    possible: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    mistakes: Counter[tuple[str, int]] = field(default_factory=Counter)

    def add(self, homework: Homework, grade: Grade) -> None:
        self.entries[homework.name] = Entry(homework, grade.status, grade.score, bool(grade.late))
        self.mistakes.update(grade.mistakes.values())
        for task in grade.room.tasks:
            if (earned := grade.points(task.id)) is not None:
                self.earned[task.lesson] += earned
                self.possible[task.lesson] += task.points

    @property
    def marked(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.score is not None]

    @property
    def total(self) -> float | None:
        return float(sum(entry.score or 0 for entry in self.marked)) if self.marked else None

    @property
    def out_of(self) -> float | None:
        return sum(entry.homework.out_of for entry in self.marked) or None

    @property
    def share(self) -> float | None:
        return (self.total or 0) / self.out_of if self.out_of else None

    @property
    def missed(self) -> list[str]:
        return [name for name, entry in self.entries.items() if entry.missed]

    @property
    def by_lesson(self) -> dict[int, float]:
        return {lesson: self.earned[lesson] / self.possible[lesson] for lesson in self.possible}

    @property
    def weak_lessons(self) -> list[tuple[int, float]]:
        weak = [(lesson, share) for lesson, share in self.by_lesson.items() if share < LOW]
        return sorted(weak, key=lambda pair: pair[1])

    @property
    def worries(self) -> list[str]:
        """Why the student seems to be falling behind, if they do."""
        worries = [f"Nothing handed in for {', '.join(self.missed)}"] if self.missed else []
        if self.share is not None and self.share < LOW:
            worries.append(f"{self.share:.0%} of the points so far")
        shares = [entry.share or 0 for entry in self.marked]
        if len(shares) > 1 and shares[-1] <= mean(shares[:-1]) - FALL:
            latest = self.marked[-1].homework.name
            worries.append(f"Down to {shares[-1]:.0%} on {latest}, from {mean(shares[:-1]):.0%}")
        return worries


def write_term(folders: list[Path], out: Path) -> str:
    """Write gradebook.csv and term.html in `out`, and say what they hold."""
    book, page = out / "gradebook.csv", out / "term.html"
    if (book.exists() or page.exists()) and not (page.exists() and SIGNATURE in page.read_bytes()):
        raise ValueError(f"That would overwrite files in {out} that this command did not write.")
    homeworks, records = _gather(folders)
    behind = sorted((one for one in records if one.worries), key=_urgency)
    write(page, _page(homeworks, records, behind, out))
    write(book, _gradebook(homeworks, records))
    return (
        f"Homeworks: {len(homeworks)}. Students: {len(records)}. Falling behind: {len(behind)}.\n"
        f"Gradebook: {book}\nPage: {page}"
    )


def _gather(folders: list[Path]) -> tuple[list[Homework], list[Record]]:
    """Folders with the same homework number, such as two sections', share a column."""
    homeworks: dict[int, Homework] = {}
    records: dict[str, Record] = {}
    roster = Roster([])
    for folder in dict.fromkeys(folder.resolve() for folder in folders):
        with opened(folder) as room:
            catch_up(room)
            homework = _homework(room)
            homeworks.setdefault(room.plan.number, homework)
            listed = list(map(_without_moodle, room.roster.students))
            known, roster = roster.pair(listed), roster.joined_by(listed)
            for grade, earlier, new in zip(grades(room), known, listed):
                student = earlier or new
                record = records.setdefault(student.id, Record(student))
                other = record.entries.get(homework.name)
                if other and other.status != "missing" and grade.status != "missing":
                    raise ValueError(
                        f"{student.id} has work for {homework.name} in {folder} and in another "
                        "folder. Leave one out, or set one file aside with `settle --ignore`."
                    )
                if not other or other.status == "missing":
                    record.add(homework, grade)
    ordered = [homeworks[number] for number in sorted(homeworks)]
    for record in records.values():
        record.entries = {
            h.name: record.entries[h.name] for h in ordered if h.name in record.entries
        }
    return ordered, list(records.values())


def _homework(room: Classroom) -> Homework:
    due = room.plan.due
    is_over = bool(room.files) and (due is None or due < datetime.now(due.tzinfo))
    return Homework(f"homework{room.plan.number}", room.title, room.out_of, is_over)


def _without_moodle(student: Student) -> Student:
    """Moodle's participant numbers hold for one assignment only."""
    return replace(student, accounts=[a for a in student.accounts if not a.startswith("moodle:")])


def _urgency(record: Record) -> tuple[int, float]:
    return -len(record.missed), record.share or 0


def _gradebook(homeworks: list[Homework], records: list[Record]) -> bytes:
    names = [homework.name for homework in homeworks]
    totals = ["total", "out_of", "percent", "missing", "not_marked", "late"]
    rows: list[list[object]] = [["student_id", "name", "section", *names, *totals]]
    for one in records:
        entries = one.entries.values()
        rows.append(
            [
                *(one.student.id, one.student.name, one.student.section),
                *(one.entries[name].score if name in one.entries else None for name in names),
                *(one.total, one.out_of, None if one.share is None else round(100 * one.share, 1)),
                len(one.missed),
                sum(entry.status.startswith("needs") for entry in entries),
                sum(entry.late for entry in entries),
            ]
        )
    return csv_bytes(rows)


def _page(
    homeworks: list[Homework], records: list[Record], behind: list[Record], out: Path
) -> bytes:
    shares = defaultdict(list)
    for record in records:
        for lesson, share in record.by_lesson.items():
            shares[lesson].append(share)
    made = Counter(mistake for record in records for mistake in record.mistakes)
    repeated = Counter(m for record in records for m, times in record.mistakes.items() if times > 1)
    lessons = {*shares, *(lesson for _, lesson in made)}
    return render(
        "term.html",
        homeworks=homeworks,
        records=records,
        behind=behind,
        shares=dict(sorted(shares.items())),
        mistakes=[(*one, count, repeated[one]) for one, count in made.most_common(MOST_MISTAKES)],
        lessons={number: linked_lesson(out, number) for number in lessons},
        low=LOW,
        fall=FALL,
    )
