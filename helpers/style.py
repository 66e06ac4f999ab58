"""One look for every figure: a colour-blind-safe palette in which each colour has a role."""

from typing import Any

DATA = "#0072B2"  # observations
FIT = "#D55E00"  # what a model says
RESIDUAL = "#8E5AA8"  # the gap between the two
BAND = "#E69F00"  # intervals
TRUTH = "#222222"  # the true line, in a simulation
GUIDE = "#777777"  # baselines and reference lines
GROUPS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#777777", "#222222"]

# The opaque white background keeps a figure legible in a dark theme.
STYLE: dict[Any, Any] = {
    "figure.figsize": (6.4, 3.8),
    "figure.dpi": 110,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "font.size": 10,
    "axes.prop_cycle": f"cycler(color={GROUPS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "legend.frameon": False,
    "lines.linewidth": 2,
    "lines.markersize": 4.5,
    "scatter.edgecolors": "none",
}
