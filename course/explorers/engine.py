"""Runs a scene: one figure that is kept, with only its moving parts redrawn."""

import base64
import html
import io
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from course.display import widget_view
from course.fingerprint import fingerprint
from helpers.style import STYLE

from .scene import Scene

SIZE = (8.0, 3.6)  # inches; a scene may set its own
DPI = 100
CAPTION = "line-height:1.4;max-width:800px"


class Explorer:
    """A picture with controls. `.controls` holds its ipywidgets and `.reading` its caption."""

    def __init__(self, build: Callable[[Figure], Scene]) -> None:
        with mpl.rc_context(STYLE):
            self.figure = Figure(figsize=SIZE, dpi=DPI)
            self._canvas = FigureCanvasAgg(self.figure)
            self.scene = build(self.figure)
        self.controls = self.scene.controls
        self._moving = sorted(self.scene.moving, key=lambda artist: artist.get_zorder())
        for artist in self._moving:
            artist.set_animated(True)
            artist.set_in_layout(False)
        self._frame: list[Any] | None = None

        # Swapping the source of an <img> does not flicker, as a cleared Output widget does.
        self.picture = widgets.HTML()
        panel = widgets.Box(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([panel, self.picture])
        self._refresh()
        for control in self.controls.values():
            control.observe(self._follow, names="value")

    def _follow(self, _change: object) -> None:
        try:
            self._refresh()
        except Exception as error:
            # Otherwise the old picture would stay, and only JupyterLab's log would know.
            self.picture.value = (
                f'<p role="alert" style="{CAPTION}"><b>This explorer could not draw those '
                "settings.</b> The fault is the course's, not yours. Move a control to go on. "
                f"<code>{html.escape(repr(error))}</code></p>"
            )
            raise

    def _refresh(self) -> None:
        settings = {name: _exact(control.value) for name, control in self.controls.items()}
        self.reading = self.scene.update(**settings)
        if (frame := self._axes_state()) != self._frame:
            with mpl.rc_context(STYLE):
                self._canvas.draw()
            # Laying the figure out again would make the axes jump about.
            self.figure.set_layout_engine("none")
            self._background = self._canvas.copy_from_bbox(self.figure.bbox)
            self._frame = frame
        self._canvas.restore_region(self._background)
        for artist in self._moving:
            self.figure.draw_artist(artist)
        self.picture.value = (
            f'<img src="data:image/png;base64,{self._png()}" '
            f'alt="{html.escape(self.scene.description)}" '
            f'width="{self._canvas.get_width_height()[0]}" style="max-width:100%">'
            f'<p style="{CAPTION}">{html.escape(self.reading)}</p>'
        )

    def _axes_state(self) -> list[Any]:
        return [
            (ax.viewLim.bounds, ax.get_xlabel(), ax.get_ylabel(), ax.get_title("left"))
            + tuple((a.get_major_locator(), a.get_major_formatter()) for a in (ax.xaxis, ax.yaxis))
            for ax in self.figure.axes
        ]

    def _png(self) -> str:
        pixels, file = self._canvas.buffer_rgba(), io.BytesIO()
        image = Image.frombuffer("RGBA", self._canvas.get_width_height(), pixels)
        image.convert("RGB").save(file, "png", compress_level=1)
        return base64.b64encode(file.getvalue()).decode()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        # The still picture is what remains where there is no kernel, as on GitHub.
        return {
            "text/plain": f"{fingerprint(self.figure)}\n{self.reading}",
            "image/png": self._png(),
            **widget_view(self.widget),
        }


def _exact(value: Any) -> Any:
    """A slider's stop as it is written. A browser sends 1.5 as 1.5000000000000004."""
    return round(value, 10) + 0.0 if isinstance(value, float) else value  # + 0.0 mends -0.0
