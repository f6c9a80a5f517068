"""The query point's values, to read and to type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QComboBox, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from knn_desktop.text import cell_text, tr
from knn_desktop.views import theme
from knn_desktop.views.tables import EDIT, LEFT, TEXT, TIP, Index, PlainModel, PlainTable
from knn_desktop.views.widgets import named, tip

if TYPE_CHECKING:
    from knn_desktop.model.features import Feature

ROW_HEIGHT = 26
VALUE = 1


class QueryModel(PlainModel):
    # A feature's name, and the text typed for it.
    typed = Signal(str, str)

    entries: Sequence[tuple[Feature, float]] = ()

    def cell(self, row: int, column: int, role: int) -> Any:
        feature, value = self.entries[row]
        if role in (TEXT, EDIT):
            return cell_text(feature.cell(value)) if column == VALUE else " ".join(feature.name.split())
        return tip(feature.name) if role == TIP else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = Qt.ItemFlag.ItemIsEditable if index.column() == VALUE else Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | editable

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if str(value) != self.cell(index.row(), VALUE, TEXT):
            self.typed.emit(self.entries[index.row()][0].name, str(value))
        return True


class QueryEditor(PlainTable):
    def __init__(self) -> None:
        self.values = QueryModel()
        super().__init__(self.values, ROW_HEIGHT)
        named(self, "query", tr("Values of the query point"))
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setEditTriggers(QTableView.EditTrigger.EditKeyPressed | QTableView.EditTrigger.AnyKeyPressed)
        self.setItemDelegateForColumn(VALUE, _ValueDelegate(self, self.values))
        self.clicked.connect(lambda index: self.edit(index.siblingAtColumn(VALUE)))

    def show_values(self, entries: Sequence[tuple[Feature, float]]) -> None:
        if [feature for feature, _ in entries] != [feature for feature, _ in self.values.entries]:
            self.values.reshape(0, 0)
        self.values.entries = entries
        self.values.reshape(len(entries), 2, same_headings=True)


class _ValueDelegate(QStyledItemDelegate):
    """Draws each value in a box, so that it looks as editable as it is."""

    def __init__(self, parent: QWidget, values: QueryModel) -> None:
        super().__init__(parent)
        self._values = values

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = option.state & option.state.State_HasFocus
        painter.setPen(QColor(theme.colours.accent if focused else theme.colours.control))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 1.5, -1.5, -1.5), 5, 5)
        painter.setPen(QColor(theme.colours.ink))
        inside = option.rect.adjusted(9, 0, -20, 0)
        painter.drawText(
            inside, LEFT, option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, inside.width())
        )
        if self._values.entries[index.row()][0].levels is not None:
            theme.icon("down").paint(painter, inside.right() + 3, inside.center().y() - 5, 11, 11)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        levels = self._values.entries[index.row()][0].levels
        if levels is None:
            return super().createEditor(parent, option, index)
        editor = QComboBox(parent)
        editor.addItems([str(level) for level in levels])

        def finish() -> None:
            self.commitData.emit(editor)
            self.closeEditor.emit(editor)

        editor.activated.connect(finish)
        QTimer.singleShot(0, editor, editor.showPopup)
        return editor
