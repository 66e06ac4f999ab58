"""An ordinary kernel that runs one notebook's cells, and then ends.

It reads the cells from a line of its input, and writes a line for each message that they send.
Students' code runs in this process, so `rerun` trusts none of it and keeps watch from outside.
"""

import json
import os
import sys
import tempfile
import threading
from contextlib import nullcontext
from functools import partial
from typing import Any, TextIO

from course.loading import importing

FINISHED = "finished"
OUTPUTS = "execute_input stream display_data update_display_data execute_result error clear_output"
SPARE_MEGABYTES = 768  # for what libraries and threads reserve, and never use
IMPORTS = "from course.homework import start"  # marks the hand-out's cell that loads the libraries


def main(megabytes: int) -> None:
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sources = json.loads(requests.readline())
    options = ["--HistoryManager.enabled=False", "-f", os.path.join(tempfile.mkdtemp(), "k.json")]
    if sys.platform == "linux":
        options.append("--transport=ipc")
        _refuse_huge_requests(megabytes)

    sys.modules["debugpy"] = None  # type: ignore[assignment]  # slow to load, and never used
    with importing():
        from ipykernel.kernelapp import IPKernelApp

        app = IPKernelApp.instance()
        app.initialize(options)
    threading.Thread(target=_run, args=(app, sources, replies), daemon=True).start()
    threading.Thread(target=_end_with, args=(requests,), daemon=True).start()
    app.start()


def _refuse_huge_requests(megabytes: int) -> None:
    """The watcher looks only now and then. This makes one huge request fail at once."""
    import resource

    room = (megabytes + SPARE_MEGABYTES) * 2**20
    resource.setrlimit(resource.RLIMIT_DATA, (room, room))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _run(app: Any, sources: list[str], replies: TextIO) -> None:
    """Send the kernel each cell, as any other client would."""

    def relay(place: int, message: dict[str, Any]) -> None:
        if message["msg_type"] in OUTPUTS.split():
            reply = [place, message["msg_type"], message["content"]]
            print(json.dumps(reply, default=str), file=replies, flush=True)

    try:
        client = app.blocking_client()
        client.start_channels(hb=False, stdin=False, control=False)
        client.wait_for_ready()
        for place, source in enumerate(sources):
            if not source.strip():
                continue
            with importing() if IMPORTS in source else nullcontext():
                client.execute_interactive(
                    source,
                    output_hook=partial(relay, place),
                    allow_stdin=False,
                    stop_on_error=False,
                )
        print(json.dumps(FINISHED), file=replies, flush=True)
    finally:
        os._exit(0)


def _end_with(requests: TextIO) -> None:
    """Never outlive the marker."""
    requests.read()
    os._exit(1)


if __name__ == "__main__":
    main(int(sys.argv[1]))
