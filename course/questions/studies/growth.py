"""The size of abalone against their age: a curve that levels off, and resamples of it."""

import numpy as np
from scipy import stats
from scipy.interpolate import CubicSpline

from course.answers import Key, Number
from course.answers.numbers import Vector
from course.keys.adjusted import regress
from course.keys.curves import lack_of_fit_key, later_slope_key
from course.keys.line import least_squares
from course.keys.resampling import (
    DIVIDED_BY_ROOT_B,
    RESAMPLES,
    conformal_key,
    resampled_estimates,
)
from course.keys.uncertainty import slope_error, squared_deviations

from ..draw import Draw, population
from ..tasks import Follows, Study, Task, Variant
from .common import clear_of, either, slips_stand_apart, ss_residual

MILLIMETRES = 200  # in one unit of the data set
TRAINING = 80  # rows, before the calibration rows


def draw(dice: Draw) -> Variant | None:
    y, n = dice.one(["length", "diameter"]), dice.whole(130, 150)
    rows = dice.rows(population("abalone"), n)
    data = rows[["rings"]].assign(**{y: (MILLIMETRES * rows[y]).round(1)})
    choices = {"x": "rings", "y": y, "far": int(rows["rings"].max()) + 12}
    choices |= {"young": dice.whole(5, 7), "old": dice.whole(12, 14), "level": dice.one([80, 90])}
    if not _suits_the_line_and_the_spline(Variant(data, **choices)):
        return None
    variants = (Variant(data, **choices, knot=knot) for knot in [7, *dice.some([8, 9, 10], 3)])
    return next(filter(_suits_the_bend, variants), None)


def _suits_the_line_and_the_spline(v: Variant) -> bool:
    intercept, slope = least_squares(v.x, v.y)
    # The bootstrap's standard error is close to HC0, which needs no random numbers.
    spread = regress(v.x, v.y).HC0_se[1]
    spread_when_drawn_apart = v.y.std() / v.x.std() / np.sqrt(v["n"])
    return bool(
        spread > 1.15 * slope_error(v.x, v.y)
        and clear_of(spread_when_drawn_apart, spread, 0.08)
        and v.x.min() <= v["young"]
        and v["level"] * (v["n"] - TRAINING + 1) % 100 != 0
        and intercept + slope * v["far"] > 1.1 * v.y.max()
        and _lack_of_fit_p(v, v.x[:, None]) < 0.001
        and slips_stand_apart(_gain(v))
    )


def _suits_the_bend(v: Variant) -> bool:
    if (v.x < v["knot"]).sum() < 18:  # or some resample might have no first piece
        return False
    t, p = _later_t(v), _lack_of_fit_p(v, _bent(v))
    return bool(
        (p < 0.02 or p > 0.15)
        and (t > 2.8 or abs(t) < 1.2)
        and abs(_later_slope(v).value) > 0.1
        and slips_stand_apart(_conformal(v))
    )


def _bent(v: Variant) -> Vector:
    return np.column_stack([v.x, np.maximum(v.x - v["knot"], 0)])


def _bootstrap_error(v: Variant) -> Number:
    slopes = resampled_estimates(v.x, v.y)[:, 1]
    error = slopes.std(ddof=1)
    return Number(
        error,
        {
            DIVIDED_BY_ROOT_B: error / np.sqrt(RESAMPLES),
            "That is about the ordinary standard error, from the formula.": slope_error(v.x, v.y),
            "That is the mean of the slopes. The standard error is their spread.": slopes.mean(),
        },
        within=0.06 * error,  # other resamples are as good
    )


def _pure_error(v: Variant) -> tuple[float, int]:
    """The scatter among abalone with the same rings, and the number of different counts."""
    counts, level = np.unique(v.x, return_inverse=True)
    means = np.bincount(level, v.y) / np.bincount(level)
    return squared_deviations(v.y - means[level]), len(counts)


def _lack_of_fit(v: Variant, columns: Vector) -> Number:
    pure, levels = _pure_error(v)
    return lack_of_fit_key(ss_residual(v, columns), pure, v["n"], levels, columns.shape[1] + 1)


def _lack_of_fit_p(v: Variant, columns: Vector) -> float:
    levels = _pure_error(v)[1]
    f = _lack_of_fit(v, columns).value
    return float(stats.f.sf(f, levels - columns.shape[1] - 1, v["n"] - levels))


def _later_slope(v: Variant) -> Number:
    return later_slope_key(*regress(_bent(v), v.y).params[1:])


def _later_t(v: Variant) -> float:
    """The later slope over a standard error that is close to the bootstrap's."""
    bent = regress(_bent(v), v.y)
    return float(bent.params[1:].sum() / np.sqrt(bent.cov_HC0[1:, 1:].sum()))


def _diagnosis(v: Variant) -> Key:
    return either(
        _lack_of_fit_p(v, _bent(v)) < 0.05,
        "Compare the bent line with a separate level for each number of rings, by an F test.",
        c="A test can fail to find fault with a shape. It cannot show that shape to be true.",
        d="R² cannot fall when a column is added, so its rise says nothing of lack of fit.",
    )


def _ratio_interval(v: Variant) -> Number:
    _, first, change = resampled_estimates(_bent(v), v.y).T
    ratios = (first + change) / first
    ends = np.quantile(ratios, [0.025, 0.975])
    return Number(
        ends,
        {
            "That has the change of slope on top. Add the first slope to it.": ends - 1,
            "That is the interval for the later slope itself. Divide within each resample.": (
                np.quantile(first + change, [0.025, 0.975])
            ),
            DIVIDED_BY_ROOT_B: ratios.mean() + (ends - ratios.mean()) / np.sqrt(RESAMPLES),
        },
        within=0.3 * ratios.std(),  # other resamples are as good
    )


def _reading(v: Variant) -> Key:
    return either(
        _later_t(v) > 2,
        "A ratio of 0 means a level second piece. See whether your interval holds 0.",
        c="An interval that holds 0 holds other values too. It cannot show a slope of 0.",
        d="More resamples make the ends steadier, and no closer. That takes more abalone.",
    )


def _spline_gain(v: Variant, df: int) -> float:
    """The rise from the young count of rings to the old, along a natural spline."""
    knots = np.quantile(np.unique(v.x), np.linspace(0, 1, df + 1))
    basis = CubicSpline(knots, np.eye(df + 1), bc_type="natural")
    young, old = basis([v["young"], v["old"]]) @ np.linalg.lstsq(basis(v.x), v.y)[0]
    return float(old - young)


def _gain(v: Variant) -> Number:
    straight = least_squares(v.x, v.y)[1] * (v["old"] - v["young"])
    return Number(
        _spline_gain(v, 4),
        {
            "That is from a straight line. Use the spline.": straight,
            "That is from a spline with `df=2`.": _spline_gain(v, 2),
        },
    )


def _conformal(v: Variant) -> Number:
    columns = _bent(v)
    intercept, *slopes = regress(columns[:TRAINING], v.y[:TRAINING]).params
    return conformal_key((v.y - intercept - columns @ slopes)[TRAINING:], v["level"])


def _reply(v: Variant) -> str:
    intercept, slope = least_squares(v.x, v.y)
    first = regress(_bent(v), v.y).params[1]
    return (
        "The straight line has the wrong shape: against a level for each number of rings, its "
        f"lack of fit gives F = {_lack_of_fit(v, v.x[:, None]).value:.1f}, with p below 0.001. "
        f"The {v['y']} rises steeply among the young and then flattens, from {first:.1f} mm a ring "
        f"to {_later_slope(v).value:.1f} in the bent line. "
        f"The bootstrap's standard error of {_bootstrap_error(v).value:.2f} says only how much the "
        "straight slope varies between samples, and every resample shares the wrong shape. "
        f"Also, my oldest abalone has {v.x.max():.0f} rings, so {v['far']} is far beyond the data. "
        f"There the line gives {intercept + slope * v['far']:.0f} mm, though the largest that I "
        f"have is {v.y.max():.0f}. "
        "I would use a spline within the range of the data, and trust no curve beyond it."
    )


TASKS = [
    Task(
        id="q1",
        name="bootstrap_error",
        title="A bootstrap standard error",
        lesson=17,
        prompt="Fit the straight line `{{y}} ~ rings`. What is the bootstrap standard error of "
        "its slope? Use `h.bootstrap` with its default resamples.",
        variable="bootstrap_se",
        key=_bootstrap_error,
        solution="""
            line = h.fit("{{y}} ~ rings", data)
            bootstrap_se = h.bootstrap(line)["rings"].std()
        """,
    ),
    Task(
        id="q2",
        name="lack_of_fit",
        after="q1",
        title="Lack of fit",
        lesson=18,
        prompt="Many abalone have the same number of rings. What is the F statistic for lack of "
        "fit of that straight line?",
        variable="f",
        key=lambda v: _lack_of_fit(v, v.x[:, None]),
        solution="""
            separate = h.fit("{{y}} ~ C(rings, Treatment(9))", data)
            f = h.compare(line, separate)["f"]
        """,
    ),
    Task(
        id="q3",
        name="later_slope",
        title="A line with a bend",
        lesson=18,
        prompt="Fit `{{y}}` on `rings` as two straight pieces that meet at {{knot}} rings. What "
        "is the slope beyond the knot, in millimetres a ring?",
        variable="later_slope",
        key=_later_slope,
        solution="""
            with_bend = data.assign(beyond=np.maximum(data["rings"] - {{knot}}, 0))
            bent = h.fit("{{y}} ~ rings + beyond", with_bend)
            later_slope = bent.params["rings"] + bent.params["beyond"]
        """,
    ),
    Task(
        id="q4",
        name="diagnosis",
        after="q3",
        title="Diagnose the bent line",
        lesson=18,
        prompt="Test that bent line for lack of fit, at the 5% level. What do you conclude?",
        form="letter",
        variable="diagnosis",
        options=[
            "The means stray from it by more than chance explains, so its shape is wrong.",
            "The means stray from it no more than chance could explain, so it may serve.",
            "The means stray from it so little that it is shown to be the true shape.",
            "Its R² is higher than the straight line's, so it can have no lack of fit.",
        ],
        key=_diagnosis,
        solution="""
            p = h.compare(bent, separate)["p_value"]
            diagnosis = "{{a}}" if p < 0.05 else "{{b}}"
        """,
    ),
    Task(
        id="q5",
        name="ratio_interval",
        after="q3",
        title="An interval with no formula",
        lesson=17,
        prompt="Divide the bent line's slope beyond the knot by its slope before the knot. What "
        "is the 95% percentile interval for that ratio? Use `h.bootstrap` with its default "
        "resamples.",
        form="interval",
        variable="interval",
        key=_ratio_interval,
        solution="""
            estimates = h.bootstrap(bent)
            ratios = (estimates["rings"] + estimates["beyond"]) / estimates["rings"]
            interval = ratios.quantile([0.025, 0.975]).tolist()
        """,
    ),
    Task(
        id="q6",
        name="reading",
        after="q5",
        title="Reading that interval",
        lesson=17,
        prompt="What does your interval say about the second piece of the best-fitting bent line?",
        form="letter",
        variable="reading",
        options=[
            "It still rises, though more slowly than the first piece does.",
            "It could be rising, level or falling, for all that we can tell.",
            "It is exactly level, so there is no growth beyond the knot.",
            "Its slope could be found exactly, by taking more resamples.",
        ],
        key=_reading,
        follows=[Follows(["q5"], lambda v, ends: "a" if min(ends) > 0 else "b")],
        solution='reading = "{{a}}" if interval[0] > 0 else "{{b}}"',
    ),
    Task(
        id="q7",
        name="conformal_margin",
        after="q3",
        title="A conformal margin",
        lesson=17,
        prompt=f"Refit the bent line to the first {TRAINING} rows, and use all the others as "
        "calibration rows. What is the margin of the {{level}}% split conformal interval, in "
        "millimetres to each side?",
        variable="margin",
        key=_conformal,
        solution=f"""
            training, calibration = with_bend[:{TRAINING}], with_bend[{TRAINING}:]
            refitted = h.fit("{{{{y}}}} ~ rings + beyond", training)
            sizes = np.sort(abs(calibration["{{{{y}}}}"] - refitted.predict(calibration)))
            position = int(np.ceil({{{{level}}}} / 100 * (len(sizes) + 1)))
            margin = sizes[position - 1]
        """,
    ),
    Task(
        id="q8",
        name="spline_gain",
        title="Reading a spline",
        lesson=18,
        prompt="With all the rows, fit `{{y}}` on a natural spline in `rings` with `df=4`, as "
        "lesson 18 does. By how many millimetres does it rise from {{young}} rings to {{old}}?",
        variable="gain",
        key=_gain,
        solution="""
            spline = h.fit("{{y}} ~ cr(rings, df=4, constraints='center')", data)
            young, old = h.predict(spline, dict(rings=[{{young}}, {{old}}]))["fit"]
            gain = old - young
        """,
    ),
    Task(
        id="q9",
        name="plot",
        after="q8",
        title="Three shapes",
        lesson=18,
        prompt="Plot `{{y}}` against `rings`. Add the straight line, the spline and a polynomial "
        "of degree 5, each drawn as far as {{far}} rings. Keep the points easy to see, and say "
        "which curve is which.",
        form="plot",
        points=3,
        variable="ax",
        guide="""
            - 1: the points, with labelled axes, and a vertical range that the polynomial has not
              taken over.
            - 1: three smooth curves, drawn on a grid that runs past the data to {{far}} rings.
            - 1: a legend or labels that tell the curves apart.
        """,
        solution="""
            grid = pd.DataFrame(dict(rings=np.linspace(data["rings"].min(), {{far}}, 200)))
            fig, ax = plt.subplots()
            ax.scatter(data["rings"], data["{{y}}"], color=h.GUIDE, alpha=0.4)
            for name, degree in [("Straight line", 1), ("Degree 5", 5)]:
                polynomial = np.polynomial.Polynomial.fit(data["rings"], data["{{y}}"], degree)
                ax.plot(grid["rings"], polynomial(grid["rings"]), label=name)
            ax.plot(grid["rings"], spline.predict(grid), "--", label="Natural spline")
            ax.set(xlabel="Rings", ylabel="Shell's {{y}} (mm)", ylim=(0, 220))
            ax.legend(loc="upper left")
        """,
    ),
    Task(
        id="q10",
        name="explanation",
        title="Diagnose a colleague's model",
        lesson=18,
        prompt="A colleague uses `{{y}} ~ rings` to predict the size of an abalone with {{far}} "
        'rings, and says, "The bootstrap assumes nothing, and its standard error is small, so '
        'this prediction is safe." Diagnose that in five or six sentences, with numbers from '
        "your sample.",
        form="text",
        points=3,
        variable="reply",
        guide="""
            - 1: the line has the wrong shape, with evidence such as the test for lack of fit.
            - 1: the bootstrap measures variation between samples, and cannot see a fault that
              every resample shares.
            - 1: {{far}} rings is beyond the data, where a spline cannot be trusted either.
        """,
        example=_reply,
    ),
]

STUDY = Study(
    seed=8,
    story="""
        You have {{n}} abalone, a kind of shellfish, in random order. Each was measured once.
        `{{y}}` is that of the shell, in millimetres. A shell gains about one of its `rings` a
        year, so they measure its age.
    """,
    draw=draw,
    tasks=TASKS,
)
