"""Keeping the linear algebra to one thread."""

from collections.abc import Iterator
from contextlib import contextmanager

import scipy.linalg  # noqa: F401  (scipy has a BLAS of its own, which must be loaded to be found)
from threadpoolctl import ThreadpoolController

_BLAS = ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Our matrices are too small to gain from threads, which stall on a busy machine."""
    with _BLAS.limit(limits=1):
        yield
