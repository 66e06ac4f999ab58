"""Grades as a plain CSV file, or in the form that Canvas or Moodle imports."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .classroom import Classroom
from .csv_files import Sheet, csv_bytes, points
from .disk import write
from .grades import Grade, grades, note_sent
from .owners import labels_by_sender
from .roster import find_layout, plain_title

FIRST_COLUMNS = ["student_id", "auto_score", "auto_out_of", "score", "out_of", "status"]
LAST_COLUMNS = ["late", "adjustment"]
EXPECTED = {
    "canvas": "a Canvas gradebook export, with the columns Student, ID and Section",
    "moodle": "Moodle's grading worksheet for the assignment, whose rows start with an identifier",
}
NUMBERED = re.compile(r"\s*\(\d+\)$")  # how an assignment's title ends in Canvas
NO = {"no", "nein", "non", "nee", "não", "nie", "ne", "nej", "nei", "ei"}
# Each remark, which is followed by the students whom it is about.
REPLACED = "Replaced, so check before you import"
LEFT = "Left as they are"
NOT_SET = "No grade, as Canvas shows N/A (not set to them, or anonymous and not yet posted)"
LOCKED = "No grade, as Moodle has locked theirs"
DRAFT = "Graded, though Moodle has their work only as a draft"
TWICE = "Late and given a penalty. If Canvas has a late policy it will deduct as well"
NO_ROW = "Marked, but with no row in the file"


@dataclass(frozen=True)
class Upload:
    """A file for the LMS, the grades in it, and what the instructor should know about it."""

    content: bytes
    grades: list[Grade]
    notes: list[str]


@dataclass(frozen=True)
class Column:
    """Where this homework's grades go, and the maximum that each row has."""

    at: int
    title: str
    maxima: list[str]


def check_destination(out: Path, template: Path | None) -> None:
    """Refuse to overwrite the instructor's own export."""
    if out.suffix.lower() != ".csv":
        raise ValueError(f"The grades are a CSV file, so {out} should end in .csv.")
    if template and out.exists() and out.samefile(template):
        raise ValueError(f"That would overwrite {template}. Give the new file another name.")
    if not template and out.exists() and b"auto_score" not in out.read_bytes()[:100]:
        raise ValueError(
            f"That would overwrite {out}, which this command did not write. To fill in a "
            "file from Canvas or Moodle, give a new name and add --canvas FILE or --moodle FILE."
        )


def export_plain(room: Classroom, out: Path) -> None:
    questions = [task.id for task in room.plan.tasks]
    rows: list[list[Any]] = [FIRST_COLUMNS + questions + LAST_COLUMNS]
    for one in grades(room):
        totals = [one.auto_score, room.auto_out_of, one.score, room.out_of, one.status]
        rows.append(
            [one.student.id, *totals, *map(one.points, questions), one.late, one.adjustment]
        )
    write(out, csv_bytes(rows))


def export_to_lms(
    room: Classroom, out: Path, lms: str, template: Path, title: str | None
) -> list[str]:
    """Write the upload, record that it has gone out, and return what the instructor should know."""
    sheet = GradeSheet(room, lms, template)
    upload = sheet.filled(list(grades(room)), title)
    write(out, upload.content)
    sheet.note_lateness()
    note_sent(room, "grade", [(grade, "") for grade in upload.grades])
    return upload.notes


class GradeSheet:
    """The instructor's own Canvas export or Moodle worksheet."""

    def __init__(self, room: Classroom, lms: str, path: Path) -> None:
        self._room, self._path, self._sheet = room, path, Sheet.read(path)
        layout = find_layout(self._sheet.rows())
        if layout is None or layout.kind != lms:
            raise ValueError(f"{path} is not {EXPECTED[lms]}.")
        self._layout, self._titles = layout, list(map(plain_title, layout.titles))
        self._listed = dict(layout.students())
        self._rows = self._find_students()

    def note_lateness(self) -> None:
        """Keep what the file says about who was late."""
        for student_id, row in self._rows.items():
            if (late := self._listed[row].late) is not None:
                self._room.roster.require(student_id).late = late

    def filled(self, grades: list[Grade], title: str | None) -> Upload:
        is_canvas = self._layout.kind == "canvas"
        column = self._canvas_column(title) if is_canvas else self._moodle_column(title)
        remarks: dict[str, list[str]] = defaultdict(list)
        given = {}
        for grade in grades:
            row = self._rows.get(grade.student.id)
            if row is not None and self._fill(grade, row, column, remarks):
                given[row] = grade
            elif row is None and grade.score is not None:
                remarks[NO_ROW].append(grade.student.id)
        if is_canvas:
            # Canvas takes every cell that differs from its own as a change, a blank included.
            rows = [self._layout.header, *self._points_possible(), *sorted(given)]
            self._sheet.keep(rows, [*range(self._titles.index("section") + 1), column.at])

        notes = [f"Filled in {len(given)} of {len(grades)} grades under {column.title!r}."]
        if any(grade.score is None for grade in grades):
            notes.append("A student gets a grade only when every question has a mark.")
        if column.at == len(self._titles):
            notes.append("That column is new, so Canvas will offer to make a new assignment.")
        elif not any(column.maxima):
            notes.append("The file gives no maximum, so the scores were not scaled.")
        out_of = self._room.out_of
        for maximum in {self._maximum(column.maxima[row]) for row in given} - {out_of}:
            notes.append(f"Scores out of {out_of:g} were scaled to the file's {maximum:g}.")
        notes += [f"{remark}: {', '.join(whom)}." for remark, whom in remarks.items()]
        return Upload(self._sheet.to_bytes(), list(given.values()), notes)

    def _fill(self, grade: Grade, row: int, column: Column, remarks: dict[str, list[str]]) -> bool:
        """Put the grade in its cell if it may go there, and say whether it did."""
        who, present = grade.student.id, self._layout.cell(row, column.at)
        if grade.score is None or present.upper() == "EX":
            if present:
                remarks[LEFT].append(f"{who} ({present})")
            return False
        if present.upper() == "N/A" or self._is_locked(row, column):
            remarks[LOCKED if self._layout.kind == "moodle" else NOT_SET].append(who)
            return False

        maximum = self._maximum(column.maxima[row])
        scaled = round(grade.score * maximum / self._room.out_of, 2)
        if scaled > maximum and self._layout.kind == "moodle":
            remarks["Cut to the maximum, as Moodle takes no more"].append(who)
            scaled = maximum
        text = points(scaled)
        self._sheet.put(row, column.at, text.replace(".", _decimal_mark(column.maxima[row])))
        if present and _number(present) != scaled:
            remarks[REPLACED].append(f"{who} ({present}, now {text})")
        if grade.result.late and (grade.adjustment or 0) < 0 and self._layout.kind == "canvas":
            remarks[TWICE].append(who)
        if self._layout.status(row).casefold().startswith("draft"):
            remarks[DRAFT].append(who)
        return True

    def _find_students(self) -> dict[str, int]:
        """Each student's row. An account that the roster lacks is known from the files it sent."""
        senders = {
            label.account: student_id
            for student_id, labels in labels_by_sender(self._room).items()
            for label in labels
        }
        rows: dict[str, int] = {}
        known = self._room.roster.pair(list(self._listed.values()))
        for (row, listed), student in zip(self._listed.items(), known):
            student_id = student.id if student else senders.get("".join(listed.accounts))
            if student_id and rows.setdefault(student_id, row) != row:
                raise ValueError(
                    f"{self._path}: rows {rows[student_id] + 1} and {row + 1} both seem to be "
                    f"{student_id}. Delete the one that is not."
                )
        if not rows:
            raise ValueError(
                f"Nobody in {self._path} has an ID, login or address that is on the roster."
            )
        return rows

    def _points_possible(self) -> list[int]:
        """Canvas's row of maxima, which is the one above the students that holds numbers."""
        layout = self._layout
        return [
            row
            for row in range(layout.header + 1, min(self._listed))
            if plain_title(layout.cell(row, 0)) == "pointspossible"
            or any(map(_number, layout.rows[row]))
        ][:1]

    def _canvas_column(self, title: str | None) -> Column:
        """The homework's column. Only a title that is asked for is added."""
        layout, number = self._layout, self._room.plan.number
        titles, possible = layout.titles, self._points_possible()
        first = self._titles.index("section") + 1
        if "id" not in self._titles[:first] or any(map(NUMBERED.search, titles[:first])):
            raise ValueError(
                f"The columns of {self._path} have been moved. Give the file as Canvas wrote it."
            )
        names = {at: NUMBERED.sub("", titles[at]) for at in range(first, len(titles))}
        assignments = [at for at in names if names[at] != titles[at]]
        if title:
            wanted = title.casefold()
            found = [at for at in names if wanted in (names[at].casefold(), titles[at].casefold())]
        else:
            usual = re.compile(rf"\b(homework|hw)\W*0?{number}\b(?!\.\d)", re.IGNORECASE)
            found = [at for at in assignments or names if usual.search(names[at])]
        if len(found) == 1:
            maximum = layout.cell(possible[0], found[0]) if possible else ""
            return Column(found[0], titles[found[0]], [maximum] * len(layout.rows))
        if title and not found:
            self._sheet.put(layout.header, len(titles), title)
            for row in possible:
                self._sheet.put(row, len(titles), points(self._room.out_of))
            return Column(len(titles), title, [""] * len(layout.rows))
        raise ValueError(
            f"Say which column is homework {number} with --column. The assignments are: "
            f"{', '.join(titles[at] for at in assignments) or 'none'}. A new title makes a new one."
        )

    def _moodle_column(self, title: str | None) -> Column:
        layout, titles = self._layout, self._titles
        if plain_title(title or "Grade") not in titles:
            raise ValueError(
                f"The worksheet has no column {title or 'Grade'!r}. Name the grade's column with "
                f"--column. The columns are: {', '.join(layout.titles)}."
            )
        at = titles.index(plain_title(title or "Grade"))
        if "identifier" in titles and not {"maximumgrade", "scale"} & set(titles):
            return Column(at, layout.titles[at], [""] * len(layout.rows))
        # The maximum follows the grade, in every language.
        maximum = titles.index("maximumgrade") if "maximumgrade" in titles else at + 1
        maxima = [layout.cell(row, maximum) or "none" for row in range(len(layout.rows))]
        return Column(at, layout.titles[at], maxima)

    def _is_locked(self, row: int, column: Column) -> bool:
        if "gradecanbechanged" in self._titles:
            places = [self._titles.index("gradecanbechanged")]
        elif self._layout.kind == "moodle" and "identifier" not in self._titles:
            places = [column.at + 2, column.at + 3]  # after the maximum, and any workflow state
        else:
            places = []
        return any(self._layout.cell(row, at).casefold() in NO for at in places)

    def _maximum(self, cell: str) -> float:
        maximum = _number(cell or "0")
        if maximum is None:
            raise ValueError(
                f"{self._path} gives {cell[:60]!r} as the maximum grade. The assignment must be "
                "graded in points."
            )
        return maximum or self._room.out_of


def _decimal_mark(cell: str) -> str:
    """Both systems write a maximum with its decimals, so the last mark in it is the decimal one."""
    return "," if cell.rfind(",") > cell.rfind(".") else "."


def _number(cell: str) -> float | None:
    whole, _, decimals = cell.partition(_decimal_mark(cell))
    digits = re.sub(r"[.,\s](?=\d{3})", "", whole) + "." + decimals
    return float(digits) if re.fullmatch(r"\d+\.\d*", digits) else None
