"""The vote as one bar, divided among the classes, or for a quantity marked with the neighbours' values."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from knn_desktop.text import percent, tr
from knn_desktop.views import theme
from knn_desktop.views.markers import class_colour, draw_marker, shades_of
from knn_desktop.views.tables import LEFT
from knn_desktop.views.widgets import named, tip

if TYPE_CHECKING:
    from knn_desktop.model.explanation import Explanation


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
        self._spread: Explanation | None = None

    def show_vote(self, explanation: "Explanation") -> None:
        model, shares = explanation.model, explanation.shares
        self._spread = explanation if model.regresses else None
        voted = (
            []
            if model.regresses
            else sorted(shares.nonzero()[0].tolist(), key=lambda label: (label != explanation.winner, -shares[label]))
        )
        self.parts = [
            Part(
                label,
                str(model.classes[label]),
                shares[label],
                f"×{round(shares[label] * model.settings.k)}" if explanation.counts_heads else percent(shares[label]),
            )
            for label in voted
        ]
        spelt = "\n".join(f"{part.name}: {part.text}" for part in self.parts[:20]) or tr(
            "The neighbours’ values and their mean, within the range of the target."
        )
        self.setToolTip(tip(spelt))
        self.setAccessibleDescription(spelt)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(self.height() * 6 // 11, strong=True))
            left, unit = 0.0, self.height() / 22
            if self._spread:
                self._draw_spread(painter, self._spread)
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

    def _draw_spread(self, painter: QPainter, explanation: "Explanation") -> None:
        (low, high), middle = explanation.study.span, self.height() / 2
        values = explanation.values_voted[: min(explanation.ballot.voter_count, 300)]

        def across(value: float) -> float:
            return middle + (value - low) / (high - low or 1) * (self.width() - 2 * middle)

        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colours.window))
        painter.drawRoundedRect(self.rect(), 4, 4)
        for value, shade in zip(values.tolist(), shades_of(values, (low, high)).tolist(), strict=True):
            draw_marker(painter, QPointF(across(value), middle), middle * 0.9, shade)
        painter.fillRect(QRectF(across(explanation.prediction) - 1, 0, 2, self.height()), QColor(theme.colours.ink))
