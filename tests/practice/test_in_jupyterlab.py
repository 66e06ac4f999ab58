"""Practice in real JupyterLab, by keyboard and by mouse, across a restart of the kernel."""

import re

import pytest
from browser import course_start

from course.practising.history import read_attempts

CELL = """from course.practising.sitting import Practice
from course.questions.bank import find
(sitting := Practice([find("residual_from_a_plot"), find("variance_from_ss_res")]))"""


@pytest.mark.browser
def test_a_sitting(page, tmp_path, folder):
    from playwright.sync_api import expect

    def enter(text=""):
        page.keyboard.type(text)
        page.keyboard.press("Enter")

    with course_start(page, tmp_path / "course", tmp_path / "jupyter") as lab:
        lab.open("practice.ipynb")
        expect(lab.cell('practice("1-3")')).to_contain_text("A sample problem")
        lab.run_all()
        expect(lab.cell('practice("1-3")')).to_contain_text("Problem 1")

        cell = lab.type_and_run('practice("1-3")', CELL)
        expect(cell.get_by_role("row", name="1. Fitting a line 1 0 0")).to_be_visible()
        box = cell.get_by_label("Answer")
        box.focus()
        enter("no idea")
        expect(cell).to_contain_text("does not count as a try")
        expect(box).to_have_value("")

        # Leaving for a calculator, with half an answer typed, submits nothing.
        page.keyboard.type("12")
        box.blur()
        lab.wait_until_idle()
        assert not folder.exists()
        box.fill("")

        item = "sitting.problem.item"
        slip, answer = lab.evaluate(f"[{item}.slips[0].shown, {item}.answer]")
        enter(slip)
        expect(cell).to_contain_text(f"Not yet. You answered {slip}")
        enter(answer)
        expect(cell).to_contain_text("Right.")
        expect(cell).to_contain_text(f"The answer is {answer}")
        expect(cell.locator("mjx-container").last).to_be_visible()
        missed = lab.evaluate("sitting.problem.kind.title")

        enter("r")
        expect(cell).to_contain_text("a kind that you missed last time")
        enter("?")
        expect(cell).to_contain_text("The answer is")
        enter()
        expect(cell).to_contain_text("Problem 3")
        expect(cell.get_by_text(re.compile("The plot shows|records the"))).to_be_in_viewport()
        assert lab.evaluate("sitting.problem.kind.title") != missed

        page.keyboard.type(lab.evaluate(f"{item}.answer"))
        lab.evaluate("sitting.box.value")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(cell).to_contain_text("Right.")
        expect(box).to_be_focused()
        cell.get_by_role("button", name="Next problem").click()
        expect(cell).to_contain_text("Problem 4")
        assert [attempt.right for attempt in read_attempts(folder)[0]] == [False, False, True]

        lab.restart_kernel()
        lab.run_all()
        expect(lab.cell("practice()")).to_contain_text(f"Coming back: {missed}")
