"""A beginner's slips in real JupyterLab: none of them spoils the lesson or loses work."""

import time

import pytest
from browser import course_start

from course.exercises.place import place_of

LESSON = "01_fitting_a_line.ipynb"


@pytest.mark.browser
def test_a_beginner_cannot_break_the_lesson(page, tmp_path):
    from playwright.sync_api import expect

    page.set_viewport_size({"width": 1024, "height": 768})
    with course_start(page, tmp_path / "course", tmp_path / "server") as lab:
        lab.open(LESSON)
        lab.run_all()
        slope = lab.evaluate("slope")

        cell = lab.type_and_run('check("1.1"', 'answer = b\ncheck("1.1", answer)')
        expect(cell).to_contain_text('add quotes: "b"')

        cell = lab.type_and_run('check("1.6"', 'slope = 2.5\ncheck("1.6", 64 - slope * 12)')
        expect(cell).to_contain_text("Right.")
        expect(cell).to_contain_text("needs slope unchanged")
        assert lab.evaluate("slope") == slope

        cell = lab.type_and_run('check("1.6"', 'check("1.6", 64 - intercept * 12)')
        expect(cell).to_contain_text("uses intercept, which still holds 38.26")
        heading = place_of("1.6").heading
        cell.get_by_role("link", name=heading).click()
        expect(lab.notebook.get_by_role("heading", name=heading).first).to_be_in_viewport()

        # A classic mistake links to its own section.
        cell = lab.type_and_run('check("1.11"', 'check("1.11", x.corr(y))')
        section = cell.get_by_role("link").inner_text().partition(": ")[2]
        cell.get_by_role("link").click()
        expect(lab.notebook.get_by_role("heading", name=section).first).to_be_in_viewport()

        lab.cell('check("1.6"')
        lab.command("notebook:insert-cell-above")
        lab.command("notebook:replace-selection", text="slope = 2.5")
        lab.command("notebook:run-cell")
        long_line = 'check("1.6", 64 - slope * 12)  # ' + "my own words " * 12
        cell = lab.type_and_run('check("1.6"', long_line)
        expect(cell).to_contain_text("A cell that you added has changed slope")
        assert cell.locator(".cm-scroller").evaluate("code => code.scrollWidth <= code.clientWidth")

        # Nothing is saved by hand. JupyterLab's own default would wait for two minutes.
        saved, deadline = tmp_path / "course" / LESSON, time.monotonic() + 30
        while b"my own words" not in saved.read_bytes() and time.monotonic() < deadline:
            page.wait_for_timeout(250)
    assert b"my own words" in saved.read_bytes()
