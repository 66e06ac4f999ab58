"""Which file counts when a student has handed in several."""

import pytest
from marking.school import School, is_blank, work

MOODLE = "Student One_55_assignsubmission_file/{}.ipynb"
CANVAS = "Student,ID,SIS User ID,Section,HW1 (5)\nOne,101,a1,A,\n"
FULL, HALF = work("a1"), work("a1", **dict.fromkeys(["q1", "q3", "q4", "q5"], 1e9))


@pytest.fixture
def school(tmp_path):
    return School(tmp_path, ["a1", "a2"])


def points(school):
    return school.grades()["a1"]["auto_score"]


def the_case(school):
    (case,) = school.cases().values()
    return case


@pytest.mark.parametrize("second", ["hw", "another name"])
def test_a_then_b_then_a_in_three_downloads(school, second):
    school.mark_zip({MOODLE.format("hw"): FULL}, "first.zip", day=1)
    school.mark_zip({MOODLE.format(second): HALF}, "second.zip", day=2)
    assert points(school) == "8"
    school.mark_zip({MOODLE.format("hw"): FULL}, "third.zip", day=3)
    assert points(school) == "" and "has since come again" in the_case(school)["reason"]
    school.run("settle", 1, "--accept")
    school.mark_zip({MOODLE.format("hw"): FULL}, "fourth.zip", day=4)
    assert points(school) == "16"


def test_a_then_b_then_a_in_a_download_that_keeps_its_name(school):
    for day, notebook in enumerate([FULL, HALF, FULL], 1):
        school.mark_zip({MOODLE.format("hw"): notebook}, day=day)
    assert points(school) == "16"


@pytest.mark.parametrize("name", ["older.zip", "newer.zip"])
@pytest.mark.parametrize("notebooks", [(FULL, HALF), (HALF, FULL)])
def test_an_older_download_marked_after_a_newer(school, name, notebooks):
    school.mark_zip({MOODLE.format("hw"): notebooks[0]}, "newer.zip", day=9)
    school.mark_zip({MOODLE.format("hw"): notebooks[1]}, name, day=2)
    assert points(school) == "" and "seems to be older" in the_case(school)["reason"]


def test_downloading_again_asks_nothing_about_a_file_that_came_by_email(tmp_path):
    school = School(tmp_path, "student_id,name\na1,Student One\n")
    school.mark_zip({MOODLE.format("hw"): HALF}, "first.zip")
    school.mark({"a1.ipynb": FULL})
    assert "New files: 0" in school.mark_zip({MOODLE.format("hw"): HALF}, "second.zip", day=2)
    assert points(school) == "16"


@pytest.mark.parametrize("notebooks", [(FULL, HALF), (HALF, FULL)])
def test_the_work_and_an_old_draft_in_one_attempt(school, notebooks):
    school.mark_zip(dict(zip(["one_101_900_hw.ipynb", "one_101_901_old.ipynb"], notebooks)))
    assert is_blank(school.grades()["a1"]) and "together with" in the_case(school)["reason"]


def saved_again(notebook):
    return notebook | {"metadata": {"language_info": {"name": "python"}}}


def test_a_total_stays_when_the_notebook_returns_saved_again(school):
    school.mark({"a1.ipynb": HALF})
    school.run("settle", 1, "--score", 9)
    school.mark({"a1.ipynb": saved_again(HALF)})
    assert school.grades()["a1"]["score"] == "9" and not school.cases()
    school.mark({"a1.ipynb": FULL})
    assert school.grades()["a1"]["score"] == "9" and "you gave 9" in the_case(school)["reason"]


def test_an_acceptance_stays_when_the_notebook_is_run_again(school):
    school.mark({"a1.ipynb": work("zz", q1=5.0)})
    school.run("settle", 1, "--accept")
    school.mark({"a1.ipynb": work("zz", q1=5.0)})
    assert points(school) == "14" and not school.cases()


@pytest.mark.parametrize("way", ["feedback", "grade"])
def test_once_it_has_gone_out_a_resubmission_waits(tmp_path, way):
    school = School(tmp_path, CANVAS)
    school.mark_zip({"one_101_900_hw.ipynb": HALF})
    school.by_hand("a1", q9=3, q10=3)
    if way == "feedback":
        school.feedback("--canvas")
    else:
        school.run("export", tmp_path / "upload.csv", "--canvas", school.roster)
    school.mark_zip({"one_101_901_hw.ipynb": saved_again(HALF)})
    assert not school.cases()

    school.mark_zip({"one_LATE_101_902_hw.ipynb": FULL})
    assert (school.grades()["a1"]["score"], school.grades()["a1"]["late"]) == ("14", "")
    assert "had gone out. It is late." in the_case(school)["reason"]
    assert "a later file" in school.page("feedback/a1.html").text
    assert "Changed since they went out: a1." in school.run("settle", 3, "--accept")
    assert (school.grades()["a1"]["score"], school.grades()["a1"]["late"]) == ("22", "late")
    changed = school.page("report.html").select("#regraded td")
    assert [cell.text for cell in changed] == ["a1", f"the {way}, which said 14", "22"]

    school.mark_zip({"one_LATE_101_903_hw.ipynb": work("a1", q1=1e9)})
    assert the_case(school)["file"] == "4"
    school.run("settle", 4, "--ignore")
    assert school.grades()["a1"]["score"] == "22" and not school.cases()


def test_a_first_file_does_not_wait_for_other_students_feedback(school):
    school.mark({"a2.ipynb": work("a2")})
    school.feedback()
    school.mark({"a1.ipynb": FULL})
    assert points(school) == "16"


def test_a_then_b_then_a_with_feedback_in_between(school):
    school.mark_zip({MOODLE.format("hw"): FULL}, "first.zip", day=1)
    school.mark_zip({MOODLE.format("hw"): HALF}, "second.zip", day=2)
    school.feedback()
    school.mark_zip({MOODLE.format("hw"): FULL}, "third.zip", day=3)
    assert points(school) == "8" and the_case(school)["file"] == "1"
    school.run("settle", 1, "--accept")
    assert points(school) == "16" and not school.cases()
