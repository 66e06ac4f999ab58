"""The class report, the review list and the feedback pages, from the marks as they stand."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import mean, median
from typing import Any

from nbconvert.exporters import HTMLExporter

from course.lessons import lesson_paths

from .classroom import Classroom, write
from .feedback import write_feedback
from .gradebook import Book, lesson_name
from .marking import catch_up
from .pages import templates
from .progress import progress
from .results import Standing, standings
from .review_list import Case, cases_of, ownerless
from .sheets import csv_bytes

MOST_MISTAKES = 12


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

    def add(self, standing: Standing) -> None:
        self.statuses[standing.status] += 1
        self.waiting.update(standing.waiting)
        self.cases += cases_of(standing)
        if standing.status == "missing":
            self.missing.append(standing.student.id)
        if standing.score is not None:
            self.scores.append(standing.score)
        if standing.auto_score is not None and not standing.result.unsure.keys() & standing.waiting:
            self.auto_scores.append(standing.auto_score)
        for question, entry in standing.entries.items():
            if entry.points is not None:
                self.marks[question].append(entry.points)
        made = {q: (name, lesson) for q, (name, lesson) in standing.result.mistakes.items()}
        self.mistakes.update(set(made.values()))
        for question, mistake in made.items():
            self.made_on[mistake].add(question)

    def describe_cases(self) -> str:
        counts = Counter(case.kind for case in self.cases)
        return ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items())


def publish(room: Classroom, book: Book) -> Tally:
    """Bring the feedback pages, review.csv and report.html up to date."""
    catch_up(room, book)
    tally = Tally(cases=list(ownerless(room)))
    everyone = standings(room, book)
    for standing in progress(everyone, "Writing feedback", "student", len(room.roster.students)):
        write_feedback(room, standing)
        tally.add(standing)
    tally.cases.sort(key=lambda case: ["file", "question", "note"].index(case.kind))
    header = ["kind", "file", "student_id", "file_name", "reason", "to_settle"]
    rows = [
        [case.kind, case.file.number, case.student_id, case.file.name, case.reason, case.remedy]
        for case in tally.cases
    ]
    write(room.folder / "report.html", _report(room, tally).encode())
    write(room.folder / "review.csv", csv_bytes([header, *rows]))
    return tally


def _report(room: Classroom, tally: Tally) -> str:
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
            "lesson": _lesson(room, task.lesson),
        }
        for task in room.tasks
    ]
    commonest = sorted(tally.mistakes, key=lambda mistake: (-tally.mistakes[mistake], mistake))
    mistakes = [
        {
            "name": mistake[0],
            "students": tally.mistakes[mistake],
            "questions": [task.id for task in room.tasks if task.id in tally.made_on[mistake]],
            "lesson": _lesson(room, mistake[1]),
        }
        for mistake in commonest[:MOST_MISTAKES]
    ]
    return templates.get_template("report.html").render(
        title=f"Homework {room.homework}: {room.plan.title}",
        size=len(room.roster.students),
        tally=tally,
        distributions=distributions,
        questions=questions,
        mistakes=mistakes,
    )


def _distribution(title: str, scores: list[float], out_of: float) -> dict[str, Any]:
    counts = Counter(math.floor(score) for score in scores)
    return {
        "title": title,
        "students": len(scores),
        "out_of": out_of,
        "mean": mean(scores),
        "median": median(scores),
        "counts": [counts[score] for score in range(max(math.floor(out_of), *counts) + 1)],
    }


def _lesson(room: Classroom, number: int) -> dict[str, str]:
    """A lesson's name, and a link to a copy of it that a browser can show."""
    source, link = lesson_paths().get(number), ""
    if source:
        link = f"lessons/{source.stem}.html"
        if not (room.folder / link).exists():
            write(room.folder / link, _as_page(source))
    return {"name": lesson_name(number).replace("lesson", "Lesson", 1), "link": link}


@cache
def _as_page(lesson: Path) -> bytes:
    unused = dict.fromkeys(["require_js_url", "jquery_url", "mermaid_js_url"], "")
    exporter = HTMLExporter(template_name="classic", **unused)
    exporter.log.setLevel("ERROR")
    page = exporter.from_filename(str(lesson))[0].replace(f'href="{lesson.name}#', 'href="#')
    # The other notebooks are not beside this copy, so links to them become plain words.
    return re.sub(r'<a href="[^#":][^":]*">(.*?)</a>', r"\1", page, flags=re.DOTALL).encode()
