"""What a fireplace adds to a house: confounding, ridge regression and the matrix formulas."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from course.answers import Choice, Key, Number
from course.answers.numbers import Vector
from course.keys.adjusted import regress
from course.keys.causes import DELTA_REVERSED, EVERYTHING_FIXED, SIGN_OF_BIAS
from course.keys.line import least_squares
from course.keys.matrices import NO_ONES, contrast_error_key
from course.keys.penalties import (
    PENALISED_INTERCEPT,
    SCALED_BEFORE_SPLIT,
    UNSCALED,
    path_rmse,
    ridge_path,
    standardised,
)

from ..draw import Draw, population
from ..tasks import Follows, Study, Task, Variant
from .common import clear_of, either, slips_stand_apart

AS_RECORDED = ["basement_area", "garage_cars", "year_built", "year_remodelled", "rooms", "bedrooms"]
PREDICTORS = ["fireplace", "log_area", "log_lot", *AS_RECORDED]
TRAINING = 25  # rows, before the test rows


@cache
def _houses() -> pd.DataFrame:
    sales = population("ames", "sale_condition == 'Normal'")
    logs = np.log(sales[["price", "living_area", "lot_area"]]).round(4)
    logs.columns = ["log_price", "log_area", "log_lot"]
    houses = logs.join(sales[AS_RECORDED]).assign(fireplace=(sales["fireplaces"] > 0).astype(int))
    return houses[["log_price", *PREDICTORS]]


def draw(dice: Draw) -> Variant | None:
    v = Variant(
        dice.rows(_houses(), dice.whole(130, 160)),
        x="fireplace",
        y="log_price",
        penalty=dice.one([3, 5, 10, 60, 100]),
        at=dice.one([1200, 1400, 1600, 1800]),
    )
    short, (_, long, _) = regress(v.x, v.y), _long(v).params
    slope, error = _ridge_slope(v), _test_error(v)
    fair = (
        np.linalg.matrix_rank(_scaled(v)[:TRAINING]) == len(PREDICTORS)
        and short.tvalues[1] > 4
        and 0.02 < long < 0.6 * short.params[1]
        and _everything(v).params[1] < 0.5 * short.params[1]
        and slope.value > 0.015
        and slips_stand_apart(slope)
        and clear_of(error.value, _rmse(v, 0), 0.05)
        and clear_of(error.value, _rmse(v, v["penalty"], slice(TRAINING)), 0.05)
    )
    return v if fair else None


def _long(v: Variant) -> Any:
    return regress(v.columns(["fireplace", "log_area"]), v.y)


def _everything(v: Variant) -> Any:
    return regress(v.columns(PREDICTORS), v.y)


def _delta(v: Variant) -> Number:
    area = v.column("log_area")
    return Number(
        least_squares(v.x, area)[1],
        {
            DELTA_REVERSED: least_squares(area, v.x)[1],
            "That is the slope of `log_area` in the long model. δ does not involve the price.": (
                _long(v).params[2]
            ),
            "That is the correlation. δ is a slope.": np.corrcoef(v.x, area)[0, 1],
        },
    )


def _bias(v: Variant) -> Number:
    _, long, omitted = _long(v).params
    bias = omitted * _delta(v).value
    return Number(
        bias,
        {
            SIGN_OF_BIAS: -bias,
            "That is the short slope itself. Give only the change.": long + bias,
            "That takes the slope of `log_area` from a model without `fireplace`. Use the long "
            "model's.": least_squares(v.column("log_area"), v.y)[1] * _delta(v).value,
        },
    )


def _what_to_hold_fixed(v: Variant) -> Key:
    return Choice(
        "a",
        b=EVERYTHING_FIXED,
        c="The valuation is a result of the fireplace, and carries its effect on the price. How "
        "well a variable predicts says nothing of its role.",
        d="Any cause of both the fireplace and the price confounds the slope, whether or not it is "
        "a part of the house.",
    )


def _scaled(v: Variant) -> Vector:
    """Every row's predictors, on the training rows' scale."""
    X = v.columns(PREDICTORS)
    return standardised(X, X[:TRAINING])


def _slopes(v: Variant, columns: Vector, penalty: float) -> Vector:
    training = columns[:TRAINING]
    return ridge_path(training - training.mean(axis=0), v.y[:TRAINING], np.array([penalty]))


def _ridge_slope(v: Variant) -> Number:
    X = v.columns(PREDICTORS)

    def slope(columns: Vector, penalty: float = v["penalty"]) -> float:
        return float(_slopes(v, columns, penalty)[PREDICTORS.index("log_area"), 0])

    return Number(
        slope(_scaled(v)),
        {
            UNSCALED: slope(X),
            SCALED_BEFORE_SPLIT: slope(standardised(X, X)),
            "That is the slope of least squares, with no penalty.": slope(_scaled(v), 0),
        },
    )


def _rmse(
    v: Variant, penalty: float, rows: slice = slice(TRAINING, None), shrinkage: float = 1
) -> float:
    """Ridge's error on these rows. `shrinkage` multiplies the intercept."""
    Z, intercept = _scaled(v), shrinkage * v.y[:TRAINING].mean()
    return float(path_rmse(_slopes(v, Z, penalty), intercept, Z[rows], v.y[rows])[0])


def _test_error(v: Variant) -> Number:
    penalty = v["penalty"]
    return Number(
        _rmse(v, penalty),
        {
            PENALISED_INTERCEPT: _rmse(v, penalty, shrinkage=TRAINING / (TRAINING + penalty)),
            "That is the error on the training rows. Score the other houses.": (
                _rmse(v, penalty, slice(TRAINING))
            ),
            "That is the mean squared error. Take its root.": _rmse(v, penalty) ** 2,
            "That is the error of least squares, with no penalty.": _rmse(v, 0),
        },
    )


def _diagnosis(v: Variant) -> Key:
    return either(
        _rmse(v, v["penalty"]) < _rmse(v, 0),
        "Score both models on the test rows. A penalty can be too heavy as well as helpful.",
        c="Least squares has the smallest SS_res on the rows that it was fitted to. No penalty can "
        "beat it there.",
        d="A penalty never lowers the error on the training rows, so those cannot judge it.",
    )


def _gap_error(v: Variant) -> Number:
    area = v.column("log_area")
    covariance = regress(np.c_[v.x, area, v.x * area], v.y).cov_params()
    key = contrast_error_key([0, 1, 0, np.log(v["at"])], covariance)
    alone = "That is for the coefficient of `fireplace` alone, which is the gap at a log area of 0."
    return Number(key.value, {**key.mistakes, alone: np.sqrt(covariance[1, 1])})


def _largest_leverage(v: Variant) -> Number:
    X = _long(v).model.exog

    def largest(columns: Vector) -> float:
        return float(np.diag(columns @ np.linalg.pinv(columns)).max())

    return Number(
        largest(X),
        {
            NO_ONES: largest(X[:, 1:]),
            "That is the mean of the leverages. Give the largest.": X.shape[1] / len(X),
            "That is the sum of the leverages. Give the largest.": float(X.shape[1]),
        },
    )


def _reply(v: Variant) -> str:
    short, long = 100 * np.expm1([least_squares(v.x, v.y)[1], _long(v).params[1]])
    fullest = _everything(v).get_robustcov_results("HC3")
    estimate, lower, upper = 100 * np.expm1([fullest.params[1], *fullest.conf_int()[1]])
    groups = [np.exp(v.column("log_area")[v.x == has]) for has in (0, 1)]
    smallest, largest = max(map(min, groups)), min(map(max, groups))
    return (
        f"Houses with a fireplace sold for typically {short:.0f}% more, but they are also larger, "
        "so size is a confounder. "
        f"With the area held fixed the gap is {long:.0f}%, and with all the other columns it is "
        f"{estimate:.1f}%, with a robust 95% interval of {lower:.1f}% to {upper:.1f}%. "
        f"The two kinds of house overlap only from about {round(smallest, -1):.0f} to "
        f"{round(largest, -1):.0f} square feet, and outside that the comparison rests on the "
        "model's shape. "
        "Nobody assigned the fireplaces by chance, and we have no measure of the quality of "
        "building. "
        "If better houses more often have a fireplace and also sell for more, even the adjusted "
        "gap is too high. "
        f"So these sales give no reason to expect {short:.0f}% from adding one."
    )


TASKS = [
    Task(
        id="q1",
        name="delta",
        title="What comes with a fireplace",
        lesson=19,
        prompt="The short model is `log_price ~ fireplace`, and the long model adds `log_area`. "
        "What is δ in the omitted-variable formula for the slope of `fireplace`?",
        variable="delta",
        key=_delta,
        solution='delta = h.fit("log_area ~ fireplace", data).params["fireplace"]',
    ),
    Task(
        id="q2",
        name="bias",
        after="q1",
        title="The omitted variable's part",
        lesson=19,
        prompt="By that formula, how much does leaving out `log_area` add to the slope of "
        "`fireplace`? A fall is negative.",
        variable="added",
        key=_bias,
        follows=[Follows(["q1"], lambda v, delta: _long(v).params[2] * delta)],
        solution="""
            long = h.fit("log_price ~ fireplace + log_area", data)
            added = long.params["log_area"] * delta
        """,
    ),
    Task(
        id="q3",
        name="what_to_hold_fixed",
        title="What to hold fixed",
        lesson=19,
        prompt="You want the total effect on the price of building a house with a fireplace. "
        "Suppose that you also had the wealth of the district before it was built, its "
        "builder's reputation at that time, and the valuation that an agent made on seeing it "
        "finished. Each predicts the price. Which should be held fixed, along with its size?",
        form="letter",
        variable="choice",
        options=[
            "The wealth and the reputation, since they may sway the choice.",
            "All three of them, since each one helps to predict the price.",
            "The valuation alone, since it predicts the price most closely.",
            "None of the three, since none is a part of the house itself.",
        ],
        key=_what_to_hold_fixed,
        solution="""
            # The first two came before the fireplace. The valuation is a result of it.
            choice = "{{a}}"
        """,
    ),
    Task(
        id="q4",
        name="ridge_slope",
        title="A ridge slope",
        lesson=20,
        prompt=f"Take the first {TRAINING} rows as training rows, and the rest as test rows. Fit "
        "ridge regression of `log_price` on all nine other columns, standardised as "
        "`StandardScaler` does it, with λ = {{penalty}}. What is the slope of `log_area`, for one "
        "standard deviation?",
        variable="ridge_slope",
        key=_ridge_slope,
        solution=f"""
            from sklearn.linear_model import LinearRegression, Ridge
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            X, y = data.drop(columns="log_price"), data["log_price"]
            ridge = make_pipeline(StandardScaler(), Ridge(alpha={{{{penalty}}}}))
            ridge.fit(X[:{TRAINING}], y[:{TRAINING}])
            ridge_slope = ridge[-1].coef_[X.columns.get_loc("log_area")]
        """,
    ),
    Task(
        id="q5",
        name="test_error",
        after="q4",
        title="Its error on new houses",
        lesson=20,
        prompt="What is that model's RMSE on the test rows?",
        variable="ridge_rmse",
        key=_test_error,
        solution=f"ridge_rmse = np.sqrt(((y - ridge.predict(X))[{TRAINING}:] ** 2).mean())",
    ),
    Task(
        id="q6",
        name="diagnosis",
        after="q5",
        title="Diagnose the penalty",
        lesson=20,
        prompt="Fit least squares to the same training rows and columns. Compared with it, how "
        "does your ridge regression do?",
        form="letter",
        variable="diagnosis",
        options=[
            "Worse on the training rows and better on the test rows: the penalty paid.",
            "Worse on the training rows and on the test rows: the penalty did not pay.",
            "Better on the training rows and on the test rows: the penalty paid twice.",
            "Better on the training rows and worse on the test rows: it has overfitted.",
        ],
        key=_diagnosis,
        follows=[Follows(["q5"], lambda v, rmse: "a" if rmse < _rmse(v, 0) else "b")],
        solution=f"""
            plain = LinearRegression().fit(X[:{TRAINING}], y[:{TRAINING}])
            plain_rmse = np.sqrt(((y - plain.predict(X))[{TRAINING}:] ** 2).mean())
            diagnosis = "{{{{a}}}}" if ridge_rmse < plain_rmse else "{{{{b}}}}"
        """,
    ),
    Task(
        id="q7",
        name="largest_leverage",
        title="The hat matrix",
        lesson=21,
        prompt="With all {{n}} rows, build the design matrix of "
        "`log_price ~ fireplace + log_area`. What is the largest entry on the diagonal of its hat "
        "matrix?",
        variable="leverage",
        key=_largest_leverage,
        solution="""
            design = np.column_stack([np.ones(len(data)), data["fireplace"], data["log_area"]])
            hat = design @ np.linalg.inv(design.T @ design) @ design.T
            leverage = np.diag(hat).max()
        """,
    ),
    Task(
        id="q8",
        name="contrast_error",
        title="A contrast",
        lesson=21,
        prompt="Fit `log_price ~ fireplace * log_area` to all the rows. It gives a gap in "
        "`log_price` between houses with and without a fireplace, at an area of {{at}} square "
        "feet. What is the ordinary standard error of that gap?",
        variable="gap_se",
        key=_gap_error,
        solution="""
            two_lines = h.fit("log_price ~ fireplace * log_area", data)
            c = np.array([0, 1, 0, np.log({{at}})])
            gap_se = np.sqrt(c @ two_lines.cov_params() @ c)
        """,
    ),
    Task(
        id="q9",
        name="plot",
        title="Overlap",
        lesson=19,
        prompt="Draw a plot that shows how far the houses with and without a fireplace overlap "
        "in `log_area`, and how their prices compare where they do.",
        form="plot",
        points=3,
        variable="ax",
        guide="""
            - 1: `log_price` against `log_area`, with a point for every house.
            - 1: the two groups told apart on the same axes, or on axes with the same scales.
            - 1: labelled axes, and a legend or titles that say which group is which.
        """,
        solution="""
            fig, ax = plt.subplots()
            for value, label, marker in [(0, "No fireplace", "o"), (1, "Fireplace", "^")]:
                group = data[data["fireplace"] == value]
                ax.plot(group["log_area"], group["log_price"], marker, alpha=0.6, label=label)
            ax.set(xlabel="Log of the area in square feet", ylabel="Log of the price in dollars")
            ax.legend()
        """,
    ),
    Task(
        id="q10",
        name="explanation",
        title="Diagnose an agent's model",
        lesson=19,
        prompt="An agent fits `log_price ~ fireplace`, and tells owners that adding a fireplace "
        "will raise their price by the percentage that it gives. Diagnose that model in five or "
        "six sentences. Show how the answer moves with the model, and name a confounder that you "
        "cannot measure.",
        form="text",
        points=3,
        variable="reply",
        guide="""
            - 1: size named as a confounder, with the gap before and after it is held fixed.
            - 1: a further model, or the range of overlap, with the student's numbers.
            - 1: an unmeasured confounder, and the direction in which it would push. No mark if
              an adjusted gap is called the effect.
        """,
        example=_reply,
    ),
]

STUDY = Study(
    seed=9,
    story="""
        You have {{n}} ordinary sales of houses in Ames, Iowa, in random order. `log_price`,
        `log_area` and `log_lot` are natural logs of the price in dollars, and of the living area
        and the lot in square feet. `fireplace` is 1 for a house that has any, and otherwise 0.
    """,
    draw=draw,
    tasks=TASKS,
)
