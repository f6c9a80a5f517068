"""The answer for each small K, as a strip of squares."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from knn_desktop.text import tr
from knn_desktop.views import theme
from knn_desktop.views.markers import draw_marker
from knn_desktop.views.widgets import named

LONGEST = 25


class KStrip(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        named(self, "k_strip", tr("The answer for each K"), tr("The answer for each K. Click one to take it."))
        self.setFixedHeight(17)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.labels: list[int] = []
        self._k = 0

    def show_answers(self, labels: Sequence[int], k: int) -> None:
        if (list(labels), k) != (self.labels, self._k):
            self.labels, self._k = list(labels), k
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if 0 < (k := int(event.position().x() / self.width() * LONGEST) + 1) <= len(self.labels):
            self.chosen.emit(k)

    def paintEvent(self, event: QPaintEvent) -> None:
        step = self.width() / LONGEST
        with QPainter(self) as painter:
            for k, label in enumerate(self.labels, 1):
                draw_marker(painter, QPointF((k - 0.5) * step, self.height() / 2), min(10.5, step - 3), label)
                if k == self._k:
                    painter.setPen(QPen(QColor(theme.colours.ink), 1.2))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(QRectF((k - 1) * step, 0.6, step, self.height() - 1.2), 3, 3)
