"""Lays the training rows out on the plane of a map, as `scoring` describes them."""

from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.core.fast.compiling import Array
from knn_desktop.core.fast.lanes import WIDTH, aligned
from knn_desktop.core.fast.scoring import ANGULAR, LABEL, LARGEST, LINEAR, POWERS, TIE, A, B, C, View
from knn_desktop.core.fast.tiling import NUMBER
from knn_desktop.core.metrics import CosineRuler, MahalanobisRuler, Ruler
from knn_desktop.core.nearest import TrainingSet


@dataclass(frozen=True)
class Sheet:
    # A line per row, and a rough copy with a line per field.
    exact: Floats
    rough: Array
    view: View
    # The power of the distance that a whole score is.
    degree: float


def rough_rows(size: int) -> Array:
    return aligned((NUMBER + 1) * (size // WIDTH + 3) * WIDTH).reshape(NUMBER + 1, -1)


def lay_out(training: TrainingSet, plane: Floats, xs: Floats, ys: Floats) -> Sheet | None:
    """`plane[0]` is the middle of the view. None means that the scores have no simple form, or are too extreme."""
    ruler, points = training.ruler, training.search.points
    exact, form = np.zeros((LABEL + 1, len(points))), np.zeros(6)
    exact[LABEL] = training.labels
    if ruler.power == 2:
        (kind, least_gap), power = _linear(ruler, points, plane, exact, form), 1.0
        # Relative to the row nearest to the middle, float32 is precise where it matters.
        origin = exact[:LABEL, exact[C].argmin()].copy()
        x, y = np.abs(xs).max(), np.abs(ys).max()
        common = np.abs(form) @ [1, x, y, x * x, y * y, x * y]
        widest_gap = least_gap + 2 * TIE * (
            np.abs(origin) @ [x, y, 1] + (common if kind == LINEAR else np.sqrt(common))
        )
    else:
        moving = [np.flatnonzero(direction) for direction in plane[1:]]
        if len(moving[0]) != 1 or len(moving[1]) != 1 or 12 < ruler.power < np.inf:
            return None
        kind, power = (LARGEST, 1.0) if ruler.power == np.inf else (POWERS, float(ruler.power))
        (across,), (down,), middle = *moving, ruler.prepare(plane[:1])[0]
        xs, ys = xs * plane[1, across] * ruler.stretch[across], ys * plane[2, down] * ruler.stretch[down]
        for column in np.flatnonzero(ruler.stretch):
            gaps = (points[:, column] - middle[column]) * ruler.stretch[column]
            if column in (across, down):
                exact[A if column == across else B] = gaps
            else:
                exact[C] = np.maximum(exact[C], np.abs(gaps)) if kind == LARGEST else exact[C] + np.abs(gaps) ** power
        origin = np.zeros(LABEL)
        widest_gap = least_gap = (1e-15 * (np.abs(xs).max() + np.abs(ys).max())) ** power

    size, rough = len(points), rough_rows(len(points))
    np.subtract(exact[:LABEL], origin[:, None], out=rough[:LABEL, :size], casting="unsafe")
    rough[LABEL, :size], rough[NUMBER, :size].view(np.uint32)[:] = training.labels, np.arange(size, dtype=np.uint32)
    reach = np.abs(
        [rough[:C, :size].min(), rough[:C, :size].max(), *xs[[0, -1]], *ys[[0, -1]], np.abs(xs).max()], dtype=float
    ).max()
    if not ((2 * reach) ** max(power, 2) < 1e30 and np.abs([rough[C, :size].max(), widest_gap]).max() < 1e30):
        return None
    rough[:, size:], rough[C, size:] = 0, np.inf
    view = View(
        kind,
        power,
        np.ascontiguousarray(xs),
        np.ascontiguousarray(ys),
        form,
        float(least_gap) + 1e-300,
        float(widest_gap) + 1e-35,
    )
    return Sheet(np.ascontiguousarray(exact.T), rough, view, 2.0 if kind == LINEAR else power)


def _linear(ruler: Ruler, points: Floats, plane: Floats, rows: Floats, form: Floats) -> tuple[int, float]:
    """Under these metrics, the difference between two rows' squared distances changes linearly across the plane."""
    if isinstance(ruler, CosineRuler):
        plane = (plane - np.outer([1, 0, 0], ruler.centre)) * ruler.unit
        # einsum keeps the BLAS, and its threads, out of it.
        rows[[2, 0, 1]] = np.einsum("ij,kj->ki", points[:, :-2], -plane)
        (oo, ox, oy), (_, xx, xy), (_, _, yy) = plane @ plane.T
        form[:] = oo, 2 * ox, 2 * oy, xx, yy, 2 * xy
        return ANGULAR, float(2 * ruler.rounding @ ruler.unit)
    origin = ruler.prepare(plane[:1])[0]
    across, down = plane[1:] @ ruler.whitening if isinstance(ruler, MahalanobisRuler) else plane[1:] * ruler.stretch
    gaps = np.empty(len(points))
    for column in np.flatnonzero(ruler.stretch):
        np.subtract(points[:, column], origin[column], out=gaps)
        gaps *= ruler.stretch[column]
        for row, direction in zip(rows, (across[column], down[column]), strict=False):
            if direction:
                row -= 2 * direction * gaps
        rows[2] += np.square(gaps, out=gaps)
    form[3:] = across @ across, down @ down, 2 * across @ down
    return LINEAR, ruler.absolute_tolerance
