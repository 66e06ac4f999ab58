"""Twenty students on the example JupyterHub, who all run one lesson at the same moment."""

import json
import secrets
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil
import requests
import websocket

from course.lessons import lesson_paths

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from hubs import example_hub  # noqa: E402

STUDENTS = [f"student{number}" for number in range(20)]
LESSON = lesson_paths()[6]
TOKEN = secrets.token_hex(16)
HEADERS = {"Authorization": f"token {TOKEN}"}
ROLE = {"name": "driver", "services": ["driver"], "scopes": ["servers", "access:servers"]}
DRIVER = {
    "JupyterHub.services": [{"name": "driver", "api_token": TOKEN}],
    "JupyterHub.load_roles": [ROLE],
}
PATIENCE = 600  # seconds


def main() -> None:
    print(f"\n| {len(STUDENTS)} students | Wall (s) | CPU (s) | Memory after (MB) |")
    print("|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as scratch,
        example_hub(Path(scratch), STUDENTS, DRIVER) as url,
        ThreadPoolExecutor(len(STUDENTS)) as pool,
    ):
        _wait_for(f"{url}/hub/health")
        print(f"| The hub alone | | | {_usage()[1]:,.0f} |", flush=True)
        for label, job in [("Start their servers", _start), (f"Run {LESSON.stem}", _run_all)]:
            began, (spent, _) = time.perf_counter(), _usage()
            list(pool.map(partial(job, url), STUDENTS))
            wall, (cpu, memory) = time.perf_counter() - began, _usage()
            print(f"| {label} | {wall:.0f} | {cpu - spent:.0f} | {memory:,.0f} |", flush=True)


def _usage() -> tuple[float, float]:
    """The CPU seconds and megabytes of everything under the hub. Shared pages count once."""
    processes = psutil.Process().children(recursive=True)
    cpu = sum(sum(each.cpu_times()[:4]) for each in processes)
    return cpu, sum(each.memory_full_info().pss for each in processes) / 1e6


def _wait_for(url: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while requests.get(url, headers=HEADERS, allow_redirects=False).status_code != 200:
        assert time.monotonic() < deadline, url
        time.sleep(2)


def _start(url: str, name: str) -> None:
    requests.post(f"{url}/hub/api/users/{name}/server", headers=HEADERS).raise_for_status()
    _wait_for(f"{url}/user/{name}/api/status")


def _run_all(url: str, name: str) -> None:
    """Open the student's copy, and run each of its cells as JupyterLab would."""
    api = f"{url}/user/{name}/api"
    cells = requests.get(f"{api}/contents/{LESSON.name}", headers=HEADERS).json()["content"][
        "cells"
    ]
    kernel = requests.post(f"{api}/kernels", headers=HEADERS).json()["id"]
    channels = f"{api}/kernels/{kernel}/channels".replace("http", "ws", 1)
    with closing(websocket.create_connection(channels, PATIENCE, header=HEADERS)) as socket:
        for cell in cells:
            if cell["cell_type"] == "code":
                _execute(socket, cell["source"])


def _execute(socket: websocket.WebSocket, code: str) -> None:
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
    request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    socket.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
    while True:
        message = socket.recv()
        if isinstance(message, str) and (reply := json.loads(message))["channel"] == "shell":
            assert reply["content"]["status"] == "ok", reply["content"]
            return
