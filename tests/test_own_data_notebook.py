"""Lesson 14 runs on tables of very different shapes, with only its first two lines changed."""

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

from course.lessons import lesson_paths

pytestmark = pytest.mark.filterwarnings("error", "ignore::helpers.RegressionNote")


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
    ("n", "k", "formula"),
    [
        (15, 1, "y ~ x0"),
        (15, 1, "y ~ group"),
        (15, 1, "noise ~ x0"),
        (15, 10, "y ~ . - group"),
        (60, 1, "log(y) ~ x0 * group + day"),
        (200, 27, "y ~ ."),
        (20_000, 2, "y ~ ."),
    ],
)
def test_the_recipe_runs(n, k, formula, tmp_path, monkeypatch):
    table(n, k).to_csv(tmp_path / "mine.csv", index=False)
    figures = []
    monkeypatch.setattr(plt, "show", lambda: figures.append(plt.gcf().draw_without_rendering()))
    monkeypatch.setattr("course.setup", lambda: None, raising=False)
    names = {}
    for cell in nbformat.read(lesson_paths()[14], as_version=4).cells:
        if cell.source.startswith("file ="):
            names.update(file=str(tmp_path / "mine.csv"), formula=formula)
        elif cell.cell_type == "code":
            exec(cell.source, names)
    assert names["model"].nobs == n and len(figures) >= 4
