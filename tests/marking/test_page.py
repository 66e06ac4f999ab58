"""The marking page in a real browser: by keyboard, with wrong input and with things going wrong."""

import signal
import stat
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from homework.fabricate import MISTAKE
from marking.pages import Marker, reviewing
from marking.school import School, give, work
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from course.marking.hand_marks import history
from course.marking.store import open_store

pytestmark = [pytest.mark.slow, pytest.mark.browser]
MARKUP = '</pre><img id="x" src=x onerror=alert(1)><script>alert(2)</script> {{7*7}} $a$'
ROSTER = "student_id,name\nid-one,<b id=x>One</b>\nid-two,Two\nid-three,Three\n"
ESSAYS = {"id-one": MARKUP, "id-two": "The second essay.", "id-three": "The third essay."}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("page"), ROSTER)
    files = {f"{who}.ipynb": work(who, q1=MISTAKE, q10=essay) for who, essay in ESSAYS.items()}
    outputs = [new_output("display_data", {"text/html": MARKUP, "text/plain": MARKUP})]
    files["id-one.ipynb"].cells += [
        new_code_cell(MARKUP, outputs=outputs),
        new_markdown_cell(MARKUP),
    ]
    school.mark(files)
    with reviewing(school.folder, "--marker", "me") as server:
        yield school, server.address


@pytest.fixture
def school(served):
    with open_store(served[0].store) as store:
        store.rows("DELETE FROM hand_marks")
    return served[0]


@pytest.fixture
def marker(page, school, served):
    """At the first essay."""
    marker = Marker(page)
    marker.open(served[1])
    marker.press("]")
    yield marker
    assert not marker.troubles


def given(store):
    with open_store(store) as opened:
        return [(mark.points, mark.comment, mark.marker) for mark in history(opened)]


def whose(marker):
    return next(who for who, essay in ESSAYS.items() if essay == marker.read("value"))


def test_only_a_deliberate_and_valid_entry_changes_a_mark(marker, school):
    marker.press("ArrowRight", "ArrowLeft", ".", "Control+.", "Enter")
    assert "no mark to save" in marker.read("trouble")
    marker.press("m")
    for wrong in ["30", "-1", "1e0", "two", "1.2.3", "nan", "1,234"]:
        marker.page.locator("#mark").fill(wrong)
        marker.press("Enter")
        assert f"Not saved. “{wrong}” is not a mark" in marker.read("trouble")
    marker.photograph("refused")
    marker.page.locator("#mark").fill("1,5")
    marker.page.locator("#mark").hover()
    marker.page.mouse.wheel(0, 300)
    marker.press("ArrowDown", "Tab", "Escape", "ArrowRight")
    assert "not saved" in marker.read("trouble") and marker.box("mark") == "1,5"
    assert given(school.store) == []

    marker.press("Enter")
    assert "Saved 1.5 out of 3" in marker.read("status") and marker.read("left") == "1 marked"
    marker.press("1", "3", "x", "ArrowLeft", "Enter")
    assert given(school.store) == [(1.5, "", "me")]


def test_a_comment_stays_a_comment_and_can_be_reused(marker, school):
    marker.press("1", "3", "c")
    marker.type("Give units.\nSay 2 things.")
    marker.press("Control+Enter")
    marker.type("3 is not a mark here")
    assert (marker.box("comment"), marker.box("mark")) == ("3 is not a mark here", "")
    marker.press("Escape", "x", "r", "ArrowDown", "Enter", "0")
    marker.photograph("reuse")
    marker.press("Enter")
    assert given(school.store) == [
        (2, "Give units.\nSay 2 things.", "me"),
        (0, "Say 2 things.", "me"),
    ]
    marker.press("ArrowRight")
    assert [box.is_checked() for box in marker.page.locator("#items input").all()] == [1, 0, 1]


def test_the_mouse_does_it_too(marker, school):
    marker.page.locator("#items label").nth(1).click()
    marker.page.get_by_role("button", name="Save and go on").click()
    marker.page.get_by_text("Saved 1 out of 3").wait_for()
    marker.page.get_by_role("button", name="q1 ✓").click()
    marker.page.get_by_text("Automatic mark: 1.").wait_for()
    assert given(school.store) == [(1, "", "me")]


def test_a_second_marker_is_never_overwritten_unseen(marker, school):
    give(school.store, whose(marker), "q10", 3, marker="the other")
    marker.press("1", "Enter")
    assert "Not saved, as the other has just given 3" in marker.read("trouble")
    assert given(school.store) == [(3, "", "the other")]
    marker.photograph("second_marker")
    student = whose(marker)
    marker.press("Enter")
    assert school.grades()[student]["q10"] == "1"


def test_a_mark_belongs_to_the_answer_that_was_read(marker, school):
    student = whose(marker)
    original = (school.inbox / f"{student}.ipynb").read_bytes()
    school.mark({f"{student}.ipynb": work(student, q10="Not yet read.")})
    marker.press("1", "2", "Enter")
    assert "has been replaced" in marker.read("trouble")
    assert (marker.read("value"), marker.box("mark")) == ("Not yet read.", "")
    assert "(on another answer)" in marker.read("history")
    marker.press("ArrowRight", "ArrowLeft", "Enter")
    assert school.grades()[student]["q10"] == ""
    school.mark({f"{student}.ipynb": original})
    assert school.grades()[student]["q10"] == "2"


def test_names_are_hidden_and_text_stays_text(marker):
    while whose(marker) != "id-one":
        marker.press("ArrowRight")
    marker.press("w")
    marker.page.locator("#notebook pre").first.wait_for()
    assert marker.read("notebook").count(MARKUP) >= 3
    assert "id-one" not in marker.page.content() and "One<" not in marker.page.content()
    marker.press("1", "n")
    assert "<b id=x>One</b> (id-one)" in marker.read("place")
    assert 'STUDENT_ID = "id-one"' in marker.read("notebook") and marker.box("mark") == "1"
    assert not marker.page.locator("#x").count()
    marker.photograph("whole_notebook")


def test_a_failed_save_is_plain_to_see_and_keeps_the_entry(page, school, tmp_path):
    school.run("share", share := tmp_path / "mine.share")
    marker = Marker(page)
    with reviewing(share) as server:
        marker.open(server.address)
        server.send_signal(signal.SIGINT)
        server.wait()
        marker.press("1", "Enter")
    assert "Not saved. The server does not answer" in marker.read("trouble")
    assert (marker.box("mark"), marker.read("state")) == ("1", "Not saved")
    assert given(share) == []


@pytest.mark.parametrize("path", ["", "?token=guess", "api/overview", "api/save", "api/notebook"])
def test_the_page_is_closed_without_its_address(served, path):
    url = served[1].partition("?")[0] + path
    request = urllib.request.Request(url, b"{}" if "api" in path else None)
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)


def test_the_address_reaches_the_browser_by_a_private_file(school, tmp_path):
    school.run("share", share := tmp_path / "mine.share")
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    browser.chmod(0o700)
    with reviewing(share, env={"BROWSER": str(browser)}) as server:
        deadline = time.monotonic() + 60
        while not ((tmp_path / "opened").exists() and (tmp_path / "opened").read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        door = Path((tmp_path / "opened").read_text().strip().removeprefix("file://"))
        assert "token" not in str(door) and server.address in door.read_text()
        for private in (door.parent, share, school.folder):
            assert stat.S_IMODE(private.stat().st_mode) & 0o077 == 0
    assert not door.exists()
