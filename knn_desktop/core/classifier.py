"""The four steps in a row: measure, pick the nearest, weigh, vote."""

from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats, Ints, take_rows
from knn_desktop.core.nearest import Memory, Neighbours, Positions, TrainingSet
from knn_desktop.core.twins import Twins, find_twins
from knn_desktop.core.vote import Votes, average, class_weights, vote
from knn_desktop.core.weights import Rule, weigh


@dataclass(frozen=True)
class Queries:
    """Rows to predict, identical ones held once. For leave-one-out, each is the training row `own_rows[i]`."""

    columns: Floats
    own_rows: Ints | None
    left_out: Ints | None
    twins: Twins | None

    @classmethod
    def of(cls, training: TrainingSet, columns: Floats, own_rows: Ints | None) -> "Queries":
        left_out = None if own_rows is None else training.points_of(own_rows)
        # Leaving out one of several equal rows changes a mean, and each differently.
        twins = find_twins(columns, left_out) if own_rows is None or training.means is None else None
        if twins is None:
            return cls(columns, own_rows, left_out, None)
        kept = (None if rows is None else rows[twins.leaders] for rows in (own_rows, left_out))
        return cls(take_rows(columns, twins.leaders), next(kept), next(kept), twins)

    def own(self, positions: Positions) -> Ints | None:
        return None if self.own_rows is None else self.own_rows[positions]


def decide(found: Neighbours, training: TrainingSet, rule: Rule, own_rows: Ints | None) -> Votes:
    weights = weigh(found, rule)
    return (
        vote(found, weights, training, rule, own_rows)
        if training.means is None
        else average(found, weights, training, own_rows)
    )


def classify(
    training: TrainingSet, rule: Rule, columns: Floats, own_rows: Ints | None = None, memory: Memory | None = None
) -> Votes:
    """The vote on each row of `columns`. For leave-one-out, `own_rows` gives the training row that each one is."""
    queries = Queries.of(training, columns, own_rows)
    votes = Votes.blank(len(queries.columns), len(training.class_sizes))

    def note(positions: Positions, found: Neighbours) -> None:
        votes.put(positions, decide(found, training, rule, queries.own(positions)))

    training.visit(queries.columns, rule.k, note, queries.left_out, memory)
    return votes.take(queries.twins.group_of_rows()) if queries.twins else votes


@dataclass(frozen=True)
class Ballot:
    """One vote laid open, row by row: every voter, then the next few rows, which just missed."""

    rows: Ints
    distances: Floats
    # Each row's part of the whole vote.
    weights: Floats
    # Each row holds the places from `first` up to `beyond`, counted from 0, together with those that tie with it.
    first: Ints
    beyond: Ints
    voter_count: int
    votes: Votes
    # The distance in place K + 1, against which weights by distance are reckoned.
    edge: float


def open_ballot(training: TrainingSet, rule: Rule, columns: Floats, own_row: int | None, runners_up: int) -> Ballot:
    """The vote on the single row of `columns`."""
    queries = Queries.of(training, columns, None if own_row is None else np.array([own_row]))
    lines: list[Neighbours] = []
    training.visit(columns, rule.k + runners_up, lambda _positions, found: lines.append(found), queries.left_out)
    (found,) = lines
    weights, spans = weigh(found, rule)[0], found.spans()
    weights = (
        np.pad(weights, (0, found.points.size - len(weights)))
        * class_weights(training, rule, queries.own_rows)[training.labels[found.points[0]], 0]
    )
    per_row = weights / weights.sum() / np.maximum(spans.counts[0], 1)

    rows, point = training.rows_of(found.points[0], training.size)
    order = np.lexsort((rows, spans.first[0, point]))
    order = order[rows[order] != own_row]
    voter_count = int((spans.first[0, point[order]] < rule.k).sum())
    edge = found.distances[0, point[order[rule.k]]] if len(order) > rule.k else np.inf
    rows, point = rows[order[: voter_count + runners_up]], point[order[: voter_count + runners_up]]
    votes = decide(found, training, rule, queries.own_rows)
    return Ballot(
        rows,
        found.distances[0, point],
        per_row[point],
        spans.first[0, point],
        spans.beyond[0, point],
        voter_count,
        votes,
        float(edge),
    )
