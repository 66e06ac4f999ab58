"""When each card is next due: FSRS, replayed over the history."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

import fsrs

from .deck import Card
from .history import Review

# With one learning step, a card that is known at first sight is not asked twice in a sitting.
# Without fuzzing, the same history always gives the same schedule.
_SCHEDULER = fsrs.Scheduler(learning_steps=[timedelta(minutes=1)], enable_fuzzing=False)
# A forgotten card returns at the end of the sitting, so that nobody has to wait for it.
SITTING = timedelta(minutes=20)


class Schedule:
    """The state of memory for each card that has been rated."""

    def __init__(self, reviews: Iterable[Review]) -> None:
        self._memory: dict[str, fsrs.Card] = {}
        for review in reviews:
            self._memory[review.card] = self._after(review)

    def _after(self, review: Review) -> fsrs.Card:
        before = self._memory.get(review.card) or fsrs.Card(card_id=0)
        return _SCHEDULER.review_card(before, review.rating, review.time)[0]

    def wait_after(self, review: Review) -> timedelta:
        """How long the card would rest after this review."""
        return self._after(review).due - review.time

    def due_dates(self, cards: Iterable[Card]) -> dict[Card, datetime]:
        """When each of these cards is due, leaving out those never rated."""
        return {card: self._memory[card.id].due for card in cards if card.id in self._memory}

    def queue(self, cards: Sequence[Card], now: datetime) -> list[Card]:
        """What to ask now: overdue cards, then new ones, then those forgotten in this sitting."""
        dates = self.due_dates(cards)
        waiting = [card for card in cards if dates.get(card, now) <= now + SITTING]
        return sorted(waiting, key=lambda card: dates.get(card, now))


def in_words(wait: timedelta) -> str:
    """A length of time in its largest unit, such as "3 days"."""
    minutes = max(wait / timedelta(minutes=1), 1)
    units = [("day", 1440), ("hour", 60), ("minute", 1)]
    unit, size = next((unit, size) for unit, size in units if minutes >= size * 0.98)
    count = round(minutes / size)
    return f"{count} {unit}{'s' * (count != 1)}"
