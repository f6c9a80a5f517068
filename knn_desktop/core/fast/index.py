"""Finds the same nearest rows as the plain search: shortlists them on rough copies, and measures those exactly."""

from __future__ import annotations

import threading

import numpy as np

from knn_desktop.core.arrays import Floats, Ints, take_rows
from knn_desktop.core.fast.compiling import Array
from knn_desktop.core.fast.lanes import WIDTH, aligned
from knn_desktop.core.fast.rounding import LEADING, Pairing, Rounding
from knn_desktop.core.fast.screening import POWERS, keep_nearest, measure_exactly
from knn_desktop.core.fast.sweeping import PACKET, PAIR, sweep
from knn_desktop.core.fast.tree import SAMPLED_PER_LEAF, Tree
from knn_desktop.core.fast.walking import walk
from knn_desktop.core.metrics import Ruler

# With more columns than this, sweeping beats walking.
FEW_COLUMNS = 5
# With more columns and more numbers than these, pairing gains more than it costs.
MANY_COLUMNS, MANY_NUMBERS = 20, 100_000


class Index:
    def __init__(self, points: Floats, ruler: Ruler) -> None:
        self._columns, self._ruler, self._lock = _as_columns(points), ruler, threading.Lock()
        size, columns = len(points), np.count_nonzero(ruler.stretch)
        self.sweeps = bool(columns > FEW_COLUMNS)
        leaf_size = 384 if columns > 10 else 256 if self.sweeps else 128
        picked = np.sort(np.random.default_rng(0).integers(0, size, size * SAMPLED_PER_LEAF // leaf_size + 32))
        self.rounding = Rounding(take_rows(points, picked[:: len(picked) // 300 + 1]), ruler, may_turn=self.sweeps)
        rounded = self.rounding.of(self._columns)
        self._tree = Tree(rounded[: LEADING if self.rounding.turn else None], picked, PAIR if self.sweeps else WIDTH)
        # A sweep looks at the first columns of a leaf's box only.
        self._boxed = min(columns, 16 if self.rounding.turn else 32)
        self._nodes: tuple[Array, ...] | None = None
        may_pair = ruler.power == 2 and columns > MANY_COLUMNS and rounded.size > MANY_NUMBERS
        self.pairing = Pairing.if_fine_enough(rounded) if may_pair else None
        if self.pairing:
            boxes = self._tree.pack(rounded[: self._boxed])[1] * np.float32(self.pairing.factor)
            self._leaves = self._tree.pack(self.pairing.of(rounded))[0], boxes, self._tree.spare_slots()
        else:
            nodes = self._walkable(rounded)
            self._leaves = nodes[0], nodes[3], np.empty(0, dtype=np.float32)

    def nearest(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        columns = _as_columns(queries)
        rounded = self.rounding.of(columns)
        homes, sizes = self._tree.route(rounded), self.rounding.sizes(rounded)
        left, blurs = self._tree.in_order(homes), self.rounding.blurs(sizes)
        found, norms = np.empty((len(queries), count), dtype=np.intp), np.empty((len(queries), count))

        def finish(order: Ints, ends: Array, listed: Array) -> None:
            measured = self._measure(columns, np.repeat(order, np.diff(ends)), listed[: ends[-1]])
            keep_nearest(order, ends, listed, measured, found, norms)

        if self.pairing or (self.sweeps and len(left) >= PACKET):
            waiting = ~self.pairing.fits(sizes) if self.pairing else np.zeros(len(left), dtype=bool)
            if len(order := left[~waiting[left]]):
                ends, listed = self._sweep(rounded.take(order, axis=1), blurs[order], homes[order], count)
                finish(order, ends, listed)
                waiting[order] = np.diff(ends) == 0
            left = left[waiting[left]]
        while len(left):
            ends, listed = self._walk(rounded.T.take(left, axis=0), blurs[left], count)
            finish(left[: len(ends) - 1], ends, listed)
            left = left[len(ends) - 1 :]
        return found, norms

    def leaf_order(self, queries: Floats) -> Ints:
        """An order in which successive queries meet the same leaves, which are then still in the cache."""
        return self._tree.in_order(self._tree.route(self.rounding.of(_as_columns(queries))))

    def _measure(self, queries: Floats, owners: Ints, listed: Array) -> Floats:
        """The exact norm from each query in `owners` to the row in `listed`."""
        # Through many columns it pays to go in the order of the rows, which the memory can deliver ahead.
        order = np.argsort(listed) if len(queries) > 60 else slice(None)
        ruler, work, measured = self._ruler, np.empty((3, len(owners))), np.empty(len(owners))
        measure_exactly(self._columns, queries, ruler.stretch, float(ruler.power), owners[order], listed[order], work)
        measured[order] = work[0]
        return measured

    def _walkable(self, rounded: Array | None = None) -> tuple[Array, ...]:
        """The tree in float32. After pairing it is only made for a query that pairs could not serve."""
        with self._lock:
            if self._nodes is None:
                blocks, boxes = self._tree.pack(self.rounding.of(self._columns) if rounded is None else rounded)
                self._nodes = blocks, self._tree.rows, self._tree.starts, boxes, *self._tree.widened(boxes)
            return self._nodes

    def _walk(self, queries: Array, blurs: Floats, count: int) -> tuple[Array, Array]:
        """The shortlists of the first queries, as many as there is room for, and where each list ends."""
        nodes, slots = self._walkable(), len(self._tree.rows)
        stack = nodes[4].size + 2
        scratch = *_shortlists(slots + 2 * WIDTH), aligned(WIDTH), np.empty(stack, dtype=np.int32), aligned(stack)
        ends = np.empty(len(queries) + 1, dtype=np.intp)
        listed = np.empty(len(queries) * (count + count // 8 + 4) + slots, dtype=np.int32)
        done = walk(nodes, self.rounding.metric, queries, blurs, count, scratch, ends, listed)
        return ends[: done + 1], listed

    def _sweep(self, rounded: Array, blurs: Floats, homes: Array, count: int) -> tuple[Array, Array]:
        """The same for all the queries, given as (column, row). A list that overflowed is empty."""
        size, metric = len(homes), self.rounding.metric
        padded = -(-size // WIDTH) * WIDTH
        across = np.zeros((self._boxed, padded), dtype=np.float32)
        across[:, :size] = rounded[: self._boxed]
        if self.pairing:
            across *= np.float32(self.pairing.factor)
            rounded, blurs = self.pairing.of(rounded), blurs * self.pairing.factor + self.pairing.blur * metric[2]
        room = size * (2 * count + (1000 if metric[0] == POWERS else 150))
        states = aligned(padded), np.empty(padded, dtype=np.intp), np.empty(padded, dtype=np.uint32)
        scratch = *_shortlists(room), aligned(PACKET * PAIR), *states
        ends, listed = np.empty(size + 1, dtype=np.intp), np.empty(room, dtype=np.int32)
        leaves, queries = (self._tree.rows, self._tree.starts, *self._leaves), np.ascontiguousarray(rounded.T)
        step = 8 if self.rounding.turn else len(rounded)
        sweep(leaves, metric, queries, across, blurs, homes, step, count, scratch, ends, listed)
        return ends, listed


def _as_columns(table: Floats) -> Floats:
    """The one layout that the kernels are compiled for."""
    return np.require(table.T, np.float64, ["C", "W", "A"])


def _shortlists(room: int) -> tuple[Array, Array, Array]:
    """Scores, and their rows' slots twice over: as lanes to move, and as numbers to read."""
    slots = aligned(room)
    return aligned(room), slots, slots.view(np.uint32)
