import re

import numpy as np
import pytest
from homework.fabricate import MISTAKE
from marking.school import (
    AUTO,
    CODE,
    School,
    answer_cell,
    keys,
    read_csv,
    work,
)
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from course.answers import mistakes
from course.questions.plans import stock_plan
from course.questions.problems import problem

MARKUP = (
    '</pre></div>\n\n<script id="x">1</script><img id="x" src=x>\r\r[a](javascript:1) $$ {{7*7}}'
)
FORMULA = "=1+1"


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("pages"), ["a1", "a2", "a3", "a4", "a5", "a6"])
    swapped = {
        student: problem(stock_plan(1), CODE, student)
        .questions[0]
        .key.mistakes[mistakes.X_AND_Y_SWAPPED]
        for student in ["a2", "a3"]
    }
    wrong = dict.fromkeys(AUTO[:6], -1e6) | {"q7": MISTAKE, "q8": MISTAKE}
    school.mark(
        {
            "a1.ipynb": work("a1"),
            "a2.ipynb": work("a2", q1=swapped["a2"]),
            "a3.ipynb": work("a3", **wrong | {"q1": swapped["a3"]}, q10="I am not sure."),
            "a4.ipynb": work("a4", **keys("a6")),
        }
    )
    return school


def test_feedback_names_the_mistake_and_its_lesson(school):
    text = school.page("feedback/a3.html").text
    assert "Swapped x and y." in text and "See lesson 1, Fitting a line." in text
    assert "1 out of 2." in text


def test_feedback_holds_no_key_and_no_marking_guide(school):
    page = school.page("feedback/a3.html")
    for part in page.select("style, img"):
        part.decompose()
    numbers = np.array(re.findall(r"-?\d+\.\d{2,}", str(page)), dtype=float)
    for question in AUTO[:6]:
        assert not np.isclose(numbers, keys("a3")[question], rtol=5e-3).any()
    assert "A full answer" not in str(page) and "Marking guide" not in str(page)


def test_feedback_shows_no_zero_for_what_is_not_marked_and_follows_hand_marks(school):
    before = school.page("feedback/a1.html").text
    assert "Not marked yet: q9, q10" in before and "0 out of" not in before
    school.by_hand("a1", q9=3, q10=1.5)
    school.grades()
    assert "20.5 out of 22" in school.page("feedback/a1.html").text


def test_feedback_for_a_file_under_review_names_nobody_else(school):
    text = school.page("feedback/a4.html").body.text
    assert "no mark yet" in text and "a6" not in text
    assert not (school.folder / "feedback/a5.html").exists()


def test_the_report_counts_only_what_was_marked(school):
    report, rows = school.page("report.html"), school.grades()
    scores = [float(rows[student]["auto_score"]) for student in ["a1", "a2", "a3"]]
    bars = report.select_one(".histogram").find_all("div", recursive=False)
    counts = [int(bar.find(string=True, recursive=False) or 0) for bar in bars]
    assert counts == np.bincount(np.array(scores, dtype=int), minlength=17).tolist()
    assert f"mean {np.mean(scores):.1f}" in report.figcaption.text
    rates = [row.select("td")[3].text for row in report.select("#questions tr")[1:3]]
    assert rates == ["33%", "67%"]
    assert "fit the problem of a6" in report.text


def test_the_commonest_mistake_comes_first_and_links_to_its_lesson(school):
    first = school.page("report.html").select("#mistakes tr")[1]
    assert [cell.text for cell in first.select("td")[:3]] == ["Swapped x and y", "2", "q1"]
    assert "fitting a line" in school.page(first.a["href"]).h1.text.lower()
    lesson = school.page(first.a["href"])
    assert lesson.select("math") and lesson.select("img[src^=data]") and lesson.select("table")
    assert all(":" in link["href"] for link in lesson.select("a[href]"))


def test_a_students_text_stays_text_in_every_page_and_sheet(tmp_path):
    school = School(
        tmp_path, f"student_id,name\na1,<script id=x>\na2,Two\n{FORMULA},Three\n../up,Four"
    )
    hostile = work("a1", q1=MARKUP, q10=MARKUP)
    answer_cell(hostile, "q2").source += f"\n# {MARKUP}".replace("\n", "\n#").replace("\r", "")
    kinds = ["text/html", "text/plain", "text/markdown", "image/svg+xml", "application/javascript"]
    outputs = [
        new_output("display_data", dict.fromkeys([*kinds, "image/png"], MARKUP)),
        new_output("stream", text=MARKUP),
        new_output("error", ename=MARKUP, evalue=MARKUP, traceback=[MARKUP]),
    ]
    hostile.cells += [new_code_cell(MARKUP, outputs=outputs), new_markdown_cell(MARKUP)]
    hostile.cells += [new_raw_cell(MARKUP, metadata={"raw_mimetype": "text/html"})]
    hostile.metadata.title = MARKUP
    school.mark_zip(
        {
            "a1.ipynb": hostile,
            '=B1 <img id="x"> a2.ipynb': work(MARKUP),
            "@SUM(B1).ipynb": work("+1"),
            "mine.ipynb": work("../up"),
        }
    )

    for page in [school.page("feedback/a1.html"), school.page("report.html")]:
        assert not page.select("#x, a[href^=javascript]")
        assert '<script id="x">' in page.body.text
    assert "{{7*7}}" in school.page("feedback/a1.html").select_one(".written").text

    assert school.grades()["../up"]["auto_score"] == "16"
    assert len(list((school.folder / "feedback").iterdir())) == 3
    for sheet in [school.root / "grades.csv", school.folder / "review.csv"]:
        cells = [cell for row in read_csv(sheet) for cell in row.values()]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
        assert any(cell.startswith("'=") for cell in cells)
