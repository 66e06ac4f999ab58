"""When each card last changed, so that Anki can leave the others alone."""

import hashlib
import json
import time
from pathlib import Path

from .deck import Card, load_deck

LEDGER = Path(__file__).with_name("revisions.txt")  # lines of: id, digest, seconds since 1970


def last_changed(card: Card) -> int:
    """When the card took its present form. One that is not in the ledger has just changed."""
    return _dates().get((card.id, _digest(card)), int(time.time()))


def undated() -> list[Card]:
    """The cards whose present form is not in the ledger."""
    dates = _dates()
    return [card for card in load_deck() if (card.id, _digest(card)) not in dates]


def stamp() -> int:
    """Enter the new and changed cards in the ledger, and count them."""
    count = len(undated())
    lines = sorted(f"{card.id} {_digest(card)} {last_changed(card)}\n" for card in load_deck())
    LEDGER.write_text("".join(lines), "utf-8", newline="\n")
    return count


def _dates() -> dict[tuple[str, str], int]:
    entries = (line.split() for line in LEDGER.read_text("utf-8").splitlines())
    return {(card, digest): int(seconds) for card, digest, seconds in entries}


def _digest(card: Card) -> str:
    content = json.dumps([card.front, card.answer, card.source, card.picture])
    return hashlib.sha256(content.encode()).hexdigest()[:12]
