"""Invented residuals that plainly show one fault, or plainly show none."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from course.answers.rounding import Vector
from course.keys.uncertainty import line_residuals
from helpers.style import GUIDE, RESIDUAL

from ..draw import Draw
from ..kind import Picture, require
from .settings import Setting

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LOOKS = {
    "none": "a level band of even thickness",
    "curve": "a band that lies on one side of zero at both ends, and on the other in the middle",
    "fan": "a level band that is thin on the left and thick on the right",
    "outlier": "a level band of even thickness, with one point far outside it",
}


def normal_quantiles(n: int) -> Vector:
    """The values that a perfect normal sample of this size would have."""
    return special.ndtri((np.arange(n) + 0.5) / n)


@dataclass(frozen=True)
class Pattern:
    """The fitted values and residuals of a line, and how their plot looks."""

    setting: Setting
    look: str
    fitted: Vector
    residuals: Vector

    @property
    def r_squared(self) -> float:
        return float(self.fitted.var() / (self.fitted + self.residuals).var())

    def out_of(self, total: float) -> "Pattern":
        """The same residuals, with fitted values that bring the variance of y to this total."""
        stretch = np.sqrt((total - self.residuals.var()) / self.fitted.var())
        middle = self.fitted.mean()
        return replace(self, fitted=middle + stretch * (self.fitted - middle))

    def paint(self, ax: "Axes") -> None:
        y = self.setting.y
        ax.axhline(0, color=GUIDE, linewidth=1)
        ax.scatter(self.fitted, self.residuals, color=RESIDUAL)
        ax.set(xlabel=f"Fitted {y.name} ({y.units})", ylabel="Residual")

    def picture(self) -> Picture:
        return Picture(
            f"Residuals against fitted values. They make {self.look}.",
            lambda figure: self.paint(figure.subplots()),
        )


def pattern(dice: Draw, setting: Setting, n: int, fault: str, noise: float = 1) -> Pattern:
    """Residuals with one of the faults in `LOOKS`. `noise` multiplies their usual size."""
    place = np.array([2 * (row + dice.between(0, 1)) / n - 1 for row in range(n)])
    errors = np.array(dice.some(list(normal_quantiles(n)), n))
    # Chance must not add a bend, a fan or an outlier of its own.
    errors -= np.polyval(np.polyfit(place, errors, 5), place)
    require(abs(np.corrcoef(place, abs(errors))[0, 1]) < 0.12, abs(errors).max() < 2.7)
    side = dice.one([-1, 1])
    if fault == "curve":
        errors += side * 5 * place**2
    elif fault == "fan":
        errors *= 1.1 + place
        require(np.corrcoef(place, errors**2)[0, 1] > 0.4)
    elif fault == "outlier":
        errors[dice.whole(n // 4, 3 * n // 4)] = side * dice.between(6, 7.5)
    residuals = line_residuals(place, errors)
    reach = abs(np.mean(setting.slopes)) * (setting.x.highest - setting.x.lowest) / 2
    size = noise * np.mean(setting.sigmas) / residuals.std()
    return Pattern(setting, LOOKS[fault], setting.middle + reach * place, size * residuals)
