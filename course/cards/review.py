"""The review widget: show a question, reveal its answer, take a rating."""

from datetime import UTC, datetime
from html import escape
from typing import Any
from weakref import WeakSet

import ipywidgets as widgets
from fsrs import Rating

from course.display import widget_view
from course.journal import data_folder

from . import pages
from .deck import Card, by_lesson, lesson_name
from .history import Review, read_history, record
from .pictures import picture
from .schedule import SITTING, Schedule, in_words

MEANINGS = {
    Rating.Again: "I did not know it",
    Rating.Hard: "I got it, with difficulty",
    Rating.Good: "I got it",
    Rating.Easy: "I got it at once",
}

_OPEN: WeakSet["Flashcards"] = WeakSet()


def now() -> datetime:
    return datetime.now(UTC)


class Flashcards:
    """A sitting with one lesson's cards, or with those of every lesson begun."""

    def __init__(self, lesson: int | None) -> None:
        self.lesson = lesson
        self.card: Card | None = None
        self.revealed = False
        self._folder = data_folder()
        self._practice: list[Card] = []

        self.status, self.notice = widgets.HTML(), widgets.HTML()
        # An Output shows Markdown as the notebook does, with its mathematics, links and theme.
        self.question, self.answer, self.progress = (widgets.Output() for _ in range(3))
        size = {"width": "auto", "min_width": "8.5em"}
        self.show = widgets.Button(description="Show answer", button_style="primary", layout=size)
        self.show.on_click(lambda _: self._press(" "))
        self.ratings = {r: widgets.Button(tooltip=MEANINGS[r], layout=size) for r in Rating}
        for rating, button in self.ratings.items():
            button.on_click(lambda _, key=str(rating.value): self._press(key))
        self.practise = widgets.Button(description="Go through them all")
        self.practise.on_click(self._start_practice)
        # JupyterLab takes keys as commands unless they are typed in a box.
        self.keys = widgets.Text(
            description="Keyboard",
            placeholder="Space shows the answer, 1 to 4 rate it",
            style={"description_width": "initial"},
            layout={"width": "30em", "max_width": "95%"},
        )
        self.keys.observe(self._typed, names="value")

        face = widgets.VBox([self.question, self.answer], layout={"min_height": "9em"})
        buttons = widgets.Box(
            [self.show, *self.ratings.values(), self.practise], layout={"flex_flow": "row wrap"}
        )
        frame = {"border": "1px solid #8888", "padding": "0.6em 1em", "max_width": "50em"}
        # The buttons stand above the card and never move, so that the second click of a
        # double-click cannot land on a link or on a rating.
        card = widgets.VBox([self.notice, buttons, self.keys, self.status, face], layout=frame)
        self.widget = widgets.VBox([card, self.progress])
        _OPEN.add(self)
        self._next()

    def _typed(self, change: dict[str, Any]) -> None:
        # The box may not have been emptied yet, so only its last character is new.
        if key := change["new"][-1:]:
            self.keys.value = ""
            self._press(key)

    def _press(self, key: str) -> None:
        if self.card and key == " ":
            self.revealed = True
            self._draw()
        elif self.card and self.revealed and key in ("1", "2", "3", "4"):
            self._rate(self.card, Rating(int(key)))
        self._focus()

    def _focus(self) -> None:
        # After a click, a digit would otherwise turn the cell into a heading.
        if hasattr(self.keys, "focus"):  # ipywidgets 8
            self.keys.focus()

    def _rate(self, card: Card, rating: Rating) -> None:
        try:
            record(Review(card.id, rating, now()), self._folder)
        except OSError as problem:
            self._warn([f"That rating was not saved: {problem}. Mend that, and rate it again."])
            return
        self._practice = self._practice[1:]
        self._next()
        for other in _OPEN - {self}:
            if other._folder == self._folder:
                other._next(keep_answer=True)

    def _start_practice(self, _button: object) -> None:
        self._practice = self._cards()
        self._next()
        self._focus()

    def _cards(self) -> list[Card]:
        if self.lesson is not None:
            return by_lesson().get(self.lesson, [])
        begun = filter(self._schedule.due_dates, by_lesson().values())
        return [card for cards in begun for card in cards]

    def _next(self, keep_answer: bool = False) -> None:
        # Read afresh each time, since another notebook may have added ratings.
        history = read_history(self._folder)
        self._schedule = Schedule(history.reviews, now())
        self._queue = self._practice or self._schedule.queue(self._cards(), now())
        card = self._queue[0] if self._queue else None
        self.revealed = keep_answer and self.revealed and card == self.card
        self.card = card
        self._warn(
            [
                f"Part of your history could not be read. In {path}, {problem}. That file is "
                "kept as it is, any sound lines in it still count, and new ratings go beside it."
                for path, problem in history.problems.items()
            ]
        )
        if self.lesson is None:
            _write(self.progress, pages.progress(self._schedule, now()))
        self._draw()

    def _draw(self) -> None:
        card, left = self.card, len(self._queue)
        self.status.value = (
            f"<b>{lesson_name(card.lesson)}</b> · {left} card{'s' * (left > 1)} to go"
            if card
            else ""
        )
        _write(self.question, pages.front(card) if card else self._nothing_due())
        _write(self.answer, f"---\n\n{pages.back(card)}" if card and self.revealed else "")
        for rating, button in self.ratings.items():
            if card and self.revealed:
                wait = self._schedule.wait_after(Review(card.id, rating, now()))
                when = in_words(wait) if wait > SITTING else "soon"
                button.description = f"{rating.value} {rating.name} · {when}"
            _set_visible(button, self.revealed)
        _set_visible(self.show, bool(card))
        self.show.disabled = self.revealed
        _set_visible(self.practise, not card and bool(self._cards()))

    def _nothing_due(self) -> str:
        if dates := self._schedule.due_dates(self._cards()):
            wait = in_words(min(dates.values()) - now())
            return f"**Nothing is due.** The next card comes back in {wait}."
        if self.lesson is not None:
            return f"Lesson {self.lesson} has no cards."
        return "**No lesson is begun yet.** Rate a card at the end of a lesson, and it joins in."

    def _warn(self, messages: list[str]) -> None:
        style = "line-height:1.4;border-left:4px solid #E69F00;padding-left:0.6em"
        self.notice.value = "".join(
            f'<p role="alert" style="{style}">{escape(message)}</p>' for message in messages
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        # The still form is stored in the notebook, so it must owe nothing to history or clock.
        if self.lesson is None:
            plain, still = "<Flashcards for the lessons begun>", pages.contents()
        else:
            cards = self._cards()
            figures = [picture(card.picture).fingerprint for card in cards if card.picture]
            plain = "\n".join([f"<Flashcards for lesson {self.lesson}>", *figures])
            still = pages.readable(cards) or self._nothing_due()
        return {"text/plain": plain, "text/markdown": still, **widget_view(self.widget)}


def _write(output: widgets.Output, markdown: str) -> None:
    shown = {"output_type": "display_data", "data": {"text/markdown": markdown}, "metadata": {}}
    output.outputs = (shown,) if markdown else ()


def _set_visible(widget: widgets.DOMWidget, visible: bool) -> None:
    widget.layout.display = None if visible else "none"
