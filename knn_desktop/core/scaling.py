"""Scaling: one divisor per feature, so that no feature outweighs the others through its unit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.parallel import chunks, for_shares

# The squares of smaller differences would round to zero, and those of larger numbers overflow.
SMALLEST_RANGE, LARGEST = 1e-100, 1e100


def standard_deviation(columns: Floats) -> Floats:
    squares = np.empty(columns.shape[1])

    def sum_squares(share: slice) -> None:
        own, sums = columns[:, share], squares[share]
        # A few columns at a time, so that their centred copy stays in the cache.
        for part in chunks(len(sums), 60_000 // len(own)):
            # Far from zero a mean is rounded, so the first row is taken off before it.
            centred = own[:, part] - own[:1, part]
            centred -= centred.mean(axis=0)
            sums[part] = np.einsum("ij,ij->j", centred, centred)

    for_shares(sum_squares, len(squares), columns.size)
    return np.sqrt(squares / max(1, len(columns) - 1))


def interquartile_range(columns: Floats) -> Floats:
    lower, upper = np.quantile(columns, [0.25, 0.75], axis=0)
    return np.asarray(upper - lower)


@dataclass(frozen=True)
class Scaling:
    centre: Callable[[Floats], Floats]
    spread: Callable[[Floats], Floats]


SCALINGS = {
    "standard": Scaling(lambda columns: columns.mean(axis=0), standard_deviation),
    "minmax": Scaling(lambda columns: columns.min(axis=0), lambda columns: np.ptp(columns, axis=0)),
    "robust": Scaling(lambda columns: np.median(columns, axis=0), interquartile_range),
    "none": Scaling(lambda columns: np.zeros(columns.shape[1]), lambda columns: np.ones(columns.shape[1])),
}


class Scale:
    """The scale of training `columns`, of which each feature takes `widths[f]` in a row."""

    def __init__(self, columns: Floats, widths: Sequence[int], scaling: str, unordered: Sequence[bool]) -> None:
        self.columns = columns
        self.unordered = np.asarray(unordered)
        self._scaling = SCALINGS[scaling]
        self.widths = np.asarray(widths)
        self.starts = np.cumsum(widths) - self.widths

        # Nearly every column shows that it varies within its first rows.
        ranges = np.ptp(columns[:64], axis=0)
        for column in np.flatnonzero(ranges < SMALLEST_RANGE):
            ranges[column] = np.ptp(columns[:, column])
        self.constant = np.maximum.reduceat(ranges, self.starts) < SMALLEST_RANGE
        spread = self._pooled(self._scaling.spread(columns))
        if (flat := (spread < SMALLEST_RANGE) & ~self.constant).any():
            spread[flat] = self._pooled(standard_deviation(columns))[flat]
        self.spread: Floats = np.repeat(np.where(self.constant, 1.0, spread), widths)
        # The columns of one feature share its weight, and a constant feature has none.
        self.weight: Floats = np.repeat(np.where(self.constant, 0.0, 1 / self.widths), widths)

    @cached_property
    def centre(self) -> Floats:
        return self._scaling.centre(self.columns)

    def stretch(self, power: float) -> Floats:
        """What each column's differences are multiplied by, before they are raised to `power` and summed."""
        return np.where(self.weight > 0, self.weight ** (1 / power) / self.spread, 0.0)

    def _pooled(self, spreads: Floats) -> Floats:
        return np.asarray(np.sqrt(np.add.reduceat(spreads**2, self.starts) / self.widths))
