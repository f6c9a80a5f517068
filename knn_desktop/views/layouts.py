"""Ways to arrange widgets."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

GAP = 8


def row(*parts: QWidget | QBoxLayout | None, spacing: int = 6, growing: QWidget | None = None) -> QHBoxLayout:
    """Parts side by side. None is empty space that takes up the slack."""
    layout = QHBoxLayout()
    layout.setSpacing(spacing)
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is growing))
        else:
            layout.addLayout(part)
    return layout


def column(*parts: QWidget, spacing: int = GAP, growing: QWidget | None = None) -> QWidget:
    layout = QVBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addWidget(part, int(part is growing))
    return holder(layout)


def holder(layout: QBoxLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class ScrollingColumn(QScrollArea):
    """Scrolls where there is too little height, and widens for a language with longer labels."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setWidget(content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and (content := self.widget()):
            self.setMinimumWidth(max(self.minimumWidth(), content.minimumSizeHint().width()))
        return super().event(event)
