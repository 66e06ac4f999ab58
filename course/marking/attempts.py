"""What one file earns, and any doubt about it that a person must settle."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Any

from course.homework.records import Answer, Records, differences, read_cells, read_records
from course.questions.problems import Problem
from course.questions.scoring import Mark, score

from .classroom import Classroom, File
from .exhibits import shown
from .intake import NOT_A_NOTEBOOK, parse
from .owners import CANVAS_LINK, Claim
from .roster import Student


@dataclass
class Attempt:
    """One file as marked. `doubts` hold it back, by kind; `notes` only inform."""

    claim: Claim
    doubts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    stray: bool = False  # it holds no work on this homework, and never displaces a file that does
    problem: Problem | None = None
    answers: dict[str, Answer] = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)
    substance: object = None  # what stays the same when the notebook is only saved again

    @property
    def file(self) -> File:
        return self.claim.file

    def is_same_work(self, other: "Attempt") -> bool:
        return (self.substance or self.file.digest) == (other.substance or other.file.digest)

    @property
    def points(self) -> float:
        return sum(mark.points or 0 for mark in self.marks)

    @property
    def values(self) -> dict[str, Any]:
        return {question: answer.value for question, answer in self.answers.items()}

    @property
    def blanks(self) -> set[str]:
        return {mark.question for mark in self.marks if mark.outcome == "blank"}


def examine(room: Classroom, student: Student, claim: Claim) -> Attempt:
    """Read and score a file as this student's."""
    file = claim.file
    if CANVAS_LINK.search(file.name):
        reason = "It is a link or typed text, and not a file. Open it in Canvas."
        return Attempt(claim, {"unreadable": reason}, stray=True)
    if file.fault:
        return Attempt(claim, {"unreadable": file.fault}, stray=file.fault == NOT_A_NOTEBOOK)
    content = room.received(file).read_bytes()
    try:
        return _mark(room, student, claim, content)
    except Exception as fault:
        # A notebook can hold anything at all, and none may stop the rest.
        return Attempt(claim, {"unreadable": f"Marking it failed: {fault!r}."})


def answer_digest(answer: Answer | None) -> str:
    """What ties a hand mark to its answer. Stored marks depend on it, so it must never change."""
    if answer is None:
        return ""
    png = None if answer.state == "malformed" else answer.png  # there it is only a guess
    what = answer.value or png or answer.source
    return hashlib.sha256(ascii((what, answer.digest)).encode()).hexdigest()[:16]


def _mark(room: Classroom, student: Student, claim: Claim, content: bytes) -> Attempt:
    notebook = parse(content)
    saved = read_records(notebook)
    again, stopped = None, None
    if room.rerun(claim.file).exists():
        rerun = json.loads(room.rerun(claim.file).read_bytes())
        again, stopped = read_records(rerun["notebook"] or {"cells": []}), rerun["stopped"]
    records = again if again and again.ran and not saved.ran else saved

    result = Attempt(claim, substance=_substance(notebook, saved))
    if reason := _why_not_this_homework(records, room.plan.number):
        return replace(result, doubts={"unreadable": reason}, stray=True)

    problem, result.doubts = _problem_answered(room, student, records)
    result.problem, result.answers = problem, saved.answers
    if again:
        _use_rerun(result, problem, saved, again, stopped)
    result.marks = score(problem, result.answers)
    states = {answer.state for answer in result.answers.values()}
    if states <= {"blank"}:
        result.stray = True
        result.doubts["empty"] = "No question is answered. It may be the wrong copy."
    elif not states & {"given", "malformed"}:
        result.doubts["never run"] = (
            "No answer is recorded: it was never run, or its outputs were cleared."
            + ("" if again else " Marking with --rerun would run it.")
        )
    return result


def _substance(notebook: Any, saved: Records) -> object:
    """The answers; or, in a notebook that has none recorded, the code and text."""
    if any(answer.state == "given" for answer in saved.answers.values()):
        return {question: answer_digest(answer) for question, answer in saved.answers.items()}
    return [cell.source for cell in read_cells(notebook) if cell.source.strip()]


def _why_not_this_homework(records: Records, homework: int) -> str:
    if others := [number for number in records.homeworks if number != homework]:
        return f"It is homework {others[0]}, not homework {homework}."
    if not records.homeworks and not records.answers:
        return "It is a notebook, but not a homework."
    return ""


def _problem_answered(
    room: Classroom, student: Student, records: Records
) -> tuple[Problem, dict[str, str]]:
    """The problem that the notebook was run on, and doubts if that is not the student's own."""
    doubts = {}
    own = [typed for typed in records.student_ids if room.roster.find(typed) is student]
    strange = [typed for typed in records.student_ids if typed not in own]
    # The first cell may show another ID, if it was changed and the rest was not run again.
    the_id = "The ID that it was run with" if records.ran else "The ID typed in it"
    for typed in strange:
        if other := room.roster.find(typed):
            doubts["other's ID"] = f"{the_id} is another student's, {other.id}."
        else:
            doubts["mistyped"] = f"{the_id} is {typed[:60]!r}, not {student.id!r}."
    code = next((code for code in records.class_codes if code != room.class_code), None)
    if code:
        doubts["class"] = f"It is another class's hand-out, with the code {code[:60]!r}."
    return room.problem([*own, *strange, student.id][0], code), doubts


def _use_rerun(
    result: Attempt, problem: Problem, saved: Records, again: Records, stopped: str | None
) -> None:
    """Take from the rerun what was never recorded, and report where it disagrees."""
    result.answers = dict(saved.answers)
    lost, changed = [], {}
    for question in differences(saved, again):
        before, after = saved.answers.get(question), again.answers.get(question)
        if after is None or after.state == "unrecorded":
            lost.append(question)
        elif before is None or before.state in ("unrecorded", "blank"):
            result.answers[question] = after
        else:
            changed[question] = replace(after, source=after.source or before.source)
    if stopped:
        result.notes.append(f"The rerun stopped early: {stopped}")
    if lost:
        result.notes.append(f"The rerun gave no answer to {', '.join(lost)}. The saved one counts.")
    if not changed:
        return
    report = "The rerun differs from what was saved: " + "; ".join(
        f"{question} was {_brief(saved.answers[question])} and is now {_brief(answer)}"
        for question, answer in changed.items()
    )
    either = [result.answers, result.answers | changed]
    as_saved, as_rerun = ([mark.points for mark in score(problem, each)] for each in either)
    if as_saved == as_rerun:
        result.notes.append(f"{report}. No mark depends on it.")
    else:
        result.doubts["rerun"] = f"{report}."
    result.answers = either[result.file.prefer_rerun]


def _brief(answer: Answer) -> str:
    return shown(answer)[:60] or ("a plot" if answer.png else answer.state)
