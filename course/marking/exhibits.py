"""An answer laid beside its question and guide, ready for the marking page and the feedback.

Nothing of the student's is kept but plain text and PNG pictures, so none of it can be script.
"""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from course.homework.records import PREFIX, Answer, read_cells, read_png, read_text

from .store import Store

MOST_CELLS, MOST_OUTPUTS, MOST_CHARACTERS = 300, 20, 20_000
TYPED_ID = re.compile(r"^(STUDENT_ID *= *).*", re.MULTILINE)


@dataclass(frozen=True)
class Exhibit:
    """`prompt`, `rubric` and `guide` are our Markdown. Pictures are in base 64."""

    prompt: str
    picture: str
    picture_alt: str
    code: str
    value: str
    plot: str
    note: str
    # For the marker's eyes only:
    rubric: list[tuple[float, str]]
    guide: str
    key: str


def load_exhibit(store: Store, student: str, question: str) -> Exhibit:
    query = "SELECT record FROM exhibits WHERE student = ? AND question = ?"
    return Exhibit(**store.value(query, student, question))


def notebook_as_text(notebook: Any, with_id: bool) -> Iterator[dict[str, Any]]:
    """Each cell of a notebook as it was handed in."""
    for cell in read_cells(notebook)[:MOST_CELLS]:
        outputs = cell.outputs[:MOST_OUTPUTS]
        yield {
            "code": cell.kind == "code",
            "source": shorten(cell.source if with_id else TYPED_ID.sub(r"\1(hidden)", cell.source)),
            "text": shorten("\n".join(filter(None, map(_output_text, outputs)))),
            "pictures": [encode(png) for png in map(read_png, outputs) if png],
        }


def shown(answer: Answer) -> str:
    """An answer's value as a person would write it."""
    parts = answer.value if isinstance(answer.value, list) else [answer.value or ""]
    return ", ".join(part if isinstance(part, str) else f"{part:z.7g}" for part in parts)


def shorten(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + " [cut short]"


def encode(png: bytes | None) -> str:
    return base64.b64encode(png or b"").decode()


def _output_text(output: dict[str, Any]) -> str:
    data = output.get("data")
    plain = data.get("text/plain") if isinstance(data, dict) else None
    parts = [plain, output.get("text"), output.get("ename"), output.get("evalue")]
    text = ": ".join(filter(None, map(read_text, parts)))
    return "" if text.startswith(PREFIX) else text
