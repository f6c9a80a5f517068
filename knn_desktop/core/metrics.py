"""Step 1: measure.

Every metric is a Minkowski distance between prepared points, so one search serves them all.
"""

from collections.abc import Callable, Iterator

import numpy as np

from knn_desktop.core.arrays import Flags, Floats, by_column
from knn_desktop.core.scaling import SMALLEST_RANGE, Scale, standard_deviation

RELATIVE_TOLERANCE = 1e-9


class Ruler:
    """Manhattan (power 1), Euclidean (2), Chebyshev (infinity) and every Minkowski distance between.

    Points keep their own units, and their differences are scaled. Equal differences then give equal distances,
    however far from zero the data lies.
    """

    absolute_tolerance = 0.0

    def __init__(self, stretch: Floats, power: float) -> None:
        self.stretch = stretch
        self.power = power

    def prepare(self, columns: Floats, *, training: bool = False) -> Floats:
        return columns

    def distances(self, norms: Floats) -> Floats:
        """The metric's own distances, from what `measure` gives. They rise together."""
        return norms

    def measure(self, queries: Floats, points: Floats) -> Floats:
        """The norm of the difference between each prepared query (rows) and each prepared point (columns)."""
        total = np.zeros((len(queries), len(points)))
        if self.power == 2:
            for gaps in self._gaps(queries, points):
                total += np.square(gaps, out=gaps)
            return np.sqrt(total, out=total)
        combine = np.add if self.power == 1 else np.maximum
        for gaps in self._gaps(queries, points):
            combine(total, np.abs(gaps, out=gaps), out=total)
        if self.power in (1, np.inf):
            return total
        # In units of the largest gap, a high power can neither overflow nor vanish.
        unit = np.where(total > 0, total, 1.0)
        powers = np.zeros_like(total)
        for gaps in self._gaps(queries, points):
            powers += (np.abs(gaps, out=gaps) / unit) ** self.power
        return np.asarray(total * powers ** (1 / self.power))

    def parts(self, one: Floats, other: Floats) -> Floats:
        """What each column adds to the distance between pairs of unprepared rows, up to a factor common to all."""
        gaps = np.abs(self.prepare(one) - self.prepare(other, training=True)) * self.stretch
        if self.power == np.inf:
            return np.asarray(gaps * (gaps == gaps.max(axis=1, keepdims=True)))
        return np.asarray((gaps / (gaps.max() or 1)) ** self.power)[:, : one.shape[1]]

    def differ(self, nearer: Floats, farther: Floats) -> Flags:
        """Whether two distances differ by more than rounding."""
        return np.asarray(nearer < farther * (1 - RELATIVE_TOLERANCE) - self.absolute_tolerance)

    def _gaps(self, queries: Floats, points: Floats) -> Iterator[Floats]:
        gaps = np.empty((len(queries), len(points)))
        for column in np.flatnonzero(self.stretch):
            np.subtract(queries[:, column, None], points[:, column], out=gaps)
            gaps *= self.stretch[column]
            yield gaps


class MahalanobisRuler(Ruler):
    """Euclidean distance after whitening, which takes out each feature's unit and the correlations between them."""

    # A matrix product may round two equal rows differently.
    absolute_tolerance = 1e-10

    def __init__(self, scale: Scale) -> None:
        self.centre = scale.columns.mean(axis=0)
        used = np.ptp(scale.columns, axis=0) >= SMALLEST_RANGE
        deviation = standard_deviation(scale.columns) * used
        # The rank is judged on correlations, where a feature in small units does not pass for a redundant one.
        unit = np.divide(1, deviation, out=np.zeros(len(used)), where=used)
        standard = (scale.columns - self.centre) * unit
        standard -= standard.mean(axis=0)
        variances, directions = np.linalg.eigh(standard.T @ standard / max(1, len(standard) - 1))
        real = variances > 1e-12 * variances[-1]
        real[-1] = True
        spreads = np.sqrt(variances[real].clip(1e-300))
        self.whitening: Floats = unit[:, None] * directions[:, real] / spreads
        # The way back, from whitened differences to the columns' own units.
        self.colouring: Floats = deviation[:, None] * directions[:, real] * spreads
        super().__init__(np.ones(len(spreads)), 2)

    def prepare(self, columns: Floats, *, training: bool = False) -> Floats:
        return np.asarray((self.whitening.T @ (columns - self.centre).T).T)

    def parts(self, one: Floats, other: Floats) -> Floats:
        return np.asarray((one - other) * ((one - other) @ self.whitening @ self.whitening.T))


class GowerRuler(Ruler):
    """The mean over the features of a difference from 0 to 1: a share of the range, or whether levels differ."""

    def __init__(self, scale: Scale) -> None:
        # Two levels of an unordered category differ in two columns.
        ranges = np.where(scale.unordered, 2.0, np.add.reduceat(np.ptp(scale.columns, axis=0), scale.starts))
        each = np.divide(1, ranges * (~scale.constant).sum(), out=np.zeros(len(ranges)), where=~scale.constant)
        self._categories = [
            slice(start, start + width)
            for start, width in zip(scale.starts[scale.unordered], scale.widths[scale.unordered], strict=True)
        ]
        super().__init__(np.repeat(each, scale.widths), 1)

    def prepare(self, columns: Floats, *, training: bool = False) -> Floats:
        points = columns.copy(order="F") if self._categories and not training else columns
        for own in self._categories if not training else ():
            # This puts an unseen level as far from each level as those are from each other.
            points[~columns[:, own].any(axis=1), own] = -1 / (own.stop - own.start)
        return points


class CosineRuler(Ruler):
    """One minus the cosine of the angle, which is half the squared Euclidean distance between unit vectors."""

    absolute_tolerance = 1e-12

    def __init__(self, scale: Scale) -> None:
        self.centre = scale.centre
        self.unit = scale.stretch(2)
        largest = np.abs(scale.columns).max(axis=0)
        # No training row's vector is much longer than this.
        self.reach = float((np.abs(scale.columns - self.centre).max(axis=0) * self.unit).max())
        # A value that equals the mean on paper must not get a direction from the mean's rounding.
        self.rounding = 1e-14 * largest * (self.centre != 0)
        super().__init__(np.ones(len(self.unit) + 2), 2)

    def vectors(self, columns: Floats, out: Floats | None = None) -> Floats:
        vectors: Floats = np.subtract(columns, self.centre, out=out)
        vectors[np.abs(vectors) <= self.rounding] = 0
        vectors *= self.unit
        return vectors

    def prepare(self, columns: Floats, *, training: bool = False) -> Floats:
        points = by_column(len(columns), len(self.stretch))
        vectors = self.vectors(columns, out=points[:, :-2])
        lengths = np.sqrt(sum(np.square(column) for column in vectors.T))
        zero = lengths == 0
        vectors /= np.where(zero, 1.0, lengths)[:, None]
        # Zero vectors point along two spare axes, at right angles to everything and so at distance 1.
        points[:, -2], points[:, -1] = zero & training, zero & (not training)
        return points

    def distances(self, norms: Floats) -> Floats:
        return np.square(norms) / 2


def _minkowski(scale: Scale, power: float) -> Ruler:
    return Ruler(scale.stretch(power), power)


METRICS: dict[str, Callable[[Scale, float], Ruler]] = {
    "euclidean": lambda scale, _p: _minkowski(scale, 2),
    "manhattan": lambda scale, _p: _minkowski(scale, 1),
    "chebyshev": lambda scale, _p: _minkowski(scale, np.inf),
    "minkowski": _minkowski,
    "mahalanobis": lambda scale, _p: MahalanobisRuler(scale),
    "cosine": lambda scale, _p: CosineRuler(scale),
    "gower": lambda scale, _p: GowerRuler(scale),
}
