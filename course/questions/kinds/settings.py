"""Invented studies of one variable on another, with figures of a realistic size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course.answers.rounding import Vector

from ..draw import Draw
from ..kind import require
from ..printing import Printed, digits, fixed


@dataclass(frozen=True)
class Measure:
    """A variable: its name, its unit for one and for several, and how it is recorded."""

    name: str
    unit: str
    units: str
    lowest: float
    highest: float
    places: int = 0

    @property
    def label(self) -> str:
        """For an axis."""
        return f"{self.name[0].upper()}{self.name[1:]} ({self.units})"

    def recorded(self, value: float) -> Printed:
        """The value as it would be written down. One that could not occur is drawn again."""
        require(self.lowest <= value <= self.highest)
        return fixed(value, self.places)

    def any(self, dice: Draw) -> Printed:
        return self.recorded(dice.between(self.lowest, self.highest))


@dataclass(frozen=True)
class Setting:
    """Who measures what. `middle` is y at the middle of x, and the pairs are ranges."""

    who: str
    row: str
    rows: str
    x: Measure
    y: Measure
    middle: float
    slopes: tuple[float, float]
    sigmas: tuple[float, float]

    def story(self, n: object = "some") -> str:
        return (
            f"{self.who} records the {self.x.name} $x$ (in {self.x.units}) and the "
            f"{self.y.name} $y$ (in {self.y.units}) of {n} {self.rows}."
        )


# Adding to this list changes what every seed draws, and so what classes under way were set.
SETTINGS = [
    Setting(
        "A letting agent", "flat", "flats",
        Measure("floor area", "square metre", "square metres", 30, 95),
        Measure("monthly rent", "euro", "euros", 300, 1800),
        950, (7, 12), (70, 130),
    ),
    Setting(
        "A forester", "tree", "trees",
        Measure("trunk diameter", "centimetre", "centimetres", 18, 52),
        Measure("height", "metre", "metres", 8, 36, 1),
        21, (0.25, 0.42), (1.6, 2.8),
    ),
    Setting(
        "A café owner", "day", "days",
        Measure("midday temperature", "degree", "degrees Celsius", 4, 28),
        Measure("demand for coffee", "cup", "cups", 30, 290),
        150, (-4.5, -2.2), (12, 24),
    ),
    Setting(
        "A dealer", "car", "cars",
        Measure("age", "year", "years", 2, 11),
        Measure("price", "thousand euros", "thousand euros", 2, 29, 1),
        15, (-1.7, -1.0), (1.5, 2.6),
    ),
    Setting(
        "An agronomist", "wheat field", "wheat fields",
        Measure("summer rainfall", "centimetre", "centimetres", 8, 26),
        Measure("yield", "tonne a hectare", "tonnes a hectare", 2.5, 11, 1),
        6.8, (0.11, 0.2), (0.4, 0.75),
    ),
    Setting(
        "A tutor", "student", "students",
        Measure("revision time", "hour", "hours", 4, 30),
        Measure("exam mark", "point", "points", 20, 100),
        62, (0.7, 1.3), (5, 8),
    ),
    Setting(
        "A courier firm", "delivery", "deliveries",
        Measure("distance", "kilometre", "kilometres", 2, 18, 1),
        Measure("duration", "minute", "minutes", 6, 75),
        36, (1.7, 2.8), (4, 6.5),
    ),
    Setting(
        "A meteorologist", "weather station", "weather stations",
        Measure("altitude", "kilometre", "kilometres", 0.2, 2.4, 1),
        Measure("July temperature", "degree", "degrees Celsius", 2, 29, 1),
        15, (-7, -5), (1.5, 2.6),
    ),
    Setting(
        "An ecologist", "stream", "streams",
        Measure("water temperature", "degree", "degrees Celsius", 6, 22),
        Measure("oxygen level", "milligram a litre", "milligrams a litre", 5, 14.5, 1),
        9.8, (-0.3, -0.18), (0.45, 0.8),
    ),
    Setting(
        "A coach", "runner", "runners",
        Measure("weekly training", "kilometre", "kilometres", 15, 70),
        Measure("race time", "minute", "minutes", 32, 72, 1),
        51, (-0.3, -0.17), (2.5, 4),
    ),
    Setting(
        "A vet", "dog", "dogs",
        Measure("body mass", "kilogram", "kilograms", 6, 38),
        Measure("daily ration", "gram", "grams", 60, 680),
        330, (8, 11.5), (35, 60),
    ),
    Setting(
        "A repair shop", "laptop", "laptops",
        Measure("age", "month", "months", 3, 36),
        Measure("battery life", "hour", "hours", 4, 15, 1),
        9.5, (-0.13, -0.07), (0.45, 0.8),
    ),
]  # fmt: skip


@dataclass(frozen=True)
class Line:
    """A line with its coefficients as they are printed."""

    intercept: Printed
    slope: Printed

    def __str__(self) -> str:
        return rf"{self.intercept} {self.slope:+}\,x"

    def at(self, x: float) -> float:
        return self.intercept + self.slope * x

    def sum_at(self, x: Printed) -> str:
        """The arithmetic of `at`, in LaTeX."""
        return rf"{self.intercept} {self.slope:+} \times {x:b}"


def printed_line(intercept: float, slope: float) -> Line:
    return Line(digits(intercept), digits(slope, 3))


@dataclass(frozen=True)
class Sample:
    """Rows from a setting, and their exact least-squares fit. Round a figure before you use it."""

    setting: Setting
    xs: list[Printed]
    ys: list[Printed]
    truth: Line
    sigma: float

    @property
    def n(self) -> int:
        return len(self.xs)

    @property
    def story(self) -> str:
        return self.setting.story(self.n)

    @cached_property
    def x(self) -> Vector:
        return np.array(self.xs)

    @cached_property
    def y(self) -> Vector:
        return np.array(self.ys)

    @cached_property
    def s_xx(self) -> float:
        return float(((self.x - self.x.mean()) ** 2).sum())

    @cached_property
    def slope(self) -> float:
        return float((self.x - self.x.mean()) @ self.y / self.s_xx)

    @cached_property
    def intercept(self) -> float:
        return float(self.y.mean() - self.slope * self.x.mean())

    @property
    def line(self) -> Line:
        return printed_line(self.intercept, self.slope)

    @cached_property
    def residuals(self) -> Vector:
        return self.y - self.intercept - self.slope * self.x

    @property
    def ss_res(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def ss_tot(self) -> float:
        return float(((self.y - self.y.mean()) ** 2).sum())

    @property
    def r_squared(self) -> float:
        return 1 - self.ss_res / self.ss_tot

    @property
    def s(self) -> float:
        return float(np.sqrt(self.ss_res / (self.n - 2)))

    @property
    def slope_error(self) -> float:
        return self.s / float(np.sqrt(self.s_xx))

    @property
    def intercept_error(self) -> float:
        return self.s * float(np.sqrt(1 / self.n + self.x.mean() ** 2 / self.s_xx))


def sample(dice: Draw, fewest: int, most: int, *, strength: float = 1, noise: float = 1) -> Sample:
    """From `fewest` to `most` rows. `strength` and `noise` multiply the usual slope and σ."""
    setting = dice.one(SETTINGS)
    slope = strength * dice.between(*setting.slopes)
    sigma = noise * dice.between(*setting.sigmas)
    middle = setting.middle * dice.between(0.96, 1.04)
    truth = printed_line(middle - slope * (setting.x.lowest + setting.x.highest) / 2, slope)
    xs = sorted(setting.x.any(dice) for _ in range(dice.whole(fewest, most)))
    ys = [setting.y.recorded(dice.normal(truth.at(x), sigma)) for x in xs]
    require(len(set(xs)) >= min(len(xs), 4), len(set(ys)) > 2)
    rows = Sample(setting, xs, ys, truth, sigma)
    require(0.001 < rows.r_squared < 0.999)
    return rows
