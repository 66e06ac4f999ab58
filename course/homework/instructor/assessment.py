"""Which of a student's files counts, what it earns, and any doubt that a person must settle."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from course.questions.problems import Problem
from course.questions.scoring import Mark, score

from ..records import Answer, Records, differences, read_records
from .classroom import Classroom
from .copying import ClassKeys
from .intake import NOT_A_NOTEBOOK, parse
from .owners import Claim
from .roster import Student


@dataclass
class Assessment:
    """One file as marked. `doubts` hold it back, by kind; `notes` only inform."""

    claim: Claim
    doubts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    attempt: bool = True  # False for a stray file, which never displaces a real attempt
    problem: Problem | None = None
    answers: dict[str, Answer] = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)
    notebook: Any = None

    @property
    def points(self) -> float:
        return sum(mark.points or 0 for mark in self.marks)

    @property
    def values(self) -> dict[str, Any]:
        return {question: answer.value for question, answer in self.answers.items()}

    @property
    def blanks(self) -> set[str]:
        return {mark.question for mark in self.marks if mark.outcome == "blank"}


def assess(room: Classroom, student: Student, claims: list[Claim], keys: ClassKeys) -> Assessment:
    """The student's latest attempt, with the doubts that the instructor has not waived."""
    every = [_examine(room, student, claim) for claim in claims]
    attempts = [one for one in every if one.attempt] or every
    numbered = all(one.claim.upload for one in attempts)

    def certain_order(one: Assessment) -> tuple[int, int]:
        return one.claim.upload * numbered, one.claim.file.batch

    latest = max(attempts, key=lambda a: (certain_order(a), a.claim.file.modified, a.points))
    # The same file can arrive again under another name, and what was decided about it stands.
    twins = (one for one in attempts if one.claim.file.digest == latest.claim.file.digest)
    latest = next((one for one in twins if one.claim.file.decided), latest)
    for other in every:
        label = other.claim.file.label
        if other is latest:
            continue
        latest.notes.append(f"Also handed in, and not counted: {label}.")
        if not other.attempt:
            continue
        if _are_rivals(latest, other):
            latest.doubts["rival"] = (
                f"The same ID is in {label}. One of the two may be another student's."
            )
        elif certain_order(other) == certain_order(latest) and other.points > latest.points:
            latest.doubts["order"] = (
                f"Only the files' dates say that this replaces {label}, which earns more."
            )
        elif other.claim.file.batch == latest.claim.file.batch and (
            gaps := [q for q in other.answers if q in latest.blanks and q not in other.blanks]
        ):
            latest.doubts["order"] = (
                f"It leaves {', '.join(gaps)} blank, but came with {label}, which does not."
            )
    if latest.problem and (found := keys.fitted_by(latest.problem, latest.answers, latest.marks)):
        latest.doubts["copied"] = (
            f"The answers to {', '.join(found[1])} fit the problem of {found[0].id}, "
            "not this student's."
        )
    for kind in latest.claim.file.waived:
        latest.doubts.pop(kind, None)
    return latest


def _are_rivals(latest: Assessment, earlier: Assessment) -> bool:
    """Whether two files under one ID may come from two people."""
    one, other = latest.claim, earlier.claim
    if one.account and other.account:
        return one.account != other.account
    in_place = (one.file.source, one.file.name) == (other.file.source, other.file.name)
    return not (one.sure and other.sure or in_place or latest.values == earlier.values)


def _examine(room: Classroom, student: Student, claim: Claim) -> Assessment:
    file = claim.file
    if file.fault:
        return Assessment(claim, {"unreadable": file.fault}, attempt=file.fault != NOT_A_NOTEBOOK)
    content = room.received(file).read_bytes()
    try:
        return _mark(room, student, claim, content)
    except Exception as fault:
        # A notebook can hold anything at all, and none may stop the rest.
        return Assessment(claim, {"unreadable": f"Marking it failed: {fault!r}."})


def _mark(room: Classroom, student: Student, claim: Claim, content: bytes) -> Assessment:
    notebook, saved = parse(content)
    again, stopped = None, None
    if room.rerun(claim.file).exists():
        rerun = json.loads(room.rerun(claim.file).read_bytes())
        again, stopped = read_records(rerun["notebook"] or {"cells": []}), rerun["stopped"]
    records = again if again and again.ran and not saved.ran else saved

    if others := [number for number in records.homeworks if number != room.homework]:
        reason = f"It is homework {others[0]}, not homework {room.homework}."
        return Assessment(claim, {"unreadable": reason}, attempt=False)
    if not records.homeworks and not records.answers:
        reason = "It is a notebook, but not a homework."
        return Assessment(claim, {"unreadable": reason}, attempt=False)

    problem, doubts = _problem_answered(room, student, records)
    result = Assessment(claim, doubts, problem=problem, answers=saved.answers, notebook=notebook)
    if again:
        _use_rerun(result, problem, saved, again, stopped)
    result.marks = score(problem, result.answers)
    states = {answer.state for answer in result.answers.values()}
    if states <= {"blank"}:
        result.attempt = False
        result.doubts["empty"] = "No question is answered. It may be the wrong copy."
    elif not states & {"given", "malformed"}:
        result.doubts["never run"] = (
            "No answer is recorded: it was never run, or its outputs were cleared."
            + ("" if again else " Marking with --rerun would run it.")
        )
    return result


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
    result: Assessment, problem: Problem, saved: Records, again: Records, stopped: str | None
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
    result.answers = either[result.claim.file.prefer_rerun]


def shown(answer: Answer) -> str:
    """An answer's value as a person would write it."""
    parts = answer.value if isinstance(answer.value, list) else [answer.value or ""]
    return ", ".join(part if isinstance(part, str) else f"{part:z.7g}" for part in parts)


def _brief(answer: Answer) -> str:
    return shown(answer)[:60] or ("a plot" if answer.png else answer.state)
