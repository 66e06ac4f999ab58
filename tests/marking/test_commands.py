import errno
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import nbformat
import pytest
from homework.fabricate import submission
from marking.school import CODE, School, answer_cell, cleared, course, work
from nbformat.v4 import new_code_cell, new_output

from course.homework import confine
from course.marking.page.desk import Desk
from course.marking.store import open_store
from course.questions.plans import read_plan, stock_plan

PLAN = r"""
number = 12
title = "Our own data"
due = 2030-02-15

[data]
file = "d.csv"
rows = 20
x = "x"
y = "y"

[[question]]
use = "data/slope"
points = 1.5

[[question]]
title = "Its meaning"
lesson = 1
form = "text"
points = 5
prompt = 'What does $\hat\beta$ mean here?'
"""
QUESTIONS = """
import numpy as np
from course.answers import Number
from course.homework.tasks import Task

QUESTIONS = [Task(id="q11", title="Mean", lesson=1, prompt="?", key=lambda v: Number(v.y.mean()))]
"""


def test_the_commands_import_nothing_heavy_until_one_runs():
    script = "import sys, course.cli; print({'tornado', 'pandas', 'nbformat'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_new_makes_one_notebook_and_never_overwrites(tmp_path):
    school = School(tmp_path, ["007"])
    assert [path.name for path in (school.folder / "release").iterdir()] == ["homework1.ipynb"]
    roster = ["--roster", school.roster]
    assert "not empty" in school.run("new", "--homework", 2, *roster, status=1)
    assert "no homework 70" in course("new", tmp_path / "b", "--homework", 70, *roster, status=1)
    assert not (tmp_path / "b").exists()
    assert "such as 007" in course("new", tmp_path / "b", "--homework", 2, *roster)
    course("new", tmp_path / "c", "--homework", 2, *roster)
    codes = {json.loads((tmp_path / f / "class.json").read_text())["class_code"] for f in "bc"}
    assert len(codes) == 2
    assert "nothing to mark" in school.run("review", status=1)


@pytest.mark.slow
def test_a_solution_is_executed_and_earns_every_automatic_mark(tmp_path):
    school, out = School(tmp_path, ["007"]), tmp_path / "worked.ipynb"
    assert "not on the roster" in school.run("solution", "7", out, status=1)
    school.run("solution", "007", out)
    assert "exists already" in school.run("solution", "007", out, status=1)
    outputs = answer_cell(nbformat.read(out, 4), "q9").outputs
    assert any("image/png" in output.data for output in outputs)
    school.run("mark", out)
    assert school.grades()["007"]["auto_score"] == "16"


def test_the_instructors_own_question_is_marked(tmp_path):
    (questions := tmp_path / "mine.py").write_text(QUESTIONS)
    school = School(tmp_path, ["a1"], "--questions", questions)
    school.mark({"a1.ipynb": submission(stock_plan(1, questions), CODE, "a1")})
    row = school.grades()["a1"]
    assert (row["q11"], row["auto_score"], row["out_of"]) == ("2", "18", "24")


def test_a_folder_that_cannot_be_read_is_refused_and_left_alone(tmp_path):
    school, out = School(tmp_path, ["a1"]), tmp_path / "out.csv"
    school.mark({"a1.ipynb": work("a1")})
    assert "not a class folder" in course("export", tmp_path, out, status=1)
    (school.folder / "marks.db").write_text("This is no database, although it has its name.")
    assert "marks.db cannot be used" in school.run("export", out, status=1)
    (school.folder / "marks.db").unlink()
    assert "marks.db is missing" in school.run("export", out, status=1)
    for text, cause in [('{"format": 3}', "has format 3"), ('{"form', "damaged")]:
        (school.folder / "class.json").write_text(text)
        assert cause in school.run("mark", school.inbox, status=1)
        assert (school.folder / "class.json").read_text() == text


@pytest.mark.slow
def test_rerun_refuses_where_it_cannot_confine(tmp_path, monkeypatch):
    monkeypatch.setattr(confine, "why_unavailable", lambda: "it needs Linux")
    school, notebook = School(tmp_path, ["a1"]), work("a1")
    notebook.cells = [new_code_cell(f"open({str(tmp_path / 'ran')!r}, 'w').close()")]
    school.put({"a1.ipynb": notebook})
    assert "--unconfined" in school.run("mark", school.inbox, "--rerun", status=1)
    assert "go with --rerun" in school.run("mark", school.inbox, "--unconfined", status=1)
    assert not (tmp_path / "ran").exists()
    school.mark({}, "--rerun", "--unconfined")
    assert (tmp_path / "ran").exists()


@pytest.mark.slow
def test_rerun_recovers_answers_reports_differences_and_survives_a_crash(tmp_path):
    if reason := confine.why_unavailable():
        pytest.skip(f"Code cannot be confined here: {reason}")
    school = School(tmp_path, ["cleared", "forged", "crashed", "saved"])
    files = {name: work(name) for name in ["cleared", "forged", "crashed", "saved"]}
    answer_cell(files["forged"], "q3").source = 'hw.answer("q3", 1e6)'
    for name in ["crashed", "saved"]:
        place = files[name].cells.index(answer_cell(files[name], "q4"))
        files[name].cells.insert(place, new_code_cell("import os; os._exit(1)"))
    peek = f"import os\nif os.path.exists({str(school.folder / 'marks.db')!r}): os._exit(1)"
    files["cleared"].cells.insert(0, new_code_cell(peek))
    cleared(files["cleared"]), cleared(files["crashed"])
    school.mark({f"{name}.ipynb": notebook for name, notebook in files.items()}, "--rerun")

    school.mark({})
    rows = school.grades()
    assert [row["auto_score"] for row in rows.values()] == ["16", "", "6", "16"]
    assert (rows["crashed"]["q3"], rows["crashed"]["q4"]) == ("2", "")
    assert "no answer to q4" in school.cases("note")["saved.ipynb"]["reason"]
    assert "and is now 1000000" in school.cases()["forged.ipynb"]["reason"]
    number = school.cases()["forged.ipynb"]["file"]
    for decision, mark in [("--accept", "2"), ("--accept-rerun", "0")]:
        school.run("settle", number, decision)
        assert school.grades()["forged"]["q3"] == mark


def test_a_plan_is_printed_and_copied_with_its_data(tmp_path):
    assert "penguins/slope" in course("plan", "--list")
    assert "no homework 70" in course("plan", 70, status=1)
    (home := tmp_path / "home").mkdir()
    (home / "d.csv").write_text("x,y\n" + "".join(f"{n},{n + n * n % 7}\n" for n in range(60)))
    (home / "plan.toml").write_text(PLAN)
    school = School(tmp_path, ["a1"], "--plan", home / "plan.toml")
    notebook = submission(read_plan(home / "plan.toml"), CODE, "a1", {"q2": "It rises."})
    shutil.rmtree(home)
    school.mark({"a1.ipynb": notebook})
    school.by_hand("a1", q2=4)
    assert [school.grades()["a1"][c] for c in ("q1", "score", "out_of")] == ["1.5", "5.5", "6.5"]
    assert "Due 15 February 2030, 23:59." in school.page("report.html").text
    assert school.page("feedback/a1.html").select_one("#q2 math mi").text == "β"


def test_questions_that_read_a_file_still_work_when_the_folder_has_moved(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.chdir(home)
    Path("extra.txt").write_text("1")
    Path("mine.py").write_text(QUESTIONS.replace("mean()", "mean() + np.loadtxt('extra.txt')"))
    school = School(tmp_path, ["a1"], "--questions", "mine.py")
    school.put({"a1.ipynb": submission(stock_plan(1, Path("mine.py")), CODE, "a1")})
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(home)
    school.folder = school.folder.rename(tmp_path / "moved")
    school.mark({})
    assert school.grades()["a1"]["q11"] == "2"


def test_a_read_only_folder_gets_a_message(tmp_path, monkeypatch):
    def refuse(**_):
        raise OSError(errno.EROFS, "Read-only file system")

    school = School(tmp_path, ["a1"])
    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)  # permissions do not stop root
    assert "cannot be written to (Read-only" in school.run("export", tmp_path / "g.csv", status=1)


@pytest.mark.slow
def test_marking_needs_no_nbgrader(tmp_path):
    school = School(tmp_path, ["a1"])
    school.put({"a1.ipynb": work("a1")})
    script = "import sys; sys.modules['nbgrader'] = None; import course.__main__"
    command = [sys.executable, "-c", script, "homework", "mark", school.folder, school.inbox]
    assert "1 needs_marking" in subprocess.check_output(command, text=True)


def test_the_picture_shown_before_plt_gca_reaches_the_marker(tmp_path):
    school, notebook = School(tmp_path, ["a1"]), work("a1", q9="No axes.")
    drawn = answer_cell(work("a1"), "q9").outputs[-1].data["image/png"]
    answer_cell(notebook, "q9").outputs.insert(0, new_output("display_data", {"image/png": drawn}))
    school.mark({"a1.ipynb": notebook})
    with open_store(school.store) as store:
        assert Desk(store, "me").answer("q9", "", "stay", names=False)["plot"] == drawn


def test_no_installation_brings_nbgrader_and_its_validate_button():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    extra = project["project"]["optional-dependencies"]["instructor"]
    installed = [*project["project"]["dependencies"], *extra, *project["dependency-groups"]["dev"]]
    assert not [name for name in installed if "nbgrader" in name]
