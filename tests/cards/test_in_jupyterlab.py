"""A review in real JupyterLab, by mouse and by keyboard, across a restart of the kernel."""

import re

import pytest
from browser import course_start
from fsrs import Rating

from course.cards.deck import by_lesson
from course.cards.history import read_history


@pytest.mark.browser
def test_a_review_survives_a_restart(page, tmp_path, folder):
    from playwright.sync_api import expect

    cards = by_lesson()[13]
    with course_start(page, tmp_path / "course", tmp_path / "jupyter") as lab:
        lab.open("flashcards.ipynb")
        lab.run_all()
        expect(lab.cell("flashcards()")).to_contain_text("No lesson is begun")

        cell = lab.type_and_run("flashcards(13)", "flashcards(1)")
        # The second click of a slow double-click finds nothing new under the pointer.
        show = cell.get_by_role("button", name="Show answer")
        show.click()
        expect(cell.locator("mjx-container").first).to_be_visible()
        assert show.evaluate("button => button.matches(':hover')")
        page.mouse.down()
        page.mouse.up()
        cell.get_by_role("button", name="3 Good · 2 days").dblclick()
        expect(cell).to_contain_text(f"{len(by_lesson()[1]) - 1} cards to go")
        expect(lab.cell("flashcards()")).to_contain_text(f"1 of {len(by_lesson()[1])}")

        cell = lab.type_and_run("flashcards(1)", "flashcards(13)")
        expect(cell).to_contain_text(f"{len(cards)} cards to go")
        cell.get_by_label("Keyboard").focus()
        keys = "4" * (len(cards) - 1) + "3"
        for card, key in zip(cards, keys):
            expect(cell).to_contain_text(re.split(r"[$*`]", card.question)[0][:40])
            page.keyboard.press("Space")
            expect(cell).to_contain_text(card.source)
            page.keyboard.press(key)
        expect(cell).to_contain_text("The next card comes back in 2 days")
        history = read_history(folder)
        assert [review.rating for review in history.reviews] == [Rating(int(k)) for k in f"3{keys}"]

        lab.restart_kernel()
        lab.run_all()
        cell = lab.cell("flashcards()")
        row = f"Capstone {len(cards)} of {len(cards)} in 2 days"
        expect(cell.get_by_role("row", name=row)).to_be_visible()
        expect(cell).to_contain_text(f"{len(by_lesson()[1]) - 1} cards to go")
        assert read_history(folder) == history

        # A click hands the keys to the widget, and a card's link opens its lesson.
        cell.get_by_role("button", name="Show answer").click()
        expect(cell.get_by_label("Keyboard")).to_be_focused()
        cell.get_by_role("link", name=by_lesson()[1][1].source).click()
        expect(page.get_by_role("heading", name="The model").first).to_be_in_viewport()
