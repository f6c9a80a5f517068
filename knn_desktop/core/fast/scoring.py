"""How near each row is to each of the sixteen pixels of a tile, and what it can weigh for that."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from knn_desktop.core.fast.compiling import Array, part, single, unsigned
from knn_desktop.core.fast.lanes import (
    WIDTH,
    Lanes,
    bits_of,
    every,
    larger,
    load,
    look_up,
    root,
    smaller,
    store,
)
from knn_desktop.core.fast.powers import raised, raised_lanes

# On the plane a row is (A, B, C). Its *score* at (x, y), which orders rows as their distances do, is:
#   LINEAR and ANGULAR  A x + B y + C
#   POWERS              |x - A| ** p + |y - B| ** p + C
#   LARGEST             max(|x - A|, |y - B|, C)
LINEAR, ANGULAR, POWERS, LARGEST = range(4)
A, B, C, LABEL = range(4)
SIDE = 4
# Several times the tolerance within which two distances are equal.
TIE = 8e-9
# Weights by distance come in a table indexed by the leading bits of 1 - u, from 2 ** -OCTAVES up to 1.
OCTAVES, STEPS = 21, 256
# Lines of lanes in the scratch array `frame`.
FIRST, FLOOR, WINNER, SHARE, BEST = (line * WIDTH for line in range(1, 6))


class View(NamedTuple):
    kind: int
    power: float
    # The places of the pixels, across and down.
    xs: Array
    ys: Array
    # The coefficients of `common_part`.
    form: Array
    # The gap within which two scores may be a tie: at least, and at most anywhere in the view.
    least_gap: float
    widest_gap: float


@part
def common_part(form: Array, kind: int, x: float, y: float) -> float:
    """What a score at (x, y) lacks to be the squared distance, or a multiple of the cosine distance."""
    squared = form[0] + x * (form[1] + form[3] * x + form[5] * y) + y * (form[2] + form[4] * y)
    return float(squared if kind == LINEAR else np.sqrt(max(squared, 0.0)) if kind == ANGULAR else 0.0)


@part
def tie_gap(row: Array, view: View, tile: Any, lowest: float, highest: float) -> float:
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
def score_rows(
    rows: Array, numbers: Array, view: View, tile: Any, origin: float, unit: float, scores: Array, frame: Array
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
def prepare_distances(
    rows: Array, numbers: Array, view: View, tile: Any, origin: float, unit: float, least_edge: float, frame: Array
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
        frame[FIRST + lane] = min(first * unit, 1e30)
        frame[FLOOR + lane] = min(max(least_edge * (common if kind == ANGULAR else 1.0) * unit, 1e-30), 1e30)


@part
def weigh_by_distance(
    scores: Lanes, edge: Lanes, frame: Array, blur: float, view: View, table: Array
) -> tuple[Lanes, Lanes]:
    """The least and the most that a voter with these scores can weigh, given those of neighbour K + 1."""
    first, floor = load(frame, FIRST), load(frame, FLOOR)
    slack = every(blur) + every(4e-7) * (larger(first, every(0.0) - first) + every(1.0))
    near = larger(scores + first - slack, every(0.0)) / larger(edge + first + slack, floor)
    far = (scores + first + slack) / larger(edge + first - slack, floor)
    if view.kind == LINEAR:
        near, far = root(near), root(far)
    elif view.kind == POWERS:
        near, far = raised_lanes(near, 1 / view.power, frame), raised_lanes(far, 1 / view.power, frame)
    return _from_table(table, every(1 - 4e-7) - far, -0.01), _from_table(table, every(1 + 4e-7) - near, 1.01)


@part
def _from_table(table: Array, rest: Lanes, shift: float) -> Lanes:
    steps = bits_of(larger(rest, every(0.0))) * every(STEPS / 2**23) + every(shift - (127.0 - OCTAVES) * STEPS)
    return look_up(table, smaller(larger(steps, every(0.0)), every(len(table) - 1)))
