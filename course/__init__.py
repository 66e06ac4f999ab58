"""The teaching machinery that the lessons import."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that the `course` command starts without loading pandas.
_HOMES = {
    "check": "exercises",
    "explore": "explorers",
    "flashcards": "cards",
    "hint": "exercises",
    "practice": "practising",  # a package named `practice` would hide the function
    "setup": "display",
    "solution": "exercises",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'course' has no attribute '{name}'")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
