"""The zip of feedback, read by the rules that Canvas's and Moodle's own importers apply."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from homework.fabricate import MISTAKE
from marking.school import School, give, work

from course.lessons import NOTEBOOKS

CANVAS = "Student,ID,SIS User ID,Section\n" + "".join(
    f"Student {n},10{n},a{n},A\n" for n in range(1, 6)
)
MOODLE = (
    "Identifier,Full name,ID number,Status,Grade,Maximum Grade\n"
    "Participant 55,O_Neil/Two ~,a1,,,22.00\nParticipant 56,Student Two,a2,,,22.00\n"
)


def as_canvas_reads(name):
    """The user or anonymous ID, and the attachment."""
    pieces = [piece for piece in name.rpartition("/")[2].split("_") if piece != "LATE"]
    assert not pieces[-1].startswith("link") and not name.startswith("._")
    return tuple(pieces[1:3] if pieces[0] == "anon" else [p for p in pieces if p.isdigit()][:2])


def as_moodle_reads(name):
    """The participant, and the name that the file arrives with."""
    _, participant, kind, plugin, rest = name.split("_", 4)
    assert (
        (kind, plugin) == ("assignsubmission", "file") and name[0] not in ".~" and "/" not in name
    )
    return participant, rest


def test_canvas_gets_a_notebook_for_each_students_latest_upload(tmp_path):
    school = School(tmp_path, CANVAS)
    school.mark_zip({"one_101_900_hw.ipynb": work("a1"), "four_104_903_hw.ipynb": b"{"})
    school.mark_zip({"one_LATE_101_950_hw.ipynb": work("a1", q1=MISTAKE)}, day=2)
    school.mark_zip({"two_102_901_hw.ipynb": work("a2"), "two_102_902_notes.pdf": b"%PDF"})
    school.mark({"a3.ipynb": work("a3")})
    give(school.store, "a1", "q1", "", "See me.")
    files, said = school.feedback("--canvas")
    assert [as_canvas_reads(name) for name in files] == [("101", "950"), ("102", "902")]
    assert "uploaded to it: a3." in said and "review list: a4." in said
    assert "Not fully marked, as their feedback says: a1, a2." in said

    notebook = nbformat.reads(next(iter(files.values())), 4)
    nbformat.validate(notebook)
    first = BeautifulSoup(notebook.cells[1].source, "html.parser")
    assert "Swapped x and y." in first.text and "See me." in first.text
    assert (NOTEBOOKS / first.a["href"]).name == "01_fitting_a_line.ipynb"
    assert {cell.cell_type for cell in notebook.cells} == {"markdown"}
    assert "A full answer" not in str(notebook)


def test_feedback_never_goes_to_the_account_of_another_student(tmp_path):
    school = School(tmp_path, CANVAS)
    school.mark_zip({"one_101_900_hw.ipynb": work("a2")})
    school.run("settle", 1, "--student", "a2")
    assert "Nobody can be reached" in school.feedback("--canvas", status=1)[1]


def test_anonymous_marking_in_canvas(tmp_path):
    school = School(tmp_path, ["a1"])
    school.mark_zip({"LATE_anon_x7Qb2_900_hw.ipynb": work("a1")})
    assert [as_canvas_reads(name) for name in school.feedback("--canvas")[0]] == [("x7Qb2", "900")]
    assert school.grades()["a1"]["late"] == "late"


def test_moodle_gets_a_page_for_each_participant(tmp_path):
    school = School(tmp_path, MOODLE)
    school.mark_zip({"O_Neil_75_assignsubmission_file/hw.ipynb": work("a1", q1=MISTAKE)})
    school.mark({"a2.ipynb": work("a2")})
    files, _ = school.feedback("--moodle", "--link", "https://example.org/{lesson}.html")
    assert [as_moodle_reads(name) for name in files] == [(n, "feedback.html") for n in ("75", "56")]
    link = BeautifulSoup(next(iter(files.values())), "html.parser").a["href"]
    assert link == "https://example.org/01_fitting_a_line.html"


def test_a_second_zip_can_hold_only_what_has_changed(tmp_path):
    school = School(tmp_path, ["a1", "a2"])
    assert "Nothing has been marked" in school.feedback(status=1)[1]
    school.mark({"a1.ipynb": work("a1"), "a2.ipynb": work("a2")})
    assert list(school.feedback()[0]) == ["a1.html", "a2.html"]
    assert "Nobody's feedback has changed" in school.feedback("--changed", status=1)[1]
    school.by_hand("a2", q9=1)
    assert list(school.feedback("--changed")[0]) == ["a2.html"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["submissions.zip"], "did not write"),
        (["out.csv"], "should end in .zip"),
        (["out.zip", "--link", "javascript:{lesson}"], "--link is a web address"),
    ],
)
def test_what_would_go_wrong_is_refused(tmp_path, words, cause):
    school = School(tmp_path, ["a1"])
    school.mark_zip({"a1.ipynb": work("a1")})
    assert cause in school.run("feedback", tmp_path / words[0], *words[1:], status=1)
