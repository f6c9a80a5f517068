"""What covers a result while it is out of date."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QWidget,
)

from knn_desktop.views import theme
from knn_desktop.views.widgets import Card

FADED = 175


class Veil(QWidget):
    """Fades a result that no longer answers the settings. It waits a moment, so that quick changes do not flicker."""

    def __init__(self, covered: QWidget) -> None:
        super().__init__(covered)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._opacity = FADED
        self._delay = QTimer(self, singleShot=True, interval=250)
        self._delay.timeout.connect(self.drop)
        covered.installEventFilter(self)

    def drop_soon(self) -> None:
        if self.isHidden() and not self._delay.isActive():
            self._delay.start()

    def blank(self) -> None:
        """Hide the result altogether, where no other is on its way."""
        self._opacity = 255
        self.drop()
        self.update()

    def drop(self) -> None:
        self.raise_()
        self.show()

    def lift(self) -> None:
        self._opacity = FADED
        self._delay.stop()
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = QColor(theme.colours.card)
        colour.setAlpha(self._opacity)
        covered = self.parent()
        top = covered.heading.geometry().bottom() + 2 if isinstance(covered, Card) and covered.heading.text() else 1
        with QPainter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, top, -1, -1), 7, 7)
