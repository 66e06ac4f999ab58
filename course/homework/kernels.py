"""A worker that runs notebooks, each in a fresh kernel and within limits.

It reads a notebook from each line of its input, and answers with a line. On Linux it imports the
libraries once and forks for each notebook, which saves most of a kernel's cost. The process that
forks never reads a notebook, so no kernel inherits another student's work.
"""

import asyncio
import contextlib
import gc
import io
import json
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any

import nbformat
import psutil
from jupyter_client import AsyncKernelClient
from jupyter_client.connect import write_connection_file
from nbclient import NotebookClient

from . import confine
from .rerun import end_family

MEGABYTE = 2**20
MOST_OUTPUT_MEGABYTES = 20
MOST_PROCESSES = 32
WARM = sys.platform == "linux"
LIBRARIES = """
    ipykernel.kernelapp ipykernel.debugger IPython.core.completerlib IPython.core.pylabtools
    matplotlib.pyplot scipy.stats statsmodels.api statsmodels.formula.api
    course.display course.fingerprint course.homework.sheet
"""


class Client(NotebookClient):
    """Runs cells, and keeps no more of a flood of output."""

    output_size = 0
    reason = ""

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        self.output_size += len(str(msg["content"])) + 500
        if self.output_size > MOST_OUTPUT_MEGABYTES * MEGABYTE:
            self.reason = f"It printed more than {MOST_OUTPUT_MEGABYTES} MB of output."
            return None
        return super().process_message(msg, cell, cell_index)


def serve(confined: bool, seconds: float, megabytes: int) -> None:
    """Answer notebooks until the input ends."""
    while not WARM:
        _answer(seconds, megabytes, own_pid=os.getpid())
    _warm_up()
    while child := os.fork():
        if os.waitpid(child, 0)[1]:
            return
    if confined:
        confine.isolate()
    # /proc belongs to the worker, and knows this process by another number than it knows itself.
    _answer(seconds, megabytes, own_pid=int(os.readlink("/proc/self")))
    os._exit(0)


def _warm_up() -> None:
    # Loading the inline backend itself before there is a shell would lose every plot.
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"
    for name in LIBRARIES.split():
        import_module(name)
    from matplotlib.figure import Figure

    import helpers
    from course.questions import bank

    for module in pkgutil.iter_modules(helpers.__path__, "helpers."):
        import_module(module.name)
    for name in bank.study_names():
        bank.study(name).sample("", "")
    figure = Figure()
    figure.subplots().scatter([0], [0])
    figure.savefig(io.BytesIO())
    nbformat.v4.new_output("stream")  # compiles the schema
    gc.freeze()


def _answer(seconds: float, megabytes: int, own_pid: int) -> None:
    request = sys.stdin.buffer.readline()
    if not request:
        os._exit(1)
    cells = [nbformat.v4.new_code_cell(source) for source in json.loads(request)]
    client = Client(nbformat.from_dict({"cells": cells, "metadata": {}}), allow_errors=True)
    client.record_timing, client.coalesce_streams = False, True
    watcher = psutil.Process(own_pid)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        kernel, connection = _start_kernel(Path(folder), megabytes)
        stopped = asyncio.run(_run(client, connection, watcher, seconds, megabytes))
        _end(kernel)
    ran = [[cell.execution_count, cell.outputs] for cell in client.nb.cells]
    print(json.dumps({"cells": ran, "stopped": stopped}), flush=True)


def _start_kernel(folder: Path, megabytes: int) -> tuple[int, str]:
    """The process ID of a new kernel, and its connection file."""
    address: dict[str, Any] = {"transport": "ipc", "ip": str(folder / "k")} if WARM else {}
    key = os.urandom(16).hex().encode()
    connection, _ = write_connection_file(str(folder / "kernel.json"), key=key, **address)
    arguments = ["-f", connection, "--HistoryManager.hist_file=:memory:"]
    work = folder / "work"
    work.mkdir()
    if not WARM:
        command, null = [sys.executable, "-m", "ipykernel", *arguments], subprocess.DEVNULL
        kernel = subprocess.Popen(command, cwd=work, stdin=null, stdout=null, stderr=null).pid
    elif (kernel := os.fork()) == 0:
        try:
            os.chdir(work)
            _be_kernel(arguments, megabytes)
        finally:
            os._exit(1)
    return kernel, connection


def _end(kernel: int) -> None:
    if WARM:
        os.kill(kernel, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(kernel, signal.SIGKILL)
        os.waitpid(kernel, 0)
    else:
        end_family(kernel)
        psutil.wait_procs(psutil.Process().children(), timeout=5)


def _be_kernel(arguments: list[str], megabytes: int) -> None:
    import resource

    import numpy as np
    from ipykernel.kernelapp import IPKernelApp

    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    # The watcher looks only now and then. This refuses one huge request at once.
    status = Path("/proc/self/statm").read_text().split()
    room = int(status[5]) * resource.getpagesize() + (megabytes + 256) * MEGABYTE
    resource.setrlimit(resource.RLIMIT_DATA, (room, room))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    np.random.seed()
    IPKernelApp.launch_instance(arguments)


async def _run(
    client: Client, connection: str, watcher: psutil.Process, seconds: float, megabytes: int
) -> str | None:
    """Run the cells, and return the reason if they were stopped."""
    too_big = f"It needed more than {megabytes:,} MB of memory."
    kernel, deadline = watcher.children()[0], time.monotonic() + seconds

    async def run_cells() -> str | None:
        client.kc = AsyncKernelClient(connection_file=connection)
        client.kc.load_connection_file()
        client.kc.start_channels(hb=False)
        client.kc.allow_stdin = False
        await client.kc.wait_for_ready()
        client.reset_execution_trackers()
        for index, cell in enumerate(client.nb.cells):
            await client.async_execute_cell(cell, index)
            if any(output.get("ename") == "MemoryError" for output in cell.outputs):
                return too_big
            if client.reason:
                return client.reason
        return None

    def limit_reached() -> str:
        processes, used = watcher.children(recursive=True), 0
        for process in processes:
            with contextlib.suppress(psutil.Error):
                used += process.memory_info().rss
        if not kernel.is_running() or kernel.status() == psutil.STATUS_ZOMBIE:
            return "Its kernel died."
        if len(processes) > MOST_PROCESSES:
            return f"It started more than {MOST_PROCESSES} processes."
        if used > megabytes * MEGABYTE:
            return too_big
        if time.monotonic() > deadline:
            return f"It was still running after {seconds:g} seconds."
        return client.reason

    running = asyncio.create_task(run_cells())
    while not (await asyncio.wait([running], timeout=0.2))[0]:
        if reason := limit_reached():
            # nbclient turns being cancelled into an error, which asyncio prints if nobody takes it.
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)
            return reason
    return running.result()


if __name__ == "__main__":
    serve(*json.loads(sys.argv[1]))
