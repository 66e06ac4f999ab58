"""The marking page, served by the real command and driven in a browser."""

import contextlib
import os
import re
import signal
import subprocess
from pathlib import Path

from browser import COURSE


@contextlib.contextmanager
def reviewing(*words, env=None):
    """Run `course homework review`, and yield its process, with the `address` that it prints."""
    command = [*COURSE, "homework", "review", *map(str, words)]
    command += ["--no-browser"] * (env is None)
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | (env or {}),
        # A test run in the background would otherwise pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as server:
        try:
            server.address = re.search(r"http://\S+", server.stdout.readline())[0]
            yield server
        finally:
            server.send_signal(signal.SIGINT)
            server.said = server.stdout.read()


class Marker:
    """A person at the page, who waits for it after each key. `troubles` should stay empty."""

    def __init__(self, page):
        self.page, self.troubles = page, []
        page.on("dialog", self._dialog)
        page.on("pageerror", lambda error: self.troubles.append(error))
        page.on("request", self._request)

    def open(self, address):
        self.page.goto(address)
        self._wait()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self._wait()

    def type(self, text):
        self.page.keyboard.type(text)

    def read(self, part):
        return self.page.locator(f"#{part}").inner_text()

    def box(self, part):
        return self.page.locator(f"#{part}").input_value()

    def photograph(self, name):
        """Save a picture, if $PICTURES names a folder for them."""
        if folder := os.environ.get("PICTURES"):
            self.page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)

    def _wait(self):
        self.page.locator('#desk[aria-busy="false"]').wait_for()

    def _dialog(self, dialog):
        if dialog.type != "beforeunload":
            self.troubles.append(dialog.message)
        dialog.accept()

    def _request(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "file:")):
            self.troubles.append(request.url)
