"""Run students' notebooks again, side by side, each in a sandbox and a kernel of its own."""

import compileall
import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, output_from_msg

from . import confine, kernel
from .records import read_cells

MEGABYTE = 2**20
MOST_OUTPUT_MEGABYTES = 20
MESSAGE_BYTES = 500  # what a message is charged besides its length
MOST_PROCESSES = 32
MOST_SCRATCH_FILES = 10_000
LOOK_EVERY = 0.2  # seconds
ENVIRONMENT = {
    "PYTHONPATH": str(confine.ROOT),
    "PYTHONSAFEPATH": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    **{f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")},
}


@dataclass(frozen=True)
class Rerun:
    """A notebook as far as it ran, and the reason if that was not to the end."""

    path: Path
    notebook: nbformat.NotebookNode | None
    stopped: str | None


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: int
    confined: bool

    @property
    def too_big(self) -> str:
        return f"It needed more than {self.megabytes:,} MB of memory."


def rerun(
    paths: Iterable[Path],
    *,
    jobs: int | None = None,
    seconds: float = 120,
    megabytes: int = 2048,
    confined: bool = True,
    hidden: Iterable[Path] = (),
) -> Iterator[Rerun]:
    """Each notebook run afresh, in order of finishing. A cell that fails does not stop the rest.

    Confined code can read only Python, the system's programs and the course. `hidden` covers
    folders that might lie inside one of those.
    """
    jobs = _default_jobs(megabytes) if jobs is None else jobs
    if min(jobs, seconds, megabytes) <= 0:
        raise ValueError("The number of jobs and the limits on time and memory must be above 0.")
    if confined and (reason := confine.why_unavailable()):
        raise ValueError(
            f"Students' code cannot be confined here: {reason}. Mark without --rerun, or add "
            "--unconfined to let the code do all that you can do on this machine."
        )
    return _results(iter(paths), jobs, Limits(seconds, megabytes, confined), list(hidden))


def _results(
    paths: Iterator[Path], jobs: int, limits: Limits, hidden: list[Path]
) -> Iterator[Rerun]:
    for package in ("course", "helpers"):  # or every kernel would compile them again
        compileall.compile_dir(confine.ROOT / package, quiet=2)
    cancelled = threading.Event()
    with contextlib.ExitStack() as stack:
        walls = stack.enter_context(confine.sandbox(ENVIRONMENT, hidden)) if limits.confined else []
        pool = stack.enter_context(ThreadPoolExecutor(jobs))
        command = [*walls, sys.executable, "-m", kernel.__name__, str(limits.megabytes)]
        running: set[Future[Rerun]] = set()
        try:
            while True:
                for path in islice(paths, jobs - len(running)):
                    running.add(pool.submit(_run, path, command, limits, cancelled))
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        finally:
            cancelled.set()


def _run(path: Path, command: list[str], limits: Limits, cancelled: threading.Event) -> Rerun:
    """Run the notebook at `path`, which is left as it is."""
    try:
        cells = read_cells(json.loads(Path(path).read_bytes()))
    except (OSError, ValueError, RecursionError) as problem:
        return Rerun(path, None, f"It could not be read: {problem}")
    notebook = new_notebook()
    notebook.cells = [
        (new_code_cell if cell.kind == "code" else new_markdown_cell)(cell.source) for cell in cells
    ]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        work = Path(scratch, "work")
        work.mkdir()
        process = psutil.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ENVIRONMENT | {"TMPDIR": scratch},
            cwd=work,
            start_new_session=True,
        )
        listener = _Listener(notebook, process.stdin, process.stdout, limits)
        listener.start()
        try:
            stopped = _watch(process, listener, limits, cancelled)
        finally:
            _end(process)
            listener.join(timeout=5)
    return Rerun(path, notebook, stopped)


class _Listener(threading.Thread):
    """Gives a kernel the notebook's code, and puts what comes back into the cells."""

    def __init__(
        self, notebook: Any, requests: IO[bytes], replies: IO[bytes], limits: Limits
    ) -> None:
        super().__init__(daemon=True)
        self._cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        self._displays: dict[str | None, list[Any]] = defaultdict(list)
        self._requests, self._replies, self._limits = requests, replies, limits
        self.stopped: str | None = "Its kernel died."

    def run(self) -> None:
        with contextlib.suppress(OSError), self._requests, self._replies:
            self._requests.write(json.dumps([cell.source for cell in self._cells]).encode() + b"\n")
            self._requests.flush()
            self._listen()

    def _listen(self) -> None:
        room = MOST_OUTPUT_MEGABYTES * MEGABYTE
        while line := self._replies.readline(room):
            room -= len(line) + MESSAGE_BYTES
            if room <= 0:
                self.stopped = f"It printed more than {MOST_OUTPUT_MEGABYTES} MB of output."
                return
            try:
                reply = json.loads(line)
                if reply == kernel.FINISHED:
                    self.stopped = None
                    return
                place, kind, content = reply
                self._keep(self._cells[place], kind, content)
                if content.get("ename") == "MemoryError":
                    self.stopped = self._limits.too_big
                    return
            except Exception:  # the line may have been cut short, or made up by the notebook
                self.stopped = "Its kernel sent something that is not a cell's output."
                return

    def _keep(self, cell: Any, kind: str, content: dict[str, Any]) -> None:
        """Do to a cell what a notebook's page does on this message."""
        display_id = content.get("transient", {}).get("display_id")
        if kind == "execute_input":
            cell.execution_count = content["execution_count"]
        elif kind == "clear_output":
            cell.outputs = []
        elif kind == "update_display_data":
            for output in self._displays[display_id]:
                output.update(data=content["data"], metadata=content["metadata"])
        elif kind == "stream" and cell.outputs and cell.outputs[-1].get("name") == content["name"]:
            cell.outputs[-1].text += content["text"]
        else:
            cell.outputs.append(output_from_msg({"header": {"msg_type": kind}, "content": content}))
            self._displays[display_id].append(cell.outputs[-1])


def _watch(
    process: psutil.Popen, listener: _Listener, limits: Limits, cancelled: threading.Event
) -> str | None:
    """Wait for the notebook, and return the reason if it was stopped."""
    deadline = time.monotonic() + limits.seconds
    while not cancelled.is_set():
        has_ended = process.poll() is not None
        listener.join(5 if has_ended else LOOK_EVERY)
        if has_ended or not listener.is_alive():
            if listener.stopped is None:
                with contextlib.suppress(psutil.TimeoutExpired):
                    process.wait(2)
            return listener.stopped
        family, used, files = _family(process), 0, 0
        for member in family:
            with contextlib.suppress(psutil.Error):
                used += member.memory_info().rss
        if limits.confined and len(family) > 1:
            files = confine.scratch_files(family[1].pid)
        if len(family) - 1 > MOST_PROCESSES:
            return f"It started more than {MOST_PROCESSES} processes."
        if used > limits.megabytes * MEGABYTE:
            return limits.too_big
        if files > MOST_SCRATCH_FILES:
            return f"It made more than {MOST_SCRATCH_FILES:,} files."
        if time.monotonic() > deadline:
            return f"It was still running after {limits.seconds:g} seconds."
    return "The rerun was cancelled."


def _family(process: psutil.Process) -> list[psutil.Process]:
    """A process, and all that it started, the eldest first."""
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _end(process: psutil.Popen) -> None:
    for member in _family(process):
        with contextlib.suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # its group holds any whose parent has ended
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _default_jobs(megabytes: int) -> int:
    """A job for each core, as far as memory allows every one to reach its limit."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, psutil.virtual_memory().available // (max(megabytes, 1) * MEGABYTE)))
