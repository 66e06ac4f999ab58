"""What `course site` and `course slides` refuse, and that they then touch nothing."""

import sys

import pytest

from course.cli import main


@pytest.fixture(autouse=True)
def among_an_instructors_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work").mkdir()
    (tmp_path / "folder.pptx").mkdir()
    for name in ["mine.pptx", "work/index.html"]:
        (tmp_path / name).write_text("mine")


def refusal(line, folder, capsys):
    before = {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
    try:
        status = main(line.split())
    except SystemExit as stop:
        status = stop.code
    assert status
    assert before == {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("slides 99 a.pptx", "from 0 to 21"),
        ("slides one a.pptx", "from 0 to 21"),
        ("slides 1 a.pdf", "end 'a.pdf' in .pptx"),
        ("slides 1 mine.pptx", "--overwrite"),
        ("slides 1 folder.pptx --overwrite", "is a folder"),
        ("slides 1 absent/a.pptx", "no folder 'absent'"),
        ("site mine.pptx --overwrite", "is a file"),
        ("site absent/web", "no folder 'absent'"),
    ],
)
def test_bad_options(line, message, tmp_path, capsys):
    assert message in refusal(line, tmp_path, capsys)


def test_a_folder_of_other_files_is_never_written_in(tmp_path, capsys):
    pytest.importorskip("myst_nb")
    assert "holds other files" in refusal("site work --overwrite", tmp_path, capsys)


@pytest.mark.parametrize(("line", "module"), [("slides 1 a.pptx", "pptx"), ("site web", "myst_nb")])
def test_without_the_extra(line, module, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert "uv run --extra publish" in refusal(line, tmp_path, capsys)


def test_slides_are_replaced_when_asked(tmp_path):
    pptx = pytest.importorskip("pptx")
    assert main(["slides", "14", "mine.pptx", "--overwrite"]) == 0
    assert pptx.Presentation("mine.pptx").slides[0].shapes.title.text == "14. Your own data"
