"""A sheet over the plot that is painted in screen pixels, so that markers and lines stay crisp at any zoom."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter

if TYPE_CHECKING:
    from knn_desktop.core.arrays import Floats


class Layer(pg.GraphicsObject):
    changed = Signal()

    def __init__(self, box: pg.ViewBox, depth: int) -> None:
        super().__init__()
        self.box = box
        self.setParentItem(box)
        self.setZValue(depth)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self._bounds = QRectF(box.rect())
        box.sigResized.connect(self._follow)
        box.sigRangeChanged.connect(self._follow)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def pixels(self, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
        (left, right), (bottom, top) = self.box.viewRange()
        return (xs - left) * (self.box.width() / (right - left)), (top - ys) * (self.box.height() / (top - bottom))

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setClipRect(self._bounds, Qt.ClipOperation.IntersectClip)
        try:
            self.draw(painter)
        except Exception as error:
            # PySide ends the process on some errors that leave a paint method, rather than report them.
            sys.excepthook(type(error), error, error.__traceback__)

    def _follow(self) -> None:
        self.prepareGeometryChange()
        self._bounds = QRectF(self.box.rect())
        self.update()
