"""Answers that are a letter, or the names of columns, terms or levels."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .key import Diagnosis, FormError, Judgement, Key, Mistakes


class Choice(Key):
    """One lettered option, and why each other is wrong: `Choice("b", a=..., c=...)`."""

    def __init__(self, value: str, **wrong: Diagnosis) -> None:
        self.value = value
        self.mistakes = {why: letter for letter, why in wrong.items()}
        self.options = sorted([value, *wrong])

    def read(self, answer: Any) -> str:
        letters = [word.removeprefix("option").strip("(). *") for word in _words(answer)]
        if len(letters) != 1 or letters[0] not in self.options:
            raise FormError(
                f"Answer with one letter from {self.options[0]} to {self.options[-1]}, in quotes."
            )
        return letters[0]

    def compare(self, answer: str) -> Judgement:
        if answer == self.value:
            return Judgement("right")
        return Judgement.diagnosed(next(m for m, ltr in self.mistakes.items() if ltr == answer))


@dataclass
class Names(Key):
    """One name or several, in any letter case, and in any order unless `ordered`."""

    value: Any
    mistakes: Mistakes = field(default_factory=dict)
    ordered: bool = False

    def read(self, answer: Any) -> list[str]:
        names = _words(answer)
        if len(names) == 1 and {len(name) for name in _words(self.value)} == {1}:
            names = re.findall(r"\w", names[0])  # letters run together: "BAC"
        if not names:
            raise FormError("Answer with a name in quotes, or with a list of names.")
        if isinstance(self.value, str) and len(names) > 1:
            raise FormError(f"This asks for one name, and your answer holds {len(names)}.")
        return names if self.ordered else sorted(set(names))

    def compare(self, answer: list[str]) -> Judgement:
        right = self.read(self.value)
        if answer == right:
            return Judgement("right")
        for mistake, names in self.mistakes.items():
            if answer == self.read(names):
                return Judgement.diagnosed(mistake)
        if sorted(answer) == sorted(right):
            return Judgement("wrong", "Those are the right names, in another order.")
        if not self.ordered and set(answer) < set(right):
            return Judgement("wrong", "Each of those belongs, but the list is not complete.")
        if not self.ordered and set(answer) > set(right):
            return Judgement("wrong", "That list is too long. At least one does not belong.")
        if not self.ordered and set(answer) & set(right):
            return Judgement("wrong", "Only some of those belong, and one or more is missing.")
        return Judgement("wrong")


def _words(answer: Any) -> list[str]:
    """The lower-case words of a text, or of a list, set or Series of texts."""
    if isinstance(answer, set | frozenset):
        answer = sorted(answer, key=str)
    parts = np.ravel(np.asarray(answer, dtype=object))
    if not all(isinstance(part, str) for part in parts):
        return []
    words = (word.strip().lower() for part in parts for word in re.split("[,+;]| and ", part))
    return [word for word in words if word]
