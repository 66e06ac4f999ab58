"""The package as a whole: its command, its wheel and its boundaries."""

import ast
import itertools
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import helpers as h
from course.cli import main
from course.exercises import lesson_exercises
from course.explorers import explorer_names
from course.lessons import NOTEBOOKS, lesson_paths

ROOT = Path(__file__).parents[2]


def python(code, **options):
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)
    assert run.returncode == 0, run.stderr
    return run


def test_the_course_is_whole():
    assert list(lesson_paths()) == list(range(22))
    assert sum(len(lesson_exercises(lesson)) for lesson in range(22)) >= 230
    text = "".join(path.read_text(encoding="utf-8") for path in lesson_paths().values())
    assert len(explorer_names()) >= 28
    assert all(f'explore(\\"{name}\\")' in text for name in explorer_names())


def test_copy_never_overwrites(tmp_path):
    folder = tmp_path / "my work"
    assert main(["copy", str(folder)]) == 0
    first, second = sorted(folder.iterdir())[:2]
    first.write_text("my answers")
    second.unlink()
    assert main(["copy", str(folder)]) == 0
    assert first.read_text() == "my answers"
    assert sorted(os.listdir(folder)) == sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))


def test_the_version_is_the_same_everywhere(capsys):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"course {project['version']}\n"
    assert f"version: {project['version']}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")


@pytest.mark.slow
def test_every_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = itertools.chain(project["dependencies"], *project["optional-dependencies"].values())
    declared = {canonicalize_name(Requirement(line).name) for line in wanted}
    imported = set()
    for path in [*ROOT.glob("helpers/**/*.py"), *ROOT.glob("course/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    homes = packages_distributions()
    outside = (imported & homes.keys()) - sys.stdlib_module_names - {"course", "helpers"}
    assert "pandas" in outside
    assert not {name for name in outside if not declared & set(map(canonicalize_name, homes[name]))}


def test_copy_to_a_file_is_refused_in_one_line(tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert main(["copy", str(tmp_path / "taken")]) == 1
    assert capsys.readouterr().err.count("\n") == 1


def test_the_command_starts_without_heavy_imports():
    python(
        "import sys, helpers, course.cli; course.cli._parser();"
        "assert not {'numpy', 'pandas', 'nbformat', 'nbgrader'} & set(sys.modules)"
    )


def test_ordinal_columns_lose_no_values():
    for name in ("diamonds", "ames"):
        data = h.load(name)
        assert data.notna().all(axis=None)
        assert all(data[column].cat.ordered for column in data.select_dtypes("category"))
    assert h.load("diamonds")["cut"].max() == "Ideal"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("uv"), reason="uv builds the wheel")
def test_the_wheel_runs_away_from_the_checkout(tmp_path):
    subprocess.run(["uv", "build", "--quiet", "--wheel", "-o", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "checkpoint" in name]
        wheel.extractall(tmp_path / "site")
    python(
        "import helpers as h, course, course.cli, course.lessons\n"
        "assert 'site' in h.data_file('ames').parts and 'site' in course.lessons.NOTEBOOKS.parts\n"
        "assert course.check('1.5', 0.327).status == 'right' and course.flashcards(1)\n"
        "course.cli.main(['copy', 'mine'])",
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
    )
    assert (tmp_path / "mine" / "06_prediction_intervals.ipynb").exists()
