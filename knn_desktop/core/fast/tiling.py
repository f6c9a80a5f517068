"""Kernels that halve a map again and again, each tile keeping only the rows that could be neighbours somewhere in it.

A tile whose winner is then plain is filled. The smallest tiles go on to `pixels`.
"""

from typing import Any

import numpy as np

from knn_desktop.core.fast.compiling import kernel, part
from knn_desktop.core.fast.pixels import A, ANGULAR, B, C, COUNT, LABEL, LARGEST, POWERS, SIDE, UNDECIDED, common_part, decide_pixels, raised

Array = Any

# Several times the tolerance within which two distances are equal.
TIE = 8e-9


@part
def _extent(places: Array, start: int, end: int) -> tuple[float, float]:
    """The middle of some places, and how far they reach from it."""
    low = high = places[start]
    for position in range(start + 1, end):
        low, high = min(low, places[position]), max(high, places[position])
    return (low + high) / 2, (high - low) / 2


@part
def _bound(rows: Array, start: int, end: int, view: Any, tile: Any, lows: Array, highs: Array) -> float:
    """Bound each row's score over a tile. Returns the gap within which two scores might be equal."""
    kind, power, xs, ys, form, least_gap = view
    (x, half_x), (y, half_y) = _extent(xs, tile[0], tile[1]), _extent(ys, tile[2], tile[3])
    a, b, c = rows[A, start:end], rows[B, start:end], rows[C, start:end]
    if kind == POWERS:
        for i in range(len(a)):
            dx, dy = abs(x - a[i]), abs(y - b[i])
            lows[i] = raised(max(dx - half_x, 0.0), power) + raised(max(dy - half_y, 0.0), power) + c[i]
            highs[i] = raised(dx + half_x, power) + raised(dy + half_y, power) + c[i]
        return float(least_gap)
    if kind == LARGEST:
        for i in range(len(a)):
            dx, dy = abs(x - a[i]), abs(y - b[i])
            lows[i], highs[i] = max(dx - half_x, dy - half_y, c[i]), max(dx + half_x, dy + half_y, c[i])
        return float(least_gap)
    # Only differences between rows matter, so all are taken relative to a near one, whose own tilt then drops out.
    nearest, best = 0, np.inf
    for i in range(0, len(a), len(a) // 2000 + 1):
        if a[i] * x + b[i] * y + c[i] < best:
            nearest, best = i, a[i] * x + b[i] * y + c[i]
    tilt_x, tilt_y = a[nearest], b[nearest]
    for i in range(len(a)):
        middle, reach = a[i] * x + b[i] * y + c[i] - best, abs(a[i] - tilt_x) * half_x + abs(b[i] - tilt_y) * half_y
        lows[i], highs[i] = middle - reach, middle + reach
    farthest, common = 0.0, 0.0
    for corner in range(4):
        corner_x, corner_y = x + half_x * (corner % 2 * 2 - 1), y + half_y * (corner // 2 * 2 - 1)
        common = max(common, common_part(form, kind, corner_x, corner_y))
        farthest = max(farthest, tilt_x * corner_x + tilt_y * corner_y + c[nearest] + common_part(form, kind, corner_x, corner_y))
    rounding = 1e-13 * (abs(tilt_x * x) + abs(tilt_y * y) + abs(c[nearest]) + common)
    return float(least_gap + TIE * farthest + rounding + (1e-11 * common if kind == ANGULAR else 0.0))


@part
def _select(values: Array, size: int, rank: int, spare: Array) -> float:
    """The value that would be at position `rank` if they were sorted."""
    if rank < 2:
        first = second = np.inf
        for i in range(size):
            first, second = min(first, values[i]), min(second, max(first, values[i]))
        return float(second if rank else first)
    source = values
    while True:
        one, two, three = source[0], source[size // 2], source[size - 1]
        pivot = max(min(one, two), min(max(one, two), three))
        below, through = 0, 0
        for i in range(size):
            below, through = below + (source[i] < pivot), through + (source[i] <= pivot)
        if below <= rank < through:
            return float(pivot)
        sign, kept = (1.0 if rank < below else -1.0), np.uint64(0)
        for i in range(size):
            value = source[i]
            spare[kept] = value
            kept += np.uint64(sign * value < sign * pivot)
        source, size, rank = spare, np.int64(kept), rank if rank < below else rank - through


@part
def _narrow(rows: Array, start: int, end: int, view: Any, tile: Any, places: int, work: Array, kept: Array, at: int) -> tuple[int, float]:
    """Copy to `kept` the rows that could take one of the first `places` somewhere in the tile, and keep their bounds.

    Returns their number, and the gap within which two of their scores might be equal.
    """
    lows, highs = work[0], work[1]
    gap = _bound(rows, start, end, view, tile, lows, highs)
    limit = _select(highs, end - start, min(places, end - start) - 1, work[2])
    gap += TIE * view[1] * abs(limit)
    size = np.uint64(0)
    for i in range(end - start):
        work[2, size] = i
        size += np.uint64(lows[i] <= limit + gap)
    for position in range(np.int64(size)):
        i = np.int64(work[2, position])
        lows[position], highs[position] = lows[np.uint64(i)], highs[np.uint64(i)]
        for field in range(COUNT + 1):
            kept[field, np.uint64(at + position)] = rows[field, np.uint64(start + i)]
    return np.int64(size), gap


@kernel
def narrow(rows: Array, view: Any, tile: Any, places: int, work: Array, kept: Array) -> int:
    return _narrow(rows, 0, rows.shape[1], view, tile, places, work, kept, 0)[0]


@part
def _sure_winner(rows: Array, start: int, size: int, gap: float, rule: Any, work: Array, tally: Array) -> int:
    """The class that wins in a whole tile, if that is plain from the bounds alone."""
    k, _places, weights, table, _least_edge, shading = rule
    labels, same = rows[LABEL, start : start + size], 0
    for i in range(size):
        same += labels[i] == labels[0]
    if same == size:
        return int(labels[0])
    if shading or len(table) or size <= k:
        return UNDECIDED
    # Fewer than K rows can come before a row that is surely nearer than this.
    crowd = 0.0
    for i in range(size):
        crowd += rows[COUNT, start + i]
    edge = _select(work[0], size, max(0, k - np.int64(crowd - size)), work[2]) - gap
    for i in range(size):
        tally[np.uint64(labels[i])] = 0
    most, winner = 0, UNDECIDED
    for i in range(size):
        label = np.uint64(labels[i])
        tally[label] += work[1, i] < edge
        if tally[label] > most:
            most, winner = tally[label], np.int64(label)
    lead = 0.0
    for place in range(k):
        lead += weights[place] if place >= k - most else -weights[place]
    return winner if lead > 1e-4 * weights[0] * k else UNDECIDED


@kernel
def paint(rows: Array, size: int, view: Any, root_tile: Any, rule: Any, scratch: Any, winners: Array, shares: Array, like: Array) -> None:
    """Fill in the pixels of a tile that are certain, given in `rows` the `size` rows that matter and room for more."""
    work, tally, stack, pixel_scratch = scratch
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3], stack[0, 4], stack[0, 5] = (*root_tile, 0, size)
    top = 1
    while top:
        top -= 1
        left, right, upper, lower = tile = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
        start = stack[top, 5]
        size, gap = _narrow(rows, stack[top, 4], start, view, tile, rule[1], work, rows, start)
        winner = _sure_winner(rows, start, size, gap, rule, work, tally)
        if winner != UNDECIDED:
            for y in range(upper, lower):
                for x in range(left, right):
                    winners[y, x], shares[y, x] = winner, 255
        elif right - left <= SIDE and lower - upper <= SIDE:
            decide_pixels(rows, start, size, gap, view, tile, rule, work, pixel_scratch, winners, shares, like)
        else:
            across, down = (right - left + 2 * SIDE - 1) // (2 * SIDE) * SIDE, (lower - upper + 2 * SIDE - 1) // (2 * SIDE) * SIDE
            for x in range(left, right, across):
                for y in range(upper, lower, down):
                    stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3] = x, min(x + across, right), y, min(y + down, lower)
                    stack[top, 4], stack[top, 5] = start, start + size
                    top += 1
