"""Keeps an exercise's cell from changing the variables that the rest of the lesson needs."""

import builtins
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import Markdown, display

from helpers.errors import in_code

from .place import CHECK, Place, place_of
from .working import EDITABLE


class Guard:
    """Watches each cell that IPython runs.

    What an exercise's cell does to the lesson's names is undone when it ends. A cell that the
    student added may be meant to change them, so it is only pointed out at the next exercise.
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.before: dict[str, Any] = {}
        self.source = ""  # of the exercise's cell, while it runs
        self._place: Place | None = None
        self._copies: dict[str, Any] = {}
        self._cell_id: str | None = None
        self._set_by: dict[str, list[str | None]] = {}  # the cells that set each name, in turn

    def pre_run_cell(self, info: Any) -> None:
        call = CHECK.search(info.raw_cell)
        self._place = place_of(call[1]) if call else None
        self.source = info.raw_cell if call else ""
        self._cell_id = getattr(info, "cell_id", None)
        self.before = dict(self.namespace)
        self._copies = {
            name: self.before[name].copy()
            for name in (self._place.names if self._place else ())
            if isinstance(self.before.get(name), EDITABLE)
        }

    def post_run_cell(self, result: Any) -> None:
        if self._place is None:
            for name in self._rebound(self.namespace):
                self._set_by.setdefault(name, []).append(self._cell_id)
            return
        notes = [
            _missing_name(result.error_in_exec, self._place),
            _taken_elsewhere(self._set_by_added_cells(self._place)),
            _put_back(self._restore(self._place)),
        ]
        for note in filter(None, notes):
            display(Markdown(f"> {note}"))
        self._place, self.source, self.before, self._copies = None, "", {}, {}

    def lessons_values(self) -> dict[str, Any]:
        """The lesson's variables as they were before the exercise's cell began."""
        names = self._place.names if self._place else ()
        return {name: self.before[name] for name in names if name in self.before} | self._copies

    def _rebound(self, names: Iterable[str]) -> list[str]:
        absent = object()
        return [n for n in names if self.namespace.get(n, absent) is not self.before.get(n, absent)]

    def _restore(self, place: Place) -> list[str]:
        rebound = self._rebound(place.names & self.before.keys())
        edited = [name for name, kept in self._copies.items() if _differs(self.before[name], kept)]
        shadows = [n for n in self._rebound(vars(builtins)) if n not in self.before and n[0] != "_"]
        self.namespace.update({name: self.before[name] for name in rebound})
        self.namespace.update({name: self._copies[name] for name in edited})
        for name in shadows:
            del self.namespace[name]
        return sorted({*rebound, *edited, *shadows})

    def _set_by_added_cells(self, place: Place) -> list[str]:
        """The names that one of the lesson's cells set, and a cell of the student's then took."""
        taken = [
            name
            for name in place.names
            if (cells := self._set_by.get(name))
            and cells[-1] not in place.cell_ids
            and place.cell_ids.intersection(cells)
        ]
        return sorted(taken)


_guard: Guard | None = None


def protect(shell: Any) -> None:
    """Watch the cells that this shell runs from now on."""
    global _guard
    if _guard is None or _guard.namespace is not shell.user_ns:
        _guard = Guard(shell.user_ns)
        shell.events.register("pre_run_cell", _guard.pre_run_cell)
        shell.events.register("post_run_cell", _guard.post_run_cell)


def running_exercise(namespace: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The student's code, and the notebook's variables without what it has done to the lesson's."""
    if _guard is None or _guard.namespace is not namespace:
        return "", dict(namespace)
    return _guard.source, namespace | _guard.lessons_values()


def _differs(value: Any, kept: Any) -> bool:
    if isinstance(kept, pd.DataFrame | pd.Series):
        return not kept.equals(value)
    if isinstance(kept, np.ndarray):
        return kept.shape != value.shape or kept.tobytes() != value.tobytes()
    if isinstance(kept, set):
        return value != kept
    if isinstance(kept, dict):
        value, kept = [*value, *value.values()], [*kept, *kept.values()]
    return list(map(id, value)) != list(map(id, kept))


def _put_back(names: list[str]) -> str:
    if not names:
        return ""
    return (
        f"The rest of the lesson needs {in_code(names)} unchanged, so this cell's change is now "
        "undone. Your answer was checked as you wrote it. To keep a value of yours for later, "
        "give it a new name."
    )


def _taken_elsewhere(names: list[str]) -> str:
    if not names:
        return ""
    return (
        f"**A cell that you added has changed {in_code(names)}**, which the lesson still needs. "
        "Use a new name in that cell, and then choose Kernel ▸ Restart Kernel and Run All Cells."
    )


def _missing_name(error: BaseException | None, place: Place) -> str:
    name = error.name if isinstance(error, NameError) else None
    if name is None:
        return ""
    is_option = f"**{name.lower()}.**" in place.question
    if name in place.names and not is_option:
        return f"`{name}` is made in a cell above. Choose Run ▸ Run All Above Selected Cell."
    if is_option or re.search(rf"\b{name}\b", place.question) and name != place.answer:
        return f'Python looked for a variable called `{name}`. For text, add quotes: `"{name}"`.'
    return f"Nothing is called `{name}` yet. Check its spelling, and that a line above makes it."
