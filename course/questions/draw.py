"""Random draws made from a hash, so that no machine or library version can change them."""

import hashlib
import json
import unicodedata
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
MOST_DRAWS = 1000  # tries at a well-posed problem


def same_id(student_id: str) -> str:
    """An ID without the differences that typing makes: letter case and outer spaces."""
    return unicodedata.normalize("NFKC", student_id).strip().casefold()


class Draw:
    """A stream of choices that depends only on the words that seed it."""

    def __init__(self, *seed: str | int) -> None:
        self._seed = json.dumps(seed)
        self._count = 0

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit` − 1."""
        self._count += 1
        digest = hashlib.sha256(f"{self._seed}{self._count}".encode()).digest()
        return int.from_bytes(digest, "big") % limit

    def whole(self, lowest: int, highest: int) -> int:
        """A whole number from `lowest` to `highest`, both included."""
        return lowest + self.below(highest - lowest + 1)

    def between(self, lowest: float, highest: float) -> float:
        """A number that is as likely to lie anywhere between the two."""
        return lowest + (highest - lowest) * (self.below(2**40) + 0.5) / 2**40

    def normal(self, mean: float = 0, sd: float = 1) -> float:
        """A number from a normal distribution."""
        return mean + sd * NormalDist().inv_cdf(self.between(0, 1))

    def one(self, options: Sequence[T]) -> T:
        """One of the options."""
        return options[self.below(len(options))]

    def some(self, options: Sequence[T], count: int) -> list[T]:
        """`count` different options, in random order."""
        left = list(options)
        return [left.pop(self.below(len(left))) for _ in range(count)]

    def rows(self, table: "pd.DataFrame", count: int) -> "pd.DataFrame":
        """A sample of the table's rows, numbered from 0."""
        return table.take(self.some(range(len(table)), count)).reset_index(drop=True)


@cache
def population(name: str, where: str = "") -> "pd.DataFrame":
    """The complete rows of a bundled data set that meet a condition. Do not change it."""
    from helpers import load

    table = load(name).dropna()
    return table.query(where) if where else table
