"""A class from roster to Canvas file, by the commands in the instructor's guide."""

import re
import shlex
from pathlib import Path

import nbformat
import pytest
from browser import COURSE, TOKEN, free_port, serve
from homework.instructor.school import course, work, zipped
from nbformat.v4 import new_markdown_cell

GUIDE = Path(__file__).parents[3] / "docs" / "instructors.md"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (12345)
Points Possible,,,,,22
"<img src=x onerror=alert(1)>, Student",101,007,one,A,{}
"Two, Student",102,008,two,A,{}
"Three, Student",103,009,three,A,
"""
WORDS = "Deeper bills go with longer ones. <script>alert(1)</script>"


def step(name):
    """The words of the guide's first `course homework NAME` command."""
    return shlex.split(re.search(rf"course homework ({name} .*)", GUIDE.read_text("utf-8"))[1])


@pytest.mark.browser
def test_from_roster_to_canvas_file(page, tmp_path, monkeypatch):
    from playwright.sync_api import expect

    monkeypatch.chdir(tmp_path)
    Path("canvas.csv").write_text(CANVAS.format("", ""))
    course(*step("new"))
    handout = nbformat.read("hw1/release/homework1.ipynb", 4)
    code = re.search(r'class_code="(\w+)"', handout.cells[1].source)[1]

    first = work("007", code=code, q10=WORDS)
    first.cells.append(new_markdown_cell("<img src=x onerror=alert(1)>"))
    files = {"two_102_901_homework1.ipynb": work("8", code=code), "one_101_900_hw.ipynb": first}
    Path("submissions.zip").write_bytes(zipped(files))
    assert "1 needs_marking, 1 needs_review, 1 missing" in course(*step("mark"))
    course(*step("settle"))

    troubles = []
    page.on("dialog", troubles.append)
    page.on("pageerror", troubles.append)
    page.on("requestfailed", lambda r: "127.0.0.1" in r.url or troubles.append(r.url))
    port = free_port()
    review = [*COURSE, "homework", *step("review"), "--no-browser", f"--port={port}"]
    with serve(review, port, tmp_path / "jupyter") as url:
        start = f"{url}/formgrader/gradebook/homework1/homework1"
        page.goto(start)
        assert "/login" in page.url
        page.goto(f"{start}?token={TOKEN}")
        page.get_by_text("Submission #1", exact=True).click()
        for number in (1, 2):
            expect(page.get_by_text(f"Submission {number} / 2")).to_be_visible()
            page.wait_for_function(
                "formgrader.loaded && formgrader.grades.loaded && formgrader.comments.loaded"
            )
            plot, written = page.locator(".beside").nth(0), page.locator(".beside").nth(1)
            expect(plot.locator("img")).to_be_visible()
            expect(written.locator(".guide")).to_contain_text("A full answer for this student")
            with page.expect_response("**/api/grade/*"):
                plot.get_by_role("button", name="Full credit").click()
            mine = WORDS in written.locator(".written").inner_text()
            written.locator(".score").fill("1.5" if mine else "3")
            with page.expect_response("**/api/grade/*"):
                page.keyboard.press("Escape")
            written.locator("textarea").fill("Give the units." if mine else "Good.")
            with page.expect_response("**/api/comment/*"):
                page.keyboard.press("Escape")
            page.keyboard.press("Control+.")
        expect(page).to_have_url(start)
        for closed in ["formgrader/manage_assignments", "api/kernels"]:
            page.goto(f"{url}/{closed}")
            assert page.url == start

    assert "Give the units." in Path("hw1/feedback/007.html").read_text("utf-8")
    course(*step("mark"))
    course(*step("export"))
    graded = CANVAS.format("20.5", "22").splitlines()[:-1]
    assert Path("upload.csv").read_text().splitlines() == graded
    page.goto(Path("hw1/feedback/007.html").resolve().as_uri())
    expect(page.locator("body")).to_contain_text("20.5 out of 22")
    expect(page.locator(".written")).to_have_text(WORDS)
    assert not troubles
