"""Corrections reach a student's folder, and no work is lost on the way.

first_release.tar.xz holds the notebooks of release 0.1.0, without their outputs.
"""

import shutil
import tarfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course import workspace
from course.cli import main
from course.editions import carry_over, edition_of
from course.lessons import NOTEBOOKS

LESSON = "01_fitting_a_line.ipynb"


def read(path):
    return nbformat.read(path, as_version=4)


def sources(path):
    return [cell.source for cell in read(path).cells]


def edit(path, text, source):
    """Type over the first cell that holds `text`, and save as Jupyter does."""
    notebook = read(path)
    next(cell for cell in notebook.cells if text in cell.source).source = source
    nbformat.write(notebook, path)


def run_and_save(path):
    notebook = read(path)
    notebook.metadata.language_info.version = "3.13.1"
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(execution_count=99, outputs=[new_output("stream", text="ran")])
            cell.metadata.scrolled = True
    notebook.cells.append(new_code_cell(""))
    nbformat.write(notebook, path)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def released(tmp_path):
    """A student's folder as the first release made it."""
    with tarfile.open(Path(__file__).with_name("first_release.tar.xz")) as archive:
        archive.extractall(tmp_path / "my work", filter="data")
    return tmp_path / "my work"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course of one lesson that a test can correct, and a student's copy of it."""
    (tmp_path / "course").mkdir()
    source = Path(shutil.copy(NOTEBOOKS / LESSON, tmp_path / "course"))
    monkeypatch.setattr(workspace, "NOTEBOOKS", source.parent)
    main(["copy", str(tmp_path / "mine")])
    return source, tmp_path / "mine" / LESSON


def test_the_first_releases_copies_are_replaced_even_if_they_were_run(released):
    for path in sorted(released.iterdir())[::2]:
        run_and_save(path)
    assert main(["copy", str(released)]) == 0
    assert sorted(contents(released)) == sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))
    for path in released.iterdir():
        assert [text for text in sources(path) if text] == sources(NOTEBOOKS / path.name)


@pytest.mark.slow
def test_every_answer_to_the_first_release_moves_to_its_own_exercise(released):
    answers = {}
    for path in released.iterdir():
        notebook = read(path)
        for cell in notebook.cells:
            if cell.cell_type == "code" and "..." in cell.source and "check(" in cell.source:
                cell.source = answers[path.name, cell.id] = cell.source.replace("...", "12345")
        nbformat.write(notebook, path)
    before = contents(released)
    assert len(answers) > 140 and main(["update", str(released)]) == 0
    for name in {name for name, _ in answers}:
        lesson = read(NOTEBOOKS / name)
        expected = [answers.get((name, cell.id), cell.source) for cell in lesson.cells]
        assert sources(released / name) == expected
        assert (released / name.replace(".ipynb", ".old.ipynb")).read_bytes() == before[name]
        nbformat.validate(read(released / name))


def test_a_students_file_and_formula_survive_a_rebuilt_lesson(released):
    path, mine = released / "14_your_own_data.ipynb", 'file = "bees.csv"\nformula = "honey ~ hives"'
    edit(path, 'h.data_file("penguins")', mine)
    main(["update", str(path)])
    lesson = sources(NOTEBOOKS / path.name)
    assert sources(path) == [mine if text.startswith("file = ") else text for text in lesson]


def test_a_lesson_with_work_in_it_is_left_alone_until_asked(released, capsys):
    path = released / LESSON
    edit(path, 'check("1.5"', 'check("1.5", 0.327)')
    before = path.read_bytes()
    main(["copy", str(released)])
    assert path.read_bytes() == before
    for told in capsys.readouterr().out, (released / workspace.NOTICE).read_text(encoding="utf-8"):
        assert LESSON in told and f'course update "{released}"' in told
    main(["update", str(path)])
    assert not (released / workspace.NOTICE).exists()
    after = contents(released)
    main(["copy", str(released)])
    main(["update", str(released)])
    assert contents(released) == after


def test_a_later_correction_needs_no_list(course):
    source, copy = course
    run_and_save(copy)
    ran = copy.read_bytes()
    main(["copy", str(copy.parent)])
    assert copy.read_bytes() == ran
    edit(source, "**Exercise 1.1**", "Corrected")
    main(["copy", str(copy.parent)])
    assert sources(copy) == sources(source)


def test_each_update_keeps_its_own_old_file(course):
    source, copy = course
    edit(copy, 'check("1.5"', 'check("1.5", 0.327)')
    for number, ending in [(1, ".old.ipynb"), (2, ".old2.ipynb")]:
        edit(source, f"**Exercise 1.{number}**", f"Correction {number}")
        before = copy.read_bytes()
        main(["update", str(copy)])
        assert copy.with_suffix(ending).read_bytes() == before
    assert {"Correction 1", "Correction 2", 'check("1.5", 0.327)'} <= set(sources(copy))


def test_an_edit_of_a_corrected_cell_is_kept_but_cannot_undo_the_correction(course):
    source, copy = course
    edit(copy, "h.load(", "data = 'mine'  # ```")
    edit(source, "h.load(", "data = 'corrected'")
    main(["update", str(copy)])
    at = sources(copy).index("data = 'corrected'")
    kept = read(copy).cells[at + 1]
    assert kept.cell_type == "markdown" and "data = 'mine'  # ```" in kept.source


def test_an_answer_that_was_cut_and_pasted_finds_its_exercise(course):
    source, copy = course
    notebook = read(copy)
    cell = next(cell for cell in notebook.cells if 'check("1.5"' in cell.source)
    cell.update(id="pasted", source='check("1.5", 0.327)')
    nbformat.write(notebook, copy)
    edit(source, "**Exercise 1.1**", "Corrected")
    main(["update", str(copy)])
    assert sources(copy) == [cell.source if '"1.5"' in text else text for text in sources(source)]


def test_a_copy_made_by_hand_is_known_to_be_current(course, capsys):
    source, copy = course
    shutil.copy(source, copy)
    edit(copy, 'check("1.5"', 'check("1.5", 0.327)')
    main(["copy", str(copy.parent)])
    assert "newer" not in capsys.readouterr().out


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"\xff", b'{"cells": [1], "metadata": {}}', b'{"cells": [], "metadata": {}}'],
)
def test_another_file_with_a_lessons_name_is_never_touched(course, content, capsys):
    _, copy = course
    copy.write_bytes(content)
    assert main(["copy", str(copy.parent)]) == 0 and main(["update", str(copy)]) == 1
    assert "not a copy of that lesson" in capsys.readouterr().err
    assert contents(copy.parent) == {LESSON: content}


def test_one_lesson_saved_over_another_is_never_touched(tmp_path):
    main(["copy", str(tmp_path)])
    shutil.copy(tmp_path / "00_start_here.ipynb", tmp_path / LESSON)
    before = contents(tmp_path)
    main(["update", str(tmp_path)])
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "reason"), [("gone", "no "), ("", "no lessons"), ("a.ipynb", "not the name")]
)
def test_update_refuses_what_is_not_a_lesson(tmp_path, name, reason, capsys):
    (tmp_path / "a.ipynb").touch()
    assert main(["update", str(tmp_path / name)]) == 1
    assert reason in capsys.readouterr().err and list(contents(tmp_path)) == ["a.ipynb"]


CHANGES = st.lists(
    st.sampled_from(["keep", "edit", "drop", "add", "paste"]), min_size=8, max_size=8
)


def changed(notebook, changes, who):
    cells = []
    for cell, change in zip(notebook.cells, changes):
        if change == "edit":
            cells.append(cell | {"source": f"{cell.source}\n# {who}"})
        elif change == "paste":
            cells.append(cell | {"id": f"{who}-{cell.id}"})
        elif change != "drop":
            cells.append(cell)
        if change == "add":
            cells.append(new_markdown_cell(f"{who} after {cell.id}"))
    return nbformat.from_dict(notebook | {"cells": cells})


@given(CHANGES, CHANGES)
def test_nothing_that_either_side_wrote_is_lost(students, authors):
    texts = [f'check("1.{n}", ...)' if n % 2 else f"x = {n}" for n in range(8)]
    first = new_notebook(cells=[new_code_cell(text) for text in texts])
    copy, lesson = changed(first, students, "student"), changed(first, authors, "author")
    merged = nbformat.from_dict(carry_over(copy, edition_of(first), lesson))
    nbformat.validate(merged)
    whole = "\n".join(cell.source for cell in merged.cells)
    assert all(cell.source in whole for cell in copy.cells if "student" in cell.source)
    assert all(cell.source in whole for cell in lesson.cells if "check" not in cell.source)
    assert len({cell.id for cell in merged.cells}) == len(merged.cells)
