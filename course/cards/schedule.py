"""When each card is next due: FSRS, replayed over the history."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import fsrs

from .deck import Card
from .history import Review

# The published FSRS-6 weights. The library's defaults change between its versions.
WEIGHTS = (
    *(0.212, 1.2931, 2.3065, 8.2956, 6.4133, 0.8334, 3.0194, 0.001, 1.8722, 0.1666, 0.796),
    *(1.4835, 0.0614, 0.2629, 1.6483, 0.6014, 1.8729, 0.5425, 0.0912, 0.0658, 0.1542),
)
# With one learning step, a card that is known at first sight is not asked twice in a sitting.
# Without fuzzing, the same history always gives the same schedule.
_SCHEDULER = fsrs.Scheduler(WEIGHTS, learning_steps=[timedelta(minutes=1)], enable_fuzzing=False)
# A forgotten card returns at the end of the sitting, so that nobody has to wait for it.
SITTING = timedelta(minutes=20)
DAY = timedelta(days=1)


class Schedule:
    """The state of memory for each card that has been rated.

    A rating dated over a day after `now` was given by a wrong clock. It says nothing of when
    the card was seen, so it does not put the card off.
    """

    def __init__(self, reviews: Iterable[Review], now: datetime) -> None:
        self._memory: dict[str, fsrs.Card] = {}
        for review in reviews:
            if review.time <= now + DAY:
                self._memory[review.card] = self._after(review)
            else:
                self._memory.setdefault(review.card, fsrs.Card(card_id=0, due=now))

    def _after(self, review: Review) -> fsrs.Card:
        before = self._memory.get(review.card) or fsrs.Card(card_id=0)
        if before.last_review:
            # fsrs counts whole days, and would take 23 hours and 50 minutes for none.
            days = max(round((review.time - before.last_review) / DAY), 0)
            before = replace(before, last_review=review.time - days * DAY)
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
