"""The part of the plane that is on screen, pixel by pixel."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.core.fast import loading
from knn_desktop.core.regions import Regions
from knn_desktop.model.fitted import Model
from knn_desktop.model.plane import Plane
from knn_desktop.progress import stage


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

    def rounded(self, x: float, y: float) -> tuple[float, float]:
        """A place with no more digits than a pixel can tell."""
        sizes = (self.right - self.left) / self.width, (self.top - self.bottom) / self.height
        x, y = (round(place, -math.floor(math.log10(size))) for place, size in zip((x, y), sizes, strict=True))
        return x, y


def sharpening(
    model: Model, plane: Plane, through: Floats, viewport: Viewport, *, at_once: bool = False
) -> Iterator[tuple[Regions, bool]]:
    """Ever finer pictures of the decision regions, each with whether it is the last: exact at every pixel."""
    step = 1 if at_once or (plane.x.bands and plane.y.bands) else 12
    while True:
        xs, ys = viewport.centres(step)
        with stage(0, 1 / step**2):
            regions = plane.decide(model.training, model.rule, through, plane.x.snap(xs), plane.y.snap(ys))
        yield regions, step == 1
        if step == 1:
            return
        step = 1 if step <= 4 or loading.ready() else 4
