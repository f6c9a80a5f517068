"""What covers a result while it is out of date."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QWidget,
)

from knn_desktop.views import theme


class Veil(QWidget):
    """Fades a result that no longer answers the settings. It waits a moment, so that quick changes do not flicker."""

    def __init__(self, covered: QWidget) -> None:
        super().__init__(covered)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._delay = QTimer(self, singleShot=True, interval=250)
        self._delay.timeout.connect(self.drop)
        covered.installEventFilter(self)

    def drop_soon(self) -> None:
        if self.isHidden() and not self._delay.isActive():
            self._delay.start()

    def drop(self) -> None:
        self.raise_()
        self.show()

    def lift(self) -> None:
        self._delay.stop()
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = QColor(theme.colours.card)
        colour.setAlpha(175)
        with QPainter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(self.rect()), 8, 8)
