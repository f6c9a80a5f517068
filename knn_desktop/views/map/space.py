"""The 3-D tab. It is projected with NumPy and drawn flat, since classroom machines often lack OpenGL."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from knn_desktop.text import tr
from knn_desktop.views import theme
from knn_desktop.views.layouts import holder, row
from knn_desktop.views.map.dots import DotLayer, Dots
from knn_desktop.views.map.layer import Layer
from knn_desktop.views.map.legend import Legend
from knn_desktop.views.map.plot import ARROWS, SLIP
from knn_desktop.views.map.star import Star, StarLayer
from knn_desktop.views.markers import Look
from knn_desktop.views.pictures import offer_picture
from knn_desktop.views.tables import CENTRE
from knn_desktop.views.veil import Veil
from knn_desktop.views.widgets import Choice, Option, button, label, named

if TYPE_CHECKING:
    from knn_desktop.core.arrays import Floats, Ints
    from knn_desktop.model.cloud import Cloud


class _Frame(Layer):
    """The edges of the cube from -1 to 1, with each axis's name and ticks along one of them."""

    cloud: Cloud | None = None
    turn = np.eye(3)

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for axis in range(3 if self.cloud else 0):
            starts = [np.insert(np.array(corner, dtype=float), axis, -1) for corner in product((-1, 1), repeat=2)]
            along = np.eye(3)[axis] * 2
            painter.setPen(QColor(theme.colours.border))
            painter.drawLines([QLineF(self._at(start), self._at(start + along)) for start in starts])
            # The upright axis is named at the far left, and the others along the lowest edge.
            self._name(painter, axis, min(starts, key=lambda start: self.turn[0 if axis == 2 else 1] @ start), along)

    def _name(self, painter: QPainter, axis: int, start: Floats, along: Floats) -> None:
        assert self.cloud is not None
        middle = self._at(start + along / 2)
        painter.setPen(QColor(theme.colours.control_strong))
        painter.drawLine(self._at(start), self._at(start + along))
        outwards = QLineF(self._at(np.zeros(3)), middle).unitVector()
        marks = [(text, self._at(start + along * (place + 1) / 2), 12, 11) for place, text in self.cloud.ticks[axis]]
        for text, point, gap, size in [*marks, (self.cloud.names[axis][:30], middle, 34, 13)]:
            painter.setFont(theme.font(size, strong=size > 11))
            painter.setPen(QColor(theme.colours.muted))
            half = painter.fontMetrics().horizontalAdvance(text) / 2
            centre = point + QPointF(outwards.dx() * (gap + half + 14 * (size > 11)), outwards.dy() * gap)
            painter.drawText(QRectF(-150, -10, 300, 20).translated(centre), CENTRE, text)

    def _at(self, point: Floats) -> QPointF:
        xs, ys = self.pixels(*(self.turn[:2] @ point)[:, None])
        return QPointF(xs[0], ys[0])


class SpacePlot(pg.PlotWidget):
    row_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(background=theme.colours.card, enableMenu=False)
        named(self, "space", tr("The rows in three dimensions"))
        self.hideButtons()
        for side in ("left", "bottom"):
            self.hideAxis(side)
        self.box = self.getViewBox()
        self.box.setAspectLocked(True)
        self.box.setRange(xRange=(-1.9, 1.9), yRange=(-1.85, 1.65), padding=0)
        self.cube, self.rows, self.selected, self.star = (
            _Frame(self.box, 1),
            DotLayer(self.box, 2),
            DotLayer(self.box, 3),
            StarLayer(self.box, 4),
        )
        self.selected.sized_like = self.rows
        self._dots: Dots | None = None
        self._selection: Ints = np.arange(0)
        self._query: tuple[Floats, Ints] | None = None
        self._around, self._above = -0.6, 0.35
        self._pressed, self._turning = QPointF(), False

    def show_cloud(self, cloud: Cloud, dots: Dots) -> None:
        self.cube.cloud, self._dots, self._query = cloud, dots, None
        self._points = np.ascontiguousarray(cloud.points[dots.rows].T, dtype=np.float32)
        self.rotate_by(0, 0)

    def show_marks(self, query: tuple[Floats, Ints] | None, selection: Ints) -> None:
        """The query's place and its voters, and the selected rows."""
        self._query, self._selection = query, selection
        if (cloud := self.cube.cloud) is None:
            return
        flat, rows = self.cube.turn[:2], selection[selection < len(cloud.points)]
        xs, ys = flat @ cloud.points[rows].T
        self.selected.show_dots(Dots.marks(np.arange(len(rows)), xs, ys, Look.SELECTED))
        star = None
        if query is not None:
            (x, y), (xs, ys) = flat @ query[0], flat @ cloud.points[query[1]].T
            star = Star(x, y, [], xs, ys)
        self.star.show_star(star)

    def rotate_by(self, around: float, above: float) -> None:
        self._around, self._above = self._around + around, float(np.clip(self._above + above, 0.02, 1.45))
        (c, s), (up_c, up_s) = ((np.cos(angle), np.sin(angle)) for angle in (self._around, self._above))
        self.cube.turn = np.array([[c, -s, 0], [s * up_s, c * up_s, up_c], [s * up_c, c * up_c, -up_s]])
        self.cube.update()
        if self._dots is not None:
            xs, ys = np.einsum("ij,jk->ik", self.cube.turn[:2].astype(np.float32), self._points)
            self.rows.show_dots(replace(self._dots, xs=xs, ys=ys))
            self.show_marks(self._query, self._selection)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._turning = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = event.position() - self._pressed
        if event.buttons() & Qt.MouseButton.LeftButton and (self._turning or moved.manhattanLength() > SLIP):
            self._pressed, self._turning = event.position(), True
            self.rotate_by(moved.x() / 150, moved.y() / 150)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        picked = self.rows.row_at(self.box.mapFromScene(self.mapToScene(event.position().toPoint())))
        if not self._turning and picked is not None and event.button() == Qt.MouseButton.LeftButton:
            self.row_picked.emit(picked)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if 0.3 < self.box.viewRect().height() * (factor := 0.999 ** event.angleDelta().y()) < 8:
            self.box.scaleBy((factor, factor))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(Qt.Key(event.key())):
            self.rotate_by(step[0] / 12, step[1] / 12)
        else:
            event.ignore()


class SpacePage(QWidget):
    axes_chosen = Signal(object)
    shown = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.legend = SpacePlot(), Legend()
        self._axes = [Choice(f"space_{letter}", tr("Feature along {axis}", axis=letter.upper())) for letter in "xyz"]
        for choice in self._axes:
            choice.setMinimumContentsLength(9)
            choice.setMinimumWidth(56)
            choice.chosen.connect(lambda: self.axes_chosen.emit(tuple(each.key for each in self._axes)))
        self.controls = holder(row(*self._axes, spacing=4))
        self._spinner = QTimer(self, interval=25)
        self._spinner.timeout.connect(lambda: self.plot.rotate_by(0.008, 0) if self.isVisible() else None)
        spin = button(tr("Rotate"), "rotate", self.plot.setFocus, role="link")
        spin.setCheckable(True)
        spin.toggled.connect(lambda on: self._spinner.start() if on else self._spinner.stop())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.legend)
        layout.addWidget(self.plot, 1)
        layout.addLayout(row(label(tr("Drag to turn it. Click a row to explain it."), "muted"), None, spin))
        offer_picture(self.plot, self.legend)
        self.veil = Veil(self)

    def show_axes(self, features: Sequence[str], chosen: Sequence[str]) -> None:
        for choice, name in zip(self._axes, chosen, strict=True):
            choice.offer([Option(each, each) for each in features])
            choice.show_key(name)

    def showEvent(self, event: object) -> None:
        self.shown.emit()
