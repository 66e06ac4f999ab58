"""An instructor's own table as a study, with the stock questions that suit any x and y."""

import base64
import json
import zlib
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import stats

from course.keys.goodness import sums_of_squares
from course.keys.residuals import standardized_residuals

from .draw import Draw
from .studies import abalone, penguins
from .studies.common import LEVELS, clear_of
from .tasks import Follows, Study, Task, Variant


@dataclass(frozen=True)
class OwnData:
    """The table from which each student gets `rows` rows. `x` and `y` may be left empty."""

    columns: dict[str, list[Any]]
    rows: int
    x: str
    y: str
    story: str
    seed: str

    @classmethod
    def unpack(cls, packed: str) -> Self:
        return cls(**json.loads(zlib.decompress(base64.b64decode(packed))))

    @cached_property
    def packed(self) -> str:
        """All of it as one line of text, which travels in the hand-out."""
        return base64.b64encode(zlib.compress(json.dumps(asdict(self)).encode())).decode()

    @cached_property
    def study(self) -> Study:
        return Study(seed=self.seed, story=self.story, draw=self._draw, tasks=TASKS)

    @cached_property
    def _table(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns)

    def _draw(self, dice: Draw) -> Variant | None:
        data = dice.rows(self._table, self.rows)
        level = dice.one(LEVELS)
        choices = {"row": dice.below(self.rows), "level": level, "significance": 100 - level}
        if not self.x:
            return Variant(data, **choices)
        names = {"x": self.x, "y": self.y, "x_code": repr(self.x), "y_code": repr(self.y)}
        v = Variant(data, **names, **choices)
        return v if _is_fair(v) else None


def _is_fair(v: Variant) -> bool:
    """Whether a line can be fitted without any one row, and no verdict hangs on rounding."""
    most_alike = np.unique(v.x, return_counts=True)[1].max()
    if most_alike > v["n"] - 2 or np.ptp(v.y) == 0:
        return False
    ss_tot, ss_reg, ss_res = sums_of_squares(v.x, v.y)
    if min(ss_reg, ss_res) < 1e-8 * ss_tot:
        return False
    df = v["n"] - 2
    distance = abs(standardized_residuals(v.x, v.y)[v["row"]])
    return bool(
        distance > 0.3
        and clear_of(distance, 2)
        and clear_of(np.sqrt(ss_reg / ss_res * df), stats.t.isf(v["significance"] / 200, df))
    )


def _borrowed(study: Study, shift: int, changes: dict[str, dict[str, str]]) -> list[Task]:
    """A study's automatic questions, with numbers that are higher by `shift`, and these changes."""

    def shifted(question: str) -> str:
        return f"q{int(question[1:]) + shift}" if question else ""

    return [
        replace(
            task,
            id=shifted(task.id),
            after=shifted(task.after),
            follows=[Follows([*map(shifted, r.earlier)], r.value) for r in task.follows],
            **changes.get(task.name, {}),  # type: ignore[arg-type]
        )
        for task in study.tasks
        if task.kind == "auto"
    ]


_COLUMNS = "x, y = data[{{x_code}}], data[{{y_code}}]\n"

TASKS = [
    *_borrowed(
        penguins.STUDY,
        0,
        {
            "slope": {
                "solution": _COLUMNS + "s_xx = ((x - x.mean()) ** 2).sum()\n"
                "slope = ((x - x.mean()) * (y - y.mean())).sum() / s_xx"
            },
            "residual": {"prompt": "What is the residual of the row labelled {{row}}?"},
        },
    ),
    *_borrowed(
        abalone.STUDY,
        10,
        {
            "ss_tot": {"solution": _COLUMNS + "ss_tot = ((y - y.mean()) ** 2).sum()"},
            "ss_reg": {
                "solution": 'model = h.fit("y ~ x", pd.DataFrame({"x": x, "y": y}))\n'
                "ss_reg = ((model.fittedvalues - y.mean()) ** 2).sum()"
            },
            "leverage": {"prompt": "What is the leverage of the row labelled {{row}}?"},
        },
    ),
    Task(
        id="q21",
        name="plot",
        title="The picture",
        lesson=1,
        prompt="Plot `{{y}}` against `{{x}}`, with the least-squares line. Label both axes.",
        form="plot",
        points=3,
        variable="ax",
        guide="""
            - 1: a scatter plot with `{{x}}` across and `{{y}}` up.
            - 1: the fitted line, over the range of the data.
            - 1: both axes labelled.
        """,
        solution=_COLUMNS + 'ax = h.plot_fit(h.fit("y ~ x", pd.DataFrame({"x": x, "y": y})))\n'
        "ax.set(xlabel={{x_code}}, ylabel={{y_code}})",
    ),
]
