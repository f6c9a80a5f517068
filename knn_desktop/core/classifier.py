"""The four steps in a row: measure, pick the nearest, weigh, vote."""

from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats, Ints, take_rows
from knn_desktop.core.nearest import Memory, Neighbours, Positions, TrainingSet
from knn_desktop.core.twins import find_twins
from knn_desktop.core.vote import Votes, vote
from knn_desktop.core.weights import Rule, weigh


def classify(
    training: TrainingSet, rule: Rule, columns: Floats, own_rows: Ints | None = None, memory: Memory | None = None
) -> Votes:
    """The vote on each row of `columns`. For leave-one-out, `own_rows` gives the training row that each one is."""
    left_out = None if own_rows is None else training.points_of(own_rows)
    if twins := find_twins(columns, left_out):
        columns = take_rows(columns, twins.leaders)
        left_out = None if left_out is None else left_out[twins.leaders]
    votes = Votes.blank(len(columns), len(training.class_sizes))

    def decide(positions: Positions, found: Neighbours) -> None:
        own = None if left_out is None else left_out[positions]
        votes.put(positions, vote(found, weigh(found, rule), training, rule.k, own))

    training.visit(columns, rule.k, decide, left_out, memory)
    return votes.take(twins.group_of_rows()) if twins else votes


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


def open_ballot(training: TrainingSet, rule: Rule, columns: Floats, own_row: int | None, runners_up: int) -> Ballot:
    """The vote on the single row of `columns`."""
    left_out = None if own_row is None else training.points_of(np.array([own_row]))
    lines: list[Neighbours] = []
    training.visit(columns, rule.k + runners_up, lambda _positions, found: lines.append(found), left_out)
    (found,) = lines
    weights = weigh(found, rule)
    spans = found.spans()
    per_row = np.pad(weights[0], (0, found.points.size - weights.size)) / weights.sum() / np.maximum(spans.counts[0], 1)

    rows, point = training.rows_of(found.points[0], training.size)
    order = np.lexsort((rows, spans.first[0, point]))
    order = order[rows[order] != own_row]
    voter_count = int((spans.first[0, point[order]] < rule.k).sum())
    rows, point = rows[order[: voter_count + runners_up]], point[order[: voter_count + runners_up]]
    return Ballot(
        rows,
        found.distances[0, point],
        per_row[point],
        spans.first[0, point],
        spans.beyond[0, point],
        voter_count,
        vote(found, weights, training, rule.k, left_out),
    )
