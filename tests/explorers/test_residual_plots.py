"""Lesson 4's explorers show what its text says, away from their opening settings too."""

import itertools

import numpy as np
import pytest
from matplotlib.figure import Figure

from course.explorers import lesson04


@pytest.mark.parametrize("outlier", [0.1, 0.5, 1])
def test_the_outlier_stands_alone_at_the_top_and_inside_the_plots(outlier):
    scene = lesson04.assumptions(Figure())
    *_, ordered = scene.moving
    for bend, fan, skew in itertools.product([0, 1], repeat=3):
        scene.update(bend, fan, skew, outlier)
        for artist in scene.moving:
            assert max(artist.get_ydata()) < artist.axes.get_ylim()[1]
        if not bend:
            second, highest = ordered.get_ydata()[-2:]
            assert highest > second + 0.7


@pytest.mark.slow
def test_the_sons_are_found_by_a_stray_point_but_not_by_a_bend_or_a_fan():
    scene = lesson04.lineup(Figure())
    found = np.zeros(3)
    for deal in range(1, 31):
        real = int(scene.update("Sons", 120, deal, True)[-2]) - 1
        panels = [cloud.get_data() for cloud in scene.moving]
        signs = [
            (abs(np.polyfit(x, e, 2)[0]), np.corrcoef(x, abs(e))[0, 1], abs(e).max())
            for x, e in panels
        ]
        found += np.argmax(signs, axis=0) == real
    bend, fan, stray = found
    assert max(bend, fan) < 8  # a blind guess finds about 4 of the 30
    assert stray > 15
