"""A student's ratings of the cards."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from fsrs import Rating

from course.journal import Journal

FORMAT = 1


@dataclass(frozen=True)
class Review:
    card: str
    rating: Rating
    time: datetime


@dataclass
class History:
    """Every review that could be read, oldest first, and what is wrong with any file."""

    reviews: list[Review] = field(default_factory=list)
    problems: dict[Path, str] = field(default_factory=dict)


def _review(fields: dict[str, Any], time: datetime) -> Review:
    return Review(str(fields["card"]), Rating(fields["rating"]), time)


_JOURNAL = Journal("reviews", FORMAT, _review)


def read_history(folder: Path) -> History:
    """The reviews in all of the folder's history files."""
    reviews, problems = _JOURNAL.read(folder)
    reviews.sort(key=lambda review: (review.time, review.card, review.rating))
    return History(reviews, problems)


def record(review: Review, folder: Path) -> None:
    _JOURNAL.add(folder, {"card": review.card, "rating": review.rating.value}, review.time)
