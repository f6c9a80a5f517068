"""The decision at every point of a grid."""

from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.classifier import classify
from knn_desktop.core.nearest import TrainingSet
from knn_desktop.core.weights import Rule
from knn_desktop.parallel import chunks
from knn_desktop.progress import stage

# Numbers held at once for the grid's points and their shares.
BLOCK = 2_000_000


@dataclass(frozen=True)
class Regions:
    """Per grid point, the winning class and its share of the vote in steps of 1/255."""

    winners: Ints
    shares: Ints


def decide_grid(training: TrainingSet, rule: Rule, across: Floats, down: Floats) -> Regions:
    """Classify the point `across[x] + down[y]` for every x and y."""
    shape = len(down), len(across)
    regions = Regions(np.empty(shape, dtype=np.int16), np.empty(shape, dtype=np.uint8))
    pixels = np.arange(regions.winners.size)
    for part in chunks(len(pixels), BLOCK // (across.shape[1] + len(training.class_sizes))):
        y, x = np.divmod(pixels[part], len(across))
        with stage(part.start / len(pixels), part.stop / len(pixels)):
            votes = classify(training, rule, across[x] + down[y])
        regions.winners[y, x] = votes.winners
        regions.shares[y, x] = np.rint(votes.shares.max(axis=0) * 255)
    return regions
