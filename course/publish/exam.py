"""Which questions an exam asks, and their figures in each version."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_uppercase

from course.questions.draw import Draw
from course.questions.kind import Formula, Item, Kind

from .versions import draw_versions, marks

USUAL_MINUTES = 60
WORKING_SHARE = Fraction(3, 4)  # the rest of the time is for reading and checking


@dataclass(frozen=True)
class Exam:
    """Every version asks the same `kinds` in the same order, each with figures of its own."""

    title: str
    minutes: int
    seed: str
    kinds: list[Kind]
    versions: dict[str, list[Item]]
    formulas: list[Formula]

    @property
    def marks(self) -> int:
        return sum(map(marks, self.kinds))

    @property
    def code(self) -> str:
        """What shows that a paper and a key belong together, without giving away the seed."""
        names = " ".join([self.seed, *(kind.name for kind in self.kinds)])
        return hashlib.sha256(names.encode()).hexdigest()[:4].upper()


def set_exam(
    kinds: Sequence[Kind], minutes: int | None, versions: int, seed: str, title: str
) -> Exam:
    longest = math.ceil(sum(kind.minutes for kind in kinds) / WORKING_SHARE)
    minutes = minutes or min(USUAL_MINUTES, longest)
    if minutes > longest:
        raise ValueError(
            f"Those lessons have questions for {longest} minutes, not {minutes}. "
            "Add lessons, or lower --minutes."
        )
    asked = choose(kinds, math.floor(minutes * WORKING_SHARE), seed)
    if not asked:
        raise ValueError(f"No question of those lessons fits in {minutes} minutes.")
    draws = [draw_versions(kind, versions, "exam", seed) for kind in asked]
    # The sheet covers the whole of each lesson, so that it does not say which formulas to use.
    examined = {kind.lesson for kind in asked}
    formulas = (f for kind in kinds if kind.lesson in examined for f in kind.formulas)
    return Exam(
        title=title,
        minutes=minutes,
        seed=seed,
        kinds=asked,
        versions={letter: list(items) for letter, items in zip(ascii_uppercase, zip(*draws))},
        formulas=list({formula.latex: formula for formula in formulas}.values()),
    )


def choose(kinds: Sequence[Kind], minutes: int, seed: str) -> list[Kind]:
    """Kinds that fill the time, in the order in which they are taught.

    Each in turn comes from the lesson with the least time so far. One on facts not yet asked about
    is preferred, and then one that keeps to two calculations for each choice among options.
    """
    luck = {kind.name: Draw("exam", seed, kind.name).between(0, 1) for kind in kinds}
    chosen: list[Kind] = []

    def precedence(kind: Kind) -> tuple[int, bool, bool, float]:
        spent = sum(other.minutes for other in chosen if other.lesson == kind.lesson)
        is_repeat = any(set(kind.facts) & set(other.facts) for other in chosen)
        wanted_form = "letter" if len(chosen) % 3 == 2 else "number"
        return spent, is_repeat, kind.form != wanted_form, luck[kind.name]

    while fitting := [kind for kind in kinds if kind.minutes <= minutes and kind not in chosen]:
        chosen.append(min(fitting, key=precedence))
        minutes -= chosen[-1].minutes
    return [kind for kind in kinds if kind in chosen]
