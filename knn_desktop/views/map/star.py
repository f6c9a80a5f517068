"""The query point on the map: its star, its neighbour outline, and the lines to its neighbours."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from pyqtgraph.functions import arrayToQPolygonF
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from knn_desktop.views import theme
from knn_desktop.views.map.layer import Layer
from knn_desktop.views.markers import Look, draw_marker

if TYPE_CHECKING:
    from knn_desktop.core.arrays import Floats

STAR_SIZE = 20


@dataclass(frozen=True)
class Star:
    x: float
    y: float
    outlines: list[Floats]
    neighbour_xs: Floats
    neighbour_ys: Floats


class StarLayer(Layer):
    star: Star | None = None
    magnification = 1.0
    shows_outline = shows_lines = True
    _growth = 1.0

    def grow_to(self, growth: float) -> None:
        """The outline at this share of its size. The lines come when it is full."""
        self._growth = growth
        self.update()

    def show_star(self, star: Star | None) -> None:
        self.star = star
        self.update()
        self.changed.emit()

    def centre(self) -> QPointF | None:
        if self.star is None:
            return None
        xs, ys = self.pixels(np.array([self.star.x]), np.array([self.star.y]))
        return QPointF(xs[0], ys[0])

    def is_under(self, pixel: QPointF) -> bool:
        centre = self.centre()
        return centre is not None and QLineF(centre, pixel).length() <= STAR_SIZE * 0.7 * self.magnification

    def draw(self, painter: QPainter) -> None:
        if self.star is None or (centre := self.centre()) is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        ink, wash, thread = (QColor(theme.colours.ink) for _ in range(3))
        wash.setAlpha(12)
        thread.setAlpha(170 if len(self.star.neighbour_xs) < 30 else 70)
        for full in self.star.outlines if self.shows_outline else ():
            outline = (full - [self.star.x, self.star.y]) * self._growth + [self.star.x, self.star.y]
            xs, ys = self.pixels(outline[:, 0], outline[:, 1])
            painter.setPen(QPen(ink, 1.4 * self.magnification, j=Qt.PenJoinStyle.RoundJoin))
            painter.setBrush(wash)
            painter.drawPolygon(arrayToQPolygonF(xs, ys))
        painter.setPen(QPen(thread, self.magnification))
        xs, ys = self.pixels(self.star.neighbour_xs, self.star.neighbour_ys)
        if self.shows_lines and self._growth == 1:
            painter.drawLines([QLineF(centre, QPointF(x, y)) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)])
        draw_marker(painter, centre, STAR_SIZE * self.magnification, -1, Look.STAR)
