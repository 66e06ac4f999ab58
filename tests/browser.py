"""Starts Jupyter servers on this machine, and drives JupyterLab in a browser."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
COURSE = [sys.executable, "-m", "course"]
TOKEN = "test-token"
PATIENCE = 300  # seconds for anything that a page or a server is asked to do


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def serve(command, port, scratch, env=None):
    """Run a server until the block ends, with Jupyter's settings kept in `scratch`."""
    scratch.mkdir(parents=True, exist_ok=True)
    own = {f"JUPYTER_{kind}_DIR": str(scratch / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    env = os.environ | own | {"JUPYTER_TOKEN": TOKEN} | (env or {})
    log = scratch / "server.log"
    with log.open("w") as out:
        server = subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=out, process_group=0
        )
    try:
        deadline = time.monotonic() + 120
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGTERM)
        server.wait(PATIENCE)


@contextlib.contextmanager
def course_start(page, folder, scratch, env=None):
    """`course start FOLDER`, with `page` open where it leads. Yields a `Lab`."""
    port = free_port()
    options = [
        *(f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--allow-root"),
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
    ]
    with serve([*COURSE, "start", str(folder), *options], port, scratch, env) as url:
        page.goto(f"{url}/?token={TOKEN}")
        lab = Lab(page)
        lab.wait_until_idle()
        yield lab


class Lab:
    """JupyterLab, and the notebook that is in front."""

    PANEL = "window.jupyterapp?.shell.currentWidget"

    def __init__(self, page):
        self.page = page

    @property
    def notebook(self):
        return self.page.locator("#" + self.page.evaluate(f"{self.PANEL}.id"))

    def call(self, function, argument=None):
        """Playwright would wait for ever on a promise, such as one that a dialog holds up."""
        return self.page.evaluate(
            f"""argument => Promise.race([
                ({function})(argument),
                new Promise((_, fail) => setTimeout(() => fail(
                    'No answer. Dialog: ' + document.querySelector('.jp-Dialog')?.innerText
                ), {1000 * PATIENCE})),
            ])""",
            argument,
        )

    def command(self, name, **args):
        self.call("async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, args])

    def save(self):
        self.call(f"() => {self.PANEL}.context.save()")

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(200)

    def wait_until_idle(self):
        kernel = f"{self.PANEL}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(
            f"{kernel}?.status === 'idle' && {kernel}.connectionStatus === 'connected'"
        )

    def open(self, name):
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(f"name => {self.PANEL}?.context?.path === name", arg=name)
        self.wait_until_idle()

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_until_idle()

    def restart_kernel(self):
        self.call(f"() => {self.PANEL}.sessionContext.restartKernel()")
        self.wait_until_idle()

    def evaluate(self, expression):
        """The value of a Python expression in the notebook's kernel, by way of JSON."""
        text = self.call(
            f"""async code => {{
                const request = {self.PANEL}.sessionContext.session.kernel.requestExecute({{code}});
                let printed = '';
                request.onIOPub = message => {{ printed += message.content.text ?? '' }};
                await request.done;
                return printed;
            }}""",
            f"print(__import__('json').dumps({expression}))",
        )
        return json.loads(text)

    def cell(self, text):
        """Scroll to the first code cell that holds `text`, select it, and return its locator."""
        index = self.call(
            f"""async text => {{
                const notebook = {self.PANEL}.content;
                const index = notebook.widgets.findIndex(cell =>
                    cell.model.type === 'code' && cell.model.sharedModel.source.includes(text));
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index, 'start');
                return index;
            }}""",
            text,
        )
        assert index >= 0, f"No cell holds {text}"
        return self.notebook.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def type_and_run(self, text, source):
        """Replace the code of the cell that holds `text`, run it, and return its locator."""
        cell = self.cell(text)
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.page.keyboard.press("ControlOrMeta+Enter")
        return cell
