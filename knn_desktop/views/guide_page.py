"""A few pages of text to walk through, for the steps of the method and for a lesson."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from knn_desktop.text import tr
from knn_desktop.views import theme
from knn_desktop.views.layouts import ScrollingColumn, holder, row
from knn_desktop.views.widgets import button, icon_button, label, named

MOST_CHOICES = 5


class GuidePage(QWidget):
    stepped = Signal(int)
    answered = Signal(int)
    closed = Signal()

    def __init__(self, name: str, spoken: str, *, plays: bool = False) -> None:
        super().__init__()
        named(self, name, spoken)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._title, self._text = label(role="strong", wrap=True), named(label(wrap=True), f"{name}_text", spoken)
        self._text.setFont(theme.font(14))
        self._text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._back = button(tr("Back"), f"{name}_back", lambda: self.stepped.emit(-1))
        self._next = button(tr("Next"), f"{name}_next", lambda: self.stepped.emit(1))
        self.play = button(tr("Play"), f"{name}_play", self.setFocus)
        self.play.setCheckable(True)
        self.controls = holder(
            row(self._back, self._next, self.play, icon_button("close", f"{name}_close", tr("Close"), self.closed.emit))
        )
        self.play.setVisible(plays)
        self._choices = [self._choice(name, position) for position in range(MOST_CHOICES)]
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._title)
        layout.addWidget(ScrollingColumn(self._text), 1)
        layout.addLayout(row(*self._choices, None))

    def show_step(self, title: str, text: str, position: int, count: int, choices: Sequence[str] = ()) -> None:
        self._title.setText(tr("{number} of {count} · {title}", number=position + 1, count=count, title=title))
        self._text.setText(text)
        self._back.setEnabled(position > 0)
        self._next.setEnabled(position + 1 < count)
        for choice, words in zip(self._choices, [*choices, *[""] * MOST_CHOICES], strict=False):
            choice.setText(words.replace("&", "&&"))
            choice.setAccessibleName(words or tr("Answer"))
            choice.setVisible(bool(words))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Space: 1}.get(Qt.Key(event.key()))
        if step and (self._back if step < 0 else self._next).isEnabled():
            self.stepped.emit(step)
        else:
            event.ignore()

    def _choice(self, name: str, position: int) -> QPushButton:
        return button(tr("Answer"), f"{name}_choice_{position + 1}", lambda: self.answered.emit(position + 1))
