"""The interval keys agree with R's `predict.lm`."""

import numpy as np
import pytest

import helpers as h
from course.answers import mistakes
from course.keys.intervals import (
    mean_interval_key,
    prediction_interval_key,
    s_xx_key,
    unlogged_interval_key,
)

X, Y = [1, 2, 3, 4, 5, 6], [2, 4, 5, 4, 7, 8]
SONS = h.load("galton").query("sex == 'M'")


def test_small_sample_tells_every_classic_slip_apart():
    key = prediction_interval_key(X, Y, 7)
    assert key.value == pytest.approx([5.317433, 12.282567], abs=1e-6)
    assert s_xx_key(X).value == 17.5
    for slip in [mistakes.WRONG_SXX, mistakes.NORMAL_FOR_T, mistakes.S_SQUARED_FOR_S]:
        assert key.judge(key.mistakes[slip].round(2)).mistake == slip


def test_large_sample_accepts_rounded_ends_and_knows_the_other_interval():
    key = prediction_interval_key(SONS["father"], SONS["height"], 72)
    assert key.value == pytest.approx([65.7197745304, 75.2737500197])
    assert key.judge((65.7, 75.3)).outcome == "right"
    assert key.judge((70.1, 70.8)).mistake == mistakes.INTERVAL_FOR_MEAN


def test_interval_for_the_mean_at_another_level():
    key = mean_interval_key(SONS["father"], SONS["height"], 72, level=0.9)
    assert key.value == pytest.approx([70.202655246, 70.7908693041])


def test_interval_with_the_log_undone():
    engel = h.load("engel")
    key = unlogged_interval_key(np.log(engel["income"]), engel["foodexp"], np.log(1000))
    assert key.value == pytest.approx([486.554327803, 835.1318838])
    assert key.judge((6.19, 6.73)).mistake == mistakes.LEFT_ON_LOG_SCALE
