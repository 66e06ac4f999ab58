"""What the author of an explorer writes: its controls, and how the picture follows them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
from matplotlib.artist import Artist


@dataclass
class Scene:
    """A drawn figure's living parts.

    `update` takes each control's value by name, changes the `moving` artists, and returns a
    sentence that reads the picture aloud. It depends on those values alone. Whatever is not
    in `moving` is drawn once, and again only if an axis changes its limits, ticks or labels.
    """

    description: str
    controls: dict[str, widgets.ValueWidget]
    moving: Sequence[Artist]
    update: Callable[..., str]


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> Any:
    """A slider, over whole numbers if all four numbers are integers."""
    settings = {"min": low, "max": high, "value": value, "step": step}
    if all(isinstance(number, int) for number in settings.values()):
        return widgets.IntSlider(**settings, **_look(label))
    decimals = len(f"{step:f}".rstrip("0").partition(".")[2])
    return widgets.FloatSlider(**settings, readout_format=f".{decimals}f", **_look(label))


def choice(label: str, options: Sequence[str], value: str | None = None) -> Any:
    """A drop-down list."""
    return widgets.Dropdown(options=options, value=value or options[0], **_look(label))


def checkbox(label: str, value: bool = False) -> Any:
    """A box to tick."""
    return widgets.Checkbox(value=value, **_look(label))


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "140px"},
        "layout": {"width": "400px", "max_width": "98%"},
    }
