"""Runs a lesson's cells in this process, once for all the tests that need them."""

import ast
import contextlib
import io
import re
import warnings
from dataclasses import dataclass, field
from unittest import mock

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd

import course
from course.fingerprint import fingerprint
from course.lessons import lesson_paths

CHECK = re.compile(r'^check\("([\d.]+)", .*\)\Z', re.MULTILINE)


@dataclass
class Run:
    outputs: list = field(default_factory=list)  # (source, first output, second output)
    exercises: dict = field(default_factory=dict)  # label: (source, the names above it)


def run(source, namespace):
    """Run a cell, and return what it shows: its text, its last value and its figures."""
    steps = ast.parse(source).body
    last = steps.pop().value if steps and isinstance(steps[-1], ast.Expr) else ast.Constant(None)
    with (
        contextlib.redirect_stdout(io.StringIO()) as printed,
        warnings.catch_warnings(action="ignore", category=UserWarning),
        mock.patch.object(plt, "show", return_value=None),
    ):
        exec(compile(ast.Module(steps, []), "<cell>", "exec"), namespace)
        value = eval(ast.unparse(last), namespace)
    figures = [fingerprint(plt.figure(number)) for number in plt.get_fignums()]
    plt.close("all")
    text = re.sub(r"\d\d:\d\d:\d\d|0x[0-9a-f]+", "", f"{printed.getvalue()}{value!r}")
    return text, figures


_RUNS = {}


def run_lesson(lesson, times=2):
    """Run each of the lesson's own cells so many times in a row, and leave its exercises blank."""
    if lesson not in _RUNS or _RUNS[lesson][0] < times:
        _RUNS[lesson] = times, _run_lesson(lesson, times)
    return _RUNS[lesson][1]


def _run_lesson(lesson, times):
    done, namespace = Run(), {}
    skipped = {
        name: lambda *_: None for name in ("explore", "flashcards", "practice", "setup", "hint")
    }
    cells = nbformat.read(lesson_paths()[lesson], as_version=4).cells
    with mock.patch.multiple(course, **skipped):
        for source in (cell.source for cell in cells if cell.cell_type == "code"):
            if call := CHECK.search(source):
                done.exercises[call[1]] = source, dict(namespace)
                continue
            done.outputs.append((source, *(_outcome(source, namespace) for _ in range(times))))
    return done


def exercises_in_context(lesson):
    return run_lesson(lesson, times=1).exercises


def _outcome(source, namespace):
    """What a cell shows, and the data that it leaves under the names that it mentions."""
    try:
        shown = run(source, namespace)
    except Exception as error:
        error.add_note(f"On the first or the second run of:\n{source}")
        raise
    kinds = int | float | str | np.ndarray | pd.Series | pd.DataFrame
    values = {name: namespace.get(name) for name in re.findall(r"\w+", source)}
    data = {name: repr(value) for name, value in values.items() if isinstance(value, kinds)}
    return shown, data
