"""What the map's kernels are told about the vote, and where they may write."""

from typing import NamedTuple

import numpy as np

from knn_desktop.core.fast.compiling import Array
from knn_desktop.core.fast.lanes import WIDTH, aligned
from knn_desktop.core.fast.scoring import OCTAVES, STEPS
from knn_desktop.core.nearest import TrainingSet
from knn_desktop.core.vote import tilts
from knn_desktop.core.weights import MARGIN, WEIGHTINGS, ByPlace, Rule


class Terms(NamedTuple):
    """A rule, as tables that are made from the weighting's own formula."""

    k: int
    # How many places matter: K, or one more where weights are reckoned against neighbour K + 1.
    places: int
    by_place: Array
    # Empty for a weighting by place.
    by_distance: Array
    # The sum of all weights, or 0 if that depends on the distances.
    total: float
    # How many totals a class can have, if they are all whole numbers that float32 holds exactly, or else 0.
    whole_totals: int
    # The floor under the score of neighbour K + 1.
    least_edge: float
    shading: bool
    # The rows that each point stands for, and what each class's total is multiplied by. Empty means ones.
    twins: Array
    tilts: Array


def terms_of(training: TrainingSet, rule: Rule, degree: float, shading: bool) -> Terms:
    """A score is the distance to the power `degree`."""
    weighting = WEIGHTINGS[rule.weighting]
    if isinstance(weighting, ByPlace):
        by_place, by_distance = weighting.weights(rule.k, rule.feature_count), np.empty(0)
    else:
        octave, step = np.divmod(np.arange(OCTAVES * STEPS + 1), STEPS)
        rest = 2.0 ** (octave - OCTAVES) * (1 + step / STEPS)
        by_place, by_distance = np.ones(rule.k), weighting.formula(np.clip(1 - rest, MARGIN, 1 - MARGIN), rule.k)
    total = 0.0 if len(by_distance) else float(by_place.sum())
    factors = tilts(training, rule)[:, 0]
    return Terms(
        k=rule.k,
        places=rule.k + bool(len(by_distance)),
        by_place=by_place.astype(np.float32),
        by_distance=by_distance.astype(np.float32),
        total=total,
        whole_totals=int(total) + 1 if 0 < total < 2**23 and not (by_place % 1).any() else 0,
        least_edge=float(MARGIN**degree),
        shading=shading,
        twins=training.twins.counts if training.twins else np.empty(0, dtype=np.intp),
        tilts=factors / factors.max() if rule.is_tilted else np.empty(0),
    )


class PixelScratch(NamedTuple):
    """Room for the work on one smallest tile. Floats come in lines of lanes, a lane per pixel, except `counts`."""

    # For each row of the tile.
    scores: Array
    lowest: Array
    places: Array
    counts: Array
    classes: Array
    # For each class that is present: its least and most total, the score of its last voter, and which class it is.
    least: Array
    most: Array
    last: Array
    labels: Array
    # For each class, where it stands among those present.
    slot_of: Array
    frame: Array
    # Dead heats that were met before, and at which pixel.
    heats: Array


def pixel_scratch(k: int, class_count: int) -> PixelScratch:
    # With more rows than this in one tile, the search is quicker.
    rows = 3 * k + 400
    return PixelScratch(
        scores=aligned(rows * WIDTH),
        lowest=aligned((rows + 1) * WIDTH),
        places=aligned((2 * rows + 2) * WIDTH),
        counts=np.empty(rows, dtype=np.float32),
        classes=np.empty(rows, dtype=np.intp),
        least=aligned(class_count * WIDTH),
        most=aligned(class_count * WIDTH),
        last=aligned(class_count * WIDTH),
        labels=np.empty(class_count, dtype=np.intp),
        slot_of=np.empty(class_count, dtype=np.intp),
        frame=aligned(6 * WIDTH),
        heats=np.zeros((2**12, 2), dtype=np.intp),
    )
