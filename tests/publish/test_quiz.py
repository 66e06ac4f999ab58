"""Quizzes, imported again by stand-ins for Moodle and Canvas, and then sat."""

import re

import pytest
from lms import import_canvas, import_moodle, plain

from course.cli import main
from course.publish import quiz
from course.publish.versions import draw_versions
from course.questions import bank
from course.questions.kind import calculation, kind

SUFFIXES = pytest.mark.parametrize("suffix", [".xml", ".zip"])


def groups_in(path):
    content = path.read_bytes()
    return import_moodle(content) if path.suffix == ".xml" else import_canvas(content)[1]


def write(path, *options):
    assert main(["quiz", str(path), "--seed", "s", *options]) == 0
    return groups_in(path)


def letters(text):
    """A text's words without its mathematics or markup, to compare Markdown with HTML."""
    return re.sub(r"[\W_]", "", re.sub(r"\$\$.*?\$\$|\$.*?\$|\\\(.*?\\\)", "", text))


@pytest.mark.slow
@SUFFIXES
def test_every_kind_arrives_whole_and_is_marked_as_the_bank_marks_it(tmp_path, suffix):
    groups = write(tmp_path / f"quiz{suffix}", "--versions", "1")
    assert len(groups) == len(bank.kinds())
    for each, [question] in zip(bank.kinds(), groups.values()):
        [item] = draw_versions(each, 1, "quiz", "s", suits=quiz.SYSTEMS[suffix].can_mark)
        assert question.points == each.minutes
        assert [png[:4] for png in question.pictures] == [b"\x89PNG"] * bool(item.picture)
        for html, source in [(question.text, item.setting), (question.working, item.working)]:
            for inline in re.findall(
                r"(?<!\$)\$([^$]+)\$(?!\$)", re.sub(r"\$\$.*?\$\$", "", source)
            ):
                assert rf"\({' '.join(inline.split())}\)" in plain(html)
            assert "$" not in re.sub(r"\$\$.*?\$\$", "", plain(html))
        assert letters(item.question) in letters(plain(question.text))
        assert ("t(0.975)" in question.text) >= bool(item.t_rows)
        if item.options:
            given = dict(zip("abcdefgh", question.options))
            assert len(set(question.options)) == len(item.options)
        else:
            shown = [item.answer, *(slip.shown for slip in item.slips)]
            given = {text: float(text.replace("−", "-")) for text in shown}
            assert question.mark(float(f"{item.key.value:.3g}"))[0] == 1 or item.key.is_count
            assert question.mark(item.key.value + 0.02 * abs(item.key.value) + 0.001)[0] < 1
        assert question.mark(given[item.answer])[0] == 1
        for slip in item.slips:
            share, feedback = question.mark(given[slip.shown])
            assert share == (0.5 if suffix == ".xml" and not item.options else 0), each.name
            assert letters(str(slip.diagnosis)) in letters(plain(feedback))


@SUFFIXES
def test_a_student_who_works_from_the_printed_question_is_right(tmp_path, suffix):
    others = [k.name for k in bank.kinds([2]) if k.name != "variance_from_ss_res"]
    without = [f"--without={name}" for name in others]
    [questions] = write(tmp_path / f"quiz{suffix}", "--lessons", "2", *without).values()
    assert len({question.text for question in questions}) == 20
    for question in questions:
        n, ss_res = map(float, re.findall(r"(?:of|=) (\d[\d.]*)", plain(question.text)))
        assert question.mark(ss_res / (n - 2))[0] == 1
        share, feedback = question.mark(ss_res / n)
        assert share < 1 and "divides SS_res by n." in feedback
        share, feedback = question.mark(-12345)
        assert share == 0 and "lesson 2" in feedback


def test_a_title_stays_text(tmp_path):
    title = 'Stats 1/2 <b> & "é" ]]>'
    options = ["--lessons=2", "--versions=1", f"--title={title}"]
    assert next(iter(write(tmp_path / "q.xml", *options)))[:2] == (title, "Lesson 02")
    write(tmp_path / "q.zip", *options)
    assert import_canvas((tmp_path / "q.zip").read_bytes())[0] == title


def test_numbers_too_small_for_canvas_are_left_out_and_named(tmp_path, monkeypatch, capsys):
    @kind("Tiny", lesson=2, minutes=1)
    def tiny(dice):
        return calculation(setting="A", question="B", answer=2e-5, slips={"C": 1}, working="D")

    kinds = [*bank.kinds([2]), tiny]
    monkeypatch.setattr(bank, "kinds", lambda *_: kinds)
    assert "Lesson 2: Tiny" not in write(tmp_path / "q.zip", "--versions=1")
    assert "so small: tiny." in capsys.readouterr().out
    [question] = write(tmp_path / "q.xml", "--versions=1")["Regression", "Lesson 02", "Tiny"]
    assert question.mark(2e-5)[0] == 1 and question.mark(0)[0] == 0


@pytest.mark.slow
def test_several_processes_draw_what_one_does(tmp_path, monkeypatch):
    options = ["--lessons=2", "--versions=2"]
    alone = write(tmp_path / "alone.xml", *options)
    monkeypatch.setattr(quiz, "QUESTIONS_A_PROCESS", 10)
    monkeypatch.setattr(quiz.os, "cpu_count", lambda: 2)
    assert write(tmp_path / "shared.xml", *options) == alone
