"""The kinds of lessons 15 to 21, solved again from their printed text by other means."""

import numpy as np
import pytest
import statsmodels.api as sm
from questions.test_first_kinds import fit, numbers, row
from scipy import stats
from sklearn.linear_model import Lasso, Ridge
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.stattools import durbin_watson

from course.questions import bank


def two_valued(n):
    """A predictor with a mean of 0 and a standard deviation of 1."""
    return stats.zscore(np.arange(n) % 2)[:, None]


def hc3_from_a_table(item):
    return fit(row(item, r"$x - \bar x$"), row(item, "Residual $e$")).HC3_se[1]


def weighted_mean_of_readings(item):
    counts, spreads, means = np.transpose([row(item, name) for name in "ABC"])
    return sm.GLS(means, np.ones(3), sigma=np.diag(spreads**2 / counts)).fit().params[0]


def effective_sample_size(item):
    size, clusters, rho = numbers(item.setting)
    correlations = np.where(np.eye(int(size)), 1, rho)
    return clusters / correlations.mean()


def margin_with_clusters(item):
    _, clusters, _, error = numbers(item.setting)
    return stats.t.interval(0.95, clusters - 1, scale=error)[1]


def t_from_copied_rows(item):
    n, copies, _, slope, error = numbers(item.setting)[:5]
    x, y = np.random.default_rng(0).normal(size=(2, int(n)))
    copied = fit(np.tile(x, int(copies)), np.tile(y, int(copies)))
    return slope / error * fit(x, y).tvalues[1] / copied.tvalues[1]


def durbin_watson_from_residuals(item):
    return durbin_watson(row(item, "Residual"))


def width_of_a_conformal_interval(item):
    sizes, level = abs(numbers(item.setting.splitlines()[-1])), numbers(item.question)[0]
    new_rows_place = np.arange(1, len(sizes) + 1) * 100 >= level * (len(sizes) + 1)
    return 2 * np.sort(sizes)[new_rows_place].min()


def change_along_a_bent_line(item):
    knot, x = numbers(item.setting)[1], numbers(item.question)
    intercept, slope, change = numbers(item.setting.splitlines()[-1])
    return np.diff(intercept + slope * x + change * np.maximum(x - knot, 0))[0]


def short_slope_from_the_long(item):
    (long, omitted), delta = row(item, "$y$ on $x$ and $z$"), row(item, "$z$ on $x$")[0]
    x = np.arange(3.0)
    z = delta * x + [1, -2, 1]
    return fit(x, long * x + omitted * z).params[1]


def error_of_a_shrunken_slope(item):
    slope, error, factor = numbers(item.setting)
    return stats.norm(factor * slope - slope, factor * error).moment(2)


def prediction_by_ridge(item):
    n, *_, s_zy, mean, penalty = numbers(item.setting)
    z = two_valued(n)
    ridge = Ridge(alpha=penalty).fit(z, mean + s_zy / n * z[:, 0])
    return ridge.predict([numbers(item.question)])[0]


def slope_by_the_lasso(item):
    n, slope, spread, penalty = numbers(item.setting)
    z = two_valued(n)
    return Lasso(alpha=penalty).fit(z, slope * spread * z[:, 0]).coef_[0]


def coefficient_from_matrices(item):
    return fit(row(item, "$x$"), row(item, "$y$")).params[int("slope" in item.question)]


def p_after_bonferroni(item):
    groups, p = numbers(item.setting)
    tests = len(np.triu_indices(int(groups), 1)[0])
    return multipletests([p] * tests, method="bonferroni")[1][0]


@pytest.mark.parametrize(
    ("solve", "share"),
    [
        (hc3_from_a_table, 0.08),  # the residuals and leverages are printed with few digits
        (weighted_mean_of_readings, 1e-9),
        (effective_sample_size, 1e-9),
        (margin_with_clusters, 1e-3),  # the table of t has three decimals
        (t_from_copied_rows, 1e-9),
        (durbin_watson_from_residuals, 1e-9),
        (width_of_a_conformal_interval, 1e-9),
        (change_along_a_bent_line, 1e-9),
        (short_slope_from_the_long, 1e-9),
        (error_of_a_shrunken_slope, 1e-9),
        (prediction_by_ridge, 1e-9),
        (slope_by_the_lasso, 1e-9),
        (coefficient_from_matrices, 1e-9),
        (p_after_bonferroni, 1e-9),
    ],
)
def test_another_method_gives_the_same_answer(solve, share):
    for seed in range(20):
        item = bank.find(solve.__name__).pose(seed)
        assert item.key.value == pytest.approx(solve(item), rel=share)


def test_a_weighted_mean_that_ignores_the_counts_is_never_accepted():
    for seed in range(50):
        item = bank.find("weighted_mean_of_readings").pose(seed)
        _, spreads, means = np.transpose([row(item, name) for name in "ABC"])
        assert item.key.judge(np.average(means, weights=spreads**-2.0)).outcome != "right"
