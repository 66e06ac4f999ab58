"""Slider-to-picture time in real JupyterLab, and whether a fast drag builds a backlog."""

import shutil
import tempfile
from pathlib import Path
from statistics import median

from browser import BROWSERS, CHROMIUM_FLAGS, course_start
from playwright.sync_api import sync_playwright

WATCH = """cell => {
    window.pictures = []; window.inputs = [];
    const watcher = new MutationObserver(() => pictures.push(performance.now()));
    watcher.observe(cell.querySelector('.widget-html-content'), {childList: true});
    for (const kind of ['keydown', 'mousemove'])
        document.addEventListener(kind, () => inputs.push(performance.now()), true);
}"""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        program = next(filter(None, map(shutil.which, BROWSERS)))
        page = driver.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS).new_page()
        with course_start(page, Path(scratch, "course"), Path(scratch, "server")) as lab:
            lab.open("01_fitting_a_line.ipynb")
            lab.run_all()
            cell = lab.cell('explore("least_squares")')
            handle = cell.locator(".noUi-handle").last
            handle.focus()
            cell.evaluate(WATCH)
            delays = []
            for move in range(20):
                page.wait_for_timeout(300)
                page.keyboard.press("ArrowRight")
                page.wait_for_function(f"pictures.length > {move}")
                delays.append(page.evaluate("pictures.at(-1) - inputs.at(-1)"))

            box = handle.bounding_box()
            handle.hover()
            page.mouse.down()
            for shift in [-60, 60] * 3:
                page.mouse.move(box["x"] + shift, box["y"], steps=40)
            page.mouse.up()
            page.wait_for_timeout(3000)
            lag, drawn = page.evaluate("[pictures.at(-1) - inputs.at(-1), pictures.length - 20]")
    print(f"\nA step of a slider shows its picture after {median(delays):.0f} ms (median of 20).")
    print(f"A drag of 240 moves drew {drawn} pictures, the last {lag:.0f} ms after the last move.")
