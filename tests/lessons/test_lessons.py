"""Every lesson has the course's form, and every exercise works in its lesson's context."""

import ast
import re
from decimal import Decimal
from numbers import Real

import nbformat
import numpy as np
import pytest
from running import CHECK, exercises_in_context, run, run_lesson

from course import check, solution
from course.answers import Choice, Function, Number
from course.authoring.audit import audit
from course.exercises import lesson_exercises
from course.lessons import NOTEBOOKS, lesson_paths

LESSONS = lesson_paths()
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids="lesson{:02d}".format)
each_notebook = pytest.mark.parametrize(
    "path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: f"lesson{path.stem}"
)
NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?")


def cells(path):
    return nbformat.read(path, as_version=4).cells


def anchors(path):
    text = "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")
    return {heading.replace(" ", "-") for heading in re.findall(r"^#+ (.*)", text, re.MULTILINE)}


@each_notebook
def test_stored_notebook_is_run_in_order_and_its_prose_agrees(path):
    assert audit(nbformat.read(path, as_version=4)) == []


@each_notebook
def test_links_lead_somewhere(path):
    text = "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        file, _, anchor = target.partition("#")
        linked = NOTEBOOKS / file if file else path
        assert linked.parent == NOTEBOOKS and linked.exists(), target
        assert not anchor or anchor in anchors(linked), target


@each_notebook
def test_figures_have_fingerprints_and_no_widget_view_or_warning_is_stored(path):
    for output in (output for cell in cells(path) for output in cell.get("outputs", [])):
        assert not any("widget" in kind for kind in output.get("data", {}))
        if "image/png" in output.get("data", {}):
            assert re.match(r"<Figure.* #\w{12}>", output.data["text/plain"])
        if output.get("name") == "stderr":
            assert all(line.startswith("Note: ") for line in output.text.splitlines())


@each_lesson
def test_lesson_has_the_form_of_the_course(lesson):
    lesson_cells = cells(LESSONS[lesson])
    assert lesson_cells[0].source.startswith(f"# {lesson}. ")
    if lesson < 14:
        assert LESSONS[lesson + 1].name in lesson_cells[-1].source
    if lesson not in (0, 13, 14):
        assert len(lesson_exercises(lesson)) >= 10
    if lesson not in (0, 14):
        assert any(cell.source == f"flashcards({lesson})" for cell in lesson_cells)
        assert any(cell.source.startswith("practice(") for cell in lesson_cells)
    for before, cell, after in zip(lesson_cells, lesson_cells[1:], lesson_cells[2:]):
        if cell.cell_type == "code" and cell.source.startswith("explore("):
            assert "**Predict first.**" in before.source and "?" in before.source
            assert "image/png" in cell.outputs[0].data
        if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
            assert after.cell_type == "markdown", f"Describe the figure of:\n{cell.source}"


@each_lesson
def test_exercises_are_numbered_without_gaps_and_blank(lesson):
    lesson_cells, labels = cells(LESSONS[lesson]), []
    for question, cell in zip(lesson_cells, lesson_cells[1:]):
        if cell.cell_type == "code" and (call := CHECK.search(cell.source)):
            labels.append(call[1])
            assert f"**Exercise {call[1]}**" in question.source
            if lesson > 0:
                assert cell.outputs[-1].data["text/plain"].startswith("Not attempted")
            key = lesson_exercises(lesson)[call[1]].key()
            if isinstance(key, Choice) and (
                listed := re.findall(r"\*\*(\w)\.\*\*", question.source)
            ):
                assert listed == key.options
    # A number keeps its question, so a newer exercise may stand above an older one.
    assert sorted(labels) == sorted(f"{lesson}.{number + 1}" for number in range(len(labels)))
    assert set(labels) == set(lesson_exercises(lesson))


@pytest.mark.slow
@each_lesson
def test_every_cell_gives_the_same_output_when_it_is_run_again(lesson):
    changed = [source for source, first, second in run_lesson(lesson).outputs if first != second]
    assert not changed, "These cells change when run again:\n" + "\n\n".join(changed)


@pytest.mark.slow
@each_lesson
def test_each_solution_is_accepted_in_its_lesson(lesson):
    for label, (source, namespace) in exercises_in_context(lesson).items():
        # A copy, since each exercise must stand whether or not the earlier ones were done.
        own = dict(namespace)
        run(source, own)
        run(solution(label), own)
        verdict = eval(CHECK.search(source)[0], own)
        assert verdict.status == "right", f"{label}: {verdict.message}"
        spoilt = [name for name, value in namespace.items() if own[name] is not value]
        assert not spoilt, f"{label} overwrites the lesson's {spoilt}"
    assert set(exercises_in_context(lesson)) == set(lesson_exercises(lesson))


@pytest.mark.slow
@each_lesson
def test_each_solution_explains_itself_with_true_values(lesson):
    faults = []
    for label, (_, namespace) in exercises_in_context(lesson).items():
        code, own = solution(label), dict(namespace)
        is_number = isinstance(lesson_exercises(lesson)[label].key(), Number)
        if "#" not in code and (is_number or "def " in code):
            faults.append(f"{label} has no comment")
        for step in ast.parse(code).body:
            run(ast.unparse(step), own)
            if not isinstance(step, ast.Assign):
                continue
            value = eval(ast.unparse(step.targets[0]), own)
            lines = code.splitlines()[step.lineno - 1 : step.end_lineno]
            if shown := re.search(r"# = (.*)", "\n".join(lines)):
                if not quotes(shown[1], value):
                    faults.append(f"{label} shows {shown[1]} for {value}")
            elif isinstance(value, Real) and not is_literal(step.value):
                faults.append(f"{label}: add `# = {value:.4g}` after `{lines[-1]}`")
    assert not faults, "\n".join(faults)


def is_literal(node):
    return isinstance(getattr(node, "operand", node), ast.Constant)


def quotes(comment, value):
    """Whether a comment opens with the value, rounded to the digits that it shows."""
    if isinstance(value, str | bool | np.bool_) or np.asarray(value).dtype.kind not in "fiu":
        return all(str(part) in comment for part in np.ravel(value))
    values = np.ravel(value)
    shown = NUMBER.findall(comment.replace("−", "-"))[: values.size]
    return len(shown) == values.size and all(
        abs(float(text) - number) <= 0.5001 * 10.0 ** last_place(text)
        for text, number in zip((text.replace(",", "") for text in shown), values)
    )


def last_place(text):
    """The power of ten of the last digit. 16500 may stand for 16497.8."""
    number = Decimal(text)
    if "." in text or "e" in text:
        return number.as_tuple().exponent
    return max(0, min(number.normalize().as_tuple().exponent, number.adjusted() - 2))


@each_lesson
def test_the_last_hint_of_a_numerical_exercise_gives_a_number(lesson):
    without = [
        label
        for label, exercise in lesson_exercises(lesson).items()
        if isinstance(exercise.key(), Number)
        and not re.search(r"\d", re.sub(r"`[^`]*[a-z][^`]*`", "", exercise.hints[-1]))
    ]
    assert not without


@each_lesson
def test_only_an_interval_is_judged_as_one(lesson):
    lesson_cells = cells(LESSONS[lesson])
    for question, cell in zip(lesson_cells, lesson_cells[1:]):
        if cell.cell_type == "code" and (call := CHECK.search(cell.source)):
            key = lesson_exercises(lesson)[call[1]].key()
            if isinstance(key, Number) and key.is_interval:
                asked = re.search("interval|lower", question.source)
                assert asked, f"{call[1]} is a pair. Give its Number `interval=False`."


@each_lesson
def test_each_mistake_is_diagnosed_without_giving_the_value_away(lesson):
    for label, exercise in lesson_exercises(lesson).items():
        key = exercise.key()
        assert len(exercise.hints) >= 2 and exercise.right, label
        assert ast.parse(exercise.solution).body, label
        assert check(label, key.value).status == "right", label
        assert len(key.mistakes) >= (2 if isinstance(key, Number | Function | Choice) else 1), label
        if isinstance(key, Choice):
            assert len(key.mistakes) == len(key.options) - 1, label
        for mistake, answer in key.mistakes.items():
            verdict = check(label, answer)
            assert verdict.status == "wrong" and str(mistake) in verdict.message, label
        if isinstance(key, Number) and np.size(key.value) <= 2:
            said = " ".join(map(str, [*key.mistakes, *exercise.hints]))
            for value in np.ravel(key.value):
                assert len(f"{value:.3g}") < 3 or f"{value:.3g}" not in said, label
            as_displayed = [float(f"{value:.4g}") for value in np.ravel(key.value)]
            assert key.judge(as_displayed).outcome in ("right", "form"), label
