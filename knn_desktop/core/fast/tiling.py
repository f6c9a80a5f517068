"""Kernels that halve a map again and again, each tile keeping only the rows that could be neighbours somewhere in it.

They work on rough float32 copies of the rows, with room for the rounding. A tile whose winner is then plain is filled.
The smallest tiles go on to `pixels`.
"""

from typing import Any

import numpy as np

from knn_desktop.core.fast.compiling import Array, kernel, part, unsigned, whole
from knn_desktop.core.fast.lanes import (
    WIDTH,
    Lanes,
    at_most,
    count_bits,
    every,
    if_at_most,
    larger,
    least,
    load,
    lowest_bit,
    magnitude,
    packed,
    smaller,
    store,
)
from knn_desktop.core.fast.pixels import UNDECIDED, decide_pixels
from knn_desktop.core.fast.powers import power_bounds
from knn_desktop.core.fast.scoring import ANGULAR, LABEL, LARGEST, LINEAR, SIDE, A, B, C, View
from knn_desktop.core.fast.screening import NO_LIMIT, bracket
from knn_desktop.core.fast.terms import Terms

# A rough row is A, B, C and LABEL, and then the bits of its number among the exact rows.
NUMBER = 4
_ROUNDING = 6e-7


@part
def _extent(places: Array, start: int, end: int) -> tuple[float, float]:
    """The middle of some places, which rise or fall in order, and how far they reach from it."""
    return (places[start] + places[end - 1]) / 2, abs(places[end - 1] - places[start]) / 2


@part
def _bound_linear(
    rows: Array, start: int, end: int, across: Any, down: Any, lows: Array, highs: Array, spare: Array
) -> None:
    """Only differences between rows matter, so all are taken relative to the nearest, whose tilt then drops out."""
    x, y = every(across[0]), every(down[0])
    best = every(NO_LIMIT)
    tilt_x = tilt_y = every(0.0)
    for at in range(start, end, WIDTH):
        a, b = load(rows[A], at), load(rows[B], at)
        middle = a * x + b * y + load(rows[C], at)
        tilt_x, tilt_y, best = (
            if_at_most(middle, best, a, tilt_x),
            if_at_most(middle, best, b, tilt_y),
            smaller(middle, best),
        )
    nearest = every(least(best))
    store(spare, 0, tilt_x)
    store(spare, WIDTH, tilt_y)
    lane = lowest_bit(at_most(best, nearest))
    tilt_x, tilt_y = every(spare[lane]), every(spare[WIDTH + lane])
    far_x, far_y = every(abs(across[0]) + across[1]), every(abs(down[0]) + down[1])
    for at in range(start, end, WIDTH):
        a, b, c = load(rows[A], at), load(rows[B], at), load(rows[C], at)
        middle = a * x + b * y + c - nearest
        reach = magnitude(a - tilt_x) * every(across[1]) + magnitude(b - tilt_y) * every(down[1])
        reach = reach + (
            magnitude(a) * far_x + magnitude(b) * far_y + magnitude(c) + magnitude(middle) + reach
        ) * every(_ROUNDING)
        store(lows, at - start, middle - reach)
        store(highs, at - start, middle + reach)


@part
def _gaps(own: Lanes, extent: Any, power: float, spare: Array) -> tuple[Lanes, Lanes]:
    """The least and the most that one axis adds to a score."""
    gap = magnitude(own - every(extent[0]))
    reach = (magnitude(own) + every(abs(extent[0]) + extent[1])) * every(_ROUNDING) + every(extent[1])
    return power_bounds(larger(gap - reach, every(0.0)), gap + reach, power, spare)


@part
def _bound_by_axes(
    rows: Array,
    start: int,
    end: int,
    across: Any,
    down: Any,
    kind: int,
    power: float,
    lows: Array,
    highs: Array,
    spare: Array,
) -> None:
    for at in range(start, end, WIDTH):
        low_x, high_x = _gaps(load(rows[A], at), across, power, spare)
        low_y, high_y = _gaps(load(rows[B], at), down, power, spare)
        rest = load(rows[C], at)
        low = larger(larger(low_x, low_y), rest) if kind == LARGEST else low_x + low_y + rest
        high = larger(larger(high_x, high_y), rest) if kind == LARGEST else high_x + high_y + rest
        store(lows, at - start, low * every(1 - _ROUNDING * power))
        store(highs, at - start, high * every(1 + _ROUNDING * power))


@part
def _narrow(
    rows: Array, start: int, end: int, view: View, tile: Any, places: int, work: Any, kept: Array, first: int
) -> tuple[int, int]:
    """Copy to `kept` the rows that could take one of the first `places` somewhere in the tile, and keep their bounds.

    Returns their number, and their class if they all have the same. Lists end with a lane's worth of endless rows.
    """
    kind, power, xs, ys, _form, _least_gap, widest_gap = view
    lows, highs, spare = work
    across, down = _extent(xs, tile[0], tile[1]), _extent(ys, tile[2], tile[3])
    if kind in (LINEAR, ANGULAR):
        _bound_linear(rows, start, end, across, down, lows, highs, spare)
    else:
        _bound_by_axes(rows, start, end, across, down, kind, power, lows, highs, spare)
    limit = every(min(bracket(highs, 0, end - start, places)[1] + widest_gap, NO_LIMIT))
    size, lowest, highest = 0, every(NO_LIMIT), every(0.0)
    for at in range(start, end, WIDTH):
        low, labels = load(lows, at - start), load(rows[LABEL], at)
        mask = at_most(low, limit)
        lowest, highest = (
            if_at_most(low, limit, smaller(labels, lowest), lowest),
            if_at_most(low, limit, larger(labels, highest), highest),
        )
        for field in range(NUMBER + 1):
            store(kept[field], first + size, packed(load(rows[field], at), mask))
        store(lows, size, packed(low, mask))
        store(highs, size, packed(load(highs, at - start), mask))
        size += count_bits(mask)
    for field in range(NUMBER + 1):
        store(kept[field], first + size, every(np.inf if field == C else 0.0))
    return size, int(least(lowest)) if at_most(highest, every(least(lowest))) == (1 << WIDTH) - 1 else UNDECIDED


@kernel
def narrow(rows: Array, size: int, view: View, tile: Any, places: int, work: Any, kept: Array) -> int:
    return _narrow(rows, 0, size, view, tile, places, work, kept, 0)[0]


@part
def _sure_majority(labels: Array, size: int, edge: float, weights: Array, highs: Array, tally: Array) -> int:
    """A class whose sure voters would have most of the weight even in the last places."""
    for i in range(size):
        tally[unsigned(labels[i])] = 0
    most, winner = 0, UNDECIDED
    for i in range(size):
        label = unsigned(labels[i])
        tally[label] += highs[i] < edge
        most, winner = (tally[label], whole(label)) if tally[label] > most else (most, winner)
    lead = 0.0
    for place in range(len(weights) if 2 * most > len(weights) else 0):
        lead += weights[place] if place >= len(weights) - most else -weights[place]
    return winner if lead > 1e-4 * weights[0] * len(weights) else UNDECIDED


@kernel
def paint(
    exact: Array,
    rows: Array,
    size: int,
    view: View,
    root_tile: Any,
    terms: Terms,
    scratch: Any,
    winners: Array,
    shares: Array,
    like: Array,
    needed: Array,
) -> None:
    """Fill in the pixels of a tile that are certain, given in `rows` the `size` rows that matter and room for more."""
    work, numbers, tally, stack, pixel_scratch = scratch
    k, places = terms.k, terms.places
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = root_tile
    stack[0, 4], stack[0, 5] = 0, size
    top = 1
    while top:
        top -= 1
        left, right, upper, lower = tile = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
        start = (stack[top, 5] // WIDTH + 2) * WIDTH
        size, winner = _narrow(rows, stack[top, 4], stack[top, 5], view, tile, places, work, rows, start)
        smallest, edge = right - left <= SIDE and lower - upper <= SIDE, -np.inf
        # Shading needs the share at every pixel, so only a unanimous tile can be filled then.
        by_majority = not terms.shading and not len(terms.tilts) and size < 2 * k + 4
        if (
            winner == UNDECIDED
            and k > 2
            and not len(terms.by_distance)
            and not len(terms.twins)
            and (by_majority or (smallest and k > 8))
        ):
            # A row whose score stays below this is among the K nearest everywhere in the tile.
            edge = bracket(work[0], 0, size, k + 1)[0] - view.widest_gap
            winner = (
                _sure_majority(rows[LABEL, start:], size, edge, terms.by_place, work[1], tally)
                if by_majority
                else UNDECIDED
            )
        if winner != UNDECIDED:
            for y in range(upper, lower):
                for x in range(left, right):
                    winners[unsigned(y), unsigned(x)], shares[unsigned(y), unsigned(x)] = winner, 255
        elif smallest:
            near = numbers[start : start + size]
            if decide_pixels(exact, near, edge, view, tile, terms, work, pixel_scratch, winners, shares, like):
                for number in near:
                    needed[number] = True
        else:
            across, down = (
                (right - left + 2 * SIDE - 1) // (2 * SIDE) * SIDE,
                (lower - upper + 2 * SIDE - 1) // (2 * SIDE) * SIDE,
            )
            for quarter in range(4):
                x, y = left + quarter % 2 * across, upper + quarter // 2 * down
                stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3] = (
                    x,
                    min(x + across, right),
                    y,
                    min(y + down, lower),
                )
                stack[top, 4], stack[top, 5] = start, start + size
                top += x < right and y < lower
