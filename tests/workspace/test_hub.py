"""Two students on a real JupyterHub with the example configuration."""

import json

import psutil
import pytest
from browser import Lab
from hubs import PASSWORD, example_hub

from course.cli import main

LESSON = "00_start_here.ipynb"
RATE = """
from datetime import UTC, datetime
from fsrs import Rating
from course.cards.history import Review, record
from course.journal import data_folder
record(Review({card!r}, Rating.Good, datetime.now(UTC)), data_folder())
print("Rated", {card!r})
"""
RATED = """[
    review.card for review in __import__("course.cards.history").cards.history.read_history(
        __import__("course.journal").journal.data_folder()).reviews
]"""


def log_in(page, url, name, password=PASSWORD):
    page.goto("about:blank")
    page.context.clear_cookies()
    # The proxy listens a moment before it knows the way to the hub.
    Lab(page).wait_until(lambda: page.request.get(f"{url}/hub/health").ok)
    page.goto(url)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")


def lesson_of(page, url, name):
    log_in(page, url, name)
    page.wait_for_url(f"{url}/user/{name}/lab/tree/{LESSON}", timeout=180_000)
    lab = Lab(page)
    lab.wait_until_idle()
    return lab


@pytest.mark.browser
@pytest.mark.slow
def test_two_students_keep_their_own_work_over_a_restart(page, tmp_path):
    pytest.importorskip("jupyterhub")
    expect = pytest.importorskip("playwright.sync_api").expect
    students = ["first", "second"]
    with example_hub(tmp_path, students) as url:
        for name, password in [("stranger", PASSWORD), ("first", "wrong")]:
            log_in(page, url, name, password)
            expect(page.get_by_text("Invalid username or password")).to_be_visible()
        for name in students:
            lab = lesson_of(page, url, name)
            assert page.evaluate("jupyterapp.isPluginActivated('saves-in-turn:plugin')")
            cell = lab.type_and_run("inches = 72", RATE.format(card=f"card-of-{name}"))
            expect(cell).to_contain_text(f"Rated card-of-{name}")
            # Only the course's settings make JupyterLab save so soon by itself.
            file = tmp_path / name / "my-course" / LESSON
            lab.wait_until(lambda f=file, n=name: f"Rated card-of-{n}".encode() in f.read_bytes())
            expect(page.get_by_role("dialog")).to_have_count(0)
        assert page.request.get(f"{url}/user/first/api/contents").status == 403
    left = [each for each in psutil.process_iter(["cwd"]) if str(tmp_path) in str(each.info["cwd"])]
    assert not psutil.wait_procs(left, timeout=30)[1]

    with example_hub(tmp_path, students) as url:
        for name, other in zip(students, reversed(students)):
            lab = lesson_of(page, url, name)
            assert lab.evaluate(RATED) == [f"card-of-{name}"]
            shown = json.dumps(page.evaluate(f"{lab.PANEL}.model.toJSON()"))
            assert f"Rated card-of-{name}" in shown and f"card-of-{other}" not in shown
            saved = json.loads((tmp_path / name / "my-course" / LESSON).read_bytes())
            assert "course_edition" in saved["metadata"]


def test_the_hub_option_is_refused_away_from_a_hub(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("JUPYTERHUB_SERVICE_URL", raising=False)
    assert main(["start", str(tmp_path), "--hub"]) == 1
    assert "--hub is for a JupyterHub" in capsys.readouterr().err
