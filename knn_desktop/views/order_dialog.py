"""Asks for the order of a category's levels."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from knn_desktop.text import quoted, tr
from knn_desktop.views.dialogs import Sheet
from knn_desktop.views.layouts import row
from knn_desktop.views.widgets import button, label, named


class OrderDialog(Sheet):
    def __init__(self, parent: QWidget, name: str, levels: Sequence[str]) -> None:
        super().__init__(parent, "order_dialog", tr("Order of {name}", name=quoted(name)), tr("Use this order"))
        self._list = named(QListWidget(), "levels", tr("Levels, lowest first"))
        self._list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        for level in levels:
            QListWidgetItem(level, self._list).setData(Qt.ItemDataRole.UserRole, level)
        self._list.setCurrentRow(0)
        self.body.addWidget(label(tr("Drag the levels into order, the lowest at the top."), wrap=True))
        self.body.addWidget(self._list)
        self.body.addLayout(
            row(
                button(tr("Up"), "level_up", lambda: self._move(-1)),
                button(tr("Down"), "level_down", lambda: self._move(1)),
                None,
            )
        )

    def levels(self) -> tuple[str, ...]:
        return tuple(self._list.item(position).data(Qt.ItemDataRole.UserRole) for position in range(self._list.count()))

    def _move(self, step: int) -> None:
        position = self._list.currentRow()
        if 0 <= position + step < self._list.count():
            self._list.insertItem(position + step, self._list.takeItem(position))
            self._list.setCurrentRow(position + step)
