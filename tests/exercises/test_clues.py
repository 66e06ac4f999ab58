"""What the student's own working shows, beside the solution's."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import helpers as h
from course.answers import Number
from course.exercises import Exercise
from course.exercises.diagnosis import second_opinion
from course.exercises.place import Place

CARS = h.load("cars")
QUESTION = "**Exercise 2.7** For the 392 cars, how far is the slope from 0.3, per 45 units?"
SOLUTION = """
# Fit the two predictors.
both = h.fit("mpg ~ year + weight", cars)
# Measure the slope from the claim.
gap = both.params["year"] - 0.3
# Scale it, as only 45 will do.
result = 392 * np.sqrt(gap / 45)
"""
X = np.column_stack([np.ones(392), CARS["year"], CARS["weight"]])
RIGHT = 392 * np.sqrt((np.linalg.lstsq(X, CARS["mpg"])[0][1] - 0.3) / 45)
SLOPE = 'b = h.fit("mpg ~ weight + year", cars).params["year"]\n'


def reply(code, question=QUESTION, **extra):
    """The judgement of a cell that sets `mine`."""
    lesson = {"h": h, "np": np, "cars": CARS, "few": CARS.iloc[::9], "n": 465, "se": 0.05}
    place = Place(question, "result", "", "\n".join(lesson), frozenset(lesson), frozenset())
    namespace, key = lesson | extra, Number(RIGHT)
    exec(code, namespace)
    exercise, answer = Exercise("2.7", lambda: key, [], SOLUTION, ""), namespace["mine"]
    cell = f'{code}\n\ncheck("2.7", mine)'
    return second_opinion(exercise, place, answer, key.judge(answer), namespace, cell)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "words"),
    [
        (SLOPE + "mine = 392 * ((b - 0.3) / 54) ** 0.5", "Look again at `54` in `(b - 0.3) / 54`"),
        (SLOPE + "unused = n * 7\nmine = 392 * np.sqrt((b - 0.2) / 45)", "`0.2` in `b - 0.2`"),
        (SLOPE + "mine = 391 * np.sqrt((b - 0.3) / 45)", "Look again at `391`"),
        ("mine = 392 * np.sqrt((0.8 - 0.3) / 45)", "`0.8`"),
        (SLOPE.replace("weight", "horsepower") + "mine = b * 392", "has `horsepower`"),
        (SLOPE.replace("weight + ", "") + "mine = b * 392", "fewer terms"),
        (SLOPE.replace("mpg", "acceleration") + "mine = b * 392", "explains `acceleration`"),
        ("mine = cars.cylinders.mean() * 45", "picks `cylinders`"),
        ("mine = se * n + 0.3", "takes `n` and `se` from"),
        ("mine = 17 * 0.3 + 61", "has `17` and `61`"),
        (SLOPE + "mine = b * 392 * 45", "not in your cell: “Measure the slope from the claim.”"),
        (SLOPE + "mine = np.exp(b - 0.3) + 45", "no use of `392`"),
        (SLOPE + "mine = np.exp(b - 0.3) + 45 + 392", "Your `b - 0.3` agrees"),
    ],
)
def test_what_is_said(code, words):
    judgement = reply(code)
    assert judgement.outcome == "wrong"
    assert words in judgement.message and f"{RIGHT:.3g}" not in judgement.message


@pytest.mark.parametrize(
    "code",
    [
        "mine = 392 * np.sqrt((0.7573 - 0.3) / 45)",
        SLOPE + "mine = 392 * np.sqrt((round(b, 3) - 0.3) / 45)",
    ],
)
def test_rounding_on_the_way_is_not_a_fault(code):
    assert reply(code).outcome == "right"


def test_a_left_over_name_is_found_in_working_from_another_cell():
    assert "`n`, which still holds" in reply("mine = earlier", earlier=RIGHT * 465 / 392).message


def test_a_typed_number_is_given_no_story():
    assert reply("mine = 123.456").message == ""


def test_an_investigation_keeps_its_steps_to_itself():
    question = QUESTION.replace("** For", "** (an investigation) For")
    assert "Measure" not in reply(SLOPE + "mine = b * 392 * 45", question).message


@pytest.mark.slow
@pytest.mark.parametrize(
    "step",
    [
        "k = note()",
        "k = noted.mean()",
        "k = [note() for _ in range(1)][0]",
        "k = table.transform(note).size",
        "k = len(smf.ols('mpg ~ I(year + note())', cars).fit().params)",
        "note()\nk = 2",
    ],
)
def test_code_with_a_side_effect_is_not_run_again(step):
    calls = []

    class Noted:
        def mean(self, column=2):
            calls.append(1)
            return column

    extra = {"noted": Noted(), "note": Noted().mean, "table": pd.DataFrame({"a": [1.0]})}
    extra["smf"] = smf
    exec(step, {"cars": CARS} | extra)
    once = len(calls)
    reply(f"{step}\nmine = 17 * k", **extra)
    assert len(calls) == 2 * once > 0
