"""The kernel's CPU time for one slider move, beside `interact` drawing the same figure anew."""

import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

import matplotlib as mpl
import numpy as np
from IPython.core.pylabtools import print_figure
from matplotlib.figure import Figure

from course import explore
from course.explorers import Explorer, engine, explorer_names, registry
from course.fingerprint import fingerprint
from helpers.style import STYLE

from .timing import Row

MOVES = 8


def rows() -> Iterator[Row]:
    times = {name: _times(name) for name in explorer_names()}
    ranked = sorted(times, key=lambda name: times[name][1] / times[name][0])
    for rank, name, target in [("median", ranked[len(ranked) // 2], 4), ("worst", ranked[0], 2)]:
        job = f"A slider move, the {rank} of {len(ranked)} explorers (`{name}`), CPU"
        yield job, "`interact`", *times[name], target


def _times(name: str) -> tuple[float, float]:
    explorer = explore(name)
    key, control = _slider(explorer)
    values = _positions(control)
    ours = _cpu(lambda value: setattr(control, "value", value), values)

    # On each move `interact` builds a new figure, and the notebook lays it out, draws it and
    # makes a PNG. The building is left out, since here it includes loading the scene's data.
    with mpl.rc_context(STYLE):
        figures = [Figure(figsize=engine.SIZE, dpi=engine.DPI) for _ in values]
        unused = [(figure, registry._BUILDERS[name](figure)) for figure in figures]

        def redraw(value: Any) -> None:
            figure, scene = unused.pop(0)
            scene.update(**{k: c.value for k, c in scene.controls.items()} | {key: value})
            print_figure(figure, "png", bbox_inches=None, base64=True)

        theirs = _cpu(redraw, values)
    assert fingerprint(figures[-1]) == fingerprint(explorer.figure), name
    return ours, theirs


def _slider(explorer: Explorer) -> tuple[str, Any]:
    """The first slider, or failing that the first control."""
    return min(explorer.controls.items(), key=lambda item: not hasattr(item[1], "step"))


def _positions(control: Any) -> list[Any]:
    if not hasattr(control, "step"):
        options = getattr(control, "options", [False, True])
        return [*(option for option in options if option != control.value), control.value] * 2
    steps = np.linspace(0, (control.max - control.min) / control.step, MOVES).round()
    values = [type(control.value)(control.min + step * control.step) for step in np.unique(steps)]
    return [min(value, control.max) for value in values if value != control.value]


def _cpu(move: Callable[[Any], None], values: list[Any]) -> float:
    times = []
    for value in values:
        start = time.process_time()
        move(value)
        times.append(time.process_time() - start)
    return median(times)
