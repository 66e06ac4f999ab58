"""Exams: what they ask, what the paper hides, what the key shows, and how they print."""

import re
import tomllib

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from course.cli import main
from course.publish.exam import Exam, choose, set_exam
from course.publish.papers import write_papers
from course.publish.rendering import TEMPLATES
from course.questions import bank


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def cells(row):
    return [cell.get_text().strip() for cell in row.select("td")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Every question of lesson 2, in four versions."""
    folder = tmp_path_factory.mktemp("exam")
    assert main(["exam", str(folder), "--lessons", "2", "--seed", "a secret"]) == 0
    return folder


@given(st.sets(st.sampled_from(bank.lessons()), min_size=1), st.integers(4, 150), st.text())
def test_the_questions_fill_the_time_and_are_spread_over_the_lessons(lessons, minutes, seed):
    kinds = bank.kinds(lessons)
    asked = choose(kinds, minutes, seed)
    spare = minutes - sum(kind.minutes for kind in asked)
    assert spare >= 0 and all(kind.minutes > spare for kind in kinds if kind not in asked)
    assert asked == [kind for kind in kinds if kind in asked]
    if minutes >= len(lessons) * max(kind.minutes for kind in kinds):
        assert {kind.lesson for kind in asked} == lessons


def test_versions_ask_the_same_kinds_with_other_figures(folder):
    papers = [read(folder / f"paper-{v}.html").select(".question") for v in "ABCD"]
    for same_number in zip(*papers, strict=True):
        assert len({question.h2.get_text() for question in same_number}) == 1
        assert len({question.get_text() for question in same_number}) == 4


def test_the_paper_gives_nothing_away(folder):
    source = (folder / "paper-A.html").read_text(encoding="utf-8")
    assert "a secret" not in source and "a secret" in read(folder / "key-A.html").get_text()
    assert not [kind for kind in bank.kinds([2]) if kind.name in source]
    assert not read(folder / "paper-A.html").select(".marking, .slips")


def test_the_marks_add_up(folder):
    paper = read(folder / "paper-B.html")
    each = [int(span.get_text().split()[0]) for span in paper.select(".question h2 span")]
    assert f" {sum(each)} marks" in paper.select_one("h1 + p").get_text()


@pytest.mark.parametrize("version", "ABCD")
def test_the_key_marks_an_answer_worked_from_its_paper(folder, version):
    question = read(folder / f"paper-{version}.html").select_one(".question")
    n, ss_res = map(float, re.findall(r"(?:of |=)(\d+\.?\d*)", question.get_text()))
    key = read(folder / f"key-{version}.html")
    _, _, _, accepted, slips = cells(key.select("#glance tr")[1])
    low, high = map(float, accepted.split(" to "))
    assert low < ss_res / (n - 2) < high and not low < ss_res / (n - 1) < high
    value, marks, why = cells(key.select(".slips tr")[2])
    assert float(value) == pytest.approx(ss_res / n, rel=1e-3) and value in slips
    assert marks == "0.5" and "divides SS_res by n." in why


@pytest.mark.parametrize("version", "ABCD")
def test_the_sheet_has_each_t_value_that_the_working_uses(folder, version):
    rows = read(folder / f"paper-{version}.html").select("#t tbody tr")
    printed = {df: values for df, *values in map(cells, rows)}
    working = read(folder / f"key-{version}.html").get_text()
    used = re.findall(r"t\(0\.\d+,\s*(\d+)\)=(\d\.\d{3})", working)
    assert used and all(value in printed[df] for df, value in used)
    # From a published table. The other rows keep the sheet from naming the degrees of freedom.
    assert printed["1"] == ["6.314", "12.706", "63.657"] and len(printed) > 30


def test_a_short_exam_names_the_lessons_that_it_misses(tmp_path, capsys):
    assert (
        main(["exam", str(tmp_path), "--minutes=5", "--versions=1", "--lessons=1-3", "--seed=1"])
        == 0
    )
    asked = set(re.findall(r"lesson (\d) ·", read(tmp_path / "key-A.html").get_text()))
    missed = re.findall(r"\d", "".join(re.findall("no time .*", capsys.readouterr().out)))
    assert sorted([*asked, *missed]) == ["1", "2", "3"]


def test_a_title_stays_text(tmp_path):
    title = '</title><script>x</script> $a$ & "é"'
    write_papers(set_exam(bank.kinds([2]), 10, 1, "</code>", title), tmp_path)
    assert read(tmp_path / "paper-A.html").h1.get_text() == title
    assert not read(tmp_path / "key-A.html").script


def test_the_rubric(tmp_path):
    assert main(["rubric", str(tmp_path / "rubric.html")]) == 0
    *rows, total = map(cells, read(tmp_path / "rubric.html").select("tr")[1:])
    source = tomllib.loads((TEMPLATES / "rubric.toml").read_text(encoding="utf-8"))
    assert [len(row) for row in rows] == [4] * len(source["criteria"])
    assert sum(int(row[-1][1:]) for row in rows) == 40 and total == ["/40"]


@pytest.mark.browser
def test_every_kind_is_typeset_within_the_page_and_with_no_network(page, tmp_path):
    kinds = bank.kinds()
    formulas = [formula for kind in kinds for formula in kind.formulas]
    items = [kind.pose("print") for kind in kinds]
    write_papers(Exam("All", 600, "s", kinds, {"A": items}, formulas), tmp_path)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.emulate_media(media="print")
    for name in ("paper-A.html", "key-A.html"):
        page.goto((tmp_path / name).as_uri())
        assert not re.findall(r".*[$\\].*", page.inner_text("body"))
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        too_wide = page.evaluate(
            """[...document.querySelectorAll('.question, .formulas div, .tables')]
                .filter(part => part.scrollWidth > part.clientWidth + 1)
                .map(part => part.innerText.split('\\n')[0])"""
        )
        assert too_wide == []
    assert all(url.startswith(("file:", "data:")) for url in requests)
