"""Names for the arrays that the layers pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def by_column(rows: int, columns: int) -> Floats:
    """An empty table stored column by column, as pandas stores it and as distances are summed."""
    return np.empty((rows, columns), order="F")


def take_rows(table: Floats, rows: Ints) -> Floats:
    """`table[rows]`, still stored column by column."""
    return np.take(table.T, rows, axis=1).T
