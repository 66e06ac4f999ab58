"""Life expectancy and income: uneven spread in one year, and dependent rows over twelve."""

import numpy as np
from scipy import stats

from course.answers import Key, Number, mistakes
from course.answers.numbers import Vector
from course.keys.adjusted import regress
from course.keys.dependence import (
    ROWS_FOR_CLUSTERS,
    clustered_error_key,
    durbin_watson_key,
    effective_size_key,
)
from course.keys.intervals import prediction_interval_key
from course.keys.line import least_squares
from course.keys.residuals import robust_error_key
from course.keys.uncertainty import line_residuals, slope_error, squared_deviations
from course.keys.weights import ROBUST_MOVES_SLOPE, weighted_key

from ..draw import Draw, population
from ..tasks import Follows, Study, Task, Variant
from .common import clear_of, either, slips_stand_apart

FORMULA = "life_expectancy ~ log(gdp_per_person)"
YEARS = 12  # rows for each country, which stand together and in time order
DIVIDE = 4000  # dollars a person, between the two bands


def draw(dice: Draw) -> Variant | None:
    table = population("gapminder")
    chosen = dice.some(table["country"].to_numpy()[::YEARS].tolist(), dice.whole(50, 60))
    columns = ["country", "year", "gdp_per_person", "life_expectancy"]
    data = table.loc[table["country"].isin(chosen), columns].reset_index(drop=True)
    v = Variant(
        data.assign(band=np.where(data["gdp_per_person"] < DIVIDE, "poorer", "richer")),
        y="life_expectancy",
        formula=FORMULA,
        countries=len(chosen),
        when=dice.one([1992, 1992, 1997, 2002]),
        at=dice.one([1200, 1500, 2000, 9000, 12000, 15000]),
        place=dice.one(chosen),
    )
    x, y = _one_year(v)
    poorer, richer = _band_variances(v)
    fair = (
        15 <= (x < np.log(DIVIDE)).sum() <= len(x) - 15
        and poorer > 2.25 * richer
        and clear_of(robust_error_key(x, y).value, slope_error(x, y), share=0.06)
        and slips_stand_apart(_weighted_slope(v))
        and slips_stand_apart(_durbin_watson(v))
        and _rho(v) > 0.3
        and np.diff(_pooled_residuals(v).mean(axis=0)[[0, -1]]) > 5
    )
    return v if fair else None


def _income(v: Variant) -> Vector:
    return np.log(v.column("gdp_per_person"))


def _one_year(v: Variant) -> tuple[Vector, Vector]:
    rows = v.column("year") == v["when"]
    return _income(v)[rows], v.y[rows]


def _band_variances(v: Variant) -> tuple[float, float]:
    """The mean squared residual of the poorer countries and of the richer, in the one year."""
    x, y = _one_year(v)
    squares, is_poorer = line_residuals(x, y) ** 2, x < np.log(DIVIDE)
    return squares[is_poorer].mean(), squares[~is_poorer].mean()


def _row_variances(v: Variant) -> Vector:
    return np.where(_one_year(v)[0] < np.log(DIVIDE), *_band_variances(v))


def _diagnosis(v: Variant) -> Key:
    x, y = _one_year(v)
    richer = "Compare the size of the residuals in the two bands."
    return either(
        robust_error_key(x, y).value > slope_error(x, y),
        "Set the robust standard error beside the ordinary one. Uneven spread can put the "
        "ordinary one wrong in either direction.",
        c=f"That has the bands the wrong way round. {richer}",
        d=f"That is the wrong band, whatever the standard errors do. {richer}",
        e=ROBUST_MOVES_SLOPE,
    )


def _weighted_slope(v: Variant) -> Number:
    x, y = _one_year(v)
    return weighted_key(lambda w: np.polyfit(x, y, 1, w=np.sqrt(w))[0], _row_variances(v))


def _weighted_interval(v: Variant) -> Number:
    (x, y), at, spreads = _one_year(v), np.log(v["at"]), np.sqrt(_row_variances(v))
    estimates, covariance = np.polyfit(x, y, 1, w=1 / spreads, cov=True)
    s_squared = (((y - np.polyval(estimates, x)) / spreads) ** 2).sum() / (len(x) - 2)

    def ends(variance: float) -> Vector:
        error = np.sqrt([at, 1] @ covariance @ [at, 1] + s_squared * variance)
        return np.array(stats.t.interval(0.95, len(x) - 2, np.polyval(estimates, at), error))

    poorer, richer = _band_variances(v)
    own, other = (poorer, richer) if v["at"] < DIVIDE else (richer, poorer)
    return Number(
        ends(own),
        {
            "That is from the ordinary fit, with one spread for all.": (
                prediction_interval_key(x, y, at).value
            ),
            "That gives the new country the other band's weight.": ends(other),
            "That gives the new country a weight of 1. It needs the weight of its band.": ends(1),
            mistakes.INTERVAL_FOR_MEAN: ends(0),
        },
    )


def _pooled_residuals(v: Variant) -> Vector:
    """From one line through all the rows: a row for each country, and a column for each year."""
    return line_residuals(_income(v), v.y).reshape(-1, YEARS)


def _clustered_error(v: Variant) -> Number:
    x = _income(v)
    parts, s_xx = (x - x.mean()).reshape(-1, YEARS) * _pooled_residuals(v), squared_deviations(x)
    error = clustered_error_key(parts.sum(axis=1), s_xx, v["n"]).value
    return Number(
        error,
        {
            "That is the ordinary standard error, which takes every row for a new country.": (
                slope_error(x, v.y)
            ),
            "That is the robust standard error, which still takes the rows to be independent.": (
                robust_error_key(x, v.y).value
            ),
            "That clusters by year. Which rows share a country's history?": (
                clustered_error_key(parts.sum(axis=0), s_xx, v["n"]).value
            ),
        },
    )


def _ends(v: Variant, error: float, df: int) -> Vector:
    margin = stats.t.ppf(0.975, df) * error
    return least_squares(_income(v), v.y)[1] + np.array([-margin, margin])


def _clustered_interval(v: Variant) -> Number:
    error, df = _clustered_error(v).value, v["n"] - 2
    return Number(
        _ends(v, error, v["countries"] - 1),
        {
            ROWS_FOR_CLUSTERS: _ends(v, error, df),
            "That counts the rows of one country. Count the countries.": _ends(v, error, YEARS - 1),
            "That is the ordinary interval.": _ends(v, slope_error(_income(v), v.y), df),
        },
    )


def _rho(v: Variant) -> float:
    """The correlation over every pair of residuals from one country."""
    e = _pooled_residuals(v)
    products = (e.sum(axis=1) ** 2).sum() - (e**2).sum()
    return float(products / ((YEARS - 1) * (e**2).sum()))


def _durbin_watson(v: Variant) -> Number:
    rows = v.data["country"].to_numpy() == v["place"]
    return durbin_watson_key(line_residuals(_income(v)[rows], v.y[rows]))


def _report(v: Variant) -> str:
    x, by_year = _income(v), _pooled_residuals(v).mean(axis=0)
    slope, with_year = least_squares(x, v.y)[1], regress(np.c_[x, v.column("year")], v.y).params[1]
    return (
        f"The {v['n']} rows are not independent: the residuals of one country have a correlation "
        f"of {_rho(v):.2f}, so its line in the plot tends to stay high or low. "
        f"Clustering by country leaves the slope at {slope:.2f}, and raises its standard error "
        f"from {slope_error(x, v.y):.2f} to {_clustered_error(v).value:.2f}. "
        "Robust errors would not do that job, since they allow only for uneven spread. "
        f"The residuals also drift upward, from a mean of {by_year[0]:.1f} years in 1952 to "
        f"{by_year[-1]:.1f} in 2007, so the model lacks a term for time. "
        f"No standard error repairs that, and with year added the slope is {with_year:.2f}. "
        "People do live longer in richer countries, but these rows do not show that income is "
        "the cause."
    )


TASKS = [
    Task(
        id="q1",
        name="robust_error",
        title="A robust standard error",
        lesson=15,
        prompt="Keep only the rows for {{when}}, so that each country appears once, and fit "
        "`{{formula}}`. What is the robust (HC3) standard error of the slope?",
        variable="robust_se",
        key=lambda v: robust_error_key(*_one_year(v)),
        solution="""
            one_year = data[data["year"] == {{when}}]
            ordinary = h.fit("{{formula}}", one_year)
            robust_se = h.fit("{{formula}}", one_year, robust=True).bse.iloc[1]
        """,
    ),
    Task(
        id="q2",
        name="diagnosis",
        after="q1",
        title="Diagnose the spread",
        lesson=15,
        prompt="Look at that model's residuals in each `band`, and at both kinds of standard "
        "error. Which describes your sample for {{when}}?",
        form="letter",
        variable="diagnosis",
        options=[
            "Poorer countries stray further, and the robust standard error is the larger.",
            "Poorer countries stray further, and the robust standard error is the smaller.",
            "Richer countries stray further, and the robust standard error is the larger.",
            "Richer countries stray further, and the robust standard error is the smaller.",
            "The two bands stray unequally, and so the robust fit has a different slope.",
        ],
        key=_diagnosis,
        follows=[Follows(["q1"], lambda v, se: "a" if se > slope_error(*_one_year(v)) else "b")],
        solution="""
            # The poorer band has the larger mean squared residual.
            variances = (ordinary.resid**2).groupby(one_year["band"]).mean()
            diagnosis = "{{a}}" if robust_se > ordinary.bse.iloc[1] else "{{b}}"
        """,
    ),
    Task(
        id="q3",
        name="weighted_slope",
        after="q1",
        title="A weighted slope",
        lesson=15,
        prompt="Still for {{when}}, take each band's variance to be the mean of its squared "
        "residuals from the ordinary fit. Refit by weighted least squares, with the weights that "
        "suit those variances. What is the slope?",
        variable="weighted_slope",
        key=_weighted_slope,
        solution="""
            with_weights = one_year.assign(weight=1 / one_year["band"].map(variances))
            weighted = h.fit("{{formula}}", with_weights, weights="weight")
            weighted_slope = weighted.params.iloc[1]
        """,
    ),
    Task(
        id="q4",
        name="weighted_interval",
        after="q3",
        title="An interval of the right width",
        lesson=15,
        prompt="From the weighted fit, what is the 95% prediction interval for the life "
        "expectancy of another country in {{when}}, with a `gdp_per_person` of {{at}}?",
        form="interval",
        variable="prediction",
        key=_weighted_interval,
        solution=f"""
            band = "poorer" if {{{{at}}}} < {DIVIDE} else "richer"
            new = dict(gdp_per_person=[{{{{at}}}}], weight=[1 / variances[band]])
            prediction = h.predict(weighted, new).loc[0, ["lower", "upper"]].tolist()
        """,
    ),
    Task(
        id="q5",
        name="clustered_error",
        title="A clustered standard error",
        lesson=16,
        prompt="Now fit `{{formula}}` to all {{n}} rows, with no weights. What is the standard "
        "error of the slope, clustered by country?",
        variable="clustered_se",
        key=_clustered_error,
        solution="""
            pooled = h.fit("{{formula}}", data, cluster="country")
            clustered_se = pooled.bse.iloc[1]
        """,
    ),
    Task(
        id="q6",
        name="clustered_interval",
        after="q5",
        title="An interval for the slope",
        lesson=16,
        prompt="What is the 95% confidence interval for that slope, allowing for the clusters?",
        form="interval",
        variable="interval",
        key=_clustered_interval,
        follows=[Follows(["q5"], lambda v, error: _ends(v, error, v["countries"] - 1))],
        solution="""
            margin = stats.t.ppf(0.975, data["country"].nunique() - 1) * clustered_se
            interval = [pooled.params.iloc[1] - margin, pooled.params.iloc[1] + margin]
        """,
    ),
    Task(
        id="q7",
        name="effective_size",
        after="q5",
        title="What the rows are worth",
        lesson=16,
        prompt="Estimate ρ as lesson 16 does, by correlating that model's residuals over every "
        "pair of rows from one country, taken in both orders. What effective sample size does "
        "the design effect then give? Do not round it to a whole number.",
        variable="effective_size",
        key=lambda v: effective_size_key(v["countries"], YEARS, _rho(v)),
        solution="""
            listed = data.assign(residual=pooled.resid)
            matched = listed.merge(listed, on="country")
            pairs = matched[matched["year_x"] != matched["year_y"]]
            rho = pairs["residual_x"].corr(pairs["residual_y"])
            effective_size = len(data) / (1 + (12 - 1) * rho)
        """,
    ),
    Task(
        id="q8",
        name="durbin_watson",
        title="One country through time",
        lesson=16,
        prompt="Fit `{{formula}}` to the twelve rows of {{place}} alone. What is the "
        "Durbin-Watson statistic of its residuals, in time order?",
        variable="dw",
        key=_durbin_watson,
        solution="""
            own = h.fit("{{formula}}", data[data["country"] == "{{place}}"])
            dw = (own.resid.diff() ** 2).sum() / own.ssr
        """,
    ),
    Task(
        id="q9",
        name="plot",
        after="q5",
        title="Residuals in time order",
        lesson=16,
        prompt="Plot the residuals of the model for all {{n}} rows against the year, with one "
        "line for each country. Label the axes, and mark 0.",
        form="plot",
        points=3,
        variable="ax",
        guide="""
            - 1: residuals against the year, and not life expectancy itself.
            - 1: a separate line for each country, none joined to the next country's.
            - 1: labelled axes and a line at 0, with no legend that hides the data.
        """,
        solution="""
            residuals = data.assign(residual=pooled.resid)
            lines = residuals.pivot(index="year", columns="country", values="residual")
            ax = lines.plot(color=h.RESIDUAL, alpha=0.4, linewidth=1, legend=False)
            ax.axhline(0, color=h.GUIDE, linewidth=1)
            ax.set(xlabel="Year", ylabel="Residual (years of life)")
        """,
    ),
    Task(
        id="q10",
        name="explanation",
        after="q9",
        title="Diagnose a colleague's model",
        lesson=16,
        prompt="A colleague fits `{{formula}}` to all {{n}} rows, and reports the ordinary "
        "standard error. Diagnose that model in five or six sentences, with numbers from your "
        "sample. Name two faults that your plot shows, and say what would mend each.",
        form="text",
        points=3,
        variable="reply",
        guide="""
            - 1: a country's rows are alike, with evidence such as ρ or the plot's separate lines.
            - 1: clustering by country as the remedy, with both standard errors. It leaves the
              slope where it was.
            - 1: the residuals rise with the year, which needs a change to the model and not to
              its standard errors. Accept uneven spread instead, with evidence and a remedy.
        """,
        example=_report,
    ),
]

STUDY = Study(
    seed=7,
    story=f"""
        You have {{{{countries}}}} countries, each recorded every five years from 1952 to 2007.
        `life_expectancy` is in years, and `gdp_per_person` is in US dollars, adjusted for
        inflation. A row's `band` is `poorer` below {DIVIDE} dollars, and otherwise `richer`.
    """,
    draw=draw,
    tasks=TASKS,
)
