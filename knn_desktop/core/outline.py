"""The neighbour circle: the shadow that a metric's ball casts on a plane."""

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.core.metrics import CosineRuler, MahalanobisRuler, Ruler

# Half a step off the axes, so that each direction meets one corner of a square or a diamond.
_ANGLES = (np.arange(361) + 0.5) * np.pi / 180
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def shadow(ruler: Ruler, query: Floats, radius: float, projection: Floats) -> Floats:
    """The outline of all points within `radius` of `query`, as offsets from the query's own place on the plane.

    `projection` has two rows, which turn a difference in columns into a difference in x and in y.
    The outline is empty where the shadow covers the whole plane.
    """
    if isinstance(ruler, CosineRuler):
        return _wedge(ruler, query, radius, projection)
    if isinstance(ruler, MahalanobisRuler):
        to_plane = projection @ ruler.colouring
    else:
        to_plane = _divided(projection, ruler.stretch)
    lengths = np.linalg.norm(to_plane, axis=1, keepdims=True)
    if not lengths.all():
        return np.empty((0, 2))
    # The outline touches, in each direction, the point of the ball that lies farthest that way.
    return np.asarray(radius * _farthest_along(_DIRECTIONS @ (to_plane / lengths), ruler.power) @ to_plane.T)


def _farthest_along(directions: Floats, power: float) -> Floats:
    """For each direction, the point of the unit Minkowski ball that lies farthest along it."""
    sizes = np.abs(directions) / np.abs(directions).max(axis=1, keepdims=True).clip(1e-300)
    if power == 1:
        return np.asarray(np.sign(directions) * (np.arange(sizes.shape[1]) == sizes.argmax(axis=1)[:, None]))
    sizes **= 1 / (power - 1)
    return np.asarray(
        np.sign(directions) * sizes / np.linalg.norm(sizes, ord=power, axis=1, keepdims=True).clip(1e-300)
    )


def _wedge(ruler: CosineRuler, query: Floats, radius: float, projection: Floats) -> Floats:
    vector = (query - ruler.centre) * ruler.unit
    basis, to_plane = np.linalg.qr(_divided(projection, ruler.unit).T)
    in_plane = vector @ basis
    if not in_plane.any() or not np.diag(to_plane).all():
        return np.empty((0, 2))
    half_angle = np.arccos(np.clip(1 - radius, -1, 1))
    if np.count_nonzero(ruler.unit) > 2:
        # A cone that leans out of the plane casts a wider shadow, until that surrounds its tip.
        sine = np.sin(min(half_angle, np.pi / 2)) * np.linalg.norm(vector) / np.linalg.norm(in_plane)
        if sine >= 1:
            return np.empty((0, 2))
        half_angle = np.arcsin(sine)
    angles = np.arctan2(in_plane[1], in_plane[0]) + np.linspace(-half_angle, half_angle, 33)
    far = 100 * max(float(np.linalg.norm(vector)), ruler.reach) * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray((np.vstack([[0, 0], far, [0, 0]]) - in_plane) @ to_plane)


def _divided(projection: Floats, stretch: Floats) -> Floats:
    return np.asarray(np.divide(projection, stretch, out=np.zeros_like(projection), where=stretch > 0))
