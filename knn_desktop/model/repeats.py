"""Rows that repeat other rows."""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Flags, Ints
from knn_desktop.model.document import Document
from knn_desktop.model.split import IN_FOLD, TEST, TRAIN, Split

MOST_PROBED = 8


def _prints(document: Document) -> Iterator[Ints]:
    """A fingerprint of each cell, for the columns that describe a row. Ids differ between copies, so they do not."""
    table = document.table
    names = dict.fromkeys([document.target, table.target, *table.features, *document.features])
    hashed = (pd.util.hash_pandas_object(table.frame[name], index=False).to_numpy() for name in names)
    return (cells * np.uint64(2 * position + 1) for position, cells in enumerate(hashed))


def _joined(prints: Iterable[Ints]) -> Ints:
    return reduce(np.add, prints)


def repeated_rows(document: Document) -> Flags:
    """Every row that equals an earlier one."""
    return pd.Series(_joined(_prints(document))).duplicated().to_numpy()


def crossing_repeats(document: Document, split: Split) -> int:
    """How many scored rows have a copy among the rows that predict them, or 0 if chance could explain it."""
    rows = np.flatnonzero(np.isin(split.roles, (TRAIN, TEST, IN_FOLD)))
    sides = split.roles[rows] if split.folds is None else split.folds[rows]
    scored = split.roles[rows] != TRAIN

    def crossing(whole: Ints) -> int:
        groups, distinct = pd.factorize(whole)
        first_side = np.empty(len(distinct), dtype=sides.dtype)
        first_side[groups] = sides
        return int((scored & (np.bincount(groups, sides != first_side[groups]) > 0)[groups]).sum())

    whole = _joined(_prints(document))[rows]
    count = crossing(whole)
    if count < max(4, 0.03 * scored.sum()):
        return 0
    cells = [column[rows] for column in _prints(document)]
    # Where equal rows arise by chance, they do so in shuffled columns too, or rows that differ in one column abound.
    shuffled = _joined([np.random.RandomState(seed).permutation(column) for seed, column in enumerate(cells)])
    near = sum(crossing(whole - column) - count for column in cells[1 : 1 + MOST_PROBED]) if len(cells) > 2 else 0
    return count if crossing(shuffled) < count / 5 and near < count / 2 else 0
