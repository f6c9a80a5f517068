"""The exact search: measure the distance to every point, and keep the smallest.

Once the kernels of `fast` are ready they do the same job sooner. This plain search defines what they must find.
"""

import threading
from typing import TYPE_CHECKING

import numpy as np

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.fast import loading
from knn_desktop.core.metrics import Ruler
from knn_desktop.parallel import chunks

if TYPE_CHECKING:
    from knn_desktop.core.fast.index import Index

# Distances held at once. Memory stays flat, and the block stays in the processor's cache.
BLOCK = 100_000
# Counted in differences between two numbers: the work that is worth an index, and worth loading the kernels for.
WORTH_AN_INDEX, WORTH_LOADING = 150_000, 200_000_000
# The kernels sort a line in a way that is quick only while it is short.
LONGEST_LINE = 1000
CACHED = 500_000


class Search:
    def __init__(self, points: Floats, ruler: Ruler) -> None:
        self.points = points
        self.ruler = ruler
        self._index: Index | None = None
        self._work = 0
        self._lock = threading.Lock()

    def expect(self, queries: int) -> None:
        """Get ready for this many more queries."""
        self._work += queries * self.points.size
        if self._work > WORTH_LOADING:
            loading.start()
        if (
            self._index is None
            and loading.ready()
            and self._work > max(WORTH_AN_INDEX, 8 * self.points.size)
            and self.ruler.stretch.any()
        ):
            from knn_desktop.core.fast.index import Index

            with self._lock:
                self._index = self._index or Index(self.points, self.ruler)

    def good_order(self, columns: Floats, count: int) -> Ints | None:
        """An order for many queries that spares the memory, if the points are too many for the cache."""
        quick_anyway = self.points.shape[1] < 5 and count < 15
        if self._index is None or self.points.size < CACHED or len(columns) < 5000 or quick_anyway:
            return None
        return self._index.leaf_order(self.ruler.prepare(columns))

    def batch_size(self, count: int) -> int:
        """How many queries make a moment's work, after which a job can be cancelled."""
        self.expect(0)
        rows, columns = self.points.shape
        if self._index is None or count > LONGEST_LINE:
            return max(1, min(10_000_000 // self.points.size, 200_000 // count))
        # A tree meets about twice as many rows with each further column, until it meets them all.
        met = min(rows, 3 * (count + 10) * 2**columns)
        differences = 6_000_000_000 if self._index.pairing else 2_000_000_000
        return max(16, min(differences // (met * columns), 150_000 // count, 2000 if self._index.sweeps else 75_000))

    def nearest(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        """The `count` nearest points of each query and their norms, nearest first, equal ones in any order."""
        if self._index is not None and count <= LONGEST_LINE and len(queries):
            return self._index.nearest(queries, count)
        return self.nearest_plainly(queries, count)

    def nearest_plainly(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        found = np.empty((len(queries), count), dtype=np.intp)
        norms = np.empty((len(queries), count))
        for block in chunks(len(queries), BLOCK // len(self.points)):
            measured = self.ruler.measure(queries[block], self.points)
            each = np.arange(len(measured))[:, None]
            picked = np.argpartition(measured, count - 1, axis=1)[:, :count]
            found[block] = picked[each, np.argsort(measured[each, picked], axis=1)]
            norms[block] = measured[each, found[block]]
        return found, norms
