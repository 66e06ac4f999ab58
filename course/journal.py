"""What a student has done, kept as lines that are only ever added.

Nothing is rewritten, so a killed kernel or a second notebook cannot undo an earlier line.
"""

import itertools
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

from platformdirs import user_data_path

Entry = TypeVar("Entry")


def data_folder() -> Path:
    chosen = os.environ.get("REGRESSION_COURSE_DATA")
    return Path(chosen) if chosen else user_data_path("regression-course", appauthor=False)


@dataclass(frozen=True)
class Journal(Generic[Entry]):
    """The files `name*.jsonl` of a folder. `parse` makes an entry of a line's fields and time."""

    name: str
    format: int
    parse: Callable[[dict[str, Any], datetime], Entry]

    def read(self, folder: Path) -> tuple[list[Entry], dict[Path, str]]:
        """Every entry that could be read, once each, and what is wrong with any file."""
        entries, problems = [], {}
        for path in sorted(folder.glob(f"{self.name}*.jsonl")):
            try:
                lines = path.read_bytes().splitlines()
            except OSError as problem:
                problems[path] = f"it cannot be opened ({problem.strerror})"
                continue
            for number, line in enumerate(lines, start=1):
                try:
                    if line.strip():
                        entries.append(self._entry(line))
                except ValueError as problem:
                    problems.setdefault(path, f"line {number} {problem}")
        return list(dict.fromkeys(entries)), problems

    def add(self, folder: Path, fields: dict[str, Any], time: datetime) -> None:
        """Add a line to the first file that is sound, and see it onto the disk."""
        folder.mkdir(parents=True, exist_ok=True)
        _, damaged = self.read(folder)
        names = itertools.chain([self.name], (f"{self.name}-{n}" for n in itertools.count(2)))
        path = next(path for name in names if (path := folder / f"{name}.jsonl") not in damaged)
        line = json.dumps({"format": self.format, **fields, "time": time.isoformat()})
        with path.open("ab") as file:
            # The line break comes first, so that a line left unfinished cannot spoil this one.
            file.write(b"\n" + line.encode())
            file.flush()
            os.fsync(file.fileno())

    def _entry(self, line: bytes) -> Entry:
        try:
            fields = json.loads(line)
            if fields["format"] <= self.format:
                return self.parse(fields, datetime.fromisoformat(fields["time"]).astimezone(UTC))
        except (ValueError, LookupError, TypeError, OverflowError):
            raise ValueError("is damaged") from None
        raise ValueError("was written by a newer version of the course")
