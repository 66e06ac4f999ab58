"""What the user has said about a file, and the advice that adds to it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Options:
    """The arguments of `read_table` that bear on rows and cells."""

    skip: list[Any]
    keep: list[Any]
    missing: list[Any]
    flags: list[Any]
    dayfirst: bool | None

    def advice(self, option: str, more: Iterable[object]) -> str:
        """An argument to paste. It repeats what was given, because it takes its place."""
        items = list(dict.fromkeys([*getattr(self, option), *more]))
        return f"{option}={json.dumps(items, ensure_ascii=False, default=str)}"


def as_list(given: Any) -> list[Any]:
    """One value, or any collection of them, as a list of plain Python values."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [] if given is None else [given]
    return [item.item() if isinstance(item, np.generic) else item for item in given]
