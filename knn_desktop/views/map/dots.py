"""The rows as markers. All are stamped from one sheet in one call, and the result is kept until the view moves."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPixmap

from knn_desktop.views import theme
from knn_desktop.views.map.layer import Layer
from knn_desktop.views.markers import Look, draw_marker

if TYPE_CHECKING:
    from knn_desktop.core.arrays import Floats, Ints

# Past this many rows in view, only one is drawn for each small cell of the screen.
MOST_DRAWN = 15_000
_SIZES = [(40, 12.0), (500, 8.5), (2000, 7.0), (6000, 5.5), (MOST_DRAWN, 4.6)]
_SMALLEST = 3.6


def marker_size(count: int) -> float:
    return next((size for most, size in _SIZES if count <= most), _SMALLEST)


@dataclass(frozen=True, eq=False)
class Dots:
    """In the order of drawing. A label of -1 is a row without a class."""

    rows: Ints
    xs: Floats
    ys: Floats
    labels: Ints
    looks: Ints

    @classmethod
    def of(cls, rows: Ints, xs: Floats, ys: Floats, labels: Ints, looks: Ints) -> Dots:
        """Mix the rows, so that no class buries another, but let rare classes tend to lie on top."""
        depth = (
            np.random.default_rng(0).random(len(rows), dtype=np.float32)
            * np.bincount(labels[rows] + 1)[labels[rows] + 1]
        )
        rows = rows[np.argsort(-depth)]
        return cls(rows, xs[rows], ys[rows], labels[rows], looks[rows])

    @classmethod
    def marks(cls, rows: Ints, xs: Floats, ys: Floats, look: Look) -> Dots:
        return cls(
            rows, xs[rows], ys[rows], np.full(len(rows), -1, dtype=np.int8), np.full(len(rows), look, dtype=np.int8)
        )


class DotLayer(Layer):
    dots: Dots | None = None
    # A layer of rings takes its size from the layer whose rows it rings.
    sized_like: DotLayer | None = None
    magnification = 1.0
    size = _SMALLEST
    _drawn_for: object = None

    def show_dots(self, dots: Dots | None) -> None:
        if dots is not self.dots:
            self.dots, self._drawn_for = dots, None
            self.update()

    def row_at(self, pixel: QPointF) -> int | None:
        """The row whose marker is under the pointer."""
        if self.dots is None or self._drawn_for is None or not len(self._rows):
            return None
        gaps = np.hypot(self._xs - pixel.x(), self._ys - pixel.y())
        return int(self._rows[gaps.argmin()]) if gaps.min() <= self.size / 2 + 1.5 else None

    def draw(self, painter: QPainter) -> None:
        if self.dots is None or not len(self.dots.rows):
            return
        ratio = painter.device().devicePixelRatioF()
        view = (
            self.box.viewRange(),
            self.box.size(),
            ratio,
            self.magnification,
            self.sized_like and self.sized_like.size,
        )
        if view != self._drawn_for:
            self._drawn_for, self._pixmap = view, self._stamp(self.dots, ratio)
        painter.drawPixmap(0, 0, self._pixmap)

    def _stamp(self, dots: Dots, ratio: float) -> QPixmap:
        width, height = self.box.width(), self.box.height()
        xs, ys = self.pixels(dots.xs, dots.ys)
        shown = np.flatnonzero((xs >= -8) & (xs < width + 8) & (ys >= -8) & (ys < height + 8))
        self.size = self.sized_like.size if self.sized_like else marker_size(len(shown)) * self.magnification
        if len(shown) > (MOST_DRAWN // 5 if self.sized_like else MOST_DRAWN):
            shown = shown[_one_per_cell(xs[shown] + 8, ys[shown] + 8, 10 if self.sized_like else 3)]
        self._rows, self._xs, self._ys = dots.rows[shown], xs[shown], ys[shown]

        pixmap = QPixmap(round(width * ratio), round(height * ratio))
        pixmap.fill(Qt.GlobalColor.transparent)
        if len(shown):
            with QPainter(pixmap) as painter:
                stamp(
                    painter, self._xs * ratio, self._ys * ratio, dots.labels[shown], dots.looks[shown], self.size, ratio
                )
        pixmap.setDevicePixelRatio(ratio)
        return pixmap


def stamp(painter: QPainter, xs: Floats, ys: Floats, labels: Ints, looks: Ints, size: float, ratio: float) -> None:
    """Draw markers at places given in the device's own pixels."""
    kinds = (labels.astype(np.int32) + 1) * len(Look) + looks
    used = np.flatnonzero(np.bincount(kinds))
    sheet, cell = _sheet(tuple(used.tolist()), size, ratio, theme.colours)
    place = np.searchsorted(used, kinds)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(xs))
    table = fragments.ndarray()
    table[:, 0], table[:, 1] = np.floor(xs) + 0.5, np.floor(ys) + 0.5
    table[:, 2], table[:, 3] = place % 32 * cell, place // 32 * cell
    table[:, 4:] = cell, cell, 1, 1, 0, 1
    painter.drawPixmapFragments(*fragments.drawargs(), sheet)  # type: ignore[call-arg]


@lru_cache(32)
def _sheet(kinds: tuple[int, ...], size: float, ratio: float, _colours: theme.Colours) -> tuple[QPixmap, int]:
    """Each kind of marker once, 32 to a line, and the odd side of their cells."""
    cell = int((size * (2.4 if max(kind % len(Look) for kind in kinds) >= Look.WRONG else 1.35) + 2) * ratio) | 1
    sheet = QPixmap(cell * 32, cell * (len(kinds) // 32 + 1))
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.scale(ratio, ratio)
        for place, kind in enumerate(kinds):
            centre = QPointF(place % 32 + 0.5, place // 32 + 0.5) * (cell / ratio)
            draw_marker(painter, centre, size, kind // len(Look) - 1, Look(kind % len(Look)))
    return sheet, cell


def _one_per_cell(xs: Floats, ys: Floats, cell: int) -> Ints:
    """The positions of the topmost point in each cell."""
    across, down = (xs * (1 / cell)).astype(np.int32), (ys * (1 / cell)).astype(np.int32)
    cells = down * (across.max() + 1) + across
    topmost = np.full(cells.max() + 1, -1, dtype=np.int32)
    topmost[cells] = np.arange(len(xs), dtype=np.int32)
    return np.sort(topmost[topmost >= 0])
