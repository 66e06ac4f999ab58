"""Exercises for lesson 20, ridge and lasso."""

import numpy as np

import helpers as h
from course.answers import Choice, Function, Key, Number
from course.answers.numbers import Vector
from course.keys.penalties import (
    lasso_path,
    path_rmse,
    ridge_path,
    shrunken_error_key,
    standardised,
    town,
)

from .registry import exercise


@exercise(
    "20.1",
    hints=[
        "Multiplying an estimate multiplies both its mean and its standard error.",
        "The shrunken estimate has a mean of 1.2, and a standard error of 0.9.",
    ],
    solution="""
        # On average the estimate is 0.6 times the truth.
        shrunk_bias = 0.6 * 2 - 2  # = -0.8
        # Its standard error shrinks by the same factor.
        shrunk_variance = (0.6 * 1.5) ** 2  # = 0.81
        shrunk_error = shrunk_bias**2 + shrunk_variance  # = 1.45
    """,
    right="Least squares has 2.25, and dropping the predictor has 4. Shrinking beats both.",
)
def error_of_a_shrunken_slope() -> Key:
    return shrunken_error_key(slope=2, error=1.5, factor=0.6)


@exercise(
    "20.2",
    hints=[
        "Centre x and y first. That is what keeps the intercept out of the penalty.",
        "Sxy is 19, and Sxx is 17.5.",
    ],
    solution="""
        # Centre both, so that the intercept takes no part.
        small_x = np.array([1, 2, 3, 4, 5, 6]) - 3.5
        small_y = np.array([2, 4, 5, 4, 7, 8]) - 5
        s_xy = (small_x * small_y).sum()  # = 19
        s_xx = (small_x**2).sum()  # = 17.5
        # The penalty goes into the denominator.
        small_slope = s_xy / (s_xx + 10)  # = 0.6909
    """,
    right="The least-squares slope of 1.086 has been multiplied by 17.5 / 27.5.",
)
def a_ridge_slope() -> Key:
    x, y, penalty = np.arange(1.0, 7), np.array([2.0, 4, 5, 4, 7, 8]), 10
    s_xy, s_xx = (x - x.mean()) @ y, len(x) * x.var()
    with_ones = np.c_[np.ones(len(x)), x]
    both = np.linalg.solve(with_ones.T @ with_ones + penalty * np.eye(2), with_ones.T @ y)
    return Number(
        s_xy / (s_xx + penalty),
        {
            "That is the least-squares slope, with no penalty.": s_xy / s_xx,
            "That penalises the intercept too. Centre x and y, and leave it out.": both[1],
            "That uses Σxy and Σx² without centring, which forces the line through zero.": (
                x @ y / (x @ x + penalty)
            ),
            "That is near the slope for standardised x. Leave x in its own units, and give at "
            "least three digits.": (s_xy / x.std() / (len(x) + penalty)),
        },
    )


@exercise(
    "20.3",
    hints=[
        "The model's slopes are per standard deviation of which rows?",
        "Your function should work even when `new` holds a single value.",
    ],
    solution="""
        def standardise_new(training, new):
            # Both the centre and the spread come from the training rows.
            return (new - training.mean()) / training.std()
    """,
    right="A house now gets the same prediction, whichever other houses are predicted with it.",
)
def standardising_new_rows() -> Key:
    return Function(
        lambda training, new: standardised(new, training),
        cases=[
            (np.array([1.0, 2, 4, 9]), np.array([3.0, 12])),
            (np.array([10.0, 30, 35]), np.array([0.0, 20, 25, 70])),
        ],
        mistakes={
            "That uses the new rows' own mean and spread, so a value would mean something "
            "different to the model in every batch.": lambda _, new: standardised(new, new),
            "That pools the two sets, which is scaling before the split. Use the training rows "
            "alone.": lambda training, new: standardised(new, np.r_[training, new]),
            "That divides by the variance. Use the standard deviation.": (
                lambda training, new: (new - training.mean()) / training.var()
            ),
            "That standard deviation divides by n − 1. scikit-learn divides by n.": (
                lambda training, new: (new - training.mean()) / training.std(ddof=1)
            ),
        },
    )


@exercise(
    "20.4",
    hints=[
        "To give the same predictions, how large would the new slope have to be?",
        "Look at Sxx / (Sxx + λ). What has happened to Sxx?",
    ],
    solution="""
        # The same effect needs a slope 1,000 times larger, at a million times the penalty.
        answer = "c"
    """,
    right="Without standardising, your choice of units decides which predictors are shrunk.",
)
def a_change_of_unit() -> Key:
    return Choice(
        "c",
        a="That is true of least squares. Ridge charges for the slope's size, whatever its unit.",
        b="Smaller values need a larger slope to do the same work, and ridge resists that.",
        d="Ridge makes slopes smaller, but it does not set them to zero.",
    )


@exercise(
    "20.5",
    hints=[
        "Deal with the size first, and put the sign back afterwards.",
        "`max(size, 0)` stops the size at zero, and `np.sign` gives the sign.",
    ],
    solution="""
        def lasso_slope(slope, penalty):
            # Take the penalty from the size, and stop at zero.
            size = max(abs(slope) - penalty, 0)
            # Keep the direction.
            return np.sign(slope) * size
    """,
    right="With one predictor, the lasso takes a fixed amount from the slope, and ridge takes a "
    "fixed share.",
)
def soft_thresholding() -> Key:
    return Function(
        lambda b, p: b - np.clip(b, -p, p),
        cases=[(0.9, 0.2), (-0.7, 0.3), (0.1, 0.4), (-0.2, 0.5)],
        mistakes={
            "That sends every negative slope to zero. Shrink its size, and keep its sign.": (
                lambda b, p: max(b - p, 0)
            ),
            "That carries a small slope past zero. It should stop there.": (
                lambda b, p: b - np.sign(b) * p
            ),
            "That keeps a slope whole or drops it, as a search does. The lasso also shrinks the "
            "slopes that it keeps.": lambda b, p: b * (abs(b) > p),
            "That loses the sign of a negative slope.": lambda b, p: max(abs(b) - p, 0),
        },
    )


@exercise(
    "20.6",
    hints=[
        "Make a pipeline as we did for ridge, with `Lasso` as its last step.",
        "Its slopes are in `.coef_`. Of the 47, count those that are `!= 0`.",
    ],
    solution="""
        # Standardise, and then fit the lasso.
        sparse = make_pipeline(StandardScaler(), Lasso(alpha=0.03)).fit(X, y)
        # True counts as 1, so the sum is a count.
        kept_count = (sparse[-1].coef_ != 0).sum()  # = 10
    """,
    right="To see which they are, try `X.columns[sparse[-1].coef_ != 0]` with your own pipeline.",
)
def how_many_are_kept() -> Key:
    X, y, *_ = town(100, 0)
    kept, unscaled = (
        np.count_nonzero(lasso_path(columns, y, np.array([0.03])))
        for columns in (standardised(X, X), X - X.mean(axis=0))
    )
    return Number(
        kept,
        {
            "That is for unscaled columns, where those with large numbers are hardly penalised. "
            "Standardise first.": unscaled,
            "That counts the slopes that are zero.": X.shape[1] - kept,
            "That is all of them, as ridge would keep. Use `Lasso`.": X.shape[1],
        },
    )


@exercise(
    "20.7",
    hints=[
        "For each plan, list what was learned from the rows that give the score.",
        "Means, standard deviations and λ are all learned from data.",
    ],
    solution="""
        # Only here do the scoring rows have no part in any choice.
        answer = "d"
    """,
    right="Whatever is learned from data belongs after the split.",
)
def a_fair_score() -> Key:
    return Choice(
        "d",
        a="The scoring rows helped to set both the scale and λ. Split before either.",
        b="That chooses λ on the scoring rows, so the best score is partly luck.",
        c="That score was picked for being the lowest, so it tends to be too hopeful.",
    )


@exercise(
    "20.8",
    hints=[
        "Which method leaves most of the measurements out of its predictions?",
        "Which penalty always gives the best fit to the training rows?",
    ],
    solution="""
        # The lasso suits a few large effects, and needs only the columns that it keeps.
        answer = "a"
    """,
    right="Its list is useful for prediction, though another sample might give another list.",
)
def which_method() -> Key:
    return Choice(
        "a",
        b="Ridge keeps every slope, so the clinic would need all 500 measurements.",
        c="R² is highest at the lightest penalty, which would fit these 80 patients exactly.",
        d="With more columns than rows, least squares has no single solution, and no stars.",
    )


@exercise(
    "20.9",
    hints=[
        "Make new names for the town and the rest, with their log prices, as we did for `X`.",
        "`LinearRegression()` is least squares. Put `Ridge(alpha=30)` in a pipeline.",
        "The two errors should be measured on 1,413 houses.",
    ],
    solution="""
        # Split the houses.
        large = houses.sample(1000, random_state=0)
        others = houses.drop(large.index)
        known, unknown = log_price[large.index], log_price[others.index]
        # Fit both methods to the large town.
        free = LinearRegression().fit(large, known)
        held = make_pipeline(StandardScaler(), Ridge(alpha=30)).fit(large, known)
        # Score both on the other houses.
        free_rmse = rmse(unknown - free.predict(others))  # = 0.1215
        held_rmse = rmse(unknown - held.predict(others))  # = 0.1213
        large_town_rmses = (free_rmse, held_rmse)  # = (0.1215, 0.1213)
    """,
    right="With twenty rows for each slope there is little variance left to remove, and the two "
    "are level. The extra sales did more for the error than any penalty could.",
)
def a_larger_town() -> Key:
    def errors(n: int, own_rows: bool = False) -> Vector:
        X, y, X_test, y_test = town(n, 0)
        slopes = ridge_path(standardised(X, X), y, np.array([0, 30]))
        rows, prices = (X, y) if own_rows else (X_test, y_test)
        return path_rmse(slopes, y.mean(), standardised(rows, X), prices)

    return Number(
        errors(1000),
        {
            "Those are the errors on the training rows. Score the other houses.": (
                errors(1000, own_rows=True)
            ),
            "Those are for the town of a hundred. Fit both methods again.": errors(100),
            "Those are mean squared errors. Take their roots.": errors(1000) ** 2,
        },
        interval=False,
    )


@exercise(
    "20.10",
    hints=[
        "Plot the cross-validated error against the penalty. Is its lowest point inside your "
        "range?",
        "Look at the correlations among the columns, and check for repeated rows.",
        "At a good penalty, the cross-validated RMSE is about 2.4.",
    ],
    solution="""
        # Some rows are exact copies, which would leak between the folds.
        meats = h.load("meats").drop_duplicates()
        light, fat = meats.drop(columns="fat").to_numpy(), meats["fat"]
        # Try a very wide range of penalties.
        exponents = np.arange(-9, 3)
        tuning = GridSearchCV(
            make_pipeline(StandardScaler(), Ridge()),
            {"ridge__alpha": 10.0**exponents},
            scoring="neg_mean_squared_error",
            cv=KFold(5, shuffle=True, random_state=0),
        ).fit(light, fat)
        # The lowest error is now inside the range.
        print(pd.Series(np.sqrt(-tuning.cv_results_["mean_test_score"]), exponents))
        log_penalty = exponents[tuning.best_index_]  # = -5
    """,
    right="The best penalty is over a million times lighter than the houses', yet it has a "
    "lower RMSE than least squares, whose worst misses it reduces. The columns are almost copies "
    "of one another, and the fat shows mostly in their small differences, which a heavier penalty "
    "blurs. No range of penalties suits all data. There are also 22 repeated rows, which should "
    "not be split between folds.",
)
def a_penalty_for_spectra() -> Key:
    meats = h.load("meats").drop_duplicates().to_numpy()
    light, fat = meats[:, :-1], meats[:, -1]
    exponents = np.arange(-9, 3, 0.5)
    fold_of = np.random.default_rng(0).permutation(len(fat)) % 10
    squares = np.zeros(len(exponents))
    for fold in range(10):
        X, y = light[fold_of != fold], fat[fold_of != fold]
        slopes = ridge_path(standardised(X, X), y, 10**exponents)
        test = standardised(light[fold_of == fold], X)
        squares += path_rmse(slopes, y.mean(), test, fat[fold_of == fold]) ** 2
    return Number(
        exponents[squares.argmin()],
        {
            "A lighter penalty predicts better. Was yours at the end of the range that you tried? "
            "And give the power of ten, and not λ itself.": -1.0,
            "A penalty that suited the houses is far too heavy here. Cross-validate over a much "
            "wider range.": 2.0,
            "That is almost least squares, which overfits here. Judge by held-out rows.": -9.0,
        },
        within=1.5,  # the valley is wide, and moves with the folds
    )


@exercise(
    "20.11",
    hints=[
        "The predictors are centred, so the intercept's equation stands apart from the others.",
        "That equation becomes (n + λ) times the intercept = Σy. Compare it with the mean.",
    ],
    solution="""
        # The intercept is the mean times n / (n + λ), and the slopes are as before.
        answer = "b"
    """,
    right="With 100 rows and λ = 30 the intercept falls from 12 to about 9.2, and every price "
    "is predicted at about a sixteenth of its proper value.",
)
def a_penalised_intercept() -> Key:
    return Choice(
        "b",
        a="Each slope's diagonal entry gets λ once, as it should. Which entry should not?",
        c="A penalty pulls a coefficient toward zero, and this intercept is positive.",
        d="Adding a positive λ to the whole diagonal always leaves exactly one solution.",
    )


@exercise(
    "20.12",
    hints=[
        "Recall what the lasso and a refit made of pure noise.",
        "Which line uses the same rows both to choose and to test?",
    ],
    solution="""
        # The columns were chosen for looking good on these rows, so their stars prove little.
        answer = "c"
    """,
    right="To test those six, fit them to rows that had no part in choosing them.",
)
def find_the_error() -> Key:
    return Choice(
        "c",
        a="That line is sound: the test rows had no part in the choice.",
        b="That line is sound: new rows must be put on the scale that the model learned.",
        d="That line is sound: small and correlated predictors come and go between samples.",
    )
