"""The kernel for the smallest tiles of a map: sixteen pixels, one in each lane.

It does not vote. It bounds each row's weight from below and above, and names a winner only where one class's least
beats every other's most. Pixels with ties and close calls stay UNDECIDED, for the real search and vote.
"""

from typing import Any

import numpy as np

from knn_desktop.core.fast.compiling import Array, part, single, unsigned, whole
from knn_desktop.core.fast.lanes import (
    WIDTH,
    Lanes,
    at_most,
    bits_of,
    every,
    from_bits,
    if_at_most,
    larger,
    load,
    look_up,
    root,
    smaller,
    store,
)

# On the plane a row is (A, B, C). Its *score* at (x, y), which orders rows as their distances do, is:
#   LINEAR and ANGULAR  A x + B y + C
#   POWERS              |x - A| ** p + |y - B| ** p + C
#   LARGEST             max(|x - A|, |y - B|, C)
LINEAR, ANGULAR, POWERS, LARGEST = range(4)
A, B, C, LABEL = range(4)
SIDE = 4
UNDECIDED = -1
# Several times the tolerance within which two distances are equal.
TIE = 8e-9
# Weights by distance come in a table indexed by the leading bits of 1 - u, from 2 ** -OCTAVES up to 1.
OCTAVES, STEPS = 21, 256
# Lines of lanes in the scratch array `frame`.
_FIRST, _FLOOR, _WINNER, _SHARE = (line * WIDTH for line in range(1, 5))


@part
def raised(gap: float, power: float) -> float:
    return gap if power == 1 else gap * gap * gap if power == 3 else gap**power


@part
def raised_lanes(gaps: Lanes, power: float, spare: Array) -> Lanes:
    if power == 1:
        return gaps
    if power == 3:
        return gaps * gaps * gaps
    store(spare, 0, gaps)
    for lane in range(WIDTH):
        spare[lane] **= single(power)
    return load(spare, 0)


@part
def common_part(form: Array, kind: int, x: float, y: float) -> float:
    """What a score at (x, y) lacks to be the squared distance, or a multiple of the cosine distance."""
    squared = form[0] + x * (form[1] + form[3] * x + form[5] * y) + y * (form[2] + form[4] * y)
    return float(squared if kind == LINEAR else np.sqrt(max(squared, 0.0)) if kind == ANGULAR else 0.0)


@part
def _tie_gap(row: Array, view: Any, tile: Any, lowest: float, highest: float) -> float:
    """The gap within which two scores in a tile might belong to equal distances. `row` is any of its rows."""
    kind, power, xs, ys, form, least_gap, _widest_gap = view
    if kind not in (LINEAR, ANGULAR):
        return float(least_gap + TIE * power * highest)
    gap = 0.0
    for corner in range(4):
        x, y = xs[tile[1] - 1 if corner % 2 else tile[0]], ys[tile[3] - 1 if corner // 2 else tile[2]]
        common = common_part(form, kind, x, y)
        rounding = 1e-13 * (abs(row[A] * x) + abs(row[B] * y) + abs(row[C])) + 1e-11 * common
        gap = max(gap, TIE * (row[A] * x + row[B] * y + row[C] + common + highest - lowest) + rounding)
    return float(least_gap + gap)


@part
def _score(
    rows: Array, numbers: Array, view: Any, tile: Any, origin: float, unit: float, scores: Array, frame: Array
) -> None:
    """Each row's score at each pixel, relative to the others, in a unit that makes them about 1 at most."""
    kind, power, xs, ys, _form, _least_gap, _widest_gap = view
    x, y = xs[tile[0]], ys[tile[2]]
    for lane in range(WIDTH):
        frame[lane], frame[WIDTH + lane] = (
            xs[min(tile[0] + lane % SIDE, tile[1] - 1)] - x,
            ys[min(tile[2] + lane // SIDE, tile[3] - 1)] - y,
        )
    across, down = load(frame, 0), load(frame, WIDTH)
    for i in range(len(numbers)):
        a, b, c = rows[numbers[i], A], rows[numbers[i], B], rows[numbers[i], C]
        if kind in (LINEAR, ANGULAR):
            a, b, c = a - rows[numbers[0], A], b - rows[numbers[0], B], c - rows[numbers[0], C]
            store(
                scores, i * WIDTH, every((a * x + b * y + c) * unit) + every(a * unit) * across + every(b * unit) * down
            )
            continue
        for step in range(SIDE):
            frame[step] = (
                raised(abs(xs[min(tile[0] + step, tile[1] - 1)] - a), power)
                - (origin if kind == LARGEST else raised(abs(x - a), power))
            ) * unit
        for step in range(SIDE):
            gap = raised(abs(ys[min(tile[2] + step, tile[3] - 1)] - b), power)
            rest = single(((max(gap, c) if kind == LARGEST else gap + c + raised(abs(x - a), power)) - origin) * unit)
            for other in range(SIDE):
                scores[unsigned(i * WIDTH + step * SIDE + other)] = (
                    max(rest, frame[other]) if kind == LARGEST else rest + frame[other]
                )


@part
def _keep_lowest(scores: Array, first: int, size: int, wanted: int, lowest: Array) -> None:
    """Sort the `wanted` lowest scores of each pixel into `lowest`, from the rows `first` to `size`."""
    for i in range(size - first):
        carried = load(scores, (first + i) * WIDTH)
        for place in range(min(i, wanted)):
            held = load(lowest, place * WIDTH)
            store(lowest, place * WIDTH, smaller(held, carried))
            carried = larger(held, carried)
        store(lowest, min(i, wanted) * WIDTH, carried)


@part
def _place(
    first: int, size: int, scores: Array, rivals: Array, counts: Array, ahead: float, blur: float, places: Array
) -> None:
    """For each row from `first`: how many rivals are surely nearer, and how many are not surely farther.

    `ahead` more count as nearer without a look. Two rows are placed at once, so that no sum waits for itself.
    """
    for one in range(first, size, 2):
        two = min(one + 1, size - 1)
        low_1, high_1 = load(scores, one * WIDTH) - every(blur), load(scores, one * WIDTH) + every(blur)
        low_2, high_2 = load(scores, two * WIDTH) - every(blur), load(scores, two * WIDTH) + every(blur)
        before_1 = through_1 = before_2 = through_2 = every(ahead)
        for j in range(len(counts)):
            other, count = load(rivals, j * WIDTH), every(counts[j])
            before_1 = if_at_most(other, low_1, before_1 + count, before_1)
            before_2 = if_at_most(other, low_2, before_2 + count, before_2)
            through_1 = if_at_most(other, high_1, through_1 + count, through_1)
            through_2 = if_at_most(other, high_2, through_2 + count, through_2)
        for position, lanes in enumerate((before_1, through_1, before_2, through_2)):
            store(places, (2 * one + position) * WIDTH, lanes)


@part
def _line_up(settled: int, size: int, k: int, roughly: bool, has_twins: bool, blur: float, scratch: Any) -> None:
    """Place the rows after the `settled` ones, up to place K + 1. `roughly` only tells the voters from the rest."""
    scores, lowest, places, counts = scratch[:4]
    wanted, ahead, rivals, first, last = k + 1 - settled, float(settled), scores, settled, size
    if not has_twins and size - settled >= wanted * (1 if roughly else 1.5):
        _keep_lowest(scores, settled, size, wanted, lowest)
        rivals, first, last = lowest, max(0, wanted - 2) if roughly else 0, wanted
        ahead += first
    _place(settled, size, scores, rivals[first * WIDTH :], counts[first:last], ahead, blur, places)


@part
def _sure_rows_first(numbers: Array, highs: Array, edge: float) -> int:
    """Move the rows that vote at every pixel to the front, and return their number."""
    sure = 0
    for i in range(len(numbers)):
        numbers[i], numbers[unsigned(sure)] = numbers[unsigned(sure)], numbers[i]
        sure += highs[i] < edge
    return sure


@part
def _weigh_by_distance(
    scores: Lanes, edge: Lanes, frame: Array, blur: float, view: Any, table: Array
) -> tuple[Lanes, Lanes]:
    """The least and the most that a voter with these scores can weigh, given those of neighbour K + 1."""
    first, floor = load(frame, _FIRST), load(frame, _FLOOR)
    slack = every(blur) + every(4e-7) * (larger(first, every(0.0) - first) + every(1.0))
    near = larger(scores + first - slack, every(0.0)) / larger(edge + first + slack, floor)
    far = (scores + first + slack) / larger(edge + first - slack, floor)
    if view[0] == LINEAR:
        near, far = root(near), root(far)
    elif view[0] == POWERS:
        near, far = raised_lanes(near, 1 / view[1], frame), raised_lanes(far, 1 / view[1], frame)
    return _from_table(table, every(1 - 4e-7) - far, -0.01), _from_table(table, every(1 + 4e-7) - near, 1.01)


@part
def _from_table(table: Array, rest: Lanes, shift: float) -> Lanes:
    steps = bits_of(larger(rest, every(0.0))) * every(STEPS / 2**23) + every(shift - (127.0 - OCTAVES) * STEPS)
    return look_up(table, smaller(larger(steps, every(0.0)), every(len(table) - 1)))


@part
def _prepare_distances(
    rows: Array, numbers: Array, view: Any, tile: Any, origin: float, unit: float, least_edge: float, frame: Array
) -> None:
    """What turns relative scores into whole ones, and the floor that the weights put under neighbour K + 1."""
    kind, _power, xs, ys, form, _least_gap, _widest_gap = view
    for lane in range(WIDTH):
        x, y = xs[min(tile[0] + lane % SIDE, tile[1] - 1)], ys[min(tile[2] + lane // SIDE, tile[3] - 1)]
        common = common_part(form, kind, x, y)
        first = (
            rows[numbers[0], A] * x + rows[numbers[0], B] * y + rows[numbers[0], C] + common
            if kind in (LINEAR, ANGULAR)
            else origin
        )
        frame[_FIRST + lane] = min(first * unit, 1e30)
        frame[_FLOOR + lane] = min(max(least_edge * (common if kind == ANGULAR else 1.0) * unit, 1e-30), 1e30)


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
    store(frame, _WINNER, winner)
    store(frame, _SHARE, smaller((best + best_most) / all_middles, every(1.0)) * every(255.0) + every(0.5))
    return int(at_most(rival + every(1e-4) * larger(all_middles, every(1e-30)), best))


@part
def _spell_lines(size: int, k: int, bits: int, classes: Array, places: Array, lines: Array) -> None:
    """Leave in `lines` the number of voters that surely have a place to themselves, then their labels in order.

    float32 holds 24 bits exactly, so a longer line goes on in a further piece.
    """
    per_piece = 24 // bits
    for piece in range((k - 1) // per_piece + 1):
        voters = line = every(0.0)
        for i in range(size):
            before, through = load(places, 2 * i * WIDTH), load(places, (2 * i + 1) * WIDTH)
            alone = if_at_most(through, smaller(before + every(1.0), every(k)), every(1.0), every(0.0))
            digit = before - every(piece * per_piece)
            shift = from_bits(
                (smaller(larger(digit, every(0.0)), every(per_piece)) * every(bits) + every(127.0)) * every(2.0**23)
            )
            within = if_at_most(
                every(0.0), digit, if_at_most(digit, every(per_piece - 1), alone, every(0.0)), every(0.0)
            )
            voters, line = voters + alone, line + within * shift * every(classes[i])
        store(lines, 0, voters)
        store(lines, (piece + 1) * WIDTH, line)


@part
def _line_of(lane: int, k: int, bits: int, lines: Array) -> int:
    """A pixel's line of voters as one number, or 0 if any of them may share its place."""
    line, per_piece = 1, 24 // bits
    for piece in range((k - 1) // per_piece + 1):
        line += whole(lines[(piece + 1) * WIDTH + lane]) << (piece * per_piece * bits + 1)
    return line if lines[lane] == k else 0


@part
def decide_pixels(
    rows: Array,
    numbers: Array,
    sure_edge: float,
    view: Any,
    tile: Any,
    rule: Any,
    bounds: Any,
    scratch: Any,
    winners: Array,
    shares: Array,
    like: Array,
) -> None:
    """`bounds` holds each row's lowest and highest score in the tile.

    Under weights by place, pixels with the same line of voters get the same answer, so `like` points them to one.
    """
    k, _places, weights, table, least_edge, _shading, twins, tilts = rule
    scores, _lowest, places, counts, classes, least, most, frame, slot_of, labels, memory = scratch
    size = len(numbers)
    if size > len(counts):
        return
    # Under equal weights, a row that surely votes needs no place.
    equal = not len(table) and weights[0] == weights[k - 1]
    settled = _sure_rows_first(numbers, bounds[1], sure_edge) if equal and k > 8 else 0
    lowest, highest = np.inf, -np.inf
    for i in range(size):
        lowest, highest = min(lowest, bounds[0][i]), max(highest, bounds[1][i])
        counts[i], classes[i] = twins[numbers[i]] if len(twins) else 1, rows[numbers[i], LABEL]
        slot_of[unsigned(classes[i])] = -1
    gap = _tie_gap(rows[numbers[0]], view, tile, lowest, highest)
    unit = 1 / (highest - lowest + gap)
    if not 1e-25 < unit < 1e25:
        return
    blur = 2e-6 + gap * unit
    _score(rows, numbers, view, tile, lowest, unit, scores, frame)

    _line_up(settled, size, k, equal, len(twins) > 0, blur, scratch)
    for i in range(settled):
        store(places, 2 * i * WIDTH, every(0.0))
        store(places, (2 * i + 1) * WIDTH, every(1.0))
    edge = every(-np.inf)
    if len(table):
        for i in range(size):
            edge = if_at_most(load(places, 2 * i * WIDTH), every(k), larger(load(scores, i * WIDTH), edge), edge)
        _prepare_distances(rows, numbers, view, tile, lowest, unit, least_edge, frame)

    present, total = 0, 0.0
    for place in range(0 if len(table) else k):
        total += weights[place]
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
            light, heavy = _weigh_by_distance(load(scores, i * WIDTH), edge, frame, 3 * blur, view, table)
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
            present += 1
        at = slot_of[classes[i]] * WIDTH
        store(least, at, load(least, at) + sure * light)
        store(most, at, load(most, at) + possible * heavy)

    certain = _share_out(present, labels, least, most, total, tilts, frame)
    bits = 1
    while 1 << bits < len(slot_of):
        bits += 1
    by_line = total > 0 and bits * k < 62 and certain != (1 << WIDTH) - 1
    if by_line:
        if equal:
            _line_up(0, size, k, False, len(twins) > 0, blur, scratch)
        _spell_lines(size, k, bits, classes, places, scores)
    for y in range(tile[2], tile[3]):
        for x in range(tile[0], tile[1]):
            lane = unsigned((y - tile[2]) * SIDE + x - tile[0])
            if certain >> whole(lane) & 1:
                winners[unsigned(y), unsigned(x)], shares[unsigned(y), unsigned(x)] = (
                    frame[unsigned(_WINNER) + lane],
                    frame[unsigned(_SHARE) + lane],
                )
                continue
            line = _line_of(whole(lane), k, bits, scores) if by_line else 0
            if line:
                cell = unsigned((line ^ line >> 17 ^ line >> 37) * 0x9E3779B1 >> 12 & len(memory) - 1)
                if memory[cell, 0] != line:
                    memory[cell, 0], memory[cell, 1] = line, y * winners.shape[1] + x
                like[y, x] = memory[cell, 1] + 1
