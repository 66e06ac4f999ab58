"""Writes the deck in the form that a file's name asks for."""

import csv
import io
from pathlib import Path

from .anki import anki_package
from .deck import load_deck
from .pictures import picture
from .sheet import revision_sheet


def csv_table() -> bytes:
    """A row a card, in Markdown, with each picture described in words."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["id", "lesson", "question", "answer", "link"])
    for card in load_deck():
        described = f"\n\nPicture: {picture(card.picture).description}" if card.picture else ""
        writer.writerow([card.id, card.lesson, card.front + described, card.answer, card.link])
    # Excel needs the byte-order mark to read UTF-8.
    return file.getvalue().encode("utf-8-sig")


FORMS = {".apkg": anki_package, ".csv": csv_table, ".html": revision_sheet}


def export(path: Path) -> None:
    if path.suffix.lower() not in FORMS:
        raise ValueError(
            f"Cannot tell what to write from the name '{path.name}'. End it in .apkg for Anki, "
            ".csv for a table, or .html for a sheet to print."
        )
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder '{path.parent}' to write in.")
    path.write_bytes(FORMS[path.suffix.lower()]())
