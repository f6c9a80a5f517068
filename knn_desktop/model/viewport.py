"""The part of the plane that is on screen, pixel by pixel."""

import math
from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.core.fast import loading
from knn_desktop.core.regions import Regions
from knn_desktop.model.fitted import Model
from knn_desktop.model.plane import Plane

# The seconds that a first picture should take, and the largest side of its blocks in pixels.
FIRST_PICTURE, COARSEST = 0.005, 12


@dataclass(frozen=True)
class Viewport:
    left: float
    right: float
    bottom: float
    top: float
    width: int
    height: int

    def centres(self, step: int = 1) -> tuple[Floats, Floats]:
        """The places of the pixels, from left to right and from top to bottom, or of blocks of about `step` pixels."""
        across, down = ((np.arange(count) + 0.5) / count for count in (-(-self.width // step), -(-self.height // step)))
        return self.left + across * (self.right - self.left), self.top + down * (self.bottom - self.top)

    def decide(self, model: Model, plane: Plane, through: Floats, step: int) -> Regions:
        """The model's answer for each block, on the slice through the point `through`."""
        xs, ys = self.centres(step)
        return plane.decide(model.training, model.rule, through, plane.x.snap(xs), plane.y.snap(ys))

    def rounded(self, x: float, y: float) -> tuple[float, float]:
        """A place with no more digits than a pixel can tell."""
        sizes = (self.right - self.left) / self.width, (self.top - self.bottom) / self.height
        x, y = (round(place, -math.floor(math.log10(size))) for place, size in zip((x, y), sizes, strict=True))
        return x, y


def first_step(seconds: float | None) -> int:
    """The side of the first picture's blocks, given how long an exact one takes, if that is known."""
    if seconds is None:
        return COARSEST
    return 1 if seconds < 2 * FIRST_PICTURE else min(COARSEST, math.ceil((seconds / FIRST_PICTURE) ** 0.5))


def next_step(step: int) -> int:
    """Without the kernels the exact picture is far off, so a finer one comes between."""
    return 1 if step <= 4 or loading.ready() else 4
