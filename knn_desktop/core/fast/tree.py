"""The rows sorted into leaves of near ones, and laid out for the kernels to read."""

from __future__ import annotations

import numpy as np

from knn_desktop.core.arrays import Ints
from knn_desktop.core.fast import building
from knn_desktop.core.fast.compiling import Array
from knn_desktop.core.fast.lanes import WIDTH, aligned
from knn_desktop.parallel import for_shares

# The splits are chosen on a sample with at most this many rows in each leaf.
SAMPLED_PER_LEAF = 8


class Tree:
    """Leaf i has the slots from `starts[i]`, a `multiple` of them, and `rows` says which row each slot holds."""

    def __init__(self, rounded: Array, picked: Ints, multiple: int) -> None:
        self._grow(np.ascontiguousarray(rounded[:, picked].T))
        leaves = self.route(rounded)
        self._sizes = np.bincount(leaves, minlength=self.leaves)
        self.starts = np.concatenate([[0], np.cumsum(-(-self._sizes // multiple) * multiple)])
        self.rows = np.zeros(self.starts[-1], dtype=np.uint32)
        building.deal(leaves, self.starts.copy(), self.rows)

    def route(self, rounded: Array) -> Array:
        """The leaf of each row."""
        leaves = np.empty(rounded.shape[1], dtype=np.uint32)
        for_shares(
            lambda part: building.route(rounded, part.start, part.stop, *self._splits, leaves),
            len(leaves),
            4 * len(leaves),
        )
        return leaves

    def in_order(self, leaves: Array) -> Ints:
        # NumPy sorts small integers in linear time.
        return np.argsort(leaves.astype(np.min_scalar_type(self.leaves)), kind="stable")

    def pack(self, rounded: Array) -> tuple[Array, Array]:
        """The rows in blocks of lanes, spare slots being endless, and the box of each leaf."""
        blocks = aligned(len(self.rows) * len(rounded))
        boxes = np.empty((self.leaves, len(rounded), 2), dtype=np.float32)
        for_shares(
            lambda part: building.pack(
                rounded, part.start, part.stop, self.rows, self.starts, self._sizes, blocks, boxes
            ),
            self.leaves,
            rounded.size,
        )
        return blocks, boxes

    def spare_slots(self) -> Array:
        """For each slot, what is added to its score: nothing, or infinity where it holds no row."""
        filled = np.arange(len(self.rows)) < np.repeat(self.starts[:-1] + self._sizes, np.diff(self.starts))
        return np.where(filled, np.float32(0), np.float32(np.inf))

    def widened(self, boxes: Array) -> tuple[Array, Array]:
        """The nodes with a child in each lane, and the boxes of those children."""
        lefts, _, _, leaf_of = self._splits
        children = np.empty((self.leaves, WIDTH), dtype=np.int32)
        scratch = np.empty(len(lefts), dtype=np.intp), np.empty(self.leaves, dtype=np.int32)
        count = building.widen(lefts, scratch[0], leaf_of, scratch[1], children)
        walls = aligned(count * boxes.shape[1] * 2 * WIDTH)
        building.enclose(children[:count], boxes, walls.reshape(count, -1, 2, WIDTH))
        return children[:count], walls

    def _grow(self, sample: Array) -> None:
        most = 2 * len(sample)
        spans, cuts = np.empty((most, 2), dtype=np.intp), np.empty(most, dtype=np.float32)
        lefts, axes = np.empty((2, most), dtype=np.uint32)
        order = np.arange(len(sample), dtype=np.uint32)
        count = building.grow(sample, SAMPLED_PER_LEAF, order, spans, lefts, axes, cuts)
        leaves = np.flatnonzero(lefts[:count] == np.arange(count))
        leaf_of = np.zeros(count, dtype=np.uint32)
        leaf_of[leaves[np.argsort(spans[leaves, 0])]] = np.arange(len(leaves))
        self.leaves, self._splits = len(leaves), (lefts[:count], axes[:count], cuts[:count], leaf_of)
