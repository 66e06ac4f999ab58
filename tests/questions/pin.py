"""Records what the kinds of a lesson draw: `python tests/questions/pin.py 4`.

Run it for a new kind. For a released one, a changed record means that classes under way would be
marked on other figures than they were set.
"""

import json
import sys
from pathlib import Path

from course.questions import bank

SEEDS = 12


def record_of(lesson):
    return Path(__file__).with_name("pinned") / f"lesson{lesson:02}.json"


def answers(kind):
    return " ".join(kind.pose(seed).answer for seed in range(SEEDS))


if __name__ == "__main__":
    for lesson in map(int, sys.argv[1:]):
        drawn = {kind.name: answers(kind) for kind in bank.kinds([lesson])}
        record_of(lesson).write_text(
            json.dumps(drawn, indent=1, ensure_ascii=False) + "\n", "utf-8"
        )
