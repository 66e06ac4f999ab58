"""A student's first answer to each problem: its kind, and whether it was right."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from course.journal import Journal

FORMAT = 1


@dataclass(frozen=True)
class Attempt:
    kind: str
    right: bool
    time: datetime


def _attempt(fields: dict[str, Any], time: datetime) -> Attempt:
    if not isinstance(fields["right"], bool):
        raise TypeError
    return Attempt(str(fields["kind"]), fields["right"], time)


_JOURNAL = Journal("practice", FORMAT, _attempt)


def read_attempts(folder: Path) -> tuple[list[Attempt], dict[Path, str]]:
    """The attempts in all of the folder's practice files, and what is wrong with any file."""
    return _JOURNAL.read(folder)


def record(attempt: Attempt, folder: Path) -> None:
    _JOURNAL.add(folder, {"kind": attempt.kind, "right": attempt.right}, attempt.time)
