"""Has the kernels fill in the pixels of a map that are certain."""

import threading
from typing import Any

import numpy as np

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.fast import tiling
from knn_desktop.core.fast.compiling import Array
from knn_desktop.core.fast.lanes import WIDTH, aligned
from knn_desktop.core.fast.pixels import OCTAVES, SIDE, STEPS
from knn_desktop.core.fast.sheet import lay_out, rough_rows
from knn_desktop.core.nearest import TrainingSet
from knn_desktop.core.vote import class_weights, threshold_weights
from knn_desktop.core.weights import MARGIN, WEIGHTINGS, ByPlace, Rule
from knn_desktop.parallel import for_each, free_cores
from knn_desktop.progress import stage

Tile = tuple[int, int, int, int]
# A tile, rough rows, and how many of those there are.
Piece = tuple[Tile, Array, int]


def fill_certain(
    training: TrainingSet, rule: Rule, plane: Floats, xs: Floats, ys: Floats, shading: bool, winners: Ints, shares: Ints
) -> Ints | None:
    """Fill the pixels `plane[0] + x * plane[1] + y * plane[2]` whose winner is certain.

    Returns, for each pixel, one more than the position of a pixel that must get the same answer, or 0.
    None means that this metric or weighting has no bounds on this plane.
    """
    in_order = all((np.diff(places) >= 0).all() or (np.diff(places) <= 0).all() for places in (xs, ys))
    if not in_order or (rule.k == training.size and not isinstance(WEIGHTINGS[rule.weighting], ByPlace)):
        return None
    middle = np.array([1, xs[len(xs) // 2], ys[len(ys) // 2]])
    with np.errstate(all="ignore"):
        sheet = lay_out(training, np.vstack([middle @ plane, plane[1:]]), xs - middle[1], ys - middle[2])
    if sheet is None:
        return None
    tilts = (
        (class_weights(training, rule) * threshold_weights(rule, len(training.class_sizes)))[:, 0]
        if rule.is_tilted
        else np.empty(0)
    )
    terms = (
        *_weight_tables(rule),
        float(MARGIN**sheet.degree),
        shading,
        training.twins.counts if training.twins else np.empty(0, dtype=np.intp),
        tilts / tilts.max(initial=0),
    )
    like = np.zeros(winners.shape, dtype=np.int32)
    own = threading.local()

    def paint(piece: Piece) -> None:
        tile, near, size = piece
        if not hasattr(own, "scratch"):
            own.scratch = _pixel_scratch(rule.k, len(training.class_sizes))
        depth = int(max(tile[1] - tile[0], tile[3] - tile[2])).bit_length()
        room = rough_rows((size + 3 * WIDTH) * (depth + 1))
        room[:, : size + WIDTH] = near[:, : size + WIDTH]
        tally, stack = np.empty(len(training.class_sizes), dtype=np.intp), np.empty((4 * depth + 4, 6), dtype=np.intp)
        scratch = _bounds_scratch(size), room[tiling.NUMBER].view(np.uint32), tally, stack, own.scratch
        tiling.paint(sheet.exact, room, size, sheet.view, tile, terms, scratch, winners, shares, like)

    pieces = _first_pieces(((0, len(xs), 0, len(ys)), sheet.rough, len(sheet.exact)), sheet.view, terms[1])
    with stage(0.1, 0.9):
        for_each(paint, pieces)
    return like


def _weight_tables(rule: Rule) -> tuple[int, int, Array, Array]:
    """K, the number of places that matter, and the weights by place and by distance, from the weighting's formula."""
    weighting = WEIGHTINGS[rule.weighting]
    if isinstance(weighting, ByPlace):
        weights, table = weighting.formula(np.arange(1.0, rule.k + 1), rule.feature_count), np.empty(0)
    else:
        octave, step = np.divmod(np.arange(OCTAVES * STEPS + 1), STEPS)
        rest = 2.0 ** (octave - OCTAVES) * (1 + step / STEPS)
        weights, table = np.ones(rule.k), weighting.formula(np.clip(1 - rest, MARGIN, 1 - MARGIN), rule.k)
    return rule.k, rule.k + bool(len(table)), weights.astype(np.float32), table.astype(np.float32)


def _first_pieces(whole: Piece, view: tuple[Any, ...], places: int) -> list[Piece]:
    """The first halvings happen here, so that there are pieces to share among the cores, and moments to cancel at."""
    pieces = [whole]

    def narrow(position: int) -> None:
        tile, near, size = pieces[position]
        kept = rough_rows(size)
        size = tiling.narrow(near, size, view, tile, places, _bounds_scratch(size), kept)
        pieces[position] = tile, kept[:, : size + WIDTH].copy() if 3 * size < kept.shape[1] else kept, size

    for _ in range(4):
        if len(pieces) >= max(4 * free_cores(), places // 2):
            break
        pieces = [(quarter, near, size) for tile, near, size in pieces for quarter in _quarters(tile)]
        with stage(0, 0.1):
            for_each(narrow, [position for position, (*_, size) in enumerate(pieces) if size > 2000])
    return pieces


def _quarters(tile: Tile) -> list[Tile]:
    left, right, upper, lower = tile
    across, down = (-(-length // (2 * SIDE)) * SIDE for length in (right - left, lower - upper))
    return [
        (x, min(x + across, right), y, min(y + down, lower))
        for y in range(upper, lower, down)
        for x in range(left, right, across)
    ]


def _bounds_scratch(rows: int) -> tuple[Array, ...]:
    return aligned(rows + 2 * WIDTH), aligned(rows + 2 * WIDTH), aligned(2 * WIDTH)


def _pixel_scratch(k: int, class_count: int) -> tuple[Array, ...]:
    # With more rows than this in one tile, the search is quicker.
    most = 3 * k + 400

    def lanes(lines: int) -> Array:
        return aligned(lines * WIDTH)

    per_row = (
        lanes(most),
        lanes(most + 1),
        lanes(2 * most + 2),
        np.empty(most, dtype=np.float32),
        np.empty(most, dtype=np.intp),
    )
    per_class = np.empty(class_count, dtype=np.intp), np.empty(class_count, dtype=np.intp)
    return *per_row, lanes(class_count), lanes(class_count), lanes(5), *per_class, np.zeros((2**14, 2), dtype=np.intp)
