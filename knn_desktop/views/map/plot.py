"""The plot itself: its layers, and what the mouse and the keys do on it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from knn_desktop.views import theme
from knn_desktop.views.map.axis import QuietAxis
from knn_desktop.views.map.dots import DotLayer
from knn_desktop.views.map.regions import RegionLayer
from knn_desktop.views.map.star import StarLayer
from knn_desktop.views.widgets import label, named

if TYPE_CHECKING:
    from knn_desktop.model.chart import Chart

ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
# The pointer may slip this many pixels and still be clicking.
SLIP = 4


class MapPlot(pg.PlotWidget):
    view_moved = Signal()
    # A place, and the drag that it is part of, if any.
    star_moved = Signal(float, float, object)
    row_picked = Signal(int)
    # The row under the pointer or None, and the place.
    hovered = Signal(object, float, float)
    # While drawing: a pixel, and "press", "move" or "release".
    stroked = Signal(QPointF, str)

    def __init__(self, name: str, spoken: str) -> None:
        super().__init__(
            background=theme.colours.card,
            enableMenu=False,
            axisItems={side: QuietAxis(side) for side in ("left", "bottom")},
        )
        named(self, name, spoken)
        self.hideButtons()
        self.setMinimumHeight(120)
        self.box = self.getViewBox()
        self.box.disableAutoRange()
        self.plotItem.layout.setContentsMargins(3, 7, 8, 7)
        self.getAxis("bottom").setHeight(40)
        self.regions, self.rows = RegionLayer(self.box, 1), DotLayer(self.box, 2)
        self.wrong, self.selected = DotLayer(self.box, 3), DotLayer(self.box, 4)
        self.wrong.sized_like = self.selected.sized_like = self.rows
        self.star = StarLayer(self.box, 5)
        self._chip = label(role="chip")
        self._chip.setObjectName(f"{name}_hover")
        self._chip.setParent(self)
        self._chip.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._chip.hide()

        self.chart: Chart | None = None
        self.draws = self._stroking = False
        # The view that a project was saved with, until its map is there.
        self.next_range: list[list[float]] | None = None
        self._magnification = 1.0
        self._framed = True
        self._pointer = QPoint()
        self._pressed: QPointF | None = None
        self._drag: object = None
        self._panning = False
        self.box.sigRangeChanged.connect(self.view_moved)
        self.box.sigResized.connect(self._resized)

    def show_chart(self, chart: Chart, *, same_axes: bool) -> None:
        reframe = (
            not same_axes or self.chart is None or not np.isclose(chart.aspect or 0, self.chart.aspect or 0, rtol=0.2)
        )
        self.chart = chart
        self.getAxis("bottom").show_axis(chart.plane.x)
        self.getAxis("left").show_axis(chart.y_axis)
        if not (self.draws and same_axes):
            self._fit_left_axis(chart)
        if not same_axes:
            self.clear_results()
        # While drawing, the view must not move under the pen.
        if not (self.draws and same_axes):
            self.box.setAspectLocked(chart.aspect is not None, chart.aspect)
        if not same_axes or (not self.draws and (reframe or self._framed)):
            self.show_everything()

    def clear_results(self) -> None:
        for layer in (self.wrong, self.selected):
            layer.show_dots(None)
        self.regions.show_picture(None)
        self.star.show_star(None)

    def show_parts(self, *, outline: bool, lines: bool, regions: bool) -> None:
        self.star.shows_outline, self.star.shows_lines = outline, lines
        self.star.grow_to(1.0)
        self.regions.setVisible(regions)
        self.wrong.setVisible(regions)

    def magnify(self, factor: float) -> None:
        self._magnification = self.rows.magnification = self.star.magnification = factor
        for side in ("left", "bottom"):
            self.getAxis(side).resize_text(round(12 * factor))
        self.getAxis("bottom").setHeight(round(40 * factor))
        if self.chart:
            self._fit_left_axis(self.chart)

    def show_everything(self) -> None:
        if self.chart is None:
            return
        star, spans = self.star.star, []
        for side, (axis, (low, high)) in enumerate(
            [(self.chart.plane.x, self.chart.x_span), (self.chart.y_axis, self.chart.y_span)]
        ):
            if star is not None:
                reach = [place for outline in star.outlines for place in outline[:, side].tolist()]
                # The outline is brought in too, unless that would shrink the rows by much.
                snug = not reach or max(high, *reach) - min(low, *reach) < 1.3 * (high - low)
                places = [low, high, (star.x, star.y)[side], *(reach if snug else [])]
                low, high = min(places), max(places)
            margin = 0 if axis.bands else (high - low) * (0.08 if len(self.chart.xs) < 40 else 0.05)
            spans.append((low - margin, high + margin))
        self.box.setRange(xRange=spans[0], yRange=spans[1], padding=0)
        self._framed = True

    def show_range(self, across: list[float], up: list[float]) -> None:
        self._framed = False
        self.box.setRange(xRange=across, yRange=up, padding=0)

    def chosen_range(self) -> list[list[float]] | None:
        """The view, if the user has moved it."""
        return None if self._framed else [list(map(float, ends)) for ends in self.box.viewRange()]

    def frame_first_view(self) -> None:
        if self.next_range:
            self.show_range(*self.next_range)
        else:
            self.show_everything()
        self.next_range = None

    def frame_again(self) -> None:
        if self._framed and not self.draws:
            self.show_everything()

    def keep_star_in_view(self) -> None:
        if self._drag is None and (centre := self.star.centre()) is not None and not self.box.rect().contains(centre):
            self.show_everything()

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        if self.chart is None:
            return
        (left, right), _ = self.box.viewRange()
        if 1e-7 < (right - left) * factor / (self.chart.x_span[1] - self.chart.x_span[0]) < 1e3:
            centre = self.star.centre()
            if around is None:
                around = centre if centre is not None and self.box.rect().contains(centre) else self.box.rect().center()
            self._framed = False
            self.box.scaleBy((factor, 1 if self._is_strip else factor), center=pg.Point(self.place_of(around)))

    def place_of(self, pixel: QPointF) -> tuple[float, float]:
        (left, right), (bottom, top) = self.box.viewRange()
        across, down = pixel.x() / self.box.width(), pixel.y() / self.box.height()
        return left + across * (right - left), top - down * (top - bottom)

    def show_hover(self, text: str, *, at_pointer: bool) -> None:
        self._chip.setText(text)
        self._chip.adjustSize()
        corner = QPoint(self.width() - self._chip.width() - 8, 13)
        beside = QPoint(
            max(0, min(self._pointer.x() + 14, corner.x())),
            min(self._pointer.y() + 16, self.height() - self._chip.height()),
        )
        self._chip.move(beside if at_pointer else corner)
        self._chip.setVisible(bool(text))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = self._pixel(event)
        if self.chart and self.draws and event.button() == Qt.MouseButton.LeftButton:
            self._stroking, self._framed = self.box.rect().contains(pixel), False
            if self._stroking:
                self.stroked.emit(pixel, "press")
        elif self.chart and self.box.rect().contains(pixel) and event.button() != Qt.MouseButton.RightButton:
            self._pressed, self._panning = pixel, False
            self._drag = object() if event.button() == Qt.MouseButton.LeftButton and self.star.is_under(pixel) else None
            self._chip.hide()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel, self._pointer = self._pixel(event), event.position().toPoint()
        if self._stroking:
            self.stroked.emit(pixel, "move")
        elif self._pressed is None:
            self._hover(pixel)
        elif self._drag is not None:
            self._move_star(pixel, self._drag)
        elif self._panning or (pixel - self._pressed).manhattanLength() > SLIP:
            (x, y), (from_x, from_y) = self.place_of(pixel), self.place_of(self._pressed)
            self._pressed, self._panning, self._framed = pixel, True, False
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.box.translateBy(x=from_x - x, y=0 if self._is_strip else from_y - y)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pixel = self._pixel(event)
        if self._stroking:
            self._stroking = False
            self.stroked.emit(pixel, "release")
        clicked = self._pressed is not None and self._drag is None and not self._panning
        self._pressed = self._drag = None
        if clicked and event.button() == Qt.MouseButton.LeftButton:
            if (row := self.rows.row_at(pixel)) is not None:
                self.row_picked.emit(row)
            else:
                self._move_star(pixel, None)
        self.viewport().unsetCursor()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._chip.hide()
        self.zoom(0.9985 ** event.angleDelta().y(), self._pixel(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step, centre = ARROWS.get(Qt.Key(event.key())), self.star.centre()
        if self.draws and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Space):
            for phase in ("press", "release"):
                self.stroked.emit(centre or self.box.rect().center(), phase)
            return
        if (
            step is None
            or centre is None
            or self.chart is None
            or event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            event.ignore()
            return
        pixels = 1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 8
        x, y = self.place_of(centre + QPointF(*step) * pixels)
        plane = self.chart.plane
        self.star_moved.emit(x + step[0] * bool(plane.x.bands), y - step[1] * bool(plane.y.bands), "keys")

    def drawForeground(self, painter: QPainter, _area: QRectF) -> None:
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            painter.setPen(pg.mkPen(theme.colours.accent, width=2))
            painter.drawRect(self.box.sceneBoundingRect())

    def leaveEvent(self, event: QEvent) -> None:
        self._chip.hide()

    @property
    def _is_strip(self) -> bool:
        return self.chart is not None and len(self.chart.axes) == 1 and not self.chart.is_curve

    def _pixel(self, event: Any) -> QPointF:
        """The middle of the pixel under the pointer, measured from the corner of the plotting area."""
        return QPointF(self.box.mapFromScene(self.mapToScene(event.position().toPoint()))) + QPointF(0.5, 0.5)

    def _move_star(self, pixel: QPointF, drag: object) -> None:
        inside = QPointF(min(max(pixel.x(), 1), self.box.width() - 1), min(max(pixel.y(), 1), self.box.height() - 1))
        self.star_moved.emit(*self.place_of(inside), drag)

    def _hover(self, pixel: QPointF) -> None:
        if self.chart is None or not self.box.rect().contains(pixel):
            self._chip.hide()
            self.viewport().unsetCursor()
            return
        row, on_star = self.rows.row_at(pixel), self.star.is_under(pixel)
        shapes = Qt.CursorShape
        self.viewport().setCursor(
            shapes.OpenHandCursor if on_star else shapes.CrossCursor if row is None else shapes.PointingHandCursor
        )
        self.hovered.emit(None if on_star else row, *self.place_of(pixel))

    def _resized(self) -> None:
        if self._framed:
            self.show_everything()
        self.view_moved.emit()

    def _fit_left_axis(self, chart: Chart) -> None:
        """A fixed, whole width keeps the picture's pixels on the screen's, and the map still while it is panned."""
        axis, (low, high) = self.getAxis("left"), chart.y_span
        texts = chart.y_axis.bands or axis.tickStrings([low, high], 1, 10 ** np.floor(np.log10((high - low) / 10)))
        widest = max(self.fontMetrics().horizontalAdvance(text[:12]) for text in texts)
        axis.setWidth(12 if self._is_strip else round((widest + 34) * self._magnification))
