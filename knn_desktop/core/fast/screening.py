"""What both searches share: rough float32 distances, and a shortlist that is sure to hold the true nearest rows.

A *score* is a distance without its final root. With t the true distance and s the rough one, rounding keeps
|s - t| within a factor `slack` and an amount `blur`, which grows with the query's own size. If `count` rows score
at most s, no row beyond `slack * s + blur` can be among the true nearest `count`. That is the shortlist's limit.
"""

from typing import Any

import numpy as np

from knn_desktop.core.fast.compiling import Array, kernel, part, single, unsigned
from knn_desktop.core.fast.lanes import (
    WIDTH,
    Lanes,
    at_most,
    bits_of,
    count_bits,
    counting_from,
    every,
    from_bits,
    if_at_most,
    larger,
    least,
    load,
    magnitude,
    packed,
    smaller,
    store,
)

SQUARES, SUM, LARGEST, POWERS = range(4)
# A limit that every row passes, and the padding at the end of a leaf does not.
NO_LIMIT = single(3e38)
_ONE = 127.0 * 2**23


@part
def add_gap(total: Lanes, gap: Lanes, kind: int, power: float) -> Lanes:
    if kind == SQUARES:
        return total + gap * gap
    if kind == SUM:
        return total + magnitude(gap)
    if kind == LARGEST:
        return larger(magnitude(gap), total)
    # Multiplying a bit pattern gives a rough power that never falls as the gap rises.
    bits = bits_of(magnitude(gap)) * every(power) + every(_ONE * (1 - power))
    return total + from_bits(smaller(larger(bits, every(0.0)), every(237.0 * 2**23))) + gap * every(0.0)


@part
def add_to_list(scores: Lanes, limit: float, slot: int, values: Array, slots: Array, end: int) -> int:
    """Append the lanes that are within the limit, and return the list's new end. `slots` holds whole numbers' bits."""
    mask = at_most(scores, every(limit))
    store(values, end, packed(scores, mask))
    store(slots, end, packed(counting_from(slot), mask))
    return int(end + count_bits(mask))


@part
def count_within(values: Array, start: int, end: int, limit: float) -> int:
    total = 0
    for position in range(start, end, WIDTH):
        total += count_bits(at_most(load(values, position), every(limit)))
    return total


@part
def bracket(values: Array, start: int, end: int, count: int) -> tuple[float, float]:
    """Two close limits: fewer than `count` values lie below the first, and at least `count` within the second.

    It pads the values to a whole number of lanes.
    """
    store(values, end, every(np.inf))
    if 1 < count <= end - start <= WIDTH:
        # Each lane counts the values that do not exceed its own.
        lanes, ranks = load(values, start), every(0.0)
        for position in range(start, end):
            ranks = ranks + if_at_most(every(values[unsigned(position)]), lanes, every(1.0), every(0.0))
        exact = least(if_at_most(every(count), ranks, lanes, every(NO_LIMIT)))
        return exact, exact
    lowest, highest = every(NO_LIMIT), every(-NO_LIMIT)
    for position in range(start, end, WIDTH):
        lanes = load(values, position)
        lowest, highest = smaller(lanes, lowest), if_at_most(lanes, every(NO_LIMIT), larger(lanes, highest), highest)
    low, high, below, above = least(lowest), -least(every(0.0) - highest), 0, end - start
    if count == 1 or count > above:
        return (low, low) if count == 1 else (NO_LIMIT, NO_LIMIT)
    for _ in range(40):
        middle = low + (high - low) * single(min(max((count - below) / (above - below), 0.06), 0.9))
        within = count_within(values, start, end, middle)
        low, below, high, above = (low, below, middle, within) if within >= count else (middle, within, high, above)
        if above - count <= 1 + count // 16 + (end - start) // 64 or high - low <= single(1e-6) * abs(high):
            break
    return low, high


@part
def tighten(
    values: Array, slots: Array, start: int, end: int, count: int, blur: float, metric: Any
) -> tuple[int, float]:
    """Drop from a list of at least `count` rows those that cannot be needed. Returns its new end and limit."""
    kind, power, slack = metric
    reach = np.float64(bracket(values, start, end, count)[1])
    if kind == SQUARES:
        reach = (np.sqrt(reach) * slack + blur) ** 2
    elif kind == POWERS:
        reach = (reach ** (1 / power) * slack + blur) ** power
    else:
        reach = reach * slack + blur
    # Near the top of float32's range, scores have been cut off and prove nothing.
    limit = single(reach) if reach < (1e30 if kind in (SQUARES, POWERS) else 1e15) else NO_LIMIT
    kept = start
    for position in range(start, end, WIDTH):
        scores, own = load(values, position), load(slots, position)
        mask = at_most(scores, every(limit))
        store(values, kept, packed(scores, mask))
        store(slots, kept, packed(own, mask))
        kept += count_bits(mask)
    return kept, limit


@part
def hand_in(values: Array, slots: Array, start: int, end: int, rows: Array, listed: Array, at: int) -> int:
    """Write a shortlist's rows into `listed`, in the order of their scores, so that little is left to sort."""
    size = end - start
    if size > 1024:
        for position in range(size):
            listed[at + position] = rows[slots[start + position]]
        return at + size
    store(values, end, every(np.inf))
    for position in range(at, at + size):
        listed[unsigned(position)] = -1
    for position in range(start, end):
        place = at + count_within(values, start, end, values[unsigned(position)]) - 1
        while listed[unsigned(place)] >= 0:
            place -= 1
        listed[unsigned(place)] = rows[slots[unsigned(position)]]
    return at + size


@kernel
def measure_exactly(
    points: Array, queries: Array, stretch: Array, power: float, owners: Array, listed: Array, work: Array
) -> None:
    """`Ruler.measure` for pairs: leave in `work[0]` the float64 norm from query `owners[i]` to row `listed[i]`."""
    totals, powers, gaps = work[0], work[1], work[2]
    plain = power in (1.0, 2.0, np.inf)
    for pair in range(len(totals)):
        totals[pair] = powers[pair] = 0.0
    for second_pass in range(1 if plain else 2):
        for column in range(len(points)):
            source, own, factor = points[column], queries[column], stretch[column]
            if not factor:
                continue
            for pair in range(len(totals)):
                gaps[pair] = own[np.uint32(owners[pair])] - source[np.uint32(listed[pair])]
            for pair in range(len(totals)):
                gap = abs(gaps[pair] * factor)
                if power == 2:
                    totals[pair] += gap * gap
                elif power == 1:
                    totals[pair] += gap
                elif not second_pass:
                    totals[pair] = max(totals[pair], gap)
                elif gap > 0:
                    powers[pair] += (gap / totals[pair]) ** power
    for pair in range(len(totals) if power == 2 else 0):
        totals[pair] = np.sqrt(totals[pair])
    for pair in range(0 if plain else len(totals)):
        totals[pair] *= powers[pair] ** (1 / power)


@kernel
def keep_nearest(order: Array, ends: Array, listed: Array, measured: Array, found: Array, norms: Array) -> None:
    """Sort the nearest of each shortlist into the query's line of `found` and `norms`."""
    count = found.shape[1]
    for query in range(len(order)):
        rows, lengths = found[order[query]], norms[order[query]]
        for seen in range(ends[query + 1] - ends[query]):
            pair = unsigned(ends[query] + seen)
            length, place = measured[pair], min(seen, count - 1)
            if seen < count or length < lengths[unsigned(place)]:
                while place and lengths[unsigned(place - 1)] > length:
                    rows[place], lengths[place] = rows[place - 1], lengths[place - 1]
                    place -= 1
                rows[unsigned(place)], lengths[unsigned(place)] = listed[pair], length
