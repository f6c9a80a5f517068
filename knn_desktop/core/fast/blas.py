"""Keeps the BLAS to one thread while our own threads use it. Its idle threads would spin on the cores that we need."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import ThreadpoolController

_libraries = ThreadpoolController()
_lock = threading.RLock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    # One at a time, or the last to leave would restore the limit that the first had set.
    with _lock, _libraries.limit(limits=1, user_api="blas"):
        yield
