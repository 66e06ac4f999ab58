"""Processor time for a new practice problem, over every kind."""

import os
import tempfile
import time
from statistics import median

from course import practice


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["REGRESSION_COURSE_DATA"] = scratch
        _sit()


def _sit() -> None:
    sitting = practice()
    steps: dict[str, list[float]] = {"Show the working and draw ahead": [], "Pose the next": []}
    for _ in range(2 * len(sitting.kinds)):
        for times, typed in zip(steps.values(), [sitting.problem.item.answer, ""]):
            start = time.process_time()
            sitting.box.value = f"{typed}\n"
            times.append(1000 * (time.process_time() - start))
    print(f"{len(sitting.kinds)} kinds, each twice")
    for step, times in steps.items():
        print(f"{step}: median {median(times):.1f} ms, longest {max(times):.1f} ms")
