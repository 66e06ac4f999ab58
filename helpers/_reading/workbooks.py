"""Reading a workbook in a process of its own, which is stopped if it takes too much memory.

A few kilobytes can unpack to gigabytes, and the engine then aborts whatever process it is in.
"""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from ..errors import RegressionError, note

MOST_UNPACKED_MB = 1000


def sheet_as_csv(path: Path, sheet: str | int | None, decimal: str) -> str:
    """One sheet as comma-separated text, with a row for each of the sheet's."""
    script = Path(__file__).with_name("unpack_workbook.py")
    request = json.dumps([str(path), sheet, decimal], default=int)
    command, reply = [sys.executable, "-P", str(script), request], None
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        while reply is None:
            with suppress(subprocess.TimeoutExpired, psutil.NoSuchProcess):
                reply = child.communicate(timeout=0.05)[0]
            with suppress(psutil.NoSuchProcess):
                # On Windows, an environment's Python starts the real one.
                for process in [*child.children(), child]:
                    if process.memory_info().rss > MOST_UNPACKED_MB * 1e6:
                        process.kill()
    if not reply.endswith(b"]"):
        raise RegressionError(
            f"'{path.name}' unpacks to more than the limit of {MOST_UNPACKED_MB:,} MB or 10 "
            "million cells. Delete any stray cell (Ctrl+End finds the last), or save it as CSV."
        )
    text, message = json.loads(reply)
    if text is None:
        raise RegressionError(f"'{path.name}' {message}")
    if message:
        note(f"'{path.name}' {message}")
    return str(text)
