import copy
import json
import subprocess
import sys

import numpy as np
import pytest
from homework.fabricate import MISTAKE
from marking.school import (
    AUTO,
    CODE,
    PLOT,
    WRITTEN,
    School,
    answer_cell,
    as_bytes,
    cleared,
    is_blank,
    keys,
    work,
    zipped,
)
from nbformat.v4 import new_code_cell, new_notebook

from course.homework.notebooks import handout
from course.homework.records import Answer
from course.marking import attempts, auto_marks, intake, progress, report
from course.marking.borrowed_numbers import ClassKeys
from course.marking.classroom import opened
from course.questions import bank
from course.questions.plans import homeworks, stock_plan
from course.questions.problems import problem
from course.questions.scoring import score

UNHARMED = ["007", "7", "renamed", "doubled", "deleted", "reversed", "added", "bare", "zipped"]
UNHARMED += ["twice", "stray", "texted", "windows"]
HELD = {
    "cleared": "never run",
    "truncated": "truncated",
    "other": "homework 2, not homework 1",
    "mistyped": "'mistypde', not 'mistyped'",
    "borrowed": "another student's, absent",
    "copied": "fit the problem of absent",
    "rounded": "fit the problem of absent",
    "empty": "No question is answered",
    "classed": "another class's",
    "lesson": "not a homework",
    "pdf": "not a notebook",
    "huge": "limit of 20 MB",
    "deep": "damaged",
    "spoiled": "truncated",
}


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    root = tmp_path_factory.mktemp("school")
    school = School(root, [*UNHARMED, *HELD, "absent", "unrun", "slipped", "0042"])
    files = {f"{name}.ipynb": work(name) for name in [*UNHARMED, *HELD, "unrun"]}

    def edit(name):
        return files[f"{name}.ipynb"]

    files["Untitled3.ipynb"] = files.pop("renamed.ipynb")
    edit("doubled").cells += copy.deepcopy(edit("doubled").cells)
    edit("deleted").cells = [c for c in edit("deleted").cells[1:] if "hw.ask" not in c.source]
    edit("deleted").cells.remove(answer_cell(edit("deleted"), "q3"))
    edit("reversed").cells.reverse()
    edit("added").cells.insert(1, new_code_cell(f"open({str(root / 'ran')!r}, 'w')"))
    edit("bare").pop("metadata")
    for cell in edit("bare").cells:
        del cell["metadata"], cell["id"]
    files["zipped.zip"] = zipped({"work/homework1.ipynb": files.pop("zipped.ipynb")})
    files["twice.ipynb"], files["twice (1).ipynb"] = work("twice", q1=1e9), work("twice")
    files["stray/homework1.ipynb"], files["stray/notes.pdf"] = handout(stock_plan(1), CODE), b"%PDF"
    files["texted.ipynb.txt"] = files.pop("texted.ipynb")
    files["windows.ipynb"] = json.dumps(edit("windows"), ensure_ascii=False).encode("utf-8-sig")
    files[".ipynb_checkpoints/007-checkpoint.ipynb"] = work("007", q1=1e9)

    cleared(edit("cleared"))
    answer_cell(edit("unrun"), "q3").outputs = edit("unrun").cells[-1].outputs = []
    theirs = keys("absent")
    files |= {
        "truncated.ipynb": as_bytes(edit("truncated"))[:5000],
        "other.ipynb": work("other", homework=2),
        "mistyped.ipynb": work("mistypde"),
        "borrowed.ipynb": work("absent"),
        "copied.ipynb": work("copied", **theirs),
        "rounded.ipynb": work("rounded", **{q: float(f"{theirs[q]:.4g}") for q in AUTO[:6]}),
        "empty.ipynb": handout(stock_plan(1), CODE),
        "classed.ipynb": work("classed", code="autumn"),
        "lesson.ipynb": new_notebook(cells=[new_code_cell("1")]),
        "huge.ipynb": b" " * 20_000_001,
        "deep.ipynb": b"[" * 100_000,
        "spoiled final.ipynb": b'{"cells": [',
        "pdf.pdf": b"%PDF",
        "slipped.ipynb": work("slipped", q1=MISTAKE, q3=..., q4=-5.0),
        "homework1.ipynb": work("42"),
    }
    del files["pdf.ipynb"]
    school.mark(files)
    school.rows = school.grades()
    return school


@pytest.mark.parametrize("student", UNHARMED)
def test_what_students_do_to_files_costs_no_marks(school, student):
    row = school.rows[student]
    assert (row["auto_score"], row["auto_out_of"], row["status"]) == ("16", "16", "needs_marking")
    assert row["score"] == row[PLOT] == row[WRITTEN] == ""


@pytest.mark.parametrize("student", HELD)
def test_what_cannot_be_marked_is_listed_with_its_reason_and_exported_blank(school, student):
    (case,) = [case for case in school.cases().values() if case["student_id"] == student]
    assert HELD[student] in case["reason"]
    assert case["to_settle"].startswith(f"course homework settle DIR {case['file']} --")
    assert school.rows[student]["status"] == "needs_review" and is_blank(school.rows[student])


def test_a_file_without_an_owner_is_listed_with_a_likely_one(school):
    assert "'42', is not on the roster" in school.cases()["homework1.ipynb"]["reason"]
    assert "Nothing has come from 0042" in school.cases()["homework1.ipynb"]["reason"]
    assert len(school.cases()) == len(HELD) + 1
    for student in ["0042", "absent"]:
        assert school.rows[student]["status"] == "missing" and is_blank(school.rows[student])


def test_a_cell_that_was_not_run_waits_for_a_person_and_the_rest_are_marked(school):
    assert [school.rows["unrun"][q] for q in AUTO] == ["2", "2", "", "2", "2", "2", "2", "2"]
    assert school.cases("question")["unrun.ipynb"]["reason"].startswith("q3: ")


def test_partial_credit_and_true_zeros_reach_the_export(school):
    assert [school.rows["slipped"][q] for q in AUTO[:4]] == ["1", "2", "0", "0"]
    assert school.rows["slipped"]["auto_score"] == "11"


def test_no_student_code_is_run(school):
    assert not (school.root / "ran").exists()


def test_the_columns_are_the_documented_ones(school):
    first = ["student_id", "auto_score", "auto_out_of", "score", "out_of", "status"]
    assert list(school.rows["007"]) == [*first, *AUTO, PLOT, WRITTEN, "late", "adjustment"]


@pytest.mark.parametrize("homework", homeworks()[1:])
def test_the_other_homeworks_are_marked_too(tmp_path, homework):
    school = School(tmp_path, ["a1"], homework=homework)
    school.mark({"a1.ipynb": work("a1", homework)})
    row = school.grades()["a1"]
    assert row["auto_score"] == row["auto_out_of"] != "0"


@pytest.mark.slow
def test_a_weak_student_is_not_taken_for_a_copier(tmp_path):
    school = School(tmp_path, [f"s{number}" for number in range(150)])
    with opened(school.folder) as room:
        students, rng = room.roster.students, np.random.default_rng(0)
    class_keys = ClassKeys(room)
    for student in students[:40]:
        posed, answers = room.problem(student.id), {}
        for question in posed.questions[:7]:
            wrong = np.ravel(question.key.value) * rng.uniform(1.05, 1.5)
            answers[question.id] = Answer(
                "given", [float(f"{value:.4g}") for value in wrong], digest=posed.digest
            )
        assert class_keys.fitted_by(posed, answers, score(posed, answers)) is None


def test_an_error_carried_forward_is_charged_once(tmp_path):
    school, variant = School(tmp_path, ["a1"]), problem(stock_plan(1), CODE, "a1").variant
    school.mark({"a1.ipynb": work("a1", q1=50.0, q2=variant.y.mean() - 50 * variant.x.mean())})
    assert [school.grades()["a1"][q] for q in ("q1", "q2")] == ["0", "2"]


def test_marking_again_keeps_hand_marks_and_asks_about_a_changed_answer(tmp_path):
    school = School(tmp_path, ["a1"])
    school.mark({"a1.ipynb": work("a1", q1=1e9, q4=-5.0)})
    school.by_hand("a1", q4=0.5, q9=3, q10=1.5)
    school.mark({})
    assert [school.grades()["a1"][c] for c in ("score", "status")] == ["17", "marked"]

    school.mark({"a1.ipynb": b"{"})
    assert is_blank(school.grades()["a1"])
    school.mark({"a1.ipynb": work("a1", q4=-5.0)})
    assert school.grades()["a1"]["score"] == "19"

    school.mark({"a1.ipynb": work("a1", q4=-5.0, q10="Second thoughts.")})
    row = school.grades()["a1"]
    assert (row[PLOT], row[WRITTEN], row["score"], row["status"]) == ("3", "", "", "needs_marking")
    school.mark({"a1.ipynb": work("a1", q4=-5.0)})
    assert school.grades()["a1"]["score"] == "19"


def test_late_files_add_to_the_class_and_take_nothing_away(tmp_path):
    school = School(tmp_path, ["a1", "a2"])
    school.mark_zip({"a1.ipynb": work("a1")})
    school.mark({"homework1.ipynb": work("a2"), "late.ipynb": work("a3")})
    (tmp_path / "more.csv").write_text("student_id\na2\na3\n")
    assert "Added 1" in school.run("roster", tmp_path / "more.csv")
    assert [row["auto_score"] for row in school.grades().values()] == ["16"] * 3
    assert not school.cases()


@pytest.mark.parametrize(
    ("module", "step"),
    [
        (intake, "write"),
        (auto_marks, "choose"),
        (auto_marks, "_exhibit"),
        (report, "write_feedback"),
    ],
)
def test_an_interrupted_run_loses_nothing(tmp_path, monkeypatch, module, step):
    school = School(tmp_path, ["a1", "a2", "a3"])
    school.mark({"a1.ipynb": work("a1")})
    school.by_hand("a1", q9=3, q10=2)
    school.put({"a2.ipynb": work("a2"), "a3.ipynb": work("a3")})
    real, calls = getattr(module, step), iter([False, True])

    def interrupted(*args):
        if next(calls):
            raise KeyboardInterrupt
        return real(*args)

    with monkeypatch.context() as patch:
        patch.setattr(module, step, interrupted)
        assert "Nothing is lost" in school.run("mark", school.inbox, status=130)
    rows = school.grades()
    assert rows["a1"]["score"] == "21" and rows["a3"]["auto_score"] in ("", "16")
    school.mark({})
    assert [row["auto_score"] for row in school.grades().values()] == ["16"] * 3


@pytest.mark.slow
def test_a_killed_run_leaves_no_lock_and_no_half_stored_student(tmp_path):
    school = School(tmp_path, ["a1", "a2"])
    school.put({"a1.ipynb": work("a1"), "a2.ipynb": work("a2")})
    script = (
        "import os, sys; from course.cli import main; "
        "from course.marking.store import Store; put = Store.put; "
        "Store.put = lambda s, t, r: os._exit(9) if t == 'exhibits' else put(s, t, r); "
        "main(sys.argv[1:])"
    )
    command = [sys.executable, "-c", script, "homework", "mark", school.folder, school.inbox]
    assert subprocess.run(command, capture_output=True).returncode == 9
    assert [row["auto_score"] for row in school.grades().values()] == ["16", "16"]


def test_two_commands_cannot_change_a_class_at_once(tmp_path):
    school = School(tmp_path, ["a1"])
    with opened(school.folder):
        assert "Another command" in school.run("export", tmp_path / "out.csv", status=1)


def test_a_failure_on_one_notebook_does_not_stop_the_rest(tmp_path, monkeypatch):
    real = attempts.score
    monkeypatch.setattr(attempts, "score", lambda p, a: 1 / (p.student_id != "a1") and real(p, a))
    school = School(tmp_path, ["a1", "a2"])
    school.mark({"a1.ipynb": work("a1"), "a2.ipynb": work("a2")})
    assert "ZeroDivisionError" in school.cases()["a1.ipynb"]["reason"]
    assert [row["auto_score"] for row in school.grades().values()] == ["", "16"]


def test_long_steps_show_progress(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    printed = School(tmp_path, ["a1", "a2"]).mark({"a1.ipynb": work("a1")})
    assert all(f"{step}: 100%" in printed for step in ["Reading", "Marking", "Writing feedback"])


def test_zip_entries_cannot_escape_and_a_bad_one_stops_nothing(tmp_path):
    (root := tmp_path / "deep" / "down").mkdir(parents=True)
    school = School(root, ["a1", "a2", "a3", "a4"])
    files = {
        "a3.ipynb": work("a3"),
        "../../a1.ipynb": work("a1"),
        f"{tmp_path}/a2.ipynb": work("a2"),
        "..\\..\\a4.ipynb": b"0" * 20_000_001,
        "__MACOSX/._a1.ipynb": b"\0",
    }
    damaged = bytearray(zipped(files))
    damaged[200:210] = bytes(10)
    (root / "all.zip").write_bytes(damaged)
    school.run("mark", root / "all.zip")
    assert all(path.is_relative_to(school.folder) for path in tmp_path.rglob("*.ipynb"))
    assert [row["auto_score"] for row in school.grades().values()] == ["16", "16", "", ""]
    assert "cannot be read" in school.cases()["a3.ipynb"]["reason"]
    assert "limit of 20 MB" in school.cases()["../../a4.ipynb"]["reason"]


def test_submissions_that_cannot_be_taken_are_refused(tmp_path, monkeypatch):
    school = School(tmp_path, ["a1"])
    assert "no folder or file" in school.run("mark", school.inbox, status=1)
    school.inbox.mkdir()
    assert "no submissions" in school.run("mark", school.inbox, status=1)
    assert "no submissions" in school.run("mark", school.folder, status=1)
    (tmp_path / "half.zip").write_bytes(zipped({"a1.ipynb": work("a1")})[:-40])
    assert "not downloaded in full" in school.run("mark", tmp_path / "half.zip", status=1)
    school.put({"a1.ipynb": b"{}", "a2.ipynb": b"{}"})
    for limit, value in [("MAX_FILES", 1), ("MAX_TOTAL_GB", 3e-9)]:
        with monkeypatch.context() as patch:
            patch.setattr(intake, limit, value)
            assert "over the limit" in school.run("mark", school.inbox, status=1)


def test_zips_inside_a_zip_cannot_swell(tmp_path):
    school, filler = School(tmp_path, ["a1"]), b" " * 19_000_000
    one, two = (zipped({f"{n}.ipynb": filler for n in range(count)}) for count in (1, 2))
    school.mark_zip({"a1.zip": two})
    assert "unpacked, it is larger than the limit" in school.cases()["a1.zip"]["reason"]
    (tmp_path / "many.zip").write_bytes(zipped({f"a{n}.zip": one for n in range(20)}))
    assert "200 times" in school.run("mark", tmp_path / "many.zip", status=1)
    assert not (school.folder / "received").exists()


@pytest.mark.slow
def test_round_figures_that_recur_in_a_class_are_not_taken_for_borrowed_ones(tmp_path):
    kinds = [kind for kind in bank.kinds([1, 2, 3]) if kind.form == "number"][:12]
    listed = "".join(f'[[question]]\nuse = "{kind.name}"\n' for kind in kinds)
    (plan := tmp_path / "plan.toml").write_text(f'number = 1\ntitle = "By hand"\n{listed}')
    with opened(School(tmp_path, [f"s{n}" for n in range(60)], "--plan", plan).folder) as room:
        problems = [room.problem(student.id) for student in room.roster.students]
    class_keys, rng = ClassKeys(room), np.random.default_rng(0)

    def fitted(posed, sources):
        questions = [source.questions[at] for at, source in enumerate(sources)]
        answers = {
            q.id: Answer("given", [float(q.key.value)], digest=posed.digest) for q in questions
        }
        return class_keys.fitted_by(posed, answers, score(posed, answers))

    # Each wrong answer is as plausible as can be: it is right for somebody.
    assert not any(fitted(posed, rng.choice(problems, len(kinds))) for posed in problems[:30])
    assert fitted(problems[0], [problems[7]] * len(kinds))[0].id == "s7"
