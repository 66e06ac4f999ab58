"""Answers are read back from notebooks in whatever state students leave them."""

import copy
import json
import random

import nbformat
import pytest
from homework.fabricate import submission
from hypothesis import given
from hypothesis import strategies as st

from course.homework.notebooks import handout, worked
from course.homework.records import PREFIX, differences, read_records
from course.questions.plans import stock_plan


def saved(answers=None, student="007"):
    return json.loads(nbformat.writes(submission(1, "stats", student, answers)))


def cell_for(notebook, question):
    return next(c for c in notebook["cells"] if f'answer("{question}"' in "".join(c["source"]))


def values(notebook):
    return {q: (a.state, a.value, a.png) for q, a in read_records(notebook).answers.items()}


CLEAN = saved()


def test_a_finished_notebook():
    records = read_records(saved({"q1": 0.25, "q8": " B ", "q10": "...\nMy <b>own</b> words."}))
    assert records.ran
    assert (records.student_ids, records.homeworks) == (("007",), (1,))
    assert records.class_codes == ("stats",)
    assert records.answers["q1"].value == [0.25]
    assert records.answers["q8"].value == ["b"]
    assert records.answers["q9"].png.startswith(b"\x89PNG")
    assert records.answers["q10"].value == "My <b>own</b> words."
    assert not any(answer.edited for answer in records.answers.values())


@given(st.integers())
def test_shuffled_and_duplicated_cells_without_metadata_change_nothing(seed):
    dice, notebook = random.Random(seed), copy.deepcopy(CLEAN)
    notebook["cells"] += dice.sample(notebook["cells"], 5)
    notebook["cells"].append({"cell_type": "code", "source": "print(1)"})
    dice.shuffle(notebook["cells"])
    del notebook["metadata"]
    for cell in notebook["cells"]:
        for part in [cell, *cell.get("outputs", [])]:
            part.pop("metadata", None)
    assert values(notebook) == values(CLEAN)


def test_a_deleted_cell_is_made_good_by_the_closing_list():
    notebook = saved()
    for question in ("q2", "q10"):
        notebook["cells"].remove(cell_for(notebook, question))
    assert values(notebook) == values(CLEAN)


def test_the_later_run_counts_wherever_its_cell_stands():
    notebook, later = saved({"q1": 1.5}), cell_for(saved({"q1": 2.5}), "q1")
    later["execution_count"] = 1  # as after a restart
    notebook["cells"].insert(0, later)
    assert read_records(notebook).answers["q1"].value == [2.5]


def test_a_blank_copy_of_a_cell_does_not_replace_the_answer():
    notebook = saved({"q1": 1.5})
    notebook["cells"].append(cell_for(saved({"q1": ...}), "q1"))
    assert read_records(notebook).answers["q1"].value == [1.5]


def test_never_run_is_told_from_left_blank():
    unrun = read_records(worked(stock_plan(1), "stats", "007"))
    assert (unrun.ran, unrun.student_ids, unrun.homeworks) == (False, ("007",), (1,))
    assert {answer.state for answer in unrun.answers.values()} == {"unrecorded"}
    blank = read_records(saved({f"q{number}": ... for number in range(1, 11)}))
    assert blank.ran
    assert {answer.state for answer in blank.answers.values()} == {"blank"}
    assert read_records(handout(stock_plan(1), "stats")).student_ids == ()


@pytest.mark.parametrize(
    "source",
    [
        'slope = 0.4\nhw.answer("q1", slope)',
        'slope = ... 0.4\nhw.answer("q1", slope)',
        'print(0.4)\nslope = ...\nhw.answer("q1", slope)',
        "slope = 0.4",
        '# I make it 0.4\nslope = ...\nhw.answer("q1", slope)',
    ],
)
def test_work_that_was_not_recorded_is_not_blank(source):
    notebook = saved({"q1": ...})
    cell_for(notebook, "q1")["source"] = source
    answer = read_records(notebook).answers.get("q1")
    assert answer is None or (answer.state, answer.source) == ("unrecorded", source)


@pytest.mark.parametrize("step", [-1, 0, 1])
@pytest.mark.parametrize(
    ("question", "kind", "source"),
    [("q10", "markdown", "### Answer\n0.4 per mm"), ("q1", "code", "hw.data  # 0.4 per mm")],
)
def test_an_answer_left_in_a_new_cell_is_not_blank(question, kind, source, step):
    notebook = saved(dict.fromkeys(["q1", "q2", "q9", "q10"], ...))
    place = notebook["cells"].index(cell_for(notebook, question)) + step
    notebook["cells"][place:place] = [{"cell_type": kind, "source": s} for s in ("", source, "")]
    answers = read_records(notebook).answers
    assert [q for q in answers if answers[q].state == "unrecorded"] == [question]
    assert "0.4 per mm" in answers[question].source


def test_a_cell_changed_after_its_run_is_noticed_but_not_a_new_comment():
    notebook = saved()
    cell_for(notebook, "q1")["source"].insert(0, "# checked\n")
    cell_for(notebook, "q2")["source"].insert(0, "slope = 3\n")
    assert [q for q, answer in read_records(notebook).answers.items() if answer.edited] == ["q2"]


def test_answers_under_two_ids_name_both():
    notebook = saved()
    notebook["cells"].append(cell_for(saved(student="008"), "q3"))
    assert set(read_records(notebook).student_ids) == {"007", "008"}


def test_differences_ignore_rounding_noise():
    one = read_records(saved({"q1": 1.0, "q2": 1.0, "q3": 1.0}))
    other = read_records(saved({"q1": 1.0 + 1e-12, "q2": 1.01, "q3": ..., "q9": ...}))
    assert differences(one, other) == ["q2", "q3", "q9"]


@pytest.mark.parametrize("content", [[], "text", {"cells": 3}, {}])
def test_what_is_no_notebook_is_refused(content):
    with pytest.raises(ValueError, match="not a Jupyter notebook"):
        read_records(content)


JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("value"), inner),
    max_leaves=5,
)


@given(JUNK, st.sampled_from(["source", "outputs", "execution_count", "data", "metadata", "q1"]))
def test_a_damaged_cell_spoils_no_other_answer(junk, part):
    notebook = copy.deepcopy(CLEAN)
    cell = cell_for(notebook, "q1")
    output = cell["outputs"][0]
    if part == "q1":
        record = json.loads("".join(output["data"]["text/plain"]).removeprefix(PREFIX))
        output["data"]["text/plain"] = PREFIX + json.dumps(record | {"answers": {"q1": junk}})
    else:
        (output if part in ("data", "metadata") else cell)[part] = junk
    assert values(notebook) | {"q1": None} == values(CLEAN) | {"q1": None}
