"""The quick arithmetic inside these explorers gives what statsmodels gives, study by study."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from course import explore
from course.explorers import lesson15, lesson16, lesson17


@pytest.mark.parametrize("power, robust", [(0, False), (0, True), (-2, False), (2, False)])
def test_the_fans_intervals(power, robust):
    sd = 1 + 4 * lesson15.X
    errors = sd[:, None] * np.random.default_rng(0).normal(size=(len(sd), 40))
    holds, fitted, margins = lesson15._fit(errors, sd**power, robust)
    for study, y in enumerate(errors.T):
        model = sm.WLS(y, lesson15.DESIGN, sd**power)
        fit = model.fit(cov_type="HC3" if robust else "nonrobust", use_t=True)
        band = fitted[:, [study]] + np.outer(margins[:, study], [-1, 1])
        assert_allclose(band, fit.get_prediction().conf_int(obs=True), atol=1e-9)
        assert holds[study] == (fit.pvalues[1] > 0.05)


@pytest.mark.parametrize("is_shared", [True, False])
def test_the_false_alarms_of_alike_rows(is_shared):
    x, rng = lesson16._predictor(6, 4, is_shared), np.random.default_rng(0)
    y = rng.normal(size=(6, 1, 150)) + rng.normal(size=(6, 4, 150))
    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": np.repeat(np.arange(6), 4)}}
    models = [sm.OLS(study, sm.add_constant(x.ravel())) for study in y.reshape(24, -1).T]
    p_values = [[m.fit().pvalues[1], m.fit(**clustered, use_t=True).pvalues[1]] for m in models]
    assert_allclose(lesson16.false_alarms(x, y), np.mean(np.less(p_values, 0.05), axis=0))


def test_only_whole_rows_put_back_give_the_standard_error():
    fathers, heights = lesson17._sons()[:, :170]
    fit = sm.OLS(heights, sm.add_constant(fathers)).fit()
    put_back, kept_out, apart = (lesson17._resamples(170, way)[2] for way in lesson17.WAYS)
    assert put_back.std() == pytest.approx(fit.HC0_se[1], rel=0.07)
    assert_allclose(kept_out, fit.params[1])
    assert abs(apart.mean()) < 0.01


def test_the_residual_meets_the_plane_at_a_right_angle_at_least_squares():
    explorer = explore("projection")
    explorer.controls["intercept"].value = 2
    explorer.controls["slope"].value = 0.75
    assert explorer.reading.endswith("is 9.38. It meets the plane at 90°.")


@pytest.mark.slow
def test_a_predictor_that_varies_freely_raises_no_extra_alarms():
    shared, own = lesson16._draws()
    for groups in range(5, 51, 5):
        for rows in (2, 3, 5, 10):
            x = lesson16._predictor(groups, rows, is_shared=False)
            y = np.sqrt(0.9) * shared[:groups] + np.sqrt(0.1) * own[:groups, :rows]
            assert lesson16.false_alarms(x, y)[0] < 0.075, (groups, rows)
