"""The one place that says how kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from knn_desktop.core.fast import loading

Function = TypeVar("Function", bound=Callable[..., Any])

# Inside kernels, numba does the checking of types.
Array = Any
# Casts. An unsigned index is quicker, since it cannot be one that counts from the end.
unsigned: Any = np.uint64
whole: Any = np.int64
single: Any = np.float32

# Kernels allocate nothing, so they need no reference counting, which costs more than their work on a small leaf.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A serial function that Python calls, from as many threads as it likes."""
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(loading.cache)
    try:
        return cast(Function, numba.njit(cache=loading.cache is not None, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def part(function: Function) -> Function:
    """A function that only kernels call, and that becomes part of them."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))
