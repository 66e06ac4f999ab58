"""The explorer for lesson 8, adjusted R²."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

import helpers as h
from course.keys.adjusted import adjust
from course.samples import INGREDIENTS, laboratory

from .registry import explorer
from .scene import Scene, slider
from .shapes import segments

MOST = 30  # noise columns
DRAWS = 1000  # of noise, for the average
SHOWN = 30  # of those draws, on the slider


@explorer
def adding_noise(figure: Figure) -> Scene:
    mixes, _ = laboratory()
    y, n, k = mixes["strength"].to_numpy(), len(mixes), len(INGREDIENTS)
    steps = np.arange(MOST + 1)
    designs = np.random.default_rng(8).normal(size=(DRAWS, n, 1 + k + MOST))
    designs[:, :, : 1 + k] = np.column_stack([np.ones(n), mixes[INGREDIENTS]])
    designs[0, :, 1 + k :] = mixes.filter(like="noise").iloc[:, :MOST]  # the lesson's own
    # Each column of Q is the part of a predictor that the earlier ones leave over.
    falls = (y @ np.linalg.qr(designs).Q) ** 2
    ss_res = y @ y - falls.cumsum(axis=1)[:, k:]
    all_plain = 1 - ss_res / (n * y.var())
    all_adjusted = adjust(all_plain, n, k + steps)
    all_t = np.sqrt(falls[:, k:] * (n - k - steps - 1) / ss_res)
    average = all_adjusted.mean(axis=0)

    left, right = figure.subplots(1, 2)
    left.set(
        xlim=(-1, MOST + 1),
        ylim=(all_adjusted[:SHOWN].min() - 0.05, 1.02),
        xlabel="Noise columns added",
    )
    left.set(title="The two scores", ylabel="Share explained")
    right.set(
        xlim=(-1, MOST + 1),
        ylim=(0, all_t[:SHOWN, 1:].max() + 0.2),
        xlabel="Noise column",
        ylabel="|t|",
    )
    right.set_title("Each column's |t| as it enters")
    right.axhline(1, color=h.TRUTH, linestyle="--", linewidth=1)
    (plain_line,) = left.plot([], [], color=h.FIT, label="R²")
    (adjusted_line,) = left.plot([], [], color=h.DATA, linewidth=1.5, label="Adjusted R²")
    (rises,) = left.plot([], [], "^", color=h.DATA, markersize=6, label="Adjusted R² rose")
    left.plot(steps, average, ":", color=h.TRUTH, linewidth=1.2, label="Its average over draws")
    left.legend(loc="lower left")
    stems = LineCollection([], color=h.GUIDE, linewidth=1.5)
    right.add_collection(stems)
    (tips,) = right.plot([], [], "^", color=h.DATA, markersize=7)

    def update(columns: int, draw: int) -> str:
        added = steps[: columns + 1]
        plain = all_plain[draw - 1, added]
        adjusted = all_adjusted[draw - 1, added]
        t = all_t[draw - 1, added]
        rose = added[1:][np.diff(adjusted) > 0]

        plain_line.set_data(added, plain)
        adjusted_line.set_data(added, adjusted)
        rises.set_data(rose, adjusted[rose])
        stems.set_segments(segments(added[1:], 0, added[1:], t[1:]))
        tips.set_data(rose, t[rose])
        return (
            f"R² has gone from {plain[0]:.3f} to {plain[-1]:.3f}, and adjusted R² from "
            f"{adjusted[0]:.3f} to {adjusted[-1]:z.3f}, rising at {len(rose)} of {columns} "
            f"steps. The newest column has |t| = {t[-1]:.2f}, and adjusted R² "
            f"{'rose' if columns in rose else 'fell'}. Over {DRAWS:,} draws of this many "
            f"columns, adjusted R² averages {average[columns]:.3f}."
        )

    return Scene(
        "R² climbing and adjusted R² wandering as noise columns are added, beside each "
        "column's t statistic and a line at 1.",
        {
            "columns": slider("Noise columns", 1, MOST, 20),
            "draw": slider("Draw of noise", 1, SHOWN, 1),
        },
        [plain_line, adjusted_line, rises, stems, tips],
        update,
    )
