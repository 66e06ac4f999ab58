"""Marks that people give, and what they make of a question's automatic mark.

A hand mark is never changed or deleted. A later one names those that its giver saw and replaces.
So two stores merge by pooling their marks, and marks given unaware of each other both stand.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from .store import Store


class AutoMark(NamedTuple):
    """What scoring made of an answer. `points` is None where a person must decide."""

    student: str
    question: str
    answer: str  # a digest of the answer
    points: float | None
    outcome: str
    message: str
    mistake: str  # the name of a classic mistake
    lesson: int  # where the mistake is mended, or else where the question is taught


@dataclass(frozen=True)
class HandMark:
    """One entry by one person about one exact answer. With no `points` it is only a comment."""

    id: str
    student: str
    question: str
    answer: str
    points: float | None
    comment: str
    ticks: list[int]
    marker: str
    given_at: str
    replaces: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class QuestionMark:
    """A question's mark as it stands."""

    auto: AutoMark
    out_of: float
    in_force: list[HandMark]

    @property
    def by_hand(self) -> set[float]:
        return {mark.points for mark in self.in_force if mark.points is not None}

    @property
    def clash(self) -> bool:
        return len(self.by_hand) > 1

    @property
    def points(self) -> float | None:
        return None if self.clash else next(iter(self.by_hand), self.auto.points)

    @property
    def comment(self) -> str:
        return "\n".join(dict.fromkeys(mark.comment for mark in self.in_force if mark.comment))

    @property
    def made_mistake(self) -> bool:
        """Whether a known slip was found. Full marks by hand overrule that."""
        found = self.auto.outcome == "mistake"
        return found and self.points is not None and self.points < self.out_of

    @property
    def message(self) -> str:
        """What scoring said, unless a person has decided otherwise."""
        agreed = self.points is not None and self.points == self.auto.points
        return self.auto.message if agreed or self.made_mistake else ""


def new_mark(
    about: tuple[str, str, str],
    points: float | None,
    comment: str,
    marker: str,
    ticks: Sequence[int] = (),
    replaces: Sequence[str] = (),
) -> HandMark:
    """A mark given now, about a student, a question and an answer."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    name = secrets.token_hex(12)
    return HandMark(name, *about, points, comment, list(ticks), marker, now, list(replaces))


def save_marks(store: Store, marks: Iterable[HandMark]) -> None:
    store.put("hand_marks", map(astuple, marks))


def history(store: Store, **where: str) -> list[HandMark]:
    """Every hand mark of a `student`, a `question` or both, oldest first."""
    query = f"SELECT * FROM hand_marks WHERE {_matching(where)} ORDER BY given_at, rowid"
    return [HandMark(*row) for row in store.rows(query, *where.values())]


def in_force(marks: Sequence[HandMark], answer: str) -> list[HandMark]:
    """The marks on this answer that no other has replaced."""
    replaced = {name for mark in marks for name in mark.replaces}
    return [mark for mark in marks if mark.answer == answer and mark.id not in replaced]


def question_marks(store: Store, out_of: dict[str, float], **where: str) -> list[QuestionMark]:
    """The marks of a `student`, a `question` or both, for the questions in `out_of`."""
    given = defaultdict(list)
    for mark in history(store, **where):
        given[mark.student, mark.question].append(mark)
    query = f"SELECT * FROM auto_marks WHERE {_matching(where)} ORDER BY rowid"
    return [
        QuestionMark(auto, out_of[auto.question], in_force(given[auto[:2]], auto.answer))
        for auto in map(AutoMark._make, store.rows(query, *where.values()))
        if auto.question in out_of
    ]


def _matching(where: dict[str, str]) -> str:
    return " AND ".join(f"{column} = ?" for column in where) or "1"
