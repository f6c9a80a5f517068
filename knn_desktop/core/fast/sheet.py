"""Lays the training rows out on the plane of a map, and has the kernels fill in the pixels that are certain."""

import threading
from typing import Any

import numpy as np

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.fast import tiling
from knn_desktop.core.fast.lanes import WIDTH
from knn_desktop.core.fast.pixels import ANGULAR, COUNT, LABEL, LARGEST, LINEAR, OCTAVES, POWERS, SIDE, STEPS
from knn_desktop.core.metrics import CosineRuler, MahalanobisRuler, Ruler
from knn_desktop.core.nearest import TrainingSet
from knn_desktop.core.weights import MARGIN, WEIGHTINGS, ByPlace, Rule
from knn_desktop.parallel import CORES, for_each
from knn_desktop.progress import stage

Array = Any
Tile = tuple[int, int, int, int]


def fill_certain(training: TrainingSet, rule: Rule, plane: Floats, xs: Floats, ys: Floats, shading: bool, winners: Ints, shares: Ints) -> Ints | None:
    """Fill the pixels `plane[0] + x * plane[1] + y * plane[2]` whose winner is certain.

    Returns, for each pixel, one more than the position of a pixel that must get the same answer, or 0.
    None means that this metric or weighting has no bounds on this plane.
    """
    middle = np.array([1, xs[len(xs) // 2], ys[len(ys) // 2]])
    with np.errstate(all="ignore"):
        laid = _lay_out(training, np.vstack([middle @ plane, plane[1:]]), xs - middle[1], ys - middle[2])
    weighting = WEIGHTINGS[rule.weighting]
    if laid is None or (rule.k == training.size and not isinstance(weighting, ByPlace)):
        return None
    rows, view, edge_power = laid
    rows[LABEL], rows[COUNT] = training.labels, training.twins.counts if training.twins else 1
    if isinstance(weighting, ByPlace):
        weights, table = weighting.formula(np.arange(1.0, rule.k + 1), rule.feature_count), np.empty(0)
    else:
        octave, step = np.divmod(np.arange(OCTAVES * STEPS + 1), STEPS)
        rest = 2.0 ** (octave - OCTAVES) * (1 + step / STEPS)
        weights, table = np.ones(rule.k), weighting.formula(np.clip(1 - rest, MARGIN, 1 - MARGIN), rule.k)
    places = rule.k + bool(len(table))
    terms = rule.k, places, weights.astype(np.float32), table.astype(np.float32), float(MARGIN**edge_power), shading

    like = np.zeros(winners.shape, dtype=np.int32)
    tiles = _first_tiles(rows, view, places, (0, len(xs), 0, len(ys)))
    own = threading.local()

    def paint(tile_and_rows: tuple[Tile, Floats]) -> None:
        tile, near = tile_and_rows
        if not hasattr(own, "scratch"):
            own.scratch = _pixel_scratch(rule.k, len(training.class_sizes))
        size, depth = near.shape[1], int(max(tile[1] - tile[0], tile[3] - tile[2])).bit_length() + 1
        room = np.empty((len(near), size * (depth + 1)))
        room[:, :size] = near
        scratch = np.empty((3, size + 1)), np.empty(len(training.class_sizes), dtype=np.intp), np.empty((4 * depth, 6), dtype=np.intp), own.scratch
        tiling.paint(room, size, view, tile, terms, scratch, winners, shares, like)

    with stage(0.1, 0.9):
        for_each(paint, tiles)
    return like


def _lay_out(training: TrainingSet, plane: Floats, xs: Floats, ys: Floats) -> tuple[Floats, tuple[Any, ...], float] | None:
    """The rows as `pixels` describes them, the view, and the power of the distance that a whole score is."""
    ruler, points = training.ruler, training.search.points
    rows, form = np.zeros((COUNT + 1, len(points))), np.zeros(6)
    if ruler.power == 2:
        kind, power, least_gap = _lay_out_linear(ruler, points, plane, rows, form)
        edge_power = 2.0 if kind == LINEAR else 1.0
    else:
        moving = [np.flatnonzero(direction) for direction in plane[1:]]
        if len(moving[0]) != 1 or len(moving[1]) != 1 or 12 < ruler.power < np.inf:
            return None
        kind, power = (LARGEST, 1.0) if ruler.power == np.inf else (POWERS, float(ruler.power))
        (across,), (down,) = moving
        xs, ys = xs * plane[1, across] * ruler.stretch[across], ys * plane[2, down] * ruler.stretch[down]
        for column in np.flatnonzero(ruler.stretch):
            gaps = (points[:, column] - plane[0, column]) * ruler.stretch[column]
            if column in (across, down):
                rows[int(column == down)] = gaps
            else:
                rows[2] = np.maximum(rows[2], np.abs(gaps)) if kind == LARGEST else rows[2] + np.abs(gaps) ** power
        edge_power, least_gap = power, (1e-15 * (np.abs(xs).max() + np.abs(ys).max())) ** power
    extremes = np.array([rows[:3].min(), rows[:3].max(), *form, np.abs(xs).max(), np.abs(ys).max()])
    if not (np.abs(extremes) ** (power if kind == POWERS else 1) < 1e100).all():
        return None
    return rows, (kind, power, np.ascontiguousarray(xs), np.ascontiguousarray(ys), form, max(float(least_gap), 1e-300)), edge_power


def _lay_out_linear(ruler: Ruler, points: Floats, plane: Floats, rows: Floats, form: Floats) -> tuple[int, float, float]:
    """Under these metrics, the difference between two rows' squared distances changes linearly across the plane."""
    if isinstance(ruler, CosineRuler):
        plane = (plane - np.outer([1, 0, 0], ruler.centre)) * ruler.unit
        # einsum keeps the BLAS, and its threads, out of it.
        rows[[2, 0, 1]] = np.einsum("ij,kj->ki", points[:, :-2], -plane)
        (oo, ox, oy), (_, xx, xy), (_, _, yy) = plane @ plane.T
        form[:] = oo, 2 * ox, 2 * oy, xx, yy, 2 * xy
        return ANGULAR, 1.0, float(2 * ruler.rounding @ ruler.unit)
    origin = ruler.prepare(plane[:1])[0]
    across, down = plane[1:] @ ruler.whitening if isinstance(ruler, MahalanobisRuler) else plane[1:] * ruler.stretch
    gaps = np.empty(len(points))
    for column in np.flatnonzero(ruler.stretch):
        np.subtract(points[:, column], origin[column], out=gaps)
        gaps *= ruler.stretch[column]
        for row, direction in zip(rows, (across[column], down[column]), strict=False):
            if direction:
                row -= 2 * direction * gaps
        rows[2] += np.square(gaps, out=gaps)
    form[3:] = across @ across, down @ down, 2 * across @ down
    return LINEAR, 1.0, ruler.absolute_tolerance


def _first_tiles(rows: Floats, view: tuple[Any, ...], places: int, whole: Tile) -> list[tuple[Tile, Floats]]:
    """The first halvings happen here, so that there are pieces to share among the cores, and moments to cancel at."""
    tiles = [(whole, rows)]
    while len(tiles) < 4 * CORES or (len(tiles) < 500 and max(near.shape[1] for _, near in tiles) > 30_000) or len(tiles) < min(places, 500):
        quarters = [(quarter, near) for tile, near in tiles for quarter in _quarters(tile)]
        if len(quarters) == len(tiles):
            break

        def narrow(position: int, quarters: list[tuple[Tile, Floats]] = quarters) -> None:
            tile, near = quarters[position]
            if near.shape[1] > 2000:
                kept = np.empty_like(near)
                quarters[position] = tile, kept[:, : tiling.narrow(near, view, tile, places, np.empty((3, near.shape[1] + 1)), kept)].copy()

        if any(near.shape[1] > 2000 for _, near in tiles):
            with stage(0, 0.1):
                for_each(narrow, range(len(quarters)))
        tiles = quarters
    return tiles


def _quarters(tile: Tile) -> list[Tile]:
    left, right, upper, lower = tile
    across, down = (-(-length // (2 * SIDE)) * SIDE for length in (right - left, lower - upper))
    return [(x, min(x + across, right), y, min(y + down, lower)) for y in range(upper, lower, down) for x in range(left, right, across)]


def _pixel_scratch(k: int, class_count: int) -> tuple[Array, ...]:
    # Placing rows takes time in the square of their number. Beyond this many in one tile, the search is quicker.
    most = 3 * k + 200

    def lanes(lines: int) -> Array:
        return np.empty(lines * WIDTH, dtype=np.float32)

    per_row = lanes(most), lanes(2 * most), np.empty(most, dtype=np.float32), np.empty(most, dtype=np.intp)
    per_class = np.empty(class_count, dtype=np.intp), np.empty(class_count, dtype=np.intp)
    return *per_row, lanes(class_count), lanes(class_count), lanes(5), *per_class, np.zeros((16381, 2), dtype=np.intp)
