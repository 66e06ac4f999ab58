"""Model-written answers to the exercises, and how the checker fares on them.

Each line of a batch is `exercise | kind | answer`, and its comment shows how a number was worked.
The kinds are `hand` (right, worked from rounded figures), `form` (right, in another form), `pick`
(a whole table or Series that holds the answer) and `slip` (wrong).
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
from running import exercises_in_context
from scipy import stats

import helpers as h
from course import check
from course.exercises import guard
from course.keys.selection import pure_noise
from course.samples import laboratory

BATCHES = sorted(Path(__file__).with_name("answers").glob("*.txt"))
TOOLS = {"np": np, "stats": stats, "h": h, "check": check}
TOOLS |= {"laboratory": laboratory, "pure_noise": pure_noise}
STOCK = ("not a slip that this check knows", "not the kind of answer")


@dataclass
class Judged:
    line: str
    kind: str
    is_accepted: bool
    message: str

    @property
    def is_stock(self):
        return any(words in self.message for words in STOCK)


def in_a_cell(label, answer, namespace):
    """The verdict on an answer, as if its comment were the code of the exercise's cell."""
    watcher = guard.Guard(namespace)
    code = f"given = {answer.rpartition('  # ')[2]}\ncheck({label!r}, given)"
    watcher.pre_run_cell(SimpleNamespace(raw_cell=code))
    with mock.patch.object(guard, "_guard", watcher):
        return eval(f"check({label!r}, (\n{answer}\n))", namespace)


@cache
def judge(batch):
    judged = []
    for line in batch.read_text("utf-8").splitlines():
        label, kind, answer = line.split(" | ", 2)
        _, lesson = exercises_in_context(int(label.partition(".")[0]))[label]
        verdict = in_a_cell(label, answer, lesson | TOOLS)
        judged.append(Judged(line, kind, verdict.status == "right", verdict.message))
    return judged


def of_kind(batch, kind):
    return [each for each in judge(batch) if each.kind == kind]


def report(batch):
    hand, form, slip = (of_kind(batch, kind) for kind in ("hand", "form", "slip"))
    counts = {
        "worked by hand, accepted": [each.is_accepted for each in hand],
        "in another form, accepted": [each.is_accepted for each in form],
        "slips, accepted": [each.is_accepted for each in slip],
        "slips, given the stock reply": [each.is_stock for each in slip],
    }
    for name, flags in counts.items():
        print(f"{batch.stem}: {name}: {sum(flags)} of {len(flags)}")
