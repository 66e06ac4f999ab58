"""Answers as they are stored in a cell's output, and read back from an untrusted notebook.

A record is a line of JSON in the output's plain text, the one form that every notebook program
keeps. The student sees the HTML form beside it.
"""

import base64
import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from course.questions.forms import Answer
from course.questions.tasks import QUESTION_ID

from .sources import bare_code, syntax_digest, text_digest

PREFIX = "regression-course record 1: "
CLOCK = "recorded_at"
MOST_PNG_BYTES = 5_000_000
MOST_SOURCE = 20_000  # characters of a cell that are kept with its answer

ANSWER_CALL = re.compile(r"""^[^#\n]{0,200}?\.answer\(\s*["'](q\d{1,3})["']""", re.MULTILINE)
UNTOUCHED = re.compile(r'(\w+)=(\.\.\.|r"""(\.\.\.)?""")hw\.answer\("q\d+",\1,?\)')
OWN_COMMENT = re.compile(r"#(?! Give )")
BOUNDARY = re.compile(r"## q\d+\. |## Hand in\n|## Other data\n|hw\.summary\(\)")
NO_WORK = re.compile(r"""(hw\.ask\(\s*["'].*(\n[ )].*)*)?""")
START_CALL = re.compile(
    r"""start\(\s*homework=(\d{1,3}),\s*class_code=(["'])((?:(?!\2)[^\\\n]|\\.){0,200})"""
)
TYPED_ID = re.compile(r"""^STUDENT_ID *= *["']([^"'\n]+)""", re.MULTILINE)


@dataclass(frozen=True)
class Records:
    """Whose problem a notebook answers, and the answers that count."""

    ran: bool
    student_ids: tuple[str, ...]
    homeworks: tuple[int, ...]
    class_codes: tuple[str, ...]
    answers: dict[str, Answer]


@dataclass(frozen=True)
class Cell:
    """A cell of an untrusted notebook, with its parts brought to known types."""

    kind: Any
    source: str
    outputs: list[dict[str, Any]]
    count: float

    @cached_property
    def is_untouched(self) -> bool:
        """Whether it is an answer cell as it was handed out, though perhaps reformatted."""
        code = bare_code(self.source).replace("'", '"')
        return bool(UNTOUCHED.fullmatch(code)) and not OWN_COMMENT.search(self.source)

    @cached_property
    def digest(self) -> str:
        return text_digest(self.source)

    @cached_property
    def syntax(self) -> str:
        return syntax_digest(self.source)


@dataclass(frozen=True)
class _Found:
    record: dict[str, Any]
    when: tuple[float, ...]
    answers: dict[str, Answer]
    cell: Cell
    output: dict[str, Any]

    @property
    def is_edited(self) -> bool:
        """Whether its cell now holds other code than that which made it."""
        if self.record["cell"] == self.cell.digest:
            return False
        return not self.record.get("syntax") or self.record["syntax"] != self.cell.syntax


def read_cells(notebook: Any) -> list[Cell]:
    """The cells of whatever a notebook file held."""
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise ValueError("This is not a Jupyter notebook: it has no cells.")
    return [_cell(cell) for cell in notebook["cells"] if isinstance(cell, dict)]


def read_records(notebook: Any) -> Records:
    """The last answer recorded for each question. A blank never replaces an answer."""
    cells = read_cells(notebook)
    found = _in_order(cells)
    return replace(_whose(cells, found), answers=_answers(cells, found))


def read_ids(notebook: Any) -> tuple[str, ...]:
    """The `student_ids` of its records, without the work of reading its answers."""
    cells = read_cells(notebook)
    return _whose(cells, _in_order(cells)).student_ids


def _in_order(cells: list[Cell]) -> list[_Found]:
    return sorted((one for cell in cells for one in _records(cell)), key=lambda one: one.when)


def _latest(found: list[_Found]) -> dict[str, _Found]:
    return {
        question: one
        for one in found
        for question, answer in one.answers.items()
        if answer.state != "blank"
    }


def _whose(cells: list[Cell], found: list[_Found]) -> Records:
    """All of a notebook's records but the answers."""
    if not found:
        return _never_run(cells)
    counting = list(_latest(found).values()) or found[-1:]
    ids, homeworks, codes = (
        tuple(dict.fromkeys(one.record[field] for one in counting))
        for field in ("student", "homework", "class")
    )
    return Records(True, ids, homeworks, codes, {})


def _never_run(cells: list[Cell]) -> Records:
    """What the first cell says of a notebook that holds no record."""
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    ids = tuple(typed.strip()[:200] for typed in TYPED_ID.findall(code)[:1] if typed.strip())
    if start := START_CALL.search(code):
        class_code = re.sub(r"\\(.)", r"\1", start[3])
        return Records(False, ids, (int(start[1]),), (class_code,), {})
    return Records(False, ids, (), (), {})


def differences(saved: Records, rerun: Records) -> list[str]:
    """The questions whose answers differ beyond rounding noise. Plots need only exist."""
    nothing = Answer("blank")
    return [
        question
        for question in saved.answers | rerun.answers
        if not _same(saved.answers.get(question, nothing), rerun.answers.get(question, nothing))
    ]


def _same(one: Answer, other: Answer) -> bool:
    if _is_numbers(one.value) and _is_numbers(other.value) and len(one.value) == len(other.value):
        pairs = zip(one.value, other.value)
        return all(math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-12) for a, b in pairs)
    return (one.value, bool(one.png)) == (other.value, bool(other.png))


def _answers(cells: list[Cell], found: list[_Found]) -> dict[str, Answer]:
    places = defaultdict(list)
    for place, cell in enumerate(cells):
        # A code cell that was turned into text by a stray key still holds the student's work.
        for question in set(ANSWER_CALL.findall(cell.source)):
            places[question].append(place)
    own_cell = [one for one in found if one.record.get("cell")]
    edited = {question for one in own_cell if one.is_edited for question in one.answers}
    sources = {q: cells[at[-1]].source for q, at in places.items()}
    sources |= {
        q: one.cell.source for one in own_cell for q, a in one.answers.items() if a.state != "blank"
    }
    latest = _latest(found)
    answers = {
        q: latest[q].answers[q] if q in latest else _without_record(cells, at)
        for q, at in places.items()
    }
    for question, one in latest.items():
        given = (each.answers[question].value for each in own_cell if question in each.answers)
        answer = one.answers[question]
        if answer.state == "malformed" and question in places:
            answer = replace(answer, png=_picture_before(one, cells))
        answers[question] = replace(
            answer,
            source=sources.get(question, "")[:MOST_SOURCE],
            edited=question in edited,
            rivals=tuple(v for v in given if v not in (None, one.answers[question].value)),
        )
    return answers


def _picture_before(found: _Found, cells: list[Cell]) -> bytes | None:
    """The last picture that the student's own code showed for a question, before its record."""
    place = next(at for at, cell in enumerate(cells) if cell is found.cell)
    above = _added_beside(cells[: place + 1], place)
    outputs = [output for cell in [*above, found.cell] for output in cell.outputs]
    before = takewhile(lambda output: output is not found.output, outputs)
    return next(filter(None, map(read_png, reversed(list(before)))), None)


def _without_record(cells: list[Cell], places: list[int]) -> Answer:
    """Tell a question that was left alone from one whose work never reached the record."""
    for place in places:
        cell = cells[place]
        beside = _added_beside(cells, place)
        if cell.is_untouched and not beside:
            continue
        errors = [
            read_text(output.get("ename"))[:80] for output in cell.outputs if "ename" in output
        ]
        return Answer(
            "unrecorded",
            png=next(filter(None, (read_png(o) for c in [cell, *beside] for o in c.outputs)), None),
            note=f"Its cell stopped with {errors[0]}." if errors else "",
            source="\n\n".join(each.source[:MOST_SOURCE] for each in [cell, *beside]),
        )
    return Answer("blank")


def _added_beside(cells: list[Cell], place: int) -> list[Cell]:
    """The student's own cells, from the question's heading to the next."""

    def inside(at: int) -> bool:
        return not (BOUNDARY.match(cells[at].source) or ANSWER_CALL.search(cells[at].source))

    ways = range(place - 1, -1, -1), range(place + 1, len(cells))
    beside = sorted(at for way in ways for at in takewhile(inside, way))
    return [cells[at] for at in beside if not NO_WORK.fullmatch(cells[at].source.strip())]


def _cell(cell: dict[str, Any]) -> Cell:
    outputs = cell.get("outputs")
    outputs = [o for o in outputs if isinstance(o, dict)] if isinstance(outputs, list) else []
    count = _number(cell.get("execution_count"))
    return Cell(cell.get("cell_type"), read_text(cell.get("source")), outputs, count)


def _records(cell: Cell) -> Iterator[_Found]:
    fields = {"student": str, "homework": int, "class": str, "problem": str, "answers": dict}
    for output in cell.outputs:
        text = read_text(_part(output, "data", "text/plain"))
        if not text.startswith(PREFIX):
            continue
        try:
            record = json.loads(text.removeprefix(PREFIX))
        except (ValueError, RecursionError):
            continue
        if not all(type(_part(record, name)) is kind for name, kind in fields.items()):
            continue
        record |= {name: read_text(record[name])[:200] for name in ("student", "class", "problem")}
        png = read_png(output)
        answers = {
            q: _answer(entry, png, record)
            for q, entry in record["answers"].items()
            if re.fullmatch(QUESTION_ID, q)
        }
        # Counts start again with each kernel, so they decide only where the clock was lost.
        when = _number(_part(output, "metadata", CLOCK)), cell.count
        yield _Found(record, when, answers, cell, output)


def _answer(entry: Any, png: bytes | None, record: dict[str, Any]) -> Answer:
    value, digest = _part(entry, "value"), record["problem"]
    if entry is None:
        return Answer("blank")
    if _is_numbers(value):
        return Answer("given", value, digest=digest)
    if isinstance(value, str):
        return Answer("given", read_text(value), digest=digest)
    if isinstance(value, list) and value and all(isinstance(word, str) for word in value):
        return Answer("given", [read_text(word) for word in value], digest=digest)
    if _part(entry, "plot") and png:
        return Answer("given", png=png, digest=digest)
    note = read_text(_part(entry, "fault"))[:500] or "Its record is damaged."
    return Answer("malformed", note=note, digest=digest)


def read_png(output: dict[str, Any]) -> bytes | None:
    """The picture in an output, if it is a PNG of a size that can be kept."""
    try:
        png = base64.b64decode(read_text(_part(output, "data", "image/png")))
    except ValueError:
        return None
    return png if png.startswith(b"\x89PNG\r\n\x1a\n") and len(png) <= MOST_PNG_BYTES else None


def _is_numbers(value: Any) -> bool:
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(number, float) and math.isfinite(number) for number in value)
    )


def _part(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _number(value: Any) -> float:
    return value if isinstance(value, int | float) else 0


def read_text(value: Any) -> str:
    """A notebook's text, which may be stored as a list of lines, in a form that can be saved."""
    if isinstance(value, list):
        value = "".join([part for part in value if isinstance(part, str)])
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
