"""Numbers as the window shows them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from knn_desktop.text import percent

if TYPE_CHECKING:
    import pandas as pd


def decimals_for(size: float, digits: int) -> int:
    """How many decimals show a number of this size with that many digits."""
    return max(0, digits - 1 - math.floor(math.log10(size))) if 0 < size < math.inf else 0


def short_number(value: float, digits: int = 6) -> str:
    """Without exponent or trailing zeros, unless the number is extreme."""
    if value and not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    text = f"{value:.{decimals_for(abs(value), digits)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def distance_text(distance: float, largest: float) -> str:
    """All the distances of one table get the same decimals, so that they line up."""
    if largest and not 1e-6 <= largest < 1e9:
        return f"{distance:.2e}"
    return f"{distance:,.{min(max(4, decimals_for(largest, 3)), decimals_for(largest, 5)) if largest else 4}f}"


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return short_number(cell)
    return "" if cell is None else str(cell).removesuffix(" 00:00:00")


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
        return f"{value:.{decimals}f}" if fits else short_number(value)

    return spell
