"""An exam as pages to print: a paper and a key for each version, each in one file."""

import base64
import math
from dataclasses import dataclass
from pathlib import Path

from course.marking.disk import write
from course.marking.progress import progress
from course.questions.choosing import in_words
from course.questions.kind import Item, Kind, tolerance
from course.questions.printing import digits, t_table

from .exam import Exam
from .rendering import render
from .versions import marks, slip_share

PRINT_DPI = 180
USUAL_T_ROWS = {*range(1, 31), 40, 60, 120}
T_TABLES = 3  # side by side


@dataclass(frozen=True)
class Question:
    number: int
    kind: Kind
    item: Item
    image: str  # its picture as a URL, if it has one

    @property
    def marks(self) -> int:
        return marks(self.kind)

    @property
    def slip_marks(self) -> float:
        return self.marks * slip_share(self.item)

    @property
    def accepted(self) -> str:
        """The range that rounding explains, unless the answer is exact."""
        value = self.item.key.value
        if self.item.options or not (room := tolerance(value)):
            return ""
        return f"{digits(value - room)} to {digits(value + room)}".replace("-", "−")


def earlier_files(folder: Path) -> list[Path]:
    """The papers and keys that the folder holds."""
    return sorted([*folder.glob("paper-[A-Z].html"), *folder.glob("key-[A-Z].html")])


def write_papers(exam: Exam, folder: Path) -> None:
    """Put the exam in the folder, in place of any other."""
    pages: dict[str, bytes] = {}
    for version in progress(exam.versions, "Setting", "version"):
        pages |= _pages(exam, version)
    # A version left over from another exam could be handed out with this one.
    for path in earlier_files(folder):
        path.unlink()
    for name, page in pages.items():
        write(folder / name, page)


def _pages(exam: Exam, version: str) -> dict[str, bytes]:
    items = exam.versions[version]
    values = {
        "exam": exam,
        "version": version,
        "lessons": in_words(kind.lesson for kind in exam.kinds),
        "t_tables": _t_tables({df for item in items for df in item.t_rows}),
        "questions": [
            Question(number, kind, item, _image(item))
            for number, (kind, item) in enumerate(zip(exam.kinds, items), start=1)
        ],
    }
    return {f"{page}-{version}.html": render(f"{page}.html", **values) for page in ("paper", "key")}


def _t_tables(needed: set[int]) -> list[str]:
    """The rows that are needed, among enough others that the table does not say which to use."""
    if not needed:
        return []
    rows = sorted(USUAL_T_ROWS | {max(df + step, 1) for df in needed for step in (-1, 0, 1)})
    length = math.ceil(len(rows) / T_TABLES)
    return [t_table(rows[start : start + length]) for start in range(0, len(rows), length)]


def _image(item: Item) -> str:
    if not item.picture:
        return ""
    return f"data:image/png;base64,{base64.b64encode(item.picture.png(PRINT_DPI)).decode()}"
