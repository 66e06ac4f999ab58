"""Every variant is well posed, and the same on every machine."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course.answers import Choice, Mistake, Number
from course.questions.draw import Draw
from course.questions.plans import homeworks, stock_plan
from course.questions.problems import problem

pytestmark = pytest.mark.slow

CLASS = [f"{number:05}" for number in range(200)]

LESSONS = {number: {2 * number - 1, 2 * number} for number in range(1, 7)}
LESSONS |= {7: {15, 16}, 8: {17, 18}, 9: {19, 20, 21}}

# A change here gives students other data. Classes under way could no longer be marked.
DIGESTS = {
    1: 237803126706,
    2: 259742466001,
    3: 114137643127,
    4: 147978182706,
    5: 418846619849,
    6: 277342353574,
    7: 816868105027,
    8: 851035451145,
    9: 563303454709,
}


@pytest.fixture(scope="module", params=homeworks())
def problems(request):
    return [problem(stock_plan(request.param), "stats", student) for student in CLASS]


def test_every_variant_is_well_posed(problems):
    for posed in problems:
        assert not posed.data.isna().any(axis=None)
        for question in posed.questions:
            words = question.prompt + question.guide
            assert not re.search(r"\{\{|\$|\bnan\b", words)
            key = question.key
            if key is None:
                continue
            assert key.judge(key.value).outcome == "right"
            assert len(key.mistakes) >= (2 if isinstance(key, Number) else 0)
            for slip, value in key.mistakes.items():
                assert key.judge(value).mistake == slip, (posed.student_id, question.id, slip)


def test_students_differ_in_data_answers_and_conclusions(problems):
    assert len({posed.digest for posed in problems}) == len(CLASS)
    answers, conclusions = defaultdict(Counter), defaultdict(Counter)
    for posed in problems:
        for question in posed.questions:
            if question.key:
                answers[question.id][str(question.key.value)] += 1
            if isinstance(question.key, Choice):
                written = {shown: own for own, shown in question.letters.items()}
                conclusions[question.id][written[question.key.value]] += 1
    assert all(max(counts.values()) < 0.8 * len(CLASS) for counts in answers.values())
    assert any(min(c["a"], c["b"]) > 0.2 * len(CLASS) for c in conclusions.values())


def test_worked_code_agrees_with_the_keys(problems):
    """The code goes through `helpers` and pandas, and the keys through their own arithmetic."""
    written = stock_plan(problems[0].homework).tasks
    for posed in problems[:12]:
        names = {"data": posed.data.copy()}
        exec("import numpy as np, helpers as h; from scipy import stats", names)
        for task, question in zip(written, posed.questions):
            if question.key:
                exec(question.solution, names)
                answer = names[task.variable]
                assert question.key.judge(answer).outcome == "right", (posed.student_id, task.id)
                if isinstance(question.key, Number):
                    assert np.allclose(answer, question.key.value, rtol=1e-8)


def test_each_route_leads_from_right_answers_to_the_right_answer(problems):
    for posed in problems[:20]:
        keys = {question.id: question.key for question in posed.questions}
        for question in posed.questions:
            for route in question.follows:
                result = route.value(posed.variant, *(keys[q].value for q in route.earlier))
                result = question.letters[result] if question.letters else result
                assert question.key.judge(result).outcome == "right"


def test_each_homework_covers_its_lessons(problems):
    homework, questions = problems[0].homework, problems[0].questions
    assert Counter(q.kind for q in questions) == {"auto": 8, "plot": 1, "written": 1}
    assert all(q.guide for q in questions if q.kind != "auto")
    named = {m.lesson for q in questions if q.key for m in q.key.mistakes if isinstance(m, Mistake)}
    assert {q.lesson for q in questions} == LESSONS[homework] <= named


def test_problems_never_change(problems):
    digest = Draw(*(posed.digest for posed in problems)).below(10**12)
    assert digest == DIGESTS[problems[0].homework]


def test_an_id_is_text_in_any_letter_case():
    def digest(student, code="stats"):
        return problem(stock_plan(1), code, student).digest

    assert digest(" Ab12 ") == digest("aB12") == digest("ａｂ１２")
    assert len({digest("007"), digest("7"), digest("007", "other")}) == 3


@given(st.text(), st.integers(0, 30))
def test_a_draw_repeats_and_never_picks_twice(seed, count):
    picked = Draw(seed).some(range(30), count)
    assert picked == Draw(seed).some(range(30), count)
    assert len(set(picked)) == count


RELEASED = Path(__file__).with_name("released") / "problems.jsonl"


@pytest.mark.parametrize("homework", range(1, 7))
def test_an_id_and_a_class_code_give_the_problem_that_release_0_1_gave(homework):
    recorded = map(json.loads, RELEASED.read_text("utf-8").splitlines())
    cases = [case for case in recorded if case[0] == homework]
    assert len(cases) == 48
    for _, class_code, student_id, digest, answers, letters in cases:
        posed = problem(stock_plan(homework), class_code, student_id)
        assert posed.digest == digest
        assert ["".join(q.letters.values()) for q in posed.questions if q.letters] == letters
        keys = {q.id: np.ravel(q.key.value).tolist() for q in posed.questions if q.key}
        assert keys.keys() == answers.keys()
        for question, answer in answers.items():
            is_words = isinstance(answer[0], str)
            assert keys[question] == (answer if is_words else pytest.approx(answer, rel=1e-8))
