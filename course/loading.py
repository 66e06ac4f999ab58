"""Importing large libraries without the garbage collector searching them again and again."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

LIBRARY_OBJECTS = 500_000  # more than they make


@contextmanager
def importing() -> Iterator[None]:
    """Spare the collector from searching what is imported here, while it loads and afterwards."""
    usual, modules = gc.get_threshold(), len(sys.modules)
    gc.set_threshold(LIBRARY_OBJECTS)
    try:
        yield
    finally:
        if len(sys.modules) > modules:  # or a cell run again would keep its garbage for ever
            gc.freeze()
        gc.set_threshold(*usual)
