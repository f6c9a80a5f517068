"""Numbers as the window shows them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from knn_desktop.text import cell_text, decimals_for, number, percent, short_number

if TYPE_CHECKING:
    import pandas as pd


def distance_text(distance: float, largest: float) -> str:
    """All the distances of one table get the same decimals, so that they line up."""
    if largest and not 1e-6 <= largest < 1e9:
        return number(distance, ".2e")
    return number(distance, f",.{min(max(4, decimals_for(largest, 3)), decimals_for(largest, 5)) if largest else 4}f")


def column_speller(column: pd.Series[Any], *, as_percent: bool = False) -> Callable[[int], str]:
    """A function that spells the cell in a row. Numbers get the decimals that their column needs, to line up."""
    cells = column.array
    if column.dtype.kind != "f":
        gaps = column.isna().to_numpy()
        return lambda row: "" if gaps[row] else cell_text(cells[row])
    values = column.to_numpy(dtype=float)
    sample = values[:: max(1, len(values) // 200)]
    sample = sample[np.isfinite(sample)]
    most = min(8, decimals_for(float(np.median(np.abs(sample))), 6)) if len(sample) else 0
    decimals = next(
        (count for count in range(max(most, 2)) if np.allclose(sample.round(count), sample, rtol=1e-12, atol=0)),
        max(most, 2),
    )

    def spell(row: int) -> str:
        value = float(values[row])
        if value != value:
            return ""
        if as_percent:
            return percent(value)
        fits = abs(value) < 1e15 and abs(round(value, decimals) - value) <= 1e-4 * abs(value)
        return number(value, f".{decimals}f") if fits else short_number(value)

    return spell
