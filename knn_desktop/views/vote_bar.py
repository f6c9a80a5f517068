"""The vote as one bar, divided among the classes."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from knn_desktop.text import tr
from knn_desktop.views import theme
from knn_desktop.views.markers import class_colour, draw_marker
from knn_desktop.views.tables import LEFT
from knn_desktop.views.widgets import named, tip


class Part(NamedTuple):
    label: int
    name: str
    share: float
    text: str


class VoteBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "vote", tr("The vote"))
        self.setFixedHeight(22)
        self.parts: list[Part] = []

    def show_parts(self, parts: Sequence[Part]) -> None:
        self.parts = list(parts)
        spelt = "\n".join(f"{part.name}: {part.text}" for part in parts[:20])
        self.setToolTip(tip(spelt))
        self.setAccessibleDescription(spelt)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(self.height() * 6 // 11, strong=True))
            left, unit = 0.0, self.height() / 22
            for part in self.parts:
                box = QRectF(left, 0, max(1.0, part.share * (self.width() + 2) - 2), self.height())
                left += part.share * (self.width() + 2)
                colour = class_colour(part.label)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                painter.drawRoundedRect(box, 4, 4)
                ink = theme.ink_on(colour)
                if box.width() > 20 * unit:
                    draw_marker(
                        painter, QPointF(box.left() + 11 * unit, box.center().y()), 9 * unit, part.label, colour=ink
                    )
                painter.setPen(QColor(ink))
                if box.width() > 24 * unit + painter.fontMetrics().horizontalAdvance(part.text):
                    painter.drawText(box.adjusted(21 * unit, 0, 0, 0), LEFT, part.text)
