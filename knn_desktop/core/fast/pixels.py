"""The kernel for the smallest tiles of a map: sixteen pixels, one in each lane.

It does not vote. It bounds each row's weight from below and above, and names a winner only where one class's least
beats every other's most. Pixels with ties and close calls stay UNDECIDED, for the real search and vote.
"""

from typing import Any

import numpy as np

from knn_desktop.core.fast.compiling import Array, part, unsigned, whole
from knn_desktop.core.fast.lanes import (
    WIDTH,
    at_most,
    every,
    if_at_most,
    larger,
    load,
    look_up,
    magnitude,
    smaller,
    store,
)
from knn_desktop.core.fast.placing import line_up, sure_rows_first
from knn_desktop.core.fast.scoring import (
    BEST,
    LABEL,
    SHARE,
    SIDE,
    WINNER,
    View,
    prepare_distances,
    score_rows,
    tie_gap,
    weigh_by_distance,
)
from knn_desktop.core.fast.terms import PixelScratch, Terms

UNDECIDED = -1


@part
def _share_out(size: int, labels: Array, least: Array, most: Array, total: float, tilts: Array, frame: Array) -> int:
    """Put each lane's likely winner and share in `frame`, and return a bit for each lane where it is certain."""
    all_least = all_most = every(0.0)
    for position in range(size):
        all_least, all_most = all_least + load(least, position * WIDTH), all_most + load(most, position * WIDTH)
    best = best_most = winner = rival = all_middles = every(0.0)
    for position in range(size):
        low, high = load(least, position * WIDTH), load(most, position * WIDTH)
        if total:
            # What the other classes cannot hold of a known total, this one must.
            low, high = larger(low, every(total) - (all_most - high)), smaller(high, every(total) - (all_least - low))
        if len(tilts):
            low, high = low * every(tilts[labels[position]]), high * every(tilts[labels[position]])
        rival = larger(rival, if_at_most(low, best, high, best_most))
        winner, best_most = (
            if_at_most(low, best, winner, every(labels[position])),
            if_at_most(low, best, best_most, high),
        )
        best, all_middles = larger(low, best), all_middles + low + high
    store(frame, WINNER, winner)
    store(frame, BEST, best)
    store(frame, SHARE, smaller((best + best_most) / all_middles, every(1.0)) * every(255.0) + every(0.5))
    return int(at_most(rival + every(1e-4) * larger(all_middles, every(1e-30)), best))


@part
def _dead_heat(lane: int, present: int, blur: float, terms: Terms, scratch: PixelScratch) -> int:
    """All that a close vote depends on, as one number: the leading classes and their totals, by their last voters.

    It is 0 where any of that is unsure.
    """
    least, most, last, labels, frame = scratch.least, scratch.most, scratch.last, scratch.labels, scratch.frame
    tilts, totals, classes = terms.tilts, terms.whole_totals, len(scratch.slot_of)
    heat, passed = 1, -np.inf
    while True:
        following, then = -1, np.inf
        for slot in range(present):
            at = unsigned(slot * WIDTH + lane)
            if most[at] * (tilts[labels[slot]] if len(tilts) else 1.0) < frame[BEST + lane] * 0.999:
                continue
            if least[at] != most[at]:
                return 0
            if last[at] > passed:
                if abs(last[at] - then) <= blur:
                    return 0
                if last[at] < then:
                    following, then = slot, last[at]
        if following < 0:
            return heat
        if heat > 2**62 // (classes * totals):
            return 0
        heat, passed = (heat * classes + labels[following]) * totals + whole(least[following * WIDTH + lane]), then


@part
def _nearest_alone(size: int, blur: float, scores: Array, classes: Array, frame: Array) -> int:
    """`_share_out` for K = 1, where the nearest row has the whole vote unless one of another class is as near."""
    nearest = rival = every(np.inf)
    winner = every(0.0)
    for i in range(size):
        own = load(scores, i * WIDTH)
        winner, nearest = if_at_most(own, nearest, every(classes[i]), winner), smaller(own, nearest)
    for i in range(size):
        other = smaller(load(scores, i * WIDTH), rival)
        rival = if_at_most(magnitude(every(classes[i]) - winner), every(0.0), rival, other)
    store(frame, WINNER, winner)
    store(frame, SHARE, every(255.0))
    return int(at_most(nearest + every(blur), rival))


@part
def _bound_totals(size: int, equal: bool, blur: float, view: View, terms: Terms, scratch: PixelScratch) -> int:
    """Leave the least and the most that each class can get, and its last voter's score. Returns how many classes."""
    k, weights, table = terms.k, terms.by_place, terms.by_distance
    scores, _lowest, places, counts, classes, least, most, last, labels, slot_of, frame, _heats = scratch
    edge, present = every(-np.inf), 0
    for i in range(size if len(table) else 0):
        edge = if_at_most(load(places, 2 * i * WIDTH), every(k), larger(load(scores, i * WIDTH), edge), edge)
    for i in range(size):
        before, through, count = load(places, 2 * i * WIDTH), load(places, (2 * i + 1) * WIDTH), every(counts[i])
        if not at_most(before, every(k - 1)):
            continue
        # Of the rows that it stands for, this many surely vote, and this many may.
        sure, possible = (
            smaller(larger(every(k) - through + count, every(0.0)), count),
            smaller(larger(every(k) - before, every(0.0)), count),
        )
        if len(table):
            light, heavy = weigh_by_distance(load(scores, i * WIDTH), edge, frame, 3 * blur, view, table)
        elif equal:
            light = heavy = every(weights[0])
        else:
            light, heavy = (
                look_up(weights, smaller(through, every(k)) - every(1.0)),
                look_up(weights, smaller(before, every(k - 1))),
            )
        if slot_of[classes[i]] < 0:
            slot_of[classes[i]], labels[present] = present, classes[i]
            store(least, present * WIDTH, every(0.0))
            store(most, present * WIDTH, every(0.0))
            store(last, present * WIDTH, every(-np.inf))
            present += 1
        at = slot_of[classes[i]] * WIDTH
        store(least, at, load(least, at) + sure * light)
        store(most, at, load(most, at) + possible * heavy)
        so_far = load(last, at)
        store(last, at, if_at_most(before, every(k - 1), larger(load(scores, i * WIDTH), so_far), so_far))

    return present


@part
def decide_pixels(
    rows: Array,
    numbers: Array,
    sure_edge: float,
    view: View,
    tile: Any,
    terms: Terms,
    bounds: Any,
    scratch: PixelScratch,
    winners: Array,
    shares: Array,
    like: Array,
) -> bool:
    """`bounds` holds each row's lowest and highest score in the tile. Returns whether any pixel needs the search.

    Pixels with the same dead heat get the same answer, so `like` points them all to one.
    """
    k, weights, table, twins = terms.k, terms.by_place, terms.by_distance, terms.twins
    scores, _lowest, places, counts, classes, least, most, _last, labels, slot_of, frame, heats = scratch
    size = len(numbers)
    if size > len(counts):
        return True
    # Under equal weights, a row that surely votes needs no place.
    equal = not len(table) and weights[0] == weights[k - 1]
    settled = sure_rows_first(numbers, bounds[1], sure_edge) if equal and k > 8 else 0
    lowest, highest = np.inf, -np.inf
    for i in range(size):
        lowest, highest = min(lowest, bounds[0][i]), max(highest, bounds[1][i])
        counts[i], classes[i] = twins[numbers[i]] if len(twins) else 1, rows[numbers[i], LABEL]
        slot_of[unsigned(classes[i])] = -1
    gap = tie_gap(rows[numbers[0]], view, tile, lowest, highest)
    unit = 1 / (highest - lowest + gap)
    if not 1e-25 < unit < 1e25:
        return True
    blur = 2e-6 + gap * unit
    score_rows(rows, numbers, view, tile, lowest, unit, scores, frame)

    if k == 1:
        certain, present = _nearest_alone(size, blur, scores, classes, frame), 0
    else:
        line_up(settled, size, k, equal, len(twins) > 0, blur, scratch)
        for i in range(settled):
            store(places, 2 * i * WIDTH, every(0.0))
            store(places, (2 * i + 1) * WIDTH, every(1.0))
        if len(table):
            prepare_distances(rows, numbers, view, tile, lowest, unit, terms.least_edge, frame)
        present = _bound_totals(size, equal, blur, view, terms, scratch)
        certain = _share_out(present, labels, least, most, terms.total, terms.tilts, frame)
    needs_search = False
    for y in range(tile[2], tile[3]):
        for x in range(tile[0], tile[1]):
            lane = unsigned((y - tile[2]) * SIDE + x - tile[0])
            if certain >> whole(lane) & 1:
                winners[unsigned(y), unsigned(x)], shares[unsigned(y), unsigned(x)] = (
                    frame[unsigned(WINNER) + lane],
                    frame[unsigned(SHARE) + lane],
                )
                continue
            heat = _dead_heat(whole(lane), present, blur, terms, scratch) if terms.whole_totals and present else 0
            cell = unsigned((heat ^ heat >> 17 ^ heat >> 37) * 0x9E3779B1 >> 12 & len(heats) - 1)
            if heat and heats[cell, 0] == heat:
                like[y, x] = heats[cell, 1] + 1
                continue
            needs_search = True
            if heat:
                heats[cell, 0], heats[cell, 1] = heat, y * winners.shape[1] + x
    return needs_search
