"""Grades as a plain CSV file, or filled into the instructor's own Canvas or Moodle export."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .classroom import Classroom
from .owners import claims_by_student
from .results import Standing
from .roster import Layout, Student, find_layout, plain_title
from .sheets import Sheet, csv_bytes, points

COLUMNS = ["student_id", "auto_score", "auto_out_of", "score", "out_of", "status"]
EXPECTED = {
    "canvas": "a Canvas gradebook export, with the columns Student, ID and Section",
    "moodle": "Moodle's grading worksheet for the assignment, whose rows start with an identifier",
}


def plain_grades(room: Classroom, standings: Iterable[Standing]) -> bytes:
    rows: list[list[Any]] = [COLUMNS + [task.id for task in room.tasks]]
    for one in standings:
        totals = [one.auto_score, room.auto_out_of, one.score, room.out_of]
        rows.append([one.student.id, *totals, one.status, *(one.points(t.id) for t in room.tasks)])
    return csv_bytes(rows)


def fill_grades(
    room: Classroom,
    standings: Iterable[Standing],
    lms: str,
    path: Path,
    title: str | None = None,
) -> tuple[bytes, list[str]]:
    """The LMS's file with one column filled in, and what the instructor should know about it."""
    sheet = Sheet.read(path)
    layout = find_layout(sheet.rows())
    if layout is None or layout.kind != lms:
        raise ValueError(f"{path} is not {EXPECTED[lms]}.")
    scores = {one.student.id: one.score for one in standings}
    rows = _rows(room, layout, path)
    if lms == "canvas":
        column, maxima = _canvas_column(room, sheet, layout, title)
    else:
        column, maxima = _moodle_column(layout, title)

    filled, kept, replaced, scales = [], [], [], set()
    for student_id, row in rows.items():
        score, present = scores[student_id], layout.cell(row, column)
        if score is None or present.upper() == "EX":
            kept += [f"{student_id} ({present})"] * bool(present)
            continue
        maximum = _maximum(maxima[row], path) or room.out_of
        scales.add(maximum)
        text = points(round(score * maximum / room.out_of, 2))
        sheet.put(row, column, text.replace(".", ",") if "," in maxima[row] else text)
        if present and not _is_grade(present, text):
            replaced.append(f"{student_id} ({present}, now {text})")
        filled.append(row)

    heading = sheet.rows()[layout.header][column]
    notes = [f"Filled in {len(filled)} of {len(scores)} grades under {heading!r}."]
    if lms == "canvas":
        # Canvas takes every cell that differs from its own as a change, a blank included.
        identity = range(list(map(plain_title, layout.titles)).index("section") + 1)
        possible = [
            at
            for at in range(len(layout.rows))
            if plain_title(layout.cell(at, 0)) == "pointspossible"
        ]
        sheet.keep([layout.header, *possible, *filled], [*identity, column])
    if None in scores.values():
        notes.append("A student gets a grade only when every question has a mark.")
    if replaced:
        notes.append(f"Replaced, so check before you import: {', '.join(replaced)}.")
    if column == len(layout.titles):
        notes.append("That column is new, so Canvas will offer to make a new assignment.")
    for maximum in scales - {room.out_of}:
        notes.append(f"Scores out of {room.out_of:g} were scaled to the file's {maximum:g}.")
    if kept:
        notes.append(f"Left as they are: {', '.join(kept)}.")
    if absent := [id for id, score in scores.items() if score is not None and id not in rows]:
        notes.append(f"Marked, but with no row in the file: {', '.join(absent)}.")
    return sheet.to_bytes(), notes


def _rows(room: Classroom, layout: Layout, path: Path) -> dict[str, int]:
    """Each student's row. An account that the roster lacks is known from the files it sent."""
    senders: dict[str, set[str]] = {}
    for student_id, claims in claims_by_student(room).items():
        for claim in claims if student_id else []:
            senders.setdefault(claim.account, set()).add(str(student_id))

    def matches(listed: Student) -> Iterator[str]:
        if student := room.roster.match(listed):
            yield student.id
        elif len(sent := senders.get("".join(listed.accounts) or "none", set())) == 1:
            yield from sent

    rows: dict[str, int] = {}
    for row, listed in layout.students():
        for student_id in matches(listed):
            if rows.setdefault(student_id, row) != row:
                raise ValueError(
                    f"{path}: rows {rows[student_id] + 1} and {row + 1} both seem to be "
                    f"{student_id}. Delete the one that is not."
                )
    if not rows:
        raise ValueError(f"Nobody in {path} has an ID, login or address that is on the roster.")
    return rows


def _canvas_column(
    room: Classroom, sheet: Sheet, layout: Layout, title: str | None
) -> tuple[int, list[str]]:
    """The homework's column, and each row's maximum. Only a title that is asked for is added."""
    titles, size = layout.titles, len(layout.rows)
    first = list(map(plain_title, titles)).index("section") + 1
    possible = [at for at in range(size) if plain_title(layout.cell(at, 0)) == "pointspossible"]
    names = {at: re.sub(r"\s*\(\d+\)$", "", titles[at]) for at in range(first, len(titles))}
    assignments = [at for at in names if names[at] != titles[at]]
    if title:
        found = [
            at for at in names if title.casefold() in (names[at].casefold(), titles[at].casefold())
        ]
    else:
        usual = re.compile(rf"\b(homework|hw)\W*0?{room.homework}\b(?!\.\d)", re.IGNORECASE)
        found = [at for at in assignments or names if usual.search(names[at])]
    if len(found) == 1:
        return found[0], [layout.cell(possible[0], found[0]) if possible else ""] * size
    if title and not found:
        for row in range(layout.header, size):
            if any(layout.rows[row]):
                sheet.put(row, len(titles), points(room.out_of) if row in possible else "")
        sheet.put(layout.header, len(titles), title)
        return len(titles), [""] * size
    raise ValueError(
        f"Say which column is homework {room.homework} with --column. The assignments are: "
        f"{', '.join(titles[at] for at in assignments) or 'none'}. A new title makes a new one."
    )


def _moodle_column(layout: Layout, title: str | None) -> tuple[int, list[str]]:
    titles = list(map(plain_title, layout.titles))
    if plain_title(title or "Grade") not in titles:
        raise ValueError(
            f"The worksheet has no column {title or 'Grade'!r}. Name the grade's column with "
            f"--column. The columns are: {', '.join(layout.titles)}."
        )
    column = titles.index(plain_title(title or "Grade"))
    if titles[0] == "identifier" and not {"maximumgrade", "scale"} & set(titles):
        return column, [""] * len(layout.rows)
    # The maximum follows the grade, in every language.
    maximum = titles.index("maximumgrade") if "maximumgrade" in titles else column + 1
    return column, [layout.cell(row, maximum) or "none" for row in range(len(layout.rows))]


def _is_grade(cell: str, grade: str) -> bool:
    try:
        return float(cell.replace(",", ".")) == float(grade)
    except ValueError:
        return False


def _maximum(cell: str, path: Path) -> float:
    if not re.fullmatch(r"(\d+([.,]\d{1,2}|\.\d+)?)?", cell):
        raise ValueError(
            f"{path} gives {cell[:60]!r} as the maximum grade. The assignment must be graded in "
            "points."
        )
    return float(cell.replace(",", ".") or 0)
