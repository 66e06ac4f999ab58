"""The deck as an Anki package."""

import io
import tempfile
from html import escape
from pathlib import Path
from typing import Any

import genanki

from .deck import Card, load_deck
from .markup import to_html
from .pages import image
from .pictures import picture
from .revisions import last_changed

# Anki knows the deck, the note type and each note by these, so a new import updates the old.
DECK_ID = 1_764_300_218
NOTE_TYPE_ID = 1_764_300_219
NAME = "Linear regression"
# Anki replaces its copy of a note, or of the note type, only with one that is dated later.
NOTE_TYPE_CHANGED = 1_764_300_219  # seconds since 1970

NOTE_TYPE = genanki.Model(
    NOTE_TYPE_ID,
    NAME,
    fields=[{"name": name} for name in ("Question", "Answer", "Source")],
    templates=[
        {
            "name": "Card",
            "qfmt": "{{Question}}",
            "afmt": '{{FrontSide}}<hr id="answer">{{Answer}}<p><small>{{Source}}</small></p>',
        }
    ],
    css=".card { font: 20px/1.45 sans-serif; max-width: 36em; margin: 1em auto; padding: 0 1em }"
    " td, th { padding: 0.1em 0.6em }",
)


class _DatedNote(genanki.Note):
    def __init__(self, changed: int, **parts: Any) -> None:
        super().__init__(NOTE_TYPE, **parts)
        self.changed = changed

    def write_to_db(self, cursor: Any, _timestamp: float, *rest: Any) -> None:
        super().write_to_db(cursor, self.changed, *rest)


def anki_package() -> bytes:
    deck, file = genanki.Deck(DECK_ID, NAME), io.BytesIO()
    for position, card in enumerate(load_deck()):
        deck.add_note(_note(card, position))
    with tempfile.TemporaryDirectory() as folder:
        for card in load_deck():
            if card.picture:
                Path(folder, _file_name(card)).write_bytes(picture(card.picture).png)
        package = genanki.Package(deck, sorted(Path(folder).iterdir()))
        package.write_to_file(file, timestamp=NOTE_TYPE_CHANGED)
    return file.getvalue()


def _note(card: Card, position: int) -> genanki.Note:
    question = to_html(card.front, _for_mathjax) + image(card, _file_name(card))
    return _DatedNote(
        last_changed(card),
        fields=[question, to_html(card.answer, _for_mathjax), escape(card.source)],
        tags=[f"regression::lesson-{card.lesson:02d}"],
        guid=genanki.guid_for("regression-course", card.id),
        due=position,
    )


def _file_name(card: Card) -> str:
    return f"regression-{card.picture}.png"


def _for_mathjax(latex: str, display: bool) -> str:
    return rf"\[{escape(latex)}\]" if display else rf"\({escape(latex)}\)"
