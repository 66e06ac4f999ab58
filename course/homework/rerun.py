"""Run students' notebooks again, side by side and confined."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import nbformat
import psutil

from . import confine
from .records import read_cells

GRACE_SECONDS = 120  # for a worker to start, on top of the notebook's own limit
MOST_REPLY_BYTES = 128 * 2**20
ENVIRONMENT = {
    "PYTHONPATH": str(confine.ROOT),
    "PYTHONSAFEPATH": "1",
    **{f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")},
}


@dataclass(frozen=True)
class Rerun:
    """A notebook as far as it ran, and the reason if that was not to the end."""

    path: Path
    notebook: nbformat.NotebookNode | None
    stopped: str | None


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
    command = [sys.executable, "-m", f"{__package__}.kernels"]
    command.append(json.dumps([confined, seconds, megabytes]))
    if confined:
        if reason := confine.why_unavailable():
            raise ValueError(
                f"Students' code cannot be confined here: {reason}. Mark without --rerun, or add "
                "--unconfined to let the code do all that you can do on this machine."
            )
        path = f"{Path(sys.executable).parent}:/usr/bin:/bin"
        settings = ENVIRONMENT | {"PATH": path, "LANG": "C.UTF-8"}
        command = [*confine.sandbox(settings, hidden), *command]
    return _results(iter(paths), [Worker(command, seconds + GRACE_SECONDS) for _ in range(jobs)])


class Worker:
    """A process that runs one notebook at a time. It is started when needed, and again if lost."""

    def __init__(self, command: list[str], patience: float) -> None:
        self._command, self._patience = command, patience
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, path: Path) -> Rerun:
        """Run the notebook at `path`, which is left as it is."""
        try:
            cells = read_cells(json.loads(Path(path).read_bytes()))
        except (OSError, ValueError, RecursionError) as problem:
            return Rerun(path, None, f"It could not be read: {problem}")
        new = nbformat.v4
        fresh = [
            (new.new_code_cell if cell.kind == "code" else new.new_markdown_cell)(cell.source)
            for cell in cells
        ]
        code = [cell for cell in fresh if cell.cell_type == "code"]
        try:
            reply = self._ask([cell.source for cell in code])
            for cell, (count, outputs) in zip(code, reply["cells"]):
                cell.update(execution_count=count, outputs=[*map(nbformat.from_dict, outputs)])
            stopped = reply["stopped"]
        except (OSError, ValueError, RecursionError):
            self.stop()
            self._process, stopped = None, "The process that ran it was lost."
        notebook = new.new_notebook()
        notebook.cells = fresh
        return Rerun(path, notebook, stopped)

    def stop(self, wait: float = 0) -> None:
        """End the process, by force if it is still at work after `wait` seconds."""
        if process := self._process:
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                if wait and process.stdin:
                    process.stdin.close()
                process.wait(wait)
            if process.poll() is None:
                end_family(process.pid)
                process.wait()

    def _ask(self, sources: list[str]) -> Any:
        self._process = process = self._process or subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ENVIRONMENT,
            cwd=tempfile.gettempdir(),
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        backstop = threading.Timer(self._patience, self.stop)
        backstop.start()
        try:
            process.stdin.write(json.dumps(sources).encode() + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline(MOST_REPLY_BYTES))
        finally:
            backstop.cancel()


def end_family(pid: int) -> None:
    """Kill a process, and all that it started."""
    with contextlib.suppress(psutil.Error):
        eldest = psutil.Process(pid)
        for process in [eldest, *eldest.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                process.kill()


def _results(paths: Iterator[Path], workers: list[Worker]) -> Iterator[Rerun]:
    idle: queue.LifoQueue[Worker] = queue.LifoQueue()
    for worker in workers:
        idle.put(worker)

    def run(path: Path) -> Rerun:
        worker = idle.get()
        try:
            return worker.run(path)
        finally:
            idle.put(worker)

    with ThreadPoolExecutor(len(workers)) as pool:
        running: set[Future[Rerun]] = set()
        try:
            while True:
                for path in islice(paths, len(workers) - len(running)):
                    running.add(pool.submit(run, path))
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        finally:
            for worker in workers:
                worker.stop(wait=0 if running else 10)


def _default_jobs(megabytes: int) -> int:
    """A job for each core, as far as memory allows every one to reach its limit."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, psutil.virtual_memory().available // (max(megabytes, 1) * 2**20)))
