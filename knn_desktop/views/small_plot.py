"""A small chart that stays still, and reports where it is clicked or dragged."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

from knn_desktop.views import theme
from knn_desktop.views.map.axis import QuietAxis
from knn_desktop.views.pictures import offer_picture
from knn_desktop.views.widgets import named


class SmallPlot(pg.PlotWidget):
    # A place, and the drag that it is part of.
    pointed = Signal(float, float, object)

    def __init__(self, name: str, spoken: str) -> None:
        super().__init__(
            background=theme.colours.card,
            enableMenu=False,
            axisItems={side: QuietAxis(side, 11) for side in ("left", "bottom")},
        )
        named(self, name, spoken)
        self.hideButtons()
        self.setMinimumSize(60, 60)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.box = self.getViewBox()
        self.box.disableAutoRange()
        self.plotItem.layout.setContentsMargins(3, 6, 8, 5)
        self.getAxis("bottom").setHeight(35)
        self.getAxis("left").setWidth(46)
        self._drag: object = None
        offer_picture(self)

    def show_titles(self, across: str, up: str) -> None:
        self.getAxis("bottom").show_title(across)
        self.getAxis("left").show_title(up)

    def line(self, colour: str, width: float = 1.0, *, dashed: bool = False) -> Any:
        curve = pg.PlotCurveItem(
            pen=pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine),
            antialias=True,
        )
        self.addItem(curve)
        return curve

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = object() if event.button() == Qt.MouseButton.LeftButton else None
        self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is not None:
            place: QPointF = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.pointed.emit(place.x(), place.y(), self._drag)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
