"""Folders that version 0.1 made. They must never be made again: they stand for those in use."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from marking.school import course, read_csv

from course.marking import classroom, format1
from course.marking.hand_marks import history
from course.marking.store import open_store

HERE = Path(__file__).parent


@pytest.fixture
def folder(tmp_path):
    """A class of eleven with every kind of mark and decision. Beside it is its last export."""
    with tarfile.open(HERE / "format1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "class"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def exported(folder):
    said = course("export", folder, folder.parent / "now.csv")
    return read_csv(folder.parent / "now.csv"), said


def assert_same_grades(folder):
    before, (after, _) = read_csv(folder.parent / "grades.csv"), exported(folder)
    assert [{column: row[column] for column in before[0]} for row in after] == before


def test_it_upgrades_whole_and_keeps_the_original(folder):
    original = contents(folder)
    rows, said = exported(folder)
    assert "The original is in" in said and " had " not in said
    assert_same_grades(folder)
    assert [row["student_id"] for row in rows if row["late"]] == ["é/1"]
    assert contents(folder / "format1") == original
    assert json.loads((folder / "class.json").read_text())["format"] == 2
    assert not (folder / "gradebook.db").exists()
    assert "The original" not in exported(folder)[1]

    feedback = (folder / "feedback" / "marked.html").read_text("utf-8")
    for words in ["Say which species: a&lt;b and c&gt;d.", "See me.", "Swapped x and y"]:
        assert words in feedback


def test_marks_that_were_waiting_or_held_back_are_kept_too(folder):
    exported(folder)
    assert "About the first" not in (folder / "feedback" / "changed.html").read_text("utf-8")
    with open_store(folder / "marks.db") as store:
        (kept,) = history(store, student="changed", question="q10")
    assert (kept.points, kept.comment, kept.marker) == (
        1.5,
        "About the first answer.",
        "formgrader",
    )

    (case,) = [row for row in read_csv(folder / "review.csv") if row["kind"] == "file"]
    course("settle", folder, case["file"], "--ignore")
    assert {row["student_id"]: row["score"] for row in exported(folder)[0]}["held"] == "22.5"
    assert "A clear plot." in (folder / "feedback" / "held.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("module", "step"), [(format1, "save_marks"), (format1, "_changes"), (classroom.json, "dumps")]
)
def test_an_interrupted_upgrade_can_be_run_again(folder, monkeypatch, module, step):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    original = contents(folder)
    with monkeypatch.context() as patch:
        patch.setattr(module, step, interrupted)
        course("export", folder, folder.parent / "now.csv", status=130)
    assert original.items() <= contents(folder).items()
    assert_same_grades(folder)
    assert contents(folder / "format1") == original


def test_a_mark_that_the_present_rules_change_is_named(folder):
    with closing(sqlite3.connect(folder / "gradebook.db")) as database:
        database.executescript("UPDATE grade SET auto_score = 0.25 WHERE auto_score = 1")
    assert "marked, q1 had 0.25, and now has 1." in exported(folder)[1]


def test_a_folder_that_cannot_be_upgraded_is_left_as_it_is(folder):
    for name, text, cause in [
        ("gradebook.db", "This is no database, although it has its name.", "cannot be used"),
        ("questions.py", "open('rates.csv')", "rates.csv"),
    ]:
        (folder / name).write_text(text)
        before = contents(folder)
        assert cause in course("export", folder, folder.parent / "now.csv", status=1)
        assert contents(folder) == before


def test_the_smaller_folder_with_a_mistyped_id(tmp_path):
    folder = shutil.copytree(HERE / "format1", tmp_path / "class")
    # Stored under its real name, nbval would collect it as a test.
    (folder / "received" / "1.json").rename(folder / "received" / "1.ipynb")
    assert "gradebook.db is missing" in course("export", folder, tmp_path / "now.csv", status=1)
    with closing(sqlite3.connect(folder / "gradebook.db")) as database:
        database.executescript((folder / "gradebook.sql").read_text())
    assert [(row["student_id"], row["q10"], row["score"]) for row in exported(folder)[0]] == [
        ("007", "1.5", "17.5"),
        ("008", "", "12"),
        ("009", "", ""),
    ]
    assert "Say which species." in (folder / "feedback" / "007.html").read_text("utf-8")
