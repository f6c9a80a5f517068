"""A tree over rounded copies of the points, which finds the same nearest rows as the plain search."""

import numpy as np

from knn_desktop.core.arrays import Floats, Ints, take_rows
from knn_desktop.core.fast import building
from knn_desktop.core.fast.blas import one_blas_thread
from knn_desktop.core.fast.compiling import Array
from knn_desktop.core.fast.lanes import WIDTH, aligned
from knn_desktop.core.fast.screening import LARGEST, POWERS, SQUARES, SUM, keep_nearest, measure_exactly
from knn_desktop.core.fast.sweeping import PACKET, PAIR, sweep
from knn_desktop.core.fast.walking import walk
from knn_desktop.core.metrics import Ruler
from knn_desktop.parallel import CORES, chunks, for_each

# With more columns than this, sweeping beats walking.
FEW_COLUMNS = 5
# The splits are chosen on a sample with at most this many rows in each leaf.
SAMPLED_PER_LEAF = 8
# The relative error of one float32 operation.
ROUNDING = 2.0**-24


class Index:
    def __init__(self, points: Floats, ruler: Ruler) -> None:
        self._columns, self._ruler = _as_columns(points), ruler
        self._used = np.flatnonzero(ruler.stretch)
        size, columns = len(points), len(self._used)
        self.sweeps = columns > FEW_COLUMNS
        leaf_size = 384 if columns > 10 else 256 if self.sweeps else 64
        picked = np.random.default_rng(0).integers(0, size, size * SAMPLED_PER_LEAF // leaf_size + 32)
        picked.sort()
        self._choose_rounding(take_rows(points, picked[:: len(picked) // 300 + 1]))
        rounded = self._rounded(self._columns)
        self._grow(np.ascontiguousarray(rounded[: 32 if self._turn is not None else None, picked].T))
        self._pack(rounded)

    def nearest(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        columns = _as_columns(queries)
        rounded = self._rounded(columns)
        homes = self._route(rounded)
        order = self._in_order(homes)
        by_row = np.ascontiguousarray(rounded.T)
        sizes = (
            np.abs(rounded).sum(axis=0, dtype=np.float64)
            if self._metric[0] != SQUARES
            else np.sqrt(np.einsum("ij,ij->j", rounded, rounded, dtype=np.float64))
        )
        blurs = np.where(sizes < building.FARTHEST / 100, sizes * self._blur + self._least_blur, np.inf)
        found, norms = np.empty((len(queries), count), dtype=np.intp), np.empty((len(queries), count))

        def finish(order: Ints, ends: Array, listed: Array) -> None:
            owners = np.repeat(order, np.diff(ends[: len(order) + 1]))
            work = np.empty((3, len(owners)))
            measure_exactly(self._columns, columns, self._ruler.stretch, float(self._ruler.power), owners, listed, work)
            keep_nearest(order, ends, listed, work[0], found, norms)

        ends = np.empty(len(order) + 1, dtype=np.intp)
        if self.sweeps and len(order) >= PACKET:
            finish(order, ends, self._sweep(by_row[order], blurs[order], homes[order], count, ends))
            order = order[np.diff(ends) == 0]
        while len(order):
            listed = np.empty(len(order) * (count + count // 8 + 4) + len(self._tree[1]), dtype=np.int32)
            done = walk(
                self._tree,
                self._metric,
                by_row.take(order, axis=0),
                blurs[order],
                count,
                self._walking_scratch(),
                ends,
                listed,
            )
            finish(order[:done], ends, listed)
            order = order[done:]
        return found, norms

    def leaf_order(self, queries: Floats) -> Ints:
        """An order in which successive queries meet the same leaves, which are then still in the cache."""
        return self._in_order(self._route(self._rounded(_as_columns(queries))))

    def _in_order(self, leaves: Array) -> Ints:
        # NumPy sorts small integers in linear time.
        return np.argsort(leaves.astype(np.min_scalar_type(self._leaves)), kind="stable")

    def _choose_rounding(self, sample: Floats) -> None:
        """Centre and scale the points, where float32 is at its best, and work out how far it can then be off."""
        power, columns = self._ruler.power, len(self._used)
        self._centre = np.sort(sample, axis=0)[len(sample) // 2].copy()
        scaled = ((sample - self._centre) * self._ruler.stretch)[:, self._used]
        typical = float(np.median(np.abs(scaled).max(axis=1))) or float(np.abs(scaled).max()) or 1.0
        self._unit = self._ruler.stretch / typical
        self._turn = _leading_directions(scaled / typical) if self.sweeps and power == 2 else None

        # Each coordinate is off by one rounding, or after a turn by one for each term of each of its sums.
        coordinates = ROUNDING * (1 if self._turn is None else 2 * columns**1.5)
        slack = 1 + 4 * (coordinates + ROUNDING * (columns + 8))
        kind = {2.0: SQUARES, 1.0: SUM}.get(power, POWERS if power <= 12 else LARGEST)
        # A rough power is off by up to 0.087 in its logarithm, going and coming.
        slack *= {POWERS: 2 ** (0.09 * (1 + 1 / power)), LARGEST: columns ** (1 / power)}.get(kind, 1.0)
        self._metric = kind, float(power), slack
        self._blur = 6 * coordinates * slack
        self._least_blur = 4 * (columns * 1e-37) ** (1 / power if kind in (SQUARES, POWERS) else 1)

    def _rounded(self, columns: Floats) -> Array:
        rounded = np.empty((len(self._used), columns.shape[1]), dtype=np.float32)
        for_each(
            lambda part: building.round_off(columns, self._used, self._centre, self._unit, part.start, rounded[part]),
            _shares(len(rounded), rounded.size),
        )
        if (turn := self._turn) is not None:
            turned = np.empty_like(rounded)
            with one_blas_thread():
                for_each(
                    lambda part: np.matmul(turn, rounded[:, part], out=turned[:, part]),
                    _shares(turned.shape[1], turned.size),
                )
            return turned
        return rounded

    def _grow(self, sample: Array) -> None:
        most = 2 * len(sample)
        spans, cuts = np.empty((most, 2), dtype=np.intp), np.empty(most, dtype=np.float32)
        lefts, axes = np.empty((2, most), dtype=np.uint32)
        count = building.grow(
            sample, SAMPLED_PER_LEAF, np.arange(len(sample), dtype=np.uint32), spans, lefts, axes, cuts
        )
        leaves = np.flatnonzero(lefts[:count] == np.arange(count))
        leaf_of = np.zeros(count, dtype=np.uint32)
        leaf_of[leaves[np.argsort(spans[leaves, 0])]] = np.arange(len(leaves))
        self._leaves, self._splits = len(leaves), (lefts[:count], axes[:count], cuts[:count], leaf_of)

    def _route(self, rounded: Array) -> Array:
        leaves = np.empty(rounded.shape[1], dtype=np.uint32)
        for_each(
            lambda part: building.route(rounded, part.start, part.stop, *self._splits, leaves),
            _shares(len(leaves), 4 * len(leaves)),
        )
        return leaves

    def _pack(self, rounded: Array) -> None:
        leaves, columns = self._route(rounded), len(rounded)
        sizes, multiple = np.bincount(leaves, minlength=self._leaves), PAIR if self.sweeps else WIDTH
        starts = np.concatenate([[0], np.cumsum(-(-sizes // multiple) * multiple)])
        rows = np.zeros(starts[-1], dtype=np.uint32)
        building.deal(leaves, starts.copy(), rows)
        blocks, boxes = aligned(starts[-1] * columns), np.empty((self._leaves, columns, 2), dtype=np.float32)
        for_each(
            lambda part: building.pack(rounded, part.start, part.stop, rows, starts, sizes, blocks, boxes),
            _shares(self._leaves, rounded.size),
        )

        lefts, _, _, leaf_of = self._splits
        children = np.empty((self._leaves, WIDTH), dtype=np.int32)
        children = children[
            : building.widen(
                lefts, np.empty(len(lefts), dtype=np.intp), leaf_of, np.empty(self._leaves, dtype=np.int32), children
            )
        ]
        walls = aligned(len(children) * columns * 2 * WIDTH)
        building.enclose(children, boxes, walls.reshape(len(children), columns, 2, WIDTH))
        self._tree = blocks, rows, starts, boxes, children, walls

    def _walking_scratch(self) -> tuple[Array, ...]:
        room, stack = len(self._tree[1]) + 2 * WIDTH, self._tree[4].size + 2
        return *_shortlists(room), aligned(WIDTH), np.empty(stack, dtype=np.int32), aligned(stack)

    def _sweep(self, queries: Array, blurs: Floats, homes: Array, count: int, ends: Array) -> Array:
        padded = -(-len(queries) // WIDTH) * WIDTH
        across = np.zeros((min(queries.shape[1], 32 if self._turn is None else 16), padded), dtype=np.float32)
        across[:, : len(queries)] = queries[:, : len(across)].T
        room = len(queries) * (2 * count + (1000 if self._metric[0] == POWERS else 150))
        lists = *_shortlists(room), aligned(PACKET * PAIR)
        states = aligned(padded), np.empty(padded, dtype=np.intp), np.empty(padded, dtype=np.uint32)
        listed = np.empty(room, dtype=np.int32)
        step = queries.shape[1] if self._turn is None else 8
        sweep(self._tree, self._metric, queries, across, blurs, homes, step, count, (*lists, *states), ends, listed)
        return listed


def _leading_directions(sample: Floats) -> Array | None:
    """A turn that brings most of the variance into the first columns, where there is one. It changes no distance."""
    sample = np.clip(sample - sample.mean(axis=0), -1e6, 1e6)
    rows, columns = sample.shape
    if rows < 100 or columns > 1000:
        return None
    with one_blas_thread():
        covariance = sample.T @ sample
        # How many directions the variance is spread over, found without the cost of finding them.
        if np.trace(covariance) ** 2 >= 0.35 * min(columns, rows / 3) * np.square(covariance).sum():
            return None
        leading = covariance[:, :: max(1, columns // 32)]
        for _ in range(2):
            leading = covariance @ np.linalg.qr(leading)[0]
        return np.ascontiguousarray(np.linalg.qr(leading, mode="complete")[0].T, dtype=np.float32)


def _as_columns(table: Floats) -> Floats:
    """The one layout that the kernels are compiled for."""
    return np.require(table.T, np.float64, ["C", "W", "A"])


def _shortlists(room: int) -> tuple[Array, Array, Array]:
    """Scores, and their rows' slots twice over: as lanes to move, and as numbers to read."""
    slots = aligned(room)
    return aligned(room), slots, slots.view(np.uint32)


def _shares(total: int, work: int) -> list[slice]:
    """A share for each core, if the work is worth waking them for."""
    return chunks(total, -(-total // CORES) if work > 200_000 else total)
