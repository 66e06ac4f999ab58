"""The checker takes answers as students give them, and never raises on one."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import helpers as h
from course import check, hint, solution
from course.answers import Choice, Function, Names, Number
from course.answers.mistakes import CLASSIC
from course.exercises import lesson_exercises

SLOPE = Number(0.447748, {"swapped": 0.342, "correlation": 0.391317})
PAIR = Number((65.7217, 75.2714), {"mean": (70.146, 70.847), "one tail": (66.49, 74.50)})


@pytest.mark.parametrize(
    "answer",
    [0.447748, np.float32(0.447748), 0.448, 0.45, "0.448", [0.4477], pd.Series([0.4477], ["x"])]
    + [np.array([[0.4477]]), pd.DataFrame({"slope": [0.4477]})],
    ids=repr,
)
def test_one_number_in_any_form(answer):
    assert SLOPE.judge(answer).outcome == "right"


@pytest.mark.parametrize(
    "answer", [(65.7, 75.3), [65.72, 75.27], pd.DataFrame({"lower": [65.72], "upper": [75.27]})]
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
        (SLOPE, 0.446, "wrong", "close"),
        (SLOPE, 0, "wrong", ""),
        (SLOPE, np.nan, "form", "nan"),
        (SLOPE, pd.Series([1.0]).mean, "form", "Call it"),
        (SLOPE, True, "form", "True"),
        (PAIR, (70.1, 70.8), "mistake", "mean"),
        (PAIR, (75.27, 65.72), "form", "order"),
        (PAIR, (66, 75), "form", "rounding"),
        (PAIR, 65.72, "form", "shape"),
        (PAIR, (..., ...), "blank", ""),
        (Number(2.4243, {"n - 1": 2.4217}), 2.42, "form", "more digits"),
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
        (Function(np.sum, [([1, 2],), ([5],)]), lambda x: 3, "wrong", "every example"),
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
def test_a_rounded_mistake_is_never_right(value, gap, digits):
    slip = value * (1 + gap)
    answer = float(f"{slip:.{digits}g}")
    assume(digits >= 3 and answer != pytest.approx(value, rel=1e-6))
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


def test_hints_come_in_steps_and_then_point_to_the_solution():
    steps = lesson_exercises(1)["1.6"].hints
    first, second = hint("1.6"), hint("1.6")
    assert steps[0] in first and steps[1] not in first
    assert steps[1] in second and 'solution("1.6")' in second
    assert "marks_intercept" in solution("1.6")


@pytest.mark.parametrize("label", ["1.99", "77.1", "slope", 1.1])
def test_an_unknown_exercise_is_refused(label):
    with pytest.raises(h.RegressionError, match="exercise"):
        check(label, 1)


def test_every_classic_mistake_is_diagnosed_in_its_lesson():
    for name, mistake in CLASSIC.items():
        exercises = lesson_exercises(mistake.lesson).values()
        assert any(mistake in exercise.key().mistakes for exercise in exercises), name
