"""Practice, driven through its widgets as a browser would drive them."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course import practice
from course.cards.history import read_history
from course.practising.history import Attempt, read_attempts
from course.practising.mastery import Mastery
from course.practising.sitting import Practice
from course.questions import bank
from course.questions.choosing import in_words, lesson_numbers
from course.questions.draw import Draw
from course.questions.kind import Picture

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def shown(output):
    return "".join(part["data"]["text/markdown"] for part in output.outputs)


def enter(sitting, text=""):
    sitting.box.value = f"{text}\n"
    assert sitting.box.value == ""
    return shown(sitting.reply) + shown(sitting.working)


def results(folder):
    return [attempt.right for attempt in read_attempts(folder)[0]]


@pytest.fixture
def variance():
    return Practice([bank.find("variance_from_ss_res")])


def test_a_slip_is_named_and_a_second_try_is_allowed_but_not_counted(variance, folder):
    item = variance.problem.item
    reply = enter(variance, item.slips[0].value)
    assert "Not yet" in reply and "divides SS_res by n." in reply
    assert item.working not in reply and results(folder) == [False]
    reply = enter(variance, item.answer)
    assert "**Right.**" in reply and item.working in reply
    assert results(folder) == [False]
    assert "**Coming back:** The errors' variance" in shown(variance.progress)


def test_two_different_misses_show_the_working(variance):
    enter(variance, "-7")
    assert "Not yet" in enter(variance, "-7")
    assert variance.problem.item.working in enter(variance, "-8")


@pytest.mark.parametrize("text", ["", "abc", "1,5", "3/4", "nan", "1e999", "<b>", "r", "9" * 5000])
def test_what_is_not_an_answer_costs_nothing(variance, folder, text):
    assert ("does not count" in enter(variance, text)) == bool(text)
    assert not variance.is_finished and not folder.exists()


def test_a_choice_takes_a_letter_in_either_case(folder):
    sitting = Practice([bank.find("meaning_of_the_slope")])
    assert enter(sitting, "7").endswith("Type a letter from a to d.")
    assert "Right" in enter(sitting, sitting.problem.item.answer.upper())
    assert results(folder) == [True]


def test_nothing_is_judged_until_enter_or_check(variance, folder):
    variance.box.value = variance.problem.item.answer
    assert not folder.exists()
    variance.check.click()
    variance.check.click()
    assert variance.is_finished and results(folder) == [True]


def test_typing_ahead_of_a_slow_kernel(variance, folder):
    answer = variance.problem.item.answer
    variance.box.value = "-7\n"
    variance.box.value = f"-7\n{answer}\n"
    assert "Right" in shown(variance.reply) and results(folder) == [False]


def test_giving_up_is_a_miss_and_another_like_it_has_new_figures(folder):
    sitting = practice(2)
    kind, texts = sitting.problem.kind, set()
    for _ in range(4):
        texts.add(shown(sitting.question))
        assert sitting.problem.item.working in enter(sitting, "?")
        assert enter(sitting, "R") == ""
        assert sitting.problem.kind is kind
    assert len(texts) > 1 and results(folder) == [False] * 4


def test_a_missed_kind_returns_after_three_others_even_in_a_new_sitting():
    first = practice(2)
    enter(first, "?")
    sitting, kinds = practice(2), []
    for _ in range(4):
        kinds.append(sitting.problem.kind)
        status = sitting.status.value
        enter(sitting, sitting.problem.item.answer)
        enter(sitting)
    assert kinds.index(first.problem.kind) == 3 and "missed" in status


def test_a_lesson_is_mastered_by_two_right_answers_to_each_kind():
    sitting, count = practice(2), len(bank.kinds([2]))
    for _ in range(2 * count):
        assert not all(map(sitting.mastery.is_mastered, sitting.kinds))
        enter(sitting, sitting.problem.item.answer)
        enter(sitting)
    assert f"| {count} | {count} | {count} |" in shown(sitting.progress)


@given(st.lists(st.booleans(), min_size=30, max_size=30), st.integers(1, 11))
def test_however_it_goes_every_kind_is_reached_and_none_is_posed_twice_running(rights, size):
    kinds, attempts = bank.kinds([2])[:size], []
    for turn, right in enumerate(rights):
        kind = Mastery(kinds, attempts, NOW).next_kind(Draw(turn))
        assert size == 1 or not attempts or kind.name != attempts[-1].kind
        attempts.append(Attempt(kind.name, right, NOW))
    assert {attempt.kind for attempt in attempts} == {kind.name for kind in kinds}


def test_a_miss_under_a_wrong_clock_can_be_made_good():
    kind = bank.find("fitted_value")
    attempts = [Attempt(kind.name, False, NOW + timedelta(days=400))]
    attempts += [Attempt(kind.name, True, NOW - timedelta(minutes=n)) for n in (2, 1)]
    assert Mastery([kind], attempts, NOW).is_mastered(kind)


def test_the_next_picture_is_painted_before_it_is_asked_for(monkeypatch):
    sitting = Practice([bank.find("residual_from_a_plot")])
    enter(sitting, "?")
    monkeypatch.delattr(Picture, "png")
    enter(sitting)
    assert not sitting.is_finished and "data:image/png" in shown(sitting.question)


def test_the_history_has_a_version_and_stands_apart_from_the_flashcards(variance, folder):
    enter(variance, "?")
    line = json.loads((folder / "practice.jsonl").read_bytes())
    assert line | {"time": 0} == {
        "format": 1,
        "kind": "variance_from_ss_res",
        "right": False,
        "time": 0,
    }
    assert not read_history(folder).reviews and not read_history(folder).problems


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"format": 1, "ki', "is damaged"),
        ('{"format": 1, "kind": "x", "right": "no", "time": "2020-01-01"}', "is damaged"),
        ('{"format": 2}', "newer version"),
    ],
)
def test_an_unreadable_history_is_reported_and_left_alone(folder, line, reason):
    sound = '{"format": 1, "kind": "fitted_value", "right": false, "time": "2020-01-01T00:00Z"}'
    folder.mkdir()
    (folder / "practice.jsonl").write_bytes(before := f"{sound}\r\n{line}".encode())
    sitting = practice(1)
    assert reason in sitting.notice.value
    assert sitting.mastery.is_missed(bank.find("fitted_value"))
    enter(sitting, "?")
    assert (folder / "practice.jsonl").read_bytes() == before and len(results(folder)) == 2


def test_practice_goes_on_where_nothing_can_be_saved(folder):
    folder.touch()
    sitting = practice(2)
    enter(sitting, "?")
    assert "could not be saved" in sitting.notice.value
    assert sitting.mastery.is_missed(sitting.problem.kind)


@pytest.mark.parametrize("lesson", bank.lessons())
def test_the_stored_form_is_a_sample_that_never_changes(lesson, folder):
    def still(sitting):
        return {k: v for k, v in sitting._repr_mimebundle_().items() if k.startswith("text/")}

    sitting = practice(lesson)
    before = still(sitting)
    assert not folder.exists()
    enter(sitting, "?")
    assert still(sitting) == before
    assert "<summary>Working</summary>" in before["text/markdown"]


@pytest.mark.parametrize(
    "lessons", ["1-3", " 1 – 2, 3", "3 2 1", [3, 1, 2, 2], range(1, 4), np.arange(1, 4), "0-3"]
)
def test_ways_to_name_lessons(lessons):
    assert practice(lessons).kinds == bank.kinds([1, 2, 3])


@pytest.mark.parametrize(
    ("lessons", "message"),
    [
        (99, "no lesson 99"),
        (1 - 6, "in quotes"),
        (2.5, "no lesson 2.5"),
        (True, "no lesson True"),
        ([], "No lesson is named"),
        ("6-1", "backwards"),
        ("six", "Cannot read 'six'"),
        ("1-999999999", "no lesson 999999999"),
        (range(10**12), "no lesson"),
        (0, "no questions on lesson 0"),
    ],
)
def test_lessons_that_cannot_be_practised(lessons, message):
    with pytest.raises(ValueError, match=message):
        practice(lessons)


@given(st.sets(st.integers(0, 21), min_size=1))
def test_lessons_in_words_say_the_same_lessons(numbers):
    words = in_words(numbers).partition(" ")[2]
    assert lesson_numbers(words.replace(" to ", "-").replace(" and", ",")) == sorted(numbers)


@pytest.mark.slow
def test_it_is_still_a_function_when_imported_again():
    code = "from course import practice\n" * 2 + "practice(1)"
    subprocess.run([sys.executable, "-c", code], check=True)
