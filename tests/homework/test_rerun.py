"""Rerunning: the same outputs as a stock kernel, within limits, and shut in."""

import socket
import sys
from pathlib import Path

import nbformat
import psutil
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from course.homework import confine
from course.homework import rerun as rerunning
from course.homework.notebooks import handout, worked
from course.homework.records import read_records
from course.homework.rerun import rerun
from course.questions.plans import homeworks, stock_plan
from course.questions.problems import problem
from course.questions.scoring import score

pytestmark = pytest.mark.slow

UNAVAILABLE = confine.why_unavailable()
confined = pytest.mark.skipif(bool(UNAVAILABLE), reason=f"No confinement: {UNAVAILABLE}")
ANSWER = "from course.homework import start\nstart(1, 'stats', '007').answer('q1', 0.5)"


def write(folder, notebooks):
    for name, cells in notebooks.items():
        listed = isinstance(cells, list)
        notebook = new_notebook(cells=[*map(new_code_cell, cells)]) if listed else cells
        nbformat.write(notebook, folder / f"{name}.ipynb")
    return [folder / f"{name}.ipynb" for name in notebooks]


def run(folder, notebooks, **options):
    options = {"jobs": 1, "confined": not UNAVAILABLE} | options
    return {result.path.stem: result for result in rerun(write(folder, notebooks), **options)}


def said(result):
    """The error that each cell raised, or else what it printed."""
    return [
        "".join(output.get("ename", output.get("text", "")) for output in cell.outputs).strip()
        for cell in result.notebook.cells
    ]


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    notebooks = {str(number): worked(stock_plan(number), "stats", "007") for number in homeworks()}
    notebooks["blank"] = handout(stock_plan(2), "stats")
    first = notebooks["blank"].cells[1]
    first.source = first.source.replace('""', '"007"')
    return run(tmp_path_factory.mktemp("worked"), notebooks)


@pytest.mark.parametrize("number", homeworks())
def test_a_worked_solution_runs_cleanly_and_earns_full_marks(ran, number):
    result = ran[str(number)]
    assert result.stopped is None
    kinds = {o.output_type for cell in result.notebook.cells for o in cell.get("outputs", [])}
    assert kinds == {"display_data", "execute_result"}
    marks = score(
        problem(stock_plan(number), "stats", "007"), read_records(result.notebook).answers
    )
    assert [mark.outcome for mark in marks] == ["right"] * 8 + ["by_hand"] * 2


def test_a_handout_runs_to_the_end_with_every_blank_unfilled(ran):
    notebook = ran["blank"].notebook
    assert "0 of 10 answers" in notebook.cells[-1].outputs[0].data["text/html"]
    assert "Not run" not in notebook.cells[-1].outputs[0].data["text/html"]
    assert {answer.state for answer in read_records(notebook).answers.values()} == {"blank"}


def test_outputs_equal_those_of_a_stock_kernel(tmp_path):
    notebook = worked(stock_plan(3), "stats", "007")
    more = ["plt.plot([1, 3, 2])\nplt.show()", "plt.hist([1, 2]);", "print(1)", "np.log(-1.0) > 0"]
    notebook.cells += map(new_code_cell, ["np.seterr(all='ignore')", *more])
    ours = run(tmp_path, {"ours": notebook})["ours"].notebook
    stock = NotebookClient(notebook, coalesce_streams=True).execute()

    def outputs(executed):
        return [
            (cell.get("execution_count"), output.output_type, output.get("data", output))
            for cell in executed.cells
            for output in cell.get("outputs", [])
        ]

    assert sum("image/png" in data for *_, data in outputs(ours)) == 4
    assert outputs(ours) == outputs(stock)


def test_garbage_is_collected_as_usual_but_for_the_libraries(tmp_path):
    imports = handout(stock_plan(1), "stats").cells[1].source.replace('""', '"007"')
    loop = "class Ring: pass\nring = Ring()\nring.me, gone = ring, weakref.ref(ring)\ndel ring"
    cells = [
        imports,
        "import gc, weakref\nprint(id(pd.DataFrame) in map(id, gc.get_objects()))",
        f"{loop}\nmore = [[] for _ in range(30_000)]\nprint(gone())",
    ]
    assert said(run(tmp_path, {"a": cells})["a"])[1:] == ["False", "None"]


@pytest.fixture(scope="module")
def troubles(tmp_path_factory):
    grow = "kept = []\nfor _ in range(40): kept.append(b'x' * 50_000_000)"
    crowd = "import subprocess, time\nfor _ in range(40): subprocess.Popen(['sleep', '60'])"
    endings = {
        "crash": "import os; os._exit(1)",
        "huge": "b'x' * 4_000_000_000",
        "growing": grow,
        "flood": "for _ in range(300): print('x' * 100_000, flush=True)",
        "crowd": f"{crowd}\ntime.sleep(60)",
        "error": "1 / 0",
        "input": "input()",
    }
    notebooks = {name: ["print(0.5)", ending, "print('on')"] for name, ending in endings.items()}
    notebooks["crash"].insert(1, ANSWER)
    return run(tmp_path_factory.mktemp("troubles"), notebooks, megabytes=600)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("crash", "kernel died"),
        ("huge", "600 MB of memory"),
        ("growing", "600 MB of memory"),
        ("flood", "MB of output"),
        ("crowd", "processes"),
    ],
)
def test_a_stopped_notebook_keeps_its_earlier_answers(troubles, name, reason):
    assert reason in troubles[name].stopped
    assert said(troubles[name])[0] == "0.5" and said(troubles[name])[-1] == ""
    if name == "crash":
        assert read_records(troubles[name].notebook).answers["q1"].value == [0.5]


@pytest.mark.parametrize("name", ["error", "input"])
def test_an_error_does_not_stop_later_cells(troubles, name):
    assert (troubles[name].stopped, said(troubles[name])[-1]) == (None, "on")


def test_unconfined_an_endless_loop_and_a_bad_file_stop_nothing_else(tmp_path, capfd):
    before = set(psutil.Process().children(recursive=True))
    paths = write(
        tmp_path, {"loop": ["print(0.5, flush=True)\nwhile True: pass"], "fine": ["print(1)"]}
    )
    (tmp_path / "cut.ipynb").write_text('{"cells": [')
    cut, loop, fine = rerun([tmp_path / "cut.ipynb", *paths], jobs=1, seconds=10, confined=False)
    assert cut.notebook is None and "could not be read" in cut.stopped
    assert "after 10 seconds" in loop.stopped
    assert said(loop) == ["0.5"]
    assert said(fine) == ["1"]
    assert "Traceback" not in capfd.readouterr().err
    assert set(psutil.Process().children(recursive=True)) <= before


@confined
def test_confined_code_reaches_nothing_of_ours(tmp_path, monkeypatch):
    secret, home = tmp_path / "gradebook.db", tmp_path / "home"
    home.mkdir()
    for path in (secret, home / "diary"):
        path.write_text("private")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("CLASS_PASSWORD", "private")
    # A class folder inside a folder that Python needs.
    library = tmp_path / "site-packages"
    (library / "class").mkdir(parents=True)
    (library / "class" / "roster.csv").write_text("private")
    (library / "module.py").write_text("public")
    monkeypatch.setattr(sys, "path", [*sys.path, str(library)])

    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"import socket; socket.create_connection({listener.getsockname()}, 2)"
        attempts = {
            f"print(open({str(library / 'module.py')!r}).read())": "public",
            f"open({str(library / 'module.py')!r}, 'w')": "OSError",
            f"open({str(library / 'class' / 'roster.csv')!r})": "FileNotFoundError",
            f"open({str(secret)!r})": "FileNotFoundError",
            f"open({str(tmp_path / 'second.ipynb')!r})": "FileNotFoundError",
            f"open({str(home / 'diary')!r})": "FileNotFoundError",
            f"open({str(tmp_path / 'new')!r}, 'w')": "OSError",
            "import os; os.environ['CLASS_PASSWORD']": "KeyError",
            connect: "ConnectionRefusedError",
            "for name in (os.path.expanduser('~/note'), '/dev/shm/note'): open(name, 'w')": "",
            "import numpy; numpy.left_behind = 1": "",
        }
        draw = "import numpy; print(numpy.random.rand())"
        traces = ["import os; open(os.path.expanduser('~/note'))", "open('/dev/shm/note')"]
        notebooks = {"first": [*attempts, draw], "second": [*traces, draw, "numpy.left_behind"]}
        results = run(tmp_path, notebooks, hidden=[library / "class"])
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    first, second = said(results["first"]), said(results["second"])
    assert first[:-1] == list(attempts.values())
    assert second[:2] + second[3:] == ["FileNotFoundError", "FileNotFoundError", "AttributeError"]
    assert float(first[-1]) != float(second[2])


def test_without_confinement_it_refuses_before_running_anything(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ValueError, match="cannot be confined.*--unconfined"):
        rerun([])


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has bubblewrap.")
@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        ("setting up uid map: Permission denied", "Ubuntu.*apparmor_restrict_unprivileged_userns"),
        ("Unknown option --size", "bubblewrap 0.7 or later"),
    ],
)
def test_the_refusal_says_why_bubblewrap_failed(monkeypatch, tmp_path, complaint, advice):
    (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {complaint}' >&2\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ValueError, match=advice) as refusal:
        rerun([])
    assert complaint in str(refusal.value)


@confined
def test_scratch_space_is_limited(tmp_path):
    fill = "with open({!r}, 'wb') as file: file.write(bytes(65 * 2**20))"
    many = "import time\nfor n in range(10_100): open(str(n), 'w').close()\ntime.sleep(60)"
    notebooks = {"big": [fill.format("big"), fill.format("/dev/shm/big")], "many": [many]}
    results = run(tmp_path, notebooks)
    assert said(results["big"]) == ["OSError", "OSError"]
    assert "more than 10,000 files" in results["many"].stopped


@pytest.mark.parametrize("walls", [False, pytest.param(True, marks=confined)])
def test_nothing_is_left_running_after_a_notebook_or_an_interruption(tmp_path, walls):
    token = f"sleep(600)  # {tmp_path}"
    script = f"from time import *; {token}"
    leave = f"import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', {script!r}])"
    paths = write(tmp_path, {"quick": [leave], "slow": [leave, "import time; time.sleep(600)"]})
    results = rerun(paths, jobs=2, confined=walls)
    assert next(results).stopped is None
    results.close()
    ours = [
        p for p in psutil.process_iter(["cmdline"]) if token in "".join(p.info["cmdline"] or [])
    ]
    assert not psutil.wait_procs(ours, timeout=5)[1]


def test_output_is_cleared_and_updated_as_in_a_notebook(tmp_path):
    cells = [
        "from IPython.display import clear_output\nprint(1)\nclear_output()\nprint(2)",
        "shown = display('old', display_id=True)",
        "",
        "shown.update('new')\nprint(3, flush=True)\nprint(4)",
    ]
    result = run(tmp_path, {"a": cells})["a"]
    assert said(result) == ["2", "", "", "3\n4"]
    assert result.notebook.cells[1].outputs[0].data["text/plain"] == "'new'"
    assert len(result.notebook.cells[3].outputs) == 1


@pytest.mark.parametrize("line", ["[0, 'stream'", "[7, 'stream', {}]", "[0, 'error', 1]"])
def test_a_damaged_reply_stops_only_its_notebook(tmp_path, monkeypatch, line):
    (tmp_path / "stand_in.py").write_text(f"input()\nprint({line!r}.replace(chr(39), chr(34)))")
    monkeypatch.setattr(rerunning.kernel, "__name__", "stand_in")
    monkeypatch.setitem(rerunning.ENVIRONMENT, "PYTHONPATH", str(tmp_path))
    results = run(tmp_path, {"a": ["1"], "b": ["2"]}, confined=False)
    assert ["not a cell's output" in each.stopped for each in results.values()] == [True, True]


def test_the_data_sets_are_all_shown_to_confined_code():
    from helpers.data import DATA

    assert set(confine.data_sets()) == set(Path(DATA).glob("*.csv")), "List it in data/README.md."
