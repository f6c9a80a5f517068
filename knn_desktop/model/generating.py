"""Data that comes from no file: generated shapes, and a blank canvas."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.model.document import Document
from knn_desktop.model.settings import LEAVE_ONE_OUT, Settings, Testing
from knn_desktop.tables.memory import table_of
from knn_desktop.text import tr

Random = np.random.RandomState
CANVAS = 10.0


def _around(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _xor(second: Floats, along: Floats, random: Random) -> Floats:
    side = random.choice([-1, 1], len(along))
    return np.column_stack([side * along, side * (1 - 2 * second) * random.random(len(along))])


# Given which rows are of the second class and a number from 0 to 1 for each, where they lie before the noise.
SHAPES: dict[str, Callable[[Floats, Floats, Random], Floats]] = {
    "blobs": lambda second, _along, random: (
        np.outer(second - 0.5, [1.0, 0.7]) + random.normal(0, 0.2, (len(second), 2))
    ),
    "moons": lambda second, along, _random: _around(1 - 2 * second, along * np.pi) + np.outer(second, [1, 0.5]),
    "circles": lambda second, along, _random: _around(1 - 0.55 * second, along * 2 * np.pi),
    "spirals": lambda second, along, _random: _around(0.1 + 1.4 * along**0.5, (along**0.5 * 3 + second) * np.pi),
    "xor": _xor,
}


def generated(shape: str, size: int, noise: float, rare_share: float, seed: int) -> Document:
    random = Random(seed)
    second = random.permutation(np.arange(size) < min(max(1, round(size * rare_share)), size - 1)).astype(float)
    points = SHAPES[shape](second, random.random(size), random) + random.normal(0, noise, (size, 2))
    return _own_document(points.round(4), second.astype(int), tr("Generated data"), Testing())


def blank_canvas() -> Document:
    # Under leave-one-out, a new point moves no other between training and test.
    return replace(
        _own_document(np.empty((0, 2)), np.empty(0, dtype=int), tr("Drawing"), Testing(LEAVE_ONE_OUT)),
        settings=Settings(k=3, scaling="none"),
    )


def _own_document(points: Floats, labels: Ints, name: str, testing: Testing) -> Document:
    frame = pd.DataFrame(
        {"x": points[:, 0], "y": points[:, 1], "class": pd.Categorical.from_codes(labels, pd.Index(["A", "B"]))}
    )
    return replace(Document.of(table_of(frame, name, "class", ["x", "y"])), testing=testing)
