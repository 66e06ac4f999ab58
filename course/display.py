"""How a lesson's numbers, figures and widgets are shown."""

from typing import TYPE_CHECKING, Any

from .loading import importing

if TYPE_CHECKING:
    from ipywidgets import Widget

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def setup() -> None:
    """Give figures the course's style, and show numbers to about four digits.

    Only the display is rounded. Every value keeps its full precision. From here on, an
    exercise's cell cannot change the lesson's variables.
    """
    with importing():
        import matplotlib.pyplot as plt
        import numpy as np
        import pandas as pd
        from IPython import get_ipython

        from helpers.style import STYLE

        from .exercises.guard import protect
        from .fingerprint import fingerprint

    # The notebook backend resets the style and the formatters when it starts, so start it first.
    plt.close(plt.figure())
    plt.rcParams.update(STYLE)
    pd.set_option("display.float_format", readable, "display.max_columns", 40)
    np.set_printoptions(formatter={"float_kind": readable})
    if shell := get_ipython():
        protect(shell)
        # The figure is laid out already, and cropping it would draw it a second time.
        shell.run_line_magic("config", "InlineBackend.print_figure_kwargs = {'bbox_inches': None}")
        plain = shell.display_formatter.formatters["text/plain"]
        for kind, show in [
            (float, readable),
            (np.floating, readable),
            (np.float64, readable),
            (np.integer, str),
            (np.bool_, str),
            (plt.Figure, fingerprint),
        ]:
            plain.for_type(kind, lambda value, out, _, show=show: out.text(show(value)))


def readable(number: Any) -> str:
    """A number to four significant digits, and with all of its whole part."""
    if 0 < abs(number) < 1e-4:
        return f"{number:.2e}"
    if 999.9 < abs(number) < 1e15:
        return f"{number:.1f}".removesuffix(".0")
    return f"{number:z.4g}"


def widget_view(widget: "Widget") -> dict[str, Any]:
    """The part of an output that shows a live widget, in ipywidgets 7 and 8 alike."""
    return {WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}}


def drop_widget_views(notebook: dict[str, Any]) -> None:
    """Keep only the still form of each widget, since a stored view outlives its kernel."""
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/png" in data or "text/markdown" in data or "text/html" in data:
                data.pop(WIDGET_VIEW, None)


def before_save(model: dict[str, Any], **_: Any) -> None:
    """JupyterLab's pre-save hook, so that a student's saved lesson reopens with its pictures."""
    if model["type"] == "notebook":
        drop_widget_views(model["content"])
