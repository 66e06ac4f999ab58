"""Explorers for lesson 4, residual plots."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy import stats

import helpers as h
from course.keys.line import least_squares
from course.keys.residuals import cooks_distances, leverages, standardized_residuals
from course.keys.uncertainty import line_residuals
from course.samples import children

from .registry import explorer
from .scene import Scene, checkbox, choice, slider


def _dots(ax: Axes, colour: str) -> Line2D:
    return ax.plot([], [], "o", color=colour, alpha=0.7, markersize=4, markeredgewidth=0)[0]


@explorer
def assumptions(figure: Figure) -> Scene:
    figure.set_size_inches(8, 3.1)
    data, against_fitted, qq = figure.subplots(1, 3)
    n = 100
    x, noise = np.linspace(0, 10, n), np.random.default_rng(4).normal(size=n)
    quantiles = stats.norm.ppf((np.arange(n) + 0.5) / n)

    data.set(xlim=(-0.5, 10.5), ylim=(-3, 34), xlabel="x", ylabel="y", title="The data")
    against_fitted.set(xlim=(-1, 25), ylim=(-9, 15), xlabel="Fitted value", ylabel="Residual")
    against_fitted.set_title("Residuals against fitted")
    against_fitted.axhline(0, color=h.GUIDE, linewidth=1)
    qq.set(xlim=(-3, 3), ylim=(-5, 7.5), title="Q-Q plot")
    qq.set(xlabel="Normal quantile", ylabel="Standardized residual")
    qq.axline((0, 0), slope=1, color=h.GUIDE, linewidth=1)
    points = _dots(data, h.DATA)
    residuals, ordered = _dots(against_fitted, h.RESIDUAL), _dots(qq, h.RESIDUAL)
    (line,) = data.plot([], [], color=h.FIT)

    def update(bend: float, fan: float, skew: float, outlier: float) -> str:
        errors = stats.zscore(np.expm1(0.8 * skew * noise) if skew else noise)
        errors *= 1.4 * (1 + 0.9 * fan * (x - 5) / 5)
        if outlier:
            # Measured from the highest of the rest, so that even the smallest push shows.
            errors[n // 2] = errors.max() + 1.5 + 3 * outlier
        y = 2 + 2 * x + 0.3 * bend * ((x - 5) ** 2 - 8.5) + errors
        e = line_residuals(x, y)
        points.set_data(x, y)
        line.set_data(x, y - e)
        residuals.set_data(y - e, e)
        ordered.set_data(quantiles, np.sort(standardized_residuals(x, y)))
        faults = {
            "The truth is curved: look for a U in the middle panel.": bend,
            "The spread grows with x: look for a wedge in the middle panel.": fan,
            "The errors are skewed: look for a bow in the Q-Q plot.": skew,
            "One point is pushed up: look for it alone at the top of the Q-Q plot.": outlier,
        }
        return " ".join(text for text, size in faults.items() if size) or "Every assumption holds."

    return Scene(
        "Simulated data with a fitted line, their residual plot and their Q-Q plot.",
        {
            "bend": slider("Bend", 0, 1, 0, 0.1),
            "fan": slider("Fan", 0, 1, 0, 0.1),
            "skew": slider("Skew", 0, 1, 1, 0.1),
            "outlier": slider("Outlier", 0, 1, 0, 0.1),
        },
        [points, line, residuals, ordered],
        update,
    )


@explorer
def leverage(figure: Figure) -> Scene:
    ax = figure.subplots()
    others_x, ends = np.linspace(1, 9, 15), np.array([0.0, 26.0])
    others_y = 2 + 0.5 * others_x + np.random.default_rng(4).normal(0, 0.8, 15)
    intercept, slope = least_squares(others_x, others_y)

    ax.set(xlim=ends, ylim=(-7, 25), xlabel="x", ylabel="y")
    ax.plot(others_x, others_y, "o", color=h.DATA)
    ax.plot(ends, intercept + slope * ends, "--", color=h.GUIDE, label="Line without the diamond")
    (line,) = ax.plot([], [], color=h.FIT, label="Line with it")
    (stroke,) = ax.plot([], [], color=h.RESIDUAL, label="Its residual")
    (point,) = ax.plot([], [], "D", color=h.TRUTH, markersize=8)
    ax.legend(loc="upper left")

    def update(place: float, gap: float) -> str:
        x, y = np.append(others_x, place), np.append(others_y, intercept + slope * place + gap)
        new_intercept, new_slope = least_squares(x, y)
        residual = line_residuals(x, y)[-1]
        line.set_data(ends, new_intercept + new_slope * ends)
        stroke.set_data([place, place], [y[-1], y[-1] - residual])
        point.set_data([place], [y[-1]])
        return (
            f"The slope is {slope:.2f} without the diamond and {new_slope:z.2f} with it. Its "
            f"leverage is {leverages(x)[-1]:.2f}, its residual {residual:z.1f} and its "
            f"Cook's distance {cooks_distances(x, y)[-1]:.2f}."
        )

    return Scene(
        "A cloud of points and one movable point, with the lines fitted with it and without it.",
        {
            "place": slider("Its x", 1, 25, 22, 0.5),
            "gap": slider("Off the dashed line", -8, 8, -8, 0.5),
        },
        [line, stroke, point],
        update,
    )


@explorer
def lineup(figure: Figure) -> Scene:
    cars, engel = h.load("cars"), h.load("engel")
    tables = {
        "Cars": cars[["horsepower", "mpg"]].to_numpy(float),
        "Households": engel[["income", "foodexp"]].to_numpy(float),
        "Sons": children("M")[["father", "height"]].to_numpy(float),
    }
    figure.set_size_inches(8, 4.2)
    figure.supxlabel("Fitted value", size=10)
    figure.supylabel("Residual", size=10)
    panels = figure.subplots(2, 4).ravel()
    for number, ax in enumerate(panels, start=1):
        ax.set(xlim=(-0.05, 1.05), ylim=(-1.1, 1.1), xticks=[], yticks=[], title=str(number))
        ax.axhline(0, color=h.GUIDE, linewidth=1)
    clouds = [_dots(ax, h.RESIDUAL) for ax in panels]

    def update(data: str, n: int, deal: int, reveal: bool) -> str:
        rng = np.random.default_rng([deal, n, list(tables).index(data)])
        real = rng.integers(len(panels))
        x, y = rng.permutation(tables[data])[:n].T
        outcomes = rng.normal(size=(len(panels), n))
        outcomes[real] = y
        residuals = np.array([line_residuals(x, outcome) for outcome in outcomes])
        # One spread for all, so that only a pattern can give the real panel away.
        residuals /= residuals.std(axis=1, keepdims=True)
        fitted = least_squares(x, y)[1] * x
        across = (fitted - fitted.min()) / np.ptp(fitted)
        for panel, (cloud, e) in enumerate(zip(clouds, residuals / np.abs(residuals).max())):
            cloud.set_data(across, e)
            cloud.set_color(h.GUIDE if reveal and panel != real else h.RESIDUAL)
        if reveal:
            return f"The real residuals are in panel {real + 1}."
        return "One panel is real, and seven are simulated. Choose one, then select Reveal."

    return Scene(
        "Eight plots of residuals against fitted values. One is real, and seven are simulated "
        "from a model whose assumptions hold.",
        {
            "data": choice("Data", list(tables)),
            "n": slider("Number of rows", 15, 120, 80, 5),
            "deal": slider("Line-up", 1, 30, 1),
            "reveal": checkbox("Reveal"),
        },
        clouds,
        update,
    )
