"""Runs every kernel once on a few rows, which compiles it or loads it from the cache."""

import numpy as np

from knn_desktop.core.fast.index import Index
from knn_desktop.core.fast.painting import fill_certain
from knn_desktop.core.metrics import Ruler
from knn_desktop.core.nearest import TrainingSet
from knn_desktop.core.weights import Rule


def rehearse() -> None:
    for columns in (60, 2):
        points, ruler = np.random.default_rng(0).random((2100, columns)), Ruler(np.ones(columns), 2)
        Index(points, ruler).nearest(points[:8], 2)
    training = TrainingSet(points, np.arange(len(points)) % 2, 2, ruler)
    places, winners, shares = np.linspace(0, 1, 8), np.empty((8, 8), dtype=np.int16), np.empty((8, 8), dtype=np.uint8)
    fill_certain(training, Rule(1, "uniform", 2), np.eye(3, 2, -1), places, places, True, winners, shares)
