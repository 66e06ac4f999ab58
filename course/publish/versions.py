"""What exams and quizzes share: the versions of a question, and what answers are worth."""

import itertools
from collections.abc import Callable

from course.questions.kind import Item, Kind

SPARE_DRAWS = 10  # for each version that is wanted


def marks(kind: Kind) -> int:
    """A question is worth a mark for each minute that it takes."""
    return kind.minutes


def slip_share(item: Item) -> float:
    """As in homework, a known slip in a calculation earns half, and a wrong option nothing."""
    return 0 if item.options else 0.5


def draw_versions(
    kind: Kind, count: int, *seed: str, suits: Callable[[Item], bool] = lambda item: True
) -> list[Item]:
    """So many draws that suit, or none. They differ, unless the kind has too few to offer."""
    different: dict[str, Item] = {}
    for number in range(count * SPARE_DRAWS):
        item = kind.pose(*seed, number)
        if suits(item):
            different.setdefault(item.markdown(picture=False, t_values=False), item)
        if len(different) == count:
            break
    return list(itertools.islice(itertools.cycle(different.values()), count))
