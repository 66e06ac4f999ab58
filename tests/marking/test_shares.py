"""Assistants' shares, and how their marks come back."""

import itertools
import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from marking.school import School, give, work

from course.marking.hand_marks import AutoMark, QuestionMark, history, in_force, new_mark
from course.marking.page.desk import Desk
from course.marking.store import open_store

ROSTER = "student_id,name,section\na1,One,A\na2,Two,A\nb1,Three,B\nb2,Four,B\n"


@pytest.fixture
def school(tmp_path):
    school = School(tmp_path, ROSTER)
    school.mark({f"{who}.ipynb": work(who) for who in ["a1", "a2", "b1"]})
    return school


def share(school, name, *options):
    school.run("share", school.root / name, *options)
    return school.root / name


def holds(path):
    with open_store(path) as store:
        return store.rows("SELECT student, question FROM exhibits ORDER BY 1, 2").fetchall()


def test_a_share_holds_its_part_and_nothing_of_anyone_else(school):
    by_section = share(school, "b.share", "--section", "b", "--questions", "q9,", "q10")
    assert holds(by_section) == [("b1", "q10"), ("b1", "q9")]
    assert b"Two" not in by_section.read_bytes()
    parts = [
        holds(share(school, f"{k}.share", "--questions", "q9", "--part", f"{k}/2")) for k in "12"
    ]
    assert parts == [[("a1", "q9"), ("b1", "q9")], [("a2", "q9")]]


def test_a_share_needs_no_class_folder_and_records_who_marked(school):
    path = share(school, "plots.share", "--questions", "q9")
    away = school.folder.rename(school.root / "away")
    with open_store(path) as store:
        desk = Desk(store, store.setting("marker"))
        handle = desk.answer("q9", "", "stay", names=False)["handle"]
        assert any(cell["pictures"] for cell in desk.notebook(handle, names=False)["cells"])
    give(path, "a1", "q9", 2.5, "Label the axes.", marker="plots")
    away.rename(school.folder)
    assert "new marks on 1 answers" in school.run("merge", path)
    assert "new marks on 0 answers" in school.run("merge", path)
    assert school.grades()["a1"]["q9"] == "2.5"
    assert "Label the axes." in school.page("feedback/a1.html").text
    with open_store(school.store) as store:
        (mark,) = history(store)
    assert mark.marker == "plots" and mark.given_at.endswith("+00:00")


def test_different_marks_clash_until_somebody_decides(school):
    school.by_hand("b1", q9=1)
    one, two = share(school, "one.share"), share(school, "two.share")
    for path, mark in [(one, 1), (two, 3)]:
        give(path, "a1", "q9", mark, marker=path.stem)
        give(path, "a2", "q9", 2, f"From {path.stem}.", marker=path.stem)
    give(one, "b1", "q9", 3)
    assert "Clashes with another marker: 1" in school.run("merge", one, two)
    assert [row["q9"] for row in school.grades().values()] == ["", "2", "3", ""]
    assert "one gave 1 and two gave 3" in school.cases("question")["a1.ipynb"]["reason"]
    assert "From one.\nFrom two." in school.page("feedback/a2.html").text
    school.by_hand("a1", q9=2)
    school.run("merge", two, one)
    assert school.grades()["a1"]["q9"] == "2" and not school.cases("question")


def test_a_mark_on_an_answer_that_has_been_replaced_is_not_used(school):
    path = share(school, "essays.share")
    give(path, "a1", "q10", 3, "Good.")
    school.mark({"a1.ipynb": work("a1", q10="Second thoughts.")})
    assert "kept but not used: 1" in school.run("merge", path)
    assert school.grades()["a1"]["q10"] == ""
    assert "Good." not in school.page("feedback/a1.html").text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--questions", "q99"], "no question 'q99'"),
        (["--section", "C"], "sections are: 'A', 'B'"),
        (["--part", "3/2"], "as in 2/3"),
        (["--section", "B", "--part", "2/2"], "would be empty"),
    ],
)
def test_a_share_that_makes_no_sense_is_refused(school, options, cause):
    assert cause in school.run("share", school.root / "x.share", *options, status=1)
    assert not (school.root / "x.share").exists()


def test_the_wrong_file_is_neither_overwritten_nor_merged(school):
    path = share(school, "x.share")
    assert "may hold marks" in school.run("share", path, status=1)
    assert "another class folder" in School(school.root / "other", ROSTER).run(
        "merge", path, status=1
    )
    assert "cannot be used" in school.run("merge", school.roster, status=1)
    assert "There is no file" in school.run("merge", school.root / "none", status=1)
    give(path, "a1", "q9", 3)
    newer = shutil.copy(path, school.root / "newer.share")
    for file, change, cause in [
        (path, "UPDATE hand_marks SET points = 30", "could not have given"),
        (newer, "PRAGMA user_version = 3", "has format 3"),
    ]:
        with closing(sqlite3.connect(file)) as database:
            database.executescript(change)
        assert cause in school.run("merge", file, status=1)
    assert school.grades()["a1"]["q9"] == ""


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=3), min_size=1, max_size=3))
def test_each_markers_last_word_counts_in_whatever_order_shares_come_back(sittings):
    shares = []
    for sitting in sittings:
        marks = []
        for points in sitting:
            marks.append(
                new_mark(("s", "q", "a"), points, "", "", replaces=[m.id for m in marks[-1:]])
            )
        shares.append(marks)
    last_words = {sitting[-1] for sitting in sittings}
    auto = AutoMark("s", "q", "a", None, "by_hand", "", "", 1)
    for order in itertools.permutations(shares):
        mark = QuestionMark(auto, 3, in_force(sum(order, []), "a"))
        assert mark.points == (min(last_words) if len(last_words) == 1 else None)
