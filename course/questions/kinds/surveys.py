"""Invented studies with several predictors and two categories, for lessons 7 and after."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from course.answers.rounding import Vector
from course.keys.adjusted import regress
from helpers.errors import listed

from ..draw import Draw
from ..printing import Printed, digits, table


@dataclass(frozen=True)
class Predictor:
    """A column: its unit for one and for several, its range, and its usual partial slope."""

    name: str
    unit: str
    units: str
    lowest: int
    highest: int
    slope: float

    def __str__(self) -> str:
        return f"`{self.name}`"

    @property
    def middle(self) -> float:
        return (self.lowest + self.highest) / 2

    def any(self, dice: Draw) -> int:
        return dice.whole(self.lowest, self.highest)

    def any_slope(self, dice: Draw) -> Printed:
        return digits(self.slope * dice.between(0.7, 1.3), 3)


@dataclass(frozen=True)
class Category:
    """A categorical column. Ordinal levels are listed so that y rises along them."""

    name: str
    levels: Sequence[str]

    def __str__(self) -> str:
        return f"`{self.name}`"

    def dummy(self, level: str) -> str:
        """The name that statsmodels gives to a level's dummy."""
        return f"{self.name}[T.{level}]"


@dataclass(frozen=True)
class Survey:
    """Who models what. `middle` is a typical y, and `sigma` its spread with all else fixed.

    The first two predictors go together, and `link` is the sign of their correlation.
    """

    who: str
    row: str
    rows: str
    y: str
    units: str
    middle: float
    sigma: float
    link: int
    predictors: Sequence[Predictor]
    nominal: Category
    ordinal: Category

    def opening(self, n: object) -> str:
        return f"{self.who} models the `{self.y}` (in {self.units}) of {n} {self.rows}"

    def story(self, n: object, predictors: Sequence[Predictor | Category]) -> str:
        described = [f"{p} (in {p.units})" if isinstance(p, Predictor) else p for p in predictors]
        return f"{self.opening(n)}, using {listed(described)}."

    def formula(self, terms: Sequence[Predictor | Category]) -> str:
        return f"`{self.y} ~ {' + '.join(term.name for term in terms) or 1}`"

    def intercept(self, dice: Draw, slopes: dict[Predictor, Printed]) -> Printed:
        """One that gives a typical y in the middle of the data."""
        middle = self.middle * dice.between(0.96, 1.04)
        return digits(middle - sum(slope * p.middle for p, slope in slopes.items()))

    def gap(self, dice: Draw) -> Printed:
        """A clear difference between two groups, of either sign."""
        return digits(dice.one([-1, 1]) * dice.between(0.6, 2.2) * self.sigma, 3)


# Adding to this list changes what every seed draws, and so what classes under way were set.
SURVEYS = [
    Survey(
        "A letting agent", "flat", "flats", "rent", "euros", 950, 90, 1,
        [
            Predictor("area", "square metre", "square metres", 30, 95, 8),
            Predictor("distance", "kilometre", "kilometres from the centre", 1, 12, -35),
            Predictor("age", "year", "years", 1, 80, -3),
            Predictor("height", "metre", "metres above the street", 0, 30, 5),
        ],
        Category("district", ["East", "Harbour", "North", "Park", "South", "West"]),
        Category("condition", ["poor", "fair", "good", "excellent"]),
    ),
    Survey(
        "A dealer", "car", "cars", "price", "thousand euros", 16, 1.6, 1,
        [
            Predictor("age", "year", "years", 2, 11, -0.9),
            Predictor("odometer", "thousand kilometres", "thousand kilometres", 20, 180, -0.035),
            Predictor("power", "kilowatt", "kilowatts", 50, 150, 0.05),
            Predictor("warranty", "month", "months", 0, 24, 0.09),
        ],
        Category("body", ["convertible", "coupe", "estate", "hatchback", "pickup", "saloon"]),
        Category("trim", ["basic", "standard", "comfort", "luxury"]),
    ),
    Survey(
        "An agronomist", "wheat field", "wheat fields", "harvest", "tonnes a hectare", 6.8, 0.5, -1,
        [
            Predictor("rainfall", "centimetre", "centimetres", 8, 26, 0.11),
            Predictor("sunshine", "hour", "hours", 450, 750, 0.005),
            Predictor("nitrogen", "kilogram a hectare", "kilograms a hectare", 60, 220, 0.011),
            Predictor("delay", "day", "days of late sowing", 0, 30, -0.035),
        ],
        Category("soil", ["chalk", "clay", "loam", "peat", "sand", "silt"]),
        Category("drainage", ["poor", "fair", "good", "excellent"]),
    ),
    Survey(
        "A tutor", "student", "students", "mark", "points", 62, 6, -1,
        [
            Predictor("revision", "hour", "hours", 4, 30, 0.75),
            Predictor("absence", "day", "days", 0, 12, -1.3),
            Predictor("sleep", "hour", "hours a night", 5, 9, 2.8),
            Predictor("commute", "minute", "minutes", 5, 70, -0.12),
        ],
        Category("degree", ["biology", "business", "geography", "law", "nursing", "physics"]),
        Category("interest", ["low", "moderate", "high", "intense"]),
    ),
    Survey(
        "A courier firm", "delivery", "deliveries", "duration", "minutes", 38, 4, 1,
        [
            Predictor("distance", "kilometre", "kilometres", 2, 18, 1.5),
            Predictor("climb", "metre", "metres", 10, 220, 0.05),
            Predictor("load", "kilogram", "kilograms", 1, 40, 0.22),
            Predictor("experience", "year", "years", 0, 15, -0.5),
        ],
        Category("depot", ["Airport", "Bridge", "Central", "Docks", "Market", "Station"]),
        Category("traffic", ["light", "moderate", "heavy", "jammed"]),
    ),
    Survey(
        "A coach", "runner", "runners", "time", "minutes", 51, 2.8, -1,
        [
            Predictor("training", "kilometre a week", "kilometres a week", 15, 70, -0.18),
            Predictor("mass", "kilogram", "kilograms", 52, 90, 0.2),
            Predictor("age", "year", "years", 20, 60, 0.18),
            Predictor("experience", "year", "years", 1, 15, -0.35),
        ],
        Category("club", ["City", "Forest", "Hill", "Lake", "River", "Valley"]),
        Category("standard", ["elite", "advanced", "intermediate", "novice"]),
    ),
]  # fmt: skip


@dataclass(frozen=True)
class Records:
    """Rows from a survey. Round a figure from them before you use it."""

    survey: Survey
    columns: dict[Predictor, Vector]
    y: Vector

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def predictors(self) -> list[Predictor]:
        return list(self.columns)

    @property
    def story(self) -> str:
        return self.survey.story(self.n, self.predictors)

    def design(self, predictors: Sequence[Predictor]) -> Vector:
        return np.array([self.columns[p] for p in predictors]).reshape(-1, self.n).T

    def fit(self, predictors: Sequence[Predictor]) -> Any:
        return regress(self.design(predictors), self.y)

    @cached_property
    def full(self) -> Any:
        """The fit with every predictor."""
        return self.fit(self.predictors)

    @property
    def slopes(self) -> dict[Predictor, Printed]:
        return {p: digits(slope, 3) for p, slope in zip(self.columns, self.full.params[1:])}

    @property
    def has_usual_signs(self) -> bool:
        return all(slope * p.slope > 0 for p, slope in self.slopes.items())


def records(
    dice: Draw, fewest: int, most: int, strengths: Sequence[float], link: float = 0.4
) -> Records:
    """Rows with a predictor for each of the `strengths`, which multiply the usual slopes.

    `link` is about the size of the correlation between the first two predictors.
    """
    survey, n = dice.one(SURVEYS), dice.whole(fewest, most)
    *scores, errors = np.array([[dice.normal() for _ in range(n)] for _ in [*strengths, "errors"]])
    scores[1] = survey.link * link * scores[0] + np.sqrt(1 - link**2) * scores[1]
    columns = {
        p: p.lowest + (p.highest - p.lowest) * special.ndtr(score)
        for p, score in zip(survey.predictors, scores)
    }
    effects = (
        times * p.slope * (x - p.middle) for times, (p, x) in zip(strengths, columns.items())
    )
    return Records(survey, columns, survey.middle + sum(effects) + survey.sigma * errors)


def coefficients(intercept: Printed, estimates: dict[str, Printed]) -> str:
    """A table of the intercept, and of the estimate for each term."""
    lines = ([f"`{term}`", estimate] for term, estimate in estimates.items())
    return table(["Term", "Estimate"], ["Intercept", intercept], *lines)
