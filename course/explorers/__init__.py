"""The explorers: one engine, and a module of scenes for each lesson."""

from .engine import Explorer
from .registry import explore, explorer, explorer_names
from .scene import Scene, checkbox, choice, slider

__all__ = [
    "Explorer",
    "Scene",
    "checkbox",
    "choice",
    "explore",
    "explorer",
    "explorer_names",
    "slider",
]
