"""The explorer for lesson 16, dependent rows."""

import functools

import numpy as np
from matplotlib.figure import Figure
from scipy.special import ndtri, stdtrit

import helpers as h
from course.answers.numbers import Vector

from .registry import explorer
from .scene import Scene, choice, slider

STUDIES, MOST_GROUPS, MOST_ROWS = 2000, 50, 10
DEALS = 100
PREDICTORS = ["Same for a whole group", "Varies within each group"]


@functools.cache
def _draws() -> tuple[Vector, Vector]:
    """Each group's shared error and each row's own, by group, row and study."""
    rng = np.random.default_rng(16)
    shared = rng.normal(size=(MOST_GROUPS, 1, STUDIES))
    return shared, rng.normal(size=(MOST_GROUPS, MOST_ROWS, STUDIES))


def _predictor(groups: int, rows: int, is_shared: bool) -> Vector:
    """An evenly spaced sample of a normal x, with a line for each group. Its mean is 0."""
    count = groups if is_shared else groups * rows
    rng, values = np.random.default_rng(0), ndtri((np.arange(count) + 0.5) / count)
    if is_shared:
        return np.broadcast_to(rng.permutation(values)[:, None], (groups, rows))

    # Every study has this x. A deal that happened to give groups alike values would act as a
    # partly shared predictor, so take the one whose groups differ by the most typical amount.
    deals = rng.permuted(np.tile(values, (DEALS, 1)), axis=1).reshape(DEALS, groups, rows)
    between = deals.mean(axis=2).var(axis=1)
    return deals[np.argmin(np.abs(between - between.mean()))]


def false_alarms(x: Vector, y: Vector) -> tuple[float, float]:
    """The share of studies in which the ordinary test, and the clustered one, gives a star."""
    groups, n, s_xx = len(x), x.size, (x**2).sum()
    products = np.einsum("gr,grs->gs", x, y)
    means, slopes = y.mean(axis=(0, 1)), products.sum(axis=0) / s_xx

    ss_res = np.einsum("grs,grs->s", y, y) - n * means**2 - s_xx * slopes**2
    ordinary = np.sqrt(ss_res / (n - 2) / s_xx)

    totals = products - np.outer(x.sum(axis=1), means) - np.outer((x**2).sum(axis=1), slopes)
    correction = groups / (groups - 1) * (n - 1) / (n - 2)
    clustered = np.sqrt(correction * (totals**2).sum(axis=0)) / s_xx
    return (
        float(np.mean(np.abs(slopes) > stdtrit(n - 2, 0.975) * ordinary)),
        float(np.mean(np.abs(slopes) > stdtrit(groups - 1, 0.975) * clustered)),
    )


@explorer
def alike_rows(figure: Figure) -> Scene:
    left, right = figure.subplots(1, 2, width_ratios=[5, 3])
    left.set(xlim=(-3.3, 3.3), ylim=(-4, 4), xlabel="x, which has no effect", ylabel="y")
    left.set(title="One study (a group's rows share a colour)")
    points = left.scatter([], [], s=14, alpha=0.75)
    (line,) = left.plot([], [], color=h.FIT)

    bars = right.bar(["Ordinary", "Clustered"], 0, 0.6, color=[h.GUIDE, h.DATA])
    promise = right.axhline(5, color=h.TRUTH, linestyle="--", linewidth=1)
    right.set(ylim=(0, 70), yticks=[0, 5, 20, 40, 60], ylabel="Studies with a star (%)")
    right.set(title=f"False alarms in {STUDIES:,} studies")

    def update(rho: float, rows: int, groups: int, predictor: str) -> str:
        shared, own = _draws()
        x = _predictor(groups, rows, predictor == PREDICTORS[0])
        y = np.sqrt(rho) * shared[:groups] + np.sqrt(1 - rho) * own[:groups, :rows]

        first = y[:, :, 0].ravel()
        points.set_offsets(np.c_[x.ravel(), first])
        points.set_facecolor(np.repeat(np.resize(h.GROUPS, groups), rows).tolist())
        ends = np.array([x.min(), x.max()])
        line.set_data(ends, np.polyval(np.polyfit(x.ravel(), first, 1), ends))

        ordinary, clustered = false_alarms(x, y)
        for bar, share in zip(bars, [ordinary, clustered]):
            bar.set_height(100 * share)
        return (
            f"With {groups} groups of {rows} and a correlation of {rho:.2f} within them, the "
            f"ordinary test gives a false alarm in {ordinary:.1%} of studies, and the clustered "
            f"test in {clustered:.1%}. Both promise 5%."
        )

    return Scene(
        "Grouped points with a fitted line, beside bars of how often the ordinary test and the "
        "clustered test find a slope that is not there.",
        {
            "rho": slider("Correlation in a group", 0.0, 1.0, 0.5, 0.05),
            "rows": slider("Rows in a group", 2, MOST_ROWS, 5),
            "groups": slider("Groups", 5, MOST_GROUPS, MOST_GROUPS, 5),
            "predictor": choice("Predictor", PREDICTORS),
        },
        [points, line, *bars, promise],
        update,
    )
