"""Step 2: pick the K nearest rows, and every row that ties with them."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_desktop.core.arrays import Flags, Floats, Ints, take_rows
from knn_desktop.core.metrics import Ruler
from knn_desktop.core.search import Search
from knn_desktop.core.twins import Twins, find_twins
from knn_desktop.parallel import chunks, for_ranges, free_cores

# Less work than this, in differences between two numbers, is done before a second thread would have woken.
WORTH_SHARING = 5_000_000


@dataclass(frozen=True)
class Ties:
    """For each neighbour: how many rows it stands for, and the places `first` up to `beyond` that its tie spans."""

    counts: Ints
    first: Ints
    beyond: Ints


@dataclass(frozen=True)
class Neighbours:
    """A line per query, nearest first. It reaches past place K wherever there are that many rows."""

    points: Ints
    distances: Floats
    # None in the common case that the i-th neighbour is one row, alone in place i.
    ties: Ties | None

    def spans(self) -> Ties:
        places = np.broadcast_to(np.arange(self.points.shape[1]), self.points.shape)
        return self.ties or Ties(
            np.broadcast_to(1, places.shape), places, np.broadcast_to(places[:1] + 1, places.shape)
        )

    def by_place(self, places: int) -> Floats:
        """The distance in each of the first places."""
        return self.in_places(self.distances, places)

    def in_places(self, per_neighbour: NDArray[Any], places: int) -> NDArray[Any]:
        """Something that each neighbour has, for each of the first places instead."""
        if self.ties is None:
            return per_neighbour[:, :places]
        filled = np.diff(np.minimum(np.cumsum(self.ties.counts, axis=1), places), axis=1, prepend=0)
        return np.repeat(per_neighbour.ravel(), filled.ravel()).reshape(len(filled), -1)

    def up_to(self, k: int) -> "Neighbours":
        """The start of each line, which is all that a smaller K needs."""
        width = k + 1 if self.ties is None else int((self.ties.first <= k).sum(axis=1).max())
        ties = self.ties and Ties(self.ties.counts[:, :width], self.ties.first[:, :width], self.ties.beyond[:, :width])
        return Neighbours(self.points[:, :width], self.distances[:, :width], ties)

    def only(self, queries: Flags | Ints | slice) -> "Neighbours":
        ties = self.ties and Ties(self.ties.counts[queries], self.ties.first[queries], self.ties.beyond[queries])
        return Neighbours(self.points[queries], self.distances[queries], ties)


# Takes the positions of some of the queries, and their neighbours. It is called from several threads.
Positions = Ints | slice
Visitor = Callable[[Positions, Neighbours], None]


class Memory:
    """The lines found for one set of queries, longer than was asked, so that most changes of K need no new search."""

    def __init__(self, most_neighbours: int) -> None:
        self._most = most_neighbours
        self.lines: tuple[Ints, Floats] | None = None

    def lines_for(self, queries: int, width: int, points: int) -> tuple[bool, tuple[Ints, Floats] | None]:
        """Whether the remembered lines will do, and those; or else empty ones to fill, if they are small enough."""
        lines = self.lines
        if lines and lines[0].shape[1] >= min(width, points):
            return True, lines
        self.lines = None
        width, longer = min(width, points), min(2 * width + 4, points, self._most // max(1, queries))
        if longer < width:
            return False, None
        return False, (np.empty((queries, longer), dtype=np.int32), np.empty((queries, longer)))


class TrainingSet:
    """Labelled rows, ready to be searched. Identical rows of one class may be held as a single point."""

    def __init__(
        self, columns: Floats, labels: Ints, class_count: int, ruler: Ruler, values: Floats | None = None
    ) -> None:
        """For regression all rows are of one class, and `values` holds their targets."""
        self.values = self.means = values
        self.ruler = ruler
        self.size = len(columns)
        self.class_sizes = np.bincount(labels, minlength=class_count)
        self.twins = find_twins(columns, labels)
        if self.twins:
            columns, labels = take_rows(columns, self.twins.leaders), labels[self.twins.leaders]
            if values is not None:
                self.means = np.add.reduceat(values[self.twins.members], self.twins.starts) / self.twins.counts
        self.labels = labels
        self.search = Search(ruler.prepare(columns, training=True), ruler)

    def only(self, needed: Flags) -> "TrainingSet":
        """For classes: a set that votes alike on queries whose neighbours are all among the `needed` points."""
        points, part = np.flatnonzero(needed), copy.copy(self)
        if 4 * len(points) > len(needed):
            return self
        part.labels, part.search = self.labels[points], Search(take_rows(self.search.points, points), self.ruler)
        part.twins = self.twins and Twins(self.twins.members, self.twins.starts[points], self.twins.counts[points])
        return part

    @cached_property
    def far_beyond(self) -> float:
        """Twice the distance within which 99% of the training rows have another, different row."""
        points = self.search.points
        self.search.expect(min(len(points), 1000))
        sample = take_rows(points, np.arange(0, len(points), len(points) // 1000 + 1))
        gaps = self.ruler.distances(self.search.nearest(sample, min(len(points), len(self.class_sizes) + 8))[1])
        gaps = np.where(self.ruler.differ(np.zeros(1), gaps), gaps, np.inf).min(axis=1)
        return 2 * float(np.quantile(gaps[gaps < np.inf], 0.99)) if (gaps < np.inf).any() else np.inf

    @cached_property
    def _point_of_row(self) -> Ints:
        return self.twins.group_of_rows() if self.twins else np.arange(self.size)

    def points_of(self, rows: Ints) -> Ints:
        return self._point_of_row[rows]

    def rows_of(self, points: Ints, most: int) -> tuple[Ints, Ints]:
        """Up to `most` rows of each point, and for each of those rows the position of its point in `points`."""
        if not self.twins:
            return points, np.arange(len(points))
        counts = np.minimum(self.twins.counts[points], most)
        return self.twins.rows_of(points, counts), np.repeat(np.arange(len(points)), counts)

    def visit(
        self, columns: Floats, k: int, visitor: Visitor, left_out: Ints | None = None, memory: Memory | None = None
    ) -> None:
        """Find the neighbours of each row of `columns`. `left_out` names, per query, a point that loses one row."""

        def settle(positions: Positions, points: Ints, norms: Floats) -> Ints:
            """Visit the queries whose lines are long enough, and return the others."""
            found = self._placed(points, norms, None if left_out is None else left_out[positions])
            # A tie that begins within the first K places and runs to the end of the line may go on beyond it.
            whole = points.shape[1] >= len(self.labels)
            if whole or found.ties is None or not (cut := found.ties.first[:, -1] < k).any():
                visitor(positions, found)
                return np.arange(0)
            if isinstance(positions, slice):
                positions = np.arange(positions.start, positions.stop)
            if not cut.all():
                visitor(positions[~cut], found.only(~cut))
            return positions[cut]

        def search(positions: Positions, width: int) -> tuple[Ints, Floats]:
            return self.search.nearest(self.ruler.prepare(columns[positions]), min(width, len(self.labels)))

        width = k + 1 + (left_out is not None)
        known, lines = memory.lines_for(len(columns), width, len(self.labels)) if memory else (False, None)
        searched = width if lines is None else lines[0].shape[1]

        def begin(stretch: slice) -> None:
            part = stretch if order is None else order[stretch]
            if lines is None:
                cut = settle(part, *search(part, width))
            else:
                if not known:
                    lines[0][part], lines[1][part] = search(part, searched)
                cut = settle(part, lines[0][part, :width].astype(np.intp), np.ascontiguousarray(lines[1][part, :width]))
            wider = width
            while len(cut):
                wider = 2 * wider + 8
                batches = [cut[batch] for batch in chunks(len(cut), self.search.batch_size(wider))]
                cut = np.concatenate([settle(batch, *search(batch, wider)) for batch in batches])

        self.search.expect(0 if known else len(columns))
        order = None if known else self.search.good_order(columns, searched)
        cores = free_cores()
        share = -(-len(columns) // cores) if len(columns) * self.search.points.size > WORTH_SHARING else len(columns)
        for_ranges(
            begin,
            len(columns),
            lambda left: min(
                150_000 // width if known else self.search.batch_size(searched),
                share,
                max(share // 8, left // cores, 128),
            ),
        )
        if memory and lines:
            memory.lines = lines

    def nearest_rows(self, columns: Floats, k: int) -> tuple[Ints, Floats]:
        """Exactly K rows per query and their distances. Among equally near rows the earlier one comes first."""
        rows = np.empty((len(columns), k), dtype=np.intp)
        distances = np.empty((len(columns), k))

        def list_rows(positions: Positions, found: Neighbours) -> None:
            distances[positions] = found.by_place(k)
            if found.ties is None:
                rows[positions] = found.points[:, :k]
                return
            query, neighbour = np.nonzero(found.ties.first < k)
            members, owner = self.rows_of(found.points[query, neighbour], k)
            rank = (query * k + found.ties.first[query, neighbour])[owner]
            starts = np.searchsorted(query[owner], np.arange(len(found.points)))
            in_order = np.sort(rank * self.size + members) % self.size
            rows[positions] = in_order[starts[:, None] + np.arange(k)]

        self.visit(columns, k, list_rows)
        return rows, distances

    def _placed(self, points: Ints, norms: Floats, left_out: Ints | None) -> Neighbours:
        distances = self.ruler.distances(norms)
        # Compared as one long line, which is several times as fast as many short ones.
        line = distances.ravel()
        begins = np.empty(distances.shape, dtype=bool)
        begins.ravel()[1:] = self.ruler.differ(line[:-1], line[1:])
        begins[:, 0] = True
        if not self.twins and left_out is None and begins.all():
            return Neighbours(points, distances, None)

        counts = self.twins.counts[points] if self.twins else np.ones(points.shape, dtype=np.intp)
        if left_out is not None:
            counts -= points == left_out[:, None]
        before = (np.cumsum(counts, axis=1) - counts).ravel()
        starts = np.flatnonzero(begins)
        tie = np.cumsum(begins).reshape(points.shape) - 1
        first = before[starts]
        return Neighbours(
            points, distances, Ties(counts, first[tie], (first + np.add.reduceat(counts.ravel(), starts))[tie])
        )
