"""Cards and progress as Markdown, for the review widget and for its still form."""

from collections.abc import Sequence
from datetime import datetime
from html import escape

from course.lessons import lesson_paths

from .deck import Card, by_lesson, lesson_name
from .pictures import WIDTH, picture
from .schedule import Schedule, in_words


def image(card: Card, url: str | None = None) -> str:
    """The card's picture as an HTML tag, or nothing if it has none."""
    if not card.picture:
        return ""
    drawn = picture(card.picture)
    return f'<img src="{url or drawn.url}" alt="{escape(drawn.description)}" width="{WIDTH}">'


def front(card: Card) -> str:
    return f"{card.front}\n\n{image(card)}".strip()


def back(card: Card) -> str:
    return f"{card.answer}\n\n[{card.source}]({card.link})"


def readable(cards: Sequence[Card]) -> str:
    """The cards with their answers folded away, for where there is no kernel."""
    parts = []
    for number, card in enumerate(cards, start=1):
        parts.append(f"**Card {number}.** {front(card)}")
        if card.picture:
            # Some viewers strip out the image.
            parts.append(f"*{picture(card.picture).description}*")
        parts += ["<details><summary>Answer</summary>", back(card), "</details>", "---"]
    return "\n\n".join(parts[:-1])


def contents() -> str:
    """How many cards each lesson has."""
    rows = [[_lesson_link(lesson), len(cards)] for lesson, cards in by_lesson().items()]
    return _table(["Lesson", "Cards"], rows)


def progress(schedule: Schedule, now: datetime) -> str:
    """For each lesson, how many cards have been seen and how many are waiting."""
    rows = []
    for lesson, cards in by_lesson().items():
        dates = schedule.due_dates(cards)
        waiting = len(schedule.queue(cards, now))
        if not dates:
            status = "not begun"
        elif waiting:
            status = f"**{waiting} now**"
        else:
            status = f"in {in_words(min(dates.values()) - now)}"
        rows.append([_lesson_link(lesson), f"{len(dates)} of {len(cards)}", status])
    return _table(["Lesson", "Cards seen", "Due"], rows)


def _lesson_link(lesson: int) -> str:
    return f"[{lesson_name(lesson)}]({lesson_paths()[lesson].name})"


def _table(names: list[str], rows: Sequence[Sequence[object]]) -> str:
    rule = [":--"] + ["--:"] * (len(names) - 1)
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [names, rule, *rows])
