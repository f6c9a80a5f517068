"""The predictions for many values of K from one search."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.classifier import Queries, decide
from knn_desktop.core.nearest import Neighbours, Positions, TrainingSet
from knn_desktop.core.vote import break_ties, tilts, vote, voted_values
from knn_desktop.core.weights import Rule, place_weights, share_places
from knn_desktop.parallel import chunks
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
        if others:
            for i, line in zip(others, _by_places(found, training, [rules[i] for i in others], own), strict=True):
                answers[i, positions] = line

    training.visit(queries.columns, max(rule.k for rule in rules), answer, queries.left_out)
    return np.asarray(answers[:, queries.twins.group_of_rows()] if queries.twins else answers)


def _by_places(found: Neighbours, training: TrainingSet, rules: Sequence[Rule], own: Ints | None) -> Floats:
    """What each place holds is worked out once, and then only weighed. Close votes go to the real vote."""
    most, classes = max(rule.k for rule in rules), len(training.class_sizes)
    answers = np.empty((len(rules), len(found.points)))
    for part in chunks(len(found.points), 1_000_000 // (most * classes)):
        some, left_out = found.only(part), None if own is None else own[part]
        distances, held = some.by_place(most + 1), _held_by_place(some, training, left_out, most)
        for k in {rule.k for rule in rules}:
            checkpoint(0)
            lines = [line for line, rule in enumerate(rules) if rule.k == k]
            weights = np.empty((len(lines), len(held), k))
            for own_weights, line in zip(weights, lines, strict=True):
                own_weights[:] = place_weights(distances, rules[line])
            totals = np.ascontiguousarray((weights.transpose(1, 0, 2) @ held[:, :k]).transpose(1, 2, 0))
            for line, own_totals, own_weights in zip(lines, totals, weights, strict=True):
                answers[line, part] = (
                    _winners(own_totals, some, training, rules[line], left_out)
                    if training.means is None
                    else own_totals[0] / np.einsum("ij->i", own_weights)
                )
    return answers


def _held_by_place(found: Neighbours, training: TrainingSet, own: Ints | None, places: int) -> Floats:
    """By query, place and class, that class's part of the place. In regression, the place's mean target."""
    spans, queries, classes = found.spans(), len(found.points), len(training.class_sizes)
    parts = spans.counts / np.maximum(spans.beyond - spans.first, 1)
    if training.means is not None:
        parts = parts * voted_values(found, training, own)
    # The rows of a tie are added up in its first place, which its other places then repeat.
    starts = np.arange(queries)[:, None] * (places + 1) + np.minimum(spans.first, places)
    cells = starts * classes + training.labels[found.points]
    held = np.bincount(cells.ravel(), parts.ravel(), queries * (places + 1) * classes).reshape(-1, classes)
    return np.asarray(held.take(found.in_places(starts, places), axis=0), dtype=float)


def _winners(totals: Floats, found: Neighbours, training: TrainingSet, rule: Rule, own: Ints | None) -> Floats:
    if rule.is_tilted:
        totals = totals * tilts(training, rule, own)
    leading = totals >= totals.max(axis=0) * (1 - 1e-6)
    winners: Floats = np.arange(len(totals), dtype=float) @ leading
    if (close := leading.sum(axis=0, dtype=np.int16) > 1).any():
        winners[close] = decide(
            found.only(close).up_to(rule.k), training, rule, None if own is None else own[close]
        ).answers
    return winners


def _by_running_count(found: Neighbours, training: TrainingSet, ks: Ints, rule: Rule, own: Ints | None) -> Ints:
    """With equal weights, one running count serves every K. Only rows that tie for place K need the real vote."""
    spans, labels = found.spans(), training.labels[found.points]
    width, each = labels.shape[1], np.arange(len(labels))
    # Which neighbour fills each place. Only a row that is left out makes that differ from the place itself.
    last = ks[:, None] - 1 + (0 if own is None else np.cumsum(spans.counts == 0, axis=1).T[ks - 1])
    at_k = (ks - 1,) if own is None else (last, each)
    voting = np.ascontiguousarray(labels.T if own is None else np.where(spans.counts > 0, labels, -1).T, np.int16)
    # A count and a place share one number, with the place in its low bits.
    bits = width.bit_length()
    places, place_mask = np.arange(width, dtype=np.min_scalar_type(-(4**bits)))[:, None], 2**bits - 1
    # For each neighbour, how many votes its class has once it has voted.
    reached = np.zeros(voting.shape, dtype=places.dtype)
    for label in np.flatnonzero(training.class_sizes).tolist():
        hits = voting == label
        reached += np.cumsum(hits, axis=0, dtype=places.dtype) * hits
    # The first and the last neighbour to bring a class to the highest count. They differ where classes are level.
    first_to_lead = -np.maximum.accumulate((reached << bits) - places, axis=0)[at_k] & place_mask
    lead = np.maximum.accumulate((reached << bits) + places, axis=0)[at_k]
    highest, last_to_lead = lead >> bits, lead & place_mask
    winners: Ints = voting.take(last_to_lead * np.intp(len(each)) + each)
    level_lines, level_queries = np.nonzero(first_to_lead != last_to_lead)
    reached_by_query = np.ascontiguousarray(reached.T)
    for some in chunks(len(level_lines), 1_000_000 // width):
        line, query = level_lines[some], level_queries[some]
        is_last_voter = reached_by_query.take(query, axis=0) == highest[line, query, None]
        is_last_voter &= last_to_lead[line, query, None] >= places.T
        contest, place = np.divmod(np.flatnonzero(is_last_voter), width)
        voter = query[contest], place
        winners[line, query], _ = break_ties(
            contest, labels[voter], spans.first[voter], training, None if own is None else own[query]
        )
    if found.ties is None:
        return winners

    line, query = np.nonzero(spans.beyond[each, last] > ks[:, None])
    for part in np.array_split(np.arange(len(line)), len(line) * labels.shape[1] // 50_000 + 1):
        if len(part):
            k = ks[line[part], None]
            unclear = found.up_to(int(k.max())).only(query[part])
            weights = share_places(unclear, (np.arange(k.max()) < k).astype(float))
            winners[line[part], query[part]] = vote(
                unclear, weights, training, rule, None if own is None else own[query[part]]
            ).winners
    return winners
