"""Partial credit, errors carried forward, and never a false zero."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from homework.fabricate import MISTAKE, submission
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sweeps import slow_but_for

from course.answers import Number, mistakes
from course.homework.records import CLOCK, Answer, read_records
from course.questions.plans import homeworks, stock_plan
from course.questions.problems import problem
from course.questions.scoring import score

FIRST = problem(stock_plan(1), "stats", "007")
RIGHT = {question.id: question.key.value for question in FIRST.questions if question.key}
X, Y = FIRST.variant.x, FIRST.variant.y


def marks(posed=FIRST, **given):
    """Marks for these answers, and right ones to the other automatic questions."""
    values = {q.id: q.key.value for q in posed.questions if q.key} | given
    answers = {
        q: value
        if isinstance(value, Answer)
        else Answer("given", np.ravel(value).tolist(), digest=posed.digest)
        for q, value in values.items()
    }
    return {mark.question: mark for mark in score(posed, answers)}


def mark_for(answer, key):
    posed = replace(FIRST, questions=[replace(FIRST.questions[0], key=key)])
    return marks(posed, q1=np.asarray(answer, float))["q1"]


def test_a_submission_from_end_to_end():
    notebook = submission(1, "stats", "007", {"q3": ..., "q4": MISTAKE, "q8": MISTAKE, "q9": ...})
    found = score(FIRST, read_records(notebook).answers)
    assert [mark.points for mark in found] == [2, 2, 0, 1, 2, 2, 2, 0, 0, None]
    assert found[3].mistake == mistakes.DIVIDED_BY_N
    assert found[9].outcome == "by_hand"


@pytest.mark.parametrize("homework", slow_but_for(1, homeworks()))
def test_every_slip_is_named_for_half_marks_without_the_key(homework):
    for student in "123":
        posed = problem(stock_plan(homework), "stats", student)
        for question in (q for q in posed.questions if isinstance(q.key, Number)):
            for slip, value in question.key.mistakes.items():
                mark = marks(posed, **{question.id: np.asarray(value, float)})[question.id]
                assert (mark.points, mark.message) == (1, str(slip))
                assert not re.search(rf"\b{np.ravel(question.key.value)[0]:.4f}", mark.message)


@pytest.mark.parametrize("homework", slow_but_for(1, homeworks()))
def test_sensible_rounding_costs_nothing(homework):
    problems = [problem(stock_plan(homework), "stats", str(student)) for student in range(15)]
    for posed, style in itertools.product(problems, [".3g", ".4g", ".3f", ".2f"]):
        rounded = {
            q.id: [float(format(value, style)) for value in np.ravel(q.key.value)]
            for q in posed.questions
            if isinstance(q.key, Number)
        }
        found = marks(posed, **rounded)
        assert all(found[q].points == 2 for q in rounded if any(rounded[q])), posed.student_id


@pytest.mark.parametrize("homework", slow_but_for(1, homeworks()))
def test_a_plainly_wrong_number_earns_no_full_marks(homework):
    for student in range(5):
        posed = problem(stock_plan(homework), "stats", str(student))
        for q in (q for q in posed.questions if isinstance(q.key, Number)):
            wrong = np.asarray(q.key.value) * 1.1 + 2 * (q.key.within or 0)
            mark = marks(posed, **{q.id: wrong})[q.id]
            assert mark.points in (0, 1), (student, q.id)


@given(st.integers(0, 10**6))
def test_working_with_a_calculator_and_a_t_table_earns_full_marks(student):
    posed = problem(stock_plan(1), "stats", str(student))
    v, n = posed.variant, len(posed.data)

    def noted(value):
        return float(f"{value:.4g}")

    slope = noted(np.cov(v.x, v.y)[0, 1] / v.x.var(ddof=1))
    intercept = noted(v.y.mean() - slope * v.x.mean())
    residuals = v.y - intercept - slope * v.x
    variance = noted(residuals @ residuals / (n - 2))
    error = noted(np.sqrt(variance / (n * v.x.var())))
    margin = round(stats.t.ppf(0.5 + v["level"] / 200, n - 2), 2) * error
    answers = [slope, intercept, noted(residuals[v["row"]]), variance, error, noted(slope / error)]
    answers.append([noted(slope - margin), noted(slope + margin)])
    found = marks(posed, **{f"q{number}": value for number, value in enumerate(answers, 1)})
    assert [found[f"q{number}"].points for number in range(1, 9)] == [2] * 8


def test_an_error_is_charged_once():
    n, slope = len(X), RIGHT["q1"]
    variance = RIGHT["q4"] * (n - 2) / n
    error = np.sqrt(variance / (n * X.var()))
    half = np.ptp(RIGHT["q7"]) / 2 * error / RIGHT["q5"]
    found = marks(q4=variance, q5=error, q6=slope / error, q7=[slope - half, slope + half])
    assert [found[q].outcome for q in ("q4", "q5", "q6", "q7")] == ["mistake", *["carried"] * 3]
    assert [found[q].points for q in ("q4", "q5", "q6", "q7")] == [1, 2, 2, 2]
    assert found["q5"].mistake is None


def test_an_unknown_error_is_carried_too_but_excuses_no_other():
    found = marks(q1=7.77, q2=Y.mean() - 7.77 * X.mean(), q6=123.4)
    assert [found[q].outcome for q in ("q1", "q2", "q6")] == ["wrong", "carried", "wrong"]


def test_a_conclusion_that_follows_from_a_wrong_statistic_is_carried():
    letters = FIRST.questions[7].letters
    t, letter = (0.123, letters["b"]) if RIGHT["q8"] == letters["a"] else (12.3, letters["a"])
    assert marks(q6=t, q8=letter)["q8"].outcome == "carried"
    assert marks(q8=letter)["q8"].points == 0


def test_the_score_of_a_wrongly_selected_model_is_carried():
    import helpers as h

    posed = problem(stock_plan(6), "stats", "007")
    own = h.fit("price ~ age + month_sold", posed.data).rsquared_adj
    assert marks(posed, q5=["age", "month_sold"], q6=own)["q6"].outcome == "carried"
    assert marks(posed, q5=["no such column"], q6=own)["q6"].outcome == "wrong"


@pytest.mark.parametrize(
    ("answer", "key", "outcome"),
    [
        (2.4, Number(2.4321), "right"),
        (0.003, Number(0.00312), "right"),
        ([0.02, 1.35], Number([0.0163, 1.3482]), "right"),
        (2.43, Number(2.4321, {"slip": 2.4339}), "right"),
        (2.4, Number(2.4321, {"slip": 2.38}), "review"),
        (2, Number(2.4321), "review"),
        (0, Number(0.0002), "review"),
        (2.45, Number(2.4321), "review"),
        (43.21, Number(0.4321), "review"),
        (-2.4321, Number(2.4321), "partly"),
        ([1.111, 9.0], Number([1.111, 5.555]), "partly"),
        (0, Number(2.4321), "wrong"),
        (2.6, Number(2.4321), "wrong"),
        (1e308, Number(2.4321), "wrong"),
        (3.9, Number(4), "wrong"),
    ],
)
def test_borderline_numbers(answer, key, outcome):
    assert mark_for(answer, key).outcome == outcome


@pytest.mark.parametrize(
    "answer",
    [
        Answer("unrecorded"),
        Answer("malformed"),
        Answer("given", [77.7], digest="another"),
        Answer("given", [77.7], digest=FIRST.digest, edited=True),
        Answer("given", ["a"], digest=FIRST.digest),
        Answer("given", png=b"png", digest=FIRST.digest),
    ],
)
def test_what_cannot_be_marked_fairly_has_no_mark(answer):
    mark = marks(q1=answer)["q1"]
    assert (mark.outcome, mark.points) == ("review", None)


def test_a_missing_question_has_no_mark():
    assert {mark.points for mark in score(FIRST, {})} == {None}


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=7, max_size=7))
@pytest.mark.filterwarnings("error")
def test_any_numbers_can_be_marked(numbers):
    found = marks(**{f"q{place}": number for place, number in enumerate(numbers, 1)})
    assert all(mark.points in (None, 0, 1, 2) for mark in found.values())


@pytest.mark.parametrize("lost", [2, 3])
def test_adjusted_r_squared_with_too_many_degrees_of_freedom_is_a_known_slip(lost):
    posed = problem(stock_plan(4), "stats", "007")
    n, r_squared = len(posed.data), posed.questions[4].key.value
    assert marks(posed, q6=1 - (1 - r_squared) * (n - 1) / (n - lost))["q6"].points == 1


def test_a_copied_cell_that_keeps_its_label_does_not_zero_the_answer():
    notebook = submission(1, "class", "007")
    stray = submission(1, "class", "007", {"q1": 12345.0})
    copy = next(cell for cell in stray.cells if 'hw.answer("q1"' in cell.source)
    copy.outputs[0].metadata[CLOCK] = float("inf")
    notebook.cells.append(copy)
    first = score(problem(stock_plan(1), "class", "007"), read_records(notebook).answers)[0]
    assert (first.points, first.outcome) == (None, "review") and "Two cells" in first.message
