"""The plane that the map shows: two axes through the space of the features."""

from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.core.nearest import TrainingSet
from knn_desktop.core.regions import Grid, Regions, decide_grid
from knn_desktop.core.weights import Rule
from knn_desktop.model.encoding import Encoding
from knn_desktop.model.labels import UNSEEN
from knn_desktop.tables.options import DATE


@dataclass(frozen=True, eq=False)
class Axis:
    """A point lies at `values @ reader - origin`, and one step along the axis adds `mover` to its values."""

    title: str
    reader: Floats
    mover: Floats
    origin: float = 0.0
    # The names of its bands, if it is categorical. Band i is centred on i.
    bands: list[str] | None = None
    # The position of its feature, if it follows just one.
    feature: int | None = None
    shows_dates: bool = False

    @classmethod
    def along(cls, encoding: Encoding, position: int) -> "Axis":
        feature = encoding.features[position]
        unit = (np.arange(len(encoding.features)) == position).astype(float)
        bands = None if feature.levels is None else [str(level) for level in feature.levels]
        return cls(str(feature.name), unit, unit, bands=bands, feature=position, shows_dates=feature.kind == DATE)

    @classmethod
    def strip(cls, encoding: Encoding) -> "Axis":
        """The second axis of a one-feature model: a single band that means nothing."""
        nothing = np.zeros(len(encoding.features))
        return cls("", nothing, nothing, bands=[""])

    def locate(self, values: Floats) -> Floats:
        if self.feature is None:
            return np.asarray(values @ self.reader - self.origin)
        places = values[..., self.feature]
        # A level that the model has not seen stands to the left of the first band.
        return np.where(places == UNSEEN, -1.0, places) if self.bands else places

    def snap(self, places: Floats) -> Floats:
        """The place that the model sees, which inside a band is its centre."""
        return np.clip(np.rint(places), 0, len(self.bands) - 1) if self.bands else places

    def moved(self, values: Floats, places: Floats) -> Floats:
        """Copies of one point, each moved along the axis to one of the places."""
        if self.feature is None:
            return np.asarray(values + np.outer(places - self.locate(values), self.mover))
        copies = np.tile(values, (len(places), 1))
        copies[:, self.feature] = places
        return copies


@dataclass(frozen=True, eq=False)
class Plane:
    encoding: Encoding
    x: Axis
    y: Axis

    def moved(self, values: Floats, x: float, y: float) -> Floats:
        return np.asarray(
            self.y.moved(self.x.moved(values, self.x.snap(np.array([x])))[0], self.y.snap(np.array([y])))[0]
        )

    def cells_at(self, values: Floats, x: float, y: float) -> dict[str, object]:
        """The cells that change when a point is moved to a place."""
        moved = self.moved(values, x, y)
        features = self.encoding.features
        return {
            features[i].name: features[i].cell(moved[i])
            for i in np.flatnonzero(np.abs(self.x.mover) + np.abs(self.y.mover))
        }

    def same_slice(self, one: Floats, other: Floats) -> bool:
        """Whether two points differ only along the axes."""
        gap = np.abs(self.moved(one, 0, 0) - self.moved(other, 0, 0))
        exact = self.x.feature is not None
        return bool(
            (gap <= (0 if exact else 1e-11 * (np.abs(one) + np.abs(self.x.mover) + np.abs(self.y.mover)))).all()
        )

    def projection(self) -> Floats:
        """The axes' readers, for columns in place of values."""
        return np.repeat([self.x.reader, self.y.reader], self.encoding.widths, axis=1)

    def decide(
        self, training: TrainingSet, rule: Rule, through: Floats, xs: Floats, ys: Floats, *, shading: bool = True
    ) -> Regions:
        """The model's answer at each pair of places, on the slice through the point `through`."""
        if self.x.bands or self.y.bands:
            # All places in a band are the same to the model.
            (xs, x_of), (ys, y_of) = np.unique(xs, return_inverse=True), np.unique(ys, return_inverse=True)
        start = self.y.moved(through, np.zeros(1))[0]
        across = self.encoding.expand(self.x.moved(start, xs))
        down = self.encoding.expand(np.outer(ys, self.y.mover))
        follows_y = np.repeat(self.y.mover != 0, self.encoding.widths)
        down[:, ~follows_y] = 0
        if self.y.bands:
            across[:, follows_y] = 0
        flat = None
        if not (self.x.bands or self.y.bands):
            origin = self.encoding.expand(self.x.moved(start, np.zeros(1)))[0]
            flat = np.vstack([origin, np.repeat([self.x.mover, self.y.mover], self.encoding.widths, axis=1)]), xs, ys
        regions = decide_grid(training, rule, Grid(across, down, flat), shading=shading)
        if self.x.bands or self.y.bands:
            return regions.at(y_of, x_of)
        return regions
