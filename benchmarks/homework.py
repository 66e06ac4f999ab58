"""Marking a class of 300, beside stock nbgrader. As a program, it measures memory and the page.

nbgrader gets the same notebooks, with a hidden test after each automatic question. Whatever runs
notebooks is timed on a sample and scaled to the class, with its start-up counted once.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat
import numpy as np
import psutil
from browser import BROWSERS, CHROMIUM_FLAGS
from homework.fabricate import varied
from marking.pages import Marker, reviewing
from numpy.typing import NDArray
from playwright.sync_api import sync_playwright

from course.homework.records import differences, read_records
from course.marking.hand_marks import new_mark, question_marks, save_marks
from course.marking.store import open_store
from course.questions.plans import stock_plan

from .timing import Row

HOMEWORK, CODE = 1, "bench"
CLASS, PEER_SAMPLE, RERUN_SAMPLES = 300, 8, (4, 14)
PAGE_CLASS, PAGE_SAVES = 1000, 30
WALL, CPU = 0, 1
COURSE = [sys.executable, "-m", "course", "homework"]
NBGRADER = [sys.executable, "-m", "nbgrader"]
HIDDEN_TEST = """\
### BEGIN HIDDEN TESTS
from course.questions.plans import stock_plan
from course.questions.problems import problem
if "posed" not in dir():
    posed = problem(stock_plan({homework}), "{code}", STUDENT_ID)
assert posed.questions[{place}].key.judge({variable}).outcome == "right"
### END HIDDEN TESTS"""

# From the last key until the next answer is drawn, its picture included.
WATCH = """() => {
    window.delays = [];
    let pressed;
    addEventListener("keydown", () => (pressed = performance.now()), true);
    new MutationObserver(async () => {
        await document.getElementById("plot").decode();
        requestAnimationFrame(() => delays.push(performance.now() - pressed));
    }).observe(document.getElementById("place"), { childList: true });
}"""

Seconds = NDArray[np.float64]  # wall and CPU


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        autograde, feedback = _stock_nbgrader(root / "stock")
        ours = _timed(_new_class(root / "whole", CLASS), root)
        peer = "nbgrader autograde + generate_feedback"
        for job, clock in [("with feedback", WALL), ("with feedback, CPU", CPU)]:
            yield f"Mark {CLASS}, {job}", peer, ours[clock], (autograde + feedback)[clock], 150

        few, more = RERUN_SAMPLES
        small, large = (
            _timed([*_new_class(root / str(size), size), "--rerun"], root) for size in RERUN_SAMPLES
        )
        _check_same_answers(root / str(more) / "class", root / "stock")
        ours = small + (large - small) * (CLASS - few) / (more - few)
        yield f"Mark {CLASS} with --rerun, CPU", "nbgrader autograde", ours[CPU], autograde[CPU], 2


def main() -> None:
    print("| Submissions | Peak memory (MB) | Seconds |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for size in (CLASS, PAGE_CLASS, 10 * CLASS):
            peak, seconds = _peak_memory(_new_class(Path(scratch, str(size)), size))
            print(f"| {size:,} | {peak / 1e6:.0f} | {seconds:.0f} |", flush=True)
        delays = page_delays(Path(scratch, str(PAGE_CLASS), "class"))
    print(
        f"\nAt {PAGE_CLASS:,} students, saving a mark shows the next plot after "
        f"{np.median(delays):.0f} ms (the median of {len(delays)}; the longest, {max(delays):.0f})."
    )


def page_delays(folder: Path) -> list[float]:
    """Milliseconds from Enter to the next plot in Chromium, when nearly all have been marked."""
    with open_store(folder / "marks.db") as store, store.transaction():
        waiting = [m for m in question_marks(store, {"q9": 3}, question="q9") if m.points is None]
        done = waiting[PAGE_SAVES + 1 :]
        save_marks(store, (new_mark(m.auto[:3], 2, "Label the axes.", "me") for m in done))
    with reviewing(folder) as server, sync_playwright() as driver:
        program = next(filter(None, map(shutil.which, BROWSERS)))
        page = driver.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS).new_page()
        marker = Marker(page)
        marker.open(server.address)
        page.evaluate(WATCH)
        for saved in range(PAGE_SAVES):
            marker.press("1", "Enter")
            while page.evaluate("delays.length") <= saved:
                page.wait_for_timeout(20)
        return page.evaluate("delays")


def _peak_memory(command: list[str]) -> tuple[int, float]:
    start, peak = time.perf_counter(), 0
    marking = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while marking.poll() is None:
        peak = max(peak, marking.memory_info().rss)
        time.sleep(0.05)
    assert marking.returncode == 0
    return peak, time.perf_counter() - start


def _ids(size: int) -> list[str]:
    return [f"s{number:04}" for number in range(size)]


def _new_class(root: Path, size: int) -> list[str]:
    """Make a class and its submissions, and return the command that marks them."""
    (root / "submitted").mkdir(parents=True)
    (root / "roster.csv").write_text("\n".join(["student_id", *_ids(size)]))
    for student in _ids(size):
        notebook = varied(HOMEWORK, CODE, student)
        (root / "submitted" / f"{student}.ipynb").write_text(json.dumps(notebook))
    options = [f"--homework={HOMEWORK}", "--roster=roster.csv", f"--class-code={CODE}"]
    _timed([*COURSE, "new", "class", *options], root)
    return [*COURSE, "mark", str(root / "class"), str(root / "submitted")]


def _stock_nbgrader(root: Path) -> list[Seconds]:
    """What `autograde` and `generate_feedback` would take for the whole class."""
    _write_for_nbgrader("author", root / "source" / "hw")
    _timed([*NBGRADER, "generate_assignment", "hw"], root)
    for student in _ids(PEER_SAMPLE):
        _write_for_nbgrader(student, root / "submitted" / student / "hw")
    times = []
    for step in ("autograde", "generate_feedback"):
        # The second time there is nothing left to do.
        sample, start_up = (_timed([*NBGRADER, step, "hw"], root) for _ in range(2))
        times.append(start_up + (sample - start_up) * CLASS / PEER_SAMPLE)
    assert len(list(root.glob("feedback/*/hw/*.html"))) == PEER_SAMPLE
    return times


def _write_for_nbgrader(student: str, folder: Path) -> None:
    notebook = varied(HOMEWORK, CODE, student)
    for place, task in enumerate(stock_plan(HOMEWORK).tasks):
        at = next(
            at for at, cell in enumerate(notebook.cells) if f'answer("{task.id}"' in cell.source
        )
        points = 0 if task.kind == "auto" else task.points
        notebook.cells[at].metadata.nbgrader = _role(task.id, points, solution=True)
        if task.kind == "auto":
            source = HIDDEN_TEST.format(
                homework=HOMEWORK, code=CODE, place=place, variable=task.variable
            )
            role = _role(f"test-{task.id}", task.points, solution=False)
            notebook.cells.insert(
                at + 1, nbformat.v4.new_code_cell(source, metadata={"nbgrader": role})
            )
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / "hw.ipynb")


def _role(name: str, points: float, solution: bool) -> dict[str, object]:
    role = {"grade_id": name, "grade": bool(points), "solution": solution, "locked": not solution}
    return role | {"schema_version": 3} | ({"points": points} if points else {})


def _check_same_answers(ours: Path, stock: Path) -> None:
    """Both ran the notebooks, and got the same answers and the same picture."""
    for number, student in enumerate(_ids(PEER_SAMPLE), 1):
        rerun = json.loads((ours / "rerun" / f"{number}.json").read_bytes())["notebook"]
        theirs = json.loads((stock / "autograded" / student / "hw" / "hw.ipynb").read_bytes())
        one, other = read_records(rerun), read_records(theirs)
        assert one.ran and not differences(one, other), student
        assert all(answer.png == other.answers[q].png for q, answer in one.answers.items()), student


def _timed(command: list[str], folder: Path) -> Seconds:
    def now() -> Seconds:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), used.ru_utime + used.ru_stime])

    # nbgrader looks for `alembic` and `python` on the PATH.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "OPENBLAS_NUM_THREADS": "1"}
    start = now()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return now() - start


if __name__ == "__main__":
    main()
