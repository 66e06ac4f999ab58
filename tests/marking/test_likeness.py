"""The report points out work that reads alike, and changes no mark."""

import pytest
from marking.school import AUTO, School, answer_cell, keys, work

ESSAYS = {
    "first": "For each extra millimetre of one measure the other goes up by about 0.41 mm in these "
    "birds. The interval is wide, so with so few penguins we cannot be very sure of the size.",
    "second": "I think that for each extra millimetre of one measure the other goes up by about "
    "1.3 mm in these birds. The interval is wide, so with so few penguins we cannot be sure.",
    "own": "The slope says that a bird with a bill 1 mm longer has on average a flipper 0.6 mm "
    "longer. The interval leaves out 0, so the two seem to be related in the whole species.",
    "brief": "I do not know.",
    "brief2": "I do not know.",
}
ODD_CODE = """
tot = 0
for kk in range(len(data)):
    tot = tot + (data.iloc[kk, 0] - mx) * (data.iloc[kk, 1] - my)
bottom = sum([(vv - mx) * (vv - mx) for vv in data.iloc[:, 0]])
"""


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("alike"), [*ESSAYS, "worked"])
    files = {"worked.ipynb": work("worked")}
    for who, essay in ESSAYS.items():
        notebook = files[f"{who}.ipynb"] = work(who, q9=..., q10=essay, **keys(who))
        if who in ("own", "brief"):
            cell = answer_cell(notebook, AUTO[0])
            cell.source = f"# Written by {who}{ODD_CODE}{cell.source}"
    school.mark(files)
    return school


def test_only_those_who_are_alike_are_pointed_out(school):
    rows = school.page("report.html").select("#alike tr")[1:]
    assert {tuple(cell.text for cell in row.select("td")) for row in rows} == {
        ("the code", "the worked notebook's", "worked"),
        ("q10", "the worked notebook's", "worked"),
        ("q10", "each other's", "first, second"),
        ("the code", "each other's", "brief, own"),
    }


def test_no_mark_is_changed_or_held_and_no_student_is_told(school):
    assert {row["auto_score"] for row in school.grades().values()} == {"16"}
    assert not school.cases() and "second" not in school.page("feedback/first.html").text
