"""A class from a plan to exported grades, by the commands in the instructor's guide."""

import json
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from browser import course_start
from homework.fabricate import MISTAKE, submission
from marking.pages import Marker, reviewing
from marking.school import course, read_csv, zipped

from course.cli import _parser
from course.questions.plans import read_plan

DOCS = Path(__file__).parents[2] / "docs"
PAGES = ["instructors.md", "class-folders.md", "marking.md", "grades.md"]
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework 1 (8)
Points Possible,,,,,5.00,25.00
"One, Student",101,007,one,A,4.00,
"Two, Student",102,008,two,A,,
"Three, Student",103,009,three,B,3.00,
"Four, Student",104,010,four,B,,
"""
UPLOAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (8)
Points Possible,,,,,25.00
"One, Student",101,007,one,A,{}
"Two, Student",102,008,two,A,24
"Three, Student",103,009,three,B,22
"""
WORDS = "Longer bills cost $1 and $2 <script>alert(1)</script> *more*."
COMMENT = r"Is a<b and c>d? Write b1*x1 + b2*x2, or $\hat\beta$ and `y`."


def commands(page):
    text = (DOCS / page).read_text("utf-8")
    found = re.findall(
        r"^    course homework (.*)|\| `course homework (\w+ hw1 [^F`][^`]*)`", text, re.M
    )
    return [shlex.split("".join(words).split(" > ")[0]) for words in found]


def step(name):
    """The words of the guide's first `course homework NAME` command."""
    return next(words for words in commands("instructors.md") if words[0] == name)


@pytest.mark.parametrize("page", PAGES)
def test_every_command_in_the_docs_is_one_that_exists(page):
    assert commands(page)
    for words in commands(page):
        assert _parser().parse_args(["homework", *words]).run


@pytest.mark.slow
@pytest.mark.browser
def test_from_a_plan_to_exported_grades(page, tmp_path, monkeypatch):
    from playwright.sync_api import expect

    monkeypatch.chdir(tmp_path)
    marker = Marker(page)
    Path("canvas.csv").write_text(CANVAS)
    text = course(*step("plan")).replace("# due", "due")
    Path("plan.toml").write_text(
        text.replace('explanation"\npoints = 3', 'explanation"\npoints = 6')
    )
    assert "25 points" in course(*step("new"))
    plan, code = read_plan(Path("plan.toml")), json.loads(Path("hw1/class.json").read_text())
    code = code["class_code"]

    files = {
        "onestudent_101_900_hw.ipynb": submission(plan, code, "007", {"q1": MISTAKE, "q10": WORDS}),
        "twostudent_102_901_hw.ipynb": submission(plan, code, "8"),
    }
    Path("submissions.zip").write_bytes(zipped(files))
    assert "1 needs_marking, 1 needs_review, 2 missing" in course(*step("mark"))
    course(*step("settle"))
    files["threestudent_LATE_103_950_hw.ipynb"] = submission(plan, code, "009")
    Path("submissions.zip").write_bytes(zipped(files, day=2))
    assert "New files: 1." in course(*step("mark"))

    # The assistant marks the plots with nothing but the share, while the instructor marks too.
    assert "3 answers to mark" in course(*step("share"))
    Path("laptop").mkdir()
    with reviewing(shutil.move("assistant.share", "laptop")) as server:
        marker.open(server.address)
        expect(page.locator("#plot")).to_be_visible()
        marker.press("1", "2")
        marker.photograph("plot")
        marker.press("Enter", "1", "2", "Enter", "1", "2", "Enter")
        assert "Every answer has a mark" in marker.read("status")
    assert "Send that file back" in server.said
    shutil.move("laptop/assistant.share", ".")

    with reviewing(*step("review")[1:], "--marker", "instructor") as server:
        marker.open(server.address)
        marker.press("0", "Enter", "]")
        for _ in range(3):
            assert "A full answer for this student" in marker.read("guide")
            if marker.read("value") == WORDS:
                marker.press("1", "c")
                marker.type(COMMENT)
                marker.photograph("essay")
                marker.press("Control+Enter", "Escape")
            else:
                marker.press("1", "2", "3", "Enter")

        said = course(*step("merge"))
        assert "instructor gave 0" in said and "assistant gave 2" in said
        marker.press("[")
        assert marker.read("state") == "Marks clash: give one"
        marker.photograph("clash")
        marker.press("1", "2", "Enter")
    assert "3 marked, 0 needs_marking" in server.said

    course(*step("adjust"))
    course(*step("export"))
    assert Path("upload.csv").read_text() == UPLOAD.format(15 + 2 + 2)
    course(*step("feedback"))

    # The first student asks for a regrade, and also hands in a better notebook unasked.
    better = submission(plan, code, "007")
    Path("submissions.zip").write_bytes(zipped({"onestudent_LATE_101_990_hw.ipynb": better}, day=9))
    assert "had gone out" in course(*step("mark"))
    course("settle", "hw1", 4, "--ignore")
    with reviewing("hw1", "--student", "007", "--marker", "instructor") as server:
        marker.open(server.address)
        marker.photograph("automatic")
        marker.press("[", "2", "Enter")
        assert re.search("4 from instructor.*2 from instructor", marker.read("history"), re.S)
    assert "Changed since they went out: 007." in server.said
    page.goto(Path("hw1/report.html").resolve().as_uri())
    marker.photograph("report")
    expect(page.locator("#late")).to_contain_text("-2 (One day late)")
    assert "Changed since" in course(*step("export"))  # the feedback still says 19
    assert Path("upload.csv").read_text() == UPLOAD.format(15 + 2 + 4)
    course("export", "hw1", "grades.csv")
    assert [row["late"] for row in read_csv(Path("grades.csv"))] == ["", "", "late", ""]

    page.goto(Path("hw1/feedback/007.html").resolve().as_uri())
    marker.photograph("feedback")
    expect(page.locator("body")).to_contain_text("21 out of 25")
    expect(page.locator("#q10 .typed")).to_have_text([WORDS, COMMENT])
    assert not marker.troubles

    # Canvas hands the notebook to the student, who opens it beside their lessons.
    assert "Changed since" not in course(*commands("marking.md")[-1])
    with zipfile.ZipFile("regrades.zip") as archive:
        assert archive.namelist() == ["onestudent_101_990_feedback.ipynb"]
        nbformat.validate(nbformat.read(archive.extract(archive.namelist()[0], "mine"), 4))
    with course_start(page, tmp_path / "mine", tmp_path / "jupyter") as lab:
        lab.open("onestudent_101_990_feedback.ipynb")
        marker.photograph("feedback_notebook")
        notebook = lab.notebook
        page.evaluate(f"{lab.PANEL}.content.scrollToItem(10)")
        expect(notebook.locator(".typed")).to_have_text([WORDS, COMMENT])
        marker.photograph("feedback_notebook_end")
        notebook.get_by_role("link", name="lesson 2, Uncertainty in the line").last.click()
        page.wait_for_function(f"{lab.PANEL}?.context?.path === '02_uncertainty_in_the_line.ipynb'")
