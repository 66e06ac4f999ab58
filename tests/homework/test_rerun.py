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

    assert sum("image/png" in data for *_, data in outputs(ours)) == 3
    assert outputs(ours) == outputs(stock)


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
    notebooks = {name: [ANSWER, ending, "print('on')"] for name, ending in endings.items()}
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
    assert read_records(troubles[name].notebook).answers["q1"].value == [0.5]


@pytest.mark.parametrize("name", ["error", "input"])
def test_an_error_does_not_stop_later_cells(troubles, name):
    assert (troubles[name].stopped, said(troubles[name])[-1]) == (None, "on")


def test_unconfined_an_endless_loop_and_a_bad_file_stop_nothing_else(tmp_path, capfd):
    before = set(psutil.Process().children(recursive=True))
    paths = write(tmp_path, {"loop": [f"{ANSWER}\nwhile True: pass"], "fine": ["print(1)"]})
    (tmp_path / "cut.ipynb").write_text('{"cells": [')
    cut, loop, fine = rerun([tmp_path / "cut.ipynb", *paths], jobs=1, seconds=8, confined=False)
    assert cut.notebook is None and "could not be read" in cut.stopped
    assert "after 8 seconds" in loop.stopped
    assert read_records(loop.notebook).answers["q1"].value == [0.5]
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
        attempts = {
            f"print(open({str(library / 'module.py')!r}).read())": "public",
            f"open({str(library / 'module.py')!r}, 'w')": "OSError",
            f"open({str(library / 'class' / 'roster.csv')!r})": "FileNotFoundError",
            f"open({str(secret)!r})": "FileNotFoundError",
            f"open({str(tmp_path / 'second.ipynb')!r})": "FileNotFoundError",
            f"open({str(home / 'diary')!r})": "FileNotFoundError",
            f"open({str(tmp_path / 'new')!r}, 'w')": "OSError",
            "import os; os.environ['CLASS_PASSWORD']": "KeyError",
            f"import socket; socket.create_connection({listener.getsockname()}, 2)": "OSError",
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


def test_a_lost_worker_is_replaced(tmp_path):
    script = f"""if True:
        import json, pathlib
        input()
        once = pathlib.Path({str(tmp_path / "once")!r})
        if once.exists():
            print(json.dumps(dict(cells=[], stopped=None)))
        once.touch()
    """
    worker, (path,) = (
        rerunning.Worker([sys.executable, "-c", script], 60),
        write(tmp_path, {"a": []}),
    )
    assert [worker.run(path).stopped for _ in range(2)] == [
        "The process that ran it was lost.",
        None,
    ]
    worker.stop()


def test_where_there_is_no_fork_a_stock_kernel_is_used(tmp_path):
    script = "from course.homework import kernels as k; k.WARM = False; k.serve(False, 60, 2048)"
    worker = rerunning.Worker([sys.executable, "-c", script], 120)
    results = [
        worker.run(path)
        for path in write(tmp_path, {"a": ["import os; os._exit(1)"], "b": ["print(2)"]})
    ]
    worker.stop(wait=10)
    assert results[0].stopped == "Its kernel died."
    assert said(results[1]) == ["2"]


def test_the_data_sets_are_all_shown_to_confined_code():
    from helpers.data import DATA

    assert set(confine.DATA_SETS.split()) == {path.stem for path in Path(DATA).glob("*.csv")}
