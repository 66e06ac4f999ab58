"""Slips that no exercise lists are found by reworking its solution."""

import numpy as np
import pandas as pd
import pytest
from running import exercises_in_context, run
from scipy import stats
from sweeps import slow_but_for

import helpers as h
from course import check
from course.answers import Function, Number
from course.exercises import Exercise, lesson_exercises
from course.exercises.diagnosis import second_opinion
from course.exercises.place import Place, place_of
from course.exercises.slips import Slips
from course.exercises.working import Working
from course.lessons import NOTEBOOKS, lesson_paths

CARS = h.load("cars")
TEN = CARS.iloc[::40]
ABOVE = """
model = h.fit("mpg ~ weight", cars)
n = len(cars)
s_xx = ((cars["weight"] - cars["weight"].mean()) ** 2).sum()
"""
SOLUTION = """
ten_model = h.fit("mpg ~ horsepower", ten)
print("This is not shown.")
variance = ten_model.ssr / (len(ten) - 2)
slope_se = np.sqrt(variance / ((ten["horsepower"] - ten["horsepower"].mean()) ** 2).sum())
"""


def by_hand(rows=TEN, x="horsepower", df=8, s_xx=None):
    residuals = rows["mpg"] - np.polyval(np.polyfit(rows[x], rows["mpg"], 1), rows[x])
    return np.sqrt(residuals @ residuals / df / (s_xx or rows[x].var() * (len(rows) - 1)))


def opinion(answer, key=None, solution=SOLUTION, name="slope_se"):
    lesson = {"h": h, "np": np, "stats": stats, "cars": CARS, "ten": TEN}
    exec(ABOVE, lesson)
    key = key or Number(by_hand())
    names = frozenset({"model", "n", "s_xx", "cars"})
    place = Place("Find the 90% interval.", name, "Heading", ABOVE, names, frozenset())
    exercise = Exercise("1.1", lambda: key, [], solution, "")
    return second_opinion(exercise, place, answer, key.judge(answer), lesson)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (by_hand(df=9), "one degree of freedom too many"),
        (by_hand(df=7), "one degree of freedom too few"),
        (by_hand(df=390), "`n`, which still holds 392"),
        (by_hand(s_xx=CARS["weight"].var() * 391), "`s_xx`"),
        (by_hand(CARS, df=390), "`cars`"),
        (by_hand(x="weight"), "column `weight`"),
        (by_hand(CARS, "weight", 390), 'model.bse["weight"]'),
        (by_hand() ** 2, "step on the way"),
        (-3.21, "never negative"),
    ],
)
def test_a_slip_is_named(answer, words, capsys):
    assert words in opinion(answer).message
    assert capsys.readouterr().out == ""


def test_an_interval_from_a_library_is_tried_with_other_degrees_of_freedom():
    slope = np.polyfit(TEN["horsepower"], TEN["mpg"], 1)[0]
    right, slip = (slope + stats.t.ppf([0.05, 0.95], df) * by_hand() for df in (8, 9))
    solution = 'interval = h.fit("mpg ~ horsepower", ten).conf_int(0.1).loc["horsepower"]'
    assert "too many" in opinion(slip, Number(right), solution, "interval").message


def test_a_slip_smaller_than_rounding_is_still_named_when_it_is_exact():
    key, solution = Number(stats.t.ppf(0.975, 390)), "t = stats.t.ppf(0.975, n - 2)"
    assert "too many" in opinion(stats.t.ppf(0.975, 391), key, solution, "t").message
    assert opinion(1.97, key, solution, "t").outcome == "right"


def test_a_function_is_reworked_too():
    key = Function(lambda a, b: a / (b + 1.5), [(3.0, 7.0), (2.0, 9.0)])
    judged = opinion(lambda a, b: a / b + 1.5, key, "def f(a, b):\n    return a / (b + 1.5)", "f")
    assert "brackets" in judged.message


@pytest.mark.slow
def test_a_number_from_nowhere_is_given_no_story():
    rng = np.random.default_rng(0)
    guesses = [float(f"{by_hand() * factor:.4g}") for factor in rng.uniform(1.1, 4, 10)]
    assert [opinion(guess).message for guess in guesses] == [""] * 10


@pytest.mark.slow
@pytest.mark.parametrize("lesson", lesson_paths(), ids="lesson{:02d}".format)
def test_every_solution_can_be_reworked_without_touching_its_lesson(lesson):
    for label, (_, namespace) in exercises_in_context(lesson).items():
        exercise, place = lesson_exercises(lesson)[label], place_of(label)
        if not isinstance(exercise.key(), Number | Function):
            continue
        tables = {n: v.copy() for n, v in namespace.items() if isinstance(v, pd.DataFrame)}
        scope = {"Working": Working, "arguments": (exercise.solution, place.answer, namespace)}
        shown = run("working = Working(*arguments)", scope)
        working = scope["working"]
        assert exercise.key().judge(working.answer).outcome == "right", label
        assert shown[1] == [], f"{label} draws"
        for kind in Slips(working, place, namespace).kinds():
            assert all(message for message, _ in kind.slips()), label
        assert all(table.equals(namespace[name]) for name, table in tables.items()), label


@pytest.mark.parametrize("lesson", slow_but_for(2, lesson_paths()), ids="lesson{:02d}".format)
def test_every_diagnosis_links_to_a_heading(lesson):
    for label, exercise in lesson_exercises(lesson).items():
        for answer in exercise.key().mistakes.values():
            verdict = check(label, answer)
            assert verdict.link in verdict._repr_markdown_()
            file, _, anchor = verdict.link.partition("](")[2].removesuffix(")").partition("#")
            text = (NOTEBOOKS / file).read_text("utf-8")
            assert anchor and f"# {anchor}" in text.replace(" ", "-").replace("#-", "# "), label
