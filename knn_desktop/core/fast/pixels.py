"""The kernel for the smallest tiles of a map: sixteen pixels, one in each lane.

It does not vote. It bounds each row's weight from below and above, and names a winner only where one class's least
beats every other's most. Pixels with ties and close calls stay UNDECIDED, for the real search and vote.
"""

from typing import Any

import numpy as np

from knn_desktop.core.fast.compiling import part
from knn_desktop.core.fast.lanes import WIDTH, Lanes, at_most, bits_of, every, from_bits, if_at_most, larger, load, look_up, root, smaller, store

Array = Any

# On the plane a row is (A, B, C). Its *score* at (x, y), which orders rows as their distances do, is:
#   LINEAR and ANGULAR  A x + B y + C
#   POWERS              |x - A| ** p + |y - B| ** p + C
#   LARGEST             max(|x - A|, |y - B|, C)
LINEAR, ANGULAR, POWERS, LARGEST = range(4)
A, B, C, LABEL, COUNT = range(5)
SIDE = 4
UNDECIDED = -1
# Weights by distance come in a table indexed by the leading bits of 1 - u, from 2 ** -OCTAVES up to 1.
OCTAVES, STEPS = 21, 256
# Lines of lanes in the scratch array `frame`.
_OWN, _FIRST, _FLOOR, _WINNER, _SHARE = (line * WIDTH for line in range(5))


@part
def raised(gap: float, power: float) -> float:
    return gap if power == 1 else gap * gap * gap if power == 3 else gap**power


@part
def common_part(form: Array, kind: int, x: float, y: float) -> float:
    """What a score at (x, y) lacks to be the squared distance, or a multiple of the cosine distance."""
    squared = form[0] + x * (form[1] + form[3] * x + form[5] * y) + y * (form[2] + form[4] * y)
    return float(squared if kind == LINEAR else np.sqrt(max(squared, 0.0)) if kind == ANGULAR else 0.0)


@part
def _score(rows: Array, start: int, size: int, view: Any, tile: Any, origin: float, unit: float, scores: Array, frame: Array) -> None:
    """Each row's score at each pixel, relative to the others, in a unit that makes them about 1 at most."""
    kind, power, xs, ys, _form, _least_gap = view
    x, y = xs[tile[0]], ys[tile[2]]
    for lane in range(WIDTH):
        frame[lane], frame[WIDTH + lane] = xs[min(tile[0] + lane % SIDE, tile[1] - 1)] - x, ys[min(tile[2] + lane // SIDE, tile[3] - 1)] - y
    across, down = load(frame, 0), load(frame, WIDTH)
    for i in range(size):
        a, b, c = rows[A, start + i], rows[B, start + i], rows[C, start + i]
        if kind in (LINEAR, ANGULAR):
            a, b, c = a - rows[A, start], b - rows[B, start], c - rows[C, start]
            store(scores, i * WIDTH, every((a * x + b * y + c) * unit) + every(a * unit) * across + every(b * unit) * down)
            continue
        for step in range(SIDE):
            frame[step] = (raised(abs(xs[min(tile[0] + step, tile[1] - 1)] - a), power) - (origin if kind == LARGEST else raised(abs(x - a), power))) * unit
        for step in range(SIDE):
            gap = raised(abs(ys[min(tile[2] + step, tile[3] - 1)] - b), power)
            rest = np.float32(((max(gap, c) if kind == LARGEST else gap + c + raised(abs(x - a), power)) - origin) * unit)
            for other in range(SIDE):
                scores[np.uint64(i * WIDTH + step * SIDE + other)] = max(rest, frame[other]) if kind == LARGEST else rest + frame[other]


@part
def _place(i: int, size: int, scores: Array, counts: Array, blur: float) -> tuple[Lanes, Lanes]:
    """How many rows are surely nearer than row i, and how many are not surely farther, itself included."""
    low, high = load(scores, i * WIDTH) - every(blur), load(scores, i * WIDTH) + every(blur)
    before = through = every(0.0)
    for j in range(size):
        other, count = load(scores, j * WIDTH), every(counts[np.uint64(j)])
        before, through = if_at_most(other, low, before + count, before), if_at_most(other, high, through + count, through)
    return before, through


@part
def _weigh_by_distance(scores: Lanes, edge: Lanes, frame: Array, blur: float, view: Any, table: Array) -> tuple[Lanes, Lanes]:
    """The least and the most that a voter with these scores can weigh, given those of neighbour K + 1."""
    first, floor = load(frame, _FIRST), load(frame, _FLOOR)
    slack = every(blur) + every(4e-7) * (larger(first, every(0.0) - first) + every(1.0))
    near = larger(scores + first - slack, every(0.0)) / larger(edge + first + slack, floor)
    far = (scores + first + slack) / larger(edge + first - slack, floor)
    if view[0] == LINEAR:
        near, far = root(near), root(far)
    elif view[0] == POWERS and view[1] != 1:
        store(frame, _OWN, near)
        store(frame, _WINNER, far)
        for lane in range(WIDTH):
            frame[_OWN + lane], frame[_WINNER + lane] = frame[_OWN + lane] ** np.float32(1 / view[1]), frame[_WINNER + lane] ** np.float32(1 / view[1])
        near, far = load(frame, _OWN), load(frame, _WINNER)
    return _from_table(table, every(1 - 4e-7) - far, -0.01), _from_table(table, every(1 + 4e-7) - near, 1.01)


@part
def _from_table(table: Array, rest: Lanes, shift: float) -> Lanes:
    steps = bits_of(larger(rest, every(0.0))) * every(STEPS / 2**23) + every(shift - (127.0 - OCTAVES) * STEPS)
    return look_up(table, smaller(larger(steps, every(0.0)), every(len(table) - 1)))


@part
def _prepare_distances(rows: Array, start: int, view: Any, tile: Any, origin: float, unit: float, least_edge: float, frame: Array) -> None:
    """What turns relative scores into whole ones, and the floor that the weights put under neighbour K + 1."""
    kind, _power, xs, ys, form, _least_gap = view
    for lane in range(WIDTH):
        x, y = xs[min(tile[0] + lane % SIDE, tile[1] - 1)], ys[min(tile[2] + lane // SIDE, tile[3] - 1)]
        common = common_part(form, kind, x, y)
        first = rows[A, start] * x + rows[B, start] * y + rows[C, start] + common if kind in (LINEAR, ANGULAR) else origin
        frame[_FIRST + lane] = min(first * unit, 1e30)
        frame[_FLOOR + lane] = min(max(least_edge * (common if kind == ANGULAR else 1.0) * unit, 1e-30), 1e30)


@part
def _share_out(size: int, labels: Array, least: Array, most: Array, total: float, frame: Array) -> int:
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
        rival = larger(rival, if_at_most(low, best, high, best_most))
        winner, best_most = if_at_most(low, best, winner, every(labels[position])), if_at_most(low, best, best_most, high)
        best, all_middles = larger(low, best), all_middles + low + high
    store(frame, _WINNER, winner)
    store(frame, _SHARE, smaller((best + best_most) / all_middles, every(1.0)) * every(255.0) + every(0.5))
    return at_most(rival + every(1e-4) * larger(all_middles, every(1e-30)), best)


@part
def _same_line(lane: int, size: int, k: int, base: int, classes: Array, places: Array) -> int:
    """The voters' labels in order, as one number. It is 0 unless each voter surely has a place to itself."""
    line, voters = 1, 0
    for i in range(size):
        before, through = places[np.uint64(2 * i * WIDTH + lane)], places[np.uint64((2 * i + 1) * WIDTH + lane)]
        alone = (before < k) & (through == before + 1)
        line += alone * classes[i] << (np.int64(min(before, k)) * base + 1)
        voters += alone
    return line if voters == k else 0


@part
def decide_pixels(
    rows: Array, start: int, size: int, gap: float, view: Any, tile: Any, rule: Any, bounds: Array, scratch: Any, winners: Array, shares: Array, like: Array
) -> None:
    """`bounds` holds each row's lowest and highest score in the tile.

    Under weights by place, pixels with the same line of voters get the same answer, so `like` points them to one.
    """
    k, _places, weights, table, least_edge, _shading = rule
    scores, places, counts, classes, least, most, frame, slot_of, labels, memory = scratch
    if size > len(counts):
        return
    lowest, highest = np.inf, -np.inf
    for i in range(size):
        lowest, highest = min(lowest, bounds[0, i]), max(highest, bounds[1, i])
        counts[i], classes[i] = rows[COUNT, start + i], rows[LABEL, start + i]
        slot_of[classes[i]] = -1
    unit = 1 / (highest - lowest + gap)
    if not 1e-25 < unit < 1e25:
        return
    blur = 2e-6 + gap * unit
    _score(rows, start, size, view, tile, lowest, unit, scores, frame)

    edge = every(-np.inf)
    for i in range(size):
        before, through = _place(i, size, scores, counts, blur)
        store(places, 2 * i * WIDTH, before)
        store(places, (2 * i + 1) * WIDTH, through)
        edge = if_at_most(before, every(k), larger(load(scores, i * WIDTH), edge), edge)
    if len(table):
        _prepare_distances(rows, start, view, tile, lowest, unit, least_edge, frame)

    present, total = 0, 0.0
    for place in range(0 if len(table) else k):
        total += weights[place]
    for i in range(size):
        before, through, count = load(places, 2 * i * WIDTH), load(places, (2 * i + 1) * WIDTH), every(counts[i])
        if not at_most(before, every(k - 1)):
            continue
        # Of the rows that it stands for, this many surely vote, and this many may.
        sure, possible = smaller(larger(every(k) - through + count, every(0.0)), count), smaller(larger(every(k) - before, every(0.0)), count)
        if len(table):
            light, heavy = _weigh_by_distance(load(scores, i * WIDTH), edge, frame, 3 * blur, view, table)
        elif weights[0] == weights[k - 1]:
            light = heavy = every(weights[0])
        else:
            light, heavy = look_up(weights, smaller(through, every(k)) - every(1.0)), look_up(weights, smaller(before, every(k - 1)))
        if slot_of[classes[i]] < 0:
            slot_of[classes[i]], labels[present] = present, classes[i]
            store(least, present * WIDTH, every(0.0))
            store(most, present * WIDTH, every(0.0))
            present += 1
        at = slot_of[classes[i]] * WIDTH
        store(least, at, load(least, at) + sure * light)
        store(most, at, load(most, at) + possible * heavy)

    certain = _share_out(present, labels, least, most, total, frame)
    bits = 1
    while 1 << bits < len(slot_of):
        bits += 1
    for y in range(tile[2], tile[3]):
        for x in range(tile[0], tile[1]):
            lane = (y - tile[2]) * SIDE + x - tile[0]
            if certain >> lane & 1:
                winners[y, x], shares[y, x] = frame[_WINNER + lane], frame[_SHARE + lane]
                continue
            line = _same_line(lane, size, k, bits, classes, places) if total > 0 and bits * k < 62 else 0
            if line:
                cell = np.uint64(line % len(memory))
                if memory[cell, 0] != line:
                    memory[cell, 0], memory[cell, 1] = line, y * winners.shape[1] + x
                like[y, x] = memory[cell, 1] + 1
