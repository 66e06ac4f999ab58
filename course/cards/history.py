"""A student's ratings, kept as lines that are only ever added.

Nothing is rewritten, so a killed kernel or a second notebook cannot undo an earlier rating.
"""

import itertools
import json
import os
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from fsrs import Rating
from platformdirs import user_data_path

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


def data_folder() -> Path:
    chosen = os.environ.get("REGRESSION_COURSE_DATA")
    return Path(chosen) if chosen else user_data_path("regression-course", appauthor=False)


def read_history(folder: Path) -> History:
    """The reviews in all of the folder's history files."""
    history, reviews = History(), set()
    for path in sorted(folder.glob("reviews*.jsonl")):
        try:
            lines = path.read_bytes().splitlines()
        except OSError as problem:
            history.problems[path] = f"it cannot be opened ({problem.strerror})"
            continue
        for number, line in enumerate(lines, start=1):
            try:
                if line.strip():
                    reviews.add(_parse(line))
            except ValueError as problem:
                history.problems.setdefault(path, f"line {number} {problem}")
    history.reviews = sorted(reviews, key=lambda review: (review.time, review.card, review.rating))
    return history


def record(review: Review, folder: Path) -> None:
    """Add a review to the first history file that is sound, and see it onto the disk."""
    folder.mkdir(parents=True, exist_ok=True)
    damaged = read_history(folder).problems
    names = itertools.chain(["reviews"], (f"reviews-{n}" for n in itertools.count(2)))
    path = next(path for name in names if (path := folder / f"{name}.jsonl") not in damaged)
    entry = {"card": review.card, "rating": review.rating.value, "time": review.time.isoformat()}
    with path.open("ab") as file:
        # The line break comes first, so that a line left unfinished cannot spoil this one.
        file.write(b"\n" + json.dumps({"format": FORMAT} | entry).encode())
        file.flush()
        os.fsync(file.fileno())


def _parse(line: bytes) -> Review:
    try:
        entry = json.loads(line)
        if entry["format"] <= FORMAT:
            time = datetime.fromisoformat(entry["time"]).astimezone(UTC)
            return Review(str(entry["card"]), Rating(entry["rating"]), time)
    except (ValueError, LookupError, TypeError, OverflowError):
        raise ValueError("is damaged") from None
    raise ValueError("was written by a newer version of the course")
