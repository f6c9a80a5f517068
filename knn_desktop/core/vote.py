"""Step 4: vote."""

from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Flags, Floats, Ints
from knn_desktop.core.nearest import Neighbours, TrainingSet

SHARE_TOLERANCE = 1e-9

# How a vote was decided. Each rule is asked only if those before it left several classes level.
CLEAR, BY_FARTHEST_VOTER, BY_CLASS_SIZE, BY_LABEL_ORDER = range(4)


@dataclass(frozen=True)
class Votes:
    winners: Ints
    # One row per class, one column per query.
    shares: Floats
    decided: Ints
    nearest_distance: Floats

    @classmethod
    def blank(cls, queries: int, class_count: int) -> "Votes":
        return cls(
            np.full(queries, -1, dtype=np.int16),
            np.full((class_count, queries), np.nan),
            np.zeros(queries, dtype=np.int8),
            np.full(queries, np.nan),
        )

    def take(self, queries: Ints | slice) -> "Votes":
        return Votes(
            self.winners[queries], self.shares[:, queries], self.decided[queries], self.nearest_distance[queries]
        )

    def put(self, queries: Ints | slice, votes: "Votes") -> None:
        self.winners[queries] = votes.winners
        self.shares[:, queries] = votes.shares
        self.decided[queries] = votes.decided
        self.nearest_distance[queries] = votes.nearest_distance


def vote(found: Neighbours, weights: Floats, training: TrainingSet, k: int, left_out: Ints | None = None) -> Votes:
    """Add up the weights class by class. The largest share wins."""
    queries, class_count = len(weights), len(training.class_sizes)
    labels = training.labels[found.points[:, : weights.shape[1]]].astype(np.intp, copy=False)
    cells = labels * queries + np.arange(queries)[:, None]
    totals = np.bincount(cells.ravel(), weights.ravel(), class_count * queries).reshape(class_count, queries)
    shares = totals / totals.sum(axis=0)

    leading = shares >= shares.max(axis=0) - SHARE_TOLERANCE
    winners = leading.argmax(axis=0)
    decided = np.full(queries, CLEAR, dtype=np.int8)
    if (level := leading.sum(axis=0, dtype=np.int16) > 1).any():
        sizes = np.tile(training.class_sizes, (level.sum(), 1))
        if left_out is not None:
            sizes[np.arange(len(sizes)), training.labels[left_out[level]]] -= 1
        farthest = _farthest_voters(found.only(level), labels[level], k, class_count)
        winners[level], decided[level] = _break_ties(leading[:, level].T, farthest, sizes)
    return Votes(winners, shares, decided, found.distances[:, 0])


def _farthest_voters(found: Neighbours, labels: Ints, k: int, class_count: int) -> Ints:
    """For each query and class, the place of the class's last voter."""
    spans, width = found.spans(), labels.shape[1]
    first = spans.first[:, :width]
    cells = np.arange(len(labels))[:, None] * class_count + labels
    farthest = np.zeros(len(labels) * class_count, dtype=np.intp)
    places = first if found.ties is None else np.where((first < k) & (spans.counts > 0), first, 0)
    np.maximum.at(farthest, cells.ravel(), places.ravel())
    return farthest.reshape(len(labels), class_count)


def _break_ties(level: Flags, farthest: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The class whose farthest voter is nearest wins, then the larger training class, then the first label."""
    decided = np.full(len(level), BY_FARTHEST_VOTER)
    for cost in (farthest, -sizes):
        level = level & (cost == np.where(level, cost, cost.max()).min(axis=1, keepdims=True))
        decided += level.sum(axis=1) > 1
    return level.argmax(axis=1), decided
