"""What the marking page asks for and sends, as plain data."""

import hashlib
import json
import re
import zlib
from collections import Counter
from typing import Any

from ..csv_files import points
from ..exhibits import load_exhibit, notebook_as_text
from ..hand_marks import HandMark, QuestionMark, history, new_mark, question_marks, save_marks
from ..rendering import markdown
from ..store import Store

MOST_COMMENT = 5000  # characters
MOST_REUSABLE = 50
MARK = re.compile(r"[0-9]+([.,][0-9]{1,2})?|[.,][0-9]{1,2}")

Json = dict[str, Any]


class Refused(Exception):
    """A request that changes nothing, and why."""


class Desk:
    """One marker's view of a store. A student goes by a handle, which says nothing of who it is."""

    def __init__(self, store: Store, marker: str, only: str | None = None) -> None:
        self._store, self._marker, self._only = store, marker, only
        self._identity = store.setting("identity")
        self._handles: dict[str, str] = {}

    def overview(self) -> Json:
        """The questions, with how much of each is done."""
        questions = [one | _progress(self._marks(one)) for one in self._store.setting("questions")]
        return {
            "title": self._store.setting("title"),
            "marker": self._marker,
            "questions": questions,
        }

    def answer(self, question_id: str, handle: str, move: str, names: bool) -> Json:
        """The answer at `handle`, or the "next", the "previous" or the next "unmarked" one."""
        question = self._question(question_id)
        marks = self._marks(question)
        if not marks:
            raise Refused("There is no answer to mark. `course homework mark` brings them in.")
        handles = [self._handle(mark.auto.student) for mark in marks]
        at = _move(marks, handles.index(handle) if handle in handles else None, move)
        mark = marks[at]
        return {
            "question": question | _progress(marks),
            "place": at + 1,
            "handle": handles[at],
            "who": self._name(mark.auto.student) if names else "",
            "reusable": _reusable(marks),
            **self._exhibit(mark),
            **self._standing(mark),
        }

    def save(self, entry: Json) -> Json:
        """Keep an entry, unless somebody has marked that answer since the page showed it."""
        question, student = self._question(entry["question"]), self._student(entry["handle"])
        given, comment = _points(entry["mark"], question["points"]), _comment(entry["comment"])
        about = student, question["id"], str(entry["answer"])
        ticks = [int(tick) for tick in entry["ticks"]]
        with self._store.transaction():
            out_of = {question["id"]: question["points"]}
            now = question_marks(self._store, out_of, student=student, question=question["id"])
            is_present = bool(now) and now[0].auto.answer == entry["answer"]
            if is_present and {mark.id for mark in now[0].in_force} != set(entry["seen"]):
                return {"outcome": "clash", **self._standing(now[0])}
            seen = [str(name) for name in entry["seen"]]
            save_marks(self._store, [new_mark(about, given, comment, self._marker, ticks, seen)])
        return {"outcome": "saved" if is_present else "replaced", "points": given}

    def notebook(self, handle: str, names: bool) -> Json:
        """The whole notebook, as text and pictures."""
        student = self._student(handle)
        packed = self._store.value("SELECT compressed FROM notebooks WHERE student = ?", student)
        if packed:
            content = zlib.decompress(packed)
        else:
            file = self._store.value("SELECT record FROM results WHERE student = ?", student)[
                "file"
            ]
            content = (self._store.path.parent / "received" / f"{file}.ipynb").read_bytes()
        return {"cells": list(notebook_as_text(json.loads(content), with_id=names))}

    def _marks(self, question: Json) -> list[QuestionMark]:
        """Everyone's marks for a question, in an order that does not follow the roster."""
        where = {"question": question["id"]} | ({"student": self._only} if self._only else {})
        marks = question_marks(self._store, {question["id"]: question["points"]}, **where)
        return sorted(marks, key=lambda mark: self._handle(mark.auto.student))

    def _exhibit(self, mark: QuestionMark) -> Json:
        exhibit = load_exhibit(self._store, mark.auto.student, mark.auto.question)
        return vars(exhibit) | {
            "prompt": markdown(exhibit.prompt),
            "guide": markdown(exhibit.guide),
            "rubric": [(worth, markdown(text)) for worth, text in exhibit.rubric],
            "answer": mark.auto.answer,
            "auto": mark.auto.points,
            "mistake": mark.auto.mistake,
            "message": markdown(mark.auto.message),
        }

    def _standing(self, mark: QuestionMark) -> Json:
        """What people have made of this answer, and of the student's earlier ones."""
        given = history(self._store, student=mark.auto.student, question=mark.auto.question)
        agreed = bool(mark.by_hand) and not mark.clash
        return {
            "points": mark.points,
            "clash": mark.clash,
            "mark": points(mark.points or 0) if agreed else "",
            "comment": mark.comment,
            "ticks": mark.in_force[-1].ticks if agreed else [],
            "seen": [one.id for one in mark.in_force],
            "history": [_described(one, mark) for one in reversed(given)],
        }

    def _question(self, question_id: str) -> Json:
        for question in self._store.setting("questions"):
            if question["id"] == question_id:
                return question
        raise Refused(f"{question_id} is not a question to mark. It may have been voided.")

    def _handle(self, student: str) -> str:
        if student not in self._handles:
            digest = hashlib.sha256(f"{self._identity}{student}".encode())
            self._handles[student] = digest.hexdigest()[:16]
        return self._handles[student]

    def _student(self, handle: str) -> str:
        for (student,) in self._store.rows("SELECT id FROM students").fetchall():
            if self._handle(student) == handle:
                return student
        raise Refused("That student is not in this class.")

    def _name(self, student: str) -> str:
        name = self._store.value("SELECT record FROM students WHERE id = ?", student)["name"]
        return f"{name} ({student})" if name else student


def _progress(marks: list[QuestionMark]) -> Json:
    return {
        "total": len(marks),
        "unmarked": sum(mark.points is None for mark in marks),
        "clashes": sum(mark.clash for mark in marks),
    }


def _move(marks: list[QuestionMark], at: int | None, move: str) -> int:
    count = len(marks)
    if at is None or move == "unmarked":
        start = 0 if at is None else at + 1
        ahead = (place % count for place in range(start, start + count))
        return next((place for place in ahead if marks[place].points is None), at or 0)
    return (at + {"next": 1, "previous": -1}.get(move, 0)) % count


def _reusable(marks: list[QuestionMark]) -> list[str]:
    """Each line of the comments on this question, the most used first."""
    lines = Counter(line.strip() for mark in marks for line in mark.comment.splitlines())
    return sorted(filter(None, lines), key=lambda line: (-lines[line], line))[:MOST_REUSABLE]


def _described(one: HandMark, mark: QuestionMark) -> Json:
    if one.answer != mark.auto.answer:
        state = "on another answer"
    else:
        state = "" if one in mark.in_force else "replaced"
    parts = ("points", "comment", "marker", "given_at")
    return {part: getattr(one, part) for part in parts} | {"state": state}


def _points(typed: str, out_of: float) -> float | None:
    if not typed.strip():
        return None
    number = float(typed.replace(",", ".")) if MARK.fullmatch(typed.strip()) else None
    if number is None or number > out_of:
        raise Refused(
            f"“{typed.strip()[:20]}” is not a mark. Give a number from 0 to {points(out_of)}, "
            "with two decimals at most."
        )
    return number


def _comment(typed: str) -> str:
    if len(typed) > MOST_COMMENT:
        raise Refused(f"A comment may have {MOST_COMMENT:,} characters.")
    return typed.strip().encode(errors="replace").decode()
