"""Bad options, files that are there already, and seeds."""

import re

import pytest

from course.cli import main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    try:
        return main(line.split())
    except SystemExit as stop:
        return stop.code


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exam e --lessons 1-99", "no lesson 99"),
        ("exam e --lessons 3-1", "backwards"),
        ("exam e --lessons one", "Cannot read 'one'"),
        ("exam e --lessons=", "No lesson is named"),
        ("exam e --lessons 0", "no questions on lesson 0"),
        ("exam e --versions 0", "from 1 to 26"),
        ("exam e --versions 27", "from 1 to 26"),
        ("exam e --minutes 1.5", "from 5 to 600"),
        ("exam e --lessons 2 --minutes 300", r"questions for \d+ minutes, not 300"),
        ("exam e --without slope_from_total", "Did you mean 'slope_from_totals'"),
        ("exam e --title=\x07", "printable"),
        ("quiz q.csv", "xml for Moodle"),
        ("quiz nowhere/q.xml", "no folder 'nowhere'"),
        ("quiz q.zip --versions 100000", "from 1 to 200"),
        ("quiz q.zip --seed=", "printable"),
        ("rubric r.pdf", r"in \.html"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(line, message, tmp_path, capsys):
    assert run(line) != 0
    assert re.search(message, capsys.readouterr().err)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("line", ["exam e --lessons 2", "quiz q.XML --lessons 2", "rubric r.html"])
def test_nothing_is_overwritten_unasked(line, tmp_path, capsys):
    assert run(line) == 0
    for path in tmp_path.rglob("*.*"):
        path.write_text("mine")
    assert run(line) == 1 and "--overwrite" in capsys.readouterr().err
    assert set(contents(tmp_path).values()) == {b"mine"}
    assert run(f"{line} --overwrite") == 0
    assert b"mine" not in contents(tmp_path).values()


def test_overwriting_an_exam_leaves_no_old_version_and_spares_other_files(tmp_path):
    (tmp_path / "paper-notes.html").touch()
    assert run("exam . --lessons 2 --versions 3") == 0
    before = contents(tmp_path)
    assert run("exam . --lessons 2 --minutes 300 --overwrite") == 1
    assert contents(tmp_path) == before
    assert run("exam . --lessons 2 --versions 1 --overwrite") == 0
    assert sorted(contents(tmp_path)) == ["key-A.html", "paper-A.html", "paper-notes.html"]


def test_a_file_for_a_folder_and_a_folder_for_a_file(tmp_path, capsys):
    (tmp_path / "file").touch()
    (tmp_path / "folder.zip").mkdir()
    assert run("exam file") == 1 and "is a file" in capsys.readouterr().err
    assert run("quiz folder.zip --overwrite") == 1 and "is a folder" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["exam e --minutes 15", "quiz q.xml --versions 2"])
def test_each_run_is_new_unless_it_is_given_an_earlier_seed(command, tmp_path, capsys):
    line = f"{command} --lessons 2 --overwrite"
    run(line)
    first, seed = contents(tmp_path), re.search(r"--seed \w+", capsys.readouterr().out)[0]
    run(line)
    assert contents(tmp_path) != first
    run(f"{line} {seed}")
    assert contents(tmp_path) == first
