import pytest
from bs4 import BeautifulSoup
from homework.fabricate import MISTAKE
from marking.school import AUTO, School, course, read_csv, work

from course.questions.plans import stock_text


def worksheet(*students):
    rows = (f"Participant {n},Student {who},{who}\n" for n, who in enumerate(students, 1))
    return "Identifier,Full name,ID number\n" + "".join(rows)


def homework(root, number, students, files):
    school = School(root / f"hw{number}", worksheet(*students), homework=number)
    school.mark({f"{who}.ipynb": work(who, number, **answers) for who, answers in files.items()})
    for who in files.keys() - {"waiting"}:
        school.by_hand(who, q9=3, q10=3)
    return school.folder


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    root = tmp_path_factory.mktemp("term")
    first = {"steady": {}, "falling": {"q1": MISTAKE}, "absent": {}}
    second = {"steady": {}, "falling": dict.fromkeys(AUTO[:4], ...), "waiting": {}}
    # Each assignment numbers its participants afresh.
    folders = [
        homework(root, 2, ["waiting", "absent", "falling", "steady"], second),
        homework(root, 1, ["steady", "falling", "absent"], first),
    ]
    (plan := root / "plan.toml").write_text(stock_text(3).replace("# due = 2030", "due = 2999"))
    early = School(root / "hw3", ["steady", "falling"], "--plan", plan)
    early.mark({"steady.ipynb": work("steady", 3)})
    course("term", *folders, early.folder, "--out", root / "term")
    return root / "term"


def test_the_gradebook_takes_nothing_unknown_as_zero(term):
    rows = {
        row.pop("student_id"): list(row.values())[2:] for row in read_csv(term / "gradebook.csv")
    }
    assert rows == {
        "steady": ["22", "22", "", "44", "44", "100", "0", "1", "0"],
        "falling": ["21", "14", "", "35", "44", "79.5", "0", "0", "0"],
        "absent": ["22", "", "", "22", "22", "100", "1", "0", "0"],
        "waiting": ["", "", "", "", "", "", "0", "1", "0"],
    }


def test_the_page_says_who_is_behind_and_on_which_ideas(term):
    page = BeautifulSoup((term / "term.html").read_text("utf-8"), "html.parser")
    absent, falling = page.select("#behind tr")[1:]
    assert "Nothing handed in for homework2" in absent.text
    assert "Down to 64% on homework2, from 95%" in falling.text
    assert "Lesson 3, Goodness of fit: 0%" in falling.text and "Swapped x and y" in falling.text
    assert (term / falling.a["href"]).is_file()


def test_two_sections_share_a_column_and_nothing_is_overwritten(tmp_path):
    folders = [homework(tmp_path / who, 1, ["a1", "b1"], {who: {}}) for who in ("a1", "b1")]
    for _ in range(2):
        course("term", *folders, "--out", tmp_path / "term")
    assert [row["homework1"] for row in read_csv(tmp_path / "term/gradebook.csv")] == ["22", "22"]
    twice = homework(tmp_path / "again", 1, ["a1"], {"a1": {}})
    assert "a1 has work" in course("term", *folders, twice, "--out", tmp_path / "term", status=1)
    (tmp_path / "gradebook.csv").write_text("My own.")
    assert "did not write" in course("term", *folders, "--out", tmp_path, status=1)
