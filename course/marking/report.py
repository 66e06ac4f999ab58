"""The class report, the review list and the feedback pages, from the marks as they stand."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import mean, median
from typing import Any

from .auto_marks import catch_up
from .classroom import Classroom
from .csv_files import csv_bytes
from .disk import refresh
from .feedback import write_feedback
from .grades import Grade, grades, out_of_date
from .lesson_copies import linked_lesson
from .likeness import groups_alike
from .progress import progress
from .rendering import render
from .review_list import Case, cases_of, ownerless

MOST_MISTAKES, MOST_BARS = 12, 30


@dataclass
class Tally:
    """All that the report keeps of the class."""

    statuses: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    auto_scores: list[float] = field(default_factory=list)
    marks: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    mistakes: Counter[tuple[str, int]] = field(default_factory=Counter)
    made_on: dict[tuple[str, int], set[str]] = field(default_factory=lambda: defaultdict(set))
    waiting: Counter[str] = field(default_factory=Counter)
    missing: list[str] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    special: list[Grade] = field(default_factory=list)  # late or adjusted
    regraded: dict[str, tuple[float | None, list]] = field(default_factory=dict)  # now, and sent
    like_worked: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, grade: Grade) -> None:
        student = grade.student.id
        self.statuses[grade.status] += 1
        self.waiting.update(grade.waiting)
        self.cases += cases_of(grade)
        if grade.status == "missing":
            self.missing.append(student)
        if grade.late or grade.adjustments:
            self.special.append(grade)
        if sent := out_of_date(grade):
            self.regraded[student] = grade.score, sent
        for part in grade.result.like_worked:
            self.like_worked[part].append(student)
        self._add_marks(grade)

    def _add_marks(self, grade: Grade) -> None:
        if grade.score is not None:
            self.scores.append(grade.score)
        if grade.auto_marks and None not in grade.auto_marks:
            self.auto_scores.append(grade.auto_score or 0)
        for question, mark in grade.marks.items():
            if mark.points is not None:
                self.marks[question].append(mark.points)
        self.mistakes.update(set(grade.mistakes.values()))
        for question, mistake in grade.mistakes.items():
            self.made_on[mistake].add(question)

    def describe_cases(self) -> str:
        counts = Counter(case.kind for case in self.cases)
        return ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items())


def publish(room: Classroom) -> Tally:
    """Bring the marks, the feedback pages, review.csv and report.html up to date."""
    catch_up(room)
    tally = Tally(cases=list(ownerless(room)))
    for grade in progress(grades(room), "Writing feedback", "student", len(room.roster.students)):
        write_feedback(grade)
        tally.add(grade)
    tally.cases.sort(key=lambda case: ["file", "question", "note"].index(case.kind))
    header = ["kind", "file", "student_id", "file_name", "reason", "to_settle"]
    rows = [
        [case.kind, case.file.number, case.student_id, case.file.name, case.reason, case.remedy]
        for case in tally.cases
    ]
    refresh(room.folder / "report.html", _report(room, tally))
    refresh(room.folder / "review.csv", csv_bytes([header, *rows]))
    return tally


def _report(room: Classroom, tally: Tally) -> bytes:
    # Blank answers are marked at once, so they would be all of an early figure for hand marks.
    whole = tally.scores if len(tally.scores) >= tally.statuses["needs_marking"] else []
    distributions = [
        _distribution(title, scores, out_of)
        for title, scores, out_of in [
            ("Automatic questions", tally.auto_scores, room.auto_out_of),
            ("Whole homework", whole, room.out_of),
        ]
        if scores
    ]
    questions = [
        {
            "task": task,
            "marked": len(marks := tally.marks[task.id]),
            "waiting": tally.waiting[task.id],
            "passed": sum(mark >= task.points for mark in marks),
            "mean": mean(marks or [0]),
            "lesson": linked_lesson(room.folder, task.lesson),
        }
        for task in room.tasks
    ]
    commonest = sorted(tally.mistakes, key=lambda mistake: (-tally.mistakes[mistake], mistake))
    mistakes = [
        {
            "name": mistake[0],
            "students": tally.mistakes[mistake],
            "questions": [task.id for task in room.tasks if task.id in tally.made_on[mistake]],
            "lesson": linked_lesson(room.folder, mistake[1]),
        }
        for mistake in commonest[:MOST_MISTAKES]
    ]
    return render(
        "report.html",
        room=room,
        alike=list(groups_alike(room.store)),
        tally=tally,
        distributions=distributions,
        questions=questions,
        mistakes=mistakes,
    )


def _distribution(title: str, scores: list[float], out_of: float) -> dict[str, Any]:
    step = math.ceil(out_of / MOST_BARS)
    counts = Counter(math.floor(score / step) for score in scores)
    return {
        "title": title,
        "students": len(scores),
        "out_of": out_of,
        "mean": mean(scores),
        "median": median(scores),
        "step": step,
        "counts": [counts[bar] for bar in range(max(math.floor(out_of / step), *counts) + 1)],
    }
