"""Invented studies whose relation is straight on a log scale, or else turns."""

from dataclasses import dataclass

import numpy as np

from ..draw import Draw
from .settings import Line, Measure, Setting, printed_line


@dataclass(frozen=True)
class Scale:
    """Which variables are logged, and settings whose slopes and σ are on that scale."""

    log_x: bool
    log_y: bool
    settings: list[Setting]

    def model(self, dice: Draw) -> tuple[Setting, Line, str]:
        """A setting, its fitted line, and the sentences that give both."""
        setting = dice.one(self.settings)
        x, y = (setting.x.lowest + setting.x.highest) / 2, setting.middle * dice.between(0.9, 1.1)
        x, x_name = (np.log(x), r"\log x") if self.log_x else (x, "x")
        y, y_name = (np.log(y), r"\log \hat y") if self.log_y else (y, r"\hat y")
        slope = dice.between(*setting.slopes)
        line = printed_line(y - slope * x, slope)
        equation = rf"{y_name} = {line.intercept} {line.slope:+}\,{x_name}"
        story = setting.story(dice.whole(30, 90))
        return setting, line, f"{story} With natural logs, the fitted model is ${equation}$."


# Adding to these lists changes what every seed draws, and so what classes under way were set.
LOG_X = Scale(log_x=True, log_y=False, settings=[
    Setting(
        "An ecologist", "island", "islands",
        Measure("area", "square kilometre", "square kilometres", 2, 300),
        Measure("variety of birds", "species", "species", 5, 80),
        48, (5, 9), (4, 7),
    ),
    Setting(
        "A teacher", "learner", "learners",
        Measure("practice time", "hour", "hours", 5, 200),
        Measure("typing speed", "word a minute", "words a minute", 10, 90),
        55, (6, 11), (5, 8),
    ),
    Setting(
        "A bakery chain", "shop", "shops",
        Measure("advertising budget", "euro", "euros", 100, 3000),
        Measure("weekly trade", "customer", "customers", 400, 2600),
        1600, (150, 320), (120, 200),
    ),
    Setting(
        "An engineer", "garden", "gardens",
        Measure("distance from a motorway", "metre", "metres", 20, 600),
        Measure("noise level", "decibel", "decibels", 40, 85),
        56, (-6.5, -3.5), (2, 3.5),
    ),
])  # fmt: skip

LOG_Y = Scale(log_x=False, log_y=True, settings=[
    Setting(
        "A dealer", "van", "vans",
        Measure("age", "year", "years", 1, 12),
        Measure("price", "euro", "euros", 2000, 45000),
        13000, (-0.2, -0.11), (0.12, 0.22),
    ),
    Setting(
        "A biologist", "culture", "cultures",
        Measure("growing time", "hour", "hours", 1, 12),
        Measure("density", "cell a microlitre", "cells a microlitre", 80, 9000),
        900, (0.15, 0.32), (0.15, 0.3),
    ),
    Setting(
        "A pharmacist", "patient", "patients",
        Measure("time since a dose", "hour", "hours", 1, 12),
        Measure("drug level", "microgram a litre", "micrograms a litre", 10, 900),
        120, (-0.26, -0.12), (0.15, 0.3),
    ),
    Setting(
        "An economist", "worker", "workers",
        Measure("schooling", "year", "years", 8, 20),
        Measure("hourly pay", "euro", "euros", 8, 80),
        24, (0.06, 0.11), (0.22, 0.32),
    ),
])  # fmt: skip

LOG_BOTH = Scale(log_x=True, log_y=True, settings=[
    Setting(
        "A grocer", "brand of tea", "brands of tea",
        Measure("price", "euro", "euros", 2, 9),
        Measure("weekly sales", "packet", "packets", 40, 3000),
        300, (-1.9, -0.6), (0.15, 0.3),
    ),
    Setting(
        "A zoo", "mammal", "mammals",
        Measure("body mass", "kilogram", "kilograms", 2, 120),
        Measure("daily energy need", "kilojoule", "kilojoules", 500, 30000),
        9000, (0.62, 0.8), (0.15, 0.3),
    ),
    Setting(
        "An estate agent", "house", "houses",
        Measure("floor area", "square metre", "square metres", 60, 260),
        Measure("price", "thousand euros", "thousand euros", 120, 900),
        380, (0.55, 0.85), (0.12, 0.22),
    ),
    Setting(
        "A sawmill", "tree", "trees",
        Measure("trunk diameter", "centimetre", "centimetres", 12, 60),
        Measure("mass", "kilogram", "kilograms", 30, 4000),
        700, (2.1, 2.6), (0.15, 0.25),
    ),
])  # fmt: skip

# In these, `middle` is y at the turn, and `slopes` is the range of the square's coefficient.
TURNING = [
    Setting(
        "An agronomist", "barley field", "barley fields",
        Measure("nitrogen dose", "kilogram a hectare", "kilograms a hectare", 40, 260),
        Measure("yield", "tonne a hectare", "tonnes a hectare", 3, 10),
        8, (-0.00022, -0.00012), (0.3, 0.5),
    ),
    Setting(
        "A car maker", "test drive", "test drives",
        Measure("speed", "kilometre an hour", "kilometres an hour", 20, 110),
        Measure("fuel use", "litre for 100 km", "litres for 100 km", 4, 10),
        5, (0.0007, 0.0013), (0.2, 0.4),
    ),
    Setting(
        "A power company", "day", "days",
        Measure("mean temperature", "degree", "degrees Celsius", 0, 32),
        Measure("demand for electricity", "megawatt", "megawatts", 350, 800),
        420, (0.5, 0.9), (15, 30),
    ),
    Setting(
        "A grower", "seedling", "seedlings",
        Measure("soil temperature", "degree", "degrees Celsius", 10, 36),
        Measure("weekly growth", "millimetre", "millimetres", 2, 55),
        44, (-0.15, -0.09), (2, 4),
    ),
]  # fmt: skip
