"""The key to the map's markers. It lies above the map, where it hides no row."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from knn_desktop.text import figure, tr
from knn_desktop.views import theme
from knn_desktop.views.markers import SHADES, Look, draw_marker, ramp
from knn_desktop.views.tables import LEFT
from knn_desktop.views.widgets import named

MOST_LINES = 3
BAR_ROOM = 230


class Key(NamedTuple):
    text: str
    label: int = -1
    look: Look | None = Look.FILLED


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "legend", tr("Legend"))
        self.text_size = 12
        self.span: tuple[float, float] | None = None
        self.classes: list[Key] = []
        self.others: list[Key] = []
        self._placed: list[tuple[Key, QRectF]] = []
        self.setFixedHeight(20)

    def show_keys(self, classes: Sequence[str], others: Sequence[Key], span: tuple[float, float] | None = None) -> None:
        """For a quantity, `span` gives the ends of its colour bar."""
        self.span = span
        self.classes, self.others = [Key(name, label) for label, name in enumerate(classes)], list(others)
        self.setAccessibleDescription(", ".join(key.text for key in self.classes + self.others))
        self._arrange()

    def resize_text(self, size: int) -> None:
        self.text_size = size
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        unit = self.text_size / 12
        with QPainter(self) as painter:
            painter.setFont(theme.font(self.text_size))
            if self.span:
                self._draw_bar(painter, *(figure(end, 3) for end in self.span))
            for key, box in self._placed:
                if key.look is not None:
                    size = {Look.WRONG: 6.5, Look.SELECTED: 5.5, Look.STAR: 16}.get(key.look, 9.5) * unit
                    draw_marker(painter, QPointF(box.left() + 8 * unit, box.center().y()), size, key.label, key.look)
                painter.setPen(QColor(theme.colours.ink if key.label >= 0 else theme.colours.muted))
                painter.drawText(box.adjusted(19 * unit, 0, 0, 0), LEFT, key.text)

    def _draw_bar(self, painter: QPainter, low: str, high: str) -> None:
        unit, width_of = self.text_size / 12, painter.fontMetrics().horizontalAdvance
        bar = QRectF(width_of(low) + 6, 5 * unit, BAR_ROOM * unit - width_of(low + high) - 26, 10 * unit)
        for step, colour in enumerate(ramp(SHADES).tolist()):
            painter.fillRect(
                QRectF(bar.left() + bar.width() * step / SHADES, bar.top(), bar.width() / SHADES + 1, bar.height()),
                QColor(*colour),
            )
        painter.drawText(QRectF(0, 0, BAR_ROOM, 20 * unit), LEFT, low)
        painter.drawText(QRectF(bar.right() + 6, 0, BAR_ROOM, 20 * unit), LEFT, high)

    def _arrange(self) -> None:
        self.setFont(theme.font(self.text_size))
        shown = min(len(self.classes), 60)
        while True:
            rest = (
                [Key(tr("{count} more", count=len(self.classes) - shown), look=None)]
                if shown < len(self.classes)
                else []
            )
            lines = self._place(self.classes[:shown] + rest + self.others)
            if lines <= MOST_LINES or shown == 0:
                break
            shown -= 1
        self.setFixedHeight(lines * self.text_size * 5 // 3)
        self.update()

    def _place(self, keys: list[Key]) -> int:
        unit, metrics = self.text_size / 12, self.fontMetrics()
        self._placed, left, line = [], BAR_ROOM * unit if self.span else 0.0, 0
        for key in keys:
            text = metrics.elidedText(" ".join(key.text.split()), Qt.TextElideMode.ElideRight, round(150 * unit))
            width = metrics.horizontalAdvance(text) + 21 * unit
            if left and left + width > self.width():
                left, line = 0, line + 1
            self._placed.append((key._replace(text=text), QRectF(left, line * 20 * unit, width, 20 * unit)))
            left += width + 9 * unit
        return line + 1
