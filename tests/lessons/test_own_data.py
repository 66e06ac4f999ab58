"""Lesson 14 runs on tables of very different shapes, with only its first two lines changed."""

import ast
import re

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from browser import course_start
from published import r_data

import helpers as h
from course.lessons import lesson_paths

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("error", "ignore::helpers.RegressionNote"),
]
LESSON = lesson_paths()[14]
CELLS = [cell.source for cell in nbformat.read(LESSON, 4).cells if cell.cell_type == "code"]
SETTINGS = next(source for source in CELLS if source.startswith("file ="))
SWITCH = re.compile(r"(?m)^    # (?=[\w\[\]\", ]+ = )")
NOTHING = "Nothing to show yet"


@pytest.fixture
def run(monkeypatch):
    """Runs cells in one namespace, and counts the figures."""

    def run(cells=CELLS, **settings):
        for source in cells:
            exec(source, run.names)
            if source == SETTINGS:
                run.names.update(settings)
        return run.names

    run.names, run.figures = {}, []
    monkeypatch.setattr(plt, "show", lambda: run.figures.append(plt.close("all")))
    monkeypatch.setattr("course.setup", lambda: None, raising=False)
    return run


@pytest.fixture
def saved(tmp_path):
    def saved(data):
        data.to_csv(tmp_path / "mine.csv", index=False)
        return tmp_path / "mine.csv"

    return saved


def table(n, k):
    rng = np.random.default_rng(n)
    data = pd.DataFrame(rng.normal(5, 1, (n, k))).add_prefix("x")
    return data.assign(
        y=data["x0"] + rng.uniform(1, 3, n),
        noise=rng.normal(size=n),
        group=np.resize(["None", "low", "$high$"], n),
        day=pd.date_range("2024-01-01", periods=n, freq="h"),
    )


@pytest.mark.parametrize(
    ("n", "k", "formula", "skipped"),
    [
        (8, 1, "y ~ x0", 0),
        (15, 1, "y ~ group", 1),
        (15, 1, "noise ~ x0", 0),
        (15, 1, "y ~ x0 - 1", 3),
        (30, 1, "y ~ x0 + x0:group", 2),
        (15, 10, "y ~ . - group", 1),
        (60, 1, "log(y) ~ x0 * group + day", 0),
        (200, 27, "y ~ .", 0),
        (20_000, 2, "y ~ .", 0),
    ],
)
def test_the_recipe_runs_to_its_intervals(n, k, formula, skipped, run, saved, capsys):
    names = run(file=saved(table(n, k)), formula=formula)
    said = capsys.readouterr().out
    assert names["model"].nobs == n and len(run.figures) >= 4
    assert said.count("does not apply") == skipped
    assert said.splitlines()[-4].split() == ["fit", "lower", "upper"]


@pytest.mark.parametrize(
    ("package", "name", "response", "rows"),
    [
        ("openintro", "ames", "price", 2678),
        ("ISLR", "Hitters", "Salary", 263),
        ("carData", "Prestige", "prestige", 98),
    ],
)
def test_published_tables_take_at_most_two_attempts(
    package, name, response, rows, run, saved, capsys
):
    file = saved(r_data(package, name).drop(columns="rownames" if name == "ames" else []))
    with pytest.raises(h.RegressionError, match="This formula works") as refusal:
        run(file=file, formula=f"{response} ~ .")
    names = run(file=file, formula=ast.literal_eval(str(refusal.value).rpartition("works: ")[2]))
    assert names["model"].nobs == rows and "does not apply" not in capsys.readouterr().out
    if name == "Hitters":  # as in chapter 6 of An Introduction to Statistical Learning
        best = names["selection"].by_size
        assert best.loc[6, "terms"] == ["AtBat", "Hits", "Walks", "CRBI", "Division", "PutOuts"]
        assert best["score"].idxmax() == 11


def test_each_remedy_can_be_switched_on_and_changes_the_page(run, capsys):
    def page(cells):
        run(cells, formula="log(body_mass_g) ~ flipper_length_mm + species + sex + island")
        return capsys.readouterr().out

    pages = [page(CELLS)]
    for at, source in enumerate(CELLS):
        for switch in SWITCH.finditer(source):
            switched = source[: switch.start()] + "    " + source[switch.end() :]
            pages.append(page([*CELLS[:at], switched, *CELLS[at + 1 :]]))
    assert len(set(pages)) == len(pages) == 11


@pytest.mark.parametrize(
    "change", [{"file": "no such file.csv"}, {"formula": "body_mass_g ~ wings"}]
)
def test_no_cell_shows_an_earlier_result(change, run, capsys):
    run()
    run.names.update(change)
    run.figures.clear()
    capsys.readouterr()
    later = CELLS[next(i for i, source in enumerate(CELLS) if 'makes="model"' in source) + 1 :]
    run(later)  # without the cells between
    refusals = []
    for source in CELLS[2:]:  # and one by one, going on past the error
        try:
            run([source])
        except h.RegressionError as refusal:
            refusals.append(refusal)
    said = capsys.readouterr().out
    assert len(refusals) == 1 and not run.figures and said.count(NOTHING) >= 2 * len(later)
    assert "estimate" not in said and "r_squared" not in said


@pytest.mark.browser
def test_a_good_run_then_a_wrong_file_name_then_a_second_try(page, tmp_path):
    from playwright.sync_api import expect

    with course_start(page, tmp_path / "mine", tmp_path / "jupyter") as lab:
        lab.open(LESSON.name)
        lab.run_all()
        tables = lab.notebook.locator(".jp-OutputArea table")
        errors = lab.notebook.locator(".jp-OutputArea-output", has_text="RegressionError")
        expect(tables.first).to_be_attached()

        lab.type_and_run("file =", 'file = "penguin.csv"\nformula = "body_mass_g ~ sex"')
        lab.run_all()
        expect(errors).to_have_count(1)
        expect(errors).to_be_in_viewport()
        expect(tables).to_have_count(0)

        lab.cell("h.coefficients").locator(".cm-content").click()
        page.keyboard.press("Shift+Enter")
        expect(lab.cell("h.coefficients")).to_contain_text(NOTHING)

        h.load("penguins").to_csv(tmp_path / "mine" / "penguin.csv")
        lab.run_all()
        expect(lab.cell("h.coefficients")).to_contain_text("sex[T.male]")
        expect(errors).to_have_count(0)
