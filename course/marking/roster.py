"""Who is in the class, from a plain list or from a Canvas or Moodle export."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from course.questions.draw import same_id

from .csv_files import read_rows

MAX_STUDENTS = 10_000
MAX_KEY_LENGTH = 128
PLAIN_IDS = ["studentid", "studentnumber", "studentno"]
# Columns that name a student, the one that students are likeliest to know first.
OTHER_IDS = ["sisuserid", "idnumber", "sisloginid", "emailaddress", "email", "username"]
NAMES = ["student", "fullname", "name", "firstname", "lastname", "surname"]
PARTICIPANT = re.compile(r"[^\d@]+?(\d+)")
SECTIONS = ["section", "group", "groups", "gruppe"]
# What people type in a column that they have nothing for.
PLACEHOLDERS = {"", "na", "none", "null", "nan", "unknown", "tbd", "tba", "noemail"}
TEST_STUDENT = re.compile(r"[0-9a-f]{40}")  # its login in Canvas, since its name varies
# Moodle's Status, in English or German, such as "Submitted for grading - 2 days 3 hours late".
LATE = re.compile(r"\d.*\b(late|zu spät)\b")
SUBMITTED = re.compile(r"submitted for grading|zur bewertung abgegeben", re.IGNORECASE)
DAMAGED_NUMBER = re.compile(r"\d+[.,]0+|\d([.,]\d+)?E\+\d+", re.IGNORECASE)

Kind = Literal["plain", "canvas", "moodle", "moodle gradebook"]


@dataclass
class Student:
    """`accounts` are the numbers that an LMS gives the student, such as "canvas:101"."""

    id: str
    name: str = ""
    other_ids: list[str] = field(default_factory=list)
    accounts: list[str] = field(default_factory=list)
    section: str = ""
    late: str | None = None  # in Moodle's words; empty if on time, and None if it has not said

    @property
    def key(self) -> str:
        """The ID in a form that is safe as a file name and in a page."""
        return re.sub(r"^\.|\.$", "%2E", quote(self.id, safe="@"))


class Roster:
    """The students, found by any of the names that they go by."""

    def __init__(self, students: list[Student]) -> None:
        self.students = students
        self.by_id = {same_id(student.id): student for student in students}
        self._others: dict[str, list[Student]] = {}
        for student in students:
            words = _words(student.name)
            # Canvas puts the family name first, and Moodle puts it last.
            names = {"name:" + "".join(words[at:] + words[:at]) for at in range(len(words))}
            aliases = map(same_id, filter(_says_something, student.other_ids))
            for label in {*aliases, *student.accounts, *names}:
                self._others.setdefault(label, []).append(student)

    def find(self, label: str) -> Student | None:
        """The one student with this ID, login, address or account."""
        others = self._others.get(same_id(label), [])
        return self.by_id.get(same_id(label)) or (others[0] if len(others) == 1 else None)

    def named(self, name: str) -> Student | None:
        """The one student with this name."""
        return self.find("name:" + re.sub(r"\W", "", name))

    def pair(self, listed: list[Student]) -> list[Student | None]:
        """The student whom each row of another list stands for, or None for a stranger."""
        certain = [self._by_own_id(row) for row in listed]
        taken = {student.id for student in certain if student}
        uses = Counter(same_id(label) for row in listed for label in row.other_ids)

        def by_alias(row: Student) -> Student | None:
            # An address can be shared, so by itself it does not make two rows one person.
            labels = [label for label in row.other_ids if uses[same_id(label)] == 1]
            found = (known for known in map(self.find, labels) if known and known.id not in taken)
            return next((known for known in found if _seem_one(known, row)), None)

        return [known or by_alias(row) for known, row in zip(certain, listed)]

    def _by_own_id(self, row: Student) -> Student | None:
        """The student with this row's ID or account, or whose ID it holds in another column."""
        canvas = [account for account in row.accounts if account.startswith("canvas:")]
        found = [
            *map(self.find, [*canvas, row.id]),
            *(self.by_id.get(same_id(label)) for label in row.other_ids),
            # A participant's number holds for one assignment only, so it comes last.
            *map(self.find, row.accounts),
        ]
        return next(filter(None, found), None)

    def joined_by(self, listed: list[Student]) -> "Roster":
        """This roster with those who are new. Nobody is removed, and no ID changes."""
        pairs = list(zip(self.pair(listed), listed))
        for known, row in pairs:
            if known:
                _update(known, row)
        return Roster(self.students + [row for known, row in pairs if not known])

    def require(self, student_id: str) -> Student:
        if student := self.find(student_id):
            return student
        raise ValueError(
            f"{student_id!r} is not on the roster. `course homework roster` adds students."
        )


@dataclass
class Layout:
    """Where the students are in a sheet."""

    rows: list[list[str]]
    kind: Kind
    header: int
    id_columns: list[int]

    @property
    def titles(self) -> list[str]:
        return self.rows[self.header]

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def students(self) -> Iterator[tuple[int, Student]]:
        """Each student's row. The ID is empty where the row has none."""
        titles = list(map(plain_title, self.titles))
        names = [at for at, title in enumerate(titles) if title in NAMES]
        participants = titles.index("identifier") if "identifier" in titles else 0
        if self.kind == "moodle" and "identifier" not in titles:
            names = names or [1]  # in any language
        sections = [titles.index(title) for title in SECTIONS if title in titles]
        for row in range(self.header + 1, len(self.rows)):
            if not any(self.rows[row]) or self.rows[row] == self.titles:
                continue
            name = " ".join(self.cell(row, at) for at in names).strip()
            ids = self.ids(row)
            accounts = []
            if self.kind == "canvas":
                number = self.cell(row, titles.index("id"))
                if not number or _is_test_student(name, ids):
                    continue
                accounts = [f"canvas:{number.removesuffix('.0')}"]
            elif self.kind == "moodle" and (
                found := PARTICIPANT.fullmatch(self.cell(row, participants))
            ):
                accounts = [f"moodle:{found[1]}"]
            first, *others = list(dict.fromkeys(filter(None, ids))) or [""]
            if self.kind == "canvas":
                # Canvas's own number could pass for somebody else's student number.
                others = [other for other in others if other != number]
            elif self.kind == "plain" and not ids[0]:
                first = ""
            section = self.cell(row, sections[0]) if sections else ""
            yield row, Student(first, name, others, accounts, section, self._lateness(row))

    def ids(self, row: int) -> list[str]:
        """What the row holds in each column of IDs. Only a plain list's own can be such as `NA`."""
        ids = [_as_text(self.cell(row, at)) for at in self.id_columns]
        own = int(self.kind == "plain")
        return ids[:own] + [label if _says_something(label) else "" for label in ids[own:]]

    def status(self, row: int) -> str:
        """What Moodle's worksheet says of the submission."""
        titles = list(map(plain_title, self.titles))
        told = self.kind == "moodle" and "status" in titles
        return self.cell(row, titles.index("status")) if told else ""

    def _lateness(self, row: int) -> str | None:
        status = self.status(row)
        phrases = re.split(r" [-–—] ", status)
        return next(filter(LATE.search, phrases), "" if SUBMITTED.search(status) else None)


def plain_title(title: str) -> str:
    """A column's title without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", title.casefold())


def find_layout(rows: list[list[str]], id_column: str | None = None) -> Layout | None:
    """The header row, below any titles, and the columns that identify a student."""
    for header, row in enumerate(rows[:50]):
        titles = list(map(plain_title, row))
        below = [cells for cells in rows[header + 1 : header + 51] if any(cells)]
        columns = [titles.index(title) for title in PLAIN_IDS + OTHER_IDS if title in titles]
        kind: Kind = "plain"
        if {"student", "lastname"} & set(titles) and {"id", "section"} <= set(titles):
            kind, columns = "canvas", [*columns, titles.index("id")]
        elif _is_worksheet(titles, below):
            # Moodle's titles are in the site's language, but an address can be told by its look.
            addresses = [
                at for at in range(len(row)) if all("@" in "".join(c[at : at + 1]) for c in below)
            ]
            kind, columns = "moodle", columns or addresses[:1]
        elif "idnumber" in titles and not set(PLAIN_IDS) & set(titles):
            kind = "moodle gradebook"
        if id_column:
            if plain_title(id_column) in titles:
                return Layout(rows, kind, header, [titles.index(plain_title(id_column)), *columns])
        elif kind != "plain" or set(PLAIN_IDS) & set(titles):
            return Layout(rows, kind, header, columns)
    return None


def read_roster(path: Path, id_column: str | None = None) -> tuple[list[Student], str]:
    """The students in a file, and a sentence on which ID they are to type."""
    rows = read_rows(path)
    layout = find_layout(rows, id_column)
    if layout is None or not layout.id_columns:
        first = next((row for row in rows if any(row)), [])
        raise ValueError(
            f"{path} has no column {id_column or 'student_id'!r}; its first row is "
            f"{', '.join(first)[:200]!r}. Give the column of IDs that title, or name it with "
            "--id-column."
        )
    students: dict[str, Student] = {}
    used: dict[str, str] = {}
    for row, student in layout.students():
        if fault := _fault(student, students.setdefault(same_id(student.id), student)):
            raise ValueError(f"{path}, row {row + 1}: {fault}")
        if len(students) > MAX_STUDENTS:
            raise ValueError(f"{path} has more than {MAX_STUDENTS:,} students, the limit.")
        source = layout.id_columns[layout.ids(row).index(student.id)]
        used.setdefault(layout.titles[source], student.id)
    if not students:
        raise ValueError(f"{path} lists no students.")
    titles = [title for at in layout.id_columns if (title := layout.titles[at]) in used]
    kinds = [f"{title}, such as {used[title]}" for title in dict.fromkeys(titles)]
    return list(students.values()), f"Students type their {'; or failing that '.join(kinds)}."


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", same_id(name))


def _says_something(label: str) -> bool:
    return plain_title(label) not in PLACEHOLDERS


def _seem_one(known: Student, row: Student) -> bool:
    """Whether two who share a login or an address are one person, though their IDs differ."""
    if known.name and row.name:
        return sorted(_words(known.name)) == sorted(_words(row.name))
    return bool(known.accounts) != bool(row.accounts)  # an LMS has IDs of its own


def _update(known: Student, row: Student) -> None:
    known.name = row.name or known.name
    known.section = row.section or known.section
    known.late = known.late if row.late is None else row.late
    known.other_ids = sorted({*known.other_ids, row.id, *row.other_ids} - {known.id, ""})
    known.accounts = [one for one in known.accounts if one not in row.accounts] + row.accounts


def _is_test_student(name: str, ids: list[str]) -> bool:
    first = next(filter(None, ids), "")
    return sorted(_words(name)) == ["student", "test"] or bool(TEST_STUDENT.fullmatch(first))


def _is_worksheet(titles: list[str], below: list[list[str]]) -> bool:
    """Whether this is Moodle's grading worksheet, where every row starts "Participant 12"."""
    if titles[:1] == ["identifier"] or {"identifier", "maximumgrade"} <= set(titles):
        return True
    return (
        len(titles) >= 7
        and all(titles[:7])
        and not set(PLAIN_IDS) & set(titles)
        and len({re.sub(r"\d+$", "#", cells[0]) for cells in below}) == 1
        and bool(re.fullmatch(r"[^\d@]{3,}\d+", below[0][0]))
    )


def _as_text(cell: str) -> str:
    """An ID without the marks that people put round it to stop Excel from dropping zeros."""
    return re.sub(r"""^="(.*)"$|^'""", r"\1", cell).strip()


def _fault(student: Student, first: Student) -> str:
    if not student.id:
        return "there is no student ID. Fill it in, or delete the row."
    if (first.id, first.name) != (student.id, student.name):
        return f"the ID {student.id!r} is there twice. Letter case does not tell IDs apart."
    if DAMAGED_NUMBER.fullmatch(student.id):
        return f"a spreadsheet has turned an ID into {student.id}. Save that column as text."
    if plain_title(student.id) in ("", "total", "totals"):
        return f"{student.id!r} is not a student. Delete the row."
    if len(student.key) > MAX_KEY_LENGTH or not student.id.isprintable():
        return f"{student.id[:40]!r} is too long for an ID, or holds an invisible character."
    return ""
