"""Adjustments, void questions, and marks that overrule the automatic ones."""

import pytest
from homework.fabricate import MISTAKE
from marking.school import School, give, work

from course.marking.page.desk import Refused


@pytest.fixture
def school(tmp_path):
    school = School(tmp_path, ["a1", "a2", "a3"])
    school.mark({"a1.ipynb": work("a1", q1=MISTAKE), "a2.pdf": b"%PDF"})
    school.by_hand("a1", q9=3, q10=2)
    return school


def total(school, student="a1"):
    row = school.grades()[student]
    return row["score"], row["out_of"], row["adjustment"]


def test_an_adjustment_lasts_through_any_marking(school):
    for _ in range(2):
        school.run("adjust", "a1", -2, "--reason", "Late <b>by</b> a day")
    school.run("adjust", "A1", 0.5, "--reason", "A neat plot")
    assert total(school) == ("18.5", "22", "-1.5")
    assert "-2 Late <b>by</b> a day" in school.page("feedback/a1.html").text
    school.mark({"a1.ipynb": work("a1")})
    assert total(school) == ("19.5", "22", "-1.5")
    school.run("settle", 3, "--score", 1)
    assert total(school) == ("0", "22", "-1.5")
    school.run("adjust", "a1", 0, "--reason", "Late <b>by</b> a day")
    assert total(school) == ("1.5", "22", "0.5")


def test_an_adjustment_makes_no_grade_of_missing_work(school):
    school.run("adjust", "a3", 2, "--reason", "A bonus")
    assert total(school, "a3") == ("", "22", "2")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["adjust", "zz", -1, "--reason", "Late"], "not on the roster"),
        (["adjust", "a1", -100, "--reason", "Late"], "between -22 and 22"),
        (["adjust", "a1", "nan", "--reason", "Late"], "between -22 and 22"),
        (["adjust", "a1", -1, "--reason", " "], "Give a reason"),
        (["adjust", "a1", 0, "--reason", "Late"], "has none"),
        (["void", "q11"], "no question 'q11'"),
    ],
)
def test_a_decision_that_makes_no_sense_is_refused(school, words, cause):
    assert cause in school.run(*words, status=1)
    assert total(school) == ("20", "22", "")


def test_a_void_question_leaves_every_total_and_can_come_back(school):
    school.run("settle", 2, "--score", 11)
    assert "out of 20" in school.run("void", "q1", "--reason", "It was unclear.")
    assert [total(school, who)[:2] for who in ("a1", "a2")] == [("19", "20"), ("10", "20")]
    assert [school.grades()["a1"][column] for column in ("q1", "auto_out_of")] == ["", "14"]
    feedback = school.page("feedback/a1.html").text
    assert "It was unclear." in feedback and "Swapped" not in feedback
    assert not school.page("report.html").select("#mistakes")
    with pytest.raises(Refused, match="voided"):
        give(school.store, "a1", "q1", 2)
    school.run("void", "q1", "--undo")
    assert [total(school, who)[:2] for who in ("a1", "a2")] == [("20", "22"), ("11", "22")]


def test_a_void_question_needs_no_marking_and_the_last_cannot_be_voided(school):
    school.mark({"a3.ipynb": work("a3")})
    for number in range(10, 1, -1):
        school.run("void", f"q{number}")
    assert "no question" in school.run("void", "q1", status=1)
    assert total(school, "a3") == ("2", "2", "")


def test_a_comment_joins_the_named_mistake_as_it_was_typed(school):
    comment = r"Is a<b and c>d? b1*x1 + b2*x2, $\hat\beta$"
    give(school.store, "a1", "q1", "", comment)
    assert school.grades()["a1"]["q1"] == "1"
    verdict = school.page("feedback/a1.html").select_one("#q1 .verdict")
    assert "Swapped x and y." in verdict.text and verdict.pre.text == comment


def test_feedback_and_report_follow_an_overruled_mistake(school):
    for mark, stands in [(2, False), (1.5, True), ("", True)]:
        school.by_hand("a1", q1=mark)
        assert school.grades()["a1"]["q1"] == str(mark or 1)
        for page in ["feedback/a1.html", "report.html"]:
            assert ("Swapped x and y" in school.page(page).text) == stands


def test_a_changed_answer_loses_its_comment_and_is_not_counted_as_zero(school):
    give(school.store, "a1", "q1", 1.5, "About the first try.")
    school.mark({"a1.ipynb": work("a1", q1="steep"), "a3.ipynb": work("a3")})
    assert "first try" not in school.page("feedback/a1.html").text
    assert "1 students: mean 16.0" in school.page("report.html").figcaption.text
