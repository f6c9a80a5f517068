"""What both searches share: rough float32 distances, and a shortlist that is sure to hold the true nearest rows.

A *score* is a distance without its final root. With t the true distance and s the rough one, rounding keeps
|s - t| within a factor `slack` and an amount `blur`, which grows with the query's own size. If `count` rows score
at most s, no row beyond `slack * s + blur` can be among the true nearest `count`. That is the shortlist's limit.
"""

from typing import Any

import numpy as np

from knn_desktop.core.fast.compiling import kernel, part
from knn_desktop.core.fast.lanes import WIDTH, Lanes, at_most, bits_of, count_bits, every, from_bits, larger, load, lowest_bit, magnitude, smaller, store

Array = Any

SQUARES, SUM, LARGEST, POWERS = range(4)
# A limit that every row passes, and the padding at the end of a leaf does not.
NO_LIMIT = np.float32(3e38)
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
def add_to_list(scores: Lanes, limit: float, slot: int, values: Array, slots: Array, end: int, spare: Array) -> int:
    """Append the lanes that are within the limit, and return the list's new end."""
    mask = at_most(scores, every(limit))
    if mask:
        store(spare, 0, scores)
        while mask:
            lane = lowest_bit(mask)
            values[np.uint64(end)], slots[np.uint64(end)] = spare[np.uint64(lane)], slot + lane
            end, mask = end + 1, mask & (mask - 1)
    return end


@part
def count_within(values: Array, start: int, end: int, limit: float) -> int:
    total = 0
    for position in range(start, end, WIDTH):
        total += count_bits(at_most(load(values, position), every(limit)))
    return total


@part
def tighten(values: Array, slots: Array, start: int, end: int, count: int, blur: float, metric: Any) -> tuple[int, float]:
    """Drop from a list of at least `count` rows those that cannot be needed. Returns its new end and limit."""
    kind, power, slack = metric
    store(values, end, every(np.inf))
    high = NO_LIMIT
    if end - start <= 2 * WIDTH:
        first, second = load(values, start), load(values, start + WIDTH) if end - start > WIDTH else every(np.inf)
        for position in range(start, end):
            value = values[np.uint64(position)]
            enough = count_bits(at_most(first, every(value)) | at_most(second, every(value)) << WIDTH) >= count
            high = min(high, value if enough else NO_LIMIT)
    else:
        low = high = np.float32(0.0)
        for position in range(start, end):
            high = max(high, values[np.uint64(position)])
        for _ in range(40):
            middle = np.float32(0.6) * low + np.float32(0.4) * high
            within = count_within(values, start, end, middle)
            low, high = (low, middle) if within >= count else (middle, high)
            if 0 <= within - count <= 1 + count // 16 or high - low <= np.float32(1e-6) * high:
                break

    reach = np.float64(high)
    if kind == SQUARES:
        reach = (np.sqrt(reach) * slack + blur) ** 2
    elif kind == POWERS:
        reach = (reach ** (1 / power) * slack + blur) ** power
    else:
        reach = reach * slack + blur
    # Near the top of float32's range, scores have been cut off and prove nothing.
    limit = np.float32(reach) if reach < (1e30 if kind == SQUARES or kind == POWERS else 1e15) else NO_LIMIT
    kept = start
    for position in range(start, end):
        value = values[np.uint64(position)]
        values[np.uint64(kept)], slots[np.uint64(kept)] = value, slots[np.uint64(position)]
        kept += value <= limit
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
        listed[np.uint64(position)] = -1
    for position in range(start, end):
        place = at + count_within(values, start, end, values[np.uint64(position)]) - 1
        while listed[np.uint64(place)] >= 0:
            place -= 1
        listed[np.uint64(place)] = rows[slots[np.uint64(position)]]
    return at + size


@kernel
def measure_exactly(points: Array, queries: Array, stretch: Array, power: float, order: Array, ends: Array, listed: Array, work: Array) -> None:
    """`Ruler.measure` for listed pairs: leave in `work[0]` the float64 norm from each query to its shortlisted rows."""
    totals, powers = work[0], work[1]
    plain = power in (1.0, 2.0, np.inf)
    for pair in range(ends[len(order)]):
        totals[pair] = 0.0
    for second_pass in range(1 if plain else 2):
        for pair in range(ends[len(order)] * second_pass):
            powers[pair] = 0.0
        for column in range(len(points)):
            source, factor = points[column], stretch[column]
            for query in range(len(order) if factor else 0):
                own = queries[column, order[query]]
                for place in range(ends[query], ends[query + 1]):
                    pair = np.uint64(place)
                    gap = abs((own - source[np.uint32(listed[pair])]) * factor)
                    if power == 2:
                        totals[pair] += gap * gap
                    elif power == 1:
                        totals[pair] += gap
                    elif not second_pass:
                        totals[pair] = max(totals[pair], gap)
                    elif gap > 0:
                        powers[pair] += (gap / totals[pair]) ** power
    for pair in range(ends[len(order)] if power == 2 else 0):
        totals[pair] = np.sqrt(totals[pair])
    for pair in range(0 if plain else ends[len(order)]):
        totals[pair] *= powers[pair] ** (1 / power)


@kernel
def keep_nearest(order: Array, ends: Array, listed: Array, measured: Array, found: Array, norms: Array) -> None:
    """Sort the nearest of each shortlist into the query's line of `found` and `norms`."""
    count = found.shape[1]
    for query in range(len(order)):
        rows, lengths = found[order[query]], norms[order[query]]
        for seen in range(ends[query + 1] - ends[query]):
            pair = np.uint64(ends[query] + seen)
            length, place = measured[pair], min(seen, count - 1)
            if seen < count or length < lengths[np.uint64(place)]:
                while place and lengths[np.uint64(place - 1)] > length:
                    rows[place], lengths[place] = rows[place - 1], lengths[place - 1]
                    place -= 1
                rows[np.uint64(place)], lengths[np.uint64(place)] = listed[pair], length
