"""Exercises for lesson 4, residual plots."""

import numpy as np
from scipy import stats

import helpers as h
from course.answers import Choice, Function, Key, Names, Number, mistakes
from course.keys.line import least_squares
from course.keys.residuals import (
    cooks_distance_key,
    cooks_distances,
    leverage_key,
    robust_error_key,
    standardized_key,
)
from course.keys.uncertainty import line_residuals

from .registry import exercise

N_OF_THE_HOUSEHOLDS = "That uses the lesson's `n`, which counts the households."


@exercise(
    "4.1",
    hints=[
        "Ask two things of each panel: is it level, and is it equally thick all the way along?",
        "The model allows σ to be of any size, so long as there is only one.",
    ],
    solution="""
        # A is curved, and C's spread changes. B and D differ only in the size of s.
        healthy = ["B", "D"]
    """,
    right="Wide or narrow, a level band of even thickness is what the model promises.",
)
def healthy_panels() -> Key:
    return Names(
        ["B", "D"],
        {
            "That one is healthy. Does a wide band break any assumption?": ["D"],
            "That one is healthy. Does a narrow band break any assumption?": ["B"],
            "Small residuals can still have a pattern. Follow A from left to right.": ["A", "D"],
            "C is level, but compare its thickness at the two ends.": ["B", "C", "D"],
            "A is evenly thick, but does it stay level?": ["A", "B", "D"],
            "Those are the ones with a fault. Which have none?": ["A", "C"],
        },
    )


@exercise(
    "4.2",
    hints=[
        "Does either band show a pattern, or a change of spread?",
        "What does the thickness of a band tell you about the size of a typical residual?",
    ],
    solution="""
        # Both pass the check. The narrower band has the smaller s.
        answer = "c"
    """,
    right='Both pass the check, and the narrow one has the smaller s. "The more scattered the '
    'better" is about pattern only.',
)
def scattered_is_not_wide() -> Key:
    return Choice(
        "c",
        a="Width is the size of the residuals. Random means that they have no pattern.",
        b="Both meet the assumptions, but which would you rather use for a prediction?",
        d="Heteroscedastic means that the spread *changes* along the plot. Both of these are even.",
    )


@exercise(
    "4.3",
    hints=[
        "Leverage needs no y. Begin with the mean of the five values, and their Sxx.",
        "Divide the last row's squared distance from the mean by Sxx, and add 1/n.",
        "The mean is 4, and Sxx is 50.",
    ],
    solution="""
        # The mean of the five values, and their Sxx.
        five = np.array([1, 2, 3, 4, 10])
        five_mean = five.mean()  # = 4
        five_s_xx = ((five - five_mean) ** 2).sum()  # = 50
        # Leverage is 1/n, plus the row's own share of Sxx.
        last_leverage = 1 / 5 + (10 - five_mean) ** 2 / five_s_xx  # = 0.92
    """,
    right="That is nearly 1. Whatever its y, the line will pass close to that point.",
)
def one_leverage() -> Key:
    key = leverage_key([1, 2, 3, 4, 10], row=4)
    other_n = key.value - 1 / 5 + 1 / len(h.load("engel"))
    return Number(key.value, {**key.mistakes, N_OF_THE_HOUSEHOLDS: other_n})


@exercise(
    "4.4",
    hints=[
        "Follow either of the cells above: work from the formula, or ask statsmodels.",
        '`lines["I"].get_influence()` holds them all, as `resid_studentized_internal`.',
        "That row's residual is −1.921, its leverage is 0.236, and s is 1.237.",
    ],
    solution="""
        # The row's residual, and the model's s.
        its_residual = lines["I"].resid[2]  # = -1.921
        first_s = np.sqrt(lines["I"].scale)  # = 1.237
        # Its leverage, at x = 13.
        first_x = quartet["I"]["x"]
        first_s_xx = ((first_x - first_x.mean()) ** 2).sum()  # = 110
        its_leverage = 1 / 11 + (13 - first_x.mean()) ** 2 / first_s_xx  # = 0.2364
        # Divide the residual by its own standard deviation.
        its_z = its_residual / (first_s * np.sqrt(1 - its_leverage))  # = -1.778
    """,
    right="It is the largest residual in that set, and it is still within ±2.",
)
def one_standardized_residual() -> Key:
    anscombe = h.load("anscombe")
    first = anscombe[anscombe["dataset"] == "I"]
    return standardized_key(first["x"], first["y"], row=list(first["x"]).index(13))


@exercise(
    "4.5",
    hints=[
        "Below the diagonal means lower than a normal sample would be at that place.",
        "Take the ends one at a time. Is the lowest value too extreme? Is the highest?",
    ],
    solution="""
        # The lowest values are far lower than a normal sample's would be,
        # and the highest are less high. So the long tail is on the negative side.
        answer = "b"
    """,
    right="They are skewed to the left: the model sometimes guesses far too high.",
)
def read_a_qq_plot() -> Key:
    return Choice(
        "b",
        a="Then the highest points would rise *above* the diagonal. How high do these get?",
        c="Heavy tails fall below the line on the left, but rise above it on the right.",
        d="A change of scale would tilt the points, but leave them straight.",
    )


@exercise(
    "4.6",
    hints=[
        "Three of these can happen when the model is exactly right.",
        "Sketch the residuals of Student 4 against the fitted values.",
    ],
    solution="""
        # Residuals sum to zero, so if they are negative at both ends, they are
        # positive in between. That is an arch: the true relation is curved.
        answer = "d"
    """,
    right="That is an arch, so the line is the wrong shape. The other three are false alarms.",
)
def real_alarm() -> Key:
    return Choice(
        "d",
        a=mistakes.RESIDUALS_AGAINST_Y,
        b=mistakes.RAW_RESIDUALS_ON_QQ,
        c="It is the errors that should be normal. The shape of y also follows the shape of x.",
    )


@exercise(
    "4.7",
    hints=[
        "Multiply a part that comes from the residual by a part that comes from the leverage.",
        "The first is z² over the number of coefficients. The second is h/(1 − h).",
    ],
    solution="""
        def cooks_distance(z_values, leverages):
            # How far off is each row? A line has 2 coefficients.
            from_residual = z_values**2 / 2
            # How much can it pull the line?
            from_leverage = leverages / (1 - leverages)
            # Cook's distance is the product.
            return from_residual * from_leverage
    """,
    right="If either part is near zero, so is the product.",
)
def cooks_distance() -> Key:
    return Function(
        lambda z, pull: z**2 / 2 * pull / (1 - pull),
        cases=[(np.array([0.5, -1.5, 2.4]), np.array([0.1, 0.6, 0.25]))],
        mistakes={
            "The residual has not been squared. A distance cannot be negative.": (
                lambda z, pull: z / 2 * pull / (1 - pull)
            ),
            "That has not been divided by the number of coefficients.": (
                lambda z, pull: z**2 * pull / (1 - pull)
            ),
            "That divides by 1, and then subtracts the leverage. 1 − h needs parentheses.": (
                lambda z, pull: z**2 / 2 * pull - pull
            ),
            "That leaves out the division by 1 − h.": lambda z, pull: z**2 / 2 * pull,
        },
    )


@exercise(
    "4.8",
    hints=[
        "`h.influence` takes a model, and gives a table with a row for each household.",
        "Take the `.max()` of its `cooks_d` column.",
        "The second largest distance is 0.67.",
    ],
    solution="""
        # The table has a row for each household. Take its Cook's distances.
        distances = h.influence(food_model)["cooks_d"]
        # Pick the largest.
        largest_distance = distances.max()  # = 9.276
    """,
    right="That is the richest household, and it is far beyond 1.",
)
def most_influential_household() -> Key:
    engel, abalone = h.load("engel"), h.load("abalone")
    key = cooks_distance_key(engel["income"], engel["foodexp"])
    of_abalone = cooks_distances(abalone["height"], abalone["rings"]).max()
    return Number(
        key.value, {**key.mistakes, "That is the abalone's. Use `food_model`.": of_abalone}
    )


@exercise(
    "4.9",
    hints=[
        "Why were we willing to leave out the two abalone? Was it the size of their residuals?",
        "What usually happens to R² when the worst-fitting row goes, even if the row is sound?",
    ],
    solution="""
        # A large residual is a reason to check the record. Delete the row only if the
        # record is wrong. Otherwise keep it, and report the fit with and without it.
        answer = "a"
    """,
    right="The sale may be a typing mistake, or it may be real. If it is real, report the fit "
    "with it and without it.",
)
def deleting_an_outlier() -> Key:
    return Choice(
        "a",
        b=mistakes.DELETED_FOR_DISTANCE,
        c="Dropping the worst-fitting row nearly always raises R², even when the row is sound.",
        d="A row that is shown to be wrong, like the abalone's, should be corrected or left out.",
    )


@exercise(
    "4.10",
    hints=[
        "Follow the cell above, by hand or with statsmodels. The rows are now the cars.",
        "`het_breuschpagan(car_model.resid, car_model.model.exog)` gives the statistic first.",
        "The line for the squared residuals has an R² of 0.0223.",
    ],
    solution="""
        # Add the squared residuals to the table, as a new column.
        with_squares = cars.assign(squared=car_model.resid**2)
        # How much of their variation does horsepower explain?
        cars_spread = h.fit("squared ~ horsepower", with_squares)
        spread_r_squared = cars_spread.rsquared  # = 0.02233
        # Multiply by the number of cars.
        cars_statistic = len(cars) * spread_r_squared  # = 8.753
    """,
    right="Its p-value is about 0.003. A bend can trigger this test too, so look at the plot.",
)
def breusch_pagan_of_cars() -> Key:
    cars = h.load("cars")
    x, y, n = cars["horsepower"], cars["mpg"], len(cars)
    share = np.corrcoef(x, line_residuals(x, y) ** 2)[0, 1] ** 2
    return Number(
        n * share,
        {
            N_OF_THE_HOUSEHOLDS: len(h.load("engel")) * share,
            "That is the second line's R². It has still to be multiplied by n.": share,
            "That has the R² of `car_model`. Fit a second line, to the squared residuals.": (
                n * x.corr(y) ** 2
            ),
            "That line was fitted to the residuals themselves. Square them first.": 0.0,
            "That is the p-value. The statistic comes before it.": stats.chi2.sf(n * share, 1),
        },
    )


@exercise(
    "4.11",
    hints=[
        'Fit `"mpg ~ horsepower"` to `cars`, as in the cell above.',
        "Add `robust=True`, and read the slope's entry in `.bse`.",
        "The ordinary standard error is 0.00645. The robust one is a little larger.",
    ],
    solution="""
        # Fit the same line, with HC3 standard errors.
        robust_cars = h.fit("mpg ~ horsepower", cars, robust=True)
        # The standard errors are in .bse. Pick out the slope's.
        robust_se = robust_cars.bse["horsepower"]  # = 0.007494
    """,
    right="It is a little larger than the ordinary one. But the line is still the wrong shape, so "
    "no single slope describes these cars well.",
)
def robust_error_of_cars() -> Key:
    cars = h.load("cars")
    return robust_error_key(cars["horsepower"], cars["mpg"])


@exercise(
    "4.12",
    hints=[
        "Name the plot that each line draws.",
        "What is a fitted value plus its residual?",
    ],
    solution="""
        # Fitted plus residual is the observed y,
        # so that line plots the residuals against y.
        answer = "c"
    """,
    right="Fitted plus residual is y, and residuals rise with y even in a perfect model.",
)
def find_the_error() -> Key:
    return Choice(
        "c",
        a="That line is sound: standardized residuals show the same patterns as raw ones.",
        b="That line is sound: it is the scale-location plot.",
        d="That line is sound: standardized residuals belong on the diagonal.",
    )


@exercise(
    "4.13",
    hints=[
        "The plot of the data hides small departures from a line. Which plot magnifies them?",
        'Fit `"pressure ~ boiling_point"`, and plot the residuals against the fitted values.',
        "Cover the highest point with a finger. What shape do the others make?",
    ],
    solution="""
        # Fit the line, and look at its residuals.
        forbes_model = h.fit("pressure ~ boiling_point", h.load("forbes"))
        plot_against_fitted(forbes_model, plt.gca(), "Forbes", "inches")
        plt.show()
        # All but one of them follow a U, and that one lies far above it.
        findings = ["curve", "outlier"]
    """,
    right="Sixteen of the residuals follow a U, so pressure rises along a curve, and the reading "
    "at 204.6 degrees lies far above the rest. Neither shows in R². Forbes himself used the "
    "log of the pressure, which is the subject of lesson 5.",
)
def boiling_points() -> Key:
    no_fan = "Compare the scatter around the trend at the two ends. Does it really grow?"
    return Names(
        ["curve", "outlier"],
        {
            "A high R² does not show that a line is right. Plot the residuals.": ["nothing"],
            "There is one. Leave it aside, and look at the shape of the rest.": ["outlier"],
            "There is one. Does every reading keep to it?": ["curve"],
            no_fan: ["curve", "fan", "outlier"],
            "One point alone makes the band look wider. What shape do the rest make?": ["fan"],
            "There is an outlier. Without it, is the rest a wedge, or some other shape?": (
                ["fan", "outlier"]
            ),
            "There is a curve. Is the extra width the work of many readings, or of one?": (
                ["curve", "fan"]
            ),
        },
    )


@exercise(
    "4.14",
    hints=[
        "Look at the data before you trust a rule about Cook's distance.",
        "Plot `light` against `temperature`. Which stars make a group of their own, and what "
        "happens to the line if only one of them is removed?",
        "The ordinary stars are the 43 whose temperature is above 3.6.",
    ],
    solution="""
        # Look first. Four cool, bright stars lie together, far from the rest.
        stars = h.load("stars")
        h.plot_fit(h.fit("light ~ temperature", stars))
        plt.show()
        # Fit the line to the others.
        ordinary = stars[stars["temperature"] > 3.6]
        ordinary_model = h.fit("light ~ temperature", ordinary)
        ordinary_slope = ordinary_model.params["temperature"]  # = 2.047
    """,
    right="Four cool, bright stars reversed the sign, and masked each other so well that the "
    "largest Cook's distance was 0.41. They are giants, and not mistakes, so a report "
    "should describe them separately. Among the other 43, hotter stars are brighter. The "
    "slope is 2.05, or about 3 without the coolest one or two of those, so its sign is much "
    "surer than its size.",
)
def giant_stars() -> Key:
    stars = h.load("stars")
    coolest_first = stars.sort_values("temperature").index.tolist()
    most_influential = int(cooks_distances(stars["temperature"], stars["light"]).argmax())

    def slope_without(rows: list[int]) -> float:
        rest = stars.drop(index=rows)
        return least_squares(rest["temperature"], rest["light"])[1]

    # Four stars are giants. The next two lie between the groups, and may fairly go either way.
    fair = [slope_without(coolest_first[:count]) for count in (4, 5, 6)]
    return Number(
        (min(fair) + max(fair)) / 2,
        {
            "That is the student's slope, for all the stars. Plot them.": slope_without([]),
            "That leaves out only the star with the largest Cook's distance. Does it stand "
            "alone?": slope_without([most_influential]),
        },
        within=(max(fair) - min(fair)) / 2 + 0.05,
    )
