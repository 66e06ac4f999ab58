"""Exercises for lesson 16, dependent rows."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

import helpers as h
from course.answers import Choice, Function, Key, Number, mistakes
from course.keys.dependence import (
    correction,
    design_effect,
    durbin_watson_key,
    effective_size_key,
    inflated_error_key,
)
from course.keys.uncertainty import line_residuals
from course.samples import children

from .registry import exercise


@exercise(
    "16.1",
    hints=[
        "Find the design effect first. Which of 20 and 25 is m?",
        "The design effect comes to 3.4. Divide the number of pupils by it.",
    ],
    solution="""
        # m is the number of pupils in one class.
        class_effect = 1 + (25 - 1) * 0.1  # = 3.4
        # The effective sample size is the number of rows over the design effect.
        effective_pupils = 20 * 25 / class_effect  # = 147.06
    """,
    right="A small correlation in large groups has cost over two thirds of the sample.",
)
def effective_sample_size() -> Key:
    key = effective_size_key(clusters=20, size=25, rho=0.1)
    classes = "That is the number of classes, which would be right only if ρ were 1."
    return Number(key.value, {**key.mistakes, classes: 20.0})


@exercise(
    "16.2",
    hints=[
        "Multiply the first two arguments, and total the products with `.groupby(groups).sum()`.",
        "G is the number of totals, and n the number of rows. Find both inside the function.",
        "With 6 rows in 3 clusters, the correction c should be 1.875.",
    ],
    solution="""
        def clustered_error(centred, residuals, groups):
            # Add up the contributions within each cluster, before squaring.
            totals = (centred * residuals).groupby(groups).sum()
            # The correction needs the numbers of rows and of clusters.
            n = len(centred)
            clusters = len(totals)
            correction = clusters / (clusters - 1) * (n - 1) / (n - 2)
            return np.sqrt(correction * (totals**2).sum()) / (centred**2).sum()
    """,
    right="Give each row a cluster of its own, and this is a robust standard error of lesson 4.",
)
def clustered_error_function() -> Key:
    def error(
        c: Callable[[int, int], float] = correction,
        squares: Callable[[pd.Series, pd.Series], pd.Series] = lambda parts, groups: (
            parts.groupby(groups).sum() ** 2
        ),
        power: int = 1,
    ) -> Callable[[pd.Series, pd.Series, pd.Series], float]:
        def function(centred: pd.Series, residuals: pd.Series, groups: pd.Series) -> float:
            total = squares(centred * residuals, groups).sum()
            factor = c(groups.nunique(), len(groups))
            return float(np.sqrt(factor * total) / (centred**2).sum()) ** power

        return function

    def case(x: list[int], y: list[int], groups: str) -> tuple[pd.Series, ...]:
        residuals = line_residuals(x, y)
        return pd.Series(x) - np.mean(x), pd.Series(residuals), pd.Series(list(groups))

    return Function(
        error(),
        cases=[
            case([1, 2, 3, 4, 5, 6], [2, 4, 5, 4, 7, 8], "aabbcc"),
            case([1, 1, 2, 4, 4, 4, 7], [3, 4, 1, 8, 9, 7, 6], "aabcccd"),
        ],
        mistakes={
            "That leaves out the correction c.": error(lambda g, n: 1),
            "That uses the number of rows for G. Count the clusters.": (
                error(lambda g, n: correction(n, n))
            ),
            "That has only the first of the correction's two factors.": (
                error(lambda g, n: g / (g - 1))
            ),
            "That squares each row's contribution. Total them within a cluster first.": (
                error(squares=lambda parts, groups: parts**2)
            ),
            "That averages within each cluster. A large cluster should count for more.": (
                error(squares=lambda parts, groups: parts.groupby(groups).mean() ** 2)
            ),
            "That is the variance. Take its square root.": error(power=2),
        },
    )


@exercise(
    "16.3",
    hints=[
        'Keep the rows where `sex` is `"F"`, and tell `h.fit` which column holds the clusters.',
        "The slope should be 0.327. Its standard error is in `.bse`.",
    ],
    solution="""
        # Sisters share a value of `family`.
        daughters = galton[galton["sex"] == "F"]
        by_mother = h.fit("height ~ mother", daughters, cluster="family")
        mothers_se = by_mother.bse["mother"]  # = 0.0754
    """,
    right="It is larger than the ordinary one, but this slope has room to spare.",
)
def daughters_clustered() -> Key:
    def error(rows: pd.DataFrame, cluster: str | None = "family") -> float:
        return float(h.fit("height ~ mother", rows, cluster=cluster).bse["mother"])

    daughters = children("F")
    return Number(
        error(daughters),
        {
            "That is the ordinary standard error, which takes sisters for strangers.": (
                error(daughters, None)
            ),
            "That is the robust standard error of lesson 4, which still takes sisters for "
            "strangers.": h.fit("height ~ mother", daughters, robust=True).bse["mother"],
            "That is for the sons. Choose the daughters afresh from `galton`.": error(
                children("M")
            ),
            "That is for sons and daughters together.": error(h.load("galton")),
        },
    )


@exercise(
    "16.4",
    hints=[
        "How many independent totals does the standard error rest on?",
        "There are 11 degrees of freedom.",
    ],
    solution="""
        # The degrees of freedom are one fewer than the number of clusters.
        critical_t = stats.t.ppf(0.975, 12 - 1)  # = 2.201
    """,
    right="With only twelve schools, even this interval is likely to be too narrow.",
)
def clustered_degrees_of_freedom() -> Key:
    return Number(
        stats.t.ppf(0.975, 12 - 1),
        {
            "That counts the pupils. A clustered standard error rests on the schools.": (
                stats.t.ppf(0.975, 600 - 3)
            ),
            "That takes off one for each coefficient. With clusters the rule is G − 1.": (
                stats.t.ppf(0.975, 12 - 3)
            ),
            "That counts the pupils in one school. Count the schools.": stats.t.ppf(0.975, 50 - 1),
            mistakes.ONE_TAIL_QUANTILE: stats.t.ppf(0.95, 12 - 1),
        },
    )


@exercise(
    "16.5",
    hints=[
        "The method allows any likeness within a cluster, and none between clusters.",
        "Could two patients with different nurses still share an error?",
    ],
    solution="""
        # Rows in different clusters must be independent. Clinics were assigned
        # separately, and each contains its nurses and patients whole.
        answer = "c"
    """,
    right="Cluster at the level at which the treatment was assigned. It takes in the smaller ones.",
)
def which_cluster() -> Key:
    return Choice(
        "c",
        a="That allows for the two readings, and then takes thirty patients of one clinic for "
        "strangers.",
        b="More clusters are better only if they are independent, and three nurses share a clinic.",
        d="That makes two clusters. Each has residuals that add up to zero, so there is nothing "
        "to estimate a variance from.",
    )


@exercise(
    "16.6",
    hints=[
        "What will the model know about a new caller?",
        "In which tests could it succeed just by recognising a voice?",
    ],
    solution="""
        # A new caller has no recording in the training rows, so no test speaker may have one.
        answer = "b"
    """,
    right="The folds should differ from each other as the future will differ from the data.",
)
def which_folds() -> Key:
    return Choice(
        "b",
        a="The model has then heard every test speaker 45 times, and need only recognise them.",
        c="The speaker's other 49 recordings stay in the training rows, with the same age.",
        d="Clustering changes standard errors. The predictions, and their leak, stay as they were.",
    )


@exercise(
    "16.7",
    hints=[
        "Six residuals have five steps between them. `np.diff` gives them.",
        "The squares of the residuals add up to 28.",
    ],
    solution="""
        in_order = np.array([2, 3, 1, -1, -3, -2])
        # The squared steps between neighbours, over the squared residuals.
        squared_steps = (np.diff(in_order) ** 2).sum()  # = 14
        dw = squared_steps / (in_order**2).sum()  # = 0.5
    """,
    right="That is far below 2, as you would expect of one slow wave.",
)
def durbin_watson_by_hand() -> Key:
    residuals = np.array([2.0, 3, 1, -1, -3, -2])
    key, r = durbin_watson_key(residuals), np.corrcoef(residuals[1:], residuals[:-1])[0, 1]
    return Number(
        key.value,
        {
            **key.mistakes,
            "That is the autocorrelation r.": r,
            "That is 2(1 − r), which is close only for a long series. Use the definition.": (
                2 * (1 - r)
            ),
        },
    )


@exercise(
    "16.8",
    hints=[
        'Make a new table with `changes.assign(previous=changes["growth"].shift(1))`.',
        "Our own function takes only one predictor, so use statsmodels. The coefficient of the "
        "previous quarter should be −0.153.",
    ],
    solution="""
        # The first quarter has no previous one, so it drops out.
        with_previous = changes.assign(previous=changes["growth"].shift(1)).dropna()
        # Both quarters' growth, with Newey-West errors.
        slow = smf.ols("jobless_rise ~ growth + previous", with_previous).fit(
            cov_type="HAC", cov_kwds={"maxlags": 4}
        )
        last_quarter_se = slow.bse["previous"]  # = 0.0248
    """,
    right="Last quarter matters too, so the same-quarter slope is only a part of the response.",
)
def newey_west_with_a_lag() -> Key:
    economy = h.load("economy")
    growth = 100 * np.log(economy["gdp"]).diff()
    rise = economy["unemployment"].diff()

    def errors(formula: str = "rise ~ growth + previous", shift: int = 1) -> pd.Series:
        table = pd.DataFrame({"rise": rise, "growth": growth, "previous": growth.shift(shift)})
        return smf.ols(formula, table).fit(cov_type="HAC", cov_kwds={"maxlags": 4}).bse

    table = pd.DataFrame({"rise": rise, "growth": growth, "previous": growth.shift(1)})
    return Number(
        errors()["previous"],
        {
            "That is the ordinary standard error.": (
                smf.ols("rise ~ growth + previous", table).fit().bse["previous"]
            ),
            "That is for this quarter's growth.": errors()["growth"],
            "That model has the previous quarter alone. Keep this quarter's growth too.": (
                errors("rise ~ previous")["previous"]
            ),
            "That is about the ordinary standard error, or what comes of using the *next* quarter. "
            'Ask for `cov_type="HAC"`, and use `shift(1)`.': errors(shift=-1)["previous"],
        },
    )


@exercise(
    "16.9",
    hints=[
        "What autocorrelation goes with that Durbin-Watson statistic?",
        "Look at the last simulation. What worked when the memory was near 1?",
    ],
    solution="""
        # DW near 0 means r near 1. Series like that need differencing.
        answer = "d"
    """,
    right="Both have probably just grown with the town. If so, their changes will show little.",
)
def cheese_and_dentists() -> Key:
    return Choice(
        "d",
        a="Newey-West errors are for dependence that fades quickly. Here r is above 0.9.",
        b="Months are even more like their neighbours than years are. The false certainty grows.",
        c="The statistic compares neighbours in time. Sorting would only hide them.",
    )


@exercise(
    "16.10",
    hints=[
        "Plot the flow, and the engineer's residuals, in time order.",
        "Is there a decline in the first quarter of the century, or in the last three quarters?",
        "The better model has an s of about 128, where the engineer's has 151.",
    ],
    solution="""
        nile = h.load("nile")
        # In time order, the flow is level, drops once, and is level again.
        nile.plot(x="year", y="flow")
        plt.show()
        # A dummy for the years after the drop gives each period its own mean.
        nile["after"] = (nile["year"] >= 1899).astype(int)
        one_drop = h.fit("flow ~ after", nile)
        flow_in_1971 = one_drop.params["Intercept"] + one_drop.params["after"]  # = 849.97
    """,
    right="The flow fell once, around 1899, and has no clear trend before or after. With that step "
    "in the model, the residuals' autocorrelation falls from 0.38 to 0.16. Much of it was the "
    "trace of a wrong model, which no standard error can repair.",
)
def the_nile() -> Key:
    nile = h.load("nile")
    year, flow = nile["year"], nile["flow"]
    from_last_year = np.polyfit(flow[:-1], flow[1:], 1)
    from_log_time = np.polyfit(np.log(year - 1870), flow, 1)
    return Number(
        flow[year >= 1899].mean(),
        {
            "That is about what a curve in the log of time predicts. Is the fall gradual?": (
                np.polyval(from_log_time, np.log(1971 - 1870))
            ),
            "That is about what a steady decline predicts. Look at the flow in time order.": (
                np.polyval(np.polyfit(year, flow, 1), 1971)
            ),
            "That is about the mean of the whole century. Was the century all alike?": flow.mean(),
            "That is about the level of the early years. Which period does 1971 belong to?": (
                flow[year < 1899].mean()
            ),
            "That is about what last year's flow predicts, which fits little better than the "
            "line. Look at the flow in time order.": np.polyval(from_last_year, flow.iloc[-1]),
        },
        within=7,
    )


@exercise(
    "16.11",
    hints=[
        "Take ρ = 0.3, say, and work out the effective sample size of each design.",
        "Which part of a farm's mean error do more cows average away?",
    ],
    solution="""
        # More cows average out only their own errors. A farm's shared error
        # is averaged out only by more farms.
        answer = "b"
    """,
    right="However many cows it has, a farm is worth at most 1/ρ independent ones.",
)
def find_the_error() -> Key:
    return Choice(
        "b",
        a="That line is sound: clustering changes only the standard errors.",
        c="That line is sound: the degrees of freedom are one fewer than the farms.",
        d="That line is sound: a new farm will have no cows in the training rows.",
    )


@exercise(
    "16.12",
    hints=[
        "What does m count? And does the design effect multiply a variance or a standard error?",
        "The design effect comes to 3.",
    ],
    solution="""
        # m is the number of households in a village.
        village_effect = 1 + (9 - 1) * 0.25  # = 3.0
        # It multiplies the variance, so its root multiplies the standard error.
        corrected_se = 0.5 * np.sqrt(village_effect)  # = 0.866
    """,
    right="A standard error grows by the square root of the design effect.",
)
def correct_by_the_design_effect() -> Key:
    key = inflated_error_key(0.5, clusters=30, size=9, rho=0.25)
    return Number(
        key.value,
        {
            **key.mistakes,
            "That is the student's result, with both errors in it.": 0.5 * design_effect(30, 0.25),
            "That takes the root of the 0.5 too, which is already a standard error.": (
                np.sqrt(0.5 * design_effect(9, 0.25))
            ),
        },
    )
