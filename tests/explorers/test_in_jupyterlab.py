"""Every stop of every control of every explorer, sent by a real browser."""

import ipywidgets as widgets
import nbformat
import pytest
from browser import course_start

from course import explore
from course.explorers import explorer_names

# The observer is added after the engine's, so it is not reached if the engine's raises.
WATCH = """
from course import explore

def stop(value):
    return round(value, 8) if isinstance(value, float) else value

def watched(name):
    explorer, drawn = explore(name), {}
    for key, control in explorer.controls.items():
        seen = drawn[key] = {stop(control.value)}
        control.observe(lambda change, seen=seen: seen.add(stop(change.new)), "value")
    results[name] = drawn
    return explorer

results = {}
"""
COUNT = "{name: [len(seen) for seen in drawn.values()] for name, drawn in results.items()}"

# Playwright's own key presses cost a round trip each, which is too slow for so many stops.
STEP_THROUGH = """async (cell, stops) => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const alerts = [];
    const drawn = () => new Promise(resolve => {
        const listen = (_, message) => {
            const isReply = message.parent_header.msg_type === 'comm_msg';
            if (isReply && message.content.execution_state === 'idle') {
                kernel.iopubMessage.disconnect(listen);
                setTimeout(resolve);
            }
        };
        kernel.iopubMessage.connect(listen);
    });
    // Laying the page out and painting it would take most of the time.
    document.body.style.contentVisibility = 'hidden';
    const controls = cell.querySelectorAll('.noUi-handle, select, input[type=checkbox]');
    for (const [position, control] of controls.entries()) {
        const press = key => control.dispatchEvent(new KeyboardEvent('keydown', {key}));
        for (let stop = 0; stop < stops[position]; stop++) {
            if (control.matches('select')) {
                control.selectedIndex = (control.selectedIndex + 1) % stops[position];
                control.dispatchEvent(new Event('change', {bubbles: true}));
            } else if (control.matches('input')) {
                control.click();
            } else {
                const before = control.getAttribute('aria-valuetext');
                press(stop ? 'ArrowRight' : 'Home');
                if (!stop && control.getAttribute('aria-valuetext') === before) continue;
            }
            await Promise.race([drawn(), new Promise(resolve => setTimeout(resolve, 10000))]);
            alerts.push(...[...cell.querySelectorAll('[role=alert]')].map(a => a.textContent));
        }
    }
    document.body.style.contentVisibility = '';
    return alerts;
}"""


def stops(control):
    if isinstance(control, widgets.Dropdown):
        return len(control.options)
    if isinstance(control, widgets.Checkbox):
        return 2
    return int((control.max - control.min) / control.step + 1e-6) + 1


@pytest.mark.browser
def test_every_stop_of_every_control_is_drawn(page, tmp_path):
    from playwright.sync_api import expect

    wanted = {
        name: [stops(c) for c in explore(name).controls.values()] for name in explorer_names()
    }
    sources = [WATCH, *(f'watched("{name}")' for name in wanted)]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "all.ipynb")

    with course_start(page, tmp_path, tmp_path / "server") as lab:
        lab.open("all.ipynb")
        lab.run_all()
        for name, counts in wanted.items():
            cell = lab.cell(f'watched("{name}")')
            expect(cell.locator(".widget-html img")).to_be_attached()
            assert cell.evaluate(STEP_THROUGH, counts) == [], name
        drawn = lab.evaluate(COUNT)
    for name, counts in wanted.items():
        assert all(got >= count for got, count in zip(drawn[name], counts)), (name, drawn[name])
