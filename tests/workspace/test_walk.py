"""A student's first hour, in real JupyterLab: from `course start` to a prediction interval."""

import json

import pytest
from browser import course_start

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.mark.browser
def test_from_course_start_to_a_checked_prediction_interval(page, tmp_path):
    folder = tmp_path / "my-course"
    with course_start(page, folder, tmp_path / "server") as lab:
        expect(lab.notebook.get_by_role("heading", name="0. Start here")).to_be_visible()
        expect(page.get_by_text("Jupyter news")).to_have_count(0)

        lab.open("06_prediction_intervals.ipynb")
        expect(lab.cell('explore("coverage")').locator(".jp-RenderedImage img")).to_be_visible()

        lab.run_all()
        explorer = lab.cell('explore("two_bands")')
        picture = explorer.locator(".widget-html img")
        before = picture.get_attribute("src")
        explorer.locator(".noUi-handle").first.press("ArrowRight")
        expect(picture).not_to_have_attribute("src", before)

        answer = 'h.predict(model, {{"father": 66}}, "{}")[["lower", "upper"]]'
        cell = lab.type_and_run('check("6.2"', f'check("6.2", {answer.format("confidence")})')
        expect(cell).to_contain_text("Not yet")
        expect(cell).to_contain_text("varies around")
        cell = lab.type_and_run('check("6.2"', f'check("6.2", {answer.format("prediction")})')
        expect(cell).to_contain_text("Right.")

        cell = lab.type_and_run('check("6.3"', 'h.fit("height ~ Father", sons)')
        expect(cell.locator(".jp-OutputArea-output")).to_have_text(
            "RegressionError: The data have no column called 'Father'. Did you mean 'father'?"
        )
        lab.save()

    saved = json.dumps(json.loads((folder / "06_prediction_intervals.ipynb").read_bytes()))
    assert "Right." in saved and "widget-view" not in saved
