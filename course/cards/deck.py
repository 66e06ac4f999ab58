"""The cards, as read from a file for each lesson."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from course.lessons import lesson_paths, lesson_title

FACTS = Path(__file__).with_name("facts.toml")


@dataclass(frozen=True)
class Card:
    """A question and its answer, in Markdown, and the heading of the section that teaches them."""

    id: str
    lesson: int
    section: str
    question: str
    answer: str
    fact: int | None = None
    mistake: str | None = None
    formula: str | None = None
    picture: str | None = None

    @property
    def front(self) -> str:
        return f"**What is wrong here?**\n\n{self.question}" if self.mistake else self.question

    @property
    def link(self) -> str:
        return f"{lesson_paths()[self.lesson].name}#{self.section.replace(' ', '-')}"

    @property
    def source(self) -> str:
        return f"Lesson {self.lesson}: {self.section}"


@cache
def load_deck() -> tuple[Card, ...]:
    """Every card, in the order of the lessons."""
    files = sorted(Path(__file__).with_name("lessons").glob("*.toml"))
    entries = [card for file in files for card in tomllib.loads(file.read_text("utf-8"))["card"]]
    return tuple(
        Card(**entry | {side: entry[side].strip() for side in ("question", "answer")})
        for entry in entries
    )


def by_lesson() -> dict[int, list[Card]]:
    """The cards of each lesson that has any."""
    lessons: dict[int, list[Card]] = {}
    for card in load_deck():
        lessons.setdefault(card.lesson, []).append(card)
    return lessons


def lesson_name(lesson: int) -> str:
    """Such as "1. Fitting a line"."""
    return f"{lesson}. {lesson_title(lesson)}"
