"""The progress bar of every long step."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
QUIET_SECONDS = 1.0


def progress(items: Iterable[T], doing: str, unit: str, total: int | None = None) -> Iterable[T]:
    """The items, with a bar on standard error once they have taken a while."""
    return tqdm(items, doing, total, unit=unit, delay=QUIET_SECONDS, mininterval=0.5)
