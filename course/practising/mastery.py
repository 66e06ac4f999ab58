"""How each kind of problem stands, and which to pose next."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from course.questions.draw import Draw
from course.questions.kind import Kind

from .history import Attempt

MASTERY = 2  # right first answers in a row
REST = 3  # other problems before a kind is posed again


class Mastery:
    """A student's standing in some kinds. Attempts at any others are passed over."""

    def __init__(self, kinds: Sequence[Kind], attempts: Iterable[Attempt], now: datetime) -> None:
        self.kinds = kinds
        self._streaks: dict[str, int] = {}
        self._last_turns: dict[str, int] = {}
        self._just_returned = False
        names = {kind.name for kind in kinds}
        ours = [attempt for attempt in attempts if attempt.kind in names]
        # An attempt dated in the future was made under a wrong clock, and is not the latest.
        ours.sort(key=lambda attempt: (attempt.time <= now, attempt.time))
        for turn, attempt in enumerate(ours):
            streak = self._streaks.get(attempt.kind)
            self._just_returned = streak == 0
            self._streaks[attempt.kind] = (streak or 0) + 1 if attempt.right else 0
            self._last_turns[attempt.kind] = turn
        self._turns = len(ours)

    def is_tried(self, kind: Kind) -> bool:
        return kind.name in self._streaks

    def is_missed(self, kind: Kind) -> bool:
        return self._streaks.get(kind.name) == 0

    def is_mastered(self, kind: Kind) -> bool:
        return self._streaks.get(kind.name, 0) >= MASTERY

    def next_kind(self, dice: Draw) -> Kind:
        """A missed kind that has rested, or else a new one, or else the one least secure.

        Missed kinds take only every other turn, so that a few hard ones cannot block the rest.
        """
        waiting = sorted(self.kinds, key=lambda kind: self._last_turns.get(kind.name, -1))
        rested = [kind for kind in waiting if self._has_rested(kind)] or waiting[:1]
        missed = [kind for kind in rested if self.is_missed(kind)]
        others = [kind for kind in rested if not self.is_missed(kind)]
        if missed and not (others and self._just_returned):
            return missed[0]
        new = [kind for kind in others if not self.is_tried(kind)]
        return dice.one(new) if new else min(others, key=self.is_mastered)

    def _has_rested(self, kind: Kind) -> bool:
        return not self.is_tried(kind) or self._turns - self._last_turns[kind.name] > REST
