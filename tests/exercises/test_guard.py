"""An answer that reuses the lesson's names leaves the lesson as it was."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from running import exercises_in_context

from course import solution
from course.exercises import guard
from course.exercises.place import place_of


@pytest.fixture
def run(monkeypatch):
    """Runs a cell under a guard, as IPython would, and returns the guard's notes."""
    notes, guards = [], {}
    monkeypatch.setattr(guard, "display", lambda note: notes.append(note.data))

    def run_cell(source, namespace, cell_id=None):
        watcher = guards.setdefault(id(namespace), guard.Guard(namespace))
        notes.clear()
        watcher.pre_run_cell(SimpleNamespace(raw_cell=source, cell_id=cell_id))
        error = None
        try:
            exec(source, namespace)
        except NameError as raised:
            error = raised
        watcher.post_run_cell(SimpleNamespace(error_in_exec=error))
        return " ".join(notes)

    return run_cell


def notebook_at(label):
    return dict(exercises_in_context(int(label.partition(".")[0]))[label][1])


@pytest.mark.slow
@pytest.mark.parametrize("label", ["1.6", "3.2", "4.3", "6.2", "8.2"])
def test_every_name_of_the_lesson_is_put_back(label, run):
    namespace = notebook_at(label)
    lesson, answer = dict(namespace), place_of(label).answer
    taken = sorted(set(lesson) - {"check", "__builtins__"})
    cell = [solution(label), f'check("{label}", {answer})', " = ".join([*taken, "2.5"])]
    notes = run("\n".join(cell), namespace)
    assert all(namespace[name] is value for name, value in lesson.items())
    assert all(f"`{name}`" in notes for name in taken) and answer in namespace


def test_changes_in_place_and_hidden_builtins_are_undone(run):
    namespace = notebook_at("1.6")
    namespace |= {"sons": pd.DataFrame({"a": [1, np.nan]}), "x": np.array([1.0, 3.0])}
    notes = run('sons["b"] = 2\nx -= 2\nsum = 5\ncheck("1.6", 34)', namespace)
    assert list(namespace["sons"]) == ["a"] and list(namespace["x"]) == [1, 3]
    assert "sum" not in namespace and "`sons`, `sum` and `x`" in notes


def test_a_students_own_names_are_left_alone(run):
    namespace = notebook_at("1.6")
    for value in (1, 2):
        assert run(f'mine = {value}\ncheck("1.6", mine)', namespace) == ""
        assert namespace["mine"] == value


def test_a_name_taken_in_an_added_cell_is_pointed_out_until_it_is_mended(run):
    namespace, lessons_cell = notebook_at("1.6"), min(place_of("1.6").cell_ids)
    run("slope = 0.448", namespace, lessons_cell)
    run("slope = 2.5", namespace, "added")
    assert "you added has changed `slope`" in run('check("1.6", 64 - slope * 12)', namespace)
    run("slope = 0.448", namespace, lessons_cell)
    assert run('check("1.6", 34)', namespace) == ""


@pytest.mark.parametrize(
    ("label", "cell", "advice"),
    [("1.1", "answer = b", 'quotes: `"b"`'), ("1.6", "slpoe", "spelling"), ("1.6", "h", "Above")],
)
def test_an_unknown_name_gets_advice_that_fits(label, cell, advice, run):
    assert advice in run(f'{cell}\ncheck("{label}", answer)', {})
