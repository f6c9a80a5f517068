"""The exact search: measure the distance to every point, and keep the smallest."""

import numpy as np

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.metrics import Ruler
from knn_desktop.parallel import chunks

# Distances held at once. Memory stays flat, and the block stays in the processor's cache.
BLOCK = 100_000


class Search:
    def __init__(self, points: Floats, ruler: Ruler) -> None:
        self.points = points
        self.ruler = ruler

    def batch_size(self, count: int) -> int:
        """How many queries make a moment's work, after which a job can be cancelled."""
        return max(1, min(10_000_000 // self.points.size, 200_000 // count))

    def nearest(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        """The `count` nearest points of each query and their norms, nearest first, equal ones in any order."""
        found = np.empty((len(queries), count), dtype=np.intp)
        norms = np.empty((len(queries), count))
        for block in chunks(len(queries), BLOCK // len(self.points)):
            measured = self.ruler.measure(queries[block], self.points)
            each = np.arange(len(measured))[:, None]
            picked = np.argpartition(measured, count - 1, axis=1)[:, :count]
            found[block] = picked[each, np.argsort(measured[each, picked], axis=1)]
            norms[block] = measured[each, found[block]]
        return found, norms
