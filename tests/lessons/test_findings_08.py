"""Lesson 8's conclusions are no accident of its 40 rows or of its draw of noise."""

import numpy as np
import pytest
from slopes import sign, slopes

import helpers as h
from course.keys.adjusted import regress
from course.samples import INGREDIENTS, laboratory


@pytest.mark.parametrize("name", ["laboratory", "laboratory_log", "standard"])
def test_fly_ash_adds_to_the_three_ingredients(name):
    assert sign(name, "fly_ash") == 1


@pytest.mark.parametrize("name", ["laboratory", "standard"])
def test_losing_the_strongest_mixes_flattens_the_slopes(name):
    ratios = slopes(f"{name}_weaker")["estimate"] / slopes(name)["estimate"]
    assert ratios[INGREDIENTS].between(0, 0.85).all()


@pytest.mark.slow
def test_noise_leaves_adjusted_r_squared_level_on_average_and_spoils_predictions():
    mixes, fresh = laboratory()
    rng = np.random.default_rng(0)
    base = h.fit("strength ~ cement + slag + water", mixes)
    base_error = ((fresh["strength"] - base.predict(fresh)) ** 2).mean()

    def with_noise(rows):
        return np.column_stack([rows[INGREDIENTS], rng.normal(size=(len(rows), 20))])

    scores, errors = [], []
    for _ in range(200):
        padded = regress(with_noise(mixes), mixes["strength"])
        predicted = padded.params[0] + with_noise(fresh) @ padded.params[1:]
        scores.append(padded.rsquared_adj)
        errors.append(((fresh["strength"] - predicted) ** 2).mean())
    assert np.mean(scores) == pytest.approx(base.rsquared_adj, abs=0.015)
    assert min(errors) > base_error
