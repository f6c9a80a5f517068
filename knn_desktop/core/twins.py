"""Identical rows folded into one, without which data with few distinct rows would make every tie enormous."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from knn_desktop.core.arrays import Floats, Ints, take_rows

SAMPLE = 4096


@dataclass(frozen=True)
class Twins:
    """Groups of identical rows. Group g holds `members[starts[g] : starts[g] + counts[g]]`, in rising order."""

    members: Ints
    starts: Ints
    counts: Ints

    @property
    def leaders(self) -> Ints:
        return self.members[self.starts]

    def group_of_rows(self) -> Ints:
        groups = np.empty(len(self.members), dtype=np.intp)
        groups[self.members] = np.repeat(np.arange(len(self.counts)), self.counts)
        return groups

    def rows_of(self, groups: Ints, counts: Ints) -> Ints:
        """The first `counts` members of each of these groups, one after the other."""
        before = np.cumsum(counts) - counts
        return np.asarray(self.members[np.repeat(self.starts[groups] - before, counts) + np.arange(counts.sum())])


def find_twins(points: Floats, labels: Ints | None = None) -> Twins | None:
    """Group rows that are equal in every column and in their label, or give None where too few are to be worth it."""
    if len(points) < 64 or _twins_per_row(points) < 1:
        return None
    columns = [*points.T, *([] if labels is None else [labels.astype(np.float64)])]
    members = np.argsort(_fingerprints(columns), kind="stable")
    # The rows themselves are compared, so a clash of fingerprints can only leave twins apart.
    begins = np.zeros(len(points), dtype=bool)
    begins[0] = True
    for column in columns:
        ordered = column[members]
        begins[1:] |= ordered[1:] != ordered[:-1]
    starts = np.flatnonzero(begins)
    return Twins(members, starts, np.diff(starts, append=len(points)))


def _twins_per_row(points: Floats) -> float:
    """The mean number of other rows that equal a row, estimated on a sample."""
    rows = _sample(len(points))
    # One measured column is enough to tell nearly all rows apart.
    if len(np.unique(points[rows, 0])) == len(rows):
        return 0.0
    counts = np.unique(_fingerprints(list(take_rows(points, rows).T)), return_counts=True)[1]
    return float(counts @ (counts - 1)) * len(points) / len(rows) ** 2


@lru_cache(8)
def _sample(rows: int) -> Ints:
    size = min(rows, SAMPLE, 200 + 6 * int(rows**0.5))
    return np.sort(np.random.default_rng(0).choice(rows, size, replace=False, shuffle=False))


def _fingerprints(columns: list[Floats]) -> Ints:
    prints = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        prints ^= column.view(np.uint64)
        prints ^= prints >> np.uint64(32)
        prints *= np.uint64(0x9E3779B97F4A7C15)
    return prints
