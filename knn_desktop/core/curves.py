"""The predictions for many values of K from one search."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.classifier import Queries, decide
from knn_desktop.core.nearest import Neighbours, Positions, TrainingSet
from knn_desktop.core.vote import vote
from knn_desktop.core.weights import Rule, share_places
from knn_desktop.progress import checkpoint


def answers_by_rule(
    training: TrainingSet, rules: Sequence[Rule], columns: Floats, own_rows: Ints | None = None
) -> Floats:
    """A line per rule, with each query's winning class or predicted value."""
    queries = Queries.of(training, columns, own_rows)
    answers = np.empty((len(rules), len(queries.columns)), dtype=np.float32 if training.means is None else np.float64)
    counted = [i for i, rule in enumerate(rules) if rule.counts_heads and training.means is None and not training.twins]
    others = sorted(set(range(len(rules))) - set(counted))

    def answer(positions: Positions, found: Neighbours) -> None:
        own = queries.own(positions)
        if counted:
            winners = _by_running_count(
                found, training, np.array([rules[i].k for i in counted]), replace(rules[counted[0]], k=1), own
            )
            for line, i in enumerate(counted):
                answers[i, positions] = winners[line]
        for i in others:
            checkpoint(0)
            answers[i, positions] = decide(found.up_to(rules[i].k), training, rules[i], own).answers

    training.visit(queries.columns, max(rule.k for rule in rules), answer, queries.left_out)
    return np.asarray(answers[:, queries.twins.group_of_rows()] if queries.twins else answers)


def _by_running_count(found: Neighbours, training: TrainingSet, ks: Ints, rule: Rule, own: Ints | None) -> Ints:
    """With equal weights, one running count serves every K. Only the cases with tied distances go to the real vote."""
    spans, labels = found.spans(), training.labels[found.points]
    width, each = labels.shape[1], np.arange(len(labels))
    # Which neighbour fills each place. Only a row that is left out makes that differ from the place itself.
    last = ks[:, None] - 1 + (0 if own is None else np.cumsum(spans.counts == 0, axis=1).T[ks - 1])
    at_k = (ks - 1,) if own is None else (last, each)
    voting = np.ascontiguousarray(labels.T if own is None else np.where(spans.counts > 0, labels, -1).T, np.int16)
    places = np.arange(width, dtype=np.min_scalar_type(-((width + 1) ** 2)))[:, None]
    # For each neighbour, how many votes its class has once it has voted.
    reached = np.zeros(voting.shape, dtype=places.dtype)
    for label in np.flatnonzero(training.class_sizes).tolist():
        hits = voting == label
        reached += np.cumsum(hits, axis=0, dtype=places.dtype) * hits
    # Of level classes, the one whose farthest voter is nearest is the one that reached that count first.
    first_to_lead = -np.maximum.accumulate(reached * width - places, axis=0)[at_k] % width
    winners: Ints = voting.take(first_to_lead * np.intp(len(each)) + each)
    if found.ties is None:
        return winners

    last_to_lead = np.maximum.accumulate(reached * width + places, axis=0)[at_k] % width
    level = (last_to_lead != first_to_lead) & (spans.beyond - spans.first > 1).any(axis=1)
    line, query = np.nonzero(level | (spans.beyond[each, last] > ks[:, None]))
    for part in np.array_split(np.arange(len(line)), len(line) * labels.shape[1] // 50_000 + 1):
        if len(part):
            k = ks[line[part], None]
            unclear = found.up_to(int(k.max())).only(query[part])
            weights = share_places(unclear, (np.arange(k.max()) < k).astype(float))
            winners[line[part], query[part]] = vote(
                unclear, weights, training, rule, None if own is None else own[query[part]]
            ).winners
    return winners
