"""Reviewing: the order of cards, the schedule, and a history that outlives everything."""

import dataclasses
import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import fsrs
import pytest
from fsrs import Rating
from hypothesis import given
from hypothesis import strategies as st
from nbconvert.filters import clean_html, markdown2html_mistune

from course import flashcards
from course.cards import deck, review
from course.cards.history import Review, read_history, record
from course.cards.schedule import Schedule, in_words
from course.journal import data_folder

START = datetime(2030, 1, 7, 9, tzinfo=UTC)
FIRST = deck.by_lesson()[1]


class Clock:
    def __init__(self):
        self.time = START

    def __call__(self):
        self.time += timedelta(seconds=1)
        return self.time


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(review, "now", Clock())
    return review.now


def rate(sitting, rating):
    card = sitting.card
    sitting.show.click()
    sitting.ratings[rating].click()
    return card


def shown(output):
    return "".join(part["data"]["text/markdown"] for part in output.outputs)


def rated(folder):
    return [entry.card for entry in read_history(folder).reviews]


def test_the_answer_is_hidden_until_asked_for_and_only_then_can_be_rated(folder):
    sitting = flashcards(1)
    assert shown(sitting.question) == FIRST[0].question and not shown(sitting.answer)
    sitting.ratings[Rating.Good].click()
    assert not folder.exists()
    sitting.show.click()
    assert FIRST[0].answer in shown(sitting.answer) and FIRST[0].link in shown(sitting.answer)
    sitting.ratings[Rating.Good].click()
    sitting.ratings[Rating.Good].click()
    assert rated(folder) == [FIRST[0].id] and sitting.card == FIRST[1]


def test_keys_act_once_even_if_the_box_is_slow_to_empty(folder):
    sitting = flashcards(1)
    for typed in ["3", "x", " ", " 5", " 54", " 54 "]:
        sitting.keys.value = typed
    assert [entry.rating for entry in read_history(folder).reviews] == [Rating.Easy]
    assert (sitting.card, sitting.revealed, sitting.keys.value) == (FIRST[1], True, "")


def test_a_forgotten_card_returns_in_the_sitting_and_known_ones_days_later(clock):
    sitting = flashcards(1)
    asked = [rate(sitting, Rating.Again)] + [rate(sitting, Rating.Good) for _ in FIRST]
    assert sorted(asked, key=FIRST.index) == [FIRST[0], *FIRST] and asked[1] != FIRST[0]
    assert sitting.card is None and "comes back in 1 day" in shown(sitting.question)
    clock.time += timedelta(days=1, hours=1)
    assert "1 card to go" in flashcards(1).status.value
    clock.time += timedelta(days=1)
    assert f"{len(FIRST)} cards to go" in flashcards(1).status.value


def test_all_cards_can_be_practised_when_none_is_due():
    sitting = flashcards(13)
    cards = [rate(sitting, Rating.Easy) for _ in deck.by_lesson()[13]]
    sitting.practise.click()
    assert [rate(sitting, Rating.Easy) for _ in cards] == cards and sitting.card is None


def test_the_whole_review_draws_on_the_lessons_begun(clock):
    assert "No lesson is begun" in shown(flashcards().question)
    rate(flashcards(1), Rating.Good)
    late = rate(flashcards(3), Rating.Again)
    clock.time += timedelta(hours=1)
    sitting, third = flashcards(), deck.by_lesson()[3]
    rows = shown(sitting.progress).splitlines()[2:]
    assert rows[0].endswith(f"| 1 of {len(FIRST)} | **{len(FIRST) - 1} now** |")
    assert rows[1].endswith("| not begun |")
    asked = [rate(sitting, Rating.Easy) for _ in FIRST[1:] + third]
    assert asked == [late, *FIRST[1:], *third[1:]] and sitting.card is None


def test_lessons_without_cards_and_numbers_without_lessons():
    assert "no cards" in flashcards(14)._repr_mimebundle_()["text/markdown"]
    with pytest.raises(ValueError, match="no lesson 99"):
        flashcards(99)


@given(st.lists(st.tuples(st.sampled_from(Rating), st.integers(0, 100)), min_size=1, max_size=12))
def test_the_schedule_is_that_of_fsrs(steps):
    scheduler = fsrs.Scheduler(learning_steps=[timedelta(minutes=1)], enable_fuzzing=False)
    memory, time, reviews = fsrs.Card(card_id=1), START, []
    for rating, days in steps:
        time += timedelta(days=days, minutes=1)
        memory, _ = scheduler.review_card(memory, rating, time)
        reviews.append(Review(FIRST[0].id, rating, time))
    assert Schedule(reviews, time).due_dates(FIRST) == {FIRST[0]: memory.due}


def test_waits_in_words():
    waits = [timedelta(seconds=5), timedelta(hours=5), timedelta(days=1, seconds=-9)]
    assert list(map(in_words, waits)) == ["1 minute", "5 hours", "1 day"]


def test_two_open_notebooks_share_one_history(folder):
    one, other = flashcards(1), flashcards(1)
    review._OPEN.clear()  # each notebook has a kernel of its own
    asked = [rate(sitting, Rating.Good).id for sitting in (one, one, other, other, one)]
    assert rated(folder) == asked
    assert asked[3] == FIRST[2].id, "The second notebook skips what the first has done"


WRITER = """
import itertools, sys
from datetime import UTC
from course.cards.history import *
from course.journal import data_folder
for n in itertools.count():
    record(Review(f"{sys.argv[1]}{n}", Rating.Good, datetime.now(UTC)), data_folder())
    print(f"{sys.argv[1]}{n}", flush=True)
"""


def test_writers_that_race_and_are_killed_lose_nothing(folder):
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, name], stdout=subprocess.PIPE, text=True)
        for name in "ab"
    ]
    saved = [writer.stdout.readline().strip() for _ in range(30) for writer in writers]
    for writer in writers:
        writer.kill()
    saved += [card for writer in writers for card in writer.communicate()[0].split()]
    assert set(saved) <= set(rated(folder))


def test_history_survives_cards_being_edited_removed_and_added(monkeypatch):
    sitting = flashcards(1)
    edited, removed = rate(sitting, Rating.Easy), rate(sitting, Rating.Easy)
    added = dataclasses.replace(removed, id="new")
    with monkeypatch.context() as patch:
        changed = [dataclasses.replace(edited, question="Reworded?"), added]
        patch.setattr(deck, "load_deck", lambda: changed)
        sitting = flashcards(1)
        assert rate(sitting, Rating.Easy) == added and sitting.card is None
    assert flashcards(1).card == FIRST[2]


@pytest.mark.parametrize(
    "damage, reason",
    [
        (b'\n{"format": 1, "card": "mod', "is damaged"),
        (b"\n\xff\x00\x00", "is damaged"),
        (b"\n[1]", "is damaged"),
        (b'\n{"format": 1, "card": "a", "rating": 9, "time": "2030-01-01"}', "is damaged"),
        (b'\n{"format": 2}', "was written by a newer version"),
    ],
)
def test_a_damaged_file_is_kept_reported_and_still_counts(folder, damage, reason):
    rate(flashcards(1), Rating.Good)
    path = folder / "reviews.jsonl"
    assert json.loads(path.read_text())["format"] == 1
    path.write_bytes(damaged := path.read_bytes() + damage)
    sitting = flashcards(1)
    rate(sitting, Rating.Good)
    assert f"{path}, line 3 {reason}" in sitting.notice.value
    assert path.read_bytes() == damaged and rated(folder) == [FIRST[0].id, FIRST[1].id]


def test_a_history_copied_in_is_merged_without_counting_twice(folder):
    record(Review("a", Rating.Good, START), folder)
    (folder / "reviews-laptop.jsonl").write_bytes((folder / "reviews.jsonl").read_bytes())
    record(Review("b", Rating.Good, START - timedelta(days=1)), folder)
    assert rated(folder) == ["b", "a"]


def test_a_rating_that_cannot_be_saved_is_reported_and_the_card_stays(folder):
    folder.write_text("a file, where the folder should be")
    sitting = flashcards(1)
    assert rate(sitting, Rating.Good) == sitting.card and "not saved" in sitting.notice.value
    folder.unlink()
    rate(sitting, Rating.Good)
    assert rated(folder) == [FIRST[0].id] and not sitting.notice.value


def test_history_is_in_the_users_data_folder_unless_redirected(folder, monkeypatch):
    assert data_folder() == folder
    monkeypatch.delitem(os.environ, "REGRESSION_COURSE_DATA")
    assert data_folder().name == "regression-course" and data_folder().is_absolute()


@pytest.mark.parametrize("lesson", [None, 3])
def test_the_still_form_owes_nothing_to_history_or_clock(lesson, clock):
    def still():
        bundle = flashcards(lesson)._repr_mimebundle_()
        return bundle["text/plain"], bundle["text/markdown"]

    before = still()
    rate(flashcards(3), Rating.Good)
    clock.time += timedelta(days=40)
    assert still() == before


def test_the_still_form_folds_answers_and_describes_pictures():
    page = markdown2html_mistune(flashcards(3)._repr_mimebundle_()["text/markdown"])
    assert page.count("<details>") == page.count("</details>") == len(deck.by_lesson()[3])
    assert "Is it the right model?" in clean_html(page) and "Points rise" in clean_html(page)
    assert all(
        "Lesson 3:" not in part.partition("<details>")[0] for part in page.split("</details>")
    )


def test_cards_rated_by_a_fast_clock_come_back_when_it_is_mended(clock):
    clock.time = START + timedelta(days=365)
    sitting = flashcards(1)
    while sitting.card:
        rate(sitting, Rating.Good)
    clock.time = START
    sitting = flashcards()
    assert rate(sitting, Rating.Good) == FIRST[0]
    assert flashcards().card == FIRST[1]
    clock.time = START + timedelta(days=3)
    assert f"{len(FIRST)} cards to go" in flashcards().status.value


@pytest.mark.parametrize("minutes_early", [10, 0, -90])
def test_a_few_minutes_either_way_do_not_change_the_intervals(minutes_early):
    card, time = FIRST[0].id, START + timedelta(minutes=1)
    reviews, waits = [Review(card, Rating.Again, START)], []
    for _ in range(3):
        latest = Review(card, Rating.Good, time)
        waits.append(Schedule(reviews, time).wait_after(latest))
        reviews.append(latest)
        time += waits[-1] - timedelta(minutes=minutes_early)
    assert [wait.days for wait in waits] == [1, 2, 6]


def test_another_panel_follows_a_rating_and_keeps_an_answer_that_is_showing():
    top, lower, other = flashcards(), flashcards(1), flashcards(2)
    other.show.click()
    rate(lower, Rating.Good)
    assert top.card == FIRST[1] and f"1 of {len(FIRST)}" in shown(top.progress)
    assert other.revealed


def test_a_history_of_format_1_opens_whole(folder):
    folder.mkdir()
    line = '\n{{"format": 1, "card": "{}", "rating": 4, "time": "2030-01-06T09:00:00+00:00"}}'
    (folder / "reviews.jsonl").write_text("".join(line.format(c.id) for c in FIRST), "utf-8")
    assert len(rated(folder)) == len(FIRST) and not read_history(folder).problems
    assert "comes back in 7 days" in shown(flashcards(1).question)
