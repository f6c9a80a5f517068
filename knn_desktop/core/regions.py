"""The decision at every point of a grid."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats, Ints, take_rows
from knn_desktop.core.classifier import classify
from knn_desktop.core.fast import loading
from knn_desktop.core.nearest import TrainingSet
from knn_desktop.core.vote import against_threshold
from knn_desktop.core.weights import Rule
from knn_desktop.progress import stage

# Numbers held at once for the grid's points and their shares.
BLOCK = 2_000_000


@dataclass(frozen=True)
class Grid:
    """The points `across[x] + down[y]`."""

    across: Floats
    down: Floats
    # If they are plane[0] + x plane[1] + y plane[2]: that plane, the xs and the ys.
    flat: tuple[Floats, Floats, Floats] | None = None


@dataclass(frozen=True)
class Regions:
    """Per grid point, the winning class and, for shading, about how much of the vote it has, in steps of 1/255."""

    winners: Ints
    shares: Ints
    # In regression, the predictions.
    values: Floats | None = None

    def at(self, down: Ints, across: Ints) -> "Regions":
        values = None if self.values is None else self.values[down][:, across]
        return Regions(self.winners[down][:, across], self.shares[down][:, across], values)


def decide_grid(training: TrainingSet, rule: Rule, grid: Grid, *, shading: bool = True) -> Regions:
    shape = len(grid.down), len(grid.across)
    regions = Regions(
        np.full(shape, -1, dtype=np.int16),
        np.zeros(shape, dtype=np.uint8),
        None if training.means is None else np.empty(shape),
    )
    # A few pixels among very many rows are found sooner one by one.
    can_narrow = (
        grid.flat is not None
        and training.means is None
        and min(shape) >= 8
        and regions.winners.size * 30 > training.size
    )
    if not (can_narrow and loading.ready()):
        # Should the kernels become ready on the way, they take over.
        _decide(training, rule, grid, regions, np.arange(regions.winners.size), lambda: can_narrow and loading.ready())
    if grid.flat is None or regions.winners.min(initial=0) == 0:
        return regions

    from knn_desktop.core.fast.painting import fill_certain

    narrowed = fill_certain(training, rule, *grid.flat, shading, regions.winners, regions.shares)
    pixels = np.flatnonzero(regions.winners < 0)
    if narrowed is None:
        _decide(training, rule, grid, regions, pixels)
    elif len(pixels):
        like, needed = narrowed[0].ravel()[pixels], narrowed[1]
        with stage(0.9, 1):
            _decide(training.only(needed), rule, grid, regions, pixels[like == 0])
        for array in (regions.winners.ravel(), regions.shares.ravel()):
            array[pixels[like > 0]] = array[like[like > 0] - 1]
    return regions


def _decide(
    training: TrainingSet,
    rule: Rule,
    grid: Grid,
    regions: Regions,
    pixels: Ints,
    give_way: Callable[[], bool] = lambda: False,
) -> None:
    done = 0
    while done < len(pixels) and not give_way():
        most = BLOCK // (grid.across.shape[1] + len(training.class_sizes))
        y, x = np.divmod(pixels[done : done + min(most, 8 * training.search.batch_size(rule.k + 1))], len(grid.across))
        with stage(done / len(pixels), (done := done + len(x)) / len(pixels)):
            votes = classify(training, rule, take_rows(grid.across, x) + take_rows(grid.down, y))
        regions.winners[y, x] = votes.winners
        regions.shares[y, x] = np.rint(against_threshold(votes.shares, rule).max(axis=0) * 255)
        if regions.values is not None:
            regions.values[y, x] = votes.answers
