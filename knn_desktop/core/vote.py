"""Step 4: vote."""

from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.nearest import Neighbours, TrainingSet
from knn_desktop.core.weights import Rule

SHARE_TOLERANCE = 1e-9

# How a vote was decided. Each rule is asked only if those before it left several classes level.
CLEAR, BY_FARTHEST_VOTER, BY_CLASS_SIZE, BY_LABEL_ORDER = range(4)


@dataclass(frozen=True)
class Votes:
    """In regression there is one class, which always wins, and `answers` holds the weighted means."""

    winners: Ints
    answers: Floats
    # One row per class, one column per query.
    shares: Floats
    decided: Ints
    nearest_distance: Floats

    @classmethod
    def blank(cls, queries: int, class_count: int) -> "Votes":
        answers, nearest = np.full((2, queries), np.nan)
        return cls(
            np.full(queries, -1, dtype=np.int16),
            answers,
            np.full((class_count, queries), np.nan),
            np.zeros(queries, dtype=np.int8),
            nearest,
        )

    def take(self, queries: Ints | slice) -> "Votes":
        return Votes(**{name: array[..., queries] for name, array in vars(self).items()})

    def put(self, queries: Ints | slice, votes: "Votes") -> None:
        for name, array in vars(self).items():
            array[..., queries] = getattr(votes, name)


def vote(found: Neighbours, weights: Floats, training: TrainingSet, rule: Rule, own_rows: Ints | None = None) -> Votes:
    """Add up the weights class by class. The largest share wins."""
    queries, class_count = len(weights), len(training.class_sizes)
    labels = training.labels[found.points[:, : weights.shape[1]]].astype(np.intp, copy=False)
    cells = labels * queries + np.arange(queries)[:, None]
    totals = np.bincount(cells.ravel(), weights.ravel(), class_count * queries).reshape(class_count, queries)
    if rule.balance:
        totals = np.asarray(totals * class_weights(training, rule, own_rows))
    shares = totals / totals.sum(axis=0)

    standings = against_threshold(shares, rule)
    leading = standings >= standings.max(axis=0) - SHARE_TOLERANCE
    winners = leading.argmax(axis=0)
    decided = np.full(queries, CLEAR, dtype=np.int8)
    if (level := leading.sum(axis=0, dtype=np.int16) > 1).any():
        contest, label = np.nonzero(leading[:, level].T)
        farthest = _farthest_voters(found.spans().first[level], weights[level], labels[level], class_count)
        winners[level], decided[level] = break_ties(
            contest, label, farthest[contest, label], training, None if own_rows is None else own_rows[level]
        )
    return Votes(winners, winners.astype(float), shares, decided, found.distances[:, 0])


def average(found: Neighbours, weights: Floats, training: TrainingSet, own_rows: Ints | None = None) -> Votes:
    """The vote of regression: the weighted mean of the neighbours' targets."""
    values = voted_values(found, training, own_rows)[:, : weights.shape[1]]
    means = np.einsum("ij,ij->i", weights, values) / weights.sum(axis=1)
    return Votes(
        np.zeros(len(means), dtype=np.int16),
        means,
        np.ones((1, len(means))),
        np.zeros(len(means), dtype=np.int8),
        found.distances[:, 0],
    )


def voted_values(found: Neighbours, training: TrainingSet, own_rows: Ints | None) -> Floats:
    assert training.means is not None and training.values is not None
    values = training.means[found.points]
    if own_rows is not None and found.ties and training.twins:
        # The point that a left-out row shares with its twins gets the mean of those twins alone.
        own = found.points == training.points_of(own_rows)[:, None]
        values += own * (values - training.values[own_rows, None]) / np.maximum(found.ties.counts, 1)
    return values


def class_weights(training: TrainingSet, rule: Rule, own_rows: Ints | None = None) -> Floats:
    """What a vote for each class (down) is multiplied by, for each query (across) or for all."""
    sizes = _class_sizes(training, np.arange(len(training.class_sizes))[:, None], own_rows)
    return np.asarray(1 / np.maximum(sizes, 1) if rule.balance else np.ones(sizes.shape))


def threshold_weights(rule: Rule, class_count: int) -> Floats:
    """Factors that make the two classes level where the positive one's share equals the threshold."""
    if rule.positive is None:
        return np.ones((class_count, 1))
    return np.where(np.arange(2)[:, None] == rule.positive, 1 - rule.threshold, rule.threshold)


def tilts(training: TrainingSet, rule: Rule, own_rows: Ints | None = None) -> Floats:
    """Both kinds of factor together. The class with the largest total, so multiplied, leads."""
    return class_weights(training, rule, own_rows) * threshold_weights(rule, len(training.class_sizes))


def against_threshold(shares: Floats, rule: Rule) -> Floats:
    if rule.positive is None or rule.threshold == 0.5:
        return shares
    tilted = shares * threshold_weights(rule, 2)
    return np.asarray(tilted / tilted.sum(axis=0))


def _class_sizes(training: TrainingSet, labels: Ints, own_rows: Ints | None) -> Ints:
    """A row that is left out does not count towards the size of its class."""
    if own_rows is None:
        return training.class_sizes[labels]
    own_labels = training.labels[training.points_of(own_rows)]
    return np.asarray(training.class_sizes[labels] - (labels == own_labels))


def _farthest_voters(places: Ints, weights: Floats, labels: Ints, class_count: int) -> Ints:
    """For each query and class, the place of the class's last voter."""
    cells = np.arange(len(labels))[:, None] * class_count + labels
    farthest = np.zeros(len(labels) * class_count, dtype=np.intp)
    np.maximum.at(farthest, cells.ravel(), (places[:, : labels.shape[1]] * (weights > 0)).ravel())
    return farthest.reshape(len(labels), class_count)


def break_ties(
    contest: Ints, label: Ints, farthest: Ints, training: TrainingSet, own_rows: Ints | None
) -> tuple[Ints, Ints]:
    """The class whose farthest voter is nearest wins, then the larger training class, then the first label.

    There is an entry for each level class of each contest. Contests are numbered from 0, and come in order.
    """
    starts = np.flatnonzero(np.diff(contest, prepend=-1))
    sizes = _class_sizes(training, label, None if own_rows is None else own_rows[contest])
    level, decided = np.ones(len(contest), dtype=bool), np.full(len(starts), BY_FARTHEST_VOTER)
    for cost in (farthest, -sizes, label):
        level &= cost == np.minimum.reduceat(np.where(level, cost, cost.max()), starts)[contest]
        if level.sum() == len(starts):
            break
        decided += np.bincount(contest[level]) > 1
    return label[level], decided
