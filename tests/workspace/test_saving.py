"""Saving in the JupyterLab that `course start` opens."""

import pytest
from browser import course_start

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser

LESSON = "00_start_here.ipynb"


def test_ctrl_s_during_an_autosave_is_no_clash_but_another_writer_is(page, tmp_path):
    file = tmp_path / "my-course" / LESSON
    held = []

    def hold_the_first_answer(route):
        """The server writes the file at once, and the page hears of it late."""
        if route.request.method == "PUT" and "inches = 61" in route.request.post_data and not held:
            held.append((route, route.fetch()))
        else:
            route.continue_()

    with course_start(page, file.parent, tmp_path / "server") as lab:
        page.route("**/api/contents/**", hold_the_first_answer)
        lab.type_and_run("inches = 72", "inches = 61")
        lab.wait_until(lambda: held)
        lab.type_and_run("inches = 61", "inches = 62")
        page.keyboard.press("ControlOrMeta+s")
        page.wait_for_timeout(1000)
        route, answer = held[0]
        route.fulfill(response=answer)
        expect(page.get_by_role("dialog")).to_have_count(0, timeout=1)
        lab.wait_until(lambda: b"inches = 62" in file.read_bytes())

        lab.evaluate("inches")  # the cell has finished, so nothing more will be saved
        lab.save()
        file.write_bytes(file.read_bytes().replace(b"inches = 62", b"inches = 63"))
        lab.cell("inches = 62").locator(".cm-content").press_sequentially(" ")
        expect(page.get_by_role("dialog")).to_contain_text("has changed on disk")
        page.get_by_role("button", name="Reload from Disk").click()
        page.wait_for_function(f"{lab.PANEL}.model.toString().includes('inches = 63')")
        page.evaluate(f"{lab.PANEL}.model.cells.get(0).sharedModel.setSource('Still saving')")
        lab.wait_until(lambda: b"Still saving" in file.read_bytes())
        assert b"inches = 63" in file.read_bytes()
