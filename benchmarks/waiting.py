"""Everything else that a user waits for, on small inputs and on large ones."""

import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
from nbclient import NotebookClient

import helpers as h
from course.lessons import lesson_paths

from .timing import fastest, random_table

SIZES = [400, 100_000, 1_000_000]
FORMULA = "y ~ . + x0:group"
PUBLISHING = [
    "exam papers --minutes 120 --versions 4",
    "quiz moodle.xml --versions 15",
    "quiz canvas.zip --versions 15",
    "slides 6 lecture.pptx",
    "site web",
]
PEAK_MEGABYTES = (
    "import re; int(re.search(r'VmHWM:\\s+(\\d+)', open('/proc/self/status').read())[1]) // 1024"
)


def main() -> None:
    warnings.simplefilter("ignore", h.RegressionNote)
    plt.switch_backend("agg")
    with tempfile.TemporaryDirectory() as scratch:
        files = [_table(n, Path(scratch, f"{n}.csv")) for n in SIZES]
        times = pd.DataFrame([_helpers(file) for file in files]).T
        print("\n| Seconds, 20 columns | " + " | ".join(f"{n:,} rows" for n in SIZES) + " |")
        print("|---" * (len(SIZES) + 1) + "|")
        for job, row in times.iterrows():
            print(f"| `{job}` | " + " | ".join(f"{seconds:.2g}" for seconds in row) + " |")
        _own_data(files[-1])

    for label, arguments in [
        ("import helpers", ["-c", "import helpers"]),
        (
            "import helpers and a first fit",
            ["-c", "import helpers as h; h.fit('y~x', h.load('anscombe'))"],
        ),
        ("course --help", ["-m", "course", "--help"]),
    ]:
        command = [sys.executable, *arguments]
        seconds, _ = fastest(lambda c=command: subprocess.run(c, check=True, capture_output=True))
        print(f"{label}: {seconds:.2f} s")
    with tempfile.TemporaryDirectory() as scratch:
        for words in PUBLISHING:
            command = [sys.executable, "-m", "course", *words.split()]
            run = partial(subprocess.run, command, check=True, capture_output=True, cwd=scratch)
            print(f"course {words}: {fastest(run, 1)[0]:.1f} s", flush=True)
    for path in lesson_paths().values():
        print(f"Run All, {path.stem}: {_run(nbformat.read(path, 4)):.1f} s", flush=True)


def _table(n: int, file: Path) -> Path:
    rng = np.random.default_rng(1)
    labels = {"group": rng.choice(list("abcd"), n), "site": rng.choice(["north", "south"], n)}
    random_table(n, 17).round(4).assign(**labels).to_csv(file, index=False)
    return file


def _helpers(file: Path) -> dict[str, float]:
    data = h.read_table(file)
    model, smaller = h.fit(FORMULA, data), h.fit("y ~ .", data)
    jobs: dict[str, Callable[[], Any]] = {
        "fit": lambda: h.fit(FORMULA, data),
        "coefficients": lambda: h.coefficients(model),
        "goodness_of_fit": lambda: h.goodness_of_fit(model),
        "anova": lambda: h.anova(model),
        "anova, type 2": lambda: h.anova(model, type=2),
        "vif": lambda: h.vif(model),
        "compare": lambda: h.compare(smaller, model),
        "correlation_test": lambda: h.correlation_test(data["x0"], data["y"]),
        "influence": lambda: h.influence(model),
        "predict": lambda: h.predict(model, data),
        "select": lambda: h.select(FORMULA, data),
        "cross_validate": lambda: h.cross_validate(FORMULA, data, select="forward"),
        "bootstrap, 20 times": lambda: h.bootstrap(model, 20),
        "plot_partial_residuals": lambda: _drawn(h.plot_partial_residuals(model)),
        "plot_data": lambda: _drawn(h.plot_data(FORMULA, data)),
        "plot_fit": lambda: _drawn(h.plot_fit(model, interval="prediction")),
        "plot_residuals": lambda: _drawn(h.plot_residuals(model)),
        "plot_added_variable": lambda: _drawn(h.plot_added_variable(model, "x2")),
        "plot_coefficients": lambda: _drawn(h.plot_coefficients(model)),
    }
    return {name: fastest(job, 2 if len(data) < SIZES[-1] else 1)[0] for name, job in jobs.items()}


def _drawn(axes: Any) -> None:
    np.ravel(axes)[0].figure.canvas.draw()
    plt.close("all")


def _own_data(file: Path) -> None:
    notebook = nbformat.read(lesson_paths()[14], 4)
    settings = next(cell for cell in notebook.cells if cell.source.startswith("file ="))
    settings.source = f"file = {str(file)!r}\nformula = 'y ~ .'"
    position = notebook.cells.index(settings)
    before, after = (nbformat.v4.new_code_cell(PEAK_MEGABYTES) for _ in range(2))
    notebook.cells.insert(position, before)
    notebook.cells.append(after)
    seconds = _run(notebook)
    start, peak = (notebook.cells[i].outputs[0].data["text/plain"] for i in (position, -1))
    print(
        f"\nLesson 14 on {SIZES[-1]:,} × 20 (160 MB as numbers): {seconds:.1f} s; "
        f"the kernel grows from {start} MB to a peak of {peak} MB."
    )


def _run(notebook: nbformat.NotebookNode) -> float:
    """Seconds from starting a kernel until its last cell has run."""
    times = [time.perf_counter()]
    client = NotebookClient(notebook, extra_arguments=["--log-level=ERROR"])
    client.on_cell_executed = lambda **_: times.append(time.perf_counter())
    client.execute()
    return times[-1] - times[0]
