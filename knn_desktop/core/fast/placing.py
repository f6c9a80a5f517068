"""The places that each row can hold in the line of neighbours, at each of the sixteen pixels of a tile."""

from __future__ import annotations

from knn_desktop.core.fast.compiling import Array, part, unsigned
from knn_desktop.core.fast.lanes import (
    WIDTH,
    every,
    if_at_most,
    larger,
    load,
    smaller,
    store,
)
from knn_desktop.core.fast.terms import PixelScratch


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
def line_up(
    settled: int, size: int, k: int, roughly: bool, has_twins: bool, blur: float, scratch: PixelScratch
) -> None:
    """Place the rows after the `settled` ones, up to place K + 1. `roughly` only tells the voters from the rest."""
    scores, lowest, places, counts = scratch.scores, scratch.lowest, scratch.places, scratch.counts
    wanted, ahead, rivals, first, last = k + 1 - settled, float(settled), scores, settled, size
    if not has_twins and size - settled >= wanted * (1 if roughly else 1.5):
        _keep_lowest(scores, settled, size, wanted, lowest)
        rivals, first, last = lowest, max(0, wanted - 2) if roughly else 0, wanted
        ahead += first
    _place(settled, size, scores, rivals[first * WIDTH :], counts[first:last], ahead, blur, places)


@part
def sure_rows_first(numbers: Array, highs: Array, edge: float) -> int:
    """Move the rows that vote at every pixel to the front, and return their number."""
    sure = 0
    for i in range(len(numbers)):
        numbers[i], numbers[unsigned(sure)] = numbers[unsigned(sure)], numbers[i]
        sure += highs[i] < edge
    return sure
