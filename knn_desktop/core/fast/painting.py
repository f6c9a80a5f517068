"""Has the kernels fill in the pixels of a map that are certain."""

import threading

import numpy as np

from knn_desktop.core.arrays import Flags, Floats, Ints
from knn_desktop.core.fast import tiling
from knn_desktop.core.fast.compiling import Array
from knn_desktop.core.fast.lanes import WIDTH, aligned
from knn_desktop.core.fast.scoring import SIDE, View
from knn_desktop.core.fast.sheet import lay_out, rough_rows
from knn_desktop.core.fast.terms import pixel_scratch, terms_of
from knn_desktop.core.nearest import TrainingSet
from knn_desktop.core.weights import WEIGHTINGS, ByPlace, Rule
from knn_desktop.parallel import for_each, free_cores
from knn_desktop.progress import stage

Tile = tuple[int, int, int, int]
# A tile, rough rows, and how many of those there are.
Piece = tuple[Tile, Array, int]


def fill_certain(
    training: TrainingSet, rule: Rule, plane: Floats, xs: Floats, ys: Floats, shading: bool, winners: Ints, shares: Ints
) -> tuple[Ints, Flags] | None:
    """Fill the pixels `plane[0] + x * plane[1] + y * plane[2]` whose winner is certain.

    Returns, for each pixel, one more than the position of a pixel that must get the same answer, or 0;
    and which training points the pixels that are left have for neighbours.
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
    terms = terms_of(training, rule, sheet.degree, shading)
    like, needed = np.zeros(winners.shape, dtype=np.int32), np.zeros(len(sheet.exact), dtype=bool)
    own = threading.local()

    def paint(piece: Piece) -> None:
        tile, near, size = piece
        if not hasattr(own, "scratch"):
            own.scratch = pixel_scratch(rule.k, len(training.class_sizes))
        depth = int(max(tile[1] - tile[0], tile[3] - tile[2])).bit_length()
        room = rough_rows((size + 3 * WIDTH) * (depth + 1))
        room[:, : size + WIDTH] = near[:, : size + WIDTH]
        tally, stack = np.empty(len(training.class_sizes), dtype=np.intp), np.empty((4 * depth + 4, 6), dtype=np.intp)
        scratch = _bounds_scratch(size), room[tiling.NUMBER].view(np.uint32), tally, stack, own.scratch
        tiling.paint(sheet.exact, room, size, sheet.view, tile, terms, scratch, winners, shares, like, needed)

    pieces = _first_pieces(((0, len(xs), 0, len(ys)), sheet.rough, len(sheet.exact)), sheet.view, terms.places)
    with stage(0.1, 0.9):
        # The fullest go first, so that no core is left alone with one at the end.
        for_each(paint, sorted(pieces, key=lambda piece: -piece[2]))
    return like, needed


def _first_pieces(whole: Piece, view: View, places: int) -> list[Piece]:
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
