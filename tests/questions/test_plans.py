"""An instructor's plan: what it sets, what a class folder keeps of it, and how it is refused."""

import json
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from homework.fabricate import submission
from homework.running import run_here
from hypothesis import given
from hypothesis import strategies as st
from sweeps import slow_but_for

from course.answers import mistakes
from course.homework.notebooks import handout, worked
from course.homework.records import read_records
from course.questions import bank
from course.questions.plans import (
    homeworks,
    open_plan,
    plan_files,
    read_plan,
    stock_plan,
    stock_text,
)
from course.questions.problems import problem
from course.questions.scoring import score

HEAD = 'number = 12\ntitle = "Week 3"\n'
DATA = '[data]\nfile = "trees.csv"\nrows = 12\nx = "girth (cm)"\ny = "it\'s volume"\n'
VOLUME = '"it\'s volume"'
OWN_KEY = """
import pandas as pd
from course.answers import Number
from course.homework.tasks import Task

FIRST = pd.read_csv("tables/rates.csv")["rate"][0]


def key(v):
    return Number(FIRST * pd.read_csv("tables/rates.csv")["rate"][1] * v["n"])


QUESTIONS = [Task(id="q11", title="Rates", lesson=1, prompt="How much?", key=key)]
"""


def using(*names):
    return "".join(f'[[question]]\nuse = "{name}"\n' for name in names)


def write_plan(folder, text):
    girth = np.arange(40) / 2 + 20
    trees = {"girth (cm)": girth, "it's volume": (girth + 5 * np.sin(girth**2)).round(2)}
    pd.DataFrame(trees | {"kind": ["oak", "ash"] * 20, "owner": "private"}).to_csv(
        folder / "trees.csv", index=False
    )
    (folder / "plan.toml").write_text(text, "utf-8")
    return read_plan(folder / "plan.toml")


def copy_into(folder, plan):
    for name, content in plan_files(plan).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def outcomes_of_worked(plan, student="007"):
    notebook = run_here(worked(plan, "stats", student))
    marks = score(problem(plan, "stats", student), read_records(notebook).answers)
    return [mark.outcome for mark in marks]


@pytest.mark.parametrize("number", slow_but_for(1, homeworks()))
def test_a_printed_stock_plan_sets_the_stock_homework(tmp_path, number):
    plan = write_plan(tmp_path, stock_text(number))
    assert handout(plan, "stats") == handout(stock_plan(number), "stats")
    assert problem(plan, "stats", "7").digest == problem(stock_plan(number), "stats", "7").digest


def test_there_is_no_hundredth_homework():
    with pytest.raises(ValueError, match="run from 1 to"):
        stock_plan(100)


@pytest.mark.parametrize(
    ("written", "due", "shown"),
    [
        ("2030-02-15", datetime(2030, 2, 15, 23, 59, 59), "Friday 15 February 2030, at 23:59**"),
        ("2030-02-05 17:00:00", datetime(2030, 2, 5, 17), "Tuesday 5 February 2030, at 17:00**"),
        ("2030-02-05 17:00:00Z", datetime(2030, 2, 5, 17, tzinfo=UTC), "at 17:00 UTC**"),
    ],
)
def test_the_due_date(tmp_path, written, due, shown):
    plan = write_plan(tmp_path, f"{HEAD}due = {written}\n{using('penguins/slope')}")
    assert plan.due == due
    assert shown in handout(plan, "stats").cells[0].source


def test_points_are_the_plans_and_the_rubric_adds_up_to_them(tmp_path):
    plan = write_plan(tmp_path, HEAD + using("penguins/slope", "penguins/plot") + "points = 5")
    plot = problem(plan, "stats", "007").questions[1]
    assert (plan.out_of, plot.id, plot.points) == (7, "q2", 5)
    assert [points for points, _ in plot.rubric] == [1.67, 1.66, 1.67]
    assert plot.guide.startswith("- 1.67: a scatter plot")


def test_a_question_names_another_by_its_number_in_the_plan(tmp_path):
    plan = write_plan(tmp_path, HEAD + using("cars/vif", "cars/gap", "cars/plot"))
    assert "the model of q2 " in problem(plan, "stats", "007").questions[2].prompt


def with_what_it_builds_on(name):
    study, task = name.partition("/")[0], bank.find(name)
    earlier = [f"{study}/{t.name}" for t in bank.tasks_of(study) if t.id == task.after]
    return [*(with_what_it_builds_on(*earlier) if earlier else []), name]


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in bank.everything() if "/" in name])
def test_each_question_can_be_set_with_only_what_it_builds_on(tmp_path, name, monkeypatch):
    monkeypatch.setattr("course.questions.plans.TRIAL_STUDENTS", 0)
    data = DATA if name.startswith("data/") else ""
    plan = write_plan(tmp_path, HEAD + data + using(*with_what_it_builds_on(name)))
    assert set(outcomes_of_worked(plan)) <= {"right", "by_hand"}


def test_an_error_is_carried_past_a_question_that_was_left_out(tmp_path):
    plan = write_plan(tmp_path, HEAD + using("abalone/ss_tot", "penguins/slope", "penguins/t"))
    stock = problem(stock_plan(1), "stats", "007").questions
    notebook = submission(plan, "stats", "007", {"q2": 7.77, "q3": 7.77 / stock[4].key.value})
    marks = score(problem(plan, "stats", "007"), read_records(notebook).answers)
    assert [mark.outcome for mark in marks] == ["right", "wrong", "carried"]
    assert "answer to q2" in marks[2].message


MIXED = (
    HEAD
    + DATA
    + 'columns = ["kind"]\nstory = "You have {{n}} trees."\n'
    + using("penguins/slope", "data/slope", "abalone/ss_reg", "penguins/residual")
    + '[[question]]\ntitle = "Why"\nlesson = 2\nprompt = "Why `{{x}}`?"\nguide = "- 2: a reason."\n'
    + '[[question]]\ntitle = "Pick"\nlesson = 1\nprompt = "Which?"\n'
    + 'right = "Mango"\nwrong = ["Apple", "Quince"]\n'
)


@pytest.mark.slow
def test_a_plan_that_mixes_samples_and_own_questions(tmp_path):
    plan = write_plan(tmp_path, MIXED)
    assert outcomes_of_worked(plan) == [*["right"] * 4, "blank", "right"]
    letters = set()
    for student in map(str, range(12)):
        _, slope, _, _, why, pick = problem(plan, "stats", student).questions
        sample = slope.variant.data
        assert list(sample) == ["girth (cm)", "it's volume", "kind"] and len(sample) == 12
        covariance = sample.iloc[:, 0].cov(sample.iloc[:, 1])
        assert slope.key.value == pytest.approx(covariance / sample.iloc[:, 0].var())
        assert (why.prompt, why.rubric) == ("Why `girth (cm)`?", [(2, "a reason.")])
        assert f"**{pick.key.value}.** Mango" in pick.prompt
        letters.add(pick.key.value)
    assert letters == set("abc")


def test_the_handout_holds_no_guide_no_other_column_and_no_clue_to_the_right_option(tmp_path):
    plan = write_plan(tmp_path, MIXED)
    notebook = handout(plan, "stats")
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "a reason" not in text and '["Apple", "Mango", "Quince"]' in text
    assert "owner" not in plan.data.unpack(plan.data.packed).columns
    assert {answer.state for answer in read_records(notebook).answers.values()} == {"blank"}


@pytest.mark.slow
def test_every_kind_can_be_set_as_homework_and_each_use_has_new_figures(tmp_path, monkeypatch):
    monkeypatch.setattr("course.questions.plans.TRIAL_STUDENTS", 0)
    names = [kind.name for kind in bank.kinds([1, 2, 3])]
    plan = write_plan(tmp_path, HEAD + using(*names, "slope_from_totals"))
    assert outcomes_of_worked(plan) == ["right"] * (len(names) + 1)
    ours, theirs = (problem(plan, "stats", student) for student in ("007", "008"))
    assert len({q.prompt for q in ours.questions}) == len(names) + 1
    assert ours.digest != theirs.digest


def test_a_slip_on_a_kind_is_named_for_half_marks(tmp_path):
    plan = write_plan(tmp_path, HEAD + using("variance_from_ss_res") + "points = 3")
    posed = problem(plan, "stats", "007")
    n, ss_res = map(float, re.findall(r"\d[\d.]*", posed.questions[0].prompt)[:2])
    notebook = submission(plan, "stats", "007", {"q1": ss_res / n})
    (mark,) = score(posed, read_records(notebook).answers)
    assert (mark.points, mark.mistake) == (1.5, mistakes.DIVIDED_BY_N)


def test_the_documented_plan(tmp_path):
    guide = (Path(__file__).parents[2] / "docs" / "homework-questions.md").read_text("utf-8")
    text = re.findall(r"```toml\n(.*?)```", guide, re.S)[0]
    plan = write_plan(tmp_path, text.replace('"girth"', '"girth (cm)"').replace('"volume"', VOLUME))
    assert plan.out_of == 11
    assert outcomes_of_worked(plan) == ["right", "right", "right", "blank"]


def test_a_class_folder_can_move_and_outlives_the_files_that_it_was_made_from(tmp_path):
    source = tmp_path / "source"
    (source / "tables").mkdir(parents=True)
    (source / "tables" / "rates.csv").write_text("rate\n1.5\n3.0\n")
    (source / "mine.py").write_text(OWN_KEY)
    plan = write_plan(source, f'{HEAD}python = "mine.py"\n{DATA}{using("data/slope")}')
    before, here = problem(plan, "stats", "007"), Path.cwd()
    copy_into(tmp_path / "class", plan).rename(tmp_path / "moved")
    shutil.rmtree(source)
    after = problem(open_plan(tmp_path / "moved"), "stats", "007")
    assert (after.digest, after.questions[1].key.value) == (before.digest, 1.5 * 3 * 12)
    assert (tmp_path / "moved" / "original" / "trees.csv").exists() and Path.cwd() == here


def test_python_questions_that_read_a_file_which_cannot_be_copied_are_refused(tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "rates.csv").write_text("rate\n1.5\n3.0\n")
    (tmp_path / "week").mkdir()
    (tmp_path / "week" / "mine.py").write_text(OWN_KEY.replace("tables/", "../tables/"))
    with pytest.raises(ValueError, match="would not work in the class folder.*rates.csv"):
        plan_files(stock_plan(1, tmp_path / "week" / "mine.py"))


def test_a_released_handout_and_its_questions_file_still_earn_full_marks():
    released = Path(__file__).with_name("released")
    plan = stock_plan(1, released / "questions.py.txt")
    posed = problem(plan, "stats", "007")
    notebook = nbformat.from_dict(json.loads((released / "homework1.json").read_bytes()))
    solutions = iter(question.solution for question in posed.questions)
    for cell in notebook.cells:
        cell.source = "".join(cell.source).replace('ID = ""', 'ID = "007"')
        if "hw.answer(" in cell.source:
            cell.source = f"{next(solutions)}\n{cell.source.splitlines()[-1]}"
    marks = score(posed, read_records(run_here(notebook)).answers)
    assert [mark.points for mark in marks] == [*[2] * 8, None, None, 2, 1]


SLOPE = using("penguins/slope")
OWN = HEAD + '[[question]]\ntitle = "T"\nlesson = 1\nprompt = "P"\n'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "needs `number`"),
        (HEAD, "has no questions"),
        (HEAD.replace('"Week 3"', "“Week 3”"), "line 2.*straight quotes"),
        (HEAD.replace("12", '"12"') + SLOPE, "`number`. It must be a whole number"),
        (HEAD.replace("12", "0") + SLOPE, "from 1 to 999"),
        (HEAD.replace("title", "Titel") + SLOPE, "Did you mean `title`"),
        (HEAD + 'due = "01/02/2030"\n' + SLOPE, "`due`. It must be a date with no quotes"),
        (HEAD + SLOPE + "due = 2030-01-01", "q1 cannot have `due`. Move it above"),
        (HEAD + '[question]\nuse = "penguins/slope"', r"headed \[\[question\]\]"),
        (HEAD + 'question = ["penguins/slope"]', r"headed \[\[question\]\]"),
        (HEAD + "[[question]]\npoints = 1", "q1 needs `use`"),
        (HEAD + using("penguin/slope"), "Did you mean 'penguins/slope'"),
        (HEAD + using("common/x"), "no question 'common/x'"),
        (HEAD + SLOPE + SLOPE, "q2, penguins/slope, is asked twice"),
        (HEAD + using("penguins/intercept") + SLOPE, "builds on penguins/slope"),
        (HEAD + SLOPE + "points = 0", "more than 0"),
        (HEAD + SLOPE + "points = nan", "more than 0"),
        (HEAD + SLOPE + "points = true", "`points`. It must be a number"),
        (HEAD + SLOPE * 101, "at most 100"),
        (HEAD + using("data/slope"), r"needs a \[data\] section"),
        (HEAD + 'python = "none.py"\n' + SLOPE, "none.py could not be run"),
        (HEAD + DATA.replace("trees", "none") + SLOPE, "none.csv cannot be read"),
        (HEAD + DATA.replace("girth (cm)", "girth") + SLOPE, "no column 'girth'. It has girth "),
        (HEAD + DATA.replace("girth (cm)", "kind") + SLOPE, "'kind'.*only numbers"),
        (HEAD + DATA.replace("12", "38") + SLOPE, "38 of the 40 complete rows"),
        (HEAD + DATA.replace('x = "girth (cm)"', "") + SLOPE, "two columns, or else neither"),
        (HEAD + '[data]\nfile = "trees.csv"\nrows = 9\n' + SLOPE, "or `columns`"),
        (HEAD + DATA + "read = { shet = 1 }\n" + SLOPE, "shet"),
        (HEAD + DATA + 'story = "{{colour}}"\n' + SLOPE, "colour.*the choices are"),
        (OWN.replace("lesson = 1", "lesson = 77"), "one of the lessons"),
        (OWN.replace('prompt = "P"', ""), "needs `prompt`"),
        (OWN.replace('"P"', '"{{x}}"'), "the choices are"),
        (OWN + 'form = "number"', "needs a key in a Python file"),
        (OWN + 'right = "A"', "`wrong`, all different"),
        (OWN + 'right = "A"\nwrong = ["A"]', "`wrong`, all different"),
    ],
)
def test_a_bad_plan_is_refused_with_its_cause(tmp_path, text, complaint):
    with pytest.raises(ValueError, match=f"plan.toml: .*{complaint}"):
        write_plan(tmp_path, text)


def test_data_through_which_no_line_can_be_fitted_are_refused(tmp_path):
    (tmp_path / "flat.csv").write_text("x,y\n" + "".join(f"1,{y}\n" for y in range(1, 30)))
    with pytest.raises(ValueError, match="makes a fair problem"):
        write_plan(tmp_path, HEAD + '[data]\nfile="flat.csv"\nrows=9\nx="x"\ny="y"\n' + SLOPE)


def test_a_plan_as_windows_saves_it(tmp_path):
    text = (HEAD.replace("Week", "Übung") + SLOPE).replace("\n", "\r\n")
    (tmp_path / "plan.toml").write_bytes(text.encode("utf-8-sig"))
    assert read_plan(tmp_path / "plan.toml").title == "Übung 3"
    (tmp_path / "plan.toml").write_bytes(text.encode("cp1252"))
    with pytest.raises(ValueError, match="Save it again as UTF-8"):
        read_plan(tmp_path / "plan.toml")


@given(st.sampled_from(MIXED.splitlines()), st.sampled_from(["1", '""', "[]", "[1]", "{}", "-1.5"]))
def test_any_value_is_taken_or_refused_in_words(tmp_path_factory, line, value):
    text = MIXED.replace(line, f"{line.partition('=')[0]} = {value}", 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("course.questions.plans.TRIAL_STUDENTS", 1)
        try:
            assert write_plan(tmp_path_factory.mktemp("plan"), text).out_of > 0
        except ValueError as fault:
            assert "plan.toml: " in str(fault)


def test_the_listing_names_every_question_once():
    names = [line.split()[0] for line in bank.listing().splitlines()[1:]]
    assert len(set(names)) == len(names) >= 77
    assert all(bank.find(name).title for name in names)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("id='extra'", "needs an id"),
        ("id='q1'", "already has a question q1"),
        ("form='essay'", "one of the forms"),
        ("key=None", "needs a key function"),
        ("key=lambda v: 3.0", "q11.*must return a Number"),
        ("key=lambda v: Number([1.0, 2.0])", "q11.*one number"),
        ("key=lambda v: v['nothing']", "q11.*KeyError"),
        ("form='letter'", "options"),
        ("points=0", "more than 0"),
        ("lesson=40", "one of the lessons"),
        ("prompt='{{colour}}'", "the choices are n, species"),
        ("follows=[Follows(['q12'], min)]", "questions before it"),
        ("oops", "could not be run"),
    ],
)
def test_a_faulty_question_is_refused_by_name(tmp_path, change, complaint):
    path = tmp_path / "questions.py"
    path.write_text(
        "from course.answers import Number\n"
        "from course.homework.tasks import Follows, Task\n"
        "usual = dict(id='q11', title='T', lesson=1, prompt='P', key=lambda v: Number(1.0))\n"
        f"QUESTIONS = [Task(**usual | dict({change}))]\n"
    )
    with pytest.raises(ValueError, match=complaint):
        stock_plan(1, path)
