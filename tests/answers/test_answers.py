"""The checker takes answers as students give them, and never raises on one."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import helpers as h
from course import check, hint, solution
from course.answers import Choice, Function, Names, Number
from course.answers.mistakes import CLASSIC
from course.exercises import checker, lesson_exercises

OFFSET = 1
SLOPE = Number(0.447748, {"swapped": 0.342, "correlation": 0.391317})
PAIR = Number((65.7217, 75.2714), {"mean": (70.146, 70.847), "one tail": (66.49, 74.50)})


@pytest.mark.parametrize(
    "answer",
    [0.447748, np.float32(0.447748), 0.448, 0.45, "0.448", [0.4477], pd.Series([0.4477], ["x"])]
    + [np.array([[0.4477]]), pd.DataFrame({"slope": [0.4477]}), {"slope": 0.448}]
    + ["44.8%", "b = 0.448 inches", pd.DataFrame({"fit": [0.448], "lower": [0], "upper": [1]})],
    ids=repr,
)
def test_one_number_in_any_form(answer):
    assert SLOPE.judge(answer).outcome == "right"


@pytest.mark.parametrize(
    "answer",
    [(65.7, 75.3), [65.72, 75.27], {"upper": 75.27, "lower": 65.72}, "70.50 ± 4.78"]
    + ["65.7 to 75.3 inches", pd.DataFrame({"fit": [70.5], "lower": [65.72], "upper": [75.27]})],
)
def test_a_pair_in_any_form(answer):
    assert PAIR.judge(answer).outcome == "right"


@pytest.mark.parametrize(
    ("key", "answer", "outcome", "words"),
    [
        (SLOPE, 0.391, "mistake", "correlation"),
        (SLOPE, 0.4, "form", "rounding"),
        (SLOPE, [0.448, 38.3], "form", "shape"),
        (SLOPE, 44.8, "form", "percentage"),
        (SLOPE, -0.448, "wrong", "sign"),
        (SLOPE, 0.445, "wrong", "close"),
        (SLOPE, 0, "wrong", ""),
        (SLOPE, np.nan, "form", "nan"),
        (SLOPE, pd.Series([1.0]).mean, "form", "Call it"),
        (SLOPE, True, "form", "True"),
        (PAIR, (70.1, 70.8), "mistake", "mean"),
        (PAIR, (75.27, 65.72), "form", "order"),
        (PAIR, (66, 75), "form", "rounding"),
        (PAIR, 65.72, "form", "shape"),
        (PAIR, (..., ...), "blank", ""),
        (Number(2.4243, {"n - 1": 2.4217}), 2.42, "right", ""),
        (Number(0.0637, {"n - 1": 0.0642}), 0.064, "form", "more digits"),
        (Number(2.0, {"this": 3.0, "that": 3.0}), 3, "mistake", "same answer. that"),
        (Number(463.0), 464, "wrong", ""),
        (Number(5.0, {"slip": 5.4}, within=0.3), 5.25, "right", ""),
        (Number(5.0, {"slip": 5.4}, within=0.3), 5.4, "mistake", "slip"),
        (Number(5.0, {"slip": 6.0}, within=0.3), 5.8, "mistake", "slip"),
        (Number(5.0, within=0.3), 5.31, "wrong", ""),
        (Number((0.45, 38.3), interval=False), (0.55, 38.3), "wrong", "second number is right"),
        (PAIR, (60.72, 70.27), "wrong", "width is right"),
        (PAIR, (65.5, 75.5), "wrong", "too wide"),
        (Number((70.958, 71.826)), (70.88, 71.91), "wrong", "too wide"),
        (SLOPE, pd.Series([38.3, 0.448], ["Intercept", "x"]), "form", '.loc["Intercept"]'),
        (SLOPE, pd.Series([True, False]), "form", ".sum()"),
        (SLOPE, pd.DataFrame({"a": ["x", "y"]}), "form", "len(table)"),
        (SLOPE, (0, 448), "form", "comma"),
        (SLOPE, "0,448", "form", "commas"),
        (SLOPE, "< 0.448", "form", "numbers alone"),
        (SLOPE, "0.448%", "wrong", "hundred times"),
        (Function(np.sum, [([1, 2],)]), lambda x: sum(x) + OFFSET, "mistake", "`OFFSET`"),
        (Number(2.4243, {"n - 1": 2.4217}), 2.424, "right", ""),
        (Number(2.4243, {"n - 1": 2.4217}), 2.422, "mistake", "n - 1"),
        (Number(2928, {"n": 2930}), 2928.0, "right", ""),
        (Number(2928, {"n": 2930}), 2927, "wrong", ""),
        (Number(1.82e-18, {"one tail": 9.1e-19}), 0, "wrong", ""),
        (Number(0.0), 1e-13, "right", ""),
        (Choice("b", a="no", c="nor"), " B) ", "right", ""),
        (Choice("b", a="no", c="nor"), "(c)", "mistake", "nor"),
        (Choice("b", a="no", c="nor"), ["a", "b"], "form", "one letter"),
        (Names(["b", "a"], ordered=True), "BA", "right", ""),
        (Number(0.06412), 0.064, "right", ""),
        (SLOPE, [1, np.nan], "form", "shape"),
        (Function(np.sum, [([1.5],)]), lambda x: x[0] ^ 2, "form", "power"),
        (Names(["x", "x:g"]), {"X:G", "x"}, "right", ""),
        (Names(["x", "z"], ordered=True), "z + x", "wrong", "order"),
        (Function(np.sum, [([1, 2],)]), lambda x: ..., "blank", ""),
        (Function(np.sum, [([1, 2],)]), lambda x: None, "form", "return"),
        (Function(np.sum, [([1, 2],)]), lambda x: 1 / 0, "form", "ZeroDivisionError"),
        (Function(np.sum, [([1, 2],)]), lambda x: x, "form", "shape"),
        (
            Function(np.sum, [([1, 2],), ([5],)]),
            lambda x: 3,
            "wrong",
            "`5`, your function returns 3, and it should return 5",
        ),
        (Number((0.12153, 0.12131), interval=False), (0.1213, 0.1215), "form", "order"),
        (Number((0.12153, 0.12131), interval=False), (0.1215, 0.1213), "right", ""),
        (Number((0.12153, 0.12131), interval=False), (0.121, 0.121), "right", ""),
        (Names(["x", "z"]), ["x", "w"], "wrong", "Only some"),
    ],
)
def test_judgements(key, answer, outcome, words):
    judgement = key.judge(answer)
    assert judgement.outcome == outcome and words in judgement.message


@given(st.floats(1e-30, 1e12), st.sampled_from([-1, 1]), st.integers(3, 12), st.floats(0.06, 9))
def test_rounding_is_accepted_and_a_real_difference_is_not(size, sign, digits, error):
    key = Number(sign * size)
    assert key.judge(float(f"{key.value:.{digits}g}")).outcome == "right"
    assert key.judge(key.value * (1 + error)).outcome != "right"


@given(st.floats(0.01, 1e6), st.floats(1e-5, 1), st.integers(1, 12))
def test_a_rounded_mistake_is_right_only_if_the_value_rounds_to_it_too(value, gap, digits):
    slip = value * (1 + gap)
    answer = float(f"{slip:.{digits}g}")
    roundings = [float(f"{value:.{kept}g}") for kept in range(2, 13)]
    assume(digits >= 3 and answer not in roundings)
    assert Number(value, {"slip": slip}).judge(answer).outcome != "right"


anything = st.recursive(
    st.none() | st.floats() | st.integers() | st.text() | st.binary() | st.just(object()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(anything, st.sampled_from(["1.1", "1.4", "1.5"]))
def test_check_never_raises_on_an_answer(answer, label):
    verdict = check(label, answer)
    assert verdict.status in ("not_attempted", "right", "wrong") and verdict.message


def test_hints_come_in_steps_and_then_point_to_the_solution(monkeypatch):
    monkeypatch.setattr(checker, "_hints_given", Counter())
    steps = lesson_exercises(1)["1.6"].hints
    first, *_, last = (hint("1.6") for _ in steps)
    assert steps[0] in first and steps[1] not in first
    assert steps[-1] in last and 'solution("1.6")' in last
    assert "marks_intercept" in solution("1.6")


@pytest.mark.parametrize("label", ["1.99", "77.1", "slope", 1.1])
def test_an_unknown_exercise_is_refused(label):
    with pytest.raises(h.RegressionError, match="exercise"):
        check(label, 1)


def test_every_classic_mistake_is_diagnosed_in_its_lesson():
    for name, mistake in CLASSIC.items():
        exercises = lesson_exercises(mistake.lesson).values()
        assert any(mistake in exercise.key().mistakes for exercise in exercises), name


def test_two_slips_that_round_to_the_answer_are_both_named():
    key = Number(0.5, {"That is for all.": 0.0737, "That is for the sons.": 0.0741})
    assert all(slip in key.judge(0.074).message for slip in key.mistakes)
    assert key.judge(0.0737).message == "That is for all."
