"""The example reply of the abalone study does not take a bend for a fan, or pass a steered line."""

import numpy as np
import pandas as pd

from course.questions.studies.abalone import TASKS
from course.questions.tasks import Variant


def reply(x: np.ndarray, y: np.ndarray) -> str:
    (task,) = (task for task in TASKS if task.name == "explanation")
    assert task.example is not None
    return task.example(Variant(pd.DataFrame({"u": x, "v": y}), x="u", y="v"))


def test_a_curve_with_even_noise_is_not_called_a_fan() -> None:
    x = np.linspace(0, 1, 40)
    text = reply(x, np.exp(8 * x) + np.resize([1, -1], 40))
    assert "The residuals bend" in text
    assert "spread grows" not in text


def test_a_line_that_one_row_steers_is_not_passed() -> None:
    # The two far rows lie on either side of the line, so they make no bend.
    x = np.r_[np.linspace(0, 1, 38), 3, 3]
    y = x + np.r_[np.resize([0.1, -0.1], 38), 1, -1]
    text = reply(x, y)
    assert "steers the line" in text
    assert "may do for an average" not in text


def test_a_bend_that_one_row_makes_is_put_down_to_that_row() -> None:
    x = np.r_[np.linspace(0, 1, 39), 2]
    y = x + np.r_[np.resize([0.1, -0.1], 39), -1.5]
    text = reply(x, y)
    assert "without one row" in text
    assert "Row 39 has the most influence" in text
    assert "better shape" not in text
